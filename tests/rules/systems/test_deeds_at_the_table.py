"""Mighty Deeds played against the bestiary, with the results that its text calls for."""

import pytest

from support.cast import HILD, NIX, ODO, VEX, adventurer, foe
from support.games import built_in_foes, rulings_of, standard_rulebook
from support.skirmish import Skirmish
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.history import History
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.engine.procedures.plan import weapon_name, weapons_of
from tablekeep_rules.views.players import public_fight
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.turn import Intent, Turn, usual_intent

RULES = standard_rulebook("deeds")
FOES = {each.name: each for each in built_in_foes("deeds").values()}
TROLL = foe("deeds", "Troll", 100, ac=15)


def cleric(alignment):
    return adventurer("Odo", "cleric", "sling", choices={"alignment": alignment})


def rolls(draft):
    return {each.text: str(each.dice) for each in draft.questions if each.kind == "roll"}


def standing(alignment, target, *riders):
    tags = Skirmish(cleric(alignment), target).option("Odo", target.name, *riders).plan.tags
    return "".join(each for each in ("holy", "unholy") if f"against-{each}" in tags)


def test_smiting_ones_own_alignment_brings_disapproval_and_no_miracle():
    fight = Skirmish(ODO, FOES["Toll Knight"])
    assert "shares its alignment" in fight.option("Odo", "Toll Knight", "Smitey Deed").obstacles[0]
    draft = fight.attack("Odo", "Toll Knight", "Smitey Deed", dice=[18, 4, 1, 9])
    assert "The Deed fails: your god favours the target." in draft.lines
    assert (rolls(draft)["Disapproval"], fight["Odo"].amount_of("disapproval")) == ("4d4", 2)


def test_what_is_holy_to_law_is_nothing_to_a_chaotic_god():
    fight = Skirmish(cleric("chaotic"), FOES["Lych-Gate Hound"])
    draft = fight.attack("Odo", "Lych-Gate Hound", "Smitey Deed", dice=[14, 4, 1])
    assert "The Deed succeeds with 4." in draft.lines
    assert fight["Odo"].amount_of("disapproval") == 1


def test_a_plain_blow_against_ones_own_alignment_offends_no_one():
    fight = Skirmish(ODO, FOES["Toll Knight"])
    assert "Disapproval" not in rolls(fight.attack("Odo", "Toll Knight", dice=[18, 4, 1]))


@pytest.mark.parametrize(
    ("target", "lawful", "neutral", "chaotic"),
    [
        (FOES["Toll Knight"], "holy", "", "unholy"),
        (FOES["Lych-Gate Hound"], "holy", "", ""),
        (FOES["Mud Pilgrim"], "unholy", "", "holy"),
        (FOES["The Sunken Abbot"], "unholy", "unholy", "holy"),
        (foe("deeds", "Wolf", 9, tags=["animal", "neutral"]), "", "unholy", ""),
        (foe("deeds", "Druid", 9, tags=["humanoid", "neutral"]), "", "holy", ""),
        (foe("deeds", "Relic", 9, tags=["holy"]), "holy", "holy", "holy"),
    ],
)
def test_holiness_depends_on_the_god(target, lawful, neutral, chaotic):
    found = [standing(each, target) for each in ("lawful", "neutral", "chaotic")]
    assert found == [lawful, neutral, chaotic]


@pytest.mark.parametrize(
    ("name", "word", "counts_as"),
    [
        ("Toll Knight", "Unholy target", "unholy"),
        ("Toll Knight", "Neither holy nor unholy", ""),
        ("Mud Pilgrim", "Holy target", "holy"),
        ("Mud Pilgrim", "Neither holy nor unholy", ""),
    ],
)
def test_the_judge_can_say_otherwise(name, word, counts_as):
    target = FOES[name]
    fight = Skirmish(ODO, target)
    turn = Turn(fight.fight, fight["Odo"], Intent("attack", "mace", fight.ids(name)))
    assert word in [each.owned.name for each in turn.riders if each.applies]
    assert standing("lawful", target, word) == counts_as


@pytest.mark.parametrize("name", ["Drowned Ringer", "The Sunken Abbot"])
def test_a_smitey_deed_drives_off_the_undead(name):
    fight = Skirmish(ODO, FOES[name])
    fight.attack("Odo", name, "Smitey Deed", dice=[18, 3, 1], say={"The miracle": "drive-it-off"})
    assert fight.effect(name, "fleeing").left == 3


