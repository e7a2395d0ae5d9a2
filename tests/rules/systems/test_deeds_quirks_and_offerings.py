"""A wizard's mercurial effect, and a cleric's sacrifice."""

from support.cast import GHOUL, ODO, adventurer
from support.skirmish import Skirmish
from tablekeep_rules.engine.commands import AdjustPool
from tablekeep_rules.engine.fight.draft import Draft


def test_a_mercurial_effect_is_read_out_as_its_spell_is_cast():
    spell = {"name": "Ember Lash", "level": 1, "mercurial": "Milk sours {nearby}."}
    fight = Skirmish(adventurer("Vex", "wizard", "dagger", spells=[spell]), GHOUL)
    draft = Draft(fight.fight, fight.attack_command("Vex", "Ghoul", "Ember Lash"))
    assert "Mercurial effect of Ember Lash: Milk sours {nearby}." in draft.lines


def test_each_offering_narrows_the_disapproval_range_by_one():
    fight = Skirmish(ODO.changed(money={"gp": 100}), begin=False)
    fight.do(AdjustPool("odo", "disapproval", 3))
    fight.use("Odo", "Sacrifice", x=2)
    assert fight["Odo"].amount_of("disapproval") == 2
