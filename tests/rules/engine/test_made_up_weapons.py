"""A typed weapon has the hands and the training that its name implies, and its price is read."""

import pytest

from support.cast import hero
from support.games import standard_rulebook
from tablekeep_rules.building import purse
from tablekeep_rules.engine.creature.build_scope import is_proficient
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.gear_names import gear_named
from tablekeep_rules.engine.creature.generated_entries import item
from tablekeep_rules.errors import TablekeepError

DSAS = standard_rulebook("dsas")


def typed(line):
    return item(gear_named(line, DSAS), None, DSAS)


@pytest.mark.parametrize(
    ("line", "hands"),
    [
        ("Iron Greatsword +5", {"two-handed"}),
        ("Two-handed axe +4", {"two-handed"}),
        ("Halberd +2", {"two-handed"}),
        ("Oak staff +1", {"two-handed"}),
        ("One-handed maul +1", {"one-handed"}),
        ("Rapier +2", {"one-handed"}),
        ("Longbow +3", set()),
    ],
)
def test_a_name_says_how_many_hands(line, hands):
    assert {*typed(line).rules[0].tags} & {"one-handed", "two-handed"} == hands


@pytest.mark.parametrize(
    ("class_id", "line", "trained"),
    [
        ("savage", "Javelin +2", True),
        ("savage", "Sling +1", True),
        ("savage", "Throwing axe (+2 ranged damage)", True),
        ("savage", "Pistol +2", False),
        ("savage", "Bone wand +1", False),
        ("sentry", "Bone wand +1", False),
        ("marksman", "Rapier +1", True),
        ("marksman", "Rifle +1", True),
        ("marksman", "Mace +1", False),
        ("spellcaster", "Mace +1", True),
        ("spellcaster", "Halberd +1", True),
        ("spellcaster", "Iron Greatsword +5", False),
    ],
)
def test_training_follows_the_classes_lists(class_id, line, trained):
    who = Creature.of(hero("Kit", "human", class_id, (4, 4, 3)), DSAS)
    assert is_proficient(who, typed(line)) is trained


def test_a_price_may_give_coins_by_their_letters():
    assert purse.priced("Axe +2 for 1g 5s", DSAS) == ("Axe +2", {"gold": 1, "silver": 5}, True)
    with pytest.raises(TablekeepError, match="is no price"):
        purse.priced("Axe +2 for 1g 5z", DSAS)
