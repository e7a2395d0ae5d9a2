"""A creature's state of play: all that a fight or a rest can change."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import (
    AliasChoices,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
    with_config,
)

# Among the changes, "burned.agility" is the part of the change to Agility that was burned.
BURNED = "burned."
# The condition that every game has for death. A game's pack says when it comes.
DEAD = "dead"
# The conditions that every game has for a player who is away, and for what only takes a turn.
ABSENT, HAZARD, FLEEING, FLED = "absent", "hazard", "fleeing", "fled"
# The conditions by which a foe leaves a fight alive. A diary uses each as a verb.
WAYS_OUT = (FLED, "surrendered")
# The condition of a fusion while its members are themselves.
APART = "apart"
Lasts = Literal["turns", "turn-start", "rounds", "combat", "hours", "day", "removed"]
# Format version 1 held a single mode, as "school".
_Modes = Annotated[
    tuple[str, ...],
    Field(validation_alias=AliasChoices("modes", "school")),
    BeforeValidator(lambda held: held.split() if isinstance(held, str) else held),
]


@dataclass(frozen=True, slots=True)
class _KeepsUnknownFields:
    """Sets aside the fields of a file that this version does not know, and writes them back."""

    unknown_fields: dict[str, Any] | None = field(
        default=None, kw_only=True, hash=False, repr=False
    )

    @model_validator(mode="before")
    @classmethod
    def _set_aside(cls, saved: Any) -> Any:
        if not isinstance(saved, dict):
            return saved
        known = {"school", *(each.name for each in fields(cls))}
        unknown = {key: value for key, value in saved.items() if key not in known}
        return saved | {"unknown_fields": unknown} if unknown else saved

    @model_serializer(mode="wrap")
    def _written_back(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        saved: dict[str, Any] = write(self)
        unknown: dict[str, Any] = saved.pop("unknown_fields", None) or {}
        return saved | unknown


@with_config(ConfigDict(extra="ignore"))
@dataclass(frozen=True, slots=True)
class Effect(_KeepsUnknownFields):
    """An entry's `effect` rules on a creature, or just a label, with an expiry.

    Turns are the bearer's, so an effect ends on time whatever becomes of its source.
    """

    entry: str = ""
    label: str = ""
    lasts: Lasts = "combat"
    left: int = 0
    # Applied during the bearer's own turn, which does not count.
    fresh: bool = False
    source: str = ""
    # The caster's number or dice at the time of casting.
    power: str = "0"
    mark: str = ""
    choice: str = ""
    paused: bool = False
    # What a typed label adds to each number, as in ("ac", "+2"), and its damage of each turn.
    adds: tuple[tuple[str, str], ...] = ()
    harm: str = ""

    @property
    def is_a_reminder(self) -> bool:
        return not (self.entry or self.adds or self.harm)

    @property
    def key(self) -> tuple[str, str]:
        """Returns what identifies the effect. Those with the same key refresh each other."""
        return self.entry, self.label

    def timed(self, left: int, *, fresh: bool, lasts: Lasts | None = None) -> Effect:
        """Returns a copy with another expiry, many times as fast as `dataclasses.replace`."""
        if self.unknown_fields or self.adds or self.harm:
            return replace(self, left=left, fresh=fresh, lasts=lasts or self.lasts)
        what = (self.source, self.power, self.mark, self.choice, self.paused)
        return effect_of(self.entry, self.label, lasts or self.lasts, left, fresh, *what)


# Play makes the same few again and again, and finding one is much quicker than making it.
effect_of = lru_cache(maxsize=2048, typed=True)(Effect)


@with_config(ConfigDict(extra="ignore"))
@dataclass(frozen=True, slots=True)
class PlayState(_KeepsUnknownFields):
    """Holds how a creature differs from a rested one, so that a level-up carries over."""

    wounds: int = 0
    # A pool's distance from its starting value, or a score's from its natural one.
    changes: dict[str, int] = field(default_factory=dict)
    uses: dict[str, int] = field(default_factory=dict)
    effects: tuple[Effect, ...] = ()
    # The ids of its active modes, of those kinds of which it knows several.
    modes: _Modes = ()
    # Answers worth offering again, such as the usual defence.
    habits: dict[str, str] = field(default_factory=dict)
    # At 0 HP or less, the maximum that the wounds were counted from. Another one moves no HP.
    fell_from: int = field(default=0, compare=False)

    @property
    def is_dead(self) -> bool:
        return any(each.entry == DEAD for each in self.effects)

    @property
    def is_absent(self) -> bool:
        return any(each.entry == ABSENT for each in self.effects)

    @property
    def is_apart(self) -> bool:
        return any(each.entry == APART for each in self.effects)

    def taken_apart(self) -> PlayState:
        """Returns a fusion's state once its members have left it."""
        apart = (*self.effects, Effect(APART, lasts="removed"))
        return self if self.is_apart else replace(self, effects=apart)
