"""Controls that are kept and relabelled, since making them anew each turn would be felt."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER, Kind

W = TypeVar("W", bound=QWidget)
T = TypeVar("T")


class Recycler(list[W]):
    """The widgets that stand for a list of things. Those left over are hidden until next wanted."""

    def __init__(self) -> None:
        super().__init__()
        self._spare: list[W] = []

    def matched(
        self, things: Sequence[T], layout: QLayout, make: Callable[[], W]
    ) -> Iterator[tuple[W, T]]:
        """Yields a widget for each thing. Each keeps its place, so that the focus stays put."""
        while len(self) > len(things):
            self._spare.append(self.pop())
            self._spare[-1].hide()
        yield from zip(self, things, strict=False)
        for thing in things[len(self) :]:
            reused = bool(self._spare)
            self.append(widget := self._spare.pop() if reused else make())
            # A widget is quickest filled before it is put in.
            yield widget, thing
            if not reused:
                layout.addWidget(widget)
            if reused or layout.parentWidget():
                widget.show()


class WidgetPool(QWidget, Generic[W]):
    """A widget that holds as many of one control as are wanted. It hides while none is."""

    def __init__(self, make: Callable[[], W], layout: QLayout | None = None) -> None:
        super().__init__()
        self._make = make
        self._layout = w.FlowLayout(gap=Space.S) if layout is None else layout
        self.shown = Recycler[W]()
        self.setLayout(self._layout)
        self.hide()

    def paired_with(self, things: Sequence[T]) -> list[tuple[W, T]]:
        pairs = list(self.shown.matched(things, self._layout, self._make))
        self.setVisible(bool(things))
        return pairs


class Option(NamedTuple):
    """What one of the `OptionButtons` shows."""

    key: str
    name: str
    # Follows the name on the button: dice, a cost, uses left.
    aside: str = ""
    checked: bool = False
    about: str = ""
    # It is greyed with these as the reason, and can be pressed all the same.
    obstacles: Sequence[str] = ()


class OptionButtons(WidgetPool[w.Button]):
    """A flow of buttons. It only asks: the owner answers `picked` with `show_options`."""

    picked = Signal(str)
    letters_in_a_line = 30

    def __init__(
        self, kind: Kind = "plain", icon: str = "", between: str = " · ", *, wrap: bool = False
    ) -> None:
        """With `wrap`, long text takes several lines, as a narrow column needs."""
        super().__init__(self._button, w.FlowLayout(gap=Space.XS + 2))
        self._kind, self._icon, self._between = kind, icon, between
        self._wrap = wrap
        self._options: dict[w.Button, Option] = {}

    def show_options(self, options: Sequence[Option]) -> None:
        for button, option in self.paired_with(options):
            button.setChecked(option.checked)
            if self._options.get(button) != option:
                self._options[button] = option
                text = self._between.join(filter(None, (option.name, option.aside)))
                if self._wrap and len(text) > (most := self.letters_in_a_line):
                    text = f"{textwrap.fill(option.name, most)}\n{option.aside}".strip()
                button.set_text(text)
                button.setAccessibleName(option.name)
                button.setAccessibleDescription(". ".join(option.obstacles))
                tip = "\n".join(filter(None, (*option.obstacles, option.about)))
                button.setToolTip(w.tooltip(tip, option.name) if tip else "")
                w.restyle(button, hindered=bool(option.obstacles))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter picks a button. On one that is picked already, it is the owner's to answer."""
        button, enter = self.focusWidget(), event.key() in ENTER and not event.isAutoRepeat()
        if enter and isinstance(button, w.Button) and not button.isChecked():
            button.click()
        else:
            super().keyPressEvent(event)

    def _button(self) -> w.Button:
        button = w.Button("", self._kind, self._icon)
        button.setCheckable(True)
        # A click leaves the keyboard in the die box.
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setProperty("hindered", False)
        button.clicked.connect(lambda: self.picked.emit(self._options[button].key))
        return button
