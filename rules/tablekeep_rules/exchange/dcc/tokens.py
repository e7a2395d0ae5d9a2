"""Splits the words about a foe into tokens, each of which records what it was taken for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tablekeep_rules.exchange.passage import PassageSpan, Status

_DIE = r"\d{0,4}d\d{1,5}"
_NUMBER = r"\d{1,7}"
_CHECK = r"(?:fort(?:itude)?|ref(?:lex)?|will(?:power)?)\b\.?"
_SAVE = r"(?:\s(?:saving\sthrow|save|check)\b)?"
_SCORE = (
    r"\s(?:(?:points?|pts?|of|temporary|temp|permanent|damage\sto)\.?\s){0,3}(?:str(?:ength)?"
    r"|agility|ag[il]|sta(?:m|mina)?|personality|pers|per(?!\s(?!d[am]|loss))|int(?:elligence)?"
    r"|dex(?:terity)?|con(?:stitution)?|wis(?:dom)?|cha(?:risma)?|luck|xp)\b(?:\s(?:damage|dmg|loss|drain)\b)?"
)
_LENGTH = r"(?:\s?['’\"”]|[\s-]?(?:ft\b\.?|feet\b|foot\b))"
_RANGES = rf"{_NUMBER}(?:/{_NUMBER}){{0,2}}"
_SHAPE = r"(?:cone|radius|line|cloud|sphere|burst|blast|square|cube|area|diameter)\b"
_TIME = r"\s?(?:rounds?|rds?|rnds?|turns?|minutes?|hours?|days?|weeks?|years?|targets?)\b"
# In "1d6 + 1d4 Strength" the second dice are not a part of the first.
_MORE = rf"(?:(?:[+-]\s?{_DIE}|\s[+-]\s?(?:{_DIE}|{_NUMBER}))(?!{_SCORE})|[+-]\s?{_NUMBER})"
_SUM = rf"{_DIE}(?:{_MORE}(?![\w'’/]\d|\w)){{0,9}}"
_HOW_MANY = r"(?:[1-9]?d[1-9]\d?(?:\+\d)?|[1-9]\d?|other|two|three|four|five)"
_DAMAGE = r"(?:dmg|damage)\b"
_OWN_HP = (
    r"(?:(?:its|his|her|their|(?:the\s)?\w{1,20}['’]s)\s)?(?:(?:current|full|max\w{0,4})\s)?"
    r"(?:hp|hit\spoints)\b"
)
# The first pattern that fits gives a token its kind. A space in the text may be a line break.
_KINDS = {
    "save": rf"DC:?\s?\d{{1,3}},?\s{_CHECK}{_SAVE}"
    rf"|{_CHECK}{_SAVE},?\s(?:vs\.?\s|at\s)?(?:DC:?\s?\d{{1,3}}\b|\(DC\s?\d{{1,3}}\))",
    "difficulty": r"DC:?\s?\d{1,3}\b",
    "half": r"(?:save\s)?(?:for|to\stake)\s(?:half|1/2)(?:\sdamage|\sdmg)?\b|halves\b|to\shalve\b"
    r"|(?:half|1/2)(?:\sdamage|\sdmg)?(?:\s(?:on|with|if)\s(?:a\s)?(?:successful\s)?"
    r"(?:sav\w+|success\w*)|(?=\s(?:on|with)\s(?:a\s)?(?:DC|fort|ref|will)|\s?[),;]|$))",
    "uses": r"(?:[1-9]\d?\s?(?:x|times)?|once|twice|thrice|(?:two|three)\stimes)"
    r"\s?(?:/\s?|per\s|a\s|each\s)(?:day|hour|fight|combat|encounter|battle)\b",
    "recharge": r"(?:(?:once|1x?)\s?(?:/\s?|(?:every|per|each|a|in)\s)|usable\severy\s"
    rf"|(?:(?<=[,;] )|(?<=\())every\s(?!round))(?:{_HOW_MANY}\s)?(?:round|rd|rnd)s?\b"
    rf"|recharges?:?\s(?:(?:in|after|every)\s)?{_HOW_MANY}\s(?:round|rd|rnd)s?\b"
    r"|recharges?:?\s(?:on\s(?:a\s)?)?(?:[2-5]\s?-\s?)?6\b",
    "area": rf"(?:{_NUMBER}{_LENGTH}?\s?x\s?)?{_NUMBER}{_LENGTH}[\s-]?(?:(?:long|wide)\s)?{_SHAPE}"
    rf"|{_SHAPE},?\s(?:of\s)?{_NUMBER}{_LENGTH}(?:\s(?:long|wide)\b)?"
    r"|(?:cone|radius|area\s(?:of\s)?effect)\b|(?:all|everyone)\s(?:\w+\s)?(?:within|in)\b"
    rf"(?:\s{_NUMBER}{_LENGTH}(?:[\s-]?{_SHAPE})?)?",
    "own_hp": rf"{_DAMAGE}:?\s?(?:is\s)?(?:equals?(?:\sto)?|=|as)\s?(?:half\s(?:of\s)?)?{_OWN_HP}"
    rf"|{_OWN_HP}\s(?:in|as)\s{_DAMAGE}",
    "threat": r"(?:crit(?:ical)?s?|threat)(?:\s(?:hits?|threat|range|on|of|a|natural))*:?\s"
    r"\d\d(?:\s?(?:-|or|to)\s?\d\d\b|\+)",
    "deed": r"(?:\+\s?)?deed(?:\sdie)?\b",
    "fraction": rf"1/[2-9](?:\s?{_DIE})?(?!\d)",
    "score": rf"(?:{_DIE}(?:[+-]{_NUMBER})?|{_NUMBER}){_SCORE}",
    "time": rf"(?:{_SUM}|{_NUMBER}){_TIME}",
    "length": rf"{_RANGES}{_LENGTH}|range:?\s{_RANGES}(?!\w){_LENGTH}?"
    rf"|{_SUM}(?:\s?x\s?{_NUMBER})?{_LENGTH}",
    "dice": rf"{_SUM}(?![^\W\dx])",
    "bonus": rf"(?!\+\s?{_DIE}{_SCORE})"
    rf"[+-]\s?(?:{_SUM}|{_NUMBER}(?:\+{_DIE})?)(?![\d]|d\b|d\d)",
    "number": r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?",
    "reach": r"(?:melee|missile(?:\sfire)?|ranged|to\shit)\b",
    "damage": rf"(?:(?:points?|pts?\.?|hp|hit\spoints?)\s(?:of\s)?)?{_DAMAGE}[:.]?"
    r"|(?:points?|pts?|hp|hit\spoints?)\b",
    "open": r"[(\[]",
    "close": r"[)\]]",
    "join": r"[,;/&]|(?:or|and)\b",
    "word": r"[^\W\d_]+(?:['’-][^\W\d_]+)*",
    "mark": r"\S",
}


@cache
def _any_token() -> re.Pattern[str]:
    """Compiles the pattern when it is first needed, since that is slow."""
    either = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
    spaced = either.replace(r"\s", r"(?:\s{1,3})").replace(r"[(?:\s{1,3})-]", r"[\s-]")
    return re.compile(spaced, re.I)


@dataclass(eq=False)
class Token:
    """A word, number or mark in the text, with its place and what it was taken for."""

    kind: str
    text: str
    start: int
    end: int
    # How many brackets it stands in. A bracket stands in itself.
    depth: int
    after_space: bool
    status: Status | None = None
    meaning: str = ""

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def compact(self) -> str:
        """Returns its dice or number in the form that the dice parser reads."""
        return re.sub(r"[ ,]", "", self.lower).removeprefix("+")

    @property
    def numbers(self) -> list[int]:
        return [int(each) for each in re.findall(r"\d{1,9}", self.text)]

    @property
    def whole(self) -> int | None:
        """Returns its value, if it is a whole number with or without a sign."""
        return int(self.compact) if re.fullmatch(r"-?\d{1,9}", self.compact) else None


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Returns the tokens of a stretch of text. Every character but a space is in one."""
    tokens, depth, last = [], 0, start
    for found in _any_token().finditer(text, start, len(text) if end is None else end):
        kind, words = str(found.lastgroup), " ".join(found[0].split())
        depth += kind == "open"
        tokens.append(Token(kind, words, *found.span(), depth, found.start() > last))
        depth, last = max(depth - (kind == "close"), 0), found.end()
    return tokens


