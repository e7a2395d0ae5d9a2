"""Cards: the surfaces that everything else sits on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy, QStyle, QStyleOption

from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.layouts import STRETCH, Part, add, column, row
from tablekeep.widgets.tabbing import step_toward
from tablekeep.widgets.text import restyle, section

_BORDER = 1


class Card(QFrame):
    """A rounded surface around a `body`. One with a title has room for buttons in `header`."""

    def __init__(
        self, *parts: Part, title: str = "", gap: int = Space.S, margin: int = Space.L
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.body = column(*parts, gap=gap)
        outer = column(gap=Space.M, margin=margin)
        if title:
            self.header = row(section(title), STRETCH)
            add(outer, self.header)
        add(outer, (self.body, 1))
        self.setLayout(outer)


class OptionCard(QAbstractButton):
    """A card to press, by mouse, Space or Enter. Its owner says whether it is selected."""

    def __init__(self, name: str, *parts: Part, gap: int = Space.XS, margin: int = Space.M) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = column(*parts, gap=gap, margin=margin + _BORDER)
        self.setLayout(self.body)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setAccessibleName(name)
        self.setProperty("selectable", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def selected(self) -> bool:
        return bool(self.property("selected"))

    def set_selected(self, selected: bool) -> None:
        restyle(self, selected=selected)
        self.setAccessibleDescription("Selected" if selected else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOption()
        option.initFrom(self)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_Widget, option, painter, self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, *ENTER):
            self.click()
        elif not step_toward(self, event.key()):
            event.ignore()
