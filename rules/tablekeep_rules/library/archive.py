"""A campaign or the whole library as one zip, laid out like the library folder."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from tablekeep_rules import limits
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.file_names import derived_id, folded, id_as_name
from tablekeep_rules.documents.kinds import FOLDERS, Item, bytes_of, saved_at_in, suffix_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library import exchanged, fight_log, journal_archive
from tablekeep_rules.library.atomic import write_export
from tablekeep_rules.library.copies import FoundFile, one_per_id
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.parse_document import (
    DamagedError,
    LimitError,
    check_size,
    check_values,
    count_values,
    read_item,
)
from tablekeep_rules.work import Work, as_part, for_each

_KINDS = {folder: kind for kind, folder in FOLDERS.items()}
_LOG, _PAGE, _VERSION = "log", "page", "version"
_FILE_MARK = b"PK\x01\x02"
_UTF8_FLAG = 0x800
_MADE_ON_WINDOWS = 0
_FILES_IN_A_STEP, _NAMES_IN_A_STEP = 25, 250


class _Member(NamedTuple):
    kind: str
    name: str
    data: bytes
    # Its date and time as one number, which is only compared.
    modified: int


@dataclass(frozen=True)
class Archive:
    """Holds what a zip of a campaign or a library contains."""

    items: Sequence[Item]
    # Each fight's whole log, by the fight's id.
    logs: dict[str, list[Any]] = field(default_factory=dict)
    journals: journal_archive.Journals = field(default_factory=dict)
    # The files that a later merge starts from, by their character's id and their name.
    versions: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)


def exporting(library: Library, path: Path, campaign: Campaign | None = None) -> Work[None]:
    """Writes a campaign with its party, pages, encounters, fights and rules, or everything.

    It yields the share that is done as it goes, and makes no file until the end.
    """
    members, size, values = dict[str, bytes](), 0, 0
    expected = sum(len(library.folder_index(kind).items) for kind in FOLDERS)
    # An archive that could not be restored would be worse than none.
    for name, data in _files_of(library, campaign):
        size += len(data)
        check_size(size, f"{path.name}, once unpacked,", limits.MAX_ARCHIVE_BYTES)
        members[name] = data
        values += count_values(data) if _kind_at(name) != _PAGE else 0
        if not len(members) % _FILES_IN_A_STEP:
            yield min(len(members) / expected, 1) / 2
    _check_sizes({name: len(data) for name, data in members.items()}, path.name)
    check_values(values, path.name, limits.MAX_ARCHIVE_VALUES)
    for each in library.documents(Character):
        if campaign is None or belongs_to(each, campaign):
            for name, data in exchanged.Exchanged(library, each.id).files():
                # A merge can do without them, so they never make an archive too large.
                size += len(data)
                if size <= limits.MAX_ARCHIVE_BYTES and len(members) < limits.MAX_ARCHIVE_FILES:
                    members[name] = data
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for count, (name, data) in enumerate(members.items(), 1):
            zipped.writestr(name, data)
            if not count % _FILES_IN_A_STEP:
                yield (1 + count / len(members)) / 2
    write_export(path, buffer.getvalue())


def _files_of(library: Library, campaign: Campaign | None) -> Iterator[tuple[str, bytes]]:
    # They are listed first, since another program may change the library between two steps.
    wanted = [
        (index.path_of(item.id), item)
        for index in map(library.folder_index, FOLDERS)
        for item in index.items.values()
        if campaign is None or belongs_to(item, campaign)
    ]
    for name, item in wanted:
        yield name, bytes_of(item)
        if isinstance(item, SavedFight):
            log = library.read_log(item)
            # Every step of every finished fight would soon fill an archive.
            log = [_without_record(each) for each in log] if item.ended else log
            numbered = enumerate(log, item.log_length - len(log))
            yield fight_log.log_path(item.id), fight_log.lines_for(item, numbered)
        if isinstance(item, Campaign):
            yield from journal_archive.files_of(library.journal(item))


def _without_record(entry: Any) -> Any:
    return {k: v for k, v in entry.items() if k != "record"} if isinstance(entry, dict) else entry


def belongs_to(item: Item, campaign: Campaign) -> bool:
    """Returns whether the item is the campaign, or one of the things that travel with it."""
    listed = {
        "campaign": (campaign.id,),
        "character": campaign.party,
        "pack": campaign.packs,
        "game": (campaign.system,),
    }
    return item.id in listed.get(item.kind, ()) or getattr(item, "campaign", "") == campaign.id


def reading_archive(zipped: bytes, source: str) -> Work[Archive]:
    """Reads all of it or nothing. Only a page's name becomes a path, once it is checked."""
    members = yield from as_part(_unzipping(zipped, source), 0, 2)
    found: dict[str, list[FoundFile]] = {kind: [] for kind in FOLDERS}

    def read(member: _Member) -> None:
        kind, name, data, modified = member
        try:
            item = read_item(kind, data, name, derived_id(folded(f"{FOLDERS[kind]}/{name}")))
        except TablekeepError as error:
            raise TablekeepError(f"In {source}, {error}") from error
        found[kind].append(FoundFile(item, name, saved_at_in(data), modified))

    documents = [each for each in members if each.kind in FOLDERS]
    yield from as_part(for_each(documents, read, _FILES_IN_A_STEP), 1, 2)
    switched_on = {pack for each in found["campaign"] for pack in getattr(each.item, "packs", ())}
    listed = [
        each for files in found.values() for each in one_per_id(files, switched_on.__contains__)
    ]
    if not listed:
        raise TablekeepError(f"{source} holds nothing of Tablekeep's.")
    lines = {each.name: each.data for each in members if each.kind == _LOG}
    logs = {}
    for item, file_name, _ in listed:
        if isinstance(item, SavedFight):
            likely = {name: lines[name] for name in lines if fight_log.may_be_log_of(item, name)}
            logs[item.id] = [entry for _, entry in fight_log.log_among(likely, item, file_name)]
    items = [each.item for each in listed]
    pages = {each.name: each.data for each in members if each.kind == _PAGE}
    owners = {id_as_name(each.id): each.id for each in items if isinstance(each, Character)}
    versions: dict[str, dict[str, bytes]] = {}
    for member in (each for each in members if each.kind == _VERSION):
        folder, _, name = _as_path(member.name).parts[-3:]
        if folder in owners:
            versions.setdefault(owners[folder], {})[name] = member.data
    return Archive(items, logs, journal_archive.journals_among(pages, items, source), versions)


