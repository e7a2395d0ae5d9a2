from itertools import permutations

import pytest

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.quick_foe import foe_from_line


def brief(foe):
    return foe.name, foe.count, foe.values, [each.damage for each in foe.attacks], foe.rank


GNOLLS = ("Gnoll", 2, {"max_hp": 8, "ac": 2}, ["1d6+2"], "elite")


def test_in_any_order():
    for parts in permutations(("Gnoll", "x2", "hp 8", "ac 2", "1d6+2", "elite")):
        assert brief(foe_from_line(" ".join(parts), "dsas")) == GNOLLS, parts


@pytest.mark.parametrize(
    "line",
    [
        "2 Gnoll, HP: 8, AC=2, dmg 1d6 + 2, ELITE",
        "2x Gnoll 8hp 2ac d6+2 elite",
        "Gnoll (2) 8 hit points armour 2 1D6+2 damage Elite",
        "Gnoll ×2 8 2 1d6+2 elite",
    ],
)
def test_however_it_is_typed(line):
    assert brief(foe_from_line(line, "dsas")) == GNOLLS


def test_each_game_has_its_own_numbers():
    ruby = foe_from_line("Ruby hp 12 ac 1 skill 3 1d8", "steven-universe")
    assert ruby.values == {"max_hp": 12, "dr": 1, "skill": 3}
    orc = foe_from_line("Orc hd 2d8 ac 13 bow +2 1d6 ranged will -1 unholy", "deeds")
    assert (orc.values["max_hp"], orc.values["will"], "unholy" in orc.tags) == (9, -1, True)
    assert [(a.name, a.to_hit, a.tags) for a in orc.attacks] == [("Bow", 2, ("ranged",))]


@pytest.mark.parametrize(
    "name", ["Spirit Wolf", "Guard 2", "Elite Guard", "Ace of Hpx", "<b>Öx</b>"]
)
def test_a_name_stays_whole(name):
    assert foe_from_line(f"{name} hp 5", "dsas").name == name


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Gnoll 1d6", "Give its hit points"), ("Gnoll hp 0", "below 1"), ("Ox 8 2 5", "Say what “5”")],
)
def test_what_is_missing_is_said(line, cause):
    with pytest.raises(TablekeepError, match=cause):
        foe_from_line(line, "dsas")
