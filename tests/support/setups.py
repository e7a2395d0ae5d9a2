"""Encounters to simulate."""

import sys

from support.games import standard_rulebook
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.packs.fields import read_entry
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator


def setup_of(party, *foes, house=None, abilities=(), **options):
    """Each of `foes` is a foe or a Group. `abilities` are homebrew, as a pack would give them."""
    groups = tuple(each if isinstance(each, Group) else Group(foe=each) for each in foes)
    system = groups[0].foe.system
    rulebook = standard_rulebook(system).under(house or {})
    rulebook = rulebook.extended(read_entry("ability", each) for each in abilities)
    return Setup(Encounter(system=system, groups=groups), tuple(party), rulebook, **options)


def simulate(setup, fights):
    """Plays the fights in this process. `Workers` gives the same results on every core."""
    return Simulator(setup).play(range(1, fights + 1))


def loaded_modules():
    """A job for a worker: what its process holds once it has played."""
    simulate(sample_setup("dsas"), 1)
    return set(sys.modules)


def sample_setup(system, encounter=1):
    sample = sample_of(system)
    return Setup(sample.encounters[encounter], tuple(sample.party), standard_rulebook(system))
