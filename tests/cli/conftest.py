from pathlib import Path

import pytest

from tests.support.judging import make_state

RULES = """\
task "Make tea cost 5."
let prices = "~/shop/prices.csv"
let price = 5
check "tea has its price": cell_value(prices, "B2") == price
guard "the rest is kept": unchanged(prices, ignore=["B2"])
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A working folder with `task.ira`, and the states `before`, `right` and `wrong`."""
    monkeypatch.chdir(tmp_path)
    for name, price in {"before": 3, "right": 5, "wrong": 6}.items():
        make_state(Path(name), {"shop/prices.csv": f"item,price\ntea,{price}\ncoffee,4\n"})
    Path("task.ira").write_text(RULES)
    return tmp_path
