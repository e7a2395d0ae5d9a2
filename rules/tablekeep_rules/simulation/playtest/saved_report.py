"""Turns a playtest's report into JSON and back, without the trials that it was worked out from."""

from __future__ import annotations

from functools import partial
from hashlib import sha256
from typing import Annotated

from pydantic import Field, FiniteFloat

from tablekeep_rules.documents.document import Record
from tablekeep_rules.engine.fight.saving import rules_checksum
from tablekeep_rules.simulation.playtest.ladder import Scene
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.ranking import Estimate
from tablekeep_rules.simulation.playtest.report import Finding, LogOnDemand, Ranked, Report

# An option's id, its name, and what each party gained by it.
_Line = tuple[str, str, Annotated[list[FiniteFloat], Field(min_length=1)]]


class _SavedFinding(Record):
    heading: str
    about: str
    sentence: str
    # Its fight is either played again from a scene, or was written down at the time.
    scene: Scene | None = None
    log: list[str] = []


class _SavedReport(Record):
    rules: str
    summary: str
    whole: bool
    rankings: dict[str, Annotated[list[_Line], Field(min_length=1)]]
    findings: list[_SavedFinding]


def report_as_json(report: Report, version: str) -> str:
    """Returns the text from which `RestoredReport` is made. `version` is the app's."""
    return _SavedReport(
        rules=_rules_of(report.plan, version),
        summary=report.summary,
        whole=report.whole,
        rankings={
            kind: [(each.id, each.name, [*each.estimate.gains]) for each in ranking]
            for kind, ranking in report.rankings.items()
        },
        findings=[
            _SavedFinding(
                heading=heading,
                about=about,
                sentence=sentence,
                scene=fight.scene if isinstance(fight, LogOnDemand) else None,
                log=fight() if fight and not isinstance(fight, LogOnDemand) else [],
            )
            for heading, about, sentence, fight in report.findings
        ],
    ).model_dump_json()


class RestoredReport(Report):
    """A report that was read back. Its fights are played again only under the same rules."""

    def __init__(self, text: str, plan: PlaytestPlan, version: str) -> None:
        """Raises `ValueError` if the text is no report."""
        saved = _SavedReport.model_validate_json(text)
        super().__init__(plan, (), (), whole=saved.whole)
        self.is_current, self._summary = saved.rules == _rules_of(plan, version), saved.summary
        self.rankings = {
            kind: [Ranked(key, name, Estimate(gains)) for key, name, gains in lines]
            for kind, lines in saved.rankings.items()
        }
        self.findings = [self._finding(each) for each in saved.findings]

    @property
    def summary(self) -> str:
        return self._summary

    def _finding(self, saved: _SavedFinding) -> Finding:
        finding = Finding(saved.heading, saved.about, saved.sentence)
        if saved.scene and self.is_current:
            return finding._replace(fight=LogOnDemand(saved.scene, self.plan.rulebook))
        return finding._replace(fight=partial(list, saved.log)) if saved.log else finding


def _rules_of(plan: PlaytestPlan, version: str) -> str:
    """Returns a digest that changes with the app, a user's game, the homebrew or a house rule."""
    file = plan.rulebook.game_pack.file
    parts = (version, rules_checksum(plan.rulebook), file.text if file else "")
    return sha256(ascii(parts).encode()).hexdigest()
