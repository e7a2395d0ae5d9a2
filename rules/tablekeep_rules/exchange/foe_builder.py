"""Fills in a foe field by field, from a spreadsheet's row, a stat block or a typed line."""

from __future__ import annotations

import json
import math
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, get_args

from tablekeep_rules import limits
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.foe import Foe, FoeAttack, Rank
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc.attack_text import attacks_in, damage_in
from tablekeep_rules.exchange.dcc.tokens import Token
from tablekeep_rules.exchange.foe_labels import ATTACK_FIELDS
from tablekeep_rules.exchange.text import DICE, plain, quoted, split_outside_brackets
from tablekeep_rules.library.parse_document import read_document, read_json
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.game_pack import GamePack

# Of a field that is worked out, and not just kept as words.
LONGEST_FIELD = 2_000
_WHOLE = re.compile(r"([+-]?) ?(\d{1,3}(?:[,. '’]\d{3})+|\d{1,9})(?:[.,]0{1,2})?(?=$|[ ('’])")
_DICE = re.compile(rf"\+?({DICE})(?=$|[ (,])", re.I)


class FoeBuilder:
    """Collects a foe's fields from text.

    `fill` raises a TablekeepError that names the text and the cause. The caller adds the place.
    """

    def __init__(self, game: GamePack) -> None:
        self.game = game.game
        self.fields: dict[str, Any] = {"system": game.id, "id": ""}
        self.values: dict[str, int | str] = {}
        self.details: dict[str, str] = {}
        self.tags: list[str] = []
        self.notes: list[str] = []
        # The words of the cells that were read as a stat block's fields are.
        self.cell_tokens: list[Token] = []
        self._attacks: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._more: dict[str, Any] = {}
        self._more_of_attacks: list[dict[str, Any]] = []

    @property
    def has_hp(self) -> bool:
        return "max_hp" in self.values

    def fill(self, field: str, text: str) -> None:
        field, _, which = field.partition(":")
        match field:
            case "name" | "treasure":
                self.fields[field] = " ".join(text.split())
            case "id":
                self.fields["id"] = text.removeprefix("#")
            case "notes":
                self.notes.insert(0, text)
            case "detail" | "special" | "alignment" | "movement":
                self.details[which or field.capitalize()] = text
            case "choice":
                self.fields.setdefault("choices", {})[which] = text
            case "more":
                self._more = _more_in(text)
                self._more_of_attacks = self._more.pop("attacks", [])
            case _ if len(text) > LONGEST_FIELD:
                raise TablekeepError(f"it is too long (the limit is {LONGEST_FIELD:,} letters)")
            case _ if field in ATTACK_FIELDS:
                self._fill_attack(field, text, int(which or 1))
            case _:
                self.work_out(field, " ".join(plain(text).split()))

    def work_out(self, field: str, text: str) -> None:
        match field:
            case "count" if _DICE.fullmatch(text):
                dice = plain_dice(text.lower())
                self.fields["count"] = whole(str(average_hp(dice)), 1, limits.MAX_COMBATANTS)
                self.fields["count_dice"] = str(dice)
            case "count":
                self.fields[field] = whole(text.strip("xX"), 1, limits.MAX_COMBATANTS)
            case "level":
                self.fields[field] = whole(text, 0, limits.MAX_LEVELS)
            case "rank":
                if id_of(text) not in get_args(Rank):
                    raise TablekeepError(f"{quoted(text)} is not normal, elite or boss")
                self.fields[field] = id_of(text)
            case "tags":
                self.tags += _listed(text)
            case "immunities":
                self.fields[field] = _listed(text)
            case "abilities":
                self.fields[field] = [id_of(each) for each in _listed(text)]
            case _:
                self._fill_value(field, text)

    def _fill_value(self, value: str, text: str) -> None:
        spec = self.game.values[value]
        names = [name.lower() for name in spec.names]
        rest = ""
        if text.lower() in names:
            self.values[value] = names.index(text.lower())
        elif found := _DICE.match(text):
            dice, rest = plain_dice(found[1].lower()), text[found.end() :]
            if value == "max_hp":
                self.values[value] = average_hp(dice)
                self.fields["hp_dice"] = str(dice)
            elif spec.dice:
                self.values[value] = found[1].lower().replace(" ", "")
            else:
                raise TablekeepError(f"{quoted(text)} is not a whole number")
        else:
            lowest = -MAX_NUMBER if spec.minimum is None else spec.minimum
            self.values[value], rest = _leading_whole(text, lowest, MAX_NUMBER)
        if rest.strip(" '’.").lower() not in ("", "each", "ft", "feet", spec.brief.lower()):
            self.details[spec.name] = text

    def _fill_attack(self, field: str, text: str, number: int) -> None:
        attack, line = self._attacks[number], " ".join(plain(text).split())
        if field == "attack":
            attack["name"] = text
        elif field == "to_hit":
            attack["to_hit"] = whole(line, -MAX_NUMBER, MAX_NUMBER)
        elif field == "attack_tags":
            attack["tags"] = _listed(text)
        elif field == "attack_note":
            attack["note"] = text
        else:
            attack |= _damage(line)

    def attacks(self) -> list[FoeAttack]:
        found = []
        for _, given in sorted(self._attacks.items()):
            name = " ".join(plain(given.get("name", "")).split())
            if re.fullmatch(r"[+-]?\d{1,4}", name) and "to_hit" not in given:
                given = given | {"name": "Attack", "to_hit": int(name)}
            elif "damage" not in given and damage_in(name):
                given = given | {"name": "Attack"} | _damage(name)
            elif name and (
                "damage" not in given or re.search(r"[+-]\d+ (melee|ranged|miss)", name)
            ):
                first, *others = attacks_in(name) or [FoeAttack()]
                rest = {key: value for key, value in given.items() if key != "name"}
                found += [FoeAttack.model_validate(first.model_dump() | rest), *others]
                continue
            found.append(FoeAttack.model_validate(given))
        return found

    def foe(self) -> Foe:
        fields = self.fields | {
            "values": self.values,
            "attacks": self.attacks(),
            "tags": tuple(dict.fromkeys(self.tags)),
            "details": self.details,
            "notes": "\n".join(self.notes),
        }
        foe = Foe.model_validate(fields)
        if not self._more and not self._more_of_attacks:
            return foe
        whole_file = self._more | foe.model_dump(mode="json", exclude_defaults=True)
        whole_file |= {"kind": "foe", "values": self._more.get("values", {}) | self.values}
        for attack, more in zip(whole_file.get("attacks", ()), self._more_of_attacks, strict=False):
            attack |= more
        read = read_document(json.dumps(whole_file).encode(), "its Tablekeep data")
        assert isinstance(read, Foe)
        return read.changed(id=foe.id)


