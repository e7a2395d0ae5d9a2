"""A campaign or the whole library as one zip, laid out like the library folder."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from tablekeep_rules import limits
from tablekeep_rules.combat.saved import SavedFight
from tablekeep_rules.document import Document, new_id
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.files import fight_log
from tablekeep_rules.files.atomic import write_export
from tablekeep_rules.files.kinds import FOLDERS, Item, bytes_of, suffix_of
from tablekeep_rules.files.library import Library
from tablekeep_rules.files.names import derived_id, folded
from tablekeep_rules.files.reading import (
    DamagedError,
    LimitError,
    check_size,
    check_values,
    count_values,
    read_file,
    read_item,
)
from tablekeep_rules.prep.campaign import Campaign

_KINDS = {folder: kind for kind, folder in FOLDERS.items()}
_LOG = "log"
_FILE_MARK = b"PK\x01\x02"


@dataclass(frozen=True)
class Archive:
    items: Sequence[Item]
    # Each fight's whole log, by the fight's id.
    logs: dict[str, list[Any]] = field(default_factory=dict)


def export_archive(library: Library, path: Path, campaign: Campaign | None = None) -> None:
    """Writes a campaign with its party, encounters, fights and packs, or else everything."""
    members = {}
    for shelf in map(library.shelf, FOLDERS):
        for item in shelf.items.values():
            if campaign is None or _belongs(item, campaign):
                members[shelf.path(shelf.file_names[item.id])] = bytes_of(item)
                if isinstance(item, SavedFight):
                    log = library.read_log(item)
                    members[fight_log.log_path(item.id)] = fight_log.as_lines(log)
    # An archive that could not be restored would be worse than none.
    _check_sizes({name: len(data) for name, data in members.items()}, path.name)
    check_values(sum(map(count_values, members.values())), path.name, limits.MAX_ARCHIVE_VALUES)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)
    write_export(path, buffer.getvalue())


def _belongs(item: Item, campaign: Campaign) -> bool:
    listed = {"campaign": (campaign.id,), "character": campaign.party, "pack": campaign.packs}
    return item.id in listed.get(item.kind, ()) or getattr(item, "campaign", "") == campaign.id


def read_archive(path: Path) -> Archive:
    """Reads all of it or nothing. Nothing is unpacked, so no name in it is ever used as a path."""
    members, values = [], 0
    for member in _members(read_file(path, limits.MAX_ARCHIVE_BYTES), path.name):
        values += count_values(member[2])
        check_values(values, path.name, limits.MAX_ARCHIVE_VALUES)
        members.append(member)
    items: dict[tuple[str, str], Item] = {}
    lines = {name: data for kind, name, data in members if kind == _LOG}
    logs = {}
    for kind, name, data in members:
        if kind == _LOG:
            continue
        try:
            item = read_item(kind, data, name, derived_id(folded(f"{FOLDERS[kind]}/{name}")))
        except TablekeepError as error:
            raise TablekeepError(f"In {path.name}, {error}") from error
        log = lines.get(PurePosixPath(fight_log.log_path(item.id)).name, b"")
        if (kind, item.id) in items and isinstance(item, Document):
            item = item.changed(id=new_id())
        items[kind, item.id] = item
        if isinstance(item, SavedFight):
            logs[item.id] = fight_log.from_lines(log, item.log_length)
    if not items:
        raise TablekeepError(f"{path.name} holds nothing of Tablekeep's.")
    return Archive(list(items.values()), logs)


def _members(data: bytes, source: str) -> Iterator[tuple[str, str, bytes]]:
    """The kind, name and content of each file that belongs in a library."""
    if data.count(_FILE_MARK) > limits.MAX_ARCHIVE_FILES:
        raise _too_many_files(source)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            wanted = {
                entry.filename: (kind, entry)
                for entry in zipped.infolist()
                if (kind := _kind_at(entry.filename))
            }
            _check_sizes({name: entry.file_size for name, (_, entry) in wanted.items()}, source)
            for name, (kind, entry) in wanted.items():
                # Other methods cannot be stopped at the size that the entry declares.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                with zipped.open(entry) as file:
                    yield kind, _as_path(name).name, file.read(entry.file_size + 1)
    except TablekeepError:
        raise
    except RuntimeError as error:
        raise TablekeepError(
            f"{source} has a password or an unusual compression. Zip it again without."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, ValueError) as error:
        raise DamagedError(source, "it is not a whole zip file") from error


def _as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _kind_at(name: str) -> str | None:
    """Goes by the nearest folder, so that a library folder zipped by hand is an archive too."""
    path = _as_path(name)
    if path.name.startswith("."):
        return None
    if path.match(f"{fight_log.LOGS}/*.jsonl"):
        return _LOG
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
