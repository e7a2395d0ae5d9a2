"""The command line. Each subcommand is a module here with `run(parser, arguments) -> int`."""

from __future__ import annotations

import io
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from typing import NoReturn

from tablekeep import startup
from tablekeep_rules.errors import TablekeepError

SUBCOMMANDS = {
    "show": "Print the sheets of characters and foes.",
    "lookup": "Search the abilities, items and rules.",
    "import": "Add characters, foes and more to the library.",
    "export": "Write a character of the library to a file.",
    "pdf": "Write sheets, cards or a GM's page as a PDF.",
    "simulate": "Play an encounter many times, and say how it goes.",
    "playtest": "Rank a game's classes, races and abilities by simulated strength.",
    "random": "Print the file of a random character.",
    "new-game": "Start a game of your own, as a copy of another.",
    "check": "Name every mistake in a game or a pack.",
    "roll": "Roll dice.",
    "odds": "Print the exact odds of a roll.",
}

_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class _Parser(ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(prog, description=description, formatter_class=RawDescriptionHelpFormatter)

    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    startup.begin()
    if getattr(sys, "frozen", False):
        # A bundle's worker processes start here too. Only a bundle pays for the import.
        import multiprocessing

        multiprocessing.freeze_support()
    _write_utf8()
    try:
        status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        print(end="", flush=True)
    except BrokenPipeError:
        # Python would complain once more when it flushed the stream at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (TablekeepError, OSError) as error:
        print(f"tablekeep: {_sentence(error)}", file=sys.stderr)
        return _FAILED
    return status


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if arguments and arguments[0] in SUBCOMMANDS:
        name = arguments.pop(0)
        parser = _Parser(f"tablekeep {name}", SUBCOMMANDS[name])
    else:
        name = ""
        parser = _Parser("tablekeep", "Open the window, with any files given.")
        parser.epilog = "commands, which need no display and each have a --help:\n" + "\n".join(
            f"  {each:10}{summary}" for each, summary in SUBCOMMANDS.items()
        )
    return _load(name)(parser, arguments)


def _load(name: str) -> Callable[[ArgumentParser, list[str]], int]:
    """Imports the one subcommand that is wanted, since the others would slow it."""
    match name:
        case "show":
            from tablekeep.cli.show import run
        case "lookup":
            from tablekeep.cli.lookup import run
        case "import":
            from tablekeep.cli.import_files import run
        case "export":
            from tablekeep.cli.export import run
        case "pdf":
            from tablekeep.cli.pdf import run
        case "simulate":
            from tablekeep.cli.simulate import run
        case "playtest":
            from tablekeep.cli.playtest import run
        case "random":
            from tablekeep.cli.random_character import run
        case "new-game":
            from tablekeep.cli.new_game import run
        case "check":
            from tablekeep.cli.check import run
        case "roll":
            from tablekeep.cli.roll import run
        case "odds":
            from tablekeep.cli.odds import run
        case _:
            from tablekeep.cli.window import run
    return run


def _write_utf8() -> None:
    """Makes the output UTF-8, since Windows writes to pipes in a code page with few letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _sentence(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())
