"""A roll table's rows, and a class's column, as lines that a GM types or pastes."""

from __future__ import annotations

import re

from tablekeep_rules.homebrew.fields import Fields, as_written

# "3", "3-5", "20+" or "0 or less", and whatever sets it off from the words.
_TOTAL = re.compile(
    r"\s*([-−]?\d{1,6})(?:\s*[-–—]\s*\d+|\+|\s+or\s+(?:less|lower|more|higher))?[.:)]?(?:[\s|]+|$)",
    re.IGNORECASE,
)


def rows_from(text: str) -> list[Fields]:
    """Once a line has a number, a line without one runs on from the row above.

    With no numbers at all, the lines count from 1.
    """
    lines = [line for line in text.splitlines() if line.strip()]
    numbered = any(map(_TOTAL.match, lines))
    rows: list[Fields] = []
    for count, line in enumerate(lines, 1):
        total = _TOTAL.match(line)
        cells = [cell.strip() for cell in re.split(r"[|\t]", line[total.end() if total else 0 :])]
        if total or not numbered:
            rows.append({"at": int(total[1].replace("−", "-")) if total else count, "cells": cells})
        elif rows:
            rows[-1]["cells"][-1] = f"{rows[-1]['cells'][-1]} {' '.join(cells)}".strip()
    return rows


def rows_text(rows: list[Fields]) -> str:
    return "\n".join(f"{row.get('at', 0)}  {' | '.join(row.get('cells', ()))}" for row in rows)


def column_from(text: str) -> list[int | str]:
    """Split at the commas that are outside brackets."""
    cells, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth <= 0:
            cells.append("")
        else:
            cells[-1] += letter
    return [as_written(cell.strip()) for cell in cells if cell.strip()]
