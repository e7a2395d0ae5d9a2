import pytest
from PySide6.QtCore import QBuffer, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QLabel, QLineEdit

from support.screens import showing, usability_faults
from tablekeep import widgets as w
from tablekeep.widgets.chart import Bar, BarChart

LEFT = Qt.MouseButton.LeftButton
MARKUP = "<b>Ogre</b> & <img src=x>"


@pytest.fixture
def shown(themed, qtbot):
    def shown(widget):
        qtbot.addWidget(widget)
        widget.show()
        return widget

    return shown


def heard(signal):
    values = []
    signal.connect(values.append)
    return values


@pytest.mark.parametrize("kind", [w.TextField, w.TextArea])
@pytest.mark.parametrize("ending", ["pause", "focus", "close", "asked"])
def test_typing_is_committed_once(kind, ending, shown, qtbot):
    field, other = kind("Notes"), w.button("Other")
    page = shown(w.panel(w.row(field, other)))
    page.activateWindow()
    field.setFocus()
    qtbot.waitUntil(field.hasFocus)
    commits = heard(field.committed)
    qtbot.keyClicks(field, "owes 5 gp")
    field.show_value("what was saved before")
    assert commits == []
    {
        "pause": lambda: qtbot.waitUntil(lambda: bool(commits)),
        "focus": other.setFocus,
        "close": page.close,
        "asked": lambda: w.commit_edits(page),
    }[ending]()
    assert commits == ["owes 5 gp"]
    field.show_value("undone")
    page.close()
    assert commits == ["owes 5 gp"]


def test_edits_are_committed_only_in_the_part_that_is_asked(shown, qtbot):
    inside, outside, deleted = (w.TextField(name) for name in ("Inside", "Outside", "Deleted"))
    part = w.panel(w.row(w.panel(w.row(inside)), deleted))
    page = shown(w.panel(w.row(part, outside)))
    commits = [heard(field.committed) for field in (inside, outside)]
    for field in (inside, outside):
        qtbot.keyClicks(field, "rope")
    with qtbot.waitSignal(deleted.destroyed):
        deleted.deleteLater()
    w.commit_edits(part)
    assert commits == [["rope"], []]
    w.commit_edits(page)
    assert commits == [["rope"], ["rope"]]


def test_the_wheel_changes_no_number_and_is_left_for_the_page(shown, themed):
    count, race = w.NumberField("Count", 5), w.DropDown("Race", [(1, "Dwarf"), (2, "Elf")])
    for field in (shown(count), shown(race)):
        turn = QWheelEvent(
            QPointF(5, 5),
            QPointF(5, 5),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        themed.sendEvent(field, turn)
        assert not turn.isAccepted()
    assert (count.value(), race.value) == (5, 1)


def test_a_choice_announces_only_what_the_user_picks(shown, qtbot):
    race = shown(w.DropDown("Race", [("dwarf", "Dwarf"), ("elf", "Elf")], "elf"))
    picks = heard(race.chosen)
    race.set_options([("orc", "Orc"), ("gnome", "Gnome"), ("elf", "Elf")])
    assert race.value == "elf"
    qtbot.keyClick(race, Qt.Key.Key_Up)
    assert picks == ["gnome"]


def test_pips_ask_for_the_count_that_was_clicked_or_keyed(shown, qtbot):
    pips = shown(w.Pips("AP", 3, 5))
    asked = heard(pips.requested)
    for index in (4, 2, 0):
        qtbot.mouseClick(pips, LEFT, pos=QPoint(pips.width() * (2 * index + 1) // 10, 8))
    qtbot.keyClick(pips, Qt.Key.Key_Right)
    pips.show_value(0, 5)
    qtbot.keyClick(pips, Qt.Key.Key_Left)
    assert asked == [5, 2, 1, 4]


def test_a_disabled_button_says_why(shown):
    charge = shown(w.button("Hack & slash", tip="Attack"))
    charge.disable_because("Needs 2 AP.")
    assert not charge.isEnabled()
    assert "Needs 2 AP." in charge.toolTip()
    charge.disable_because("")
    assert charge.isEnabled()
    assert charge.shortcut().isEmpty()


def test_a_tooltip_reads_as_typed(themed):
    assert QTextDocumentFragment.fromHtml(w.tooltip(MARKUP)).toPlainText() == MARKUP


def test_an_avatar_shows_its_portrait_and_survives_a_bad_one(shown):
    picture, file = QImage(30, 60, QImage.Format.Format_RGB32), QBuffer()
    picture.fill(QColor("lime"))
    picture.save(file, "PNG")
    avatar = shown(w.Avatar("Brann", bytes(file.data().data())))
    assert avatar.grab().toImage().pixelColor(20, 20) == QColor("lime")
    avatar.show_value("Brann", b"not a picture")
    assert avatar.grab().toImage() == shown(w.Avatar("Brann")).grab().toImage()


def test_a_flow_makes_as_many_equal_columns_as_fit(shown):
    cards = [w.Card(w.body("x")) for _ in range(3)]
    page = w.panel(w.FlowLayout(*cards, gap=10, cell_width=100))
    page.resize(310, 300)
    shown(page)
    assert [(card.x(), card.width()) for card in cards] == [(0, 150), (160, 150), (0, 150)]
    assert cards[2].y() == cards[0].height() + 10
    w.clear(page.layout())
    assert showing(page) == []


@pytest.mark.parametrize("count", [1, 11, 5_000])
def test_a_chart_names_the_bar_that_was_clicked(count, shown, qtbot):
    chart = shown(BarChart("Odds", [Bar(str(n), n) for n in range(count)]))
    chart.grab()
    clicks = heard(chart.bar_clicked)
    qtbot.mouseClick(chart, LEFT, pos=QPoint(chart.width() // 2, 50))
    assert clicks == [pytest.approx(count // 2, rel=0.001)]


def test_the_usability_check_finds_each_kind_of_fault(shown):
    cramped = w.button("A long label")
    cramped.setFixedWidth(30)
    page = shown(w.panel(w.row(QLineEdit(), cramped, QLabel("Ogre"), w.body(MARKUP))))
    assert usability_faults(page) == [
        "QLineEdit '' has no accessible name",
        "Button 'A long label' is clipped",
        "QLabel 'Ogre' would read a user's text as markup",
    ]
