"""Carries out a game's procedures. Play, the odds and the simulator all come through here."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, Literal

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.pool import Dice, as_dice
from tablekeep_rules.dice.typed import WorkedBack
from tablekeep_rules.documents.fight import Threat
from tablekeep_rules.engine.answers import Spending
from tablekeep_rules.engine.creature import sums
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.explained import ONE_OFF, Explained, Part, Shown
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import attacks, checks, costs, steps
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.packs import procedures as do
from tablekeep_rules.packs.entries import AUTOMATED, RollTable, id_of
from tablekeep_rules.packs.rules import Action, BaseRule

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

# The question by which the GM overrules a roll to hit.
HITS: Final = "It hits"
_DEEPEST: Final = 40
_MOST_PROCEDURES: Final = 20_000


class Interpreter:
    """Runs procedures for one creature and one event, on which it leaves each named result."""

    def __init__(
        self, resolver: Resolver, me: Combatant, owned: OwnedRule[BaseRule], event: Event
    ) -> None:
        self.resolver, self.me, self.owned, self.event = resolver, me, owned, event
        self.scope = scope = Scope(me, event.tags, event.target, resolver.fight, event)
        scope.owned, scope.named = owned, event.named
        # The rolls that all the targets of one strike share.
        self.shared: dict[str, tuple[Explained, Shown]] = {}

    def run(self, procedure: do.Steps) -> None:
        """Takes each step whose `when` holds, and stops procedures that would never end."""
        resolver, scope = self.resolver, self.scope
        if resolver.procedures_run > _MOST_PROCEDURES:
            return
        resolver.procedures_run += 1
        if resolver.depth >= _DEEPEST or resolver.procedures_run > _MOST_PROCEDURES:
            resolver.say("The game’s procedures keep running each other, so they are stopped.")
            resolver.procedures_run += _MOST_PROCEDURES
            return
        resolver.depth += 1
        for step in procedure:
            when = step.when
            if when is None or when.evaluate(scope):
                if (method := _METHODS.get(type(step))) is not None:
                    method(self, step)
                elif not self._ability_step(step):
                    break
        resolver.depth -= 1

    def _ability_step(self, step: Any) -> bool:
        """Takes a step that abilities have too, and returns whether the steps go on."""
        owned = self.owned
        if isinstance(step, do.NamedDamage | do.NamedScale) and step.label:
            rule = BaseRule.model_construct(label=self.scope.fill(step.label))
            owned = OwnedRule(rule, owned.key, owned.feature)
        run = steps.AbilityRun(self.resolver, self.me, owned, self.event, self.event.target)
        run.scope = self.scope
        goes_on = run.take(step)
        self.scope.tags = self.event.tags
        return goes_on

    def _run(self, step: do.RunProcedure) -> None:
        if procedure := self.resolver.rulebook.game.procedures.get(step.procedure):
            if self.resolver.explains:
                self.resolver.remarks.append(Remark("procedure", text=step.procedure))
            if procedure.chance:
                self.resolver.reached |= {step.procedure}
            self.run(procedure.steps)

    def _working(self, total: Formula) -> tuple[Explained, Shown]:
        """Returns a sum's parts, and what the dice among them showed."""
        event, parts, shown = self.event, list[Part](), 0
        for term in sums.terms_of(total.text):
            if (known := event.workings.get(term.text)) is None:
                planned = event.plan.explained.get(term.text) if event.plan else None
                flat = planned.parts if planned and not planned.dice.dice else ()
                parts += flat or [Part("", term.number(self.scope))]
            elif isinstance(known[1], WorkedBack):
                return known
            else:
                parts += known[0].parts
                shown += int(known[1])
        return Explained.of(parts), shown

    def _typed_total(self, total: Formula) -> int | None:
        """Returns the roll in a sum that was typed as a final total, to which nothing is added."""
        for name in self.event.typed:
            if any(term.text == name for term in sums.terms_of(total.text)):
                return as_dice(self.event.named[name]).bonus
        return None

    def _name(self, name: str, number: int, called: str = "") -> None:
        self.event.named[name] = number
        if self.resolver.explains:
            self.event.workings[name] = Explained.of([Part(called, number)]), 0

    def _name_roll(self, step: do.Rolling, roll: Explained, shown: Shown) -> None:
        event, name = self.event, step.name
        event.named[name] = int(shown) + roll.dice.bonus
        if step.once:
            self.shared[name] = roll, shown
        if type(shown) is WorkedBack and not (isinstance(step, do.ProcedureRoll) and step.called):
            event.named[f"{name}.typed"] = 1
            event.typed += (name,)
        if self.resolver.explains:
            event.workings[name] = roll, shown

    def _dice(self, dice: Formula) -> Explained:
        plan = self.event.plan
        known = plan.explained if plan else {}
        if (roll := known.get(dice.text)) is not None:
            return roll
        if not self.resolver.explains:
            return Explained(dice.amount(self.scope))
        named = {name: working for name, (working, _) in self.event.workings.items()}
        flat = {name: each for name, each in named.items() if not each.dice.dice}
        return sums.explained(dice, self.scope, known | flat)

    def _roll(self, step: do.ProcedureRoll) -> None:
        resolver, me, name, keep = self.resolver, self.me, step.name, step.keep
        label = step.label or self.owned.name
        if step.table or not name:
            table = id_of(self.scope.fill(step.table)) if not resolver.is_trial else ""
            total = resolver.roll_aloud(me, label, self._dice(step.dice), table, matters=bool(name))
            self._name(name, total)
            found = resolver.rulebook.entries.get(table)
            if isinstance(found, RollTable) and (row := found.row_for(total)):
                about = self.event.target if self.event.named.get("critical") else me
                resolver.answers.read(me, about, " ".join(row.cells))
            return
        if name in self.shared and step.once:
            self._name_roll(step, *self.shared[name])
            return
        dice = as_dice(step.dice.amount(self.scope))
        shown: Shown = kept_face(me, step) if keep else 0
        granted = None
        if resolver.one_offs and not shown:
            program = program_of(resolver.rulebook)
            under, adds = name in program.rolled_under, name not in program.natural
            granted = resolver.with_one_off(me, label, self._dice(step.dice), under, adds)
            dice = granted.dice
        if dice.dice and not shown:
            resolver.rolling_against = "" if step.once else self.event.target.id
            shown = resolver.answers.roll(me, label, dice)
            resolver.rolling_against = ""
        face = int(shown)
        self.event.named[name] = face + dice.bonus
        if resolver.explains or step.once:
            self._name_roll(step, granted or self._dice(step.dice), shown)
        if resolver.explains:
            # A typed total may be one that the dice cannot make.
            face = max(min(face, dice.highest - dice.bonus), dice.lowest - dice.bonus)
            if step.called:
                self._name(name, int(shown) + dice.bonus, step.called)
        if keep or step.face:
            self.event.named[step.face or f"{name}.face"] = face
            if not resolver.is_trial:
                self.keep(step)

    def keep(self, step: do.ProcedureRoll) -> None:
        """Stores a roll's face among the turn's uses, so that the next turn forgets it."""
        if step.keep and self.resolver.fight.round and step.keep.holds(self.scope):
            face = as_dice(self.event.named.get(step.face or f"{step.name}.face", 0)).bonus
            self.me.uses = {**self.me.uses, _kept_key(step): face} if face else self.me.uses

    def _roll_best(self, step: do.RollBest) -> None:
        if step.name in self.shared and step.once:
            self._name_roll(step, *self.shared[step.name])
            return
        resolver, who = self.resolver, self.me if step.to == "self" else self.event.target
        fitting = checks.best_checks(who, step, self.event.tags)
        if not fitting:
            return
        check = fitting[0]
        if len(fitting) > 1:
            if resolver.explains:
                names = {each.key: each.name for each in fitting}
                key = resolver.answers.choose(who, f"{who.name} {step.asks}", names, check.key)
                check = next(each for each in fitting if each.key == key)
            if step.remember and not resolver.is_trial and who.habits.get(step.name) != check.key:
                who.habits = {**who.habits, step.name: check.key}
        roll = check.roll
        if step.plus.fixed != 0 and (plus := self._dice(step.plus)).value:
            roll = Explained(roll.value + plus.value, roll.parts + plus.parts)
        label = step.label or check.name
        if resolver.one_offs:
            under = step.name in program_of(resolver.rulebook).rolled_under
            roll = resolver.with_one_off(who, label, roll, under)
        self._name_roll(step, roll, resolver.roll(who, label, roll.dice))

    def _let(self, step: do.Let) -> None:
        resolver, event = self.resolver, self.event
        number = event.named[step.name] = step.be.number(self.scope)
        if not resolver.explains:
            return
        if step.called:
            self._name(step.name, number, resolver.rulebook.credit(step.called, *step.credits))
        else:
            event.workings[step.name] = self._working(step.be)
        if step.text:
            text = self.scope.fill(step.text)
            event.texts[step.name] = resolver.rulebook.credit(text, *step.credits)

    def _ask(self, step: do.Ask) -> None:
        text, default = self.scope.fill(step.text), step.default.holds(self.scope)
        self._name(step.name, self.resolver.answers.confirm(self.event.target, text, default))

    def spend(self, step: do.Spend, short_of_passing: int | None = None) -> list[Part]:
        """Returns what the points spent add. With no log, a roll that is enough is left alone."""
        resolver, me, parts = self.resolver, self.me, list[Part]()
        goal: Literal["hit", "drop", "pass"] = "pass"
        short_by = short_of_passing or 0
        if short_of_passing is None:
            raised = program_of(resolver.rulebook).raised_by.get(step.name)
            goal, short_by = "hit" if isinstance(raised, do.Hit) else "drop", self._short_of(raised)
        if resolver.is_trial or (short_by <= 0 and not resolver.explains):
            return parts
        name = resolver.rulebook.game.name_of(step.resource)
        text = f"{name} on {self.scope.fill(step.on)}"
        sharer = self._sharer(step)
        for who in [me] if sharer is me else [me, sharer]:
            if (left := who.amount_of(step.resource)) <= 0:
                continue
            each = as_dice(step.each.amount(Scope(who)))
            spending = Spending(who, step.resource, text, left, each, short_by, goal, self.event)
            if (points := min(resolver.answers.points(spending), left)) > 0:
                worth = Dice(each.dice, each.bonus * points).with_first(more=points - 1)
                gained = resolver.total(who, f"{name} die", worth)
                parts.append(Part(f"{who.name}’s {name}", gained))
                short_by -= gained
                steps.adjust(resolver, who, step.resource, -points)
        if parts or resolver.explains:
            added = Explained.of(parts)
            self.event.named[step.name], self.event.workings[step.name] = added.number, (added, 0)
        return parts

    def _sharer(self, step: do.Spend) -> Combatant:
        """Returns the one ally who may spend too, or else the roller.

        It is whoever has most when full, so that neither spending nor the order changes who it is.
        """
        me, key = self.me, step.resource
        able = [
            each
            for each in self.resolver.fight.side_of(me)
            if each.has(step.shared_by) and not (each.down or each.number("cannot_act"))
        ]
        return max(able, key=lambda c: (c.amount_of(key) - c.changes.get(key, 0), c.id), default=me)

    def _short_of(self, step: do.Hit | do.Deal | None) -> int:
        """Returns what a sum still lacks to hit or to drop its target, or 0 if nothing helps."""
        scope = self.scope
        if isinstance(step, do.Deal):
            return self.event.target.hp - step.amount.number(scope)
        if step is None or step.total is None:
            return 0
        lacks = step.against.number(scope) - step.total.number(scope)
        lacks = -lacks if step.under else lacks
        lacks += step.wins_ties is not None and not step.wins_ties.holds(scope)
        for settled in (step.hit_when, step.miss_when) if lacks > 0 else ():
            if settled is not None and settled.holds(scope):
                return 0
        return lacks

    def _hit(self, step: do.Hit) -> None:
        resolver, scope, event = self.resolver, self.scope, self.event
        named, target = event.named, event.target
        if step.total is None:
            hits = named["hits"] = resolver.answers.confirm(target, HITS, True)
            if not hits:
                resolver.say(f"{self.me.name} misses {target.name}.")
            if resolver.explains:
                self._remark_on_strike(None)
            return
        typed = self._typed_total(step.total) if event.typed else None
        waiting = self._waiting_bonuses(step.total) if resolver.one_offs and typed is None else []
        bonus = sum(each.bonus for each in waiting)
        bonus = -bonus if step.under else bonus
        total = named["total"] = step.total.number(scope) + bonus if typed is None else typed
        against = step.against.text
        # A roll that the target did not make opposes nothing.
        opposed = against in named or against not in resolver.rulebook.game.result_names
        margin = total - step.against.number(scope) if opposed else 0
        margin = named["margin"] = -margin if step.under else margin
        enough = margin > 0 or not opposed
        if opposed and not margin:
            enough = step.wins_ties is None or step.wins_ties.holds(scope)
        if typed is None:
            if step.hit_when is not None and step.hit_when.evaluate(scope):
                enough = True
            elif step.miss_when is not None and step.miss_when.evaluate(scope):
                enough = False
        elif step.miss_when is not None and "margin" in step.miss_when.uses:
            enough = enough and not step.miss_when.evaluate(scope)
        hits = named["hits"] = resolver.answers.confirm(target, HITS, enough)
        special = step.critical if hits else step.fumble
        if typed is None and special is not None and special.evaluate(scope):
            named["critical" if hits else "fumble"] = 1
        if resolver.explains:
            working, shown = self._working(step.total)
            sign = -1 if step.under else 1
            granted = [Part(each.why or ONE_OFF, sign * each.bonus) for each in waiting]
            working = Explained.of([*working.parts, *granted]) if bonus else working
            line = f"{self.me.name} attacks {target.name}: {working.worked_out(shown)}"
            line += f" = {total}" if typed is None else ""
            line += self._against(step, tied=not margin) if opposed else ""
            resolver.say(f"{line}, {_verdict(target, hits, by_the_dice=enough)}.")
            self._remark_on_strike(total, step if opposed else None)

    def _waiting_bonuses(self, total: Formula) -> list[OneOff]:
        """Returns the one-offs of the rolls in a sum whose natural face must stay as it is."""
        one_offs, natural = self.resolver.one_offs, program_of(self.resolver.rulebook).natural
        keys = [(self.me.id, natural[name] or self.owned.name) for name in total.uses & {*natural}]
        return [one_offs[key] for key in keys if key in one_offs]

    def _remark_on_strike(self, total: int | None, opposed: do.Hit | None = None) -> None:
        named, target, against = self.event.named, self.event.target, ""
        if opposed and not (opposed.against.text.startswith("target.") and target.is_stand_in):
            values = self.resolver.rulebook.game.values
            spec = values.get(opposed.against.text.removeprefix("target."))
            number = opposed.against.number(self.scope)
            against = f"against {spec.brief} {number}" if spec else f"against {number}"
            against = f"needing {number} or under" if opposed.under else against
        remark = Remark("strike", target.id, self.me.id, against, total)
        if named["hits"]:
            remark = remark._replace(verdict="critical" if named.get("critical") else "hit")
        else:
            remark = remark._replace(verdict="fumble" if named.get("fumble") else "miss")
        self.resolver.remarks.append(remark)

    def _against(self, step: do.Hit, *, tied: bool) -> str:
        rulebook, text = self.resolver.rulebook, step.against.text
        number = step.against.number(self.scope)
        spec = rulebook.game.values.get(text.removeprefix("target."))
        if text.startswith("target.") and self.event.target.is_stand_in:
            return ""
        if known := self.event.workings.get(text):
            line = f" against {known[0].worked_out(known[1])}"
            line += "" if text in self.event.typed else f" = {number}"
        elif step.under:
            line = f", needing {number} or under"
        else:
            line = f" against {spec.brief} {number}" if spec else f" against {number}"
        if tied and step.wins_ties is not None:
            winner = "attacker" if step.wins_ties.holds(self.scope.reading(self.owned)) else ""
            line += self.scope.credited(f"; a tie goes to the {winner or 'defender'}")
        return line

    def _deal(self, step: do.Deal) -> None:
        event, text = self.event, ""
        if (plan := event.plan) is None:
            return
        typed = self._typed_total(step.amount) if event.typed else None
        total = step.amount.number(self.scope) if typed is None else typed
        event.final = typed is not None
        raised = step.least and total < step.least and not event.final and plan.does_damage
        if self.resolver.explains:
            working, shown = self._working(step.amount)
            text = working.worked_out(shown) + (f", never below {step.least}" if raised else "")
        attacks.land(self.resolver, self.me, plan, event, step.least if raised else total, text)
        self.scope.tags = event.tags

    def _emit(self, step: do.Emit) -> None:
        event = Event(self.me, None, frozenset(step.tags))
        self.resolver.emit(step.event, event)
        self._name(step.name, event.negated)

    def _look_up(self, step: do.LookUp) -> None:
        at, column = step.row.number(self.scope), step.column.number(self.scope)
        table = self.resolver.rulebook.entries.get(id_of(self.scope.fill(step.table)))
        lines, text = self.owned.entry.own.get(step.field), ""
        if isinstance(lines, tuple):
            text = lines[at - 1] if 0 < at <= len(lines) else ""
            if text and AUTOMATED not in self.owned.entry.tags:
                self.resolver.answers.read(self.me, self.event.target, text)
        elif isinstance(table, RollTable) and (row := table.row_for(at)) and row.cells:
            text = row.cells[max(min(column, len(row.cells)), 1) - 1]
            if step.show:
                self.resolver.lit = (table.id, at, column)
        number = re.match(r"[0-9]{1,6}", text)
        self._name(step.name, int(number[0]) if number else 0)
        self.event.texts[step.name], self.event.named[f"{step.name}.found"] = text, bool(text)

    def _call_for_save(self, step: do.CallForSave) -> None:
        if not self.resolver.is_trial:
            needs, text = step.needs.number(self.scope), self.scope.fill(step.text)
            self.resolver.fight.threat = Threat(self.owned.name, needs, text, self.event.target.id)

    def _refund(self, step: do.Refund) -> None:
        owned = self.owned
        if isinstance(owned.rule, Action):
            key = costs.use_key(OwnedRule(owned.rule, owned.key, owned.feature))
            self.me.uses = {**self.me.uses, key: max(self.me.uses.get(key, 0) - 1, 0)}


