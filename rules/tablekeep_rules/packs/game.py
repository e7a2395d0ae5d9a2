"""What a game declares about itself: its numbers, its pools and the face of its sheet."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, PositiveInt, ValidationInfo, field_validator

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.packs.base import ZERO, Content, EntryId, Names, ResourceId, Rolled, ValueId
from tablekeep_rules.packs.build_steps import (
    CLASS,
    NO_LEVELS,
    SIMPLEST_BUILD,
    AnyBuildStep,
    Levels,
    NameList,
)
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.kinds import FieldSpec, Kind
from tablekeep_rules.packs.look import BlockKind, GameLook, SheetBlock, default_sheet
from tablekeep_rules.packs.moments import Moment
from tablekeep_rules.packs.procedures import (
    AttackProcedure,
    CheckProcedure,
    DamageRules,
    Procedure,
    RollBest,
    TurnRules,
)


class ValueSpec(Content):
    """A number that modifiers can change.

    sheet: shown on the sheet. score: a sheet number that play can wear down.
    attack: worked out for each attack or event. factor: likewise, starting from 1.
    switch: on while above 0.
    """

    name: str
    short: str = ""
    role: Literal["sheet", "score", "attack", "factor", "switch"] = "sheet"
    minimum: int | None = None
    # Reads other values as they are at rest, so that a passing boost does not move it.
    lasting: bool = False
    signed: bool = False
    lower_is_better: bool = False
    # Whether a rule may give it dice, and not just a number.
    dice: bool = False
    unit: str = ""
    # For a value that counts through names, as a crit table does.
    names: tuple[str, ...] = ()
    # A small second figure, such as a score's modifier.
    aside: Formula | None = None
    # Set for the values that a foe's stat block has: what it is when left out.
    foe: Formula | None = None

    @property
    def brief(self) -> str:
        return self.short or self.name

    def shown(self, amount: Amount) -> str:
        if isinstance(amount, Dice):
            return amount.short.replace("+1d", "+d")
        if 0 <= amount < len(self.names):
            return self.names[amount]
        return f"{amount:+}" if self.signed else f"{amount}{self.unit}"


class PoolSpec(Content):
    """A count that play moves, other than HP."""

    name: str
    start: Formula = ZERO
    minimum: int = 0
    maximum: Formula | None = None
    when: Formula | None = None
    # The names of gear that it counts, as ids. Whoever carries any starts with that many.
    gear: tuple[str, ...] = ()
    # What `start` many of that gear cost, such as "5 gp".
    price: str = ""

    def counts(self, name: str, count: int) -> bool:
        """Returns whether a line of gear is of this pool. A plural needs its number."""
        key = id_of(name)
        return key in self.gear or (count > 1 and key.removesuffix("s") in self.gear)


class Merging(Content):
    """Declares that several characters can become one, a fusion, and part again."""

    verb: str = "Merge"
    undo: str = "Split"
    # What such a character is called.
    result: str = "Merger"
    icon: str = "plus"
    # What the GM is asked when it comes apart.
    falls: str = "Who falls with it?"
    # The ability that puts it on a sheet. Left out, everyone's sheet has it.
    needs: EntryId = ""
    # A house rule whose options `best` and `typed` replace the sum of the members' stats.
    stats: Annotated[str, Names("entries", "house-rule")] = ""


class Morale(Content):
    """A henchman's morale check. The dice read its employer's numbers, and are a d20 if unset."""

    dice: Rolled | None = None
    needs: int = 11


class Game(Content):
    """Holds all that a game declares besides its entries and foes."""

    name: str
    short: str
    about: str = ""
    stats: tuple[ValueId, ...] = ()
    # The value that armour raises, and the one that comes off damage, if any does.
    armor: ValueId = ""
    soak: ValueId = ""
    # The pools and scores that have a column in the turn order. Left out, the first two pools.
    tracked: tuple[ResourceId, ...] = ()
    coins: tuple[str, ...] = ()
    # What each coin is worth in the smallest. No change is made for one that is left out.
    coin_values: dict[str, PositiveInt] = {}
    morale: Morale = Morale.model_construct()
    # Where gear is worn, one piece to a place. Armour that names no place goes to the one that
    # lists one of its tags, or the noun in its name.
    places: dict[str, tuple[str, ...]] = {}
    # The total that each level takes, from 0 up, in a game that sets one.
    xp_for_level: tuple[int, ...] = ()
    # What mod() gives for each score from 0 up.
    modifiers: tuple[int, ...] = Field((0,), min_length=1)
    values: dict[str, ValueSpec] = {}
    pools: dict[str, PoolSpec] = {}
    kinds: dict[str, Kind] = {}
    attack: AttackProcedure = AttackProcedure.model_construct()
    damage: DamageRules = DamageRules.model_construct()
    check: CheckProcedure = CheckProcedure.model_construct()
    turns: TurnRules = TurnRules.model_construct()
    procedures: dict[str, Procedure] = {}
    merging: Merging | None = None
    moments: dict[str, Moment] = {}
    build: tuple[AnyBuildStep, ...] = SIMPLEST_BUILD
    # What build steps draw on: afresh at each level, if all of those steps are taken at each.
    budgets: dict[str, Formula] = {}
    # Left out, a game has levels only if it has classes or a step that is taken at each level.
    levels: Levels = Field(NO_LEVELS, validate_default=True)
    names: tuple[NameList, ...] = ()
    look: GameLook = Field(default_factory=GameLook)
    # It follows the fields that its default is made from.
    sheet: tuple[SheetBlock, ...] = Field((), validate_default=True)
    # What the printed reference lists, the most useful first: a title, and a kind or tag.
    reference: dict[str, str] = {}
    # Plain words for the conditions that this game adds to those of the homebrew editor.
    phrases: dict[str, Formula] = {}
    # Short words that quoted texts use in their dice and DCs, such as one for a caster's level.
    abbreviations: dict[str, Formula] = {}
    # Kinds, with their fields, that homebrew may use although this game makes nothing of them.
    tolerated: dict[str, tuple[str, ...]] = {}

    @field_validator("sheet")
    @classmethod
    def _or_default(
        cls, sheet: tuple[SheetBlock, ...], so_far: ValidationInfo
    ) -> tuple[SheetBlock, ...]:
        stats = {"shows": so_far.data.get("stats", ())}
        blocks = [
            b if b.shows or b.block != "scores" else b.model_copy(update=stats) for b in sheet
        ]
        return tuple(blocks) or default_sheet(so_far.data)

    @field_validator("coin_values")
    @classmethod
    def _can_make_change(cls, values: dict[str, int], so_far: ValidationInfo) -> dict[str, int]:
        if unknown := values.keys() - {*so_far.data.get("coins", ())}:
            raise ValueError(f"“{min(unknown)}” is not a coin. Add it to coins.")
        if values and 1 not in values.values():
            raise ValueError("No coin is worth 1. Give each its worth in the smallest.")
        return values

    @field_validator("levels")
    @classmethod
    def _as_steps_need(cls, levels: Levels, so_far: ValidationInfo) -> Levels:
        needed = any(step.each_level or step.id == CLASS for step in so_far.data.get("build", ()))
        return Levels() if needed and not levels.highest else levels

    @property
    def has_levels(self) -> bool:
        """Whether its characters can go up a level."""
        return self.levels.highest > self.levels.lowest

    @cached_property
    def result_names(self) -> frozenset[str]:
        """The names that the game's procedures give to their results."""
        procedures = (self.attack, self.check, *self.procedures.values())
        return frozenset(name for each in procedures for name in each.gives())

    def gives(self) -> Iterable[str]:
        """Returns the names that its procedures give, and those of its values in words."""
        return (*self.result_names, *(f"{key}.text" for key in self.values))

    def fields_of(self, kind_id: str) -> dict[str, FieldSpec]:
        """Returns the fields that the game declares for a kind of entry, if any."""
        return self.kinds[kind_id].fields if kind_id in self.kinds else {}

    def best_roll(self, to: str) -> RollBest | None:
        """Returns the step in which an attack's "self" or "target" rolls a check, if any does."""
        rolls = [step for step in self.attack.steps if isinstance(step, RollBest)]
        return next((step for step in rolls if step.to == to), None)

    def shown_by(self, kind: BlockKind) -> list[str]:
        """Returns all that the sheet's blocks of this kind show."""
        return [key for block in self.sheet if block.block == kind for key in block.shows]

    def modifier(self, score: int) -> int:
        return self.modifiers[max(0, min(score, len(self.modifiers) - 1))]

    def worded(self, text: str) -> str:
        """Returns one of the program's own sentences with this game's words for HP and armour."""
        words = {"HP": self.name_of("hp")}
        if self.armor and not (armor := self.name_of(self.armor)).startswith("Armo"):
            words["armour"] = armor
        return re.sub(r"\b(HP|armour)\b", lambda word: words.get(word[0], word[0]), text)

    def name_of(self, resource: str) -> str:
        """Returns the name of HP, a pool or a value."""
        if resource == "hp":
            return self.values["max_hp"].brief
        return (self.pools.get(resource) or self.values[resource]).name
