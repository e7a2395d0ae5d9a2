"""A rule or step as a sentence of controls, and a list of such sentences."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from copy import deepcopy
from functools import partial
from string import Formatter
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.blanks import BoundField, blanks_for, own_blanks
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import Kind
from tablekeep_rules.editing.homebrew.blank_options import CHANGES, Phrasebook
from tablekeep_rules.editing.homebrew.sentences import (
    Clause,
    Nested,
    Sentence,
    is_written,
    sentence_for,
)
from tablekeep_rules.editing.homebrew.templates import Start, additions, price, with_added
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.mistakes import Mistake, Path

_NOUNS = {
    "rules": "rule",
    "effect": "rule to the effect",
    "steps": "step",
    "before": "step before the roll",
    "together": "step",
    "modifiers": "change",
    "adds": "part",
    "requires": "requirement",
    "choices": "question",
}
# The rarer things to add wait in a submenu, since all of them would not fit a small screen.
_BEFORE_MORE = 12


class SentenceHost(Protocol):
    """What a sentence needs from the form that it stands in."""

    @property
    def phrasebook(self) -> Phrasebook: ...

    def edit(self, what: Hashable = None) -> None:
        """Reports a change. Changes to the same `what`, one after another, undo as one."""


class SentenceRow(QWidget):
    """One rule or step as a line of words and controls.

    `tools` fills its menu with what the list can do to it. Without, the line is fixed.
    """

    def __init__(
        self,
        form: SentenceHost,
        sentence: Sentence,
        fields: Fields,
        path: Path = (),
        tools: Callable[[QMenu], None] | None = None,
        *,
        in_trigger: bool = False,
    ) -> None:
        super().__init__()
        self._form, self._sentence, self._fields, self._path = form, sentence, fields, path
        self._tools, self._in_trigger = tools, in_trigger
        self._blanks: dict[str, list[QWidget]] = {}
        self._words = w.column(gap=Space.XS)
        self._below = w.column(gap=Space.S)
        self._below.setContentsMargins(Space.S, 0, 0, 0)
        self._advice = w.caption(tone="danger", wrap=True)
        self._advice.hide()
        line = w.row((self._words, 1))
        self.setLayout(w.column(line, self._advice, self._below, gap=Space.S))
        if tools:
            self.menu = QMenu(self)
            self.menu.aboutToShow.connect(self._fill_menu)
            tip = "Add a cost, a condition and more; move or remove"
            self._options = w.button("Options", self._drop_down, kind="quiet", icon="more", tip=tip)
            if len(path) > 2:
                self._options = w.icon_button("more", "Options", self._drop_down)
            w.add(line, w.column(self._options, w.STRETCH))
        self._lay_out()

    def show_mistakes(self, mistakes: Iterable[Mistake]) -> list[Mistake]:
        """Returns those that were its to show."""
        depth = len(self._path)
        own = [
            (mistake, field)
            for mistake in mistakes
            if mistake.path[:depth] == self._path and len(mistake.path) > depth
            if (field := "add" if mistake.path[depth] in CHANGES else mistake.path[depth])
            in self._blanks
        ]
        for name, blanks in self._blanks.items():
            for blank in blanks:
                w.restyle(blank, invalid=any(field == name for _, field in own))
        self._advice.setText("\n".join(dict.fromkeys(mistake.advice for mistake, _ in own)))
        self._advice.setVisible(bool(own))
        return [mistake for mistake, _ in own]

    def _lay_out(self) -> None:
        fields = self._fields
        self._blanks = {}
        w.clear(self._words)
        w.clear(self._below)
        said = self._sentence.fitting(fields)
        clauses = [each for each in said if not each.offer or is_written(each, fields)]
        # A condition reads best on a line of its own, after the rest.
        for conditional in (False, True):
            if part := [each for each in clauses if ("when" in each.start) == conditional]:
                controls = [control for clause in part for control in self._say(clause)]
                w.add(self._words, w.FlowLayout(*controls, gap=6))
        for nested in self._sentence.nested:
            if not nested.offer or nested.field in fields:
                in_trigger = fields.get("kind") == "trigger" and "targets" not in fields
                inner = SentenceList(self._form, fields, (*self._path, nested.field), in_trigger)
                on_a_hit = nested.field == "steps" and fields.get("use") == "rider"
                inner.set_title("On a hit" if on_a_hit else nested.title)
                w.add(self._below, inner)

    def _say(self, clause: Clause) -> Iterable[QWidget]:
        for words, field, sort, _ in Formatter().parse(clause.words):
            if words.strip():
                label = w.body(words.strip())
                label.setMinimumHeight(scaled(30))
                yield label
            if field and sort:
                self._blanks[field] = self._controls(field, sort)
                yield from self._blanks[field]

    def _controls(self, field: str, sort: str) -> list[QWidget]:
        book, value = self._form.phrasebook, self._sentence.value(self._fields, field)
        edited = partial(self._form.edit, (self._path, field))
        bound = BoundField(self._fields, field, value, book, edited, partial(self._reword, field))
        if sort == "who" and self._in_trigger:
            return blanks_for(sort, bound, book.options(sort) | {"target": "that creature"})
        if sort == "own":
            return own_blanks(self._sentence.own[field], bound)
        return blanks_for(sort, bound)

    def _reword(self, field: str) -> None:
        """Lays the sentence out again, and keeps the keyboard on the blank that was in use."""
        names = [each.accessibleName() for each in self._blanks.get(field, ()) if each.hasFocus()]
        self._lay_out()
        self._form.edit()
        blanks = self._blanks.get(field, [])
        same = [each for each in blanks if each.accessibleName() in names]
        for blank in same[-1:] or blanks[:1]:
            blank.setFocus()

    def focus_first_blank(self) -> None:
        self.show()
        for blanks in list(self._blanks.values())[:1]:
            blanks[0].setFocus(Qt.FocusReason.TabFocusReason)

    def _drop_down(self) -> None:
        w.drop_down(self.menu, self._options)

    def _fill_menu(self) -> None:
        w.commit_edits(self.window())
        self.menu.clear()
        parts: list[Clause | Nested] = [*self._sentence.fitting(self._fields)]
        for part in filter(lambda part: part.offer, [*parts, *self._sentence.nested]):
            clause = part if isinstance(part, Clause) else Clause("", start={part.field: []})
            there = is_written(clause, self._fields)
            action = self.menu.addAction(part.offer, partial(self._switch, clause, not there))
            action.setCheckable(True)
            action.setChecked(there)
        self.menu.addSeparator()
        if self._tools:
            self._tools(self.menu)

    def _switch(self, clause: Clause, on: bool) -> None:
        for field, start in clause.start.items():
            if not on:
                self._fields.pop(field, None)
            elif field == "cost":
                self._fields[field] = price(self._form.phrasebook.game).get(field, {"hp": 1})
            else:
                self._fields[field] = deepcopy(start)
        self._reword(next(iter(clause.start)))


class SentenceList(QWidget):
    """The list at the end of `path`, which `holder` has or will have once something is added."""

    def __init__(
        self, form: SentenceHost, holder: Fields, path: Path, in_trigger: bool = False
    ) -> None:
        super().__init__()
        self._form, self._holder, self._path, self._in_trigger = form, holder, path, in_trigger
        self._name = str(path[-1])
        self._title = w.caption()
        self._rows = w.column(gap=Space.M if len(path) == 1 else Space.S)
        starts = additions(form.phrasebook.game, self._name)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(partial(self._fill_menu, starts))
        add = self._drop_down if len(starts) > 1 else partial(self._add, starts[0])
        kind: Kind = "plain" if len(path) == 1 else "quiet"
        self._button = w.button(f"Add a {_NOUNS[self._name]}", add, kind=kind, icon="plus")
        self.buttons = w.row(self._button, w.STRETCH)
        content = w.column(self._title, self._rows, self.buttons, gap=Space.XS)
        self.setLayout(w.row(_margin_line(), content, gap=Space.M) if len(path) > 1 else content)
        self._lay_out()

    def set_title(self, title: str) -> None:
        self._title.setText(title)
        self._title.setVisible(bool(title))

    @property
    def _items(self) -> list[Fields]:
        items: list[Fields] = self._holder.get(self._name, [])
        return items

    def _lay_out(self) -> None:
        w.clear(self._rows)
        self.set_title(self._title.text())
        for index, fields in enumerate(self._items):
            sentence, path = sentence_for(self._name, fields), (*self._path, index)
            tools = partial(self._tools, index)
            row = self._last = SentenceRow(
                self._form, sentence, fields, path, tools, in_trigger=self._in_trigger
            )
            w.add(self._rows, row)
            if len(self._path) == 1:
                w.add(self._rows, w.divider(), 0)

    def _drop_down(self) -> None:
        w.drop_down(self.menu, self._button)

    def _fill_menu(self, starts: list[Start]) -> None:
        menu = self.menu
        for place, start in enumerate(starts if menu.isEmpty() else ()):
            if place == _BEFORE_MORE:
                menu = menu.addMenu("More")
            menu.addAction(start.title, partial(self._add, start))

    def _tools(self, index: int, menu: QMenu) -> None:
        items = self._items
        for title, place in (("Move up", index - 1), ("Move down", index + 1)):
            if 0 <= place < len(items):
                moved = [*items[:index], *items[index + 1 :]]
                moved.insert(place, items[index])
                menu.addAction(title, partial(self._become, moved))
        menu.addAction("Remove", partial(self._become, [*items[:index], *items[index + 1 :]]))

    def _add(self, start: Start) -> None:
        self._become(with_added(self._name, self._items, start))
        self._last.focus_first_blank()

    def _become(self, items: list[Fields]) -> None:
        w.commit_edits(self.window())
        self._holder[self._name] = items
        if not items:
            del self._holder[self._name]
        self._button.setFocus()
        self._lay_out()
        self._form.edit()


def _margin_line() -> QWidget:
    line = QFrame()
    line.setObjectName("divider")
    line.setFixedWidth(2)
    return line
