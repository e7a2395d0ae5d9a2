"""Games that declare no sheet, and lack levels, armour or coins, on screen and on paper."""

import pytest

from support.cast import character, foe
from support.paper import opened, text_of
from support.screens import find_all
from support.sheet_games import FILES, GAMES
from tablekeep.printing.context import InWindow
from tablekeep.printing.job import compose
from tablekeep.printing.options import Options
from tablekeep.printing.pdf import write_pdf
from tablekeep.screens.sheet.figures import FigureButton
from tablekeep.screens.sheet.view import SheetView
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.views.order import row_of
from tablekeep_rules.views.outline import outline
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import stat_groups
from tablekeep_rules.work import finished

IDS = [file.id for file in FILES]


def sheet_in(game, games=GAMES):
    return Sheet.of(character(game, "Tamsin", gear=["sword"]), games.rulebook(game))


def with_more(game, text):
    return Games([GameFile.read(GAMES.files[game].data + text.encode(), game)])


def facts_of(sheet):
    return {section.title: dict(section.facts) for section in outline(sheet) if section.title}


@pytest.fixture
def on_paper(workspace, tmp_path):
    workspace.save(*FILES)

    def printed(*documents, **options):
        printout = finished(compose(documents, InWindow(workspace), Options(**options)))
        finished(write_pdf(printout, tmp_path / "out.pdf"))
        return [text_of(page) for page in opened(tmp_path / "out.pdf").pages]

    return printed


@pytest.mark.parametrize("game", IDS)
def test_the_default_sheet_shows_every_number_once(game, themed, qtbot):
    sheet, view = sheet_in(game), SheetView(lambda _: None)
    qtbot.addWidget(view)
    view.show_sheet(sheet)
    view.show()
    shown = [each.figure.value for each in find_all(view, FigureButton) if each.isVisible()]
    assert not GAMES[game].mistakes
    assert sorted(shown) == sorted(sheet.values)


@pytest.mark.parametrize("game", IDS)
def test_no_page_speaks_of_levels_and_everyone_gets_a_whole_page(game, on_paper):
    pair = [character(game, name, gear=["sword"]) for name in ("Tamsin", "Wren")]
    brawl = Encounter(system=game, groups=(Group(foe=foe(game, "Brute", 9)),))
    sheets = on_paper(*pair, brawl, four_up=True)
    blanks = [on_paper(pair[0], kind="blank", four_up=each)[0] for each in (False, True)]
    assert ["Tamsin" in sheets[0], "Wren" in sheets[1], "Brute" in sheets[2]] == [True] * 3
    assert not any("level" in page.lower() for page in (*sheets, *blanks))
    assert all(stat.upper() in page for stat in GAMES[game].game.stats for page in blanks)


def test_a_roll_under_d100_reads_as_a_percentage(on_paper):
    facts = facts_of(sheet_in("brink"))
    assert (facts["Skills"]["Fight"], facts["Checks"]) == ("45%", {"Keep calm": "41%"})
    assert "Keep calm 41%" in on_paper(character("brink", "Tamsin"))[0]


def test_a_pool_that_counts_up_is_at_rest_when_empty(on_paper):
    sheet = sheet_in("brink")
    assert row_of(sheet.fight, sheet.who).pools[0] == ("stress", "Stress", 0, 10, True)
    assert "when printed" not in on_paper(sheet.source)[0]


def test_a_kind_that_is_listed_apart_has_a_block_of_its_own():
    assert facts_of(sheet_in("cinders"))["Knacks"] == {"Blades": "Two more dice with a sword."}


def test_a_stat_heads_the_checks_that_have_its_tag():
    games = with_more(
        "omens",
        """
[[sheet]]
block = "stat-checks"
shows = ["bold", "sharp"]

[[basics]]
name = "Moves"
tags = ["character"]
rules = [{ kind = "check", label = "Defy", dice = "2d6 + bold + 1", tags = ["bold"] }]
""",
    )
    sheet = sheet_in("omens", games)
    bold, sharp = stat_groups(sheet, sheet.blocks[0])
    assert (bold.own_check.name, [line[:2] for line in bold.lines]) == ("Bold", [("Defy", "2d6+3")])
    assert (sharp.own_check, sharp.lines, sharp.free_slots) == (None, [], 0)


def test_a_sheet_on_show_follows_an_edit_of_its_layout(themed, qtbot):
    view = SheetView()
    qtbot.addWidget(view)
    view.show_sheet(sheet_in("omens"))
    view.show()
    edited = with_more("omens", '[[sheet]]\nblock = "numbers"\nshows = ["weird"]')
    view.show_sheet(sheet_in("omens", edited))
    assert [each.figure.name for each in find_all(view, FigureButton) if each.isVisible()] == [
        "Weird"
    ]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('[look]\naccent = "blue"', "six digits"),
        ('[look]\nicon = "../dragon"', "shield"),
        ('[[sheet]]\nblock = "table"', "Add shows"),
        ('[[sheet]]\nblock = "scores"\nshows = ["mihgt"]', "might"),
    ],
)
def test_a_mistake_in_a_look_comes_with_a_remedy(text, remedy):
    (mistake,) = with_more("bare", text)["bare"].mistakes
    assert remedy in f"{mistake.problem} {mistake.remedy}"
