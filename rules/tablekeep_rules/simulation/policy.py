"""One way of playing for both sides: it chooses each command, and answers the engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from tablekeep_rules.character.creature import Creature
from tablekeep_rules.character.loadout import Held
from tablekeep_rules.character.scope import Scope
from tablekeep_rules.combat import costs
from tablekeep_rules.combat.commands import Attack, Use
from tablekeep_rules.combat.event import Event
from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.combat.options import sources_of
from tablekeep_rules.combat.table import Offer, Table
from tablekeep_rules.content import steps as do
from tablekeep_rules.content.rules import Action, Targets, Usable
from tablekeep_rules.simulation import habits
from tablekeep_rules.simulation.setup import CROWD
from tablekeep_rules.simulation.sparring import Line, amounts_to_try
from tablekeep_rules.simulation.worth import Judge

_MOST_ACTIONS = 20
_NEGLIGIBLE = 1e-6
_UNWEIGHED = (do.Tell, do.RollDice, do.MakeCheck, do.Confirm, do.Choose, do.Mark, do.Burn)


def can_weigh(rule: Usable) -> bool:
    """Whether it does anything that has a worth in HP."""
    steps = rule.steps + (rule.before if isinstance(rule, Action) else ())
    changes_attack = isinstance(rule, Action) and bool(rule.modifiers or "basic" in rule.tags)
    return changes_attack or not all(isinstance(step, _UNWEIGHED) for step in steps)


class Policy(Table):
    def __init__(self, opening: Fight, *, foes_focus: bool = False) -> None:
        self.judge = Judge(opening)
        self._focusing = ("party", "foes") if foes_focus else ("party",)
        self.sit_down(opening, lambda: 0.5)

    def sit_down(self, fight: Fight, random: Callable[[], float]) -> None:
        self.fight = self.judge.fight = fight
        self.random = random
        # The names of the abilities that it chose to use in this fight.
        self.used: set[str] = set()

    def offer(self, offer: Offer) -> bool:
        me, held, event = offer
        if held.rule.targets:
            aimed = [Event(each, me, event.tags) for each in self._aim(me, held.rule.targets, None)]
        else:
            aimed = [event]
        worth = sum(self.judge.steps(me, held, held.rule.steps, each) for each in aimed)
        if taken := worth > 0 and worth > self.judge.price(me, held, costs.price(me, held)):
            self.used.add(held.entry.name)
        return taken

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        for held in who.loadout.actions.values():
            for step in held.rule.steps:
                if isinstance(step, do.Choose) and step.text == text:
                    default = habits.answer(self.fight, who, step, held)
        usual = default or who.school
        return usual if usual in options else next(iter(options))

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        """A stray blow with no enemy to land on is not turned on a friend."""
        held = next((each for each in who.loadout.actions.values() if each.name == text), None)
        strays = held and any(getattr(step, "to", "") == "another" for step in held.rule.steps)
        chosen = habits.picked(who, among, several=several)
        return [each for each in among if each in chosen and not (strays and each.side == who.side)]

    def turn(self, me: Combatant) -> Iterator[Attack | Use]:
        """Each command is chosen once the one before it has been played."""
        if me.number("cannot_act"):
            return
        free, actions, has_extra_attacks = me.remembered(_repertoire)
        target = self._target(me)
        for held in free:
            _, use = self._best_use(me, (held,), target)
            if use and not me.number("cannot_act"):
                yield self._noted(me, use)
        for taken in range(_MOST_ACTIONS):
            if costs.out_of_actions(self.fight, me) or me.number("cannot_act"):
                break
            if taken or target is None or target.down:
                target = self._target(me)
            worth, use = self._best_use(me, actions, target) if actions else (0, None)
            attack_worth, attack = self._best_attack(me, target) if target else (0, None)
            if (command := use if use and worth > attack_worth else attack) is None:
                break
            yield self._noted(me, command)
        if has_extra_attacks:
            yield from self._extra_attacks(me)

    def _noted(self, me: Combatant, command: Attack | Use) -> Attack | Use:
        for key, _ in command.riders:
            self.used.add(me.loadout.actions[key].entry.name)
        if isinstance(command, Use):
            self.used.add(me.loadout.actions[command.action].entry.name)
        return command

    def _target(self, me: Combatant) -> Combatant | None:
        enemies = self.fight.enemies_of(me)
        if me.effects:
            enemies = _compelled(me, enemies)
        if len(enemies) < 2:
            return enemies[0] if enemies else None
        mean = self.judge.sparring.mean
        if me.side in self._focusing:
            drop = self.judge.drop
            return max(enemies, key=lambda e: drop(e) * min((mean(me, e) + 0.01) / _hp(e), 1))
        target = enemies[int(self.random() * len(enemies))]
        if not mean(me, target) and (soft := [each for each in enemies if mean(me, each)]):
            target = soft[int(self.random() * len(soft))]
        return target

    def _best_attack(self, me: Combatant, target: Combatant) -> tuple[float, Attack | None]:
        """Starts from each weapon, and adds the best rider for as long as one is worth its cost."""
        best, most = None, float("-inf")
        riders: dict[object, float] = {}
        for bare in self.judge.sparring.lines(me, target):
            if bare.weapon.rule.own_die:
                continue
            line, worth = bare, self._worth(me, bare, target, riders)
            while line.open_riders:
                options = [(self._worth(me, each, target, riders), each) for each in line.further]
                more, further = max(options, key=lambda pair: pair[0], default=(worth, line))
                if more <= worth + _NEGLIGIBLE:
                    break
                line, worth = further, more
            if worth > most:
                best, most = line, worth
        if best is None:
            return 0, None
        targets = (target.id, *[each.id for each in self._beside(me, target, best)])
        return most, Attack(me.id, best.weapon.key, targets, best.riders)

    def _beside(self, me: Combatant, target: Combatant, line: Line) -> list[Combatant]:
        if line.reach == 1:
            return []
        others = [each for each in self.fight.enemies_of(me) if each is not target]
        return habits.picked(me, others, several=True)[: line.reach - 1]

    def _worth(
        self, me: Combatant, line: Line, target: Combatant, known: dict[object, float]
    ) -> float:
        judge = self.judge
        worth = judge.blow(line, target)
        for other in self._beside(me, target, line):
            worth += judge.blow(line, other)
        owed: dict[str, int] = {}
        for held, rider in zip(line.plan.riders, line.riders, strict=True):
            if rider not in known:
                known[rider] = self._rider(me, held, line, target)
            worth += known[rider]
            for resource, n in costs.price(me, held).items():
                owed[resource] = owed.get(resource, 0) + n
        return float("-inf") if len(line.riders) > 1 and costs.shortfalls(me, owed) else worth

    def _rider(self, me: Combatant, held: Held[Action], line: Line, target: Combatant) -> float:
        """What it adds besides damage, less its price."""
        judge, rule = self.judge, held.rule
        if costs.obstacles(self.fight, me, held):
            return float("-inf")
        worth = -judge.price(me, held, costs.price(me, held))
        if rule.before or rule.steps:
            event = Event(target, me, line.plan.tags)
            event.amount, event.dealt = round(line.plan.damage.dice.middle), round(line.mean)
            survives = 1 - line.against(_hp(target))[1]
            worth += judge.steps(me, held, rule.before, event)
            on_target = all(getattr(step, "to", "target") == "target" for step in rule.steps)
            landing = line.to_hit * (survives if on_target else 1)
            worth += landing * judge.steps(me, held, rule.steps, event)
        return worth

    def _best_use(
        self, me: Combatant, among: Sequence[Held[Action]], enemy: Combatant | None
    ) -> tuple[float, Use | None]:
        """None unless one is worth more than it costs."""
        judge, best, most = self.judge, None, 0.0
        for action in among:
            rule = action.rule
            if action.key not in me.loadout.actions:
                continue
            tags = frozenset((action.entry.id, *rule.tags))
            for kind in ("enemy", "friend") if rule.targets == "anyone" else (rule.targets,):
                targets = self._aim(me, kind, enemy)
                scope = Scope(me, tags, targets[0] if targets else None)
                scope.fight = self.fight
                if not targets or not scope.allows(action):
                    continue
                for x in amounts_to_try(action, scope):
                    held = replace(action, x=x)
                    if costs.obstacles(self.fight, me, held):
                        break
                    worth = -judge.price(me, held, costs.price(me, held))
                    worth += judge.steps(me, held, rule.before, Event(me, me, tags))
                    for target in targets:
                        worth += judge.steps(me, held, rule.steps, Event(target, me, tags))
                    if worth > most:
                        best, most = Use(me.id, held.key, tuple(t.id for t in targets), x), worth
        return most, best

    def _aim(self, me: Combatant, targets: Targets, enemy: Combatant | None) -> list[Combatant]:
        match targets:
            case "self":
                return [me]
            case "enemy" | "anyone":
                return [enemy] if enemy else self.fight.enemies_of(me)[:1]
            case "enemies":
                return self.fight.enemies_of(me)[:CROWD]
        friends = self.fight.side_of(me)
        if targets in ("ally", "allies"):
            friends.remove(me)
        one = targets in ("friend", "ally")
        return habits.picked(me, friends, several=False) if one else friends

    def _extra_attacks(self, me: Combatant) -> Iterator[Attack]:
        while not me.number("cannot_act") and (target := self._target(me)):
            unused = [
                line.weapon.key
                for line in self.judge.sparring.lines(me, target)
                if line.weapon.rule.own_die and line.weapon.key not in me.used_this_turn
            ]
            if not unused:
                return
            yield Attack(me.id, unused[0], (target.id,))


def _hp(who: Combatant) -> int:
    hp = who.hp
    return hp if hp > 0 else who.max_hp


def _repertoire(who: Creature) -> tuple[list[Held[Action]], list[Held[Action]], bool]:
    """Its free actions, those that take an action, and whether any attack takes none."""
    useful = [held for held in who.loadout.actions.values() if can_weigh(held.rule)]
    return (
        [held for held in useful if held.rule.use == "free"],
        [held for held in useful if held.rule.use == "action"],
        any(held.rule.own_die for held in who.loadout.weapons.values()),
    )


def _compelled(me: Combatant, enemies: list[Combatant]) -> list[Combatant]:
    """A taunt comes first, then whomever it has taken aim at, then anyone it does not fear."""
    drawn, shunned = sources_of(me, "drawn_to_source"), sources_of(me, "shuns_source")
    marks = [effect.mark for effect in me.effects]
    return (
        [each for each in enemies if each.id in drawn]
        or [each for each in enemies if each.id in marks]
        or [each for each in enemies if each.id not in shunned]
        or enemies
    )
