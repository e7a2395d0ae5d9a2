"""Picks out of a result the one number that a player calls across the table."""

from __future__ import annotations

from itertools import compress
from typing import NamedTuple

from tablekeep_rules.dice.kept import lying, together
from tablekeep_rules.dice.typed import Thrown
from tablekeep_rules.engine.commands import AddEffect
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import STAND_IN, STAND_INS
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.views.attacked import why_defenceless
from tablekeep_rules.views.result import Result, RolledDie, numbers_moved, result_of
from tablekeep_rules.views.status import chips_of, what_it_does
from tablekeep_rules.wording import capitalised, dotted, in_words

_TO_HIT, _TAKEN = "to hit", "damage taken"
MOST_TILES = 5


class ResultCallout(NamedTuple):
    """A result as one player sees it. `brief` is its line in the history of rolls."""

    title: str
    total: str = ""
    dice: tuple[RolledDie, ...] = ()
    # What the total is, such as "to hit" or "against 19".
    meaning: str = ""
    headline: str = ""
    tone: str = "accent"
    # What has changed on the sheet.
    detail: str = ""
    brief: str = ""
    # What the GM must be told of the creatures on paper.
    for_the_gm: tuple[str, ...] = ()
    # Those of the dice that make up the total, and what is added to them.
    counted: tuple[RolledDie, ...] = ()
    bonus: int = 0
    # The other dice, and what came off the damage.
    working: str = ""


def callout_of(draft: Draft, me: str, title: str = "") -> ResultCallout:
    result = result_of(draft)
    title = title or draft.label.removeprefix(f"{draft.before[me].name}: ")
    dice = tuple(each for each in result.dice if each.who == me)
    call = ResultCallout(
        title, dice=dice, tone=result.tone, detail=_changes(draft, result, me, title)
    )
    if isinstance(draft.command, AddEffect) and not draft.command.effect.entry:
        call = call._replace(for_the_gm=(what_it_does(draft.command.effect, draft.after.rulebook),))
    else:
        call = call._replace(for_the_gm=_on_others(draft))
    besides: list[str] = []
    if isinstance(draft.command, Attacked):
        call = call._replace(title="Attacked" if draft.command.victim == me else "Ally attacked")
        call = _defending(call, draft, me)
    else:
        call = _acting(call, draft, result, me)
        besides = _besides(call, draft, me)
    if besides and not call.headline:
        call = call._replace(headline=besides.pop(0))
    call = call._replace(for_the_gm=(*[f"{capitalised(e)}." for e in besides], *call.for_the_gm))
    call = _with_arithmetic(call, draft, me)
    if moment := result.moment:
        headline = dotted(moment.headline, call.headline)
        call = call._replace(headline=headline, tone=moment.tone)
    said = f"{call.total} {call.meaning}".strip(), call.headline, *besides
    return call._replace(brief=", ".join(filter(None, said)))


def _with_arithmetic(call: ResultCallout, draft: Draft, me: str) -> ResultCallout:
    """Parts the dice that make up the total from those that came of it."""
    rolls = [e for e in draft.questions if e.kind == "roll" and e.answered and e.who == me]
    judged = [n for n, each in enumerate(draft.remarks) if each.verdict and each.number is not None]
    counts = [
        not judged or (each.after_remark <= judged[-1] and each.text != "Damage") for each in rolls
    ]
    # What follows from one strike, such as a crit die, is no part of the next one's total.
    began = 0
    for nth, each in enumerate(rolls if call.meaning == _TO_HIT else ()):
        began = each.after_remark if each.text == rolls[0].text else began
        counts[nth] &= not any(e.kind == "strike" for e in draft.remarks[began : each.after_remark])
    if further := _further(draft, "strike", me) + _further(draft, "damage", me):
        ends = [n for n, e in enumerate(draft.remarks) if e.kind == "strike" and e not in further]
        dealt = [n for n, e in enumerate(draft.remarks) if e.kind == "damage" and e not in further]
        last = max(ends if call.meaning == _TO_HIT else dealt, default=0)
        counts = [c and e.after_remark <= last for c, e in zip(counts, rolls, strict=True)]
    if isinstance(draft.command, Attacked) and call.meaning == _TAKEN:
        counts = [False] * len(rolls)
    counted = tuple(compress(call.dice, counts))
    bonus = sum(each.dice.bonus for each in compress(rolls, counts))
    shown = sum(each.shown for each in counted)
    # An attack's bonuses are added by its steps, and are no part of the dice that it asks for.
    is_rerolled = len({each.label for each in counted}) < len(counted)
    if call.meaning == _TO_HIT and counted and call.total.isdigit() and not is_rerolled:
        bonus = int(call.total) - shown
    adds_up = call.total == str(shown + bonus)
    working = [draft.command.working] if isinstance(draft.command, Attacked) else []
    is_attacked = isinstance(draft.command, Attacked) and draft.command.victim == me
    if is_attacked and (reason := why_defenceless(draft.before[me])):
        working.append(f"{reason}: no defence roll")
    # The GM's total is worth repeating where the player has rolled nothing against it.
    blows = [e for e in _of(draft, "strike") if e.who == me and e.number is not None and e.text]
    working += [] if counted else [f"{each.number} {each.text}" for each in blows]
    sums = [each.sum_text for each in _of(draft, "damage") if each.source == me and each.sum_text]
    for roll, die, is_counted in zip(rolls, call.dice, counts, strict=True):
        summed = f"Damage: {sums.pop(0)}" if roll.text == "Damage" and sums else ""
        if not is_counted:
            working.append(summed or f"{die.label} {roll.dice.short}: rolled {die.shown}")
    working += [each.text for each in _of(draft, "damage")]
    tiles: list[RolledDie] = []
    lies = 0
    for roll, die in zip(compress(rolls, counts), counted, strict=True):
        table = [*roll.kept, *lying(roll.dice, roll.answer)]
        whole = together(sum((each.dice for each in roll.kept), roll.dice), table)
        faces = whole.faces if isinstance(whole, Thrown) and roll.picked is None else ()
        lies += sum(each.shown for each in roll.kept if faces)
        tiles += [RolledDie(die.who, die.label, n, face, False, False) for n, face in faces] or [
            die
        ]
    if len(tiles) <= MOST_TILES:
        counted, bonus = tuple(tiles), bonus - lies
    return call._replace(counted=counted, bonus=bonus * adds_up, working=dotted(*working))


