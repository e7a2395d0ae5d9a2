"""The Foes screen, which holds the bestiary."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial, reduce

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListView

from tablekeep import widgets as w
from tablekeep.screens.encounters.pickers import foe_row, pick_characters
from tablekeep.screens.encounters.playing import encounters_in
from tablekeep.screens.foes.page import FoePage
from tablekeep.shell.screen import NEW, LibraryScreen
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice, by_likelihood
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.prep.encounters import blank_encounter, with_foe
from tablekeep_rules.editing.prep.foe_form import blank_foe
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.bestiary import bestiary, original_of
from tablekeep_rules.wording import dotted

_KEYS = {"Ctrl+N": "New foe", "Ctrl+D": "Duplicate the foe", "Del": "Delete the selected foes"}


class FoesScreen(LibraryScreen):
    """Lists the built-in foes and the user's own beside the page of the selected one."""

    watches = ("foe", "character", "encounter")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._followed_game = ""
        self._search = w.SearchField("Search foes")
        self._game = GameChoice(workspace, by_likelihood(workspace)[0], short=True, also=Foe)
        self._show = w.DropDown("Which foes", [(False, "All foes"), (True, "My own")])
        self.list = w.CardList(
            "Foes", w.ObjectListModel(partial(foe_row, workspace)), empty="No foe matches."
        )
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self._line, self._reading = w.TextField("Foe in one line"), w.caption(wrap=True)
        self._reading.hide()
        self._to_encounter = w.button("Add to encounter  ", icon="map")
        self._to_encounter.setAccessibleName("Add to encounter")
        self.page = FoePage(
            workspace,
            w.icon_button("print", "Print", partial(self.run_command, "print")),
            w.with_menu(w.icon_button("more", "More for this foe"), self._foe_menu),
            w.with_menu(self._to_encounter, self._encounter_menu),
        )
        self._nothing = w.EmptyState(
            "skull",
            "No foe to show",
            "Make one, or bring in a spreadsheet of them.",
            w.button("New foe", self._new, kind="primary", icon="plus"),
            w.button("Import…", partial(self.run_command, "import"), icon="import"),
        )
        self._nothing.hide()
        self._lay_out()
        self._listen()
        self.setFocusProxy(self.list)

    def _lay_out(self) -> None:
        new = w.icon_button("plus", "New foe", self._new, kind="primary")
        more = w.with_menu(
            w.icon_button("more", "Import and export", kind="plain"), self._list_menu
        )
        side = w.panel(
            w.column(
                w.row(self._search, new, more, gap=Space.XS),
                w.row((self._game, 3), (self._show, 2), gap=Space.XS),
                (self.list, 1),
                self._reading,
                w.labelled(self._line, "Add one in a line"),
            )
        )
        side.setContentsMargins(Space.L, Space.L, 0, Space.L)
        side.setMinimumWidth(scaled(250))
        side.setMaximumWidth(scaled(340))
        page = w.row((side, 2), (self.page, 5), (self._nothing, 5), gap=0)
        self.setLayout(w.centred(page))

    def _listen(self) -> None:
        self._search.textChanged.connect(self._narrow)
        self._search.returnPressed.connect(self.list.setFocus)
        self.workspace.all_read.connect(self.fall_behind)
        self._game.chosen.connect(self.refresh)
        self._show.chosen.connect(self.refresh)
        self._line.textChanged.connect(self._read_line)
        self._line.returnPressed.connect(self._add_line)
        self.list.current_changed.connect(self._show_current)
        self.list.opened.connect(self.page.edit)
        owners = (self, self, self.list)
        for key, owner, slot in zip(
            _KEYS, owners, (self._new, self._duplicate, self._delete), strict=True
        ):
            w.shortcut_within(owner, key, slot)

    def shortcuts(self) -> Mapping[str, str]:
        return _KEYS

    def current_documents(self) -> Sequence[Foe]:
        self.catch_up()
        return self.list.selected or ([self.list.current] if self.list.current else [])

    def reveal(self, target_id: str) -> None:
        self.catch_up()
        if target_id == NEW:
            self._new()
            return
        everyone = [*self.workspace.documents(Foe), *bestiary((), *self.workspace.games)]
        if foe := next((each for each in everyone if each.id == target_id), None):
            self._select(foe)

    def drop_spare_parts(self) -> None:
        self.page.drop_hidden_editor()

    def refresh(self) -> None:
        self._list_foes("")

    def _list_foes(self, chosen_id: str) -> None:
        """Lists the foes and shows one, which is the current one unless another is chosen."""
        campaign, self.stale = self.workspace.campaign, False
        if campaign and campaign.system != self._followed_game:
            self._followed_game = campaign.system
            self._game.show_value(campaign.system)
        pack = self.workspace.games[self._system]
        worded = str if pack.obstacle else pack.game.worded
        self._line.setPlaceholderText(worded("Bandit x3, HP 8, 1d6+2"))
        self._line.setToolTip(
            w.tooltip(worded("Type a name, its HP, armour and damage; press Enter."))
        )
        own = self.workspace.documents_so_far(Foe, pack.foes)
        foes = bestiary(own, pack)
        if self._show.value:
            foes = [foe for foe in own if foe.system == self._system]
        with QSignalBlocker(self.list):
            self.list.source.set_items(foes)
            if chosen_id:
                self.list.select(chosen_id)
            self._keep_one_current()
        self.list.scrollTo(self.list.currentIndex())
        self._show_current()

    @property
    def _system(self) -> str:
        return str(self._game.value)

    def _narrow(self, query: str) -> None:
        self.list.proxy.search(query)
        self._keep_one_current()

    def _keep_one_current(self) -> None:
        if self.list.current is None:
            self.list.select_first()
        elif not self.list.selectionModel().hasSelection():
            self.list.select(self.list.current.id)

    def _show_current(self) -> None:
        foe, campaign = self.list.current, self.workspace.campaign
        self.page.setVisible(foe is not None)
        self._nothing.setVisible(foe is None)
        if foe:
            self.page.show_value(foe)
            fits = campaign and campaign.system == foe.system
            self._to_encounter.disable_because(
                "" if fits else "Open a campaign of this game first."
            )

    def _select(self, foe: Foe) -> None:
        self._search.clear()
        self._game.show_value(foe.system)
        if self.workspace.get(Foe, foe.id) is None:
            self._show.show_value(False)
        self._list_foes(foe.id)

    def _add(self, *foes: Foe, label: str) -> bool:
        if saved := self.workspace.save(*foes, label=label):
            self._select(foes[0])
        return saved

    def _new(self) -> None:
        if self._add(blank_foe(self.workspace.games.rulebook(self._system)), label="New foe"):
            self.page.edit()

    def _read_line(self, line: str) -> None:
        from tablekeep_rules.editing.prep.name_lookup import as_read, new_foe, without_placing

        try:
            rulebook = self.workspace.games.rulebook(self._system)
            foe = new_foe(without_placing(line)[0], rulebook)
            said = dotted(foe.name, as_read(foe, rulebook))
        except TablekeepError as error:
            said = str(error)
        w.show_text(self._reading, said if line.strip() else "")

    def _add_line(self) -> None:
        from tablekeep_rules.editing.prep.name_lookup import new_foe, without_placing

        if line := self._line.text().strip():
            if placing := without_placing(line)[1]:
                w.refuse(
                    self._line, f"Say “{placing[0]}” when you add it to an encounter or a fight."
                )
                return
            foe = new_foe(line, self.workspace.games.rulebook(self._system))
            if self._add(foe, label=f"Add {foe.name}"):
                self._line.clear()

    def _duplicate(self) -> None:
        w.commit_edits(self)
        copies = [foe.duplicated() for foe in self.current_documents()]
        if copies and self._add(*copies, label="Duplicate"):
            self.page.edit()

    def _delete(self) -> None:
        w.commit_edits(self)
        own = [foe for foe in self.current_documents() if self.workspace.get(Foe, foe.id)]
        if not own:
            self.workspace.told.emit("Built-in foes stay. “My own” lists yours without them.")
            return
        what = own[0].name if len(own) == 1 else f"{len(own):,} foes"
        edited = all(original_of(foe, self.workspace.games) for foe in own)
        verb, done = ("Reset", "Reset") if edited else ("Delete", "Deleted")
        self.workspace.delete(*own, label=f"{verb} {what}")
        self.undo_offered.emit(f"{done} {what}.")

    def _convert(self, characters: list[Character]) -> None:
        from tablekeep_rules.editing.prep.conversion import foe_from_character

        foes = [foe_from_character(each, self.workspace.rulebook_for(each)) for each in characters]
        self._add(*foes, label="Make a foe of a character")

    def _pick_characters(self) -> None:
        everyone = self.workspace.documents(Character)
        pick_characters(self, "Who becomes a foe?", "Make a stat block", everyone, self._convert)

    def _list_menu(self) -> w.MenuItems:
        yield "Make a foe of a character…", self._pick_characters
        yield "Paste stat blocks…", partial(self.run_command, "paste")
        yield "Type stat blocks…", partial(self.run_command, "type-blocks")
        yield "Import a file…", partial(self.run_command, "import")
        yield None
        yield "Export the bestiary as a spreadsheet…", partial(self.run_command, "export-bestiary")

    def _foe_menu(self) -> w.MenuItems:
        yield "Duplicate", self._duplicate
        foe = self.list.current
        if foe and self.workspace.get(Foe, foe.id):
            yield (
                ("Reset to the original" if original_of(foe, self.workspace.games) else "Delete"),
                self._delete,
            )

    def _encounter_menu(self) -> w.MenuItems:
        if (campaign := self.workspace.campaign) and (foe := self.list.current):
            for encounter in encounters_in(self.workspace, campaign):
                yield encounter.name, partial(self._enlist, encounter)
            yield None
            yield "A new encounter", partial(self._enlist, blank_encounter(campaign, foe.name))

    def _enlist(self, encounter: Encounter) -> None:
        w.commit_edits(self)
        encounter = reduce(with_foe, self.current_documents(), encounter)
        if self.workspace.save(encounter, label=f"Add to {encounter.name}"):
            self.workspace.navigate.emit("encounters", encounter.id)
