"""Reads how many of a thing a typed line of gear stands for."""

from __future__ import annotations

import re

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import capitalised, in_digits

_TIMES = pattern(r"^(\d{1,4}) ?[x×] | \(?[x×] ?(\d{1,4})\)?$", re.I)
_TIMES_WITHIN = pattern(r"(\D+?) (?:[x×](\d{1,4})|\([x×]?(\d{1,4})\))(,? (?:\(|\+|\d*d\d).*)", re.I)
_NUMBER_AFTER = pattern(r"(\D+?(?:\+\d\d?)?)(?: ?[(\[](\d{1,4})[)\]]|[,:] ?(\d{1,4}))")
# The number after one of these is its length or its charges.
_MEASURED = pattern(r"\b(?:rope|chain|cord|pole|ladder|wand|staff|rod)\b", re.I)
# The number before one of these is a size or a worth, as in "10 foot pole".
_MEASURE = pattern(
    r"\W|(?:f(?:oo|ee)?t|in(?:ch)?|yard|yd|[cm]?m|met(?:re|er)|mile|league|lb|pound|oz|ounce|k?g"
    r"|ton|pint|quart|gallon|lit(?:re|er)|hour|day|week|year|hand(?:ed)?|man|person|sided?|string"
    r"|piece|shot|gauge|cal(?:ibre|iber)?|[ck]arat|[cegps]p|dollar"
    r"|gold|silver piece|copper piece)\b",
    re.I,
)
_AFTER_THE_NOUN = pattern(
    r"(?= of | worth | [(+]| [-−d]?\d|[,:])|(?<=s)(?= (?:heals?|restores?|that) )"
)
_PLURALS = (
    ("(ch|sh|ss|ox)es", r"\1"),
    ("ives", "ife"),
    ("(?<=[Ss]ta)ves", "ff"),
    ("([Ll]oa|[Ss]car|[Hh]al|[Ww]ol|[Hh]oo)ves", r"\1f"),
    ("([bdr])ies", r"\1y"),
    ("([^su])s", r"\1"),
)


def name_and_count(line: str) -> tuple[str, int]:
    """Splits "3 torches", "Torch x3" or "Arrows (20)", but not "10 foot pole" or "Rope (50)"."""
    if (spelt := re.fullmatch(r"(\d+) (\D.*)", in_digits(line))) and not line[0].isdigit():
        # "Two handed sword" and "Seven league boots" are names.
        is_a_count = singular(spelt[2]) != spelt[2] and not _MEASURE.match(spelt[2])
        line = spelt[0] if is_a_count and spelt[1] != "1" else line
    if found := _TIMES.search(line):
        name, count = _TIMES.sub("", line, 1), int(found[1] or found[2])
    elif (found := _TIMES_WITHIN.fullmatch(line)) and not _MEASURED.search(found[1]):
        name, count = found[1] + found[4], int(found[2] or found[3])
    elif (found := _NUMBER_AFTER.fullmatch(line)) and not _MEASURED.search(line):
        name, count = found[1], int(found[2] or found[3])
    elif (found := re.fullmatch(r"(\d{1,4}) (\D.*)", line)) and (
        found[1] == "1" or singular(found[2]) != found[2] or not _MEASURE.match(found[2])
    ):
        name, count = found[2], int(found[1])
    else:
        return line, 1
    if not count:
        raise TablekeepError("Add at least one.")
    name = singular(name) if count > 1 else name
    return capitalised(name), count


def singular(name: str) -> str:
    """Turns "potions of healing" into "potion of healing", by the usual English endings."""
    noun, *rest = _AFTER_THE_NOUN.split(name, maxsplit=1)
    for plural, one in _PLURALS:
        if (shorter := re.sub(f"{plural}$", one, noun)) != noun:
            return "".join((shorter, *rest))
    return name
