"""The kinds of entry that a game declares, with the typed fields that each one has."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, model_validator

from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.document import DiceText
from tablekeep_rules.packs.base import Content, KindId, Template, ValueId
from tablekeep_rules.packs.rules import Rule

FieldValue = bool | int | float | str | tuple[str, ...]
FieldType = Literal[
    "text", "number", "decimal", "dice", "flag", "choice", "list", "entry", "stat", "attack"
]

# The kinds that every game has without declaring them, with their names.
GENERAL_KINDS = {
    "ability": "Ability",
    "class": "Class",
    "item": "Item",
    "condition": "Condition",
    "table": "Table",
    "basics": "Core rule",
    "house-rule": "House rule",
    "ruling": "Ruling",
}
_TAKEN = (
    *("id", "name", "kind", "text", "worked", "tags", "requires", "choices", "repeats"),
    *("offered_by", "after", "rules", "effect", "pack", "own"),
)
_EMPTY: dict[str, FieldValue] = {"number": 0, "decimal": 0.0, "flag": False, "list": ()}


class FieldSpec(Content):
    """One blank that every entry of a kind fills in."""

    type: FieldType = "text"
    # What forms call it, where that is not its id.
    name: str = ""
    # A sentence that forms show beside it.
    help: str = ""
    default: FieldValue | None = None
    needed: bool = False
    # What a player leaves open follows the stock entry of that name, except for a field that is
    # `copied` from it once, or while the player has filled in the field named by `unless`.
    copied: bool = False
    unless: str = ""
    # A number with its sign at either end of a typed name, as in "Climbing +1", goes here.
    in_name: bool = False
    # For a field of words: each value, with the words of a typed name that stand for it.
    named_by: dict[str, tuple[str, ...]] = {}
    # The bounds of a number. For a list, `most` is how many lines a form offers.
    least: int = -MAX_NUMBER
    most: int = MAX_NUMBER
    # What a choice offers: each id with its label. The first is the default.
    options: dict[str, str] = {}
    # The kind of entry that an "entry" field names.
    kind: KindId = ""
    # Other words that stand before it in pasted text, besides its name.
    labels: tuple[str, ...] = ()
    # For a list: pasted rows are left out until one begins with none of these words.
    skips: tuple[str, ...] = ()
    # For a list: another list, which holds the totals that each line was printed with.
    totals: str = ""
    # Whether sheets show it under the entry's name, and whether it may run to paragraphs.
    shown: bool = False
    long: bool = False

    @model_validator(mode="after")
    def _can_be_filled(self) -> Self:
        if self.type == "choice" and not self.options:
            raise ValueError("A choice has nothing to choose from. Give it options.")
        if self.least > self.most:
            raise ValueError("The least is above the most. Swap them.")
        usual = type(_EMPTY.get(self.type, ""))
        if not isinstance(self.blank, int | float if usual is float else usual):
            raise ValueError(f"The default does not suit a {self.type} field. Change one of them.")
        return self

    @property
    def blank(self) -> FieldValue:
        """The value of the field when it is left out."""
        if self.default is not None:
            return self.default
        if self.type == "number":
            return min(max(0, self.least), self.most)
        return next(iter(self.options), _EMPTY.get(self.type, ""))

    @property
    def annotation(self) -> Any:
        """The type that pydantic checks a filled-in value against."""
        bounds = Field(ge=self.least, le=self.most)
        if self.type == "choice":
            return Literal[tuple(self.options)]
        types = {"number": Annotated[int, bounds], "decimal": Annotated[float, bounds]}
        return (types | {"dice": DiceText, "flag": bool, "list": tuple[str, ...]}).get(
            self.type, str
        )


class Variant(Content):
    """Another form that a written entry takes while its flag of the same id is set."""

    name: str
    # What such an entry is called, as in "Scroll of {own.name}".
    title: str = "{own.name}"
    icon: str = "note"
    repeats: bool = False
    # These take the place of the kind's rules.
    rules: tuple[Rule, ...] = ()


class Kind(Content):
    """A kind of entry. Packs fill in its fields, and so do players where it is a template."""

    name: str = ""
    plural: str = ""
    icon: str = "star"
    # A few words that go with an entry's name, such as "Level {own.level}".
    caption: str = ""
    # Where a sheet lists its entries: among the abilities, in a block of their own, or not at all.
    listed: Literal["abilities", "apart", "no"] = "abilities"
    # The word beside a box to tick by each entry on paper, such as "used".
    tick: str = ""
    # The condition that a tick stands for. It bears the entry's name, and lasts the day.
    tick_means: str = ""
    # Whether its entries are where abilities come from, as classes are.
    gives_abilities: bool = False
    # Whether a player may write the same one more than once.
    repeats: bool = False
    # Of all that a creature has, only one is active at a time. Such an entry is a mode.
    exclusive: bool = False
    # For a mode: the log's line when it becomes active, and the value that bars what it grants.
    switched: Template = "{name} switches to {choice}."
    barred_by: ValueId = ""
    # For a mode: the tags of an attack that carries one of its riders.
    rider_tags: tuple[str, ...] = ()
    # For a mode: such an attack, or one with this tag, deals damage of the active mode's type.
    types_damage: str = ""
    fields: dict[str, FieldSpec] = {}
    # Every entry of the kind has these, with each {own.field} in them filled in.
    tags: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    variants: dict[str, Variant] = {}
    # How a written entry finds the stock one that fills in what the player left open: by the
    # same name, or loosely, by a name that begins with it or has one of its tags as a word.
    matching: Literal["name", "loose"] = "name"

    @model_validator(mode="after")
    def _fields_can_be_read(self) -> Self:
        for key in self.fields:
            if key in _TAKEN or not re.fullmatch("[a-z][a-z0-9_]*", key):
                remedy = "Use another word, of lower-case letters, digits and _."
                raise ValueError(f"A field cannot have the id “{key}”. {remedy}")
        lists = [key for key, spec in self.fields.items() if spec.type == "list"]
        for key, spec in self.fields.items():
            if spec.totals and spec.totals not in lists:
                raise ValueError(f"The totals of {key} name no list. Add a list with that id.")
        for key in self.variants:
            if key not in self.fields or self.fields[key].type != "flag":
                raise ValueError(f"The variant {key} has no flag. Add a flag field with that id.")
        return self

    def variant_of(self, own: Mapping[str, FieldValue]) -> str:
        """Returns the id of the variant that these fields ask for, or "" for the usual form."""
        return next((key for key in self.variants if own.get(key)), "")

    def gives(self) -> list[str]:
        """Returns the names that formulas can read besides the game's own."""
        own = [f"own.{field}" for field in ("name", "id", *self.fields)]
        return [*own, self.counter] if self.counter else own

    @property
    def counter(self) -> str:
        """For a mode, the name that gives formulas the number known: its plural."""
        return self.plural.lower().replace(" ", "_") if self.exclusive else ""

    @property
    def blanks(self) -> dict[str, FieldValue]:
        """The value of each field when it is left out."""
        return {field: spec.blank for field, spec in self.fields.items()}

    def read(self, given: dict[str, Any]) -> dict[str, FieldValue]:
        """Returns those of the given values that are its fields, or raises a ValidationError."""
        if self.fields.keys().isdisjoint(given):
            return {}
        read = self._model.model_validate(given)
        return read.model_dump(by_alias=True, exclude_unset=True)

    def read_leniently(self, given: dict[str, Any]) -> tuple[dict[str, FieldValue], list[str]]:
        """Returns the fields that are filled in properly, and the ids of those that are not."""
        try:
            return self.read(given), []
        except ValidationError as error:
            wrong = list(dict.fromkeys(str(each["loc"][0]) for each in error.errors()))
        return self.read({key: value for key, value in given.items() if key not in wrong}), wrong

    def __getstate__(self) -> dict[Any, Any]:
        """Leaves out the cached model, which cannot be sent to another process."""
        return super().__getstate__() | {"__dict__": dict(self)}

    @cached_property
    def _model(self) -> type[BaseModel]:
        # A field's id may be any word, so it is only an alias here.
        fields: dict[str, Any] = {
            f"field_{nth}": (spec.annotation, Field(spec.blank, alias=field))
            for nth, (field, spec) in enumerate(self.fields.items())
        }
        return create_model("Fields", __config__=ConfigDict(extra="ignore"), **fields)
