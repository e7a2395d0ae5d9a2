"""Makes the file of a fusion from those of its members."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from tablekeep_rules.documents.character import Character, Gear, Level
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.file_names import derived_id
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.profile import Carried, Profile, Source
from tablekeep_rules.engine.creature.written import supply_key, write_steps
from tablekeep_rules.engine.procedures import parting
from tablekeep_rules.engine.procedures.costs import is_supply
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_LEVELS
from tablekeep_rules.packs.game import Game, Merging
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.views.secrets import for_players

T = TypeVar("T")
# What a fusion's copy of a member leaves out, being private or no part of any number.
_LEFT_OUT = (
    *("portrait", "notes", "gm_notes", "background", "state", "epitaph", "money", "awards"),
    *("diary", "henchmen", "own_fight", "homebrew", "house_rules", "hours_passed", "nights"),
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
    members: Sequence[Source],
    rulebook: Rulebook,
    known: Sequence[Character] = (),
    guests: Collection[str] = (),
) -> Character:
    """Returns the members' fusion, rested. If it is among those `known`, it keeps all its own.

    `guests` are the ids of members whose sheets are elsewhere. It notes what they have spent.
    """
    for nth, member in enumerate(members):
        if member.system != rulebook.system:
            raise TablekeepError(f"{member.shown_name} belongs to another game.")
        if any(overlap(member, other) for other in members[:nth]):
            raise TablekeepError(f"{member.shown_name} would be in it twice. Choose someone else.")
        if isinstance(member, Character) and member.state.is_apart:
            raise TablekeepError(f"{member.shown_name} is apart. Form it again first.")
    rulebook = rulebook.carrying(members)
    members = [
        _as_a_guest(each, rulebook) if isinstance(each, Character) and each.id in guests else each
        for each in members
    ]
    fusion = _earlier(members, known) or _new(members, rulebook, known)
    characters = [each for each in members if isinstance(each, Character)]
    before = [each for each in fusion.fused_from if isinstance(each, Character)]
    for step in write_steps(rulebook.game):
        lent, brought = (
            [e for c in some for e in c.written(step)] for some in (before, characters)
        )
        fusion = fusion.with_answer(step, _renewed(fusion.written(step), lent, _once(brought)))
    colours_lent, colours_brought = (
        _once([colour for each in some for colour in each.colours]) for some in (before, characters)
    )
    level = min(max(each.level for each in characters or members), MAX_LEVELS)
    carried = {str(e.get("id")): e for each in (fusion, *members) for e in each.homebrew}
    return fusion.changed(
        fused_from=tuple(_copy_of(each, is_a_guest=each.id in guests) for each in members),
        levels=(*fusion.levels, *[Level.model_construct()] * (level - fusion.level)),
        house_rules=fusion.house_rules | (characters[0].house_rules if characters else {}),
        gear=_gear_of(fusion, before, characters, rulebook),
        colours=tuple(_renewed(fusion.colours, colours_lent, colours_brought)),
        player=" and ".join(_once([each.player for each in characters if each.player])),
        homebrew=tuple(carried.values()),
        state=PlayState(habits=fusion.state.habits, unknown_fields=fusion.state.unknown_fields),
        own_fight=OwnFight(),
        epitaph=None,
    )


def is_changed(before: Character, after: Character) -> bool:
    """Returns whether a character has changed in anything that a fusion takes from it."""
    return _copy_of(before) != _copy_of(after)


def following(fusion: Character, now: Mapping[str, Character], game: Game) -> Character:
    """Returns a standing fusion with what has changed in its members. Its own state is kept."""
    before = [each for each in fusion.fused_from if isinstance(each, Character)]
    copies = {e.id: _copy_of(now[e.id]).changed(state=e.state) for e in before if e.id in now}
    members = tuple(copies.get(each.id, each) for each in fusion.fused_from)
    after = [each for each in members if isinstance(each, Character)]
    if after == before:
        return fusion
    for step in write_steps(game):
        lent, brought = ([e for c in some for e in c.written(step)] for some in (before, after))
        if lent != brought:
            fusion = fusion.with_answer(step, _renewed(fusion.written(step), lent, _once(brought)))
    level = min(max(each.level for each in after), MAX_LEVELS)
    homebrew = (e for each in (fusion, *(now[key] for key in copies)) for e in each.homebrew)
    return fusion.changed(
        fused_from=members,
        levels=(*fusion.levels, *[Level.model_construct()] * level)[:level],
        gear=_gear_following(fusion.gear, before, after),
        homebrew=tuple({str(each.get("id")): each for each in homebrew}.values()),
    )


def _gear_following(
    held: Sequence[Gear], before: list[Character], after: list[Character]
) -> tuple[Gear, ...]:
    """Returns a fusion's gear, less what its members have lost and with what they have gained."""
    lines = list(held)
    for was, now in zip(before, after, strict=True):
        for gear in (each for each in was.gear if each not in now.gear):
            alike = [each for each in lines if (each.id, each.name) == (gear.id, gear.name)]
            if alike:
                at = lines.index(gear if gear in alike else alike[0])
                left = lines[at].count - gear.count
                lines[at : at + 1] = [lines[at].changed(count=left)] if left > 0 else []
        for gear in (each for each in now.gear if each not in was.gear):
            sorts = [each.changed(count=gear.count) for each in lines]
            if gear in sorts:
                at = sorts.index(gear)
                lines[at] = gear.changed(count=lines[at].count + gear.count)
            else:
                lines.append(gear)
    return tuple(lines)


