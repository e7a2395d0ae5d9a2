"""Merges a character that comes back with the library's own."""

from __future__ import annotations

import json
from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedCombatant, SavedFight
from tablekeep_rules.documents.kinds import OTHER_COPY, Item, saved_at_in
from tablekeep_rules.documents.portraits import full_portrait
from tablekeep_rules.engine.commands import SetHp
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.change_words import in_plain_words
from tablekeep_rules.exchange.changes import (
    ABSENT,
    Comparison,
    FieldChange,
    Fields,
    Path,
    Side,
    in_common,
)
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.exchange.events import Events
from tablekeep_rules.exchange.played import played
from tablekeep_rules.exchange.sending import as_it_stands
from tablekeep_rules.library.exchanged import HEADING, Exchanged, stamped
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.parse_document import read_document, read_file
from tablekeep_rules.library.sittings import last_shared_save
from tablekeep_rules.packs.coins import with_change_made
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.diary_lines import after_merge

LeftOut = Container[tuple[Side, Path]]
NO_BASE = "The version that the two began as is not known, so all that only one has is kept."


def _fields(character: Character) -> Fields:
    whole = character.changed(portrait=full_portrait(character.portrait))
    return whole.model_dump(mode="json", exclude=HEADING)


class CharacterMerge:
    """Sets the library's character beside another copy of it, and works out what to save.

    The copy is a file named `source`, or else a second file in the library. `printed` is what a
    filled-in PDF held before anything was typed.
    """

    def __init__(
        self,
        library: Library,
        rulebook: Rulebook,
        mine: Character,
        theirs: Character,
        source: str,
        printed: Character | None = None,
    ) -> None:
        self.mine, self.source, self._printed = mine, source, printed
        self._exchanged = Exchanged(library, mine.id)
        self._rulebook = rulebook.carrying([mine, theirs])
        self._is_typed = False
        self.copy = theirs if theirs.copy_of == mine.id != theirs.id else None
        if self.copy:
            # Both files leave the state of play to the same fight, if there is one.
            self._standing, self._fight = mine, None
            self._theirs = theirs.changed(name=theirs.name.removesuffix(OTHER_COPY))
            base = _shared_save(library, mine, theirs)
        else:
            standing, self._fight = as_it_stands(mine, library, rulebook)
            self._standing = packed(standing, rulebook)
            self._theirs, base = self._placed(theirs)
            self._is_typed = bool(printed) or self._theirs.versions[-1] not in theirs.versions
        self.is_known = base is not None
        own, other = _fields(self._standing), _fields(self._theirs)
        if base is None:
            base = in_common(own, _fields(printed) if printed else other)
        if not self.copy:
            # An export leaves out the GM's notes, and any homebrew that is not in use.
            base["gm_notes"] = "" if other["gm_notes"] else own["gm_notes"]
            other["gm_notes"] = other["gm_notes"] or own["gm_notes"]
            for side in (own, other):
                held = [each.get("id") for each in side["homebrew"]]
                side["homebrew"] += [e for e in base["homebrew"] if e.get("id") not in held]
        self._copies = base, own, other
        self._events = Events(*self._copies, self._rulebook) if self.is_known else None
        self.changes = self._compared(()).changes

    def _placed(self, theirs: Character) -> tuple[Character, Fields | None]:
        """Returns the returning character with its versions, and the one to compare it with."""
        ancestors, listed = self._exchanged.ancestors_of(self.mine), set(theirs.versions)
        base, placed = self._base(ancestors & listed), stamped(theirs)
        if placed.versions[-1] in ancestors:
            return placed, _fields(theirs)
        if placed.versions[-1] in listed:
            return placed, base
        # It was edited outside Tablekeep, and an earlier edit of it may have been merged already.
        # The closest is taken for its parent; of two as close, the one from a file of its name.
        fields = _fields(theirs)
        best = (_distance(base, fields), False, len(listed)) if base else None
        for version_id in sorted(set(self.mine.versions) - listed):
            earlier = self._exchanged.read(version_id)
            if earlier and listed < set(earlier.versions):
                distance = _distance(_fields(earlier), fields)
                same_name = self._exchanged.came_from(version_id, self.source)
                rank = (distance, not same_name, -len(earlier.versions))
                if rank < best if best else same_name or not distance:
                    best, base = rank, _fields(earlier)
                    placed = stamped(theirs.changed(versions=earlier.versions))
        return placed, base

    def _base(self, shared: Collection[str]) -> Fields | None:
        """Returns the latest of the versions that both sides descend from, if it is kept here.

        Files that crossed in the post leave two latest ones, whose own merge is then the base.
        """
        kept = [each for each in map(self._exchanged.read, sorted(shared)) if each]
        older = {version_id for each in kept for version_id in each.versions[:-1]}
        latest = [each for each in kept if each.versions[-1] not in older]
        if not latest or set(shared) - older - {each.versions[-1] for each in latest}:
            return None
        base, seen = _fields(latest[0]), set(latest[0].versions)
        for each in latest[1:]:
            if (before := self._base(seen & set(each.versions))) is None:
                return None
            copies = before, base, _fields(each)
            base = Comparison(*copies, events=Events(*copies, self._rulebook)).result
            seen |= set(each.versions)
        return base

    def _compared(self, left_out: LeftOut) -> Comparison:
        return Comparison(*self._copies, left_out, self._events)

    def words(self, change: FieldChange) -> str:
        whose = self._standing if change.side == "mine" else self._theirs
        was = whose
        if self.is_known and change.path[0] == "state":
            was = self._character(self._copies[0])
        return in_plain_words(change, self._rulebook, self._copies[1], was, whose)

    def _character(self, fields: Fields) -> Character:
        fields = self.mine.model_dump(mode="json", include=HEADING) | fields
        read = read_document(json.dumps(fields).encode(), f"The merged {self.mine.shown_name}")
        assert isinstance(read, Character)
        return read

    @property
    def brings_news(self) -> bool:
        return any(each.side == "theirs" for each in self.changes)

    def rival_of(self, change: FieldChange) -> FieldChange:
        """Returns the other side's change to the thing that a clashing change is about."""
        return next(c for c in self.changes if c.path == change.path and c.side != change.side)

    @property
    def usually_left_out(self) -> set[tuple[Side, Path]]:
        """Of two changes that exclude each other, returns the removal, or else the copy's.

        A typed number that matches the sheet is most likely a record of the same event.
        """
        clashes = [c for c in self.changes if c.clash == "excludes" and c.side == "mine"]
        clashes += [
            c for c in self.changes if c.clash == "alike" and self._is_typed and c.side == "mine"
        ]
        return {(c if c.after is ABSENT else self.rival_of(c)).key for c in clashes}

    def outcome(self, change: FieldChange) -> str:
        """Says what comes of keeping both of two changes that can be joined, if it is a number."""
        left_out = {key for key in self.usually_left_out if key[1] != change.path}
        result = self._compared(left_out).result
        value: Any = result
        for step in change.path:
            value = value.get(step, 0) if isinstance(value, dict) else ABSENT
        joined = change._replace(after=value)
        if change.path[0] == "state" and self.is_known:
            with suppress(TablekeepError):
                was, merged = map(self._character, (self._copies[0], result))
                return in_plain_words(joined, self._rulebook, self._copies[1], was, merged)
        return self.words(joined) if isinstance(value, int) or change.path == ("money",) else ""

    def to_save(self, left_out: LeftOut = (), fights: Iterable[Item] = ()) -> list[Item]:
        """Returns the merged character, and its fight if that holds a state which has changed.

        `fights` are about to be saved, and so are newer than the library's.
        """
        mine, result = self.mine, self._compared(left_out).result
        versions = sorted({*mine.versions, *self._theirs.versions})
        merged = self._character(result | {"versions": versions})
        # What was only packed for the comparison stays out of the library's file.
        for field in ("homebrew", "house_rules"):
            if getattr(merged, field) == getattr(self._standing, field):
                merged = merged.changed(**{field: getattr(mine, field)})
        before = mine.changed(state=self._standing.state)
        merged = after_merge(before, self._settled(merged), self.source, self._rulebook.game)
        if not self._fight:
            return [merged]
        if merged.state == self._standing.state:
            return [merged.changed(state=mine.state)]
        own = (e for e in fights if isinstance(e, SavedFight) and e.id == self._fight.id)
        fight = next(own, self._fight)
        states: Fields = {"state": merged.state, "sheet_state": mine.state}
        combatants = tuple(
            SavedCombatant.model_construct(**dict(each) | states) if each.id == mine.id else each
            for each in fight.combatants
        )
        return [merged.changed(state=mine.state), fight.changed(combatants=combatants)]

    def _settled(self, merged: Character) -> Character:
        """Makes change in the purse, and lets the rules act if the joined wounds cross 0 HP."""
        if merged.money != self.mine.money:
            merged = merged.changed(money=with_change_made(merged.money, self._rulebook.game))
        sides, joined = (self._standing.state, self._theirs.state), merged.state.wounds
        if alike := [each.fell_from for each in sides if each.wounds == joined]:
            return merged.changed(state=replace(merged.state, fell_from=max(alike)))
        most = Creature.of(merged, self._rulebook).max_hp
        fallen = [each for each in sides if each.wounds >= (each.fell_from or most)]
        hp = (merged.state.fell_from or most) - joined
        if hp > 0 and not fallen:
            return merged
        if hp > 0:
            start, hp = fallen[0], most - joined
        else:
            start = min(sides, key=lambda each: each.wounds)
        state = replace(merged.state, wounds=start.wounds, fell_from=start.fell_from)
        return played(merged.changed(state=state), SetHp(merged.id, hp), self._rulebook)

    def remember(self) -> None:
        """Keeps the version that was merged, as the base of the next merge."""
        if not self.copy:
            self._exchanged.received(self._theirs, self.source, self._printed)


def saved_together(merges: Iterable[CharacterMerge]) -> list[Item]:
    """Returns what to save for several merges, whose characters may be in one fight."""
    items: dict[str, Item] = {}
    for merge in merges:
        items |= {each.id: each for each in merge.to_save((), items.values())}
    return list(items.values())


def _distance(base: Fields, edited: Fields) -> int:
    return len(Comparison(base, base, edited).changes)


def _shared_save(library: Library, mine: Character, copy: Character) -> Fields | None:
    """Returns the earlier version at which two files of one character parted, if it is kept."""
    saved_at = last_shared_save(library.path_of(mine), library.path_of(copy))
    for version in library.versions(mine) if saved_at else ():
        with suppress(TablekeepError):
            if saved_at_in(read_file(version.path)) == saved_at:
                found = version.read()
                return _fields(found) if isinstance(found, Character) else None
    return None
