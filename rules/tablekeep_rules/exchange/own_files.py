"""Reads JSON, games, homebrew packs, and the characters attached to Tablekeep's own PDFs."""

from __future__ import annotations

import io
import json
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from tablekeep_rules import limits
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import CARRIED_GAME
from tablekeep_rules.exchange.hand_typed import with_exact_ids, with_exact_keys
from tablekeep_rules.exchange.parsed_file import ParsedFile, check_count, games_in
from tablekeep_rules.exchange.text import quoted, squashed
from tablekeep_rules.library.parse_document import (
    DamagedError,
    NotADocumentError,
    check_pack,
    check_size,
    check_values,
    count_values,
    read_document,
    read_json,
)
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.game_pack import GamePack, game_pack
from tablekeep_rules.packs.loading import is_game
from tablekeep_rules.packs.registry import BUILT_IN, Games
from tablekeep_rules.patterns import pattern

_GAME_ID = pattern(rb"(?:\xef\xbb\xbf)?game_id *=")
_NO_ID = "\0"
_MAX_ATTACHMENTS = 1_000


def read_json_file(
    data: bytes, source: str, games: Games = BUILT_IN, *wanted: str | None
) -> ParsedFile:
    """Reads documents, and any game that they carry and `games` lacks."""
    records = _records(read_json(data, source))
    if not records or not all(isinstance(record, dict) for record in records):
        raise NotADocumentError(f"{source} is JSON, but holds no character, foe or encounter.")
    if not any(squashed(key) == "kind" for key in records[0]):
        from tablekeep_rules.exchange.dcc import purple_sorcerer

        if purple_sorcerer.is_generated(records[0]):
            return purple_sorcerer.read_json(records, source, games, *wanted)
    parsed_file = ParsedFile(source)
    for number, record in enumerate(records, 1):
        place = f"Entry {number} of {source}" if len(records) > 1 else source
        games = _with_carried_game(record, parsed_file, games)
        document = _document(record, place, games)
        if unknown := ", ".join(map(quoted, _unused_fields(document, games)[:5])):
            parsed_file.remarks.append(f"{place} has fields that are kept but not used: {unknown}.")
        parsed_file.add(document)
    return parsed_file


def _unused_fields(document: Document, games: Games) -> list[str]:
    """Returns the fields that neither the format nor the game's build steps know."""
    extra = list(document.model_extra or ())
    if extra and document.kind == "character":
        game = games[document.system].game
        steps = {step.id for step in game.build}
        return [key for key in extra if key.removeprefix("base_") not in steps]
    return extra


def _with_carried_game(record: dict[str, Any], parsed_file: ParsedFile, games: Games) -> Games:
    """Takes the game out of a record. It never replaces the reader's own, which may be newer."""
    text, system = record.pop(CARRIED_GAME, None), record.get("system")
    if not (isinstance(text, str) and isinstance(system, str)):
        return games
    file = GameFile(system, text.encode())
    if system not in games:
        check_pack(file.data, f"The game in {parsed_file.source}")
        parsed_file.items.append(file)
        return games.including([file])
    if (mine := games[system].file) and mine.data.decode("utf-8-sig", "replace") != text:
        name = games[system].name
        parsed_file.remarks.append(
            f"{parsed_file.source} was made with another version of {name}. Yours is used."
        )
    return games


def _records(parsed: Any) -> list[Any]:
    """Returns a file's records: one, a list, or a list under a heading such as "characters"."""
    if isinstance(parsed, dict) and len(parsed) == 1:
        (only,) = parsed.values()
        return only if isinstance(only, list) else [parsed]
    return parsed if isinstance(parsed, list) else [parsed]


def _document(fields: dict[str, Any], source: str, games: Games) -> Document:
    if fields.get("kind") != "fight":
        values = count_values(json.dumps(fields).encode())
        check_values(values, source, limits.MAX_DOCUMENT_VALUES)
    data = json.dumps(with_exact_keys(fields, games), ensure_ascii=False).encode()
    document = read_document(data, source, _NO_ID)
    if obstacle := games[document.system].obstacle:
        raise TablekeepError(f"{source} needs its game. {obstacle}")
    if groups := getattr(document, "groups", ()):
        # A foe typed into an encounter would otherwise have a new id at each reading.
        document = document.changed(
            groups=tuple(
                group
                if "id" in group.foe.model_fields_set
                else group.changed(foe=group.foe.changed(id=f"group-{number}"))
                for number, group in enumerate(groups, 1)
            )
        )
    return with_exact_ids(document.changed(id="") if document.id == _NO_ID else document, games)