def remembered(member: Source) -> Source:
    """Returns a member from a fusion's copy. They are taken to have rested since."""
    return _copy_of(member) if isinstance(member, Character) else member


def _as_a_guest(friend: Character, rulebook: Rulebook) -> Character:
    """Returns a member whose sheet is elsewhere, with only the supplies that they have left."""
    carried = Profile(friend, rulebook).carried
    used = {id(gear): friend.state.uses.get(supply_key(entry.id), 0) for gear, entry in carried}
    gear = (each.changed(count=max(each.count - used.get(id(each), 0), 0)) for each in friend.gear)
    uses = {key: spent for key, spent in friend.state.uses.items() if not is_supply(key)}
    return friend.changed(gear=tuple(gear), state=PlayState(uses=uses))


def _gear_of(
    fusion: Character, before: list[Character], now: list[Character], rulebook: Rulebook
) -> tuple[Gear, ...]:
    """Returns its own gear and its members'. Each supply is one line, since it has one count."""
    held, lent, brought = (
        [carried for each in some for carried in Profile(each, rulebook).carried]
        for some in ([fusion], before, now)
    )
    supplies = {
        entry.id: gear
        for gear, entry in (*held, *brought)
        if any(isinstance(rule, Action) and rule.per == "supply" for rule in entry.rules)
    }
    pooled = [gear for gear, entry in (*held, *brought) if entry.id in supplies]
    lines = _renewed(fusion.gear, [each.gear for each in lent], [each.gear for each in brought])
    lines = [each for each in lines if each not in pooled]
    for key, gear in supplies.items():
        # It used up what it was lent before any that it found.
        gone = max(_count(lent, key), fusion.state.uses.get(supply_key(key), 0))
        if count := max(_count(held, key) - gone, 0) + _count(brought, key):
            lines.append(gear.changed(count=count))
    return tuple(lines)


def _count(carried: list[Carried], entry_id: str) -> int:
    return sum(gear.count for gear, entry in carried if entry.id == entry_id)


def formed_from(
    fusion: Character, at_hand: Sequence[Character], rulebook: Rulebook
) -> list[Character]:
    """Returns a fusion that is formed on a sheet, and then its members. It takes on their fight."""
    whole, *parts = _creatures([fusion, *at_hand], rulebook)
    parting.take_over(whole, parts)
    fight = max((each.own_fight for each in at_hand), key=lambda e: e.round, default=OwnFight())
    members = [
        own.changed(state=part.state, own_fight=OwnFight())
        for own, part in zip(at_hand, parts, strict=True)
    ]
    return [fusion.changed(state=whole.state, own_fight=fight), *members]


def parted(fusion: Character, at_hand: Sequence[Character], rulebook: Rulebook) -> list[Character]:
    """Returns a fusion that is parted on a sheet, and then its members."""
    whole, *parts = _creatures([fusion, *at_hand], rulebook)
    parting.hand_back(whole, parts)
    members = [
        stepped_out(own.changed(state=part.state), fusion, fusion.own_fight)
        for own, part in zip(at_hand, parts, strict=True)
    ]
    return [fusion.changed(state=fusion.state.taken_apart(), own_fight=OwnFight()), *members]


def stepped_out(member: Character, fusion: Character, fight: OwnFight) -> Character:
    """Returns a member who has left a fusion, and goes on with the fight that it was in."""
    return member.changed(own_fight=fight).noting(
        new_line("play", f"Stepped out of {fusion.shown_name}")
    )


def _creatures(characters: Sequence[Character], rulebook: Rulebook) -> list[Creature]:
    rulebook = rulebook.carrying(characters)
    return [Creature.of(each, rulebook) for each in characters]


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


def _copy_of(member: Source, *, is_a_guest: bool = False) -> Source:
    if not isinstance(member, Character):
        return for_players(member)
    return member.changed(**_blanks() | ({"state": member.state} if is_a_guest else {}))


@cache
def _blanks() -> dict[str, Any]:
    fields = {name: spec for name, spec in Character.model_fields.items() if name in _LEFT_OUT}
    return {name: spec.get_default(call_default_factory=True) for name, spec in fields.items()}


def _once(things: Sequence[T]) -> list[T]:
    return [each for nth, each in enumerate(things) if each not in things[:nth]]


def _renewed(held: Sequence[T], lent: Sequence[T], brought: Sequence[T]) -> list[T]:
    """Returns what the fusion came by itself, and then what its members bring this time."""
    return [*(each for each in held if each not in lent and each not in brought), *brought]
