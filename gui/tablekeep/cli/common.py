"""What several subcommands share. It imports the rules only as they are needed."""

from __future__ import annotations

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tablekeep_rules.errors import TablekeepError

if TYPE_CHECKING:
    from tablekeep_rules.documents.document import Document
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.library.rulebook_cache import RulebookCache


def users_library() -> Library:
    """Returns the library that the window uses."""
    from tablekeep.shell.preferences import LIBRARY, Preferences, library_is_fixed
    from tablekeep_rules.library.library import Library

    preferences = Preferences()
    chosen = bool(preferences[LIBRARY]) and not library_is_fixed()
    return Library(preferences.library_folder, expected=chosen)


def game_named(name: str) -> str:
    """Returns the id of a built-in game or one of the user's own, as an argument's `type`."""
    from tablekeep_rules.library.rulebook_cache import RulebookCache

    games = RulebookCache(users_library()).games
    if not (game_id := games.named(name)):
        raise ArgumentTypeError(f"invalid choice: “{name}” (choose from {', '.join(games.ids)})")
    if obstacle := games[game_id].obstacle:
        raise TablekeepError(obstacle)
    return game_id


def add_system(parser: ArgumentParser, meaning: str = "the game that a spreadsheet is for") -> None:
    parser.add_argument("--system", type=game_named, metavar="GAME", help=meaning)


def read_given(
    files: Sequence[Path], system: str | None, library: Library
) -> tuple[list[Document], RulebookCache]:
    """Returns the documents in these files, and their rules, with any game that came along."""
    from tablekeep_rules.exchange.detect_format import documents_in, unpack_all
    from tablekeep_rules.exchange.parsed_file import games_in
    from tablekeep_rules.library.rulebook_cache import RulebookCache

    parsed_files = unpack_all(files, system, RulebookCache(library).games)
    documents = documents_in(parsed_files)
    rulebooks = RulebookCache(library, games_in(parsed_files))
    for document in documents:
        if obstacle := rulebooks.games[document.system].obstacle:
            raise TablekeepError(f"{document.shown_name} needs its game. {obstacle}")
    for doubt in (doubt for each in parsed_files for doubt in each.doubts):
        print(printable(doubt), file=sys.stderr)
    return documents, rulebooks


def printable(text: str) -> str:
    """Returns text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def print_json(value: object) -> None:
    """Prints only ASCII, since PowerShell reads a pipe in its own code page."""
    print(json.dumps(value, indent=2))
