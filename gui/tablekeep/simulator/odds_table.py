"""The exact odds of each attacker against each defender."""

from __future__ import annotations

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from tablekeep import widgets as w
from tablekeep.theme import Space, colour, scaled
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.simulation.matchups import CANNOT_HURT, Matchup

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_HEADINGS = ("Attacker", "Defender", "Hurts", "Damage")
_ROW_HEIGHT, _MOST_ROWS_IN_VIEW = 26, 40


class OddsModel(QAbstractTableModel):
    matchups: tuple[Matchup, ...] = ()

    def show_value(self, matchups: list[Matchup]) -> None:
        self.beginResetModel()
        self.matchups = tuple(matchups)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.matchups)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        across = orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if across and role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if not index.isValid():
            return None
        row, column = index.row(), index.column()
        matchup = self.matchups[row]
        hurts = percent(matchup.odds.to_hurt) if matchup.odds else "?"
        hurts = CANNOT_HURT if matchup.cannot_hurt else hurts
        cell = (matchup.attacker, matchup.defender, hurts, matchup.damage)[column]
        match role:
            case Role.DisplayRole:
                repeated = row and not column and self.matchups[row - 1].attacker == cell
                return "" if repeated else cell
            case Role.AccessibleTextRole:
                return cell
            case Role.ForegroundRole if matchup.cannot_hurt and column:
                return colour("danger")
            case Role.ToolTipRole:
                return w.tooltip(
                    _details(matchup), f"{matchup.attacker} against {matchup.defender}"
                )
        return None


def _details(matchup: Matchup) -> str:
    odds = matchup.odds
    if odds is None or matchup.cannot_hurt:
        return matchup.warning or "There are too many dice to count exactly."
    return (
        f"{matchup.attack}: hits {percent(odds.to_hit)}\n{float(odds.mean):.1f} damage on average\n"
        f"Drops from full HP: {percent(odds.to_drop)}"
    )


class OddsTable(w.Card):
    def __init__(self) -> None:
        self.view = view = QTableView()
        note = "Each one’s best attack with no points spent, after armour. Point at a row for more."
        super().__init__(view, w.caption(note, wrap=True), margin=Space.M)
        self.model = OddsModel(self)
        view.setModel(self.model)
        view.setAccessibleName("Exact odds")
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(scaled(_ROW_HEIGHT))
        header = view.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in (0, 1):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def show_value(self, matchups: list[Matchup]) -> None:
        self.model.show_value(matchups)
        rows = min(len(matchups), _MOST_ROWS_IN_VIEW) * self.view.rowHeight(0)
        self.view.setFixedHeight(rows + self.view.horizontalHeader().sizeHint().height() + Space.S)
