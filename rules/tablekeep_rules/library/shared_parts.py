"""Lets documents share the parts in which they are alike, which halves a large library's memory."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any, TypeVar

from tablekeep_rules.documents.document import Document, Record
from tablekeep_rules.documents.state import PlayState

D = TypeVar("D", bound=Document)

_NEVER_ALIKE = ("id", "name", "portrait")


@cache
def _is_made_anew(default: type) -> bool:
    """Says whether each document gets its own default of this type. Pydantic is slow to tell."""
    return issubclass(default, Record | PlayState | dict)


class SharedParts:
    """Keeps one of each rope, level and bite that has been read. No document is ever changed."""

    def __init__(self) -> None:
        # By the field, and what the file says there.
        self._parts: dict[tuple[str, str], Any] = {}

    def forget(self) -> None:
        """Frees what it takes to find the parts. Those that are shared stay so."""
        self._parts.clear()

    def used_in(self, document: Document, written: dict[str, Any]) -> Document:
        """Returns an equal document. `written` holds the fields that it was validated from."""
        fields, given = {}, document.model_fields_set
        for name, value in vars(document).items():
            if name not in given and name not in written:
                default: type = type(value)
                if _is_made_anew(default):
                    fields[name] = self._one(name, None, value)
                continue
            raw = written.get(name)
            if type(value) is tuple and type(raw) is list and len(raw) == len(value):
                fields[name] = tuple(map(self._one, [name] * len(raw), raw, value))
            elif type(raw) in (dict, str) and name not in _NEVER_ALIKE:
                fields[name] = self._one(name, raw, value)
        return self.changed(document, fields)

    def changed(self, document: D, fields: dict[str, Any]) -> D:
        """Returns a copy with other values, which shares its large `model_fields_set`."""
        given = document.model_fields_set
        made = document.model_construct(
            self._one("", sorted(given), given), **vars(document) | fields
        )
        if (extra := made.model_extra) is not None:
            # It comes empty, but with room for every field.
            extra.clear()
            extra.update(document.model_extra or {})
        return made

    def _one(self, name: str, raw: object, value: Any) -> Any:
        if (key := (name, repr(raw))) not in self._parts:
            if type(value) is dict:
                value = {sys.intern(word): each for word, each in value.items()}
            self._parts[key] = value
        return self._parts[key]
