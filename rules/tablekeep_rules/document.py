"""What everything saved in the library has in common."""

from __future__ import annotations

import os
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER

FORMAT_VERSION = 1
MAX_LEVELS = 200
MAX_COMBATANTS = 1_000

SystemId = Literal["dsas", "deeds", "steven-universe"]
Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


def new_id() -> str:
    return os.urandom(6).hex()


def _readable_dice(text: str) -> str:
    plain_dice(text)
    return text


DiceText = Annotated[str, AfterValidator(_readable_dice)]


class Record(BaseModel):
    """Immutable, so that undo can keep old ones. Fields that it does not know survive a save."""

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
    kind: str
    version: int = FORMAT_VERSION
    id: str = Field(default_factory=new_id)
    system: SystemId
    name: str = ""
