"""The one way in. What a file is follows from its content, and never from its name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tablekeep_rules import limits
from tablekeep_rules.document import Document
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange import own_files
from tablekeep_rules.exchange.parcel import Parcel, WhichGameError
from tablekeep_rules.files.names import derived_id
from tablekeep_rules.files.reading import LimitError, check_size, read_file

PASTED = "The pasted text"
_MAX_LINES = 200_000
# What a text is, is decided from this much of it.
_OPENING = 50_000
_JSON = re.compile(rb"\{|\[(?!\[?[A-Za-z])")
_PACK = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*(?:game *= *[\"']|\[pack\]|\[\[[\w -]+\]\])", re.M)
_WORKBOOK = re.compile(rb"\xd0\xcf\x11\xe0|PK.*(\[Content_Types\]|opendocument|xl/)", re.S)


@dataclass(frozen=True)
class Pasted:
    text: str


Offer = Path | Pasted


def read_anything(path: Path, system: str | None = None) -> list[Document]:
    return read_files([path], system)


def read_files(paths: Sequence[Path], system: str | None = None) -> list[Document]:
    """The documents in all of them, each with an id of its own. Packs are left out."""
    parcels = unpack_all(paths, system)
    for parcel in parcels:
        if not _documents([parcel]):
            raise TablekeepError(f"{parcel.source} holds only homebrew. Import it to use it.")
    documents: dict[tuple[str, str], Document] = {}
    for document in _documents(parcels):
        if (document.kind, document.id) in documents:
            document = document.changed(id=derived_id(f"{document.id} {len(documents)}"))
        documents[document.kind, document.id] = document
    return list(documents.values())


def unpack_all(offers: Sequence[Offer], system: str | None = None) -> list[Parcel]:
    """Raises for the first that cannot be read."""
    results = unpack_each(offers, system)
    for result in results:
        if isinstance(result, TablekeepError):
            raise result
    return [result for result in results if isinstance(result, Parcel)]


def unpack_each(
    offers: Sequence[Offer], system: str | None = None, hint: str | None = None
) -> list[Parcel | TablekeepError]:
    """A spreadsheet that fits several games is for the game of the other files, or `hint`."""
    results = [_tried(offer, system, None) for offer in offers]
    read = [result for result in results if isinstance(result, Parcel)]
    systems: set[str] = {document.system for document in _documents(read)}
    for number, result in enumerate(results):
        if isinstance(result, WhichGameError):
            fitting = systems.intersection(result.systems)
            if likely := fitting.pop() if len(fitting) == 1 else hint:
                results[number] = _tried(offers[number], system, likely)
    return results


def _documents(parcels: Iterable[Parcel]) -> list[Document]:
    return [item for parcel in parcels for item in parcel.items if isinstance(item, Document)]


def _tried(offer: Offer, system: str | None, hint: str | None) -> Parcel | TablekeepError:
    try:
        return unpack(offer, system, hint)
    except TablekeepError as error:
        return error


def unpack(offer: Offer, system: str | None = None, hint: str | None = None) -> Parcel:
    if isinstance(offer, Pasted):
        data = offer.text.encode(errors="replace")
        check_size(len(data), PASTED)
        return _own_text(data, PASTED) or _other_text(data.decode(), PASTED, system, hint)
    source, data = offer.name, read_file(offer, limits.MAX_ARCHIVE_BYTES)
    if _WORKBOOK.match(data[:200]):
        raise TablekeepError(
            f"{source} is an office document. Save it as CSV, or copy its cells and paste them."
        )
    if data.startswith(b"PK\x03\x04"):
        from tablekeep_rules.files.archive import read_archive

        archive = read_archive(offer)
        return Parcel(source, list(archive.items), logs=archive.logs)
    if b"%PDF-" in data[:8]:
        return own_files.read_pdf(data, source)
    check_size(len(data), source)
    return _own_text(data, source) or _other_text(_decoded(data, source), source, system, hint)


def _own_text(data: bytes, source: str) -> Parcel | None:
    # Without a byte order mark, or the zeros of UTF-16.
    opening = data[:_OPENING].translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
    if not opening and len(data) < _OPENING:
        raise TablekeepError(f"{source} is empty.")
    if _JSON.match(opening):
        return own_files.read_json_file(data, source)
    if _PACK.search(data[:_OPENING]):
        return own_files.read_pack(data, source, pasted=source == PASTED)
    return None


def _decoded(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    if (best := from_bytes(data).best()) is None:
        raise _unknown(source)
    return str(best)


def _other_text(text: str, source: str, system: str | None, hint: str | None) -> Parcel:
    from tablekeep_rules.exchange import purple_sorcerer, spreadsheet, stat_blocks

    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > _MAX_LINES:
        raise LimitError(source, "has too many lines", f"{_MAX_LINES:,}")
    opening = text[:_OPENING]
    if header := spreadsheet.find_header(opening):
        return spreadsheet.read_spreadsheet(text, header, source, system, hint)
    if purple_sorcerer.looks_like_characters(opening):
        return purple_sorcerer.read_text(text, source)
    if stat_blocks.looks_like_stat_blocks(opening):
        return stat_blocks.read_stat_blocks(text, source)
    raise _unknown(source)


def _unknown(source: str) -> TablekeepError:
    return TablekeepError(
        f"{source} holds no character or foe: it is not a Tablekeep file, a Purple Sorcerer "
        "character, a stat block, or a spreadsheet with Name and HP columns."
    )
