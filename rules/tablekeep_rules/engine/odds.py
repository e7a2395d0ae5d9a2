"""Counts the exact odds of an attack, by running its procedure on weighted states.

The opening steps only roll and name things. Their states merge as soon as a name is no longer
needed, and are remembered for other attacks that read the same numbers. The rest of the procedure
is played on a copy of the fight, once for each state that is left.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from tablekeep_rules.dice.odds import Odds, TooManyOutcomes
from tablekeep_rules.dice.one_off import OneOffs
from tablekeep_rules.dice.pool import Amount
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.foe_entries import NO_ROLL
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import attacks, checks, costs, harm
from tablekeep_rules.engine.procedures.interpreter import Interpreter, kept_face
from tablekeep_rules.engine.procedures.plan import Plan, plan_attack, plan_strike
from tablekeep_rules.engine.procedures.program import StepReads, names_in, program_of
from tablekeep_rules.engine.resolver import concerns
from tablekeep_rules.engine.trial import (
    EveryWay,
    TrialResolver,
    Wound,
    is_spent_by_a_strike,
    merged,
)
from tablekeep_rules.packs import procedures as do
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Trigger

# Effort is counted in opening steps. Playing the rest of a strike costs several.
_EFFORT, _EFFORT_FOR_BLOWS, _PLAYING = 40_000, 120_000, 10
_MOST_PAIRS, _MOST_REMEMBERED = 300_000, 200_000
# The named results so far, and the tags that the steps have added.
_State = tuple[tuple[tuple[str, Amount], ...], frozenset[str]]
# Which trial the next strike starts from, what any strike came to, and the damage done.
# A strike comes to `_HIT`, and to the id of each procedure that ran and whose chance is shown.
_Outcome = tuple[Hashable, frozenset[str], tuple[Wound, ...]]
_HIT = frozenset(["the.hit"])
_START: dict[_State, int] = {((), frozenset()): 1}


class Forecast(NamedTuple):
    """Says what an attack would do, counting damage beyond the victim's last HP."""

    # Who would take the damage, which may be a guard.
    victim: str
    to_hit: Fraction
    # The range of what gets through, on a hit.
    least: int
    most: int
    mean: Fraction
    to_hurt: Fraction
    to_drop: Fraction
    # All that gets through, with a miss as 0.
    dealt: Odds
    # Whether what riders and triggers do after each blow is left out.
    blows_only: bool
    # By its id, the chance of each procedure that the game shows one for, where that is above 0.
    chances: dict[str, Fraction]


def forecast(
    fight: Fight,
    attacker: Combatant,
    plan: Plan,
    target: Combatant,
    *,
    reacts: bool = False,
    blows_only: bool = False,
    one_offs: OneOffs | None = None,
) -> Forecast:
    """Returns the odds, with every reaction taken if `reacts` and otherwise with none.

    A choice that is made before the roll is made for the most damage. If riders bring too many
    dice to count, the odds are those of the blows alone.
    """
    try:
        found = _by_option(fight, attacker, plan, target, reacts, blows_only, one_offs or {})
    except TooManyOutcomes:
        if blows_only:
            raise
        return forecast(
            fight, attacker, plan, target, reacts=reacts, blows_only=True, one_offs=one_offs
        )
    return max([_summed(fight, target, each, blows_only) for each in found], key=attrgetter("mean"))


def blow_chances(
    fight: Fight, attacker: Combatant, plan: Plan, target: Combatant
) -> tuple[float, list[tuple[int, float]]]:
    """Returns the chance to hit and of each amount, as `forecast` has them for the blows alone."""
    found = _by_option(fight, attacker, plan, target, False, True, {})
    if len(found) > 1:
        found = [max(found, key=lambda each: _summed(fight, target, each, True).mean)]
    _, weights, hits = _dealt(target, found[0])
    total = sum(weights.values())
    return sum(hits.values()) / total, [(n, weights[n] / total) for n in sorted(weights)]


