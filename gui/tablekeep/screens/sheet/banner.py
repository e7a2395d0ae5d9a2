"""The head of a sheet, in the character's own colours."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.theme import CARD_RADIUS, Space, colour, scaled
from tablekeep.widgets.painting import paint_avatar, paint_bar, paint_rounded
from tablekeep_rules.documents.character import Character
from tablekeep_rules.views.emblems import emblem_of
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.status import EffectChip
from tablekeep_rules.wording import dotted

_PORTRAIT, _HEALTH_WIDTH, _BAR, _HUE_TURN = 58, 190, 8, 48
_LONGEST_PLIGHT = 20


class _Portrait(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.face = ("", b"", "accent", "")
        self.setFixedSize(scaled(_PORTRAIT), scaled(_PORTRAIT))
        self.setAccessibleName("Colour and portrait")
        self.setToolTip(w.tooltip("Change the colour or the portrait"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        w.focus_by_tab_only(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_avatar(painter, self.rect(), *self.face)
            if self.hasFocus():
                pen = QPen(colour("text"), 2)
                paint_rounded(painter, self.rect().adjusted(1, 1, -1, -1), Space.L, edge=pen)


class SheetBanner(QWidget):
    """Shows who the character is, and how hurt."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sheet-banner")
        self._tones: tuple[str, ...] = ("accent",)
        self._health = (0, 0)
        self.portrait, self._name, self._headline = _Portrait(), w.title(), w.elided()
        self._hp, self._most, self._armour = w.title(), w.body(), w.body()
        self._figures = w.panel(w.row(self._hp, self._most, w.STRETCH, self._armour, gap=6))
        self._figures.setMinimumWidth(scaled(_HEALTH_WIDTH))
        self._figures.setContentsMargins(0, 0, 0, scaled(_BAR) + Space.S)
        self.plight = w.button("", kind="danger")
        names = w.column(w.STRETCH, self._name, self._headline, w.STRETCH, gap=0)
        self.buttons = w.row(gap=Space.XS)
        layout = w.row(
            self.portrait, (names, 1), self.buttons, self.plight, self._figures, gap=Space.M
        )
        layout.setContentsMargins(Space.M, Space.S, Space.L, Space.S)
        self.setLayout(layout)

    def show_sheet(self, character: Character, sheet: Sheet, at_zero: list[EffectChip]) -> None:
        who, game, hp = sheet.who, sheet.game, sheet.pools[0]
        face = who.name, portrait_bytes(character.portrait), sheet.tone, emblem_of(who)
        if (looks := (face, tuple(sheet.tones))) != (self.portrait.face, self._tones):
            self.portrait.face, self._tones = looks
            self.update()
        if (health := (hp.current, hp.maximum or 0)) != self._health:
            self._health = health
            self._figures.update()
        w.set_typeface(self._name, game.look.typeface).setText(who.name)
        player = character.player and f"played by {character.player}"
        facts = (f"{name}: {answer}" for name, answer in sheet.details.items())
        self._headline.setText(dotted(sheet.headline, game.short, player, *facts))
        w.set_typeface(self._hp, game.look.typeface).setText(str(hp.current).replace("-", "−"))
        self._most.setText(f"of {hp.maximum} {hp.name}")
        self.plight.set_text(at_zero[0].name[:_LONGEST_PLIGHT] if at_zero else "")
        self.plight.setVisible(bool(at_zero))
        armour = sheet.values.get(game.armor)
        self._armour.setText(f"{armour.spec.brief} {armour.text}" if armour else "")
        self._figures.setHidden(bool(sheet.rulebook.game_pack.obstacle))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = [colour(tone) for tone in self._tones]
        if len(colours) == 1:
            colours.append(_neighbour(colours[0]))
        ground = QLinearGradient(0, 0, self.width(), self.height())
        for nth, each in enumerate(colours):
            ground.setColorAt(nth / (len(colours) - 1), each)
        with QPainter(self) as painter:
            paint_rounded(painter, self.rect(), CARD_RADIUS + 3, QBrush(ground))
            if self._figures.isHidden():
                return
            bar = QRectF(self._figures.geometry())
            bar.setTop(bar.bottom() - scaled(_BAR) - Space.S)
            bar.setHeight(scaled(_BAR))
            for opacity, (filled, most) in ((0.3, (1, 1)), (1, self._health)):
                painter.setOpacity(opacity)
                paint_bar(painter, bar, filled, most, "on_accent", track=False)


def _neighbour(own: QColor) -> QColor:
    """Returns a nearby hue, which the theme keeps as legible as any other tone."""
    hue = (max(own.hslHue(), 0) + _HUE_TURN * (1 if 90 < own.hslHue() < 300 else -1)) % 360
    name = QColor.fromHsl(hue, own.hslSaturation(), own.lightness()).name()
    return colour(f"{name} {name}")
