import pytest
from PySide6.QtWidgets import QPushButton

from support.planted import planted_file
from support.screens import assert_usable, find, named, press, select, showing, texts
from tablekeep import widgets as w
from tablekeep.printing.dialog import PrintDialog
from tablekeep.screens.playtest.chart import RankingChart
from tablekeep.screens.playtest.panel import PlaytestPanel
from tablekeep_rules.documents.kinds import PackFile

WAIT = 60_000
PACK = """name = "Mine too"
game = "mine"
format = 1

[[ability]]
name = "Titan's Arm"
tags = ["knack"]
rules = [
  { kind = "modifier", target = "damage", add = 30 },
  { kind = "modifier", target = "to_hit", add = 20 },
  { kind = "modifier", target = "max_hp", add = 90 },
]

[[ability]]
name = "Heirloom"
rules = [{ kind = "modifier", target = "max_hp", add = 90 }]
"""


@pytest.fixture
def panel(window, workspace):
    workspace.save(planted_file())
    panel = find(window.go("homebrew", "playtest"), PlaytestPanel)
    named(panel, "Game").choose("mine")
    select(named(panel, "Length"), "A quick look")
    return panel


def play(panel, qtbot):
    press(panel, "Playtest")
    qtbot.waitUntil(lambda: not panel.running.busy, timeout=WAIT)
    return " ".join(texts(panel))


def test_a_report_is_charted_read_and_printed(panel, window, qtbot):
    assert "Bookworm does nothing in a fight" in play(panel, qtbot)
    assert find(panel, RankingChart).ranking[0].name == "Giant's Arm"
    assert_usable(panel, within=(960, 540))
    press(panel, "Print…")
    dialog = find(window, PrintDialog)
    qtbot.waitUntil(lambda: dialog.printout is not None)
    printed = " ".join(dialog.printout.pages[0].every_text())
    assert "Left Twin" in printed
    assert "Bookworm does nothing" in printed
    dialog.reject()
    next(each for each in showing(panel, QPushButton) if "Read the fight" in each.text()).click()
    log = named(find(window, w.Dialog), "Log of the fight")
    qtbot.waitUntil(lambda: "Round 1." in log.toPlainText(), timeout=WAIT)


def test_stop_ends_it_at_once_and_says_so(panel):
    press(panel, "Playtest")
    press(panel, "Stop")
    assert not panel.running.busy
    assert named(panel, "Playtest").isEnabled()
    assert "stopped before any party" in " ".join(texts(panel))


def test_a_homebrew_entry_is_measured_and_an_edit_marks_the_report(panel, workspace, qtbot):
    workspace.save(PackFile.named("more", PACK.encode()))
    select(named(panel, "What to test"), "Homebrew: Titan's Arm")
    assert "Titan's Arm helps the party" in play(panel, qtbot)
    workspace.save(PackFile.named("more", PACK.replace("30", "1").encode()))
    assert "The rules have changed" in " ".join(texts(panel))


@pytest.mark.parametrize(
    ("entry", "said"),
    [("titans-arm", "ranks 1st of 6, ahead of Giant's Arm"), ("heirloom", "helps the party")],
)
def test_the_editor_says_where_an_ability_ranks(window, workspace, qtbot, entry, said):
    workspace.save(planted_file())
    workspace.save(PackFile.named("more", PACK.encode()))
    card = window.go("homebrew", f"mine/{entry}").editor.rank
    press(card, "Rank it")
    qtbot.waitUntil(lambda: not card.running.busy, timeout=WAIT)
    assert said in " ".join(texts(card))


@pytest.fixture
def frequent_sketches(monkeypatch):
    monkeypatch.setattr("tablekeep.screens.playtest.running._MS_BETWEEN_SKETCHES", 50)


def test_rankings_so_far_are_shown_and_a_stop_says_what_was_missed(frequent_sketches, panel, qtbot):
    select(named(panel, "Length"), "Thorough")
    press(panel, "Playtest")
    qtbot.waitUntil(lambda: any(each.startswith("So far") for each in texts(panel)), timeout=WAIT)
    assert find(panel, RankingChart).ranking
    press(panel, "Stop")
    said = " ".join(texts(panel))
    assert "So far" not in said and "The search for what breaks was not finished." in said


def test_a_report_outlasts_a_restart_and_knows_when_the_rules_change(
    panel, window, open_window, qtbot
):
    def reopened(earlier):
        earlier.close()
        later = open_window()
        found = find(later.go("homebrew", "playtest"), PlaytestPanel)
        named(found, "Game").choose("mine")
        return later, found

    play(panel, qtbot)
    said, ranking = texts(find(panel, w.ScrollPage)), find(panel, RankingChart).ranking
    window, panel = reopened(window)
    assert texts(find(panel, w.ScrollPage)) == said
    assert find(panel, RankingChart).ranking == ranking
    assert "rules have changed" not in " ".join(texts(panel))
    [each for each in showing(panel, QPushButton) if "Read the fight" in each.text()][-1].click()
    log = named(dialog := find(window, w.Dialog), "Log of the fight")
    qtbot.waitUntil(lambda: "Round 1." in log.toPlainText(), timeout=WAIT)
    dialog.reject()
    window.workspace.save(PackFile.named("more", PACK.encode()))
    assert "rules have changed" in " ".join(texts(reopened(window)[1]))
