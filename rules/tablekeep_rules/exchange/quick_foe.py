"""Reads a foe that is typed on one line, in any order: "Gnoll x2 hp 8 ac 2 1d6+2 elite"."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise, takewhile
from types import MappingProxyType
from typing import NamedTuple, get_args

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.parser import DIE
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.foe import Foe, Rank
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc.labels import HP_AS_DICE, takes_stat_blocks
from tablekeep_rules.exchange.dcc.monster import form_for
from tablekeep_rules.exchange.dcc.stat_blocks import reading_stat_blocks
from tablekeep_rules.exchange.foe_builder import FoeBuilder
from tablekeep_rules.exchange.foe_labels import spellings
from tablekeep_rules.exchange.parsed_file import ParsedFile
from tablekeep_rules.exchange.text import plain, quoted, squashed
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.wording import capitalised
from tablekeep_rules.work import finished

_LONGEST = 1_000
_WITH_DICE = ("max_hp", HP_AS_DICE, "damage", "count")
_REACHES = ("melee", "ranged", "magic")
# A word that is no rank, and neither labels a number nor names an attack.
_PLAIN = rf"(?!(?:{'|'.join(get_args(Rank))})\b|[^\W\d]+ [+-]?d?\d)[^\W\d][\w'’/-]*"
_JOINING = "to|from|by|in|at|of|on|the|a|when|while|if|unless|can|cannot|is|has|with|through"
# A clause with no number that reads as a sentence, or else a weakness wherever it stands.
_PROSE = re.compile(
    rf"[,;] (?![^,;]*\bimmun)(?=[^,;]*\b(?:{_JOINING}) )[^,;\d]+(?=[,;]|$)"
    rf"|,? regenerat(?:es?|ion):? (?:{DIE}(?:\+\d+)?|\d+)(?: ?(?:hp|health|hit points?))?"
    r"(?:(?: (?:per|a|each|every) |/)(?:round|turn))?(?=[,;]|$)"
    r"|,? (?:takes )?(?:(?:double|triple|half|no|[23]x|x[23]) (?:damage|dmg) (?:from|by|vs)"
    r"|(?:weak(?:ness)?|vulnerab\w+|resistan\w+) (?:to|against)|resists)"
    rf" [^\W\d][\w/-]*(?: (?!immun){_PLAIN})*",
    re.I,
)


class _LineToken(NamedTuple):
    """A word, label, number or dice expression of the line."""

    kind: str
    text: str


class KnownWords(NamedTuple):
    """The words that a game's rules know, which tell an ability from a tag or an attack's name."""

    # An ability's id, by the id of its name.
    abilities: Mapping[str, str] = MappingProxyType({})
    tags: Collection[str] = ()
    attack_tags: Collection[str] = ()


def foe_from_line(text: str, pack: GamePack, known: KnownWords | None = None) -> Foe:
    if len(text) > _LONGEST:
        raise TablekeepError(f"That line is too long: the limit is {_LONGEST:,} letters.")
    line = " ".join(plain(text).split())
    if takes_stat_blocks(pack.game) and re.search(r"\w\)?: ?(Init|Atk)\b.*[;,]", line, re.I):
        blocks = finished(reading_stat_blocks(line, "That line", pack)) or ParsedFile("")
        blocks.check_all_read()
        for block in blocks.items:
            assert isinstance(block, Foe)
            return block.changed(id=new_id())
    line, *carried = re.split(
        r"(?i)(?:[,;] ?(?:treasure|loot):?| carr(?:ies|ying):?| (?:treasure|loot):) ",
        line,
        maxsplit=1,
    )
    line, special = _without_prose(line, known or KnownWords())
    tokens = [_LineToken(str(each.lastgroup), each[0]) for each in _tokeniser(pack).finditer(line)]
    reader = _Reader(form_for(pack), _labels(pack), known or KnownWords())
    try:
        foe = reader.read(tokens)
    except TablekeepError as error:
        cause = str(error).rstrip(".")
        stop = "" if cause.endswith("?") else "."
        raise TablekeepError(f"{capitalised(cause)}{stop}") from None
    details = {**foe.details, "Special": special} if special else foe.details
    return foe.changed(id=new_id(), treasure="".join(carried), details=details)


def _without_prose(line: str, known: KnownWords) -> tuple[str, str]:
    """Takes out the phrases that are no tags, numbers or abilities, and returns them too."""
    phrases = []

    def taken(found: re.Match[str]) -> str:
        words = found[0].strip(",; ")
        # Before the first number, it may be the rest of a name, as in "Odile, Queen of Wax".
        is_a_name = words[0].isupper() and not re.search(r"\d", line[: found.start()])
        if is_a_name or any(
            f"-{each}-" in f"-{id_of(words)}-" for each in known.abilities if "-" in each
        ):
            return found[0]
        phrases.append(capitalised(words))
        return ","

    return _PROSE.sub(taken, line), "; ".join(phrases)


@lru_cache(maxsize=32)
def _spellings(pack: GamePack) -> dict[str, str]:
    game = pack.game
    numeric = {*game.values, *_WITH_DICE, "count", "level"}
    own = {label: field for label, field in spellings(pack).items() if field in numeric}
    starts = [game.values[stat].name[:3] for stat in game.stats]
    short = {
        start: stat
        for start, stat in zip(starts, game.stats, strict=True)
        if starts.count(start) == 1 and stat in own.values()
    }
    # People type the abbreviation that they know, whatever the game calls its armour.
    armor = dict.fromkeys(("AC", "DR") if game.armor else (), game.armor)
    return short | armor | {"Atk": "to_hit"} | own


@lru_cache(maxsize=32)
def _labels(pack: GamePack) -> dict[str, str]:
    return {squashed(label): field for label, field in _spellings(pack).items()}


@lru_cache(maxsize=32)
def _tokeniser(pack: GamePack) -> re.Pattern[str]:
    labels = "|".join(sorted(_spellings(pack), key=len, reverse=True))
    return re.compile(
        rf"(?P<dice>(?:\d+\+)?{DIE}(?:(?:[+-](?:{DIE}|\d+))+| ?[+-] ?\d+(?![\dd]))?)(?![^\W\d])"
        r"|(?P<count>[x*] ?\d+\b(?!\.\d)|\d+ ?x\b(?! ?\d)|\(\d+\))"
        r"|(?P<signed>[+-]\d+)"
        r"|(?P<number>\d+(?:\.\d+|(?:(?:[+-]| [+-] )\d+)*)(?!\d|st\b|nd\b|rd\b|th\b))"
        rf"|(?P<label>{labels})(?![^\W\d]|['’]|-[^\W\d])"
        r"|(?P<gap>[,;])|(?P<word>[^\s,;:=]+)",
        re.I,
    )


class _Reader:
    """Reads the tokens of one line into a foe."""

    def __init__(self, form: FoeBuilder, labels: dict[str, str], known: KnownWords) -> None:
        self.form, self.labels, self.known = form, labels, known
        self.abilities: list[str] = []
        self.immunities: list[str] = []
        self.attacks = 0
        self.attack_tags: dict[int, list[str]] = {}
        self.name: list[str] = []
        self.bare_numbers: list[str] = []
        self.filled: set[str] = set()

    def read(self, tokens: list[_LineToken]) -> Foe:
        rest = self._without_pairs(tokens)
        if len(rest) > 1 and rest[0].kind == "number" and rest[1].kind in ("word", "label"):
            rest[0] = _LineToken("count", rest[0].text)
        # "1d4 goblins" are counted, but "1d6 goblin" could be how hard one hits.
        if [token.kind for token in rest[:2]] == ["dice", "word"] and self._are_several(rest):
            rest[0] = _LineToken("count", rest[0].text)
        for at in range(len(rest) - 1):
            # In "bite +3 1d6" the bonus to hit belongs to the dice after it.
            after_dice = at > 0 and rest[at - 1].kind == "dice"
            if (rest[at].kind, rest[at + 1].kind) == ("signed", "dice") and not after_dice:
                rest[at], rest[at + 1] = rest[at + 1], rest[at]
        naming, after_attack = True, False
        phrase: list[str] = []
        for token, following in pairwise([*rest, _LineToken("gap", "")]):
            is_name = token.kind in ("word", "label") and not self._is_keyword(token.text)
            if is_name and following.kind in ("number", "signed"):
                self._check_is_no_label(token.text, following, in_name=naming)
            if naming and (is_name or self._numbers_the_name(token)):
                self.name.append(token.text)
                continue
            naming = naming and not self.name
            if not is_name:
                self._take(token)
                after_attack = token.kind != "gap" and (after_attack or token.kind == "dice")
            elif after_attack and not phrase and id_of(token.text) in self.known.attack_tags:
                self._tag_attack(token.text)
            else:
                phrase.append(token.text)
            if phrase and (following.kind not in ("word", "label") or not is_name):
                self._take_phrase(phrase, names_attack=is_name and following.kind == "dice")
                phrase = []
        return self._finished()

    def _are_several(self, tokens: list[_LineToken]) -> bool:
        """Says whether dice that open a line are a count: a plural or other damage follows."""
        name = list(takewhile(lambda token: token.kind == "word", tokens[1:]))
        has_damage = self.attacks or any(token.kind == "dice" for token in tokens[1:])
        return bool(has_damage) or any(word.text.endswith(("s", "men")) for word in name)

    def _check_is_no_label(self, word: str, number: _LineToken, *, in_name: bool) -> None:
        """Refuses a word that stands before a number as a label would, such as "spirt 5"."""
        if in_name and not (self.name and word.islower()):
            return
        near = get_close_matches(squashed(word), self.labels, 1, cutoff=0.75)
        if near or (number.kind == "number" and not in_name):
            # A slip of the fingers seldom changes the first letter.
            is_slip = near and near[0][0] == squashed(word)[0]
            advice = f"Did you mean “{near[0]} {number.text}”?" if is_slip else ""
            raise TablekeepError(f"a foe has no number called {quoted(word)}. {advice}".strip())

    def _take_phrase(self, words: list[str], *, names_attack: bool) -> None:
        """Reads a run of words as immunities, abilities and tags, and then an attack's name."""
        while words:
            ids = [id_of(" ".join(words[:length])) for length in range(len(words), 0, -1)]
            ability = next((each for each in ids if each in self.known.abilities), "")
            used = 1
            if ids[-1] in ("immune", "immunity", "immunities") and len(words) > 1:
                used = len(words) - names_attack
                listed = (id_of(word) for word in words[1:used])
                self.immunities += [each for each in listed if each not in ("to", "and", "or", "")]
            elif ability and not (names_attack and ability == ids[0]):
                used = len(words) - ids.index(ability)
                self.abilities.append(self.known.abilities[ability])
            elif names_attack and not (len(words) > 1 and ids[-1] in self.known.tags):
                self.form.fill(f"attack:{self.attacks + 1}", " ".join(words).capitalize())
                return
            else:
                self.form.tags.append(words[0].lstrip("#").lower())
            words = words[used:]

    def _tag_attack(self, word: str) -> None:
        tags = self.attack_tags.setdefault(self.attacks or 1, [])
        tags.append(id_of(word))
        self.form.fill(f"attack_tags:{self.attacks or 1}", ",".join(tags))

    def _without_pairs(self, tokens: list[_LineToken]) -> list[_LineToken]:
        """Takes out each label with its number, which may come before or after it."""
        rest, at = [], 0
        while at < len(tokens):
            token, following = tokens[at], tokens[min(at + 1, len(tokens) - 1)]
            if token.kind == "label" and self._fits(token, following):
                self._pair(token, following)
            elif self._label_follows(tokens, at):
                self._pair(following, token)
            else:
                rest.append(token)
                at += 1
                continue
            rest.append(_LineToken("gap", ""))
            at += 2
        return rest

    def _label_follows(self, tokens: list[_LineToken], at: int) -> bool:
        """Says whether a number precedes its label, as in "8 hp" but not "Guard 2 hp 8"."""
        kinds = "".join(token.kind[0] for token in tokens[at:])
        if not re.match(r"[nsd]l(?:nl)*(?![n])", kinds) or re.match(r"[nsd](?:ln)+(?!l)", kinds):
            return False
        if re.match(r"nl[wl]", kinds) and tokens[at + 1].text.istitle():
            return False  # 3 Spirit wolves
        if kinds[0] == "d":
            return self.labels[squashed(tokens[at + 1].text)] == "damage"
        return True

    def _fits(self, label: _LineToken, value: _LineToken) -> bool:
        field = self.labels[squashed(label.text)]
        if value.kind == "dice":
            spec = self.form.game.values.get(field)
            return field in _WITH_DICE or bool(spec and spec.dice and not spec.signed)
        return value.kind in ("number", "signed")

    def _pair(self, label: _LineToken, value: _LineToken) -> None:
        field = self.labels[squashed(label.text)]
        try:
            if field == "damage":
                self._add_attack(value.text)
            else:
                self._fill_once(field, value.text)
        except TablekeepError as error:
            raise TablekeepError(f"{label.text}: {error}") from None

    def _fill_once(self, field: str, text: str) -> None:
        if field in self.filled:
            raise TablekeepError(f"{quoted(text)} would replace a number given before it")
        self.filled.add(field)
        self.form.fill(field, _summed(text))

    def _is_keyword(self, word: str) -> bool:
        """Takes any rank that a word gives, and says whether to leave the word out of the name.

        A Goblin Boss is a boss and keeps its name; a Magic Sword only keeps its name.
        """
        if word.lower() in get_args(Rank):
            self.form.fill("rank", word)
        return word in (*get_args(Rank), *_REACHES) or (
            word.lower() in get_args(Rank) and word.isupper()
        )

    def _numbers_the_name(self, token: _LineToken) -> bool:
        return token.kind == "number" and bool(self.name) and self.form.has_hp

    def _take(self, token: _LineToken) -> None:
        if token.kind == "count":
            self._fill_once("count", token.text.strip("xX*() "))
        elif token.kind == "dice":
            self._add_attack(token.text)
        elif token.kind == "signed":
            self._fill_once(f"to_hit:{self.attacks or 1}", token.text)
        elif token.kind == "number":
            self.bare_numbers.append(token.text)
        elif token.text in _REACHES[1:]:
            self._tag_attack(token.text)

    def _add_attack(self, damage: str) -> None:
        self.attacks += 1
        self.form.fill(f"damage:{self.attacks}", str(plain_dice(damage.lower())))

    def _finished(self) -> Foe:
        """Returns the foe, with the unlabelled numbers as its HP and then its armour."""
        form = self.form
        unfilled = [] if form.has_hp else ["max_hp"]
        unfilled += [] if form.game.armor in ("", *form.values) else [form.game.armor]
        for number in self.bare_numbers:
            if not unfilled:
                raise TablekeepError(f"say what {quoted(number)} is, as in “dmg {number}”")
            form.fill(unfilled.pop(0), _summed(number))
        if not form.has_hp:
            raise TablekeepError("give its hit points, as in “Gnoll hp 8 1d6+2”")
        form.fill("name", " ".join(self.name) or "Foe")
        abilities, immunities = tuple(self.abilities), tuple(dict.fromkeys(self.immunities))
        return form.foe().changed(abilities=abilities, immunities=immunities)


def _summed(text: str) -> str:
    """Works out a sum such as "20+10", and leaves any other text as it is."""
    return str(plain_dice(text.lower())) if re.match(r"\d+ ?[+-]", text) else text