def _by_option(
    fight: Fight,
    attacker: Combatant,
    plan: Plan,
    target: Combatant,
    reacts: bool,
    blows_only: bool,
    one_offs: OneOffs,
) -> list[dict[_Outcome, int]]:
    """Returns the outcomes under each answer to a choice that is made before the roll."""
    found: list[dict[_Outcome, int]] = []
    effort, options = _EFFORT_FOR_BLOWS if blows_only else _EFFORT, 1
    while len(found) < options:
        answers = EveryWay(reacts=reacts, option=len(found), effort=effort)
        attack = _AttackWalk(answers, attacker.id, plan, target.id)
        found.append(attack.outcomes(fight, blows_only, one_offs))
        options = answers.options
    return found


def _dealt(
    target: Combatant, outcomes: dict[_Outcome, int]
) -> tuple[str, dict[int, int], dict[int, int]]:
    """Returns who takes the blows, the ways to each amount, and those of them that are hits."""
    struck = (each.victim for _, _, wounds in outcomes for each in wounds if each.from_the_blow)
    victim = next(struck, target.id)
    weights: dict[int, int] = {}
    hits: dict[int, int] = {}
    for (_, came_to, wounds), weight in outcomes.items():
        amount = 0
        for each in wounds:
            amount += each.amount if each.victim == victim else 0
        weights[amount] = weights.get(amount, 0) + weight
        if came_to >= _HIT:
            hits[amount] = hits.get(amount, 0) + weight
    return victim, weights, hits


def _summed(
    fight: Fight, target: Combatant, outcomes: dict[_Outcome, int], blows_only: bool
) -> Forecast:
    victim_id, weights, hits = _dealt(target, outcomes)
    victim, dealt, reached = fight[victim_id], Odds(weights), Counter[str]()
    for (_, came_to, _), weight in outcomes.items():
        for procedure in came_to - _HIT:
            reached[procedure] += weight
    can_drop = victim.hp > 0 and not victim.number("stays_standing")
    return Forecast(
        victim.id,
        Fraction(sum(hits.values()), dealt.total),
        min(hits, default=0),
        dealt.highest,
        dealt.mean,
        dealt.at_least(1),
        dealt.at_least(victim.hp) if can_drop else Fraction(0),
        dealt,
        blows_only,
        {key: Fraction(ways, dealt.total) for key, ways in reached.items()},
    )


