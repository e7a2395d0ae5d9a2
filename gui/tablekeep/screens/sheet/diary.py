"""The Diary tab: every evening's lines, the ledger, and the purse."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice

from PySide6.QtCore import QDate, QLocale, Qt

from tablekeep import widgets as w
from tablekeep.screens.sheet.diary_list import HEADING, DiaryList, NoteBox
from tablekeep.screens.sheet.money import MoneyCard
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.building import purse
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.diary import MONEY, NOTE, Line

_AT_A_TIME = 100
_KINDS = (
    ((), "Everything"),
    ((NOTE,), "Notes"),
    ((MONEY,), "Ledger"),
    (("fight", "xp", "level", "death"), "Fights, XP and levels"),
)


class DiaryTab(CharacterTab):
    """Lists the diary by evening, the latest first, beside the purse."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._most = _AT_A_TIME
        self._note, self._money = NoteBox(workspace), MoneyCard(workspace)
        self._kinds = w.DropDown[tuple[str, ...]]("Lines to show", _KINDS)
        self._search = w.SearchField("Search the diary")
        self.lines = DiaryList("Diary", "", timed=True)
        self._earlier = w.button("Show earlier", self._show_more, kind="quiet")
        self._strike = w.button("Strike out", self._strike_out, icon="trash", kind="quiet")
        self._kinds.chosen.connect(self._list)
        self._search.textChanged.connect(self._list)
        self.lines.opened.connect(self._note.rewrite)
        self.lines.current_changed.connect(self._offer_striking)
        w.on_delete_key(self.lines, self._strike_out)
        self._side = w.ScrollPage(self._money, margin=0)
        self._side.setFixedWidth(scaled(310))
        book = w.Card(
            w.row((self._search, 1), self._kinds, self._strike),
            (self.lines, 1),
            w.row((self._note, 1), self._earlier),
            margin=Space.M,
        )
        self.setLayout(w.row((book, 1), self._side, gap=Space.M, margin=Space.L))

    def refresh(self) -> None:
        self._note.write_for(self.character.id)
        self._money.show_sheet(self.sheet)
        self._side.setVisible(bool(self.sheet.game.coins))
        self._list()

    def _list(self, *_: object) -> None:
        found = list(islice(self._matching(), self._most + 1))
        shown = []
        for evening, lines in groupby(found[: self._most], lambda line: line.evening):
            day = QLocale().toString(QDate.fromString(evening, Qt.DateFormat.ISODate))
            shown += [Line("", evening, HEADING, day), *lines]
        unwritten = "Play, money and your notes will be written here."
        self.lines.empty_text = "No line matches." if self.character.diary else unwritten
        self.lines.show_lines(shown)
        self._earlier.setVisible(len(found) > self._most)
        self._offer_striking()

    def _matching(self) -> Iterator[Line]:
        kinds, sought = self._kinds.value, self._search.text().strip().casefold()
        saved = self.character.diary
        evenings = {day: text for day, text in saved.items() if sought in text.casefold()}
        for line in diary.latest_first(evenings):
            words = f"{line.evening} {line.text} {line.result}".casefold()
            if sought in words and (not kinds or line.kind in kinds):
                yield line

    def _show_more(self) -> None:
        self._most += _AT_A_TIME
        self._list()

    def _offer_striking(self, *_: object) -> None:
        line = self.lines.current
        self._strike.disable_because("" if line and line.at else "Choose a line first.")
        self._strike.set_text("Take back" if line and line.coins else "Strike out")

    def _strike_out(self) -> None:
        if (line := self.lines.current) and line.at:
            rulebook = self.rulebook
            self.edit("Strike out a line", lambda own: purse.taken_back(own, line, rulebook))