def _unzipping(data: bytes, source: str) -> Work[list[_Member]]:
    """Returns each file that belongs in a library."""
    members, values = list[_Member](), 0
    if data.count(_FILE_MARK) > limits.MAX_ARCHIVE_FILES:
        raise _too_many_files(source)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            wanted = {}
            for count, entry in enumerate(zipped.infolist(), 1):
                if kind := _kind_at(entry.filename):
                    wanted[_name_of(entry)] = kind, entry
                if not count % _NAMES_IN_A_STEP:
                    yield 0
            _check_sizes({name: entry.file_size for name, (_, entry) in wanted.items()}, source)
            for name, (kind, entry) in wanted.items():
                # Other methods cannot be stopped at the size that the entry declares.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                with zipped.open(entry) as file:
                    modified = int("".join(f"{part:02}" for part in entry.date_time))
                    content = file.read(entry.file_size + 1)
                values += count_values(content) if kind not in (_PAGE, _VERSION) else 0
                check_values(values, source, limits.MAX_ARCHIVE_VALUES)
                known_as = journal_archive.within_journals(name) or _as_path(name).name
                known_as = name if kind == _VERSION else known_as
                members.append(_Member(kind, known_as, content, modified))
                if not len(members) % _FILES_IN_A_STEP:
                    yield len(members) / len(wanted)
    except TablekeepError:
        raise
    except RuntimeError as error:
        raise TablekeepError(
            f"{source} has a password or an unusual compression. Zip it again without."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, ValueError) as error:
        raise DamagedError(source, "it is not a whole zip file") from error
    return members


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Returns a file's name. zipfile takes the unmarked UTF-8 of macOS and Linux for cp437."""
    if entry.flag_bits & _UTF8_FLAG or entry.create_system == _MADE_ON_WINDOWS:
        return entry.filename
    return entry.orig_filename.encode("cp437").decode(errors="replace")


def _as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _kind_at(name: str) -> str | None:
    """Returns a file's kind by its nearest folder, so a library zipped by hand is read too."""
    path = _as_path(name)
    if journal_archive.within_journals(name):
        return _PAGE
    if path.name.startswith("."):
        return None
    if path.match(f"{fight_log.LOGS}/*.jsonl"):
        return _LOG
    if path.match(f"characters/*/{exchanged.FOLDER}/*.json"):
        return _VERSION
    kind = _KINDS.get(path.parent.name)
    return kind if kind and path.suffix.lower() == suffix_of(kind) else None


def _check_sizes(sizes: dict[str, int], source: str) -> None:
    if len(sizes) > limits.MAX_ARCHIVE_FILES:
        raise _too_many_files(source)
    check_size(sum(sizes.values()), f"{source}, once unpacked,", limits.MAX_ARCHIVE_BYTES)
    for name, size in sizes.items():
        check_size(size, f"In {source}, {_as_path(name).name}")


def _too_many_files(source: str) -> LimitError:
    return LimitError(source, "holds too many files", f"{limits.MAX_ARCHIVE_FILES:,}")
