"""Describes a handful of dice of one size: how it is thrown and what its faces count for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tablekeep_rules.dice.syntax import MAX_DICE, MAX_EXPLOSIONS, MAX_SIDES


class FaceTest(NamedTuple):
    """Picks faces by comparing them with a number. With no sign it picks the highest."""

    sign: str = ""
    face: int = 0

    @staticmethod
    def of(sign: str, face: int) -> FaceTest:
        """Returns the test with < or > rewritten as <= or >=, which every dice tool reads alike."""
        if sign in ("<", ">"):
            sign, face = f"{sign}=", face + (1 if sign == ">" else -1)
        return FaceTest(sign, min(max(face, 0), MAX_SIDES) if sign else 0)

    def among(self, sides: int) -> range:
        face = self.face if self.sign else sides
        first = 1 if self.sign == "<=" else max(face, 1)
        return range(first, (sides if self.sign == ">=" else min(face, sides)) + 1)

    def __str__(self) -> str:
        return f"{self.sign.removeprefix('=')}{self.face}"


class FaceRules(NamedTuple):
    """Lists the ways in which dice differ from plain ones that are added up."""

    fate: bool = False
    reroll: FaceTest | None = None
    reroll_once: bool = False
    explode: FaceTest | None = None
    success: FaceTest | None = None
    failure: FaceTest | None = None
    # A face outside these counts as the nearer of them.
    least: int | None = None
    most: int | None = None


PLAIN = FaceRules()


class Face(NamedTuple):
    """Holds the number that one die showed."""

    value: int
    # It was rerolled, or its die was not kept.
    dropped: bool = False

    def __str__(self) -> str:
        return f"({self.value})" if self.dropped else str(self.value)


class Handful(NamedTuple):
    """Holds the faces of one throw, in the order in which they fell, and their total."""

    die: Die
    faces: tuple[Face, ...]
    total: int

    def __str__(self) -> str:
        return f"{self.die}: {' '.join(map(str, self.faces))}"


class Die(NamedTuple):
    """Describes some dice of one size.

    `keep` is how many count: the highest if it is positive, the lowest if negative, and all if 0.
    `divisor` divides their sum.
    """

    number: int
    sides: int
    keep: int = 0
    sign: int = 1
    divisor: int = 1
    rounds_up: bool = False
    rules: FaceRules = PLAIN

    @property
    def counted(self) -> int:
        return min(abs(self.keep), self.number) if self.keep else self.number

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.rules.fate else range(1, self.sides + 1)

    @property
    def name(self) -> str:
        return "dF" if self.rules.fate else f"d{self.sides}"

    @property
    def whole(self) -> bool:
        return True

    def resized(self, number: int, sides: int) -> Die:
        """Returns the same dice in another number and size, within the language's limits.

        A die so small that every face would be rolled again loses that rule.
        """
        sides = self.sides if self.rules.fate else min(max(sides, 1), MAX_SIDES)
        rules = self.rules
        if rules.explode and len(rules.explode.among(sides)) == sides:
            rules = rules._replace(explode=None)
        if rules.reroll and not rules.reroll_once and len(rules.reroll.among(sides)) == sides:
            rules = rules._replace(reroll=None)
        return self._replace(number=min(max(number, 1), MAX_DICE), sides=sides, rules=rules)

    def matching(self, test: FaceTest | None) -> range:
        return test.among(self.sides) if test else range(0)

    def score(self, face: int) -> int:
        """Returns what one face counts for: itself, or else a success, a failure or nothing."""
        success, failure = self.rules.success, self.rules.failure
        face = min(max(face, self.rules.least or face), self.rules.most or MAX_SIDES)
        return (
            (face in self.matching(success)) - (face in self.matching(failure)) if success else face
        )

    def face_weights(self) -> dict[int, int]:
        """Returns the ways in which a die comes to rest on each face, after any rerolls."""
        again = self.matching(self.rules.reroll)
        if again and self.rules.reroll_once:
            return {face: len(again) + self.sides * (face not in again) for face in self.faces}
        return {face: 1 for face in self.faces if face not in again}

    def throw(self, next_face: Callable[[Die, Sequence[int]], int]) -> Handful:
        """Throws the dice. `next_face` gives a face from among those that it is offered."""
        again, exploding = self.matching(self.rules.reroll), self.matching(self.rules.explode)
        second_chances = list(self.face_weights()) if again else []
        # Each face is listed with the die that it counts for, or with None if it was rerolled.
        fallen: list[tuple[int | None, int]] = []
        scores, in_hand = [0] * self.number, list(range(self.number))
        for _ in range(MAX_EXPLOSIONS + 1):
            shown = {die: next_face(self, self.faces) for die in in_hand}
            fallen += [(None if face in again else die, face) for die, face in shown.items()]
            for die in in_hand:
                if shown[die] in again:
                    shown[die] = next_face(self, second_chances)
                    fallen.append((die, shown[die]))
                scores[die] += self.score(shown[die])
            if not (in_hand := [die for die in in_hand if shown[die] in exploding]):
                break
        best_first = sorted(range(self.number), key=scores.__getitem__, reverse=self.keep > 0)
        kept = set(best_first[: self.counted])
        faces = tuple(Face(face, die not in kept) for die, face in fallen)
        return Handful(self, faces, self.total(scores))

    def roll(self, random: Callable[[], float]) -> Handful:
        return self.throw(lambda _, among: among[int(random() * len(among))])

    def total(self, scores: list[int]) -> int:
        """Returns what the dice are worth, given what each of them scored."""
        if self.keep:
            scores = sorted(scores, reverse=self.keep > 0)[: self.counted]
        return self.worth(sum(scores))

    def worth(self, shown: int) -> int:
        """Returns what the sum of the kept dice counts for."""
        return self.sign * (-(-shown // self.divisor) if self.rounds_up else shown // self.divisor)

    @property
    def extremes(self) -> list[int]:
        least, most = (1, self.sides) if self.rules == PLAIN else _one_die(self)[:2]
        return sorted((self.worth(self.counted * least), self.worth(self.counted * most)))

    @property
    def middle(self) -> float:
        if self.rules == PLAIN:
            return (self.worth(self.counted) + self.worth(self.counted * self.sides)) / 2
        return self.sign * self.counted * _one_die(self)[2] / self.divisor

    def __str__(self) -> str:
        text, rules = f"{self.number}{self.name}", self.rules
        if rules.reroll:
            text += f"{'ro' if rules.reroll_once else 'rr'}{rules.reroll}"
        text += f"mi{rules.least}" * bool(rules.least) + f"ma{rules.most}" * bool(rules.most)
        if rules.explode:
            text += f"x{rules.explode.sign}{rules.explode.face}" if rules.explode.sign else "!"
        if self.keep:
            text += f"k{'h' if self.keep > 0 else 'l'}{self.counted}"
        if rules.success:
            text += f"cs{rules.success.sign}{rules.success.face}"
        if rules.failure:
            text += f"f{rules.failure}"
        return f"{text}/{self.divisor}{'↑' * self.rounds_up}" if self.divisor > 1 else text


@lru_cache(maxsize=1024)
def _one_die(die: Die) -> tuple[int, int, float]:
    """Returns the least, the most and the mean that one of these dice scores, with explosions."""
    weights, exploding = die.face_weights(), die.matching(die.rules.explode)
    scores = {face: die.score(face) for face in weights}
    rolls = sum(weights.values())
    first = sum(scores[face] * ways for face, ways in weights.items()) / rolls
    goes_on = sum(ways for face, ways in weights.items() if face in exploding) / rolls
    least, most, mean = min(scores.values()), max(scores.values()), first
    for _ in range(MAX_EXPLOSIONS if goes_on else 0):
        least = min(score + least * (face in exploding) for face, score in scores.items())
        most = max(score + most * (face in exploding) for face, score in scores.items())
        mean = first + goes_on * mean
    return least, most, mean
