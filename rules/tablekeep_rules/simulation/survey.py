"""Gathers all that can be said of a setup before any fight is played."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, TypeVar

from tablekeep_rules.simulation.caveats import Caveats, caveats
from tablekeep_rules.simulation.matchups import Matchup, matchups
from tablekeep_rules.simulation.setup import Setup

T = TypeVar("T")
_DEATH = (
    "Winners heal their fallen if they can, and losers get no help. The game’s rules then say who "
    "dies, and the dead stay dead."
)
_EVENING = "Wounds, points and lasting effects carry over, and the evening ends at a defeat."


class Survey(NamedTuple):
    """Holds the party's names, the matchups and the caveats of a setup."""

    # The name of each on the party's side, by id.
    party: dict[str, str]
    matchups: list[Matchup]
    caveats: Caveats


def survey(setup: Setup) -> Survey:
    openings = [(each, each.opening()) for each in setup.each_alone()]
    party = {c.id: c.name for _, opening in openings for c in opening if c.side == "party"}
    odds = _each_once(matchups(opening) for _, opening in openings)
    attackers = [each.attacker for each in odds]
    odds.sort(key=lambda each: attackers.index(each.attacker))
    found = [caveats(each, opening) for each, opening in openings]
    assumed = [*(each.assumed for each in found), [_DEATH], [_EVENING] * bool(setup.later)]
    # What the game always leaves out comes last, behind what any of the encounters brings.
    always = setup.rulebook.game.attack.left_to_the_table
    left_out = _each_once(each.not_modelled for each in found)
    merged = found[0]._replace(
        assumed=_each_once(assumed),
        not_modelled=sorted(left_out, key=lambda each: each in always),
        on_offer=_each_once(each.on_offer for each in found),
    )
    return Survey(party, odds, merged)


def _each_once(lists: Iterable[list[T]]) -> list[T]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
