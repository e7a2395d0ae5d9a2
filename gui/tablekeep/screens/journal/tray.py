"""The tray under a page, which holds the latest thing that was rolled from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Signal

from tablekeep import widgets as w
from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.journal.rolls import CheckSpan, DiceSpan
from tablekeep_rules.editing.journal.tables import Rollable

if TYPE_CHECKING:
    from tablekeep.screens.journal.check_panel import CheckPanel
    from tablekeep.screens.journal.dice_panels import RolledPanel

Playable = DiceSpan | CheckSpan | Rollable
_TALLEST = 230


class PageTray(w.Card):
    """Is hidden until something is rolled. It is as tall as its panel, up to a limit."""

    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._header, self._holder = w.column(), w.column()
        self._scroll = w.ScrollPage(self._holder, margin=0, gap=0)
        close = w.icon_button("close", "Close the roll", self._dismiss)
        super().__init__(w.row((self._header, 1), close), self._scroll, margin=Space.M)
        self.undoing = SheetUndo(workspace)
        self.panel: CheckPanel | RolledPanel | None = None
        w.shortcut_within(self, "Esc", self._dismiss)
        self.hide()

    def play(self, asked: Playable, page: ShownPage) -> None:
        from tablekeep.screens.journal.check_panel import CheckPanel
        from tablekeep.screens.journal.dice_panels import DicePanel, TablePanel

        workspace = page.workspace
        panel: CheckPanel | RolledPanel
        if isinstance(self.panel, CheckPanel):
            self.panel.take_typed()
        if isinstance(asked, CheckSpan):
            panel = CheckPanel(workspace, self.undoing, asked)
        elif isinstance(asked, DiceSpan):
            failed = self.panel.failed if isinstance(self.panel, CheckPanel) else []
            panel = DicePanel(workspace, self.undoing, asked, [each.id for each in failed])
        else:
            panel = TablePanel(page, asked)
        self.put_away()
        self.panel = panel
        w.add(self._header, w.panel(panel.header))
        w.add(self._holder, panel)
        panel.installEventFilter(self)
        self.show()
        panel.show()
        self._fit()
        panel.take_keyboard()

    def follow_undo(self) -> None:
        if self.panel:
            self.panel.follow_undo()

    def put_away_unless_waiting(self) -> None:
        if not (self.panel and self.panel.is_waiting):
            self.put_away()

    def put_away(self) -> None:
        self.panel = None
        self.hide()
        w.clear(self._header)
        w.clear(self._holder)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit()
        return False

    def _fit(self) -> None:
        if panel := self.panel:
            wrapped = panel.heightForWidth(self._scroll.width())
            height = wrapped if wrapped > 0 else panel.sizeHint().height()
            self._scroll.setFixedHeight(min(height + 2, scaled(_TALLEST)))

    def _dismiss(self) -> None:
        self.closed.emit()
        self.put_away()
