"""One thing that is about to be imported, as it will be once it is in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from PySide6.QtCore import Signal

from tablekeep import widgets as w
from tablekeep.screens.foes.editor import FoeEditor
from tablekeep.screens.sheet.stat_block import StatBlock
from tablekeep.theme import Space, scaled
from tablekeep.widgets.marked_text import MarkedText
from tablekeep.workspace import Workspace
from tablekeep.workspace.recovery import KIND_ICONS
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile, Item, PackFile
from tablekeep_rules.exchange.import_plan import ImportItem
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.exchange.pasted_pack import pasted_pack
from tablekeep_rules.exchange.roll_table import rows_text
from tablekeep_rules.library.outline import outline
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.bestiary import stat_line
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.views.sheet import Sheet, headline
from tablekeep_rules.wording import cut_short

_BADGES = {"new": ("New", "good"), "same": ("Have it", "muted"), "differs": ("Differs", "warn")}
_LONGEST = 20_000


def row_of(import_item: ImportItem | Passage, rulebooks: RulebookCache) -> w.Row:
    """Returns the list's row for something that was read, or for a passage that was refused."""
    if isinstance(import_item, Passage):
        refused = import_item
        return w.Row(refused.name, refused.place, "Left out", "danger", "danger", icon="close")
    item, passage, badge = import_item.item, import_item.passage, _BADGES[import_item.standing]
    if passage and passage.left_out:
        badge = ("Left out", "muted")
    elif passage and passage.doubts and not passage.corrected:
        badge = ("Check", "warn")
    name, subtitle = item.shown_name, _kind_of(item, rulebooks.games)
    if isinstance(item, Character):
        subtitle = headline(item, rulebooks.for_document(item))
    elif isinstance(item, Foe):
        name = f"{name} ×{item.count_dice or item.count}" if item.count > 1 else name
        subtitle = stat_line(item, rulebooks.games)
    tone, icon = rulebooks.games.tone_of(item), KIND_ICONS.get(item.kind, "")
    return w.Row(name, subtitle, *badge, tone, icon=icon, tip=import_item.source)


def _kind_of(item: Item, games: Games) -> str:
    if isinstance(item, GameFile):
        return "A game"
    system = Pack(item).system if isinstance(item, PackFile) else item.system
    return f"{games[system].short} {item.kind}"


def _as_read(fields: Fields) -> Iterator[tuple[str, str]]:
    """Yields each field of an entry that was read from text, with a line for each row."""
    for key, value in fields.items():
        if key == "rows":
            yield fields["name"], rows_text(value)
        elif key not in ("name", "columns") and isinstance(value, list):
            yield spoken(key), "\n".join(f"{nth}. {line}" for nth, line in enumerate(value, 1))
        elif key not in ("name", "columns"):
            yield spoken(key), str(value)


