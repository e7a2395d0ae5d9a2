"""A player who has lost a character is dealt another, and after the fight the bodies are tried."""

from random import Random

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.tracker.command_runner import CommandRunner
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.character import Character, living
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.death import died_within_the_hour, last_chances


class Replacements(QWidget):
    """These buttons each deal a new character to a player who has lost one in this fight."""

    def __init__(self, workspace: Workspace, running: RunningFight, runner: CommandRunner) -> None:
        super().__init__()
        self._workspace, self._running, self._runner = workspace, running, runner
        self._buttons = OptionButtons("chip", icon="plus")
        self.setLayout(w.row(w.caption("Replacement for"), (self._buttons, 1)))
        self._buttons.picked.connect(self._deal)

    def refresh(self) -> None:
        dead = (c for c in self._runner.stage.fight if c.down and c.state.is_dead)
        lost = {c.player or c.name: c.id for c in dead if c.has("character") and c.side == "party"}
        about = "A new random character of the same level joins the party (Shift+F)."
        self._buttons.show_options([Option(lost[name], name, about=about) for name in lost])
        for button, name in zip(self._buttons.shown, lost, strict=True):
            button.setAccessibleName(f"Replacement for {name}")
        self.setVisible(bool(lost))

    def take_keyboard(self) -> None:
        """Deals the only replacement that is on offer, or else goes to the first."""
        if len(shown := self._buttons.shown) == 1:
            shown[0].click()
        elif shown:
            shown[0].setFocus(Qt.FocusReason.TabFocusReason)

    def _deal(self, dead_id: str) -> None:
        from tablekeep.screens.builder.session import save_new
        from tablekeep_rules.building.funnel import dealt

        workspace, running = self._workspace, self._running
        dead, rulebook = running.fight[dead_id], workspace.rulebook_for(running.file)
        taken = [each.name for each in workspace.documents(Character)]
        [new] = dealt(rulebook, dead.profile.level, [dead.player], Random(), taken)
        if running.fight.ended:
            save_new(workspace, [new], workspace.campaign_of(running.file), f"Add {new.name}")
            workspace.told.emit(f"{new.name} joins the party.")
        else:
            running.sheets.newcomers[new.id] = new
            self._runner.perform(commands.Add(new))
        self.refresh()


class Aftermath(w.Card):
    """After a fight, this card names the dead, and offers what is left to do."""

    def __init__(self, workspace: Workspace, running: RunningFight, runner: CommandRunner) -> None:
        super().__init__()
        self._workspace, self._running, self._runner = workspace, running, runner
        self._anyone_is_dying = False
        self._dead, self._chances = w.body(tone="danger", wrap=True), OptionButtons(icon="dice")
        self._promote = w.button("Promote the survivors", self._ask_to_promote, icon="up")
        w.add(self.body, self._dead, self._chances, w.row(self._promote, w.STRETCH))
        self._chances.picked.connect(lambda key: runner.perform(self._offered[key]))

    def refresh(self) -> None:
        fight = self._runner.stage.fight
        dead = [_with_cause(each) for each in self._running.party() if each.state.is_dead]
        uses = [] if fight.ended else last_chances(fight)
        dying = [each for each in uses if not fight[each.actor].state.is_dead]
        uses = uses if self._is_within_the_hour() else dying
        self._anyone_is_dying = bool(dying)
        lists = {"Dead": dead, "Dying, unless healed": [fight[each.actor].name for each in dying]}
        said = (f"{title}: {'; '.join(names)}." for title, names in lists.items() if names)
        w.show_text(self._dead, " ".join(said))
        self._offered: dict[str, commands.Command] = {each.actor: each for each in uses}
        options = [Option(each.actor, each.label(fight)) for each in uses]
        if len(uses) > 1:
            name = (
                f"All {len(uses)}: {fight[uses[0].actor].active_rules.actions[uses[0].action].name}"
            )
            self._offered[""] = commands.Together(name, tuple(uses))
            options.insert(0, Option("", name))
        self._chances.show_options(options)
        self._promote.setVisible(bool(ready := self._ready_for_a_level()))
        self.setVisible(bool(dead or dying or ready))

    def take_keyboard(self) -> bool:
        """Moves the keyboard to the first body that can be tried, and says whether there is one."""
        # A stray Enter must not give up on someone who can still be healed.
        if prompts := self._chances.isVisibleTo(self.window()) and not self._anyone_is_dying:
            self._chances.shown[0].setFocus(Qt.FocusReason.TabFocusReason)
        return prompts

    def _is_within_the_hour(self) -> bool:
        hours = self._runner.stage.fight.hours
        return any(died_within_the_hour(each, hours) for each in self._running.party())

    def _ready_for_a_level(self) -> list[Character]:
        game = self._running.fight.rulebook.game
        needed = game.xp_for_level[1:2] if game.has_levels else ()
        return [
            c for c in living(self._running.party()) if needed and not c.level and c.xp >= needed[0]
        ]

    def _ask_to_promote(self) -> None:
        from tablekeep.screens.campaign.promotion import ask_to_promote

        ask_to_promote(self, self._workspace, self._ready_for_a_level())


def _with_cause(dead: Character) -> str:
    cause = dead.epitaph and dead.epitaph.cause
    return f"{dead.shown_name}, by {cause}" if cause else dead.shown_name
