"""Uses an ability as hard as the rules allow, against a boss, and watches for anything to break.

The simulator plays sensibly, and so would never try most of what a mischievous player does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.commands import Add, Attack, Begin, Command, NextTurn, Rider, Use, apply
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.plan import attack_scope, rider_scope, weapons_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.playtest.builds import stock_id
from tablekeep_rules.simulation.playtest.ladder import SUBJECT, foes_near
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.policy.best_choice import aim
from tablekeep_rules.simulation.setup import MOST_ROUNDS
from tablekeep_rules.wording import in_words

_DUELS, _BOSSES = 8, 2
# A number has run away once it has risen by this much, and to three times what it was.
_LEAST_RISE = 11
_TURNS_FOR_EVER = MOST_ROUNDS - 10
_GREATEST_AMOUNT = 500


class Breakage(NamedTuple):
    """Says how an ability breaks the game, with the fight that shows it."""

    entry: str
    sentence: str
    log: list[str]


class _Duel:
    """Plays one character who does nothing but use one ability, against a foe's plain attacks."""

    def __init__(
        self, rulebook: Rulebook, holder: Character, boss: Foe | Character, entry: str, seed: str
    ) -> None:
        self.arguments = rulebook, holder, boss, entry, seed
        self._fight, self._answers = Fight(rulebook), Answers(Random(seed).random)
        self._entry = entry
        self._log: list[str] | None = None
        self._apply(Add(holder))
        self._apply(Add(boss, side="foes"))
        self.me, self.boss = self._fight
        values = rulebook.game.values.items()
        watched = [key for key, e in values if e.role in ("sheet", "score") and not e.dice]
        self.at_rest = {key: self.me.number(key) for key in watched}
        # How far its own uses have raised each number, at the most and just now.
        self.peak, self._risen = Counter[str](), Counter[str]()
        self.uses = self.turns_held = 0
        self.felled_at_once, self.error = False, ""

    def play(self, log: list[str] | None = None) -> _Duel:
        fight, me, boss, self._log = self._fight, self.me, self.boss, log
        for feature in me.profile.features:
            if feature.entry.id == self._entry and feature.mode:
                me.switch_to(feature.mode)
        try:
            self._apply(Begin())
            while fight.round <= MOST_ROUNDS and not (me.down or boss.down):
                if fight.acting == me.id:
                    self._use_it()
                elif fight.acting == boss.id:
                    self._strike_back()
                self._apply(NextTurn())
        except TablekeepError as error:
            self.error = str(error)
        return self

    def _apply(self, command: Command) -> None:
        if self._log is None:
            apply(self._fight, command, self._answers, explains=False)
        else:
            self._log += apply(self._fight, command, self._answers).lines

    def _strike_back(self) -> None:
        boss = self.boss
        if boss.number("cannot_act") or boss.number("cannot_attack"):
            self.turns_held += 1
            return
        self.turns_held = 0
        # It lets the character go first, who in a party would seldom fall before acting.
        for weapon in weapons_of(boss)[: bool(self.me.began)]:
            self._apply(Attack(boss.id, weapon.key, (self.me.id,)))

    def _use_it(self) -> None:
        if not (command := next(_uses(self._fight, self.me, self.boss, self._entry), None)):
            return
        was, unhurt = {key: self.me.number(key) for key in self.at_rest}, not self.boss.wounds
        self._apply(command)
        self.uses += 1
        self.felled_at_once |= unhurt and self.boss.down
        for key, number in was.items():
            # What has worn off since the last use no longer counts.
            kept = min(self._risen[key], max(number - self.at_rest[key], 0))
            self._risen[key] = kept + self.me.number(key) - number
        self.peak |= self._risen

    @property
    def runaways(self) -> list[str]:
        """Returns the numbers that ran away, with the game's armour first."""
        found = [k for k, n in self.peak.items() if n >= max(_LEAST_RISE, 2 * self.at_rest[k])]
        return sorted(found, key=lambda key: key != self._fight.rulebook.game.armor)

    def breakage(self, sentence: str) -> Breakage:
        log: list[str] = []
        _Duel(*self.arguments).play(log)
        return Breakage(self._entry, sentence, log)


