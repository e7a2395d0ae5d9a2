"""Knows what people call the parts of a foe, above a column or before a number."""

from __future__ import annotations

import re
from functools import lru_cache

from tablekeep_rules.exchange.dcc.labels import stat_block_labels
from tablekeep_rules.exchange.text import squashed
from tablekeep_rules.packs.game_pack import GamePack

# A second attack has the columns "Attack 2", "Damage 2" and so on.
ATTACK_FIELDS = {
    "attack": "Attack, Attacks, Atk, Weapon, Attack name",
    "damage": "Damage, Dmg, Damage dice, Damage roll, Attack damage, Weapon damage",
    "to_hit": "To hit, Hit, Attack bonus, Attack modifier, Attack mod, Atk bonus, To hit bonus",
    "attack_tags": "Attack tags, Attack type",
    "attack_note": "Attack note",
}
_IN_EVERY_GAME = ATTACK_FIELDS | {
    "name": "Name, Foe, Monster, Creature, Enemy, NPC, Foe name, Monster name, Creature name",
    "system": "Game, System",
    "count": "Count, Number, Qty, Quantity, Amount, Number appearing",
    "level": "Level, Lvl",
    "max_hp": "HP, Hit Points, Health, Max HP",
    "rank": "Rank",
    "tags": "Tags, Tag",
    "immunities": "Immunities, Immunity, Immune, Immune to",
    "abilities": "Abilities",
    "special": "Special, SP, Specials, Special abilities",
    "alignment": "Alignment, Align, Algn, AL",
    "movement": "Movement, Move, MV",
    "treasure": "Treasure, Loot",
    "notes": "Notes, Note, Description, Comments",
    "id": "Tablekeep id",
    "more": "Tablekeep data",
}
_NUMBERED = re.compile(r"(\D*)([1-9]\d?)(?:st|nd|rd|th)?(\D*)")
# Words that a label may have around it without meaning anything else.
_PADDING = re.compile(
    r"^(?:base|total|average|avg|max(?:imum)?)|(?:bonus|mod(?:ifier)?|score|value|save|savingthrow|max)$"
)


@lru_cache(maxsize=32)
def spellings(game: GamePack) -> dict[str, str]:
    """Returns each label, with the field or the value that it stands for."""
    found = {
        label: field
        for field, labels in (_IN_EVERY_GAME | stat_block_labels(game.game)).items()
        for label in labels.split(", ")
    }
    for value, spec in game.game.values.items():
        if spec.foe is not None:
            labels = (value, spec.name, spec.brief, spec.name.replace("Armor", "Armour"))
            found |= dict.fromkeys(labels, value)
    return found | dict.fromkeys(("Armor", "Armour") if game.game.armor else (), game.game.armor)


@lru_cache(maxsize=32)
def _fields(game: GamePack) -> dict[str, str]:
    return {squashed(label): field for label, field in spellings(game).items()}


def field_named(label: str, game: GamePack) -> str:
    """Returns the field that a label means, or "" if none. "Damage 2" gives "damage:2"."""
    fields = _fields(game)
    prefix, colon, rest = label.partition(":")
    if colon and rest.strip() and squashed(prefix) in ("detail", "choice"):
        return f"{squashed(prefix)}:{rest.strip()}"
    # "Hit Points (HP)"
    key = squashed(label[:80].partition("(")[0])
    if numbered := _NUMBERED.fullmatch(key):
        before, number, after = numbered.groups()
        field = fields.get(before + after) or fields.get(after, "") * (
            fields.get(before) == "attack"
        )
        if field in ATTACK_FIELDS:
            return field + ("" if number == "1" else f":{number}")
    # "Damage bonus" is not the damage, nor is "Strength save" the Strength.
    bare = fields.get(_PADDING.sub("", key), "")
    is_safe = bare in game.game.values and bare not in game.game.stats
    is_safe = is_safe and not (bare in ("max_hp", game.game.armor) and re.search("bonus|mod", key))
    return fields.get(key) or (bare if is_safe or key == f"{bare}score" else "")


def label_of(field: str, game: GamePack) -> str:
    """Returns a label that `field_named` reads as this field."""
    base, _, which = field.partition(":")
    if (spec := game.game.values.get(base)) and spec.foe is not None:
        return spec.name
    label = next((label for label, each in spellings(game).items() if each == base), "")
    return f"{label} {which}".strip() if label else field.capitalize()
