"""Plans a turn that a group takes together, as a run of drafts with one for each attack."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tablekeep_rules.dice.typed import read_roll
from tablekeep_rules.engine.commands.group import ActInGroup, can_act
from tablekeep_rules.engine.creature.foe_entries import AREA
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.draft import Answer, Draft, Question, aimed_anew
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, turns
from tablekeep_rules.engine.procedures.plan import hindrances_to, plan_attack, weapons_of
from tablekeep_rules.errors import TablekeepError

Aim = Literal["spread", "one", "random", "selected"]


def group_acting(fight: Fight) -> list[Combatant]:
    """Returns whoever is acting, and the copies or one player's characters who act with them.

    Those share the initiative or come straight after. It is empty for someone who acts alone.
    """
    first = fight.combatants.get(fight.acting)
    if first is None or not (first.group or first.player):
        return []
    members, next_in_line = [first], True
    for each in turns.yet_to_act(fight):
        alike = _kind(each) == _kind(first)
        next_in_line = next_in_line and alike
        if next_in_line or (alike and each.initiative == first.initiative):
            members.append(each)
    return members if len(members) > 1 else []


def _kind(who: Combatant) -> tuple[object, ...]:
    """Characters who roll their own initiative take their own turns, even after a tie."""
    as_one = who.player and who.rulebook.game.turns.by_player.holds(Scope(who))
    return who.player if as_one else who.group or who.id, who.side, who.hidden


def interrupting_roll(draft: Draft) -> Question | None:
    """Returns the next roll if it is the GM's and comes of a player's blow, as a summons does."""
    command, roll = draft.command, next(iter(draft.open), None)
    if not (roll and roll.kind == "roll" and isinstance(command, ActInGroup)):
        return None
    landed = any(each.kind == "damage" for each in draft.remarks)
    asked_for = command.targets[1:] or any(each.answer for each in draft.offers)
    sides = draft.before[command.actor].side, draft.after[roll.who].side
    return roll if landed and not asked_for and sides == ("party", "foes") else None


@dataclass
class MemberAttack:
    """A line is one attack of the group's, with the answers that it has been given."""

    actor: str
    # It is empty for someone who has nothing to attack with.
    weapon: str
    # Whom it is meant for, and whom it goes to once the fallen are allowed for.
    meant_for: str = ""
    targets: tuple[str, ...] = ()
    answers: dict[str, Answer] = field(default_factory=dict)
    # None while an earlier line is unfinished.
    draft: Draft | None = None


