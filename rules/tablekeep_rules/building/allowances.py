"""Records what a GM has allowed a character beyond the rules, so that nothing warns of it."""

from __future__ import annotations

from collections.abc import Iterable

from tablekeep_rules.building import purse
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.problems import objections
from tablekeep_rules.engine.creature.written import with_written, write_steps
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook

_OWN = "allowed-"
_NEVER_OWNED = ("class", "condition", "table", "basics", "house-rule", "ruling")


def allowing(character: Character, warnings: Iterable[str]) -> Character:
    return character.changed(allowed=tuple(dict.fromkeys((*character.allowed, *warnings))))


def grantable(rulebook: Rulebook) -> list[Entry]:
    return [each for each in rulebook.entries.values() if each.kind not in _NEVER_OWNED]


def with_grant(character: Character, entry: Entry, rulebook: Rulebook) -> Character:
    """Gives an entry for nothing, and waives whatever the rules have against it."""
    steps = [step for step, kind in write_steps(rulebook.game).items() if kind == entry.kind]
    if entry.kind == "item":
        given = purse.acquired(character, entry.name, rulebook, free=True)
    elif steps:
        given = with_written(character, steps[0], entry.name, rulebook)
    else:
        given = character.changed(granted=(*character.granted, entry.id))
    earlier = objections(Creature.of(character, rulebook))
    now = objections(Creature.of(given, rulebook))
    return allowing(given, (each for each in now if each not in earlier))


def with_own_ability(character: Character, line: str) -> Character:
    """Gives an ability that is only words, such as "Goat speech: can talk to goats"."""
    name, _, text = (part.strip() for part in line.partition(":"))
    if not id_of(name):
        raise TablekeepError("Give the ability a name.")
    if (key := _OWN + id_of(name)) in character.granted:
        raise TablekeepError(f"{character.shown_name} already has {name}.")
    own = {"kind": "ability", "id": key, "name": name, "text": text, "pack": "My GM"}
    return character.changed(homebrew=(*character.homebrew, own), granted=(*character.granted, key))


def withdrawn(character: Character, what: str, rulebook: Rulebook) -> Character:
    """Takes back a granted entry or a waived warning, and forgets waivers that nothing needs."""
    granted = list(character.granted)
    if what in granted:
        granted.remove(what)
    if what.startswith(_OWN):
        kept = tuple(each for each in character.homebrew if each.get("id") != what)
        character = character.changed(homebrew=kept)
    bare = character.changed(granted=tuple(granted), allowed=())
    needed = objections(Creature.of(bare, rulebook))
    return allowing(bare, (each for each in character.allowed if each != what and each in needed))
