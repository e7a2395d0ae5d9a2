"""The latest report of each playtest is kept on this machine, beside the settings."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version

from tablekeep.screens.playtest.running import levels_of
from tablekeep.shell.preferences import Preferences, Setting
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.report import Report
from tablekeep_rules.simulation.playtest.saved_report import RestoredReport, report_as_json


def keep_report(test: object, report: Report) -> None:
    text = report_as_json(report, version("tablekeep"))
    _file_of(test)[Setting(str(report.plan.level))] = text


def kept_reports(test: object, plan: PlaytestPlan) -> Iterator[RestoredReport]:
    """Yields a report for each level that has one. A damaged one is left out."""
    file = _file_of(test)
    for level, _ in levels_of(plan.rulebook.game):
        if text := file[Setting(str(level))]:
            with suppress(ValueError):
                yield RestoredReport(text, plan._replace(level=level), version("tablekeep"))


def _file_of(test: object) -> Preferences:
    return Preferences(f"playtest-{sha256(ascii(test).encode()).hexdigest()[:16]}.json")
