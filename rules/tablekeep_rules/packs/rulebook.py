"""One game as one table plays it: its entries under its house rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from tablekeep_rules.dice.formula import Formula, amount_or_zero, plain_dice
from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.documents.document import Document
from tablekeep_rules.packs.catalogue import Catalogue
from tablekeep_rules.packs.entries import BaseEntry, CharacterClass, Entry, HouseRule
from tablekeep_rules.packs.fields import parts_of
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.kinds import FieldValue
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.templates import from_kind, kind_of

# Going through all of a catalogue checks every pack, so play uses `get` and `Rulebook.among`.
Entries: TypeAlias = dict[str, Entry] | Catalogue
ROUNDING = "rounding"
HALF_DICE = "half-dice"


class Rulebook:
    """Gives the entries and house rules that are in force at one table."""

    def __init__(
        self,
        game_pack: GamePack,
        entries: Entries,
        chosen: Mapping[str, str],
        installed: tuple[Pack, ...] = (),
        in_campaign: bool = False,
    ) -> None:
        self.game_pack = game_pack
        self.system = game_pack.id
        self.game = game_pack.game
        self.entries = entries
        self.installed = installed
        self.in_campaign = in_campaign
        # The table's own rules, without what any character or foe has brought.
        self.own = self
        # Every event that a creature under these rules has had a trigger for, and those that one
        # answers when they happen to another. Play skips the rest. `ActiveRules` fills them in.
        self.events_with_triggers: set[str] = set()
        self.events_with_observers: set[str] = set()
        self._chosen = chosen
        self._carrying: dict[str, Rulebook] = {}
        self._aimed: dict[str, bool] = {}
        self.house_rules = {
            entry.id: entry for entry in self.among("house-rule") if isinstance(entry, HouseRule)
        }
        self.house = {
            rule.id: chosen[rule.id] if _is_option(rule, chosen.get(rule.id)) else rule.default
            for rule in self.house_rules.values()
        }
        self.rounds_up = self.house.get(ROUNDING) == "up"

    @property
    def standard(self) -> Rulebook:
        """The same game with no homebrew and no house rules."""
        return standard_of(self.game_pack)

    @cached_property
    def has_homebrew(self) -> bool:
        entries = self.entries
        return not isinstance(entries, dict) or any(each.pack for each in entries.values())

    def under(self, house_rules: Mapping[str, str]) -> Rulebook:
        return self._with(self.entries, house_rules)

    def _with(self, entries: Entries, chosen: Mapping[str, str]) -> Rulebook:
        return Rulebook(self.game_pack, entries, chosen, self.installed, self.in_campaign)

    def carrying(self, documents: Iterable[Document]) -> Rulebook:
        """Returns these rules with the homebrew that the documents bring along, if any."""
        rulebook = self
        for document in documents:
            if carried := getattr(document, "homebrew", ()):
                rulebook = rulebook._with_carried(carried)
        return rulebook

    def _with_carried(self, carried: tuple[dict[str, object], ...]) -> Rulebook:
        if (key := repr(carried)) not in self._carrying:
            entries = self.entries
            if isinstance(entries, dict):
                entries = Catalogue(self.game, entries, ())
            entries = entries.with_carried(carried, self.installed, self.in_campaign)
            made = self._carrying[key] = self._with(entries, self._chosen)
            made.own = self.own
            known = [each for each, result in self._carrying.items() if result is self]
            made._carrying = dict.fromkeys((*known, key), made)
        return self._carrying[key]

    def is_aimed(self, entry_id: str) -> bool:
        """Returns whether an entry's effect minds whom it was aimed at, as a guard's does."""
        if entry_id not in self._aimed:
            entry = self.entries.get(entry_id)
            parts = [part for _, part in parts_of(entry.effect if entry else ())]
            self._aimed[entry_id] = any(
                isinstance(e, Formula) and "marked" in e.uses for e in parts
            )
        return self._aimed[entry_id]

    def why_missing(self, entry_id: str) -> str:
        """Returns the mistake or the switch that keeps a pack's entry out of play, if any does."""
        entries = self.entries
        if pack := self.switched_off(entry_id):
            return f"{self.name_of(entry_id)} does nothing while {pack.name} is switched off."
        if isinstance(entries, dict) or entry_id not in entries.definitions:
            return ""
        mistakes = entries.mistakes(entries.definitions[entry_id][0])
        return next((str(mistake) for mistake in mistakes if mistake.disables), "")

    def switched_off(self, entry_id: str) -> Pack | None:
        """Returns the pack that would bring a missing entry into play, if it were switched on."""
        entries = self.entries
        if entry_id in (entries if isinstance(entries, dict) else entries.kinds):
            return None
        return next((pack for pack in self.installed if pack.find((entry_id, 0))), None)

    def extended(self, entries: Iterable[Entry]) -> Rulebook:
        """Returns these rules with more entries, which replace any with the same ids."""
        merged = {**self.entries, **{entry.id: entry for entry in entries}}
        return self._with(merged, self.house)

    def among(self, *kinds_or_tags: str) -> list[Entry]:
        return list(self._among(kinds_or_tags))

    def has_any(self, *kinds_or_tags: str) -> bool:
        return next(self._among(kinds_or_tags), None) is not None

    def called(self, kind_or_tag: str, fits: Callable[[str], bool]) -> list[Entry]:
        """Returns those of a kind whose names fit, without checking all of a large pack."""
        return [each for each in self._among((kind_or_tag,), fits) if fits(each.name)]

    def _among(
        self, words: tuple[str, ...], called: Callable[[str], bool] | None = None
    ) -> Iterator[Entry]:
        wanted, entries = set(words), self.entries
        found = entries.values() if isinstance(entries, dict) else entries.candidates(words, called)
        return (each for each in found if each.kind in wanted or not wanted.isdisjoint(each.tags))

    @cached_property
    def basics(self) -> list[Entry]:
        return self.among("basics")

    def with_kind(self, entry: Entry) -> Entry:
        """Returns the entry with the tags and rules of its kind in front of its own."""
        kind = kind_of(entry, self.game)
        if not (kind.rules or kind.tags or kind.variants):
            return entry
        own = tuple(entry.own.items())
        tags, rules = _from_kind(self.game_pack, entry.kind, entry.id, entry.name, own)
        return entry.model_copy(update={"tags": tags + entry.tags, "rules": rules + entry.rules})

    def class_named(self, class_id: str) -> CharacterClass | None:
        entry = self.entries.get(class_id)
        return entry if isinstance(entry, CharacterClass) else None

    def name_of(self, entry_id: str) -> str:
        if entry := self.entries.get(entry_id):
            return entry.name
        written = (pack.find((entry_id, 0)) for pack in self.installed)
        return next((each.name for each in written if each and each.name), entry_id)

    def setting(self, rule_id: str) -> Amount:
        """Returns a house rule's number or dice, or 0 while it is set to a named option."""
        return amount_or_zero(self.house.get(rule_id, "0"))

    def answer_to(self, rule: HouseRule) -> str:
        """Returns the table's setting for a house rule, in words."""
        return rule.options.get(self.house[rule.id], self.house[rule.id])

    def credit(self, label: str, *rule_ids: str) -> str:
        """Returns the label, naming those of the house rules that the table has changed."""
        changed = [
            rule.name
            for rule_id in dict.fromkeys(rule_ids)
            if (rule := self.house_rules.get(rule_id)) and self.house[rule_id] != rule.default
        ]
        return f"{label} (house rule: {', '.join(changed)})" if changed else label

    def whole(self, number: float) -> int:
        return math.ceil(number) if self.rounds_up else math.floor(number)

    def half(self, dice: Dice) -> Dice:
        after_rolling = self.house.get(HALF_DICE) == "roll"
        return dice.halved(after_rolling=after_rolling, rounds_up=self.rounds_up)


@lru_cache(maxsize=1024)
def _from_kind(
    game: GamePack, kind: str, key: str, name: str, own: tuple[tuple[str, FieldValue], ...]
) -> tuple[tuple[str, ...], tuple[Any, ...]]:
    entry = BaseEntry.model_construct(kind=kind, id=key, name=name, own=dict(own))
    return from_kind(entry, game.game)


def _is_option(rule: HouseRule, setting: str | None) -> bool:
    if setting is None or setting in rule.options or not rule.free:
        return setting in rule.options
    try:
        dice = plain_dice(setting)
    except FormulaError:
        return False
    return bool(dice.dice) if rule.free == "dice" else not dice.dice and dice.bonus >= 0


@lru_cache(maxsize=64)
def standard_of(game: GamePack) -> Rulebook:
    """Returns a game's rules with no homebrew and no house rules."""
    return Rulebook(game, game.entries, {})
