"""The page on which a game of the user's own is edited. Every change is saved at once."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import QTabWidget, QTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.game_contents import GameFoes, abilities
from tablekeep.screens.homebrew.game_export import export_game
from tablekeep.screens.homebrew.game_forms import TABS, Change, Forms
from tablekeep.screens.homebrew.game_preview import GamePreview
from tablekeep.screens.homebrew.game_text import GameTextArea
from tablekeep.screens.homebrew.games import delete_game
from tablekeep.shell.screen import NEW
from tablekeep.theme import Space, colour, scaled
from tablekeep.widgets.tree import descendants
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.editing.game_forms import GameForms, edited, text_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.wording import dotted

_MOST_MISTAKES = 20
_SELECTING = QTextCursor.MoveMode.KeepAnchor


class GameEditor(QWidget):
    """The editor of one game, which is thrown away when the user leaves it."""

    closed = Signal()
    removed = Signal(str)
    # The ids of the game and of an ability, which is "" for a new one.
    ability_chosen = Signal(str, str)

    def __init__(self, workspace: Workspace, file: GameFile) -> None:
        super().__init__()
        self._workspace, self.file = workspace, file
        self._writing = self._previews = False
        self._title, self._icon = w.title(), w.row()
        self._build = w.button("New character", self._make_character, kind="primary")
        header = w.row(
            w.icon_button("left", "Back to the games", self.closed.emit, kind="plain"),
            self._icon,
            (self._title, 1),
            w.button("Delete", self._delete, kind="danger", icon="trash"),
            w.button("Export…", self._export, icon="export"),
            self._build,
        )
        self.tabs, self._forms = QTabWidget(), list[w.ScrollPage]()
        for title in TABS:
            self._forms.append(page := w.ScrollPage(gap=Space.M, margin=0))
            page.body.setContentsMargins(0, Space.M, Space.XS, 0)
            self.tabs.addTab(page, title)
        self.text = GameTextArea(text_of(file), file.id)
        self.text.committed.connect(self._write_text)
        numbered = w.row(self.text.numbers, self.text, gap=0)
        self.tabs.addTab(w.panel(w.column(Space.XS, self.text.search, numbered)), "Text")
        self._mistakes = w.ScrollPage(gap=Space.XS, margin=0)
        self.preview = GamePreview()
        # Mistakes come and go while one types, so they take their room from the preview.
        right = w.column((self.preview, 1), self._mistakes)
        beside = w.row((self.tabs, 3), (right, 2), gap=Space.L)
        self.setLayout(w.column(header, (beside, 1), gap=Space.M))
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(self._draw_form)
        workspace.packs_changed.connect(self._follow)
        self._draw()
        self._draw_form()

    def finish(self) -> None:
        """Saves what is half typed, and follows the game no longer."""
        w.commit_edits(self)
        self._workspace.packs_changed.disconnect(self._follow)

    def start_preview(self) -> None:
        """Shows the sample sheet, which follows the game from then on."""
        self._previews = True
        self.preview.show_value(self._workspace.games.rulebook(self.file.id))

    def turn_to(self, title: str) -> None:
        self.tabs.setCurrentIndex(list(TABS).index(title))

    def _draw(self) -> None:
        """Shows the game everywhere but in the form, which may be being typed in."""
        game = self._workspace.games[self.file.id]
        self._title.setText(game.name)
        w.clear(self._icon)
        w.set_typeface(self._title, game.look.typeface)
        w.add(self._icon, w.Avatar(icon=game.look.icon, tone=game.look.tone, side=36))
        self._build.disable_because(game.obstacle)
        w.clear(self._mistakes.body)
        w.add(self._mistakes.body, *map(self._mistake_card, game.mistakes[:_MOST_MISTAKES]))
        self._mistakes.setFixedHeight(scaled(110 if len(game.mistakes) == 1 else 180))
        self._mistakes.setVisible(bool(game.mistakes))
        if self._previews:
            self.start_preview()

    def _mistake_card(self, mistake: Mistake) -> QWidget:
        # The text box leaves out the lines that Tablekeep keeps at the top of the file.
        read = self._workspace.games[self.file.id].file or self.file
        line = max(mistake.line - read.lines_left_out, 0)
        places = (f"Line {line}" if line else "", mistake.entry, mistake.field)
        place = dotted(*places) or "The game"
        where = w.caption(place, tone="danger" if mistake.disables else "warn", wrap=True)
        card = w.OptionCard(place, where, w.body(mistake.advice, wrap=True), margin=Space.S)
        card.clicked.connect(partial(self._go_to, line))
        return card

    def _go_to(self, line: int) -> None:
        self.tabs.setCurrentIndex(len(TABS))
        cursor = QTextCursor(self.text.document().findBlockByNumber(max(line - 1, 0)))
        # The line is tinted and not selected, so that the next key does not replace it.
        tinted = QTextEdit.ExtraSelection()
        tinted.cursor = QTextCursor(cursor)
        tinted.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, _SELECTING)
        tint = colour("danger")
        tinted.format.setBackground(QColor(tint.red(), tint.green(), tint.blue(), 50))
        self.text.setExtraSelections([tinted])
        self.text.setTextCursor(cursor)
        self.text.centerCursor()
        self.text.setFocus()

    def _draw_form(self) -> None:
        w.commit_edits(self)
        for page in self._forms:
            w.clear(page.body)
        if (nth := self.tabs.currentIndex()) < len(TABS):
            forms, body = GameForms(self._workspace.games[self.file.id]), self._forms[nth].body
            if forms.obstacle:
                w.add(body, w.Banner(forms.obstacle))
            else:
                title = list(TABS)[nth]
                w.add(body, *TABS[title](Forms(forms, self._apply)))
                if title == "Abilities":
                    choose = partial(self.ability_chosen.emit, self.file.id)
                    w.add(body, *abilities(forms.pack, choose))
                elif title == "Foes":
                    w.add(body, GameFoes(self._workspace, self.file.id, self._apply))

    def _apply(
        self, control: QWidget, change: Change, *, redraws: bool = True, replaces: Foe | None = None
    ) -> None:
        if redraws:
            w.commit_edits(self)
        try:
            file = edited(self._workspace.games[self.file.id], change)
        except TablekeepError as error:
            if isinstance(control, w.TextField):
                w.refuse(control, str(error))
                return
            self._workspace.told.emit(f"That change was not made. {error}")
        else:
            w.withdraw_refusal(control)
            self._write(file, None if redraws else control.accessibleName() or None, replaces)
            self.text.show_value(text_of(self.file))
        if redraws:
            self._redraw_form(control)

    def _redraw_form(self, used: QWidget | None) -> None:
        """Builds the form again, and gives the keyboard to what takes the used control's place."""
        name, follower = (used.accessibleName(), used.property("next_focus")) if used else ("", "")
        page = self.tabs.currentWidget()
        if used:
            self.tabs.setFocus()
        old = descendants(page, QWidget)
        self._draw_form()
        for each in descendants(page, QWidget) if used else ():
            same = each.objectName() == follower if follower else each.accessibleName() == name
            if same and each not in old and each.isEnabled():
                each.setFocus(Qt.FocusReason.OtherFocusReason)

    def _write_text(self, text: str) -> None:
        if text != text_of(self.file):
            self.text.setExtraSelections([])
            self.text.keep_ids(text_of(self.file))
            typed = self.text.toPlainText().encode(errors="replace")
            self._write(GameFile(self.file.id, typed), "text")

    def _write(self, file: GameFile, what: Hashable, replaces: Foe | None = None) -> None:
        label, merge_key = f"Edit {self._title.text()}", what and (file.id, what)
        self._writing = True
        self._workspace.save(
            file, label=label, merge_key=merge_key, delete=filter(None, [replaces])
        )
        self._writing = False
        self.file = self._workspace.games.files.get(file.id, self.file)
        self._draw()

    def _follow(self) -> None:
        """Takes in an undo, or an edit made in another program."""
        file = self._workspace.games.files.get(self.file.id)
        if self._writing or file == self.file:
            return
        if file is None:
            self.closed.emit()
            return
        self.file, bar = file, self.text.verticalScrollBar()
        scrolled = bar.value()
        self.text.show_value(text_of(file))
        bar.setValue(scrolled)
        self._draw()
        if self.tabs.currentIndex() < len(TABS):
            focused = self.focusWidget()
            self._redraw_form(focused if self.tabs.currentWidget().isAncestorOf(focused) else None)

    def _make_character(self) -> None:
        w.commit_edits(self)
        self._workspace.navigate.emit("characters", f"{NEW}/{self.file.id}")

    def _export(self) -> None:
        w.commit_edits(self)
        export_game(self._workspace, self, self.file)

    def _delete(self) -> None:
        w.commit_edits(self)
        self.removed.emit(delete_game(self._workspace, self.file))
