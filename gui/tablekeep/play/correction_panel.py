"""The correction panel changes or strikes out an earlier action, and shows what follows."""

from functools import partial
from typing import Any

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox
from tablekeep.play.compact_panel import CompactPanel
from tablekeep.widgets.pool import WidgetPool
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.engine.fight.correction import Correction
from tablekeep_rules.engine.fight.draft import Draft, aimed_anew
from tablekeep_rules.views.correction import changes_by
from tablekeep_rules.wording import first_few

TOO_EARLY = (
    "That cannot be corrected: it was played under other rules or an older Tablekeep, and would"
    " not go the same way again. Change its wounds and effects by hand."
)
_MOST_LINES = 30


class CorrectionPanel(CompactPanel):
    """This reopens one step of the history. Nothing changes until it is applied."""

    def __init__(self, running: RunningFight) -> None:
        super().__init__("Apply")
        # The action's place in the log.
        self._running, self._place, self._seed = running, 0, 0
        self._correction: Correction | None = None
        self._step = w.DropDown[int]("Action to correct")
        self._strike = w.check_box("Strike out", self._strike_out)
        self._targets = WidgetPool(self._target_list, w.column())
        self._amount = AmountBox(lambda _, amount: self._change(amount=amount), live=True)
        self._limit = w.caption(TOO_EARLY, tone="warn", wrap=True)
        self._changes, self._warnings = w.body(wrap=True), w.body(tone="warn", wrap=True)
        above = w.column(w.row((self._step, 1), self._strike), self._limit)
        below = (w.section("What would change"), self._changes, self._warnings)
        self._arrange(above, w.row(self._targets, self._amount), *below)
        self._step.chosen.connect(self._choose)
        self.redrawn.connect(self._preview)

    @property
    def _index(self) -> int:
        """Returns the action's place among the steps, which grow as earlier ones are recalled."""
        return self._place - self._running.history.steps[0].place

    def open(self, place: int) -> None:
        history = self._running.history
        self._step.set_options(
            (n, f"Round {each.round}: " * bool(each.round) + each.label)
            for n, each in enumerate(history.log[: history.steps[-1].place + 1])
        )
        self._seed = int(self.random() * 2**32)
        self._choose(place)

    def take_keyboard(self) -> None:
        if self._is_changed():
            super().take_keyboard()
        else:
            self._step.setFocus()

    def advance(self) -> None:
        """Applies the correction or, while nothing is changed, goes to the first die."""
        if self._is_changed() or not self._rolls.shown:
            super().advance()
        else:
            self._rolls.shown[0].box.setFocus()
            self._rolls.shown[0].box.selectAll()

    def _is_changed(self) -> bool:
        step, draft = self._running.history.steps[self._index], self.draft
        same = not draft or (draft.command, draft.answers) == (step.command, step.answers)
        return self._strike.isChecked() or not same

    def _target_list(self) -> w.DropDown[str]:
        made = w.DropDown[str]("Target")
        made.chosen.connect(self._aim)
        return made

    def _choose(self, place: int) -> None:
        is_in_reach = self._running.recall(place)
        self._limit.setVisible(not is_in_reach)
        self._place = place if is_in_reach else self._place
        self._step.show_value(self._place)
        self._strike.setChecked(False)
        self._strike_out(False)
        self._step.setFocus()

    def _strike_out(self, struck: bool) -> None:
        step = self._running.history.steps[self._index]
        self._upper.setVisible(not struck)
        self.take_up(Draft(step.before, step.command, step.answers), self._apply, ask=True)

    def _aim(self) -> None:
        self._change(targets=tuple(dict.fromkeys(each.value for each in self._targets.shown)))

    def _change(self, **fields: Any) -> None:
        if draft := self.draft:
            command: Any = draft.command
            answers = aimed_anew(draft.answers, command.targets, fields.get("targets", ()))
            self._redraft(Draft(draft.before, command._replace(**fields), answers, earlier=draft))

    def _preview(self) -> None:
        if not (draft := self.draft):
            return
        struck, steps = self._strike.isChecked(), self._running.history.steps[self._index :]
        everyone = [(each.id, each.name) for each in draft.before]
        targets = () if struck else getattr(draft.command, "targets", ())
        for choice, target in self._targets.paired_with(targets):
            choice.set_options(everyone, target)
        if self._roll_rows:
            # The list of targets takes this much room anyway.
            self._roll_rows.keep_rows(max(len(targets), 2))
        if struck:
            self._rolls.hide()
        amount = None if struck else getattr(draft.command, "amount", None)
        self._amount.setVisible(isinstance(amount, int))
        if isinstance(amount, int):
            self._amount.show_value("", "Amount", amount, 0, None)
        obstacle, self._correction = self._running.sheets.obstacle_to_correcting(self._index), None
        changes = ["Nothing yet." if draft.complete else "That depends on the dice still to come."]
        if draft.complete and self._is_changed() and not obstacle:
            self._correction = Correction(steps, None if struck else draft, self._seed)
            changes = changes_by(self._correction) or ["Only the log."]
        warnings = self._correction.warnings if self._correction else [obstacle]
        shortened = partial(first_few, most=_MOST_LINES, rest="… and {} more.")
        self._changes.setText("\n".join(shortened(changes)))
        w.show_text(self._warnings, "\n".join(shortened(warnings)))
        self._accept.setEnabled(self._correction is not None)

    def _apply(self, _: Draft) -> None:
        if self._correction:
            verb = "Strike out" if self._strike.isChecked() else "Correct"
            label = f"{verb} “{self._running.history.steps[self._index].entry.label}”"
            self._running.rewrite(label, self._correction.drafts, self._index)
