"""The page of one open fight joins its parts together."""

from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.play import ActionPanel, DraftPanel
from tablekeep.play.asking import FigureBox
from tablekeep.screens.tracker import keys
from tablekeep.screens.tracker.add_bar import AddBar
from tablekeep.screens.tracker.amount_box import starts_an_amount
from tablekeep.screens.tracker.command_runner import CommandRunner
from tablekeep.screens.tracker.forms import EndQuestion
from tablekeep.screens.tracker.gm_panel import GmPanel
from tablekeep.screens.tracker.header import FightHeader
from tablekeep.screens.tracker.order_card import order_card
from tablekeep.screens.tracker.order_view import OrderView
from tablekeep.screens.tracker.roster_menu import RosterMenu
from tablekeep.screens.tracker.stray_typing import StrayTyping
from tablekeep.screens.tracker.the_dead import Replacements
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.overrides import raises_safely
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.group import ActInGroup
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.group_turn import group_acting
from tablekeep_rules.engine.fight.harm_kinds import typed_harm
from tablekeep_rules.engine.fight.shorthand import spending_from
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.draft_summary import verdicts
from tablekeep_rules.views.quoted import roll_with_save
from tablekeep_rules.views.turn import PendingSave, save_called_for

_WIDEST = 2100
_THREE_COLUMNS = 1040


