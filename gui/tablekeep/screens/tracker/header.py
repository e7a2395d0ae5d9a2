"""The header runs across the top of a fight's page."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.tracker.win_chance import WinChance
from tablekeep.theme import Space
from tablekeep.workspace.stages import RunningFight


class FightHeader(QWidget):
    """This bar shows the fight's name and round, and the buttons that act on all of it."""

    def __init__(self, running: RunningFight, next_turn: Callable[[], None]) -> None:
        super().__init__()
        self._running = running
        self.name = w.TextField("Name of the fight")
        w.restyle(self.name, role="title")
        self._round = w.number(tone="accent")
        for title in (self.name, self._round):
            w.set_typeface(title, running.fight.rulebook.game.look.typeface)
        self.back = w.icon_button("left", "Pause and list the fights")
        self.undo, self.redo = w.icon_button("undo", "Undo"), w.icon_button("redo", "Redo")
        self.players = w.icon_button("screen", "Players’ screen")
        self.handout = w.icon_button("eye", "Show the players a picture or text")
        self.keys = w.icon_button("keyboard", "Keyboard shortcuts")
        self.end = w.button("End fight", kind="quiet")
        self.next = w.button("Next turn", next_turn, kind="primary", icon="right", tip="N")
        tools = (self.undo, self.redo, self.players, self.handout, self.keys, self.end)
        w.focus_by_tab_only(*tools, self.next)
        self.win_chance = WinChance(running)
        parts = (
            self.back,
            (self.name, 1),
            self.win_chance,
            Space.S,
            self._round,
            Space.L,
            *tools,
            Space.XS,
        )
        self.uncover = w.button("Show them the fight", tip="Shift+V changes what they see")
        w.focus_by_tab_only(self.uncover)
        self.covered = w.Banner("Your picture or text covers the players’ screen.", self.uncover)
        top = w.row(*parts, self.next, gap=Space.XS)
        self.setLayout(w.column(top, self.covered, gap=Space.XS))
        self.covered.hide()
        self.name.committed.connect(self._rename)

    def refresh(self, undo_label: str | None, redo_label: str | None) -> None:
        fight = self._running.fight
        self.name.show_value(self._running.file.name)
        self._round.setText(f"Round {fight.round}" if fight.round else "")
        for button, label in ((self.undo, undo_label), (self.redo, redo_label)):
            verb = button.accessibleName()
            button.setEnabled(label is not None)
            button.setToolTip(
                w.tooltip(f"{verb}: {label}" if label else f"Nothing to {verb.lower()}")
            )
        self.end.setVisible(bool(fight.round))
        self.next.setVisible(bool(fight.round))

    def _rename(self, name: str) -> None:
        if name.strip():
            self._running.rename(name.strip())
