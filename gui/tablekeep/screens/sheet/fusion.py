"""The part of a sheet that forms a fusion, tells of it and parts it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.widgets.file_dialogs import file_to_open
from tablekeep.workspace import Workspace, fusions
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.character import Character, formed
from tablekeep_rules.editing.fusing import overlap, remembered
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.game import Merging
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import in_words

if TYPE_CHECKING:
    from tablekeep.screens.tracker.forms import FormCard

_FILES = "Characters (*.tablekeep *.json *.pdf);;All files (*)"
_MOST_PARTNERS = 30


class FusionBar(QWidget):
    """Says what a character is part of or made of. It is hidden while there is nothing to say."""

    # The running fight in which it has taken a step, for the sheet's undo.
    stepped = Signal(object)
    form_opened = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._id = ""
        self._told: object = None
        self._news, self._form = w.column(), w.column()
        self.setLayout(w.column(self._news, self._form, gap=0))
        workspace.all_read.connect(self._show_again)

    def _show_again(self) -> None:
        if self._id:
            self.show_sheet(self._sheet)

    def show_sheet(self, sheet: Sheet) -> None:
        self._sheet, self._words = sheet, sheet.game.merging or Merging()
        if sheet.source.id != self._id:
            self._id = sheet.source.id
            w.clear(self._form)
        system = sheet.source.system
        known = fusions.everyone_so_far(self._workspace, system) if sheet.game.merging else []
        own = next((each for each in known if each.id == self._id and each.fused_from), None)
        outer = formed(known).get(self._id)
        told = (
            self._id,
            [
                each
                and (each.id, each.name, each.state.is_apart, [e.name for e in each.fused_from])
                for each in (outer, own)
            ],
        )
        if told != self._told:
            self._told = told
            w.clear(self._news)
            if outer:
                w.add(self._news, self._about_a_member(outer))
            elif own:
                w.add(self._news, self._about_a_fusion(own))
        self._show_or_hide()

    def _show_or_hide(self) -> None:
        self.setVisible(bool(self._news.count() or self._form.count()))

    def _about_a_member(self, fusion: Character) -> w.Banner:
        others = in_words([each.shown_name for each in fusion.fused_from if each.id != self._id])
        return w.Banner(
            f"Part of {fusion.shown_name}, with {others}.",
            w.button(f"Open {fusion.shown_name[:24]}", partial(self._open, fusion.id)),
            w.button(self._words.undo, partial(self._unfuse, fusion.id)),
            tone="accent",
        )

    def _about_a_fusion(self, fusion: Character) -> QWidget:
        game, members = self._sheet.game, in_words([e.shown_name for e in fusion.fused_from])
        edit = w.button("Name and stats…", self.edit, kind="quiet")
        if fusion.state.is_apart:
            again = w.button(f"{self._words.verb} again", self._fuse_again, kind="primary")
            return w.Banner(f"{members} are apart.", edit, again, tone="accent")
        moment = next((each for each in game.moments.values() if each.on == "merge"), None)
        title = w.title(moment.headline if moment else self._words.result, game.look.typeface)
        w.restyle(title, tone="accent")
        said = w.body(game.worded(f"{members} are one until they part or reach 0 HP."), wrap=True)
        undo = w.button(self._words.undo, partial(self._unfuse, fusion.id))
        return w.Card(w.row((title, 1), edit, undo), said, margin=Space.S + 2)

    def offer_partners(self, under: QWidget) -> None:
        """Drops a menu of those with whom the character could fuse."""
        if (own := self._workspace.get(Character, self._id)) is None:
            return
        menu = w.Menu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("With a friend’s file…", self._choose_a_file)
        menu.addSeparator()
        partners = fusions.partners_for(self._workspace, own)
        party = getattr(self._workspace.campaign_of(own), "party", ())
        for each in sorted(partners, key=lambda each: each.id not in party)[:_MOST_PARTNERS]:
            text = w.literal(f"With {each.shown_name[:40]}")
            menu.addAction(text, partial(self._propose, [own, each]))
        w.drop_down(menu, under)

    def edit(self) -> None:
        """Opens the form of the fusion that is shown, to rename it or type its stats."""
        from tablekeep.screens.sheet.fusion_form import FusionForm

        def keep(edited: Character) -> None:
            if own := self._workspace.get(Character, edited.id):
                changed = own.changed(name=edited.name, stats=edited.stats)
                self._workspace.save(changed, label=f"Change {own.shown_name}")

        if own := self._workspace.get(Character, self._id):
            self._show_form(FusionForm(own, self._sheet.rulebook, "Done", keep))

    def _choose_a_file(self) -> None:
        from tablekeep_rules.exchange.detect_format import documents_in, unpack_all

        path = file_to_open(self, "A friend’s character", _FILES)
        if path is None or (own := self._workspace.get(Character, self._id)) is None:
            return
        found = documents_in(unpack_all([path], own.system, self._workspace.games))
        friends = [each for each in found if isinstance(each, Character) and not overlap(own, each)]
        if len(friends) != 1:
            held = "several characters. Import it, and choose one" if friends else "no one else"
            raise TablekeepError(f"{path.name} holds {held}.")
        self._propose([own, *friends])

    def _fuse_again(self) -> None:
        """Forms the fusion from its members as they are now, or else as it remembers them."""
        if own := self._workspace.get(Character, self._id):
            now = [self._workspace.get(Character, e.id) or remembered(e) for e in own.fused_from]
            self._propose(now, at_once=True)

    def _propose(self, members: Sequence[Source], *, at_once: bool = False) -> None:
        """Opens the form, or fuses `at_once` if there is nothing to warn of."""
        from tablekeep.screens.sheet.fusion_form import FusionForm, about_the_fallen

        rulebook, stands = self._sheet.rulebook, self._workspace.fights.as_it_stands
        fusion = fusions.proposed(self._workspace, members, rulebook)
        now = (stands(each) if isinstance(each, Character) else each for each in members)
        if (warning := about_the_fallen(Creature.of(e, rulebook) for e in now)) or not at_once:
            self._show_form(FusionForm(fusion, rulebook, self._words.verb, self._fuse, warning))
        else:
            self._fuse(fusion)

    def _show_form(self, form: FormCard) -> None:
        w.clear(self._form)
        w.add(self._form, form)
        form.closed.connect(self._close_form)
        self.form_opened.emit()
        self.show()
        form.show()
        form.setFocus()

    def _close_form(self) -> None:
        w.clear(self._form)
        self._show_or_hide()

    def _fuse(self, fusion: Character) -> None:
        label = f"{self._words.verb} into {fusion.shown_name}"
        self._note(fusions.fuse(self._workspace, fusion, label))
        self._open(fusion.id)

    def _unfuse(self, fusion_id: str) -> None:
        if fusion := self._workspace.get(Character, fusion_id):
            label = f"{self._words.undo} {fusion.shown_name}"
            self._note(fusions.unfuse(self._workspace, fusion, label))

    def _note(self, running: RunningFight | None) -> None:
        if running:
            self.stepped.emit(running)

    def _open(self, character_id: str) -> None:
        self._workspace.navigate.emit("characters", character_id)