def _uses(fight: Fight, me: Combatant, boss: Combatant, entry: str) -> Iterator[Attack | Use]:
    """Yields each way to use the entry now, with the greatest amount that can be paid for."""
    for action in me.active_rules.actions.values():
        rule = action.rule
        if stock_id(action.feature, fight.rulebook) != entry or rule.use not in (
            "action",
            "free",
            "rider",
        ):
            continue
        most = rule.most.number(Scope(me).reading(action)) if rule.most else rule.usual
        amounts = map(action.with_x, range(min(most, _GREATEST_AMOUNT), 0, -1))
        if not (owned := next((e for e in amounts if not costs.obstacles(fight, me, e)), None)):
            continue
        if rule.rides:
            for weapon in weapons_of(me):
                scope = rider_scope(attack_scope(me, weapon, (), boss, fight), weapon, owned)
                if scope.allows(owned):
                    yield Attack(me.id, weapon.key, (boss.id,), (Rider(owned.key, owned.x),))
            continue
        targets = aim(fight, me, rule.targets, boss)
        if targets and Scope(me, target=targets[0], fight=fight).allows(owned):
            yield Use(me.id, owned.key, tuple(each.id for each in targets), owned.x)


def probe(plan: PlaytestPlan, entry: str, holders: Sequence[Character]) -> list[Breakage]:
    """Returns the ways in which an ability breaks the game, in the hands of these characters."""
    rulebook, name = plan.rulebook, plan.rulebook.name_of(entry)
    at_level = f"At level {plan.level}, {name}" if rulebook.game.has_levels else name
    found: dict[str, Breakage] = {}
    every: list[_Duel] = []
    for boss in _bosses(plan, holders[0]):
        duels = [
            _Duel(rulebook, holder, boss, entry, f"{plan.seed} duel {number}").play()
            for number, holder in enumerate(islice(cycle(holders), _DUELS))
        ]
        every += duels
        is_boss = isinstance(boss, Foe) and boss.rank == "boss"
        whom = f"a boss, {boss.name}," if is_boss else boss.name
        # Twice, since once in a while a foe fails even a fair chance to escape for that long.
        held = [each for each in duels if each.uses and each.turns_held >= _TURNS_FOR_EVER]
        if len(held) > 1 and "holds" not in found:
            turns = f"it was still helpless after {held[0].turns_held} turns"
            found["holds"] = held[0].breakage(f"{at_level} holds {whom} for ever: {turns}.")
        felled = [each for each in duels if each.felled_at_once]
        if is_boss and len(felled) > _DUELS // 4 and "fells" not in found:
            found["fells"] = felled[0].breakage(f"{at_level} fells {whom} with one use.")
    if wild := [each for each in every if each.runaways]:
        usual = sorted(wild, key=lambda each: each.peak[each.runaways[0]])[len(wild) // 2]
        rises = [
            f"{rulebook.game.values[key].brief} {rest + usual.peak[key]} (from {rest})"
            for key in usual.runaways
            for rest in [usual.at_rest[key]]
        ]
        found["rises"] = usual.breakage(f"{at_level} reaches {in_words(rises)}.")
    if failed := next((each for each in every if each.error), None):
        found["fails"] = failed.breakage(f"{at_level} stops the fight: {failed.error}")
    return [*found.values()]


def _bosses(plan: PlaytestPlan, holder: Character) -> Sequence[Foe | Character]:
    """Returns the bosses nearest the level, or else the toughest foe, or else the holder's twin."""
    foes = foes_near(plan.rulebook, plan.level)
    toughest = sorted(foes, key=lambda foe: (foe.level, str(foe.values.get("max_hp")).zfill(9)))
    twin = holder.changed(id=f"{SUBJECT}-twin", name="a rival")
    return [each for each in foes if each.rank == "boss"][:_BOSSES] or toughest[-1:] or [twin]
