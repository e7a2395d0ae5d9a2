"""Makes one of the library's characters ready to leave it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine.fight.saving import resumed
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.library.exchanged import Exchanged
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.save_checks import characters_held
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.secrets import for_players

D = TypeVar("D", bound=Document)


def exported(character: Character, library: Library, rulebook: Rulebook) -> Character:
    """Returns one of the library's characters as it leaves, and keeps that version."""
    standing, _ = as_it_stands(character, library, rulebook)
    return Exchanged(library, character.id).sent(packed(for_players(standing), rulebook))


def with_henchmen(documents: Iterable[D], library: Library) -> list[D | Character]:
    """Returns the documents and, after them, the sheets of their henchmen and of theirs."""
    found: list[D | Character] = list(documents)
    for each in found:
        for henchman in each.henchmen if isinstance(each, Character) else ():
            own = library.get(Character, henchman.sheet) if henchman.sheet else None
            if own and all(own.id != listed.id for listed in found):
                found.append(own)
    return found


def as_it_stands(
    character: Character, library: Library, rulebook: Rulebook
) -> tuple[Character, SavedFight | None]:
    """Returns the character in the state that its unfinished fight owns, and that fight."""
    for file in library.documents(SavedFight):
        if character.id in characters_held(file) and not library.is_copy(file):
            fight = resumed(file, rulebook, lambda key: library.get(Character, key))
            return character.changed(state=fight[character.id].state), file
    return character, None
