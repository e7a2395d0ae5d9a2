"""tablekeep pdf FILE… -o OUT [--paper a4|letter] [--cards] [--fillable] [--for-players]"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from tablekeep import startup
from tablekeep.cli.common import add_system, game_named, read_given, users_library
from tablekeep.cli.display import prepare_to_draw
from tablekeep.printing.context import InFiles
from tablekeep.printing.options import PAPERS, Kind, Options, usual_paper
from tablekeep.shell.preferences import cache_folder, settings_folder
from tablekeep_rules import cache
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache

if TYPE_CHECKING:
    from tablekeep.printing.job import Printout
    from tablekeep_rules.work import Work

_ONLY_HANDOUTS = "The players get only read-aloud text and handouts. --unmarked adds the rest."


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    given = _parsed(parser, arguments)
    if given.output.suffix.lower() != ".pdf" and _holds_something_else(given.output):
        raise TablekeepError(f"The PDF would replace “{given.output}”. Give it another name.")
    is_booklet = any(each.suffix.lower() == ".md" for each in given.files)
    if is_booklet and given.cards:
        parser.error("a page has no cards")
    if given.for_players and not is_booklet:
        parser.error("--for-players is for pages, such as PAGE.md")
    if given.unmarked and not given.for_players:
        parser.error("--unmarked goes with --for-players")
    startup.import_sheets()
    with cache.kept_in(cache_folder()) if settings_folder().is_dir() else nullcontext():
        _write(given, (_booklet if is_booklet else _documents)(given, users_library()))
    return 0


def _write(given: Namespace, compose: Callable[[Options], Work[Printout]]) -> None:
    from PySide6.QtGui import QGuiApplication

    from tablekeep.printing.pdf import write_pdf
    from tablekeep_rules.work import finished

    # Fonts need an application to exist.
    _application = QGuiApplication.instance() or QGuiApplication(["tablekeep"])
    options = Options(
        paper=given.paper or usual_paper(), colour=not given.ink_saving, fillable=given.fillable
    )
    printout = finished(compose(options))
    finished(write_pdf(printout, given.output))
    if printout.warning:
        print(f"tablekeep: {printout.warning}", file=sys.stderr)


def _documents(given: Namespace, library: Library) -> Callable[[Options], Work[Printout]]:
    kind: Kind = "cards" if given.cards else "sheets"
    if system := given.blank or given.reference:
        kind = "blank" if given.blank else "reference"
        documents: list[Document] = [Character(system=system, levels=())]
        rulebooks = RulebookCache(library)
    else:
        documents, rulebooks = read_given(given.files, given.system, library)
    prepare_to_draw()

    from tablekeep.printing.job import compose

    context = InFiles(documents, library, rulebooks)
    four_up = kind != "blank" if given.four_up is None else given.four_up
    return lambda options: compose(documents, context, options._replace(kind=kind, four_up=four_up))


def _booklet(given: Namespace, library: Library) -> Callable[[Options], Work[Printout]]:
    from tablekeep.cli.pdf_pages import booklet_of

    booklet, targets = booklet_of(given.files, given.system, library)
    if given.unmarked:
        booklet = booklet._replace(picks=lambda _: True)
    elif given.for_players:
        print(f"tablekeep: {_ONLY_HANDOUTS}", file=sys.stderr)
    prepare_to_draw()

    from tablekeep.printing.booklet import compose_booklet

    return lambda options: compose_booklet(
        booklet, targets, options._replace(kind="booklet", for_players=given.for_players)
    )


def _parsed(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="characters, foes, encounters, pages…")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="the PDF to write")
    add("--paper", type=str.lower, choices=PAPERS, help="as in Preferences, unless given")
    add("--fillable", action="store_true", help="make pools, uses and notes form fields")
    add("--ink-saving", action="store_true", help="black lines, with no colour or shading")
    add("--four-up", action=BooleanOptionalAction, help="level 0 or blank sheets, four to a page")
    add("--for-players", action="store_true", help="only a page’s read-aloud text and handouts")
    add("--unmarked", action="store_true", help="give the players all that is not marked secret")
    add_system(parser, "the game that a spreadsheet or a page is for")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind("--cards", action="store_true", help="ability cards in place of sheets")
    kind("--blank", type=game_named, metavar="GAME", help="an empty sheet, in place of files")
    kind(
        "--reference", type=game_named, metavar="GAME", help="the rules in brief, in place of files"
    )
    given = parser.parse_intermixed_args(arguments)
    if bool(given.files) == bool(given.blank or given.reference):
        parser.error("give either some files, or --blank or --reference with a game")
    return given


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) not in (b"%PDF", b"")
