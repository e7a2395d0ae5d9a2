"""Paints pages into a PDF, or on to a printer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPagedPaintDevice, QPageSize, QPainter, QPdfWriter

from tablekeep.printing.drawing import Drawing
from tablekeep.printing.options import PAPERS, Paper
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import write_export

if TYPE_CHECKING:
    from tablekeep.printing.job import Printout
    from tablekeep_rules.work import Work

PAGE_SIZES = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_GLYPH_MAP = re.compile(rb"beginbfrange\n.*?endbfrange", re.DOTALL)
# A tab, and the radicals that look like common Chinese characters.
_LOOKALIKE = re.compile(rb"(?<=[\[ ])<(0009|2F[0-9A-D][0-9A-F])>(?= [<\]])")


def paint_pages(
    device: QPagedPaintDevice, pages: Sequence[Drawing], paper: Paper
) -> Generator[float, None, None]:
    """Yields the share done after each page. Pages shrink only for a device with smaller paper."""
    painter = QPainter()
    if not painter.begin(device):
        raise TablekeepError("The printer did not take the job. Check that it is set up.")
    try:
        sheet = device.pageLayout().fullRectPoints()
        fit = min(1, sheet.width() / paper.width, sheet.height() / paper.height)
        painter.scale(fit * device.logicalDpiX() / 72, fit * device.logicalDpiY() / 72)
        for n, page in enumerate(pages):
            if n:
                device.newPage()
            page.paint(painter)
            yield (n + 1) / len(pages)
    finally:
        painter.end()


def write_pdf(printout: Printout, path: Path) -> Work[None]:
    """Writes a PDF. It appears only once whole, so stopping early leaves nothing behind."""
    options, buffer = printout.options, QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(printout.title)
    writer.setCreator("Tablekeep")
    writer.setResolution(72)
    writer.setPageSize(PAGE_SIZES[options.paper])
    writer.setPageMargins(QMarginsF())
    for name, content in printout.attachments().items():
        writer.addFileAttachment(name, content, "application/json")
    yield from paint_pages(writer, printout.pages, PAPERS[options.paper])
    data = _GLYPH_MAP.sub(_with_usual_letters, bytes(buffer.data().data()))
    if options.fillable:
        from tablekeep.printing.forms import with_fields

        data = yield from with_fields(data, printout.pages)
    write_export(path, data)


def _with_usual_letters(glyph_map: re.Match[bytes]) -> bytes:
    """Corrects Qt's map of glyphs to letters, by which spaces would be copied as tabs.

    Each code keeps its length, and with it every offset in the file.
    """

    def usual(found: re.Match[bytes]) -> bytes:
        letter = unicodedata.normalize("NFKC", chr(int(found[1], 16))).replace("\t", " ")
        return b"<%04X>" % ord(letter)

    return _LOOKALIKE.sub(usual, glyph_map[0])
