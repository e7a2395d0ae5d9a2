"""The simulator does not pay for what would come to nothing."""

from support.cast import BRANN, hero
from support.dsas import caster, ogre
from support.games import built_in_foes
from support.setups import setup_of, simulate


def test_no_invoke_is_spent_on_a_foe_that_is_immune_to_its_school():
    imbuer = caster("fel", class_id="imbuer", gear=["bronze-dagger"])
    assert simulate(setup_of([imbuer], ogre(ac=6)), 10).used["Invoke Chaos"]
    assert not simulate(setup_of([imbuer], ogre(ac=6, immunities=["fel"])), 10).used["Invoke Chaos"]


def test_armshot_does_not_let_two_level_2_heroes_beat_the_quarry_troll():
    archer = hero("Ada", "human", "marksman", (3, 6, 2), "armshot", level=2, kit="scouts-kit")
    results = simulate(setup_of([archer, BRANN], built_in_foes("dsas")["dsas-quarry-troll"]), 100)
    assert results.outcomes["win"] < 15
