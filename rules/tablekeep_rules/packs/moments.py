"""The moments of a game, such as a critical hit, each of which has a headline and a colour."""

from typing import Annotated, Literal

from pydantic import Field

from tablekeep_rules.packs.base import Content, EntryId, Names


class Moment(Content):
    """A moment heads a result in which `on` happens, a condition is gained or a procedure runs."""

    headline: str
    colour: str = Field("#4f43cc", pattern="^#[0-9a-fA-F]{6}$")
    # For the dark theme. Left out, it is `colour`, made light enough to read.
    dark_colour: str = Field("", pattern="^(#[0-9a-fA-F]{6})?$")
    on: Literal["", "critical", "fumble", "down", "merge"] = ""
    condition: EntryId = ""
    procedure: Annotated[str, Names("procedures")] = ""
    # Of several moments in one result, the highest gives the headline.
    rank: int = 50

    @property
    def tone(self) -> str:
        """The colour as widgets take it: the light theme's, then the dark one's."""
        return f"{self.colour} {self.dark_colour or self.colour}"
