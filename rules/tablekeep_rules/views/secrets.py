"""Decides what the players may see. All that is made for them passes through `for_players`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.patterns import pattern

if TYPE_CHECKING:
    from tablekeep_rules.engine.fight.history import LogEntry

T = TypeVar("T")
_COUNTS = pattern(r"\d+ combatants")
_LETTERS = pattern("( [A-Z]+)?")
# The two sentences of the log that state someone's HP, which is otherwise only ever changed.
# They end in any word, since a game may rename HP between one line and the next.
_STATES_HP = pattern(r"(.+) has -?\d+ of \d+ .+\.|Set (.+) to -?\d+ .+")
# The parts of the log's sentences that state what is left of a pool.
_STATES_POOL = pattern(r" \(-?\d+(?: and -?\d+)* left\)|, now -?\d+|(?<= stays) at -?\d+")
_DAMAGE = pattern(r"(\d+) damage(?: to (.+))?\.$")
# What an attack had to beat, and what the roller's own skill let it roll under.
_DEFENCE = pattern(r"(?<=[\d)]) against .*(?=, (?:ruled )?a (?:hit|miss)\.$)")
_OWN_SKILL = pattern(r", needing -?\d+ or under")
# The first sum of a sentence, up to its total; and the dice behind a roll that is no sum.
_SUM = pattern(r"(: | heals | takes )[-−]?\d(?:(?! against ).)*? = (?=-?\d)")
_DICE = pattern(r"((?:: | heals | takes )-?\d+) \(\d*d[^)]*\)")
_UNSEEN = "Something unseen"
_STAT_BLOCKS = ("character", "foe", "encounter")


class FightLog(NamedTuple):
    """A log, with the fight as it now stands."""

    fight: Fight
    entries: Sequence[LogEntry]


def for_players(whole: T) -> T:
    """Returns a copy without the GM's secrets. A kind that has no rule here is refused."""
    shown: object
    match whole:
        case Character():
            epitaph = whole.epitaph and whole.epitaph.changed(fight="")
            shown = whole.changed(gm_notes="", epitaph=epitaph)
        case Foe():
            shown = whole.changed(notes="", treasure="", phases=(), summons=())
        case Campaign():
            shown = whole.changed(notes="", diary={}, handed_out=())
        case Encounter():
            in_sight = (g for g in whole.groups if not (g.hidden or g.cue) and g.arrives == 1)
            groups = tuple(each.changed(foe=for_players(each.foe)) for each in in_sight)
            # An encounter is often named after the very foe that lies in wait.
            lurks = len(groups) < len(whole.groups) or any(each.hidden for each in whole.hazards)
            name = "Encounter" if lurks else whole.name
            shown = whole.changed(name=name, groups=groups, hazards=(), notes="", rewards="", xp=0)
        case Fight():
            shown = _fight_in_sight(whole)
        case FightLog():
            shown = FightLog(for_players(whole.fight), list(_entries_in_sight(whole)))
        case _:
            shown = _page_in_sight(whole)
    return cast("T", shown)


def with_secrets_kept(returning: Character, mine: Character) -> Character:
    """Gives a character who comes back from a player what `for_players` took out."""
    epitaph = returning.epitaph
    if epitaph and mine.epitaph and epitaph == mine.epitaph.changed(fight=""):
        epitaph = mine.epitaph
    return returning.changed(gm_notes=returning.gm_notes or mine.gm_notes, epitaph=epitaph)


