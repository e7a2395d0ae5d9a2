"""The kinds of thing that the library holds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

from tablekeep_rules.document import Document
from tablekeep_rules.files.names import folded, safe_stem

FOLDERS = {
    "character": "characters",
    "foe": "foes",
    "campaign": "campaigns",
    "encounter": "encounters",
    "fight": "fights",
    "pack": "packs",
}


@dataclass(frozen=True)
class PackFile:
    """A homebrew pack, kept exactly as it was written. Its id is the name of its file."""

    kind: ClassVar[str] = "pack"
    id: str
    data: bytes

    @classmethod
    def named(cls, name: str, data: bytes) -> Self:
        return cls(folded(safe_stem(name)), data)

    @property
    def name(self) -> str:
        return self.id

    shown_name = name


Item = Document | PackFile


@lru_cache
def document_type(kind: str) -> type[Document] | None:
    """Imports late, so that start-up pays only for the kinds that the first screen shows."""
    match kind:
        case "character":
            from tablekeep_rules.character.character import Character

            return Character
        case "foe":
            from tablekeep_rules.character.foe import Foe

            return Foe
        case "campaign" | "encounter":
            from tablekeep_rules.prep.campaign import Campaign, Encounter

            return Campaign if kind == "campaign" else Encounter
        case "fight":
            from tablekeep_rules.combat.saved import SavedFight

            return SavedFight
    return None


def kind_of(item_type: type) -> str:
    if issubclass(item_type, Document):
        return str(item_type.model_fields["kind"].default)
    return PackFile.kind


def suffix_of(kind: str) -> str:
    return ".toml" if kind == PackFile.kind else ".json"


def bytes_of(item: Item) -> bytes:
    return item.data if isinstance(item, PackFile) else item.to_json()
