"""Opens the system's print dialog, and sends pages to the printer."""

from __future__ import annotations

import sys

from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PySide6.QtWidgets import QWidget

from tablekeep.printing.job import Printout
from tablekeep.printing.options import PAPERS
from tablekeep.printing.pdf import PAGE_SIZES, paint_pages
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.work import Work


def is_possible() -> bool:
    """Qt's print dialog on Windows closes without a word if there is no printer."""
    return sys.platform != "win32" or bool(QPrinterInfo.availablePrinterNames())


def chosen_printer(parent: QWidget, printout: Printout) -> QPrinter | None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(printout.title)
    printer.setPageSize(QPageSize(PAGE_SIZES[printout.options.paper]))
    printer.setPageOrientation(QPageLayout.Orientation.Portrait)
    dialog = QPrintDialog(printer, parent)
    dialog.setMinMax(1, len(printout.pages))
    accepted = dialog.exec()
    dialog.deleteLater()
    return printer if accepted else None


def paper_in(printer: QPrinter) -> str | None:
    size = printer.pageLayout().pageSize().id()
    return next((paper for paper, known in PAGE_SIZES.items() if known == size), None)


def send(printout: Printout, printer: QPrinter) -> Work[None]:
    wanted = printer.pageRanges()
    pages = [p for n, p in enumerate(printout.pages, 1) if wanted.isEmpty() or wanted.contains(n)]
    if not pages:
        raise TablekeepError(f"The last page is {len(printout.pages)}, so nothing was printed.")
    if printer.pageOrder() == QPrinter.PageOrder.LastPageFirst:
        pages.reverse()
    if not printer.supportsMultipleCopies():
        pages *= printer.copyCount()
    # The pages have margins of their own, and cards must come out at their true size.
    printer.setFullPage(True)
    printer.setPageMargins(QMarginsF())
    painting = paint_pages(printer, pages, PAPERS[printout.options.paper])
    try:
        # Not `yield from`, which would end the job before it could be aborted.
        for done in painting:  # noqa: UP028
            yield done
    except GeneratorExit:
        printer.abort()
        painting.close()
        raise
    if printer.printerState() == QPrinter.PrinterState.Error:
        raise TablekeepError("The printer reported an error. Check it and print again.")
