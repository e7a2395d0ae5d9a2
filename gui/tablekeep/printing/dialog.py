"""The dialog that previews pages, and prints or exports them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from tablekeep import widgets as w
from tablekeep.printing.context import InWindow
from tablekeep.printing.job import Printout, characters_in, compose, novices_among
from tablekeep.printing.offers import PageChoice, booklet_offers, offers
from tablekeep.printing.options import PAPERS, Kind, Options, usual_paper
from tablekeep.printing.page_ticks import PageTicks
from tablekeep.printing.pdf import write_pdf
from tablekeep.printing.preview import PagePreview
from tablekeep.shell.preferences import PAPER
from tablekeep.theme import Space, scaled
from tablekeep.widgets.file_dialogs import file_to_save
from tablekeep.widgets.passage_ticks import PassageTicks
from tablekeep.widgets.progress import Progress
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import safe_stem
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.wording import counted, first_few, in_words
from tablekeep_rules.work import Work

if TYPE_CHECKING:
    from tablekeep_rules.editing.journal.booklet import Booklet
    from tablekeep_rules.editing.journal.targets import Targets

_PAUSE_MS = 50


class PrintDialog(QDialog):
    """Shows the pages for the chosen options, and sends them to a printer or a PDF."""

    def __init__(
        self,
        workspace: Workspace,
        parent: QWidget | None,
        documents: Sequence[Document],
        kind: Kind | None = None,
        *,
        exporting: bool = False,
        page: str = "",
        own: tuple[str, Callable[[Options], Work[Printout]]] | None = None,
    ) -> None:
        """`own` names and lays out pages that come from no document, and are all that it offers."""
        super().__init__(parent)
        self.setWindowTitle("Print or export")
        self._workspace, self._context = workspace, InWindow(workspace)
        self.printout: Printout | None = None
        # Those whose table's rules a blank sheet or a reference follows, the nearest first.
        nearby = [*map(workspace.campaign_of, documents), *documents, workspace.campaign]
        self._nearby = [each for each in nearby if each]
        listed = booklet_offers(workspace, page) + offers(workspace, documents)
        self._own = own[1] if own else None
        if own:
            listed = [(PageChoice("report"), own[0])]
        wanted = next((offer for offer, _ in listed if offer.kind == kind), None)
        self._what = w.DropDown("Pages", listed, wanted)
        self._game = GameChoice(workspace, self._nearby[0].system if self._nearby else None)
        self._paper = w.DropDown(
            "Paper", [(key, PAPER.options[key]) for key in PAPERS], usual_paper()
        )
        self._ink = w.DropDown("Ink", [(True, "Colour"), (False, "Ink-saving")])
        self._four_up = w.check_box("Four to a page")
        self._for_players = w.check_box("For the players")
        self._for_players.setToolTip(w.tooltip("They get only the passages that are ticked."))
        self._ticks, self._passages = PageTicks(), PassageTicks(most_letters=80)
        self._fillable = w.check_box("Fillable PDF", lambda _: self._load_forms())
        self._fillable.setToolTip(w.tooltip("Pools, uses and notes can be filled in on a tablet."))
        self._game_row = w.panel(w.labelled(self._game))
        self.preview, self.progress = PagePreview(), Progress()
        self._notice, self._count, self._contents = w.Banner(), w.muted(), w.caption(wrap=True)
        self._export = w.button(
            "Export PDF…", self._ask_where, kind="primary" if exporting else "plain", icon="export"
        )
        self._print = w.button(
            "Print…", self._ask_printer, kind="plain" if exporting else "primary", icon="print"
        )
        self._lay_out()
        (self._export if exporting else self._print).setDefault(True)
        self._what.chosen.connect(self._choose)
        for choice in (self._game, self._paper, self._ink):
            choice.chosen.connect(self._compose)
        self._four_up.clicked.connect(self._compose)
        self._for_players.clicked.connect(self._offer_pages)
        self._ticks.changed.connect(self._compose)
        self._passages.changed.connect(self._compose)
        self.progress.failed.connect(self._fail)
        self.progress.cancelled.connect(self._cancelled)
        self.finished.connect(self.progress.stop)
        room = parent.window().size() if parent else QGuiApplication.primaryScreen().availableSize()
        self.resize(QSize(scaled(1060), scaled(1000)).boundedTo(room * 0.95))
        self._choose()

    def _lay_out(self) -> None:
        choices = w.panel(
            w.column(
                w.title("Print"),
                w.labelled(self._what),
                self._game_row,
                w.labelled(self._paper),
                w.labelled(self._ink),
                self._for_players,
                self._four_up,
                self._fillable,
                self._contents,
                (self._ticks, 100),
                (self._passages, 200),
                w.STRETCH,
                gap=Space.M,
            )
        )
        choices.setFixedWidth(scaled(230))
        whole = w.toggle_chip("Whole page", self.preview.show_whole_page)
        footer = w.row(whole, self._count, w.STRETCH, w.button("Close", self.reject))
        w.add(footer, self._export, self._print)
        pages = w.column(self._notice, (self.preview, 1), self.progress, footer, gap=Space.M)
        self.setLayout(w.row(choices, (pages, 1), gap=Space.XL, margin=Space.L))

    def _offer(self) -> PageChoice:
        offer, system = self._what.value, self._game.value
        assert offer
        if offer.documents or offer.booklet:
            return offer
        table = next((each for each in self._nearby if each.system == system), None)
        return offer._replace(documents=(table or Character.model_validate({"system": system}),))

    def _choose(self) -> None:
        kind, documents, booklet = self._offer()
        novices = novices_among(characters_in(documents, self._context), self._context)
        self._game_row.setVisible(kind in ("blank", "reference"))
        self._fillable.setVisible(kind not in ("reference", "report", "graveyard"))
        self._for_players.setVisible(kind == "booklet")
        if booklet and booklet.is_recap:
            self._for_players.setChecked(True)
        self._four_up.setVisible(kind == "blank" or (kind == "sheets" and len(novices) > 1))
        self._four_up.setChecked(kind == "sheets")
        self.preview.verticalScrollBar().setValue(0)
        self._offer_pages()

    def _offer_pages(self) -> None:
        booklet, paths = self._offer().booklet, []
        if booklet and self._for_players.isChecked() and (targets := self._workspace.pages.targets):
            from tablekeep_rules.editing.journal.booklet import offered_to_players

            # A page that cannot be read is reported as it is laid out.
            with suppress(TablekeepError):
                paths = offered_to_players(booklet, targets)
        self._ticks.offer(paths)
        self._passages.offer(())
        self._compose()

    def _composing(self) -> Work[Printout]:
        (kind, documents, booklet), paper = self._offer(), self._paper.value or usual_paper()
        options = Options(kind, paper, bool(self._ink.value), four_up=self._four_up.isChecked())
        if self._own:
            return self._own(options)
        if booklet and (targets := self._workspace.pages.targets):
            options = options._replace(for_players=self._for_players.isChecked())
            booklet = booklet._replace(ticked=self._ticks.ticked, picks=self._passages.picks)
            return self._composing_pages(booklet, targets, options)
        return compose(documents, self._context, options)

    def _composing_pages(
        self, booklet: Booklet, targets: Targets, options: Options
    ) -> Work[Printout]:
        from tablekeep.printing.booklet import compose_booklet
        from tablekeep_rules.editing.journal.booklet import pages_on_offer
        from tablekeep_rules.editing.journal.passages import passages_of

        passages = []
        for page in pages_on_offer(booklet, targets) if options.for_players else ():
            passages += passages_of(page)
            yield 0
        self._passages.offer(passages)
        return (yield from compose_booklet(booklet, targets, options))

    def _compose(self) -> None:
        self.printout = None
        self._notice.show_value("")
        self._count.setText("")
        self._contents.hide()
        self._hold("The pages are not ready.")
        self.progress.start("Laying out", self._composing(), self._show)

    def _show(self, printout: Printout) -> None:
        self.printout, count = printout, len(printout.pages)
        self.preview.show_value(printout.pages, PAPERS[printout.options.paper])
        self._notice.show_value(printout.warning)
        self._count.setText(counted(count, "page"))
        names = in_words(first_few(printout.linked, 12))
        w.show_text(self._contents, names and f"With the pages that it links to: {names}.")
        self._hold("")

    def _hold(self, reason: str) -> None:
        self._export.disable_because(reason)
        self._print.disable_because(reason)

    def _fail(self, reason: str) -> None:
        self._notice.show_value(reason)
        self._hold("" if self.printout else reason)
        if not self.printout:
            self.preview.show_value((), PAPERS["a4"])

    def _cancelled(self) -> None:
        self._fail("Cancelled." if self.printout else "Cancelled. Change a choice to start again.")

    def _load_forms(self) -> None:
        """Imports pypdf ahead of the export, in two turns since it is slow to load."""
        import xml.dom.expatbuilder  # noqa: F401

        def load_the_rest() -> None:
            import tablekeep.printing.forms  # noqa: F401

        QTimer.singleShot(_PAUSE_MS, self, load_the_rest)

    def _ask_where(self) -> None:
        assert self.printout
        if path := file_to_save(self, "Export PDF", safe_stem(self.printout.title), "PDF", ".pdf"):
            # Some file dialogs add no suffix. They have not asked about replacing the longer name.
            if not path.suffix and not path.with_suffix(".pdf").exists():
                path = path.with_suffix(".pdf")
            options = self.printout.options._replace(fillable=self._fillable.isChecked())
            work = write_pdf(self.printout._replace(options=options), path)
            self._deliver("Exporting", work, f"Exported {path.name}.")

    def _ask_printer(self) -> None:
        from tablekeep.printing.printer import chosen_printer, is_possible, paper_in, send

        assert self.printout
        if not is_possible():
            self._fail("Windows has no printer set up. Add one, or export a PDF.")
        elif printer := chosen_printer(self, self.printout):
            if paper := paper_in(printer):
                self._paper.show_value(paper)

            def printing(printout: Printout) -> Work[None]:
                if printout.options.paper != self._paper.value:
                    printout = yield from self._composing()
                    self.printout = printout
                yield from send(printout, printer)

            self._deliver("Printing", printing(self.printout), "Sent to the printer.")

    def _deliver(self, doing: str, work: Work[None], done: str) -> None:
        def leave(_: None) -> None:
            self._workspace.told.emit(done)
            self.accept()

        self._hold(f"{doing} now.")
        self.progress.start(doing, work, leave)


def open_printing(
    workspace: Workspace,
    parent: QWidget,
    documents: Sequence[Document],
    kind: Kind | None = None,
    *,
    exporting: bool = False,
    page: str = "",
) -> PrintDialog:
    dialog = PrintDialog(workspace, parent, documents, kind, exporting=exporting, page=page)
    w.open_once(dialog)
    return dialog
