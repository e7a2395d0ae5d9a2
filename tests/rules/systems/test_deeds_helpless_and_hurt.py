"""What the helpless cannot do, and who is put first when several could be."""

import pytest

from support.cast import CULTIST, HILD, ODO, VEX, adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.hazards import hazard_from
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.targeting import candidates
from tablekeep_rules.engine.procedures.turns import initiative_group
from tablekeep_rules.exchange.dcc.monster_crits import immunities_in
from tablekeep_rules.views import prompts
from tablekeep_rules.views.follow_up import follow_up_to
from tablekeep_rules.views.quoted import rolls_in, stat_block_quotes
from tablekeep_rules.views.result import result_of

TROLL = foe("deeds", "Troll", 100, "1d30", ac=15)


def give(fight, name, condition):
    return fight.do(commands.AddEffect(fight.ids(name), Effect(condition, lasts="combat")))


def rollers(draft):
    return [each.who for each in draft.questions if each.kind == "roll"]


@pytest.mark.parametrize("condition", ["asleep", "paralysed", "stunned"])
def test_the_helpless_check_no_morale(condition):
    fight = Skirmish(HILD, (CULTIST, 3))
    give(fight, "Cultist B", condition)
    draft = fight.hurt("Cultist A", 99, take=["Its allies check morale"], dice=[1])
    assert rollers(draft) == [fight["Cultist C"].id]
    assert [fight[f"Cultist {each}"].has("fleeing") for each in "BC"] == [False, True]


@pytest.mark.parametrize(("condition", "checks"), [("asleep", True), ("paralysed", False)])
def test_a_lone_foe_checks_morale_only_if_the_blow_frees_it(condition, checks):
    fight = Skirmish(HILD, TROLL)
    give(fight, "Troll", condition)
    assert bool(fight.hurt("Troll", 60).offers) == checks


@pytest.mark.parametrize("condition", ["asleep", "paralysed", "stunned", "immobile"])
def test_one_who_is_held_while_fleeing_does_not_get_away(condition):
    fight = Skirmish(HILD, (CULTIST, 2))
    give(fight, "Cultist A", "fleeing")
    give(fight, "Cultist B", "fleeing")
    held = give(fight, "Cultist A", condition).after
    assert follow_up_to(held, None).text == "Cultist B is fleeing."


def test_a_mob_can_check_morale_on_one_die_with_each_ones_will():
    brave = foe("deeds", "Chief", 5, will=3)
    fight = Skirmish(HILD, (foe("deeds", "Rat", 3), 5), brave)
    give(fight, "Rat B", "asleep")
    draft = fight.hurt("Rat A", 9, take=["One morale die for all"], dice=[8])
    assert len(rollers(draft)) == 1
    assert {each.name for each in draft.after if each.has("fleeing")} == {"Rat C", "Rat D", "Rat E"}


def test_the_paralysed_cannot_put_out_a_fire():
    fight = Skirmish(TROLL, HILD)
    give(fight, "Hild", "burning")
    give(fight, "Hild", "paralysed")
    fight.next_turn()
    fight.next_turn(dice=[4])
    assert (fight["Hild"].wounds, fight["Hild"].has("burning")) == (4, True)


def test_the_helpless_are_offered_no_free_attack():
    fight = Skirmish(HILD, (CULTIST, 2))
    give(fight, "Cultist A", "paralysed")
    assert [each.who for each in give(fight, "Hild", "withdrawing").offers] == [
        fight["Cultist B"].id
    ]


def test_the_luckiest_halfling_who_can_act_shares_luck():
    ada, bo = (
        adventurer(n, "halfling", "dagger", luck=luck) for n, luck in (("Ada", 8), ("Bo", 9))
    )
    fight = Skirmish(HILD, ada, bo, TROLL)

    def spenders():
        asked = fight.check("Hild", "Will", needs=10, dice=[5]).questions
        return [each.who for each in asked if each.text == "Luck on Will"]

    fight.do(commands.AdjustPool("bo", "luck", -5))
    assert spenders() == ["hild", "bo"]
    give(fight, "Bo", "asleep")
    assert spenders() == ["hild", "ada"]


@pytest.mark.parametrize(
    ("level", "house", "rolls"), [(0, "funnel", 1), (1, "funnel", 2), (1, "always", 1)]
)
def test_a_players_characters_share_initiative_at_level_zero(level, house, rolls):
    pair = [adventurer(name, "thief", "dagger", level, player="Jo") for name in ("Ada", "Bo")]
    fight = Skirmish(*pair, house={"shared-initiative": house}, begin=False)
    assert len({initiative_group(fight[name]) for name in ("Ada", "Bo")}) == rolls


