"""How a fight ends, and that it pays once and keeps every wound wherever it is ended."""

import json
import os

import pytest
from PySide6.QtCore import Qt

from support.cast import BRANN, GNOLL, YSOLDE
from support.screens import assert_usable, press
from support.tracker import Gm
from tablekeep.workspace import Workspace
from tablekeep.workspace.watcher import Watcher
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Award, Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.editing.prep.encounters import status_of
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.exchange.own_files import read_json_file
from tablekeep_rules.library.library import Library

CAMPAIGN = Campaign(system="dsas", name="Fens", party=(BRANN.id, YSOLDE.id))
ENCOUNTER = Encounter(
    system="dsas", name="Ambush", campaign=CAMPAIGN.id, xp=3, groups=(Group(foe=GNOLL, count=2),)
)


def play(running, *steps):
    for command in steps:
        running.commit(Draft(running.fight, command).rolled(lambda: 0.5))


def wound(amount):
    return commands.Hurt((BRANN.id,), amount, ignore_armor=True)


def run_encounter(gm):
    gm.screen.show_list()
    gm.press("Ambush")
    play(gm.page.running, commands.Begin())


@pytest.fixture
def gm(window):
    """The ambush is under way, with Brann at 15 of 19 HP."""
    window.workspace.save(BRANN, YSOLDE, CAMPAIGN, ENCOUNTER)
    window.workspace.set_campaign(CAMPAIGN.id)
    gm = Gm(window)
    run_encounter(gm)
    gm.harm("Brann", "4!")
    return gm


def brann(gm):
    """His XP and wounds, as the folder has them."""
    own = Library(gm.workspace.library.folder).get(Character, BRANN.id)
    return own.xp, own.state.wounds


def status(gm):
    return status_of(ENCOUNTER, gm.workspace.documents(SavedFight))


def end_elsewhere(gm):
    """Another machine deals Brann 7 more and ends the fight."""
    # Each test says when the change is noticed, which a poll might otherwise do first.
    next(each for each in gm.workspace.children() if isinstance(each, Watcher)).stop()
    other = Workspace(Library(gm.workspace.library.folder))
    play(other.fights.holding(BRANN.id), wound(7), commands.End())
    other.close()


def bring_back(gm, data, on_repeat):
    import_plan = ImportPlan([read_json_file(data, "ambush.tablekeep")], gm.workspace.library)
    (fight,) = import_plan.to_save(on_repeat).items
    assert gm.workspace.replace(fight, label="Import")
    gm.window.go("fight", fight.id)


@pytest.mark.parametrize(
    ("answer", "xp", "left_as"), [("Won", 3, "done"), ("Fled", 0, "fled"), ("Lost", 0, "lost")]
)
def test_with_foes_standing_the_answer_decides_xp_and_the_encounter(gm, answer, xp, left_as):
    gm.press("End fight")
    assert gm.sees("Still standing: Gnoll A and Gnoll B.") and status(gm) == "running"
    assert_usable(gm.screen)
    gm.press(answer)
    assert (brann(gm), status(gm)) == ((xp, 4), left_as)
    assert gm.sees("earned 3 XP") == bool(xp)
    gm.window.go("encounters", ENCOUNTER.id)
    press(gm.window, "Run again")


@pytest.mark.parametrize(
    ("down", "likely"), [((), "Fled"), (("Gnoll A",), "Won"), (("Brann", "Ysolde"), "Lost")]
)
def test_enter_gives_the_likely_answer(gm, down, likely):
    for name in down:
        gm.harm(name, "=0")
    gm.key(Qt.Key.Key_E, Qt.KeyboardModifier.ShiftModifier)
    assert gm.focused.accessibleName() == likely
    gm.enter("")
    assert gm.page.running.file.outcome == likely.lower()


def test_with_every_foe_down_nothing_is_asked(gm):
    gm.select("Gnoll A", "Gnoll B")
    gm.harm("Gnoll A", "99")
    gm.press("Finish")
    assert (brann(gm), status(gm)) == ((3, 4), "done")


def test_the_question_holds_nothing_up(gm):
    gm.press("End fight")
    gm.key(Qt.Key.Key_Escape)
    assert "Won" not in gm.buttons
    gm.press("End fight")
    gm.harm("Brann", "1!")
    assert (gm.hp("Brann"), "Won" in gm.buttons, status(gm)) == (14, False, "running")


