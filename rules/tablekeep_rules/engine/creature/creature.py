"""Joins a profile to a state of play, and works out the numbers that follow from both."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Self, TypeVar, TypeVarTuple

from tablekeep_rules.documents.state import BURNED, Effect, PlayState
from tablekeep_rules.engine.creature.active_rules import ActiveRules, active_rules_for
from tablekeep_rules.engine.creature.base_numbers import base_parts
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.profile import Profile, Source
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.tally import tally
from tablekeep_rules.limits import MAX_CHAIN
from tablekeep_rules.packs.rulebook import Rulebook

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
HP: Final = "hp"
# On a condition that takes its bearer out of a fight unharmed, such as having fled.
OUT_OF_PLAY: Final = "out-of-play"
# On a condition that holds only while its bearer is at 0 HP or less.
AT_ZERO: Final = "at-zero"
_MOST_KEPT: Final = 2048
_RESTED: Final = PlayState()
_NOTHING: Final = Explained(0)


@dataclass(eq=False)
class Creature:
    """A creature is a character or foe in play, with its wounds, effects and uses.

    Its dicts are replaced and never changed in place, so a shallow copy is a snapshot.
    Setting its effects, modes or changes also brings its active rules up to date.
    """

    profile: Profile
    active_rules: ActiveRules
    wounds: int
    _changes: dict[str, int]
    uses: dict[str, int]
    _effects: tuple[Effect, ...]
    _modes: tuple[str, ...]
    habits: dict[str, str]
    unknown_fields: dict[str, Any] | None
    id: str
    name: str

    @staticmethod
    def of(source: Source, rulebook: Rulebook) -> Creature:
        state = source.state if source.kind == "character" else _RESTED
        who = Creature.in_state(Profile(source, rulebook), state)
        if who.wounds and who.hp <= 0 and not 0 < state.fell_from <= state.wounds:
            who.settle_under_lower_maximum()
        return who

    @staticmethod
    def in_state(profile: Profile, state: PlayState = _RESTED) -> Creature:
        modes = tuple(
            next((each for each in state.modes if each in known), known[0])
            for known in profile.modes.values()
        )
        who = Creature(
            profile,
            active_rules_for(profile, modes, state.effects, state.changes),
            state.wounds,
            state.changes,
            state.uses,
            state.effects,
            modes,
            state.habits,
            state.unknown_fields,
            profile.source.id,
            profile.source.shown_name,
        )
        if 0 < state.fell_from <= state.wounds:
            who.lie_at(state.fell_from - state.wounds)
        return who

    def lie_at(self, hp: int) -> None:
        """Puts it at 0 HP or less, as far as its rules let it sink, and sets nothing off."""
        self.wounds = self.max_hp - max(hp, self.number("lowest_hp"))

    def settle_under_lower_maximum(self) -> None:
        """Leaves it 1 HP unless it had fallen, since only play brings someone down."""
        if self.has_fallen:
            self.lie_at(self.hp)
        else:
            self.wounds = max(self.max_hp - 1, 0)

    @property
    def state(self) -> PlayState:
        known = zip(self._modes, self.profile.modes.values(), strict=True)
        modes = tuple(active for active, others in known if len(others) > 1)
        return PlayState(
            self.wounds,
            self._changes,
            self.uses,
            self._effects,
            modes,
            self.habits,
            self.max_hp if self.wounds and self.hp <= 0 else 0,
            unknown_fields=self.unknown_fields,
        )

    @property
    def rulebook(self) -> Rulebook:
        return self.profile.rulebook

    @property
    def effects(self) -> tuple[Effect, ...]:
        return self._effects

    @effects.setter
    def effects(self, effects: tuple[Effect, ...]) -> None:
        self._effects = effects
        self._rebuild_rules()

    def retime(self, effects: tuple[Effect, ...]) -> None:
        """Takes the same effects with other expiries, under which its rules stay as they are."""
        self._effects = effects

    @property
    def changes(self) -> dict[str, int]:
        """Returns how far each pool or score is from where it starts."""
        return self._changes

    @changes.setter
    def changes(self, changes: dict[str, int]) -> None:
        self._changes = changes
        self._rebuild_rules()

    @property
    def modes(self) -> tuple[str, ...]:
        """Returns the id of its active mode of each kind."""
        return self._modes

    def switch_to(self, mode: str) -> bool:
        """Makes a mode the active one of its kind, and returns False if it is not known."""
        known = zip(self._modes, self.profile.modes.values(), strict=True)
        self._modes = tuple(mode if mode in others else active for active, others in known)
        self._rebuild_rules()
        return mode in self._modes

    def become(self, other: Creature) -> None:
        """Takes over the other's profile and state, and keeps its own id and name."""
        self.profile, self.active_rules = other.profile, other.active_rules
        self.wounds, self.uses, self.habits = other.wounds, other.uses, other.habits
        self._changes, self._effects, self._modes = other.changes, other.effects, other.modes
        self.unknown_fields = other.unknown_fields or self.unknown_fields

    def _rebuild_rules(self) -> None:
        self.active_rules = active_rules_for(
            self.profile, self._modes, self._effects, self._changes
        )

    def has(self, trait: str) -> bool:
        return trait in self.active_rules.traits

    def explain(self, value: str) -> Explained:
        """Returns a value with the labelled parts that add up to it."""
        active_rules = self.active_rules
        if (known := active_rules.values.get(value)) is None:
            if value in active_rules.working:
                self.profile.circular.add(value)
                return Explained.of(self.profile.base.get(value, ()))
            if len(active_rules.working) > MAX_CHAIN:
                self.profile.has_long_chain = True
                return Explained.of(self.profile.base.get(value, ()))
            if (known := active_rules.just_worked.get((id(self), value))) is not None:
                active_rules.volatile_reads += 1
                return known
            reads = active_rules.volatile_reads
            reader = self
            if self.rulebook.game.values[value].lasting and (self._effects or self._changes):
                reader = Creature.in_state(self.profile)
            active_rules.working.add(value)
            known = self.tally(value, Scope(reader))
            active_rules.working.discard(value)
            if reads == active_rules.volatile_reads:
                active_rules.values[value], active_rules.numbers[value] = known, known.number
            elif active_rules.working:
                active_rules.just_worked[id(self), value] = known
            if not active_rules.working:
                active_rules.just_worked.clear()
        return known

    def remembered(self, work: Callable[[Self, *Ts], T], *arguments: *Ts) -> T:
        """Returns what `work` makes of it, worked out again only when its rules change."""
        kept = self.active_rules.kept
        key: object = (work, arguments) if arguments else work
        result: T | None = kept.get(key)
        return self.remember(kept, key, work, *arguments) if result is None else result

    def remember(
        self,
        kept: dict[Any, T],
        key: object,
        work: Callable[[Self, *Ts], T],
        *arguments: *Ts,
        target_key: object = None,
    ) -> T:
        """Does the work, and keeps the result unless it read HP, the round or the like.

        One that read only what the target's own rules decide is kept under any `target_key`.
        """
        rules = self.active_rules
        reads, steady = rules.volatile_reads, rules.steady_target_reads
        result = work(self, *arguments)
        if reads := rules.volatile_reads - reads:
            key = target_key if reads == rules.steady_target_reads - steady else None
        if key is not None and len(kept) < _MOST_KEPT:
            kept[key] = result
        return result

    def base(self, value: str) -> Sequence[Part]:
        """Returns the parts of a value that come from a stat block, or from the build steps."""
        profile = self.profile
        if value in profile.unbuilt:
            profile.unbuilt.remove(value)
            profile.base[value] = base_parts(Creature.in_state(profile), value)
        return profile.base.get(value, ())

    def tally(self, value: str, scope: Scope) -> Explained:
        """Returns a value as it is in `scope`, with that scope's riders."""
        modifiers = scope.with_riders(self.active_rules, value)
        parts = list(self.base(value))
        if tabled := self.profile.tabled.get(value):
            parts.insert(0, Part(tabled[0], tabled[1].amount(scope)))
        if value in self._changes:
            parts.append(Part("Spent or lost", self._changes[value]))
        minimum = self.rulebook.game.values[value].minimum
        return (
            tally(parts, modifiers, scope, minimum) if parts or modifiers or minimum else _NOTHING
        )

    def number(self, value: str) -> int:
        known = self.active_rules.numbers.get(value)
        return self.explain(value).number if known is None else known

    @property
    def max_hp(self) -> int:
        return self.active_rules.numbers.get("max_hp") or self.number("max_hp")

    @property
    def hp(self) -> int:
        return (self.active_rules.numbers.get("max_hp") or self.number("max_hp")) - self.wounds

    @property
    def down(self) -> bool:
        if not self._effects:
            return False
        known = self.active_rules.numbers.get("down")
        return (self.number("down") if known is None else known) > 0

    @property
    def has_dropped(self) -> bool:
        """Returns whether it is down, or is still on its feet by a rule for 0 HP or less."""
        return self.down or self.has_fallen

    @property
    def has_fallen(self) -> bool:
        """Returns whether it has dropped, and is not merely away or out of the fight."""
        entries = [self.rulebook.entries.get(effect.entry) for effect in self._effects]
        at_zero = any(each is not None and AT_ZERO in each.tags for each in entries)
        return at_zero or (self.down and not self.is_out)

    @property
    def is_out(self) -> bool:
        """Returns whether it has fled, given in or the like. Such a one also counts as down."""
        return bool(self._effects) and OUT_OF_PLAY in self.active_rules.traits

    @property
    def is_hazard(self) -> bool:
        return self.active_rules.is_hazard

    @property
    def immunities(self) -> frozenset[str]:
        """Returns the immunities that no rule suppresses, by name or by their entry's kind."""
        own = self.profile.immunities
        if not own or "immunities_off" not in self.active_rules.modifiers:
            return own
        return self.remembered(_unsuppressed)

    def amount_of(self, resource: str) -> int:
        """Returns what is left of HP, a pool or a score."""
        if resource == HP:
            return self.hp
        if resource in self.profile.rulebook.game.pools:
            return self.pool_after(resource, self._changes.get(resource, 0))
        return self.number(resource)

    def pool_after(self, pool: str, change: int) -> int:
        """Returns what a pool holds once play has moved it that far from its start."""
        least = self.profile.rulebook.game.pools[pool].minimum
        return max(self.remembered(_start_of, pool) + change, least)

    def adjust(self, resource: str, by: int) -> int:
        """Moves a pool or a score as far as its bounds allow, and says how far that was."""
        now, changed = self.amount_of(resource), self._changes.get(resource, 0)
        if pool := self.rulebook.game.pools.get(resource):
            if by > 0 and pool.maximum is not None:
                by = min(by, max(pool.maximum.number(Scope(self)) - now, 0))
            by = max(by, pool.minimum - now)
            changed = now - self.remembered(_start_of, resource)
        else:
            by = max(min(by, -changed), -now)
        changes = {**self._changes, resource: changed + by}
        if by > 0 and (burned := BURNED + resource) in changes:
            changes[burned] = max(changes[burned], changed + by)
        self._changes = {key: change for key, change in changes.items() if change}
        if not pool:
            self._rebuild_rules()
        return by

    def count_as_burned(self, score: str, points: int) -> None:
        """Notes that these of a score's lost points were paid, and not taken by harm."""
        if points > 0:
            key = BURNED + score
            self._changes = {**self._changes, key: self._changes.get(key, 0) - points}


def _unsuppressed(who: Creature) -> frozenset[str]:
    def is_suppressed(immunity: str) -> bool:
        entry = who.rulebook.entries.get(immunity)
        tags = frozenset((immunity, entry.kind) if entry else (immunity,))
        return who.tally("immunities_off", Scope(who, tags)).number > 0

    return frozenset(each for each in who.profile.immunities if not is_suppressed(each))


def _start_of(who: Creature, resource: str) -> int:
    pool = who.rulebook.game.pools[resource]
    held = who.profile.held_of(pool) if pool.gear else None
    return pool.start.number(Scope(who)) if held is None else held
