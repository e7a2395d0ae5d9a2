"""What a stat block says in words about weaknesses and saves is played."""

import pytest

from support.cast import JO, ONYX, adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.foe import FoeAttack, Save
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.exchange.dcc.attack_text import attacks_in
from tablekeep_rules.exchange.dcc.monster import MonsterBuilder
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.views import prompts
from tablekeep_rules.views.quoted import rolls_in, stat_block_quotes

BRAM = adventurer("Bram", "warrior", "longsword", stamina=12, luck=9, strength=10)
TROLL = foe("deeds", "Troll", 100, ac=5)


def burnt(troll):
    """Returns what 6 fire damage deals, and whether the GM is left some words to rule on."""
    fight = Skirmish(BRAM, troll)
    draft = Draft(fight.fight, commands.Hurt(fight.ids("Troll"), 6, tags=("fire",)))
    is_quoted = any("is not counted" in each.text for each in draft.remarks)
    return draft.after[fight.ids("Troll")[0]].wounds, is_quoted


@pytest.mark.parametrize(
    ("words", "dealt"),
    [
        ("Breathes cold; double damage from fire", 12),
        ("un-dead traits, half damage from cold, double damage from fire, infravision 60'", 12),
        ("vulnerable to fire (double damage)", 12),
        ("It takes only half damage from cold, fire and acid.", 3),
        ("The troll is immune to cold and resistant to fire damage", 3),
        ("regenerates, immune to cold and fire", 0),
        ("Damage Immunities: cold, fire", 0),
        ("Weakness: fire", 12),
        ("double damage from cold", 6),
    ],
)
def test_a_written_weakness_or_resistance_is_applied(words, dealt):
    assert burnt(TROLL.changed(details={"Special": words})) == (dealt, False)
    assert burnt(TROLL.changed(notes=words)) == (dealt, False)


def test_a_line_may_be_labelled_as_weaknesses():
    assert burnt(TROLL.changed(details={"Weaknesses": "acid, fire"})) == (12, False)


@pytest.mark.parametrize(
    "words",
    [
        "immune to fire and cold while it is wet",
        "immune to fire, unless it is dry",
        "While wet, half damage from fire",
        "Its young take double damage from fire",
        "not immune to fire",
        "resist fire 5",
        "vulnerable to fire (+1d6)",
        "immune to cold, fire breath",
    ],
)
def test_words_that_need_judging_are_only_quoted(words):
    assert burnt(TROLL.changed(details={"Special": words})) == (6, True)


def played(fight, command, dice):
    draft = Draft(fight.fight, command)
    while not draft.complete:
        draft = draft.answering({draft.open[0].key: dice[draft.open[0].text]})
    return draft.after["bram"]


@pytest.mark.parametrize(("save", "stamina"), [(11, 8), (19, 10)])
@pytest.mark.parametrize(
    ("text", "wounds"),
    [
        ("bite +2 melee (1d6 plus 1d4 Stamina, DC 18 Fort for half)", 4),
        ("bite +2 melee (1d6, DC 18 Fort or 1d4 Stamina, half on a save)", 4),
        ("breath (cone, 1d4 Stamina damage, DC 18 Fort for half)", 0),
    ],
)
def test_a_save_halves_the_loss_of_a_score_and_not_the_bite(text, wounds, save, stamina):
    fight = Skirmish(BRAM, TROLL.changed(attacks=tuple(attacks_in(text))))
    dice = {"Attack": 18, "Damage": 4, "Fortitude": save, "Stamina lost": 4}
    bram = played(fight, fight.attack_command("Troll", "Bram"), dice)
    assert (bram.wounds, bram.amount_of("stamina")) == (wounds, stamina)


@pytest.mark.parametrize(("save", "stamina"), [(11, 9), (19, 11)])
def test_a_halved_loss_in_the_notes_is_one_button(save, stamina):
    fight = Skirmish(BRAM, TROLL.changed(notes="Its stench: 1d4 Stamina, DC 18 Fort for half."))
    (quote,) = stat_block_quotes(fight.fight[fight.ids("Troll")[0]])
    (roll,) = rolls_in(quote, fight.fight)
    bram = played(fight, roll._replace(targets=("bram",)), {"Fortitude": save, "Stamina lost": 3})
    assert bram.amount_of("stamina") == stamina


@pytest.mark.parametrize(("die", "passes"), [(9, True), (10, False)])
def test_a_dc_does_not_replace_a_stat_to_roll_under(die, passes):
    curse = FoeAttack(area=True, save=Save(check="luck", needs=15, effect="prone"))
    fight = Skirmish(BRAM, TROLL.changed(attacks=(curse,)))
    bram = played(fight, fight.attack_command("Troll", "Bram"), {"Luck": die})
    assert bram.has("prone") != passes
    draft = Draft(fight.fight, commands.RollCheck("bram", "luck", 15))
    (check,) = draft.answering({draft.open[0].key: die}).remarks
    assert (check.text, check.verdict) == ("needing 9 or under", "pass" if passes else "fail")


