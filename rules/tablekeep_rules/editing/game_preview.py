"""Makes a sample character and a practice fight, to try a game while it is being written."""

from __future__ import annotations

from random import Random

from tablekeep_rules.building import random_character
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay, Simulator
from tablekeep_rules.views.sheet import Sheet


def sample_sheet(rulebook: Rulebook, seed: int) -> Sheet:
    """Returns the sheet of a random character. The same seed makes the same choices."""
    if obstacle := rulebook.game_pack.obstacle:
        raise TablekeepError(obstacle)
    return Sheet.of(random_character(rulebook, 1, Random(seed)), rulebook)


def practice_fight(rulebook: Rulebook, seed: int) -> Replay:
    """Returns a fight between that character and the game's first foe, or else a dummy."""
    system, sample = rulebook.system, random_character(rulebook, 1, Random(seed))
    club = FoeAttack(name="Club", damage="1d4")
    dummy = Foe(
        system=system, name="Dummy", level=1, count=1, values={"max_hp": 8}, attacks=(club,)
    )
    foe = next(iter(rulebook.game_pack.foes.values()), dummy)
    encounter = Encounter(system=system, groups=(Group(foe=foe, count=1, arrives=1),))
    # It shows how the rules play, which needs no search for the best tactics.
    return Simulator(Setup(encounter, (sample,), rulebook, seed=seed, tactics=())).replay(1)
