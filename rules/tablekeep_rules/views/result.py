"""Makes a draft's result into a card: the dice, one headline, and each creature touched."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed import FinalTotal
from tablekeep_rules.documents.state import BURNED
from tablekeep_rules.engine.commands.clock import PassTime
from tablekeep_rules.engine.commands.timing import Begin
from tablekeep_rules.engine.fight.draft import Draft, Question
from tablekeep_rules.engine.fight.fight import STAND_IN, Combatant
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import effects
from tablekeep_rules.engine.procedures.checks import is_rolled_under
from tablekeep_rules.packs.moments import Moment
from tablekeep_rules.packs.rules import Modifier
from tablekeep_rules.views.draft_summary import LitCell, lit_cell
from tablekeep_rules.views.recovery import changes_in
from tablekeep_rules.wording import capitalised, dotted

_VERDICTS = {
    "": "",
    "hit": "a hit",
    "critical": "a critical hit",
    "miss": "a miss",
    "fumble": "a fumble",
    "pass": "passes",
    "fail": "fails",
}
_GOOD = ("hit", "critical", "pass")


class RolledDie(NamedTuple):
    """One roll. `shown` is the sum of its faces, or the total if that was typed."""

    who: str
    label: str
    sides: int
    shown: int
    is_worst: bool
    is_best: bool


class Touched(NamedTuple):
    """What a result does to one creature. HP go from `before` to `after`, out of `most`."""

    id: str
    name: str
    before: int
    after: int
    most: int
    # Each roll that it made or faced, in words: "a hit, 18 against AC 15".
    verdicts: tuple[str, ...] = ()
    # The conditions that it gained and lost, and its other numbers that moved: "Grit 13 → 12".
    gained: tuple[str, ...] = ()
    ended: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    # The game's word for HP.
    unit: str = "HP"

    @property
    def has_changed(self) -> bool:
        return self.before != self.after or bool(self.gained or self.ended or self.changes)


class Result(NamedTuple):
    """A result is all that a card shows. Only `headline` and `tone` never name anyone."""

    title: str
    dice: list[RolledDie]
    # It is empty until something has happened that is worth a headline.
    headline: str
    tone: str
    moment: Moment | None
    summary: str
    touched: list[Touched]
    quotes: list[Remark]
    working: list[str]
    table: LitCell | None


# A draft never changes, and a group's are each asked about by several cards.
_RESULTS: WeakKeyDictionary[Draft, Result] = WeakKeyDictionary()


def is_eventful(draft: Draft) -> bool:
    """Returns whether a step has more to show than, say, the turn passing."""
    return not isinstance(draft.command, Begin) and bool(draft.remarks or result_of(draft).headline)


def result_of(draft: Draft) -> Result:
    """Returns a draft's result as far as it is certain. No bar moves until the last die."""
    if draft not in _RESULTS:
        _RESULTS[draft] = _result_of(draft)
    return _RESULTS[draft]


def _result_of(draft: Draft) -> Result:
    judged = [each for each in draft.remarks if each.verdict]
    # With several rolls to tell of, each goes beside its creature.
    told = judged or [each for each in draft.remarks if each.kind == "check"]
    touched = _touched(draft, told if len(told) > 1 else [])
    moment = _moment(draft) if draft.complete else None
    headline, tone = _headline(draft, judged, touched)
    summary = _verdict(judged[0]) if len(judged) == 1 and judged[0].number is not None else ""
    # On a sheet no bar shows the damage, so a moment must not crowd it out.
    if moment and (not summary or judged[0].who == STAND_IN):
        summary = headline
    granted = [f"{label} {each}" for (_, label), each in draft.one_offs.items()]
    summary = dotted(summary, *granted)
    rolls = (each for each in draft.questions if each.kind == "roll" and each.answered)
    return Result(
        draft.label,
        [_die(draft, each) for each in rolls],
        _called_out(draft, moment) if moment else headline,
        moment.tone if moment else tone,
        moment,
        capitalised(summary),
        touched,
        [each for each in draft.remarks if each.kind == "quote"],
        _working(draft),
        lit_cell(draft.after.rulebook, draft.lit if draft.complete else None),
    )


