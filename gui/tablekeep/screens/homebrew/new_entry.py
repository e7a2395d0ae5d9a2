"""Asks what a new entry is, what it starts from and which pack it goes in, and then makes it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.pack_files import installed_packs_of
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import by_likelihood
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.homebrew import templates
from tablekeep_rules.editing.homebrew.campaign_packs import switched
from tablekeep_rules.editing.homebrew.templates import EntryKind, Start
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.pack import GameAsPack, Pack
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.source import EntrySource

_COLUMNS = 4
_NOTHING = Start("Nothing", {}, "Just a name and your own description.")
_COPY = Start("A copy", {}, "Of any built-in entry, which stays as it is.")
_REPLACE = Start("Replace a built-in", {}, "Your version takes its place in this campaign.")


def _listed_order(entry: Entry) -> tuple[bool, str]:
    """Returns a sort key that puts tables with no rows before those that have them."""
    return bool(getattr(entry, "rows", ())), entry.name


class NewEntryDialog(w.Dialog):
    """Makes a new entry or, with a `giver`, an ability for that entry of `pack`.

    If `pack` is a game, the new entry is an ability of the game itself.
    """

    # The ids of the pack and the entry.
    made = Signal(str, str)

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        pack: Pack | None,
        giver: EntrySource | None = None,
    ) -> None:
        self._owner = giver or (pack if isinstance(pack, GameAsPack) else None)
        title = f"New ability for {self._owner.name}" if self._owner else "New entry"
        super().__init__(parent, title, action="Create")
        self._workspace, self._giver = workspace, giver
        self._start = _NOTHING
        # Whether a built-in entry has the name that is typed.
        self._namesake = False
        self._cards: list[tuple[Start, w.OptionCard]] = []
        self._name, self._kind = w.TextField("Name"), w.DropDown[EntryKind]("Kind")
        homes = [pack] if pack and self._owner else installed_packs_of(workspace).homes()
        places = {game: nth for nth, game in enumerate(by_likelihood(workspace))}
        homes.sort(key=lambda home: places.get(home.system, 0))
        self._home = w.DropDown("Pack", [(each, self._label(each)) for each in homes])
        wanted = next((each for each in homes if pack and each.id == pack.id), None)
        if wanted and (giver or not switched(workspace.campaign, wanted)):
            self._home.show_value(wanted)
        self._starts = QGridLayout()
        self._starts.setSpacing(Space.S)
        for column in range(_COLUMNS):
            self._starts.setColumnStretch(column, 1)
        self._originals = w.DropDown[Entry]("Built-in entry")
        self._original_row = w.panel(w.labelled(self._originals))
        self._note = w.caption(wrap=True)
        self.body.setSpacing(Space.S)
        self._home_row = w.panel(w.labelled(self._home))
        w.add(
            self.body,
            w.row((w.labelled(self._kind), 2), (w.labelled(self._name), 3), (self._home_row, 4)),
            w.caption("Start from"),
            self._starts,
            self._original_row,
            w.STRETCH,
            self._note,
        )
        self._home.chosen.connect(self._list_kinds)
        self._kind.chosen.connect(self._list_starts)
        self._originals.chosen.connect(self._review)
        self._name.textChanged.connect(self._follow_name)
        self.accepted.connect(self._create)
        self.finished.connect(self.deleteLater)
        self._list_kinds()
        self._name.setFocus()
        self.resize(scaled(740), scaled(500))

    def start_from(self, system: str, entry: Entry) -> None:
        """Begins as a copy of a built-in entry. A table is wanted in its place."""
        homes = installed_packs_of(self._workspace).homes(system)
        self._home.set_options([(each, self._label(each)) for each in homes])
        self._list_kinds()
        if kinds := [kind for kind in templates.kinds_in(self._rulebook) if kind.includes(entry)]:
            self._kind.choose(kinds[-1])
            self._originals.show_value(entry)
            self._choose(_REPLACE if entry.kind == "table" and self._campaign else _COPY)

    def _label(self, pack: Pack) -> str:
        return pack.name if self._workspace.rulebooks.as_it_is_now(pack) else f"{pack.name} (new)"

    @property
    def _pack(self) -> Pack:
        assert self._home.value
        return self._home.value

    @property
    def _rulebook(self) -> Rulebook:
        return self._workspace.games.rulebook(self._pack.system)

    @property
    def _campaign(self) -> Campaign | None:
        return installed_packs_of(self._workspace).playing(self._pack.system)

    def _list_kinds(self) -> None:
        kinds = templates.kinds_in(self._rulebook)
        self._kind.set_options(
            (k, k.title) for k in kinds if not self._owner or k.kind == "ability"
        )
        self._list_starts()

    def _list_starts(self) -> None:
        kind, rulebook = self._kind.value, self._rulebook
        assert kind
        originals = sorted(filter(kind.includes, rulebook.entries.values()), key=_listed_order)
        self._originals.set_options((entry, entry.name) for entry in originals)
        offered = [_NOTHING, *templates.patterns(rulebook.game, kind.kind)]
        offered += [_COPY] * bool(originals)
        offered += [_REPLACE] * bool(originals and self._campaign and not self._owner)
        w.clear(self._starts)
        self._cards = []
        for place, start in enumerate(offered):
            about = w.caption(start.about, wrap=True)
            card = w.OptionCard(start.title, w.heading(start.title), about, w.STRETCH, gap=0)
            card.clicked.connect(partial(self._press, start))
            self._starts.addWidget(card, *divmod(place, _COLUMNS))
            self._cards.append((start, card))
        # Nothing rolls on a new table by itself, so one is most often wanted in a built-in's place.
        wanted = _REPLACE if kind.kind == "table" else self._start
        self._choose(wanted if wanted in offered else _NOTHING)
        self._follow_name()

    def _follow_name(self) -> None:
        named = self._originals.findText(self._name.text().strip(), Qt.MatchFlag.MatchFixedString)
        self._namesake = named >= 0
        if self._namesake and self._start != _COPY:
            self._originals.setCurrentIndex(named)
        self._review()

    def _press(self, start: Start) -> None:
        """Chooses a start, and moves the keyboard to a field where Enter creates the entry."""
        self._choose(start)
        (self._originals if start in (_COPY, _REPLACE) else self._name).setFocus()

    def _choose(self, start: Start) -> None:
        self._start = start
        for each, card in self._cards:
            card.set_selected(each == start)
        self._original_row.setVisible(start in (_COPY, _REPLACE))
        self._home_row.setVisible(start != _REPLACE)
        self._review()

    def _review(self) -> None:
        original, campaign = self._originals.value, self._campaign
        usual = ""
        if original and self._start in (_COPY, _REPLACE):
            usual = f"{original.name} (copy)" if self._start == _COPY else original.name
        self._name.setPlaceholderText(usual)
        self.confirm.disable_because(
            "" if usual or self._name.text().strip() else "Give it a name."
        )
        if isinstance(self._pack, GameAsPack):
            note = "It is part of the game, in every campaign."
        elif campaign is None:
            note = "Characters who are in no campaign can use it at once."
        elif self._start == _REPLACE:
            note = f"Only {campaign.name} changes, and you can restore the built-in at any time."
        elif self._namesake and not self._giver:
            note = f"A built-in has this name. For yours to come up instead: {_REPLACE.title}."
        elif self._workspace.rulebooks.pack(self._pack.id) and switched(campaign, self._pack):
            note = f"This switches {self._pack.name} on in {campaign.name}."
        else:
            note = f"It can be used in {campaign.name} at once."
        self._note.setText(note)

    def _create(self) -> None:
        workspace, kind, original = self._workspace, self._kind.value, self._originals.value
        assert kind
        name = self._name.text().strip() or self._name.placeholderText()
        installed, pack = (
            installed_packs_of(workspace),
            workspace.rulebooks.as_it_is_now(self._pack) or self._pack,
        )
        if original and self._start == _REPLACE and (campaign := self._campaign):
            made = installed.replacing(original, name, campaign)
        else:
            start = original if original and self._start == _COPY else self._start.fields
            made = installed.adding(pack, kind, name, start, self._giver)
        if not made.to_save or workspace.save(*made.to_save, label=f"Create {name}"):
            self.made.emit(made.pack_id, made.entry_id)
