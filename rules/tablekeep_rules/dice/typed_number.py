"""Reads a whole number from what was typed: digits, a sum, dice or a change."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.rolling import roll
from tablekeep_rules.dice.syntax import MAX_NUMBER, FormulaError
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.patterns import pattern

_MINUS_SIGNS = str.maketrans("−–—‑", "----")
_A_DIE = pattern(r"[dw][0-9%f]", re.IGNORECASE)
_WITH_THOUSANDS = pattern(r"[-+]?[0-9]{1,3}(,[0-9]{3})+")


class Reading(NamedTuple):
    """Holds the number that some typed text came to."""

    value: int
    # How it was reached, such as "34 + 10 = 44". It is empty for a plain number.
    working: str = ""
    rolled: bool = False


def split_sign(typed: str) -> tuple[str, str]:
    """Returns the leading "+", "-" or "=", if there is one, and the text after it."""
    text = typed.translate(_MINUS_SIGNS).strip()
    return (text[0], text[1:].strip()) if text.startswith(("+", "-", "=")) else ("", text)


def read_number(typed: str, random: Callable[[], float], *, held: int | None = None) -> Reading:
    """Returns the number that was typed, or raises `TablekeepError` with the reason.

    A leading + or − changes `held`, and "=" replaces it whatever follows. With nothing held, as
    for a bonus, a leading sign is the number's own.
    """
    sign, text = split_sign(typed)
    if _WITH_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    if not text:
        raise TablekeepError("Type a number, a sum, or dice such as 2d6.")
    if "." in text or re.fullmatch(r"[0-9]+,[0-9]+", text):
        raise TablekeepError("Type a whole number.")
    if (stray := re.search(r"[<>=]", text)) and not _A_DIE.search(text):
        raise TablekeepError(f"“{stray[0]}” does not belong in a number.")
    if word := re.search(r"\b(?:and|or|not)\b", text, re.IGNORECASE):
        # In a formula these give 1 or 0, which no one who types "5 and 3" means.
        raise TablekeepError(f"“{word[0]}” does not belong in a number. Use + to add.")
    text = sign.strip("=") + text
    try:
        expression = Expression(text)
    except FormulaError as error:
        raise TablekeepError(error.problem + "." * (error.problem[-1] != "?")) from None
    if expression.times > 1:
        raise TablekeepError("Only one roll fits here.")
    result = roll(expression, random)
    value = result.total
    if held is not None and sign in ("+", "-"):
        value, text = held + value, f"{held} {sign} {text[1:]}"
    elif re.fullmatch(r"[-+]?[0-9]+", text):
        return Reading(value)
    faces = f" ({result.faces})" if result.handfuls else ""
    reading = f". {expression.reading}" if expression.reading and result.handfuls else ""
    working = f"{text} = {value}{faces}{reading}".removesuffix(".").replace("-", "−")
    return Reading(value, working, bool(result.handfuls))


def read_called(typed: str, random: Callable[[], float]) -> Reading:
    """Reads a roll or damage as a GM calls it, such as "7 damage". Low dice come to 0 at least."""
    text = re.sub(r"(?i)(?<=\d) ?(?:(?:points? of )?damage|dmg|hp|points?|to hit)\s*$", "", typed)
    reading = read_number(text, random)
    if reading.rolled and reading.value < 0:
        return Reading(0, f"{reading.working}, which counts as 0", rolled=True)
    return within(reading, 0, MAX_NUMBER)


def read_dice(typed: str) -> Dice:
    """Returns the dice or the whole number that was typed. A fraction is refused, not rounded."""
    if "." in typed:
        raise TablekeepError("Type a whole number, or dice such as 1d6+2.")
    return plain_dice(typed)


def within(reading: Reading, low: int, high: int) -> Reading:
    """Returns the reading as it is, or raises `TablekeepError` if it is out of range."""
    if low <= reading.value <= high:
        return reading
    limit = f"{low:,} at least" if reading.value < low else f"{high:,} at most"
    working = f"{reading.working}. " if reading.working else ""
    raise TablekeepError(f"{working}This can be {limit}.".replace("-", "−"))
