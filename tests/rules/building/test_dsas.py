from itertools import product
from random import Random

import pytest

from support.cast import BRANN, YSOLDE, ZIK, hero
from support.games import standard_rulebook
from support.guides import card, changes, choosing, guide, numbers, section, with_level
from tablekeep_rules.building import blank_character, edits, with_level_added
from tablekeep_rules.documents.character import Award
from tablekeep_rules.errors import TablekeepError

RULES = standard_rulebook("dsas")


def levelled(character, hp_roll, pick, class_name=None):
    character = with_level_added(character, RULES)
    level = character.level
    if class_name:
        character = choosing(character, "levels", class_name, level)
    return choosing(with_level(character, level, hp_roll=hp_roll), "levels", pick, level)


def test_point_buy_allows_exactly_27_arrays():
    legal = [
        stats
        for stats in product(range(8), repeat=3)
        if not guide(hero("A", "human", "sentry", stats, "intercept")).problems
    ]
    assert len(legal) == 27
    assert all(sum(stats) == 11 and min(stats) >= 1 and max(stats) <= 6 for stats in legal)


@pytest.mark.parametrize(
    ("stats", "status"),
    [((1, 1, 1), "8 points left"), ((6, 3, 2), "All spent"), ((6, 3, 3), "1 point too many")],
)
def test_points_left_are_counted(stats, status):
    assert section(hero("A", "human", "sentry", stats), "stats", "stats").status == status


@pytest.mark.parametrize(
    ("character", "built"), [(BRANN, (19, 5, 6)), (YSOLDE, (14, 8, 3)), (ZIK, (13, 5, 6))]
)
def test_the_level_2_party_is_legal(character, built):
    assert numbers(character, "max_hp", "max_ap", "ac") == built
    assert guide(character).problems == []


def test_the_party_reaches_level_3():
    brann = levelled(BRANN, 7, "Follow Up")
    ysolde = levelled(YSOLDE, 5, "Meditation")
    zik = levelled(ZIK, 5, "Keen Reflexes", "Martial Artist")
    party = (brann, ysolde, zik)
    assert [numbers(each, "max_hp", "max_ap") for each in party] == [(26, 6), (21, 9), (19, 5)]
    assert [guide(each).problems for each in party] == [[], [], []]
    assert not guide(zik).sheet.who.has("combat-finesse")


def test_a_level_shows_before_and_after():
    shown = guide(levelled(BRANN, 7, "Follow Up")).gains_at(3)
    by_name = {change.name: change for change in shown}
    assert (str(by_name["HP"]), str(by_name["AP"])) == ("HP 19 → 26", "AP 5 → 6")
    assert "3d7" in by_name["Overpowering Blow"].after


def test_half_points_of_ap_add_up_over_levels():
    sentries = [hero("A", "human", "sentry", (6, 4, 1), level=level) for level in range(1, 6)]
    assert [numbers(each, "max_ap")[0] for each in sentries] == [4, 4, 5, 5, 6]


def test_a_race_card_says_what_would_change():
    human = card(BRANN, "race", "Human")
    assert {"STR 7 → 6", "SPI 3 → 2", "HP 19 → 23"} <= {*changes(human.preview)}
    assert [name for name, _ in human.gives] == ["Human Persistence"]


def test_a_spellcaster_is_warned_off_imbuer_but_not_stopped():
    third = with_level_added(YSOLDE, RULES)
    imbuer = card(third, "levels", "Imbuer", 3)
    assert imbuer.preview.objections[0] == "Imbuer needs a character with no levels of Spellcaster."
    assert imbuer.edit(third).levels[2].class_id == "imbuer"


def test_a_later_caster_has_a_school_only_by_picking_it():
    dabbler = levelled(BRANN, 3, "Academic Study", "Spellcaster")
    assert guide(dabbler).problems == ["Choose the school for Academic Study."]
    assert guide(choosing(dabbler, "levels", "Frost", 3)).sheet.who.profile.modes == {
        "school": ["frost"]
    }
    assert guide(levelled(BRANN, 3, "Blood to Mana", "Spellcaster")).sheet.who.profile.modes == {}


@pytest.mark.parametrize(
    ("class_id", "pick", "level"), [("savage", "godslayer", 6), ("martial-artist", "dual-wield", 5)]
)
def test_an_ability_waits_for_its_class_level(class_id, pick, level):
    early, ready = (hero("A", "human", class_id, (6, 3, 2), level=n) for n in (level - 1, level))
    (reason,) = guide(early).why_not(RULES.entries[pick])
    assert f"needs {level} levels of" in reason
    assert guide(ready).why_not(RULES.entries[pick]) == []


def test_a_second_class_brings_its_proficiencies():
    assert "Not proficient" in card(YSOLDE, "kit", "Guardian's Kit").preview.objections[0]
    knight = levelled(YSOLDE, 5, "Intercept", "Sentry")
    assert card(knight, "kit", "Guardian's Kit").preview.objections == ()


