"""Shows the project's own Markdown pages as offline help."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from tablekeep import widgets as w
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.theme import Space, scaled
from tablekeep.widgets.markdown import typeset
from tablekeep.widgets.tree import descendants
from tablekeep_resources import ROOT
from tablekeep_rules.packs.entries import id_of

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

# A wheel carries the pages among the resources; a checkout has them at its top.
DOCS = ROOT / "docs" if (ROOT / "docs").is_dir() else ROOT.parents[1] / "docs"
# The pages in order, under who reads them. Any other page comes last.
CONTENTS = {
    "For everyone": ("window", "installing", "dice", "printing", "games", "importing", "files"),
    "For players": ("building", "playing", "gear-and-story", "home-and-back"),
    "For GMs": (
        *("prep", "fights", "hazards-and-harm", "secrets", "funnel", "simulator"),
        *("journal", "evenings"),
    ),
    "For game authors": (
        *("homebrew", "own-games", "making-a-game", "playtest", "pack-format", "game-format"),
        *("game-format-building", "game-format-procedures"),
        *("game-format-kinds", "game-format-look"),
    ),
    "For programmers": ("command-line", "file-format", "developing", "architecture", "performance"),
}
_READERS = {page: reader for reader, pages in CONTENTS.items() for page in pages}


class HelpPage(NamedTuple):
    """One Markdown file of the manual, known by its path."""

    id: Path
    text: str

    def row(self) -> w.Row:
        return w.Row(self.text.partition("\n")[0].lstrip("# ") or self.id.stem, keywords=self.text)

    def reader(self) -> str:
        return _READERS.get(self.id.stem, "")


def _place(page: Path) -> tuple[int, Path]:
    return (*_READERS, page.stem).index(page.stem), page


def pages_in(folder: Path) -> list[HelpPage]:
    paths = sorted(folder.rglob("*.md"), key=_place)
    return [HelpPage(path.resolve(), path.read_text("utf-8")) for path in paths]


def show_help(window: MainWindow, page: Path | None = None) -> None:
    manual = next(iter(descendants(window, Manual)), None) or Manual(window, DOCS)
    if page:
        manual.search.clear()
        manual.pages.select(page)
    manual.show()
    manual.activateWindow()


class ManualReader(QTextBrowser):
    """Shows one page of the manual."""

    def scroll_to_heading(self, anchor: str) -> None:
        """Scrolls to the heading that a link names, since Qt's Markdown makes no anchors."""
        block, layout = self.document().begin(), self.document().documentLayout()
        while block.isValid():
            if block.blockFormat().headingLevel() and id_of(block.text()) == id_of(anchor):
                self.verticalScrollBar().setValue(round(layout.blockBoundingRect(block).top()))
                return
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Fits each picture to the page, since screenshots are wider than it."""
        resource = super().loadResource(kind, name)
        if not isinstance(resource, QByteArray):
            return resource
        picture = QImage.fromData(resource)
        room = max(scaled(320), self.viewport().width() - 3 * Space.XL)
        if picture.width() > (pixels := round(room * self.devicePixelRatio())):
            picture = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(max(1, picture.width() / room))
        return picture


class Manual(QDialog):
    """The help window, with a searchable list of pages beside the one being read."""

    def __init__(self, parent: QWidget | None, folder: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tablekeep help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = w.CardList(
            "Pages",
            w.ObjectListModel(HelpPage.row, pages_in(folder)),
            avatars=False,
            empty="No page says that.",
        )
        self.pages.setUniformItemSizes(False)
        self.pages.setItemDelegate(w.UnderHeadings(self.pages, HelpPage.reader, avatars=False))
        self.search = w.SearchField("Search help")
        self.reader = ManualReader()
        self.reader.setAccessibleName("Page")
        self.reader.setOpenLinks(False)
        contents = w.panel(w.column(self.search, self.pages))
        contents.setFixedWidth(scaled(230))
        self.setLayout(w.row(contents, (self.reader, 1), gap=Space.L, margin=Space.L))
        w.fit_to_screen(self, QSize(scaled(1020), scaled(660)))

        self.search.textChanged.connect(self.pages.proxy.search)
        self.search.returnPressed.connect(self._open_found)
        self.pages.current_changed.connect(self._show)
        self.reader.anchorClicked.connect(self._follow)
        self.pages.select_first()

    def changeEvent(self, event: QEvent) -> None:
        """Sets the page again in a new theme, since its links and rules keep their colours."""
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            bar = self.reader.verticalScrollBar()
            place = bar.value()
            self._show(self.pages.current)
            bar.setValue(place)
        super().changeEvent(event)

    def _open_found(self) -> None:
        """Goes to the words: on the page that is chosen, or else on the first that has them."""
        if not self.pages.current:
            self.pages.select_first()
        if not self.reader.find(words := self.search.text().strip()):
            self._show(self.pages.current)
            self.reader.find(words)

    def _show(self, page: HelpPage | None) -> None:
        if page:
            self.reader.setSearchPaths([str(page.id.parent)])
            self.reader.setMarkdown(page.text)
            self.reader.document().setDocumentMargin(Space.XL)
            typeset(self.reader.document())

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            open_in_desktop(link)
        elif page := self.pages.current:
            if link.path():
                self.search.clear()
                self.pages.select((page.id.parent / link.path()).resolve())
            self.reader.scroll_to_heading(link.fragment())
