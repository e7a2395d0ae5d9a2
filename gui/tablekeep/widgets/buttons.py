"""Buttons, whose icons follow the theme."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QDialog, QPushButton, QSizePolicy, QWidget

from tablekeep import theme
from tablekeep.widgets.text import literal, tooltip

Kind = Literal["plain", "primary", "quiet", "danger", "chip", "nav"]
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_RETINTING = (QEvent.Type.StyleChange, QEvent.Type.EnabledChange)
_ICON_TONES = {"primary": "on_accent", "danger": "danger"}


class Button(QPushButton):
    """A push button in one of the theme's kinds, whose text is never read as a shortcut."""

    def __init__(self, text: str, kind: Kind = "plain", icon: str = "", tip: str = "") -> None:
        super().__init__()
        self._kind, self._icon, self._tip = kind, icon, tip
        self._drawn: tuple[QIcon, int] | None = None
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(tip))
        self.set_text(text)
        if icon:
            self.toggled.connect(self._tint)
            self._tint()

    def set_text(self, text: str) -> None:
        # Qt has no setting for the gap after a button's icon.
        gap = " " if self._icon and text else ""
        self.setText(gap + literal(text))
        self.setAccessibleName(text)

    def disable_because(self, reason: str) -> None:
        """Disables the button and says why; an empty reason enables it again."""
        self.setEnabled(not reason)
        self.setToolTip(tooltip(reason or self._tip))
        self.setAccessibleDescription(reason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Lets Enter press the button, which Qt does only in a dialog."""
        enter = event.key() in ENTER and not event.isAutoRepeat()
        if enter and not self.isCheckable() and not isinstance(self.window(), QDialog):
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if self._icon and event.type() in _RETINTING:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        tone = "accent" if self.isChecked() else _ICON_TONES.get(self._kind, "muted")
        icon: QIcon = theme.icon(self._icon, tone if self.isEnabled() else "disabled")
        side = theme.scaled(14 if self._kind == "chip" else 18)
        if (icon, side) != self._drawn:
            self._drawn = icon, side
            self.setIcon(icon)
            self.setIconSize(QSize(side, side))


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    *,
    kind: Kind = "plain",
    icon: str = "",
    tip: str = "",
) -> Button:
    made = Button(text, kind, icon, tip)
    if on_click:
        # Qt would otherwise pass `checked` to any optional parameter.
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(
    icon: str, name: str, on_click: Callable[[], object] | None = None, *, kind: Kind = "quiet"
) -> Button:
    made = button("", on_click, kind=kind, icon=icon, tip=name)
    made.setProperty("bare", True)
    made.setAccessibleName(name)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return made


def toggle_chip(
    text: str,
    on_toggle: Callable[[bool], object] | None = None,
    *,
    checked: bool = False,
    icon: str = "",
    tip: str = "",
) -> Button:
    made = Button(text, "chip", icon, tip)
    made.setCheckable(True)
    made.setChecked(checked)
    if on_toggle:
        made.toggled.connect(on_toggle)
    return made


def focus_by_tab_only(*controls: QWidget) -> None:
    """Makes a click on these controls leave the keyboard where it was."""
    for control in controls:
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
