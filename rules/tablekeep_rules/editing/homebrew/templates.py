"""Gives a new entry, rule or step its starting fields, which work before anything is changed."""

from __future__ import annotations

from collections.abc import Container
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

from tablekeep_rules.documents.document import new_id
from tablekeep_rules.engine.creature.entry_numbers import numbers_of
from tablekeep_rules.packs.checking import CHANGES
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.fields import Fields, fields_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import (
    kind_names,
)
from tablekeep_rules.packs.writing import with_fields


class Start(NamedTuple):
    """A named set of fields that a new entry, rule or step can start from."""

    title: str
    fields: Fields
    about: str = ""


class EntryKind(NamedTuple):
    """A kind of entry as a GM would call it. It may be the abilities that have some tag."""

    title: str
    kind: str
    tags: tuple[str, ...] = ()

    def includes(self, entry: Entry) -> bool:
        return entry.kind == self.kind and {*self.tags} <= {*entry.tags}


def kinds_in(rulebook: Rulebook) -> list[EntryKind]:
    blocks = {block.block: block for block in rulebook.game.sheet}
    used = {entry.kind for entry in rulebook.entries.values()}
    used |= {"ability", "item", "table", *rulebook.game.kinds}
    used -= {"house-rule"}
    kinds = [
        EntryKind(title, kind) for kind, title in kind_names(rulebook.game).items() if kind in used
    ]
    if tree := blocks.get("tree"):
        kinds.insert(1, EntryKind(tree.title.removesuffix("s"), "ability", tree.shows))
    return kinds


def usual_fields(rulebook: Rulebook, kind: str) -> set[str]:
    """Returns the fields that the game's own entries of this kind fill in."""
    entries = rulebook.among(kind)
    return {field for entry in entries for field in entry.model_fields_set}


def unused_id(name: str, taken: Container[str]) -> str:
    stem = id_of(name)[:80].strip("-") or "entry"
    return next(each for n in count(1) if (each := f"{stem}-{n}" if n > 1 else stem) not in taken)


def blank(rulebook: Rulebook, kind: EntryKind) -> Fields:
    """Returns the least that an entry needs. A class takes the numbers of the game's first."""
    fields: Fields = {"tags": list(kind.tags)} if kind.tags else {}
    own = rulebook.game.kinds[kind.kind].fields if kind.kind in rulebook.game.kinds else {}
    for key, spec in own.items():
        if spec.needed and spec.type == "stat" and rulebook.game.stats:
            fields[key] = rulebook.game.stats[0]
    if kind.kind == "class" and rulebook.among("class"):
        model = next(map(fields_of, rulebook.among("class")), {})
        numbers = ("hit_die", "progression", "choices", *own)
        fields |= {key: model[key] for key in numbers if key in model}
    elif kind.kind == "basics":
        fields["tags"] = ["character"]
    return fields


def copy_of(rulebook: Rulebook, entry: Entry, copy_id: str) -> Fields:
    """Returns a copy's fields. Where the entry tests for itself, the copy tests for the copy."""

    def repointed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: repointed(each) for key, each in value.items()}
        if isinstance(value, list):
            return [repointed(each) for each in value]
        return value.replace(f"'{entry.id}'", f"'{copy_id}'") if isinstance(value, str) else value

    fields: Fields = repointed(fields_of(entry))
    generic = numbers_of(entry.model_copy(update={"pack": copy_id}), rulebook)
    if generic and "{choice}" not in entry.worked:
        # The copy's numbers are read from its rules, and this line would not follow an edit.
        fields.pop("worked", None)
    if entry.kind == "table" and "rows" not in fields:
        # Its text only says that the rows are missing.
        fields.pop("text", None)
    if copy_id != entry.id and entry.kind == "ability":
        every_class = rulebook.among("class")
        classes = [each.id for each in every_class if entry.id in getattr(each, "offers", ())]
        fields |= {"offered_by": classes} if classes else {}
    return {key: each for key, each in fields.items() if key not in ("kind", "pack")}


