"""A fight against crashes, full disks, sync tools and restores."""

import shutil

import pytest

from support.archives import export_archive
from support.cast import BRANN, GNOLL, YSOLDE
from support.disk import edit_outside, killed_after, refusing_disk
from support.screens import press, texts
from support.tracker import Gm
from tablekeep.workspace.archives import restore_from_archive
from tablekeep.workspace.recovery import RecoveryDialog
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft

CAMPAIGN = Campaign(system="dsas", name="Fens", party=(BRANN.id, YSOLDE.id))
ENCOUNTER = Encounter(system="dsas", name="Ambush", campaign=CAMPAIGN.id, xp=3)


def play(running, command):
    running.commit(Draft(running.fight, command).rolled(lambda: 0.5))


def wound(running, amount):
    play(running, commands.Hurt((BRANN.id,), amount, ignore_armor=True))


def ambush(workspace, name="Ambush"):
    """Under way, with Brann at 15 of 19 HP."""
    workspace.save(BRANN, YSOLDE, CAMPAIGN, ENCOUNTER)
    blank = SavedFight(system="dsas", name=name, campaign=CAMPAIGN.id, encounter=ENCOUNTER.id)
    running = workspace.fights.start(blank, map(commands.Add, (BRANN, YSOLDE, GNOLL)))
    play(running, commands.Begin())
    wound(running, 4)
    return running


def hp(workspace):
    brann = workspace.get(Character, BRANN.id)
    return workspace.fights.stage_for(brann).fight[brann.id].hp


def xp(workspace):
    return [each.xp for each in workspace.documents(Character)]


@pytest.fixture
def gm(window):
    window.go("fight", ambush(window.workspace).id)
    return Gm(window)


def test_a_crash_at_any_step_of_the_ending_neither_loses_nor_doubles_the_result(start):
    ending = commands.Together("End", (commands.PassTime(hours=2), commands.End()))
    ended = []
    for steps in range(20):
        running = ambush(start(str(steps)))
        with killed_after(steps):
            play(running, ending)
        workspace = start(str(steps))
        unfinished = workspace.fights.holding(BRANN.id)
        ended.append(unfinished is None)
        if unfinished:
            play(unfinished, ending)
        workspace = start(str(steps))
        (file,) = workspace.documents(SavedFight)
        assert (file.ended, len(workspace.library.read_log(file))) == (True, 3)
        assert (hp(workspace), xp(workspace)) == (15, [3, 3])
        assert workspace.get(Campaign, CAMPAIGN.id).hours_passed == 2
    assert (ended[0], ended[-1], ended) == (False, True, sorted(ended))


def test_the_fight_goes_on_to_its_end_while_the_disk_is_full(gm, start):
    with refusing_disk():
        gm.harm("Brann", "5!")
        assert gm.hp("Brann") == 10
        gm.end()
        assert any("not saved yet" in text for text in texts(gm.window))
        assert (hp(start()), xp(start())) == (15, [0, 0])
    press(gm.window, "Try again")
    assert (hp(start()), xp(start()), gm.workspace.notices) == (10, [3, 3], ())


def test_a_fight_played_on_elsewhere_is_shown_with_its_log(gm, start):
    wound(start().fights.holding(BRANN.id), 7)
    gm.workspace.refresh()
    assert (gm.hp("Brann"), len(gm.page.running.history.log)) == (8, 3)
    gm.harm("Brann", "1!")
    assert hp(start()) == 7


def test_a_fight_played_in_two_places_is_kept_twice_with_a_notice(gm, start):
    wound(start().fights.holding(BRANN.id), 7)
    wound(gm.page.running, 1)
    gm.workspace.refresh()
    ours, theirs = map(gm.workspace.fights.open, gm.workspace.documents(SavedFight))
    assert [each.fight[BRANN.id].hp for each in (ours, theirs)] == [14, 8]
    assert "are the same fight. The newer, Ambush.json, is in use" in gm.workspace.notices[0].text
    gm.harm("Brann", "1!")
    gm.workspace.delete(theirs.file)
    assert (hp(start()), gm.workspace.notices) == (13, ())


def test_a_fight_whose_log_has_not_been_synced_yet_goes_on(workspace, start):
    ambush(workspace)
    shutil.rmtree(workspace.library.folder / "fights" / "logs")
    wound(start().fights.holding(BRANN.id), 1)
    assert (hp(start()), len(start().fights.holding(BRANN.id).history.log)) == (14, 1)


def test_a_deleted_character_fights_on_and_returns_with_the_wounds(gm, start):
    gm.workspace.delete(BRANN, label="Delete Brann")
    gm.harm("Brann", "5!")
    assert start().fights.holding(BRANN.id).fight[BRANN.id].hp == 10
    gm.workspace.undo_stack.undo()
    gm.end()
    assert (hp(start()), xp(start())) == (10, [3, 3])


def test_ending_does_not_bring_a_deleted_character_back(gm):
    gm.workspace.delete(BRANN)
    gm.end()
    assert [(each.name, each.xp) for each in gm.workspace.documents(Character)] == [("Ysolde", 3)]


@pytest.mark.parametrize("system", ["dsas", "deeds"])
def test_a_replaced_character_fights_on_and_its_new_file_stays(gm, start, system):
    edit_outside(gm.workspace.library.path_of(BRANN), name="Bran", system=system)
    gm.workspace.refresh()
    gm.end()
    brann = start().get(Character, BRANN.id)
    assert (brann.name, brann.state.wounds) == ("Bran", 4 if system == "dsas" else 0)


def test_a_discarded_fight_leaves_the_party_as_it_was_until_it_is_restored(gm, start):
    gm.press("Pause and list the fights", "Delete")
    assert (hp(start()), xp(start())) == (19, [0, 0])
    gm.workspace.undo_stack.undo()
    assert (hp(start()), len(gm.workspace.fights.holding(BRANN.id).history.log)) == (15, 2)


def test_no_restore_puts_a_character_in_two_fights(window, workspace, tmp_path):
    told = []
    workspace.told.connect(told.append)
    first = ambush(workspace).file
    export_archive(workspace.library, tmp_path / "all.zip")
    workspace.delete(first, label="Delete")
    wound(ambush(workspace, "Rematch"), 1)
    workspace.undo_stack.undo()
    restore_from_archive(workspace, window, tmp_path / "all.zip")
    dialog = RecoveryDialog(workspace, window)
    dialog.tabs.setCurrentIndex(1)
    dialog.restore.click()
    assert told == ["That change was not made. Brann is in “Rematch”. End that fight first."] * 3
    assert (len(workspace.documents(SavedFight)), hp(workspace)) == (1, 14)


def test_a_finished_fight_cannot_be_restored_to_pay_out_again(window, workspace):
    running = ambush(workspace)
    play(running, commands.End())
    recovery = RecoveryDialog(workspace, window, item=running.file)
    assert not recovery.restore.isEnabled()
    assert "result twice" in recovery.restore.toolTip()
