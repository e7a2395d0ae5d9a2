"""Wordings in the styles of published modules are played rightly, or else left to the judge."""

# ruff: noqa: E501

import pytest

from support.cast import HILD, ODO, foe
from support.import_samples import unpack
from support.skirmish import Skirmish
from tablekeep_rules.engine.creature.hit_words import effect_steps
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.packs import steps as do
from tablekeep_rules.views.quoted import rolls_in, stat_block_quotes

# Each case is its words, then what is made of them. What a failed save applies is in brackets.
SPECIALS = """
breath (1/day, 15' cone, 2d6 fire damage, DC 12 Reflex save for half), half damage from piercing weapons, death throes (explodes for 1d6 damage, DC 10 Ref save to avoid)
    2d6 fire damage, Reflex DC 12 halves | Reflex DC 10 or 1d6 damage
gaze (DC 13 Will save or paralyzed for 1d4 rounds, range 30'), infravision 60'
    Will DC 13 [paralysed 1d4 rounds]
stench (DC 12 Fort save or -2 to attacks for 1d6 rounds), acid blood (1d4 acid damage to attacker)
    Roll 1d6 | Fortitude DC 12 | 1d4 acid damage
poison (DC 14 Fort save or 2d4 Strength loss, 1 Strength on a successful save), camouflage
    Roll 2d4 | Fortitude DC 14
spore cloud (10' radius, DC 11 Fort save or fall asleep for 1d6 turns), immune to poison
    Fortitude DC 11 [asleep (1d6) * 60 rounds]
shock (2/day, 3d6 damage, DC 15 Fort save for half), web (DC 12 Ref save or entangled)
    3d6 damage, Fortitude DC 15 halves | Reflex DC 12 [entangled]
web (DC 12 Ref save or entangled), trip (DC 12 Ref save or prone)
    Reflex DC 12 or entangled [entangled] | Reflex DC 12 or prone [prone]
constrict (1d6 damage each round, DC 15 Strength check to escape), swallow whole
    1d6 damage | Strength DC 15
hides (DC 15 Search check to find)
    nothing
breath 2/day (cone, 3d8 cold damage; DC 14 Ref save for half), dread (DC 12 Will save or flee for 1d4 rounds)
    3d8 cold damage, Reflex DC 14 halves | Will DC 12 [fleeing 1d4 rounds]
death throes (bursts: 2d4 acid damage within 5', DC 12 Ref save negates)
    Reflex DC 12 or 2d4 acid damage
drain (DC 13 Will save or lose 1d3 Personality permanently), un-dead traits
    Roll 1d3 | Will DC 13
spit (3/day, range 20', 2d4 damage, DC 12 Ref save for half) and howl (DC 11 Will save or stunned 1 round)
    2d4 damage, Reflex DC 12 halves | Will DC 11 [stunned 1 rounds]
regenerates 1d4 hp per round, fire aura (1d3 fire damage to all within 5', no save)
    Heal 1d4 | 1d3 fire damage
sting (DC 12 Fort save or 1d6 damage and paralyzed for 1d4 hours)
    Fortitude DC 12 or 1d6 damage [paralysed 1d4 hours]
curse (DC 15 Will save or -1 Luck), spells (+4 spell check): chill touch, sleep
    Will DC 15 [luck]
quills (attackers must make a DC 10 Ref save or take 1d4 damage), half damage from cold
    Reflex DC 10 or 1d4 damage
acid spray 1/day, 2d6 damage, DC 12 Ref save for half, song, DC 13 Will save or stunned 1d3 rounds
    2d6 damage, Reflex DC 12 halves | Will DC 13 [stunned 1d3 rounds]
fiery breath: 3d6 damage, DC 13 Ref for half; stench: DC 10 Fort or 1 Stamina
    3d6 damage, Reflex DC 13 halves | Fortitude DC 10 [stamina]
charge (2d6 damage, DC 12 Ref save to avoid being knocked prone)
    2d6 damage | Reflex DC 12
burst (1d6 damage and blinded, DC 12 Ref negates)
    1d6 damage | Reflex DC 12
breath (2d6 fire damage plus 2d6 acid damage, 20' cone, DC 12 Ref for half)
    2d6 fire damage | 2d6 acid damage | Reflex DC 12
"""
# The caster is of level 3, and the spell's own save is Reflex against 14.
SPELLS = """
One target takes 1d6+CL fire damage and must make a Reflex save or be blinded for 1d4 rounds.
    1d6+3 fire damage | Reflex DC 14 [blind 1d4 rounds]
The target must make a Will save or take 3d6 damage.
    Will DC 14 or 3d6 damage
The target takes 2d6 damage. A successful Fort save negates the damage.
    Fortitude DC 14 or 2d6 damage
It takes 1d8 cold damage and must make a Fort save or take an additional 1d8 damage and fall prone.
    1d8 cold damage | Fortitude DC 14 or 1d8 damage [prone]
The caster takes 1d4 damage, and the target takes 4d6 damage (Ref save for half).
    Roll 1d4 | 4d6 damage, Reflex DC 14 halves
The target loses 1d4 Strength for 1 hour (Fort save negates).
    Roll 1d4 | Fortitude DC 14
The target takes 3d6 damage, Reflex save for half, and 1d6 damage next round.
    3d6 damage, Reflex DC 14 halves | 1d6 damage
It takes 2d6 damage and must make a Will save or move at half speed. Un-dead take half damage.
    2d6 damage | Will DC 14
The shield absorbs 2d6 points of damage, and the ally's weapon deals an extra 1d4 damage.
    Roll 2d6 | Roll 1d4 | Reflex DC 14
All within 20' take 4d6 damage (Fort save for half) and must make a Will save or be stunned for CL rounds.
    4d6 damage, Fortitude DC 14 halves | Will DC 14 [stunned 3 rounds]
The target takes 1d10 damage, or half that with a successful Reflex save.
    1d10 damage, Reflex DC 14 halves
The target must make a Fort save or lose 1d4 Stamina and fall prone.
    Fortitude DC 14 [stamina, prone]
The target takes 4d6 damage (no save).
    4d6 damage
The target takes 1d6 damage per caster level, Reflex save for half.
    3d6 damage, Reflex DC 14 halves
The target takes 1d6 damage per point of spellburn, Reflex save for half.
    Roll 1d6 | Reflex DC 14
The target takes 1d4 Strength damage and 2d6 damage (Fort save halves the Strength loss).
    Roll 1d4 | 2d6 damage | Fortitude DC 14
"""
# A question mark means that the preview asks for a check.
HITS = """
1d3 plus DC 11 Ref save or blinded for 1 round, range 20'
    1d3, reflex [blind 1 rounds]
1d4 plus DC 12 Fort save or blinded 1d4 rounds; 30' range; 3/day
    1d4, fortitude [blind 1d4 rounds]
1d3 plus DC 13 Fort save or 1d4 Stamina and sleep for 1d6 minutes
    1d3, fortitude [stamina, asleep (1d6) * 6 rounds]
1d4 plus DC 14 Will save or paralyzed 1d6 turns, elves immune
    1d4, will?
1 plus poison: DC 12 Fort save or 2d6 damage, half on a successful save
    1, fortitude halves 2d6
1d6 plus 2d6 poison, DC 12 Fort save for half
    1d6, fortitude halves 2d6
1d6 plus DC 12 Fort save or 1d8 fire damage
    1d6, fortitude 1d8
1d6 plus poison, DC 12 Fort save for half
    1d6?
1d4 plus DC 12 Fort save or 1d6 damage per round for 3 rounds
    1d4, fortitude?
1d6 plus DC 12 Fort save or 2d6 damage to lawful creatures
    1d6, fortitude?
1d6 plus DC 12 Fort save or die in 1d4 rounds
    1d6, fortitude?
1d6 plus DC 12 Fort save or 1d4 Stamina (1 on success)
    1d6, fortitude?
1d8, on a natural 20 DC 14 Fort save or stunned 1 round
    1d8?
1d6 plus 25% chance of disease, DC 12 Fort save or 1d4 Stamina
    1d6?
if seen, DC 12 Will save or 2d6 damage
    0?
"""


