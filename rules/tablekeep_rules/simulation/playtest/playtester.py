"""Decides which parties a playtest needs, and has them played in other processes."""

from __future__ import annotations

import math
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import count, cycle, islice
from typing import Any, NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.build_steps import CLASS
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.simulation.playtest.builds import Builder, Topic, defines_the_build, topics_of
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.probes import Breakage, probe
from tablekeep_rules.simulation.playtest.ranking import against_alternatives
from tablekeep_rules.simulation.playtest.report import MATTERS, Report
from tablekeep_rules.simulation.playtest.trials import BEFORE, Trial, measure_change, rank_options
from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.workers import cores

Job = Callable[[PlaytestPlan], Trial | list[Breakage]]
# Some jobs that can be played at once, and how much of the playtest is done when they are.
Stage = tuple[float, list[Job]]
# How much is done after each round of parties for the options that were played too seldom.
_CATCHING_UP = (0.7, 0.76, 0.8)
_SUSPECTS, _HOLDERS = 6, 4
# Effort is counted in versions of a party, and setting one up is as much work as this many.
_SETTING_UP = 5
# A member is seldom able to take more than this many of the options that are wanted.
_MOST_SERVED = 10
# Catching up ends at this much effort for each of the plan's `parties`, or less if fights are slow.
_EFFORT, _LESS_WHEN_SLOW = 160, 30


class _Need(NamedTuple):
    """Describes a party that is yet to be played, and how much it would narrow the intervals."""

    topic: int
    class_id: str
    wanted: list[str]
    gain: float

    @property
    def effort(self) -> int:
        return _SETTING_UP + 2 + min(len(self.wanted), _MOST_SERVED)


