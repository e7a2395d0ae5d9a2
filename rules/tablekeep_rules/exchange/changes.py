"""Compares two copies of a character with the version that both began as, and joins them.

It works on the fields of the file, so a new field is merged without being named here. Records
are compared field by field, and lists item by item. Amounts that both have moved are left to
`events.py`.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Container, Hashable
from typing import Any, Literal, NamedTuple

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.amounts import WOUNDS
from tablekeep_rules.documents.character import Award
from tablekeep_rules.exchange.events import MONEY, Events
from tablekeep_rules.packs.coins import added

Fields = dict[str, Any]
Path = tuple[Hashable, ...]
Side = Literal["mine", "theirs", "both"]
# Stands for a field or an item that one copy lacks.
ABSENT: Any = object()

# Tables of amounts, in which nothing means none.
_TALLIES = (("money",), ("state", "changes"), ("state", "uses"))
_PROSE = (("notes",), ("background",), ("gm_notes",))
# How the key of an item begins that goes by all that it holds.
_RECORD = '{"armor":'
# Lists that make sense only as a whole.
_WHOLE = (("state", "modes"), ("colours",), ("own_fight",), ("fused_from",))


class Item(NamedTuple):
    """A step of a path that leads into a list. It tells one item from the others."""

    name: str
    nth: int = 0


_Items = dict[Item, Any]


class FieldChange(NamedTuple):
    """One thing that one side has changed, or that both have changed alike."""

    side: Side
    path: Path
    before: Any
    after: Any
    # Set if the other side changed it too: whether the two can be joined, or only one can stand.
    # Two that are "alike" can be joined, but have no lines to show that they are two events.
    clash: Literal["", "joins", "alike", "excludes"] = ""

    @property
    def key(self) -> tuple[Side, Path]:
        return self.side, self.path


class Comparison:
    """Lists each side's `changes`, and holds the `result` of keeping all but those `left_out`.

    Of two changes that exclude each other, neither counts while both are kept. Amounts are joined
    by the `events`. There are none if the base is a guess, which would count something twice.
    """

    def __init__(
        self,
        base: Fields,
        mine: Fields,
        theirs: Fields,
        left_out: Container[tuple[Side, Path]] = (),
        events: Events | None = None,
    ) -> None:
        self._left_out, self._events = left_out, events
        self.changes: list[FieldChange] = []
        self.result: Fields = self._merged((), base, mine, theirs)

    def _merged(self, path: Path, base: Any, mine: Any, theirs: Any) -> Any:
        if path in (("nights",), ("state", "fell_from")):
            return max(mine, theirs)
        if base == mine == theirs and path[:1] != ("state",):
            return mine
        is_purse = path == ("money",) and self._events
        if is_purse or (parts := _parts(path, base, mine, theirs)) is None:
            return self._chosen(path, base, mine, theirs)
        old, own, other = parts
        if path == ("awards",):
            other = parts[2] = self._told_apart(old, own, other)
        nothing = 0 if path in _TALLIES else ABSENT
        found = {
            key: self._merged((*path, key), *(each.get(key, nothing) for each in parts))
            for key in (other | own if mine == base else own | other) | old
        }
        kept = {key: value for key, value in found.items() if value not in (ABSENT, nothing)}
        if not kept and ABSENT in (mine, theirs):
            return ABSENT
        return list(kept.values()) if list in map(type, (base, mine, theirs)) else kept

    def _told_apart(self, old: _Items, own: _Items, other: _Items) -> _Items:
        """Gives their awards keys of their own, where mine are alike but were made separately."""
        apart, keyed = Counter[str](), {}
        for key, award in other.items():
            # A fight pays once, wherever it was ended.
            if self._events and key in own and key not in old and not award["fight"]:
                apart[key.name] += 1
                if apart[key.name] <= self._events.separate_awards(Award(**award).diary_words):
                    keyed[key._replace(nth=-1 - key.nth)] = award
                    continue
            keyed[key] = award
        return keyed

    def _chosen(self, path: Path, base: Any, mine: Any, theirs: Any) -> Any:
        made = [FieldChange("mine", path, base, mine), FieldChange("theirs", path, base, theirs)]
        joined = self._joined(path, base, mine, theirs) if self._both_moved(path) else ABSENT
        is_alike = joined is ABSENT and mine == theirs != base and self._is_untold(path, base, mine)
        if is_alike and (twice := self._joined(path, base, mine, theirs)) != mine:
            joined = twice
        # A side that rested and was hurt again may be back where it began, and still count.
        if joined is ABSENT or (mine, theirs) in ((base, joined), (joined, base)):
            made = [made[0]._replace(side="both")] if mine == theirs else made
            made = [each for each in made if each.after != base]
            joined = self._joined(path, base, mine, theirs) if len(made) > 1 else ABSENT
        if len(made) > 1 and _overlap(path, base, mine, theirs):
            made = [c._replace(clash="alike" if is_alike else "joins") for c in made]
            made = [c._replace(clash="excludes") for c in made] if joined is ABSENT else made
            # What they both began with is not known, and must not be shown as nothing.
            made = made if self._events else [c._replace(before=ABSENT) for c in made]
        self.changes += made
        kept = [each.after for each in made if each.key not in self._left_out]
        if len(kept) == 1:
            return kept[0]
        return joined if kept and joined is not ABSENT else base

    def _both_moved(self, path: Path) -> bool:
        if not self._events:
            return False
        if path == ("money",):
            return self._events.both_paid()
        return bool(key := _amount_at(path)) and self._events.both_moved(key)

    def _is_untold(self, path: Path, base: Any, now: Any) -> bool:
        key = MONEY if path == ("money",) else _amount_at(path)
        if not (self._events and key):
            return False
        # Gear that both have come to list is one piece, unless each has used some from a kit.
        is_new = base is ABSENT and path[0] == "gear" and not self._events.unlisted(now)
        return not is_new and self._events.is_untold(key)

    def _joined(self, path: Path, base: Any, mine: Any, theirs: Any) -> Any:
        """Returns a value that holds both sides' changes, or ABSENT if there can be none."""
        if path == ("diary",):
            return diary.merged({} if base is ABSENT else base, mine, theirs)
        if path in _PROSE:
            old = [] if base is ABSENT else base.splitlines()
            own, other = mine.splitlines(), theirs.splitlines()
            kept = [line for line in own if line in other or line not in old or not line]
            return "\n".join(kept + [line for line in other if line not in old and line not in own])
        if path == ("hours_passed",):
            return max(mine, theirs)
        if not (events := self._events) or ABSENT in (mine, theirs):
            return ABSENT
        if path == ("money",):
            return events.purse(base, mine, theirs)
        if not (key := _amount_at(path)):
            return ABSENT
        if path[0] == "state":
            return events.amount(key, base, mine, theirs)
        if path[-1] == "count":
            return events.count(key, base, mine, theirs)
        if base is ABSENT and mine | {"count": 0} == theirs | {"count": 0}:
            return mine | {
                "count": events.count(key, events.unlisted(mine), mine["count"], theirs["count"])
            }
        return ABSENT


