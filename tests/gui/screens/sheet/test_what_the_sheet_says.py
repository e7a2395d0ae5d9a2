"""A lone player's sheet says what happened, and a click does what it seems to."""

import re

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from support.cast import BRANN, JO, ONYX, VEX, hero
from support.screens import named, showing, texts
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.editing.fusing import fusion_of
from tablekeep_rules.engine.creature.written import with_written
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.at_the_table import attack_cards, usable_cards
from tablekeep_rules.views.attacked import attacked_form, defence_words
from tablekeep_rules.views.sheet import Sheet


def buttons(part):
    return [each.accessibleName() for each in showing(part, QAbstractButton)]


def shaman(*picks):
    own = hero("Brunna", "human", "imbuer", (6, 2, 4), *picks, level=3)
    state = PlayState(wounds=8, modes=("life",))
    return own.changed(choices={"academic-studies": "shamanism"}, state=state)


@pytest.mark.parametrize(
    ("others", "in_melee"), [((), "Defend with Skill (untrained) +2"), (("Defend",), "Defend +5")]
)
def test_a_defence_against_arrows_is_used_only_at_range(play, others, in_melee):
    own = JO.changed(sub_stats=[])
    for name in ("Dodge arrows +2", *others):
        own = with_written(own, "sub_stats", name, BUILT_IN.rulebook(JO.system), {"stat": "skill"})
    jo = play(own)
    assert in_melee in buttons(jo.page) and "Add a defence…" not in buttons(jo.page)
    jo.press("Ranged")
    jo.fill("Their roll", "15", enter=False)
    jo.press("Defend with Dodge arrows +7")
    jo.type(10)
    assert (jo.callout.total, jo.callout.headline) == ("17", "Miss")


def test_a_lingering_wound_is_named_as_it_ticks(play):
    brunna = play(
        shaman("cursed-wound").changed(gear=(Gear(name="Club", tags=("melee", "weapon")),)),
        real_dice=False,
    )
    brunna.press("Start a fight")
    brunna.press("Life")
    brunna.press("Start my turn")
    brunna.use("Cursed Wound")
    brunna.press("End my turn")
    assert (brunna.callout.meaning, brunna.callout.headline) == (
        "damage to the target",
        "Cursed Wound",
    )
    assert "Cursed Wound" in brunna.window.workspace.rolls.of(brunna.id)[0].as_line().result


def test_each_die_of_a_sum_has_its_own_tile(play):
    brunna = play(
        shaman("smite").changed(gear=(Gear(name="Club", tags=("melee", "weapon")),)),
        real_dice=False,
    )
    brunna.use("Smite")
    call = brunna.callout
    assert len(call.counted) == 2 and all(1 <= die.shown <= die.sides for die in call.counted)
    assert sum(die.shown for die in call.counted) + call.bonus == int(call.total)


def test_a_free_option_is_taken_from_its_card_or_says_when(play):
    brunna = play(shaman("heal"), real_dice=False)
    brunna.use("Blessing of Prosperity")
    assert "offers Blessing of Prosperity when" in brunna.result
    brunna.press("Start a fight")
    brunna.press("Life")
    brunna.use("Heal")
    brunna.press("Brunna")
    brunna.use("Blessing of Prosperity")
    assert "blessing-of-prosperity" in [each.entry for each in brunna.saved.state.effects]


def test_a_spell_is_cast_with_the_weapon_that_cast_the_last(play):
    vex = play(VEX.changed(gear=(Gear(id="spear"), Gear(id="dagger"))))
    vex.use("Ember Lash")
    menu = named(vex.page.tray, "Attack with")
    menu.setCurrentIndex(menu.findText("Dagger"))
    menu.activated.emit(menu.currentIndex())
    vex.throw(15, 4, 3)
    vex.use("Ember Lash")
    assert vex.callout.title == "Ember Lash, Dagger"


def test_a_school_that_is_not_active_keeps_its_note():
    sheet = Sheet.of(shaman(), BUILT_IN.rulebook("dsas"))
    schools = {each.entry.name: each.worked for each in sheet.abilities if each.is_mode}
    assert schools.keys() == {"Fire", "Frost", "Lightning", "Life"} and all(schools.values())


def test_a_fusion_has_its_members_limited_defence():
    book = BUILT_IN.rulebook(JO.system)
    onyx = with_written(ONYX, "sub_stats", "Dodge arrows +2", book, {"stat": "skill"})
    who = Sheet.of(fusion_of([onyx, JO], book), book).who
    assert list(attacked_form(who).ranges) == ["melee", "ranged"]
    assert "Dodge arrows" in defence_words(who, ["ranged"])
    assert "Dodge arrows" not in defence_words(who, ["melee"])


def test_healing_that_a_friend_is_still_owed_is_one_total_and_is_recorded(play):
    brunna = play(shaman("heal"))
    brunna.press("Start a fight")
    brunna.throw(2)
    brunna.press("Life")
    brunna.press("Start my turn")
    brunna.use("Heal")
    brunna.press("someone else")
    brunna.throw(2)
    brunna.press("Blessing of Prosperity")
    brunna.press("End fight")
    owed = [int(each) for each in re.findall(r"someone else heals (\d)", brunna.result)]
    assert len(owed) == 3
    assert brunna.callout.brief == f"{sum(owed)} healing for someone else"
    assert brunna.callout.brief in [e.result for e in brunna.window.workspace.rolls.history]