def cases(table):
    lines = [each.strip() for each in table.strip().splitlines()]
    return list(zip(lines[::2], lines[1::2], strict=True))


def pasted(hit="1d6", special="none"):
    block = f"Ogre: Init +1; Atk bite +3 melee ({hit}); AC 13; HD 4d8; MV 20'; SP {special}; AL C."
    return unpack(Pasted(block))


def applied(words, fight):
    named = []
    for step in effect_steps(words, fight.rulebook):
        if isinstance(step, do.Apply):
            time = f" {step.duration.text} {step.lasts}" * (step.lasts != "combat")
            named.append((step.effect or step.label) + time)
        elif isinstance(step, do.Adjust):
            named.append(step.resource)
    return f" [{', '.join(named)}]" * bool(named)


def buttons(quote, fight):
    names = (each.name + applied(each.failure, fight) for each in rolls_in(quote, fight))
    return " | ".join(names) or "nothing"


@pytest.mark.parametrize(("words", "wanted"), cases(SPECIALS))
def test_a_special_line(words, wanted):
    fight = Skirmish(pasted(special=words).items[0], HILD)
    quotes = stat_block_quotes(fight["Ogre"])
    assert buttons(next(each for each in quotes if each.text == words), fight.fight) == wanted


@pytest.mark.parametrize(("words", "wanted"), cases(SPELLS))
def test_a_spells_result(words, wanted):
    fight = Skirmish(foe("deeds", "Ogre", 30), HILD)
    quote = Remark("quote", fight["Ogre"].id, "hild", f"Spite (save DC 14, Reflex): {words}")
    assert buttons(quote, fight.fight) == wanted