class _AttackWalk:
    """Follows one attack through its strikes, as `attacks.attack` does in play."""

    def __init__(self, answers: EveryWay, attacker: str, plan: Plan, target: str) -> None:
        self.answers, self.attacker, self.plan, self.target = answers, attacker, plan, target
        self.trials: dict[Hashable, TrialResolver] = {}
        # Such an attack has a procedure of its own, with no opening steps.
        self.only_saves = NO_ROLL in plan.tags

    def outcomes(self, fight: Fight, blows_only: bool, one_offs: OneOffs) -> dict[_Outcome, int]:
        trial, plan = TrialResolver(fight.clone(), self.answers, blows_only), self.plan
        trial.one_offs = one_offs
        if plan.riders and not blows_only:
            attacker = trial.fight[self.attacker]
            costs.pay(trial, attacker, *plan.riders)
            self.plan = plan_attack(attacker, plan.weapon, plan.riders, trial.fight[self.target])
        program = program_of(fight.rulebook)
        self.steps = program.to_last_blow if blows_only else program.whole
        so_far = merged(self._strike(trial, 0))
        for nth in range(1, self.plan.strikes):
            starts = {state: self.trials[state] for state, _, _ in so_far}
            after = {state: merged(self._strike(each, nth)) for state, each in starts.items()}
            totals = {state: sum(weights.values()) for state, weights in after.items()}
            if sum([len(after[state]) for state, _, _ in so_far]) > _MOST_PAIRS:
                raise TooManyOutcomes
            so_far = merged(
                ((later, hit | hits, _together(wounds + more)), weight * ways, totals[state])
                for (state, hit, wounds), weight in so_far.items()
                for (later, hits, more), ways in after[state].items()
            )
        return so_far

    def _strike(self, start: TrialResolver, nth: int) -> Iterator[tuple[_Outcome, int, int]]:
        results = self.answers.results
        for (trial, event), aim_ways, aim_of in results(partial(self._aim, start, nth), _PLAYING):
            skips = event.negated or self.only_saves
            checkpoint = _Checkpoint(frozenset(), _START) if skips else self._opening(trial, event)
            outcomes = self._after(checkpoint, trial, event, nth)
            of = sum(outcomes.values()) * aim_of
            for outcome, weight in outcomes.items():
                yield outcome, aim_ways * weight, of

    def _after(
        self, checkpoint: _Checkpoint, trial: TrialResolver, event: Event, nth: int
    ) -> dict[_Outcome, int]:
        """Plays the rest from each state. A blow that no trigger can touch is remembered."""
        is_last, key = nth + 1 >= self.plan.strikes, None
        if (
            self.steps.only_deals
            and not (trial.lands_riders or trial.wounds or self._kept(trial, event))
            and not self._may_be_shaped(trial, event, is_last)
            and event.plan
        ):
            run = self._interpreter(trial, event)
            blow = event.plan.scales, event.plan.does_damage, harm.softening(event)
            key = _read_by(self.steps.rest, run), event.subject.id, blow
        if key is None or key not in checkpoint.blows:
            outcomes = merged(self._played(checkpoint, trial, event, is_last or key is not None))
            if key is None:
                return outcomes
            checkpoint.blows[key] = outcomes
            _remembered(trial.rulebook).size += len(outcomes)
        if is_last:
            return checkpoint.blows[key]
        self.trials[start := trial.state()] = trial
        return {(start, hit, wounds): n for (_, hit, wounds), n in checkpoint.blows[key].items()}

    def _may_be_shaped(self, trial: TrialResolver, event: Event, is_last: bool) -> bool:
        """Returns whether any trigger could answer the blow, or change a strike that follows."""
        for who in trial.fight:
            for rule in who.remembered(_shaping_triggers):
                if rule.use != "automatic" and not self.answers.reacts:
                    continue
                if rule.on == "resolved":
                    if not is_last:
                        return True
                elif concerns(rule.whose, who, event):
                    return True
        return False

    def _interpreter(self, trial: TrialResolver, event: Event) -> Interpreter:
        return Interpreter(trial, trial.fight[self.attacker], self.plan.weapon, event)

    def _kept(self, trial: TrialResolver, event: Event) -> frozenset[str]:
        """Returns the names of the faces that a later strike will use again."""
        if self.plan.strikes == 1:
            return frozenset()
        scope = self._interpreter(trial, event).scope
        kept = [each for each in self.steps.kept_rolls if each.keep and each.keep.holds(scope)]
        return frozenset([each.face or f"{each.name}.face" for each in kept])

    def _aim(self, start: TrialResolver, nth: int) -> tuple[TrialResolver, Event]:
        trial, plan = start.copy(), self.plan
        attacker, target = trial.fight[self.attacker], trial.fight[self.target]
        if nth:
            plan = plan_strike(attacker, plan.weapon, plan.riders, target, nth)
        self.answers.declaring = True
        (event,) = attacks.aim(trial, attacker, plan, [target], frozenset())
        self.answers.declaring = False
        return trial, event

    def _opening(self, trial: TrialResolver, event: Event) -> _Checkpoint:
        """Returns the weighted states that the opening steps can leave."""
        program, run = program_of(trial.rulebook), self._interpreter(trial, event)
        wanted = {
            name
            for each in trial.fight
            for name in each.remembered(_read_by_triggers, trial.lands_riders)
        }
        for rider in self.plan.riders if trial.lands_riders else ():
            after = attacks.steps_after(trial.rulebook, rider)
            reached = do.steps_reached(after, trial.rulebook.game.procedures)
            wanted.update(names_in([*rider.rule.steps, *reached]))
        granted = (self.attacker, self.target, *trial.one_offs.items()) if trial.one_offs else ()
        checkpoint = _remembered(trial.rulebook).first(
            frozenset(wanted & program.rolled) | self._kept(trial, event),
            (trial.lands_riders, granted),
        )
        for step in self.steps.opening:
            key = _read_by(step, run)
            if key not in checkpoint.next:
                needed = checkpoint.wanted | step.needed_later
                states = merged(self._through(step, trial, event, checkpoint.states, needed))
                checkpoint.next[key] = _Checkpoint(checkpoint.wanted, states)
                _remembered(trial.rulebook).size += len(states)
            checkpoint = checkpoint.next[key]
        return checkpoint

    def _through(
        self,
        step: StepReads,
        trial: TrialResolver,
        aimed: Event,
        states: dict[_State, int],
        needed: frozenset[str],
    ) -> Iterator[tuple[_State, int, int]]:
        """Yields the states after a step, which is run once for all that look alike to it."""
        event, names = aimed.copy_in(trial.fight), sorted(needed & step.touched)
        run = self._interpreter(trial, event)
        scope, carried = run.scope, needed - step.touched

        def take(state: _State) -> _State:
            named = scope.named = event.named = {**aimed.named, **dict(state[0])}
            scope.tags = event.tags = aimed.tags | state[1] if state[1] else aimed.tags
            run.shared, trial.procedures_run = {}, 0
            run.run(step.steps)
            added = state[1] if event.tags is aimed.tags else state[1] | (event.tags - aimed.tags)
            return tuple([(name, named[name]) for name in names if name in named]), added

        known: dict[_State, list[tuple[_State, int, int]]] = {}
        for (named, tags), weight in states.items():
            seen = tuple([pair for pair in named if pair[0] in step.touched]), tags
            kept = tuple([pair for pair in named if pair[0] in carried])
            if (results := known.get(seen)) is None:
                results = known[seen] = self.answers.results(partial(take, seen), 1)
            else:
                self.answers.spend(len(results))
            for (given, added), ways, of in results:
                yield (kept + given, added), weight * ways, of

    def _played(
        self, checkpoint: _Checkpoint, start: TrialResolver, aimed: Event, is_last: bool
    ) -> Iterator[tuple[_Outcome, int, int]]:
        """Yields each outcome. What follows a blow is played once for all blows that look alike."""
        results = self.answers.results
        known: dict[Hashable, list[tuple[_Outcome, int, int]]] = {}
        for state, weight in checkpoint.states.items():
            for (trial, event), ways, of in results(
                partial(self._blow, start, aimed, state), _PLAYING
            ):
                if is_last and not trial.lands_riders:
                    self.trials.setdefault(None, trial)
                    yield _outcome(None, trial, event), weight * ways, of
                    continue
                if (key := _seen_by_triggers(trial, event)) not in known:
                    known[key] = results(partial(self._resolved, trial, event, is_last), _PLAYING)
                for (after, came_to, wounds), more, out_of in known[key]:
                    outcome = after, came_to | trial.reached, _together(trial.wounds + wounds)
                    yield outcome, weight * ways * more, of * out_of

    def _blow(
        self, start: TrialResolver, aimed: Event, state: _State
    ) -> tuple[TrialResolver, Event]:
        trial = start.copy()
        event, attacker = aimed.copy_in(trial.fight), trial.fight[self.attacker]
        trial.wounds = start.wounds
        event.named.update(state[0])
        event.tags |= state[1]
        if not event.negated and event.plan:
            run = Interpreter(trial, attacker, event.plan.weapon, event)
            for step in self.steps.kept_rolls:
                run.keep(step)
            run.run(self.plan.steps if self.only_saves else self.steps.rest.steps)
            attacks.follow_up(trial, attacker, event.plan, event)
        return trial, event

    def _resolved(self, start: TrialResolver, struck: Event, is_last: bool) -> _Outcome:
        trial = start.copy()
        event = struck.copy_in(trial.fight)
        event.hit, event.amount, event.dealt = struck.hit, struck.amount, struck.dealt
        event.shared_rolls = struck.shared_rolls
        trial.emit("resolved", event)
        key = None if is_last else trial.state()
        self.trials.setdefault(key, trial)
        return _outcome(key, trial, event)


