"""The manual's contents are whole, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tablekeep.shell.manual import CONTENTS, DOCS, Manual
from tablekeep_rules.packs.entries import id_of

# An installed copy has the pages, but not the files beside them.
CHECKOUT = Path(__file__).parents[3]
README = CHECKOUT / "README.md"
PAGES = sorted((CHECKOUT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)


def test_every_page_is_listed_once():
    listed = [name for names in CONTENTS.values() for name in names]
    assert sorted(listed) == sorted(page.stem for page in PAGES)


def test_the_readme_lists_the_pages_as_help_does():
    tables = re.findall(r"^\| (For [^|]+) \|.*\n((?:\|.*\n)+)", prose(README), re.MULTILINE)
    listed = [(reader, tuple(re.findall(r"docs/([\w-]+)\.md", rows))) for reader, rows in tables]
    assert listed == list(CONTENTS.items())


@pytest.mark.parametrize(
    "page", [README, CHECKOUT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in map(id_of, headings), f"{path}#{anchor}"


def test_help_heads_each_readers_pages(themed, qtbot):
    manual = Manual(None, DOCS)
    qtbot.addWidget(manual)
    pages = manual.pages
    rows = (pages.proxy.index(row, 0) for row in range(len(PAGES)))
    assert [*filter(None, map(pages.itemDelegate().heading, rows))] == list(CONTENTS)
