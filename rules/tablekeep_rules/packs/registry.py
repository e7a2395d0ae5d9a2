"""The games that there are: the built-in ones, and the user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.packs.game_pack import GamePack, built_in_ids, game_named, game_pack
from tablekeep_rules.packs.rulebook import Rulebook, standard_of


class Games:
    """A registry of games. It lists the built-in ones first, and each group in order of name."""

    def __init__(self, files: Iterable[GameFile] = ()) -> None:
        self.files = {file.id: file for file in files}

    @cached_property
    def _listed(self) -> dict[str, GamePack]:
        own = (file.id for file in self.files.values() if not file.copy_of)
        games = [self[game_id] for game_id in (*built_in_ids(), *own)]
        games.sort(key=lambda game: (not game.is_built_in, game.name.casefold()))
        return {game.id: game for game in games}

    def __iter__(self) -> Iterator[GamePack]:
        return iter(self._listed.values())

    def __contains__(self, game_id: object) -> bool:
        return game_id in built_in_ids() or game_id in self.files

    def __getitem__(self, game_id: str) -> GamePack:
        """Never raises: a game that is not here comes back empty, with an `obstacle`."""
        return game_pack(game_id, None if game_id in built_in_ids() else self.files.get(game_id))

    @property
    def ids(self) -> list[str]:
        return list(self._listed)

    def named(self, name: str) -> str:
        """Returns the id of the game with this id, name or short name, or else ""."""
        return name if name in self else game_named(name, self)

    def playable(self) -> list[GamePack]:
        """Returns the games that have no mistake to stop them, which reads the user's own."""
        return [game for game in self if not game.obstacle]

    def rulebook(self, game_id: str) -> Rulebook:
        """Returns the game's rules with no homebrew and no house rules."""
        return standard_of(self[game_id])

    def tone_of(self, item: object) -> str:
        """Returns a character's own colour, or else its game's, as widgets take it."""
        if isinstance(item, Character) and item.colours:
            return item.tone
        game_id = getattr(item, "system", "")
        return self[game_id].look.tone if game_id in self else "accent"

    def including(self, files: Iterable[GameFile]) -> Games:
        """Returns a registry with more games. One with the id of a game here replaces it."""
        return Games([*self.files.values(), *files])


BUILT_IN = Games()
