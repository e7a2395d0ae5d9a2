"""The page on which one entry is edited. Every change is saved to its pack at once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from random import Random

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.form import EntryForm
from tablekeep.screens.homebrew.live_card import LiveCard
from tablekeep.screens.homebrew.rank_card import RankCard
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.editing.homebrew.blank_options import Phrasebook
from tablekeep_rules.editing.homebrew.campaign_packs import with_built_in
from tablekeep_rules.editing.homebrew.review import Review
from tablekeep_rules.packs import writing
from tablekeep_rules.packs.catalogue import Definition
from tablekeep_rules.packs.fields import fits_a_form
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.samples import has_sample, sample_of
from tablekeep_rules.packs.source import EntrySource
from tablekeep_rules.packs.templates import (
    kind_names,
)

_SIDE_BY_SIDE = 900
_CARD_WIDTH = 300


def _samples(workspace: Workspace, system: str) -> Sequence[Character]:
    """Returns the party, or else the user's own characters and the game's, or a random one."""
    campaign = workspace.campaign
    party = workspace.party(campaign) if campaign and campaign.system == system else []
    own = [each for each in workspace.documents(Character) if each.system == system]
    if has_sample(system):
        own += sample_of(system).party
    return party or own or [random_character(workspace.games.rulebook(system), 1, Random(0))]


class EntryEditor(QWidget):
    """The editor of one entry, which is thrown away when the user leaves it."""

    # Leave: by choice, or because the entry is gone.
    closed = Signal()
    removed = Signal(str)
    ability_wanted = Signal()
    entry_chosen = Signal(str)

    def __init__(
        self, workspace: Workspace, pack: Pack, entry_source: EntrySource, back_to: str
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self.pack, self.entry_source = pack, entry_source
        self.form: EntryForm | None = None
        self._source: w.TextArea | None = None
        self._writing = False
        self._review = Review(pack, workspace.rulebooks, workspace.campaign)
        self._as_text = w.toggle_chip("Edit as text", self._switch_view, tip="The pack’s own TOML")
        self._delete = w.button("Delete", self._remove, kind="danger", icon="trash")
        self._restore = w.button("Restore the built-in", self._restore_built_in, icon="undo")
        self._again = w.button("Use this one again", self._replace_again, icon="redo")
        buttons = (self._as_text, self._delete, self._restore, self._again)
        self._back = w.icon_button("left", f"Back to {back_to}", self.closed.emit, kind="plain")
        self._title, self._subtitle = w.column(), w.elided(tone="muted")
        self._subtitle.setContentsMargins(Space.M - 1, 0, 0, 0)
        heading = w.column(self._title, self._subtitle, gap=0)
        self._banner = w.Banner(tone="danger")
        self._card, self.rank = LiveCard(), RankCard()
        self._main, self._under = w.column(), w.column()
        self._beside = w.ScrollPage(margin=0)
        self._beside.setFixedWidth(scaled(_CARD_WIDTH))
        w.add(self._beside.body, self._card, self.rank)
        page = w.ScrollPage(self._banner, self._main, self._under, gap=Space.M, margin=0)
        self.setLayout(
            w.column(
                w.row(self._back, (heading, 1), *buttons),
                (w.row((page, 1), self._beside, gap=Space.M), 1),
                gap=Space.M,
            )
        )
        self._card.set_samples(_samples(workspace, pack.system))
        self._lay_out()
        workspace.packs_changed.connect(self._follow)
        workspace.campaign_changed.connect(self._follow)

    def finish(self) -> None:
        """Saves what is half typed, and follows the pack no longer."""
        w.commit_edits(self)
        self._workspace.packs_changed.disconnect(self._follow)
        self._workspace.campaign_changed.disconnect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= scaled(_SIDE_BY_SIDE)
        if wide == self._beside.isHidden():
            self._beside.setVisible(wide)
            w.add(self._beside.body if wide else self._under, self._card, self.rank)

    def _switch_view(self, _as_text: bool) -> None:
        w.commit_edits(self)
        self._lay_out()

    def _lay_out(self) -> None:
        self.form = self._source = None
        w.clear(self._main)
        w.clear(self._title)
        entry_source = self.entry_source
        fields = entry_source.fields()
        as_text = self._as_text.isChecked()
        kind, game = entry_source.kind, self._review.rulebook.game
        if as_text or isinstance(fields, Mistake) or not fits_a_form(kind, fields, game):
            source = self._source = w.TextArea("The entry as text", entry_source.text.rstrip())
            source.setMinimumHeight(scaled(360))
            source.committed.connect(partial(self._write_text, source))
            w.add(self._main, source)
            self.setFocusProxy(source)
            w.add(self._title, w.title(entry_source.name or "Unnamed"))
            with QSignalBlocker(self._as_text):
                self._as_text.setChecked(True)
        else:
            book = Phrasebook(self._review.rulebook, fields)
            form = self.form = EntryForm(entry_source.kind, entry_source.id, fields, book)
            form.edited.connect(partial(self._write_fields, form))
            form.outdated.connect(self._lay_out)
            form.ability_wanted.connect(self.ability_wanted)
            form.entry_chosen.connect(self.entry_chosen)
            w.add(self._main, form)
            self.setFocusProxy(form)
            w.add(self._title, form.name)
        self._evaluator()

    def _evaluator(self) -> None:
        entry_source, review = self.entry_source, self._review
        mistakes = review.mistakes(entry_source)
        unplaced = self.form.show_mistakes(mistakes) if self.form else mistakes
        self._banner.show_value("\n".join(map(str, unplaced[:5])))
        self._subtitle.setText(self._standing())
        self._card.show_value(review.entry(entry_source), review.rulebook)
        definition = Definition.in_pack(self.pack, entry_source)
        self.rank.show_value(definition, review.rulebook, in_play=bool(review.entry(entry_source)))
        campaign = self._workspace.campaign
        replacing = bool(
            review.replaced(entry_source) and campaign and self.pack.id in campaign.packs
        )
        self._delete.setVisible(not replacing)
        self._restore.setVisible(replacing and not review.is_set_aside(entry_source))
        self._again.setVisible(review.is_set_aside(entry_source))

    def _sharers(self) -> list[Campaign]:
        """Returns the other campaigns that have the pack switched on."""
        every, own = self._workspace.documents(Campaign), self._workspace.campaign
        return [each for each in every if self.pack.id in each.packs and each != own]

    def _standing(self) -> str:
        campaign, pack = self._workspace.campaign, self.pack
        original = self._review.replaced(self.entry_source)
        names = kind_names(self._review.rulebook.game)
        kind = names.get(self.entry_source.kind, self.entry_source.kind)
        what = f"Replaces the built-in {original.name}" if original else f"{kind} in {pack.name}"
        if campaign and campaign.system == pack.system and not self._review.is_the_game:
            on = pack.id in campaign.packs and not self._review.is_set_aside(self.entry_source)
            what += f" · {'On' if on else 'Off'} in this campaign"
        if sharers := self._sharers():
            what += f" · Edits also reach {', '.join(each.name for each in sharers)}"
        return what

    def _write_fields(self, form: EntryForm, what: Hashable) -> None:
        if form is self.form:
            self._write(writing.with_fields(self.pack, self.entry_source, form.fields), what)

    def _write_text(self, source: w.TextArea, text: str) -> None:
        if source is not self._source:
            return
        if not writing.has_heading(text):
            self._banner.show_value(f"Not saved yet: begin with [[{self.entry_source.kind}]].")
            return
        kept = f"{text.strip()}\n\n"
        for _, key in writing.ids_to_keep(self.entry_source.text, kept):
            kept = kept.replace("\n", f'\nid = "{key}"\n', 1)
        self._write(writing.with_text(self.pack, self.entry_source, kept), "text")
        if text.strip() != self.entry_source.text.strip():
            source.show_value(self.entry_source.text.rstrip())

    def _write(self, file: PackFile, what: Hashable) -> None:
        """Saves the pack, and finds the entry again by its place, as its id may have changed."""
        place = self.pack.entry_sources.index(self.entry_source)
        merge_key = None if what is None else (file.id, place, what)
        self._writing = True
        self._workspace.save(file, label=f"Edit {self.entry_source.name}", merge_key=merge_key)
        self._writing = False
        if pack := self._workspace.rulebooks.as_it_is_now(self.pack):
            self._take(pack, pack.entry_sources[place])
            self._evaluator()

    def _take(self, pack: Pack, entry_source: EntrySource) -> None:
        self.pack, self.entry_source = pack, entry_source
        self._review = Review(pack, self._workspace.rulebooks, self._workspace.campaign)

    def _follow(self) -> None:
        """Takes in an undo, or an edit made in another program."""
        if self._writing:
            return
        pack = self._workspace.rulebooks.as_it_is_now(self.pack)
        entry_source = pack and pack.system == self.pack.system and pack.find(self.entry_source.key)
        if not (pack and entry_source):
            self.form = self._source = None
            self.closed.emit()
            return
        changed = entry_source.text.rstrip() != self.entry_source.text.rstrip()
        self._take(pack, entry_source)
        if changed:
            self._lay_out()
        else:
            self._evaluator()

    def _restore_built_in(self) -> None:
        """Brings back the built-in entry. A pack that others play with keeps its own."""
        w.commit_edits(self)
        campaign, original = self._workspace.campaign, self._review.replaced(self.entry_source)
        assert campaign and original
        label, done = f"Restore {original.name}", f"The built-in {original.name} is back"
        if not self._sharers():
            self._take_out(label, f"{done}.")
        elif self._workspace.save(with_built_in(campaign, original.id, restored=True), label=label):
            self.removed.emit(f"{done} in {campaign.name}.")

    def _replace_again(self) -> None:
        if campaign := self._workspace.campaign:
            changed = with_built_in(campaign, self.entry_source.id, restored=False)
            self._workspace.save(changed, label=f"Use {self.entry_source.name} again")

    def _remove(self) -> None:
        w.commit_edits(self)
        self._take_out(f"Delete {self.entry_source.name}", f"Deleted {self.entry_source.name}.")

    def _take_out(self, label: str, done: str) -> None:
        file = writing.without(self.pack, self.entry_source)
        self.form = self._source = None
        self._writing = True
        self._workspace.save(file, label=label)
        self.removed.emit(done)
        self.closed.emit()
