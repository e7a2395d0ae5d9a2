"""Makes the file of a fusion from those of its members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from tablekeep_rules.documents.character import Character, Level
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.file_names import derived_id
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.profile import Profile, Source
from tablekeep_rules.engine.creature.written import write_steps
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_LEVELS
from tablekeep_rules.packs.game import Merging
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.secrets import for_players

T = TypeVar("T")
# What a fusion's copy of a member leaves out, being private or no part of any number.
_LEFT_OUT = (
    *("portrait", "notes", "gm_notes", "background", "state", "epitaph", "money", "awards"),
    *("diary", "henchmen", "own_fight", "homebrew", "house_rules", "hours_passed"),
)


def individuals(who: Source) -> list[Source]:
    """Returns everyone in a fusion however deep, or else just the one."""
    members = who.fused_from if isinstance(who, Character) else ()
    return [each for member in members for each in individuals(member)] or [who]


def overlap(one: Source, other: Source) -> bool:
    """Returns whether some character is in both."""
    own = {each.id for each in individuals(one) if isinstance(each, Character)}
    return any(each.id in own for each in individuals(other))


def fusion_of(
    members: Sequence[Source], rulebook: Rulebook, known: Sequence[Character] = ()
) -> Character:
    """Returns the members' fusion, rested. If it is among those `known`, it keeps all its own."""
    for nth, member in enumerate(members):
        if member.system != rulebook.system:
            raise TablekeepError(f"{member.shown_name} belongs to another game.")
        if any(overlap(member, other) for other in members[:nth]):
            raise TablekeepError(f"{member.shown_name} would be in it twice. Choose someone else.")
        if isinstance(member, Character) and member.state.is_apart:
            raise TablekeepError(f"{member.shown_name} is apart. Form it again first.")
    rulebook = rulebook.carrying(members)
    fusion = _earlier(members, known) or _new(members, rulebook, known)
    characters = [each for each in members if isinstance(each, Character)]
    before = [each for each in fusion.fused_from if isinstance(each, Character)]
    for step in write_steps(rulebook.game):
        lent, brought = (
            [e for c in some for e in c.written(step)] for some in (before, characters)
        )
        fusion = fusion.with_answer(step, _renewed(fusion.written(step), lent, _once(brought)))
    gear_lent, gear_brought = (
        [carried.gear for each in some for carried in Profile(each, rulebook).carried]
        for some in (before, characters)
    )
    colours_lent, colours_brought = (
        _once([colour for each in some for colour in each.colours]) for some in (before, characters)
    )
    level = min(max(each.level for each in characters or members), MAX_LEVELS)
    carried = {str(e.get("id")): e for each in (fusion, *members) for e in each.homebrew}
    return fusion.changed(
        fused_from=tuple(map(_copy_of, members)),
        levels=(*fusion.levels, *[Level.model_construct()] * (level - fusion.level)),
        house_rules=fusion.house_rules | (characters[0].house_rules if characters else {}),
        gear=tuple(_renewed(fusion.gear, gear_lent, gear_brought)),
        colours=tuple(_renewed(fusion.colours, colours_lent, colours_brought)),
        player=" and ".join(_once([each.player for each in characters if each.player])),
        homebrew=tuple(carried.values()),
        state=PlayState(habits=fusion.state.habits, unknown_fields=fusion.state.unknown_fields),
        own_fight=OwnFight(),
        epitaph=None,
    )


def _ids(members: Sequence[Source]) -> list[str]:
    return sorted(each.id for member in members for each in individuals(member))


def _earlier(members: Sequence[Source], known: Sequence[Character]) -> Character | None:
    """Finds the fusion of the same people. Copies of a foe may form several at one time."""
    has_foes = any(each.kind == "foe" for member in members for each in individuals(member))
    same = (each for each in known if each.fused_from and _ids([each]) == _ids(members))
    return next((each for each in same if each.state.is_apart or not has_foes), None)


def _new(members: Sequence[Source], rulebook: Rulebook, known: Sequence[Character]) -> Character:
    """Returns a blank fusion. Two friends who each make it give it the same id."""
    own_id, game = derived_id(" ".join(_ids(members))), rulebook.game
    taken = {each.name for each in (*known, *members)}
    free = (name for names in game.names for name in names.list if name not in taken)
    return Character.model_construct(
        id=new_id() if any(each.id == own_id for each in known) else own_id,
        system=rulebook.system,
        name=next(free, (game.merging or Merging()).result),
    )


def _copy_of(member: Source) -> Source:
    if not isinstance(member, Character):
        return for_players(member)
    fields = {name: spec for name, spec in Character.model_fields.items() if name in _LEFT_OUT}
    blank = {name: spec.get_default(call_default_factory=True) for name, spec in fields.items()}
    return member.changed(**blank)


def _once(things: Sequence[T]) -> list[T]:
    return [each for nth, each in enumerate(things) if each not in things[:nth]]


def _renewed(held: Sequence[T], lent: Sequence[T], brought: Sequence[T]) -> list[T]:
    """Returns what the fusion came by itself, and then what its members bring this time."""
    return [*(each for each in held if each not in lent and each not in brought), *brought]
