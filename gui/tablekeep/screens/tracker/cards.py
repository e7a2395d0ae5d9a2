"""These cards lead the GM's side of the page as a fight starts, runs and ends."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play import ActionPanel, DraftPanel
from tablekeep.screens.tracker.command_runner import CommandRunner
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.prep.fight_sync import earned
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.group_turn import group_acting
from tablekeep_rules.views.follow_up import follow_up_to
from tablekeep_rules.views.prompts import SecondChance, second_chances
from tablekeep_rules.views.turn import save_called_for

_SIDES = {"party": "The party", "foes": "The foes"}
_MOST_CHANCES = 3
_REPLAYED = "It is played again with the same dice (I)."


class StartCard(w.Card):
    """This card asks for initiative, surprise and whatever else is chosen as a fight begins."""

    # The side that is to be surprised, or "".
    surprise_changed = Signal(str)

    def __init__(self, running: RunningFight) -> None:
        self._running, self._surprised = running, ""
        self.panel = DraftPanel("Start the fight", can_cancel=False, whole=True)
        self._advice, self._sides = w.muted(wrap=True), OptionButtons("chip")
        self._totals = totals = w.check_box("I type totals", self.panel.read_as_totals)
        totals.setToolTip(w.tooltip("Otherwise, type what the die shows and the bonus is added."))
        options = w.row(w.muted("Surprised"), (self._sides, 1), totals)
        self._title = w.title()
        super().__init__(self._title, self._advice, options, self.panel, gap=Space.M)
        self._sides.picked.connect(self._surprise)

    def refresh(self) -> None:
        fight = self._running.fight
        self._sides.show_options(
            [Option(side, name, checked=side == self._surprised) for side, name in _SIDES.items()]
        )
        self.surprise_changed.emit(self._surprised)
        if fight.combatants:
            surprised = tuple(each.id for each in fight if each.side == self._surprised)
            self.panel.propose(self._running, commands.Begin(surprised), keep_answers=True)
        else:
            self.panel.clear()
        draft = self.panel.draft
        rolls = not draft or any(each.kind == "roll" for each in draft.all_questions)
        self._title.setText("Roll initiative" if rolls else "Get ready")
        self._totals.setVisible(rolls)
        if not any(each.side == "foes" for each in fight):
            advice = "First add foes on the left, by name from the bestiary or as one line."
        elif rolls:
            advice = "Type what each die shows. Any that you leave empty are rolled for you."
        else:
            advice = "The order of turns needs no dice."
        self._advice.setText(advice)

    def resume(self, record: str) -> None:
        """Takes up the answers and the surprise that were written down by `unfinished_record`."""
        from tablekeep_rules.engine.fight.recalling import unfinished

        command, answers = unfinished(record) or (None, {})
        if isinstance(command, commands.Begin) and (draft := self.panel.draft):
            self._surprised = next((e.side for e in draft.before if e.id in command.surprised), "")
            self.panel.draft = draft.answering(answers)
            self.refresh()

    def _surprise(self, side: str) -> None:
        self._surprised = "" if side == self._surprised else side
        self.refresh()


class ActingCard(w.Card):
    """This card offers the actions of whoever is acting, in their turn or out of it."""

    def __init__(
        self, runner: CommandRunner, back: Callable[[], None], save: Callable[[], None]
    ) -> None:
        self._runner, self._actor, perform = runner, "", runner.perform
        self.panel = ActionPanel()
        self._name = w.set_typeface(w.number(), runner.stage.fight.rulebook.game.look.typeface)
        self._name.setWordWrap(True)
        self._name.setMinimumWidth(scaled(60))
        self._save = w.button("", save, icon="shield", tip="K")
        self._save.setMinimumWidth(scaled(60))
        self._delay = w.button(
            "Delay",
            lambda: perform(commands.Delay()),
            kind="quiet",
            tip="Wait until after the next in line (L)",
        )
        self._back = w.button("Back", back, kind="quiet", tip="Back to the turn (Esc)")
        self.finish = w.button("Finish", tip="Shift+E")
        self._over = w.Banner("", self.finish, tone="accent")
        self._reveal = w.icon_button(
            "hidden", "Reveal", lambda: perform(commands.Edit(self._actor, hidden=False))
        )
        self._attacker = ""
        reveal = w.button("Reveal (Shift+H)", self.reveal_attacker)
        self._unseen = w.Banner("", reveal, tone="accent")
        w.focus_by_tab_only(reveal)
        self.as_group = w.button(
            "", icon="emblem:account-group", tip="They all act in one step (E)"
        )
        w.focus_by_tab_only(self.as_group, self._reveal, self._delay, self._back, self._save)
        self._count = w.muted()
        header = w.row(
            (self._name, 1), self._count, self.as_group, self._reveal, self._delay, self._back
        )
        self._idle = w.caption("Enter passes the turn.")
        self._follow_up = w.button("", self.follow_up, tip="U")
        w.focus_by_tab_only(self._follow_up)
        self._offer = w.Banner("", self._follow_up, tone="accent")
        self._last: Draft | None = None
        banners = (self._over, self._unseen)
        parts = (*banners, header, self.panel, self._offer, self._save, self._idle)
        super().__init__(*parts, margin=Space.M)
        self.panel.aimed.connect(self._follow_the_panel)

    def refresh(self, actor_id: str) -> None:
        fight = self._runner.stage.fight
        who, self._actor = fight[actor_id], actor_id
        self._reveal.setVisible(who.hidden)
        members = group_acting(fight) if actor_id == fight.acting else []
        self.as_group.set_text(f"All {len(members)}")
        self.as_group.setVisible(bool(members))
        self._delay.setVisible(actor_id == fight.acting)
        self._back.setVisible(fight.acting not in ("", actor_id))
        gone = fight.winners and any(c.is_out and c.side != fight.winners for c in fight)
        how = "out of the fight" if gone else "down"
        won = {"party": f"Every foe is {how}.", "foes": f"The party is {how}."}
        self._over.show_value(won.get(fight.winners, ""))
        last = self._runner.last_result() if fight.round else None
        if fight.round:
            self.panel.show_after(last, self._runner.stage, actor_id)
        else:
            self.panel.show_for(self._runner.stage, actor_id)
        struck = last and any(each.kind in ("strike", "damage") for each in last.remarks)
        attacker = fight.combatants.get(getattr(last and last.command, "actor", ""))
        if not struck:
            # The offer outlasts what follows a death, such as a replacement.
            has_killed = any(
                c.unseen_killer and c.unseen_killer[0] == self._attacker for c in fight
            )
            attacker = fight.combatants.get(self._attacker) if has_killed else None
        self._attacker = attacker.id if attacker and attacker.hidden else ""
        unseen = self._attacker and f"{fight[self._attacker].name} attacked, and is still hidden."
        self._unseen.show_value(unseen)
        self._last, offer = last, follow_up_to(fight, last)
        self._offer.show_value(offer.text if offer else "")
        self._follow_up.set_text(f"{offer.button} (U)" if offer else "")

    def follow_up(self) -> None:
        offer = follow_up_to(self._runner.stage.fight, self._last)
        if offer and self.isVisible():
            self._runner.follow_up(offer)

    def reveal_attacker(self) -> None:
        if self._attacker in self._runner.stage.fight.combatants:
            self._runner.perform(commands.Edit(self._attacker, hidden=False))

    def _follow_the_panel(self) -> None:
        if not (turn := self.panel.turn):
            return
        self._name.setText(names(turn.fight, (turn.who.id, *turn.intent.company)))
        w.show_text(self._count, turn.count_of_actions)
        self._idle.setVisible(not turn.intent.kind and turn.who.id == turn.fight.acting)
        save = None if turn.check else save_called_for(turn.fight)
        self._save.setVisible(save is not None)
        if save:
            self._save.set_text(f"{save.who.name}: {save.check.name} against {save.needs}")


class SecondChances(QWidget):
    """These buttons offer the reactions that could still change the last action."""

    def __init__(self, runner: CommandRunner) -> None:
        super().__init__()
        self._runner = runner
        self.chances: list[SecondChance] = []
        self._step, self._buttons = w.caption(wrap=True), OptionButtons(icon="bolt")
        self.setLayout(w.column(self._step, self._buttons, gap=Space.XS))
        self._buttons.picked.connect(lambda place: self.take(int(place)))

    def show_for(self, steps: Sequence[Draft]) -> None:
        self.chances = [each for step in steps for each in second_chances(step)][:_MOST_CHANCES]
        labels = dict.fromkeys(each.step.label for each in self.chances)
        self._step.setText(f"Just now: {', '.join(labels)}")
        self._buttons.show_options(
            [
                Option(str(n), f"Wait! {each.name}", each.target, about=_REPLAYED)
                for n, each in enumerate(self.chances)
            ]
        )
        self.setVisible(bool(self.chances))

    def take(self, place: int = 0) -> None:
        self._runner.reopen(self.chances[place].step, self.chances[place].answers)


class EndCard(w.Card):
    """This card sums up a finished fight and offers the party a rest."""

    def __init__(self, workspace: Workspace, running: RunningFight) -> None:
        from tablekeep.play.rest import RestPanel
        from tablekeep.screens.treasure.card import TreasureCard

        self._workspace, self._running = workspace, running
        self.rest, self._summary = RestPanel(workspace, running), w.muted(wrap=True)
        self.rest.done.connect(lambda label: workspace.told.emit(f"{label}: done."))
        self._xp = w.NumberField("XP for each survivor", 0, low=0, high=999_999)
        self._xp.lineEdit().returnPressed.connect(self._give_xp)
        give = w.button("Award XP", self._give_xp)
        self._giving = w.panel(w.row(w.muted("XP for each survivor"), self._xp, give, w.STRETCH))
        self._back = w.button("Back to the page", lambda: workspace.navigate.emit("journal", ""))
        title = w.row(w.title("The fight is over"), w.STRETCH, self._back)
        self._treasure = TreasureCard(workspace)
        self._bodies = OptionButtons(icon="bag")
        self._bodies.picked.connect(self._share_out)
        parts = (self._summary, self._giving, self._treasure, self._bodies, self.rest)
        super().__init__(title, *parts, gap=Space.M)

    def _share_out(self, dead_id: str) -> None:
        from tablekeep.screens.treasure.card import open_form

        if dead := self._workspace.get(Character, dead_id):
            open_form(self, self._workspace, self._workspace.campaign_of(dead), dead)

    def _give_xp(self) -> None:
        if w.all_understood(self._giving):
            self._running.sheets.give_xp(self._xp.value())

    def refresh(self) -> None:
        from tablekeep_rules.editing.treasure import on_the_fallen, reward_of

        workspace, file = self._workspace, self._running.file
        planned = workspace.get(Encounter, file.encounter)
        encounter = earned(self._running.fight, planned)
        summary = ["Wounds and spent points are back on the sheets."]
        if (outcome := self._running.fight.outcome) != "won":
            unpaid = ", and earns nothing" if planned and planned.xp else ""
            summary.insert(0, f"The party has {outcome}{unpaid}.")
        if award := self._running.sheets.award:
            summary.append(f"Each survivor has earned {award.xp} XP.")
        self._giving.setVisible(not (planned and planned.xp))
        finds = [reward_of(encounter)] if encounter else []
        finds.append(on_the_fallen(self._running.fight, file.copy_of or file.id))
        party = self._running.party()
        campaign = next(filter(None, map(workspace.campaign_of, (file, *party))), None)
        self._treasure.show_value(campaign, finds)
        self._back.setVisible(bool(campaign and workspace.library.journal(campaign).files))
        self._treasure.setVisible(outcome == "won" and bool(campaign or any(e.text for e in finds)))
        dead = (each for each in party if each.state.is_dead and campaign)
        self._bodies.show_options([Option(c.id, f"{c.shown_name}’s belongings…") for c in dead])
        self._summary.setText(" ".join(summary))
        self.rest.show_party(self._running.party(), workspace.campaign_of(file))
