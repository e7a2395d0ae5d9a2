"""Sorts and labels a draft's questions for showing."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed import FinalTotal
from tablekeep_rules.engine.commands import Attack
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight.draft import Answer, Draft, Question
from tablekeep_rules.engine.fight.fight import STAND_IN, STAND_INS
from tablekeep_rules.engine.procedures.checks import PASSES
from tablekeep_rules.engine.procedures.interpreter import HITS
from tablekeep_rules.engine.procedures.turns import initiative_group
from tablekeep_rules.wording import capitalised, ordinal

# The most points that may lie between a near miss and a hit.
_NEAR = 5
# The most creatures whose verdicts and points are all on show without being asked for.
_FEW = 3


def is_ruling(question: Question) -> bool:
    """Returns whether the question is a result that stands unless the GM changes it."""
    return question.text == HITS or (question.kind == "number" and question.most is None)


def needs_choosing(question: Question) -> bool:
    """Returns whether it is a choice that is worth a box: one that is needed or has options."""
    return question.kind in ("choice", "pick") and (question.needed or len(question.options) > 1)


def as_typed(roll: Question, *, as_total: bool = False) -> str:
    """Returns the text for a roll's box when its answer was not typed there."""
    if isinstance(roll.answer, FinalTotal):
        return f"={roll.answer.total}"
    known = roll.answer if roll.answered else None
    return str(known + roll.dice.bonus * as_total) if isinstance(known, int) else ""


def dice_to_throw(roll: Question) -> str:
    """Names a roll's dice or, if some of them stay as they fell, only the others."""
    return f"{Dice(roll.dice.dice)} more" if roll.kept else str(roll.dice)


def in_a_crowd(questions: list[Question]) -> list[Question]:
    """Returns the verdicts and the points to spend, if they concern too many to show at once."""
    found = [
        each
        for each in questions
        if each.most is not None or (each.kind == "confirm" and each.text.endswith(f" {PASSES}"))
    ]
    return found if len({each.who for each in found}) > _FEW else []


def behind_a_choice(draft: Draft) -> list[Question]:
    """Returns the points to spend, if the room is needed for choosing whom the result affects."""
    is_picking = any(each.kind == "pick" and each.needed for each in draft.questions)
    return [each for each in draft.questions if each.most is not None and is_picking]


def states_of(draft: Draft, pick: Question) -> dict[str, str]:
    """Returns by id the HP of the friends to pick from, if any of them is hurt."""
    everyone = draft.before.combatants
    among = [everyone[key] for key in pick.options if pick.kind == "pick" and key in everyone]
    sides = {each.side for each in among} | {draft.after[pick.who].side} if among else set()
    real = [each for each in among if not each.is_stand_in]
    if len(sides) > 1 or not any(each.wounds for each in real):
        return {}
    return {each.id: f"{each.hp}/{each.max_hp}" for each in real}


def supposed_hits(draft: Draft) -> list[Question]:
    """Returns the attacks that are assumed to hit, since their target is not in the app."""
    return [e for e in draft.questions if (e.text, e.who) == (HITS, STAND_IN) and e.answer]


def is_gms_call(question: Question) -> bool:
    """Returns whether it asks if a stand-in is hit, which only the GM can say."""
    return question.text == HITS and question.who in STAND_INS


def miss_labels(draft: Draft, verdicts: list[Question]) -> dict[str, str]:
    """Labels, by key, the button that calls each of those blows a miss."""
    blows = list(filter(is_gms_call, verdicts))
    if isinstance(draft.command, Attacked):
        return {e.key: "My counter misses" if e.who == STAND_IN else "Miss" for e in blows}
    return {e.key: f"Miss {nth}" if blows[1:] else "Miss" for nth, e in enumerate(blows, 1)}