def _outcome(key: Hashable, trial: TrialResolver, event: Event) -> _Outcome:
    hit = event.hit or event.named.get("hits")
    return key, trial.reached | _HIT if hit else trial.reached, _together(trial.wounds)


def _seen_by_triggers(trial: TrialResolver, event: Event) -> Hashable:
    """Returns all that the triggers after a blow can tell of it."""
    read = {"hits"}.union(*[each.remembered(_read_by_triggers, True) for each in trial.fight])
    facts = {**event.named, "amount": event.amount, "dealt": event.dealt}
    named = tuple([pair for pair in facts.items() if pair[0] in read])
    blow = event.tags, event.hit, event.negated, event.damage_type, event.subject.id
    return trial.state(), named, blow, tuple(event.shared_rolls.items())


def _together(wounds: tuple[Wound, ...]) -> tuple[Wound, ...]:
    """Returns one wound for each victim."""
    if len(wounds) < 2:
        return wounds
    each: dict[str, Wound] = {}
    for victim, amount, struck in wounds:
        _, earlier, was_struck = each.get(victim, ("", 0, False))
        each[victim] = Wound(victim, earlier + amount, struck or was_struck)
    return tuple(each.values())


def _shaping_triggers(who: Creature) -> list[Trigger]:
    """Returns its triggers that can change a blow on its way, or the next strike of an attack."""
    triggers = who.active_rules.triggers
    spent = [owned for owned in triggers.get("resolved", ()) if is_spent_by_a_strike(owned)]
    return [owned.rule for owned in (*triggers.get("incoming", ()), *spent)]


