"""Copies the homebrew that a character or foe uses into its file, for export."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import TypeVar, cast

from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.profile import Profile, Source
from tablekeep_rules.engine.creature.written import (
    stock_for,
    write_steps,
)
from tablekeep_rules.packs.catalogue import Definition
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.fields import Fields, fields_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.references import references_of
from tablekeep_rules.packs.rulebook import Rulebook

D = TypeVar("D", bound=Document)
# What is only on offer is carried up to here, which keeps the file within its limits.
MOST_ON_OFFER = 300
# The field of an exported file that holds the text of a game of the user's own.
CARRIED_GAME = "game_file"


def packed(document: D, rulebook: Rulebook) -> D:
    """Returns a character, foe or encounter that carries the house rules and homebrew it uses."""
    if isinstance(document, Encounter):
        groups = [group.changed(foe=packed(group.foe, rulebook)) for group in document.groups]
        return document.changed(groups=tuple(groups))
    if not isinstance(document, Character | Foe) or rulebook.game_pack.obstacle:
        return document
    rulebook = rulebook.carrying([document])
    used = _used(document, rulebook) if rulebook.has_homebrew else []
    carried = {entry.id: fields_of(entry) for entry in used if entry.pack}
    # What does not load here may load elsewhere, and the choices that name it are kept.
    dormant = [each for each in document.homebrew if str(each.get("id")) not in rulebook.entries]
    changes: Fields = {"homebrew": (*carried.values(), *dormant)}
    if isinstance(document, Character):
        changes["house_rules"] = {
            key: setting
            for key, setting in rulebook.house.items()
            if setting != rulebook.house_rules[key].default
        }
    return cast("D", document.changed(**changes))


def with_games(documents: Iterable[D], games: Iterable[GamePack]) -> Iterator[D]:
    """Gives the first document of each of the user's own games that game's text to carry."""
    waiting = {game.id: game.file.data for game in games if game.file}
    for document in documents:
        if data := waiting.pop(document.system, None):
            yield document.changed(**{CARRIED_GAME: data.decode("utf-8-sig", "replace")})
        else:
            yield document


def brought_up_to_date(
    document: D, pack: Pack, game: Game, entry_ids: Container[str], *, switched_on: bool
) -> D:
    """Replaces what the document carries of these entries with the pack's present version.

    A carried entry lies unused while its pack is installed. When the pack or the entry goes, the
    document must play on as it did, and not as it did when it was exported. A document that
    carries none of them is returned as the same object.
    """
    if isinstance(document, Encounter):
        foes = [
            brought_up_to_date(group.foe, pack, game, entry_ids, switched_on=switched_on)
            for group in document.groups
        ]
        if all(group.foe is foe for group, foe in zip(document.groups, foes, strict=True)):
            return document
        groups = (group.changed(foe=foe) for group, foe in zip(document.groups, foes, strict=True))
        return document.changed(groups=tuple(groups))
    if not isinstance(document, Character | Foe) or document.system != pack.system:
        return document
    carried = {str(each.get("id")): each for each in document.homebrew}
    waiting = [
        key
        for key, each in carried.items()
        if key in entry_ids and (switched_on or each.get("pack") == pack.name)
    ]
    present: dict[str, Fields] = {}
    while waiting:
        entry_source = pack.find((waiting.pop(), 0))
        entry = Definition.in_pack(pack, entry_source).read(game) if entry_source else []
        if not isinstance(entry, list) and entry.id not in present:
            present[entry.id] = fields_of(entry)
            waiting += [each.id for each in references_of(entry) if each.needed]
    if not present:
        return document
    return cast("D", document.changed(homebrew=tuple((carried | present).values())))


def _used(source: Source, rulebook: Rulebook) -> list[Entry]:
    profile = Profile(source, rulebook)
    held = [
        *(feature.entry.id for feature in profile.features),
        *(each.id for each in profile.classes),
        *(each.gear.id for each in profile.carried),
        *source.choices.values(),
        *(shown for block in rulebook.game.sheet for shown in block.shows),
        *(rule.id for rule in rulebook.house_rules.values()),
    ]
    if isinstance(source, Character):
        held += [each.id for member in source.fused_from for each in _used(member, rulebook)]
        held += [effect.entry for effect in source.state.effects]
        held += [each for step in rulebook.game.build for each in source.picked(step.id)]
        for step, kind in write_steps(rulebook.game).items():
            stock = (stock_for(answer, kind, rulebook) for answer in source.written(step))
            held += [each.id for each in stock if each]
    found: dict[str, Entry] = {}
    _gather(held, rulebook, found)
    for entry_id in [each for entry in found.values() for each in _on_offer(entry, rulebook)]:
        if sum(bool(entry.pack) for entry in found.values()) >= MOST_ON_OFFER:
            break
        _gather([entry_id], rulebook, found)
    return list(found.values())


def _gather(waiting: list[str], rulebook: Rulebook, found: dict[str, Entry]) -> None:
    needs = _needs_in(rulebook)
    while waiting:
        if (entry := rulebook.entries.get(waiting.pop())) and entry.id not in found:
            found[entry.id] = entry
            if entry.id not in needs:
                needs[entry.id] = [each.id for each in references_of(entry) if each.needed]
            waiting += needs[entry.id]


@lru_cache(maxsize=8)
def _needs_in(rulebook: Rulebook) -> dict[str, list[str]]:
    """Returns where to note what each entry needs, since a bestiary's foes share most entries."""
    return {}


def _on_offer(entry: Entry, rulebook: Rulebook) -> Iterator[str]:
    yield from getattr(entry, "offers", ())
    for choice in entry.choices if entry.pack else ():
        yield from (each.id for each in rulebook.among(*choice.among))
