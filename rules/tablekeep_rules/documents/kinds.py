"""The kinds of thing that the library holds."""

from __future__ import annotations

import json
import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar, Self

from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import folded, safe_stem
from tablekeep_rules.patterns import pattern

FOLDERS = {
    "character": "characters",
    "foe": "foes",
    "campaign": "campaigns",
    "encounter": "encounters",
    "fight": "fights",
    "pack": "packs",
    "game": "games",
}
# The kinds that hold rules. They are TOML, and a change to one changes what the others mean.
RULES_KINDS = ("game", "pack")
OTHER_COPY = " (other copy)"
SAVED_AT = "saved_at"

_SAVED_AT = re.compile(rb'(?:"saved_at": ?|\nsaved_at = )(\d{1,15})')
# The lines that the library adds to a pack's header.
_PACK_ID = pattern(
    rb"""^(?:pack|game)_id[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)+")[ \t]*(?:\r?\n|\Z)"""
    rb"(?:saved_at = \d+\r?\n)?",
    re.MULTILINE,
)


@dataclass(frozen=True)
class PackFile:
    """A homebrew pack. `data` is its file exactly as it was typed, less the line with its id."""

    kind: ClassVar[str] = "pack"
    id: str
    data: bytes
    # What its file was called when it was read, if it has been.
    file_name: str = field(default="", compare=False)
    # False for a file that gave no id, which then goes by the file's name.
    holds_id: bool = field(default=True, compare=False)
    # How many lines of that file are not in `data`, for messages that name a line.
    lines_left_out: int = field(default=0, compare=False)

    @classmethod
    def named(cls, name: str, data: bytes) -> Self:
        """Makes a pack whose id comes from `name`, unless `data` holds one."""
        return replace(cls.read(data, folded(safe_stem(name))), holds_id=True)

    @classmethod
    def read(cls, data: bytes, default_id: str, file_name: str = "") -> Self:
        mark, text = _split_at_text(data)
        if line := _PACK_ID.search(text.partition(b"\n[")[0] + b"\n"):
            with suppress(ValueError):
                pack_id = json.loads(line[1]).encode().decode()
                typed = mark + text[: line.start()] + text[line.end() :]
                return cls(pack_id, typed, file_name, lines_left_out=line[0].count(b"\n"))
        return cls(default_id, data, file_name, holds_id=False)

    def to_toml(self, saved_at: int = 0) -> bytes:
        """Returns the file with its id. One that is not UTF-8 would be spoiled by the addition."""
        mark, text = _split_at_text(self.data)
        try:
            text.decode()
        except UnicodeDecodeError:
            return self.data
        lines = [f"{self.kind}_id = {json.dumps(self.id, ensure_ascii=False)}"]
        lines += [f"{SAVED_AT} = {saved_at}"] if saved_at else []
        ending = "\r\n" if b"\r\n" in text else "\n"
        return mark + "".join(line + ending for line in lines).encode() + text

    @property
    def text(self) -> str:
        """The file's text, with a mark in the place of any byte that is not UTF-8."""
        return self.data.decode("utf-8-sig", "replace")

    @property
    def copy_of(self) -> str:
        return self.id.rpartition(OTHER_COPY)[0]

    @property
    def name(self) -> str:
        return self.id

    @property
    def shown_name(self) -> str:
        return self.id


class GameFile(PackFile):
    """A game of the user's own, as one file. Its id is the `system` of its characters and foes."""

    kind: ClassVar[str] = "game"

    @classmethod
    def read(cls, data: bytes, default_id: str, file_name: str = "") -> Self:
        """Reads the file. One that holds no id goes by its name: My Game.toml is my-game."""
        return super().read(data, "-".join(default_id.split()), file_name)

    @property
    def shown_name(self) -> str:
        """The name in the game's opening lines, or else its id."""
        import tomli

        with suppress(ValueError, RecursionError):
            return str(tomli.loads(self.text.partition("\n[")[0].rstrip()).get("name") or self.id)
        return self.id


Item = Document | PackFile


def _split_at_text(data: bytes) -> tuple[bytes, bytes]:
    """Returns the byte order mark, if there is one, and the rest."""
    return BOM_UTF8 if data.startswith(BOM_UTF8) else b"", data.removeprefix(BOM_UTF8)


@lru_cache
def document_type(kind: str) -> type[Document] | None:
    """Returns a kind's model. It imports late, so start-up pays only for what it shows."""
    match kind:
        case "character":
            from tablekeep_rules.documents.character import Character

            return Character
        case "foe":
            from tablekeep_rules.documents.foe import Foe

            return Foe
        case "campaign" | "encounter":
            from tablekeep_rules.documents.campaign import Campaign, Encounter

            return Campaign if kind == "campaign" else Encounter
        case "fight":
            from tablekeep_rules.documents.fight import SavedFight

            return SavedFight
    return None


def kind_of(item_type: type) -> str:
    if issubclass(item_type, Document):
        return str(item_type.model_fields["kind"].default)
    return GameFile.kind if issubclass(item_type, GameFile) else PackFile.kind


def suffix_of(kind: str) -> str:
    return ".toml" if kind in RULES_KINDS else ".json"


def bytes_of(item: Item, saved_at: int = 0) -> bytes:
    """Returns the item's file. Only one in the library says when it was saved, in milliseconds."""
    if isinstance(item, PackFile):
        return item.to_toml(saved_at)
    data = item.to_json()
    return b'{\n  "saved_at": %d,%s' % (saved_at, data[1:]) if saved_at else data


def saved_at_in(data: bytes) -> int:
    # A plain search is far quicker through a file that has no time, as an exported one has not.
    start = data.find(b"saved_at")
    found = _SAVED_AT.search(data, max(start - 1, 0)) if start >= 0 else None
    return int(found[1]) if found else 0
