"""Puts a playtest's results into rankings and sentences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import fmean, median
from typing import NamedTuple

from tablekeep_rules.packs.build_steps import Pick
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.playtest.builds import Topic, topics_of
from tablekeep_rules.simulation.playtest.ladder import Played, Scene
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.probes import Breakage
from tablekeep_rules.simulation.playtest.ranking import Estimate, against, against_alternatives
from tablekeep_rules.simulation.playtest.trials import AFTER, BEFORE, UNFILLED, Trial
from tablekeep_rules.views.sheet import headline
from tablekeep_rules.wording import capitalised, counted, in_words, ordinal, plural_of

CHANGES, BREAKS, DOMINATES = "What it changes", "What breaks", "What dominates"
BEHIND, NOT_WORTH, NOT_JUDGED = "What falls behind", "Never worth taking", "Not judged"
HEADINGS = (CHANGES, BREAKS, DOMINATES, BEHIND, NOT_WORTH, NOT_JUDGED)
# The kind under which a change's effects are ranked, and the id of its effect on all parties.
CHANGE, EVERYONE = "change", "every-party"
# A smaller difference is not worth an author's attention, however certain it is.
MATTERS = 5
# What changed nothing for fewer parties than this may only have lacked the occasion.
_PARTIES_TO_DISMISS = 4
HOW_TO_READ = (
    "A fight scores from 0 for a rout to 100 for a win without a scratch, so a point is a little "
    "more than 1% to win. An option’s score is what a party gains with it, beside the others that "
    "could have been taken in its place. The ranges are 95% intervals. A finding needs more "
    "than that, since one of many options may stand out by luck."
)


class Ranked(NamedTuple):
    """Holds one line of a ranking."""

    id: str
    name: str
    estimate: Estimate


def places_on_a_chart(ranking: Sequence[Ranked]) -> list[list[float]]:
    """Returns each line's low end, score and high end, from 0 to 1 with no difference at 0.5."""
    lines = [sorted((each.estimate.score, *each.estimate.interval())) for each in ranking]
    # A few wide intervals run off the edge, and do not squeeze the rest.
    usual = median(high - low for low, _, high in lines)
    reach = max(abs(score) for _, score, _ in lines) + max(usual / 2, MATTERS)
    return [[min(max(0.5 + each / reach / 2, 0), 1) for each in line] for line in lines]


class Finding(NamedTuple):
    """Holds one thing that an author should know. `fight` gives a log, in any process."""

    heading: str
    about: str
    sentence: str
    fight: Callable[[], list[str]] | None = None


@dataclass(frozen=True)
class LogOnDemand:
    """Plays one of a playtest's fights again when it is called, and returns the log."""

    scene: Scene
    rulebook: Rulebook

    def __call__(self) -> list[str]:
        return _log(self.scene, self.rulebook)


