"""Reads the text of a game, whether it is built in or a user's own. Nothing here raises."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache
from typing import Any

from pydantic import ValidationError

from tablekeep_resources import GAMES
from tablekeep_rules.dice.formula import VOUCHED_FOR
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.fields import Fields, explained, parts_of, read_fields
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.kinds import GENERAL_KINDS
from tablekeep_rules.packs.mistakes import Mistake, Path, likely
from tablekeep_rules.packs.source import EntrySource, depth_in, followed, split

FORMAT = 1
# Other words for the headings that every game has.
_ALSO_CALLED = {
    "class": ("calling", "career", "profession", "role", "job", "playbook", "archetype"),
    "item": ("weapon", "armor", "armour", "gear", "equipment"),
    "ability": ("spell", "feat", "talent", "power", "move"),
    "foe": ("monster", "enemy", "creature", "npc"),
}


class LoadedGame:
    """A game with its entries and foes, less whatever its `mistakes` disable."""

    def __init__(self, text: str, file_name: str, beneath: LoadedGame | None) -> None:
        self.file_name = file_name
        self.mistakes: list[Mistake] = []
        self._beneath: Fields = beneath.tables if beneath else {}
        self.tables: Fields = {}
        # Where each table in `tables` was written, by the identity of the table.
        self._origins: dict[int, tuple[EntrySource, Path, object]] = {}
        self._header, *sources = split(text, Game.model_fields)
        self._parts = [each for each in sources if each.kind in Game.model_fields]
        for source in (self._header, *self._parts):
            self._add_tables(source)
        self.game = self._validated()
        self.entries: dict[str, Entry] = dict(beneath.entries) if beneath else {}
        self.rulings: list[Entry] = []
        # The [[foe]] tables, which the bestiary reads.
        self.foes: list[Fields] = []
        self.sources: dict[str, EntrySource] = {}
        for source in sources:
            if source.kind not in Game.model_fields:
                self._add_entry(source)

    def _add_tables(self, source: EntrySource) -> None:
        if isinstance(parsed := source.tables, Mistake):
            self.mistakes.append(parsed._replace(file=self.file_name, line=source.line_of(())))
            # A table such as [values] has a line for each member, so the others may be saved.
            source = source.without_line(parsed.line)
            parsed = source.tables
            if isinstance(parsed, Mistake) or source.text.lstrip().startswith("[["):
                return
        tables = {key: deepcopy(parsed[key]) for key in parsed if key != "format"}
        for path, part in parts_of(tables):
            if isinstance(part, dict):
                self._origins[id(part)] = source, path, part
        self.tables = merged(self.tables, tables)
        self.report(format_mistakes(parsed, "game"))

    def _read_entry(self, source: EntrySource) -> Entry | list[Mistake]:
        if source.kind not in (kinds := [*GENERAL_KINDS, *self.game.kinds, "foe"]):
            remedy = f"Declare it with [kinds.{source.kind}], or use another heading."
            remedy = likely(source.kind, [*kinds, *Game.model_fields], remedy)
            for usual, words in _ALSO_CALLED.items():
                if source.kind.removesuffix("s") in words:
                    remedy = f"Write [[{usual}]], or declare it with [kinds.{source.kind}]."
            return [Mistake((), f"“{source.kind}” is not a heading of this game", remedy)]
        if isinstance(fields := source.written, Mistake):
            return [fields]
        return read_fields(source.kind, fields | {"id": source.id, "pack": ""}, self.game)

    def _add_entry(self, source: EntrySource) -> None:
        if source.kind == "foe" and isinstance(block := source.fields(), dict):
            self.foes.append(block)
        elif isinstance(entry := self._read_entry(source), list):
            self.mistakes += [source.placed(mistake, self.file_name) for mistake in entry]
            self.sources.setdefault(source.id, source)
        elif entry.kind == "ruling":
            self.rulings.append(entry)
        elif earlier := self.sources.get(entry.id):
            problem = f"“{entry.id}” is also the id of the entry on line {earlier.line}"
            mistake = Mistake(("id",), problem, f'Add id = "{entry.id}-2", or delete one.')
            self.mistakes.append(source.placed(mistake, self.file_name))
        else:
            self.entries[entry.id], self.sources[entry.id] = entry, source

    def _validated(self, *, report: bool = True) -> Game:
        """Returns the game that the tables declare, leaving out each part that does not fit."""
        while True:
            tables = {"name": "Unnamed game"} | merged(self.tables, self._beneath)
            try:
                return Game.model_validate({"short": str(tables["name"])} | tables)
            except ValidationError as error:
                found = [explained(each, tables) for each in error.errors()]
            if report:
                # A field that went with a line of bad TOML is not reported again as missing.
                written = [each for each in found if depth_in(tables, each.path) == len(each.path)]
                self.report(written if self.mistakes else found)
            # What goes wrong after this follows from leaving those parts out.
            report = False
            if not self._leave_out(mistake.path for mistake in found):
                assert self.tables, found
                self.tables = {}

    def disable(self, mistakes: Iterable[Mistake]) -> bool:
        """Leaves out the parts of the game that the mistakes are in. Returns whether any went."""
        if changed := self._leave_out(each.path for each in mistakes if each.disables):
            self.game = self._validated(report=False)
        return changed

    def _leave_out(self, paths: Iterable[Path]) -> bool:
        """Removes the innermost list item on each path, and otherwise the field that it ends at.

        A step or a block goes whole, since without its condition it would do something else.
        """
        doomed: dict[Path, Any] = {}
        for path in paths:
            path = path[: depth_in(self.tables, path)]
            items = [nth for nth, step in enumerate(path, 1) if isinstance(step, int)]
            if path := path[: max(items, default=len(path))]:
                doomed[path] = followed(self.tables, path[:-1])[-1]
        # Later items of a list go first, so that the earlier ones keep their places.
        for path in sorted(doomed, key=lambda path: -path[-1] if isinstance(path[-1], int) else 0):
            del doomed[path][path[-1]]
        return bool(doomed)

    def report(self, mistakes: Iterable[Mistake]) -> None:
        """Records mistakes in the game's own parts, each with its file and line."""
        for mistake in mistakes:
            line = next(self._lines_of(mistake.path), 0)
            self.mistakes.append(mistake._replace(file=self.file_name, line=line))

    def _lines_of(self, path: Path) -> Iterator[int]:
        """Yields the lines that the path may be written on, the likeliest first."""
        for depth, part in reversed(list(enumerate(followed(self.tables, path)))):
            if origin := self._origins.get(id(part)):
                yield origin[0].line_of((*origin[1], *path[depth:]))
        sources = (self._header, *self._parts)
        best = max(sources, key=lambda source: depth_in(source.tables, path))
        if depth_in(best.tables, path):
            yield best.line_of(path)


