import re
import subprocess
import sys

import pytest

from tests.support.requirements import PROJECT
from tools import reference

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def test_the_reference_is_current():
    # In a process of its own, since other tests declare limits and built-ins too.
    program = "import sys, tools.reference as it; sys.stdout.buffer.write(it.page().encode())"
    written = subprocess.run([sys.executable, "-c", program], cwd=PROJECT, capture_output=True, check=True)
    is_current = written.stdout == reference.PAGE.read_bytes()
    assert is_current, "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
