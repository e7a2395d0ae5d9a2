"""Chooses the emblem that stands for a creature, a class or a condition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import cache

from tablekeep_resources import ROOT
from tablekeep_resources.emblems import EMBLEM
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.packs.cached_content import cached_toml
from tablekeep_rules.packs.entries import BaseEntry, id_of
from tablekeep_rules.packs.look import GameLook
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import headline_steps


def emblem_of(who: Creature) -> str:
    source, rulebook = who.profile.source, who.profile.rulebook
    if isinstance(source, Foe):
        return foe_emblem(rulebook.game.look, source)
    return character_emblem(rulebook, source)


def character_emblem(rulebook: Rulebook, character: Character) -> str:
    """Returns the emblem of its chief class, or else of a pick such as its profession."""
    if character.fused_from:
        return emblem_for(rulebook.game.look, otherwise="fusion")
    classes = Counter(level.class_id for level in character.levels)
    picks = (key for step in headline_steps(rulebook.game) for key in character.picked(step.id))
    for key in (*(key for key, _ in classes.most_common()), *picks):
        if (entry := rulebook.entries.get(key)) and (
            emblem := entry_emblem(rulebook.game.look, entry)
        ):
            return emblem
    return emblem_for(rulebook.game.look, otherwise="character")


def portrait_of(who: Creature) -> str:
    """Returns the portrait that takes the emblem's place, if there is one."""
    source = who.profile.source
    return source.portrait if isinstance(source, Character) else ""


def tone_of(who: Creature) -> str:
    """Returns the tone of a character's own colour, if it has one."""
    source = who.profile.source
    return source.tone if isinstance(source, Character) else ""


def foe_emblem(look: GameLook, foe: Foe) -> str:
    name = id_of(foe.name)
    by_name = emblem_for(look, {name}) or emblem_for(look, name.split("-"))
    return by_name or emblem_for(look, foe.tags, "foe")


def entry_emblem(look: GameLook, entry: BaseEntry) -> str:
    """Returns an entry's emblem. Every condition has one, and another entry may have none."""
    if entry.kind not in ("class", "condition"):
        return emblem_for(look, {entry.id} & look.emblems.keys())
    otherwise = "condition" if entry.kind == "condition" else ""
    return emblem_for(look, {entry.id}) or emblem_for(look, entry.tags, otherwise)


def effect_emblem(rulebook: Rulebook, effect: Effect) -> str:
    """Returns the emblem of a condition that is in force. A bare label has none."""
    entry = rulebook.entries.get(effect.entry)
    return entry_emblem(rulebook.game.look, entry) if entry else ""


def emblem_for(look: GameLook, words: Collection[str] = (), otherwise: str = "") -> str:
    """Returns the first emblem that the game, or else Tablekeep, lists for any of the words."""
    for wanted in (words, (otherwise,)):
        for listed in (look.emblems, _usual_emblems()):
            # Most words are not listed, which this finds without going through the list.
            if listed.keys().isdisjoint(wanted):
                continue
            if name := next((name for word, name in listed.items() if word in wanted), ""):
                return EMBLEM + name
    return ""


@cache
def _usual_emblems() -> dict[str, str]:
    return cached_toml("emblems", (ROOT / "emblems.toml").read_text(encoding="utf-8"))
