"""The entries of a pack. Built-in content and a GM's homebrew have the same form."""

import re
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.syntax import Call, Word, walk
from tablekeep_rules.packs.base import ONE, Content, EntryId, Names, StatId, Template, ValueId
from tablekeep_rules.packs.kinds import FieldValue
from tablekeep_rules.packs.rules import Grant, Rule

# On an entry whose rules do all that its quoted texts say.
AUTOMATED = "automated"


@lru_cache(maxsize=4096)
def id_of(name: str) -> str:
    """Returns the name in lower case, with hyphens and without apostrophes."""
    return re.sub(r"[\W_]+", "-", re.sub(r"['’]", "", name.casefold())).strip("-")


@lru_cache(maxsize=1024)
def spoken(word: str) -> str:
    """Returns an id or a tag as a label: "two-handed" is "Two handed"."""
    return re.sub(r"[-_]", " ", word).capitalize() if word.islower() else word


class Choice(Content):
    """A question that an entry asks of whoever takes it."""

    # The key in a character's `choices`; the entry's id unless given.
    id: str = ""
    name: str
    # Entries of these kinds or tags. The one chosen is granted, unless `grants` is off.
    among: tuple[str, ...] = ()
    grants: bool = True
    options: tuple[str, ...] = ()
    # The entry that an option grants.
    entries: dict[str, EntryId] = {}
    # What may be typed, in which case `options` are only suggestions. An "effect" is what a hit
    # with the entry's attacks does besides damage.
    free: Literal["", "text", "dice", "effect"] = ""
    default: str = ""
    # Whether leaving it open is a problem.
    needed: Formula = ONE

    @property
    def optional(self) -> bool:
        """Whether it can always be left open."""
        return self.needed.fixed == 0

    def marks(self) -> dict[str, Names]:
        return dict.fromkeys(("options", "default") if self.among else (), Names("entries"))


class Requirement(Content):
    """Holds a test that whoever takes an entry must pass, and its wording."""

    test: Formula
    text: str


class BaseEntry(Content):
    """Holds what every entry has, whatever its kind."""

    kind: str = "ability"
    id: str
    name: str
    text: str = ""
    # A line with the owner's own numbers in it, such as "Heals {d(spirit)}."
    worked: Template = ""
    tags: tuple[str, ...] = ()
    requires: tuple[Requirement, ...] = ()
    # Entries that must be taken first. A tree draws it after the first of them.
    after: tuple[EntryId, ...] = ()
    choices: tuple[Choice, ...] = ()
    repeats: bool = False
    # Classes whose levels can pick it, besides those that list it themselves.
    offered_by: tuple[Annotated[str, Names("entries", "class", needed=False)], ...] = ()
    # `rules` hold for whoever has the entry, `effect` for whoever it is applied to.
    rules: tuple[Rule, ...] = ()
    effect: tuple[Rule, ...] = ()
    # The name of the homebrew pack that it comes from; empty for what is built in.
    pack: str = ""
    # The values of the fields that its kind declares. A file holds them beside the other fields.
    own: dict[str, FieldValue] = {}

    @property
    def granted(self) -> list[str]:
        """Returns the ids of the entries that its rules grant."""
        return [rule.entry for rule in self.rules if isinstance(rule, Grant)]

    @property
    def parents(self) -> tuple[str, ...]:
        """Returns the entries that a tree may draw this one after.

        Format version 1 had no `after`, and named the parent in a requirement's has(). That is
        not copied into `after`, since it may be a tag or one of several, and `after` is enforced.
        """
        return self.after or tuple(
            first.word
            for need in self.requires
            for node in walk(need.test.tree)
            if isinstance(node, Call) and node.function == "has"
            for first in node.arguments[:1]
            if isinstance(first, Word)
        )


class Plain(BaseEntry):
    """Holds an entry of any kind with no model of its own.

    A "basics" entry belongs to every creature that it is tagged for: character, foe or both.
    """

    # Where an item is worn, such as "chest". Only one item counts in each place.
    place: str = ""


class CharacterClass(BaseEntry):
    """Describes a class that levels can be taken in."""

    kind: Literal["class"] = "class"
    hit_die: int = Field(6, ge=1, le=100)
    key_stats: tuple[StatId, ...] = ()
    # The abilities that its levels can pick.
    offers: tuple[Annotated[str, Names("entries", needed=False)], ...] = ()
    # Item ids and tags. With none, it is trained in everything.
    proficient: tuple[str, ...] = ()
    # A value's base at each class level. The last one holds from there on.
    progression: dict[ValueId, tuple[Formula, ...]] = {}


class RollTableRow(Content):
    """Holds a table's cells for the totals from `at` up to `to`, or else the next row's."""

    at: int
    to: int | None = None
    cells: tuple[str, ...]
    # What is shown for its totals where the next row does not tell, such as "6+".
    label: str = ""


class RollTable(BaseEntry):
    """Holds rows of text that are looked up by a total."""

    kind: Literal["table"] = "table"
    columns: tuple[str, ...] = ()
    rows: tuple[RollTableRow, ...] = ()

    def row_for(self, total: int) -> RollTableRow | None:
        """Returns the row for a total. One beyond either end takes an open row at that end."""
        ordered = sorted(self.rows, key=lambda row: row.at)
        reached = [
            row for row in ordered if row.at <= total and (row.to is None or total <= row.to)
        ]
        return next(reversed(reached or [row for row in ordered[:1] if row.to is None]), None)


class HouseRule(BaseEntry):
    """Offers the table a choice. `text` is the question, and the first option is the default."""

    kind: Literal["house-rule"] = "house-rule"
    options: dict[str, str]
    free: Literal["", "number", "dice"] = ""
    # Whether the default is Tablekeep's own, and not the author's.
    invented: bool = False

    @property
    def default(self) -> str:
        return next(iter(self.options))


class Ruling(BaseEntry):
    """Records how an unclear rule was read."""

    kind: Literal["ruling"] = "ruling"
    invented: bool = False
    about: tuple[str, ...] = ()


Entry = Plain | CharacterClass | RollTable | HouseRule | Ruling
# The kinds that have a model of their own. Every other is `Plain`.
MODELS: dict[str, type[Entry]] = {
    "class": CharacterClass,
    "table": RollTable,
    "house-rule": HouseRule,
    "ruling": Ruling,
}