def test_the_dying_are_first_to_be_healed_and_the_dead_last():
    fight = Skirmish(ODO, HILD, VEX, adventurer("Ada", "warrior", "dagger", 9), TROLL)
    fight.hurt("Hild", 28)
    fight.hurt("Vex", 99)
    fight.hurt("Ada", 99)
    now = give(fight, "Ada", "dead").after
    assert [c.name for c in candidates(now, now["odo"], "friend")] == ["Vex", "Hild", "Odo", "Ada"]


def test_each_scar_says_what_it_costs():
    fight = Skirmish(HILD, adventurer("Ada", "thief", "dagger"), TROLL)
    for cost in ("Stamina 11 → 10", "Stamina 10 → 9"):
        fight.hurt("Ada", 99)
        draft = fight.do(commands.Restore(("ada",), 4))
        assert f"Ada: Scarred ({cost})." in draft.lines
        assert result_of(draft).touched[0].changes == (cost,)


def test_modifiers_that_cancel_still_end_in_a_total():
    roll = Explained.of([Part("", Dice.of(1, 20)), Part("Agility", -1), Part("Augur", 1)])
    assert roll.summed(6) == "6 (1d20) − 1 Agility + 1 Augur = 6"


def trap_rolls(fight, note):
    now = fight.do(hazard_from(f"trap: Vat; {note}")).after
    return [roll for quote in stat_block_quotes(fight["Vat"]) for roll in rolls_in(quote, now)]


@pytest.mark.parametrize(
    ("note", "buttons"),
    [
        ("DC 12 Reflex half 1d4 fire", ["1d4 fire damage, Reflex DC 12 halves"]),
        ("1d4 fire, DC 12 Reflex for half", ["1d4 fire damage, Reflex DC 12 halves"]),
        ("2d6, Reflex DC 12 half", ["2d6 damage, Reflex DC 12 halves"]),
        ("DC 12 Reflex or 1d6 acid", ["Reflex DC 12 or 1d6 acid damage"]),
        ("1d4 rats, DC 12 Reflex", ["Roll 1d4", "Reflex DC 12"]),
        ("DC 12 Reflex, 1d4 Strength", ["Roll 1d4", "Reflex DC 12"]),
    ],
)
def test_a_traps_dice_need_not_be_called_damage(note, buttons):
    assert [each.name for each in trap_rolls(Skirmish(HILD, TROLL), note)] == buttons


def test_a_traps_result_names_it_and_counts_the_dead():
    fight = Skirmish(HILD, adventurer("Ada", "", "club", level=0), TROLL)
    (roll,) = trap_rolls(fight, "DC 12 Reflex 1d6")
    result = result_of(fight.do(roll._replace(targets=("hild", "ada")), dice=[6, 1, 1]))
    assert (result.title, result.headline) == ("Vat on Hild, Ada: Damage", "Dead: 1 of 2")


def test_hit_dice_are_no_button():
    rat = foe("deeds", "Rat", 3).changed(details={"Hit Dice": "1d6", "Special": "spits 1d4 damage"})
    assert [e.text for e in stat_block_quotes(Skirmish(rat)["Rat"])] == ["spits 1d4 damage"]


@pytest.mark.parametrize(
    ("special", "immune"),
    [("un-dead traits, wax", True), ("wax, undead", True), ("controls un-dead", False)],
)
def test_undead_traits_bring_immunities(special, immune):
    assert immunities_in(special) == ("paralysed", "asleep") * immune


def test_no_lasting_injury_is_asked_for_before_its_luck_check():
    fight = Skirmish(TROLL, *(adventurer(name, "", "club", level=0) for name in ("Ada", "Bo")))
    fight.hurt("Ada", 99)
    now = fight.hurt("Bo", 99).after
    key = next(k for k, e in now["ada"].active_rules.actions.items() if "Recover" in e.name)
    uses = tuple(commands.Use(who, key) for who in ("ada", "bo"))
    draft = Draft(now, commands.Together("Recover the bodies", uses))
    draft = draft.answering({each.key: 1 for each in draft.open if each.text == "Luck"})
    draft = Draft(now, draft.command, {k: v for k, v in draft.answers.items() if "|ada|" in k})
    shown = [(each.who, each.text) for each in prompts.in_sight(draft) if each.kind == "roll"]
    assert shown == [("ada", "Luck"), ("ada", "Lasting injury")]


def test_a_renamed_spell_keeps_its_rules():
    mage = adventurer("Ada", "wizard", "dagger")
    book = Skirmish(mage)["Ada"].rulebook
    (step,) = written.write_steps(book.game)
    mage = written.with_written(mage, step, "Cinder Spit", book)
    for name in ("Hot Breath", "Dragon Cough"):
        mage = written.with_written_renamed(mage, step, 0, name, book)
    fight = Skirmish(mage, TROLL)
    fight.attack("Ada", "Troll", "Dragon Cough", dice=[18, 3, 1, 4])
    # The dagger's 1 and the Deed Die's 3, and then the first result's 1d4.
    assert fight["Troll"].wounds == 8
