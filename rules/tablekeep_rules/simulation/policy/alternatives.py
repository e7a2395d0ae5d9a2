"""Lists the tactics that could change how a party plays one encounter."""

from __future__ import annotations

from collections.abc import Iterator

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.simulation.policy.policy import Policy
from tablekeep_rules.simulation.policy.tactics import (
    FOCUSES,
    SPEND_FREELY,
    SPEND_SPARINGLY,
    Tactic,
    name_of,
)


def alternatives(policy: Policy) -> list[Tactic]:
    opening, found = policy.opening, list[Tactic]()
    enemies = [each for each in opening if each.side == "foes" and not each.is_hazard]
    foes = list({each.profile.source.name: each for each in enemies}.values())
    spends = bool(opening.rulebook.game.check.spend)
    for me in {each.profile: each for each in opening if each.side == "party"}.values():
        for known in me.profile.modes.values():
            found += [Tactic("mode", mode) for mode in known if len(known) > 1]
        found += _wards(opening, me)
        reactions = [
            owned
            for triggers in me.active_rules.triggers.values()
            for owned in triggers
            if owned.rule.use != "automatic" and owned.rule.assumed is None
        ]
        amounts: dict[str, set[int]] = {}
        for owned, options in _choices(policy, me, foes):
            amounts.setdefault(name_of(owned), set()).add(owned.x)
            found += [Tactic("always", name_of(owned), option=each) for each in options]
            spends = spends or bool(owned.rule.cost or owned.rule.limit)
        for name, tried in amounts.items():
            spread = sorted(tried)[-4:] if len(tried) > 1 else [0]
            found += [Tactic("always", name, amount) for amount in spread]
        found += [Tactic("never", name) for name in (*amounts, *map(name_of, reactions))]
        spends = spends or any(owned.rule.cost for owned in reactions)
    shared = [SPEND_FREELY, SPEND_SPARINGLY] if spends else []
    shared += [Tactic("focus", focus) for focus in FOCUSES if len(foes) > 1]
    return list(dict.fromkeys([*shared, *found]))


def _wards(opening: Fight, me: Combatant) -> list[Tactic]:
    """Returns a tactic for each friend who could be picked as the fight starts, if it has not.

    The most wounded is picked otherwise, though it may be the healer who has to stay standing.
    """
    friends = {e.profile: e.name for e in opening if e.side == me.side and e is not me}
    return [
        Tactic("ward", owned.name, option=name)
        for owned in me.active_rules.triggers.get("combat-start", ())
        if owned.rule.targets in ("ally", "friend") and not opening.round and len(friends) > 1
        for name in friends.values()
    ]


def _choices(
    policy: Policy, me: Combatant, foes: list[Combatant]
) -> Iterator[tuple[OwnedRule[Action], list[str]]]:
    """Yields each action and rider that can do anything, with the answers that it takes."""
    affordable, evaluator = policy.affordable.of(me), policy.evaluator
    for action in (*affordable.free, *affordable.actions):
        yield from [(owned, []) for owned, _ in action.priced if not owned.effect]
    for line in [line for foe in foes for line in evaluator.attack_odds.lines(me, foe)]:
        for riders, owned in line.further:
            if affordable.price(riders) is None or (ridden := line.carrying(riders)) is None:
                continue
            results = evaluator.consequences(ridden, ridden.tried) if ridden.tried else []
            if results or not ridden.tried:
                yield owned, [option for option, _ in results if option]