def test_a_smitey_deed_can_drive_off_those_who_watch():
    fight = Skirmish(ODO, (FOES["Drowned Ringer"], 3))
    say = {"The miracle": "drive-off-others", "Smitey Deed": "Drowned Ringer C"}
    fight.attack("Odo", "Drowned Ringer A", "Smitey Deed", dice=[18, 3, 1], say=say)
    assert [fight[f"Drowned Ringer {each}"].has("fleeing") for each in "BC"] == [False, True]


def test_the_abbot_never_checks_morale():
    fight = Skirmish(ODO, FOES["The Sunken Abbot"])
    fight.hurt("The Sunken Abbot", 20)
    assert fight.offered == []


def burning(wizard, bonus):
    fight = Skirmish(wizard, TROLL)
    riders = fight.attack_command("Vex", "Troll", "Ember Lash", ("Spellburn", bonus)).riders
    return Turn(fight.fight, fight["Vex"], Intent("attack", "dagger", (), riders))


@pytest.mark.parametrize(
    ("bonus", "warnings"),
    [
        (6, ["Needs 21 points in all from Strength, Agility or Stamina, has 12"]),
        (4, ["Burning 10 points in all from Strength, Agility or Stamina leaves a score at 0"]),
        (3, []),
    ],
)
def test_spellburn_warns_before_the_roll(bonus, warnings):
    frail = VEX.changed(stats=VEX.stats | {"strength": 4, "agility": 4, "stamina": 4})
    assert burning(frail, bonus).obstacles == warnings


def test_spellburn_names_its_price():
    price = "6 points in all from Strength, Agility or Stamina, Strength first"
    assert burning(VEX, 3).cost == price


def test_spellburn_empties_no_score_while_another_can_pay():
    fight = Skirmish(VEX, TROLL)
    fight.attack("Vex", "Troll", "Ember Lash", ("Spellburn", 6), dice=[2, 4])
    left = [fight["Vex"].number(each) for each in ("strength", "agility", "stamina")]
    assert (sum(left), min(left)) == (33 - 21, 1)


@pytest.mark.parametrize(
    ("score", "word"),
    [("stamina", "Unconscious"), ("personality", "Helpless"), ("agility", "move")],
)
def test_a_score_at_zero_stands_in_the_way(score, word):
    fight = Skirmish(VEX, TROLL)
    fight.do(commands.AdjustPool("vex", score, -11))
    assert word in fight.option("Vex", "Troll").obstacles[0]


def test_a_nights_point_goes_first_to_waking_someone_with_no_stamina():
    fight = Skirmish(VEX, begin=False)
    fight.do(commands.AdjustPool("vex", "strength", -5))
    fight.do(commands.AdjustPool("vex", "stamina", -11))
    fight.do(commands.PassTime(days=2))
    assert [fight["Vex"].number(each) for each in ("strength", "stamina")] == [7, 1]


def test_two_weapons_warn_when_one_has_been_knocked_away():
    armed = adventurer("Ada", "warrior", "longsword", gear=["dagger"])
    fight = Skirmish(FOES["Toll Knight"], armed)
    fight.attack("Toll Knight", "Ada", "Fighty Deed", dice=[15, 3, 1], say={"The Deed": "disarm"})
    assert fight.option("Ada", "Toll Knight", weapon="Dagger").obstacles == []
    assert fight.option("Ada", "Toll Knight", "Two weapons", weapon="Dagger").obstacles


def test_a_wizard_alone_can_cast_with_their_own_blood():
    fight = Skirmish(VEX, begin=False)
    riders = fight.attack_command("Vex", "Vex", "Ember Lash").riders
    assert Turn(fight.fight, fight["Vex"], Intent("attack", "dagger")).command is None
    command = Turn(fight.fight, fight["Vex"], Intent("attack", "dagger", (), riders)).command
    assert "1st result" in fight.do(command, dice=[15, 4, 1]).lines[-1]
    assert fight["Vex"].wounds == 1 + 4


@pytest.mark.parametrize(("who", "deed"), [(HILD, "Fighty Deed"), (NIX, "Sleighty Deed")])
def test_a_blinded_foe_attacks_worse_for_as_long_as_the_deed_earned(who, deed):
    fight = Skirmish(who, TROLL)
    fight.attack(who.name, "Troll", deed, dice=[15, 4, 1], say={"The ": "blind"})
    attacks = []
    for _ in range(3):
        fight.next_turn()
        attacks.append(fight.option("Troll", who.name).roll)
        fight.next_turn()
    assert attacks == ["d20-4", "d20-4", "d20"]