def _page_in_sight(whole: object) -> object:
    """Returns a page or a block without front matter, secrets, treasure, foes and fights."""
    from tablekeep_rules.pages import model
    from tablekeep_rules.pages.model import SECRET, Block, Callout, Embed, Link, ListItem, Span

    def names_a_fight(span: Span) -> bool:
        """A link that the GM has given other words keeps them."""
        if not isinstance(span, Link):
            return False
        name = span.target.removeprefix("encounter:")
        is_a_fight = span.kind == "encounter" or name != span.target
        return is_a_fight and span.text.startswith((name, span.target))

    def kept(block: Block) -> Block | None:
        is_treasure = isinstance(block, Callout) and block.kind.startswith(("treasure", "loot"))
        has_numbers = isinstance(block, Embed) and block.link.kind in _STAT_BLOCKS
        if block.gm_only or is_treasure or has_numbers or isinstance(block, model.Property):
            return None
        spans = [each for each in block.spans if SECRET not in each.styles]
        if any(map(names_a_fight, spans)):
            is_alone = not any(e.text.strip() for e in spans if not names_a_fight(e))
            words = [Span("a fight", e.styles) if names_a_fight(e) else e for e in spans]
            spans = [] if is_alone else words
        shown = replace(block, spans=tuple(spans), blocks=tuple(all_kept(block.blocks)))
        is_emptied = (block.spans or block.blocks) and not (spans or shown.blocks)
        if isinstance(block, model.Cell | model.Page):
            return shown
        return None if is_emptied or (isinstance(block, Embed) and not spans) else shown

    def all_kept(blocks: Sequence[Block]) -> Iterator[Block]:
        """Closes the gaps in a numbered list, which would show that something is held back."""
        gaps = last = 0
        for block in blocks:
            number = int(block.marker[:-1] or 0) if isinstance(block, ListItem) else 0
            gaps, last = gaps * (number == last + 1), number
            if not (shown := kept(block)):
                gaps += bool(number)
            elif gaps and isinstance(shown, ListItem):
                yield replace(shown, marker=f"{number - gaps}.")
            else:
                yield shown

    if not isinstance(whole, Block):
        raise TypeError(f"Nothing says what players may see of a {type(whole).__name__}.")
    return kept(whole) or Block()


def hp_is_known(who: Combatant) -> bool:
    """Returns whether the players may see this combatant's HP."""
    return who.side == "party" or bool(who.number("hp_known"))


def aliases(fight: Fight) -> dict[str, str]:
    """Returns other names, by id, for foes whose letters would betray a hidden one."""
    secret_kinds = {each.profile.source.name for each in fight if fight.is_unseen(each)}
    kinds: defaultdict[str, list[Combatant]] = defaultdict(list)
    for who in fight:
        kind = who.profile.source.name
        if kind in secret_kinds and _LETTERS.fullmatch(who.name.removeprefix(kind)):
            kinds[kind].append(who)
    found: dict[str, str] = {}
    for kind, copies in kinds.items():
        copies.sort(key=lambda each: (len(each.name), each.name))
        seen = [each for each in copies if not fight.is_unseen(each)]
        names = [each.name for each in copies] if len(seen) > 1 else [kind]
        found |= {who.id: name for who, name in zip(seen, names, strict=False) if name != who.name}
    return found


def _fight_in_sight(whole: Fight) -> Fight:
    """Returns the fight as the players see it. Until it starts, that is their own side."""
    started, fight, renamed = bool(whole.round) or whole.ended, whole.clone(), aliases(whole)
    seen = [c for c in fight if not fight.is_unseen(c) and (started or c.side == "party")]
    fight.round, fight.acting = _turn_in_sight(fight, [each for each in seen if not each.part_of])
    fight.combatants, fight.threat = {each.id: each for each in seen}, None
    fight.later_threats = ()
    for who in seen:
        who.name, who.note, who.unseen_killer = renamed.get(who.id, who.name), "", None
    return fight


def _turn_in_sight(fight: Fight, seen: list[Combatant]) -> tuple[int, str]:
    """Returns the round and turn to show. While someone hidden acts, the last turn goes on."""
    if not fight.acting or not fight[fight.acting].hidden:
        return fight.round, fight.acting
    able = [each for each in seen if not each.down] or seen
    if done := [each for each in able if each.finished >= fight.round]:
        return fight.round, done[-1].id
    earlier = [each for each in able if each.finished]
    if earlier and fight.round > 1:
        return fight.round - 1, earlier[-1].id
    return fight.round, able[0].id if able else ""


