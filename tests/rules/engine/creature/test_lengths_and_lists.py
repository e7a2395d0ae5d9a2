"""A typed length of time, or a list of loot, is read whole or refused."""

import pytest

from support.cast import BRANN
from support.games import standard_rulebook
from tablekeep_rules.building import purse
from tablekeep_rules.editing.treasure_text import left_out, read_treasure
from tablekeep_rules.engine.creature.gear_names import gear_named, things_in, unread_number
from tablekeep_rules.engine.creature.potions import effects_of
from tablekeep_rules.engine.fight.shorthand import effect_from, effect_meant
from tablekeep_rules.errors import TablekeepError

GAMES = ["dsas", "deeds", "steven-universe"]
LENGTHS = {
    (1, "turns"): "until end of next turn|until the end of my next turn|next turn|EoNT"
    "|until their end of their next turn|till the end of your next turn|through my next turn",
    (2, "turns"): "for the next two turns|2 more turns|- 2 turns|for 2 of my turns|2 turns left"
    "|for the target's next two turns|for a couple of turns|lasts 2 turns",
    (0, "turns"): "this turn|til end of turn|for the rest of my turn",
    (0, "turn-start"): "until the start of your next turn|until my turn",
    (0, "rounds"): "this round|until end of round|until next round",
    (1, "rounds"): "for the next round|until the end of next round",
    (11, "rounds"): "for eleven rounds",
    (0, "combat"): "rest of fight|till end of battle|for the scene|until the fight ends",
    (0, "day"): "all day|until dawn|for the rest of the day",
    (0, "removed"): "until healed|(permanent)|permanently|until dispelled",
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("length", "ways"), LENGTHS.items())
def test_a_length_holds_for_a_condition_and_for_a_bonus(game, length, ways):
    rulebook = standard_rulebook(game)
    for words in ways.split("|"):
        stun, bonus = (effect_from(f"{e} {words}", rulebook) for e in ("stunned", "+2 damage"))
        assert (stun.entry, stun.left, stun.lasts) == ("stunned", *length), words
        assert (bonus.adds, bonus.left, bonus.lasts) == ((("damage", "+2"),), *length), words


@pytest.mark.parametrize(
    "words",
    ["until the ogre's next turn", "until round 5", "(save ends)", "and prone 2", "until I rest"],
)
def test_a_condition_is_never_given_without_some_of_its_words(words):
    with pytest.raises(TablekeepError, match="cannot be counted"):
        effect_from(f"stunned {words}", standard_rulebook("deeds"))


@pytest.mark.parametrize("label", ["Deafened", "Cursed DC 12", "Blessed 1 hour 30 minutes"])
def test_a_label_stays_as_typed(label):
    effect = effect_from(label, deeds := standard_rulebook("deeds"))
    assert (effect.label, effect.left, effect_meant(effect, deeds)) == (label, 0, None)


@pytest.mark.parametrize(
    ("line", "count", "does"),
    [
        ("3 loaves of bread, heals 2", 3, "Heals 2."),
        ("2 apples, heals 1 HP", 2, "Heals 1."),
        ("2 apples, 1 HP each", 2, "Heals 1."),
        ("3 loaves, heal 2 each", 3, "Heals 2."),
        ("2 potions, healing 2d4", 2, "Heals 2d4."),
        ("2 mana potions, 3 AP each", 2, "Restores 3 AP."),
        ("4 mushrooms, restores 1 AP", 4, "Restores 1 AP."),
        ("first aid kit, 3 uses, heals 1d6", 3, "Heals 1d6."),
    ],
)
def test_what_a_thing_does_stays_with_it(line, count, does):
    dsas = standard_rulebook("dsas")
    (carried,) = purse.acquired(BRANN, line, dsas, free=True).gear[len(BRANN.gear) :]
    (found,) = read_treasure(line, dsas, sharers=5)[0].items
    for gear in (carried, found):
        assert (gear.count, effects_of(gear.name, dsas.game)) == (count, [does])


@pytest.mark.parametrize(
    "things",
    [
        "3 sandwiches, heals 2|, |2 sodas, heals 1",
        "3 torches|, |rope|, and a |tent",
        "50' rope|, |grappling hook|, |10 iron spikes",
        "flint and steel|, |3 torches",
        "dagger, rusty|, |3 torches",
        "mace (1d6)|, |shield|, |4 torches",
        "dagger (silver, bent)| and |5 gp",
        "dagger| + |5 gp",
        "rope|; |tent",
        "3 rations, 2 days each",
        "2 gems, 50 gp each",
        "2 daggers, 3 damage",
        "longsword, a gift from father",
    ],
)
def test_a_list(things):
    parts = things.split("|")
    assert things_in("".join(parts), standard_rulebook("deeds")) == parts[::2]


def test_counts_and_dice_for_each():
    deeds = standard_rulebook("deeds")
    assert gear_named("half a dozen candles", deeds).count == 6
    knives, oil = (gear_named(e, deeds) for e in ("2 knives, 1d4 each", "flask of oil 1d6"))
    assert (knives.count, knives.damage, oil.tags) == (2, "1d4", ("ranged",))
    assert unread_number("stew, heals 2 per turn", deeds) == "per turn"


@pytest.mark.parametrize("line", ["150 xp", "25 gold and 150 XP", "xp 150", "1d6 torches"])
def test_what_is_no_gear_is_refused(line):
    with pytest.raises(TablekeepError, match=r"Story tab|Roll the 1d6"):
        purse.priced(line, standard_rulebook("dsas"))


def test_xp_among_treasure_is_said_to_be_left_out():
    dsas, text = standard_rulebook("dsas"), "25 gold, 150 XP"
    assert (read_treasure(text, dsas)[0].items, left_out(text, dsas)) == ((), ["150 XP"])
