"""Turns "1d4 Stamina, DC 12 Fort negates" and its like into "DC 12 Fort or 1d4 Stamina"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from tablekeep_rules.exchange.dcc.tokens import Token, mark, written

_AVERT = r"(?:negate|avoid|resist|prevent)"
_AVERTS = re.compile(rf"(?:{_AVERT}s|to {_AVERT})(?: it| this| being)?|for (?:none|no effect)")
_UNLESS = re.compile(r"unless(?: (?:it|they) makes?)?(?: a)?(?: successful)?|on (?:a )?failed")
_MADE = re.compile(r"(?:is )?(?:made|passed|successful)|succeeds")
_LONGEST_PHRASE = 5
_BETWEEN_CLAUSES = {"plus", "+", ",", ";", ":", ".", "or", "(", ")", "[", "]"}


def with_outcome_last(tokens: list[Token], save: Token) -> list[Token]:
    """Returns the tokens with what a failed save costs straight after it, following an "or"."""
    at = tokens.index(save)
    before, after = tokens[:at], tokens[at + 1 :]
    if after and after[0].lower == "or":
        return tokens
    averts, unless = _opening(after, _AVERTS), _ending(before, _UNLESS)
    rest = [each for each in after[len(averts) :][:2] if each.text != ","]
    if averts and rest and rest[0].lower == "or":
        mark(averts, "Save")
        return [*before, save, *after[after.index(rest[0]) :]]
    linking = averts or (unless and unless + _opening(after, _MADE))
    before, after = ([each for each in some if each not in linking] for some in (before, after))
    if linking:
        outcome = (averts and _clause(after)) or _last_clause(before)
    else:
        # With no word to join them, only the loss of a score is plainly the save's.
        following = after[1:] if after and after[0].text in ":," else after
        beside = (_clause(following), _last_clause(before))
        outcome = next((each for each in beside if [e.kind for e in each] == ["score"]), [])
    if not outcome:
        return tokens
    mark(linking, "Save")
    before, after = ([each for each in some if each not in outcome] for some in (before, after))
    joining, closing = replace(save, kind="join", text="or"), replace(save, kind="close", text=")")
    return [*before, save, joining, *outcome, closing, *after]


def _opening(tokens: list[Token], phrase: re.Pattern[str]) -> list[Token]:
    starts = (tokens[:length] for length in range(_LONGEST_PHRASE, 0, -1))
    return next((each for each in starts if phrase.fullmatch(written(each).lower())), [])


def _ending(tokens: list[Token], phrase: re.Pattern[str]) -> list[Token]:
    ends = (tokens[-length:] for length in range(_LONGEST_PHRASE, 0, -1))
    return next((each for each in ends if phrase.fullmatch(written(each).lower())), [])


def _clause(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda each: not (each.status or each.lower in _BETWEEN_CLAUSES), tokens))


def _last_clause(tokens: list[Token]) -> list[Token]:
    """In "1d6 and prone", the dice are the blow's own."""
    gap = len(list(takewhile(lambda each: each.text in ",;([", tokens[::-1])))
    clause = _clause(tokens[::-1][gap:])[::-1]
    words = [each.lower for each in clause]
    if "and" in words and clause[0].kind in ("dice", "number"):
        return clause[words.index("and") + 1 :]
    return clause
