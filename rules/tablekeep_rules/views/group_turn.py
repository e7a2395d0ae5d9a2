"""Words a group's turn: a line for each attack, and one headline."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.fight.draft import Draft, JoinedDraft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.group_turn import GroupTurn, group_acting
from tablekeep_rules.engine.procedures.plan import weapons_of
from tablekeep_rules.views.result import Result, fell_only_the_attacker, plain_headline, result_of
from tablekeep_rules.views.turn import usual_intent
from tablekeep_rules.wording import counted, first_few


class AttackLine(NamedTuple):
    """What one attack of a group's shows. `id` is its place among them."""

    id: int
    attacker: str
    target: str
    # The sides of its first die, and what that showed.
    die: tuple[int, int] | None = None
    outcome: str = ""
    tone: str = "muted"
    # What it did to whoever was hurt: "4 → 2", or a condition.
    harm: str = ""
    felled: bool = False
    # A reaction that is on offer, a condition that it gave, or that there is something to read.
    remark: str = ""


def group_turn(fight: Fight, weapon: str) -> GroupTurn | None:
    """Returns the turn of the group that is acting. Those who have `weapon` attack with it."""
    members = group_acting(fight)
    weapons = {
        who.id: usual_intent(fight, who, weapon * bool(who.group), ()).key for who in members
    }
    return GroupTurn(fight, weapons) if members else None


def group_name(members: list[Combatant]) -> str:
    return f"{members[0].player or members[0].profile.source.name} ×{len(members)}"


def attack_lines(turn: GroupTurn) -> list[AttackLine]:
    lines = [_attack_line(turn, place) for place in range(len(turn.lines))]
    armed = [(turn.fight[each.actor], each.weapon) for each in turn.lines]
    if len({weapon for who, weapon in armed if weapon and who.group}) < 2:
        return lines
    return [
        line._replace(attacker=f"{line.attacker} {attack_names(who).get(weapon, '')}".strip())
        for line, (who, weapon) in zip(lines, armed, strict=True)
    ]


def attack_names(who: Combatant) -> dict[str, str]:
    """Returns by key the attacks that could take one of its actions."""
    return {each.key: each.name for each in weapons_of(who) if each.rule.own_die is None}


def _attack_line(turn: GroupTurn, place: int) -> AttackLine:
    fight, line = turn.fight, turn.lines[place]
    who, draft = fight[line.actor], line.draft
    name = who.name.removeprefix(f"{who.profile.source.name} ")
    whom = f"All {len(line.targets)}" if line.targets[1:] else names(fight, line.targets)
    shown = AttackLine(place, name, whom or "No attack")
    if not (draft or line.answers):
        return shown
    result = result_of(turn.draft_of(place))
    shown = shown._replace(
        die=next(((e.sides, e.shown) for e in result.dice if not line.targets[1:]), None)
    )
    if not draft:
        # Its dice are kept, but what comes of them rests on an earlier line.
        return shown._replace(outcome="Waiting" * bool(shown.die))
    offers = [each.text if each.answer else f"{each.text}?" for each in draft.offers]
    suffered = [
        name for each in result.touched if not draft.after[each.id].down for name in each.gained
    ]
    told = dict.fromkeys(offers or suffered * (len(line.targets) == 1))
    # The outcome stands beside the target's name, and so would be read as theirs.
    is_own = fell_only_the_attacker(draft)
    outcome, tone = plain_headline(draft) if is_own else (result.headline, result.tone)
    shown = shown._replace(
        outcome=outcome,
        tone=tone,
        remark=", ".join(told) or "More to read" * bool(result.quotes),
    )
    if line.targets[1:]:
        hurt = sum(each.before != each.after for each in result.touched)
        if saves := _saves([draft]):
            shown = shown._replace(outcome=f"{saves.count('pass')} of {len(saves)} saved")
        return shown._replace(harm=f"{hurt} hurt" * bool(hurt))
    for each in result.touched:
        if each.before != each.after:
            felled = draft.after[each.id].down
            harm = f"{each.before} → {each.after}".replace("-", "−")
            harm = each.gained[-1] if felled and each.gained else harm
            if harm == shown.outcome:
                dealt = (
                    e.number or 0 for e in draft.remarks if e.kind == "damage" and e.who == each.id
                )
                shown = shown._replace(outcome=f"{sum(dealt)} damage")
            whose = "" if each.id in line.targets else f"{each.name} "
            return shown._replace(harm=whose + harm, felled=felled)
    return shown


def _saves(drafts: Sequence[Draft]) -> list[str]:
    """Returns the verdict on each check that an attack's targets made."""
    return [
        each.verdict
        for draft in drafts
        for each in draft.remarks
        if each.verdict in ("pass", "fail") and each.who in getattr(draft.command, "targets", ())
    ]


def group_headline(drafts: Sequence[Draft]) -> tuple[str, str]:
    """Returns how many hit and how many fell, as far as the dice are in, and the tone for it."""
    if not drafts:
        return "", ""
    verdicts = [each.verdict for draft in drafts for each in draft.remarks]
    hits = verdicts.count("hit") + verdicts.count("critical")
    before = drafts[0].before.combatants
    fallen = sum(who.down and not before.get(who.id, who).down for who in drafts[-1].after)
    headline = counted(hits, "hit") if hits else "No hits"
    if not hits and (failed := _saves(drafts).count("fail")):
        hits, headline = failed, counted(failed, "failed save")
    if fallen:
        return f"{headline}, {fallen} down", "danger"
    return headline, "accent" if hits else "muted"


def _named(fallen: list[Combatant]) -> str:
    """Names the party's fallen. Foes are counted, since the players may know other letters."""
    seen = [who for who in fallen if not who.hidden]
    party = [who.name for who in seen if who.side == "party"]
    others = [counted(len(seen) - len(party), "foe")] * (len(seen) > len(party))
    return ", ".join((*first_few(party, 4, "{} more"), *others)) or "someone unseen"


def summed_up(draft: Draft) -> Result:
    """Returns a draft's result, which for a group's turn tells of all its attacks together."""
    result = result_of(draft)
    if not isinstance(draft, JoinedDraft):
        return result
    actors = dict.fromkeys(getattr(each.command, "actor", "") for each in draft.parts)
    title = group_name([draft.before[each] for each in actors])
    moments, known = Counter[str](), draft.after.rulebook.game.moments.values()
    victims: dict[str, list[Combatant]] = {}
    for part in draft.parts:
        # A death outranks the critical hit that dealt it, but both are told.
        verdicts = {each.verdict for each in part.remarks if each.verdict}
        moment, before = result_of(part).moment, part.before.combatants
        found = [*(each for each in known if each.on in verdicts), moment]
        if moment and (moment.condition or moment.on == "down"):
            fallen = (who for who in part.after if who.down and not before.get(who.id, who).down)
            victims.setdefault(moment.headline, []).extend(fallen)
        moments.update(list(dict.fromkeys(each.headline for each in found if each)))
    told = (
        f"{name}: {_named(victims[name])}" if victims.get(name) else name + f" ×{n}" * (n > 1)
        for name, n in moments.items()
    )
    headline, tone = group_headline(draft.parts)
    return result._replace(
        title=title,
        dice=[],
        headline=headline,
        tone=tone,
        summary=" · ".join((title, *told)),
        touched=[each._replace(verdicts=()) for each in result.touched if each.has_changed],
    )
