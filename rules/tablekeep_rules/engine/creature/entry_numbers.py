"""Writes the line that gives an entry's numbers, for every place that shows the entry.

A built-in entry's text and `worked` line are written to agree with its rules. Homebrew promises no
such thing, so its numbers are read from the rules themselves.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.formula_readers import NAMES
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs import describe, steps
from tablekeep_rules.packs.entries import Entry, spoken
from tablekeep_rules.packs.procedures import Rolling
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Modifier, Rule, Trigger, Usable, Weapon
from tablekeep_rules.wording import capitalised

# What a formula can read that is not known until the entry is used.
_OF_THE_MOMENT = {name for name, term in NAMES.items() if term.volatile} | {
    *("tag", "target_has", "chose", "marked", "matches_choice", "own_attack", "off_hand")
}
_NAMED = {
    "dealt": "the damage taken",
    "amount": "the damage",
    "roll": "the roll",
    "hp": "HP",
    "max_hp": "full HP",
}
_OUTCOMES = {
    "passed": "on a pass",
    "not passed": "on a failure",
    "hit": "on a hit",
    "not hit": "on a miss",
}


def worked_line(entry: Entry, scope: Scope) -> str:
    """Returns an entry's numbers for one creature. `scope` is reading it or one of its rules."""
    assert scope.owned
    feature = scope.owned.feature
    unchosen = "{choice}" in entry.worked and not (scope.choice or any(feature.choices[:1]))
    untrue = scope.me.has("foe") and _quotes_the_attack_die(entry, scope.me.rulebook)
    written = "" if unchosen or untrue else scope.fill(entry.worked)
    # A game of the user's own may leave its abilities and callings to speak for themselves.
    is_unworded = entry.kind in ("ability", "class") and not (entry.worked or _figures(entry.text))
    if not (entry.pack or (scope.me.rulebook.game_pack.file and is_unworded)):
        return written
    reader = _RuleDescriber(entry, scope.me.rulebook, scope, feature, scope.owned.effect)
    in_force = entry.kind == "condition" or scope.owned.effect
    sentences = reader.sentences(entry.effect if in_force else entry.rules)
    fresh = (each for each in sentences if not _figures(each) <= _figures(written))
    return " ".join(filter(None, (written, *(fresh if written else sentences))))


def _quotes_the_attack_die(entry: Entry, rulebook: Rulebook) -> bool:
    """Returns whether its worked line assumes a stat's attack die, which no foe has."""
    values = rulebook.game.values
    changes = [
        each
        for rule in entry.rules
        for each in (rule.modifiers if isinstance(rule, Action) else (rule,))
        if isinstance(each, Modifier) and each.target in values
        if values[each.target].role == "attack"
    ]
    own_die = any(each.add and "d(" in each.add.text for each in changes)
    return "d(" in entry.worked and bool(changes) and not own_die


def numbers_of(entry: Entry, rulebook: Rulebook) -> str:
    """Returns a homebrew entry's numbers for nobody in particular, with formulas in words."""
    reader = _RuleDescriber(entry, rulebook, None, Feature(entry), None)
    rules = entry.effect if entry.kind == "condition" else entry.rules
    return " ".join(reader.sentences(rules)) if entry.pack else ""


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d*d\d+(?:[+-]\d+)?|\d+", text))


