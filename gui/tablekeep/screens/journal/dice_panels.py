"""What dice or a table on a page came to. Real dice can be typed over either."""

from __future__ import annotations

from collections.abc import Container
from functools import partial
from random import random
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import FigureBox
from tablekeep.screens.journal.shown_page import Prose, ShownPage
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace, attendance
from tablekeep.workspace.rolls import PastRoll
from tablekeep.workspace.stages import Downtime, RunningFight
from tablekeep_rules.dice.expression import Expression
from tablekeep_rules.dice.rolling import roll
from tablekeep_rules.dice.typed import shown_by
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.journal.rolls import DiceSpan
from tablekeep_rules.editing.journal.table_rolls import roll_table
from tablekeep_rules.editing.journal.tables import Rollable
from tablekeep_rules.engine.commands import Hurt, Restore
from tablekeep_rules.engine.fight.draft import Answer, Draft
from tablekeep_rules.engine.procedures.harm import scaled_damage
from tablekeep_rules.errors import TablekeepError


class RolledPanel(QWidget):
    """Rolls as it opens. Typed dice take the place of that roll, in the history too."""

    is_waiting = False

    def __init__(self, workspace: Workspace, title: str, dice: str) -> None:
        super().__init__()
        self._workspace, self._title, self._dice = workspace, title, Expression(dice.lower())
        self._kept: PastRoll | None = None
        self.total = 0
        self._total, self._faces = w.number(tone="accent"), w.elided(tone="muted")
        self._box = FigureBox()
        self._box.setAccessibleName("Real dice")
        self._box.setFixedWidth(scaled(64))
        self._box.entered.connect(self._take_typed)
        again = w.icon_button("dice", "Roll again", self.roll, kind="plain")
        name = w.elided(title)
        self.header = w.row(
            self._total, name, (self._faces, 1), w.caption("Real dice"), self._box, again
        )

    def take_keyboard(self) -> None:
        self._box.setFocus()

    def follow_undo(self) -> None:
        """Keeps up after Undo. A roll by itself is no step to undo."""

    def roll(self) -> None:
        rolled = roll(self._dice, random)
        faces = [str(face) for handful in rolled.handfuls for face in handful.faces]
        self._keep(rolled.total, ", ".join(faces))

    def result_of(self, total: int) -> str:
        """Shows what follows from a total, and returns its words for the history."""
        return str(total)

    def _take_typed(self) -> None:
        if not self._box.text().strip():
            return
        try:
            total = shown_by(self._dice.dice, self._box.text()) + self._dice.dice.bonus
        except TablekeepError as error:
            w.refuse(self._box, str(error))
            return
        if self._kept:
            self._workspace.rolls.forget(self._kept)
        self._keep(total, self._box.text().strip())

    def _keep(self, total: int, faces: str) -> None:
        rolls = self._workspace.rolls
        self._show(total, faces)
        self._kept = rolls.made("", self._title, self.result_of(total), str(total), faces)
        rolls.add(self._kept)

    def _show(self, total: int, faces: str) -> None:
        self.total = total
        self._total.setText(str(total))
        self._faces.setText(faces * (faces != str(total)))
        self._box.clear()


class TablePanel(RolledPanel):
    """Shows the row that came up, with its own dice and tables rolled."""

    def __init__(self, page: ShownPage, table: Rollable) -> None:
        super().__init__(page.workspace, table.name, table.dice)
        self._table, self._row = table, Prose(page)
        self.setLayout(w.column(self._row))
        self.roll()

    def result_of(self, total: int) -> str:
        if not (targets := self._workspace.pages.targets):
            return str(total)
        rolled = roll_table(self._table, targets, random, total)
        self._row.show_html(self._row.html(rolled.spans), rolled.text)
        self._workspace.pages.table_rolled.emit(rolled)
        return rolled.text


class _Dealing(NamedTuple):
    how: str
    total: int
    pierces: bool
    whom: tuple[str, ...]
    answers: dict[str, Answer]


