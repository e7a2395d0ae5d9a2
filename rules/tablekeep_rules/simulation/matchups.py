"""Counts the exact odds of each attacker's best plain attack against each defender."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.dice.odds import percent
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.commands import Use
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.costs import takes_turns
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.simulation.policy.attack_odds import bare_lines, scratch_fight, stand_in

_AT_ENEMIES = ("enemy", "enemies", "anyone", "several")


class Matchup(NamedTuple):
    """Says what one attacker's best plain attack does to one defender."""

    attacker: str
    defender: str
    # Empty for someone with no attack.
    attack: str
    # The chance to hurt, what gets through when it does, and the mean.
    figures: tuple[str, str, str]
    details: str = ""
    cannot_hurt: bool = False
    # The chance to hurt and the mean damage, or None where there are too many dice to count.
    hurts: float | None = 0
    mean: float | None = 0


def matchups(opening: Fight) -> list[Matchup]:
    """Returns the matchups, with the party's attacks first. Copies of one foe share a row."""
    groups = {each.profile: each for each in opening if not each.is_hazard}.values()
    kinds = {(each.side, each.profile.source.to_json()): each for each in groups}.values()
    return [
        _matchup(attacker, defender)
        for attacker in sorted(kinds, key=lambda each: each.side != "party")
        for defender in kinds
        if attacker.side != defender.side and takes_turns(attacker)
    ]


def _other_ways(attacker: Combatant, defender: Combatant) -> Iterator[str]:
    """Names the actions that hurt the defender, or after which a plain attack can."""
    for key, owned in attacker.active_rules.actions.items():
        if owned.rule.use not in ("action", "free") or not owned.rule.steps:
            continue
        me, other = stand_in(attacker, "attacker"), stand_in(defender, "partner")
        fight = scratch_fight(me, other)
        if not Scope(me, target=other, fight=fight).allows(owned):
            continue
        aimed_at = other if owned.rule.targets in _AT_ENEMIES else me
        Use(me.id, key, (aimed_at.id,)).run(Resolver(fight, Answers(), explains=False))
        if other.wounds or any(line.mean for line in bare_lines(me, other)):
            yield owned.name


def _matchup(attacker: Combatant, defender: Combatant) -> Matchup:
    one, other = (each.profile.source.name or each.name for each in (attacker, defender))
    lines = bare_lines(attacker, defender)
    attack = lines[0].plan.name if lines else ""
    if not lines or not lines[0].mean:
        tried = [line.carrying(riders) for line in lines for riders, _ in line.further]
        ridden = [line for line in tried if line and line.mean]
        names = [*(line.plan.riders[0].name for line in ridden), *_other_ways(attacker, defender)]
        remedies = " or ".join(dict.fromkeys(names))
        warning = f"{one} cannot hurt {other}{remedies and f' without {remedies}'}."
        return Matchup(one, other, attack, ("Cannot hurt", "", ""), warning, cannot_hurt=True)
    if (odds := lines[0].odds) is None:
        details = "There are too many dice to count."
        return Matchup(one, other, attack, ("?", "", ""), details, hurts=None, mean=None)
    least = min((each for each in odds.dealt.weights if each > 0), default=0)
    damage = f"{least}–{odds.most}" if least < odds.most else str(odds.most)
    figures = (percent(odds.to_hurt), damage, f"{float(odds.mean):.1f}")
    details = f"{attack} hits {percent(odds.to_hit)} of the time"
    hp = defender.rulebook.game.name_of("hp")
    details += f", and drops them from full {hp} {percent(odds.to_drop)}." if odds.to_drop else "."
    return Matchup(
        one, other, attack, figures, details, hurts=float(odds.to_hurt), mean=float(odds.mean)
    )
