"""The form that opens from a sheet to rename, design, learn or write one thing."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.section import SectionHost
from tablekeep.screens.builder.step_view import StepView
from tablekeep.screens.sheet.block import Personalise
from tablekeep.screens.sheet.looks import PortraitAndColour
from tablekeep.theme import scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.workspace import Workspace
from tablekeep_rules.building import personal
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.sections import Edit
from tablekeep_rules.documents.character import Character
from tablekeep_rules.views.lines import in_brief
from tablekeep_rules.views.sheet import Sheet

_FORMS = {"line": personal.line_form, "slot": personal.slot_form, "entry": personal.entry_form}


def open_form(workspace: Workspace, sheet: Sheet, request: Personalise, parent: QWidget) -> None:
    """Opens the form that a click on a character's sheet asks for, if there is one."""
    if not (character := workspace.get(Character, sheet.source.id)):
        return
    build = Build(character, sheet.rulebook)
    if request.what == "look":
        w.open_once(LooksDialog(parent, workspace, build))
    elif form := _FORMS[request.what](build, request.key):
        w.open_once(FormDialog(parent, workspace, build, form))


class _LiveDialog(w.Dialog):
    """Follows one character. Each change is saved at once, so there is nothing to cancel."""

    def __init__(self, parent: QWidget, title: str, workspace: Workspace, build: Build) -> None:
        super().__init__(parent, title)
        self._workspace, self._first = workspace, build
        self.confirm.set_text("Done")
        workspace.changed.connect(self._follow)

    def show_build(self, build: Build) -> None:
        raise NotImplementedError

    def done(self, result: int) -> None:
        w.commit_edits(self)
        super().done(result)

    def _follow(self, _kind: str, item_id: str) -> None:
        if item_id != self._first.character.id:
            return
        if character := self._workspace.get(Character, item_id):
            self.show_build(self._first.changed(character))
        else:
            self.reject()


class LooksDialog(_LiveDialog):
    """Chooses a character's portrait and colour."""

    def __init__(self, parent: QWidget, workspace: Workspace, build: Build) -> None:
        super().__init__(parent, "Portrait and colour", workspace, build)
        self._looks = PortraitAndColour(workspace)
        w.add(self.body, self._looks)
        self.show_build(build)

    def show_build(self, build: Build) -> None:
        self._looks.show_sheet(build.sheet)


class FormDialog(_LiveDialog):
    """Shows a few of the builder's sections, and any problem that comes of using them."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, build: Build, form: personal.PersonalForm
    ) -> None:
        super().__init__(parent, form.title, workspace, build)
        self._form, self._problems = form, w.Banner()
        self._view = StepView(SectionHost(self._apply, lambda _: None, lambda: None, Random()))
        w.add(self.body, (self._view, 1), self._problems)
        first = form.sections(build)
        self._is_one_field = [len(getattr(each, "fields", ())) for each in first] == [1]
        overflows = self._view.verticalScrollBar().rangeChanged
        overflows.connect(self._grow, Qt.ConnectionType.QueuedConnection)
        self._room = parent.window().size() - QSize(32, 32)
        self.resize(QSize(scaled(480 if self._is_one_field else 680), 0).boundedTo(self._room))
        self.show_build(build)
        if opening := self._view.opening_form():
            opening.setFocus()
        elif not self._view.focus_open():
            self.focusNextChild()

    def show_build(self, build: Build) -> None:
        self._view.show_sections(self._form.title, self._form.sections(build))
        self._view.settle(take_keyboard=False)
        new = [each for each in build.sheet.problems if each not in self._first.sheet.problems]
        self._problems.show_value(in_brief(new, 2))

    def _grow(self) -> None:
        """Makes room for the sections, as far as the window has any."""
        body, port = self._view.body, self._view.viewport()
        needed = max(body.totalHeightForWidth(port.width()), body.totalMinimumSize().height())
        taller = self.height() + max(needed - port.height(), 0)
        self.resize(self.width(), min(taller, self._room.height()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Closes on Enter only where there is nothing more to fill in."""
        if self._is_one_field or event.key() not in ENTER:
            super().keyPressEvent(event)

    def _apply(self, edit: Edit, label: str, merges: Hashable) -> None:
        if saved := self._workspace.get(Character, self._first.character.id):
            key = None if merges is None else (saved.id, merges)
            self._workspace.save(edit(saved), label=label, merge_key=key)
