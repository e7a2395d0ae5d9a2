"""Plays what `tablekeep simulate` was given, and prints the result."""

import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterator

from tablekeep.cli.common import print_json, read_given, users_library
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.documents.campaign import RESTS
from tablekeep_rules.editing.prep.evenings import in_order
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.simulation.caveats import tactics_in_words
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay, Simulator
from tablekeep_rules.simulation.survey import Survey, survey
from tablekeep_rules.simulation.workers import Workers

_WIDTH = 88


def print_verdict(options: Namespace, workers: Workers) -> None:
    setup, found = _read(options)
    if options.log is not None:
        _print_log(Simulator(setup).replay(options.log), as_json=options.json)
        return
    workers.finish(played := Run(setup, options.fights), progress=_show_progress)
    if options.json:
        print_json(_fields(played, found))
    else:
        print("\n".join(_report(played, found)))


def _read(options: Namespace) -> tuple[Setup, Survey]:
    library = users_library()
    documents, rulebooks = read_given(options.files, options.system, library)
    try:
        setup = Setup.from_documents(documents, library, rulebooks.for_game)
        # Files come in the order that was typed, but one file's encounters have the GM's.
        given = setup.encounters if options.files[1:] else in_order(setup.encounters)
        if any(not 1 <= place < len(given) for place in options.rest_after):
            raise TablekeepError("--rest-after takes the number of an encounter before the last.")
        first, *later = (
            each.changed(rest_after="night") if place in options.rest_after else each
            for place, each in enumerate(given, 1)
        )
        setup = setup._replace(encounter=first, later=tuple(later), seed=options.seed)
        setup = setup._replace(rested=options.rested, foes_focus=options.focus)
        if setup.obstacle:
            raise TablekeepError(setup.obstacle)
        return setup, survey(setup)
    except TablekeepError as error:
        raise TablekeepError(f"{', '.join(f.name for f in options.files)}: {error}") from error


def _print_log(replay: Replay, *, as_json: bool) -> None:
    if as_json:
        print_json(replay._asdict())
    else:
        print(*replay.lines, replay.summary, sep="\n")


def _show_progress(run: Run) -> None:
    if sys.stderr.isatty():
        line = "" if run.done else f"{run.results.fights:,} fights so far"
        print(line.ljust(32), end="\r", file=sys.stderr, flush=True)


def _fields(run: Run, found: Survey) -> dict[str, object]:
    results = run.results
    return {
        "fights": results.fights,
        "party_wins": results.party_wins,
        "someone_dies": results.someone_dies,
        "mean_dead": results.share(results.dead),
        "mean_rounds": results.mean_rounds,
        "not_modelled": found.caveats.not_modelled,
        "verdict": results.verdict.word,
        "interval": results.interval,
        "stalemates": results.stalemates,
        "drops": [
            {"name": name, "chance": results.share(results.dropped[key])}
            for key, name in found.party.items()
        ],
        "encounters": [
            {"name": each.name, "party_wins": wins, "someone_dies": dies}
            for place, each in enumerate(run.setup.encounters)
            for wins, dies in [results.through(place)]
        ],
        "tactics": tactics_in_words(run.setup, run.plan, run.results),
        "used": {name: results.share(fights) for name, fights in sorted(results.used.items())},
        "rounds": dict(sorted(results.rounds.items())),
        "odds": [
            {
                "attacker": each.attacker,
                "defender": each.defender,
                "attack": each.attack,
                "hurts": each.hurts,
                "mean": each.mean,
            }
            for each in found.matchups
        ],
        "cannot_hurt": [
            {"attacker": each.attacker, "defender": each.defender}
            for each in found.matchups
            if each.cannot_hurt
        ],
        "never_chosen": found.caveats.never_chosen(results),
        "assumed": [found.caveats.targets, *found.caveats.assumed],
        "examples": dict(sorted(results.examples.items())),
    }


def _report(run: Run, found: Survey) -> Iterator[str]:
    results, encounters = run.results, run.setup.encounters
    many, one = ("evenings", "An evening") if run.setup.later else ("fights", "A fight")
    verdict, caveats = results.verdict, found.caveats
    without = caveats.absence
    yield f"{verdict.word}. {without and f'{without}: '}{verdict.meaning}\n"
    wins = f"{percent(results.party_wins)} of {results.fights:,} {many} ({results.likely_range})"
    yield f"The party wins {wins}. {one} lasts {results.mean_rounds:.1f} rounds on average."
    yield textwrap.fill(results.deaths, _WIDTH)
    yield from textwrap.wrap(tactics_in_words(run.setup, run.plan, results), _WIDTH)
    if results.stalemates:
        yield f"{percent(results.stalemates)} end in a stalemate."
    if run.setup.later:
        yield "\nBy the end of each encounter"
        stages = [
            (each.shown_name, *map(percent, results.through(place)), RESTS[each.rest_after])
            for place, each in enumerate(encounters)
        ]
        stages[-1] = (*stages[-1][:-1], "")
        yield from _table([("Encounter", "All won", "A death", "Then"), *stages])
    yield "\nChance to drop"
    yield from _table(
        [(name, percent(results.share(results.dropped[key]))) for key, name in found.party.items()]
    )
    yield "\nExact odds of a plain attack"
    heading = ("Attacker", "Defender", "Attack", "Hurts", "Damage", "Mean")
    rows = [(each.attacker, each.defender, each.attack, *each.figures) for each in found.matchups]
    yield from _table([heading, *rows])
    yield "\nAssumed"
    for sentence in (caveats.targets, *caveats.assumed):
        yield textwrap.fill(sentence, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
    lists = {"Not modelled": caveats.not_modelled, "Never chosen": caveats.never_chosen(results)}
    for title, names in lists.items():
        if names:
            yield "\n" + textwrap.fill(f"{title}: {'; '.join(names)}", _WIDTH)
    examples = ", ".join(f"--log {n} is a {kind}" for kind, n in sorted(results.examples.items()))
    yield f"\nTo read one fight: {examples}."


def _table(rows: list[tuple[str, ...]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
