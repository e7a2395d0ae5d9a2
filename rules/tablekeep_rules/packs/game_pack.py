"""One game as it comes: a built-in folder, or a file of the user's own."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from pydantic import ValidationError

from tablekeep_resources import GAMES
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.packs.cached_content import cached_content, cached_toml, read_toml
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.fields import explained
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.loading import LoadedGame, built_in_text, read_built_in, read_game
from tablekeep_rules.packs.look import GameLook
from tablekeep_rules.packs.mistakes import Mistake, id_meant, likely


@cache
def built_in_ids() -> tuple[str, ...]:
    """Returns the ids of the games that come with Tablekeep, which are their folders' names."""
    folders = (path.parent.parent for path in GAMES.glob("*/rules/game.toml"))
    return tuple(folder.name for folder in folders if folder.name != "common")


class GamePack:
    """A game's rules, read when first needed. Its name needs only its opening lines."""

    def __init__(self, game_id: str, file: GameFile | None = None) -> None:
        self.id = game_id
        self.file = file
        self.is_built_in = file is None and game_id in built_in_ids()

    def __reduce__(self) -> tuple[object, ...]:
        """Sends a worker process the file and what has been read of it, to spare it the work."""
        return game_pack, (self.id, self.file), vars(self).get("_content")

    def __setstate__(self, content: tuple[Game, dict[str, Entry]]) -> None:
        vars(self).setdefault("_content", content)

    @cached_property
    def _text(self) -> str:
        if self.file is None:
            return ""
        # The blank lines keep the line numbers in messages true to the file on disk.
        return "\n" * self.file.lines_left_out + self.file.text.replace("\r\n", "\n")

    @cached_property
    def _header(self) -> dict[str, Any]:
        text = self._read("rules/game.toml") if self.is_built_in else self._text
        head = text.partition("\n[")[0].rstrip()
        try:
            return cached_toml(f"header {self.id}", head) if self.is_built_in else read_toml(head)
        except (ValueError, RecursionError):
            return {}

    @property
    def name(self) -> str:
        return str(self._header.get("name") or self.id)

    @property
    def short(self) -> str:
        return str(self._header.get("short") or self.name)

    @property
    def about(self) -> str:
        return str(self._header.get("about", ""))

    @cached_property
    def look(self) -> GameLook:
        """Returns the look. A built-in game's is read apart, so that its card does not load it."""
        if self.is_built_in:
            text = self._read("rules/look.toml")
            return cached_content(
                f"look {self.id}", text, lambda: GameLook.model_validate(read_toml(text)["look"])
            )
        return self.game.look

    @cached_property
    def _loaded(self) -> LoadedGame:
        if self.is_built_in:
            return read_built_in(self.id)
        if self.file is None:
            return read_game(f"name = {json.dumps(self.id, ensure_ascii=False)}")
        from tablekeep_rules.packs.checking import checked_game

        return checked_game(self._text, self.file.file_name or f"{self.id}.toml")

    @cached_property
    def _content(self) -> tuple[Game, dict[str, Entry]]:
        def read() -> tuple[Game, dict[str, Entry]]:
            return self._loaded.game, self._loaded.entries

        if not self.is_built_in:
            return read()
        text = built_in_text("common") + built_in_text(self.id, rulings=False)
        return cached_content(f"game {self.id}", text, read)

    @property
    def game(self) -> Game:
        return self._content[0]

    @property
    def entries(self) -> dict[str, Entry]:
        return self._content[1]

    @cached_property
    def rulings(self) -> list[Entry]:
        if not self.is_built_in:
            return self._loaded.rulings
        text = self._read("rules/rulings.toml")
        return cached_content(f"rulings {self.id}", text, lambda: read_game(text).rulings)

    @property
    def foes(self) -> dict[str, Foe]:
        """The game's own bestiary by id, from weak to strong."""
        return self._bestiary[0]

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """All that is wrong with a game of the user's own. Tests vouch for the built-in ones."""
        return self._loaded.mistakes + self._bestiary[1] if self.file else []

    @cached_property
    def obstacle(self) -> str:
        """Says why the game cannot be played at all, or is empty if it can.

        Most mistakes only disable the part that they are in. This is a game that is not here,
        or whose own tables cannot be read.
        """
        if self.file is None:
            missing = f"The game “{self.id}” is not in your library. Import its file."
            return "" if self.is_built_in else missing
        if not self._text.strip():
            return f"The file of the game “{self.id}” is empty."
        unreadable = (m for m in self.mistakes if not m.entry and m.path in ((), ("format",)))
        return next((f"The game “{self.name}” cannot be read. {each}" for each in unreadable), "")

    @cached_property
    def _bestiary(self) -> tuple[dict[str, Foe], list[Mistake]]:
        built_in = self._table("bestiary.toml").get("foe", ()) if self.is_built_in else None
        foes, mistakes = {}, list[Mistake]()
        for block in self._loaded.foes if built_in is None else built_in:
            name = str(block.get("name", ""))
            try:
                foe = Foe.model_validate({"id": self.id_for(name), **block, "system": self.id})
            except ValidationError as error:
                found = (explained(each, block) for each in error.errors())
                file_name = self._loaded.file_name
                mistakes += [each._replace(file=file_name, entry=name or "Foe") for each in found]
            else:
                foes[foe.id] = foe
                mistakes += self._unknown_values(foe) if self.file else ()
        return foes, mistakes

    def _unknown_values(self, foe: Foe) -> Iterator[Mistake]:
        names = {key: spec.name for key, spec in self.game.values.items()}
        for key in (key for key in foe.values if key not in names):
            problem, remedy = f"“{key}” is not a value in this game", id_meant(key, names)
            remedy = remedy or likely(key, names)
            yield Mistake(("values", key), problem, remedy, False, self._loaded.file_name, foe.name)

    def foe_called(self, name: str) -> Foe | None:
        """Returns the foe of the game's own bestiary that has this id or name."""
        named = (each for each in self.foes.values() if each.name == name)
        return self.foes.get(self.id_for(name)) or next(named, None)

    def id_for(self, name: str) -> str:
        """Returns the id of a foe or a sample that comes with the game."""
        return f"{self.id}-{id_of(name)}"

    def whole_text(self) -> str:
        """Returns the game as one file, with its comments and its bestiary."""
        if self.is_built_in:
            return f"{built_in_text(self.id)}\n{self._read('bestiary.toml')}"
        return self._text.lstrip()

    def _read(self, file_name: str) -> str:
        path = GAMES / self.id / file_name
        return path.read_text("utf-8") if path.exists() else ""

    def _table(self, file_name: str) -> dict[str, Any]:
        return read_toml(self._read(file_name))


def game_named(name: str, games: Iterable[GamePack]) -> str:
    """Returns the id of the game with this id, name or short name, or else ""."""
    games = list(games)
    spellings = [(game.id, game) for game in games]
    spellings += [(each, game) for game in games for each in (game.name, game.short)]
    wanted = id_of(name).replace("-", "")
    return next((game.id for each, game in spellings if id_of(each).replace("-", "") == wanted), "")


def game_pack(game_id: str, file: GameFile | None) -> GamePack:
    """Returns the same object for the same file, so that a game is read once."""
    return _shared(game_id, file, file and (file.file_name, file.lines_left_out))


@lru_cache(maxsize=64)
def _shared(game_id: str, file: GameFile | None, _place: object) -> GamePack:
    """Caches a game. Equal files in two places are told apart, since mistakes name the place."""
    return GamePack(game_id, file)
