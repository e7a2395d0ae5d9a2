"""Tries a command on a copy of the fight, with the answers given so far.

Whatever the table has not answered yet gets a provisional answer and is listed as open. The window
asks, and the command runs again from the start. Typed dice, reactions and second thoughts all
fall out of that: they are only more answers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tablekeep_rules.dice.kept import Lying, fitted, lying, picks_from, together
from tablekeep_rules.dice.one_off import OneOff, OneOffs
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed import FinalTotal, WorkedBack, thrown
from tablekeep_rules.engine.answers import Answers, Offer
from tablekeep_rules.engine.commands import Command
from tablekeep_rules.engine.creature.explained import Shown
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.resolver import Resolver

Answer = int | FinalTotal | bool | str | tuple[str, ...] | OneOff
_NONE = OneOff()
# After a roll's key, this names the dice that stay. With more after it, it names the others.
_KEPT = "|kept"


@dataclass(frozen=True)
class Question:
    """A question is something that the table is asked.

    A roll takes an int or a final total, a number an int, an offer or a confirm a bool, a choice
    a key, and a pick a tuple of ids.
    """

    kind: Literal["roll", "offer", "confirm", "number", "choice", "pick"]
    who: str
    text: str
    # The answer in force: the one given, or else the default.
    answer: Answer
    # Play cannot go on until it is answered.
    needed: bool = False
    dice: Dice = field(default_factory=Dice)
    one_off: OneOff = _NONE
    options: Mapping[str, str] = field(default_factory=dict)
    several: bool = False
    # For a number: set if it is points to spend, and None if it is a result to overrule.
    most: int | None = None
    # For an offer: what it costs and what it does.
    cost: str = ""
    about: str = ""
    # For an offer or an attack's die: the id of whoever it is taken for or against.
    target: str = ""
    key: str = ""
    answered: bool = False
    # How many lines of the log come before it.
    after_line: int = 0
    after_remark: int = 0
    # For a roll that has gained dice: those that stay as they fell. They count in its bonus.
    kept: tuple[Lying, ...] = ()
    # If it has gained advantage or the like, they do not: this is what the dice that count show.
    picked: int | None = None

    @property
    def open(self) -> bool:
        return self.needed and not self.answered


class _Asking(Answers):
    """These answers list each question, and use the given answer or a provisional one."""

    resolver: Resolver

    def __init__(
        self,
        answers: dict[str, Answer],
        roller: Callable[[], float] | None,
        earlier: Sequence[Question],
        is_same_command: bool,
    ) -> None:
        super().__init__()
        self._is_same_command = is_same_command
        # For each roller and label, the earlier draft's rolls in order: their keys and dice.
        self._earlier: dict[tuple[str, str], list[tuple[str, list[Lying]]]] = {}
        for each in earlier:
            if each.kind == "roll":
                # Dice that were added to a roll have a key that begins with the whole roll's.
                key = each.key.partition(f"{_KEPT}|")[0]
                kept = each.kept if key + _KEPT in answers else ()
                table = [*kept, *lying(each.dice, answers.get(each.key))]
                self._earlier.setdefault((each.who, each.text), []).append((key, table))
        self.answers, self._roller = answers, roller
        self.questions: list[Question] = []
        self._asked: Counter[str] = Counter()

    def _key(self, question: Question, detail: object) -> str:
        """Returns a key that names the question, so that an answer outlives earlier changes."""
        stem = f"{question.kind}|{question.who}|{question.text}|{detail}"
        self._asked[stem] += 1
        return f"{stem}|{self._asked[stem]}"

    def _ask(self, question: Question, detail: object = "") -> Answer:
        key = question.key or self._key(question, detail)
        if self._roller and question.needed and key not in self.answers:
            if question.kind == "roll":
                self.answers[key] = thrown(question.dice, self._roller)
            else:
                self._roller = None
        answer = self.answers.get(key, question.answer)
        answered, lines = key in self.answers, len(self.resolver.lines)
        self.questions.append(
            replace(
                question,
                key=key,
                answer=answer,
                answered=answered,
                after_line=lines,
                after_remark=len(self.resolver.remarks),
            )
        )
        return answer

    def _number(self, question: Question, detail: object = "") -> Shown:
        answer = self._ask(question, detail)
        if isinstance(answer, FinalTotal):
            return answer.without_bonus(question.dice)
        return answer if isinstance(answer, int) else 0

    def roll(self, who: Combatant, label: str, dice: Dice) -> Shown:
        provisional = dice.roll(self.random)
        granted = self.resolver.one_offs.get((who.id, label), _NONE)
        question = Question("roll", who.id, label, provisional, True, dice, granted)
        question = replace(question, target=self.resolver.rolling_against)
        key = self._key(question, Dice(dice.dice))
        if rolls := self._earlier.get((who.id, label)):
            # One that was made before may be left out now, as when a hit is ruled a miss.
            keys = [was for was, _ in rolls] if self._is_same_command else []
            del rolls[: keys.index(key) if key in keys else 0]
            was, table = rolls.pop(0)
            if was != key:
                self._carry_over(key, dice, table)
        noted = self.answers.get(key + _KEPT)
        if key in self.answers or not isinstance(noted, tuple):
            return self._number(replace(question, key=key))
        kept = [Lying.read(str(each)) for each in noted]
        return self._roll_the_rest(replace(question, key=key), kept)

    def _roll_the_rest(self, question: Question, table: list[Lying]) -> Shown:
        """Asks only for those of a roll's dice that are not yet on the table."""
        key, dice = question.key, question.dice
        kept, rest = fitted(dice, table)
        key_of_rest = f"{key}{_KEPT}|{rest}"
        if self._roller and key_of_rest not in self.answers:
            self.answers[key] = together(dice, kept + lying(rest, thrown(rest, self._roller)))
            return self._number(question)
        picks = picks_from(dice, kept + lying(rest, 0))
        lies = 0 if picks else sum(each.shown for each in kept)
        question = replace(question, dice=Dice(rest.dice, dice.bonus + lies), kept=tuple(kept))
        shown = self._number(replace(question, key=key_of_rest, answer=rest.roll(self.random)))
        if isinstance(shown, WorkedBack):
            return WorkedBack(shown + lies)
        if not picks:
            return int(shown) + lies
        counted = int(together(dice, kept + lying(rest, shown)))
        self.questions[-1] = replace(self.questions[-1], picked=counted)
        return counted

    def _carry_over(self, key: str, dice: Dice, table: list[Lying]) -> None:
        """Gives a roll whose dice have changed those of them that were already thrown."""
        kept, rest = fitted(dice, table)
        if not kept:
            return
        # A die that was taken away and is now put back shows what it showed before.
        again, rest = fitted(rest, reversed(lying(dice, self.answers.get(key))))
        if rest.dice:
            self.answers[key + _KEPT] = tuple(map(str, kept))
        else:
            self.answers[key] = together(dice, kept + again[::-1])

    def offer(self, offer: Offer) -> bool:
        who, owned = offer.who, offer.trigger
        amounts = {resource: n for resource, n in costs.price(who, owned).items() if n}
        cost = costs.price_text(who.rulebook, amounts)
        event = offer.event
        other = event.source if event.target is who and event.source else event.target
        if event.target is who and owned.rule.targets == "allies":
            other = who
        question = Question(
            "offer",
            who.id,
            owned.name,
            False,
            cost=cost,
            about=owned.entry.text,
            target=other.id,
        )
        return bool(self._ask(question, offer.event.target.id))

    def confirm(self, who: Combatant, text: str, default: bool) -> bool:
        return bool(self._ask(Question("confirm", who.id, text, default)))

    def amend(self, who: Combatant, label: str, number: int, most: int | None = None) -> int:
        # A ruling on one result must not cling to another, after a die is changed.
        detail = number if most is None else ""
        return int(self._number(Question("number", who.id, label, number, most=most), detail))

    def choose(self, who: Combatant, text: str, options: Mapping[str, str], default: str) -> str:
        likeliest = super().choose(who, text, options, default)
        needed = not default and len(options) > 1
        answer = self._ask(Question("choice", who.id, text, likeliest, needed, options=options))
        return answer if isinstance(answer, str) and answer in options else likeliest

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        likeliest = tuple(each.id for each in super().pick(who, text, among, several))
        options = {each.id: each.name for each in among}
        needed = several or len(among) > 1
        question = Question(
            "pick", who.id, text, likeliest, needed, options=options, several=several
        )
        answer = self._ask(question)
        return [each for each in among if isinstance(answer, tuple) and each.id in answer]


