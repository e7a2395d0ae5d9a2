"""One pack as its author sees it: in play, with every mistake to hand."""

from __future__ import annotations

from functools import cached_property

from tablekeep_rules.content.entries import Entry
from tablekeep_rules.content.rulebook import Rulebook, standard_rulebook
from tablekeep_rules.content.rulebooks import Rulebooks
from tablekeep_rules.homebrew.catalogue import Catalogue, Claim, claims_of
from tablekeep_rules.homebrew.mistakes import Mistake
from tablekeep_rules.homebrew.pack import Pack, Passage
from tablekeep_rules.prep.campaign import Campaign


class Review:
    """Among the campaign's packs if it is one of them, and otherwise among all installed."""

    def __init__(self, pack: Pack, rulebooks: Rulebooks, campaign: Campaign | None) -> None:
        self.pack = pack
        self._table = rulebooks.for_game(pack.system, campaign)
        self._built_in = standard_rulebook(pack.system).entries
        on = (
            campaign if campaign and self._table.in_campaign and pack.id in campaign.packs else None
        )
        self._restored = on.restored if on else ()
        self._in_play = bool(on) and not any(pack.find((each, 0)) for each in self._restored)

    @cached_property
    def catalogue(self) -> Catalogue:
        if self._in_play and isinstance(self._table.entries, Catalogue):
            return self._table.entries
        claims = claims_of(self._table.installed)
        own = (c for c in claims if c.pack is self.pack or not self.replaced(c.passage))
        return Catalogue(self.pack.system, own)

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.pack.system, self._table.game, self.catalogue, self._table.house)

    def mistakes(self, passage: Passage) -> list[Mistake]:
        return self.catalogue.mistakes(Claim(self.pack, passage))

    def entry(self, passage: Passage) -> Entry | None:
        """None while a mistake disables it."""
        disabled = any(mistake.disables for mistake in self.mistakes(passage))
        return None if disabled else self.catalogue[passage.id]

    def is_set_aside(self, passage: Passage) -> bool:
        """Whether the campaign has gone back to the built-in entry that it replaces."""
        return passage.id in self._restored

    def replaced(self, passage: Passage) -> Entry | None:
        return self._built_in.get(passage.id)
