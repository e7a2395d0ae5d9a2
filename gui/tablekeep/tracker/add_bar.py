"""Bringing someone into the fight: a typed line, a foe of the bestiary or a character."""

from __future__ import annotations

import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.theme import Space
from tablekeep.tracker.order_view import Perform
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.combat.commands import Add
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.prep.bestiary import bestiary, stat_line

_COUNTED = re.compile(r"(?:([0-9]{1,4}) ?[x×]? )?(.+?)(?: [x×] ?([0-9]{1,4}))?")
_MOST_IN_A_MENU = 40


class AddBar(QWidget):
    def __init__(self, workspace: Workspace, running: RunningFight, perform: Perform) -> None:
        super().__init__()
        self._workspace, self._running, self._perform = workspace, running, perform
        self._known: dict[str, Foe] | None = None
        armor = running.fight.rulebook.game.values[running.fight.rulebook.game.armor].brief.lower()
        self.line = SuggestingLine("Add a foe", f"Add a foe: Gnoll x2 hp 8 {armor} 2 1d6+2")
        self.line.setToolTip(w.tooltip("A name from the bestiary, or a new foe on one line (F)"))
        self._reading = w.caption(wrap=True)
        self._keep, self._hidden = w.check_box("Save for reuse"), w.check_box("Hidden")
        self._details = w.panel(w.row((self._reading, 1), self._keep, self._hidden))
        self._menu = QMenu(self)
        add = w.icon_button("plus", "Add from the library", kind="plain")
        add.setMenu(self._menu)
        self.top = w.row((self.line, 1), add)
        self.setLayout(w.column(self.top, self._details, gap=Space.XS))
        self._details.hide()
        for box in (self._keep, self._hidden):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.line.textChanged.connect(self._preview)
        self.line.entered.connect(self._add)
        workspace.changed.connect(self._follow)

    def _follow(self, kind: str) -> None:
        if kind == "foe":
            self._known = None

    def _bestiary(self) -> dict[str, Foe]:
        if self._known is None:
            foes = bestiary(self._workspace.documents(Foe), self._running.file.system)
            self._known = {w.fold(foe.name): foe for foe in foes}
            self.line.suggest([foe.name for foe in foes])
        return self._known

    def _read(self) -> tuple[Foe, int, bool]:
        """The foe, how many, and whether it is a new one."""
        from tablekeep_rules.exchange.quick_foe import foe_from_line

        text, known = " ".join(self.line.text().split()), self._bestiary()
        if foe := known.get(w.fold(text)):
            return foe, 1, False
        counted = _COUNTED.fullmatch(w.fold(text))
        count = max(int(counted[1] or counted[3] or 1), 1) if counted else 1
        if counted and (foe := known.get(counted[2]) or known.get(counted[2].removesuffix("s"))):
            return foe, count, False
        try:
            foe = foe_from_line(text, self._running.file.system)
        except TablekeepError:
            begun = [
                each for name, each in known.items() if counted and name.startswith(counted[2])
            ]
            if not begun:
                raise
            return begun[0], count, False
        return foe, foe.count, True

    def _preview(self) -> None:
        self._details.setVisible(bool(self.line.text()))
        if not self.line.text():
            return
        try:
            foe, count, is_new = self._read()
        except TablekeepError as error:
            self._reading.setText(str(error))
        else:
            self._reading.setText(f"{count} × {foe.name} · {stat_line(foe)}")
            self._keep.setEnabled(is_new)
        w.restyle(self._reading, tone="muted")

    def _add(self) -> None:
        if not self.line.text().strip():
            self.line.left.emit()
            return
        try:
            foe, count, is_new = self._read()
        except TablekeepError:
            w.restyle(self._reading, tone="danger")
            return
        self._perform(Add(foe, count, hidden=self._hidden.isChecked()))
        if is_new and self._keep.isChecked():
            self._workspace.save(foe, label=f"Save {foe.name}")
        self._hidden.setChecked(False)
        self.line.clear()

    def _fill_menu(self) -> None:
        workspace, fight, menu = self._workspace, self._running.fight, self._menu
        menu.clear()
        campaign = workspace.campaign_of(self._running.file)
        absent = [
            each
            for each in workspace.documents(Character)
            if each.system == fight.rulebook.system and each.id not in fight.combatants
        ]
        absent.sort(key=lambda each: not (campaign and each.id in campaign.party))
        for character in absent[:_MOST_IN_A_MENU]:
            menu.addAction(w.literal(character.name), partial(self._perform, Add(character)))
        menu.addSeparator()
        foes = list(self._bestiary().values())
        for foe in foes[:_MOST_IN_A_MENU]:
            text = w.literal(f"{foe.name}\t{stat_line(foe)}")
            menu.addAction(text, partial(self._perform, Add(foe)))
        if len(foes) > _MOST_IN_A_MENU:
            menu.addAction(
                f"Type a name for the other {len(foes) - _MOST_IN_A_MENU}", self.line.setFocus
            )
