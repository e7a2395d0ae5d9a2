"""The open library, with its undo stack, its rulebooks and its running fights."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from tablekeep.workspace import older_falls, packs
from tablekeep.workspace.notices import Notice, games_needed, notices_of
from tablekeep.workspace.undo import ItemChange, UndoStep, changes_of
from tablekeep.workspace.watcher import Watcher
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, by_player, living
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import FOLDERS, RULES_KINDS, GameFile, Item, PackFile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import sync_folders, write_atomically
from tablekeep_rules.library.contents import FILES_AT_A_TIME
from tablekeep_rules.library.folder_index import BadFile
from tablekeep_rules.library.library import Library, Logs

if TYPE_CHECKING:
    from tablekeep.workspace.fights import Fights
    from tablekeep.workspace.handout import Handout
    from tablekeep.workspace.pages import Pages
    from tablekeep.workspace.rolls import RollHistory
    from tablekeep_rules.editing.lookup.words import WordSearch
    from tablekeep_rules.library.archive import Archive
    from tablekeep_rules.library.rulebook_cache import RulebookCache
    from tablekeep_rules.packs.registry import Games
    from tablekeep_rules.packs.rulebook import Rulebook
    from tablekeep_rules.work import Work

T = TypeVar("T", bound=Item)

_OPEN_CAMPAIGN = ".open-campaign"
_UNDO_STEPS = 500
_RETRY_MS, _HELD_RETRY_MS = 3_000, 250
_SYNC_MS = 1_000
# The files of a large import are written between frames, this many at a time.
_FILES_AT_ONCE = 20
_AFTER_LARGE_MS = 30
# Late enough for the window to be up before the files that it does not show are read.
_SURVEY_MS = 400


class Workspace(QObject):
    """Saves every change to the library, and tells the screens what has changed."""

    # The kind and id of something that was saved, deleted or changed by another program.
    changed = Signal(str, str)
    # Follows those once for each kind, so that an import costs a listener no more than an edit.
    kind_changed = Signal(str)
    # Another campaign is open, or the open one was changed.
    campaign_changed = Signal()
    # A homebrew pack or one of the user's games was added, changed or removed.
    packs_changed = Signal()
    notices_changed = Signal()
    # Lists that were made from `documents_so_far` can now be made whole.
    all_read = Signal()
    # A passing message.
    told = Signal(str)
    # A screen's id, and the id of what to show there or "".
    navigate = Signal(str, str)
    # The id of a fight to play, or `NEW`. Its page may appear a part at a time.
    fight_asked = Signal(str)
    # The players' screen is to show `handout`.
    handed_out = Signal()

    def __init__(
        self, library: Library, parent: QObject | None = None, *, reads_on: bool = True
    ) -> None:
        super().__init__(parent)
        self.library = library
        self.handout: Handout | None = None
        self.undo_stack = QUndoStack(self, undoLimit=_UNDO_STEPS)
        self._announced: tuple[Notice, ...] = ()
        # The campaign that was opened last, and the one to go back to if that is undone.
        self._campaign_ids = self._last_campaigns()
        self._games_needed: tuple[Notice, ...] = ()
        self._was_missing = library.is_missing
        library.make_folders()
        self._retry = QTimer(self)
        self._retry.timeout.connect(self.retry)
        self._sync = QTimer(self, singleShot=True, interval=_SYNC_MS)
        self._sync.timeout.connect(sync_folders)
        self._backlog = QTimer(self, singleShot=True)
        self._backlog.timeout.connect(lambda: self.retry(at_most=_FILES_AT_ONCE))
        self._survey = QTimer(self, singleShot=True)
        self._survey.timeout.connect(self._read_more)
        if reads_on:
            self.read_on()
        self._watcher = Watcher(library.folder, self, self._backlog.isActive)
        self._watcher.touched.connect(self.refresh)
        QTimer.singleShot(0, self, lambda: self._announce([]))

    def _last_campaigns(self) -> list[str]:
        try:
            return (self.library.folder / _OPEN_CAMPAIGN).read_text("utf-8").splitlines()
        except (OSError, ValueError):
            return []

    def documents(self, item_type: type[T]) -> list[T]:
        """Returns everything of one type, in order of name."""
        return self.library.documents(item_type)

    def documents_so_far(
        self, item_type: type[T], wanted: Container[str] = (), first: int = FILES_AT_A_TIME
    ) -> list[T]:
        """Returns the start of a long list at once. `all_read` says when the rest is there."""
        return self.library.documents_so_far(item_type, wanted, first)

    def get(self, item_type: type[T], item_id: str) -> T | None:
        return self.library.get(item_type, item_id)

    @property
    def campaign(self) -> Campaign | None:
        return next(filter(None, (self.get(Campaign, each) for each in self._campaign_ids)), None)

    def set_campaign(self, campaign_id: str | None) -> None:
        wanted = [campaign_id] if campaign_id else []
        if wanted != self._campaign_ids[:1]:
            earlier = [each for each in self._campaign_ids if self.get(Campaign, each)]
            self._campaign_ids = wanted and list(dict.fromkeys(wanted + earlier))[:2]
            self.handout = None
            listed = "\n".join(self._campaign_ids).encode()
            with suppress(OSError):
                write_atomically(self.library.folder / _OPEN_CAMPAIGN, listed)
            self.campaign_changed.emit()

    def campaign_of(self, document: Document) -> Campaign | None:
        """Returns a document's campaign. For a character in several, the open one comes first."""
        if isinstance(document, Campaign):
            return document
        if not isinstance(document, Character):
            return self.get(Campaign, getattr(document, "campaign", ""))
        campaigns = (self.campaign, *self.documents(Campaign))
        own = next((each for each in campaigns if each and document.id in each.party), None)
        # A fusion plays in its members' campaign.
        return own or next(filter(None, map(self.campaign_of, document.fused_from)), None)

    @cached_property
    def rulebooks(self) -> RulebookCache:
        from tablekeep_rules.library.rulebook_cache import RulebookCache

        return RulebookCache(self.library)

    @property
    def games(self) -> Games:
        """Returns the built-in games and the user's own, as they are now."""
        return self.rulebooks.games

    def rulebook_for(self, document: Document) -> Rulebook:
        """Returns a document's rulebook, which is the same object until its rules change."""
        return self.rulebooks.for_document(document, self.campaign_of(document))

    @cached_property
    def fights(self) -> Fights:
        from tablekeep.workspace.fights import Fights

        return Fights(self)

    @cached_property
    def pages(self) -> Pages:
        from tablekeep.workspace.pages import Pages

        return Pages(self)

    @cached_property
    def words(self) -> WordSearch:
        from tablekeep_rules.editing.lookup.words import WordSearch

        return WordSearch()

    @cached_property
    def rolls(self) -> RollHistory:
        from tablekeep.workspace.rolls import RollHistory

        return RollHistory(self.library.folder, self)

    def hand_out(self, handout: Handout) -> None:
        self.handout = handout
        self.handed_out.emit()

    def party(self, campaign: Campaign | None) -> list[Character]:
        """Returns a campaign's living characters, with each player's together."""
        return [each for own in by_player(living(self.members(campaign))) for each in own]

    def members(self, campaign: Campaign | None) -> list[Character]:
        """Returns a campaign's characters, less any that are deleted and may yet be restored."""
        ids = campaign.party if campaign else ()
        return [member for each in ids if (member := self.get(Character, each))]

    def save(
        self,
        *items: Item,
        label: str | None = None,
        merge_key: Hashable = None,
        delete: Iterable[Item] = (),
        logs: Logs | None = None,
    ) -> bool:
        """Saves at once, as one transaction. With a label it is a step on the undo stack.

        What the library cannot take is refused with a message, and the answer is then False.
        So is any change to something whose game is missing, which could not be checked.
        """
        for each in items:
            if isinstance(each, Document) and (obstacle := self.games[each.system].obstacle):
                self.told.emit(f"That change was not made. {obstacle}")
                return False
        ready = [packs.welcoming(self, self._with_diary(each)) for each in items]
        return self._save(ready, label, merge_key, delete, logs)

    def _with_diary(self, item: Item) -> Item:
        """Writes a character's milestones in its diary, unless the change has seen to that."""
        before = self.get(Character, item.id) if isinstance(item, Character) else None
        if not (before and isinstance(item, Character) and before.diary == item.diary):
            return item
        from tablekeep_rules.views.diary_lines import with_milestones

        return with_milestones(before, item)

    def _fusions_following(self, items: Sequence[Item]) -> list[Character]:
        """Returns the fusions that change along with their members among the items."""
        known = (e for e in items if isinstance(e, Character) and not self.games[e.system].obstacle)
        if not (members := [each for each in known if self.games[each.system].game.merging]):
            return []
        from tablekeep.workspace.fusions import keeping_up

        return keeping_up(self, members)

    def _save(
        self,
        items: Sequence[Item],
        label: str | None = None,
        merge_key: Hashable = None,
        delete: Iterable[Item] = (),
        logs: Logs | None = None,
    ) -> bool:
        delete = list(delete)
        if fallen := older_falls.noted_ahead_of(self, (*items, *delete)):
            self._store([ItemChange(each.kind, each.id, None, each) for each in fallen])
        items = [older_falls.with_fall_kept(self, each) for each in items]
        wanted: dict[tuple[str, str], Item | None] = {(each.kind, each.id): each for each in items}
        wanted |= {(each.kind, each.id): each for each in self._fusions_following(items)}
        wanted |= {(each.kind, each.id): None for each in delete}
        carriers = [
            each
            for (kind, item_id), after in wanted.items()
            for each in packs.carriers_updated(self, self.library.find(kind, item_id), after)
            if (each.kind, each.id) not in wanted
        ]
        wanted |= {(each.kind, each.id): each for each in carriers}
        changes = [
            ItemChange(*key, self.library.find(*key), after) for key, after in wanted.items()
        ]
        changes = [change for change in changes if logs or change.before != change.after]
        deleted = [change.before for change in changes if change.before and not change.after]
        copies = [*filter(None, map(self.library.successor, self.library.with_copies(deleted)))]
        stored = self._store(changes, logs)
        if stored and (copies := [each for each in copies if (each.kind, each.id) not in wanted]):
            changes += [ItemChange(each.kind, each.id, each, None) for each in copies]
            changes = [each._replace(after=self.library.find(*each[:2])) for each in changes]
        if stored and changes and label:
            self.undo_stack.push(UndoStep(label, changes, merge_key, self._replay))
        self._announce([(change.kind, change.id) for change in changes])
        if stored and carriers:
            self.told.emit(packs.still_carried_by(carriers))
        return stored

    def delete(self, *items: Item, label: str | None = None) -> None:
        self.save(delete=items, label=label)

    @contextmanager
    def one_undo_step(self, label: str) -> Iterator[None]:
        """Makes one step to undo of all the labelled changes that are made inside it."""
        self.undo_stack.beginMacro(label)
        try:
            yield
        finally:
            self.undo_stack.endMacro()

    def preparing_step(self, *, undoing: bool) -> Work[None]:
        """Prepares the files of the step that is next to be undone or redone, if it is large."""
        stack = self.undo_stack
        if stack.canUndo() if undoing else stack.canRedo():
            made = changes_of(stack.command(stack.index() - undoing))
            changes = [each.reversed() for each in made] if undoing else made
            deleted = [each.before for each in changes if each.before and not each.after]
            yield from self.library.preparing([e.after for e in changes if e.after], deleted)

    def replace(
        self, *items: Item, label: str, logs: Logs | None = None, delete: Iterable[Item] = ()
    ) -> bool:
        """Saves items, first keeping what they replace as earlier versions."""
        for item in items:
            self.library.keep_version(item)
        return self._save(items, label, delete=delete, logs=logs)

    def bring_in(self, archive: Archive, *others: Item, label: str) -> bool:
        """Saves what an archive or an import holds, pages and all, as one step."""
        save = partial(self.replace, *archive.items, *others, label=label, logs=archive.logs)
        return self.pages.bring_in(archive.journals, label, save) if archive.journals else save()

    def set_aside(self, bad: BadFile) -> None:
        self.library.set_aside(bad)
        self._announce([])

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*notices_of(self.library), *self._games_needed)

    def refresh(self, kinds: Iterable[str] = FOLDERS) -> None:
        """Takes in what other programs have changed."""
        if self._was_missing and not self.library.is_missing:
            self._resume()
            kinds = FOLDERS
        installed = self.library.folder_indexes.get(PackFile.kind)
        before = list(installed.items.values()) if installed else []
        changed = self.library.refresh(kinds)
        carriers = [
            each
            for old in before
            if (old.kind, old.id) in changed
            for each in packs.carriers_updated(self, old, self.library.find(old.kind, old.id))
        ]
        if carriers:
            self.library.save(*carriers)
            changed += [(each.kind, each.id) for each in carriers]
            self.told.emit(packs.still_carried_by(carriers))
        if any(kind in kinds for kind in RULES_KINDS):
            packs.write_missing_ids(self.library)
        self._announce(changed)

    def _resume(self) -> None:
        """Carries on with a folder that has come back."""
        self._was_missing = False
        self.library.flush()
        self._campaign_ids = self._campaign_ids or self._last_campaigns()

    def start_again(self) -> None:
        """Makes a new folder in place of one that is gone for good."""
        self.library.start_again()
        self.refresh()

    def retry(self, *, at_most: int | None = None) -> bool:
        """Writes what is not on disk yet."""
        saved = self.library.flush(at_most)
        self._announce([])
        return saved

    @property
    def redraw_ms(self) -> int:
        """Says how soon a list should follow a change. After a large one, input comes first."""
        return _AFTER_LARGE_MS if self.library.backlog > _FILES_AT_ONCE else 0

    def sync_soon(self) -> None:
        """Has the disk finish the latest saves at the next pause, so that no click waits for it."""
        self._sync.start()

    def flush(self) -> bool:
        """Writes everything before the window closes. Returns False if work would be lost."""
        if self.library.flush():
            if not self.library.is_missing:
                self.library.save(*packs.outdated_carriers(self))
            self.library.tidy()
        self._announce([])
        return not self.library.failure

    def close(self) -> None:
        """Stops watching, so that another workspace can take over."""
        self.flush()
        self._watcher.stop()
        self._retry.stop()
        self._backlog.stop()
        self._sync.stop()
        sync_folders()
        self._survey.stop()
        # Qt empties the stack as it destroys it, and a screen that heard would read what is gone.
        self.undo_stack.blockSignals(True)

    def _store(self, changes: Sequence[ItemChange], logs: Logs | None = None) -> bool:
        saved = [change.after for change in changes if change.after]
        deleted = [change.before for change in changes if change.before and not change.after]
        at_most = _FILES_AT_ONCE if len(changes) <= _FILES_AT_ONCE else 0
        try:
            self.library.save(*saved, delete=deleted, logs=logs, at_most=at_most)
        except TablekeepError as error:
            self.told.emit(f"That change was not made. {error}")
            return False
        return True

    def _replay(self, changes: Sequence[ItemChange]) -> list[ItemChange]:
        """Returns the changes as made: what is deleted must come back as it last was."""
        saved, deleted, made = [], [], []
        for change in changes:
            current = self.library.find(change.kind, change.id)
            result = change.applied_to(current)
            if result == current and current != change.after:
                name = current.name if current else f"That {change.kind}"
                self.told.emit(f"{name} has changed since, and was left as it is.")
            elif result:
                saved.append(result)
            elif current:
                deleted.append(current)
            made.append(change if change.after else change._replace(before=current))
        self._save(saved, delete=deleted)
        return made

    def read_on(self) -> None:
        """Soon begins to read the files that no screen has asked for."""
        self._survey.start(_SURVEY_MS)

    def _read_more(self) -> None:
        """Reads the library a little at a time between events, and then checks the whole of it."""
        if self.library.read_more():
            self._survey.start(0)
            return
        self.library.read_all()
        self.all_read.emit()
        self.library.look_for_older_files()
        packs.write_missing_ids(self.library)
        self._games_needed = games_needed(self.library, self.games)
        self._announce([])

    def _lack_a_game(self, keys: Sequence[tuple[str, str]]) -> bool:
        items = (self.library.find(*key) for key in keys)
        systems = {each.system for each in items if isinstance(each, Document)}
        return any(each not in self.games for each in systems)

    def _announce(self, changed: Sequence[tuple[str, str]]) -> None:
        if any(kind == GameFile.kind for kind, _ in changed) or (
            changed and (self._games_needed or self._lack_a_game(changed))
        ):
            self._games_needed = games_needed(self.library, self.games)
        # Packs come first, since they change what every other document means.
        if any(kind in RULES_KINDS for kind, _ in changed):
            self.packs_changed.emit()
        for kind, item_id in changed:
            self.changed.emit(kind, item_id)
        for kind in dict.fromkeys(kind for kind, _ in changed):
            self.kind_changed.emit(kind)
        if any(("campaign", each) in changed for each in self._campaign_ids):
            self.campaign_changed.emit()
        self.sync_soon()
        if not self.library.failure:
            self._retry.stop()
            if self.library.backlog:
                self._backlog.start()
        else:
            pause = _HELD_RETRY_MS if self.library.is_briefly_held else _RETRY_MS
            if not self._retry.isActive() or pause != self._retry.interval():
                self._retry.start(pause)
        notices = self.notices
        self._was_missing |= any(notice.topic == "missing" for notice in notices)
        if notices != self._announced:
            self._announced = notices
            self.notices_changed.emit()
