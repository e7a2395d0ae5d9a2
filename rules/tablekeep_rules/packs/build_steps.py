"""The steps by which a game's characters are built. A character is its answers to them."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.documents.character import BuildAnswers, Character, Level
from tablekeep_rules.limits import MAX_LEVELS
from tablekeep_rules.packs.base import ONE, Content, KindId, Names, Rolled, Template, ValueId

# Every game keeps the answers to steps of these ids in the same way.
CLASS, GEAR = "class", "gear"
# The count of a step that sets no limit.
UNLIMITED = -1

BUILD_NAMES = {
    "score": "The number in the stat that is being considered",
    "key_stat": "Its place among the first class's key stats, or 0 if it is not one",
    "key_score": "The mean of the class's key stats, with the first counted twice",
    "proficient": "The character's classes may use this item",
    "copies": "How often this entry has been picked",
    "follows": "This entry comes after another",
    "unlimited": "As a count, no limit",
}
# These are read from the finished sheet, so only a step's random choice may use them.
SHEET_NAMES = {
    "attacks": "How many attacks the character has",
    "best_damage": "The mean damage of the best attack",
    "key_damage": "The same, among carried weapons that roll a key stat",
}
BUILD_QUERIES = {
    "answer": "A step or question has this answer, as in answer('race', 'elf')",
    "total": "The sum of a field over a step's answers, as in total('skills', 'rank')",
    "given_by": "What a step adds to a value by this level, as in given_by('race', 'speed')",
}
_FILE_FIELDS = (
    *("kind", "version", "id", "system", "name", "copy_of", "versions", "sittings"),
    *("levels", "choices", "adjustments"),
    *("money", "awards", "player", "background", "notes", "gm_notes", "portrait", "state"),
    *("diary", "henchmen", "granted", "allowed"),
    *("hours_passed", "house_rules", "homebrew", "class_id", "epitaph", "colours", "own_names"),
    *("fused_from", "own_fight"),
)


class StepRemark(Content):
    """A sentence that is said while its condition holds."""

    when: Formula = ONE
    text: Template


class Objection(StepRemark):
    """A problem with an answer. A legal one is only pointed out."""

    legal: bool = False


class Gain(Content):
    """A labelled part of a value. Parts with the same label are summed before they are rounded."""

    target: ValueId
    label: Template
    add: Formula
    when: Formula = ONE


def _remarks(given: object) -> object:
    return [{"text": given}] if isinstance(given, str) else given


Remarks = Annotated[tuple[StepRemark, ...], BeforeValidator(_remarks)]


class BaseBuildStep(Content):
    """What every step has. Its id is the field of the character file that holds its answer."""

    id: str = Field(pattern=r"^((choices|money)\.)?[\w-]+$")
    each_level: bool = False
    when: Formula = ONE
    # Whether it may be left open.
    optional: bool = False
    # What each point, or each answer beyond the step's count, takes from a budget.
    cost: dict[Annotated[str, Names("budgets")], Formula] = {}
    gains: tuple[Gain, ...] = ()
    objections: tuple[Objection, ...] = ()
    # The title of the builder's tab. Steps with the same one share it.
    page: str = ""
    title: Template = ""
    advice: Remarks = ()
    # The label of a button that answers it at random.
    shortcut: str = ""
    # For a random character: how much of an optional step it takes, how likely each option is by
    # id or tag ("any" for the rest), and a score by which the best result is taken first.
    wanted: Rolled | None = None
    weight: dict[str, Formula] = {}
    best: Rolled | None = None

    @model_validator(mode="after")
    def _has_a_field_of_its_own(self) -> Self:
        if self.id in _FILE_FIELDS or (self.id in (CLASS, GEAR) and not isinstance(self, Pick)):
            raise ValueError(f"A character file uses “{self.id}” already. Choose another id.")
        by_value = isinstance(self, Points) or (isinstance(self, Roll) and not self.is_single)
        if self.id == "stats" and not (by_value or self.each_level):
            raise ValueError(f"“{self.id}” is kept for another sort of answer. Choose another id.")
        if "." in self.id and not isinstance(self, Pick if "choices." in self.id else Roll):
            raise ValueError("Only a pick is kept in choices, and a roll in money. Drop the dot.")
        if self.each_level and ("." in self.id or self.id == GEAR or isinstance(self, Write)):
            raise ValueError("This step cannot be taken at each level. Remove each_level.")
        return self

    @property
    def key(self) -> str:
        """The last word of the id: "cp" for "money.cp"."""
        return self.id.rpartition(".")[2]

    def levels(self, character: Character, lowest: int) -> range:
        """Returns the levels at which it is answered. For most steps that is the present one."""
        if not self.each_level:
            return range(character.level, character.level + 1)
        return range(max(lowest, self.id == CLASS), max(character.level, lowest) + 1)

    def place(self, character: Character, level: int) -> tuple[BuildAnswers, str]:
        """Returns the record that holds the answer at a level, and the field within it."""
        if "." in self.id:
            holder = character.choices if "choices." in self.id else character.money
            return _holding(holder.get(self.key)), "given"
        if not self.each_level:
            return (level_of(character, 1) if self.id == CLASS else character), self.id
        return (level_of(character, level), self.id) if level else (character, f"base_{self.id}")

    def answer(self, character: Character, level: int) -> Any:
        """Returns the answer as it is stored, or None."""
        record, field = self.place(character, level)
        return record.answer(field)

    def with_answer(self, character: Character, level: int, answer: Any) -> Character:
        """Returns the character with this answer. A file with too few levels gains empty ones."""
        if "." in self.id:
            holder = self.id.partition(".")[0]
            kept = getattr(character, holder) | {self.key: answer}
            return character.changed(**{holder: {key: each for key, each in kept.items() if each}})
        if self.id != CLASS and not (self.each_level and level):
            return character.with_answer(self.place(character, level)[1], answer)
        levels = [level_of(character, n + 1) for n in range(max(level, character.level))]
        levels[level - 1] = levels[level - 1].with_answer(self.id, answer)
        return character.changed(levels=tuple(levels))

    def targets(self, stats: tuple[str, ...]) -> tuple[str, ...]:
        """Returns the values that it gives a number to directly."""
        return ()


class EntryStep(BaseBuildStep):
    """A step whose answers are entries."""

    # What one answer is called, where that is not the name of its kind.
    noun: str = ""
    count: Formula | None = None
    # The line under the name on a card.
    tagline: Template = ""


class Brought(Content):
    """A piece of gear that a pick brings, given as the fields that hold its item and its name."""

    item: str = ""
    name: str = ""


class Pick(EntryStep):
    """A choice among entries: of one, or with a `count` of a list."""

    kind: Literal["pick"] = "pick"
    # Kinds or tags.
    among: tuple[Annotated[str, Names("tags", needed=False)], ...] = ()
    # The id of the step, such as "class", whose answer says which of them are on offer.
    offered_by: Annotated[str, Names("build")] = ""
    # Whether a level's pick may be saved for later, and so is judged as the character is now.
    saved: bool = False
    # Whether the items that the entry grants are carried, in place of the entry being taken.
    as_gear: bool = False
    brings: tuple[Brought, ...] = ()
    # The title of a box in which an answer of the player's own may be typed.
    typed: str = ""
    cards: Literal["full", "brief", "small"] = "full"

    @property
    def grants(self) -> bool:
        """Whether the character simply has the entries that are picked."""
        return not (self.id in (CLASS, GEAR) or "." in self.id or self.as_gear)

    @property
    def is_question(self) -> bool:
        """Whether it only places and weights a question that some entry asks."""
        return "." in self.id and not self.among

    def picked(self, character: Character, level: int) -> tuple[str, ...]:
        """Returns the ids that were picked at a level."""
        record, field = self.place(character, level)
        return record.picked(field)

    def levels_picking(self, character: Character, entry_id: str) -> list[int]:
        """Returns the level at which each copy of an entry was picked."""
        levels = self.levels(character, 0)
        return [n for n in levels for pick in self.picked(character, n) if pick == entry_id]


class NumberStep(BaseBuildStep):
    """A step whose answers are numbers, which become the base of values."""

    among: tuple[ValueId, ...] = ()
    # What the sheet calls this part of a value.
    label: str = ""
    # A few words on what each value is for.
    about: dict[ValueId, str] = {}

    def targets(self, stats: tuple[str, ...]) -> tuple[str, ...]:
        return self.among or stats

    def numbers(self, character: Character, level: int) -> dict[str, int]:
        """Returns the numbers that were given at a level, by value."""
        record, field = self.place(character, level)
        return record.numbers(field)


class Points(NumberStep):
    """Numbers that are bought from a budget, assigned from a list, or else freely typed."""

    kind: Literal["points"] = "points"
    start: int = 0
    most: int | None = None
    assign: tuple[int, ...] = ()
    # How a total is written, with # for the number.
    shown: str = "#"


class Roll(NumberStep):
    """Dice that are rolled for each of several values, or once."""

    kind: Literal["roll"] = "roll"
    dice: Rolled
    # The one value that a single roll adds to.
    adds_to: ValueId | None = None
    # Whether the rolls of all levels are shown at once.
    together: bool = False

    @property
    def is_single(self) -> bool:
        """Whether it is one roll, and not one for each value."""
        return bool(self.adds_to) or "." in self.id

    def targets(self, stats: tuple[str, ...]) -> tuple[str, ...]:
        if self.is_single:
            return (self.adds_to,) if self.adds_to else ()
        return self.among or stats

    def rolled(self, character: Character, level: int, value: str = "") -> int | None:
        """Returns what was rolled at a level, or None if it is still to be rolled."""
        record, field = self.place(character, level)
        return record.number(field) if self.is_single else record.numbers(field).get(value)


class Preset(Content):
    """A line of a menu that fills in several fields of a written entry at once."""

    name: str
    when: Formula = ONE
    fields: dict[str, bool | int | str]


class Write(EntryStep):
    """Entries that the player writes, with the pack's entries of that kind as suggestions."""

    kind: Literal["write"] = "write"
    template: KindId = "ability"
    # A field that names a stat. Each stat then has a list, and a count, of its own.
    for_each: str = ""
    # Which entries take up room in the count.
    counts: Formula = ONE
    # The fields that each row shows, and the name and lines of a menu that stands before them.
    fields: tuple[str, ...] = ()
    menu: str = ""
    presets: tuple[Preset, ...] = ()
    # The first that holds is shown at the end of a row.
    notes: Remarks = ()
    # With a title here, the suggestions are cards, and the player's own follow under that title.
    typed: str = ""
    # What a card quotes: a heading, and the list field whose first line it is.
    excerpts: dict[str, str] = {}


