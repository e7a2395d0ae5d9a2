"""Plays the game's own attack against a lone player, with the numbers that the GM calls out."""

from typing import NamedTuple

from tablekeep_rules.dice.formula import formula
from tablekeep_rules.documents.foe import FoeAttack
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.alone import stand_in
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import ALLY, BYSTANDER, STAND_IN, Combatant, Fight
from tablekeep_rules.engine.procedures import attacks
from tablekeep_rules.engine.procedures.interpreter import Interpreter
from tablekeep_rules.engine.procedures.plan import Plan, plan_attack
from tablekeep_rules.engine.procedures.reactions import HARDEST_BLOW
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs import procedures as do
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rules import Trigger

THEIR_DAMAGE = "Their damage"
NO_NUMBER = "Type the number that the attacker rolls against, or leave their roll empty."


class Attacked(NamedTuple):
    """An attack on the character, on its ward (`ALLY`) or on any other friend (`BYSTANDER`).

    With no `roll` it hits. With no `damage`, that is asked for once it has hit.
    """

    actor: str
    victim: str
    roll: int | None = None
    damage: str = ""
    tags: tuple[str, ...] = ()
    # How the GM's numbers were reached, where they were typed as dice or a sum.
    working: str = ""
    # The attacker's own number, in a game that judges its roll by one.
    needs: int | None = None

    def label(self, fight: Fight) -> str:
        return f"{fight[self.actor].name if self.victim == self.actor else 'An ally'} is attacked"

    def run(self, resolver: Resolver) -> None:
        fight, me = resolver.fight, resolver.fight[self.actor]
        if self.victim == BYSTANDER:
            fight.combatants[BYSTANDER] = stand_in(fight.rulebook, BYSTANDER)
        elif self.victim == ALLY and all(each.mark != ALLY for each in me.effects):
            for owned in wardings(me):
                resolver.fire(me, owned, Event(me))
        # The GM's numbers already allow for whatever lies on the foe, so it attacks without.
        lying = fight[STAND_IN].effects
        foe, plan = self._attacker(fight[self.victim], self.damage or "0")
        fight.combatants[STAND_IN] = foe
        (event,) = attacks.aim(resolver, foe, plan, [fight[self.victim]], frozenset())
        if not event.negated:
            self._strike(resolver, foe, event)
        resolver.emit("resolved", event)
        gained = {each.key for each in foe.effects}
        foe.effects = (*[each for each in lying if each.key not in gained], *foe.effects)

    def _attacker(self, victim: Combatant, damage: str) -> tuple[Combatant, Plan]:
        attack = FoeAttack(name="a blow", damage=damage, tags=self.tags)
        foe = stand_in(victim.rulebook, STAND_IN, attack)
        return foe, plan_attack(foe, foe.active_rules.weapons["attack"], (), victim)

    def _strike(self, resolver: Resolver, foe: Combatant, event: Event) -> None:
        assert event.plan
        steps = event.plan.steps
        judged = max([n for n, step in enumerate(steps, 1) if isinstance(step, do.Hit)], default=0)
        run = Interpreter(resolver, foe, event.plan.weapon, event)
        run.run(self._as_called(steps[:judged], event, resolver.rulebook.game))
        if not self.damage and event.named.get("hits", True):
            called = resolver.answers.amend(event.target, THEIR_DAMAGE, 0, HARDEST_BLOW)
            event.plan = self._attacker(event.target, str(called))[1]
            event.named["damage"] = event.plan.damage.value
        run.run(steps[judged:])

    def _as_called(self, steps: do.Steps, event: Event, game: Game) -> do.Steps:
        """Returns the steps up to the hit, with the GM's total in place of the foe's own dice."""
        hit = opposed_hit(game)
        if hit is None or hit.total is None or self.roll is None:
            unrolled = [step for step in steps if not _rolls_to_hit(step)]
            blank = {"total": None}
            return tuple(
                [s.model_copy(update=blank) if isinstance(s, do.Hit) else s for s in unrolled]
            )
        if key := attackers_number(game):
            if self.needs is None:
                raise TablekeepError(NO_NUMBER)
            event.named[key] = self.needs
        own = [s for s in steps if isinstance(s, do.Rolling) and s.name in hit.total.uses]
        for step in own:
            event.named[step.name] = 0
        name = own[0].name
        event.typed += (name,)
        called = do.Let.model_construct(name=name, be=formula(str(self.roll)))
        return (called, *[step for step in steps if step not in own])


def _rolls_to_hit(step: do.ProcedureStep) -> bool:
    rolls_damage = isinstance(step, do.ProcedureRoll) and "damage" in step.dice.uses
    return isinstance(step, do.Rolling) and not rolls_damage


def opposed_hit(game: Game) -> do.Hit | None:
    """Returns the step that sets the attacker's roll against something of the target's."""
    defence = game.best_roll("target")
    rolled = {step.name for step in game.attack.steps if isinstance(step, do.Rolling)}
    for step in game.attack.steps:
        if isinstance(step, do.Hit) and step.total and rolled & step.total.uses:
            against = step.against
            if "target." in against.text or (defence and defence.name in against.uses):
                return step
    return None


def attackers_number(game: Game) -> str:
    """Returns the attacker's own value that its roll is set against, if there is one."""
    hit = opposed_hit(game)
    return next((key for key in game.values if hit and key in hit.against.uses), "")


def wardings(who: Creature) -> list[OwnedRule[Trigger]]:
    """Returns the triggers by which the creature picks a friend as a fight begins."""
    opening = who.active_rules.triggers.get("combat-start", ())
    return [owned for owned in opening if owned.rule.targets == "ally"]
