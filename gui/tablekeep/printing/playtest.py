"""Draws a playtest's findings and charts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import Drawing, Piece, Shape
from tablekeep.printing.flow import Flow
from tablekeep.printing.job import Printout, font_warning
from tablekeep.printing.masthead import masthead
from tablekeep.printing.options import Options
from tablekeep.printing.pen import GREY, Pen
from tablekeep.printing.text_layout import set_text
from tablekeep_rules.simulation.playtest.report import (
    HOW_TO_READ,
    Ranked,
    Report,
    places_on_a_chart,
)
from tablekeep_rules.work import Work

_NAMES, _FIGURES = 0.37, 0.3


def compose_reports(reports: Sequence[Report], options: Options) -> Work[Printout]:
    """Lays out each report from the top of a page."""
    pages = list[Drawing]()
    for done, report in enumerate(reports, 1):
        pages += _pages(report, options)
        yield done / len(reports)
    title = f"{reports[0].plan.rulebook.game.name} playtest"
    return Printout(title, options, pages, dict, font_warning(pages))


def _pages(report: Report, options: Options) -> list[Drawing]:
    pen = Pen(report.plan.rulebook, colour=options.colour)
    flow = Flow(pen, options, gap=10)
    width = flow.column_width(2)
    flow.pour(masthead(pen, "Playtest", report.title, flow.width))
    flow.pour(pen.paragraph([(f"{report.summary} {HOW_TO_READ}", pen.quiet)], flow.width))
    pieces = list[Piece]()
    for heading, found in groupby(report.findings, lambda each: each.heading):
        lines = [
            line for each in found for line in pen.paragraph([(each.sentence, pen.body)], width)
        ]
        pieces += pen.section(heading, lines, width)
    for kind, ranking in report.rankings.items():
        places = zip(ranking, places_on_a_chart(ranking), strict=True)
        rows = [Piece(_row(pen, *each, width)) for each in places]
        pieces += pen.section(report.name_of_kind(kind), rows, width)
    flow.pour(pieces, 2)
    return flow.pages(f"Playtest of {report.title}")


def _row(pen: Pen, ranked: Ranked, places: Sequence[float], width: float) -> Drawing:
    row = set_text(ranked.name, pen.body, width * _NAMES)
    row.put(set_text(str(ranked.estimate), pen.quiet, width, "right"))
    row.height += 1.5
    left, span = width * _NAMES, width * (1 - _NAMES - _FIGURES)
    low, score, high = (left + span * each for each in places)
    row.marks += [
        pen.upright(left + span / 2, 0, row.height),
        Shape(motifs.segment(low, 6, high, 6), GREY, 0.8),
        Shape(motifs.rounded(QRectF(score - 2, 4, 4, 4)), pen.accent, fill=pen.accent),
    ]
    return row