class Report:
    """Holds the rankings by kind, strongest first, and the findings, most serious first."""

    def __init__(
        self,
        plan: PlaytestPlan,
        trials: Sequence[Trial],
        breakages: Iterable[Breakage],
        *,
        whole: bool,
    ) -> None:
        self.plan, self.whole = plan, whole
        self._rulebook = plan.rulebook
        self._trials = [each for each in trials if each.versions]
        self.rankings: dict[str, list[Ranked]] = {}
        found = [Finding(BREAKS, e.entry, e.sentence, partial(list, e.log)) for e in breakages]
        if plan.before and self._trials:
            found += self._measure_the_change()
        elif not plan.before:
            found += self._rank()
            self._unrank({each.about for each in found if each.heading == NOT_JUDGED})
            found += self._unplayed(trials) if whole and not plan.about else ()
            found += self._unreached(trials) if self._trials and not (whole or plan.about) else ()
        found += self._stalemates()
        for ranking in self.rankings.values():
            ranking.sort(key=lambda each: (-each.estimate.score, each.name))
        self.findings = sorted(found, key=lambda each: HEADINGS.index(each.heading))

    @property
    def title(self) -> str:
        game = self._rulebook.game
        return f"{game.name} at level {self.plan.level}" if game.has_levels else game.name

    @property
    def _fights(self) -> list[list[Played]]:
        """Returns each party's fights. Those that several of its trials share count once."""
        parties = defaultdict[str, dict[int, list[Played]]](dict)
        for version in (each for trial in self._trials for each in trial.versions.values()):
            parties[version.scene.seed][id(version.fights)] = version.fights
        return [[*chain.from_iterable(each.values())] for each in parties.values()]

    @property
    def win_rates(self) -> list[float]:
        """Returns the share of its fights that each party won."""
        return [fmean(fight.outcome == "win" for fight in fights) for fights in self._fights]

    @property
    def summary(self) -> str:
        if not (rates := self.win_rates):
            return "Nothing was ranked: " + (
                "no character has a class, race or ability to choose."
                if self.whole
                else "it was stopped before any party had played."
            )
        fights = sum(map(len, self._fights))
        lopsided = sum(rate in (0, 1) for rate in rates)
        return (
            f"{'' if self.whole else 'Stopped early. '}{counted(len(rates), 'party', 'parties')} "
            f"played {fights:,} fights with seed {self.plan.seed}, and won {fmean(rates):.0%}. "
            f"{lopsided or 'None'} of the parties always won or always lost"
            + (", which tells little about their choices." if lopsided else ".")
        )

    def name_of_kind(self, kind: str) -> str:
        if declared := self._rulebook.game.kinds.get(kind):
            return declared.plural or plural_of(declared.name or spoken(kind))
        for step in self._rulebook.game.build:
            if isinstance(step, Pick) and step.among == (kind,) == ("class",) and step.noun:
                return plural_of(capitalised(step.noun))
        return "With the change" if kind == CHANGE else plural_of(spoken(kind))

    def standing(self, entry: str) -> str:
        """Returns where an entry ranks, in a sentence."""
        for ranking in self.rankings.values():
            for place, (key, name, estimate) in enumerate(ranking):
                if key != entry:
                    continue
                low, high = estimate.interval()
                verdict = "stronger than" if low > 0 else "weaker than" if high < 0 else "close to"
                near = [f"behind {each.name}" for each in ranking[max(place - 1, 0) : place]]
                near += [f"ahead of {each.name}" for each in ranking[place + 1 : place + 2]]
                where = ", ".join((f"{ordinal(place + 1)} of {len(ranking)}", *near))
                return f"{name} ranks {where}. At {estimate}, it is {verdict} its alternatives."
        name = self._rulebook.name_of(entry)
        return f"None of the random characters of this level could choose {name}."

    def _rank(self) -> Iterator[Finding]:
        for key, estimate in against_alternatives(self._trials).items():
            entry = self._rulebook.entries[key]
            self.rankings.setdefault(entry.kind, []).append(Ranked(key, entry.name, estimate))
        for ranking in self.rankings.values():
            for ranked in sorted(ranking, key=lambda each: -abs(each.estimate.score)):
                if self.plan.about in ("", ranked.id) and (said := self._judge(ranked, ranking)):
                    heading, words = said
                    fight = self._telling(ranked.id, 1 if heading == DOMINATES else -1)
                    yield Finding(heading, ranked.id, f"{ranked.name} {words}.", fight)

    def _unrank(self, unjudged: set[str]) -> None:
        """Takes out of the rankings what was not judged, whose score would say that it is weak."""
        for kind, ranking in list(self.rankings.items()) if self.whole else ():
            ranking[:] = [e for e in ranking if e.id not in unjudged or e.id == self.plan.about]
            if not ranking:
                del self.rankings[kind]

    def _judge(self, ranked: Ranked, ranking: Sequence[Ranked]) -> tuple[str, str] | None:
        """Returns what stands out. The test allows for the luck of some among many options."""
        key, _, estimate = ranked
        low, high = estimate.interval(among=1 if self.plan.about else len(ranking))
        if low > 0 and estimate.score >= MATTERS:
            return DOMINATES, f"dominates: it scores {estimate} beside its alternatives"
        played = [t.versions for t in self._trials if key in t.counted]
        if not (pairs := [(each[key], each[UNFILLED]) for each in played if UNFILLED in each]):
            is_poor = high < 0 and estimate.score <= -MATTERS and self._trails(key, ranking)
            return (BEHIND, f"falls behind: it scores {estimate}") if is_poor else None
        unchanged = f"it changed none of {sum(len(taken.fights) for taken, _ in pairs)} fights"
        if leads_to := [e.name for e in ranking if key in self._rulebook.entries[e.id].parents]:
            unchanged += f", though it leads to {in_words(leads_to)}"
        if all(taken.fights == unfilled.fights for taken, unfilled in pairs):
            if any(taken.left_out for taken, _ in pairs):
                return NOT_JUDGED, "is not modelled: a GM must rule on it, so it counts as nothing"
            if len(pairs) < min(_PARTIES_TO_DISMISS, self.plan.parties - 1):
                return NOT_JUDGED, f"was tried too seldom to judge: {unchanged}"
            if any(taken.usable for taken, _ in pairs):
                return NOT_WORTH if self.whole else NOT_JUDGED, f"never came in useful: {unchanged}"
            return NOT_WORTH, f"does nothing in a fight: {unchanged}"
        gain = against(self._trials, key, UNFILLED)
        if gain.interval(among=len(ranking))[1] < 0:
            return NOT_WORTH, f"is worse than taking nothing, by {gain}"
        return None

    def _trails(self, key: str, ranking: Sequence[Ranked]) -> bool:
        """Returns whether it loses to a middling option too, and not only to one that dominates."""
        middling = sorted(ranking, key=lambda each: -each.estimate.score)[(len(ranking) - 1) // 2]
        gain = against(self._trials, key, middling.id)
        return bool(gain.gains) and gain.interval()[1] < 0

    def _unplayed(self, trials: Sequence[Trial]) -> Iterator[Finding]:
        played = {key for each in trials for key in each.versions}
        unplayed = {key for each in trials for key in each.offered} - played
        if names := sorted(map(self._rulebook.name_of, unplayed)):
            words = "No random character of this level had a legal choice to make about"
            yield Finding(NOT_JUDGED, "", f"{words} {in_words(names)}.")

    def _unreached(self, trials: Sequence[Trial]) -> Iterator[Finding]:
        """Says what a playtest that was stopped had yet to do."""
        reached, topics = {each.topic for each in trials}, enumerate(topics_of(self._rulebook))
        left = [self._name_of_topic(each).lower() for n, each in topics if n not in reached]
        missed = f"It was stopped before it came to {in_words(left)}. " * bool(left)
        yield Finding(NOT_JUDGED, "", f"{missed}The search for what breaks was not finished.")

    def _name_of_topic(self, topic: Topic) -> str:
        if isinstance(topic, str):
            return self.name_of_kind(topic)
        kinds = topic.among if isinstance(topic, Pick) else ()
        return self.name_of_kind(kinds[0]) if kinds else topic.page or spoken(topic.id)

    def _measure_the_change(self) -> Iterator[Finding]:
        overall = against(self._trials, AFTER, BEFORE)
        self.rankings[CHANGE] = ranking = [Ranked(EVERYONE, "Every party", overall)]
        for key in dict.fromkeys(key for each in self._trials for key in each.offered):
            estimate = against((t for t in self._trials if key in t.offered), AFTER, BEFORE)
            if 1 < len(estimate.gains) < len(overall.gains):
                ranking.append(Ranked(key, self._rulebook.name_of(key), estimate))
        low, high = overall.interval()
        if all(t.versions[AFTER].fights == t.versions[BEFORE].fights for t in self._trials):
            yield Finding(CHANGES, EVERYONE, f"{self.plan.change} changed none of these fights.")
            return
        effect = "helps the party" if low > 0 else "hurts the party" if high < 0 else ""
        sentence = f"{self.plan.change} {effect or 'has no clear effect overall'}: {overall}."
        fight = self._telling(AFTER, -1 if overall.score < 0 else 1)
        yield Finding(CHANGES, EVERYONE, sentence, fight)
        for key, name, estimate in ranking[1:]:
            low, high = estimate.interval(among=len(ranking))
            if not low <= overall.score <= high:
                yield Finding(CHANGES, key, f"With {name} in the party, the change is {estimate}.")

    def _stalemates(self) -> Iterator[Finding]:
        fights = [
            (v, n) for t in self._trials for v in t.versions.values() for n in range(len(v.fights))
        ]
        stuck = [(v, n) for v, n in fights if v.fights[n].outcome == "stalemate"]
        if len(stuck) > len(fights) / 20:
            share, (version, number) = len(stuck) / len(fights), stuck[-1]
            fight = LogOnDemand(version.scene._replace(number=number), self._rulebook)
            yield Finding(BREAKS, "", f"In {share:.0%} of fights, neither side could win.", fight)

    def _telling(self, key: str, sign: int) -> Callable[[], list[str]]:
        """Returns the fight in which an option did best beside the others, or with -1 worst."""
        leads = (
            (sign * (own.score - fmean(v.fights[n].score for v in t.versions.values())), n, t)
            for t in self._trials
            if key in t.versions
            for n, own in enumerate(t.versions[key].fights)
        )
        _, number, trial = max(leads, key=lambda each: each[0])
        scene = trial.versions[key].scene._replace(number=number)
        return LogOnDemand(scene, self._rulebook)


def _log(scene: Scene, rulebook: Rulebook) -> list[str]:
    subject, *others = (
        ", ".join(filter(None, (each.name, headline(each, rulebook))))
        for each in (scene.subject, *scene.companions)
    )
    return [f"Tested: {subject}.", *(f"{each}." for each in others), *scene.log(rulebook)]
