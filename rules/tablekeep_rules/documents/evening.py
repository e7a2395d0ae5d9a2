"""An evening of play and a pile of treasure, as a campaign saves them."""

from datetime import datetime
from typing import Any

from pydantic import Field, NaiveDatetime

from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.document import Record, Whole


class Treasure(Record):
    """Holds some coins and items."""

    coins: dict[str, Whole] = Field(default_factory=dict)
    items: tuple[Gear, ...] = ()
    # The rules of items that only their last owner's file had.
    homebrew: tuple[dict[str, Any], ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.items or any(self.coins.values()))


class Evening(Record):
    """Marks out one sitting. Its record is what the diaries hold between its two times."""

    began: NaiveDatetime = Field(gt=datetime(1970, 1, 2))
    ended: NaiveDatetime | None = None
    # The campaign's day as it began.
    day: int = Field(default=1, ge=1)
    # The ids of the characters who were there.
    present: tuple[str, ...] = ()
    # The path of the page from which it was run.
    page: str = ""
