"""Reads what was typed into a fillable sheet, and writes it into the character.

A field is named SYSTEM|OWNER|KEY, where the key says what the box is for, as in "money:gold".
Its default value is what was printed in it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from tablekeep_rules.building import blank_character
from tablekeep_rules.documents.character import Character
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.form_boxes import Box, BoxReader
from tablekeep_rules.exchange.parsed_file import ParsedFile, check_count
from tablekeep_rules.exchange.text import quoted
from tablekeep_rules.packs.build_steps import CLASS, GEAR
from tablekeep_rules.packs.coins import with_change_made
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.packs.rulebook import Rulebook

_REPEAT = re.compile(r" #\d+$")
_TICKED = "ticked"
_MOST_BOXES = 1_000
# What a box is for, in the order of reading, since a later one may depend on an earlier.
_ORDER = (
    *("name", "player", "details", "carried", "pick", "level", CLASS, "choice", "has", "ability"),
    *("write", GEAR, "value", "attack", "aside", "check", "xp", "money", "pool", "pip", "tally"),
    *("used", "left", "mode", "tick", "hire", "wage", "morale", "background", "notes"),
)


class FilledForm(NamedTuple):
    """The boxes that were changed on one character's sheet."""

    system: str
    owner: str
    boxes: list[Box]

    @property
    def was_blank(self) -> bool:
        return bool(re.fullmatch(r"new\d+", self.owner))


def take_forms(fields: Mapping[str, Mapping[str, Any]], file: ParsedFile, games: Games) -> None:
    """Writes a PDF's fields into its characters. A blank sheet becomes a new character."""
    for form in _forms_in(fields):
        check_count(form.boxes, "boxes filled in", file.source, _MOST_BOXES)
        if obstacle := games[form.system].obstacle:
            raise TablekeepError(f"{file.source} needs its game. {obstacle}")
        characters = (each for each in file.items if isinstance(each, Character))
        printed = next((each for each in characters if each.id == form.owner), None)
        rulebook = games.rulebook(form.system)
        start = printed or blank_character(rulebook, rulebook.game.levels.lowest)
        character, doubts = filled_in(start, form, rulebook)
        if printed:
            file.printed[printed.id] = printed
            file.items[file.items.index(printed)] = character
        elif form.was_blank:
            file.add(character.changed(id=""))
        else:
            file.unattached[form.owner], doubts = form, []
            file.add(character.changed(id=form.owner))
            file.remarks.append(
                f"The program that saved {file.source} dropped its attached character, "
                "so it holds only what was typed."
            )
        file.remarks += doubts
        file.remarks_by_id[form.owner] = doubts


def _forms_in(fields: Mapping[str, Mapping[str, Any]]) -> list[FilledForm]:
    """Returns the sheets on which anything was typed, given a PDF's fields by name."""
    boxes = defaultdict[tuple[str, str], list[Box]](list)
    for name, field in fields.items():
        parts = [unquote(part) for part in _REPEAT.sub("", name).split("|", 2)]
        printed, typed = (_text_of(field, key) for key in ("/DV", "/V"))
        if len(parts) == 3 and typed != printed:
            topic, _, about = parts[2].partition(":")
            label = str(field.get("/TU") or parts[2])
            boxes[parts[0], parts[1]].append(Box(topic, about, label, printed, typed))
    return [FilledForm(*sheet, found) for sheet, found in boxes.items()]


def _text_of(field: Mapping[str, Any], key: str) -> str:
    text = str(field.get(key) or "")
    if field.get("/FT") == "/Btn":
        return "" if text.lstrip("/") in ("", "Off") else _TICKED
    return "\n".join(text.strip().splitlines())


def filled_in(
    character: Character, form: FilledForm, rulebook: Rulebook
) -> tuple[Character, list[str]]:
    """Returns the character with all that was typed, and a sentence for each box not understood.

    Those boxes are kept in its notes.
    """
    rulebook = rulebook.under(character.house_rules).carrying([character])
    filler, doubts = BoxReader(character, form.boxes, rulebook), []
    stats = rulebook.game.stats

    def turn(box: Box) -> tuple[int, bool]:
        # Other numbers follow from the stats, and a row from its name, so those come first.
        return (*_ORDER, box.topic).index(box.topic), not (
            box.about in stats or box.about.endswith(":name")
        )

    for box in sorted(form.boxes, key=turn):
        try:
            filler.take(box)
        except TablekeepError as error:
            whose = f"{filler.character.shown_name}’s"
            filler.note(f"{box.label}: {box.typed or 'rubbed out'}")
            doubts.append(f"{box.label}, {quoted(box.typed)}, is kept in {whose} notes. {error}")
    filled = filler.character
    if filled.money != character.money:
        filled = filled.changed(money=with_change_made(filled.money, rulebook.game))
    return filled, doubts
