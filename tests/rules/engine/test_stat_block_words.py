"""What a stat block says in words about weaknesses and saves is played."""

import pytest

from support.cast import adventurer, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.foe import FoeAttack, Save
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.exchange.dcc.attack_text import attacks_in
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
