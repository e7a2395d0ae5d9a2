"""In the turn order the GM selects, folds and drags rows, clicks chips, and types damage."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QListView, QToolTip

from tablekeep import widgets as w
from tablekeep.screens.tracker.amount_box import RowAmountBox, starts_an_amount
from tablekeep.screens.tracker.command_runner import Perform
from tablekeep.screens.tracker.order_delegate import (
    LineAreas,
    OrderDelegate,
    closer_of,
    line_areas,
    word_areas,
)
from tablekeep.theme import colour, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.views.order import Order, OrderChip, OrderColumn, OrderRow, columns_of
from tablekeep_rules.views.order_groups import FALLEN, OrderGroup, OrderLine, lines_of

_HARM_HINT = "5 or 2d6 is damage, 5! ignores armour, +5 heals and =5 sets HP."
_SPENDING_HINT = "2 takes two away, +2 adds two and =2 sets it."
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_Flag = QItemSelectionModel.SelectionFlag


class OrderView(w.CardView):
    """This lists the combatants. A click leaves the keyboard where it was, ready for a die."""

    harm_typed = Signal(str)
    # The user has chosen rows, or is finished with the list.
    picked = Signal()
    left = Signal()
    # The mouse has gone down on a row, and nothing has come of it yet.
    clicked_on = Signal()
    columns_moved = Signal()
    # Whether each group is folded, by its id, after one has been folded or unfolded.
    folds_changed = Signal(object)

    def __init__(self, perform: Perform) -> None:
        super().__init__("Order", "No one is here yet.")
        self._perform = perform
        self.rows: w.ObjectListModel[OrderLine] = w.ObjectListModel(_described, parent=self)
        self._order = Order()
        # In turn order, wherever each is listed.
        self.combatants: list[OrderRow] = []
        self.columns: tuple[OrderColumn, ...] = ()
        self._harm_hint = _HARM_HINT
        self.targets: list[str] = []
        # The heading over each row that has one.
        self.group_of: dict[str, OrderGroup] = {}
        self.folded: dict[str, bool] = {}
        # Those listed under the last heading, and those who join them once nothing would jump.
        self._fallen: set[str] = set()
        self._due_to_fold: set[str] = set()
        self._turn: tuple[int, str] | None = None
        self._pressed_at: QPoint | None = None
        self._dragged, self._drop = "", -1
        self.setModel(self.rows)
        self.setItemDelegate(OrderDelegate(self))
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.selectionModel().selectionChanged.connect(self._redraw_groups)
        self.box = RowAmountBox(self.viewport())
        self.box.entered.connect(lambda: self.harm_typed.emit(self.box.text()))
        self.box.stepped.connect(self._step_box)
        self.box.left.connect(self.left)

    def show_fight(self, fight: Fight) -> None:
        """Shows the order. The fallen keep their places until the turn has passed."""
        self.combatants = rows = self._order.rows(fight)
        self._harm_hint = fight.rulebook.game.worded(_HARM_HINT)
        columns = columns_of(fight.rulebook.game)
        columns = tuple(each for each in columns if any(each.id in row.numbers for row in rows))
        if columns != self.columns:
            self.columns = columns
            self.viewport().update()
            self.columns_moved.emit()
        gone = {row.id for row in rows if row.gone and not row.acting}
        if self._turn != (fight.round, fight.acting):
            self._turn, self._due_to_fold = (fight.round, fight.acting), gone
        self._due_to_fold &= gone
        self._fallen = self._fallen & gone if self.underMouse() else set(self._due_to_fold)
        self._list_lines()

    def _list_lines(self) -> None:
        lines = list(lines_of(self.combatants, self._fallen))
        groups = (each for each in lines if isinstance(each, OrderGroup))
        self.group_of = {row.id: group for group in groups for row in group.members}
        self.rows.set_items(lines)
        for place, line in enumerate(lines):
            hidden = line.id in self.group_of and self.is_folded(self.group_of[line.id])
            if hidden != self.isRowHidden(place):
                self.setRowHidden(place, hidden)

    def is_folded(self, group: OrderGroup) -> bool:
        return self.folded.setdefault(group.id, group.starts_folded)

    def fold(self, group: OrderGroup, folded: bool) -> None:
        """Folds or unfolds a group. No one stays selected out of sight, except by its heading."""
        if folded and {*self.selected} & (members := {each.id for each in group.members}):
            whole = self.is_selected(group)
            self._select_lines([*members], _Flag.Deselect)
            self._select_lines([group.id], _Flag.Select if whole else _Flag.Deselect)
        self.folded[group.id] = folded
        self.folds_changed.emit(self.folded)
        self._list_lines()
        self.viewport().update()

    def scroll_to(self, combatant_id: str) -> None:
        """Brings a combatant's row into view or, if that is folded away, its heading."""
        group = self.group_of.get(combatant_id)
        line = group.id if group and self.is_folded(group) else combatant_id
        self.scrollTo(self.rows.index_of(line))

    def mark_targets(self, targets: list[str]) -> None:
        for each in {*targets}.symmetric_difference(self.targets):
            self.update(self.rows.index_of(each))
            if group := self.group_of.get(each):
                self.update(self.rows.index_of(group.id))
        self.targets = targets

    @property
    def selected(self) -> tuple[str, ...]:
        """Returns the ids of the selected combatants, in the order that they were selected.

        A heading stands for its whole group, unless a range has taken in only some of that.
        """
        lines = [self.rows.item(index.row()) for index in self.selectedIndexes()]
        rows, ids = {each.id for each in lines}, []
        for line in lines:
            if isinstance(line, OrderRow):
                ids.append(line.id)
            elif rows.isdisjoint(each.id for each in line.members):
                # Selecting everyone does not take in the fallen.
                ids += line.ids if line.id != FALLEN or len(lines) == 1 else ()
        return tuple(ids)

    def is_selected(self, line: OrderLine) -> bool:
        """Returns whether to draw a line as selected. A heading is, when its whole group is."""
        chosen = self.selected
        return {*line.ids} <= {*chosen} if isinstance(line, OrderGroup) else line.id in chosen

    def select(self, *ids: str) -> None:
        """Selects these alone, unfolding any group of which they are only a part."""
        lines = []
        for each in ids:
            group = self.group_of.get(each)
            if group and self.is_folded(group) and (len(ids) == 1 or {*group.ids} - {*ids}):
                self.fold(group, False)
            lines.append(group.id if group and self.is_folded(group) else each)
        self._select_lines(list(dict.fromkeys(lines)), _Flag.ClearAndSelect)

    def _select_lines(self, ids: list[str], how: _Flag) -> None:
        chosen = QItemSelection()
        for index in map(self.rows.index_of, ids):
            chosen.select(index, index)
        if ids:
            # A heading that was clicked must stay under the mouse.
            self.setAutoScroll(len(ids) == 1)
            self.selectionModel().setCurrentIndex(self.rows.index_of(ids[-1]), _Flag.NoUpdate)
            self.setAutoScroll(True)
            self.selectionModel().select(chosen, how)

    def widen_selection(self, combatant_id: str) -> None:
        """Selects a combatant's whole group or, if that is selected already, its whole side."""
        group, who = self.group_of.get(combatant_id), self._row(combatant_id)
        side = [
            e.id for e in self.combatants if e.in_party == who.in_party and not (e.gone or e.away)
        ]
        self.select(*(group.ids if group and {*group.ids} - {*self.selected} else side))
        self.picked.emit()

    def areas_at(self, top: int) -> LineAreas:
        return line_areas(top, self.viewport().width(), self.columns)

    def areas(self, line_id: str) -> LineAreas:
        return self.areas_at(self.visualRect(self.rows.index_of(line_id)).top())

    def open_box(self, combatant_id: str, text: str = "", resource: str = "") -> None:
        """Opens the box on a row. Damage that is typed there serves all who are selected."""
        if resource or combatant_id not in self.selected:
            self.select(combatant_id)
        group = self.group_of.get(combatant_id)
        self.scroll_to(combatant_id)
        areas = self.areas(group.id if group and self.is_folded(group) else combatant_id)
        place = (
            areas.cells[resource].adjusted(-scaled(14), 0, scaled(14), 0) if resource else areas.box
        )
        self.box.setGeometry(place.adjusted(0, -3, 4, 3))
        self.box.move(self.box.x(), max(self.box.y(), 0))
        self.box.resource = resource
        titles = (each.title for each in self.columns if each.id == resource)
        self.box.setAccessibleName(next(titles, "Damage or healing"))
        self.box.setToolTip(w.tooltip(_SPENDING_HINT if resource else self._harm_hint))
        self.box.setText(text)
        self.box.show()
        self.box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A key that the box has no use for, such as Shift, comes here next.
        if self.box.hasFocus() or event.key() in _MODIFIERS:
            event.ignore()
        elif self.selected and starts_an_amount(event):
            self.open_box(self.selected[-1], event.text())
        elif event.key() in (Qt.Key.Key_Escape, *ENTER):
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._fold_current(folded=event.key() == Qt.Key.Key_Left)
        else:
            super().keyPressEvent(event)
            self.picked.emit()

    def _fold_current(self, *, folded: bool) -> None:
        if (index := self.currentIndex()).isValid():
            line = self.rows.item(index.row())
            if group := line if isinstance(line, OrderGroup) else self.group_of.get(line.id):
                if folded:
                    self._select_lines([group.id], _Flag.ClearAndSelect)
                self.fold(group, folded)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, self._pressed_at = event.position().toPoint(), None
        if self._line_at(point):
            self.clicked_on.emit()
        line = self._line_at(point)
        if line is None or event.button() != Qt.MouseButton.LeftButton:
            if not (isinstance(line, OrderRow) and line.id in self.selected):
                super().mousePressEvent(event)
        elif isinstance(line, OrderGroup):
            self._press_heading(line, event)
        elif event.modifiers() & _ADDING or not self._press_part(line, point):
            self._pressed_at, self._dragged = point, line.id
            super().mousePressEvent(event)

    def _press_heading(self, group: OrderGroup, event: QMouseEvent) -> None:
        if event.position().x() < self.areas(group.id).words.left() or group.id == FALLEN:
            self.fold(group, not self.is_folded(group))
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().mousePressEvent(event)
            how = _Flag.Select
        elif event.modifiers() & _ADDING:
            how = _Flag.Select if {*group.ids} - {*self.selected} else _Flag.Deselect
        else:
            how = _Flag.ClearAndSelect
        self._select_lines([group.id] if self.is_folded(group) else group.ids, how)
        self.picked.emit()

    def _press_part(self, row: OrderRow, point: QPoint) -> bool:
        """Answers a click on a row's HP, points or chips, and returns whether it was one."""
        if self.areas(row.id).box.contains(point):
            self.open_box(row.id)
        elif resource := self._resource_at(row, point):
            self.open_box(row.id, resource=resource)
        elif (chip := self._chip_at(row, point)) and chip[1]:
            self._perform(commands.RemoveEffect(row.id, chip[0].effect))
        elif chip and not chip[0].is_status:
            self._perform(commands.PauseEffect(row.id, chip[0].effect, not chip[0].effect.paused))
        else:
            return False
        return True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            super().mouseDoubleClickEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        if self._fallen != self._due_to_fold and not (self.selected or self.box.isVisible()):
            self._fallen = set(self._due_to_fold)
            self._list_lines()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_at is None or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        far = (point - self._pressed_at).manhattanLength() > QApplication.startDragDistance()
        if far or self._drop >= 0:
            inside = QPoint(1, max(0, min(point.y(), self.viewport().height() - 1)))
            index, bar = self.indexAt(inside), self.verticalScrollBar()
            below = index.isValid() and point.y() > self.visualRect(index).center().y()
            self._drop = index.row() + below if index.isValid() else self.rows.rowCount()
            bar.setValue(bar.value() + (point.y() - inside.y()) // 2)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drop, self._drop = self._drop, -1
        if self._pressed_at is None:
            return
        super().mouseReleaseEvent(event)
        self.viewport().update()
        if drop < 0:
            self.picked.emit()
        else:
            self._move_dragged(drop)

    def _move_dragged(self, drop: int) -> None:
        """Moves the dragged combatant to just before whoever is listed from that line on."""
        ids = [each.id for each in self.combatants]
        below = (each.id for each in self.rows.items[drop:] if each.id not in self._fallen)
        place = next((ids.index(each) for each in below if each in ids), len(ids))
        if self._dragged in ids and place - (start := ids.index(self._dragged)) not in (0, 1):
            self._perform(commands.Move(self._dragged, place - (place > start)))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self._tip_at(event.pos())):
            QToolTip.showText(event.globalPos(), w.tooltip(tip), self)
            return True
        if event.type() == QEvent.Type.Resize:
            self.columns_moved.emit()
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop >= 0:
            lines = (self.visualRect(self.rows.index(each)) for each in range(self._drop))
            above = max([3, *(each.bottom() for each in lines)])
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, above - 3, self.viewport().width(), 3, colour("accent"))

    def _redraw_groups(self) -> None:
        if self.group_of:
            self.viewport().update()

    def _row(self, combatant_id: str) -> OrderRow:
        return next(each for each in self.combatants if each.id == combatant_id)

    def _line_at(self, point: QPoint) -> OrderLine | None:
        index = self.indexAt(point)
        return self.rows.item(index.row()) if index.isValid() else None

    def _resource_at(self, row: OrderRow, point: QPoint) -> str:
        cells = self.areas(row.id).cells
        spent = (each.id for each in self.columns if each.is_spent and each.id in row.numbers)
        return next((key for key in spent if cells[key].contains(point)), "")

    def _chip_at(self, row: OrderRow, point: QPoint) -> tuple[OrderChip, bool] | None:
        """Returns the chip at a point, and whether the point is on its cross."""
        for chip, area in word_areas(row, self.areas(row.id).words).chips:
            if area.contains(point):
                return chip, closer_of(area).contains(point)
        return None

    def _tip_at(self, point: QPoint) -> str:
        if not isinstance(row := self._line_at(point), OrderRow):
            return ""
        if found := self._chip_at(row, point):
            chip = found[0]
            click = "take it up again" if chip.effect.paused else "set it aside"
            aside = "" if chip.is_status else f"Click to {click}. "
            return f"{chip.tip}\n{aside}Its cross ends it, as does the row’s menu."
        if self._resource_at(row, point):
            return f"Click and type: {_SPENDING_HINT}"
        return f"Click and type: {self._harm_hint}" * self.areas(row.id).box.contains(point)

    def _step_box(self, step: int) -> None:
        resource, now = self.box.resource, self.selected[-1:]
        rows = [each for each in self.combatants if not resource or resource in each.numbers]
        ids = [each.id for each in rows if each.id in now or each.id not in self._fallen]
        if now and now[0] in ids:
            wanted = ids[(ids.index(now[0]) + step) % len(ids)]
            self.select(wanted)
            self.open_box(wanted, self.box.text(), resource)


def _described(line: OrderLine) -> w.Row:
    """Returns in words all that the delegate draws, for tooltips and screen readers."""
    if isinstance(line, OrderGroup):
        return w.Row(line.name, line.summary(folded=True))
    pools = [e for e in (line.hp, *line.pools) if e.maximum]
    facts = ["Acting" * line.acting, "Hidden from the players" * line.hidden, line.aside]
    facts += [f"{each.name} {each.current} of {each.maximum}" for each in pools]
    told = {each.id for each in pools}
    facts += [f"{key.upper()} {n}" for key, n in line.numbers.items() if key not in told]
    facts = [*filter(None, facts), *(chip.text for chip in line.chips)]
    return w.Row(line.name, ", ".join(facts), tip="\n".join(filter(None, (*facts, line.note))))
