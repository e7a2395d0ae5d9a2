"""A GM at the Fight screen, with a mouse and a keyboard."""

from types import SimpleNamespace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from support.screens import named, press, select, showing, texts
from tablekeep.screens.tracker.order_delegate import closer_of, word_areas
from tablekeep_rules.documents.campaign import Campaign

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL = Qt.KeyboardModifier.ControlModifier


class Gm:
    def __init__(self, window):
        self.window, self.workspace = window, window.workspace
        self.screen = window.go("fight")

    @classmethod
    def setting_up(cls, window, party, *lines, bestiary=()):
        """A new fight for that party's campaign, with a foe typed for each line."""
        ids = tuple(each.id for each in party)
        campaign = Campaign(system=party[0].system, name="Ashen Pass", party=ids)
        window.workspace.save(campaign, *party, *bestiary)
        window.workspace.set_campaign(campaign.id)
        gm = cls(window)
        gm.press("New fight")
        gm.enter(*lines)
        return gm

    @property
    def page(self):
        return self.screen.page

    @property
    def rows(self):
        return {row.name: row for row in self.page.order.combatants}

    @property
    def acting(self):
        return next(name for name, row in self.rows.items() if row.acting)

    @property
    def log(self):
        return self.page.log.view.toPlainText()

    @property
    def asked(self):
        """The box that has the keyboard, and the dice that it wants."""
        box = self.focused
        return f"{box.accessibleName()}: {box.accessibleDescription()}"

    @property
    def focused(self):
        QApplication.processEvents()
        # With no window manager, nothing hands the keyboard back after a pop-up.
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            QApplication.processEvents()
        return self.window.focusWidget()

    @property
    def buttons(self):
        return {each.accessibleName(): each for each in showing(self.screen, QAbstractButton)}

    def hp(self, *names):
        found = tuple(self.rows[name].hp.current for name in names)
        return found[0] if len(names) == 1 else found

    def pool(self, name):
        return self.rows[name].pools[0].current

    def chips(self, name):
        return [chip.text for chip in self.rows[name].chips]

    def sees(self, words):
        return any(words in text for text in texts(self.window))

    def control(self, name):
        return named(self.screen, name)

    def press(self, *names):
        for name in names:
            press(self.screen, name)

    def keys(self, text):
        for key in text:
            QTest.keyClick(self.focused, key)

    def key(self, key, modifier=PLAIN):
        QTest.keyClick(self.focused, key, modifier)
        # As the user's next key or click would.
        self.window.filling.finish()

    def enter(self, *lines):
        """Types each and presses Enter. An empty one is Enter alone."""
        for line in lines:
            QTest.keyClicks(self.focused, str(line))
            self.key(Qt.Key.Key_Return)

    def fill(self, name, text):
        control = self.control(name)
        control.setFocus()
        control.selectAll()
        QTest.keyClicks(control, str(text))

    def choose(self, name, label):
        select(named(self.screen, name, QComboBox), label)

    def start_by_sides(self, *, foes_first=False):
        """The party acts in the order listed, and every die that the app rolls shows 1."""
        self.press("I type totals")
        for place, roll in enumerate(self.page.draft_panel._rolls.shown):
            in_party = self.page.running.fight[roll.question.who].side == "party"
            self.fill(
                roll.box.accessibleName(), 18 - place if in_party else 20 if foes_first else 2
            )
        self.press("Start the fight")
        self.page.runner.panel.random = lambda: 0.0

    def start_in_order(self, *names):
        """With totals that count down from 20."""
        self.press("I type totals")
        for place, name in enumerate(names):
            self.fill(f"{name}: Initiative", 20 - place)

    def parts(self, name):
        order = self.page.order
        showing(self.screen)
        row = self.rows[name]
        if (group := order.group_of.get(row.id)) and order.is_folded(group):
            order.scroll_to(row.id)
            self.click(order.areas(group.id).emblem.center())
        order.scroll_to(row.id)
        areas = order.areas(row.id)
        return SimpleNamespace(**areas._asdict(), **word_areas(row, areas.words)._asdict())

    def click(self, point, modifier=PLAIN):
        QTest.mouseClick(self.page.order.viewport(), LEFT, modifier, QPoint(point))

    def select(self, first, *others):
        self.click(self.parts(first).name.center())
        for name in others:
            self.click(self.parts(name).name.center(), CTRL)

    def harm(self, name, text):
        self.click(self.parts(name).box.center())
        self.enter(text)

    def click_chip(self, name, start, *, cross=False):
        area = next(area for chip, area in self.parts(name).chips if chip.text.startswith(start))
        self.click(closer_of(area).center() if cross else area.center())

    def condition(self, name, text):
        self.select(name)
        self.keys("c")
        self.enter(text)

    def attack(self, target, *dice, riders=()):
        self.select(target)
        self.press(*riders)
        self.enter(*dice)

    def menu(self, *path):
        menu = self.page.menu
        menu.aboutToShow.emit()
        for start in path:
            action = next(each for each in menu.actions() if each.text().startswith(start))
            menu = action.menu()
        action.trigger()

    def check(self, name):
        self.keys("k")
        menu = QApplication.activePopupWidget()
        action = next(each for each in menu.actions() if each.text().startswith(name))
        menu.close()
        action.trigger()

    def undo(self):
        self.key(Qt.Key.Key_Z, CTRL)

    def end(self, outcome="Won"):
        """The outcome is asked for only while foes are standing."""
        self.press("End fight")
        if not self.page.running.fight.ended:
            self.press(outcome)