def read_game(text: str, file_name: str = "") -> LoadedGame:
    """Returns a game on top of the rules that all games share, without checking its names."""
    return LoadedGame(text, file_name, _common())


def read_built_in(game_id: str) -> LoadedGame:
    """Returns a built-in game without its rulings. A formula is parsed when it is first used."""
    token = VOUCHED_FOR.set(True)
    try:
        loaded = read_game(built_in_text(game_id, rulings=False), game_id)
    finally:
        VOUCHED_FOR.reset(token)
    assert not loaded.mistakes, "\n".join(map(str, loaded.mistakes))
    return loaded


@cache
def _common() -> LoadedGame:
    return LoadedGame(built_in_text("common"), "", None)


def built_in_text(folder: str, *, rulings: bool = True) -> str:
    """Returns the files of a built-in game joined into one. Play never needs its rulings."""
    paths = sorted((GAMES / folder / "rules").glob("*.toml"), key=lambda p: (p.stem != "game", p))
    return "\n".join(p.read_text("utf-8") for p in paths if rulings or p.stem != "rulings")


def is_game(text: str) -> bool:
    """Returns whether the text declares a game, and is not homebrew for one."""
    header, *sources = split(text, Game.model_fields)
    keys = {*header.tables} if isinstance(header.tables, dict) else set()
    keys |= {each.kind for each in sources}
    return "game" not in keys and bool(keys & Game.model_fields.keys() - {"name", "about"})


def format_mistakes(header: Fields, what: str) -> list[Mistake]:
    """Returns a mistake if a game or a pack says that it is in a format other than this one."""
    if str(header.get("format", FORMAT)) == str(FORMAT):
        return []
    problem = f"The {what} is in a newer format than this Tablekeep reads"
    return [Mistake(("format",), problem, "Update Tablekeep.")]


def merged(first: Fields, second: Fields) -> Fields:
    """Returns two TOML documents as one: tables merge, lists join, and otherwise the first wins."""
    both = second | first
    for key in first.keys() & second.keys():
        if isinstance(first[key], dict) and isinstance(second[key], dict):
            both[key] = merged(first[key], second[key])
        elif isinstance(first[key], list) and isinstance(second[key], list):
            both[key] = first[key] + second[key]
    return {key: both[key] for key in (*first, *second)}
