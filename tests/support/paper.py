"""Prints documents, and reads back what a PDF's reader would see and where."""

from collections import defaultdict
from io import BytesIO
from typing import NamedTuple

from pypdf import PdfReader

from tablekeep.printing.context import InFiles
from tablekeep.printing.job import compose
from tablekeep.printing.options import Options
from tablekeep.printing.pdf import write_pdf
from tablekeep_rules.library.library import Library
from tablekeep_rules.work import finished


class Letter(NamedTuple):
    """In points from the top left of the page. `y` is the baseline."""

    x: float
    y: float
    width: float
    size: float


def composed(*documents, **options):
    return finished(compose(documents, InFiles(documents, Library()), Options(**options)))


def printed(path, *documents, **options):
    finished(write_pdf(composed(*documents, **options), path))
    return opened(path)


def opened(path):
    return PdfReader(BytesIO(path.read_bytes()))


def text_of(*pages):
    return " ".join(word for page in pages for word in page.extract_text().split())


def _widths(font):
    """By glyph. A PDF gives them as `first [widths]` or as `first last width`."""
    described = font["/DescendantFonts"][0].get_object()
    widths, listed = defaultdict(lambda: described["/DW"]), iter(described.get("/W", ()))
    for first in listed:
        then = next(listed)
        run = then if isinstance(then, list) else [next(listed)] * (then - first + 1)
        widths.update(enumerate(run, first))
    return widths


def letters_on(page):
    """Qt places each glyph by itself, and only ever moves and scales the page."""
    fonts = {name: _widths(font) for name, font in page["/Resources"]["/Font"].items()}
    letters, saved, (sx, sy, tx, ty) = [], [], (1, 1, 0, 0)
    for operands, operator in page.get_contents().operations:
        if operator == b"q":
            saved.append((sx, sy, tx, ty))
        elif operator == b"Q":
            sx, sy, tx, ty = saved.pop()
        elif operator == b"cm":
            a, _, _, d, e, f = map(float, operands)
            sx, sy, tx, ty = sx * a, sy * d, tx + sx * e, ty + sy * f
        elif operator == b"Tf":
            widths, size, x, y = fonts[operands[0]], float(operands[1]), 0, 0
        elif operator == b"Td":
            x, y = x + float(operands[0]), y - float(operands[1])
        elif operator == b"Tj":
            glyph = int.from_bytes(operands[0].original_bytes)
            width = widths[glyph] / 1000 * size * sx
            top = float(page.mediabox.height) - (ty + sy * y)
            # Spaces and the narrowest marks may hang over the end of a line.
            if width > 0.21 * size * sx:
                letters.append(Letter(tx + sx * x, top, width, size * sx))
    return letters


def assert_legible(page):
    """No letter is under 8 points, outside the printable area, or on top of another."""
    width, height = map(float, page.mediabox.upper_right)
    letters = sorted(letters_on(page), key=lambda letter: letter.y)
    assert letters
    squares = {}
    for letter in letters:
        assert letter.size > 7.99, letter
        assert letter.x > 24 and letter.x + letter.width < width - 24, letter
        assert letter.y - 0.7 * letter.size > 24 and letter.y < height - 22, letter
        # Kerning lets neighbours share a little of their width.
        left, right = letter.x + 0.3 * letter.width, letter.x + 0.7 * letter.width
        top = letter.y - 0.7 * letter.size
        for column in range(int(left), int(right) + 1):
            for other_left, other_right, baseline in squares.get(column, ())[-3:]:
                assert baseline <= top or other_right <= left or right <= other_left, letter
            squares.setdefault(column, []).append((left, right, letter.y))


def colours_on(page):
    return {
        tuple(round(float(part), 2) for part in operands)
        for operands, operator in page.get_contents().operations
        if operator in (b"scn", b"SCN")
    }
