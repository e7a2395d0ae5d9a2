"""A change of look reaches what is in sight at once, and a hidden screen before it is shown."""

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QDialog

from support.screens import showing
from tablekeep import widgets as w
from tablekeep.screens.sheet.gear import GearTab
from tablekeep.screens.sheet.pools import PoolsBlock
from tablekeep.shell.preferences import TEXT_SIZE, THEME
from tablekeep.theme import TypeSize, colour
from tablekeep.widgets.tree import descendants
from tablekeep_rules.packs.samples import sample_of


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


def two_campaigns(window):
    campaigns = []
    for game in ("dsas", "deeds"):
        campaign, party, _ = sample_of(game)
        window.workspace.save(campaign, *party)
        campaigns.append(campaign)
    window.workspace.set_campaign(campaigns[0].id)
    return campaigns


def test_a_sheets_hidden_tabs_are_not_restyled_and_come_back_whole(window):
    first, _ = two_campaigns(window)
    page = window.go("characters", first.party[0]).page
    window.prefer(THEME, "light")
    for tab in (1, 0):
        page.tab_bar.setCurrentIndex(tab)
    assert descendants(page, GearTab)
    window.prefer(THEME, "dark")
    assert not descendants(page, GearTab)
    page.tab_bar.setCurrentIndex(1)
    window.prefer(THEME, "light")
    (gear,) = descendants(page, GearTab)
    assert gear.isVisible()
    assert gear.character.id == first.party[0]


@pytest.mark.parametrize("from_screen", ["characters", "dice"])
def test_another_games_campaign_opens_on_its_own_sheet(window, from_screen):
    first, other = two_campaigns(window)
    screen = window.go("characters", first.party[0])
    window.go(from_screen)
    window.workspace.set_campaign(other.id)
    window.go("characters")
    assert screen.page.sheet.source.id in other.party
    assert screen.roster.isHidden()
    assert any(each.isVisible() for each in descendants(screen.page, PoolsBlock))


def test_a_sheet_stays_when_another_games_campaign_has_nobody(window, qtbot):
    first, other = two_campaigns(window)
    window.workspace.save(other.changed(party=()))
    page = window.go("characters", first.party[0]).page
    window.workspace.set_campaign(other.id)
    assert page.sheet.source.id == first.party[0]
    qtbot.waitUntil(lambda: any(each.isVisible() for each in descendants(page, PoolsBlock)))


def test_a_key_finds_the_whole_sheet_of_a_campaign_that_has_just_been_opened(window, qtbot):
    first, other = two_campaigns(window)
    page = window.go("characters", first.party[0]).page
    window.workspace.set_campaign(other.id)
    assert page.sheet.source.id in other.party and page.view.isHidden()
    qtbot.keyClick(window.windowHandle(), Qt.Key.Key_Shift)
    assert page.view.sheet is page.sheet
    assert any(each.isVisible() for each in descendants(page, PoolsBlock))
