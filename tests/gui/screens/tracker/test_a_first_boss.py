"""What a GM types and sees while writing and running a boss for the first time."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.cast import BRANN, GNOLL, YSOLDE, foe
from support.prepping import enter
from support.screens import named, press, texts
from support.tracker import CTRL, Gm
from tablekeep.printing.context import InWindow
from tablekeep.printing.job import compose
from tablekeep.printing.options import Options
from tablekeep.screens.tracker.order_delegate import shortened
from tablekeep.theme import TypeSize
from tablekeep.widgets.painting import text_width
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.prep.name_lookup import called_for, with_called
from tablekeep_rules.engine.creature.hit_words import read_note
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.result import result_of
from tablekeep_rules.work import finished

BURNS = "burning 1d4 for 2 rounds"
QUEEN = foe(
    "dsas",
    "Queen",
    30,
    attacks=[{"name": "Lash", "damage": "1d4", "note": BURNS}],
    agility=50,
    phases=[{"name": "Core", "text": "Her crust cracks open!"}],
    summons=[{"foe": foe("dsas", "Slagling", 3, "1d4+4"), "count": "2"}],
)


def fighting(window, *lines):
    gm = Gm.setting_up(window, [BRANN], *(lines or ["Queen"]), bestiary=[QUEEN, GNOLL])
    gm.press("Start the fight")
    while gm.acting != "Queen":
        gm.keys("n")
    return gm


def test_a_hit_applies_the_condition_that_its_note_names(window):
    gm = fighting(window)
    gm.enter(3)
    (effect,) = gm.page.running.fight[BRANN.id].effects
    assert (effect.entry, effect.power) == ("burning", "1d4")
    assert (effect.lasts, effect.left) == ("rounds", 2)
    assert BURNS not in gm.log


@pytest.mark.parametrize(
    ("note", "applied", "left"),
    [
        ("pushed back and stunned 1", ["stunned"], "pushed back"),
        ("Agility 4 or burning", [], "Agility 4 or burning"),
        ("if both claws hit, stunned", [], "if both claws hit, stunned"),
        ("recharges 3 rounds", [], "recharges 3 rounds"),
    ],
)
def test_a_note_applies_only_what_is_certain(workspace, note, applied, left):
    steps, unread = read_note(note, workspace.rulebook_for(QUEEN))
    assert ([each.effect for each in steps], unread) == (applied, left)


def test_the_editor_says_how_it_read_a_note_and_offers_a_dc_within_reach(window, workspace):
    workspace.save(GNOLL)
    screen = window.go("foes", GNOLL.id)
    screen.page.edit()
    enter(screen, "Note on attack 1", BURNS)
    assert "A hit applies Burning 1d4 for 2 rounds." in texts(screen)
    press(screen, "Area, save or uses of attack 1")
    named(screen, "Save against attack 1").choose("agility")
    assert 2 <= workspace.get(Foe, GNOLL.id).attacks[0].save.needs <= 4


@pytest.mark.parametrize("when", ["round 3", "arrives round 3", "in round 3", "arrives in round 3"])
def test_a_typed_round_is_when_they_arrive(workspace, when):
    called = called_for(f"2 gnolls hidden {when}", [GNOLL], workspace.rulebook_for(GNOLL))
    (group,) = with_called(Encounter(system="dsas"), called).groups
    assert (group.foe, group.count, group.hidden, group.arrives) == (GNOLL, 2, True, 3)


@pytest.mark.parametrize("line", ["2 cinder rats hidden round 3", "Gnoll round 0"])
def test_a_round_is_never_taken_for_hp(workspace, line):
    with pytest.raises(TablekeepError):
        called_for(line, [GNOLL], workspace.rulebook_for(GNOLL))


def test_a_latecomer_can_be_typed_in_the_fight(window):
    gm = fighting(window)
    gm.keys("f")
    gm.enter("Gnoll round 3", 2)
    assert gm.rows["Gnoll"].away == "Arrives in round 3"


def test_the_absent_are_asked_nothing_at_the_start(window):
    gm = Gm.setting_up(window, [BRANN, YSOLDE], "Gnoll", bestiary=[GNOLL])
    assert YSOLDE.id in {each.who for each in gm.page.draft_panel.draft.all_questions}
    gm.condition("Ysolde", "absent")
    assert YSOLDE.id not in {each.who for each in gm.page.draft_panel.draft.all_questions}
    gm.press("Start the fight")
    assert gm.page.running.fight.round == 1


@pytest.mark.parametrize("blow", ["15", "1d2+15"])
def test_the_players_read_a_phase_until_the_next_action(window, blow):
    gm = fighting(window)
    view = gm.screen.show_player_view()
    gm.harm("Queen", blow)
    gm.enter("")
    assert (view.fight.roll.headline, view.fight.roll.caption) == (
        "Her crust cracks open!",
        "Queen",
    )
    gm.harm("Brann", 1)
    assert "crust" not in view.accessibleDescription()
    assert "new phase" not in view.accessibleDescription()


def test_a_hidden_foes_phase_is_not_announced(window):
    gm = fighting(window, "Queen hidden")
    view = gm.screen.show_player_view()
    gm.harm("Queen", 15)
    gm.enter("")
    assert gm.chips("Queen") == ["Phase: Core"]
    assert "crust" not in view.accessibleDescription()


def test_the_gm_is_told_while_a_handout_covers_the_fight(window):
    gm = fighting(window)
    gm.page.header.handout.click()
    box = named(gm.screen.handout_dialog, "Text to show")
    gm.screen.handout_dialog.activateWindow()
    QTest.qWaitForWindowActive(gm.screen.handout_dialog)
    QTest.keyClicks(box, "A riddle")
    QTest.keyClick(box, Qt.Key.Key_Return, CTRL)
    assert gm.screen.player_view.handout.text == "A riddle"
    assert gm.sees("covers the players’ screen")
    gm.press("Show them the fight")
    assert not gm.screen.player_view.handout.text
    assert not gm.sees("covers the players’ screen")


def test_the_players_read_absent_once(window):
    gm = fighting(window)
    gm.condition("Brann", "absent")
    assert gm.screen.show_player_view().accessibleDescription().count("Absent") == 1


def test_the_gms_page_is_as_prepared_and_has_the_summoned(window, workspace):
    gm = fighting(window)
    gm.harm("Brann", "=13")
    lair = Encounter(system="dsas", campaign=workspace.campaign.id, groups=(Group(foe=QUEEN),))
    (page,) = finished(compose([lair], InWindow(workspace), Options())).pages
    words = " ".join(page.every_text()).split()
    assert "19" in words
    assert not any(each.startswith("13") for each in words)
    assert "As prepared" in " ".join(words)
    assert "HP 3; Attack 1d4+4" in " ".join(words)


def test_a_bonus_keeps_its_words(window):
    gm = fighting(window)
    gm.keys("b")
    gm.enter("+2 high ground", 3)
    assert "high ground" in gm.log
    granted = OneOff.read("flanking adv +2")
    assert OneOff.read(str(granted)) == granted == OneOff(2, 0, 1, "flanking")


def test_temp_hp_need_no_plus(window):
    gm = fighting(window)
    for typed in ("5 temp", "-2 temp"):
        gm.harm("Brann", typed)
    assert gm.chips("Brann")[0].startswith("Temp HP 3")


@pytest.mark.parametrize(
    ("text", "short"), [("Temp HP 5", "Temp 5"), ("Arrives in round 3", "Round 3")]
)
def test_a_narrow_row_keeps_the_number(window, text, short):
    assert shortened(text, text_width(short, TypeSize.SMALL)) == short
    assert shortened(text, 12) == text[-1]


def test_a_surrender_is_called_one(window):
    gm = fighting(window, "Queen", "Gnoll")
    gm.condition("Gnoll", "surrendered")
    result = result_of(gm.page.running.history.last_draft())
    assert (result.headline, result.title) == ("Surrendered", "Gnoll: Surrendered")


def test_one_key_reveals_a_hidden_attacker(window):
    gm = fighting(window, "Queen hidden")
    assert not gm.sees("still hidden")
    gm.enter(3)
    assert gm.sees("Queen attacked, and is still hidden.")
    gm.key(Qt.Key.Key_H, Qt.KeyboardModifier.ShiftModifier)
    assert not gm.rows["Queen"].hidden
    assert not gm.sees("still hidden")


def test_the_editor_takes_a_recharge_and_how_many_an_area_catches(window, workspace):
    workspace.save(GNOLL)
    screen = window.go("foes", GNOLL.id)
    screen.page.edit()
    press(screen, "Area, save or uses of attack 1")
    named(screen, "Area of attack 1").click()
    named(screen, "Recharge of attack 1").setValue(3)
    named(screen, "Number caught by attack 1").setValue(8)
    attack = workspace.get(Foe, GNOLL.id).attacks[0]
    assert (attack.recharge, attack.catches) == (3, 8)


def test_a_long_label_is_cut_to_its_condition_and_not_to_its_last_number(window):
    assert shortened("Corruption: 1st, minor table row 6", 80) == "Corruption"
