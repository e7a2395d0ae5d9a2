"""A lone player's cards, notes, spells and results do what they appear to."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog

from support.cast import BRANN, CAPTAIN, HILD, ONYX, VEX, YSOLDE, adventurer, hero
from support.screens import named, showing, texts
from tablekeep.screens.sheet.tonight import Tonight
from tablekeep.widgets import file_dialogs
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.plan import weapons_of

# AC 6
WARY = hero("Wary", "bronzebeard-dwarf", "sentry", (6, 3, 2), "danger-sense", kit="guardians-kit")


def caster(spell):
    return adventurer("Vex", "wizard", "dagger", spells=[{"name": spell, "level": 1}])


def notes(player):
    return [each.text for each in diary.latest_first(player.saved.diary) if each.kind == "note"]


def tonight(player):
    return [(e.text, e.result) for e in showing(player.page, Tonight)[0].lines.source.items]


def test_the_card_of_a_reaction_on_offer_takes_it(play):
    wary = play(WARY)
    before = wary.pools
    wary.fill("Their damage", "18")
    wary.use("Danger Sense")
    assert wary.pools == {"hp": before["hp"] - (18 // 2 - 6), "ap": before["ap"] - 1}


@pytest.mark.parametrize("dismissed", [False, True])
def test_human_persistence_is_spent_only_on_a_fall(play, dismissed):
    ysolde = play(YSOLDE)
    ysolde.use("Human Persistence")
    assert (ysolde.line("Human Persistence").uses.left, ysolde.pools["hp"]) == (1, 14)
    ysolde.fill("Their damage", "17")
    if dismissed:
        ysolde.page.tray.dismiss()
    ysolde.use("Human Persistence")
    assert (ysolde.line("Human Persistence").uses.left, ysolde.pools["hp"]) == (0, 1)
    assert not ysolde.page.sheet.who.down


@pytest.mark.parametrize(
    ("name", "entry", "button"),
    [
        ("Rune of Protection", "rune-of-protection", "Me"),
        ("Intercept", "intercept", "An ally"),
        ("Fireblood", "fireblood", "Me"),
    ],
)
def test_a_card_and_its_button_come_to_the_same(play, name, entry, button):
    knowing = hero("Kit", "dark-iron-dwarf", "sentry", (6, 3, 6), entry, level=4)
    states = []
    for nth, take in enumerate(("press", "use")):
        kit = play(knowing.changed(id=f"kit-{nth}"))
        kit.press(button)
        kit.fill("Their damage", "9")
        getattr(kit, take)(name)
        states.append(kit.saved.state)
    assert states[0] == states[1]
    assert states[0].changes or states[0].uses


def test_the_card_of_sure_footing_skips_the_fumble_for_one_luck(play):
    hild = play(HILD)
    hild.use("Longsword")
    hild.type(1, 1)
    hild.use("Sure Footing")
    assert hild.saved.state.changes == {"luck": -1}
    assert not hild.page.tray.rolling.is_waiting
    assert hild.page.tray.rolling.attempt.draft.offers[0].answer is True


def test_a_card_takes_what_the_trackers_last_step_offers(play, workspace):
    wary = play(WARY)
    before = wary.pools
    joining = [commands.Add(WARY, side="party"), commands.Add(CAPTAIN)]
    running = workspace.fights.start(SavedFight(system="dsas", name="Ambush"), joining)
    captain = next(each for each in running.fight if each.side == "foes")
    blow = commands.Attack(captain.id, weapons_of(captain)[0].key, (WARY.id,))
    draft = Draft(running.fight, blow)
    running.commit(draft.answering({draft.open[0].key: 6}))
    assert wary.pools["hp"] == before["hp"] - (6 + 4 - 6)
    wary.use("Danger Sense")
    assert wary.pools["ap"] == before["ap"] - 1
    assert wary.pools["hp"] > before["hp"] - (6 + 4 - 6)


@pytest.mark.parametrize(("deed", "is_lost"), [(4, False), (1, True)])
def test_only_a_spell_that_failed_is_lost(play, deed, is_lost):
    vex = play(caster("Corpse Candle"))
    vex.use("Corpse Candle")
    vex.type(15, deed, 3)
    vex.page.tray.rolling.roll_the_rest()
    assert ("enchanted" in [each.entry for each in vex.saved.state.effects]) != is_lost
    lines = [e for view, _ in vex.lines().values() for e in view.lines.items]
    assert any("Lost" in e.marks for e in lines if e.name == "Corpse Candle") == is_lost


def test_a_ten_minute_spell_outlasts_the_fight_but_not_the_hour(play):
    vex = play(caster("Scab Mail"))
    vex.press("Start a fight")
    vex.throw(10)
    vex.press("Start my turn")
    vex.use("Scab Mail")
    vex.throw(15, 3, 3)
    vex.press("End fight")
    assert vex.page.sheet.who.number("ac") == 10 + 1
    assert named(vex.page, "End Scabbed").text().strip() == "Scabbed · 10 minutes  ×"
    vex.page.tray.ask(commands.PassTime(hours=1))
    assert vex.page.sheet.who.number("ac") == 10


def test_a_note_leaves_the_last_roll_open_and_outlives_its_undo(play):
    wary = play(WARY)
    before = wary.pools
    wary.fill("Their damage", "18")
    wary.fill("Write a note", "It has two heads")
    wary.press("Danger Sense")
    assert wary.pools["hp"] == before["hp"] - (18 // 2 - 6)
    wary.fill("Write a note", "And a tail")
    wary.press("Undo")
    assert (wary.pools, sorted(notes(wary))) == (before, ["And a tail", "It has two heads"])


def test_the_menus_undo_takes_back_a_note_before_the_roll_under_it(play, workspace):
    brann = play(BRANN, real_dice=False)
    brann.press("Strength")
    brann.fill("Write a note", "Stuck")
    brann.window.run("undo")
    assert (notes(brann), len(workspace.rolls.history)) == ([], 1)
    brann.window.run("undo")
    assert workspace.rolls.history == []


def test_spellburn_says_what_each_score_pays_before_the_dice(play):
    vex = play(VEX)
    vex.use("Ember Lash")
    vex.press("Spellburn")
    vex.fill("Spellburn: Bonus", "2", enter=False)
    assert any("burned: 3, the rest (11 → 8)" in text for text in texts(vex.page.tray))
    vex.press("Attack")
    vex.type(15, 4, 3)
    assert named(vex.page, "End Spellburn: today").text().strip() == "Spellburn: today  ×"


@pytest.mark.parametrize("wounds", [0, 5])
def test_a_potion_is_for_its_owner_unless_they_say_otherwise(play, wounds):
    state = replace(BRANN.state, wounds=wounds)
    brann = play(BRANN.changed(gear=(Gear(id="healing-draught"),), state=state), real_dice=False)
    brann.use("Drink Healing Draught")
    draft = brann.page.tray.rolling.attempt.draft
    assert [each.answer for each in draft.questions if each.kind == "pick"] == [(BRANN.id,)]


def test_the_damage_is_spelt_out_with_the_deed_die(play):
    hild = play(HILD)
    hild.use("Longsword")
    hild.type(12, 2, 5)
    assert hild.callout.working == "Damage: 5 (1d8) + 1 Strength + 2 Deed"


def test_a_missed_attack_stays_in_tonight(play):
    brann = play(BRANN, real_dice=False)
    brann.use("Bronze Hatchet")
    brann.press("Miss")
    assert ("Bronze Hatchet", "Miss") in tonight(brann)


def test_a_boost_says_what_it_raised(play):
    onyx = play(ONYX, real_dice=False)
    onyx.use("Strength Boost")
    assert (onyx.callout.headline, onyx.callout.detail) == ("Strength 5 → 15", "")
    assert ("Strength Boost", "Strength 5 → 15") in tonight(onyx)
    assert named(onyx.page, "End Strength Boost").text() == "Strength Boost · until next turn  ×"


def test_a_file_dialog_opens_in_the_folder_that_was_last_used(window, tmp_path, monkeypatch):
    starts = []

    def choose(parent, title, start, kinds):
        starts.append(start)
        return str(tmp_path / "Brann.tablekeep"), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    file_dialogs.file_to_open(window, "Import", "*")
    file_dialogs.file_to_save(window, "Export", "Hild", "Character", ".tablekeep")
    assert starts[1] == str(tmp_path / "Hild.tablekeep")


def test_the_chip_of_the_dying_keeps_its_count(play):
    brann = play(BRANN)
    brann.fill("Their damage", "25")
    assert named(brann.page, "End Dying").text().strip() == "Dying · Turns spent dying: 0  ×"


def test_a_card_that_the_tracker_does_not_offer_says_when_it_would(play, workspace):
    wary = play(WARY)
    before = wary.pools
    joining = [commands.Add(WARY, side="party"), commands.Add(CAPTAIN)]
    workspace.fights.start(SavedFight(system="dsas", name="Ambush"), joining)
    wary.use("Danger Sense")
    said = "The fight offers Danger Sense when Wary is about to take damage. Nothing was spent."
    assert said in texts(wary.page.tray)
    assert wary.pools == before