def average_hp(dice: Dice, share: float = 1) -> int:
    """Returns the average of HP dice, so that a file gives the same foe each time."""
    return min(max(math.ceil(dice.middle * share), 1), MAX_NUMBER)


def whole(text: str, lowest: int, highest: int) -> int:
    number, rest = _leading_whole(text, lowest, highest)
    if rest:
        raise TablekeepError(f"{quoted(text)} is not a whole number")
    return number


def _leading_whole(text: str, lowest: int, highest: int) -> tuple[int, str]:
    if not (found := _WHOLE.match(text)):
        raise TablekeepError(f"{quoted(text)} is not a whole number")
    if re.fullmatch(r"\d+\.000", found[2]):
        raise TablekeepError(f"{quoted(text)} can be read in two ways; leave out the point")
    number = int(found[1] + re.sub(r"\D", "", found[2]))
    if not lowest <= number <= highest:
        bound = f"below {lowest:,}" if number < lowest else f"above the limit of {highest:,}"
        raise TablekeepError(f"{quoted(text)} is {bound}")
    return number, text[found.end() :]


def _damage(text: str) -> dict[str, str]:
    if _WHOLE.fullmatch(text):
        return {"damage": str(whole(text, -MAX_NUMBER, MAX_NUMBER))}
    if "d" in text.lower():
        with suppress(TablekeepError):
            plain_dice(text.lower())
            return {"damage": text.lower().replace(" ", "")}
    found = damage_in(text)
    if not found or found[1].startswith(("+", "-", "*", "/")):
        raise TablekeepError(f"{quoted(text)} is not damage such as 1d6+2")
    return {"damage": found[0]} | ({"note": found[1]} if found[1] else {})


def _listed(text: str) -> list[str]:
    return split_outside_brackets(text, r"[,;|\n]")


def _more_in(text: str) -> dict[str, Any]:
    more = read_json(text.encode(errors="replace"), "it")
    attacks = more.get("attacks", []) if isinstance(more, dict) else None
    are_attacks = isinstance(attacks, list) and all(isinstance(each, dict) for each in attacks)
    if not (isinstance(more, dict) and are_attacks and isinstance(more.get("values", {}), dict)):
        raise TablekeepError("it is not as Tablekeep wrote it; empty the cell")
    return more
