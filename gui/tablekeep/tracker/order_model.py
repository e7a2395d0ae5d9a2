"""The order of a fight as an item model."""

from __future__ import annotations

from PySide6.QtCore import QObject

from tablekeep import widgets as w
from tablekeep_rules.combat.fight import Fight
from tablekeep_rules.views.order import Order, OrderRow


class OrderModel(w.ObjectListModel[OrderRow]):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(_spoken, parent=parent)
        self._table = Order()

    def show_fight(self, fight: Fight) -> None:
        self.set_items(self._table.rows(fight))


def _spoken(row: OrderRow) -> w.Row:
    """All that the delegate draws, in words."""
    pools = [
        f"{pool.name} {pool.current}" + ("" if pool.maximum is None else f" of {pool.maximum}")
        for pool in (row.hp, row.pool)
        if pool
    ]
    marks = ("Acting" * row.acting, "Hidden from the players" * row.hidden, row.away)
    facts = [*filter(None, marks), *pools, *(chip.text for chip in row.chips)]
    return w.Row(row.name, ", ".join(facts), tip="\n".join(filter(None, (*facts, row.note))))
