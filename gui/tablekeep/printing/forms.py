"""Turns a page's places for a pencil into form fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Sequence
from io import BytesIO
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
    TextStringObject,
)

from tablekeep.printing.drawing import BlankSpace, Drawing

_ESCAPES = str.maketrans({"%": "%25", ".": "%2E", "|": "%7C"})
_PRINTED, _MULTILINE, _CENTRED = 4, 1 << 12, 1
_FONT = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica"}
# Every digit of Helvetica is this share of its size wide.
_DIGIT = 0.556


def with_fields(pdf: bytes, pages: Sequence[Drawing]) -> Generator[float, None, bytes]:
    writer = PdfWriter(clone_from=BytesIO(pdf))
    font = writer._add_object(_object(_FONT | {"Encoding": "/WinAnsiEncoding"}))
    resources = {"Font": {"Helv": font}}
    fields, taken = [], Counter[str]()
    for n, page in enumerate(pages):
        height = float(writer.pages[n].mediabox.height)
        for blank in page.every_blank():
            # Fields of one name share a value, and a full stop would make one the child of another.
            parts = (*blank.owner, blank.key) if blank.owner else (blank.label,)
            name = "|".join(part.translate(_ESCAPES) for part in parts)
            taken[name] += 1
            name += f" #{taken[name]}" if taken[name] > 1 else ""
            area = blank.area
            field = {
                "Type": "/Annot",
                "Subtype": "/Widget",
                "F": _PRINTED,
                "T": TextStringObject(name),
                "TU": TextStringObject(blank.label),
                "Rect": [area.left(), height - area.bottom(), area.right(), height - area.top()],
            }
            kind = _tick_box if isinstance(blank.value, bool) else _text_box
            added = writer.add_annotation(n, _object(field | kind(writer, blank, resources)))
            fields.append(added.indirect_reference)
        yield (n + 1) / len(pages)
    form = {"Fields": fields, "DR": resources, "DA": TextStringObject("/Helv 10 Tf 0 g")}
    writer.root_object[NameObject("/AcroForm")] = _object(form)
    writer.write(written := BytesIO())
    return written.getvalue()


def _text_box(writer: PdfWriter, blank: BlankSpace, resources: object) -> dict[str, object]:
    text, width, height = str(blank.value), blank.area.width(), blank.area.height()
    size = 10 if blank.align == "lines" else max(8, min(16, int(height) - 4, int(width / 2.2)))
    font = f"/Helv {size} Tf 0 g"
    x, y = (width - len(text) * size * _DIGIT) / 2, height / 2 - size * 0.35
    # A starting value that the page does not show is always a number.
    shown = f"BT {font} {x:.1f} {y:.1f} Td ({text}) Tj ET" if text and not blank.inked else ""
    return {
        "FT": "/Tx",
        "V": TextStringObject(text),
        "DV": TextStringObject(text),
        "DA": TextStringObject(font),
        "Ff": _MULTILINE if blank.align == "lines" else 0,
        "Q": _CENTRED if blank.align == "centre" else 0,
        "MK": {"BG": [1, 1, 1]} if text and blank.inked else {},
        "AP": {"N": _appearance(writer, blank, f"/Tx BMC {shown} EMC", resources)},
    }


def _tick_box(writer: PdfWriter, blank: BlankSpace, resources: object) -> dict[str, object]:
    side, state = blank.area.width(), "/Yes" if blank.value else "/Off"
    dot = f"1 J {side - 2} w {side / 2} {side / 2} m {side / 2 + 0.01} {side / 2} l S"
    cross = f"1 J 1.1 w 1 1 m {side - 1} {side - 1} l 1 {side - 1} m {side - 1} 1 l S"
    # On screen a filled pip is one that is left, so what is lost is crossed off.
    looks = {"Yes": dot if blank.key.startswith(("has:", "mode:")) else cross, "Off": ""}
    drawn = {name: _appearance(writer, blank, look, resources) for name, look in looks.items()}
    return {"FT": "/Btn", "V": state, "DV": state, "AS": state, "AP": {"N": drawn}}


def _appearance(
    writer: PdfWriter, blank: BlankSpace, look: str, resources: object
) -> IndirectObject:
    stream, box = DecodedStreamObject(), [0, 0, blank.area.width(), blank.area.height()]
    stream.update(
        _object({"Type": "/XObject", "Subtype": "/Form", "BBox": box, "Resources": resources})
    )
    stream.set_data(look.encode())
    return writer._add_object(stream)


def _object(value: object) -> Any:
    """Converts a Python value to a PDF's. A plain string becomes a name."""
    match value:
        case PdfObject():
            return value
        case dict():
            return DictionaryObject({NameObject(f"/{k}"): _object(v) for k, v in value.items()})
        case list():
            return ArrayObject(map(_object, value))
        case str():
            return NameObject(value)
        case int():
            return NumberObject(value)
    return FloatObject(value)
