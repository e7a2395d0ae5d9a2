"""Someone is brought into a fight by a typed line, or from a menu of the library."""

from __future__ import annotations

import random
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.screens.tracker.command_runner import Perform
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.campaign import Side
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import ABSENT, HAZARD, Effect
from tablekeep_rules.engine.commands import Add, Command, RemoveEffect, Together
from tablekeep_rules.engine.commands.hazards import EXAMPLE, AddHazard, check_names, hazard_from
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.bestiary import bestiary, stat_line
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.wording import dotted

if TYPE_CHECKING:
    from tablekeep_rules.editing.prep.name_lookup import Called
    from tablekeep_rules.packs.rulebook import Rulebook

_MOST_IN_A_MENU = 40


class AddBar(QWidget):
    """This bar adds a character or foe by name, or a new foe that is typed on one line."""

    def __init__(self, workspace: Workspace, running: RunningFight, perform: Perform) -> None:
        super().__init__()
        self._workspace, self._running, self._perform = workspace, running, perform
        self._known: list[Source] | None = None
        game = running.fight.rulebook.game
        spec = game.values.get(game.armor)
        usual = spec.foe.fixed if spec and spec.foe else None
        armor = f", {spec.brief} {(usual or 0) + 2}" if spec else ""
        example = f"Bandit x3, {game.name_of('hp')} 8{armor}, 1d6+2"
        self.line = SuggestingLine("Add a foe", f"Add a foe: {example}")
        self.line.setToolTip(w.tooltip("A character or foe by name, or a new foe on one line (F)"))
        self._reading = w.caption(wrap=True)
        self._keep, self._hidden = w.check_box("Save for reuse"), w.check_box("Hidden")
        options = w.row(self._keep, self._hidden, w.STRETCH)
        self._details = w.panel(w.column(self._reading, options, gap=Space.XS))
        add = w.icon_button("plus", "Add from the library", kind="plain")
        w.with_menu(add, self._menu)
        self.setLayout(w.column(self._details, w.row((self.line, 1), add), gap=Space.XS))
        self._details.hide()
        w.focus_by_tab_only(self._keep, self._hidden)
        self.line.textChanged.connect(self._preview)
        self.line.entered.connect(self._add)
        workspace.kind_changed.connect(self._follow)

    def _follow(self, kind: str) -> None:
        if kind in ("foe", "character", "game", "fight"):
            self._known = None

    def _library(self) -> list[Source]:
        """Returns the characters and foes who could still join, with the party first.

        Last come the foes that were only typed into one of the campaign's fights.
        """
        if self._known is None:
            workspace, file = self._workspace, self._running.file
            party = campaign.party if (campaign := workspace.campaign_of(file)) else ()
            characters = [c for c in workspace.documents(Character) if c.system == file.system]
            characters.sort(key=lambda each: each.id not in party)
            self._known = [
                *characters,
                *bestiary(workspace.documents(Foe), workspace.games[file.system]),
            ]
            fights = [f for f in workspace.documents(SavedFight) if f.campaign == file.campaign]
            named = {each.name.casefold() for each in self._known}
            met = {
                foe.name.casefold(): foe
                for fight in (*fights, file)
                for each in fight.combatants
                if isinstance(foe := each.source, Foe) and foe.system == file.system
                if each.side == "foes" and not foe.id.startswith(f"{HAZARD}-")
            }
            self._known += [foe for name, foe in met.items() if name not in named]
        present = self._running.fight.combatants
        return [each for each in self._known if each.id not in present]

    def _hazard(self) -> AddHazard | None:
        return hazard_from(self.line.text(), check_names(self._running.fight.rulebook.game))

    def _read(self) -> Called[Source]:
        from tablekeep_rules.editing.prep.name_lookup import called_for

        return called_for(self.line.text(), self._library(), self._running.fight.rulebook)

    def _preview(self) -> None:
        self._details.setVisible(bool(self.line.text()))
        if not self.line.text():
            return
        if len(self.line.text()) == 1:
            self.line.suggest([each.name for each in self._library()])
        try:
            if hazard := self._hazard():
                said, is_new = _hazard_as_read(hazard), False
            else:
                called = self._read()
                said = _as_read(called, self._running.fight.rulebook, self._workspace.games)
                is_new = called.is_new
        except TablekeepError as error:
            self._reading.setText(str(error))
        else:
            self._reading.setText(said)
            self._keep.setEnabled(is_new)
        w.restyle(self._reading, tone="muted")

    def _add(self) -> None:
        if not self.line.text().strip():
            self.line.left.emit()
            return
        try:
            called = self._hazard() or self._read()
        except TablekeepError:
            w.restyle(self._reading, tone="danger")
            return
        hidden = called.hidden or self._hidden.isChecked()
        if isinstance(called, AddHazard):
            self._perform(called._replace(hidden=hidden))
        else:
            self._join(called.source, called.copies, called.side, hidden, called.arrives)
            if called.is_new and self._keep.isChecked():
                self._workspace.save(called.source, label=f"Save {called.source.name}")
        self._hidden.setChecked(False)
        self.line.clear()

    def _join(
        self, source: Source, copies: int, side: Side | None, hidden: bool, arrives: int = 1
    ) -> None:
        """Adds someone, rolling a foe's HP dice and, unless `copies` is given, its number."""
        if not copies and isinstance(source, Foe) and source.count_dice:
            copies = source.rolled_count(random.random)
        add: Command = Add(source, copies or 1, side, hidden, arrives, seed=random.getrandbits(32))
        if isinstance(source, Character) and source.state.is_absent:
            add = Together(f"Add {source.name}", (add, RemoveEffect(source.id, Effect(ABSENT))))
        self._perform(add)

    def _begin_hazard(self) -> None:
        self.line.setText(EXAMPLE)
        self.line.setFocus()
        self.line.setSelection(EXAMPLE.index(" ") + 1, len(EXAMPLE))

    def _menu(self) -> w.MenuItems:
        absent = [c for c in self._library() if isinstance(c, Foe) or not c.state.is_dead]
        for source in absent[:_MOST_IN_A_MENU]:
            text = f"{source.name}\t{_brief(source, self._workspace.games)}"
            yield text, partial(self._join, source, 0, None, False)
        if more := absent[_MOST_IN_A_MENU:]:
            yield f"Type a name for the other {len(more)}", self.line.setFocus
        yield "A hazard or a clock…", self._begin_hazard