def _read_by_triggers(who: Creature, every: bool) -> frozenset[str]:
    rules = [owned.rule for each in who.active_rules.triggers.values() for owned in each]
    rules = rules if every else _shaping_triggers(who)
    return names_in([*rules, *(step for rule in rules for step in rule.steps)])


def _read_by(step: StepReads, run: Interpreter) -> Hashable:
    """Returns all that an opening step can read besides the results of earlier ones."""
    scope, event = run.scope, run.event
    read: list[Hashable] = [scope.lookup(name) for name in step.names]
    read += [scope.query(function, words) for function, words in step.queries]
    for each in step.rolls:
        if isinstance(each, do.RollBest):
            who = run.me if each.to == "self" else event.target
            read += [tuple(c.roll.value for c in checks.best_checks(who, each, event.tags)[:1])]
        else:
            read.append(kept_face(run.me, each))
    return tuple(read)


class _Checkpoint:
    """Holds the states after some opening steps, and the next checkpoint for each thing read."""

    def __init__(self, wanted: frozenset[str], states: dict[_State, int]) -> None:
        self.wanted, self.states = wanted, states
        self.next: dict[Hashable, _Checkpoint] = {}
        self.blows: dict[Hashable, dict[_Outcome, int]] = {}


class _Checkpoints:
    """Keeps the checkpoints that have been worked out under one rulebook."""

    def __init__(self) -> None:
        self.size = 0
        self._first: dict[Hashable, _Checkpoint] = {}

    def first(self, wanted: frozenset[str], manner: Hashable) -> _Checkpoint:
        """Returns the checkpoint before any step, where triggers and riders want these names."""
        if self.size > _MOST_REMEMBERED:
            self.size, self._first = 0, {}
        return self._first.setdefault((wanted, manner), _Checkpoint(wanted, _START))


@lru_cache(maxsize=4)
def _remembered(rulebook: Rulebook) -> _Checkpoints:
    return _Checkpoints()
