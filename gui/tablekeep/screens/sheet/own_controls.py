"""The controls on a sheet that open the forms for making a character one's own."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import Personalise, RequestHandler
from tablekeep.screens.sheet.figures import RowButton
from tablekeep.screens.sheet.line_list import LineList
from tablekeep_rules.views.adjusting import AdjustedNumber
from tablekeep_rules.views.figures import Figure
from tablekeep_rules.views.lines import SheetLine
from tablekeep_rules.wording import counted


def offer_changes(view: LineList, ask: RequestHandler, line: SheetLine) -> None:
    """Opens a line's menu, which renames it and adjusts an attack. A check is just adjusted."""
    kind, key = line.doing or ("", "")
    if kind == "check":
        ask(AdjustedNumber("check_bonus"))
    elif line.name_key:
        menu = w.Menu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", partial(ask, Personalise("line", line.name_key)))
        if kind == "attack":
            menu.addAction("Adjust the damage…", partial(ask, AdjustedNumber("damage", key)))
        menu.popup(view.mapToGlobal(view.visualRect(view.lines.index_of(line.key)).center()))


class FreeSlots(RowButton):
    """Says how many more entries a stat has room for. A click adds one."""

    always_acts = True

    def __init__(self, ask: RequestHandler | None) -> None:
        super().__init__(None)
        self._stat, self._can_add = "", ask is not None
        if ask:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(lambda: ask(Personalise("slot", self._stat)))

    def show_free(self, stat: str, name: str, free: int, tone: str) -> None:
        self._stat = stat
        self.show_value(Figure(counted(free, "free slot"), text="Add" * self._can_add), tone)
        self.setAccessibleName(f"{name}: {self.figure.name}")
        self.setVisible(free > 0)