def test_a_foes_trip_hampers_a_character_until_they_stand():
    fight = Skirmish(FOES["Toll Knight"], NIX)
    fight.attack("Toll Knight", "Nix", "Fighty Deed", dice=[15, 3, 1], say={"The Deed": "trip"})
    assert fight.option("Nix", "Toll Knight").roll == "d20+d5-2"
    fight.use("Nix", "Stand up")
    assert fight.option("Nix", "Toll Knight").roll == "d20+d5"


def test_a_foes_sleighty_deed_die_wounds_only_when_sneaky():
    fight = Skirmish(FOES["Eel-Wife"], HILD)
    fight.attack("Eel-Wife", "Hild", dice=[15, 2, 1])
    fight.attack("Eel-Wife", "Hild", "Sneaky", dice=[15, 2, 1])
    assert fight["Hild"].wounds == 1 + (1 + 2)


def test_a_foe_with_a_deed_and_no_deed_die_is_warned_about():
    fight = Skirmish(TROLL.changed(abilities=("fighty-deed",)), HILD)
    assert "no Deed Die" in fight.option("Troll", "Hild", "Fighty Deed").obstacles[0]


def test_a_sleeper_is_helpless_until_hurt_and_an_elf_stays_awake():
    fight = Skirmish(adventurer("Eli", "elf", "spear"), TROLL)
    fight.do(commands.AddEffect(fight.ids(["Eli", "Troll"]), Effect("asleep")))
    assert (fight["Eli"].has("asleep"), fight.option("Eli", "Troll").roll) == (False, "d24+d5")
    fight.hurt("Troll", 1)
    assert not fight["Troll"].has("asleep")


def test_someone_is_helpless_only_while_a_score_is_at_0():
    fight = Skirmish(VEX, TROLL)
    stamina, dice = fight["Vex"].number("stamina"), []
    for change in (-1, 1 - stamina, 1):
        fight.do(commands.AdjustPool("vex", "stamina", change))
        dice.append(fight.option("Troll", "Vex").roll[:3])
    assert dice == ["d20", "d24", "d20"]


def test_a_scar_given_by_hand_costs_a_point():
    fight = Skirmish(NIX)
    fight.do(commands.AddEffect(("nix",), Effect("scarred")))
    assert fight["Nix"].number("stamina") == 10


def test_a_luck_award_raises_the_score_for_good_and_leaves_the_augur():
    lucky = adventurer("Ada", "thief", "dagger", luck=15, choices={"augur": "augur-23"})
    fight = Skirmish(lucky, begin=False)
    fight.do(commands.AdjustPool("ada", "luck", -1))
    fight.do(commands.AdjustPool("ada", "luck", 2))
    fight.do(commands.AdjustPool("ada", "luck", 1))
    assert (fight["Ada"].number("luck"), fight["Ada"].number("ac")) == (17, 11)
    fight.do(commands.AdjustPool("ada", "luck", -2))
    fight.do(commands.PassTime(days=3))
    assert fight["Ada"].number("luck") == 17


def test_raising_a_full_score_claims_no_change():
    draft = Skirmish(NIX).do(commands.AdjustPool("nix", "strength", 1))
    assert draft.label == "Nix: Strength stays at 11"


def test_a_second_halfling_shares_luck_once_the_first_is_down():
    halflings = [adventurer(name, "halfling", "dagger") for name in ("Ada", "Bo")]
    fight = Skirmish(HILD, *halflings, TROLL)
    fight.hurt("Ada", 99)
    asked = fight.check("Hild", "Will", needs=10, dice=[5]).questions
    assert [each.who for each in asked if each.text == "Luck on Will"] == ["hild", "bo"]


@pytest.mark.parametrize(
    ("folk", "class_id", "headline", "speed", "warned"),
    [
        ("halfling", "warrior", "Level 1 Halfling Warrior", 20, True),
        ("halfling", "halfling", "Level 1 Halfling", 20, False),
        ("human", "dwarf", "Level 1 Dwarf", 20, True),
        ("human", "warrior", "Level 1 Warrior", 30, False),
    ],
)
def test_a_villagers_folk_decides_their_class(folk, class_id, headline, speed, warned):
    sheet = Sheet.of(adventurer("Ada", class_id, "club", 1, choices={"folk": folk}), RULES)
    assert (sheet.headline, sheet.who.number("speed")) == (headline, speed)
    assert any(f"not open to this {folk}" in each for each in sheet.problems) == warned