def given_by(
    rulebook: Rulebook, pack: Pack, key: tuple[str, int], ability: Fields
) -> tuple[Pack, Fields]:
    """Returns the pack and the ability, changed so that the entry at `key` gives it.

    A class whose levels pick abilities offers the new one; anything else grants it.
    """
    giver = pack.find(key)
    if giver is None or isinstance(fields := giver.fields(), Mistake):
        return pack, ability
    if "offers" in usual_fields(rulebook, giver.kind):
        return pack, ability | {"offered_by": [giver.id]}
    rules = [*fields.get("rules", ()), {"kind": "grant", "entry": ability["id"]}]
    return Pack(with_fields(pack, giver, fields | {"rules": rules})), ability


def price(game: Game) -> Fields:
    """Returns a cost of one point if the game has a pool to spend, or else a limit of one use."""
    pool = next((key for key, pool in game.pools.items() if pool.maximum), None)
    return {"cost": {pool: 1}} if pool else {"limit": 1}


def _modifier(target: str, add: object) -> Fields:
    return {"kind": "modifier", "target": target, "add": add}


def suit_to_target(modifier: Fields, game: Game) -> None:
    """Makes a modifier multiply if its target is a value that can only be multiplied."""
    spec = game.values.get(modifier.get("target", ""))
    if spec and spec.role == "factor":
        factor = modifier.get("multiply", 2)
        for change in CHANGES:
            modifier.pop(change, None)
        modifier["multiply"] = factor


def _on(event: str, *steps: Fields, **more: object) -> Fields:
    return {"kind": "trigger", "on": event, **more, "steps": list(steps)}


def patterns(game: Game, kind: str) -> list[Start]:
    paid, rider = price(game), {"kind": "action", "use": "rider"}
    bonus, more_damage = _modifier(game.armor or "max_hp", 1), [{"target": "damage", "add": "d6"}]
    tick = _on("turn-end", {"do": "damage", "amount": "d6"})
    halve = _on("incoming", {"do": "scale", "by": 0.5}, use="reaction", **paid)
    bonus_start = Start("Bonus", {"rules": [bonus]}, "Raises a number for as long as it is held.")
    if kind == "condition":
        return [
            Start("Penalty", {"effect": [_modifier("damage", -1)]}, "Lowers a number."),
            Start("Over time", {"effect": [tick]}, "Hurts at the end of each turn."),
        ]
    if kind == "item":
        tags = ["melee", "weapon", "one-handed"]
        # Where the game supplies the dice, a weapon has a bonus.
        harm = {"bonus": 2} if game.damage.usual else {"damage": "1d6"}
        weapon = {"tags": ["weapon"], "rules": [{"kind": "attack", "tags": tags, **harm}]}
        heal = {"do": "heal", "amount": "2d4"}
        drink = {"kind": "action", "limit": "count", "per": "supply", "steps": [heal]}
        return [
            Start("Weapon", weapon, "Gives an attack."),
            bonus_start,
            Start("Potion", {"tags": ["potion"], "rules": [drink]}, "Heals, and is used up."),
        ]
    lingers = {**rider, **paid, "steps": [{"do": "apply", "duration": 2}]}
    for_abilities = [
        Start(
            "Rider",
            {"rules": [{**rider, **paid, "modifiers": more_damage}]},
            "Adds something to an attack.",
        ),
        Start("Reaction", {"rules": [halve]}, "Answers something out of turn, such as a blow."),
        Start("Over time", {"rules": [lingers], "effect": [tick]}, "Goes on hurting after a hit."),
    ]
    if kind in ("ability", "basics") or (kind in game.kinds and kind != "class"):
        return [bonus_start, *(for_abilities if kind == "ability" else ())]
    return []


