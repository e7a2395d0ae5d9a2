"""Defines the command that rolls the dice or the save which a quoted text names."""

from __future__ import annotations

from typing import Literal, NamedTuple

from tablekeep_rules.dice.formula import formula
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.hit_words import failure_steps, success_steps
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import checks, harm
from tablekeep_rules.engine.procedures.steps import AbilityRun
from tablekeep_rules.engine.procedures.targeting import candidates
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.packs import steps as do


class RollQuoted(NamedTuple):
    """Rolls once for all the targets, or has each of them save. With none, it asks for them."""

    # The text stays on the result's card, so that its other buttons can be used next.
    quote: Remark
    name: str
    kind: Literal["damage", "healing", "roll", "save"]
    targets: tuple[str, ...] = ()
    dice: Dice = Dice()
    # The tags of the damage, such as its type.
    tags: frozenset[str] = frozenset()
    # For a save: the tag of the check, the number to reach, and what failing it brings.
    check: str = ""
    needs: int = 0
    failure: str = ""
    # Whether a save halves the damage. With no `check`, the table is asked who made theirs.
    halves: bool = False
    # Whether the save spares those who make it all of the damage.
    avoids: bool = False

    @property
    def actor(self) -> str:
        return self.quote.source

    def label(self, fight: Fight) -> str:
        aimed = self.targets if self.kind != "roll" else ()
        # The players may see this, and a foe's dice are not for them.
        what = self.name if self.kind == "save" else self.kind.capitalize()
        if aimed and (cause := fight.combatants.get(self.actor)) and cause.is_hazard:
            return f"{cause.name} on {names(fight, aimed)}: {what}"
        return f"{names(fight, aimed or [self.actor])}: {what}"

    def among(self, fight: Fight) -> RollQuoted:
        """Returns the command without any targets who have left the fight."""
        return self._replace(targets=tuple(filter(fight.combatants.__contains__, self.targets)))

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        me = fight[self.quote.source]
        resolver.remarks.append(self.quote)
        if self.kind == "roll":
            resolver.roll_aloud(me, "Roll", self.dice)
            return
        among = candidates(fight, me, "friend" if self.kind == "healing" else "anyone")
        targets = [fight[each] for each in self.targets]
        targets = targets or resolver.answers.pick(me, self.name, among, True)
        if self.kind == "save":
            for who in targets:
                self._save(resolver, me, who)
        elif targets:
            amount = max(resolver.roll_aloud(me, self.kind.capitalize(), self.dice), 0)
            for who in targets:
                if self.avoids and self._save(resolver, me, who):
                    continue
                event = Event(who, me, self.tags | {"indirect"})
                event.amount = amount
                if self.halves and self._save(resolver, me, who):
                    event.amount = harm.scaled_damage(who, amount, 0.5, event.tags)
                    harm.hurt(resolver, event, f"{who.name} takes half of {amount}")
                elif self.kind == "damage":
                    harm.hurt(resolver, event, f"{who.name} takes {amount}")
                else:
                    harm.heal(resolver, event, str(amount))

    def _save(self, resolver: Resolver, me: Combatant, who: Combatant) -> bool:
        if not self.check:
            options = {"fails": "Fails", "saves": "Saves"}
            return resolver.answers.choose(who, f"{who.name}’s save", options, "") == "saves"
        fight, owned = resolver.fight, checks.rule_named("", self.name)
        run = AbilityRun(resolver, me, owned, Event(who, me), who)
        run.run([do.MakeCheck.model_construct(check=self.check, needs=formula(str(self.needs)))])
        passed = bool(run.scope.passed)
        if self.failure:
            run.run((success_steps if passed else failure_steps)(self.failure, resolver.rulebook))
        fight.note_save(who.id, self.needs)
        return passed