def holds_a_game(data: bytes) -> bool:
    """Says whether TOML is a whole game, and not homebrew for one."""
    return bool(_GAME_ID.match(data)) or is_game(data.decode("utf-8-sig", "replace"))


def read_game_file(data: bytes, source: str, *, pasted: bool = False) -> ParsedFile:
    """Reads a game. Only one that cannot be played at all is refused; other mistakes are named."""
    check_pack(data, source)
    file = GameFile.read(data, id_of(PurePath(source).stem), source)
    if pasted and not file.holds_id:
        file = replace(file, id=id_of(GamePack("pasted-game", file).name))
    if not file.id or file.id in BUILT_IN:
        raise TablekeepError(
            f"{source} cannot have the id “{file.id}”. "
            'Begin it with a line such as game_id = "my-game".'
        )
    game = game_pack(file.id, file)
    if game.obstacle:
        raise TablekeepError(game.obstacle)
    return ParsedFile(source, [replace(file, holds_id=True)], list(map(str, game.mistakes)))


def read_pack(data: bytes, source: str, games: Games, *, pasted: bool = False) -> ParsedFile:
    """Reads a homebrew pack.

    A faulty entry is imported too: the Homebrew screen disables it and says what to mend.
    """
    from tablekeep_rules.packs.pack import Pack

    check_pack(data, source)
    pack = Pack(PackFile.named("Pasted pack" if pasted else PurePath(source).stem, data))
    for mistake in pack.mistakes:
        if mistake.disables:
            raise TablekeepError(f"{source}: {mistake.problem}. {mistake.remedy}")
    if obstacle := games[pack.system].obstacle:
        raise TablekeepError(f"{source} needs its game. {obstacle}")
    return ParsedFile(source, [PackFile.named(pack.name, data) if pasted else pack.file])


def read_pdf(data: bytes, source: str, games: Games) -> ParsedFile:
    """Reads the characters and foes that are attached to a PDF, and what is typed in its fields."""
    parsed_file = ParsedFile(source)
    attachments, fields = _contents(data, source)
    for name, attached in attachments:
        try:
            inner = read_json_file(attached, f"{name} in {source}", games)
        except NotADocumentError:
            continue
        games = games.including(games_in([inner]))
        parsed_file.items += inner.items
        parsed_file.remarks += inner.remarks
        parsed_file.made_up_ids |= inner.made_up_ids
    if fields:
        from tablekeep_rules.exchange.filled_forms import take_forms

        take_forms(fields, parsed_file, games)
    if not parsed_file.items:
        raise TablekeepError(
            f"{source} has no Tablekeep character attached or filled in. "
            "To bring in a stat block from a PDF, copy its text and paste it."
        )
    return parsed_file


def _contents(data: bytes, source: str) -> tuple[list[tuple[str, bytes]], dict[str, Any]]:
    """Returns a PDF's attached JSON files, and its form fields by name."""
    # Spares parsing a whole rulebook, or searching a large damaged file for its end. An object
    # stream is compressed, and may hide the list of attachments.
    marks = (b"/EmbeddedFile", b"/AcroForm", b"/ObjStm")
    if len(data) > limits.MEGABYTE and not any(mark in data for mark in marks):
        return [], {}
    import logging

    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    found, size = [], 0
    try:
        reader = PdfReader(io.BytesIO(data))
        attachments, fields = reader.attachments, reader.get_fields() or {}
        names = [name for name in attachments if name.lower().endswith(".json")]
        check_count(names, "attachments", source, _MAX_ATTACHMENTS)
        for name in names:
            for content in attachments[name]:
                size += len(content)
                check_size(size, f"What is attached to {source}")
                found.append((name, content))
    except TablekeepError:
        raise
    except Exception as error:  # pypdf meets damage with errors of every kind.
        raise DamagedError(source, "it is not a whole PDF, or it has a password") from error
    return found, fields
