"""The character file: choices, level by level, and never a derived number."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, WrapSerializer, model_validator
from pydantic_core import to_jsonable_python

from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.diary import Diary, Line, with_lines
from tablekeep_rules.documents.document import DiceText, Document, Record, Whole, new_id
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.limits import MAX_LEVELS, MAX_SHEET_LINES

_FIELD_NAMES = {"class": "class_id"}

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]

# A file leaves out whatever is a default, but a document within another is read by its kind.
_BY_KIND = Field(discriminator="kind")
_WITH_KIND = WrapSerializer(lambda inner, dump: {"kind": inner.kind, **dump(inner)})


class BuildAnswers(Record):
    """A record that holds the answers to a game's build steps, each under its step's id.

    A file may hold anything there, so each reader gives an empty answer for a wrong shape.
    """

    def answer(self, step_id: str) -> Any:
        """Returns the answer as it is stored, or None if there is none."""
        field = _FIELD_NAMES.get(step_id, step_id)
        return vars(self).get(field, (self.model_extra or {}).get(field))

    def with_answer(self, step_id: str, answer: Any) -> Self:
        """Returns a copy with this answer. An empty one is left out of the file."""
        field = _FIELD_NAMES.get(step_id, step_id)
        empty = answer is None or answer in ("", (), [], {})
        if declared := type(self).model_fields.get(field):
            answer = tuple(answer) if isinstance(answer, list) else answer
            blank = declared.get_default(call_default_factory=True)
            return self.changed(**{field: blank if empty else answer})
        copy = self.changed(**{field: to_jsonable_python(answer)})
        if empty and copy.model_extra:
            del copy.model_extra[field]
        return copy

    def picked(self, step_id: str) -> tuple[str, ...]:
        """Returns the ids that were picked, whether the step takes one or several."""
        answer = self.answer(step_id)
        listed = answer if isinstance(answer, list | tuple) else (answer,)
        return tuple(each for each in listed if each and isinstance(each, str))

    def number(self, step_id: str) -> int | None:
        """Returns the number that was rolled or typed, or None if there is none."""
        answer = self.answer(step_id)
        return answer if _is_whole(answer) else None

    def numbers(self, step_id: str) -> dict[str, int]:
        """Returns the points or scores that were given, by what they were given to."""
        answer = self.answer(step_id)
        pairs = answer.items() if isinstance(answer, dict) else ()
        return {key: number for key, number in pairs if _is_whole(number)}

    def written(self, step_id: str) -> list[dict[str, Any]]:
        """Returns the fields of each entry that the player wrote. A bare name is one too."""
        answer = self.answer(step_id)
        listed = answer if isinstance(answer, list | tuple) else [answer] if answer else []
        return [
            {key: value for key, value in each.items() if value is not None}
            if isinstance(each, dict)
            else {"name": str(each)}
            for each in listed
        ]


def _is_whole(value: object) -> bool:
    return type(value) is int and abs(value) <= MAX_NUMBER


class Level(BuildAnswers):
    """Holds what was chosen and rolled at one level."""

    class_id: str = Field("", alias="class")
    # How far each score had moved for good when the level was reached.
    score_changes: dict[str, Whole] = Field(default_factory=dict)

    @property
    def is_blank(self) -> bool:
        """Whether nothing has been answered at this level but its class."""
        answers = (self.model_extra or {}).values()
        return not any(any(each.values()) if isinstance(each, dict) else each for each in answers)


class Gear(Record):
    """An item from a pack, one made up on the spot, or a pack's item with changes."""

    id: str = ""
    name: str = ""
    count: Whole = 1
    equipped: bool = True
    # A weapon's own bonus to damage, and to hit where there is such a roll.
    bonus: Whole = 0
    damage: DiceText | None = None
    armor: Whole = 0
    # What it adds to each stat while it is worn.
    stats: dict[str, Whole] = {}
    # Where it is worn, if not where the pack or its name would put it.
    place: str = ""
    # Any item is a weapon if it has a bonus or damage, or is tagged melee, ranged or magic.
    tags: tuple[str, ...] = ()
    note: str = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_id(cls, data: Any) -> Any:
        return {"id": data} if isinstance(data, str) else data


class Adjustment(Record):
    """A named modifier on a sheet number, or an override of it."""

    target: str
    label: str = ""
    add: Whole = 0
    override: Whole | DiceText | None = None
    # The key of the one attack that it counts for.
    attack: str = Field(default="", pattern=r"^[\w/-]*$")


class Award(Record):
    """Records some XP that was given, and why."""

    xp: Whole
    reason: str = ""
    # The id of the fight that paid it, so that no fight pays twice.
    fight: str = ""

    @model_validator(mode="before")
    @classmethod
    def _without_the_fights_name(cls, fields: object) -> object:
        """A fight's award holds no reason, since the fight's name may give the plot away."""
        if isinstance(fields, dict) and fields.get("fight"):
            return fields | {"reason": ""}
        return fields

    @property
    def shown_reason(self) -> str:
        return "Experience from the fight" if self.fight else " ".join(self.reason.split())

    @property
    def diary_words(self) -> tuple[str, str]:
        """Returns the text and the result of its line in the diary."""
        return self.shown_reason or "Experience", f"{self.xp:+} XP"


