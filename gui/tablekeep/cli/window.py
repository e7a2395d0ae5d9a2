"""tablekeep [FILE…]"""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from tablekeep import startup
from tablekeep.cli import SUBCOMMANDS
from tablekeep.cli.display import prepare_for_window
from tablekeep_rules.errors import TablekeepError


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    parser.usage = "tablekeep [FILE ...]\n       tablekeep COMMAND ..."
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a file to open")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    options = parser.parse_intermixed_args(arguments)
    if options.version:
        from importlib.metadata import version

        print("Tablekeep", version("tablekeep"))
        return 0
    try:
        return _open(options.files)
    except Exception as error:
        if _has_no_terminal():
            prepare_for_window(str(error))
            from tablekeep.shell.failed_start import show_failed_start

            show_failed_start(error)
            return 1
        raise


def _has_no_terminal() -> bool:
    """Returns whether the program was started from the desktop, where nobody sees its output."""
    if sys.stderr is None:
        return True
    return hasattr(sys, "frozen") and sys.platform != "win32" and "TERM" not in os.environ


def _open(files: list[Path]) -> int:
    commands = ", ".join(SUBCOMMANDS)
    for file in files:
        if not file.exists():
            raise TablekeepError(f"“{file}” is neither a file nor one of the commands {commands}.")
    prepare_for_window(f"These commands need none: {commands}. See tablekeep --help.")
    startup.import_rules()

    from tablekeep.app import run_window

    return run_window(files)