def test_undo_and_redo_move_the_award_and_the_wounds_together(gm):
    gm.end()
    assert gm.workspace.get(Character, BRANN.id).awards == (Award(xp=3, fight=gm.page.running.id),)
    gm.workspace.save(ENCOUNTER.changed(name="Ambush at dawn", xp=5))
    gm.undo()
    assert (brann(gm), gm.hp("Brann"), gm.page.running.news) == ((0, 0), 15, [])
    gm.window.run("redo")
    assert brann(gm) == (5, 4)
    gm.undo()
    gm.undo()
    assert gm.hp("Brann") == 19


def test_running_the_encounter_again_pays_again(gm):
    gm.end()
    run_encounter(gm)
    gm.end()
    assert brann(gm) == (6, 4)


def test_a_fight_that_was_ended_elsewhere_is_not_ended_again(gm):
    gm.press("End fight")
    end_elsewhere(gm)
    gm.press("Won")
    assert (brann(gm), gm.hp("Brann")) == ((3, 11), 8)
    assert len(gm.workspace.documents(Character)) == 2


@pytest.mark.parametrize(("here", "wounds"), [(1, 11), (9, 13)])
def test_sheets_that_are_synced_before_the_fight_keep_the_worse_wounds(gm, here, wounds):
    path = gm.workspace.library.path_of(gm.page.running.file)
    running_file = path.read_bytes()
    end_elsewhere(gm)
    path.write_bytes(running_file)
    gm.harm("Brann", f"{here}!")
    gm.workspace.refresh()
    assert gm.sees("Brann’s sheet has changed.")
    gm.end()
    assert brann(gm) == (3, wounds)
    gm.undo()
    assert brann(gm) == (3, 11)


@pytest.mark.parametrize("on_repeat", ["replace", "keep-both"])
def test_a_running_fight_imported_after_its_end_pays_nothing_more(gm, on_repeat):
    exported = gm.page.running.file.to_json()
    gm.harm("Brann", "7!")
    gm.end()
    bring_back(gm, exported, on_repeat)
    assert gm.sees("Brann goes from 15/19 to 8/19 HP.")
    gm.harm("Brann", "1!")
    gm.end()
    assert brann(gm) == (3, 12)


def test_a_first_format_fight_knows_the_award_that_names_no_fight(gm):
    """Brann had won this encounter once before the fight, and once more at its end."""
    old_award = Award(xp=3, reason="Ambush")
    fields = json.loads(gm.page.running.file.to_json())
    del fields["rules"]
    for each in fields["combatants"]:
        for later_field in ("max_hp", "sheet_state", "earlier_awards"):
            each.pop(later_field, None)
        if each["source"]["kind"] == "character":
            each["source"]["awards"] = [{"xp": 3, "reason": "Ambush"}]
    gm.workspace.delete(gm.page.running.file)
    ended = BRANN.changed(awards=(old_award, old_award), state=PlayState(wounds=11))
    gm.workspace.save(ended, YSOLDE.changed(awards=(old_award,)))
    bring_back(gm, json.dumps(fields).encode(), "replace")
    gm.end()
    assert (brann(gm), gm.workspace.get(Character, YSOLDE.id).xp) == ((6, 11), 6)


def test_the_player_view_follows_the_party_after_the_fight(gm):
    gm.screen.show_player_view()
    gm.end("Fled")
    gm.harm("Brann", "+3")
    shown = {row.name: row.hp.current for row in gm.screen.player_view.fight.rows}
    assert (shown["Brann"], sorted(shown)) == (18, ["Brann", "Ysolde"])


def test_a_conflict_copy_of_an_ended_fight_holds_no_one_and_pays_nothing_more(gm):
    first = gm.page.running.file
    path = gm.workspace.library.path_of(first)
    running_file = path.read_bytes()
    gm.harm("Brann", "7!")
    gm.end()
    conflict = path.with_stem(f"{path.stem} (conflicted copy)")
    conflict.write_bytes(running_file)
    os.utime(conflict, (1, 1))
    gm.workspace.save(ENCOUNTER.changed(name="Ambush at dawn"))
    gm.workspace.refresh()
    assert (gm.workspace.fights.holding(BRANN.id), status(gm)) == (None, "done")
    (copy,) = (each for each in gm.workspace.documents(SavedFight) if each.id != first.id)
    gm.window.go("fight", copy.id)
    gm.end()
    assert gm.page.running.fight.ended and brann(gm) == (3, 11)
