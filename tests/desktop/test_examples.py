"""The reference's examples that need a running desktop."""

import io

import openpyxl
import pytest

import ira_dsl
from tests.support.reference import examples

TRIP = "<title>Trip</title><h1>Plan a trip</h1><label>City <input name=city id=to value=Oslo></label>"


@pytest.fixture(scope="module", autouse=True)
def scene(desktop):
    desktop.sound_server()
    desktop.terminal()
    desktop.chromium("--remote-debugging-port=9222", desktop.write("trip.html", TRIP).as_uri())
    desktop.window("^Trip")
    openpyxl.Workbook().save(book := io.BytesIO())
    desktop.libreoffice(desktop.write("Budget.xlsx", book.getvalue()))


@pytest.mark.parametrize("example", [each for each in examples() if each.live], ids=lambda each: each.name)
def test_the_example_passes(vm, example):
    (result,) = ira_dsl.loads(example.rules, strict=True).check(vm, trace=False).checks
    assert result.status == "pass", result.reason
