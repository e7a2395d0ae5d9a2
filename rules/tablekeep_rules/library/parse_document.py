"""Turns bytes into a document, or into a sentence that says why it cannot."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tablekeep_rules import limits
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import FORMAT_VERSION, Document, Record
from tablekeep_rules.documents.fight import SavedCombatant, SavedFight
from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import (
    RULES_KINDS,
    SAVED_AT,
    GameFile,
    Item,
    PackFile,
    document_type,
)
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import cause_of
from tablekeep_rules.library.migrations import migrated
from tablekeep_rules.library.shared_parts import SharedParts
from tablekeep_rules.library.sittings import SITTINGS
from tablekeep_rules.wording import cut_short

_LONGEST_QUOTED = 40
# pydantic reuses an inner model's validator only if that was built first, and else builds it anew.
_HELD_BY: dict[type[Document], tuple[type[Record], ...]] = {
    Character: (Foe,),
    Encounter: (Foe,),
    SavedFight: (Foe, Character, SavedCombatant),
}

# A TOML key such as a.b.c. Parsing one takes time and memory in the square of its depth.
_DEEP_KEY = re.compile(rb"\.(?: ?[\w\"'-]{1,99} ?\.){%d}" % limits.MAX_NESTING)
_LONGEST = {
    "name": ("letters in a name", limits.MAX_SHEET_NAME_LETTERS),
    "gear": ("kinds of gear", limits.MAX_SHEET_LINES),
    "attacks": ("attacks", limits.MAX_SHEET_LINES),
}


class DamagedError(TablekeepError):
    """A file does not hold what its format needs."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(f"{source} is damaged: {cause}.")


class NotADocumentError(TablekeepError):
    """A file is sound JSON but not Tablekeep's, so an importer may yet understand it."""


class TooNewError(TablekeepError):
    """A file was saved in a later format than this Tablekeep reads."""


class LimitError(TablekeepError):
    """A file holds more than one of the limits allows."""

    def __init__(self, source: str, excess: str, limit: str) -> None:
        super().__init__(f"{source} {excess}: the limit is {limit}.")


def unreadable(name: str, error: OSError) -> TablekeepError:
    """Returns the error for a file that the system would not hand over."""
    return TablekeepError(f"{name} cannot be read: {cause_of(error)}.")


