"""The dialog that shows what an import has understood, before anything is saved."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.exchange.preview import ImportPreview, row_of
from tablekeep.screens.exchange.reading import ReadingChoices
from tablekeep.theme import Space, scaled
from tablekeep.widgets.progress import wait_for
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.editing.homebrew.campaign_packs import switched
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import PASTED, Offer, Pasted, unpacking
from tablekeep_rules.exchange.import_plan import ImportItem, ImportPlan, OnRepeat, described
from tablekeep_rules.exchange.parsed_file import ParsedFile, ReadingOptions, WhichGameError
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.library.archive import Archive
from tablekeep_rules.library.merging import recognising
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.wording import counted, first_few
from tablekeep_rules.work import Work, finished

Repeats = OnRepeat | Literal["merge"]
_ON_REPEAT: list[tuple[Repeats, str]] = [
    ("keep-both", "Keep both"),
    ("replace", "Replace mine"),
    ("skip", "Keep only mine"),
]
_MOST_LINES = 3


class Read(NamedTuple):
    """What came of reading each offer, and the game that they were read for."""

    results: list[ParsedFile | TablekeepError]
    system: str | None
    # Whether the game is only a guess.
    unsure: bool


def reading_offers(
    workspace: Workspace, offers: Sequence[Offer], system: str | None, options: ReadingOptions
) -> Work[Read]:
    """Reads them for `system`. With none, what fits several games is read for the likeliest."""
    results = yield from unpacking(offers, system, None, workspace.games, options)
    if unsure := next((each for each in results if isinstance(each, WhichGameError)), None):
        campaign = workspace.campaign
        fits = campaign and campaign.system in unsure.systems
        system = campaign.system if campaign and fits else unsure.systems[0]
        results = yield from unpacking(offers, None, system, workspace.games, options)
    for each in results:
        if isinstance(each, ParsedFile):
            each.items = yield from recognising(each.items, workspace.library)
    return Read(results, system, unsure is not None)


class ImportDialog(w.Dialog):
    """Lists what was read, and lets the user correct it or leave it out."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        offers: Sequence[Offer],
        read: Read,
        *,
        merging: bool = True,
    ) -> None:
        super().__init__(parent, "Import", action="Import")
        self._workspace, self._offers = workspace, offers
        self._parsed_files: list[ParsedFile] = []
        self._refusals: list[TablekeepError] = []
        self.import_plan = ImportPlan([], workspace.library)

        self._summary = w.elided(tone="muted")
        self._refused, self._remarks = w.Banner(tone="danger"), w.Banner(tone="accent")
        self._game = GameChoice(workspace, short=True)
        self._question = w.body()
        self._game_question = w.panel(w.row(self._question, self._game))
        self._left_out = w.Banner(tone="danger")
        self._on_repeat = w.DropDown("What to do with those you have", _ON_REPEAT)
        self._repeats = w.Banner("", self._on_repeat)
        self.join = w.check_box("Add to the party")
        self._model = w.ObjectListModel(self._row, key=_key)
        self.list = w.CardList[ImportItem | Passage]("What was found", self._model)
        # Notices stand under the list, so that the preview keeps its height.
        self._notices = w.ScrollPage(self._left_out, self._remarks, gap=Space.S, margin=0)
        self._side = w.panel(w.column((self.list, 3), (self._notices, 2), gap=Space.S))
        self._side.setFixedWidth(scaled(290))
        self.preview = ImportPreview(workspace)
        self.preview.setMinimumWidth(scaled(320))
        self._found = w.panel(w.row(self._side, (self.preview, 1), gap=Space.M))
        self._choices = ReadingChoices()
        top = w.row((self._summary, 1), self._game_question)
        w.add(self.body, top, self._refused, self._repeats, self._choices, (self._found, 1))
        self.body.setSpacing(Space.S)
        self.footer.insertWidget(0, self.join)

        self.list.current_changed.connect(self.preview.show_import_item)
        self.preview.changed.connect(self._show)
        self.preview.mended.connect(self._read_mended)
        self._game.chosen.connect(self._read)
        self._choices.changed.connect(lambda: self._read(self._system))
        self._system: str | None = None
        self._take(None, read)
        if returning := self.import_plan.returning:
            # Merging would leave out whatever else differs, so it is then not the default.
            usual = merging and len(returning) == len(self.import_plan.standing("differs"))
            options: list[tuple[Repeats, str]] = [("merge", "Merge characters"), *_ON_REPEAT]
            self._on_repeat.set_options(options, "merge" if usual else "keep-both")
        self.confirm.setFocus()
        if self._model.items:
            self.resize(scaled(1000), scaled(680))

    @property
    def brings_nothing_new(self) -> bool:
        refused = self._refusals or any(each.refused for each in self._parsed_files)
        is_known = all(each.standing == "same" for each in self.import_plan.import_items)
        return not refused and is_known and not self.changed_campaign([])

    @property
    def brings_only_returning(self) -> bool:
        refused = self._refusals or any(each.refused for each in self._parsed_files)
        others = [each for each in self.import_plan.import_items if each.standing != "same"]
        return bool(others) and not refused and others == self.import_plan.returning

    @property
    def to_merge(self) -> list[ImportItem]:
        return self.import_plan.returning if self._on_repeat.value == "merge" else []

    @property
    def _for_repeats(self) -> OnRepeat:
        chosen = self._on_repeat.value or "keep-both"
        return "skip" if chosen == "merge" else chosen

    @property
    def pasted_packs(self) -> list[Pack]:
        """Returns the packs that take the tables and other entries that were read from text."""
        return self.import_plan.pasted_packs(self._for_repeats)

    def accept(self) -> None:
        """Reads all that was mended, and stays open if any of it needs another look."""
        for passage, text in list(self.preview.typed.items()):
            is_mended = text != passage.text and not passage.left_out
            if is_mended and not self._read_mended(passage, text):
                return
        super().accept()

    def to_save(self) -> Archive:
        """Returns what to save, worked out afresh since the library may have changed."""
        return self._import_plan().to_save(self._for_repeats)

    def changed_campaign(self, items: Sequence[Item]) -> list[Campaign]:
        """Returns the open campaign with its newcomers and its pasted pack on, if it changes."""
        if not (campaign := self._workspace.campaign):
            return []
        if not self.join.isHidden() and self.join.isChecked():
            joining = tuple(each.id for each in _could_join(items, campaign))
            campaign = campaign.changed(party=campaign.party + joining)
        for pack in self.pasted_packs:
            campaign = next(iter(switched(campaign, pack)), campaign)
        return [campaign] if campaign != self._workspace.campaign else []

    def _import_plan(self) -> ImportPlan:
        return ImportPlan(self._parsed_files, self._workspace.library, self._workspace.campaign)

    def _read(self, system: str | None) -> None:
        work = reading_offers(self._workspace, self._offers, system, self._choices.reading)
        # What is listed would no longer be what the choices say, so cancelling ends the import.
        then, failed = partial(self._take, system), self._refused.show_value
        wait_for(self, "Reading again", work, then, failed=failed, cancelled=self.reject)

    def _take(self, chosen_system: str | None, read: Read) -> None:
        self._system, results = chosen_system, read.results
        self._parsed_files = [each for each in results if isinstance(each, ParsedFile)]
        self.preview.typed.clear()
        self._refusals = [each for each in results if isinstance(each, TablekeepError)]
        self._choices.show_value(self._parsed_files)
        self._ask_for_game(read.system, unsure=read.unsure)
        self._show()

    def _read_mended(self, passage: Passage, text: str) -> bool:
        """Puts the text in the passage's place, and says whether it gave no new cause for doubt."""
        offer, games = Pasted(passage.heading + text), self._workspace.games
        (result,) = finished(unpacking([offer], hint=self._game.value, games=games))
        if isinstance(result, TablekeepError):
            self.list.select(passage)
            w.remark(self.preview.marked, str(result))
            return False
        self.preview.typed.pop(passage, None)
        for each in self._parsed_files:
            each.refused = [other for other in each.refused if other is not passage]
            each.items = [item for item in each.items if each.passages.get(item.id) is not passage]
        self._parsed_files.append(result)
        self._show()
        self.list.select(next(iter((*result.passages.values(), *result.refused)), None))
        doubts = {doubt for each in result.passages.values() for doubt in each.doubts}
        return not result.refused and doubts <= set(passage.doubts)

    def _ask_for_game(self, tried: str | None, *, unsure: bool) -> None:
        assumed = next(
            (each.assumed_system for each in self._parsed_files if each.assumed_system), ""
        )
        self._game.show_value(assumed or tried)
        question = "It is read for this game." if assumed or tried else ""
        if unsure:
            question = "This fits more than one game. Which is it?"
        self._question.setText(question)
        self._game_question.setVisible(bool(question))

    def _show(self) -> None:
        self.import_plan = self._import_plan()
        self.preview.rulebooks = self.import_plan.rulebooks
        import_items = self.import_plan.import_items
        items = [each.item for each in import_items if not (each.passage and each.passage.left_out)]
        refused = [passage for each in self._parsed_files for passage in each.refused]
        sources = ", ".join(dict.fromkeys(parsed_file.source for parsed_file in self._parsed_files))
        what = described(items) if items else "Nothing"
        to_check = sum(bool(each.passage and each.passage.doubts) for each in import_items)
        check = f" · {counted(to_check, 'has', 'have')} something to check" * bool(to_check)
        self._summary.setText(f"{what}, from {sources.replace(PASTED, PASTED.lower())}{check}")
        problems = [f"{each.name} ({each.place}) is left out: {each.problem}" for each in refused]
        remarks = self.import_plan.remarks
        self._refused.show_value(_first_lines(list(map(str, self._refusals))))
        self._left_out.show_value(_first_lines(problems))
        self._remarks.show_value(_first_lines(remarks))
        self._notices.setVisible(bool(problems or remarks))
        differing = self.import_plan.standing("differs")
        kept = "If you replace yours, it is kept as an earlier version."
        repeats = f"You have another version of {described(differing)}. {kept}"
        self._repeats.show_value(repeats if differing else "")
        self._model.set_items([*import_items, *refused])
        if self.list.current is None:
            self.list.select_first()
        self.preview.show_import_item(self.list.current)
        self.list.setVisible(len(import_items) + len(refused) > 1)
        self._side.setVisible(len(import_items) + len(refused) > 1 or bool(problems or remarks))
        self._found.setVisible(bool(import_items or refused))
        self._summary.setVisible(bool(import_items or refused))
        self.confirm.setVisible(bool(import_items))
        self._offer_party(items)

    def _offer_party(self, items: Sequence[Item]) -> None:
        campaign, kinds = self._workspace.campaign, {item.kind for item in items}
        if campaign is None or "character" not in kinds or "campaign" in kinds:
            self.join.hide()
            return
        name, game = campaign.name[:40], self._workspace.games[campaign.system].short
        fits = any(isinstance(each, Character) and each.system == campaign.system for each in items)
        text = f"Add to the party of {name}" if fits else f"Not for {name}, which plays {game}"
        self.join.setText(w.literal(text))
        self.join.setToolTip(w.tooltip("The campaign’s house rules then apply to them."))
        self.join.setEnabled(fits)
        self.join.setVisible(not fits or bool(_could_join(items, campaign)))

    def _row(self, import_item: ImportItem | Passage) -> w.Row:
        return row_of(import_item, self.import_plan.rulebooks)


def _key(listed: ImportItem | Passage) -> Hashable:
    """Returns what tells a row from the others, even after a correction has changed its id."""
    return listed.passage or listed.key if isinstance(listed, ImportItem) else listed


def _could_join(items: Sequence[Item], campaign: Campaign) -> list[Character]:
    return [
        item
        for item in items
        if isinstance(item, Character)
        and item.system == campaign.system
        and item.id not in campaign.party
    ]


def _first_lines(lines: Sequence[str]) -> str:
    return "\n".join(first_few(lines, _MOST_LINES, "And {:,} more."))
