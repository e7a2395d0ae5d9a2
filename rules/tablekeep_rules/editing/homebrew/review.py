"""Loads one pack as it would be played, so that its author can see every mistake."""

from __future__ import annotations

from functools import cached_property

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.catalogue import Catalogue, Definition, definitions_of
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.packs.pack import GameAsPack, Pack
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.source import EntrySource


class Review:
    """A pack checked with the campaign's packs if it is one of them, or else with all packs."""

    def __init__(self, pack: Pack, rulebooks: RulebookCache, campaign: Campaign | None) -> None:
        self.pack = pack
        self.is_the_game = isinstance(pack, GameAsPack)
        campaign = None if self.is_the_game else campaign
        self._table = rulebooks.for_game(pack.system, campaign)
        self._built_in = self._table.game_pack.entries
        on = (
            campaign if campaign and self._table.in_campaign and pack.id in campaign.packs else None
        )
        self._restored = on.restored if on else ()
        self._in_play = bool(on) and not any(pack.find((each, 0)) for each in self._restored)

    @cached_property
    def catalogue(self) -> Catalogue:
        if self.is_the_game:
            # The game has read its sound entries already, and leans on no pack.
            abilities = (each for each in definitions_of([self.pack]) if each.kind == "ability")
            left_out = (each for each in abilities if each.id not in self._built_in)
            return Catalogue(self._table.game, self._built_in, left_out)
        if self._in_play and isinstance(self._table.entries, Catalogue):
            return self._table.entries
        definitions = definitions_of(self._table.installed)
        own = (c for c in definitions if c.pack is self.pack or c.id not in self._built_in)
        made, table = Catalogue(self._table.game, self._built_in, own), self._table.entries
        return made.after(table) if isinstance(table, Catalogue) else made

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self._table.game_pack, self.catalogue, self._table.house)

    def mistakes(self, entry_source: EntrySource) -> list[Mistake]:
        return self.catalogue.mistakes(Definition.in_pack(self.pack, entry_source))

    def entry(self, entry_source: EntrySource) -> Entry | None:
        """Returns the entry as it is played, or None while a mistake disables it."""
        disabled = any(mistake.disables for mistake in self.mistakes(entry_source))
        return None if disabled else self.catalogue[entry_source.id]

    def is_set_aside(self, entry_source: EntrySource) -> bool:
        """Says whether the campaign has gone back to the built-in entry that this replaces."""
        return entry_source.id in self._restored

    def replaced(self, entry_source: EntrySource) -> Entry | None:
        return None if self.is_the_game else self._built_in.get(entry_source.id)
