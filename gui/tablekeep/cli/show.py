"""tablekeep show FILE... [--json] [--system S]"""

import re
import shutil
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from tablekeep.cli.common import add_system, print_json, users_library
from tablekeep.printing.surroundings import InFiles
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.character.profile import Source
from tablekeep_rules.document import Document
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.reading import read_files
from tablekeep_rules.prep.campaign import Encounter
from tablekeep_rules.views.data import as_data
from tablekeep_rules.views.markdown import markdown
from tablekeep_rules.views.outline import outline, subtitle
from tablekeep_rules.views.sheet import Sheet

# A terminal would obey these.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the numbers for a script")
    form.add_argument("--markdown", action="store_true", help="print it for a chat")
    add_system(parser)
    options = parser.parse_intermixed_args(arguments)
    sheets = list(_sheets(read_files(options.files, options.system)))
    if not sheets:
        names = ", ".join(path.name for path in options.files)
        raise TablekeepError(f"There is no character or foe in {names}.")
    if options.json:
        print_json([as_data(sheet) for sheet in sheets])
    else:
        text = "\n".join(map(markdown if options.markdown else _plain, sheets))
        print(_CONTROLS.sub(" ", text), end="")
    return 0


def _sheets(documents: list[Document]) -> Iterator[Sheet]:
    surroundings = InFiles(documents, users_library())
    for document in documents:
        for source in _sources(document):
            yield Sheet.of(source, surroundings.rulebook_for(document))


def _sources(document: Document) -> list[Source]:
    if isinstance(document, Encounter):
        return [group.foe.changed(count=group.count) for group in document.groups]
    return [document] if isinstance(document, Character | Foe) else []


def _plain(sheet: Sheet) -> str:
    width = min(shutil.get_terminal_size().columns, 100)
    lines = [sheet.who.name, subtitle(sheet)]
    for title, facts, inline in outline(sheet):
        if inline:
            # No-break spaces keep each number on a line with its name.
            pairs = (f"{name} {text}".replace(" ", "\xa0") for name, text in facts)
            lines += [line.replace("\xa0", " ") for line in textwrap.wrap("   ".join(pairs), width)]
            continue
        lines += ["", title] if title else []
        for fact in facts:
            said = ": ".join(filter(None, fact))
            lines += textwrap.wrap(said, width, initial_indent="  ", subsequent_indent="    ")
    return "\n".join(lines) + "\n"
