"""Reads what a player says that their real dice showed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tablekeep_rules.dice.die import Die
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.errors import TablekeepError


@dataclass(frozen=True)
class FinalTotal:
    """Holds a roll typed after "=", with every bonus already in it."""

    total: int

    def without_bonus(self, dice: Dice) -> WorkedBack:
        return WorkedBack(self.total - dice.bonus)


class WorkedBack(int):
    """Stands for what dice showed, when only a final total is known: it is that less their bonus.

    It is no real face, so it neither crits nor fumbles, and only that bonus may be added back.
    """


def shown_by(dice: Dice, typed: str) -> int:
    """Returns the dice's total without their bonus, however the roll was typed."""
    read = read_roll(dice, typed)
    return read.total - dice.bonus if isinstance(read, FinalTotal) else read


def read_roll(dice: Dice, typed: str) -> int | FinalTotal:
    """Returns what the dice show, from "5 4", "5+4" or "9", or else the final total in "=11".

    The roll's own bonus may follow the faces, as in "10+4" for 1d20+4.
    After "=" any total is taken, since the GM has the last word. Faces come in the order in which
    they fell: a handful, then its rerolls, then the dice that it explodes into.
    """
    text = typed.strip().replace("−", "-")
    if re.fullmatch(r"=\s*-?[0-9]{1,6}(\s*[-+]\s*[0-9]{1,6})*", text):
        return FinalTotal(sum(map(int, re.findall(r"-?[0-9]+", re.sub(r"\s", "", text)))))
    try:
        return _shown(dice, text)
    except TablekeepError:
        if not (found := re.fullmatch(r"(.*[0-9])\s*([-+])\s*([0-9]{1,6})", text)):
            raise
        bonus = int(found[2] + found[3])
        # Among several dice, a last number that is not their bonus is a wrong face.
        if bonus != dice.bonus and sum(die.number for die in dice.thrown) > 1:
            raise
    shown = _shown(dice, found[1])
    if bonus != dice.bonus:
        own = f"This roll’s bonus is {dice.bonus:+}" if dice.bonus else "Bonuses are added for you"
        raise TablekeepError(f"{own}, so type just {found[1]}. {_hint(shown + bonus)}")
    return shown


def is_finished(dice: Dice, typed: str) -> bool:
    """Returns whether the text has each die's face, or a sum that is no face, and is closed.

    A number is closed by a space, or by being too large for a further digit.
    """
    thrown = [die for die in dice.thrown for _ in range(die.number)]
    faces = typed.split()
    if not (faces and thrown and re.fullmatch(r"[0-9 ]{1,60}", typed)):
        return False
    if any(die.rules.reroll or die.rules.explode for die in thrown):
        return False
    last = int(faces[-1])
    if len(faces) == len(thrown):
        return typed.endswith(" ") or last * 10 > max(thrown[-1].faces)
    is_a_sum = len(faces) == 1 and last > max(max(die.faces) for die in thrown)
    return is_a_sum and (typed.endswith(" ") or last * 10 > Dice(dice.dice).highest)


def _shown(dice: Dice, text: str) -> int:
    bare, thrown = Dice(dice.dice), dice.thrown
    if any(die.rules.fate for die in thrown) and re.fullmatch(r"[-+0\s,]{2,}", text):
        numbers = ["-0+".index(mark) - 1 for mark in re.findall(r"[-+0]", text)]
    elif re.fullmatch(r"[-+]?[0-9]{1,6}([\s,+]+-?[0-9]{1,6})*", text):
        numbers = [int(number) for number in re.findall(r"-?[0-9]+", text)]
    else:
        raise TablekeepError("Type what the dice show, such as 5, or 5 4 for two dice.")
    if len(numbers) > 1 or _is_a_face(numbers[0], bare):
        return _from_faces(bare, numbers)
    if not bare.lowest <= numbers[0] <= bare.highest:
        raise TablekeepError(f"{bare} shows {bare.lowest} to {bare.highest}. {_hint(numbers[0])}")
    return numbers[0]


def _is_a_face(number: int, dice: Dice) -> bool:
    """One number is the face of a lone die, unless that die exploded past its highest face."""
    if sum(die.number for die in dice.thrown) != 1:
        return False
    die = dice.thrown[0]
    summed = die.rules.explode and not die.rules.success and dice.dice == (die,)
    return not (summed and number > die.sides)


def _from_faces(dice: Dice, faces: list[int]) -> int:
    left, count = faces[::-1], sum(die.number for die in dice.thrown)
    wanted = "one number" if count == 1 else f"{count} faces or one total"
    if any(die.rules.reroll or die.rules.explode for die in dice.thrown):
        wanted = "a face for each die and each that is rolled again, or one total"
    given = "1 number" if len(faces) == 1 else f"{len(faces)} numbers"
    miscounted = TablekeepError(f"{dice} needs {wanted}, not {given}.")

    def next_face(die: Die, among: Sequence[int]) -> int:
        while left:
            if (face := left.pop()) not in die.faces:
                raise TablekeepError(f"A {die.name} cannot show {face}. {_hint(face)}")
            if face in among:
                return face
        raise miscounted

    total = dice.total(lambda die: die.throw(next_face).total)
    if left:
        raise miscounted
    if sides := sides_to_pick_from(dice):
        return Picked.of(dice, zip(sides, faces, strict=True))
    sides = plain_sides(dice)
    return Thrown.of(zip(sides, faces, strict=True)) if len(sides) > 1 else int(total)


def _hint(number: int) -> str:
    return f"For a final total, type ={number}."


class Thrown(int):
    """What several dice showed together, with the sides and the face of each."""

    faces: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def of(faces: Iterable[tuple[int, int]]) -> Thrown:
        listed = tuple(faces)
        total = Thrown(sum(face for _, face in listed))
        total.faces = listed
        return total


class Picked(int):
    """What the best or worst of some dice showed, with the sides and face of all of them."""

    faces: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def of(dice: Dice, faces: Iterable[tuple[int, int]]) -> Picked:
        listed = tuple(faces)
        left = list(listed)

        def next_face(die: Die, _: Sequence[int]) -> int:
            return left.pop([sides for sides, _ in left].index(die.sides))[1]

        total = Picked(Dice(dice.dice).total(lambda die: die.throw(next_face).total))
        total.faces = listed
        return total


def sides_to_pick_from(dice: Dice) -> list[int]:
    """Returns each die's sides if some are dropped and all else is plain, and otherwise nothing."""
    if not any(die.keep for die in dice.thrown):
        return []
    return plain_sides(dice.with_each(lambda die: die._replace(keep=0)))


def plain_sides(dice: Dice) -> list[int]:
    """Returns each die's sides if the dice are simply added up, and otherwise nothing."""
    plain = [e for e in dice.dice if isinstance(e, Die) and e == Die(e.number, e.sides)]
    sides = [each.sides for each in plain for _ in range(each.number)]
    return sides if len(plain) == len(dice.dice) else []


def thrown(dice: Dice, random: Callable[[], float]) -> int:
    """Rolls as `Dice.roll` does, and keeps the faces of dice that are added up or picked from."""
    if sides := sides_to_pick_from(dice):
        return Picked.of(dice, ((each, Dice.of(1, each).roll(random)) for each in sides))
    if len(sides := plain_sides(dice)) < 2:
        return dice.roll(random)
    return Thrown.of((each, Dice.of(1, each).roll(random)) for each in sides)