@pytest.mark.parametrize(("spirit", "pointless"), [(2, True), (3, False)])
def test_meditation_is_pointless_below_3_spirit(spirit, pointless):
    caster = hero("A", "human", "spellcaster", (6 - spirit, 5, spirit))
    assert bool(card(caster, "levels", "Meditation").preview.cautions) == pointless


def test_heal_is_pointless_for_a_latecomer_with_no_school():
    latecomer = choosing(with_level_added(BRANN, RULES), "levels", "Spellcaster", 3)
    assert "without a school" in card(latecomer, "levels", "Heal", 3).preview.cautions[0]


def test_turn_evil_is_pointed_out_unless_the_table_rolls_a_d20():
    (caution,) = card(YSOLDE, "class", "Light").preview.cautions
    assert "Turn Evil needs a 10" in caution
    assert not card(YSOLDE, "class", "Light", 1, {"high-thresholds": "d20"}).preview.cautions


def test_a_draenei_is_asked_for_a_stat_and_an_imbuer_for_a_channel():
    draenei = choosing(BRANN, "race", "Unbroken Draenei")
    assert guide(draenei).state("race") == "open"
    assert numbers(choosing(draenei, "race", "Strength"), "strength") == (8,)
    imbuer = choosing(choosing(BRANN, "class", "Imbuer"), "class", "Ranged")
    assert imbuer.choices["academic-studies-channel"] == "ranged"


def test_changing_an_early_pick_leaves_the_later_levels():
    changed = choosing(BRANN, "levels", "Mocking Blow", 1)
    assert changed.levels[0].picked("picks") == ("mocking-blow",)
    assert changed.levels[1] == BRANN.levels[1]


def test_a_middle_level_is_taken_back_without_redoing_the_rest():
    third = levelled(BRANN, 7, "Follow Up")
    shorter = section(third, "levels", "ladder", 2).take_back(third)
    assert shorter.levels == (third.levels[0], third.levels[2])
    assert guide(shorter).problems == []


def test_each_copy_of_a_pick_keeps_its_own_answer():
    savage = hero("A", "human", "savage", (6, 3, 2), level=3)
    for level, weapon in ((3, "Axe"), (1, "Sword"), (2, "Mace")):
        savage = choosing(savage, "levels", "Weapon Master", level)
        savage = choosing(savage, "levels", weapon, level)
    assert [pending.answer for pending in guide(savage).sheet.who.profile.pending_choices] == [
        "sword",
        "mace",
        "axe",
    ]
    shorter = edits.without_level(savage, 1, RULES)
    assert [pending.answer for pending in guide(shorter).sheet.who.profile.pending_choices] == [
        "mace",
        "axe",
    ]


def test_a_price_per_level_is_paid_from_the_ledger():
    priced, brann = {"level-price": "100"}, BRANN.changed(awards=(Award(xp=130),))
    assert guide(brann, priced).problems == []
    assert "30 XP is left" in section(brann, "levels", "ladder", 2, priced).advice
    third = levelled(brann, 7, "Follow Up")
    assert "70 XP short" in section(third, "levels", "ladder", 3, priced).advice
    assert guide(third, priced).state("levels") == "warn"


@pytest.mark.parametrize(
    ("entry_id", "reason"),
    [
        ("intercept", "Already has"),
        ("follow-up", "too many"),
        ("heal", "not an ability of any class"),
        ("hustle-culture", "cannot be picked"),
        ("goblin", "would replace Bronzebeard Dwarf"),
        ("stunned", "not something"),
    ],
)
def test_why_an_entry_cannot_be_taken(entry_id, reason):
    assert reason in " ".join(guide(BRANN).why_not(RULES.entries[entry_id]))


def test_an_entry_goes_to_the_level_that_has_room():
    banked = with_level(BRANN, 1, picks=())
    assert guide(banked).with_entry(RULES.entries["follow-up"]).levels[0].picked("picks") == (
        "follow-up",
    )
    with pytest.raises(TablekeepError):
        guide(BRANN).with_entry(RULES.entries["stunned"])


def test_finishing_a_played_character_invents_no_xp():
    third = guide(with_level_added(BRANN, RULES), {"level-price": "100"})
    assert third.completed(Random(1)).awards == ()


def test_a_second_copy_of_an_item_is_counted():
    bread = RULES.entries["trail-bread"]
    (gear,) = guide(guide(BRANN).with_entry(bread)).with_entry(bread).gear
    assert (gear.id, gear.count) == ("trail-bread", 2)


def test_the_chosen_class_is_not_blamed_for_the_faults_of_other_choices():
    overarmed = YSOLDE.changed(kit="guardians-kit")
    assert any("Not proficient" in each for each in guide(overarmed).problems)
    assert card(overarmed, "class", "Spellcaster").preview.objections == ()
    assert "Not proficient" in card(overarmed, "kit", "Guardian's Kit").preview.objections[0]


def test_a_random_marksman_has_a_ranged_weapon():
    marksman = choosing(blank_character(RULES), "class", "Marksman")
    for seed in range(12):
        attacks = guide(guide(marksman).completed(Random(seed))).attacks.values()
        assert any("ranged" in each.plan.tags for each in attacks)
