"""Joins a game and what its author has made for it into the one file that is sent."""

from __future__ import annotations

from collections.abc import Iterable

from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.editing.game_foes import put_foe
from tablekeep_rules.editing.game_forms import GameForms
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.source import EntrySource


def additions(pack: Pack, rulebook: Rulebook) -> list[EntrySource]:
    """Returns a pack's sound entries, less its replacements, which belong to one campaign."""
    new = (each for each in pack.entry_sources if each.id not in rulebook.game_pack.entries)
    return [each for each in new if each.id in rulebook.entries]


def whole_game(game: GamePack, entries: Iterable[EntrySource], foes: Iterable[Foe]) -> GameFile:
    """Returns the game's file with these in it, unless they would bring a mistake."""
    forms = GameForms(game)
    for foe in foes:
        put_foe(forms, foe)
    texts = (forms.text(), *(each.text for each in entries))
    file = GameFile(game.id, "\n".join(f"{each.rstrip()}\n" for each in texts).encode())
    known = {(each.entry, each.problem) for each in game.mistakes}
    for each in GamePack(game.id, file).mistakes:
        if each.disables and (each.entry, each.problem) not in known:
            raise TablekeepError(f"“{each.entry}” would not work in that file. {each.advice}")
    return file