def _changes(draft: Draft, result: Result, me: str, title: str) -> str:
    told: list[str] = []
    for each in result.touched:
        whose = "" if each.id == me else f"{each.name} "
        if each.before != each.after:
            told.append(f"{whose}{each.before} → {each.after} {each.unit}")
        chips = chips_of(draft.after, draft.after[each.id]) if each.gained else []
        worked = {chip.name: f" ({chip.worked})" for chip in chips if chip.worked}
        was = draft.before.combatants.get(each.id)
        moved = numbers_moved(was, draft.after[each.id]) if was and each.gained else []
        # The title need not be said again, unless there is more to say of it.
        gained = [name for name in each.gained if name != title or name in worked or whose]
        told += [whose + text + worked.get(text, "") for text in (*each.changes, *gained, *moved)]
    return " · ".join(told or _yet_to_count(draft, me))


def _yet_to_count(draft: Draft, me: str) -> list[str]:
    """Says why a turn has ended without shortening an effect: it was gained in that turn."""
    if not draft.complete or me not in draft.after.combatants:
        return []
    fresh = {each.key for each in draft.before[me].effects if each.fresh}
    chips = (e for e in chips_of(draft.after, draft.after[me]) if not e.effect.fresh)
    return [f"{e.name} counts from the next turn" for e in chips if e.effect.key in fresh]


def _on_others(draft: Draft) -> tuple[str, ...]:
    told = []
    for who in draft.after if draft.complete else ():
        if who.is_stand_in and not who.down and not draft.after.ended:
            was = draft.before.combatants.get(who.id, who)
            had, has = ({e.key: e.power for e in each.effects} for each in (was, who))
            told += [
                f"{who.name.capitalize()}: {chip.name}, {chip.ends}."
                for chip in chips_of(draft.after, who)
                if had.get(chip.effect.key) != chip.effect.power
            ]
            ended = (chip for chip in chips_of(draft.before, was) if chip.effect.key not in has)
            told += [f"{who.name.capitalize()}: {chip.name} ends." for chip in ended]
    return tuple(told)


def _of(draft: Draft, kind: str) -> list[Remark]:
    return [each for each in draft.remarks if each.kind == kind]


def _listed(remarks: list[Remark], between: str = " · ") -> str:
    return between.join(str(each.number) for each in remarks if each.number is not None)


def _causes(blows: list[Remark], title: str) -> str:
    """Names what dealt the damage, where the title does not, as at the end of a turn."""
    return dotted(*dict.fromkeys(each.cause for each in blows if each.cause not in title))


def _further(draft: Draft, kind: str, me: str) -> list[Remark]:
    """Returns the strikes or blows that go on from the paper target to someone else on paper."""
    own = [e for e in draft.remarks if e.kind in ("strike", "damage") and e.source == me]
    if isinstance(draft.command, Attacked) or all(each.who != STAND_IN for each in own):
        return []
    return [e for e in own if e.kind == kind and e.who in STAND_INS and e.who != STAND_IN]


