"""Reads a character's answers to the build steps, and the formulas in those steps."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekeep_rules.dice.formula import Value
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs.build_steps import (
    CLASS,
    GEAR,
    SHEET_NAMES,
    UNLIMITED,
    BuildStep,
    Pick,
    Points,
    Roll,
    StepRemark,
    Write,
    level_of,
)
from tablekeep_rules.packs.entries import CharacterClass, Entry
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rules import Modifier

if TYPE_CHECKING:
    from tablekeep_rules.engine.creature.creature import Creature


class BuildScope(Scope):
    """Reads names at one level of a build, while one entry or one stat is being considered."""

    def __init__(self, me: Creature, level: int, about: Entry | str = "") -> None:
        super().__init__(me)
        source = me.profile.source
        assert isinstance(source, Character)
        self.character: Character = source
        self.game: Game = me.rulebook.game
        self.level = level
        self.stat = about if isinstance(about, str) else ""
        self.entry: Entry | None = None if isinstance(about, str) else about
        self.tags = frozenset((self.stat,))
        if self.entry:
            self.tags = frozenset((self.entry.id, self.entry.kind, *self.entry.tags))
            self.within(Feature(self.entry))

    def lookup(self, name: str) -> Value:
        owner, _, field = name.partition(".")
        if owner == CLASS:
            chosen = self._class_at(self.level)
            if not chosen or field == "hit_die":
                return chosen.hit_die if chosen else 0
            return Scope(self.me).within(Feature(chosen)).lookup(f"own.{field}")
        if owner == "reached":
            rolled = super().lookup(f"natural.{field}")
            moved = level_of(self.character, self.level).score_changes.get(field, 0)
            return rolled if isinstance(rolled, Dice) else rolled + moved
        if owner == "answer":
            step = self._step(field)
            if isinstance(step, Roll):
                return step.rolled(self.character, self.level) or 0
            return len(self._answered(field))
        own = None if name in self.game.values or name in self.game.pools else self._own(name)
        return super().lookup(name) if own is None else own

    def query(self, function: str, words: tuple[str, ...]) -> Value:
        step, others = self._step(words[0]) if words else None, words[1:]
        if function == "answer":
            return any(each in others for each in self._answered("".join(words[:1])))
        if function == "total":
            entries = self.answers(step) if step and others else []
            amounts = [each.own.get(others[0]) for each in entries]
            return sum(each for each in amounts if isinstance(each, int | float))
        if function == "given_by":
            return self._given_by(step, others[0]) if step and others else 0
        return super().query(function, words)

    def said(self, remarks: tuple[StepRemark, ...]) -> list[str]:
        """Returns the remarks whose conditions hold, with their formulas worked out."""
        return [self.fill(each.text) for each in remarks if each.when.holds(self)]

    def levels(self, step: BuildStep) -> range:
        """Returns the levels at which the character answers a step."""
        return step.levels(self.character, self.game.levels.lowest)

    def count(self, step: Pick | Write) -> int:
        """Returns how many answers a step takes at no cost, or UNLIMITED."""
        if step.count is None:
            return UNLIMITED if isinstance(step, Write) or step.id == GEAR else 1
        return max(step.count.number(self), UNLIMITED)

    def answers(self, step: BuildStep) -> list[Entry]:
        """Returns the entries that answer a step at this level, less any that are missing."""
        rulebook, profile = self.me.rulebook, self.me.profile
        if isinstance(step, Write):
            return profile.written[step.id]
        if not isinstance(step, Pick):
            return []
        if step.id == GEAR:
            worn = [item for gear, item in profile.carried if gear.equipped]
            return [item for item in worn if gear_step(item, self.game) is step]
        if step.id == CLASS and not step.each_level:
            return list(profile.classes)
        picks = step.picked(self.character, self.level)
        if step.typed:
            return [each for each in rulebook.among(*step.among) if {each.name, each.id} & {*picks}]
        return [entry for pick in picks if (entry := rulebook.entries.get(pick))]

    def spent(self, step: Points) -> dict[str, int]:
        """Returns the points that each value has been given at this level, above its start."""
        given = step.numbers(self.character, self.level)
        values = step.targets(self.game.stats)
        return {value: given.get(value, step.start) - step.start for value in values}

    def budget_left(self, budget: str) -> int:
        """Returns what is left of a budget at this level. It is below 0 if too much is spent."""
        left = self.game.budgets[budget].number(self)
        afresh = is_per_level(budget, self.game)
        for step in self.game.build:
            if (price := step.cost.get(budget)) is None:
                continue
            for level in (self.level,) if afresh else self.levels(step):
                then = BuildScope(self.me, level)
                if isinstance(step, Points):
                    for value, points in then.spent(step).items():
                        left -= points and points * price.number(BuildScope(self.me, level, value))
                elif isinstance(step, Pick | Write):
                    free = max(then.count(step), 0) if step.when.holds(then) else 0
                    for entry in then.answers(step)[free:]:
                        left -= price.number(BuildScope(self.me, level, entry))
        return left

    def _filled(self, inner: str) -> str:
        if inner == "choice" and self.entry:
            return self.entry.name
        owner, _, key = inner.partition(".")
        if owner == "answer" and isinstance(self._step(key), Pick):
            return ", ".join(map(self.me.rulebook.name_of, self._answered(key)))
        return super()._filled(inner)

    def _own(self, name: str) -> Value | None:
        """Returns the value of a name that only building has, or None for any other name."""
        entry = self.entry
        match name:
            case "level":
                return self.level
            case "unlimited":
                return UNLIMITED
            case "score":
                return self.me.number(self.stat) if self.stat in self.game.values else 0
            case "key_stat":
                keys = self.key_stats
                return keys.index(self.stat) + 1 if self.stat in keys else 0
            case "key_score":
                keys = (*self.key_stats[:1], *self.key_stats) or self.game.stats
                return sum(map(self.me.number, keys)) / max(len(keys), 1)
            case "proficient":
                return not entry or is_proficient(self.me, entry)
            case "copies":
                features = self.me.profile.features
                return sum(each.entry.id == entry.id for each in features) if entry else 0
            case "follows":
                return bool(entry and (entry.after or entry.requires))
        return 0 if name in SHEET_NAMES else None

    @property
    def key_stats(self) -> tuple[str, ...]:
        """Returns the key stats of the class being considered, or else of the first class."""
        first = self._class_at(1)
        return first.key_stats if first else ()

    def _class_at(self, level: int) -> CharacterClass | None:
        if isinstance(self.entry, CharacterClass):
            return self.entry
        return self.me.rulebook.class_named(level_of(self.character, level).class_id)

    def _step(self, key: str) -> BuildStep | None:
        return next((step for step in self.game.build if step.key == key), None)

    def _answered(self, key: str) -> tuple[str, ...]:
        """Returns the answers to a step, or to the question that has this key."""
        step = self._step(key)
        if isinstance(step, Pick) and step.id != GEAR:
            return step.picked(self.character, self.level)
        if step:
            return tuple(each.id for each in self.answers(step))
        return (self.character.choices[key],) if key in self.character.choices else ()

    def _given_by(self, step: BuildStep, value: str) -> int:
        """Returns the points given so far, or the plain numbers that the picks add."""
        total = 0
        for level in self.levels(step):
            if step.each_level and level > self.level:
                break
            if isinstance(step, Points):
                total += step.numbers(self.character, level).get(value, 0)
                continue
            for entry in BuildScope(self.me, level).answers(step):
                for rule in entry.rules:
                    if isinstance(rule, Modifier) and rule.target == value and rule.add:
                        total += rule.add.fixed or 0
        return total


def is_per_level(budget: str, game: Game) -> bool:
    """Returns whether a budget starts afresh at each level."""
    return all(step.each_level for step in game.build if budget in step.cost)


def is_among(entry: Entry, step: Pick) -> bool:
    """Returns whether an entry has one of the kinds or tags that a step offers."""
    return entry.kind in step.among or any(tag in step.among for tag in entry.tags)


def gear_step(item: Entry, game: Game) -> Pick | None:
    """Returns the first gear step that offers an item, so that a later one offers the rest."""
    steps = (step for step in game.build if isinstance(step, Pick) and step.id == GEAR)
    return next((step for step in steps if is_among(item, step)), None)


def offers(giver: Entry, step: Pick, who: Creature) -> list[str]:
    """Returns the ids of what an entry, such as a class, puts on offer in a step."""
    listed = giver.offers if isinstance(giver, CharacterClass) else giver.own.get("offers")
    others = who.rulebook.among(*step.among) if step.among else []
    joining = [each.id for each in others if giver.id in each.offered_by]
    return list(dict.fromkeys((*(listed if isinstance(listed, tuple) else ()), *joining)))


def is_proficient(who: Creature, item: Entry) -> bool:
    """Returns whether a class allows an item. One that no class at all lists is open to all."""
    marks, classes = {item.id, *item.tags}, who.profile.classes
    if not classes or any(not each.proficient or marks & {*each.proficient} for each in classes):
        return True
    return not any(
        isinstance(each, CharacterClass) and marks & {*each.proficient}
        for each in who.rulebook.among(CLASS)
    )
