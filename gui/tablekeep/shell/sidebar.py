"""The sidebar, with the campaign switcher and a link to each screen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from tablekeep.shell.commands import MenuCommand
from tablekeep.shell.screen import NEW
from tablekeep.shell.screens import ScreenEntry
from tablekeep.theme import Space, TypeSize, colour, paint_icon, scaled
from tablekeep.widgets import (
    STRETCH,
    Button,
    add,
    column,
    icon_button,
    literal,
    painting,
    panel,
    row,
)
from tablekeep.widgets.text import tooltip
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign

_WIDTH, _FOLDED_WIDTH = 196, 40


class CampaignSwitcher(QPushButton):
    """A button that names the open campaign, and drops a menu of the others."""

    def __init__(self, workspace: Workspace, *, can_create: bool) -> None:
        super().__init__()
        self._workspace, self._can_create = workspace, can_create
        self.setObjectName("switcher")
        self.setAccessibleName("Switch campaign")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._list_campaigns)
        self.setMenu(self.choices)
        workspace.campaign_changed.connect(self._show_campaign)
        self._show_campaign()

    def sizeHint(self) -> QSize:
        return QSize(scaled(_FOLDED_WIDTH), scaled(54))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset, arrow = scaled(10), scaled(16)
        room = self.rect().adjusted(inset, Space.S, -Space.S, -Space.S)
        name, detail = room.adjusted(0, 0, 0, -arrow), QRect(room)
        detail.setTop(name.bottom())
        chevron = QRect(detail.right() - arrow, detail.top(), arrow, arrow)
        fits = painting.text_width(self._name, bold=True) <= name.width()
        with QPainter(self) as painter:
            painting.paint_card(
                painter, self.rect(), hovered=self.underMouse(), focused=self.hasFocus()
            )
            if self.width() < 2 * scaled(_FOLDED_WIDTH):
                emblem = QRect((self.width() - scaled(20)) // 2, inset, scaled(20), scaled(20))
                paint_icon(painter, emblem, self._icon, "accent")
                chevron.moveLeft((self.width() - arrow) // 2)
                paint_icon(painter, chevron, "down")
                return
            size = TypeSize.BODY if fits else TypeSize.SMALL
            painting.paint_text(painter, name, self._name, size=size, bold=True)
            painting.paint_text(painter, detail, self._detail, "muted", size=TypeSize.SMALL)
            paint_icon(painter, chevron, "down")

    def _show_campaign(self) -> None:
        campaign = self._workspace.campaign
        self._name = _name_of(campaign)
        self._detail = f"Day {campaign.day}" if campaign else "All games"
        self._icon = self._workspace.games[campaign.system].look.icon if campaign else "folder"
        self.setAccessibleDescription(self._name)
        self.setToolTip(tooltip("Switch campaign", self._name))
        self.update()

    def _list_campaigns(self) -> None:
        self.choices.clear()
        self.choices.setMinimumWidth(self.width())
        for campaign in (*self._workspace.documents(Campaign), None):
            action = self.choices.addAction(literal(_name_of(campaign)))
            action.setCheckable(True)
            action.setChecked(campaign == self._workspace.campaign)
            campaign_id = campaign.id if campaign else None
            action.triggered.connect(partial(self._workspace.set_campaign, campaign_id))
        if self._can_create:
            self.choices.addSeparator()
            create = self.choices.addAction("New campaign…")
            create.triggered.connect(lambda: self._workspace.navigate.emit("campaign", NEW))


def _name_of(campaign: Campaign | None) -> str:
    return (campaign.name or "Unnamed campaign") if campaign else "No campaign"


class _Link(Button):
    def __init__(self, title: str, icon: str, keys: str, *, show_keys: bool = False) -> None:
        super().__init__(f" {title}", "nav", icon, tip=f"{title} ({keys})")
        self._keys = keys if show_keys else ""
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def fold(self, folded: bool) -> None:
        title = self.accessibleName()
        self.set_text("" if folded else f" {title}")
        self.setAccessibleName(title)

    def nextCheckState(self) -> None:
        """Does nothing, since a link is marked by arriving at its screen and not by the click."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.text():
            return
        area = self.rect().adjusted(0, 0, -Space.M, 0)
        with QPainter(self) as painter:
            painting.paint_text(
                painter, area, self._keys, "muted", size=TypeSize.SMALL, align=painting.RIGHT
            )


class _Heading(QWidget):
    """Names a group of links. In a folded sidebar or a short window it is only a line."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title.upper()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return QSize(0, scaled(30))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(Space.M, 0, -Space.M, 0)
        with QPainter(self) as painter:
            if self.width() < 2 * scaled(_FOLDED_WIDTH) or self.height() < scaled(22):
                painter.fillRect(area.x(), area.center().y(), area.width(), 1, colour("outline"))
            else:
                area.setTop(Space.S)
                painting.paint_text(
                    painter, area, self._title, "muted", size=TypeSize.SMALL, bold=True
                )


class Sidebar(QFrame):
    """The column at the window's left, whose buttons each ask for a command."""

    # A command's id.
    asked = Signal(str)

    def __init__(
        self,
        workspace: Workspace,
        screens: Sequence[ScreenEntry],
        commands: Mapping[str, MenuCommand],
    ) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        can_create = any(screen.id == "campaign" for screen in screens)
        self.switcher = CampaignSwitcher(workspace, can_create=can_create)
        self.links: dict[str, Button] = {}
        self.folded = False
        self._foldable: list[_Link] = []
        layout = column(self.switcher, Space.XS, gap=0, margin=Space.S)
        if search := commands.get("search"):
            link = _Link("Search", "search", search.shortcut_text, show_keys=True)
            link.clicked.connect(partial(self._ask, search.id))
            add(layout, link)
            self._foldable.append(link)
        for screen in screens:
            if screen.heading:
                add(layout, _Heading(screen.heading))
            command = commands[f"go-{screen.id}"]
            link = self.links[screen.id] = _Link(screen.title, screen.icon, command.shortcut_text)
            link.setCheckable(True)
            link.clicked.connect(partial(self._ask, command.id))
            add(layout, link)
            self._foldable.append(link)
        footer = row(gap=0)
        for icon, name in (("settings", "preferences"), ("moon", "theme"), ("help", "help")):
            title = commands[name].title.rstrip("…")
            tool = icon_button(icon, title, partial(self._ask, name))
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            add(footer, tool)
        add(footer, STRETCH)
        self._footer = panel(footer)
        # In a short window, the headings would otherwise grow into its room and move the links.
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        policy.setRetainSizeWhenHidden(True)
        self._footer.setSizePolicy(policy)
        add(layout, STRETCH, self._footer)
        self.setLayout(layout)

    def sizeHint(self) -> QSize:
        width = scaled(_FOLDED_WIDTH) + 2 * Space.S + 2 if self.folded else scaled(_WIDTH)
        return QSize(width, super().sizeHint().height())

    def fold(self, folded: bool) -> None:
        """Shows the links as icons alone, or in full. Each icon stays where it was."""
        if folded != self.folded:
            self.folded = folded
            for link in self._foldable:
                link.fold(folded)
            self._footer.setVisible(not folded)
            self.updateGeometry()

    def mark(self, screen_id: str) -> None:
        for each, link in self.links.items():
            link.setChecked(each == screen_id)

    def _ask(self, command_id: str) -> None:
        self.asked.emit(command_id)