class GroupTurn:
    """Holds a group's attacks. `weapons` has the weapon of each member, in their order."""

    def __init__(self, fight: Fight, weapons: dict[str, str]) -> None:
        self.fight = self._so_far = fight
        self.how: Aim = "spread"
        self._among: list[str] = []
        self.lines: list[MemberAttack] = []
        for actor, weapon in weapons.items():
            who = fight[actor]
            left = costs.actions_of(who) - who.actions_taken
            self.lines += [
                MemberAttack(actor, weapon) for _ in range(max(left, 1) if weapon else 1)
            ]
        self._arm(lambda line: line.weapon)

    def attack_with(self, weapon: str, place: int | None = None) -> None:
        """Gives an attack to the line at a place, or else to every line that can make it."""
        if place is None:
            self._arm(lambda _: weapon)
        else:
            self.lines[place].weapon = weapon
        self.play()

    def _arm(self, wanted: Callable[[MemberAttack], str]) -> None:
        """Gives each line the attack wanted while its uses last, and then the strongest left."""
        used = Counter[tuple[str, str]]()
        for line in (each for each in self.lines if each.weapon):
            who, left = self.fight[line.actor], {}
            for each in weapons_of(who):
                limit = costs.limit_on(each)
                is_spent = limit and used[who.id, each.key] >= (costs.uses_left(who, limit) or 0)
                if not (is_spent or hindrances_to(who, each, None)):
                    left[each.key] = each
            if wanted(line) in left:
                line.weapon = wanted(line)
            elif line.weapon not in left and left:
                strength = {k: plan_attack(who, e).damage.dice.middle for k, e in left.items()}
                line.weapon = max(strength, key=strength.__getitem__)
            used[who.id, line.weapon] += 1

    def is_area(self, line: MemberAttack) -> bool:
        weapon = self.fight[line.actor].active_rules.weapons.get(line.weapon)
        return weapon is not None and AREA in weapon.rule.tags

    def fill(self, place: int, first: Question, faces: Sequence[str]) -> None:
        """Deals a run of faces to one roll, and to each later roll that is for the same thing.

        If a face does not fit or is left over, none is taken.
        """
        were, left = [each.answers for each in self.lines], list(faces)
        self.lines[place].answers = {k: v for k, v in were[place].items() if k != first.key}
        try:
            for at, line in enumerate(self.lines[place:], place):
                self.play()
                while left and (roll := self._open_roll(at, first.text)):
                    count = sum(die.number for die in roll.dice.thrown)
                    shown, left = read_roll(roll.dice, " ".join(left[:count])), left[count:]
                    line.answers = line.answers | {roll.key: shown}
                    self.play()
            if left:
                raise TablekeepError(f"There is no “{first.text}” left for {' '.join(left)}.")
        except TablekeepError:
            for line, answers in zip(self.lines, were, strict=True):
                line.answers = answers
            raise
        finally:
            self.play()

    def _open_roll(self, place: int, text: str) -> Question | None:
        rolls = self.draft_of(place).open
        # A later roll of the line rests on dice that are not in yet, unless it goes with the first.
        due = (each for each in rolls if each.after_line == rolls[0].after_line)
        return next((each for each in due if (each.kind, each.text) == ("roll", text)), None)

    @property
    def drafts(self) -> list[Draft]:
        """Returns the attacks that are finished."""
        return [each.draft for each in self.lines if each.draft and each.draft.complete]

    @property
    def complete(self) -> bool:
        return len(self.drafts) == len(self.lines)

    @property
    def label(self) -> str:
        others = len({each.actor for each in self.lines}) - 1
        return f"{self.fight[self.lines[0].actor].name} and {others} more act"

    def enemies(self, fight: Fight) -> list[str]:
        """Returns the enemies who are standing. No attack falls on a hidden one by chance."""
        return [e.id for e in fight.enemies_of(fight[self.lines[0].actor]) if not e.hidden]

    def aim(self, how: Aim, chosen: Sequence[str], random: Callable[[], float]) -> None:
        """Deals out the targets. `chosen` has the selected rows, or the one that all attack."""
        side = self.fight[self.lines[0].actor].side
        chosen = [e for e in chosen if self.fight[e].side != side and not self.fight[e].down]
        among = (chosen if how in ("one", "selected") else []) or self.enemies(self.fight)
        armed = [each for each in self.lines if each.weapon]
        if how == "spread" and among:
            among = self._player_by_player(among)
            # Where the attacks do not go round evenly, chance says who gets the odd ones.
            start = int(random() * len(among)) if len(armed) % len(among) else 0
            among = among[start:] + among[:start]
        self.how, self._among = how, among
        for place, line in enumerate(armed):
            if how == "random":
                place = int(random() * len(among))
            line.meant_for = among[0 if how == "one" else place % len(among)] if among else ""
        self.play()

    def _player_by_player(self, ids: list[str]) -> list[str]:
        """Returns each player's first character, then each one's second, and so on."""
        seen, rank = Counter[str](), {}
        for each in ids:
            owner = self.fight[each].player or each
            rank[each] = seen[owner]
            seen[owner] += 1
        return sorted(ids, key=rank.__getitem__)

    def play(self, random: Callable[[], float] | None = None) -> None:
        """Works the lines out in order, as far as they are answered or `random` can roll them."""
        fight, certain, attacked = self.fight, True, Counter[str]()
        for place, line in enumerate(self.lines):
            targets = self._targets(line, fight, attacked)
            attacked.update(targets)
            # In an area each keeps their own dice, whoever else falls.
            if targets and not self.is_area(line):
                line.answers = aimed_anew(line.answers, line.targets, targets)
            line.targets = targets
            if not certain:
                line.draft = None
                continue
            draft, command = line.draft, self._command(place)
            same = draft and draft.before is fight and draft.command == command
            if not (draft and same and draft.answers == line.answers) or (random and draft.open):
                draft = Draft(fight, command, line.answers, random, line.draft)
            line.draft, line.answers, certain = draft, draft.answers, draft.complete
            fight = draft.after if certain else fight
        self._so_far = fight

    def draft_of(self, place: int) -> Draft:
        """Returns a line's draft. One that waits for others is tried on the fight so far."""
        line = self.lines[place]
        return line.draft or Draft(self._so_far, self._command(place), line.answers)

    def _command(self, place: int) -> ActInGroup:
        line, after = self.lines[place], self.lines[place + 1 : place + 2]
        ends_turn = not after or after[0].actor != line.actor
        return ActInGroup(line.actor, line.weapon, line.targets, ends_turn, not after, not place)

    def _targets(self, line: MemberAttack, fight: Fight, attacked: Counter[str]) -> tuple[str, ...]:
        """Returns whom the line is meant for or, if they have fallen, the next best."""
        if not (line.meant_for and can_act(fight[line.actor])):
            return ()
        if self.is_area(line) and self.how != "one":
            return tuple(each for each in self._among if not fight[each].down)
        if not fight[line.meant_for].down:
            return (line.meant_for,)
        standing = [each for each in self._among if not fight[each].down] or self.enemies(fight)
        if self.how != "one":
            standing.sort(key=attacked.__getitem__)
        return tuple(standing[:1])
