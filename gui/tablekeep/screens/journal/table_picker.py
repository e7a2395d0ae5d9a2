"""A card for the Dice screen, from which any of the journal's tables can be rolled."""

from tablekeep import widgets as w
from tablekeep.screens.journal import links, pills  # noqa: F401
from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.screens.journal.tray import PageTray, Playable
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.journal.table_rolls import of_the_game, table_at
from tablekeep_rules.editing.journal.tables import ListedTable, tables_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import RollTable
from tablekeep_rules.packs.table_rows import dice_of


class TablePicker(w.LivePage):
    """Lists the tables of the open campaign and its game, above what the last one gave."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.tray = workspace, PageTray(workspace)
        self._listed: dict[str, ListedTable] = {}
        self._of_the_game: dict[str, RollTable] = {}
        self._choice: w.DropDown[str] = w.DropDown("Table")
        self._choice.setMinimumContentsLength(12)
        self._choice.setSizeAdjustPolicy(
            w.DropDown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        roll = w.button("Roll the table", lambda: self.roll(self._choice.value or ""), icon="note")
        self._bar = w.panel(w.row((self._choice, 1), roll))
        self.setLayout(w.column(self._bar, self.tray))
        workspace.pages.changed.connect(self.fall_behind)
        workspace.campaign_changed.connect(self.fall_behind)
        workspace.pages.roll_asked.connect(self._play)

    def refresh(self) -> None:
        journal, chosen = self._workspace.pages.journal, self._choice.value
        self._listed = {each.id: each for each in (tables_of(journal) if journal else ())}
        targets = self._workspace.pages.targets
        entries = targets.rulebook.among("table") if targets and targets.rulebook else ()
        self._of_the_game = {e.id: e for e in entries if isinstance(e, RollTable) and dice_of(e)}
        labels = {key: each.label for key, each in self._listed.items()}
        labels |= {key: each.name for key, each in self._of_the_game.items()}
        self._choice.set_options(labels.items())
        self._choice.show_value(chosen if chosen in labels else next(iter(labels), ""))
        self._bar.setVisible(bool(labels))

    def roll(self, table_id: str) -> None:
        self.refresh()
        if not (targets := self._workspace.pages.targets):
            return
        if (entry := self._of_the_game.get(table_id)) and (table := of_the_game(entry, targets)):
            self._play(table)
        elif listed := self._listed.get(table_id):
            self._choice.show_value(table_id)
            try:
                self._play(table_at(listed, targets))
            except TablekeepError as error:
                self._workspace.told.emit(str(error))

    def roll_named(self, name: str) -> None:
        self.refresh()
        tables: dict[str, ListedTable | RollTable] = {**self._listed, **self._of_the_game}
        self.roll(next((key for key, each in tables.items() if each.name == name), ""))

    def _play(self, asked: Playable) -> None:
        if self.isVisible() and (journal := self._workspace.pages.journal):
            self.tray.play(asked, ShownPage(self._workspace, journal, ""))
