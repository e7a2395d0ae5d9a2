"""One character's page: its heading, its tabs and the tray that it is played from."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QStackedLayout, QTabBar, QWidget
from shiboken6 import isValid

from tablekeep import widgets as w
from tablekeep.screens.dice_tray.favourites import Favourites
from tablekeep.screens.sheet.allow_button import AllowButton
from tablekeep.screens.sheet.attacked import AttackedBlock
from tablekeep.screens.sheet.banner import SheetBanner
from tablekeep.screens.sheet.block import Personalise, Request
from tablekeep.screens.sheet.pack_button import PackButton
from tablekeep.screens.sheet.pools import PoolsBlock
from tablekeep.screens.sheet.tonight import Tonight
from tablekeep.screens.sheet.tray import Tray
from tablekeep.screens.sheet.turn_bar import TurnBar
from tablekeep.screens.sheet.undoing import SheetUndo
from tablekeep.screens.sheet.view import SheetView
from tablekeep.theme import Space, scaled
from tablekeep.widgets.layouts import discard
from tablekeep.widgets.overrides import raises_safely
from tablekeep.widgets.tree import descendants
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands import AddEffect, Hurt, Restore
from tablekeep_rules.engine.creature.written import write_steps
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import plural_of_kind
from tablekeep_rules.views.at_the_table import plight_of
from tablekeep_rules.views.lines import HOMEBREW, Doing, in_brief
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit

if TYPE_CHECKING:
    from tablekeep.screens.sheet.fusion import FusionBar
    from tablekeep.screens.sheet.tab import CharacterTab
    from tablekeep.workspace.rolls import Favourite

# The tabs of the game's templates go after Gear.
_TABS = ("Sheet", "Gear", "Story", "Diary", "Henchmen", "My GM")
_NARROWEST_TRAY, _WIDEST_TRAY, _WIDEST = 290, 420, 2100
_MOST_PROBLEMS = 3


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
        self._own_changed = self._blocks_wait = False
        # The campaign that was open when the page was last drawn.
        self._campaign: Campaign | None = None
        self._lit: Lit | None = None
        self._tabs: dict[object, CharacterTab] = {}
        self._written: list[tuple[str, str]] = []
        self._came_from: QWidget | None = None
        self.view = SheetView(self.ask)
        self._fix = w.button("Open the builder", self.build_requested.emit)
        self._allow, self._switch_on = AllowButton(workspace), PackButton(workspace)
        self._problems = w.Banner("", self._switch_on, self._allow, self._fix)
        self._chances = w.row()
        self._plight = w.Banner("", self._chances, tone="danger")
        self._plight.hide()
        self._above = w.column(self._plight, self._problems, gap=Space.M)
        self.banner, self._turns = SheetBanner(), TurnBar(self.ask)
        self.banner.portrait.clicked.connect(lambda: self.ask(Personalise("look")))
        self.banner.plight.clicked.connect(self._show_the_top)
        self._fuse = w.button("", lambda: self.fusion.offer_partners(self._fuse), kind="chip")
        self._turns.buttons.addWidget(self._fuse)
        self._turns.fight_requested.connect(self._go_to_fight)
        self.tray = Tray(workspace, undoing)
        self.tray.committed.connect(self._landed)
        self.tray.left.connect(self._take_keyboard_back)
        self.tonight = Tonight(workspace)
        self._favourites = Favourites(
            workspace.rolls, self._roll_favourite, str, self.tray.real_dice
        )
        # Without a layout around it, the page would not count Tonight's least height.
        w.add(self.tray.below, self._favourites, (w.column(self.tonight), 1))
        self._scroll = w.ScrollPage(self._above, self.view, gap=Space.M, margin=0)
        self._scroll.body.setContentsMargins(0, 0, Space.XS, 0)
        table = w.row((w.column(self._turns, (self._scroll, 1)), 1), self.tray)
        table.setContentsMargins(Space.M, Space.S, Space.M, Space.S)
        self._table, self._stack = w.panel(table), QStackedLayout()
        top = w.column(self.banner, self._build_tab_row(), gap=Space.XS)
        top.setContentsMargins(Space.M, Space.S, Space.M, 0)
        self._column = w.column(top, w.divider(), (self._stack, 1), gap=0)
        self.setLayout(self._column)
        self._stack.addWidget(self._table)
        keys = {"A": self._attack, "D": self._await_damage, "H": self._await_attack}
        every = {**keys, "N": self._turns.step, **self.tray.keys()}
        self._keys = [w.shortcut_within(self, key, act) for key, act in every.items()]
        workspace.changed.connect(self._follow)
        workspace.kind_changed.connect(self._follow_kind)
        workspace.campaign_changed.connect(self._follow_campaign)

    def _build_tab_row(self) -> QBoxLayout:
        self.tab_bar = QTabBar(expanding=False, usesScrollButtons=True)
        self.tab_bar.setAccessibleName("Parts of the sheet")
        for name in _TABS:
            self.tab_bar.addTab(name)
        self.tab_bar.currentChanged.connect(self._show_tab)
        self.leading, self.buttons = w.row(), w.row(gap=Space.XS)
        self._homebrew = w.Chip(HOMEBREW, "warn")
        return w.row(self.leading, self.tab_bar, w.STRETCH, self._homebrew, self.buttons)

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

    def show_character(self, character_id: str, *, blocks_wait: bool = False) -> None:
        """Shows a character. With `blocks_wait`, its blocks are left to `blocks_in_parts`."""
        if character_id != self._id:
            w.leave_item(self)
            self._id, self._lit, self._blocks_wait = character_id, None, blocks_wait
            self._scroll.verticalScrollBar().setValue(0)
            self.tonight.show_character(character_id)
            self._favourites.show_character(character_id)
            self.refresh()

    def blocks_in_parts(self) -> Iterator[None]:
        """Builds the blocks out of sight, and then shows them."""
        yield
        if self._blocks_wait:
            self.view.show_sheet(self.sheet, self._lit)
        yield
        if self._blocks_wait:
            self._blocks_wait = False
            self._show_tab()

    def refresh(self) -> None:
        self.stale, self._campaign = False, self._workspace.campaign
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
            self.tray.show_sheet(self._stage, self.sheet)
        self.shown.emit(character)

    def drop_spare_parts(self) -> None:
        """Discards the tabs and the games' blocks that are not on show."""
        self.view.keep_only(self.sheet.source.system if self.sheet else "")
        for which, tab in list(self._tabs.items()):
            if tab is not self._stack.currentWidget():
                discard(self._tabs.pop(which))

    def ask(self, request: Request) -> None:
        w.commit_edits(self)
        if self.sheet and isinstance(request, Personalise):
            from tablekeep.screens.sheet.personalise import open_form

            open_form(self._workspace, self.sheet, request, self)
        elif self.sheet:
            self._make_way(request)
            self.tray.ask(request)

    def _make_way(self, request: Request | Favourite) -> None:
        """Notes where the keyboard is to go back to, or else hands it to the tray."""
        focused = self.window().focusWidget()
        self._came_from = focused if focused and self.view.isAncestorOf(focused) else None
        # The keys for a roll must reach the page, and a box would take them as text.
        if isinstance(focused, QLineEdit) and not isinstance(request, Hurt | Restore):
            self._came_from = None
        if self._came_from is None:
            self.tray.setFocus()

    def _ask_on_the_sheet(self, request: Request) -> None:
        self.tab_bar.setCurrentIndex(0)
        self.ask(request)

    def _roll_favourite(self, favourite: Favourite) -> None:
        self._make_way(favourite)
        self.tray.play_favourite(favourite)

    def minimumSizeHint(self) -> QSize:
        """Returns a fixed size, since the sheet's columns give way as the window narrows."""
        return QSize(scaled(400), scaled(300))

    @raises_safely
    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = max(self.width() - scaled(_WIDEST), 0) // 2
        self._column.setContentsMargins(margin, 0, margin, 0)
        share = max(self.width() * 27 // 100, scaled(_NARROWEST_TRAY))
        self.tray.setFixedWidth(min(share, scaled(_WIDEST_TRAY)))

    def _show_heading(self, character: Character, sheet: Sheet) -> None:
        plight = plight_of(sheet)
        self.banner.show_sheet(character, sheet, plight.conditions)
        self._plight.show_value(plight.advice)
        w.clear(self._chances)
        for name, key in plight.chances.items():
            w.add(self._chances, w.button(name, partial(self.ask, Doing("action", key))))
        for name, key in plight.remedies.items():
            give = partial(self.ask, AddEffect((character.id,), Effect(key)))
            w.add(self._chances, w.button(f"Mark as {name}", give))
        self._homebrew.setVisible(bool(sheet.homebrew))
        self._homebrew.setToolTip(w.tooltip("\n".join(sheet.homebrew)))
        self._show_written_tabs(character, sheet)
        self._fuse.setVisible(sheet.can_fuse)
        self._fuse.set_text(sheet.game.merging.verb if sheet.game.merging else "")
        self._turns.show_stage(self._stage, character.id)

    def _show_written_tabs(self, character: Character, sheet: Sheet) -> None:
        """Gives a tab to each template, unless it has a block that this sheet does not show."""
        shown = {each for block in sheet.blocks for each in block.shows}
        kinds = sheet.game.kinds
        wanted = [
            (step, plural_of_kind(kind, sheet.game))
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
                self._tabs[which].asked.connect(self._ask_on_the_sheet)
                self._stack.addWidget(self._tabs[which])
            self._tabs[which].show_sheet(sheet)
            self._stack.setCurrentWidget(self._tabs[which])
            return
        self._problems.show_value(in_brief(sheet.problems, _MOST_PROBLEMS))
        self._allow.show_sheet(sheet)
        self._switch_on.show_sheet(sheet)
        self._problems.setToolTip(w.tooltip("\n".join(sheet.problems[_MOST_PROBLEMS:])))
        # Without its game a sheet would show numbers that mean nothing.
        lacks_game = bool(sheet.rulebook.game_pack.obstacle)
        self._fix.setHidden(lacks_game)
        self.view.setHidden(lacks_game or self._blocks_wait)
        if not self._blocks_wait:
            self.view.show_sheet(sheet, self._lit)
        self._stack.setCurrentWidget(self._table)

    def _attack(self) -> None:
        if self.sheet and self.sheet.attacks:
            self.ask(Doing("attack", self.sheet.attacks[0].key))

    def _await_damage(self) -> None:
        for pools in descendants(self.view, PoolsBlock):
            if pools.isVisible():
                pools.amount.setFocus()
                self._scroll.ensureWidgetVisible(pools)

    def _await_attack(self) -> None:
        for block in descendants(self.view, AttackedBlock):
            if block.isVisible():
                block.take_keyboard()
                self._scroll.ensureWidgetVisible(block)

    def _follow(self, kind: str, item_id: str) -> None:
        self._own_changed |= kind == "character" and item_id == self._id

    def _follow_kind(self, kind: str) -> None:
        # Another character may be a fusion that this one has just joined or left.
        may_fuse = self.sheet and self.sheet.game.merging
        is_own = kind == "character" and (self._own_changed or may_fuse)
        self._own_changed &= kind != "character"
        if is_own or kind in ("fight", "campaign", *RULES_KINDS):
            self._lit = None
            self.fall_behind()

    def _follow_campaign(self) -> None:
        if self._workspace.campaign is not self._campaign:
            self.fall_behind()

    def _landed(self, draft: Draft) -> None:
        if draft.lit:
            self._lit = draft.lit
            self._show_tab()

    def _take_keyboard_back(self) -> None:
        came_from = self._came_from
        usable = came_from is not None and isValid(came_from) and came_from.isVisible()
        (came_from if came_from and usable else self.tray).setFocus()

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
