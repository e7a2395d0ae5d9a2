"""A change of look reaches what is in sight at once, and a hidden screen before it is shown."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QDialog

from support.screens import showing
from tablekeep import widgets as w
from tablekeep.shell.preferences import TEXT_SIZE, THEME
from tablekeep.theme import TypeSize, colour


class Restyles(QObject):
    def __init__(self, watched):
        super().__init__(watched)
        self.count = 0
        watched.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.StyleChange
        return False


def ground_of(button):
    return button.grab().toImage().pixelColor(5, button.height() // 2)


def test_a_hidden_screen_is_left_alone_until_it_is_shown(window):
    title, field = w.title("Dice"), w.TextField("Roll")
    for each in (title, field):
        each.setParent(window.go("dice"))
    field.setText("2d")
    window.go("foes")
    restyles = Restyles(title)
    window.prefer(TEXT_SIZE, "130")
    assert restyles.count == 0
    window.go("dice")
    title.show()
    assert title.font().pixelSize() == round(TypeSize.LARGE * 1.3)
    assert field.text() == "2d"


def test_an_icon_drawn_out_of_sight_follows_a_look_that_comes_back(window):
    window.prefer(THEME, "light")
    dice, light = window.go("dice"), w.button("", icon="plus")
    window.go("foes")
    window.prefer(THEME, "dark")
    late = w.button("", icon="plus")
    late.setParent(dice)
    window.prefer(THEME, "light")
    window.go("dice")
    assert late.icon().pixmap(18).toImage() == light.icon().pixmap(18).toImage()


def test_an_open_window_of_a_hidden_screen_changes_at_once(window):
    window.prefer(THEME, "light")
    own, button = w.OwnWindow(window.go("dice")), w.button("Roll")
    own.setLayout(w.column(button))
    own.show()
    window.go("foes")
    window.prefer(THEME, "dark")
    assert ground_of(button) == colour("card")


def test_a_dialog_of_the_window_is_styled_and_follows_a_change(window):
    window.run("about")
    (dialog,) = showing(window, QDialog)
    for theme in ("light", "dark"):
        window.prefer(THEME, theme)
        assert ground_of(dialog.confirm) == colour("accent")
