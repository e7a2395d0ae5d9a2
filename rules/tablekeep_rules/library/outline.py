"""What a saved thing holds, in words: enough to tell one version from another."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from tablekeep_rules.documents.kinds import Item, PackFile
from tablekeep_rules.wording import capitalised, cut_short

_UNSHOWN = {"kind", "version", "id", "system", "log_length", "copy_of"}
_LABELS = {"state": "State of play", "gm_notes": "GM notes", "values": "Numbers"}
# The usual abbreviations: any sort of points, armour class and damage reduction.
_CAPITALS = re.compile("[^u]p|ac|dr")
# What these hold was typed by a person, and is shown as typed.
_TYPED = {"name", "text", "notes", "gm_notes", "background", "player", "rewards", "label", "reason"}
_LONGEST = 4_000


class OutlineLine(NamedTuple):
    """Holds one field of a saved thing, in words."""

    label: str
    text: str
    # What it says today, where that differs.
    now: str | None = None


def outline(item: Item, current: Item | None, name_of: Callable[[str], str]) -> list[OutlineLine]:
    """Lists the fields, first those that differ from `current`. `name_of` names an id, or is ""."""
    then = _fields(item)
    now = _fields(current) if current else then
    lines = [
        OutlineLine(
            _LABELS.get(key) or _words(key),
            _text(key, then.get(key), name_of),
            None if then.get(key) == now.get(key) else _text(key, now.get(key), name_of),
        )
        for key in then | now
    ]
    return sorted(lines, key=lambda line: line.now is None)


def _fields(item: Item) -> dict[str, Any]:
    if isinstance(item, PackFile):
        return {"text": item.text}
    return item.model_dump(mode="json", exclude_defaults=True, exclude=_UNSHOWN)


def _text(key: str, value: Any, name_of: Callable[[str], str]) -> str:
    if value is None:
        return "None"
    if key == "portrait":
        return "A picture"
    if key in ("party", "campaign"):
        ids = [value] if isinstance(value, str) else value
        return ", ".join(name_of(each) or "(deleted)" for each in ids)
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        text = "\n".join(f"{n}. {_phrase(key, each)}" for n, each in enumerate(value, 1))
    else:
        text = _phrase(key, value)
    return cut_short(text, _LONGEST)


def _phrase(key: str, value: Any, depth: int = 0) -> str:
    if isinstance(value, dict):
        # A creature inside an encounter or a fight goes by its name alone.
        if depth and value.get("name"):
            return str(value["name"])
        pairs = [_pair(inner, each, depth + 1) for inner, each in value.items()]
        return f"({', '.join(pairs)})" if depth else "  ·  ".join(pairs)
    if isinstance(value, list):
        return ", ".join(_phrase(key, each, depth + 1) for each in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _words(value) if isinstance(value, str) and key not in _TYPED else str(value)


def _pair(key: str, value: Any, depth: int) -> str:
    phrase = _phrase(key, value, depth)
    if key in ("id", "name", "class", "foe", "label", "stat"):
        return phrase
    if value is True:
        return _words(key)
    return f"{_words(key)}{'' if isinstance(value, int | dict) else ':'} {phrase}"


def _words(identifier: str) -> str:
    """Returns an id as words: max_hp is "Max HP". Dice and sentences stay as they are."""
    if not identifier[:1].isalpha() or " " in identifier or identifier[1:2].isdigit():
        return identifier
    words = identifier.replace("_", " ").replace("-", " ").split()
    text = " ".join(word.upper() if _CAPITALS.fullmatch(word) else word for word in words)
    return capitalised(text)