def _amount_at(path: Path) -> str:
    """Returns the name that a trace has for the amount at this path, or "" if it is none."""
    match path:
        case ("state", "wounds"):
            return WOUNDS
        case ("state", "changes" | "uses" as table, key):
            return f"{table}:{key}"
        case ("gear", Item(name)) | ("gear", Item(name), "count"):
            return f"gear:{_name_of(json.loads(name)) if name.startswith(_RECORD) else name}"
    return ""


def _overlap(path: Path, base: Any, mine: Any, theirs: Any) -> bool:
    """Returns whether two changes are to the same thing. Different coins are not."""
    if path == ("money",):
        return bool(added(mine, base, -1).keys() & added(theirs, base, -1).keys())
    return path != ("diary",)


def in_common(mine: Any, theirs: Any, path: Path = ()) -> Any:
    """Returns what two copies share, to stand in for a base that is not known.

    Against it, all that only one of them has is that one's addition, and nothing was removed.
    """
    if mine == theirs:
        return mine
    if (parts := _parts(path, mine, theirs)) is None:
        if path == ("diary",):
            return {day: text for day, text in mine.items() if theirs.get(day) == text}
        blank = (e for e in (mine, theirs) if e in ("", None, 0, []) and e is not False)
        return next(blank, ABSENT)
    own, other = parts
    shared = {key: in_common(own[key], other[key], (*path, key)) for key in own if key in other}
    shared = {key: value for key, value in shared.items() if value is not ABSENT}
    return list(shared.values()) if isinstance(mine, list) else shared


def _parts(path: Path, *copies: Any) -> list[dict[Any, Any]] | None:
    """Returns each copy's parts by key, or None for something that changes as a whole."""
    present = [each for each in copies if each is not ABSENT]
    comes_or_goes = len(present) < len(copies) and isinstance(path[-1], Item)
    if comes_or_goes or path in (*_WHOLE, ("diary",)):
        return None
    if all(isinstance(each, dict) for each in present):
        return [{} if each is ABSENT else each for each in copies]
    if not all(isinstance(each, list) for each in present):
        return None
    lists: list[list[Any]] = [[] if each is ABSENT else each for each in copies]
    if path == ("levels",):
        return [{Item("", n): level for n, level in enumerate(each, 1)} for each in lists]
    counts = [Counter(map(_name_of, each)) for each in lists]
    shared = {name for each in counts for name, count in each.items() if count > 1}
    return [_by_name(each, shared) for each in lists]


def _by_name(items: list[Any], shared: Container[str]) -> dict[Item, Any]:
    """Keys a list's items. One whose name is missing or `shared` goes by all that it holds."""
    seen, keyed = Counter[str](), {}
    for item in items:
        if not (name := _name_of(item)) or name in shared:
            name = json.dumps(item, sort_keys=True)
        keyed[Item(name, seen[name])] = item
        seen[name] += 1
    return keyed


def _name_of(item: Any) -> str:
    """Returns what a record is still known by when its other fields change, if anything."""
    if not isinstance(item, dict):
        return ""
    if item.get("override") is not None:
        return f"{item.get('target')} {item.get('attack')}"
    return next((str(item[key]) for key in ("id", "entry", "name") if item.get(key)), "")
