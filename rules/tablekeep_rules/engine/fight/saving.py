"""Turns a fight into its file, and a file back into a fight."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedCombatant, SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.profile import Profile, Source
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.sheet_changes import caught_up
from tablekeep_rules.packs.rulebook import Rulebook

AS_IN_PLAY = [each.name for each in fields(Combatant) if each.name in SavedCombatant.model_fields]


def resumed(
    file: SavedFight, rulebook: Rulebook, character: Callable[[str], Character | None]
) -> Fight:
    """Returns the saved fight, with each character's present sheet if `character` finds it."""
    # A foe's id is not asked for, since to be sure that no character has it takes reading them all.
    sources: list[Source] = [
        (character(each.id) if each.source.kind == "character" else None) or each.source
        for each in file.combatants
    ]
    rulebook = rulebook.carrying(sources)
    fight = Fight(rulebook, {}, file.round, "", file.ended, file.hours, file.serial)
    fight.threat, fight.outcome = file.threat, file.outcome
    fight.later_threats = file.later_threats
    profiles: dict[str, Profile] = {}
    for saved, source in zip(file.combatants, sources, strict=True):
        profile = profiles.get(source.id)
        if profile is None or profile.source != source:
            profile = profiles[source.id] = Profile(source, rulebook)
        combatant = resumed_combatant(saved, profile, file)
        fight.combatants[combatant.id] = combatant
    for combatant in fight:
        if combatant.part_of not in fight.combatants:
            combatant.part_of = ""
    fight.acting = file.acting if file.acting in fight.combatants else ""
    if fight.ended and not fight.outcome:
        fight.outcome = "lost" if fight.winners == "foes" else "won"
    return fight


def changes_since(file: SavedFight, fight: Fight) -> list[str]:
    """Returns sentences about the rules, sheets and HP that differ since the fight was saved."""
    same_rules = file.rules in (None, rules_checksum(fight.rulebook.own))
    said = [] if same_rules else ["The rules have changed under this fight."]
    for saved in file.combatants:
        if (who := fight.combatants.get(saved.id)) is None:
            continue
        edited = who.has("character") and choices_of(who.profile.source) != saved.source
        if edited or (saved.sheet_state and saved.sheet_state != sheet_state_of(who)):
            said.append(f"{who.name}’s sheet has changed.")
        most = saved.max_hp or who.max_hp
        if (most - saved.state.wounds, most) != (who.hp, who.max_hp):
            was = f"{most - saved.state.wounds}/{most}"
            now = who.rulebook.game.worded(f"{who.hp}/{who.max_hp} HP")
            said.append(f"{who.name} goes from {was} to {now}.")
    return said


def resumed_combatant(saved: SavedCombatant, profile: Profile, file: SavedFight) -> Combatant:
    source, sheet_was, earlier_awards = profile.source, saved.sheet_state, saved.earlier_awards
    if sheet_was is None and isinstance(source, Character):
        # In the first files, only its own award shows that a fight was ended elsewhere.
        earlier_awards = len(getattr(saved.source, "awards", ()))
        paid = any(a.fight or a.reason == file.name for a in source.awards[earlier_awards:])
        sheet_was = PlayState() if paid else None
    if source is saved.source and isinstance(source, Character) and sheet_was:
        profile = Profile(source.changed(state=sheet_was), profile.rulebook)
    creature = caught_up(profile, saved.state, None if file.ended else sheet_was, saved.max_hp)
    combatant = Combatant.joining(creature, saved.side)
    for name in AS_IN_PLAY:
        setattr(combatant, name, getattr(saved, name))
    combatant.earlier_awards = earlier_awards
    combatant.name = saved.name if source.kind == "foe" else source.name or saved.name
    return combatant


class Saver:
    """Turns snapshots into files, keeping the work done for combatants that they share."""

    def __init__(self) -> None:
        self._done: dict[Combatant, SavedCombatant] = {}

    def saved(self, file: SavedFight, fight: Fight, log_length: int) -> SavedFight:
        self._done = {each: self._done.get(each) or saved_combatant(each) for each in fight}
        return file.changed(
            round=fight.round,
            acting=fight.acting,
            ended=fight.ended,
            outcome=fight.outcome,
            rules=rules_checksum(fight.rulebook.own),
            hours=fight.hours,
            serial=fight.serial,
            threat=fight.threat,
            later_threats=fight.later_threats,
            log_length=log_length,
            combatants=tuple(self._done.values()),
        )


def saved_combatant(combatant: Combatant) -> SavedCombatant:
    return SavedCombatant.model_construct(
        source=choices_of(combatant.profile.source),
        state=combatant.state,
        max_hp=combatant.max_hp,
        sheet_state=sheet_state_of(combatant),
        **{name: getattr(combatant, name) for name in AS_IN_PLAY},
    )


def choices_of(source: Source) -> Source:
    """Returns the part of a sheet that bears on a fight."""
    if isinstance(source, Foe):
        return source
    unwritten = dict.fromkeys(("portrait", "notes", "background", "gm_notes"), "")
    return source.changed(diary={}, henchmen=(), state=PlayState(), **unwritten)


def sheet_state_of(combatant: Combatant) -> PlayState | None:
    source = combatant.profile.source
    return source.state if isinstance(source, Character) else None


@lru_cache(maxsize=8)
def rules_checksum(rulebook: Rulebook) -> str:
    """Returns a checksum that is the same wherever the house rules and homebrew are the same."""
    rules, entries = rulebook.house_rules, rulebook.entries
    house = [f"{key}={now}" for key, now in rulebook.house.items() if now != rules[key].default]
    definitions = {} if isinstance(entries, dict) else entries.definitions
    packs = {definition.pack for each in definitions.values() for definition in each}
    parts = [each.encode() for each in (*house, *definitions)] + [
        each.file.data for each in packs if each
    ]
    return f"{zlib.crc32(b' '.join(sorted(parts))):08x}"