def likeliest_miss(draft: Draft) -> Question | None:
    """Returns the supposed hit with the lowest total, or the last of those that tie."""

    def total(hit: Question) -> int:
        later = draft.remarks[hit.after_remark :]
        return next((each.number or 0 for each in later if each.kind == "strike"), 0)

    return min(reversed(supposed_hits(draft)), key=total, default=None)


def past_armor(draft: Draft) -> dict[str, str]:
    """Labels, by key, each blow on a paper foe whose armour decides how much the player heals."""
    game = draft.before.rulebook.game
    if not (armor := game.values.get(game.soak)):
        return {}
    numbers = [each for each in draft.questions if each.kind == "number"]
    heals = any(each.text == "healing" and each.who != STAND_IN for each in numbers)
    blows = [each for each in numbers if (each.text, each.who) == ("damage", STAND_IN)]
    is_attack = bool(supposed_hits(draft))
    label = f"Damage past its {armor.brief}"
    return {e.key: label for e in blows if is_attack and (heals or e.key in draft.answers)}


def needs_a_look(draft: Draft) -> bool:
    """Returns whether the draft has anything to ask or offer before it is applied."""
    return not all(map(is_ruling, draft.questions))


def in_sight(draft: Draft) -> list[Question]:
    """Returns the questions that are certain, and the rolls that go together with the next."""
    if draft.complete:
        return draft.questions
    first = draft.open[0]
    together, waiting = [], set[str]()
    for each in draft.all_questions[len(draft.questions) :]:
        if each.text == HITS and each.kind == "confirm":
            # A hit brings its own dice, which would take the place of any that were shown.
            break
        alike = each.text == first.text and each.who not in waiting
        goes_with = each.after_line == first.after_line or alike
        is_next_attack = (
            each.kind == "roll" and each.who == first.who and each.target != first.target
        )
        goes_with = goes_with and not (is_next_attack and each.target and first.target)
        if each.kind in ("roll", "choice") and each.text != "Damage" and goes_with:
            together.append(each)
        elif each.kind == "roll" and each.open and each.who != first.who:
            # Whether this creature makes a later roll may rest on this one.
            waiting.add(each.who)
    return draft.questions + together * (first.kind == "roll")


def raised_by_the_dice(draft: Draft) -> list[Question]:
    """Returns the unanswered reactions and choices that follow from the last roll."""
    later = takewhile(lambda each: each.kind != "roll", reversed(draft.questions))
    return [e for e in later if not e.answered and (e.kind == "offer" or len(e.options) > 1)]


def untaken_offer(draft: Draft, who: str, name: str) -> str:
    """Returns the key of the first offer of someone's reaction that is not taken, or ""."""
    offers = (each for each in draft.offers if (each.who, each.text) == (who, name))
    return next((each.key for each in offers if not each.answer), "")


class SecondChance(NamedTuple):
    """A named way to answer a step differently."""

    name: str
    step: Draft
    answers: dict[str, Answer]
    target: str = ""


def second_chances(step: Draft) -> list[SecondChance]:
    """Returns the declined reactions, and the points that would turn a near miss or a failure."""
    found = []
    for each in step.questions:
        whose = name_in(step, each)
        if each.kind == "offer" and not each.answer and not _replaces_a_pass(step, each):
            target = reaction_target(step, each)
            found.append(SecondChance(f"{whose}: {each.text}", step, {each.key: True}, target))
        elif each.most and not each.answer and (points := _points_to_hit(step, each)):
            found.append(SecondChance(f"{whose}: {points} {each.text}", step, {each.key: points}))
    return found


def _replaces_a_pass(step: Draft, offer: Question) -> bool:
    """Returns whether an offer stands in for its taker's check, which was passed without it."""
    verdict = f"{name_in(step, offer)} {PASSES}"

    def results(draft: Draft) -> list[object]:
        return [each.answer for each in draft.all_questions if each.text == verdict]

    rolled = results(step)
    return bool(rolled) and all(rolled) and not results(step.answering({offer.key: True}))


