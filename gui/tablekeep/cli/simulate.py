"""tablekeep simulate FILE… [--fights N] [--seed N] [--json]"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tablekeep.cli.common import add_system
from tablekeep_rules.simulation.workers import MOST_FIGHTS, Workers, cores

# A process pays for its start only if it gets this many fights. A verdict takes about 600.
_FIGHTS_FOR_A_WORKER, _LIKELY_FIGHTS = 150, 600


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    options = _options(parser, arguments)
    paying = (options.fights or _LIKELY_FIGHTS) // _FIGHTS_FOR_A_WORKER
    with Workers(min(cores() - 1, paying) if options.log is None else 0) as workers:
        if workers.size:
            workers.start()
        # The workers import the rules while this process does.
        from tablekeep.cli.verdict import print_verdict
        from tablekeep.shell.preferences import cache_folder
        from tablekeep_rules import cache

        with cache.kept_in(cache_folder()):
            print_verdict(options, workers)
    return 0


def _options(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="encounters, characters or foes")
    add("--fights", type=int, metavar="N", help="play this many, in place of stopping at ±3 points")
    add("--seed", type=int, default=1, metavar="N", help="the same seed gives the same result")
    add_system(parser)
    add("--rested", action="store_true", help="start the party rested")
    add(
        "--rest-after",
        type=int,
        action="append",
        default=[],
        metavar="N",
        help="of several encounters, rest for a night after the Nth",
    )
    add("--focus", action="store_true", help="foes pick their targets as the party does")
    add("--log", type=int, metavar="N", help="print the log of that one fight instead")
    add("--json", action="store_true", help="print the result for programs to read")
    options = parser.parse_intermixed_args(arguments)
    if options.fights is not None and not 1 <= options.fights <= MOST_FIGHTS:
        parser.error(f"--fights takes a number from 1 to {MOST_FIGHTS:,}")
    return options
