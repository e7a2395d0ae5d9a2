"""tablekeep export NAME -o OUT"""

from argparse import ArgumentParser
from pathlib import Path

from tablekeep.cli.common import printable, users_library
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import with_games
from tablekeep_rules.exchange.sending import exported, with_henchmen
from tablekeep_rules.exchange.writing import as_json
from tablekeep_rules.library.atomic import write_export
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.entries import id_of


def run(parser: ArgumentParser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("name", metavar="NAME", help="the name or the id of a character in the library")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")
    options = parser.parse_intermixed_args(arguments)
    library = users_library()
    character = _named(options.name, library.documents(Character))
    rulebooks = RulebookCache(library)
    company = with_henchmen([character], library)
    leaving = [exported(each, library, rulebooks.for_member(each)) for each in company]
    write_export(options.output, as_json(list(with_games(leaving, rulebooks.games))))
    print(printable(f"Exported {character.shown_name} to {options.output}."))
    return 0


def _named(name: str, characters: list[Character]) -> Character:
    found = (
        [each for each in characters if name in (each.id, each.name)]
        or [each for each in characters if folded(each.name) == folded(name.strip())]
        or [each for each in characters if name and id_of(each.name) == name]
    )
    if not found:
        raise TablekeepError(f"The library has no character named “{printable(name)}”.")
    if len(found) > 1:
        ids = ", ".join(f"{each.id} ({each.system}, level {each.level})" for each in found)
        raise TablekeepError(printable(f"Several are named “{name}”. Give one’s id: {ids}."))
    return found[0]
