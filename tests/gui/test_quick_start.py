"""What a start may not import or read. If one fails, import the newcomer where it is first used."""

import json
import subprocess
import sys
from random import Random
from time import monotonic

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.screens import named, showing
from tablekeep import startup
from tablekeep.screens.sheet.roster import MOST_FACES
from tablekeep.screens.tracker.order_view import OrderView
from tablekeep.shell import preload
from tablekeep_rules import cache
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.commands import Begin
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.staging import joining
from tablekeep_rules.library.contents import FILES_AT_A_TIME
from tablekeep_rules.library.library import Library
from tablekeep_rules.packs.game_pack import built_in_ids
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of

NEVER = [
    *("qtawesome", "pypdf", "rapidfuzz", "tomlkit", "charset_normalizer", "python_calamine"),
    *("multiprocessing", "concurrent", "asyncio", "sqlite3", "xml", "http", "statistics"),
    *("html", "tomli", "tablekeep.widgets.chart"),
    *(f"PySide6.Qt{each}" for each in ("Network", "PrintSupport", "Pdf", "Test", "Xml")),
    *(f"tablekeep_rules.{each}" for each in ("building", "simulation", "exchange")),
    *("tablekeep_rules.editing.homebrew", "tablekeep_rules.library.archive"),
    *("tablekeep_rules.packs.checking", "tablekeep_rules.packs.writing"),
    *("tablekeep.printing", "tablekeep.shell.manual", "tablekeep.workspace.recovery"),
    *(f"tablekeep.screens.{each}" for each in ("builder", "browser", "campaign", "foes")),
    *(f"tablekeep.screens.{each}" for each in ("encounters", "simulator", "homebrew", "exchange")),
]
NOT_FOR = {
    "characters": ["tablekeep.screens.tracker", "tablekeep.play"],
    "fight": ["tablekeep.screens.sheet.page", "tablekeep.screens.tracker.player_view"],
}
# The real entry point, left once its first screen is painted. No timer with a delay has its turn.
START = """
import json, os, sys
from PySide6.QtWidgets import QApplication
from tablekeep import cli
from tablekeep.shell import preload
from tablekeep.workspace import workspace
preload._FIRST_MS = workspace._SURVEY_MS = 600_000
opened = []
sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
def until_painted(app):
    for _ in range(5):
        app.processEvents()
    from tablekeep_rules.packs.game import Game
    print(json.dumps([list(sys.modules), opened, Game.__pydantic_complete__]), flush=True)
    os._exit(0)
QApplication.exec = until_painted
cli.main([])
"""
CROWD = 3 * FILES_AT_A_TIME


def crowd(game="dsas"):
    for number in range(CROWD):
        yield Character(id=f"extra-{number}", system=game, name=f"Extra {number:03}")
        yield Foe(id=f"imp-{number}", system=game, name=f"Imp {number:03}")


@pytest.mark.parametrize("game", built_in_ids())
@pytest.mark.parametrize("screen", NOT_FOR)
def test_a_start_imports_and_reads_only_what_it_shows(workspace, library_folder, screen, game):
    campaign, party, encounters = sample_of(game)
    workspace.library.save(campaign, *party, *encounters, *crowd(game))
    workspace.set_campaign(campaign.id)
    if screen == "fight":
        blank = SavedFight(system=game, campaign=campaign.id)
        workspace.fights.start(blank, joining(encounters[0], party))
    (library_folder / ".settings").mkdir(exist_ok=True)
    (library_folder / ".settings/preferences.json").write_text(json.dumps({"screen": screen}))
    for _ in ("to fill the cache", "to use it"):
        printed = subprocess.check_output([sys.executable, "-c", START], timeout=120)
    modules, opened, validated_a_game = json.loads(printed)
    assert f"tablekeep.screens.{'tracker' if screen == 'fight' else 'sheet'}.page" in modules
    assert not sorted({*NEVER, *NOT_FOR[screen]} & {*modules})
    assert not validated_a_game
    # A sheet's banner looks among the first files for a fusion that it is part of.
    most = FILES_AT_A_TIME if BUILT_IN[game].game.merging else MOST_FACES
    assert sum("Extra " in path for path in opened) <= most
    assert not [path for path in opened if "Imp " in path]


def test_the_rules_are_imported_ahead_of_qt():
    code = "import sys, tablekeep.startup as s; s.import_rules(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tablekeep_rules.views.sheet" in loaded
    assert "PySide6" not in loaded


def test_a_fight_under_way_is_built_ahead_without_disturbing_the_window(window, qtbot, monkeypatch):
    campaign, party, encounters = sample_of("dsas")
    window.workspace.save(campaign, *party, *encounters)
    running = window.workspace.fights.start(
        SavedFight(system="dsas"), joining(encounters[0], party)
    )
    window.go("characters")
    qtbot.wait(1)
    focused = window.focusWidget()
    monkeypatch.setattr(startup, "settle", lambda: None)
    list(preload._chores(window))
    qtbot.waitUntil(lambda: not window.filling.is_busy)
    assert (window.screen_id, window.focusWidget()) == ("characters", focused)
    monkeypatch.setattr("tablekeep.screens.tracker.page.FightPage", None)
    page = window.go("fight").page
    assert (page.running, page.isVisible()) == (running, True)


