"""The parts that frame a screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFrame, QScrollArea, QWidget

from tablekeep.theme import Space, scaled
from tablekeep.widgets import text
from tablekeep.widgets.badges import Avatar, Icon
from tablekeep.widgets.buttons import button
from tablekeep.widgets.fields import all_understood
from tablekeep.widgets.layouts import STRETCH, Part, add, column, own_viewport, panel, row
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.tabbing import step_focus

_FRAME = QSize(0, 32)
_BANNER_ICONS = {"warn": "warning", "danger": "warning", "good": "check"}


class LivePage(QWidget):
    """A page that redraws after a change if it is on show, and otherwise when next shown."""

    stale = True

    def refresh(self) -> None:
        raise NotImplementedError

    def fall_behind(self) -> None:
        self.stale = True
        if self.isVisible():
            self.catch_up()

    def catch_up(self) -> None:
        if self.stale:
            self.stale = False
            self.refresh()

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()


class PageHeader(QWidget):
    """A title over a quiet line, with the page's buttons on the right."""

    def __init__(self, title: str, subtitle: str = "", *buttons: Part) -> None:
        super().__init__()
        self.title, self.subtitle = text.title(), text.elided(tone="muted")
        self.buttons = row(*buttons)
        self.setLayout(row((column(self.title, self.subtitle, gap=2), 1), self.buttons))
        self.show_value(title, subtitle)

    def show_value(self, title: str, subtitle: str = "") -> None:
        self.title.setText(title)
        text.show_text(self.subtitle, subtitle)


class ScrollPage(QScrollArea):
    """A column that scrolls. Add to `body`; what is there stays at the top, unless it `fill`s."""

    def __init__(
        self, *parts: Part, gap: int = Space.L, margin: int = Space.XL, fill: bool = False
    ) -> None:
        super().__init__()
        own_viewport(self)
        self.body = column(*parts, gap=gap)
        content = panel(column(self.body, 0 if fill else STRETCH, gap=0, margin=margin))
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)


class EmptyState(QWidget):
    """Fills a page that has nothing to list with advice, and the buttons to follow it."""

    def __init__(self, icon: str, title: str, advice: str, *buttons: Part) -> None:
        super().__init__()
        self.title, self.advice = text.number(title), text.muted(advice, wrap=True)
        self.title.setWordWrap(True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            (QWidget(), 2),
            row(STRETCH, Avatar(icon=icon, side=72), STRETCH),
            Space.S,
            self.title,
            self.advice,
            Space.S,
            row(STRETCH, *buttons, STRETCH),
            (QWidget(), 3),
        )
        self.setLayout(row(STRETCH, (middle, 3), STRETCH, margin=Space.L))


class Banner(QFrame):
    """A notice that stays. Its tone is "accent", "good", "warn" or "danger"."""

    def __init__(self, message: str = "", *buttons: Part, tone: str = "warn") -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("tone", tone)
        self.message = text.body(message, wrap=True)
        layout = row(Icon(_BANNER_ICONS.get(tone, "info"), tone), (self.message, 1), *buttons)
        layout.setContentsMargins(Space.M, Space.S, Space.S, Space.S)
        self.setLayout(layout)

    def show_value(self, message: str) -> None:
        """Shows the message, or hides the banner if it is empty."""
        self.message.setText(message)
        self.setVisible(bool(message))


class OwnWindow(QWidget):
    """A window beside the main one. Its `commands` replace the menu's while it is in front."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.commands: dict[str, Callable[[], object]] = {}


def fit_to_screen(window: QWidget, wanted: QSize) -> None:
    """Resizes a window, as far as the screen has room for it and its frame."""
    window.resize(wanted.boundedTo(window.screen().availableSize() - _FRAME))


class Dialog(QDialog):
    """A title, a `body` and a `footer`: Cancel and the `action`, or else just Close."""

    def __init__(self, parent: QWidget | None, title: str, *parts: Part, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.body = column(*parts, gap=Space.M)
        self.footer = row(STRETCH)
        self._acts = bool(action)
        self.confirm = button(action or "Close", self.accept, kind="primary")
        if action:
            self.cancel = button("Cancel", self.reject)
            add(self.footer, self.cancel)
        add(self.footer, self.confirm)
        self.setLayout(
            column(text.title(title), (self.body, 1), self.footer, gap=Space.L, margin=Space.XL)
        )
        self.confirm.setDefault(True)

    def accept(self) -> None:
        """Stays open while a field refuses what was typed in it, unless it only has Close."""
        if not self._acts or all_understood(self):
            super().accept()

    def event(self, event: QEvent) -> bool:
        # Qt does not make a window taller for text that has wrapped onto another line.
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            needed = layout.minimumHeightForWidth(self.width())
            if self.isVisible() and self.height() < needed:
                fit_to_screen(self, QSize(self.width(), needed))
        elif event.type() == QEvent.Type.Show and not event.spontaneous():
            fit_to_screen(self, self.size())
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(scaled(480), 0))


def open_once(dialog: QDialog, on_accept: Callable[[], object] | None = None) -> None:
    """Opens a dialog without blocking, and deletes it when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if on_accept:
        dialog.accepted.connect(on_accept)
    dialog.open()