class ImportPreview(w.Card):
    """Shows one thing under its source, and lets the user correct it or leave it out."""

    # A passage was corrected, left out or taken back in.
    changed = Signal()
    # A refused passage, and its text as the user has mended it.
    mended = Signal(object, str)

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # The rules as they will be, with the games that are arriving.
        self.rulebooks = workspace.rulebooks
        self.stat_block = StatBlock()
        self._above, self._below = w.column(gap=Space.M), w.column(gap=Space.M)
        self.marked = MarkedText()
        self._shown: ImportItem | Passage | None = None
        # What has been typed to mend each passage, until it is read again.
        self.typed: dict[Passage, str] = {}
        self._mending = w.column(gap=Space.S)
        self._correct = w.check_box("Correct it")
        self._leave_out = w.check_box("Leave it out")
        self._choices = w.panel(w.row(self._correct, self._leave_out, w.STRETCH, gap=Space.L))
        parts = (
            self._mending,
            self.marked,
            self._choices,
            self._above,
            self.stat_block,
            self._below,
        )
        page = w.ScrollPage(*parts, gap=Space.M, margin=0)
        page.body.setContentsMargins(0, 0, Space.S, 0)
        super().__init__(page)
        self.setAccessibleName("Preview")
        self._correct.clicked.connect(self._draw)
        self._leave_out.clicked.connect(self._set_left_out)

    def show_import_item(self, shown: ImportItem | Passage | None) -> None:
        """Shows another thing. The one on show is not redrawn, since it may be being typed in."""
        passage = shown.passage if isinstance(shown, ImportItem) else shown
        if passage and passage is self.marked.passage:
            self._shown = shown
            return
        w.commit_edits(self)
        self._shown = shown
        self.marked.show_value(passage)
        self._choices.setVisible(bool(passage and not passage.problem))
        self._correct.setVisible(
            isinstance(shown, ImportItem) and isinstance(shown.item, Foe | PackFile)
        )
        self._correct.setChecked(False)
        self._leave_out.setChecked(bool(passage and passage.left_out))
        self._draw()

    def _draw(self) -> None:
        w.commit_edits(self)
        w.clear(self._mending)
        w.clear(self._above)
        w.clear(self._below)
        self.stat_block.show_sheet(None)
        shown = self._shown
        if isinstance(shown, Passage):
            self._offer_mending(shown)
        elif shown and isinstance(shown.item, Foe) and self._correct.isChecked():
            editor = FoeEditor(shown.item, self.rulebooks.for_document(shown.item))
            editor.edited.connect(self._set_corrected)
            w.add(self._above, editor)
        elif shown and shown.passage and self._correct.isChecked():
            self._offer_mending(shown.passage)
        else:
            self._describe(shown)

    def _set_left_out(self) -> None:
        if passage := self.marked.passage:
            passage.left_out = self._leave_out.isChecked()
            self.changed.emit()

    def _set_corrected(self, foe: Foe) -> None:
        if passage := self.marked.passage:
            passage.corrected = foe
            self.changed.emit()

    def _offer_mending(self, passage: Passage) -> None:
        text = w.TextArea("Mend the text", self.typed.get(passage, passage.text))
        text.setFixedHeight(scaled(130))
        text.textChanged.connect(lambda: self.typed.update({passage: text.toPlainText()}))
        again = w.button("Read it again", lambda: self.mended.emit(passage, text.toPlainText()))
        if passage.problem:
            w.add(self._mending, w.body(f"Left out: {passage.problem}", wrap=True, tone="danger"))
        w.add(self._mending, w.labelled(text), w.row(again, w.STRETCH))

    def _describe(self, import_item: ImportItem | None) -> None:
        item, sheet = import_item and import_item.item, None
        if isinstance(item, Character | Foe):
            sheet = Sheet.of(
                item, self.rulebooks.for_document(item, self._workspace.campaign_of(item))
            )
        elif item:
            games = self.rulebooks.games
            name = Pack(item).name if type(item) is PackFile else item.name
            name = games[item.id].name if isinstance(item, GameFile) else name
            w.add(self._above, w.column(w.title(name), w.muted(_kind_of(item, games)), gap=0))
        self.stat_block.show_sheet(sheet)
        if import_item and import_item.standing == "differs":
            lines = outline(import_item.item, import_item.mine, lambda _: "")
            changed = ", ".join(line.label for line in lines if line.now is not None)
            w.add(self._above, w.body(f"Differs from yours in: {changed}", wrap=True, tone="warn"))
        for title, text in self._facts(item, sheet) if item else ():
            if text:
                shown = w.body(cut_short(text, _LONGEST), wrap=True)
                w.add(self._below, w.column(w.section(title), shown, gap=2))

    def _how_to_use(self, pack: Pack) -> str:
        switch = "Switch it on for a campaign on the Homebrew screen."
        if not self.marked.passage:
            return switch
        campaign = self._workspace.campaign
        home = pasted_pack(self._workspace.library, self.rulebooks.games[pack.system])
        if campaign and campaign.system == pack.system:
            return f"It goes into the pack {home.name}, which will be on in {campaign.name}."
        return f"It goes into the pack {home.name}. {switch}"

    def _facts(self, item: Item, sheet: Sheet | None) -> Iterator[tuple[str, str]]:
        if sheet:
            yield "Gear", ", ".join(carried.entry.name for carried in sheet.gear)
            yield "Still to do", "\n".join(sheet.problems)
        if isinstance(item, Character | Campaign):
            rulebook = self.rulebooks.for_document(item)
            yield "House rules", ", ".join(map(rulebook.name_of, item.house_rules))
        if isinstance(item, Campaign):
            yield "Party", f"{len(item.party)} in all"
        elif isinstance(item, Encounter):
            groups = (
                f"{g.count} × {g.foe.name}: {stat_line(g.foe, self.rulebooks.games)}"
                for g in item.groups
            )
            yield "Foes", "\n".join(groups)
        elif isinstance(item, GameFile):
            yield "About", self.rulebooks.games[item.id].about
            yield "To use it", "Choose it for a new campaign or character."
        elif isinstance(item, PackFile):
            entry_sources = Pack(item).entry_sources
            for each in entry_sources if self.marked.passage else ():
                yield from _as_read(each.written) if isinstance(each.written, dict) else ()
            for kind, number in Counter(
                entry_source.kind for entry_source in entry_sources
            ).most_common(20):
                names = ", ".join(each.name for each in entry_sources if each.kind == kind)
                yield f"{kind} ({number:,})", names
            yield "To use it", self._how_to_use(Pack(item))
        if sheet is None:
            yield "Notes", getattr(item, "notes", "")