def _hazard_as_read(hazard: AddHazard) -> str:
    parts = (
        f"{hazard.name}, with no HP",
        f"initiative {hazard.initiative}",
        f"counts down from {hazard.countdown}" * bool(hazard.countdown),
        hazard.note and f"note: {hazard.note}",
        "hidden" * hazard.hidden,
    )
    return dotted(*parts)


def _as_read(called: Called[Source], rulebook: Rulebook, games: Games) -> str:
    """Says what each word of the line was taken for."""
    from tablekeep_rules.editing.prep.name_lookup import as_read

    source = called.source
    dice = source.count_dice if isinstance(source, Foe) else ""
    parts = [f"{called.copies or dice or 1} × {source.name}"]
    if isinstance(source, Foe):
        parts.append(as_read(source, rulebook) if called.is_new else stat_line(source, games))
        parts.append("ally" * (called.side == "party"))
    else:
        parts.append("joins the foes" if called.side == "foes" else _brief(source, games))
    parts.append(f"arrives in round {called.arrives}" * (called.arrives > 1))
    return dotted(*parts, "hidden" * called.hidden)


def _brief(source: Source, games: Games) -> str:
    if isinstance(source, Foe):
        return stat_line(source, games)
    return "is dead" if source.state.is_dead else "joins the party"
