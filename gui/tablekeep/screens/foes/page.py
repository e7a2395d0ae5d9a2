"""One foe of the bestiary: its stat block, and the editor behind it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.outlook import FoeOutlook
from tablekeep.screens.sheet.stat_block import StatBlock
from tablekeep.theme import Space
from tablekeep.widgets.layouts import discard
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.bestiary import original_of
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import dotted

if TYPE_CHECKING:
    from tablekeep.screens.foes.editor import FoeEditor


class FoePage(QWidget):
    """Shows one foe's stat block, or its editor."""

    def __init__(self, workspace: Workspace, *buttons: QWidget) -> None:
        super().__init__()
        self._workspace = workspace
        self._foe: Foe | None = None
        self._editor: FoeEditor | None = None
        self._header = w.PageHeader("", "", *buttons)
        self._block = StatBlock(heading=False)
        self._flavour = w.muted(wrap=True)
        self._editing = w.ScrollPage(margin=0)
        self._outlook = FoeOutlook(workspace)
        block = w.Card(self._flavour, self._block, gap=Space.M)
        self._reading = w.ScrollPage(block, self._outlook, gap=Space.M, margin=0)
        self._tabs = QTabWidget()
        for page, name in ((self._reading, "Stat block"), (self._editing, "Edit")):
            page.body.setContentsMargins(0, Space.M, 0, 0)
            self._tabs.addTab(page, name)
        self._tabs.currentChanged.connect(self._draw)
        self.setLayout(w.column(self._header, (self._tabs, 1), gap=Space.XS, margin=Space.L))

    def show_value(self, foe: Foe) -> None:
        if self._foe and self._foe.id != foe.id:
            w.leave_item(self)
        self._foe = foe
        self._draw()

    def edit(self) -> None:
        self._tabs.setCurrentWidget(self._editing)
        if self._editor:
            self._editor.name.setFocus()
            self._editor.name.selectAll()

    def drop_hidden_editor(self) -> None:
        if self._editor and self._tabs.currentWidget() is self._reading:
            discard(self._editor)
            self._editor = None

    def _draw(self) -> None:
        if (foe := self._foe) is None:
            return
        workspace = self._workspace
        rulebook = workspace.rulebooks.for_game(foe.system, workspace.campaign).carrying([foe])
        sheet, original = (
            Sheet.of(foe.changed(notes=""), rulebook),
            original_of(foe, workspace.games),
        )
        origin = "" if not original else "built in" if original is foe else "built in, edited"
        usually = f"usually {foe.count_dice or foe.count}" if foe.count > 1 else ""
        level = f"level {foe.level}" if sheet.game.has_levels else ""
        facts = (sheet.headline, level, usually, origin)
        w.set_typeface(self._header.title, sheet.game.look.typeface)
        self._header.show_value(foe.shown_name, dotted(*facts))
        if self._tabs.currentWidget() is self._reading:
            self._flavour.setText(foe.notes)
            self._flavour.setVisible(bool(foe.notes))
            self._block.show_sheet(sheet)
            self._outlook.show_value(foe)
        elif self._editor:
            self._editor.show_value(foe, rulebook)
        else:
            from tablekeep.screens.foes import editor

            self._editor = editor.FoeEditor(foe, rulebook)
            self._editor.own_foes = lambda: workspace.documents(Foe)
            self._editor.edited.connect(self._save)
            w.add(self._editing.body, self._editor)

    def _save(self, foe: Foe) -> None:
        self._foe = foe
        self._workspace.save(foe, label=f"Edit {foe.name}")