def read_file(path: Path, limit: int = limits.MAX_FILE_BYTES) -> bytes:
    """Returns the bytes of a file that a user hands over, within a limit."""
    rest = bytearray()
    try:
        with path.open("rb") as file:
            # Asked for the whole limit at once, Windows would set that much memory aside.
            data = file.read(min(path.stat().st_size, limit))
            # A pipe has no size, and a file may have grown.
            while len(data) + len(rest) <= limit and (piece := file.read(limits.MEGABYTE // 16)):
                rest += piece
    except OSError as error:
        raise unreadable(path.name or str(path.absolute()), error) from error
    check_size(len(data) + len(rest), path.name, limit)
    return data + bytes(rest)


def check_size(size: int, source: str, limit: int = limits.MAX_FILE_BYTES) -> None:
    if size > limit:
        raise LimitError(source, "is too large", f"{limit // limits.MEGABYTE} MB")


def check_pack(data: bytes, source: str) -> None:
    check_size(len(data), source)
    if len(data) > limits.MAX_ENTRY_LETTERS and b"[[" not in data[: limits.MAX_ENTRY_LETTERS]:
        raise LimitError(source, "has too long a header", f"{limits.MAX_ENTRY_LETTERS:,} letters")
    if _DEEP_KEY.search(data):
        raise _too_deep(source)


def read_item(
    kind: str, data: bytes, file_name: str, default_id: str = "", parts: SharedParts | None = None
) -> Item:
    """Reads a file from the place where `kind` is kept."""
    if kind in RULES_KINDS:
        check_pack(data, file_name)
        file_type = GameFile if kind == GameFile.kind else PackFile
        return file_type.read(data, folded(file_name.rpartition(".")[0]), file_name)
    document = read_document(data, file_name, default_id, parts)
    if document.kind != kind:
        raise TablekeepError(
            f"{file_name} is in the wrong folder: its kind is {document.kind}, not {kind}."
        )
    return document


def prepare_to_read(model: type[Document]) -> None:
    """Builds a model's validator after those of the models that it holds, which it then reuses."""
    for each in (*_HELD_BY.get(model, ()), model):
        each.model_rebuild()


def read_document(
    data: bytes, source: str, default_id: str = "", parts: SharedParts | None = None
) -> Document:
    """Reads a file that messages call `source`. With no id, it gets `default_id` or a new one."""
    fields = read_json(data, source)
    if not isinstance(fields, dict) or not isinstance(fields.get("kind"), str):
        raise NotADocumentError(f'{source} is not a Tablekeep file: it has no "kind".')
    fields = migrated(fields, _version_of(fields, source))
    model = document_type(fields["kind"])
    if model is None:
        kind = cut_short(fields["kind"], _LONGEST_QUOTED)
        raise NotADocumentError(f'{source} is not a Tablekeep file: its kind is "{kind}".')
    if fields["kind"] != "fight" and len(data) > limits.MAX_DOCUMENT_VALUES:
        # The commas in years of a diary's sentences are no values.
        evenings = diary.values() if isinstance(diary := fields.get("diary"), dict) else ()
        in_words = sum(count_values(each.encode()) for each in evenings if isinstance(each, str))
        check_values(count_values(data) - in_words, source, limits.MAX_DOCUMENT_VALUES)
    # When a file was saved is no part of what it holds.
    if isinstance(fields.get(SAVED_AT), int):
        del fields[SAVED_AT]
    fields.pop(SITTINGS, None)
    if not fields.get("id"):
        fields.pop("id", None)
        fields |= {"id": default_id} if default_id else {}
    if isinstance(portrait := fields.get("portrait"), str):
        check_size(len(portrait) * 3 // 4, f"The portrait in {source}", limits.MAX_PORTRAIT_BYTES)
    prepare_to_read(model)
    try:
        document = model.model_validate(fields)
    except ValidationError as error:
        raise _explained(error, source) from None
    _check_lengths(document, source)
    return parts.used_in(document, fields) if parts else document


def _check_lengths(document: Document, source: str) -> None:
    """Refuses lists and names that would take a sheet or a page many seconds to lay out."""
    groups = document.__dict__.get("groups", ())
    _check_count(sum(group.count for group in groups), source, "combatants", limits.MAX_COMBATANTS)
    answers = document.model_extra if document.kind == "character" else None
    for step, answer in (answers or {}).items():
        if isinstance(answer, list):
            what = f"{step:.40}".replace("_", "-")
            _check_count(len(answer), source, what, limits.MAX_SHEET_LINES)
    for each in (document, *(group.foe for group in groups)):
        for field, (what, limit) in _LONGEST.items():
            _check_count(len(each.__dict__.get(field, ())), source, what, limit)


def _check_count(count: int, source: str, what: str, limit: int) -> None:
    if count > limit:
        raise LimitError(source, f"has too many {what}", f"{limit:,}")


def _version_of(fields: dict[str, Any], source: str) -> int:
    typed = str(fields.get("version", 1)).removesuffix(".0")
    version = int(typed) if typed.isdecimal() and len(typed) < 10 else 0
    if not version:
        raise DamagedError(source, "its version should be a whole number, such as 1")
    if version > FORMAT_VERSION:
        raise TooNewError(
            f"{source} was saved by a newer Tablekeep (format {version}; "
            f"this one reads up to {FORMAT_VERSION}). Update Tablekeep to open it."
        )
    return version


def count_values(data: bytes) -> int:
    """Returns roughly how many values JSON holds, far faster than parsing it would."""
    return data.count(b",") + data.count(b"[") + data.count(b"{")


def check_values(values: int, source: str, limit: int) -> None:
    if values > limit:
        raise LimitError(source, "holds too many values", f"{limit:,}")


def read_json(data: bytes, source: str) -> Any:
    """Returns any JSON that is within the limits, parsed."""
    check_size(len(data), source)
    if not data or data.isspace():
        raise DamagedError(source, "it is empty")
    # Most files are too short to pass a limit, and counting would slow a large library's start.
    is_long = len(data) > limits.MAX_LIST_LENGTH
    if is_long:
        check_values(count_values(data), source, limits.MAX_VALUES)
    try:
        parsed = json.loads(data)
        # Half of a surrogate pair is legal in JSON, but could never be saved again.
        if b"\\" in data or b"\xed" in data or b"\0" in data:
            json.dumps(parsed, ensure_ascii=False).encode()
    except RecursionError:
        raise _too_deep(source) from None
    except json.JSONDecodeError as error:
        raise DamagedError(source, _syntax_fault(error)) from None
    except UnicodeError:
        raise DamagedError(source, "it is not UTF-8 or UTF-16 text") from None
    except ValueError:
        raise DamagedError(source, "it holds a number with thousands of digits") from None
    if is_long or data.count(b"[") + data.count(b"{") > limits.MAX_NESTING:
        _check_shape(parsed, source)
    return parsed


def _check_shape(parsed: Any, source: str) -> None:
    layer = [parsed]
    for _ in range(limits.MAX_NESTING + 1):
        holders = [value for value in layer if isinstance(value, list | dict)]
        if not holders:
            return
        if max(map(len, holders)) > limits.MAX_LIST_LENGTH:
            raise LimitError(source, "has too long a list", f"{limits.MAX_LIST_LENGTH:,} entries")
        layer = [
            value
            for holder in holders
            for value in (holder.values() if isinstance(holder, dict) else holder)
        ]
    raise _too_deep(source)


def _too_deep(source: str) -> LimitError:
    return LimitError(source, "is nested too deeply", f"{limits.MAX_NESTING} layers")


def _syntax_fault(error: json.JSONDecodeError) -> str:
    if error.doc.lstrip().startswith("{") and not error.doc.rstrip().endswith("}"):
        return f"it is cut off at line {error.lineno}"
    fault = error.msg.removesuffix(" at").removesuffix(" starting")
    if error.doc[: error.pos].rstrip().endswith(",") and error.doc[error.pos :][:1] in ("]", "}"):
        fault = "there is a spare comma before the bracket"
    if error.doc.startswith(("//", "/*"), error.pos):
        fault = "a JSON file cannot hold the comment"
    return f"{fault[0].lower()}{fault[1:]} at line {error.lineno}, column {error.colno}"


# In place of pydantic's words, where they speak of Python.
_CAUSES = {
    "missing": "is missing",
    "tuple_type": "should be a list",
    "string_type": "should be text in quotes",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "should be fields in { }"),
}


def _explained(error: ValidationError, source: str) -> TablekeepError:
    first = error.errors(include_url=False, include_input=False)[0]
    # People count entries from 1. The steps left out name a type, not a field.
    field = " › ".join(
        str(step + 1) if isinstance(step, int) else cut_short(step, _LONGEST_QUOTED)
        for step in first["loc"]
        if isinstance(step, int) or not step.startswith(("constrained-", "function-", "["))
    )
    context = first.get("ctx", {})
    if first["type"] == "too_long":
        return LimitError(source, f"has too many {field}", f"{context['max_length']:,}")
    if first["type"] == "less_than_equal":
        return LimitError(source, f"has too high a number in {field}", f"{context['le']:,}")
    if first["type"] == "value_error":
        return DamagedError(source, f"in {field}, {str(context['error']).rstrip('.')}")
    cause = _CAUSES.get(first["type"], first["msg"].removeprefix("Input "))
    return DamagedError(source, f"{field} {cause}")