class Epitaph(Record):
    """Records what brought a character down, in which fight, and on which day."""

    cause: str = ""
    fight: str = ""
    day: int = Field(default=1, ge=1)
    # How long after that day's dawn.
    hour: int = Field(default=0, ge=0, le=23)


class Henchman(Record):
    """Records someone who is in a character's pay."""

    id: str = Field(default_factory=new_id)
    name: str = ""
    wage: dict[str, Whole] = Field(default_factory=dict)
    # How often the wage is due, in the player's words, such as "a day".
    wage_period: str = ""
    # What is added to its morale checks.
    morale: Whole = 0
    # The id of its own sheet, if it has one.
    sheet: str = ""


class Character(Document, BuildAnswers):
    """A character. Its answers to its game's build steps are extra fields."""

    kind: Literal["character"] = "character"
    # The numbers that the step "stats" gave, or that were typed for a fusion, which has no steps.
    stats: dict[str, Whole] = Field(default_factory=dict)
    levels: tuple[Level, ...] = Field((), max_length=MAX_LEVELS)
    # Keyed by the id of what asks; a second copy of it asks as "<id>-2".
    choices: dict[str, str] = Field(default_factory=dict)
    gear: tuple[Gear, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    money: dict[str, Whole] = Field(default_factory=dict)
    awards: tuple[Award, ...] = ()
    diary: Diary = Field(default_factory=dict)
    henchmen: tuple[Henchman, ...] = Field(default=(), max_length=MAX_SHEET_LINES)
    # The ids of entries that the GM has given, and the warnings that the GM has waived.
    granted: tuple[str, ...] = Field(default=(), max_length=MAX_SHEET_LINES)
    allowed: tuple[str, ...] = ()
    player: str = ""
    background: str = ""
    notes: str = ""
    gm_notes: str = ""
    # A PNG or JPEG in base64.
    portrait: str = ""
    # The first is its own. One that is made of several characters has theirs.
    colours: tuple[Colour, ...] = ()
    # What the player calls things: an entry by its feature's key, one attack by "attack:<key>".
    own_names: dict[str, str] = Field(default_factory=dict)
    # For a fusion, copies of its members as they were when they last formed it.
    fused_from: tuple[Annotated["Character | Foe", _BY_KIND, _WITH_KIND], ...] = ()
    state: PlayState = Field(default_factory=PlayState)
    own_fight: OwnFight = Field(default_factory=OwnFight)
    # Kept for as long as the character is dead or dying.
    epitaph: Epitaph | None = None
    # Its own clock, for while it is in no campaign.
    hours_passed: int = Field(default=0, ge=0)
    # How many nights it has seen on any clock, by which two copies know a night for the same one.
    nights: int = Field(default=0, ge=0)
    # What an exported character carries with it. A campaign's own settings come first.
    house_rules: dict[str, str] = Field(default_factory=dict)
    homebrew: tuple[dict[str, Any], ...] = ()
    # The ids of the exported versions that it descends from. In an export, its own comes last.
    versions: tuple[str, ...] = ()

    @property
    def level(self) -> int:
        return len(self.levels)

    @property
    def tones(self) -> tuple[str, ...]:
        """Returns its colours as tones, which the theme makes legible in light and in dark."""
        return tuple(f"{each} {each}" for each in self.colours)

    @property
    def tone(self) -> str:
        """Returns the tone of its first colour, or "" if it has none."""
        return next(iter(self.tones), "")

    @property
    def xp(self) -> int:
        return sum(award.xp for award in self.awards)

    def noting(self, *lines: Line) -> Self:
        """Returns a copy with these lines in its diary."""
        return self.changed(diary=with_lines(self.diary, lines))


def living(characters: Iterable[Character]) -> list[Character]:
    return [each for each in characters if not each.state.is_dead]


def attending(characters: Iterable[Character]) -> list[Character]:
    """Returns those whose players are at the table."""
    return [each for each in characters if not each.state.is_absent]


def formed(characters: Iterable[Character]) -> dict[str, Character]:
    """Returns the fusion that each character is inside just now, by the character's id."""
    fusions = (each for each in characters if not each.state.is_apart)
    return {member.id: fusion for fusion in fusions for member in fusion.fused_from}


def fusions_around(
    members: Iterable[Character], inside: Mapping[str, Character]
) -> list[Character]:
    """Returns the fusions that these are in, each before any that it is in. See `formed`."""
    found: dict[str, Character] = {}
    for who in members:
        # A damaged file could hold a fusion that is its own member.
        left = dict(inside)
        while outer := left.pop(who.id, None):
            found.pop(outer.id, None)
            who = found[outer.id] = outer
    return list(found.values())


def buried(characters: Iterable[Character]) -> list[Character]:
    """Returns the dead, by the day on which they died."""
    dead = (each for each in characters if each.state.is_dead)
    return sorted(dead, key=lambda each: each.epitaph.day if each.epitaph else 0)


def by_player(characters: Iterable[Character]) -> list[list[Character]]:
    """Returns each player's characters in the order given. One with no player stands alone."""
    groups: dict[str, list[Character]] = {}
    for each in characters:
        groups.setdefault(each.player or each.id, []).append(each)
    return list(groups.values())
