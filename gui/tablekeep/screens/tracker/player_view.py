"""The players' window, for a second screen, is handed only what they may know."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from tablekeep.screens.tracker.player_painter import HEIGHT, WIDTH, PlayerPainter
from tablekeep.workspace.handout import Handout
from tablekeep_rules.views.players import PublicFight


class PlayerView(QWidget):
    """This shows the players the fight. F11 or a double click makes it fill the screen."""

    # The user has closed it, as opposed to the app on its way out.
    dismissed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tablekeep: players’ screen")
        self.setAccessibleName("Players’ screen")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.title, self.fight, self.handout = "", PublicFight(), Handout()
        self.setMinimumSize(WIDTH // 3, HEIGHT // 3)
        self.resize(QSize(WIDTH, HEIGHT).boundedTo(self.screen().availableSize() * 0.75))
        if others := [each for each in QGuiApplication.screens() if each is not parent.screen()]:
            self.move(others[0].availableGeometry().center() - self.rect().center())

    def show_value(self, title: str, fight: PublicFight) -> None:
        if (title, fight) != (self.title, self.fight):
            self.title, self.fight = title, fight
            self._redraw()

    def show_handout(self, handout: Handout) -> None:
        self.handout = handout
        self._redraw()

    def _redraw(self) -> None:
        fight = self.fight
        lines = [self.handout.text, f"Round {fight.round}" * bool(fight.round)]
        lines += [f"{fight.roll.headline}: {fight.roll.caption}"] if fight.roll else []
        for row in fight.rows:
            effects = (name for _, name in row.effects)
            facts = (row.name, "acting" * row.acting, row.health, row.points, *effects)
            lines.append(", ".join(filter(None, facts)))
        self.setAccessibleDescription("\n".join(filter(None, lines)))
        self.update()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self.dismissed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            PlayerPainter(painter, self.fight).paint(self.size(), self.title, self.handout)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._switch_full_screen()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F11 or (
            event.key() == Qt.Key.Key_Escape and self.isFullScreen()
        ):
            self._switch_full_screen()

    def _switch_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