BuildStep = Pick | Points | Roll | Write
AnyBuildStep = Annotated[BuildStep, Field(discriminator="kind")]
SIMPLEST_BUILD: tuple[BuildStep, ...] = (
    Points.model_construct(id="stats"),
    Pick.model_construct(id=GEAR, among=("item",), typed="Gear of your own"),
)


class Levels(Content):
    """The levels that a game's characters can have."""

    lowest: int = Field(default=1, ge=0, le=1)
    highest: int = Field(default=MAX_LEVELS, ge=0, le=MAX_LEVELS)
    # What each level after the first costs in XP, where levels are bought.
    price: Formula | None = None
    # A word on where to start, beside the level of a new character.
    advice: str = "Most start at 1."


NO_LEVELS = Levels.model_construct(lowest=0, highest=0, advice="")


class NameList(Content):
    """Names for random characters. The first list whose condition holds is used."""

    when: Formula = ONE
    list: tuple[str, ...] = Field(min_length=1)


def level_of(character: Character, number: int) -> Level:
    """Returns a level of the character, or an empty one if the file has no such level."""
    return character.levels[number - 1] if 0 < number <= character.level else _EMPTY_LEVEL


@lru_cache(maxsize=256)
def _holding(answer: str | int | None) -> BuildAnswers:
    return BuildAnswers.model_validate({"given": answer})


_EMPTY_LEVEL = Level.model_construct()
