"""Paints the players' screen. It is laid out for 1280×720 and magnified to fill the window."""

from math import ceil

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QLinearGradient, QPainter, QPen

from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.theme import CARD_RADIUS, colour, display_font, font, paint_icon, wash
from tablekeep.widgets.painting import CENTRE, LEFT, RIGHT, paint_avatar, paint_bar, paint_die
from tablekeep.workspace.handout import Handout
from tablekeep_rules.views.players import PlayerHeading, PublicFight, PublicRoll, PublicRow

WIDTH, HEIGHT = 1280, 720
_MARGIN, _TOP, _GAP = 32, 92, 6
_TALLEST_ROW, _MOST_IN_A_COLUMN, _MOST_DICE = 84, 14, 4
# The most rows for each number of columns, and the share of the width that they then take.
_COLUMNS = ((10, 0.42), (20, 0.57), (3 * _MOST_IN_A_COLUMN, 0.7))
_DIE_LABEL = 22
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class PlayerPainter:
    """This paints one frame: the turn and the last roll on the left, the order on the right."""

    def __init__(self, painter: QPainter, fight: PublicFight) -> None:
        self._painter, self._fight, self._accent = painter, fight, fight.look.tone

    def paint(self, size: QSize, title: str, handout: Handout) -> None:
        painter, fight = self._painter, self._fight
        glow = QLinearGradient(0, 0, 0, size.height())
        glow.setColorAt(0, wash(self._accent))
        glow.setColorAt(1, colour("sidebar"))
        painter.fillRect(0, 0, size.width(), size.height(), glow)
        zoom = min(size.width() / WIDTH, size.height() / HEIGHT)
        painter.scale(zoom, zoom)
        hints = QPainter.RenderHint
        painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
        width, height = size.width() / zoom - 2 * _MARGIN, size.height() / zoom
        body = QRectF(_MARGIN, _TOP, width, height - _TOP - _MARGIN + _GAP)
        clock = f"Round {fight.round}" * bool(fight.round)
        if handout.text or handout.picture:
            title = f"Now: {fight.acting.name}" if fight.acting else title
            self._handout(body, handout)
        else:
            self._turn(self._order(body))
        top = QRectF(_MARGIN, 20, width, 56)
        top.setRight(top.right() - self._line(top, clock, 32, self._accent, RIGHT, display=True))
        self._line(top, title, 32, display=True)

    def _handout(self, area: QRectF, handout: Handout) -> None:
        if picture := handout.picture:
            room = area.adjusted(0, 0, 0, -area.height() / 5 * bool(handout.text))
            fitted = QSizeF(picture.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            frame = QRectF(room.topLeft(), fitted)
            frame.moveCenter(room.center())
            self._painter.drawImage(frame, picture)
            area.setTop(room.bottom() + _GAP)
        self._paragraph(area, handout.text, 56, align=CENTRE)

    def _turn(self, area: QRectF) -> None:
        """Paints who acts and who is next, above the last roll. Neither moves for the other."""
        fight, narrow = self._fight, area.width() < 560
        if (acting := fight.acting) is None:
            self._paragraph(area, "At ease", 56, "muted", CENTRE, display=True)
            return
        side, top = 130 if narrow else 190, area.center().y() - (298 if narrow else 240)
        self._avatar(QRectF(area.left(), top + (0 if narrow else 20), side, side), acting)
        words = QRectF(area.left(), top, area.width(), 170 if narrow else 230)
        words.translate(0, side + 12) if narrow else words.setLeft(area.left() + side + 28)
        self._line(QRectF(words.topLeft(), QSizeF(words.width(), 30)), "NOW", 22, "muted")
        self._paragraph(words.adjusted(0, 30, 0, -42), acting.name, 64, display=True)
        if fight.next_up:
            below = words.adjusted(0, words.height() - 42, 0, 0)
            self._line(below, f"Next: {fight.next_up.name}", 30, "muted")
        if fight.roll:
            self._roll(QRectF(area.left(), words.bottom() + 20, area.width(), 236), fight.roll)

    def _roll(self, area: QRectF, roll: PublicRoll) -> None:
        self._card(area)
        inner = area.adjusted(22, 14, -22, -14)
        side = min(84, inner.width() / _MOST_DICE)
        shown = roll.dice[:_MOST_DICE]
        # A label may be wider than its die.
        cell = min(1.5 * side, inner.width() / max(len(shown), 1))
        for place, die in enumerate(shown):
            left = inner.left() + place * cell
            box = QRectF(left + (cell - side + 6) / 2, inner.top(), side - 6, side - 6)
            paint_die(self._painter, box, die.sides, str(die.shown), self._accent)
            under = QRectF(left, box.bottom(), cell, _DIE_LABEL)
            self._line(under, die.label, 16, "muted", CENTRE)
        inner.setTop(inner.top() + (side + _DIE_LABEL - 6) * bool(roll.dice))
        tone = self._accent if roll.tone == "accent" else roll.tone
        self._paragraph(inner.adjusted(0, 0, 0, -58), roll.headline, 56, tone, display=True)
        self._paragraph(inner.adjusted(0, inner.height() - 58, 0, 0), roll.caption, 26)

    def _order(self, body: QRectF) -> QRectF:
        """Paints the rows in as few columns as hold them, and returns the room that is left."""
        rows: list[PublicRow | PlayerHeading] = [e._replace(player="") for e in self._fight.rows]
        if not rows:
            return body
        rows = self._fight.grouped_rows() if len(rows) > _COLUMNS[0][0] else rows
        most = _COLUMNS[-1][0]
        if len(rows) > most:
            acting = (at for at, e in enumerate(rows) if isinstance(e, PublicRow) and e.acting)
            first = next(acting, 0) // most * most
            note = QRectF(body.left(), body.bottom() - 4, body.width(), 26)
            self._line(note, f"and {len(rows) - most} more", 18, "muted", RIGHT)
            rows = (rows * 2)[first : first + most]
        columns = next(n for n, (fits, _) in enumerate(_COLUMNS, 1) if len(rows) <= fits)
        down, width = ceil(len(rows) / columns), body.width() * _COLUMNS[columns - 1][1] / columns
        # Columns grow, where they can, until no player's characters are split between two.
        under = [isinstance(each, PublicRow) and bool(each.player) for each in rows]
        down = next((n for n in range(down, _MOST_IN_A_COLUMN + 1) if not any(under[n::n])), down)
        columns = ceil(len(rows) / down)
        height = min(body.height() / down, _TALLEST_ROW, width / 5.4)
        left, top = body.right() - width * columns, body.center().y() - height * down / 2
        for place, row in enumerate(rows):
            cell = QRectF(left + place // down * width, top + place % down * height, width, height)
            if isinstance(row, PlayerHeading):
                cell.adjust(3 * _GAP, height / 4, -_GAP, 0)
                taken = self._line(cell, row.standing, 20, "muted", RIGHT)
                self._line(cell.adjusted(0, 0, -taken, 0), row.name, 24, self._accent, display=True)
            else:
                self._row(cell.adjusted(_GAP * (3 if row.player else 1), 0, 0, -height / 12), row)
        return QRectF(body.left(), body.top(), left - body.left() - 24, body.height())

    def _row(self, area: QRectF, row: PublicRow) -> None:
        self._card(area, lit=row.acting)
        height, inset = area.height(), area.height() / 8
        side, large, small = height - 2 * inset, max(height * 0.36, 19), max(height * 0.26, 15)
        self._avatar(QRectF(area.left() + inset, area.top() + inset, side, side), row)
        upper = area.adjusted(height + 2, 0, -inset - 4, 0)
        lower = upper.adjusted(0, height * 0.52, 0, -height * 0.06)
        if row.hp or row.effects:
            upper.setHeight(height * 0.62)
        taken = self._line(upper, row.health, large * 0.88, row.health_tone, RIGHT)
        tone = "muted" if row.down else row.tone or "text"
        self._line(upper.adjusted(0, 0, -taken, 0), row.name, large, tone, bold=True)
        if not row.down:
            taken = self._line(lower, row.points, small, self._accent, RIGHT, bold=True)
            lower.setRight(lower.right() - taken)
        for emblem, name in row.effects:
            if emblem and lower.width() > small:
                mark = QRectF(lower.left(), lower.center().y() - small / 2, small, small)
                paint_icon(self._painter, mark, emblem, "warn")
                lower.setLeft(mark.right() + 3)
            taken = self._line(lower, name, small, "warn", cut=Qt.TextElideMode.ElideRight)
            lower.setLeft(lower.left() + taken)
        if row.hp and lower.width() > height / 2:
            rim = (lower.height() - height / 10) / 2
            bar = lower.adjusted(0, rim, 0, -rim)
            paint_bar(self._painter, bar, row.hp.current, row.hp.maximum or 0)

    def _avatar(self, area: QRectF, row: PublicRow) -> None:
        tone = "muted" if row.down else (row.tone or self._accent) if row.in_party else "danger"
        paint_avatar(self._painter, area, row.name, portrait_bytes(row.portrait), tone, row.emblem)

    def _card(self, area: QRectF, *, lit: bool = False) -> None:
        self._painter.setPen(QPen(colour(self._accent if lit else "line"), 3 if lit else 1))
        self._painter.setBrush(wash(self._accent) if lit else colour("card"))
        self._painter.drawRoundedRect(area, CARD_RADIUS, CARD_RADIUS)

    def _pen(self, size: float, tone: str, *, bold: bool = False, display: bool = False) -> None:
        lettering = display_font(typeface=self._fight.look.typeface) if display else font(bold=bold)
        lettering.setPixelSize(round(size))
        self._painter.setFont(lettering)
        self._painter.setPen(colour(tone))

    def _line(
        self,
        area: QRectF,
        text: str,
        size: float,
        tone: str = "text",
        align: Qt.AlignmentFlag = LEFT,
        # The middle goes, since a copy's letter is at the end of its name.
        cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
        **style: bool,
    ) -> float:
        """Paints one line, shortened to fit, and returns the width that it and a gap take."""
        if not text or area.width() <= 0:
            return 0
        self._pen(size, tone, **style)
        metrics = self._painter.fontMetrics()
        shown = metrics.elidedText(text, cut, int(area.width()))
        flags = align | _MIDDLE | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
        self._painter.drawText(area, flags, shown)
        return metrics.horizontalAdvance(shown) + size / 2

    def _paragraph(
        self,
        area: QRectF,
        text: str,
        size: float,
        tone: str = "text",
        align: Qt.AlignmentFlag = LEFT,
        **style: bool,
    ) -> None:
        """Paints wrapped text as large as fits, up to `size`."""
        flags = align | _MIDDLE | Qt.TextFlag.TextWordWrap
        while True:
            self._pen(size, tone, **style)
            needed = self._painter.boundingRect(area, flags, text)
            if size < 12 or (needed.width() <= area.width() and needed.height() <= area.height()):
                break
            size *= 0.9
        self._painter.drawText(area, flags, text)
