"""tablekeep playtest GAME [--level N] [--seed N] [--json]"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby

from tablekeep.cli.common import game_named, print_json, printable, users_library
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.catalogue import definitions_of
from tablekeep_rules.simulation.playtest.plan import USUAL_PARTIES, PlaytestPlan
from tablekeep_rules.simulation.playtest.playtester import Playtester
from tablekeep_rules.simulation.playtest.report import HOW_TO_READ, Report
from tablekeep_rules.wording import counted

_PARTIES = range(2, 1001)


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("game", type=game_named, metavar="GAME", help="the id of a game")
    add("--level", type=int, default=1, metavar="N", help="the characters' level; 1 unless given")
    add("--seed", type=int, default=1, metavar="N", help="the same seed gives the same report")
    parties = f"about how many parties try each option; {USUAL_PARTIES} unless given"
    add("--parties", type=int, default=USUAL_PARTIES, metavar="N", help=parties)
    change = parser.add_mutually_exclusive_group().add_argument
    change("--house-rule", metavar="ID=SETTING", help="measure what this house rule changes")
    change("--homebrew", metavar="ID", help="measure what this entry of your library changes")
    add("--logs", action="store_true", help="print the fight behind each finding")
    add("--json", action="store_true", help="print it as JSON")
    options = parser.parse_intermixed_args(arguments)
    if options.parties not in _PARTIES:
        parser.error(f"--parties goes from {_PARTIES[0]} to {_PARTIES[-1]:,}")
    report = _played(_plan(options))
    if options.json:
        print_json(_as_json(report, logs=options.logs))
    else:
        print(printable("\n".join(_lines(report, logs=options.logs))))
    return 0


def _plan(options: Namespace) -> PlaytestPlan:
    rulebook = RulebookCache(users_library()).for_game(options.game)
    plan = PlaytestPlan(rulebook, options.level, options.seed, options.parties)
    if options.house_rule:
        key, _, setting = options.house_rule.partition("=")
        if key not in rulebook.house_rules:
            known = ", ".join(rulebook.house_rules)
            raise TablekeepError(f"There is no house rule “{key}”. This game has {known}.")
        return plan.with_house_rule(rulebook.house_rules[key], setting)
    if options.homebrew:
        for each in definitions_of(rulebook.installed):
            if each.id == options.homebrew:
                return plan.with_homebrew(each)
        raise TablekeepError(f"No pack for this game has an entry “{options.homebrew}”.")
    return plan


def _played(plan: PlaytestPlan) -> Report:
    with Playtester() as tester:
        tester.begin(plan)
        while not (reports := tester.collect()):
            if sys.stderr.isatty():
                print(f"{tester.progress:4.0%}", end="\r", file=sys.stderr)
            tester.wait()
    report: Report = reports[0]
    return report


def _as_json(report: Report, *, logs: bool) -> dict[str, object]:
    rankings = {
        kind: [
            {
                "id": key,
                "name": name,
                "score": round(estimate.score, 2),
                "interval": [round(end, 2) for end in estimate.interval()],
                "parties": len(estimate.gains),
            }
            for key, name, estimate in ranking
        ]
        for kind, ranking in report.rankings.items()
    }
    found = {"rankings": rankings, "findings": [each.sentence for each in report.findings]}
    fights = {"logs": [e.fight() if e.fight else [] for e in report.findings]} if logs else {}
    return {**found, **fights, "level": report.plan.level, "summary": report.summary}


def _lines(report: Report, *, logs: bool) -> Iterator[str]:
    yield from (report.title, report.summary)
    for heading, findings in groupby(report.findings, lambda each: each.heading):
        yield f"\n{heading}"
        for each in findings:
            yield f"  {each.sentence}"
            yield from (f"      {line}" for line in (each.fight() if logs and each.fight else ()))
    for kind, ranking in report.rankings.items():
        yield f"\n{report.name_of_kind(kind)}"
        width = max(len(each.name) for each in ranking)
        for _, name, estimate in ranking:
            parties = counted(len(estimate.gains), "party", "parties")
            yield f"  {name:{width}}  {estimate!s:20} {parties}"
    if report.rankings:
        yield f"\n{HOW_TO_READ}"
