"""Plays both sides of a simulated fight in the same way, and the party with its tactics too."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from tablekeep_rules.engine.answers import Answers, Offer, Spending, middling
from tablekeep_rules.engine.commands import Attack, Use
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.costs import actions_of
from tablekeep_rules.engine.procedures.options import sources_of
from tablekeep_rules.packs import steps as do
from tablekeep_rules.simulation.policy import default_answers
from tablekeep_rules.simulation.policy.affordable import AffordableActionsCache
from tablekeep_rules.simulation.policy.attack_odds import (
    AttackCandidate,
    AttackOddsCache,
    options_of,
)
from tablekeep_rules.simulation.policy.best_choice import BestChoice, aim
from tablekeep_rules.simulation.policy.evaluator import Evaluator
from tablekeep_rules.simulation.policy.rider_trials import RiderTrials
from tablekeep_rules.simulation.policy.step_value import StepEstimate
from tablekeep_rules.simulation.policy.tactics import Habits, Tactics, name_of

_MOST_ACTIONS = 20
_NO_HABITS = Habits()


class Policy(Answers):
    """Chooses each combatant's commands, and answers the engine's questions."""

    def __init__(
        self,
        opening: Fight,
        *,
        foes_focus: bool = False,
        odds: AttackOddsCache | None = None,
        trials: RiderTrials | None = None,
    ) -> None:
        """Policies for the same combatants can share `odds` and `trials`, and start sooner."""
        super().__init__()
        self._odds, self._trials = odds or AttackOddsCache(), trials or RiderTrials()
        self._foes_focus, self._habits = foes_focus, _NO_HABITS
        self._measure(opening)
        # Those who choose a mode as the fight starts are measured again in that mode.
        self._first_modes = {c.id: self._best_mode(c) for c in opening if _chooses_a_mode(c)}
        if self._first_modes:
            ready = opening.clone()
            for each, mode in self._first_modes.items():
                ready[each].switch_to(mode)
            self._measure(ready)

    def _measure(self, opening: Fight) -> None:
        self.opening = opening
        self.evaluator = Evaluator(opening, self._odds, self._trials)
        self.affordable = AffordableActionsCache(self.evaluator)
        self.start_fight(opening, middling)

    def follow(self, tactics: Tactics) -> None:
        """Gives the party these tactics, in place of any that it had."""
        if tactics != self._habits.tactics:
            self._habits = Habits(tactics)

    def start_fight(self, fight: Fight, random: Callable[[], float]) -> None:
        self.fight = self.evaluator.fight = fight
        self.evaluator.look_again(None)
        self.random = random
        # The names of the abilities that it chose to use in this fight.
        self.used: set[str] = set()
        # The attack under way and whom the last command was aimed at, for the questions they bring.
        self._line: AttackCandidate | None = None
        self._aimed_at: Combatant | None = None
        self._unread: list[tuple[Combatant, Combatant, str]] = []

    def _habits_of(self, me: Combatant) -> Habits:
        return self._habits if me.side == "party" else _NO_HABITS

    def meet(self, summoned: Combatant) -> None:
        self.evaluator.meet(summoned)

    def read(self, me: Combatant, about: Combatant, text: str) -> None:
        self._unread.append((me, about, text))

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        if ward := self._habits_of(who).wards.get(text):
            among = [each for each in among if each.name == ward] or among
        chosen = default_answers.picked(who, among, several=several, first=self._aimed_at)
        return [each for each in among if each in chosen]

    def offer(self, offer: Offer) -> bool:
        me, owned, event = offer
        rule, habits, name = owned.rule, self._habits_of(me), name_of(owned)
        if rule.assumed is not None:
            scope = Scope(me, event.tags, event.target, self.fight, event).reading(owned)
            taken = rule.assumed.holds(scope)
        else:
            aimed = [event]
            if rule.targets:
                aimed = [Event(c, me, event.tags) for c in aim(self.fight, me, rule.targets, None)]
            worth = sum([self.evaluator.steps(me, owned, rule.steps, each) for each in aimed])
            thrift = 0 if name in habits.always else habits.thrift
            taken = worth > 0 and name not in habits.never
            taken = taken and worth > thrift * self.evaluator.price(me, owned)
        if taken:
            self.used.add(name)
        return taken

    def points(self, spending: Spending) -> int:
        """Spends just enough to turn a roll round, if that is worth the points."""
        who, each = spending.who, spending.each.middle
        if spending.short_by <= 0 or each <= 0:
            return 0
        habits, name = self._habits_of(who), who.rulebook.game.name_of(spending.resource)
        needed = math.ceil(spending.short_by / each)
        if needed > spending.most or name in habits.never:
            return 0
        price = self.evaluator.burning(who, spending.resource, needed) * habits.thrift
        if self.evaluator.at_stake(spending) <= price:
            return 0
        self.used.add(name)
        return needed

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        target, habits = self._aimed_at or who, self._habits_of(who)
        if any(mode in options for mode in who.modes):
            if who.id == self.fight.acting and target.side != who.side:
                return self.evaluator.best_mode(who, target)[0]
            first = habits.mode if habits.mode in options else self._first_modes.get(who.id, "")
            default = first or default
            if default in options:
                self.used.add(who.rulebook.name_of(default))
        elif self._line and tuple(options) == options_of(self._line.attacker, self._line.tried):
            choice = BestChoice(self.evaluator, who, target, habits)
            default = choice.option(self._line, self._line.tried)[1] or default
        else:
            for owned in who.active_rules.actions.values():
                steps = owned.rule.steps
                if any(isinstance(step, do.Choose) and step.text == text for step in steps):
                    estimate = StepEstimate(self.evaluator, who, owned, Event(target, who), 0.5)
                    estimate.worth(steps)
                    default = estimate.chosen or default
        usual = [default] if default else who.modes
        return next((each for each in usual if each in options), next(iter(options)))

    def _best_mode(self, who: Combatant) -> str:
        """Returns the mode whose attacks do the most to its enemies, the active one if tied."""
        enemies = {each.profile: each for each in self.fight if each.side != who.side}.values()

        def strength(mode: str) -> tuple[float, bool]:
            me, total = who.clone(), 0.0
            me.switch_to(mode)
            for enemy in enemies:
                choice = BestChoice(self.evaluator, me, enemy, _NO_HABITS)
                heads = sum(each.profile is enemy.profile for each in self.fight)
                affordable = self.affordable.of(me)
                self.evaluator.look_again(enemy)
                worth = choice.attack(affordable, choice.use(affordable.actions)[0])[0]
                total += worth * heads * enemy.max_hp
            return total, mode in who.modes

        return max((mode for known in who.profile.modes.values() for mode in known), key=strength)

    def turn(self, me: Combatant) -> Iterator[Attack | Use | RollQuoted]:
        """Yields a turn's commands. Each is chosen once the one before it has been played."""
        for command in self._actions(me):
            self._unread.clear()
            yield command
            self._line = None
            while self._unread:
                source, about, text = self._unread.pop(0)
                rolls = self._trials.written.rolls(self.fight, source, about, text)
                yield from [each for each in rolls if each.targets]
        self._aimed_at = None

    def _actions(self, me: Combatant) -> Iterator[Attack | Use]:
        if me.number("cannot_act"):
            return
        choice, affordable = self._choice(me), self.affordable.of(me)
        untried, done = affordable.free, list[str]()
        while untried:
            action, *untried = untried
            if use := choice.use([action])[1]:
                yield self._noted(me, use)
                self.evaluator.look_again(choice.target)
                done.append(action.key)
                # One that was passed over may now be needed, such as a ward after paying in HP.
                affordable = self.affordable.of(me)
                untried = [each for each in affordable.free if each.key not in done]
        taken = 0
        while me.actions_taken < actions_of(me) and not me.number("cannot_act"):
            if taken or choice.target is None or choice.target.down:
                choice, affordable = self._choice(me), self.affordable.of(me)
            worth, use = choice.use(affordable.actions) if affordable.actions else (0.0, None)
            self._line = line = choice.attack(affordable, worth if use else -1)[1]
            command = Attack(me.id, line.weapon.key, choice.hit(line), line.riders) if line else use
            if command is None or (taken := taken + 1) > _MOST_ACTIONS:
                break
            yield self._noted(me, command)
        if affordable.has_extra_attacks:
            yield from self._extra_attacks(me)

    def _noted(self, me: Combatant, command: Attack | Use) -> Attack | Use:
        self._aimed_at = self.fight[command.targets[0]]
        for key, _ in command.riders:
            self.used.add(name_of(me.active_rules.actions[key]))
        if isinstance(command, Use):
            self.used.add(name_of(me.active_rules.actions[command.action]))
        return command

    def _choice(self, me: Combatant) -> BestChoice:
        target = self._target(me)
        self.evaluator.look_again(target)
        return BestChoice(self.evaluator, me, target, self._habits_of(me))

    def _target(self, me: Combatant) -> Combatant | None:
        enemies = self.fight.enemies_of(me)
        if me.effects:
            enemies = _compelled(me, enemies)
        if len(enemies) < 2:
            return enemies[0] if enemies else None
        if me.side == "party" and self._habits.focus:
            return self.evaluator.singled_out(me, enemies, self._habits.focus)
        if me.side == "party" or self._foes_focus:
            return self.evaluator.most_urgent(me, enemies)
        mean = self.evaluator.attack_odds.mean
        target = enemies[int(self.random() * len(enemies))]
        if not mean(me, target) and (soft := [each for each in enemies if mean(me, each)]):
            target = soft[int(self.random() * len(soft))]
        return target

    def _extra_attacks(self, me: Combatant) -> Iterator[Attack | Use]:
        while not me.number("cannot_act") and (target := self._target(me)):
            unused = [
                line.weapon.key
                for line in self.evaluator.attack_odds.lines(me, target)
                if line.weapon.rule.own_die and line.weapon.key not in me.used_this_turn
            ]
            if not unused:
                return
            yield self._noted(me, Attack(me.id, unused[0], (target.id,)))


def _chooses_a_mode(who: Combatant) -> bool:
    return any(len(known) > 1 for known in who.profile.modes.values()) and any(
        isinstance(step, do.Alter) and step.do == "switch"
        for owned in who.active_rules.triggers.get("combat-start", ())
        for step in owned.rule.steps
    )


def _compelled(me: Combatant, enemies: list[Combatant]) -> list[Combatant]:
    """Returns the taunters, or else those it has taken aim at, or else any it does not fear."""
    drawn, shunned = sources_of(me, "drawn_to_source"), sources_of(me, "shuns_source")
    marks = me.active_rules.marks
    return (
        [each for each in enemies if each.id in drawn]
        or [each for each in enemies if each.id in marks]
        or [each for each in enemies if each.id not in shunned]
        or enemies
    )
