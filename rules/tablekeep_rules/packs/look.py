"""How a game looks: its colours, its printed ornament and the blocks of its sheet."""

import re
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from tablekeep_resources import ROOT
from tablekeep_resources.emblems import emblem_codes
from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.packs.base import Content, Names

BlockKind = Literal[
    "scores",
    "dice",
    "big-die",
    "stat-checks",
    "numbers",
    "skills",
    "pools",
    "attacks",
    "checks",
    "abilities",
    "entries",
    "tree",
    "table",
    "gear",
]
# The blocks whose `shows` lists values.
OF_VALUES = ("scores", "dice", "big-die", "stat-checks", "numbers", "skills")
_NAMED_FOR_THEIR_KIND = ("skills", "attacks", "checks", "abilities", "gear")


class GameLook(Content):
    """A game's colours and ornament."""

    icon: str = "book"
    accent: str = ""
    # For the dark theme. Left out, it is `accent`, made light enough to read.
    dark_accent: str = ""
    # For titles and headlines.
    typeface: Literal["plain", "cinzel", "alfa-slab-one", "fredoka"] = "plain"
    # Names of Material Design Icons, by an entry's id, a tag or a word of a foe's name.
    emblems: dict[str, str] = {}
    frame: Literal["cut", "scooped", "rounded"] = "cut"
    emblem: Literal["hexagon", "sparkle", "star"] = "hexagon"
    # Whether printed names and headings lean, as on the cover of a pulp magazine.
    slanted: bool = False
    # Ids of questions whose answers go in a character's headline: one that stands in for the
    # class while there is none, and one that names a class until that class is taken.
    instead_of_class: str = ""
    future_class: str = ""
    # A sentence on who made the game.
    credit: str = ""

    @field_validator("accent", "dark_accent")
    @classmethod
    def _is_a_colour(cls, colour: str) -> str:
        if not re.fullmatch("(#[0-9a-fA-F]{6})?", colour):
            raise ValueError('Write a colour as # and six digits, such as "#155eb0".')
        return colour

    @field_validator("icon")
    @classmethod
    def _is_an_icon(cls, icon: str) -> str:
        if icon not in (names := icon_names()):
            raise ValueError(f"There is no such icon. Choose from {', '.join(names)}.")
        return icon

    @field_validator("emblems")
    @classmethod
    def _are_emblems(cls, emblems: dict[str, str]) -> dict[str, str]:
        for name in emblems.values():
            if name not in emblem_codes():
                from difflib import get_close_matches

                near = ", ".join(get_close_matches(name, emblem_codes())) or "sword, paw, skull"
                raise ValueError(f"There is no emblem called “{name}”. Try one of: {near}.")
        return emblems

    @property
    def tone(self) -> str:
        """The accent as widgets take it: the light theme's colour, then the dark one's."""
        light, dark = self.accent or self.dark_accent, self.dark_accent or self.accent
        return f"{light} {dark}" if light else "brand"


class SheetBlock(Content):
    """One part of a sheet. The screen, the page and `tablekeep show` all draw it."""

    block: BlockKind
    title: str = ""
    # Ids of values, kinds, tags or a table, as the block needs.
    shows: tuple[str, ...] = ()
    when: Formula | None = None
    # In "stat-checks", the word beside a stat's own roll.
    caption: str = ""
    # In "stat-checks", whether a stat has room for one line for each of its points.
    slots: bool = False

    @model_validator(mode="before")
    @classmethod
    def _with_usual_title(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("block") in _NAMED_FOR_THEIR_KIND:
            return {"title": given["block"].capitalize(), **given}
        return given

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.shows and self.block in {*OF_VALUES, "entries", "tree", "table"} - {"scores"}:
            raise ValueError(f'A {self.block} block shows nothing. Add shows = ["…"].')
        return self

    def marks(self) -> dict[str, Names]:
        """Tells the checker what `shows` must name."""
        if self.block == "table":
            return {"shows": Names("entries", "table")}
        return {"shows": Names("values")} if self.block in (*OF_VALUES, "pools") else {}


def icon_names() -> list[str]:
    """Returns the names of the drawings that can stand for a game."""
    return sorted({path.stem for path in (ROOT / "icons").glob("*.svg")} - {"tablekeep"})


def default_sheet(game: dict[str, Any]) -> tuple[SheetBlock, ...]:
    """Lays out a sheet for a game that declares none, given the game's other fields."""
    values, stats = game.get("values", {}), game.get("stats", ())
    shown_elsewhere = {*stats, "max_hp", *(f"max_{pool}" for pool in game.get("pools", ()))}
    rest = [
        key
        for key, spec in values.items()
        if spec.role in ("sheet", "score") and key not in shown_elsewhere
    ]
    skills = [key for key in rest if values[key].unit == "%"]
    blocks: list[dict[str, object]] = [
        {"block": "scores", "shows": stats},
        {"block": "pools"},
        {"block": "numbers", "shows": [key for key in rest if key not in skills]},
        {"block": "attacks"},
        {"block": "skills", "shows": skills},
        {"block": "checks"},
        *(
            {"block": "entries", "shows": [key], "title": kind.plural or kind.name or key}
            for key, kind in game.get("kinds", {}).items()
            if kind.listed == "apart"
        ),
        {"block": "abilities"},
        {"block": "gear"},
    ]
    return tuple(SheetBlock.model_validate(each) for each in blocks if each.get("shows", True))