@pytest.mark.parametrize(
    ("name", "die", "table"),
    [
        ("Peat Giant", "d4", "G"),
        ("Grandmother Pike", "2d14", "DR"),
        ("Ledger Imp", "d4", "DN"),
        ("The Sunken Abbot", "d10", "U"),
        ("Drowned Ringer", "d6", "U"),
        ("Mud Pilgrim", "d6", "III"),
        ("Eel-Wife", "d8", "III"),
        ("Toll Knight", "d8", "III"),
        ("Tithe Crow", "d4", "M"),
        ("Moon-Sick Miller", "d10", "M"),
    ],
)
def test_a_foe_crits_by_its_kind_and_hit_dice(name, die, table):
    values = Sheet.of(FOES[name], RULES).values
    assert (values["crit_die"].text, values["crit_table"].text) == (die, table)


@pytest.mark.parametrize(("dice", "crits"), [([19, 2], False), ([20, 2, 1], True)])
def test_a_giant_crits_from_twenty_on_its_d24(dice, crits):
    draft = Skirmish(FOES["Peat Giant"], HILD).attack("Peat Giant", "Hild", dice=dice)
    assert ("Critical hit" in rolls(draft)) == crits


def test_a_dwarf_leads_with_a_weapon_even_after_a_shield_bash():
    fight = Skirmish(adventurer("Ada", "dwarf", "mace", gear=["shield"]), TROLL)
    assert [*map(weapon_name, weapons_of(fight["Ada"]))] == ["Mace", "Shield Bash", "Unarmed"]
    assert usual_intent(fight.fight, fight["Ada"], "shield-bash", ()).key == "mace"


def test_initiative_follows_the_main_weapon_and_not_the_first_in_the_pack():
    armed = adventurer("Ada", "warrior", "club", gear=["two-handed-sword"])
    draft = Skirmish(armed, begin=False).do(commands.Begin(), dice=[9])
    assert rolls(draft)["Initiative"] == "1d16+3"


def test_a_roll_below_a_tables_start_reads_its_first_row():
    fight = Skirmish(adventurer("Ada", "thief", "dagger", luck=16), TROLL)
    draft = fight.attack("Ada", "Troll", dice=[1, 2, 1])
    assert draft.lines[-1].endswith("= -1. Fumbles: see the first row in the rulebook.")


def test_only_what_the_text_says_is_credited_to_its_author():
    decisions = (*rulings_of("deeds"), *RULES.among("house-rule"))
    credited = {each.name for each in decisions if not each.invented}
    assert credited == {
        "The base game",
        "What the Deed Die replaces",
        "Blighty results above 10",
        "Disapproval",
        "A Spell on a Miss",
    }


def test_the_groggy_are_slow_to_act():
    fight = Skirmish(adventurer("Bram", "thief", "dagger", agility=13), begin=False)
    fight.do(commands.AddEffect(("bram",), Effect("groggy")))
    assert rolls(Draft(fight.fight, commands.Begin())) == {"Initiative": "1d20-3"}


def test_the_groggy_lose_4_on_damage_crits_and_luck_too():
    fight = Skirmish(adventurer("Bram", "warrior", "longsword", luck=12, strength=10), TROLL)

    def asked():
        draft = Draft(fight.fight, fight.attack_command("Bram", "Troll"))
        while (question := draft.open[0]).text != "Critical hit":
            draft = draft.answering({question.key: question.dice.highest - question.dice.bonus})
        return {each.text: each.dice.bonus for each in draft.questions if each.kind == "roll"}

    fresh = asked()
    fight.do(commands.AddEffect(("bram",), Effect("groggy")))
    lost = {name: fresh[name] - bonus for name, bonus in asked().items()}
    assert (lost["Damage"], lost["Critical hit"], lost["Deed Die"]) == (4, 4, 0)
    assert [each.needs for each in checks_of(fight.fight["bram"]) if each.under] == [8]


def test_the_players_read_which_spell_was_cast_and_what_it_dealt():
    fight = Skirmish(VEX.changed(spells=[{"name": "Cinder Spit"}]), TROLL)
    history = History(fight.fight, [])
    cast = fight.attack_command("Vex", "Troll", "Cinder Spit")
    history.commit(Draft(fight.fight, cast).rolled(lambda: 0.85))
    dealt = 100 - history.fight[fight["Troll"].id].hp
    caption = public_fight(history.fight, history).roll.caption
    assert caption == f"Vex attacks Troll with Cinder Spit: {dealt} damage"