_METHODS: Final[dict[type, Callable[[Interpreter, Any], object]]] = {
    do.ProcedureRoll: Interpreter._roll,
    do.RollBest: Interpreter._roll_best,
    do.Let: Interpreter._let,
    do.Ask: Interpreter._ask,
    do.Spend: Interpreter.spend,
    do.Hit: Interpreter._hit,
    do.Deal: Interpreter._deal,
    do.Emit: Interpreter._emit,
    do.LookUp: Interpreter._look_up,
    do.CallForSave: Interpreter._call_for_save,
    do.Refund: Interpreter._refund,
    do.RunProcedure: Interpreter._run,
}


def _kept_key(step: do.ProcedureRoll) -> str:
    return f"turn:{id_of(step.label or step.name)}"


def kept_face(who: Combatant, step: do.ProcedureRoll) -> int:
    """Returns the face kept from earlier this round, or 0. It lapses outside a turn order."""
    return who.uses.get(_kept_key(step), 0) if who.uses and who.initiative is not None else 0


def _verdict(target: Combatant, hit: bool, *, by_the_dice: bool) -> str:
    """Returns the result in words. Only the GM knows whether a lone player's roll is enough."""
    if hit and target.is_stand_in:
        return "taken as a hit"
    ruled = hit != by_the_dice and not target.is_stand_in
    return f"{'ruled ' * ruled}a {'hit' if hit else 'miss'}"