def struck(words):
    """Returns what a sword's 6 deals, and the words that the GM is left to rule on."""
    fight = Skirmish(BRAM, TROLL.changed(details={"Special": words}))
    draft = Draft(fight.fight, fight.attack_command("Bram", "Troll"))
    while not draft.complete:
        die = {"Attack": 15, "Damage": 5}.get(draft.open[0].text, 1)
        draft = draft.answering({draft.open[0].key: die})
    quoted = [e.text.split("“")[1].split("”")[0] for e in draft.remarks if "not counted" in e.text]
    return draft.after[fight.ids("Troll")[0]].wounds, quoted


def test_a_swarm_takes_half_from_a_sword_and_leaves_other_damage_to_the_gm():
    words = "bite all targets, half damage from non-area attacks, disease (DC 7 Fort)"
    assert struck(words) == (3, [])
    assert burnt(TROLL.changed(details={"Special": words})) == (6, True)


@pytest.mark.parametrize(
    "words",
    [
        "immune to non-magical weapons",
        "half damage from slashing and piercing weapons",
        "double damage from blunt weapons",
        "immune to normal weapons",
    ],
)
def test_words_on_sorts_of_weapon_are_quoted_without_the_traits_before_them(words):
    assert struck(f"breath (1/day, 2d6), immune to cold, {words}") == (6, [words])


@pytest.mark.parametrize(
    ("words", "wounds", "reminds"),
    [
        ("breath (1/day), regenerates 2 hp per round, immune to fire", 8, False),
        ("regeneration (3 hp/round)", 7, False),
        ("regenerates 2 hp per round, unless burnt", 10, True),
        ("regenerates 2 hp per round (not fire damage)", 10, True),
        ("regenerates 2 hp per round; fire stops its regeneration", 10, True),
        ("regeneration", 10, True),
        ("regenerates 1d0 hp per round", 10, True),
    ],
)
def test_plain_regeneration_heals_and_any_other_is_a_reminder(words, wounds, reminds):
    fight = Skirmish(BRAM, TROLL.changed(details={"Special": words}))
    fight.hurt("Troll", 10)
    fight.next_turn()
    assert fight["Troll"].wounds == wounds
    assert any("to rule on" in each for each in fight.log) == reminds


def test_an_area_asks_for_one_attack_die_at_a_time_and_names_its_target():
    bite = FoeAttack(area=True, to_hit=1, damage="1", save=Save(check="will", needs=7, damage="2"))
    fight = Skirmish(
        BRAM, adventurer("Cade", "warrior", "longsword"), TROLL.changed(attacks=(bite,))
    )
    draft = Draft(fight.fight, fight.attack_command("Troll", ["Bram", "Cade"]))
    rolls = [each for each in prompts.in_sight(draft) if each.kind == "roll"]
    assert list(prompts.labels(draft, rolls).values()) == ["Attack against Bram"]


def test_luck_is_offered_after_a_save_that_nearly_passed():
    breath = FoeAttack(area=True, damage="3", save=Save(check="will", needs=13))
    fight = Skirmish(BRAM, TROLL.changed(attacks=(breath,)))
    fight.attack("Troll", "Bram", dice=[11 - fight["Bram"].number("will")])
    draft = fight.last
    (chance,) = prompts.second_chances(draft)
    assert chance.name.startswith("Bram: 2 ")
    assert draft.answering(chance.answers).after["bram"].wounds == 0


def test_a_second_defender_is_not_asked_until_the_first_blow_is_settled():
    fight = Skirmish(ONYX, JO, foe("steven-universe", "Brute", 50, "2d6"))
    draft = Draft(fight.fight, fight.attack_command("Brute", ["Onyx", "Jo"]))
    draft = draft.answering({draft.open[0].key: 19})
    assert [each.who for each in prompts.in_sight(draft) if each.open] == ["onyx"]


def test_words_that_are_not_counted_go_once_the_damage_is_overruled():
    fight = Skirmish(BRAM, TROLL.changed(details={"Special": "resist fire 5"}))
    draft = Draft(fight.fight, commands.Hurt(fight.ids("Troll"), 6, tags=("fire",)))
    (ruling,) = (each for each in draft.questions if each.kind == "number")
    ruled = draft.answering({ruling.key: 1})
    assert ruled.after[fight.ids("Troll")[0]].wounds == 1
    assert not any("not counted" in each.text for each in ruled.remarks)


@pytest.mark.parametrize(
    "other",
    ["regenerates 1 hp per round", "infravision 60'", "un-dead traits", "explodes when slain"],
)
def test_a_reminder_leaves_out_the_traits_after_it(other):
    words = "half damage from piercing weapons"
    assert struck(f"{words}, {other}") == (6, [words])


def test_an_import_marks_the_traits_that_are_played():
    builder = MonsterBuilder(Games()["deeds"])
    builder.fill("name", "Snuff")
    builder.fill("max_hp", "22")
    played = ["regenerates 1 hp per round", "double damage from fire"]
    builder.fill("special", ", ".join(["half damage from piercing weapons", *played, "smells"]))
    builder.foe()
    marked = [each.text for each in builder.cell_tokens if each.status == "understood"]
    assert " ".join(marked) == " ".join(played)