@pytest.mark.parametrize(("words", "wanted"), cases(HITS))
def test_a_hit(words, wanted):
    read = pasted(words)
    [ogre], [passage] = read.items, read.passages.values()
    [bite] = ogre.attacks
    made = bite.damage
    if save := bite.save:
        made += f", {save.check}{' halves' * save.half} {save.damage}".rstrip()
        made += applied(save.effect, Skirmish(ogre, HILD).fight)
    assert made + "?" * any(each.status != "understood" for each in passage.spans) == wanted


@pytest.mark.parametrize(("save", "wounds"), [(18, 0), (2, 4)])
def test_death_throes_are_no_attack_but_a_reminder_whose_save_avoids_all(save, wounds):
    throes = "explodes on death (10' radius, 1d6 damage, DC 10 Ref save to avoid)"
    [ogre] = pasted(special=f"half damage from piercing weapons, {throes}").items
    assert len(ogre.attacks) == 1
    fight = Skirmish(ogre, HILD)
    fight.hurt("Ogre", 99)
    [quote] = [each for each in fight.last.remarks if throes in each.text]
    assert "piercing" not in quote.text
    [roll] = rolls_in(quote, fight.fight)
    assert roll.targets == ()
    fight.do(roll._replace(targets=("hild",)), dice=[4, save])
    assert fight["Hild"].wounds == wounds


@pytest.mark.parametrize("victim_is_first", [True, False])
def test_one_round_of_blindness_costs_one_turn_wherever_the_victim_stands(victim_is_first):
    [ogre] = pasted("1d3 plus DC 11 Ref save or blinded for 1 round, range 20'").items
    fight = Skirmish(*((HILD, ogre) if victim_is_first else (ogre, HILD)))
    if victim_is_first:
        fight.next_turn()
    fight.attack("Ogre", "Hild", dice=[19, 1, 2])
    blind = []
    for _ in range(2):
        fight.next_turn()
        assert fight.fight.acting == "hild"
        blind.append(fight["Hild"].has("blind"))
        fight.next_turn()
    assert blind == [True, False]


def test_a_chaotic_monster_of_no_stated_kind_is_unholy_to_a_lawful_cleric():
    fight = Skirmish(ODO, pasted().items[0])
    fight.attack("Odo", "Ogre", dice=[18, 2, 4])
    assert fight["Ogre"].wounds == 6
