"""One character's page: its heading, its tabs and the tray that it is played from."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QStackedLayout, QTabBar, QWidget
from shiboken6 import isValid

from tablekeep import widgets as w
from tablekeep.screens.sheet.allow_button import AllowButton
from tablekeep.screens.sheet.block import OpenForm, Personalise, Request
from tablekeep.screens.sheet.own_controls import PortraitButton
from tablekeep.screens.sheet.pools import PoolsBlock
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.screens.sheet.tables import TableGrid
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.screens.sheet.view import SheetView
from tablekeep.theme import Space, scaled
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.tree import descendants
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.engine.commands import End, NextTurn
from tablekeep_rules.engine.creature.written import write_steps
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import plural_of
from tablekeep_rules.views.emblems import emblem_of
from tablekeep_rules.views.lines import HOMEBREW, Doing, in_brief
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit

if TYPE_CHECKING:
    from tablekeep.screens.sheet.fusion import FusionBar
    from tablekeep.screens.sheet.tab import CharacterTab
    from tablekeep.screens.sheet.tray import Tray

# The tabs of the game's templates go after Gear.
_TABS = ("Sheet", "Gear", "Story", "Diary", "Henchmen", "My GM")
_TRAY_BESIDE_FROM, _TRAY_WIDTH, _WIDEST = 1420, 510, 2100
_MOST_PROBLEMS = 3
_QT_UNBOUNDED = 0xFFFFFF
# Each has its request, its icon and its tip.
_TIME_BUTTONS: dict[str, tuple[Request, str, str]] = {
    "Next turn": (NextTurn(), "play", "Effects count down and tick."),
    "End combat": (End(), "flag", "Passing effects end, and uses for each fight return."),
    "Rest": (OpenForm("rest"), "moon", "Sleep until morning. You see what it restores first."),
    "Pass time": (OpenForm("time"), "clock", "Let hours or days go by."),
}


class CharacterPage(w.LivePage):
    """Shows a character as it is saved. Its owner puts buttons in `leading` and `buttons`."""

    build_requested = Signal()
    # The character, or None once it is deleted.
    shown = Signal(object)

    def __init__(self, workspace: Workspace, undoing: SheetUndo) -> None:
        super().__init__()
        self._workspace, self._undoing = workspace, undoing
        self.sheet: Sheet | None = None
        self._id, self.stale = "", False
        self._lit: Lit | None = None
        self._tabs: dict[object, CharacterTab] = {}
        self._written: list[tuple[str, str]] = []
        self._beside = False
        self._tray: Tray | None = None
        self._came_from: QWidget | None = None
        self.view = SheetView(self.ask)
        self._fix = w.button("Open the builder", self.build_requested.emit)
        self._allow = AllowButton(workspace)
        self._problems = w.Banner("", self._allow, self._fix)
        self._above = w.column(self._problems, gap=Space.M)
        self._scroll = w.ScrollPage(self._above, self.view, gap=Space.M, margin=Space.L)
        self._stack = QStackedLayout()
        self._body = w.column((self._stack, 1), gap=0)
        top = w.column(self._build_heading(), self._build_tab_row(), gap=Space.XS)
        top.setContentsMargins(Space.L, Space.M, Space.L, 0)
        self._column = w.column(top, w.divider(), (self._body, 1), gap=0)
        self.setLayout(self._column)
        self._stack.addWidget(self._scroll)
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        self._keys = [
            QShortcut(QKeySequence("A"), self, self._attack),
            QShortcut(QKeySequence("D"), self, self._await_damage),
        ]
        # PySide ignores a `context` that is given beside a callable.
        for key in self._keys:
            key.setContext(within)
        workspace.changed.connect(self._follow)
        workspace.campaign_changed.connect(self.refresh)

    def _build_heading(self) -> QBoxLayout:
        self._avatar, self._name = PortraitButton(self.ask, 52), w.title()
        self._headline = w.elided(tone="muted")
        self.leading, self.buttons = w.row(), w.row(gap=Space.XS + 2)
        self._homebrew = w.Chip(HOMEBREW, "warn")
        names = w.column(self._name, self._headline, gap=0)
        return w.row(self.leading, self._avatar, Space.XS, (names, 1), self._homebrew, self.buttons)

    def _build_tab_row(self) -> QBoxLayout:
        self.tab_bar = QTabBar(expanding=False, usesScrollButtons=False)
        self.tab_bar.setAccessibleName("Parts of the sheet")
        for name in _TABS:
            self.tab_bar.addTab(name)
        self.tab_bar.currentChanged.connect(self._show_tab)
        buttons = (
            w.button(name, partial(self.ask, request), kind="chip", icon=icon, tip=tip)
            for name, (request, icon, tip) in _TIME_BUTTONS.items()
        )
        self._alone = w.panel(w.row(*buttons, gap=Space.XS))
        self._in_fight = w.button("", self._go_to_fight, kind="chip", icon="swords")
        self._fuse = w.button("", lambda: self.fusion.offer_partners(self._fuse), kind="chip")
        return w.row(
            (w.FlowLayout(self.tab_bar, self._fuse, self._alone, self._in_fight, gap=Space.XS), 1)
        )

    @cached_property
    def tray(self) -> Tray:
        from tablekeep.screens.sheet.tray import Tray

        tray = Tray(self._workspace)
        tray.committed.connect(self._landed)
        tray.left.connect(self._take_keyboard_back)
        self._body.addWidget(tray)
        self._tray = tray
        self._place_tray()
        return tray

    @cached_property
    def fusion(self) -> FusionBar:
        from tablekeep.screens.sheet.fusion import FusionBar

        bar = FusionBar(self._workspace)
        bar.stepped.connect(self._undoing.note)
        bar.form_opened.connect(self._show_the_top)
        self._above.addWidget(bar)
        return bar

    def _show_the_top(self) -> None:
        self.tab_bar.setCurrentIndex(0)
        self._scroll.verticalScrollBar().setValue(0)

    def show_character(self, character_id: str) -> None:
        if character_id != self._id:
            w.commit_edits(self)
            self._id, self._lit = character_id, None
            self._scroll.verticalScrollBar().setValue(0)
            self.refresh()

    def refresh(self) -> None:
        self.stale = False
        character = self._workspace.get(Character, self._id)
        if character is None:
            self.sheet = None
        else:
            self._stage: Stage = self._workspace.fights.stage_for(character)
            if isinstance(self._stage, RunningFight):
                self._stage.catch_up()
            fight = self._stage.fight
            self.sheet = Sheet(fight, fight[character.id])
            self._show_heading(character, self.sheet)
            if self.sheet.game.merging or self.sheet.is_fusion or "fusion" in vars(self):
                self.fusion.show_sheet(self.sheet)
            self._show_tab()
            if self._tray or self._beside:
                self.tray.show_sheet(self._stage, self.sheet)
        self.shown.emit(character)

    def ask(self, request: Request) -> None:
        w.commit_edits(self)
        focused = self.window().focusWidget()
        if focused and self.view.isAncestorOf(focused):
            self._came_from = focused
        if self.sheet and isinstance(request, Personalise):
            from tablekeep.screens.sheet.personalise import open_form

            open_form(self._workspace, self.sheet, request, self)
        elif self.sheet:
            if self._tray is None:
                self.tray.show_sheet(self._stage, self.sheet)
            self.tray.ask(request)

    def minimumSizeHint(self) -> QSize:
        """Returns a fixed size, since the tray gives way as the window narrows."""
        return QSize(scaled(400), scaled(300))

    @raises_safely
    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = max(self.width() - scaled(_WIDEST), 0) // 2
        self._column.setContentsMargins(margin, 0, margin, 0)
        beside = self.width() >= scaled(_TRAY_BESIDE_FROM)
        if beside != self._beside:
            self._beside = beside
            self.refresh()
        self._place_tray()

    def _place_tray(self) -> None:
        if tray := self._tray:
            beside, way = self._beside, QBoxLayout.Direction
            self._body.setDirection(way.LeftToRight if beside else way.TopToBottom)
            tray.setMinimumWidth(scaled(_TRAY_WIDTH) if beside else 0)
            tray.setMaximumHeight(_QT_UNBOUNDED if beside else self.height() * 11 // 20)
            tray.stay_open(beside)

    def _show_heading(self, character: Character, sheet: Sheet) -> None:
        self._avatar.show_value(
            sheet.who.name, portrait_bytes(character.portrait), sheet.tone, emblem_of(sheet.who)
        )
        w.set_typeface(self._name, sheet.game.look.typeface).setText(sheet.who.name)
        player = character.player and f"played by {character.player}"
        self._headline.setText(" · ".join(filter(None, (sheet.headline, sheet.game.short, player))))
        self._homebrew.setVisible(bool(sheet.homebrew))
        self._homebrew.setToolTip(w.tooltip("\n".join(sheet.homebrew)))
        self._show_written_tabs(character, sheet)
        self._fuse.setVisible(sheet.can_fuse)
        self._fuse.set_text(sheet.game.merging.verb if sheet.game.merging else "")
        stage = self._stage
        self._alone.setVisible(not isinstance(stage, RunningFight))
        self._in_fight.setVisible(isinstance(stage, RunningFight))
        if isinstance(stage, RunningFight):
            fight = stage.fight
            when = f", round {fight.round}" if fight.round else ""
            turn = ": their turn" if fight.acting == character.id else ""
            self._in_fight.set_text(f"In “{stage.file.name[:24]}”{when}{turn}")

    def _show_written_tabs(self, character: Character, sheet: Sheet) -> None:
        """Gives a tab to each template, unless it has a block that this sheet does not show."""
        shown = {each for block in sheet.blocks for each in block.shows}
        kinds = sheet.game.kinds
        wanted = [
            (step, plural_of(kind, sheet.game))
            for step, kind in write_steps(sheet.game).items()
            if kind in kinds
            and (character.answer(step) or kinds[kind].listed != "apart" or kind in shown)
        ]
        if wanted == self._written:
            return
        bar, first = self.tab_bar, _TABS.index("Story")
        with QSignalBlocker(bar):
            if bar.tabData(bar.currentIndex()):
                bar.setCurrentIndex(0)
            for _ in self._written:
                bar.removeTab(first)
            for step, title in reversed(wanted):
                bar.setTabData(bar.insertTab(first, w.literal(title)), step)
        self._written = wanted

    def _show_tab(self) -> None:
        if (sheet := self.sheet) is None:
            return
        name = self.tab_bar.tabText(self.tab_bar.currentIndex())
        step = self.tab_bar.tabData(self.tab_bar.currentIndex())
        for key in self._keys:
            key.setEnabled(not self.tab_bar.currentIndex())
        if self.tab_bar.currentIndex():
            rulebook = sheet.rulebook
            which = (step, rulebook.standard) if step else name
            if which not in self._tabs:
                self._tabs[which] = _new_tab(name, step, self._workspace, rulebook)
                self._stack.addWidget(self._tabs[which])
            self._tabs[which].show_sheet(sheet)
            self._stack.setCurrentWidget(self._tabs[which])
            return
        self._problems.show_value(in_brief(sheet.problems, _MOST_PROBLEMS))
        self._allow.show_sheet(sheet)
        self._problems.setToolTip(w.tooltip("\n".join(sheet.problems[_MOST_PROBLEMS:])))
        # Without its game a sheet would show numbers that mean nothing.
        for part in (self.view, self._fix):
            part.setHidden(bool(sheet.rulebook.game_pack.obstacle))
        self.view.show_sheet(sheet, self._lit)
        self._stack.setCurrentWidget(self._scroll)

    def _attack(self) -> None:
        if self.sheet and self.sheet.attacks:
            self.ask(Doing("attack", self.sheet.attacks[0].key))

    def _await_damage(self) -> None:
        for pools in descendants(self.view, PoolsBlock):
            if pools.isVisible():
                pools.amount.setFocus()
                self._scroll.ensureWidgetVisible(pools)

    def _follow(self, kind: str, item_id: str) -> None:
        # Another character may be a fusion that this one has just joined or left.
        may_fuse = self.sheet and self.sheet.game.merging
        is_own = kind == "character" and (item_id == self._id or may_fuse)
        if is_own or kind in ("fight", "campaign", *RULES_KINDS):
            self._lit = None
            self.fall_behind()

    def _landed(self, draft: Draft) -> None:
        if isinstance(self._stage, RunningFight):
            self._undoing.note(self._stage)
        if draft.lit:
            self._lit = draft.lit
            self._show_tab()
            QTimer.singleShot(0, self, self._reveal_lit)

    def _reveal_lit(self) -> None:
        for grid in descendants(self.view, TableGrid):
            if grid.table.lit and grid.isVisible():
                self._scroll.ensureWidgetVisible(grid, 0, Space.L)

    def _take_keyboard_back(self) -> None:
        came_from = self._came_from
        usable = came_from is not None and isValid(came_from) and came_from.isVisible()
        (came_from if came_from and usable else self.tab_bar).setFocus()

    def _go_to_fight(self) -> None:
        if isinstance(self._stage, RunningFight):
            self._workspace.navigate.emit("fight", self._stage.id)


def _new_tab(name: str, step: str | None, workspace: Workspace, rulebook: Rulebook) -> CharacterTab:
    """Builds a tab. They are imported here since the first sheet is shown without them."""
    from tablekeep.screens.sheet import diary, gear, henchmen, my_gm, story, written

    if step:
        return written.WrittenTab(workspace, step, rulebook)
    kinds = (gear.GearTab, story.StoryTab, diary.DiaryTab, henchmen.HenchmenTab, my_gm.MyGmTab)
    return kinds[_TABS.index(name) - 1](workspace)
