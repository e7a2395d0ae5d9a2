"""The two kinds of button that the builder needs beyond the kit's."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractButton

from tablekeep import widgets as w
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.painting import paint_card
from tablekeep.widgets.tabbing import step_toward


class CardButton(QAbstractButton):
    """A card that paints its own words, so that a page of them opens at once."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and not event.isAutoRepeat():
            self.click()
        elif not step_toward(self, event.key()):
            super().keyPressEvent(event)

    def paint_ground(self, painter: QPainter, *, selected: bool) -> None:
        # To someone who uses only the mouse, a ring would look like a choice already made.
        by_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        focused = self.hasFocus() and by_keys
        paint_card(
            painter, self.rect(), selected=selected, hovered=self.underMouse(), focused=focused
        )


class ExplainedButton(w.Button):
    """Its tooltip takes a whole sheet to work out, and so waits until it is wanted."""

    explain: Callable[[], str] = str

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(w.tooltip(self.explain()))
        return super().event(event)
