"""Keeps encounters in the GM's order, with each evening's together."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TypeVar

from tablekeep_rules.documents.campaign import Encounter

T = TypeVar("T")


def evenings(encounters: Iterable[Encounter]) -> dict[str, list[Encounter]]:
    """Returns the encounters by the name of their evening, which is "" for those in none."""
    grouped: dict[str, list[Encounter]] = {}
    for each in sorted(encounters, key=_rank):
        grouped.setdefault(each.evening.strip(), []).append(each)
    return grouped


def _rank(encounter: Encounter) -> tuple[bool, int, bool, str, str, str]:
    """Those that the GM has not placed come last, by evening and then by name, with 2 before 10."""
    evening, name = (
        re.sub(r"\d+", lambda number: number[0].zfill(9), each.strip().casefold())
        for each in (encounter.evening, encounter.name)
    )
    return not encounter.place, encounter.place, not evening, evening, name, encounter.id


def in_order(encounters: Iterable[Encounter]) -> list[Encounter]:
    return [each for evening in evenings(encounters).values() for each in evening]


def encounters_with(encounter: Encounter, encounters: Iterable[Encounter]) -> list[Encounter]:
    """Returns the encounters of its evening in order, or none if it is in no evening."""
    name, others = encounter.evening.strip(), (e for e in encounters if e.id != encounter.id)
    return evenings([encounter, *others])[name] if name else []


def moved(encounter: Encounter, step: int, encounters: Iterable[Encounter]) -> list[Encounter]:
    """Returns those that get a new place when one moves a step earlier (-1) or later (1).

    At either end of its evening, it takes the whole evening past the next one.
    """
    grouped = evenings(encounters)
    groups, own = list(grouped.values()), grouped.get(encounter.evening.strip(), [])
    if encounter not in own or not (_swap(own, encounter, step) or _swap(groups, own, step)):
        return []
    return _renumbered(groups)


def put_in_evening(
    encounter: Encounter, name: str, encounters: Iterable[Encounter]
) -> list[Encounter]:
    """Returns those that change when one is given an evening, in which it comes last."""
    renamed = encounter.changed(evening=name)
    grouped = evenings(each for each in encounters if each.id != encounter.id)
    if name.strip() in ("", encounter.evening.strip()) or name.strip() not in grouped:
        return [renamed]
    grouped[name.strip()].append(renamed.changed(place=0))
    return _renumbered(grouped.values())


def _renumbered(groups: Iterable[list[Encounter]]) -> list[Encounter]:
    places = enumerate((each for group in groups for each in group), 1)
    return [each.changed(place=place) for place, each in places if each.place != place]


def _swap(items: list[T], item: T, step: int) -> bool:
    place = items.index(item)
    if possible := 0 <= place + step < len(items):
        items.insert(place + step, items.pop(place))
    return possible