@dataclass(frozen=True)
class _RuleDescriber:
    """Puts an entry's rules into sentences, with the numbers that are known already."""

    entry: Entry
    rulebook: Rulebook
    # None where it is not known whose numbers the formulas will read.
    owner: Scope | None
    feature: Feature
    effect: Effect | None
    x: int = 1
    # In an effect that is yet to be applied, its power as it reads.
    power: str = ""

    def sentences(self, rules: Iterable[Rule]) -> list[str]:
        return [f"{capitalised(each)}." for each in self._clauses(rules)]

    def _clauses(self, rules: Iterable[Rule]) -> Iterator[str]:
        for rule in rules:
            if isinstance(rule, Modifier):
                yield from self._only_if(rule.when, self._modifier(rule))
            elif isinstance(rule, Weapon):
                yield from self._only_if(rule.when, self._weapon(rule))
            elif isinstance(rule, Usable) and (told := self._usable(rule)):
                yield told

    def _weapon(self, rule: Weapon) -> str:
        said = [f"{self._amount(rule.damage)} damage"] if rule.damage else []
        for bonus, what in ((rule.bonus, "damage"), (rule.to_hit, "to hit")):
            said += [f"{self._signed(bonus)} {what}"] * (bonus.fixed != 0)
        return f"{rule.label or 'attack'}: {', '.join(said)}" if said else ""

    def _terms(self, rule: Usable) -> Iterator[str]:
        """Yields the cost and the limit, where the entry's heading and pips do not give them."""
        name_of = self.rulebook.game.name_of
        if rule.cost and rule is not describe.main_use(self.entry):
            costs = (f"{self._amount(cost)} {name_of(paid)}" for paid, cost in rule.cost.items())
            yield f"for {' and '.join(costs)}"
        if rule.limit and rule.per in ("action", "turn"):
            yield f"{self._amount(rule.limit)} per {rule.per}"

    def _usable(self, rule: Usable) -> str:
        reader, parts, opening = self, list[str](), [rule.label]
        if isinstance(rule, Action):
            reader = replace(self, x=rule.usual)
            opening += [f"with {rule.variable} at {rule.usual}"] * bool(rule.variable)
            parts += [*reader._clauses(rule.modifiers), *reader._steps(rule.before, rule)]
        elif isinstance(rule, Trigger):
            whose = describe.WHOSE[rule.whose]
            whose = whose.replace("owner", "bearer") if rule in self.entry.effect else whose
            opening.append(f"when {whose} {describe.EVENTS[rule.on]}")
        parts += reader._steps(rule.steps, rule)
        start = ", ".join(filter(None, (*opening, *reader._terms(rule))))
        told = ": ".join(filter(None, (start, ", ".join(parts)))) if parts else ""
        return next(self._only_if(rule.when, told), "") if isinstance(rule, Trigger) else told

    def _steps(self, listed: Iterable[steps.Step], rule: Usable) -> Iterator[str]:
        for step in listed:
            yield from self._only_if(step.when, self._step(step, rule))

    def _only_if(self, when: Formula | None, told: str) -> Iterator[str]:
        if not told:
            return
        if when is None:
            yield told
        elif (scope := self._scope_for(when)) is None:
            yield f"{told} {_in_words(when)}"
        elif when.holds(scope):
            yield told

    def _step(self, step: steps.Step, rule: Usable) -> str:
        game = self.rulebook.game
        whom = describe.WHO[step.to] if isinstance(step, steps.Aimed) else ""
        to, of = ("", "") if whom in ("", describe.WHO["target"]) else (f" to {whom}", f" {whom}")
        match step:
            case steps.Damage():
                return f"deals {self._amount(step.amount)} damage{to}"
            case steps.Heal():
                healed = self._amount(step.amount)
                hp = game.name_of("hp")
                healed = f"{healed} {hp}" if healed[0].isdigit() else f"{hp} equal to {healed}"
                return f"heals{of and f'{of} by'} {healed}"
            case steps.AssignHp():
                amount = self._amount(step.amount)
                return f"sets {game.name_of('hp')} to {amount}{of and f' for{of}'}"
            case steps.Adjust():
                return f"{self._signed(step.amount)} {game.name_of(step.resource)}{to}"
            case steps.Burn():
                among = " or ".join(map(game.name_of, step.among))
                return f"burns {self._amount(step.amount)} {among}"
            case steps.Scale():
                return f"damage ×{self._factor(step.by)}"
            case steps.MakeRoll():
                table = f" on {self.rulebook.name_of(step.table)}" if step.table else ""
                return f"rolls {self._amount(step.dice)}{table}"
            case steps.MakeCheck() if step.needs:
                check = f"{spoken(step.check)} check{of and f' by{of}'}"
                return f"{check} against {self._amount(step.needs)}"
            case steps.Apply():
                return self._applied(step, rule, to)
        return ""

    def _applied(self, step: steps.Apply, rule: Usable, to: str) -> str:
        span, power = describe.SPANS[step.lasts], self._amount(step.power)
        if step.lasts in ("turns", "rounds", "hours"):
            length = self._amount(step.duration)
            span = f"for {length} {span.removesuffix('s') if length == '1' else span}"
            span = "for this turn" if span == "for 0 turns" else span
        name = self.rulebook.name_of(step.effect or self.entry.id)
        # An effect that applies itself again is only named.
        if step.effect not in ("", self.entry.id) or rule in self.entry.effect:
            return f"{name}{f' {power}' * (power != '0')}{to} {span}"
        aims_at_self = isinstance(rule, Action) and not rule.rides and rule.targets == "self"
        on_owner = step.to == "self" or (step.to == "target" and aims_at_self)
        reader = replace(self, owner=self.owner if on_owner else None, power=power)
        told = "; ".join(reader._clauses(self.entry.effect))
        return f"{span}{to and ','}{to} ({told})" if told else f"lasts {span.removeprefix('for ')}"

    def _modifier(self, rule: Modifier) -> str:
        spec = self.rulebook.game.values.get(rule.target)
        if spec is None or spec.role == "switch":
            return spec.name.lower() if spec else ""
        name = spec.name.lower() if spec.role in ("attack", "factor") else spec.brief
        said = [f"{name} from {self._amount(rule.set)}"] if rule.set else []
        said += [f"{name} at least {self._amount(rule.at_least)}"] if rule.at_least else []
        said += [f"{self._signed(rule.add)} {name}"] if rule.add else []
        said += [f"{name} ×{self._factor(rule.multiply)}"] if rule.multiply else []
        said += [f"{name} is {self._amount(rule.override)}"] if rule.override else []
        return ", ".join(said)

    def _scope_for(self, wanted: Formula) -> Scope | None:
        """Returns a scope for the formula, or None if it cannot be worked out ahead of play."""
        pools, uses = self.rulebook.game.pools, wanted.uses
        later = any(n in _OF_THE_MOMENT or n in pools or n.startswith("target.") for n in uses)
        later = later or not uses.isdisjoint(self.rulebook.game.result_names)
        if self.owner is None or later or ("power" in uses and self.effect is None):
            return None
        return Scope(self.owner.me).within(self.feature, self.effect, self.x)

    def _amount(self, amount: Formula) -> str:
        if amount.text == "power" and self.power:
            return self.power
        if scope := self._scope_for(amount):
            return str(amount.amount(scope))
        if _is_constant(amount):
            return str(amount.amount(describe.Roughly()))
        words = re.sub(r"'[^']*'|(?<![\w.])[a-z_.]+(?![\w(])", self._word, amount.text)
        words = words.replace("*", "×")
        return f"({words})" if re.search(r"[-+×/]", words) else words

    def _word(self, found: re.Match[str]) -> str:
        name = found[0].removeprefix("target.")
        spec = self.rulebook.game.values.get(name)
        rolls = [step for step in self.rulebook.game.attack.steps if isinstance(step, Rolling)]
        known = {step.name: f"the {step.label}" for step in rolls if step.label}
        known |= _NAMED | {"x": str(self.x), "power": self.power or "its power"}
        word = (
            spec.brief
            if spec and not name.startswith("max_")
            else known.get(name, name.replace("_", " "))
        )
        return word if name == found[0] else f"the target’s {word}"

    def _signed(self, amount: Formula) -> str:
        shown = self._amount(amount)
        shown = re.sub(r"^\((-[\w ]+)\)$", r"\1", shown)
        return f"−{shown[1:]}" if shown.startswith("-") else f"+{shown}"

    def _factor(self, by: Formula) -> str:
        scope = self._scope_for(by) or (describe.Roughly() if _is_constant(by) else None)
        factor = f"{by.exact(scope):g}" if scope else self._amount(by)
        return "½" if factor == "0.5" else factor


def _in_words(condition: Formula) -> str:
    if found := re.fullmatch(r"(tag|target_has)\('([\w-]+)'\)", condition.text):
        return f"if {'it' if found[1] == 'tag' else 'the target'} is {spoken(found[2]).lower()}"
    return _OUTCOMES.get(condition.text, "in some cases")


def _is_constant(amount: Formula) -> bool:
    """Returns whether the formula has only numbers and dice."""
    return not re.search(r"[a-z_]{2}|[a-ce-z]", amount.text.lower())
