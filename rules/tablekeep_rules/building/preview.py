"""Finds what a choice would do, by making it on a copy and reading both sheets."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tablekeep_rules.building.changes import SheetChange, main_changes
from tablekeep_rules.dice.formula import Value
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.build_scope import BuildScope
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.problem import Kind, Problem
from tablekeep_rules.engine.creature.problems import placed_problems
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.procedures.options import AttackOption, attack_obstacles
from tablekeep_rules.engine.procedures.plan import Plan, plan_attack, weapons_of
from tablekeep_rules.packs.build_steps import SHEET_NAMES, NumberStep
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet

_RESTED = PlayState()
_USUAL_NAMES = ("Ash", "Briar", "Corey", "Dale", "Ellis", "Finch", "Gale", "Harlow", "Indy", "Jude")


class ChoicePreview(NamedTuple):
    """What a card says that its choice would do."""

    changes: tuple[SheetChange, ...] = ()
    # Why the rules forbid it.
    objections: tuple[str, ...] = ()
    # Why it would do little or nothing.
    cautions: tuple[str, ...] = ()
    # What it does with this character's own dice.
    worked: str = ""


class SheetScope(BuildScope):
    """A build's scope, in which the attacks on its sheet can be read too."""

    def __init__(self, build: Build, level: int, about: Entry | str) -> None:
        super().__init__(build.who, level, about)
        self._build = build

    def lookup(self, name: str) -> Value:
        if name not in SHEET_NAMES or name in self.game.values:
            return super().lookup(name)
        if name == "attacks":
            return len(self._build.attacks)
        if name == "key_damage":
            keys = {*self.key_stats}
            best = self._build.best_attack(lambda plan: bool(plan.tags & keys), items_only=True)
        else:
            best = self._build.best_attack()
        return best.damage.dice.middle if best else 0


class Build:
    """A character at rest, whose numbers and problems are worked out as they are read."""

    def __init__(self, character: Character, rulebook: Rulebook) -> None:
        self.character = character
        self.rulebook = rulebook
        self._earlier: dict[int, Build] = {}

    def changed(self, character: Character) -> Build:
        """Returns the build of another version of the character."""
        return self if character is self.character else Build(character, self.rulebook)

    def up_to(self, level: int) -> Build:
        """Returns the build as it was at an earlier level."""
        if level >= self.character.level:
            return self
        if level not in self._earlier:
            then = self.character.changed(levels=self.character.levels[:level])
            self._earlier[level] = self.changed(then)
        return self._earlier[level]

    def scope(self, level: int | None = None, about: Entry | str = "") -> BuildScope:
        """Returns the scope for a step's formulas, at the present level unless one is given."""
        return SheetScope(self, self.character.level if level is None else level, about)

    def question(self, key: str) -> PendingChoice | None:
        """Returns the question that the character is asked under a key, if there is one."""
        return next((each for each in self.who.profile.pending_choices if each.key == key), None)

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet.of(self.character.changed(state=_RESTED), self.rulebook)

    @property
    def who(self) -> Creature:
        return self.sheet.who

    @property
    def names(self) -> tuple[str, ...]:
        """Some names that would suit the character."""
        lists = self.rulebook.game.names
        return next((each.list for each in lists if each.when.holds(self.scope())), _USUAL_NAMES)

    @cached_property
    def problems(self) -> list[Problem]:
        return placed_problems(self.who)

    @cached_property
    def attacks(self) -> dict[str, AttackOption]:
        return {attack.plan.name: attack for attack in self.sheet.attacks}

    @cached_property
    def standing_cautions(self) -> list[str]:
        """Returns the warnings that would come before an action at any time, at any target."""
        who, scope = self.sheet.who, Scope(self.sheet.who)
        found = []
        steady: dict[object, bool] = {}
        for owned in who.active_rules.cautions:
            read = owned.rule.when.uses if owned.rule.when else ()
            if owned.rule.about == "use" and not any(name.startswith("target") for name in read):
                who.remember(steady, owned, lambda _, each: scope.allows(each), owned)
            if steady.get(owned):
                found.append(f"{scope.fill(owned.rule.text).rstrip('.')}.")
        return found

    def best_attack(
        self, suits: Callable[[Plan], bool] | None = None, *, items_only: bool = False
    ) -> Plan | None:
        """Returns the unhindered attack that does most damage, without wording every attack."""
        fight, who = self.sheet.fight, self.sheet.who
        weapons = [each for each in weapons_of(who) if each.entry.kind == "item" or not items_only]
        plans = filter(suits, (plan_attack(who, each) for each in weapons))
        ranked = sorted(plans, key=lambda plan: -plan.damage.dice.middle)
        return next((plan for plan in ranked if not attack_obstacles(fight, who, plan)), None)

    def new_problems(self, before: Build, *kinds: Kind) -> list[Problem]:
        return [
            each for each in self.problems if each.kind in kinds and each not in before.problems
        ]

    def is_sound(self, before: Build, *, armed: bool = False) -> bool:
        """Returns whether nothing newly illegal or pointless, or no hindered attack, has come."""
        if self.new_problems(before, "illegal", "pointless"):
            return False
        attacks = self.attacks.items() if armed else ()
        return not any(each.obstacles and name not in before.attacks for name, each in attacks)

    def preview(
        self, before: Build, name: str = "", concerns: Callable[[Problem], bool] | None = None
    ) -> ChoicePreview:
        """Returns what has changed. What is said about the thing called `name` comes first."""
        objections = list(filter(concerns, self.new_problems(before, "illegal")))
        objections.sort(key=lambda objection: not objection.startswith(name))
        cautions: list[str] = [*self.new_problems(before, "pointless")]
        cautions += [
            each for each in self.standing_cautions if each not in before.standing_cautions
        ]
        for weapon, attack in self.attacks.items():
            known = before.attacks[weapon].obstacles if weapon in before.attacks else []
            cautions += [f"{each}." for each in attack.obstacles if each not in known]
        # Until the stats are begun every die is too small for something.
        unbegun = {
            step.id
            for step in self.rulebook.game.build
            if isinstance(step, NumberStep)
            and not step.each_level
            and not step.answer(self.character, 0)
        }
        early = any(each.step in unbegun for each in self.problems)
        return ChoicePreview(
            tuple(main_changes(before.sheet, self.sheet)),
            tuple(objections),
            () if early else tuple(dict.fromkeys(cautions)),
            self.sheet.worked(name),
        )
