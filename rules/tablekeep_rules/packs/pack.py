"""A homebrew pack: a header that names its game, and then its entries."""

from __future__ import annotations

from functools import cached_property

from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.limits import MAX_PACK_ENTRIES
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.game_pack import GamePack, built_in_ids, game_named, game_pack
from tablekeep_rules.packs.loading import format_mistakes
from tablekeep_rules.packs.mistakes import Mistake, likely
from tablekeep_rules.packs.source import EntrySource, split, split_pack

HEADER_FIELDS = ("name", "game", "format", "about")


class Pack:
    """A pack's parsed file. With a mistake in its header it has no `system`, and is not used."""

    def __init__(self, file: PackFile) -> None:
        self.file = file
        self.id = file.id
        self.file_name = file.file_name or f"{file.id}.toml"
        faults: list[Mistake] = []
        try:
            text = file.data.decode("utf-8-sig")
            # Looking for one letter is many times as quick as looking for two.
            self.text = text.replace("\r\n", "\n") if "\r" in text else text
        except UnicodeDecodeError:
            self.text = ""
            faults.append(Mistake((), "This is not UTF-8 text", "Save it again as UTF-8."))
        head, *self.entry_sources = split_pack(file, self.text)
        self.head = head.text
        if isinstance(header := head.tables, Mistake):
            faults.append(header._replace(line=head.line_of(())))
        self.header = {} if isinstance(header, Mistake) else header
        self.name = str(self.header.get("name") or self.id)
        self._game = _game_named(str(self.header.get("game", "")))
        faults = faults or self._header_mistakes()
        self.mistakes = [fault._replace(file=self.file_name) for fault in faults]
        self.system = "" if any(fault.disables for fault in faults) else self._game

    def _header_mistakes(self) -> list[Mistake]:
        found = [
            Mistake(
                (key,),
                f"“{key}” is not part of a pack’s header, and is ignored",
                likely(key, HEADER_FIELDS, "Give each entry a heading such as [[ability]]."),
                disables=False,
            )
            for key in self.header
            if key not in HEADER_FIELDS
        ]
        if not self._game:
            remedy = 'Begin the file with game = "…" and the id of its game in the quotes.'
            found.append(Mistake(("game",), "The pack names no game", remedy))
        found += format_mistakes(self.header, "pack")
        if len(self.entry_sources) > MAX_PACK_ENTRIES:
            problem = f"The pack has more than {MAX_PACK_ENTRIES:,} entries"
            found.append(Mistake((), problem, "Split it in two."))
        return found

    @cached_property
    def _by_key(self) -> dict[tuple[str, int], EntrySource]:
        return {source.key: source for source in self.entry_sources}

    def find(self, key: tuple[str, int]) -> EntrySource | None:
        return self._by_key.get(key)


class GameAsPack(Pack):
    """A game of the user's own, whose entries are then edited as those of any pack are."""

    def __init__(self, game: GamePack) -> None:
        assert game.file
        self.file, self.file_name = game.file, game.file.file_name or f"{game.id}.toml"
        self.id = self.system = game.id
        self.name, self.mistakes = game.name, []
        self.text = game.file.text.replace("\r\n", "\n")
        first_line = 1 + game.file.lines_left_out
        head, *self.entry_sources = split(self.text, Game.model_fields, first_line)
        self.head = head.text


def _game_named(name: str) -> str:
    """Returns the id that a header means. A built-in game may also be given by its name."""
    if name in built_in_ids():
        return name
    built_in = (game_pack(game_id, None) for game_id in built_in_ids())
    return game_named(name, built_in) or id_of(name)
