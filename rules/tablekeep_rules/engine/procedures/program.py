"""Studies a game's attack procedure once, so that running it is quick."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tablekeep_rules.dice.formula import formula
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs import procedures as do
from tablekeep_rules.packs import steps
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.formulas import names_read, queries
from tablekeep_rules.packs.rulebook import Rulebook

# The steps that change nothing but names and tags, when there is no table to ask.
_ONLY_NAME = (do.Rolling, do.Let, do.Ask, do.Hit, do.Spend, do.RunProcedure, steps.Mark, steps.Tell)
_ONLY_DEAL = (*_ONLY_NAME, do.Deal, do.NamedScale)
_BLOW = "the.blow"
_KNOWN_BEFOREHAND = {"strike", "action", "own_die", "fumbled_before"}


class StepReads(NamedTuple):
    """Holds some steps, with all that they read."""

    steps: do.Steps
    names: tuple[str, ...]
    queries: tuple[tuple[str, tuple[str, ...]], ...]
    # Its rolls whose dice depend on more than formulas.
    rolls: tuple[do.ProcedureRoll | do.RollBest, ...]
    # The results that it reads or may name, and those that later steps read.
    touched: frozenset[str]
    needed_later: frozenset[str]


class SortedSteps(NamedTuple):
    """Splits a procedure for the odds into the steps that only roll and name, and the rest."""

    opening: list[StepReads]
    rest: StepReads
    kept_rolls: list[do.ProcedureRoll]
    # Whether the rest does nothing but deal the blow.
    only_deals: bool


class Program:
    """Holds a game's attack procedure, sorted for play without a log and for the odds."""

    def __init__(self, rulebook: Rulebook) -> None:
        game = rulebook.game
        self._procedures = game.procedures
        # The names that depend on the dice.
        self.rolled = game.result_names - {*game.attack.let, *_KNOWN_BEFOREHAND}
        played = tuple(step for step in game.attack.steps if not _needs_a_table(step))
        # The odds count on no points being spent.
        self.silent = tuple(step for step in played if not isinstance(step, do.Spend))
        # With no table to ask, no total is typed, and what only the table names stays at 0.
        given = _given(self._reached(played))
        changing = {name for name in given if not name.endswith(".typed")}
        settled = {"and", "or", "not", *game.attack.let, *_given(game.attack.steps)} - changing
        every = [step for each in (game.attack, *game.procedures.values()) for step in each.steps]
        read = names_in(every).union(*map(names_read, game.attack.let.values()))
        self.rolls_to_hit = "to_hit" in read
        # The values, besides damage and the roll to hit, that each plan must work out.
        self.attack_values = [
            key
            for key, spec in game.values.items()
            if spec.role == "attack" and key in read and key not in ("damage", "to_hit")
        ]
        # Results that are 0 until a step names them. A skipped opposing roll must stay unnamed.
        opposing = {step.against.text for step in every if isinstance(step, do.Hit)}
        unnamed = names_in(self._reached(self.silent)) & self.rolled
        self.unnamed = dict.fromkeys(sorted(unnamed - {*opposing, *game.values, *game.pools}), 0)
        hits = [
            (step, step.total.uses) for step in every if isinstance(step, do.Hit) and step.total
        ]
        self.rolled_under = {name for step, summed in hits if step.under for name in summed}
        self.labels_under = {
            step.label
            for step in every
            if isinstance(step, do.Rolling) and step.name in self.rolled_under
        }
        # By name, the label of each roll to hit whose own number decides a crit or the like.
        special = [(s.hit_when, s.miss_when, s.critical, s.fumble, summed) for s, summed in hits]
        tested = {n for *tests, summed in special for t in tests if t for n in t.uses & summed}
        self.natural = {
            step.name: step.label
            for step in every
            if isinstance(step, do.ProcedureRoll) and step.name in tested and not step.face
        }
        # By each name that a sum reads, the first step to hit or to deal damage with that sum.
        self.raised_by: dict[str, do.Hit | do.Deal] = {}
        for step in reversed(every):
            if isinstance(step, do.Hit | do.Deal):
                total = step.total if isinstance(step, do.Hit) else step.amount
                self.raised_by |= dict.fromkeys(total.uses if total else (), step)
        self._tested = [
            (step.when, step.model_copy(update={"when": None}))
            if step.when is not None and step.when.uses <= settled
            else (None, step)
            for step in played
        ]
        self.whole = self._sorted(self.silent, {"hits", "fumble"})
        dealing = [n for n, step in enumerate(self.silent) if self._reaches(step, do.Deal)]
        self.to_last_blow = self._sorted(
            self.silent[: dealing[-1] + 1] if dealing else self.silent, {"hits"}
        )

    def silent_for(self, scope: Scope) -> do.Steps:
        """Returns the silent steps, without the tests that a plan's own names already settle."""
        return tuple([step for when, step in self._tested if when is None or when.holds(scope)])

    def _reached(self, procedure: do.Steps) -> list[do.ProcedureStep]:
        return list(do.steps_reached(procedure, self._procedures))

    def _reaches(self, step: do.ProcedureStep, kind: type) -> bool:
        return any(isinstance(each, kind) for each in self._reached((step,)))

    def _only_names(self, step: do.ProcedureStep) -> bool:
        if isinstance(step, do.RunProcedure) and (run := self._procedures.get(step.procedure)):
            return not run.chance
        return isinstance(step, _ONLY_NAME)

    def _sorted(self, procedure: do.Steps, wanted: set[str]) -> SortedSteps:
        count = 0
        for step in procedure:
            if not all(map(self._only_names, self._reached((step,)))):
                break
            count += 1
        opening, rest = procedure[:count], procedure[count:]
        if rest and isinstance(deal := rest[0], do.Deal):
            # The blow is added up beforehand, so that rolls with the same sum merge.
            opening += (do.Let.model_construct(name=_BLOW, be=deal.amount, when=deal.when),)
            rest = (deal.model_copy(update={"amount": formula(_BLOW)}), *rest[1:])
        kept = [
            each
            for each in self._reached(opening)
            if isinstance(each, do.ProcedureRoll) and each.keep
        ]
        wanted |= names_in(self._reached(rest))
        return SortedSteps(
            [
                self._reads((step,), wanted | names_in(self._reached(opening[nth + 1 :])))
                for nth, step in enumerate(opening)
            ],
            self._reads(rest, set()),
            kept,
            all(isinstance(each, _ONLY_DEAL) for each in self._reached(rest)),
        )

    def _reads(self, procedure: do.Steps, later: set[str]) -> StepReads:
        reached = self._reached(procedure)
        asked = [(f, tuple(w)) for each in do.formulas_of(reached) for f, w in queries(each)]
        return StepReads(
            procedure,
            tuple(sorted(names_in(reached))),
            tuple([each for each in asked if each[0] != "lookup"]),
            tuple(
                each
                for each in reached
                if isinstance(each, do.RollBest)
                or (isinstance(each, do.ProcedureRoll) and each.keep)
            ),
            names_in(reached) | _given(reached),
            frozenset(name for name in later if name in self.rolled or name == _BLOW),
        )


def _given(procedure: Iterable[do.ProcedureStep]) -> set[str]:
    """Returns every name that these steps may give to a result."""
    listed = tuple(procedure)
    faces = [f"{each.name}.face" for each in listed if isinstance(each, do.ProcedureRoll)]
    return {*do.Procedure.model_construct(steps=listed).gives(), *faces, *do.GIVEN_NAMES}


def _needs_a_table(step: do.ProcedureStep) -> bool:
    """Returns whether the step does nothing unless someone reads the log or gives an answer."""
    asks = isinstance(step, do.Ask) and step.default.fixed == 0
    return asks or isinstance(step, steps.Tell)


def names_in(parts: Iterable[Content]) -> frozenset[str]:
    """Returns the names that the formulas of these steps or rules read."""
    return frozenset([name for each in do.formulas_of(parts) for name in _names(each.text)])


@lru_cache(maxsize=4096)
def _names(text: str) -> tuple[str, ...]:
    return tuple(names_read(formula(text)))


@lru_cache(maxsize=16)
def program_of(rulebook: Rulebook) -> Program:
    """Returns the rulebook's program, which is made when it is first needed."""
    return Program(rulebook)
