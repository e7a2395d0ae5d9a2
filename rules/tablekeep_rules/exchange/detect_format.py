"""Reads any imported file or paste, and tells its format from its content and not its name."""

from __future__ import annotations

import locale
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tablekeep_rules import limits
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import derived_id
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange import own_files
from tablekeep_rules.exchange.parsed_file import (
    ParsedFile,
    ReadingOptions,
    WhichGameError,
    check_count,
    games_in,
)
from tablekeep_rules.library.parse_document import LimitError, check_size, read_file
from tablekeep_rules.packs.registry import BUILT_IN, Games
from tablekeep_rules.patterns import pattern
from tablekeep_rules.work import Work, as_part, finished

PASTED = "The pasted text"
_UNICODE = ("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
# One Windows code page for each script. A second Latin one would garble Spanish and Portuguese.
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1255", "cp932", "cp949", "cp950", "gb18030")
# What the preview offers instead.
ENCODINGS = {
    encoding: f"{name} ({encoding})"
    for encoding, name in (
        *(("cp1252", "Western"), ("mac_roman", "Western, Mac"), ("cp850", "Western, DOS")),
        *(("cp1250", "Central European"), ("cp1257", "Baltic"), ("cp1254", "Turkish")),
        *(("cp1251", "Cyrillic"), ("cp1253", "Greek"), ("cp1255", "Hebrew"), ("cp1256", "Arabic")),
        *(("cp874", "Thai"), ("cp932", "Japanese"), ("cp949", "Korean"), ("utf_8", "Unicode")),
        *(("cp950", "Traditional Chinese"), ("gb18030", "Simplified Chinese")),
    )
}
_AS_FOUND = ReadingOptions()
_FILES_IN_A_STEP = 25
_LINES_AT_ONCE = 200
_MAX_SHEETS = 100
_MAX_LINES = 200_000
_MAX_PROSE = 4 * limits.MEGABYTE
# What a text is, is decided from this much of it.
_OPENING = 50_000
_JSON = pattern(rb'\{|\[(?!\[?[A-Za-z])|/[/*][^{]*\{"')
_PACK = pattern(
    rb"^(?:\xef\xbb\xbf)?[ \t]*"
    rb"(?:game(?:_id)? *= *[\"']|stats *= *\[|\[(?:pack\]|values[].])|\[\[[\w -]+\]\])",
    re.M,
)
# As it is copied from a chat.
_FENCED = pattern(rb"```\w*\s(.*)```", re.S)
_WORKBOOK = pattern(
    rb"\xd0\xcf\x11\xe0|PK.*?(xl/workbook\.|opendocument\.|\[Content_Types\])", re.S
)


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard, which is imported as a file would be."""

    text: str


Offer = Path | Pasted


def documents_in(parsed_files: Sequence[ParsedFile]) -> list[Document]:
    """Returns the documents, each with an id of its own. Packs and games are left out."""
    for parsed_file in parsed_files:
        # A game may be given beside the characters who need it.
        if not _documents(parsed_files if games_in([parsed_file]) else [parsed_file]):
            raise TablekeepError(f"{parsed_file.source} holds only homebrew. Import it to use it.")
    documents: dict[tuple[str, str], Document] = {}
    for document in _documents(parsed_files):
        if (document.kind, document.id) in documents:
            document = document.changed(id=derived_id(f"{document.id} {len(documents)}"))
        documents[document.kind, document.id] = document
    return list(documents.values())


def unpack_all(
    offers: Sequence[Offer], system: str | None = None, games: Games = BUILT_IN
) -> list[ParsedFile]:
    """Reads every file, and raises for the first that cannot be read in full."""
    results = finished(unpacking(offers, system, games=games))
    for result in results:
        if isinstance(result, TablekeepError):
            raise result
        result.check_all_read()
    return [result for result in results if isinstance(result, ParsedFile)]


def unpacking(
    offers: Sequence[Offer],
    system: str | None = None,
    hint: str | None = None,
    games: Games = BUILT_IN,
    reading: ReadingOptions = _AS_FOUND,
) -> Work[list[ParsedFile | TablekeepError]]:
    """Reads each file, with the games that any of them brings.

    A spreadsheet that fits several games is for the game of the other files, or else `hint`.
    """
    unpacker = _Unpacker(system, None, games, reading)
    results = []
    for number, offer in enumerate(offers):
        results.append((yield from as_part(unpacker.tried(offer), number, len(offers))))
        if not len(results) % _FILES_IN_A_STEP:
            yield len(results) / len(offers)
    if arriving := games_in(each for each in results if isinstance(each, ParsedFile)):
        unpacker = replace(unpacker, games=games.including(arriving))
        for number, result in enumerate(results):
            if not (isinstance(result, ParsedFile) and games_in([result])):
                results[number] = yield from unpacker.tried(offers[number])
    read = [result for result in results if isinstance(result, ParsedFile)]
    systems: set[str] = {document.system for document in _documents(read)}
    for number, result in enumerate(results):
        if isinstance(result, WhichGameError):
            fitting = systems.intersection(result.systems)
            if likely := fitting.pop() if len(fitting) == 1 else hint:
                results[number] = yield from replace(unpacker, hint=likely).tried(offers[number])
    return results


def _documents(parsed_files: Iterable[ParsedFile]) -> list[Document]:
    return [
        item
        for parsed_file in parsed_files
        for item in parsed_file.items
        if isinstance(item, Document)
    ]


@dataclass(frozen=True)
class _Unpacker:
    """Holds what the user has said about the files, and hands each to the reader of its format."""

    # The game that they must be for, and the one to prefer where several fit.
    system: str | None
    hint: str | None
    games: Games
    reading: ReadingOptions

    def tried(self, offer: Offer) -> Work[ParsedFile | TablekeepError]:
        try:
            return (yield from self.unpack(offer))
        except TablekeepError as error:
            return error

    def unpack(self, offer: Offer) -> Work[ParsedFile]:
        if isinstance(offer, Pasted):
            data = offer.text.encode(errors="replace")
            check_size(len(data), PASTED)
            return self._own_text(data, PASTED) or (
                yield from self._other_text(data.decode(), PASTED)
            )
        source, data = offer.name, read_file(offer, limits.MAX_ARCHIVE_BYTES)
        if len(data) > limits.MEGABYTE:
            yield 0
        # A zip lists its parts at its end.
        if _WORKBOOK.match(data[:200] + data[-20_000:]):
            return (yield from self._workbook(data, source))
        if data.startswith(b"PK\x03\x04"):
            from tablekeep_rules.library.archive import reading_archive

            archive = yield from reading_archive(data, source)
            items, logs, journals = list(archive.items), archive.logs, archive.journals
            return ParsedFile(
                source, items, logs=logs, journals=journals, versions=archive.versions
            )
        if b"%PDF-" in data[:8]:
            # Loading the library that reads it takes as long as the window can wait.
            yield 0
            return own_files.read_pdf(data, source, self.games)
        check_size(len(data), source)
        return self._own_text(data, source) or (yield from self._saved_text(data, source))

    def _own_text(self, data: bytes, source: str) -> ParsedFile | None:
        """Reads the app's own JSON or TOML, and returns None for any other text."""
        if data.lstrip().startswith(b"{\\rtf"):
            raise TablekeepError(
                f"{source} is rich text (RTF). Open it, copy its text and paste it."
            )
        if fenced := _FENCED.fullmatch(data.strip()):
            data = fenced[1]
        # Without a byte order mark, or the zeros of UTF-16.
        opening = data[:_OPENING].translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
        if not opening and len(data) < _OPENING:
            raise TablekeepError(f"{source} is empty.")
        if _JSON.match(opening):
            return own_files.read_json_file(data, source, self.games, self.system, self.hint)
        if _PACK.search(data[:_OPENING]):
            if own_files.holds_a_game(data):
                return own_files.read_game_file(data, source, pasted=source == PASTED)
            return own_files.read_pack(data, source, self.games, pasted=source == PASTED)
        return None

    def _saved_text(self, data: bytes, source: str) -> Work[ParsedFile]:
        """Decodes text that another program saved, in whichever encoding, and reads it."""
        if is_long := data.count(b"\n") > _LINES_AT_ONCE:
            yield 0
        from charset_normalizer import from_bytes

        # A few names cannot tell a hundred encodings apart, so only likely ones are tried.
        likely = [*_UNICODE, *_CODE_PAGES, locale.getencoding()]
        # Valid UTF-8 is never an accident, though a line of emoji scores as more of a mess.
        matches = from_bytes(data, cp_isolation=likely)
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise _UnknownError(source)
        is_unicode = best.encoding.startswith(("ascii", "utf"))
        legacy = "" if is_unicode else self.reading.encoding or best.encoding
        text = data.decode(legacy, "replace") if legacy else str(best)
        if is_long:
            yield 0
        parsed_file = yield from self._other_text(text, source)
        parsed_file.encoding = legacy
        if legacy and not self.reading.encoding:
            parsed_file.remarks.append(
                f"{source} is read as {legacy}. Check that its letters look right."
            )
        return parsed_file

    def _workbook(self, data: bytes, source: str) -> Work[ParsedFile]:
        from tablekeep_rules.exchange.workbook import sheets_of

        sheets, whole = sheets_of(data, source), ParsedFile(source)
        check_count(list(sheets), "sheets", source, _MAX_SHEETS)
        if len(sheets) == 1:
            return (yield from self._other_text(sheets.popitem()[1], source))
        for name, text in sheets.items():
            try:
                place = f"{source}, sheet {name}"
                whole.absorb((yield from self._other_text(text, place)), name)
            except _UnknownError:
                whole.remarks.append(
                    f"{source}: sheet {name} has no foes or table, and is left out."
                )
        if not whole.items and not whole.refused:
            raise _UnknownError(source)
        check_count(whole.items, "rows", source)
        return whole

    def _other_text(self, text: str, source: str) -> Work[ParsedFile]:
        """Reads a spreadsheet, characters, stat blocks or entries: the first of those that fits."""
        from tablekeep_rules.exchange import pasted_entries, spreadsheet
        from tablekeep_rules.exchange.dcc import labels, purple_sorcerer, stat_blocks

        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if text.count("\n") > _MAX_LINES:
            raise LimitError(source, "has too many lines", f"{_MAX_LINES:,}")
        opening = text[:_OPENING]
        if header := spreadsheet.find_header(opening, self.games, self.reading.columns):
            return (
                yield from spreadsheet.reading_spreadsheet(
                    text, header, source, self.system, self.hint
                )
            )
        check_size(len(text), source, _MAX_PROSE)
        if purple_sorcerer.looks_like_characters(opening):
            return purple_sorcerer.read_text(text, source, self.games, self.system, self.hint)
        chosen, *others = labels.games_to_read_for(self.games, self.system, self.hint)
        if blocks := (yield from stat_blocks.reading_stat_blocks(text, source, self.games[chosen])):
            blocks.assumed_system = chosen if others else ""
            return blocks
        stem = source.rpartition(", sheet ")[2].rsplit(".", 1)[0]
        title, system = "Pasted rows" if source == PASTED else stem, self.system or self.hint
        if entries := pasted_entries.read_entries(text, source, title, system, self.games):
            return entries
        raise _UnknownError(source)


class _UnknownError(TablekeepError):
    def __init__(self, source: str) -> None:
        super().__init__(
            f"{source} holds no character or foe: it is not a Tablekeep file, a Purple Sorcerer "
            "character, a stat block, a roll table, or a spreadsheet with Name and HP columns."
        )
