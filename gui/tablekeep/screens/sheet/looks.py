"""Chooses a character's portrait and colour."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from tablekeep import widgets as w
from tablekeep.screens.sheet.cropping import CropDialog
from tablekeep.screens.sheet.portraits import as_portrait, picture_in, portrait_bytes
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, colour, paint_icon, scaled
from tablekeep.widgets.file_dialogs import PHOTOS, file_to_open
from tablekeep.workspace import Workspace
from tablekeep_rules.views.emblems import emblem_of

_COLOURS = {
    "Red": "#d92d3a",
    "Orange": "#e8630a",
    "Gold": "#c9a000",
    "Green": "#2f9e44",
    "Teal": "#0c96a8",
    "Blue": "#2f6fed",
    "Violet": "#8a4fe0",
    "Pink": "#e0409a",
}


class _Swatch(QAbstractButton):
    """Shows a colour as the sheet would, with a tick if it is the one in use."""

    def __init__(self, name: str, code: str) -> None:
        super().__init__()
        self.code = code
        self.setCheckable(True)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(scaled(28), scaled(28))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour("text"), 2) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(colour(f"{self.code} {self.code}"))
            painter.drawEllipse(self.rect().adjusted(2, 2, -2, -2))
            if self.isChecked():
                paint_icon(painter, self.rect().adjusted(6, 6, -6, -6), "check", "on_accent")


class PortraitAndColour(CharacterTab):
    """Shows the portrait beside its buttons and a row of colours."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._portrait = w.Avatar(side=116)
        self._crop = w.button("Crop…", self._crop_again)
        self._remove = w.button("Remove", partial(self._set_portrait, ""), kind="quiet")
        self._remove.setAccessibleName("Remove portrait")
        choose = w.button("Choose portrait…", self._choose_portrait, icon="person")
        self._swatches = [_Swatch(*each) for each in _COLOURS.items()]
        for swatch in self._swatches:
            swatch.clicked.connect(partial(self._toggle_colour, swatch.code))
        self._typed = w.TextField("Colour", placeholder="Or type one: coral, #7fd1e0")
        self._typed.committed.connect(self._type_colour)
        choices = w.column(
            w.FlowLayout(choose, self._crop, self._remove),
            w.FlowLayout(*self._swatches, gap=2),
            self._typed,
        )
        self.setLayout(w.row(self._portrait, (choices, 1), gap=Space.M))

    def refresh(self) -> None:
        character, sheet = self.character, self.sheet
        picture = portrait_bytes(character.portrait)
        self._portrait.show_value(character.name, picture, sheet.tone, emblem_of(sheet.who))
        self._portrait.setAccessibleName("Portrait")
        self._crop.setVisible(bool(picture))
        self._remove.setVisible(bool(character.portrait))
        code = "".join(character.colours[:1])
        for swatch in self._swatches:
            swatch.setChecked(swatch.code == code)
        if not code or _code_of(self._typed.text()) != code:
            self._typed.show_value("" if code in _COLOURS.values() else code)

    def _toggle_colour(self, code: str) -> None:
        self._set_colour("" if self.character.colours[:1] == (code,) else code)

    def _type_colour(self, text: str) -> None:
        if (code := _code_of(text)) or not text.strip():
            self._set_colour(code)
        else:
            w.refuse(self._typed, "Type a colour’s name, such as coral, or its code: #7fd1e0.")

    def _set_colour(self, code: str) -> None:
        self.edit(
            f"Change {self.character.shown_name}’s colour",
            lambda who: who.changed(colours=(code, *who.colours[1:]) if code else ()),
            "colours",
        )

    def _set_portrait(self, portrait: str) -> None:
        self.edit("Change the portrait", lambda who: who.changed(portrait=portrait))

    def _choose_portrait(self) -> None:
        if path := file_to_open(self, "Choose a portrait", PHOTOS):
            self._offer_crop(picture_in(path))

    def _crop_again(self) -> None:
        picture = QImage.fromData(portrait_bytes(self.character.portrait))
        if not picture.isNull():
            self._offer_crop(picture)

    def _offer_crop(self, picture: QImage) -> None:
        dialog = CropDialog(self, picture)
        w.open_once(dialog, lambda: self._set_portrait(as_portrait(dialog.cropped())))


def _code_of(text: str) -> str:
    """Returns a typed colour as #rrggbb, or "" if it is none."""
    typed = QColor.fromString(text.replace(" ", ""))
    return typed.name() if typed.isValid() and typed.alpha() == 255 else ""
