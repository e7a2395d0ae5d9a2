"""Labels. They show any text as typed: none of them reads markup."""

from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from tablekeep.theme import Look, scaled
from tablekeep.theme.look import load_typeface

W = TypeVar("W", bound=QWidget)
# The html module would slow the start with its table of two thousand entities.
_AS_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class ElidedLabel(QLabel):
    """A label that ends in an ellipsis, so that a long name cannot widen the window."""

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(scaled(60), self.maximumHeight()))

    def paintEvent(self, event: QPaintEvent) -> None:
        area, shown = self.contentsRect(), self.text()
        if self.sizeHint().width() > self.width():
            shown = self.fontMetrics().elidedText(shown, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, shown)


def title(text: str = "", typeface: str = "") -> QLabel:
    return set_typeface(_styled(ElidedLabel(), text, "title", ""), typeface)


def headline(text: str = "", typeface: str = "") -> QLabel:
    """Returns the largest label, for what has just happened."""
    return set_typeface(_styled(ElidedLabel(), text, "headline", ""), typeface)


def set_typeface(widget: W, typeface: str) -> W:
    """Puts a title in a game's typeface or, given none, in the open campaign's."""
    if typeface:
        load_typeface(typeface)
    restyle(widget, face=typeface or "campaign")
    return widget


def number(text: str = "", *, tone: str = "") -> QLabel:
    """Returns a large label that is never shortened."""
    return _styled(QLabel(), text, "title", tone)


def heading(text: str = "", *, tone: str = "", wrap: bool = False) -> QLabel:
    return _styled(QLabel() if wrap else ElidedLabel(), text, "heading", tone, wrap)


def body(text: str = "", *, tone: str = "", wrap: bool = False) -> QLabel:
    return _styled(QLabel(), text, "", tone, wrap)


def muted(text: str = "", *, wrap: bool = False) -> QLabel:
    return body(text, tone="muted", wrap=wrap)


def caption(text: str = "", *, tone: str = "muted", wrap: bool = False) -> QLabel:
    return _styled(QLabel(), text, "caption", tone, wrap)


def elided(text: str = "", *, tone: str = "", small: bool = False) -> QLabel:
    return _styled(ElidedLabel(), text, "caption" if small else "", tone)


def section(text: str = "", *, tone: str = "muted") -> QLabel:
    """Returns the label in small capitals that goes over a group of things."""
    return _styled(QLabel(), text.upper(), "section", tone)


def show_text(label: QLabel, text: str) -> None:
    """Sets the label's text, and hides the label while it has none."""
    label.setText(text)
    label.setVisible(bool(text))


def tooltip(text: str, heading: str = "") -> str:
    """Returns markup that reads as typed, since Qt would guess whether plain text is markup."""
    lines = [f"<b>{heading.translate(_AS_MARKUP)}</b>"] if heading else []
    lines += [line.translate(_AS_MARKUP) for line in text.splitlines()]
    return f"<qt>{'<br>'.join(lines)}</qt>" if lines else ""


def literal(text: str) -> str:
    """Returns text for a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, **properties: str | bool) -> None:
    """Changes properties that the style sheet reads, such as `tone` or `invalid`."""
    changes = {name: value for name, value in properties.items() if widget.property(name) != value}
    for name, value in changes.items():
        widget.setProperty(name, value)
    if changes and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def _styled(label: QLabel, text: str, role: str, tone: str, wrap: bool = False) -> QLabel:
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    label.setProperty("tone", tone)
    if tone.startswith("#"):
        # The window's style sheet cannot know every game's colours.
        light, dark = (Look(each).colour(tone).name() for each in (False, True))
        label.setStyleSheet(f'QLabel {{ color: {light} }} [dark="true"] QLabel {{ color: {dark} }}')
    return label


def announce(source: QWidget, message: str) -> None:
    """Has a screen reader say something that appears without taking the keyboard."""
    from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, message))
