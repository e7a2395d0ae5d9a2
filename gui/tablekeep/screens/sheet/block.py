"""Holds what the blocks of a sheet have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QToolTip, QWidget

from tablekeep.widgets.tabbing import ARROW_STEPS, pages_around
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.adjusting import AdjustedNumber
from tablekeep_rules.views.lines import Doing
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit

if TYPE_CHECKING:
    from tablekeep_rules.engine.commands import Command


class OpenForm(NamedTuple):
    """Asks for a form: "effect", or "rest" and "time" for time passing."""

    what: str


class Personalise(NamedTuple):
    """Asks to change a line by its `name_key`, a stat's free slot, an entry or the looks."""

    what: Literal["line", "slot", "entry", "look"]
    key: str = ""


EFFECT = OpenForm("effect")
Request: TypeAlias = "Command | Doing | AdjustedNumber | OpenForm | Personalise"
# Where a block sends what the player asks for. A sheet that is only read has none.
RequestHandler = Callable[[Request], None]
# Explain when one of these is released: Qt hides a tip that is shown while the focus is moving.
MOVING_KEYS = {Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Home, Qt.Key.Key_End, *ARROW_STEPS}


class BlockView(QWidget):
    """Shows one block of a sheet. It is built once, and then handed each new sheet."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__()
        self.block, self.ask = block, ask

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        """Shows the sheet's part, and returns whether there is anything to show."""
        raise NotImplementedError


def explain_at(widget: QWidget, area: QRect, tip: str) -> None:
    """Scrolls a part of the widget into view, and shows the tip beside it."""
    if page := next(pages_around(widget), None):
        middle = widget.mapTo(page.widget() or page, area.center())
        page.ensureVisible(0, middle.y(), 0, area.height())
    QToolTip.showText(widget.mapToGlobal(area.topRight()), tip, widget)
