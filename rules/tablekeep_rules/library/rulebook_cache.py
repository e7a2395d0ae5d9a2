"""Finds the rules that apply to a document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.packs.catalogue import Catalogue, definitions_of
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.pack import GameAsPack, Pack
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.packs.rulebook import Entries, Rulebook

if TYPE_CHECKING:
    from tablekeep_rules.library.library import Library

# The game and the packs that something is made from, and the settings that it is made under.
_Key = tuple[GamePack, tuple[Pack, ...], object]


class RulebookCache:
    """Gives the same rulebook for as long as the rules behind it stay the same."""

    def __init__(self, library: Library | None = None, given: Sequence[GameFile] = ()) -> None:
        """`given` are games from outside the library, which come before its own."""
        self.library = library
        self._given = given
        self._games = Games()
        self._packs: dict[PackFile, Pack] = {}
        self._entries: dict[_Key, Entries] = {}
        self._made: dict[_Key, Rulebook] = {}
        # Each game's latest catalogue, so that an edit does not have every entry checked again.
        self._latest: dict[str, Catalogue] = {}

    def for_document(self, document: Document, campaign: Campaign | None = None) -> Rulebook:
        """Returns a document's rules. Its campaign's come before what it carries."""
        campaign = campaign or (document if isinstance(document, Campaign) else None)
        carried_rules = getattr(document, "house_rules", {})
        return self.for_game(document.system, campaign, carried_rules).carrying([document])

    def for_member(self, character: Document) -> Rulebook:
        """Returns the rules of one of the library's characters, in its campaign if it has one."""
        campaigns = self.library.documents(Campaign) if self.library else []
        joined = (each for each in campaigns if character.id in each.party)
        return self.for_document(character, next(joined, None))

    def for_game(
        self,
        system: str,
        campaign: Campaign | None = None,
        house_rules: Mapping[str, str] | None = None,
    ) -> Rulebook:
        """Returns a game's rules. With no campaign, every pack adds and none replaces."""
        installed = tuple(pack for pack in self.packs if pack.system == system)
        # A second copy of a pack would clash with the first over every entry.
        ids = {pack.id for pack in installed}
        packs = tuple(pack for pack in installed if pack.file.copy_of not in ids)
        in_campaign, chosen = False, house_rules or {}
        restored = None
        if campaign and campaign.system == system:
            in_campaign, chosen, restored = True, campaign.house_rules, campaign.restored
            packs = tuple(pack for pack in installed if pack.id in campaign.packs)
        game = self.games[system]
        key = (game, installed, (packs, restored, *sorted(chosen.items())))
        if key not in self._made:
            entries = self._entries_of(game, packs, restored)
            self._made[key] = Rulebook(game, entries, chosen, installed, in_campaign)
        return self._made[key]

    @property
    def games(self) -> Games:
        """The built-in games and the library's own, as their files are now."""
        own = self.library.documents(GameFile) if self.library else []
        if (files := {file.id: file for file in (*own, *self._given)}) != self._games.files:
            self._games = Games(files.values())
            self._forget_stale()
        return self._games

    @property
    def packs(self) -> list[Pack]:
        """Returns the installed packs, as their files are now."""
        files = self.library.documents(PackFile) if self.library else []
        if files != list(self._packs):
            self._packs = {file: self._packs.get(file) or Pack(file) for file in files}
            self._forget_stale()
        return list(self._packs.values())

    def _forget_stale(self) -> None:
        """Drops all that was made from a game or a pack whose file has changed or gone."""
        live = {*self._packs.values(), *(self._games[game_id] for game_id in self._games.files)}

        def is_live(key: _Key) -> bool:
            game, packs, _ = key
            return (game.is_built_in or game in live) and live.issuperset(packs)

        self._made = {key: each for key, each in self._made.items() if is_live(key)}
        self._entries = {key: each for key, each in self._entries.items() if is_live(key)}

    def pack(self, pack_id: str) -> Pack | None:
        return next((pack for pack in self.packs if pack.id == pack_id), None)

    def as_it_is_now(self, pack: Pack) -> Pack | None:
        """Returns a pack or a game after whatever has happened to its file, unless that is gone."""
        if not isinstance(pack, GameAsPack):
            return self.pack(pack.id)
        return GameAsPack(game) if (game := self.games[pack.id]).file else None

    def _entries_of(
        self, game: GamePack, packs: tuple[Pack, ...], restored: tuple[str, ...] | None
    ) -> Entries:
        """Returns a game's entries under some packs. With None for `restored`, none is replaced."""
        built_in = game.entries
        key = (game, packs, restored)
        if packs and key not in self._entries:
            kept = built_in if restored is None else restored
            definitions = [each for each in definitions_of(packs) if each.id not in kept]
            made = self._entries[key] = Catalogue(game.game, built_in, definitions)
            self._latest[game.id] = made.after(self._latest.get(game.id, made))
        return self._entries.get(key, built_in)