class Playtest:
    """Holds what has been played. Each stage's jobs depend on the results of those before it."""

    def __init__(self, plan: PlaytestPlan) -> None:
        self.plan = plan.checked()
        self.results: dict[int, Trial | list[Breakage]] = {}
        self._turns = defaultdict[int, Iterator[int]](count)
        # What no one has been able to take is looked for only once.
        self._sought: set[str] = set()

    @property
    def _trials(self) -> list[Trial]:
        firsts = [e for _, e in sorted(self.results.items()) if isinstance(e, Trial)]
        return [each for first in firsts for each in (first, *first.more)]

    def report(self, *, whole: bool = True) -> Report:
        found = [b for _, e in sorted(self.results.items()) if isinstance(e, list) for b in e]
        return Report(self.plan, self._trials, found, whole=whole)

    def stages(self) -> Iterator[Stage]:
        plan, topics = self.plan, topics_of(self.plan.rulebook)
        if plan.before:
            yield 0.95, [partial(measure_change, turn=turn) for turn in range(7 * plan.parties)]
        elif plan.about:
            yield 0.2, [self._trial(topic, plan.about) for topic in range(len(topics))]
            known = [each.topic for each in self._trials if plan.about in each.offered][:1]
            yield 0.95, [self._trial(t, plan.about) for t in known * (2 * plan.parties - 1)]
        else:
            sizes = map(self._first_parties, topics)
            yield 0.5, [self._trial(t) for t, size in enumerate(sizes) for _ in range(size)]
            for done in _CATCHING_UP:
                yield done, self._catching_up()
            yield 0.95, self._second_looks()
        yield 1, self._probes()

    def _first_parties(self, topic: Topic) -> int:
        """Returns how many parties a topic starts with."""
        plan = self.plan
        spare = 0 if plan.is_slow else plan.parties
        if isinstance(topic, str):
            return plan.parties + spare // 2
        if defines_the_build(topic):
            # Each option brings a whole new build, so the results scatter more.
            return plan.parties * (2 if topic.id == CLASS else 1) + spare
        return max(len(Builder(plan.rulebook, plan.level).classes), 4) * -(
            -(plan.parties + spare) // 4
        )

    def _trial(self, topic: int, *wanted: str, class_id: str = "") -> Job:
        turn = next(self._turns[topic])
        return partial(rank_options, topic=topic, turn=turn, wanted=wanted, class_id=class_id)

    def _never_played(self, topic: int) -> list[_Need]:
        """Returns a party for each option that has been on offer, and has not been played."""
        trials = [each for each in self._trials if each.topic == topic]
        played = {key for each in trials for key in each.versions}
        classes = defaultdict[str, dict[str, None]](dict)
        for key, class_id in (pair for each in trials for pair in each.offered_to.items()):
            if key not in played and key not in self._sought:
                classes[key][class_id] = None
        self._sought.update(classes)
        by_class = self._goes_by_class(topic)
        return [
            _Need(topic, [*among][nth % len(among)] * by_class, [key, *classes], math.inf)
            for nth, (key, among) in enumerate(classes.items())
        ]

    def _goes_by_class(self, topic: int) -> bool:
        return not defines_the_build(topics_of(self.plan.rulebook)[topic])

    def _catching_up(self) -> list[Job]:
        """Returns a party for each unplayed option, and the most telling others that fit."""
        room = _EFFORT * self.plan.parties - self._effort
        if self.plan.is_slow:
            room -= _LESS_WHEN_SLOW * self.plan.parties
        needs = [need for topic in self._turns for need in self._never_played(topic)]
        needs += [need for topic in self._turns for need in self._needs(topic)]
        jobs = []
        for need in sorted(needs, key=lambda each: -each.gain / each.effort):
            if (room := room - need.effort) >= 0 or need.gain == math.inf:
                jobs.append(self._trial(need.topic, *need.wanted, class_id=need.class_id))
        return jobs

    @property
    def _effort(self) -> int:
        """Returns the work done so far. It is counted and not timed, so a seed gives one report."""
        parties = sum(isinstance(each, Trial) for each in self.results.values())
        return _SETTING_UP * parties + sum(len(each.versions) for each in self._trials)

    def _needs(self, topic: int) -> Iterator[_Need]:
        """Yields the parties that would play the options that have been played too seldom."""
        enough = self.plan.parties - self.plan.is_slow * self.plan.parties // 4
        by_class = self._goes_by_class(topic)
        # For each option, the class of each member who has played it.
        takers = defaultdict[str, list[str]](list)
        for trial in (each for each in self._trials if each.topic == topic):
            for key in trial.counted:
                levels = trial.versions[key].scene.subject.levels
                takers[key].append(levels[0].class_id if levels and by_class else "")
        # One party serves every option that its member's class is still short of.
        short = defaultdict[str, Counter[str]](Counter)
        for key, classes in takers.items():
            for class_id in islice(cycle(classes), max(enough - len(classes), 0)):
                short[class_id][key] += 1
        for class_id, lacking in short.items():
            # Only the first that is wanted is sure to be played, so the neediest take turns at it.
            unsure = lacking.copy()
            for nth in range(max(lacking.values())):
                wanted = [key for key, _ in unsure.most_common() if lacking[key] > nth]
                unsure[wanted[0]] -= 1
                # One more party narrows an interval far more after two than after six.
                gain = sum((len(takers[key]) + nth) ** -2 for key in wanted)
                yield _Need(topic, class_id, wanted, gain)

    def _second_looks(self) -> list[Job]:
        """Returns more parties for the options that seem to stand out, but may only be lucky."""
        estimates = against_alternatives(self._trials)
        unsure = [
            key
            for key, each in estimates.items()
            for low, high in [each.interval(among=len(estimates))]
            if abs(each.score) >= MATTERS
            and low <= 0 <= high
            and len(each.gains) < 2 * self.plan.parties
        ]
        suspects = sorted(unsure, key=lambda key: -estimates[key].interval()[0])[:_SUSPECTS]
        more = -(-self.plan.parties // (4 if self.plan.is_slow else 2))
        topics = {key: each.topic for each in self._trials for key in each.versions}
        return [self._trial(topics[key], key, *suspects) for key in suspects * more]

    def _probes(self) -> list[Job]:
        plan, holders = self.plan, defaultdict[str, list[Character]](list)
        for trial in self._trials:
            own = {
                k: v.scene.subject for o, v in trial.versions.items() if o != BEFORE for k in v.held
            }
            for key, subject in own.items():
                holders[key].append(subject)
        return [
            partial(probe, entry=key, holders=each[:_HOLDERS])
            for key, each in holders.items()
            if (plan.about == key or not (plan.about or plan.before))
            and (entry := plan.rulebook.entries.get(key))
            and any(isinstance(rule, Action) for rule in plan.rulebook.with_kind(entry).rules)
        ]


class Playtester(ProcessPool):
    """Plays a playtest in other processes. `collect` keeps it going, and gives the report once."""

    def __init__(self) -> None:
        super().__init__(cores())
        self._test: Playtest | None = None
        self._span, self._numbers = (0.0, 0.0), range(0)

    @property
    def busy(self) -> bool:
        return self._test is not None

    @property
    def progress(self) -> float:
        """Returns roughly how much of it is done, from 0 to 1."""
        (start, end), numbers = self._span, self._numbers
        played = len(self._test.results) - numbers.start if self._test else 0
        return start + (end - start) * played / max(len(numbers), 1)

    def begin(self, plan: PlaytestPlan) -> None:
        """Takes this plan in place of any that is under way."""
        self.cancel()
        self._test = Playtest(plan)
        self._stages, self._sent = self._test.stages(), pickle.dumps(self._test.plan)
        self._span, self._numbers = (0, 0), range(0)
        self.start()

    def cancel(self) -> None:
        super().cancel()
        self._test = None

    def stop(self) -> Report | None:
        """Ends the processes, and returns the report of what had been played."""
        report = self.so_far()
        self.close()
        return report

    def so_far(self) -> Report | None:
        return self._test.report(whole=False) if self._test else None

    def collect(self) -> list[Any]:
        if not (test := self._test):
            return []
        test.results.update(super().collect())
        while len(test.results) == self._numbers.stop:
            if not (stage := next(self._stages, None)):
                self.close()
                return [test.report()]
            self._span, first = (self._span[1], stage[0]), self._numbers.stop
            self._numbers = range(first, first + len(stage[1]))
            self.give(*(partial(_do, self._sent, n, job) for n, job in enumerate(stage[1], first)))
            # Giving jobs cancels whatever was under way, and the playtest with it.
            self._test = test
        return []


def _do(plan: bytes, number: int, job: Job) -> tuple[int, object]:
    return number, job(_received(plan))


@lru_cache(maxsize=1)
def _received(plan: bytes) -> PlaytestPlan:
    received: PlaytestPlan = pickle.loads(plan)
    return received