def fell_only_the_attacker(draft: Draft) -> bool:
    """Returns whether the card's moment is the fall of whoever struck, as from their own burns."""
    moment, before = _moment(draft) if draft.complete else None, draft.before.combatants
    if not moment or not any(each.kind == "strike" for each in draft.remarks):
        return False
    fallen = [who for who in draft.after if who.down and not before.get(who.id, who).down]
    if [who.id for who in fallen] != [getattr(draft.command, "actor", "")]:
        return False
    return moment.on == "down" or bool(moment.condition and fallen[0].has(moment.condition))


def plain_headline(draft: Draft) -> tuple[str, str]:
    """Returns the headline and tone that a result would have without its moment."""
    judged = [each for each in draft.remarks if each.verdict]
    return _headline(draft, judged, result_of(draft).touched)


def _called_out(draft: Draft, moment: Moment) -> str:
    """Returns a moment's headline, with a count if it befell only some of several targets."""
    if fell_only_the_attacker(draft):
        return f"{moment.headline}: the attacker"
    ids = [each for each in getattr(draft.command, "targets", ()) if each in draft.after.combatants]
    seen = [draft.after[each] for each in ids if not draft.after[each].hidden]
    befallen = sum(each.has(moment.condition) for each in seen) if moment.condition else 0
    is_mixed = 0 < befallen < len(seen)
    return f"{moment.headline}: {befallen} of {len(seen)}" if is_mixed else moment.headline


def _die(draft: Draft, roll: Question) -> RolledDie:
    dice, sides = roll.dice, roll.dice.dice[0].sides
    if isinstance(roll.answer, FinalTotal):
        return RolledDie(roll.who, roll.text, sides, roll.answer.total, False, False)
    shown = roll.answer if isinstance(roll.answer, int) else 0
    if roll.picked is not None:
        shown, dice = roll.picked, sum((each.dice for each in roll.kept), Dice(bonus=dice.bonus))
    total = shown + dice.bonus
    is_worst, is_best = total == dice.lowest, total == dice.highest
    who = draft.before.combatants.get(roll.who) if is_worst or is_best else None
    if who and is_rolled_under(who, roll.text):
        is_worst, is_best = is_best, is_worst
    return RolledDie(roll.who, roll.text, sides, shown, is_worst, is_best)


def _verdict(remark: Remark) -> str:
    roll = "" if remark.number is None else f"{remark.number} {remark.text}".strip()
    supposed = (remark.who, remark.verdict) == (STAND_IN, "hit")
    return ", ".join(
        filter(None, ("taken as a hit" if supposed else _VERDICTS[remark.verdict], roll))
    )


def _touched(draft: Draft, judged: list[Remark]) -> list[Touched]:
    """Returns the targets first, and then any others whom the command changed."""
    before = draft.before.combatants
    after = draft.after.combatants if draft.complete else before
    aimed = [*getattr(draft.command, "targets", ()), *(each.who for each in judged)]
    aimed += [each.who for each in draft.remarks if each.kind == "damage"]
    found = []
    for key in dict.fromkeys(
        [*aimed, *(key for key in after if after[key] is not before.get(key))]
    ):
        if (who := after.get(key)) and not who.is_stand_in:
            verdicts = tuple(_verdict(each) for each in judged if each.who == key)
            each = change_in(before.get(key, who), who, verdicts)
            if each.has_changed or key in aimed or key not in before:
                found.append(each)
    return found


def change_in(was: Combatant, who: Combatant, verdicts: tuple[str, ...]) -> Touched:
    """Returns how one creature differs from what it was."""
    had, has = {each.key for each in was.effects}, {each.key for each in who.effects}
    changes = tuple(
        f"{who.rulebook.game.name_of(key)} {was.amount_of(key)} → {who.amount_of(key)}"
        for key in {**was.changes, **who.changes}
        if was.changes.get(key, 0) != who.changes.get(key, 0) and not key.startswith(BURNED)
    )
    new = (each for each in who.effects if each not in was.effects)
    scarred = (text for each in new for text in effects.scores_moved(was, who, each))
    changes = tuple(dict.fromkeys((*changes, *scarred)))
    return Touched(
        who.id,
        who.name,
        was.hp,
        who.hp,
        who.max_hp,
        verdicts,
        tuple(effects.name_of(who, each) for each in who.effects if each.key not in had),
        tuple(effects.name_of(was, each) for each in was.effects if each.key not in has),
        changes,
        who.rulebook.game.name_of("hp"),
    )