class DicePanel(RolledPanel):
    """Shows a total, and deals it to those who are ticked. `failed` are ticked from the start."""

    def __init__(
        self, workspace: Workspace, undoing: SheetUndo, span: DiceSpan, failed: Container[str]
    ) -> None:
        super().__init__(workspace, span.dice, span.dice)
        self._undoing, self._tags = undoing, span.tags
        self._ticks = {
            each.id: w.toggle_chip(each.shown_name, self._show_state, checked=each.id in failed)
            for each in attendance.playing(workspace, workspace.campaign)
        }
        self._buttons = [
            w.button(name, partial(self._apply, name)) for name in ("Damage", "Half", "Heal")
        ]
        self._told, self._reactions = w.caption(wrap=True), OptionButtons(icon="bolt")
        self._reactions.picked.connect(self._react)
        self._dealt: _Dealing | None = None
        # Where undo stood before the latest dealing, and after each of its steps.
        self._places: list[object] = []
        everyone = w.button("Everyone", self._tick_everyone, kind="chip", icon="party")
        game = workspace.games[campaign.system].game if (campaign := workspace.campaign) else None
        self._pierces = w.toggle_chip(game.worded("Ignore armour") if game else "")
        armour = [self._pierces] if game and game.soak else []
        whom = w.FlowLayout(*self._ticks.values(), everyone, *armour, gap=Space.XS)
        dealing = w.row((whom, 1), *self._buttons, gap=Space.XS)
        self.setLayout(w.column(dealing, self._told, self._reactions))
        self._show_state()
        self.follow_undo()
        if span.total is None:
            self.roll()
        else:
            self._show(span.total, "")

    def follow_undo(self) -> None:
        self._reactions.show_options([])
        w.show_text(self._told, "")

    def _tick_everyone(self) -> None:
        for tick in self._ticks.values():
            tick.setChecked(True)

    def _show_state(self, _: bool = False) -> None:
        is_aimed = any(tick.isChecked() for tick in self._ticks.values())
        for button in self._buttons:
            button.disable_because("" if is_aimed else "Tick whom it is for.")

    def _apply(self, how: str) -> None:
        ticked = tuple(key for key, tick in self._ticks.items() if tick.isChecked())
        self._deal(_Dealing(how, max(self.total, 0), self._pierces.isChecked(), ticked, {}))
        self.take_keyboard()
        for tick in self._ticks.values():
            tick.setChecked(False)

    def _react(self, key: str) -> None:
        """Deals the same again in place of the last, with a reaction taken or given up."""
        if not (dealt := self._dealt) or self._places[-1] != self._undoing.place:
            self._reactions.show_options([])
            w.show_text(self._told, "It is too late to react, since something else has happened.")
            return
        for _ in self._places[1:]:
            self._undoing.undo()
        self._deal(dealt._replace(answers=dealt.answers | {key: not dealt.answers.get(key)}))

    def _deal(self, dealing: _Dealing) -> None:
        workspace, lines, offers = self._workspace, [], []
        how, total, pierces, whom, answers = dealing
        places = [self._undoing.place]
        by_fight: dict[RunningFight | None, list[Character]] = {}
        for each in filter(None, (workspace.get(Character, key) for key in whom)):
            by_fight.setdefault(workspace.fights.holding(each.id), []).append(each)
        for running, characters in by_fight.items():
            stage = running or Downtime(workspace, characters, calendar=workspace.campaign)
            ids = tuple(each.id for each in characters)
            amount = (
                scaled_damage(stage.fight[ids[0]], total, 0.5, frozenset(self._tags))
                if how == "Half"
                else total
            )
            hurt = Hurt(ids, amount, pierces, self._tags)
            command = Restore(ids, amount) if how == "Heal" else hurt
            draft = Draft(stage.fight, command, answers).rolled(random)
            while draft.open:
                draft = draft.answering({draft.open[0].key: draft.open[0].answer}).rolled(random)
            stage.commit(draft)
            if running:
                self._undoing.note(running)
            if self._undoing.place != places[-1]:
                places.append(self._undoing.place)
            answers = draft.answers
            lines += draft.lines
            offers += [
                Option(
                    e.key, f"{draft.before[e.who].name}: {e.text}", e.cost, bool(e.answer), e.about
                )
                for e in draft.offers
            ]
        self._dealt, self._places = dealing._replace(answers=answers), places
        self._reactions.show_options(offers)
        w.show_text(self._told, " ".join(lines))
