"""The few kinds of thing that a page of the builder is made of.

A section holds edits and never their results, so a click always acts on the character as it is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Generic, Literal, NamedTuple, TypeVar

from tablekeep_rules.building.preview import ChoicePreview
from tablekeep_rules.building.random_choice import total
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed import shown_by
from tablekeep_rules.documents.character import Character

T = TypeVar("T")
Edit = Callable[[Character], Character]


@dataclass(frozen=True)
class CardOption:
    """A card, and what pressing it does."""

    name: str
    edit: Edit
    make_preview: Callable[[], ChoicePreview]
    chosen: bool = False
    make_tagline: Callable[[], str] = str
    text: str = ""
    # The name and text of each thing that comes with it.
    gives: tuple[tuple[str, str], ...] = ()
    homebrew: bool = False
    emblem: str = ""

    @cached_property
    def tagline(self) -> str:
        return self.make_tagline()

    @cached_property
    def preview(self) -> ChoicePreview:
        """What the choice would do. It is worked out only for cards that are looked at."""
        return self.make_preview()


class Shortcut(NamedTuple):
    """A button that rolls or chooses for the player."""

    label: str
    edit: Callable[[Character, Random], Character]


@dataclass(frozen=True)
class Field(Generic[T]):
    """A value that can be changed, and the edit that changes it."""

    name: str
    value: T
    put: Callable[[Character, T], Character]


@dataclass(frozen=True)
class WordsField(Field[str]):
    """A field of text."""

    hint: str = ""
    suggestions: tuple[str, ...] = ()
    long: bool = False


@dataclass(frozen=True)
class WholeNumberField(Field[int]):
    """A field for a whole number."""

    low: int = 0
    high: int = 9


@dataclass(frozen=True)
class MenuField(Field[str]):
    """A field that is chosen from a list of ids and labels."""

    options: tuple[tuple[str, str], ...] = ()


AnyField = WordsField | WholeNumberField | MenuField


@dataclass(frozen=True, kw_only=True)
class Section:
    """One titled part of a page."""

    # Unique within its page, and the same from one edit to the next.
    key: str
    title: str
    advice: str = ""
    status: str = ""
    # Below 0 when the status reports too much, and above 0 while there is more to choose.
    left: int = 0
    shortcuts: tuple[Shortcut, ...] = ()
    # A question that an earlier choice has raised.
    follows: bool = False


@dataclass(frozen=True, kw_only=True)
class Cards(Section):
    """A section of options to choose among."""

    options: Sequence[CardOption]
    # Small cards keep their text for a tooltip.
    small: bool = False
    # Brief cards name what comes with an option, without describing it.
    brief: bool = False
    # If given, the cards wait behind a button with this label.
    folded: str = ""


class Stat(NamedTuple):
    """One value that points can be spent on."""

    name: str
    about: str
    total: str
    # A word of advice for this character.
    hint: str
    spent: int
    # None where any number may be typed.
    usual_most: int | None
    put: Callable[[Character, int], Character]
    # Works out what one more point would do.
    make_preview: Callable[[], ChoicePreview]


@dataclass(frozen=True, kw_only=True)
class PointsSection(Section):
    """A section in which points are spent."""

    stats: Sequence[Stat]


class RollField(NamedTuple):
    """One roll, which is typed from real dice or made by the app."""

    name: str
    rolled_with: Dice
    value: int | None
    put: Callable[[Character, int | None], Character]
    note: str = ""

    @property
    def dice(self) -> str:
        return self.rolled_with.short

    def read(self, typed: str) -> int | None:
        """Returns the total of typed faces, or a typed total even if the dice cannot make it."""
        typed = typed.strip()
        if not typed or (typed.isdecimal() and len(typed) < 4):
            return int(typed) if typed else None
        return shown_by(self.rolled_with, typed) + self.rolled_with.bonus

    def rolled(self, character: Character, random: Random) -> Character:
        return self.put(character, total(self.rolled_with, random))


@dataclass(frozen=True, kw_only=True)
class RollSection(Section):
    """A section of dice to roll."""

    rolls: Sequence[RollField]
    # For a single roll that the title names.
    inline: bool = False


@dataclass(frozen=True, kw_only=True)
class FormSection(Section):
    """A section of fields to fill in."""

    fields: Sequence[AnyField]


class ListRow(NamedTuple):
    """One invented thing, whose first field is its name."""

    fields: Sequence[AnyField]
    note: str
    remove: Edit


@dataclass(frozen=True, kw_only=True)
class ListSection(Section):
    """A list of things that a player may invent."""

    noun: str
    lines: Sequence[ListRow]
    add: Callable[[Character, str], Character]
    suggestions: Sequence[CardOption] = ()


State = Literal["done", "open", "warn"]


class Tab(NamedTuple):
    """A page or a level, as the row of them shows it."""

    id: str
    title: str
    summary: str
    state: State


@dataclass(frozen=True, kw_only=True)
class LevelsSection(Section):
    """The levels taken. The sections after it are about the one that is shown."""

    tabs: Sequence[Tab]
    shown: int
    add: Edit | None
    take_back: Edit | None