def _entries_in_sight(log: FightLog) -> Iterator[LogEntry]:
    """Leaves out a foe's numbers, and whatever names someone who was unseen then or is now.

    Of what an unseen foe did, only what became of those in sight is kept: the rest of its lines
    may name its weapons and abilities.
    """
    from tablekeep_rules.engine.fight.history import LogEntry

    fight, in_sight = log.fight, for_players(log.fight)
    shown_as = {fight[who.id].name: who.name for who in in_sight}
    unseen_now = {who.name for who in fight if who.id not in in_sight.combatants}
    with_hp = {fight[who.id].name for who in in_sight if hp_is_known(who)}
    party = {who.name for who in fight if who.side == "party"}
    game = fight.rulebook.game
    armor = game.values[game.soak].brief if game.soak else "armour"
    for entry in log.entries:
        unseen = unseen_now.union(entry.unseen)
        # The longest name comes first, so that "Gnoll B" is never read as "Gnoll".
        everyone = sorted({*shown_as, *unseen} - {""}, key=len, reverse=True)
        names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, everyone)) or '(?!)'})(?!\w)")
        label, *lines = (
            _without_foes_numbers(text, names, party, armor) * _keeps_hp(text, with_hp)
            if unseen.isdisjoint(names.findall(text))
            else _harm_from_the_unseen(text, names, unseen)
            for text in (entry.label, *entry.lines)
        )
        # A label such as "5 damage to 4 combatants" may count some who are unseen.
        if not label or (unseen and _COUNTS.search(label)):
            label = ""
            lines = [line for line in lines if names.match(line) or line.startswith(_UNSEEN)]
        elif entry.lines and not any(lines):
            continue
        label, *lines = (
            names.sub(lambda name: shown_as[name[0]], text) for text in (label, *lines)
        )
        if label or any(lines):
            yield LogEntry(entry.round, label, tuple(filter(None, lines)))


def _victim(text: str, names: re.Pattern[str]) -> str:
    """Returns whom a sentence about an attack or damage is aimed at, or "" if it names no one."""
    if (damage := _DAMAGE.search(text)) and damage[2]:
        return damage[2]
    return str(["", *names.findall(text.partition(": ")[0])][-1])


def _harm_from_the_unseen(text: str, names: re.Pattern[str], unseen: set[str]) -> str:
    """Of a sentence that names someone unseen, keeps only the damage to someone in sight."""
    damage, victim = _DAMAGE.search(text), _victim(text, names)
    in_sight = names.fullmatch(victim) and victim not in unseen
    return f"{_UNSEEN} deals {damage[1]} damage to {victim}." if damage and in_sight else ""


def _without_foes_numbers(text: str, names: re.Pattern[str], party: set[str], armor: str) -> str:
    """Takes out a foe's dice, bonuses, defence and armour, and what it has left to spend."""
    subject, at_a_foe = names.match(text), _victim(text, names) not in party
    if not subject or subject[0] not in party:
        text = _STATES_POOL.sub("", text)
    if at_a_foe:
        text = _DEFENCE.sub("", text)
    by_a_foe = subject and subject[0] not in party
    # With armour the whole sum goes, since the armour is the difference between its two ends.
    if by_a_foe or (at_a_foe and f" − {armor} " in text):
        text = _DICE.sub(r"\1", _SUM.sub(r"\1", text, count=1), count=1)
    return _OWN_SKILL.sub("", text) if by_a_foe else text


def _keeps_hp(text: str, with_hp: set[str]) -> bool:
    """Returns false if the text states the HP of someone who is not among `with_hp`."""
    stated = _STATES_HP.fullmatch(text)
    return not stated or (stated[1] or stated[2]) in with_hp
