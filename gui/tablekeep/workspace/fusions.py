"""Finds the library's fusions, and forms and parts them in a fight or outside one."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

from tablekeep.workspace.stages import RunningFight
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.documents.character import Character, formed, living
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.editing.evenings import BECAME
from tablekeep_rules.editing.fusing import (
    following,
    formed_from,
    fusion_of,
    is_changed,
    overlap,
    parted,
    remembered,
)
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import in_words

_DEEPEST = 8


def everyone(workspace: Workspace, system: str) -> list[Character]:
    """Returns a game's characters, with each fusion as it stands in its fight."""
    return _as_they_stand(workspace, workspace.documents(Character), system)


def everyone_so_far(workspace: Workspace, system: str) -> list[Character]:
    """Returns the same without waiting for a large library to be read, which suits a banner."""
    return _as_they_stand(workspace, workspace.documents_so_far(Character), system)


def _as_they_stand(workspace: Workspace, listed: list[Character], system: str) -> list[Character]:
    own = (each for each in listed if each.system == system)
    return [workspace.fights.as_it_stands(each) if each.fused_from else each for each in own]


def keeping_up(workspace: Workspace, saved: Sequence[Character]) -> list[Character]:
    """Returns the standing fusions that change as these characters are saved, however deep."""
    now = {c.id: c for c in saved if (old := workspace.get(Character, c.id)) and is_changed(old, c)}
    known = {each.id: each for each in (*workspace.documents(Character), *saved)} if now else {}
    renewed: dict[str, Character] = {}
    # A damaged file could hold a fusion that is its own member.
    for _ in range(_DEEPEST):
        due = (
            each
            for each in known.values()
            if any(member.id in now for member in each.fused_from)
            # The file of one that was formed in a fight says that it is apart until that ends.
            if not each.state.is_apart or workspace.fights.holding(each.id)
        )
        now = {each.id: following(each, now, workspace.rulebook_for(each).game) for each in due}
        known |= now
        renewed |= now
    return list(renewed.values())


def partners_for(workspace: Workspace, who: Character) -> list[Character]:
    """Returns who is free to fuse, with the friends whom only an earlier fusion remembers."""
    known = everyone(workspace, who.system)
    copies = (remembered(member) for each in known for member in each.fused_from)
    friends = {each.id: each for each in copies if isinstance(each, Character)}
    taken = formed(known)
    return [
        each
        for each in living((friends | {each.id: each for each in known}).values())
        if not (each.id in taken or each.state.is_apart or overlap(who, each))
    ]


def proposed(workspace: Workspace, members: Sequence[Source], rulebook: Rulebook) -> Character:
    """Returns the fusion that these would make. One who is in another already is refused."""
    known, fights = everyone(workspace, rulebook.system), workspace.fights
    members = [fights.as_it_stands(e) if isinstance(e, Character) else e for e in members]
    ids = (each.id for each in members if isinstance(each, Character))
    guests = [each for each in ids if not (workspace.get(Character, each) or fights.holding(each))]
    fusion, taken = fusion_of(members, rulebook, known, guests), formed(known)
    for member in members:
        other = taken.get(member.id) if isinstance(member, Character) else None
        if other and other.id != fusion.id:
            raise TablekeepError(f"{member.shown_name} is part of {other.shown_name} just now.")
    return fusion


def fuse_in(
    workspace: Workspace,
    running: RunningFight,
    members: tuple[str, ...],
    fusion: Character,
    perform: Callable[[commands.Command], None],
) -> None:
    """Forms a fusion in a fight. Its own file says that it is apart, which an undo leaves true."""
    workspace.fights.require_free(fusion, but_for=running)
    apart = fusion.changed(state=fusion.state.taken_apart())
    if workspace.get(Character, fusion.id):
        running.sheets.newcomers.pop(fusion.id, None)
        workspace.save(apart)
    else:
        running.sheets.newcomers[fusion.id] = apart
    perform(commands.Merge(members, apart))


def fuse(workspace: Workspace, fusion: Character, label: str) -> RunningFight | None:
    """Forms a fusion from a sheet, and returns the fight in which that happened, if any."""
    ids = [each.id for each in fusion.fused_from]
    running = next(filter(None, map(workspace.fights.holding, ids)), None)
    if running is None:
        workspace.fights.require_free(fusion)
        rulebook = workspace.rulebook_for(fusion)
        fusion, *members = formed_from(fusion, _at_hand(workspace, fusion), rulebook)
        noted = (each.noting(new_line("play", BECAME + fusion.shown_name)) for each in members)
        workspace.save(fusion, *noted, label=label)
        return None
    for member in fusion.fused_from:
        workspace.fights.require_free(member, but_for=running)
    here = tuple(each for each in ids if each in running.fight.combatants)
    fuse_in(workspace, running, here, fusion, lambda m: running.commit(Draft(running.fight, m)))
    return running


def _at_hand(workspace: Workspace, fusion: Character) -> list[Character]:
    """Returns the members whose sheets are in this library, and in no fight of the tracker."""
    found = (workspace.get(Character, each.id) for each in fusion.fused_from)
    return [each for each in found if each and not workspace.fights.holding(each.id)]


def unfuse(workspace: Workspace, fusion: Character, label: str) -> RunningFight | None:
    """Parts a fusion, and returns the fight in which that happened, if any."""
    wounds = workspace.fights.as_it_stands(fusion).state.wounds
    if running := workspace.fights.holding(fusion.id):
        running.commit(Draft(running.fight, commands.Split(fusion.id)).rolled(random.random))
    else:
        rulebook = workspace.rulebook_for(fusion)
        workspace.save(*parted(fusion, _at_hand(workspace, fusion), rulebook), label=label)
    if wounds:
        members = in_words([each.shown_name for each in fusion.fused_from])
        workspace.told.emit(f"{fusion.shown_name}’s {wounds} damage does not pass to {members}.")
    return running
