"""Plays a character from the Characters screen, with the mouse and keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from support.screens import named, press, showing
from tablekeep.screens.sheet.figures import FigureButton
from tablekeep.screens.sheet.line_list import LineList
from tablekeep_rules.documents.character import Character


class Player:
    def __init__(self, window, character, *, real_dice=True):
        window.workspace.save(character)
        self.window, self.id = window, character.id
        self.screen = window.go("characters", character.id)
        self.page = self.screen.page
        showing(window)
        self.page.tray.real_dice.setChecked(real_dice)

    @property
    def saved(self):
        return self.window.workspace.get(Character, self.id)

    @property
    def pools(self):
        return {pool.id: pool.current for pool in self.page.sheet.pools}

    @property
    def result(self):
        tray = self.page.tray
        showing(tray)
        if tray.message.isVisible():
            return tray.message.text()
        return "\n".join(tray.rolling.attempt.draft.lines)

    @property
    def callout(self):
        return self.page.tray.rolling.view.callout

    def figure(self, name):
        return named(self.page, name, FigureButton)

    def press(self, name):
        press(self.page, name, QAbstractButton)

    def fill(self, name, text, *, enter=True):
        field = named(self.page, name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def tab(self, name):
        bar = self.page.tab_bar
        index = next(nth for nth in range(bar.count()) if bar.tabText(nth) == name)
        showing(self.page)
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())

    def lines(self):
        views = showing(self.page, LineList)
        # A weapon is listed as gear too, further down.
        return {line.name: (view, line) for view in views[::-1] for line in view.lines.items}

    def line(self, name):
        return self.lines()[name][1]

    def use(self, name):
        view, line = self.lines()[name]
        at = view.visualRect(view.lines.index_of(line.key)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=at)

    def type(self, *faces):
        """Types each die where the keyboard is."""
        for face in faces:
            showing(self.page)
            QTest.keyClicks(self.window.focusWidget(), str(face))
            QTest.keyClick(self.window.focusWidget(), Qt.Key.Key_Return)

    def throw(self, *faces):
        self.type(*faces)
        buttons = showing(self.page.tray, QAbstractButton)
        for accept in (each for each in buttons if each.accessibleName() in ("Accept", "Attack")):
            assert accept.isEnabled(), "More dice are wanted"
            accept.click()