class Draft:
    """A draft is a command's result so far, with the questions that are still open.

    With `random`, dice are rolled as they come up, until a question is open that is no roll.
    Dice that were thrown in an `earlier` draft stay, even where their roll now has more or fewer.
    """

    def __init__(
        self,
        before: Fight,
        command: Command,
        answers: Mapping[str, Answer] | None = None,
        random: Callable[[], float] | None = None,
        earlier: Draft | None = None,
    ) -> None:
        self.before = before
        self.command = command
        self.answers = dict(answers or {})
        self.after = before.clone()
        is_same = earlier is not None and earlier.command == command
        asking = _Asking(self.answers, random, earlier.all_questions if earlier else (), is_same)
        resolver = asking.resolver = Resolver(self.after, asking)
        self.one_offs = resolver.one_offs = _one_offs_in(self.answers)
        command.run(resolver)
        self.after.share_with(before)
        self.label = command.label(before)
        self.lit = resolver.lit
        # Every question that cannot wait. Beyond the first, they rest on provisional answers.
        self.open = [question for question in asking.questions if question.open]
        self.all_questions: list[Question] = asking.questions
        # The questions and the log as far as they are certain.
        certain = asking.questions.index(self.open[0]) + 1 if self.open else None
        self.questions = asking.questions[:certain]
        self.lines = resolver.lines[: self.open[0].after_line] if self.open else resolver.lines
        self.remarks = resolver.remarks[: self.open[0].after_remark if self.open else None]

    @property
    def complete(self) -> bool:
        return not self.open

    @property
    def offers(self) -> list[Question]:
        return [question for question in self.questions if question.kind == "offer"]

    def answering(self, answers: Mapping[str, Answer]) -> Draft:
        return Draft(self.before, self.command, self.answers | dict(answers), earlier=self)

    def granting(self, roll: Question, one_off: OneOff) -> Draft:
        """Returns the draft with a one-off for that roll, each time that the command makes it."""
        key = f"one-off|{roll.who}|{roll.text}"
        others = {each: answer for each, answer in self.answers.items() if each != key}
        answers = others | ({key: one_off} if any(one_off) else {})
        return Draft(self.before, self.command, answers, earlier=self)

    def rolled(self, random: Callable[[], float]) -> Draft:
        """Returns the draft with open dice rolled, up to the first question that is no roll."""
        draft = self
        while draft.open and draft.open[0].kind == "roll":
            label = draft.open[0].text
            # Rolls of one kind, such as everyone's initiative, are made in one go.
            alike = [each for each in draft.open if each.kind == "roll" and each.text == label]
            draft = draft.answering({each.key: thrown(each.dice, random) for each in alike})
        return draft


