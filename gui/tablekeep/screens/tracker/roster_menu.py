"""The GM changes the selected combatants through this menu, or through its shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.screens.tracker.command_runner import Perform
from tablekeep.screens.tracker.forms import FoeForm, NameForm
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import ABSENT, APART, HAZARD, Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.creature import OUT_OF_PLAY
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.procedures.effects import tagged
from tablekeep_rules.engine.procedures.turns import yet_to_act
from tablekeep_rules.packs.bestiary import original_of
from tablekeep_rules.packs.game import Merging
from tablekeep_rules.views.order import HP_KNOWN, row_of


class RosterMenu(w.Menu):
    """This menu offers all that can be done to the selected combatants."""

    form_opened = Signal(object)
    act_asked = Signal()

    def __init__(
        self,
        workspace: Workspace,
        running: RunningFight,
        perform: Perform,
        subjects: Callable[[], tuple[str, ...]],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._workspace, self._running = workspace, running
        self._perform, self._subjects = perform, subjects
        self.aboutToShow.connect(self._fill)

    @property
    def _chosen(self) -> list[Combatant]:
        fight = self._running.fight
        return [] if fight.ended else [fight[each] for each in self._subjects()]

    def switch_hidden(self) -> None:
        if chosen := self._chosen:
            hidden = not all(each.hidden for each in chosen)
            edits = tuple(commands.Edit(each.id, hidden=hidden) for each in chosen)
            whom = names(self._running.fight, self._subjects())
            label = f"{'Hide' if hidden else 'Reveal'} {whom}"
            self._perform(commands.Together(label, edits))

    def remove(self) -> None:
        if self._chosen:
            self._perform(commands.Leave(self._subjects()))

    def shift(self, step: int) -> None:
        order = list(self._running.fight.combatants)
        places = sorted((order.index(each.id) for each in self._chosen), reverse=step > 0)
        if places and 0 <= places[0] + step < len(order):
            moves = tuple(commands.Move(order[place], place + step) for place in places)
            label = f"Move {names(self._running.fight, self._subjects())}"
            self._perform(commands.Together(label, moves) if len(moves) > 1 else moves[0])

    def _offer(self, text: str, command: commands.Command, submenu: QMenu | None = None) -> None:
        (submenu or self).addAction(w.literal(text), partial(self._perform, command))

    def _fill(self) -> None:
        self.clear()
        if not (chosen := self._chosen):
            return
        if len(chosen) == 1:
            self._fill_for_one(chosen[0])
        elif self.can_merge:
            self.addAction(w.literal(f"{self.merging.verb}…"), self.merge)
        if (arrive := commands.Arrive(self._subjects())).waiting(self._running.fight):
            self._offer("Bring in now", arrive)
        hidden = all(each.hidden for each in chosen)
        self.addAction(
            f"{'Reveal to' if hidden else 'Hide from'} the players\tH", self.switch_hidden
        )
        if secret := tuple(c.id for c in chosen if c.side != "party" and not c.number("hp_known")):
            label = self._running.fight.rulebook.game.worded("Show the players its HP")
            self._offer(label, commands.AddEffect(secret, HP_KNOWN))
        if playing := tuple(each.id for each in chosen if not each.is_out):
            out = self.submenu("Out of the fight")
            for state in self._running.fight.rulebook.among(OUT_OF_PLAY):
                if state.id != HAZARD:
                    self._offer(state.name, commands.AddEffect(playing, Effect(state.id)), out)
        self._offer_returns(chosen)
        self.addAction("Remove\tX", self.remove)

    def _offer_returns(self, chosen: list[Combatant]) -> None:
        """Offers to bring back the selected who left, and all of each absent player's at once."""
        left = [each for each in chosen if each.is_out and not each.is_hazard and each.hp > 0]
        returns = {"Back into the fight": left} if left else {}
        for who in self._running.fight:
            if who.has(ABSENT):
                returns.setdefault(f"{who.player or who.name} is back", []).append(who)
        for label, own in returns.items():
            ends = (commands.RemoveEffect(c.id, e) for c in own for e in tagged(c, OUT_OF_PLAY))
            self._offer(label, commands.Together(label, tuple(ends)))

    def _fill_for_one(self, who: Combatant) -> None:
        fight, source = self._running.fight, who.profile.source
        if fight.acting and who.id != fight.acting:
            self.addAction("Act out of turn\tA", self.act_asked.emit)
            if who in yet_to_act(fight):
                waiting = f"{fight[fight.acting].name} waits until after {who.name}"
                self._offer(waiting, commands.Delay(who.id))
        row = row_of(fight, who)
        for chip in row.chips:
            effect, paused = self.submenu(w.literal(chip.text)), chip.effect.paused
            self._offer("End", commands.RemoveEffect(who.id, chip.effect), effect)
            if not chip.is_status:
                switch = commands.PauseEffect(who.id, chip.effect, not paused)
                self._offer("Take up" if paused else "Set aside", switch, effect)
        game = fight.rulebook.game
        scores = [key for key in game.tracked if key in row.numbers and key not in game.pools]
        for key in (*(pool.id for pool in row.pools), *scores):
            for step in (1, -1):
                self._offer(f"{game.name_of(key)} {step:+}", commands.AdjustPool(who.id, key, step))
        self.addSeparator()
        self.addAction("Name and initiative…", partial(self._rename, who))
        if isinstance(source, Foe):
            self.addAction("Edit the stat block…", partial(self._edit, who, source))
            self.addAction("Save for reuse", partial(self._save, source))
        else:
            self.addAction(
                "Open the sheet", partial(self._workspace.navigate.emit, "characters", who.id)
            )
        allies = (c for c in fight if c.side == who.side and c is not who and self._is_free(c))
        if game.merging and self._is_free(who) and (partners := list(allies)):
            menu = self.submenu(w.literal(f"{self.merging.verb} with"))
            for each in partners:
                menu.addAction(w.literal(each.name), partial(self._propose, (who.id, each.id)))
        if any(each.part_of == who.id for each in fight):
            self._offer(self.merging.undo, commands.Split(who.id))
        self._offer(
            "Change sides", commands.Edit(who.id, side="foes" if who.side == "party" else "party")
        )
        self.addSeparator()

    def _save(self, foe: Foe) -> None:
        """Saves a foe to the bestiary, under a new id if a different foe has its id."""
        workspace = self._workspace
        kept = workspace.get(Foe, foe.id) or original_of(foe, workspace.games)
        if kept != foe:
            workspace.save(foe.changed(id=new_id()) if kept else foe, label=f"Save {foe.name}")
        workspace.told.emit(f"{foe.name} is in the bestiary.")

    def _rename(self, who: Combatant) -> None:
        def keep(name: str, initiative: int) -> None:
            moved = None if initiative == (who.initiative or 0) else initiative
            if who.id in self._running.fight.combatants:
                self._perform(commands.Edit(who.id, name or None, initiative=moved))

        can_rename = isinstance(who.profile.source, Foe)
        self.form_opened.emit(NameForm(who.name, who.initiative or 0, keep, can_rename=can_rename))

    def _edit(self, who: Combatant, foe: Foe) -> None:
        def keep(edited: Foe) -> None:
            name = None if edited.name == foe.name else edited.name
            steps = (commands.Refresh({who.id: edited}), commands.Edit(who.id, name))
            if who.id in self._running.fight.combatants:
                self._perform(commands.Together(f"Change {who.name}", steps))

        self.form_opened.emit(
            FoeForm(f"{who.name}, in this fight", "Done", foe, who.rulebook, keep)
        )

    @property
    def merging(self) -> Merging:
        """Returns the game's words for merging combatants."""
        return self._running.fight.rulebook.game.merging or Merging()

    @property
    def can_merge(self) -> bool:
        fight, chosen = self._running.fight, self._chosen
        free = all(map(self._is_free, chosen))
        return len(chosen) > 1 and free and bool(fight.rulebook.game.merging)

    def _is_free(self, who: Combatant) -> bool:
        return self._running.fight.is_present(who) and not (who.is_out or who.has(APART))

    def merge(self) -> None:
        self._propose(self._subjects())

    def _propose(self, members: tuple[str, ...]) -> None:
        from tablekeep.screens.sheet.fusion_form import FusionForm, about_the_fallen
        from tablekeep.workspace import fusions

        running = self._running
        chosen = [running.fight[each] for each in members]

        def keep(fusion: Character) -> None:
            here = [running.fight.combatants.get(each) for each in members]
            if not running.fight.ended and all(each and not each.part_of for each in here):
                fusions.fuse_in(self._workspace, running, members, fusion, self._perform)

        sources = [each.profile.source.changed(name=each.name) for each in chosen]
        fusion = fusions.proposed(self._workspace, sources, running.fight.rulebook)
        verb, warning = self.merging.verb, about_the_fallen(chosen)
        self.form_opened.emit(FusionForm(fusion, running.fight.rulebook, verb, keep, warning))
