"""What a character remembers of a fight that its GM runs on paper."""

from typing import Literal

from pydantic import Field

from tablekeep_rules.documents.document import Record
from tablekeep_rules.documents.state import Effect


class OwnFight(Record):
    """Holds the round and the character's place in it. Round 0 is outside any fight."""

    round: int = Field(default=0, ge=0)
    turn: Literal["to-come", "now", "over"] = "to-come"
    actions_taken: int = Field(default=0, ge=0)
    used_this_turn: tuple[str, ...] = ()
    # The effects that it has put on those who are not in the app, by their stand-in's id.
    others: dict[str, tuple[Effect, ...]] = Field(default_factory=dict)