def additions(game: Game, list_name: str) -> list[Start]:
    """Returns what can be added to one of an entry's or a rule's lists."""
    match list_name:
        case "adds":
            return [Start("A named part", {"label": "Training", "add": 1})]
        case "requires":
            return [Start("A requirement", {"test": "level >= 3", "text": "level 3"})]
        case "choices":
            question = {"name": "Style", "options": ["swift", "strong"]}
            return [Start("A question", question)]
        case "modifiers":
            return [Start("A change", {"target": "damage", "add": 1})]
        case "steps" | "before" | "together":
            return _steps(game)
    paid = price(game)
    hurt, heal = {"do": "damage", "amount": "d6"}, {"do": "heal", "amount": "d6"}
    action = {"kind": "action", **paid}
    grant = [Start("Another ability or item", {"kind": "grant", "entry": ""})]
    return [
        Start("A bonus or penalty", _modifier(game.armor or "max_hp", 1)),
        Start("A hindrance, such as cannot act", _modifier("cannot_act", 1)),
        Start("An action", {**action, "targets": "enemy", "steps": [hurt]}),
        Start("A rider on an attack", {**action, "use": "rider", "steps": [hurt]}),
        Start("A reaction", _on("hit", hurt | {"to": "attacker"}, use="reaction", **paid)),
        Start("Something that happens by itself", _on("turn-end", heal)),
        Start("A way to attack", {"kind": "attack", "tags": ["melee"], "damage": "d6"}),
        *(grant if list_name == "rules" else ()),
        Start("A check to roll", {"kind": "check", "label": "Lore", "dice": "d20"}),
        Start("A tag on attacks", {"kind": "tag", "tag": "magic"}),
        Start("A reminder", {"kind": "note", "text": ""}),
        Start("A warning", {"kind": "warning", "text": "", "when": "2 * hp <= max_hp"}),
    ]


def with_added(list_name: str, earlier: list[Fields], start: Start) -> list[Fields]:
    """Returns the list with a new member at its end.

    An entry's first question is saved under the entry's id, so a later one needs its own.
    """
    key = {"id": f"question-{new_id()[:6]}"} if list_name == "choices" and earlier else {}
    return [*earlier, deepcopy(start.fields) | key]


def _steps(game: Game) -> list[Start]:
    resource = next(iter(game.pools), "hp")
    starts: dict[str, Fields] = {
        "Deal damage": {"do": "damage", "amount": "d6"},
        "Heal": {"do": "heal", "amount": "d6"},
        "Put on a condition": {"do": "apply", "effect": "stunned"},
        "Put on this entry’s effect": {"do": "apply", "duration": 2},
        "End an effect": {"do": "remove"},
        "Make a free attack": {"do": "attack"},
        "Halve or multiply the damage": {"do": "scale", "by": 0.5},
        "Stop it from happening": {"do": "negate"},
        "Give or take points": {"do": "adjust", "resource": resource, "amount": 1},
        "Roll dice, or on a table": {"do": "roll", "dice": "d20"},
        "Call for a check": {"do": "check", "check": next(iter(game.stats), ""), "needs": 10},
        "Ask the GM": {"do": "confirm", "text": "It works on {target}"},
        "Offer a choice": {"do": "choose", "text": "Which", "options": ["fire", "frost"]},
        "Write in the log": {"do": "note", "text": "{name} shouts."},
        "Set HP": {"do": "set-hp", "amount": 1},
        "Turn the attack on someone else": {"do": "redirect", "to": "self"},
        "Take the damage for someone": {"do": "absorb", "to": "self"},
        "Pass a check unrolled": {"do": "succeed"},
        "Tag the attack": {"do": "tag", "tag": "ignores-armor"},
        "Pay from several scores": {"do": "burn", "amount": 1, "among": [resource]},
        "Land riders with no attack": {"do": "invoke", "tagged": "magic"},
        "Summon a foe of the bestiary": {"do": "summon", "foe": "Its name"},
        "Pay from the purse": {"do": "pay", "amount": 1},
        "Take time back": {"do": "rewind", "rounds": 1},
        "Change the damage type": {"do": "retype"},
        "Change which mode is active": {"do": "switch"},
    }
    return [Start(title, fields) for title, fields in starts.items()]