def test_one_who_is_stunned_is_told_why_there_is_no_defence(play):
    onyx = play(ONYX)
    onyx.press("Add an effect")
    onyx.fill("Condition", "stunned (2 turns)")
    assert named(onyx.page, "Take the blow (Stunned)").isVisible()
    onyx.fill("Their damage", "9 damage")
    assert "Stunned: no defence roll" in onyx.callout.working


def test_the_miss_under_an_attack_on_me_says_whose_it_is(play):
    wand = (Gear(id="wooden-wand"),)
    brunna = play(
        shaman().changed(gear=wand, state=PlayState(modes=("lightning",))), real_dice=False
    )
    brunna.use("Lightning Shield")
    brunna.fill("Their damage", "3")
    brunna.press("My counter misses")
    assert "damage back" not in brunna.callout.headline


def test_a_number_box_takes_its_own_unit(play):
    onyx = play(ONYX)
    onyx.press("Pass time")
    days = named(onyx.window, "Days")
    days.selectAll()
    QTest.keyClicks(days, "6 days")
    assert (days.finish_typing(), days.value()) == (True, 6)


@pytest.mark.parametrize("condition", ["stunned", "surprised", "fleeing"])
def test_whatever_stops_a_character_acting_is_announced(play, condition):
    brunna = play(shaman().changed(state=PlayState(effects=(Effect(condition),))))
    said = f"Brunna cannot act: {condition.title()}."
    assert said in texts(brunna.page)
    assert not any(each.in_force for each in attack_cards(brunna.page.sheet))
    brunna.press(f"End {condition.title()}")
    assert said not in texts(brunna.page)
    assert all(each.in_force for each in attack_cards(brunna.page.sheet))


def test_permanent_harm_takes_a_second_click_to_remove(play):
    vex = play(VEX.changed(state=PlayState(effects=(Effect("scarred", lasts="removed"),))))
    stamina = vex.page.sheet.who.number("stamina")
    vex.press("End Scarred")
    assert vex.page.sheet.who.number("stamina") == stamina
    vex.press("End Scarred")
    assert vex.page.sheet.who.number("stamina") == stamina + 1


def test_a_spent_ability_is_greyed(play):
    brann = play(BRANN.changed(state=PlayState(uses={"combat:stoneskin": 1})))
    assert not next(e for e in usable_cards(brann.page.sheet) if e.name == "Stoneskin").in_force


def test_a_carried_potion_is_offered_in_place_of_one_that_heals_nothing(play):
    brann = play(BRANN.changed(gear=(Gear(name="Healing potion 2d4+2"),)))
    brann.tab("Gear")
    brann.fill("Item to add", "healing potion")
    assert "The one that you carry is “Healing potion 2d4+2”" in " ".join(texts(brann.window))
    assert (
        "Healing potion 2d4+2" in named(brann.page, "Item to add").completer().model().stringList()
    )
    brann.fill("Item to add", "Healing potion 2d4+2")
    assert [gear.count for gear, _ in brann.page.sheet.gear if gear.name] == [2]


def test_a_later_rest_is_not_called_a_repeat(play):
    brunna = play(shaman(), real_dice=False)
    for _ in range(2):
        brunna.press("Rest")
        assert "Apply again" not in [each.text() for each in showing(brunna.page, QAbstractButton)]
        brunna.press("Apply")


def test_a_friends_effect_is_offered_and_counts_until_the_fight_ends(play):
    brunna = play(shaman().changed(gear=(Gear(id="bronze-greatsword"),)))
    brunna.press("Start a fight")
    brunna.throw(1)
    brunna.press("Add an effect")
    brunna.fill("Condition", "rall", enter=False)
    completer = named(brunna.page, "Condition").completer()
    assert completer.currentCompletion() == "Rallying Cry"
    completer.popup().hide()
    brunna.fill("Condition", "Rallying Cry")
    assert not brunna.saved.state.effects
    brunna.fill("Condition", "Rallying Cry 4")
    assert brunna.page.sheet.who.explain("damage").number == 4
    brunna.press("End fight")
    assert brunna.page.sheet.who.explain("damage").number == 0


@pytest.mark.parametrize(("answer", "uses"), [("Cancel", 0), ("Use it anyway", 1)])
def test_an_ability_that_the_rules_bar_waits_for_a_second_word(play, answer, uses):
    brunna = play(hero("Brunna", "bronzebeard-dwarf", "savage", (6, 2, 4)), real_dice=False)
    brunna.press("Start a fight")
    brunna.use("Stoneskin")
    brunna.use("Stoneskin")
    assert "Only on your own turn" in texts(brunna.page.tray)
    assert not brunna.saved.state.effects
    brunna.press(answer)
    assert sum(brunna.saved.state.uses.values()) == uses


def test_an_ability_works_at_once_until_it_is_spent(play):
    brunna = play(hero("Brunna", "bronzebeard-dwarf", "savage", (6, 2, 4)), real_dice=False)
    brunna.press("Start a fight")
    brunna.press("Start my turn")
    brunna.use("Stoneskin")
    used = brunna.saved.state
    assert [each.entry for each in used.effects] == ["stoneskin"]
    brunna.use("Stoneskin")
    assert brunna.saved.state == used and "Use it anyway" in buttons(brunna.page.tray)