def _points_to_hit(step: Draft, spending: Question) -> int:
    """Returns the fewest points that give a success, with any dice that they buy at average."""
    verdicts = (HITS, f"{name_in(step, spending)} {PASSES}")

    def misses(draft: Draft) -> int:
        return sum(each.text in verdicts and not each.answer for each in draft.all_questions)

    missed = misses(step)
    amounts = range(1, min(spending.most or 0, _NEAR) + 1) if missed else ()
    return next((n for n in amounts if misses(step.answering({spending.key: n})) < missed), 0)


def name_in(draft: Draft, question: Question) -> str:
    """Returns the name of whomever a question concerns, even if they are joining or leaving."""
    who = draft.after.combatants.get(question.who) or draft.before[question.who]
    return who.name


def labels(draft: Draft, questions: list[Question]) -> dict[str, str]:
    """Returns each question's label by key. It names whom it concerns, unless that is plain."""
    actor = getattr(draft.command, "actor", None)
    asked = Counter(text for text, _ in {(each.text, each.who) for each in questions})
    found = {}
    for each in questions:
        name, text = name_in(draft, each), capitalised(each.text)
        plain = asked[each.text] == 1 and (each.who == actor or each.kind == "confirm")
        named = name in text or (plain and each.kind != "offer")
        found[each.key] = text if named else f"{name}: {text}"
    alike = Counter(found.values())
    has_several_targets = len(getattr(draft.command, "targets", ())) > 1
    for each in questions:
        if has_several_targets if each.kind == "roll" else alike[found[each.key]] > 1:
            found[each.key] = f"{found[each.key]} {reaction_target(draft, each)}".strip()
    if not has_several_targets:
        for key, nth in _strike_numbers(draft).items():
            if key in found:
                found[key] = f"{ordinal(nth)}: {found[key]}"
    return found


def _strike_numbers(draft: Draft) -> dict[str, int]:
    """Returns which strike each amount to spend is for, by key, in an attack of several."""
    rolls = [each for each in draft.all_questions if each.kind == "roll" and each.target]
    opening = [each for each in rolls if (each.who, each.text) == (rolls[0].who, rolls[0].text)]
    found, nth = {}, 0
    for each in draft.all_questions if opening[1:] and isinstance(draft.command, Attack) else ():
        nth += each in opening
        if each.most is not None and nth:
            found[each.key] = nth
    return found


def reaction_target(draft: Draft, offer: Question) -> str:
    """Says whom a reaction is for or against, unless that is only its owner."""
    everyone = draft.after.combatants
    if offer.target in (offer.who, STAND_IN) or not {offer.target, offer.who} <= everyone.keys():
        return ""
    other = everyone[offer.target]
    return f"{'for' if other.side == everyone[offer.who].side else 'against'} {other.name}"


def lines_expected(draft: Draft) -> int:
    """Returns how many lines a result needs: one a creature, and some for text and reactions."""
    targets, others, steps, riders = (
        getattr(draft.command, each, ()) for each in ("targets", "others", "steps", "riders")
    )
    return max(len(targets), 1) + len((*others, *steps[1:])) * 3 // 2 + 3 + bool(riders)


def caption(draft: Draft, roll: Question, label: str) -> str:
    """Returns the label over a die box, which does not name an attack's only target."""
    return roll.text if getattr(draft.command, "targets", ()) == (roll.who,) else label


def rollers(draft: Draft, roll: Question) -> str:
    """Names those who share an initiative roll."""
    who = draft.after[roll.who]
    group = [each for each in draft.after if initiative_group(each) == initiative_group(who)]
    if len(group) == 1:
        return who.name
    if all(each.player == who.player != "" for each in group):
        return f"{who.player} ×{len(group)}"
    alike = all(each.group == who.group != "" for each in group)
    return f"{who.profile.source.name} ×{len(group)}" if alike else f"The {who.side}"
