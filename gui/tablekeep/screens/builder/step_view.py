"""One step's sections, updated in place as choices are made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.cards import CardsView
from tablekeep.screens.builder.forms import FormView, ListSectionView
from tablekeep.screens.builder.levels import LevelsView
from tablekeep.screens.builder.numbers import PointsView, RollsView
from tablekeep.screens.builder.section import SectionHost, SectionView
from tablekeep.theme import Space
from tablekeep.widgets.tabbing import step_toward
from tablekeep_rules.building import sections

_VIEWS: dict[type[sections.Section], type[SectionView[Any]]] = {
    sections.Section: SectionView,
    sections.Cards: CardsView,
    sections.PointsSection: PointsView,
    sections.RollSection: RollsView,
    sections.FormSection: FormView,
    sections.ListSection: ListSectionView,
    sections.LevelsSection: LevelsView,
}
# Long enough for a double click to end, and for the chosen card to be seen as chosen.
_BEFORE_SCROLLING_MS = 350


def _shape(section: sections.Section) -> object:
    """Returns the parts of a section that its view cannot change in place."""
    size = (section.small, section.brief) if isinstance(section, sections.Cards) else None
    return type(section), size, [shortcut.label for shortcut in section.shortcuts]


class StepView(w.ScrollPage):
    """Shows the sections of one page, keeping each one's view from edit to edit."""

    def __init__(self, host: SectionHost) -> None:
        super().__init__(gap=Space.XL, margin=0)
        self.body.setContentsMargins(0, Space.XS, Space.XS, Space.S)
        self._host = host
        self._place: object = None
        self._views: dict[str, SectionView[Any]] = {}
        self._new_question = ""
        self._scroll_due = QTimer(self, singleShot=True, interval=_BEFORE_SCROLLING_MS)
        self._scroll_due.timeout.connect(self._scroll)

    def show_sections(self, place: object, shown: Sequence[sections.Section]) -> None:
        """Shows these sections, scrolled to the top if `place` is not the same as last time."""
        moved, self._place = place != self._place, place
        shapes = {section.key: _shape(section) for section in shown}
        for key, view in list(self._views.items()):
            if shapes.get(key) != _shape(view.section):
                self.body.removeWidget(self._views.pop(key))
                view.hide()
                view.deleteLater()
        questions = [s.key for s in shown if s.follows and s.key not in self._views]
        for index, section in enumerate(shown):
            if section.key not in self._views:
                self._views[section.key] = _VIEWS[type(section)](section, self._host)
            view = self._views[section.key]
            view.show_section(section)
            if self.body.indexOf(view) != index:
                self.body.removeWidget(view)
                self.body.insertWidget(index, view)
        if moved:
            self._new_question = ""
            self.verticalScrollBar().setValue(0)
        elif questions:
            self._new_question = questions[0]

    def forget(self) -> None:
        self.show_sections(None, ())

    def has_question(self) -> bool:
        """Returns whether the last choice has raised a question."""
        return self._new_question in self._views

    def settle(self, *, take_keyboard: bool) -> None:
        """Brings into view any question that the last choice has raised."""
        if view := self._views.get(self._new_question):
            self._scroll_due.start()
            if take_keyboard and (control := view.first_open()):
                control.setFocus()

    def focus_open(self) -> bool:
        """Goes to the first control that waits to be filled in, if there is one."""
        views = sorted(self._views.values(), key=self.body.indexOf)
        if control := next(filter(None, (view.first_open() for view in views)), None):
            control.setFocus()
            self._new_question = ""
            self._scroll_due.start()
        return control is not None

    def opening_form(self) -> QWidget | None:
        """Returns the form that the page begins with, if any, which is ready to be typed over."""
        first = min(self._views.values(), key=self.body.indexOf, default=None)
        return first if isinstance(first, FormView) else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not step_toward(self.focusWidget() or self, event.key()):
            super().keyPressEvent(event)

    def _scroll(self) -> None:
        """Scrolls to a new question, or else to a field that waits to be typed in."""
        if view := self._views.get(self._new_question):
            bar = self.verticalScrollBar()
            showing_all = view.geometry().bottom() + Space.S - self.viewport().height()
            bar.setValue(max(bar.value(), min(showing_all, view.y())))
        elif isinstance(focused := self.focusWidget(), QLineEdit):
            self.ensureWidgetVisible(focused)
        self._new_question = ""
