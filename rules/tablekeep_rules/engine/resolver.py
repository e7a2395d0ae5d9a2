"""Plays one command out: it rolls the dice, writes the log and sends events to triggers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

from mypy_extensions import mypyc_attr

from tablekeep_rules.dice.one_off import OneOffs
from tablekeep_rules.dice.pool import Amount, Dice, as_dice
from tablekeep_rules.engine.answers import Answers, Offer, middling
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.explained import ONE_OFF, Explained, Part, Shown
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import costs, effects, harm, steps, targeting
from tablekeep_rules.packs.entries import RollTable
from tablekeep_rules.packs.rules import EventName, Trigger
from tablekeep_rules.wording import capitalised

LONGEST_CHAIN: Final = 12
MOST_TRIGGERS: Final = 20_000
# The events that a trigger can turn on someone else, whose own triggers then answer.
_DIVERTIBLE: Final = ("targeted", "incoming")
_NOTHING: Final[frozenset[Any]] = frozenset()


@mypyc_attr(allow_interpreted_subclasses=True)
class Resolver:
    """Holds the fight, the answers and the log while one command runs."""

    def __init__(self, fight: Fight, answers: Answers, *, explains: bool = True) -> None:
        self.fight = fight
        self.answers = answers
        self.rulebook = fight.rulebook
        self._observed = fight.rulebook.events_with_observers
        # A simulation turns this off, and no sentence is put together.
        self.explains = explains
        self.lines: list[str] = []
        self.remarks: list[Remark] = []
        # The cell of a table that this command landed on: the table's id, row and column.
        self.lit: tuple[str, int, int] | None = None
        self.used_this_action: frozenset[tuple[str, str]] = _NOTHING
        # The procedures that have run, of those whose chances are shown.
        self.reached: frozenset[str] = _NOTHING
        self.triggers_fired = self.procedures_run = self.depth = 0
        # The odds are worked out in trials, which may leave out what riders do.
        self.is_trial, self.lands_riders = False, True
        self.one_offs: OneOffs = {}
        # The id of whoever the die that is being asked for is rolled against, if anyone.
        self.rolling_against = ""
        self._chain: tuple[tuple[str, int], ...] = ()

    def say(self, line: str) -> None:
        if self.explains:
            self.lines.append(line)

    def quote(
        self,
        line: str,
        who: Combatant,
        source: Combatant | None = None,
        entry: str = "",
        is_done: bool = False,
    ) -> None:
        """Says a line about someone that the table must read, and so is on the result's card."""
        if self.explains:
            if who.is_stand_in and line.startswith(who.name):
                line = capitalised(line)
            self.say(line)
            self.remarks.append(
                Remark("quote", who.id, (source or who).id, line, entry=entry, is_done=is_done)
            )

    def with_one_off(
        self, who: Combatant, label: str, roll: Explained, under: bool = False, adds: bool = True
    ) -> Explained:
        """Returns a roll with whatever the GM has granted it. Unless it `adds`, a bonus waits."""
        if not (self.one_offs and roll.dice.dice and (one := self.one_offs.get((who.id, label)))):
            return roll
        if one.steps or one.advantage:
            self.say(f"{who.name}, {label}: {one._replace(bonus=0)} this once.")
        one = one.reversed() if under else one
        bonus = one.bonus * adds
        parts = roll.parts or (Part("", roll.value),)
        flat = [Part(each.label, as_dice(each.value).bonus) for each in parts]
        dice = one.reshaped(Dice(roll.dice.dice))
        return Explained.of([Part("", dice), *flat, Part(one.why or ONE_OFF, bonus)])

    def roll(self, who: Combatant, label: str, dice: Dice, matters: bool = True) -> Shown:
        """Returns what the dice show, without their bonus.

        A roll `matters` if it can change an attack's damage. The odds count no others.
        """
        if self.is_trial and not matters:
            return dice.roll(middling)
        return self.answers.roll(who, label, dice) if dice.dice else 0

    def total(self, who: Combatant, label: str, amount: Amount, matters: bool = True) -> int:
        """Returns an amount, rolled if it is dice."""
        if not isinstance(amount, Dice):
            return amount
        dice = self.with_one_off(who, label, Explained(amount)).dice if self.one_offs else amount
        return int(self.roll(who, label, dice, matters)) + dice.bonus

    def lose_hp(self, event: Event) -> None:
        """Takes the damage that got through from whoever bore it."""
        if event.dealt:
            harm.lose_hp(self, event)

    def roll_aloud(
        self,
        who: Combatant,
        label: str,
        roll: Explained | Amount,
        table_id: str = "",
        matters: bool = True,
    ) -> int:
        """Rolls into the log, with the table's row or else where in the book to find it."""
        if not isinstance(roll, Explained):
            roll = Explained.of([Part("", roll)])
        roll = self.with_one_off(who, label, roll)
        shown = self.roll(who, label, roll.dice, matters)
        total = int(shown) + roll.dice.bonus
        if self.explains:
            line = f"{who.name}, {label}: {roll.summed(shown)}."
            table = self.rulebook.entries.get(table_id)
            if isinstance(table, RollTable):
                row = table.row_for(total)
                place = f"row {total}" if total > 0 else "the first row"
                found = " ".join(row.cells) if row else f"see {place} in the rulebook."
                line += f" {table.name}: {found}"
                text = f"{table.name}, {total}: {found}"
                self.remarks.append(Remark("quote", who.id, who.id, text, total, entry=table.id))
            else:
                self.remarks.append(Remark("check", who.id, who.id, number=total))
            self.say(line)
        return total

    def announce(self, name: EventName, combatants: Iterable[Combatant], *tags: str) -> None:
        """Emits an event for each of them in turn."""
        for combatant in combatants:
            if self.is_heard(name, combatant):
                self.emit(name, Event(combatant, None, frozenset(tags)))

    def is_heard(self, name: EventName, subject: Combatant) -> bool:
        """Returns False if no trigger could answer the event, which then need not be made."""
        return name in subject.active_rules.triggers or name in self._observed

    def emit(self, name: EventName, event: Event) -> None:
        """Runs every trigger that answers the event, lowest `order` first, until it is negated.

        An attack emits, for each target: targeted, before any roll; then, if it lands, the
        events of damage; hit, once its riders have landed; and resolved, hit or miss.
        Damage emits incoming, before armour; would-drop and dropped, when it takes the last HP;
        and damaged, if any HP was lost. Healing emits healing before the roll, and revived when
        it lifts someone from 0. A check emits checking before its roll, and a game emits mishap
        before a fumble or the like. expired and removed reach only the effect that ended.
        The other events happen to each combatant in turn.

        A trigger never answers what it caused itself, so every chain of causes ends.
        """
        if self.is_heard(name, event.subject):
            self._answer(name, event)

    def _answer(self, name: EventName, event: Event) -> None:
        everyone = name in self._observed or name in _DIVERTIBLE
        listeners = list(self.fight.combatants.values()) if everyone else [event.subject]
        answering = [
            (combatant, owned)
            for combatant in listeners
            if name in combatant.active_rules.triggers
            for owned in combatant.active_rules.triggers[name]
        ]
        if len(answering) > 1:
            answering.sort(key=_order)
        for owner, owned in answering:
            if concerns(owned.rule.whose, owner, event) and _in_force(name, owner, owned):
                self.fire(owner, owned, event)
                if (event.negated or event.succeeds) and name != "resolved":
                    return

    def fire(self, owner: Combatant, owned: OwnedRule[Trigger], event: Event) -> None:
        """Pays for and runs one trigger, if it applies and its owner wants it."""
        rule, link = owned.rule, (owner.id, id(owned.rule))
        if rule.by_source and owned.effect:
            if owned.effect.source not in self.fight.combatants:
                return
            owner = self.fight[owned.effect.source]
        if rule.when and not Scope(owner, event.tags, event.target, self.fight, event).allows(
            owned
        ):
            return
        if link in self._chain:
            return
        if rule.whose != "self" and (owner.is_out or not self.fight.is_present(owner)):
            return
        free = costs.is_free(owned)
        if not free and costs.obstacles(self.fight, owner, owned):
            return
        if (owner.id, owned.key) in self.used_this_action:
            return
        if rule.use != "automatic" and not self.answers.offer(Offer(owner, owned, event)):
            return
        self.triggers_fired += 1
        if len(self._chain) >= LONGEST_CHAIN or self.triggers_fired > MOST_TRIGGERS:
            if self.triggers_fired <= MOST_TRIGGERS + 1:
                self.say(f"{owned.name} is left out: too many triggers have set each other off.")
            return
        if not free:
            costs.pay(self, owner, owned, aloud=rule.use != "automatic")
        self._chain += (link,)
        targets = [event.target]
        if rule.targets:
            targets = targeting.recipients(
                self.fight, self.answers, owner, owned, event, rule.targets
            )
        reached: tuple[Combatant, ...] = ()
        for target in targets:
            event.reached = reached
            if steps.AbilityRun(self, owner, owned, event, target).run(rule.steps):
                reached += (target,)
        self._chain = self._chain[:-1]


def _order(answer: tuple[Combatant, OwnedRule[Trigger]]) -> int:
    return answer[1].rule.order


def concerns(whose: str, owner: Combatant, event: Event) -> bool:
    """Returns whether a trigger with this `whose` answers the event."""
    subject = event.subject
    if whose == "self":
        return owner is subject
    if whose == "mine":
        return owner is event.source
    if whose == "enemy":
        return owner.side != subject.side
    return owner.side == subject.side and (whose == "party" or owner is not subject)


def _in_force(name: EventName, owner: Combatant, owned: OwnedRule[Trigger]) -> bool:
    """Returns False for an effect that has ended, or that would tick on the turn it came."""
    if owned.effect is None:
        return True
    live = effects.live(owner, owned.effect)
    return live is not None and not (name == "turn-end" and live.fresh and live.left > 0)
