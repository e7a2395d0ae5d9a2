"""The builder's views of a form, and of a list of what the player has invented."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.buttons import ExplainedButton
from tablekeep.screens.builder.option_card import explanation
from tablekeep.screens.builder.section import SectionHost, SectionView
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Recycler
from tablekeep_rules.building.sections import (
    AnyField,
    FormSection,
    ListRow,
    ListSection,
    MenuField,
    WholeNumberField,
    WordsField,
)
from tablekeep_rules.wording import with_article

_Control = w.TextField | w.TextArea | w.NumberField | w.DropDown[str]

_TYPING = (Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier)


class _Editor:
    """The control for one field. It must be kept for as long as the control is."""

    def __init__(self, field: AnyField, host: SectionHost) -> None:
        self._field, self._host = field, host
        self.control = self._made(field)

    def _made(self, field: AnyField) -> _Control:
        if isinstance(field, WholeNumberField):
            number = w.NumberField(field.name, field.value, low=field.low, high=field.high)
            number.valueChanged.connect(self.put)
            return number
        if isinstance(field, MenuField):
            menu = w.DropDown[str](field.name)
            menu.chosen.connect(self.put)
            return menu
        text = (w.TextArea if field.long else w.TextField)(field.name, placeholder=field.hint)
        text.committed.connect(self.put)
        if field.long:
            text.setFixedHeight(scaled(96))
        return text

    def show_field(self, field: AnyField) -> None:
        if isinstance(field, MenuField) and isinstance(self.control, w.DropDown):
            self.control.set_options(field.options)
        self._field = field
        value: Any = field.value
        self.control.show_value(value)

    def put(self, value: Any) -> None:
        field = self._field
        self._host.apply(lambda who: field.put(who, value), f"Change {field.name}", id(self))


class FormView(SectionView[FormSection]):
    """Shows a section's fields, with a chip for each suggested answer."""

    def build(self) -> None:
        fields = self.section.fields
        self._editors = [_Editor(field, self.host) for field in fields]
        self.setFocusProxy(self._editors[0].control)
        menus = None
        for editor, field in zip(self._editors, fields, strict=True):
            control = w.labelled(editor.control) if len(fields) > 1 else editor.control
            # Menus that follow each other share a row.
            if not isinstance(field, MenuField):
                menus = None
                w.add(self.body, control)
            elif menus is None:
                w.add(self.body, menus := w.row((control, 1)))
            else:
                w.add(menus, (control, 1))
            if isinstance(editor.control, w.TextField):
                editor.control.returnPressed.connect(self.host.move_on)
            if isinstance(field, WordsField) and field.suggestions:
                chips = [
                    w.button(s, partial(editor.put, s), kind="chip") for s in field.suggestions
                ]
                w.add(self.body, w.FlowLayout(*chips, gap=Space.XS))

    def fill(self) -> None:
        for editor, field in zip(self._editors, self.section.fields, strict=True):
            editor.show_field(field)

    def first_open(self) -> QWidget | None:
        return None if self.section.fields[0].value else self._editors[0].control


class _LineRow(QWidget):
    def __init__(self, line: ListRow, host: SectionHost) -> None:
        super().__init__()
        self._line, self._host = line, host
        self._editors = [_Editor(field, host) for field in line.fields]
        self._note = w.heading(tone="accent")
        self._note.setFixedWidth(scaled(72))
        self._remove = w.icon_button("trash", "Remove", self._take_out)
        self._editors[0].control.setMinimumWidth(scaled(130))
        row = w.row((self._editors[0].control, 1))
        for editor, field in zip(self._editors[1:], line.fields[1:], strict=True):
            if isinstance(field, WholeNumberField):
                w.add(row, w.caption(field.name))
            elif isinstance(field, MenuField):
                editor.control.setMaximumWidth(scaled(190))
            w.add(row, editor.control)
        w.add(row, self._note, self._remove)
        self.setLayout(row)

    def show_line(self, line: ListRow) -> None:
        self._line, name = line, line.fields[0].value
        for editor, field in zip(self._editors, line.fields, strict=True):
            editor.show_field(field)
            editor.control.setAccessibleName(f"{field.name}: {name}")
        self._note.setText(line.note)
        self._remove.setAccessibleName(f"Remove {name}")

    def _take_out(self) -> None:
        self._host.apply(self._line.remove, f"Remove {self._line.fields[0].value}", None)


class ListSectionView(SectionView[ListSection]):
    """Shows a row for each thing written, the suggestions, and a box to add another."""

    def build(self) -> None:
        noun = self.section.noun
        self._rows = Recycler[_LineRow]()
        self._chips = Recycler[ExplainedButton]()
        self._lines, self._offers = w.column(gap=Space.XS), w.FlowLayout(gap=Space.XS)
        self._new = QLineEdit(
            placeholderText=f"Type {with_article(noun)} of your own, and press Enter"
        )
        self._new.setAccessibleName(f"New {noun}")
        self._new.returnPressed.connect(self._add)
        w.enter_on_leaving(self._new, self._add)
        adding = w.row(self._new, w.icon_button("plus", f"Add {noun}", self._add, kind="plain"))
        w.add(self.body, w.Card(self._lines, self._offers, adding, margin=Space.M))

    def fill(self) -> None:
        section, lines, host = self.section, self.section.lines, self.host
        for row, line in self._rows.matched(lines, self._lines, lambda: _LineRow(lines[0], host)):
            row.show_line(line)
        for chip, option in self._chips.matched(section.suggestions, self._offers, self._new_chip):
            chip.set_text(f"{option.name} (homebrew)" if option.homebrew else option.name)
            chip.explain = partial(explanation, option)

    def first_open(self) -> QWidget | None:
        return next(iter(self._chips), self._new) if self.section.left > 0 else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Sends a word that is begun on a suggestion to the box, where a space takes nothing."""
        if event.text().isalnum() and event.modifiers() in _TYPING:
            self._new.setFocus()
            self._new.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _new_chip(self) -> ExplainedButton:
        def take() -> None:
            option = self.section.suggestions[self._chips.index(chip)]
            self.host.apply(option.edit, f"Add {option.name}", None)

        chip = ExplainedButton("", "chip", "plus")
        chip.clicked.connect(take)
        return chip

    def _add(self) -> None:
        add = self.section.add
        if name := self._new.text().strip():
            self._new.clear()
            self.host.apply(lambda who: add(who, name), f"Add {name}", None)
        else:
            self._new.setFocus()
