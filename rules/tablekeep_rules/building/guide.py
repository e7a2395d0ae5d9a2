"""What the builder shows and says of one character, as its game's build steps decide."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from random import Random
from typing import NamedTuple

from tablekeep_rules.building import edits, random_choice
from tablekeep_rules.building.changes import SheetChange, main_changes, rewordings
from tablekeep_rules.building.offered import suggested
from tablekeep_rules.building.pages import (
    LEVELS,
    NAME,
    StepsPage,
    level_summary,
    page_of,
    pages_of,
    sections_of,
)
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.sections import LevelsSection, Section, State, Tab
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.build_problems import givers, noun_of
from tablekeep_rules.engine.creature.build_scope import is_among, offers
from tablekeep_rules.engine.creature.edits import with_item
from tablekeep_rules.engine.creature.problem import Problem
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.build_steps import CLASS, GEAR, Pick, Roll, Write
from tablekeep_rules.packs.entries import Entry, spoken
from tablekeep_rules.wording import plural_of


class Advice(NamedTuple):
    """What the foot of the builder says, and whether that is good news."""

    sentences: Sequence[str]
    state: State


def state_of(problems: Sequence[Problem]) -> State:
    """Returns whether these problems leave something open, wrong or neither."""
    kinds = {problem.kind for problem in problems}
    return "open" if kinds == {"open"} else "warn" if kinds else "done"


class Guide(Build):
    """A build with its pages, which knows what to do next and what else could be taken."""

    @cached_property
    def pages(self) -> dict[str, StepsPage]:
        """The builder's pages by id, in order."""
        return pages_of(self)

    def sections(self, page: str, level: int = 1) -> list[Section]:
        """Returns what a page shows. The page of levels shows the one that is given."""
        lowest = self.rulebook.game.levels.lowest
        level = max(lowest, min(level, self.character.level))
        found = sections_of(self, self.pages[page], level)
        has_several = page == LEVELS and self.character.level > lowest
        return [self._levels_section(level), *found] if has_several else found

    def completed(self, random: Random) -> Character:
        """Returns the character with a sensible, legal choice for all that is open."""
        return random_choice.completed(self.character, self.rulebook, random)

    def page_of(self, problem: Problem) -> str:
        """Returns the page on which a problem can be put right."""
        step = next((each for each in self.rulebook.game.build if each.id == problem.step), None)
        page = page_of(step) if step else NAME if problem.kind == "open" else LEVELS
        if step and step.each_level and max(problem.levels, default=0) > 1:
            page = LEVELS
        return page if page in self.pages else LEVELS if LEVELS in self.pages else NAME

    def problems_in(self, page: str) -> list[Problem]:
        """Returns the problems that can be put right on a page."""
        return [problem for problem in self.problems if self.page_of(problem) == page]

    def state(self, page: str) -> State:
        """Returns whether a page is done, still open or in need of a look."""
        found, own = state_of(self.problems_in(page)), self.pages[page]
        return "open" if found == "done" and (own.reminder or not own.summary) else found

    def invites(self, page: str) -> bool:
        """Returns whether there is anything to do on a page."""
        return self.state(page) != "done" or self.pages[page].has_room

    def open_levels(self) -> list[int]:
        """Returns the levels at which something is still to be chosen or rolled."""
        unfinished = [each for each in self.problems_in(LEVELS) if each.kind == "open"]
        return sorted({level for problem in unfinished for level in problem.levels})

    def onward(self, page: str, level: int) -> tuple[str, int | None] | None:
        """Returns a later level that is unfinished, or else the next page, if there is one."""
        later = [each for each in self.open_levels() if each > level]
        together = any(isinstance(each, Roll) and each.together for each in self.pages[page].steps)
        if page == LEVELS and later and not together:
            return LEVELS, later[0]
        order = list(self.pages)
        following = order[order.index(page) + 1 :]
        if LEVELS in self.pages and LEVELS not in following:
            # After a level-up, the pages that were settled long ago are not walked again.
            following = list(filter(self.invites, following))
        return (following[0], None) if following else None

    def advice(self, page: str, level: int) -> Advice:
        """Returns what is amiss on a page, or on them all for ""; or else where to go next."""
        if problems := self.problems_in(page) if page else self.problems:
            urgent = sorted(
                problems, key=lambda each: (each.kind == "open", level not in each.levels)
            )
            return Advice(urgent, state_of(problems))
        reminders = [each.reminder for each in self.pages.values() if each.reminder]
        if reminders and (not self.problems or self.pages[page].reminder):
            return Advice(reminders, "open")
        if waiting := [each.title for each in self.pages.values() if self.state(each.id) != "done"]:
            opening = "Still to see to" if self.problems else "Legal as it stands. Still open"
            return Advice([f"{opening}: {', '.join(waiting)}."], "open")
        return Advice([self._xp_lacking() or "This character is legal and ready to play."], "done")

    def _xp_lacking(self) -> str:
        """Remarks on a level that was taken early. Many tables allow it, so it is no problem."""
        level, xp = self.character.level, self.character.xp
        needed = sum(self.rulebook.game.xp_for_level[level : level + 1])
        if not 0 < xp < needed:
            return ""
        return f"Ready to play. Level {level} takes {needed:,} XP, and the Story tab has {xp:,}."

    def gains_at(self, level: int) -> list[SheetChange]:
        """Returns what a level changed. The first has nothing to be compared with."""
        if level <= self.rulebook.game.levels.lowest:
            return []
        before, after = self.up_to(level - 1).sheet, self.up_to(level).sheet
        return [*main_changes(before, after), *rewordings(before, after)]

    def with_entry(self, entry: Entry) -> Character:
        """Returns the character with an entry, legal or not. Raises if there is no place for it."""
        character, rulebook = self.character, self.rulebook
        if entry.kind == "item":
            return with_item(character, entry.name, rulebook)
        step, pending = self._step_for(entry), self._pending_for(entry)
        if pending and not (isinstance(step, Pick) and step.count is None):
            return edits.with_answer(character, entry.id, key=pending.key)
        if entry.kind == "ability" and character.levels and not step:
            lists = (each for each in self._pick_steps if each.each_level and each.count)
            step = next(lists, None)
        if not step:
            raise TablekeepError(f"{entry.name} is not something that this character can take.")
        return edits.with_chosen(character, entry, step, self._level_for(entry, step), rulebook)

    def is_settled(self, entry: Entry) -> bool:
        """Returns whether the character has an entry, and could not take it again."""
        step = self._step_for(entry)
        if isinstance(step, Write):
            return entry not in suggested(self, step, str(entry.own.get(step.for_each, "")))
        held = any(each.entry.id == entry.id for each in self.who.profile.features)
        return held and not entry.repeats and entry.kind not in ("item", CLASS)

    def why_not(self, entry: Entry) -> list[str]:
        """Returns the reasons why the character cannot take an entry now, if there are any."""
        step, pending = self._step_for(entry), self._pending_for(entry)
        if self.is_settled(entry):
            return [f"Already has {entry.name}."]
        taken = pending.answer or pending.choice.default if pending else ""
        if isinstance(step, Pick) and step.count is None and not step.each_level:
            taken = "".join(step.picked(self.character, self.character.level)[:1])
        if taken and taken not in (entry.id, entry.name):
            return [f"It would replace {spoken(self.rulebook.name_of(taken))}."]
        if entry.kind == "ability" and not (pending or step):
            return [f"{entry.name} comes with something else, and cannot be picked."]
        if isinstance(step, Write) and not step.when.holds(self.scope()):
            return [f"This character has no use for {plural_of(noun_of(step))}."]
        try:
            after = self.changed(self.with_entry(entry))
        except TablekeepError as refusal:
            return [str(refusal)]
        if after.character == self.character:
            return [f"Already has {entry.name}."]
        return [str(problem) for problem in after.new_problems(self, "illegal")]

    @property
    def _pick_steps(self) -> list[Pick]:
        return [s for s in self.rulebook.game.build if isinstance(s, Pick) and s.id != GEAR]

    def _step_for(self, entry: Entry) -> Pick | Write | None:
        """Returns the step in which the game lets anyone choose an entry."""
        for step in self._pick_steps:
            giving = [each for each in self._pick_steps if each.id == step.offered_by]
            offering = (giver for each in giving for giver in self.rulebook.among(*each.among))
            if is_among(entry, step) or any(
                entry.id in offers(e, step, self.who) for e in offering
            ):
                return step
        writing = (step for step in self.rulebook.game.build if isinstance(step, Write))
        return next((step for step in writing if step.template == entry.kind), None)

    def _level_for(self, entry: Entry, step: Pick | Write) -> int:
        """Returns a level that has room for an entry, or else the last. A class adds a new one."""
        character = self.character
        if not (step.each_level and isinstance(step, Pick)):
            return character.level
        empty = [n for n in self.scope().levels(step) if not step.picked(character, n)]
        if step.id == CLASS:
            return min(empty, default=character.level + 1)
        if not step.offered_by:
            return max(self.open_levels(), default=character.level)
        fitting = (
            level
            for level in empty
            for giver in givers(step, self.scope(level))
            if entry.id in offers(giver, step, self.who)
        )
        return next(fitting, character.level)

    def _pending_for(self, entry: Entry) -> PendingChoice | None:
        """Returns the question that an entry answers, an open one before any other."""
        marks = {entry.kind, *entry.tags}
        asked = [
            pending
            for pending in self.who.profile.pending_choices
            if entry.kind != "item" and not marks.isdisjoint(pending.choice.among)
        ]
        return min(asked, key=lambda pending: bool(pending.answer), default=None)

    def _levels_section(self, shown: int) -> LevelsSection:
        character, rulebook, levels = self.character, self.rulebook, self.rulebook.game.levels
        tabs = []
        for level in range(levels.lowest, character.level + 1):
            state = state_of([each for each in self.problems if level in each.levels])
            tabs.append(Tab(str(level), f"Level {level}", level_summary(self, level), state))
        advice = ""
        if price := edits.level_price(character, rulebook):
            left = character.xp - price * (character.level - 1)
            short = f"the sheet’s ledger is {-left} XP short"
            balance = f"{left} XP is left to spend" if left >= 0 else short
            advice = f"At this table each level after the first costs {price} XP, and {balance}."
        add = partial(edits.with_level_added, rulebook=rulebook)
        take_back = partial(edits.without_level, level=shown, rulebook=rulebook)
        return LevelsSection(
            key="ladder",
            title="Levels",
            advice=advice,
            tabs=tabs,
            shown=shown,
            add=add if character.level < levels.highest else None,
            take_back=take_back if shown else None,
        )
