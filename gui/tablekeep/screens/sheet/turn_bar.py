"""The buttons by which a sheet passes turns, fights and time."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import OpenForm, Request, RequestHandler
from tablekeep.theme import Space
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.engine.commands import End, NextTurn
from tablekeep_rules.engine.commands.alone import EndMyTurn, StartMyFight, StartMyTurn
from tablekeep_rules.wording import cut_short


class TurnBar(QWidget):
    """Runs the character's own fight, or else leads to the tracker's fight that it is in."""

    fight_requested = Signal()

    def __init__(self, ask: RequestHandler) -> None:
        super().__init__()
        self._ask = ask
        self._next: Request | None = None

        def chip(name: str, request: Request, icon: str, tip: str) -> w.Button:
            return w.button(name, partial(ask, request), kind="chip", icon=icon, tip=tip)

        self._step = w.button("", self.step, kind="chip", icon="swords", tip="N")
        self._end = chip("End fight", End(), "flag", "Passing effects end, and uses return.")
        self._tick = chip("Next turn", NextTurn(), "play", "Effects count down and tick.")
        self._resting = (
            chip(
                "Rest", OpenForm("rest"), "moon", "Sleep until morning. You see what it restores."
            ),
            chip("Pass time", OpenForm("time"), "clock", "Let hours or days go by."),
        )
        self._in_fight = w.button("", self.fight_requested.emit, kind="chip", icon="swords")
        buttons = (self._step, self._tick, self._end, *self._resting, self._in_fight)
        w.focus_by_tab_only(*buttons)
        self._round = w.section()
        self.buttons = w.FlowLayout(*buttons, gap=Space.XS)
        self.setLayout(w.row((self.buttons, 1), self._round))

    def show_stage(self, stage: Stage, who: str) -> None:
        fight, alone = stage.fight, not isinstance(stage, RunningFight)
        mine = fight.acting == who
        for button in (self._step, self._end):
            button.setVisible(alone)
        for button in (self._tick, *self._resting):
            button.setVisible(alone and not fight.round)
        self._in_fight.setVisible(not alone)
        own_round = f"Round {fight.round}{' · my turn' * mine}" * bool(alone and fight.round)
        w.show_text(self._round, own_round.upper())
        if isinstance(stage, RunningFight):
            when = f", round {fight.round}" if fight.round else ""
            name = cut_short(stage.file.name, 40)
            self._in_fight.set_text(f"In “{name}”{when}{': their turn' * mine}")
            self._next = None
        elif not fight.round:
            self._offer("Start a fight", StartMyFight(who))
        elif mine:
            self._offer("End my turn", EndMyTurn(who))
        else:
            self._offer("Start my turn", StartMyTurn(who))

    def _offer(self, name: str, request: Request) -> None:
        self._next = request
        self._step.set_text(name)

    def step(self) -> None:
        if self._next:
            self._ask(self._next)
