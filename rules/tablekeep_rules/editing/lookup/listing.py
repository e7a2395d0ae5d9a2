"""The entries of a rulebook are listed with where each comes from and what it leads to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from tablekeep_rules.editing.lookup.search import Index, fold
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.entries import CharacterClass, Entry, Ruling
from tablekeep_rules.packs.kinds import Kind
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Usable
from tablekeep_rules.packs.steps import Apply
from tablekeep_rules.packs.templates import kind_names, kind_of


class Listing(NamedTuple):
    """A listing is an entry together with its links to the rest of its rulebook."""

    contents: Contents
    entry: Entry

    @property
    def rulebook(self) -> Rulebook:
        return self.contents.rulebook

    @property
    def id(self) -> str:
        return f"{self.rulebook.system}/{self.entry.id}"

    @property
    def kind(self) -> str:
        return kind_names(self.rulebook.game)[self.entry.kind]

    @property
    def declared(self) -> Kind:
        return kind_of(self.entry, self.rulebook.game)

    @property
    def cost(self) -> str:
        return describe.cost_text(self.entry, self.rulebook.game)

    @property
    def sources(self) -> list[Listing]:
        """Returns the entries that give or offer this one."""
        return self.contents.sources.get(self.entry.id, [])

    @property
    def subtitle(self) -> str:
        names = ", ".join(source.entry.name for source in self.sources)
        return f"{self.kind} · {names}" if names else self.kind

    @property
    def gives(self) -> list[Listing]:
        return self.contents.listed(_given_by(self.entry))

    @property
    def rulings(self) -> list[Listing]:
        return [
            each
            for each in self.contents.listings.values()
            if isinstance(each.entry, Ruling) and self.entry.id in each.entry.about
        ]

    @property
    def terms(self) -> list[Listing]:
        """Returns the entries that this one's text names or its rules apply."""
        entry = self.entry
        applied = [
            step.effect
            for rule in (*entry.rules, *entry.effect)
            if isinstance(rule, Usable)
            for step in rule.steps
            if isinstance(step, Apply)
        ]
        named = [
            each.entry.id
            for each in self.contents.listings.values()
            if (each.entry.kind in ("ability", "class", "condition") or each.declared.exclusive)
            and (each.entry.name.lower() if each.entry.kind == "condition" else each.entry.name)
            in entry.text
        ]
        house_rules = [
            rule.id
            for rule in self.rulebook.house_rules.values()
            if entry.kind == "ability" and entry.name in f"{rule.name} {rule.text}"
        ]
        about = entry.about if isinstance(entry, Ruling) else ()
        found = self.contents.listed(dict.fromkeys((*applied, *named, *house_rules, *about)))
        return [each for each in found if each.entry is not entry]


class Contents:
    """This holds a listing for every entry and ruling of one rulebook."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        entries = (*rulebook.entries.values(), *rulebook.game_pack.rulings)
        self.listings = {entry.id: Listing(self, entry) for entry in entries}

    def listed(self, entry_ids: Iterable[str]) -> list[Listing]:
        return [self.listings[each] for each in entry_ids if each in self.listings]

    @cached_property
    def sources(self) -> dict[str, list[Listing]]:
        found = defaultdict(list)
        for listing in self.listings.values():
            for given in _given_by(listing.entry):
                found[given].append(listing)
        return found


def _given_by(entry: Entry) -> Iterable[str]:
    usual = [choice.default for choice in entry.choices if choice.among and choice.grants]
    offered = entry.offers if isinstance(entry, CharacterClass) else ()
    return dict.fromkeys((*entry.granted, *usual, *offered))


def _in_order(name: str) -> str:
    """Returns a sort key by which Table 9 comes before Table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(6), fold(name))


@lru_cache(maxsize=6)
def contents_of(rulebook: Rulebook) -> Contents:
    return Contents(rulebook)


def kinds_in(rulebooks: Iterable[Rulebook]) -> dict[str, str]:
    """Returns the name of every kind in any of these games, in the order of listing."""
    return kind_names(*(each.game for each in rulebooks))


@lru_cache(maxsize=6)
def index_of(*rulebooks: Rulebook) -> Index[Listing]:
    places = {kind: place for place, kind in enumerate(kinds_in(rulebooks))}
    listings = sorted(
        (listing for rulebook in rulebooks for listing in contents_of(rulebook).listings.values()),
        key=lambda each: (places.get(each.entry.kind, len(places)), _in_order(each.entry.name)),
    )
    return Index(
        listings, lambda each: each.entry.name, lambda each: f"{each.entry.text}\n{each.subtitle}"
    )