def mark(tokens: Iterable[Token], meaning: str, status: Status = "understood") -> None:
    """Records what these tokens were taken for."""
    for token in tokens:
        token.status, token.meaning = status, meaning


def first(tokens: Iterable[Token], *kinds: str) -> Token | None:
    """Returns the first token of one of these kinds that has not been taken yet."""
    return next((each for each in tokens if each.kind in kinds and not each.status), None)


def written(tokens: Iterable[Token]) -> str:
    """Returns the tokens as one line of text."""
    return "".join(" " * each.after_space + each.text for each in tokens).strip()


def trimmed(tokens: Sequence[Token]) -> list[Token]:
    """Returns the tokens without the punctuation at either end."""
    solid = [at for at, each in enumerate(tokens) if each.text not in ",;:."]
    return list(tokens[solid[0] : solid[-1] + 1]) if solid else []


def spans_of(tokens: Iterable[Token]) -> Iterator[PassageSpan]:
    """Yields a span for each run of tokens that were taken for the same thing."""
    run: PassageSpan | None = None
    for token in tokens:
        if run and (run.status, run.meaning) == (token.status, token.meaning):
            run = run._replace(end=token.end)
            continue
        if run:
            yield run
        run = (
            PassageSpan(token.start, token.end, token.status, token.meaning)
            if token.status
            else None
        )
    if run:
        yield run
