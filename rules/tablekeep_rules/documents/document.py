"""What everything saved in the library has in common."""

import json
import os
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.portraits import full_portrait

FORMAT_VERSION = 1

Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


def new_id() -> str:
    return os.urandom(6).hex()


def _readable_dice(text: str) -> str:
    plain_dice(text)
    return text


DiceText = Annotated[str, AfterValidator(_readable_dice)]


class Record(BaseModel):
    """Holds saved data. It is immutable, so undo can keep it. Unknown fields survive a save."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class Document(Record):
    """Represents a record with a JSON file of its own."""

    kind: str
    version: int = FORMAT_VERSION
    id: str = Field(default_factory=new_id)
    # The id of its game, which this library may not have.
    system: str = Field(min_length=1, max_length=200)
    name: str = ""
    # For a second copy that a sync tool or a restore brought, the id of the first.
    copy_of: str = ""

    @property
    def shown_name(self) -> str:
        return self.name or "Unnamed"

    def duplicated(self) -> Self:
        return self.changed(id=new_id(), name=f"{self.name} (copy)".strip(), copy_of="")

    def to_json(self) -> bytes:
        """Returns the file as it is saved: what the document is, then all that is not a default."""
        heading = {"kind": self.kind, "version": self.version, "id": self.id, "system": self.system}
        body = self.model_dump(mode="json", exclude_defaults=True)
        # A character's answers are extra fields, which would otherwise come after its portrait.
        first = {key: body[key] for key in ("name", *(self.model_extra or ())) if key in body}
        fields = heading | first | body
        if isinstance(portrait := fields.get("portrait"), str):
            fields["portrait"] = full_portrait(portrait)
        return f"{json.dumps(fields, indent=2, ensure_ascii=False)}\n".encode()
