"""Shows the entries on offer as a tree, with those that are known filled in."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import (
    MOVING_KEYS,
    BlockView,
    Personalise,
    RequestHandler,
    explain_at,
)
from tablekeep.screens.sheet.blocks import titled_card
from tablekeep.theme import Space, TypeSize, colour, scaled, wash
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.painting import CENTRE, paint_text
from tablekeep.widgets.tabbing import ARROW_STEPS
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit, TreeNode, entry_tree

_ROW, _NODE, _LEAST_STEP, _MOST_STEP = 32, 25, 126, 220


class EntryTree(QWidget):
    """Draws a tree that grows to the right, or lists the entries in reach if it is too wide."""

    # The id of an entry that is clicked.
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.nodes: list[TreeNode] = []
        self._tone, self._current = "accent", ""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_value(self, nodes: list[TreeNode], tone: str) -> None:
        if (nodes, tone) != (self.nodes, self._tone):
            self.nodes, self._tone = nodes, tone
            known = ", ".join(node.entry.name for node in nodes if node.times_taken)
            self.setAccessibleDescription(f"Known: {known or 'none'}")
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(scaled(240), self.heightForWidth(self.width()))

    def heightForWidth(self, width: int) -> int:
        return int(max((area.bottom() for area in self._areas(width).values()), default=0)) + 4

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        node = self._node_at(QPointF(event.pos()))
        tip = w.tooltip(_about(node), node.entry.name) if node else ""
        QToolTip.showText(event.globalPos(), tip, self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._current and event.key() in (*ENTER, Qt.Key.Key_Space):
            self.chosen.emit(self._current)
        elif event.key() not in ARROW_STEPS:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.hasMouseTracking() and self._node_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            node := self._node_at(event.position())
        ):
            self._current = node.entry.id
            self.chosen.emit(self._current)

    def _node_at(self, point: QPointF) -> TreeNode | None:
        hit = [key for key, area in self._areas(self.width()).items() if area.contains(point)]
        return next((node for node in self.nodes if node.entry.id in hit), None)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        super().keyReleaseEvent(event)
        if event.key() in MOVING_KEYS:
            self._step(ARROW_STEPS.get(event.key(), 0))

    def _step(self, by: int) -> None:
        """Moves the keyboard among the nodes on show, and explains the one that it reaches."""
        if areas := self._areas(self.width()):
            ids = list(areas)
            at = ids.index(self._current) if self._current in ids else 0
            self._current = ids[(at + by) % len(ids)]
            node = next(each for each in self.nodes if each.entry.id == self._current)
            self.setAccessibleDescription(f"{node.entry.name}\n{_about(node)}")
            explain_at(
                self, areas[self._current].toRect(), w.tooltip(_about(node), node.entry.name)
            )
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        areas = self._areas(self.width())
        shown = [node for node in self.nodes if node.entry.id in areas]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for node in sorted(shown, key=lambda node: node.times_taken):
                if node.parent in areas:
                    tone, weight = (self._tone, 2.5) if node.times_taken else ("outline", 1.5)
                    branch = _branch(areas[node.parent], areas[node.entry.id])
                    painter.strokePath(branch, QPen(colour(tone), weight))
            for node in shown:
                self._paint_node(painter, areas[node.entry.id], node)

    def _areas(self, width: int) -> dict[str, QRectF]:
        across = max((node.depth + 1 for node in self.nodes), default=1)
        room, row, height = width - Space.L, scaled(_ROW), scaled(_NODE)
        step = min((room + Space.M) / across, scaled(_MOST_STEP))
        if step >= scaled(_LEAST_STEP):
            return {
                each.entry.id: QRectF(
                    Space.S + each.depth * step, 2 + each.row * row, step - Space.M, height
                )
                for each in self.nodes
            }
        in_reach = [node for node in self.nodes if node.times_taken or not node.needs]
        indents = (Space.S + Space.XL * node.depth * bool(node.parent) for node in in_reach)
        return {
            node.entry.id: QRectF(indent, 2 + nth * row, scaled(150), height)
            for nth, (node, indent) in enumerate(zip(in_reach, indents, strict=True))
        }

    def _paint_node(self, painter: QPainter, area: QRectF, node: TreeNode) -> None:
        known, locked = node.times_taken > 0, bool(node.needs)
        style = Qt.PenStyle.DashLine if locked and not known else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour("outline" if locked and not known else self._tone), 1, style))
        painter.setBrush(colour(self._tone) if known else wash(self._tone, 0 if locked else 0.06))
        painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        if self.hasFocus() and node.entry.id == self._current:
            painter.setPen(QPen(colour("text"), 2))
            painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        tone = "on_accent" if known else "muted" if locked else self._tone
        room = area.adjusted(3, 0, -3, 0)
        paint_text(painter, room, node.label, tone, size=TypeSize.SMALL, bold=known, align=CENTRE)


def _about(node: TreeNode) -> str:
    needs = f"Needs {', '.join(node.needs)}." if node.needs else "Can be learnt next."
    return f"{node.entry.text}\n{'Known.' if node.times_taken else needs}"


def _branch(parent: QRectF, child: QRectF) -> QPainterPath:
    end = QPointF(child.left(), child.center().y())
    if child.top() == parent.top():
        path = QPainterPath(parent.center())
    else:
        trunk = max(child.left() - Space.XL, parent.left() + Space.M)
        path = QPainterPath(QPointF(trunk, parent.center().y()))
        path.lineTo(trunk, end.y() - Space.S)
        path.quadTo(QPointF(trunk, end.y()), QPointF(trunk + Space.S, end.y()))
    path.lineTo(end)
    return path


class TreeBlock(BlockView):
    """Shows the tree of the entries that a block names."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self._tree = EntryTree()
        self._tree.setAccessibleName(block.title)
        if ask:
            self._tree.setMouseTracking(True)
            self._tree.chosen.connect(lambda entry_id: ask(Personalise("entry", entry_id)))
        self.setLayout(titled_card(block.title, self._tree))

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        self._tree.show_value(entry_tree(sheet, self.block), sheet.tone)
        return bool(self._tree.nodes)