class FightPage(w.LivePage):
    """This page tracks who is selected and who is acting, and decides where the keyboard goes."""

    refreshed = Signal()
    runner: CommandRunner
    header: FightHeader
    order: OrderView
    menu: RosterMenu
    add_bar: AddBar
    gm_panel: GmPanel
    replacements: Replacements

    def __init__(self, workspace: Workspace, running: RunningFight, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self.running = workspace, running
        # Whose turn it was at the last refresh, and who is acting out of turn.
        self._turn, self._out_of_turn = (0, ""), ""
        # The fight as the turn passed, if a group that is now up is likely to act as one.
        self._after_a_group: Fight | None = None
        # Whether the last group acted as one. Those who act alone in between do not change that.
        self._plays_groups = False
        self.stale = self._has_cards = False
        self.header = FightHeader(running, self.next_turn)
        self.order = OrderView(self.perform)
        game = running.fight.rulebook.game
        self._ignore_armor = w.check_box(game.worded("Ignore armour"))
        self._stray_typing, self._before_letter = StrayTyping(self), running.fight
        self._asked_before_letter = False
        self._lay_out()

    def show_order(self) -> None:
        """Draws the header and the order, which is all that a new page has."""
        self.header.refresh(None, None)
        self.order.show_fight(self.running.fight)

    def make_cards(self) -> None:
        """Makes the rest of the page, which stays out of sight until `show_whole`."""
        workspace, running = self._workspace, self.running
        self.runner = runner = CommandRunner(workspace, running, self)
        self.menu = RosterMenu(workspace, running, self.perform, self.subjects, self)
        self.add_bar = AddBar(workspace, running, self.perform)
        self.replacements = Replacements(workspace, running, runner)
        self.gm_panel = GmPanel(
            workspace, running, runner, self.back_to_the_turn, self.make_save, self.menu
        )
        self.selection, self.log = self.gm_panel.selection, self.gm_panel.log

    def show_whole(self) -> None:
        w.add(self._left, self.replacements, self.add_bar)
        w.add(self._right, self.gm_panel)
        self._connect()
        keys.bind(self)
        self._has_cards = True
        self._spread()
        self.refresh()
        self.gm_panel.show()
        self._settle()

    def perform(self, command: commands.Command) -> None:
        self.runner.perform(command)

    def _lay_out(self) -> None:
        self._ignore_armor.setToolTip(w.tooltip("For damage typed into a row"))
        w.focus_by_tab_only(self._ignore_armor)
        game = self.running.fight.rulebook.game
        order = order_card(self.order, game.name_of(HP).upper(), self._ignore_armor)
        self._left, self._right = w.column((order, 1), gap=Space.XS), w.column()
        self._halves = w.row((self._left, 10), (w.panel(self._right), 10))
        page = w.column(self.header, (self._halves, 1), gap=Space.XS, margin=Space.S)
        self.setLayout(w.centred(page, _WIDEST))
        self._ignore_armor.setVisible(bool(game.soak))

    def _connect(self) -> None:
        self.runner.changed.connect(self.fall_behind)
        self.runner.asked.connect(self._show_question)
        self.runner.about_to_play.connect(self._save_note)
        self.menu.form_opened.connect(self.gm_panel.open_form)
        self.menu.act_asked.connect(self.act_out_of_turn)
        self.selection.act.clicked.connect(self.act_out_of_turn)
        self.selection.check.clicked.connect(self.make_check)
        self.gm_panel.acting.as_group.clicked.connect(self.act_as_group)
        self.header.end.clicked.connect(self.end)
        self.gm_panel.acting.finish.clicked.connect(self.end)
        self.order.clicked_on.connect(self._leave_text)
        self.order.selectionModel().selectionChanged.connect(self._show_selection)
        self.order.picked.connect(self._aim)
        self.order.harm_typed.connect(self._harm)
        self.order.doubleClicked.connect(self.act_out_of_turn)
        self.order.customContextMenuRequested.connect(self._pop_up_menu)
        self._stray_typing.letter_pressed.connect(self._remember_the_fight)
        self._stray_typing.began.connect(self._take_back_the_letter)
        for done in (
            self._stray_typing.ended,
            self.order.left,
            self.add_bar.line.left,
            self.selection.condition.left,
            self.gm_panel.form_closed,
            self.gm_panel.start.panel.committed,
            self.actions_panel.committed,
        ):
            done.connect(self.take_keyboard)
        self.actions_panel.aimed.connect(self.order.mark_targets)
        self.runner.panel.cancelled.connect(self._resume)
        self.runner.panel.committed.connect(self._resume)
        self.actions_panel.committed.connect(self._after_a_check)

    @property
    def actions_panel(self) -> ActionPanel:
        return self.gm_panel.acting.panel

    @property
    def draft_panel(self) -> DraftPanel:
        return self.gm_panel.draft_panel

    def subjects(self) -> tuple[str, ...]:
        """Returns the ids of those selected, or else of whoever is acting."""
        chosen = self.order.selected or (self._actor(),)
        return tuple(each for each in chosen if each in self.runner.stage.fight.combatants)

    def next_turn(self) -> None:
        self.runner.next_turn(self.draft_panel)

    def end(self) -> None:
        """Ends the fight. With foes standing, it first asks how the fight ended."""
        if not (self.running.fight.round and self.runner.settle(self.draft_panel)):
            return
        fight = self.running.fight
        if not fight.foes_left():
            self.perform(commands.End())
            return
        encounter = self._workspace.get(Encounter, self.running.file.encounter)
        question = EndQuestion(fight, encounter, lambda how: self.perform(commands.End(how)))
        # Once anything else happens, the question is out of date.
        self.running.changed.connect(question.closed)
        self.gm_panel.open_form(question)

    def react(self) -> None:
        """Reacts to what is under way, or else to the last action unless a new turn has offers."""
        draft, late = self.draft_panel.draft, self.gm_panel.second_chances
        passed = late.chances and late.chances[0].step.before.acting != self.running.fight.acting
        if self.runner.undone and not (self.runner.panel.draft or (draft and draft.answers)):
            self.runner.take_up_undone()
        elif late.chances and not (draft and (draft.answers or (passed and draft.offers))):
            late.take()
        else:
            self.draft_panel.react()

    def overrule(self) -> None:
        """Opens the result that is under way to be overruled, or else the last result."""
        if not self.draft_panel.draft:
            self.runner.reopen_last()
        self.draft_panel.overrule()

    def roll_the_rest(self) -> None:
        if self.gm_panel.acting.as_group.hasFocus():
            self.act_as_group()
        self.draft_panel.roll_the_rest()

    def act_as_group(self) -> None:
        turn, self._after_a_group = self.actions_panel.turn, None
        self.runner.act_as_group(turn.intent.key if turn else "", lambda: self.order.selected)

    def act_out_of_turn(self) -> None:
        if self.subjects() and self._actor():
            self._let_act(self.subjects()[-1])
            self.take_keyboard()

    def make_check(self) -> None:
        """Offers a check for the selected, or else a save that is due, or one for the actor."""
        save, selected = save_called_for(self.running.fight), self.order.selected
        # A spell's target is still selected from being aimed at.
        is_meant = save and (not selected or (selected == (save.who.id,) and self._quoted(save)))
        if is_meant and not self._out_of_turn:
            self.make_save()
        elif self.subjects() and self._actor():
            first, *others = self.subjects()
            self._let_act(first)
            self.actions_panel.offer_checks(tuple(others))

    def roll_quoted(self, command: RollQuoted) -> None:
        """Rolls for the selected, unless they are only its source or the targets of its action."""
        card, selected = self.gm_panel.result_card, self.order.selected
        aimed = (
            getattr(card.draft and card.draft.command, "targets", ()) if command.quote.who else ()
        )
        if selected and selected not in (aimed, (command.quote.source,)):
            command = command._replace(targets=selected)
        if self.runner.settle(self.draft_panel):
            self.perform(command.among(self.runner.stage.fight))

    def home_for_rows(self) -> tuple[Workspace, Campaign | None]:
        return self._workspace, self._workspace.campaign_of(self.running.file)

    def keep_row(self, files: Sequence[Item], label: str) -> bool:
        """Saves a pasted row. The GM needs no banner to say that this changed the rules."""
        had_news, saved = bool(self.running.news), self._workspace.save(*files, label=label)
        if self.running.news and not had_news:
            self.running.acknowledge()
        return saved

    def make_save(self) -> None:
        if not (save := save_called_for(self.running.fight)):
            return
        if quoted := self._quoted(save):
            self.perform(quoted)
        else:
            self._let_act(save.who.id)
            self.actions_panel.choose_check(save.check.key)

    def _quoted(self, save: PendingSave) -> RollQuoted | None:
        last = self.runner.last_result()
        return roll_with_save(last, save.who.id, save.check.key, save.needs) if last else None

    def back_to_the_turn(self) -> None:
        self._out_of_turn, self._after_a_group = "", None
        self.order.clearSelection()
        self.actions_panel.clear()
        self._show_cards()
        self.take_keyboard()

    def type_harm(self) -> None:
        aimed = turn.intent.targets if (turn := self.actions_panel.turn) else ()
        if likeliest := self.order.selected or aimed or [row.id for row in self.order.combatants]:
            self.order.open_box(likeliest[0])

    def go_to_order(self) -> None:
        everyone = tuple(self.runner.stage.fight.combatants)
        if everyone and not self.order.selected:
            self.order.select((self.subjects() or everyone)[0])
        self.order.setFocus()

    def select_group(self) -> None:
        if self.subjects():
            self.order.widen_selection(self.subjects()[-1])

    def take_keyboard(self) -> None:
        """Moves the keyboard to where the next key is most likely wanted."""
        if not self.isVisible():
            # A fight that is built ahead must not interrupt typing on another screen.
            return
        fight = self.running.fight
        if not (fight.round or fight.ended) and all(each.side == "party" for each in fight):
            self.add_bar.line.setFocus()
        elif self._expects_a_group():
            self.gm_panel.acting.as_group.setFocus(Qt.FocusReason.TabFocusReason)
        elif self.draft_panel.draft:
            self.draft_panel.take_keyboard()
        elif not self.gm_panel.aftermath.take_keyboard():
            (self.order if fight.ended else self.header.next).setFocus()

    def _expects_a_group(self) -> bool:
        draft = self.draft_panel.draft
        untouched = self._after_a_group is self.running.fight and bool(draft and not draft.answers)
        return untouched and self.gm_panel.acting.as_group.isVisible()

    def event(self, event: QEvent) -> bool:
        # Qt offers a key to each parent of the focused widget before it looks for a shortcut.
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and self._stray_typing.catches(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.runner.panel.draft:
            self.runner.panel.cancel()
        elif event.key() == Qt.Key.Key_Escape:
            self.back_to_the_turn()
        elif event.key() in ENTER and isinstance(button := self.focusWidget(), w.Button):
            if not event.isAutoRepeat():
                button.click()
        elif event.text().isdigit() and self.gm_panel.acting.as_group.hasFocus():
            self.act_as_group()
            if isinstance(box := self.focusWidget(), FigureBox):
                QCoreApplication.sendEvent(box, event)
        elif starts_an_amount(event) and self.order.selected:
            self.order.open_box(self.order.selected[-1], event.text())
        elif starts_an_amount(event):
            self._stray_typing.begin()
            advice = "To change someone’s HP, first click their row."
            self._workspace.told.emit(self.running.fight.rulebook.game.worded(advice))
        else:
            super().keyPressEvent(event)

    @raises_safely
    def hideEvent(self, event: QHideEvent) -> None:
        """Accepts a result on show in a fight that is over, since nothing leads back to it."""
        is_left = self.window().isVisible() and not event.spontaneous()
        if is_left and self.running.fight.ended and (draft := self.draft_panel.half_done):
            if not draft.complete:
                self._workspace.told.emit(f"“{draft.label}” was not finished.")
            elif self.runner.settle(self.draft_panel):
                self._workspace.told.emit(f"“{draft.label}” is accepted.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._spread()

    def _spread(self) -> None:
        wide = self.width() >= scaled(_THREE_COLUMNS)
        self._halves.setStretch(1, 19 if wide else 10)
        if self._has_cards:
            self.gm_panel.spread(wide)

    def refresh(self) -> None:
        fight, self.stale = self.runner.stage.fight, False
        turn_passed = self._turn != (fight.round, fight.acting)
        self._turn = fight.round, fight.acting
        if turn_passed or self._out_of_turn not in fight.combatants:
            self._out_of_turn = ""
        self.order.show_fight(fight)
        self.replacements.refresh()
        self.add_bar.setVisible(not self.running.fight.ended)
        if turn_passed:
            steps = self.running.history.steps
            if steps and isinstance(steps[-1].command, ActInGroup):
                self._plays_groups = True
            elif not steps or group_acting(steps[-1].before):
                self._plays_groups = False
            self._after_a_group = fight if self._plays_groups else None
            self.order.clearSelection()
            self.order.scroll_to(fight.acting)
            self.gm_panel.scroll_to_top()
            if self.gm_panel.asking.isAncestorOf(self.window().focusWidget() or self):
                # Hiding the card would otherwise search the whole window for the next control.
                self.setFocus()
        self._show_cards()
        self.refreshed.emit()
        if turn_passed:
            self.take_keyboard()
            self._settle()

    def _settle(self) -> None:
        if self.isVisible():
            w.lay_out_now()

    def _remember_the_fight(self) -> None:
        self._before_letter = self.running.fight
        self._asked_before_letter = self.runner.panel.draft is not None

    def _take_back_the_letter(self) -> None:
        """Undoes what the first letter of a word did, when it was taken for a shortcut."""
        if self.running.fight is not self._before_letter and not self._before_letter.ended:
            self.running.undo()
        elif self.runner.panel.draft and not self._asked_before_letter:
            self.runner.panel.cancel()
        self._workspace.told.emit("That typing was not in a box, so it was ignored.")

    def _actor(self) -> str:
        """Returns who is acting. After the fight, that is the first of the party who is up."""
        stage = self.runner.stage
        first = "" if stage is self.running else min(stage.fight, key=lambda each: each.down).id
        return self._out_of_turn or stage.fight.acting or first

    def _let_act(self, combatant_id: str) -> None:
        self._out_of_turn = "" if combatant_id == self.runner.stage.fight.acting else combatant_id
        self._show_cards()

    def _after_a_check(self, draft: Draft) -> None:
        """Returns to the turn after a save, leaving selected only those who failed it."""
        if not isinstance(draft.command, commands.RollCheck):
            return
        passed, interrupted = verdicts(draft), bool(self._out_of_turn and self.running.fight.round)
        if interrupted:
            self.back_to_the_turn()
            self.actions_panel.tell(draft)
        if interrupted or (passed and (self._out_of_turn or len(passed) > 1)):
            self.order.clearSelection()
            self.order.select(*(who for who in passed if not passed[who]))

    def _show_cards(self) -> None:
        self.gm_panel.show_for(self._actor())
        self._show_selection()

    def _show_selection(self) -> None:
        self._save_note()
        self.selection.show_for(self.runner.stage.fight, self.subjects(), self._actor())

    def _show_question(self) -> None:
        self._show_cards()
        self.gm_panel.scroll_to_top()
        self.take_keyboard()

    def _save_note(self) -> None:
        w.commit_edits(self.selection.note)

    def _resume(self) -> None:
        if not self.gm_panel.asking.isHidden():
            self._show_cards()
        # Setting up, one foe is typed after another.
        adding = self.add_bar.line.hasFocus() and not self.running.fight.round
        if not (adding or self.order.hasFocus()):
            self.take_keyboard()

    def _leave_text(self) -> None:
        """Leaves a text box when a row is clicked, unless a condition is being typed for it."""
        box, condition = self.focusWidget(), self.selection.condition
        takes_letters = isinstance(box, QLineEdit | QAbstractSpinBox | QPlainTextEdit)
        kept = isinstance(box, FigureBox) or (box is condition and condition.text())
        if takes_letters and not kept:
            self.order.setFocus()
            if self.running.fight.round and self.draft_panel.draft:
                self.draft_panel.take_keyboard()

    def _aim(self) -> None:
        turn, selected = self.actions_panel.turn, self.order.selected
        if self.runner.group:
            self.runner.group.follow_selection()
        if turn is None or self.runner.panel.draft:
            return
        if self.running.fight.ended and selected and not turn.action:
            self._let_act(selected[-1])
        else:
            stays = self.order.hasFocus() or self.selection.condition.hasFocus()
            self.actions_panel.follow(selected, take_keyboard=not stays)

    def _harm(self, text: str) -> None:
        if text.strip() and (selected := self.order.selected):
            try:
                if resource := self.order.box.resource:
                    command = spending_from(text, self.runner.stage.fight[selected[-1]], resource)
                else:
                    pierces = self._ignore_armor.isChecked()
                    command = typed_harm(text, self.runner.stage.fight, selected, pierces)
            except TablekeepError as error:
                w.refuse(self.order.box, self.running.fight.rulebook.game.worded(str(error)))
                return
            self.perform(command)
        self.order.box.hide()
        self.take_keyboard()

    def _pop_up_menu(self, point: QPoint) -> None:
        if not self.running.fight.ended:
            self.menu.popup(self.order.viewport().mapToGlobal(point))