def _besides(call: ResultCallout, draft: Draft, me: str) -> list[str]:
    """Says each number for the GM that is not the total: a further attack, a splash or a cure."""
    told = [
        f"{each.number} to hit {draft.after[each.who].name}"
        for each in _further(draft, "strike", me)
        if each.number is not None
    ]
    blows = _further(draft, "damage", me)
    told += [f"{each.number} damage to {draft.after[each.who].name}" for each in blows]
    healed = list(_healings(draft).items())[call.meaning.startswith("healing") :]
    return told + [
        f"{sum(amounts)} healing for {draft.after[who].name}"
        for who, amounts in healed
        if who in STAND_INS
    ]


def _healings(draft: Draft) -> dict[str, list[int]]:
    """Returns the amounts that each creature is healed by."""
    found: dict[str, list[int]] = {}
    for each in draft.questions:
        if (each.kind, each.text) == ("number", "healing") and isinstance(each.answer, int):
            found.setdefault(each.who, []).append(each.answer)
    return found


def _acting(call: ResultCallout, draft: Draft, result: Result, me: str) -> ResultCallout:
    strikes = [each for each in _of(draft, "strike") if each.source == me]
    strikes = [each for each in strikes if each not in _further(draft, "strike", me)]
    further = _further(draft, "damage", me)
    blows = [each for each in _of(draft, "damage") if each.who != me and each not in further]
    checks = [each for each in _of(draft, "check") if each.who == me]
    # A die that follows from a check, as for an injury, is no part of its total.
    checks = [each for each in checks if each.verdict] or checks
    missed = "Miss" * bool(strikes and not any(e.verdict in ("hit", "critical") for e in strikes))
    if to_hit := _listed(strikes):
        damage = f"{_listed(blows, ' + ')} damage" if blows else missed
        return call._replace(total=to_hit, meaning=_TO_HIT, headline=damage)
    if blows:
        whom = in_words(list(dict.fromkeys(draft.after[each.who].name for each in blows)))
        cause = _causes(blows, call.title) if all(each.cause for each in blows) else ""
        meaning = f"damage to {whom}" if cause else "damage"
        return call._replace(total=_listed(blows), meaning=meaning, headline=cause, tone="accent")
    if total := _listed(checks):
        verdict = {"pass": "Success", "fail": "Failure"}.get(checks[0].verdict, "")
        return call._replace(total=total, meaning=checks[0].text, headline=verdict)
    if healed := _healings(draft):
        who, amounts = next(iter(healed.items()))
        whom = " for someone else" * (who in STAND_INS)
        return call._replace(total=str(sum(amounts)), meaning=f"healing{whom}", tone="good")
    if taken := _of(draft, "damage"):
        cause = _causes(taken, call.title)
        return call._replace(total=_listed(taken), meaning=_TAKEN, headline=cause, tone="danger")
    rolled = [e for e in draft.questions if e.kind == "roll" and e.answered and e.who == me]
    total = str(call.dice[-1].shown + rolled[-1].dice.bonus) if rolled and draft.complete else ""
    if result.headline == call.title and call.detail and not result.moment:
        return call._replace(total=total, headline=call.detail, detail="")
    return call._replace(total=total, headline="" if result.moment else result.headline)


def _defending(call: ResultCallout, draft: Draft, me: str) -> ResultCallout:
    blows = _of(draft, "damage")
    taken = sum(each.number or 0 for each in blows if each.who == me)
    friend = [each for each in blows if each.who != me and draft.after[each.who].side == "party"]
    back = [each for each in blows if draft.after[each.who].side == "foes"]
    strike = next(iter(_of(draft, "strike")), None)
    hit = len(blows) > len(back) or bool(strike and strike.verdict == "hit" and draft.open)
    told = [f"Your ally takes {_listed(friend, ' + ')}"] if friend else []
    told += [f"{_listed(back, ' + ')} damage back"] if back else []
    was, now = draft.before[me], draft.after[me]
    if draft.complete and taken >= was.hp and now.number("stays_standing"):
        told.insert(0, f"{was.hp - now.hp} HP lost")
    call = call._replace(tone="danger" if taken else "good")
    verdict = "Miss" if strike and strike.verdict == "miss" else "No harm"
    if strike and strike.who == me and call.dice and strike.number is not None:
        first = next(e for e in draft.questions if e.kind == "roll" and e.who == me)
        if first.after_remark <= draft.remarks.index(strike):
            headline = " · ".join((f"Hit for {taken}" if hit else verdict, *told))
            total, meaning = strike.text.rpartition(" ")[2], f"against {strike.number}"
            return call._replace(total=total, meaning=meaning, headline=headline)
    if not draft.complete:
        return call
    if taken or (hit and not friend):
        return call._replace(total=str(taken), meaning=_TAKEN, headline=" · ".join(told))
    return call._replace(headline=" · ".join(told if friend else (verdict, *told)))
