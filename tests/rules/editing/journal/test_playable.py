"""What is read as dice, a check, a table or a clock, and what a table gives."""

import pytest

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.journal.clocks import clocks_in, ticked
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.editing.journal.rolls import CheckSpan, DiceSpan
from tablekeep_rules.editing.journal.table_rolls import MOST_TABLES, roll_table, table_at
from tablekeep_rules.editing.journal.tables import tables_of
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.pages.folder import PageFolder


@pytest.fixture
def written(tmp_path):
    def written(text, **others):
        (folder := tmp_path / "pages").mkdir()
        for name, each in {"Page": text, **others}.items():
            (folder / f"{name}.md").write_text(each, "utf-8")
        library, campaign = Library(tmp_path / "library"), Campaign(system="deeds", name="Salt")
        rulebook = RulebookCache(library).for_game("deeds", campaign)
        return Targets(PageFolder(folder), library, campaign, rulebook)

    return written


def first_table(targets):
    listed = next(each for each in tables_of(targets.folder) if each.path == "Page.md")
    return table_at(listed, targets)


@pytest.mark.parametrize(
    ("above", "lead", "name"),
    [
        ("## Weather\n\n> [!clock] Storm 0/4\n\n", "", "Weather"),
        ("Mist.\n\n> [!secret]\n> > [!clock] Oda flees 2/6\n\n", "", "Sky"),
        ("## Weather\n\n> [!secret] Oda\n> **She lies**\n\n", "", "Weather"),
        ("> [!clock] Storm 0/4\n", "> ", "Sky"),
        ("## Weather\n\n> [!tip] Omens\n", "> ", "Omens"),
    ],
)
def test_a_table_is_not_named_after_a_clock_or_a_box_that_it_is_not_in(written, above, lead, name):
    rows = ("| d2 | Sky |", "|-|-|", "| 1 | Fog |", "| 2 | Sun |")
    assert first_table(written(above + "\n".join(lead + each for each in rows))).name == name


def table(heading, *totals):
    rows = "".join(f"| {total} | row {at} |\n" for at, total in enumerate(totals))
    return f"| {heading} | What |\n|---|---|\n{rows}"


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("Make Agility 4 or take 1d6+1 fire damage.", [("Agility", 4), ("1d6+1", ("fire",))]),
        ("A DC 14 Reflex save (or Will 9).", [("Reflex", 14), ("Will", 9)]),
        ("`DC 14 Reflex`, `4d6kh3`, `dice: 2d8`", [("Reflex", 14), ("4d6kh3", ()), ("2d8", ())]),
        ("Roll 4d6kh3, 4dF+1 or 2d6! See the df.", [("4d6kh3", ()), ("4dF+1", ()), ("2d6", ())]),
        ("A Luck check, `luck`, or DC 12.", [("Luck", None), ("Luck", None), ("", 12)]),
        ("They will 3 times visit Room 4, `x = 1d6` and 1d0.", []),
        ("```\n1d6\n```", []),
    ],
)
def test_rolls_are_found_in_prose_and_in_backticks(written, text, rolls):
    spans = (span for block in read_page("Page.md", written(text)).walk() for span in block.spans)
    assert [
        (each.dice, each.tags) if isinstance(each, DiceSpan) else (each.check, each.needs)
        for each in spans
        if isinstance(each, DiceSpan | CheckSpan)
    ] == rolls


@pytest.mark.parametrize(
    ("text", "dice", "total", "result"),
    [
        (table("d6", "1–2", "3 to 5", "6"), "d6", 5, "row 1"),
        (table("Roll", "01-50", "51-95", "96-00"), "d100", 100, "row 2"),
        (table("", "2-6", "7", "8-12"), "2d6", 7, "row 1"),
        (table("2d6+2", "6 or less", "7, 8", "9+"), "2d6+2", 14, "row 2"),
        (table("2d6+2", "6 or less", "7, 8", "9+"), "2d6+2", 4, "row 0"),
        (table("d66", "11-36", "41-66"), "d6*10+d6", 41, "row 1"),
        (table("d8", "1", "2"), "d8", 8, "No row has 8."),
        (table("Year", "1-9", "10-999999"), "d2", 1, "1-9 · row 0"),
        (table("Price", "5", "20", "100"), "d3", 2, "20 · row 1"),
        ("| Name |\n|-|\n| Ash |\n| Birch |", "d2", 2, "Birch"),
        ("1. Ash\n1. Birch\n1. Cedar", "d3", 3, "Cedar"),
        ("> [!secret]\n> 1. Ash\n> 2. Birch", "d2", 1, "Ash"),
    ],
)
def test_a_table_is_read_as_it_was_typed(written, text, dice, total, result):
    targets = written(text)
    found = first_table(targets)
    assert (found.dice, roll_table(found, targets, lambda: 0, total).text) == (dice, result)


def test_a_table_is_called_after_its_title_its_column_or_its_page(written):
    grid = table("d2", 1, 2)
    text = f"1. a\n2. b\n\n## Omens\n\n{grid}\nWords.\n\n{grid}\nRumours:\n1. a\n2. b"
    names = [each.name for each in tables_of(written(text).folder)]
    assert names == ["Page", "Omens", "What", "Rumours"]


def test_a_row_rolls_its_dice_and_tables_but_not_a_persons_page(written):
    text = "1. 2d4+1 [[Beasts]], [[Quill]], [[Quill#Moods]], [[Moods]] and [[#Sky]]\n2. No\n\n"
    text += "# Sky\n1. rain\n2. sun"
    others = {"Beasts": "1. rats\n2. bats", "Quill": "A clerk.\n\n# Moods\n1. sly\n2. sad"}
    targets = written(text, **others)
    rolled = roll_table(first_table(targets), targets, lambda: 0)
    assert rolled.text == "3 rats, Quill, sly, sly and rain"


def test_a_table_that_always_rolls_itself_is_stopped(written):
    targets = written("1. x [[Page]] [[Page]]\n2. y")
    rolled = roll_table(first_table(targets), targets, lambda: 0)
    assert rolled.text.count("x") == MOST_TABLES + 1


@pytest.mark.parametrize(
    ("title", "count", "after"),
    [
        ("Rising tide 3/6", ("Rising tide", 3, 6), "Rising tide 4/6"),
        ("**Gate 2** (0 of 8)", ("Gate 2", 0, 8), "**Gate 2** (4 of 8)"),
        ("Dawn", ("Dawn", 0, 6), "Dawn 4/6"),
    ],
)
def test_a_tick_changes_only_the_count(title, count, after):
    assert list(clocks_in(f"Type [!clock].\n> [!clock] {title}")) == [(1, count)]
    assert ticked(f"> [!clock] {title}", 4) == f"> [!clock] {after}"


def test_a_line_that_starts_with_dice_names_the_list_under_it(written):
    targets = written("d2 Things in the surf\n1. A boot\n2. A gull")
    assert first_table(targets).name == "d2 Things in the surf"
