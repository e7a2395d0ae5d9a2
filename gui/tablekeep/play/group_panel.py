"""The group panel plays the turns of a whole group in one step."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox

from tablekeep import widgets as w
from tablekeep.play.attack_list import AttackList
from tablekeep.play.compact_panel import CompactPanel
from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.dice.typed import read_roll
from tablekeep_rules.engine.fight.draft import Draft, Question
from tablekeep_rules.engine.fight.group_turn import Aim, GroupTurn, group_acting, interrupting_roll
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.group_turn import attack_lines, attack_names, group_headline, group_name
from tablekeep_rules.views.prompts import raised_by_the_dice

_AIMS: dict[Aim, str] = {
    "spread": "Spread evenly",
    "one": "All on one",
    "random": "At random",
    "selected": "The selected",
}
_ARROWS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_SHORT_LIST = 6
_NEXT_AIM = "E goes to the next way of aiming."


class GroupPanel(CompactPanel):
    """This lists the group's attacks above the dice, reactions and result of the current one."""

    turn: GroupTurn

    def __init__(self, running: RunningFight, selected: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._running, self._selected, self._place = running, selected, 0
        # The line that was on show when the last die was typed.
        self._typed_at = 0
        # Whether the app has just rolled the dice, and no reaction has been shown since.
        self._just_rolled = False
        typeface = running.fight.rulebook.game.look.typeface
        self._title, self._headline = w.title("", typeface), w.title("", typeface)
        self._title.setWordWrap(True)
        self._headline.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._aims, self.lines = OptionButtons("chip"), AttackList()
        self._target = w.DropDown[str]("Target")
        self._target.setToolTip(w.tooltip("Or press T. ↑ and ↓ go to another attack."))
        self._target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._roll.set_text("Roll all")
        self._attack_of_all = w.DropDown[str]("Everyone’s attack")
        self._attack_of_all.setToolTip(w.tooltip("Or press W. Those with no use left keep theirs."))
        self._own_attack = w.DropDown[str]("This attack")
        self._attack_of_all.chosen.connect(self._attack_with)
        self._own_attack.chosen.connect(lambda key: self._attack_with(key, self._place))
        self._how_to_type = w.elided(tone="muted", small=True)
        self._how_to_type.setText("Type real dice in one run, with no spaces.")
        aside = (self._how_to_type, 1), (self._headline, 1)
        heading = w.row(self._title, self._attack_of_all, *aside)
        above = w.column(heading, self._aims, self.lines, gap=Space.XS)
        self._arrange(above, w.column(self._target, self._own_attack, gap=Space.XS))
        self._aims.picked.connect(self.aim)
        self._target.chosen.connect(self._aim_line)
        self.lines.current_changed.connect(lambda line: self._go_to(line.id) if line else None)
        self.redrawn.connect(self._follow_the_line)
        self._accept.installEventFilter(self)
        self.one_off.give_up_the_arrows(self._step)

    def open(self, turn: GroupTurn) -> None:
        self.turn, self._place, self._run.is_parted = turn, 0, False
        members = group_acting(turn.fight)
        self._title.setText(group_name(members))
        shared = attack_names(members[0]) if members[0].group else {}
        self._attack_of_all.set_options(shared.items(), turn.lines[0].weapon)
        self._attack_of_all.setVisible(len(shared) > 1)
        self._have_a_choice = any(len(attack_names(each)) > 1 for each in members)
        if self._roll_rows:
            self._roll_rows.keep_rows(1 + (self._have_a_choice or len(turn.lines) <= _SHORT_LIST))
        self.aim("selected" if self._enemies_selected() else "spread")

    def aim(self, how: Aim) -> None:
        """Deals out the targets afresh. The dice stay with their attackers."""
        chosen = self._enemies_selected()
        if how == "one":
            chosen = chosen or list(self.turn.lines[self._place].targets)
        self.turn.aim(how, chosen, self.random)
        self._go_to(self._place)

    def next_aim(self) -> None:
        aims = [each for each in _AIMS if each != "selected" or self._enemies_selected()]
        self.aim(aims[(aims.index(self.turn.how) + 1) % len(aims) if self.turn.how in aims else 0])

    def follow_selection(self) -> None:
        if self._enemies_selected():
            self.aim("one" if self.turn.how == "one" else "selected")

    def step_target(self, step: int) -> None:
        self._target.setCurrentIndex((self._target.currentIndex() + step) % self._target.count())

    def step_choice(self, step: int) -> None:
        """Goes to another attack: for all the copies of a foe, or else for the current line."""
        attacks = self._own_attack if self._attack_of_all.isHidden() else self._attack_of_all
        if attacks.count():
            attacks.setCurrentIndex((attacks.currentIndex() + step) % attacks.count())

    def _attack_with(self, weapon: str, place: int | None = None) -> None:
        self.turn.attack_with(weapon, place)
        self._go_to(self._place)

    def roll_the_rest(self) -> None:
        if self.draft and self._dice_are_understood():
            self.turn.play(self.random)
            self._go_to(self._place if self.turn.complete else len(self.turn.drafts))
            self.take_keyboard()
            self._just_rolled = self.turn.complete

    def react(self) -> None:
        """Goes to the next attack with a reaction on offer, or reacts if this one has any."""
        lines = self.turn.lines
        for place in (*range(self._place, len(lines)), *range(self._place)):
            if (draft := lines[place].draft) and any(not each.answer for each in draft.offers):
                if place != self._place:
                    self._go_to(place)
                    return
                break
        super().react()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(event.key()):
            self._step(step)
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = watched is self._accept and event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent):
            # A button would use the arrows to move the keyboard on.
            if event.key() in _ARROWS:
                self.keyPressEvent(event)
                return True
            if event.key() in ENTER and self._just_rolled and self._show_first_reaction():
                return True
        return self._run.eventFilter(watched, event)

    def _type(self, question: Question, text: str) -> None:
        if not self._fill_in_run(question, text):
            self._typed_at = self._place
            super()._type(question, text)

    def _passes_on(self, draft: Draft, question: Question, text: str) -> bool:
        """Leaves a pasted handful to `_fill_in_run`."""
        return False

    def _wants_another_die(self) -> bool:
        return not self.turn.complete

    def _return_to(self, roll: Question, text: str) -> None:
        self._go_to(self._typed_at)
        super()._return_to(roll, text)

    def _redraft(self, draft: Draft) -> None:
        """Rolls for the GM any die that would cut into the players' run. It can be typed over."""
        while (roll := interrupting_roll(draft)) and roll.key not in self._typed.texts:
            draft = draft.answering({roll.key: roll.dice.roll(self.random)})
        super()._redraft(draft)

    def _fill_in_run(self, question: Question, text: str) -> bool:
        """Takes more faces than one roll needs as the same roll on each line, and says so."""
        faces = text.replace(",", " ").split()
        is_a_run = len(faces) > sum(die.number for die in question.dice.thrown)
        if not (is_a_run and re.fullmatch(r"[0-9\s,]+", text)) or _is_one_roll(question, text):
            return False
        try:
            self.turn.fill(self._place, question, faces)
        except TablekeepError as error:
            super()._type(question, text)
            w.show_text(self._error, str(error))
        else:
            self._go_to(min(len(self.turn.drafts), len(self.turn.lines) - 1))
        return True

    def _enter(self, question: Question) -> None:
        """Keeps reactions waiting until every die is in, and then shows the first of them."""
        if not (question.answered and self.draft and self.draft.complete):
            super()._enter(question)
        elif not self.turn.complete:
            self._ask_for_the_next_die()
        elif not self._show_first_reaction():
            self._commit_if_complete()

    def _show_first_reaction(self) -> bool:
        """Goes to the first attack whose dice brought up a reaction, and says if there is one."""
        raised = [n for n, each in enumerate(self.turn.drafts) if raised_by_the_dice(each)]
        if raised:
            self._go_to(raised[0])
            if any(not each.answer for each in self.turn.drafts[raised[0]].offers):
                self._accept.set_text("Decline and accept")
        return bool(raised)

    def _ask_for_the_next_die(self) -> None:
        if self.draft and self.draft.complete:
            self._go_to(len(self.turn.drafts))
        self.take_keyboard()

    def _enemies_selected(self) -> list[str]:
        enemies = self.turn.fight.enemies_of(self.turn.fight[self.turn.lines[0].actor])
        return [each.id for each in enemies if each.id in self._selected()]

    def _aim_line(self, target: str) -> None:
        if target and self.turn.how == "one":
            self.turn.aim("one", [target], self.random)
        else:
            self.turn.lines[self._place].meant_for = target
            self.turn.play()
        self._go_to(self._place)

    def _step(self, by: int) -> None:
        self._go_to((self._place + by) % len(self.turn.lines))

    def _go_to(self, place: int) -> None:
        stays = next((each for each in (self.lines, self._target) if each.hasFocus()), None)
        self._place, self._just_rolled, parts_dice = place, False, self._run.is_parted
        self.take_up(self.turn.draft_of(place), self._go_on, ask=True)
        # The run of dice goes on from one attack to the next.
        self._run.is_parted = parts_dice
        if stays:
            stays.setFocus()

    def _go_on(self, _: Draft) -> None:
        """Goes to the first attack that is unfinished, or else accepts them all."""
        if self.turn.complete:
            self._running.rewrite(self.turn.label, self.turn.drafts)
        else:
            self._go_to(len(self.turn.drafts))
            self.take_keyboard()

    def _follow_the_line(self) -> None:
        turn, line = self.turn, self.turn.lines[self._place]
        if not (draft := self.draft):
            return
        if draft.answers != line.answers:
            line.answers = draft.answers
            turn.play()
        with QSignalBlocker(self.lines):
            self.lines.show_lines(attack_lines(turn))
            self.lines.select(self._place)
        headline, tone = group_headline(turn.drafts)
        self._headline.setText(headline)
        self._headline.setVisible(bool(headline))
        self._how_to_type.setVisible(not headline)
        w.restyle(self._headline, tone=tone)
        unselected = () if self._enemies_selected() else ("First select some rows in the order.",)
        self._aims.show_options(
            [
                Option(how, name, "", how == turn.how, _NEXT_AIM, unselected * (how == "selected"))
                for how, name in _AIMS.items()
            ]
        )
        who = draft.before[line.actor]
        enemies = [(each.id, each.name) for each in draft.before.enemies_of(who) if line.weapon]
        if turn.is_area(line) and turn.how != "one":
            enemies = [(line.meant_for or key, "The area") for key, _ in enemies[:1]]
            self._target.set_options([*enemies, ("", "No one")], line.meant_for)
        else:
            self._target.set_options([*enemies, ("", "No one")], "".join(line.targets))
        attacks = attack_names(who) if line.weapon else {}
        self._own_attack.set_options(attacks.items(), line.weapon)
        self._own_attack.setVisible(self._have_a_choice)
        self._own_attack.setEnabled(len(attacks) > 1)
        self._accept.set_text("Accept all" if turn.complete else "Next attack")


def _is_one_roll(question: Question, text: str) -> bool:
    """Returns whether the text suits the roll as it is, as it may when a die explodes."""
    try:
        read_roll(question.dice, text)
    except TablekeepError:
        return False
    return True
