"""Writes a game's pools into its text, with the rules that reset them."""

from __future__ import annotations

from tablekeep_rules.editing.game_forms import GameForms, checked_name, tables_in
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.fields import Fields, as_written

RETURNS = {
    "rest": "After a rest",
    "day": "Each day",
    "combat-end": "After a fight",
    "turn-start": "Each turn",
    "": "Never",
}


def add_pool(forms: GameForms, name: str) -> None:
    key = forms.free_id(name := checked_name(name))
    pool = {"name": name, "start": 3, "maximum": 3, "when": "has('character')"}
    forms.table("pools")[key] = pool
    set_return(forms, key, "rest")


def remove_pool(forms: GameForms, key: str) -> None:
    set_return(forms, key, "")
    del forms.table("pools", key)[key]


def rename_pool(forms: GameForms, key: str, name: str) -> None:
    _pool(forms, key)["name"] = checked_name(name)
    set_return(forms, key, return_of(forms, key))


def is_counted_up(forms: GameForms, key: str) -> bool:
    return bool(_pool(forms, key).get("start", 0) != _pool(forms, key).get("maximum"))


def resize_pool(forms: GameForms, key: str, size: str, *, counts_up: bool) -> None:
    """Sets a pool's size, and whether it starts empty. One that counts up needs no size."""
    pool = _pool(forms, key)
    ids = {forms.game.values[stat].name: stat for stat in forms.game.stats}
    size = ids.get(size.strip(), size)
    if not (size.strip() or counts_up):
        raise TablekeepError("Give it a size, such as 3 or a stat.")
    if not (counts_up and is_counted_up(forms, key)):
        pool["start"] = 0 if counts_up else as_written(size)
    pool["maximum"] = as_written(size)
    if not size.strip():
        del pool["maximum"]
    set_return(forms, key, return_of(forms, key))


def return_of(forms: GameForms, key: str) -> str | None:
    """Returns the event that resets a pool, or None if the game has a rule of its own."""
    rules = [rule for _, rule in _adjusting(forms, key)]
    if not rules:
        return ""
    rule, plain = rules[0], {"kind", "on", "label", "steps"}
    is_plain = len(rules) == len(rule["steps"]) == 1 and rule.keys() <= plain
    return str(rule["on"]) if is_plain and str(rule.get("on", 0)) in RETURNS else None


def set_return(forms: GameForms, key: str, event: str | None) -> None:
    if event is None or return_of(forms, key) is None:
        return
    for rules, rule in _adjusting(forms, key):
        rules.remove(rule)
    if event:
        pool = _pool(forms, key)
        step = {"do": "adjust", "resource": key, "amount": f"{pool.get('start', 0)} - {key}"}
        rule = {"kind": "trigger", "on": event, "label": pool["name"], "steps": [step]}
        homes = [each for each in forms.listed("basics") if each.get("tags") == ["character"]]
        if homes:
            homes[0].setdefault("rules", []).append(rule)
        else:
            forms.append("basics", {"name": "Pools", "tags": ["character"], "rules": [rule]})


def _pool(forms: GameForms, key: str) -> Fields:
    pool: Fields = forms.table("pools", key)[key]
    return pool


def _adjusting(forms: GameForms, pool: str) -> list[tuple[list[Fields], Fields]]:
    return [
        (rules, rule)
        for rules, rule in forms.placed_rules()
        if any(step.get("resource") == pool for step in tables_in(rule.get("steps")))
    ]