def numbers_moved(was: Combatant, who: Combatant) -> list[str]:
    """Returns the numbers on the sheet that a newly used ability has moved: "Strength 6 → 16"."""
    had, game = {each.key for each in was.effects}, who.rulebook.game
    gained = (who.rulebook.entries.get(each.entry) for each in who.effects if each.key not in had)
    rules = (rule for each in gained if each and each.kind != "condition" for rule in each.effect)
    targets = dict.fromkeys(rule.target for rule in rules if isinstance(rule, Modifier))
    return [
        f"{spec.name} {was.number(key)} → {who.number(key)}"
        for key in targets
        if (spec := game.values.get(key)) and spec.role in ("sheet", "score")
        if was.number(key) != who.number(key)
    ]


def _moment(draft: Draft) -> Moment | None:
    happened: set[str] = {each.verdict for each in draft.remarks if each.verdict}
    procedures = {each.text for each in draft.remarks if each.kind == "procedure"}
    conditions: set[str] = set()
    for who in draft.after:
        was = draft.before.combatants.get(who.id, who)
        if was is not who and not who.is_stand_in:
            had = {each.key for each in was.effects}
            conditions.update(each.entry for each in who.effects if each.key not in had)
            happened.update(["down"] * (who.down and not (was.down or who.is_out)))
            happened.update(["merge"] * bool(who.part_of and not was.part_of))
    moments = [
        each
        for each in draft.after.rulebook.game.moments.values()
        if each.on in happened
        or each.procedure in procedures
        or each.condition in conditions - {""}
    ]
    return max(moments, key=lambda each: each.rank, default=None)


def _headline(draft: Draft, judged: list[Remark], touched: list[Touched]) -> tuple[str, str]:
    """Returns the plainest thing to call out, and its tone."""
    strikes = [each for each in judged if each.kind == "strike"]
    blows = [each for each in draft.remarks if each.kind == "damage"]
    hits = sum(each.verdict in _GOOD for each in strikes)
    if not (draft.complete or any(each.number is not None for each in judged)):
        return "", ""
    if strikes and not hits and not blows:
        return "Miss", "muted"
    if len({each.who for each in strikes}) > 1:
        return f"{hits} of {len(strikes)} hit", "accent"
    checks = [each.verdict for each in judged if each.kind == "check"]
    if checks[1:] and blows and not any(each.number for each in blows):
        return f"{checks.count('pass')} of {len(checks)} pass", "accent"
    if blows:
        victim = next((each.who for each in strikes), blows[0].who)
        victim = victim if any(each.who == victim for each in blows) else blows[0].who
        dealt = sum(each.number or 0 for each in blows if each.who == victim)
        if strikes and victim == STAND_IN and strikes[0].number is not None:
            return f"{strikes[0].number} to hit, {dealt} damage", "accent"
        if hits and strikes[0].number is not None:
            return f"Hit for {dealt}", "accent"
        if strikes or len({each.who for each in blows}) == 1:
            return f"{dealt} damage", "accent"
        return f"Damage to {len({each.who for each in blows})} targets", "accent"
    if strikes:
        supposed = strikes[-1].who == STAND_IN and strikes[-1].number is not None
        return f"{strikes[-1].number} to hit" if supposed else "Hit", "accent"
    passes = sum(each.verdict in _GOOD for each in judged)
    if len(judged) > 1:
        return f"{passes} of {len(judged)} pass", "good" if passes else "danger"
    if judged:
        return ("Success", "good") if passes else ("Failure", "danger")
    if moved := {each.after - each.before for each in touched} - {0}:
        amount = f" {abs(min(moved))}" * (len(moved) == 1)
        lost = f"Lost{amount} {touched[0].unit}"
        return (f"Healed{amount}", "good") if min(moved) > 0 else (lost, "accent")
    totals = [each.number for each in draft.remarks if each.kind == "check"]
    gained = [name for each in touched for name in each.gained]
    return (str(totals[0]) if len(totals) == 1 else next(iter(gained), "")), "accent"


def _working(draft: Draft) -> list[str]:
    """Returns the log's lines. Hours of healing would fill the page, so they are summed up."""
    if isinstance(draft.command, PassTime):
        return [f"{e.name}: {', '.join(e.changes)}" for e in changes_in(draft) if e.changes]
    return draft.lines