def test_loading_ahead_waits_for_a_lull_in_the_changes(window, qtbot, monkeypatch):
    done = []

    def chores(_):
        done.append("chore")
        yield

    def save():
        window.workspace.save(Character(system="dsas", name="Brann"))
        done.append(monotonic())

    monkeypatch.setattr(preload, "_chores", chores)
    preload.preload(window, first=lambda: QTimer.singleShot(0, save))
    qtbot.waitUntil(lambda: "chore" in done)
    assert monotonic() - done[0] > preload._FIRST_MS / 2_000


def a_fight_begun(workspace):
    campaign, party, encounters = sample_of("dsas")
    workspace.save(campaign, *party, *encounters)
    workspace.set_campaign(campaign.id)
    blank = SavedFight(system="dsas", campaign=campaign.id)
    running = workspace.fights.start(blank, joining(encounters[0], party))
    running.commit(Draft(running.fight, Begin()).rolled(Random(1).random))
    assert running.fight.round == 1
    return running


def test_a_first_visit_shows_the_order_first_and_it_stays_where_it_is(window, qtbot):
    a_fight_begun(window.workspace)
    window.resize(1280, 720)
    window.run("go-fight")
    screen, places = window.current_screen, set()
    while window.filling.is_busy:
        QApplication.processEvents()
        if not screen.page:
            places |= {(e.mapTo(window, QPoint()), e.width()) for e in showing(screen, OrderView)}
    qtbot.wait(1)
    assert places == {(screen.page.order.mapTo(window, QPoint()), screen.page.order.width())}
    assert screen.page.gm_panel.acting.isVisible()


def test_a_key_that_is_pressed_while_a_fight_appears_is_obeyed(window, qtbot):
    running = a_fight_begun(window.workspace)
    first = running.fight.acting
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    window.run("go-fight")
    assert window.filling.is_busy
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_N)
    assert running.fight.acting != first


def test_a_fight_that_is_deleted_while_it_appears_leaves_the_list(window, qtbot):
    running = a_fight_begun(window.workspace)
    window.run("go-fight")
    while not showing(window.current_screen, OrderView):
        QApplication.processEvents()
    window.workspace.delete(running.file)
    qtbot.waitUntil(lambda: not window.filling.is_busy)
    assert window.current_screen.page is None


@pytest.mark.parametrize("was_visited", [False, True])
def test_an_encounter_that_is_run_appears_in_parts(window, qtbot, was_visited):
    campaign, party, encounters = sample_of("dsas")
    window.workspace.save(campaign, *party, *encounters)
    window.workspace.set_campaign(campaign.id)
    if was_visited:
        window.go("fight")
    window.go("campaign")
    named(window, f"Run: {encounters[0].name}").click()
    assert (window.screen_id, window.filling.is_busy) == ("fight", True)
    qtbot.waitUntil(lambda: not window.filling.is_busy)
    assert window.current_screen.page.running.file.name == encounters[0].name
    assert window.current_screen.page.gm_panel.isVisible()


def test_a_first_visit_shows_the_list_of_pages_and_then_the_rest(window, qtbot):
    a_fight_begun(window.workspace)
    window.workspace.pages.add("0 Mill", "The wheel turns.")
    window.run("go-journal")
    screen = window.current_screen
    assert (screen.pages.current, window.filling.is_busy) == (screen.current_page(), True)
    qtbot.waitUntil(lambda: not window.filling.is_busy)
    assert screen.reader.isVisible()
    assert screen.reader.page.path == screen.current_page() != ""
    assert named(screen, "Start the evening").isVisible()


@pytest.fixture
def half_read(library_folder, tmp_path):
    """A crowd whose ids are cached. Ask for it ahead of the workspace."""
    with cache.kept_in(tmp_path / "cache"):
        library = Library(library_folder)
        library.save(*crowd())
        library.tidy()
        yield


@pytest.mark.parametrize("screen_id", ["characters", "foes"])
def test_a_long_list_shows_its_start_at_once_and_then_the_rest(half_read, window, qtbot, screen_id):
    screen = window.go(screen_id)
    if screen_id == "characters":
        screen.search_field(reveal=True)
        qtbot.wait(1)
    listed = screen.roster.list if screen_id == "characters" else screen.list
    assert listed.select("extra-3" if screen_id == "characters" else "imp-3")
    chosen = listed.current

    def shown():
        return sum(each.id.startswith(("extra-", "imp-")) for each in listed.source.items)

    assert shown() >= FILES_AT_A_TIME
    qtbot.waitUntil(lambda: shown() == CROWD)
    assert listed.current == chosen