class JoinedDraft(Draft):
    """This tells of finished drafts that follow each other as one. It is never played again."""

    def __init__(self, parts: Sequence[Draft]) -> None:
        first, last = parts[0], parts[-1]
        self.parts, self.before, self.after = parts, first.before, last.after
        self.command, self.answers, self.label = last.command, last.answers, last.label
        self.one_offs, self.lit, self.open = {}, None, []
        self.questions = self.all_questions = [each for p in parts for each in p.questions]
        self.lines = [each for part in parts for each in part.lines]
        self.remarks = [each for part in parts for each in part.remarks]


def _one_offs_in(answers: Mapping[str, Answer]) -> OneOffs:
    found = ((key.split("|", 2), each) for key, each in answers.items() if isinstance(each, OneOff))
    return {(who, label): each for (_, who, label), each in found}


def aimed_anew(
    answers: dict[str, Answer], old: Sequence[str], new: Sequence[str]
) -> dict[str, Answer]:
    """Returns the answers with the dice that were rolled for each old target given to the new."""
    moved = {f"roll|{was}|": f"roll|{now}|" for was, now in zip(old, new, strict=False)}
    return answers | {
        now + key.removeprefix(was): answer
        for was, now in moved.items()
        for key, answer in answers.items()
        if key.startswith(was)
    }
