"""Writes the blocks of a game's sheet into its text."""

from __future__ import annotations

from tablekeep_rules.editing.game_forms import GameForms
from tablekeep_rules.packs.fields import Fields, fields_of
from tablekeep_rules.packs.look import OF_VALUES

BLOCKS = {
    "scores": "Large numbers",
    "numbers": "Small boxes",
    "skills": "A list of numbers",
    "dice": "Numbers as dice",
    "stat-checks": "Stats with their checks",
    "big-die": "One big die",
    "pools": "HP and pools",
    "attacks": "Attacks",
    "checks": "Other checks",
    "abilities": "Abilities",
    "gear": "Gear",
    "entries": "A list of entries",
    "tree": "A tree of entries",
    "table": "A table",
}


def blocks(forms: GameForms) -> list[Fields]:
    """Returns the sheet's blocks, having written out the usual ones if the game had none."""
    for block in () if forms.listed("sheet") else forms.game.sheet:
        forms.append("sheet", fields_of(block))
    return forms.listed("sheet")


def blocks_on_offer(forms: GameForms) -> list[str]:
    """Returns the blocks that a form can add. The rest must be told what to show."""
    present = {block.block for block in forms.game.sheet}
    simple = ("pools", "attacks", "checks", "abilities", "gear")
    return ["numbers", *(each for each in simple if each not in present)]


def add_block(forms: GameForms, kind: str) -> None:
    """Adds a block. One of numbers shows those that no other does, or else the stats."""
    blocks(forms)
    shown = {key for block in forms.game.sheet for key in block.shows} | {"max_hp"}
    values = forms.game.values.items()
    rest = [key for key, spec in values if spec.role in ("sheet", "score") and key not in shown]
    shows = [key for key in rest if key in forms.game.stats] or rest or list(forms.game.stats)
    forms.append("sheet", {"block": kind} | ({"shows": shows} if kind in OF_VALUES else {}))


def set_block(forms: GameForms, nth: int, field: str, value: object) -> None:
    """Changes a block of numbers. What it shows is written out, to outlast a new style."""
    blocks(forms)[nth].update({"shows": list(forms.game.sheet[nth].shows), field: value})


def move_block(forms: GameForms, nth: int, other: int) -> None:
    blocks(forms)
    forms.swap("sheet", nth, other)


def remove_block(forms: GameForms, nth: int) -> None:
    blocks(forms)
    forms.remove("sheet", nth)
