"""Styles the application with Fusion, a palette and one style sheet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from tablekeep.theme.icons import ICONS
from tablekeep.theme.look import (
    Look,
    blend,
    current_look,
    font,
    font_family,
    load_typeface,
    set_current_look,
)
from tablekeep.theme.tokens import CARD_RADIUS, COLOURS, INKS, RADIUS, TYPEFACES, TypeSize

_CHANGES = count()
_Role = QPalette.ColorRole
_PALETTE = {
    "ground": (_Role.Window, _Role.AlternateBase),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "line": (_Role.Midlight,),
    "outline": (_Role.Mid, _Role.Dark, _Role.Shadow),
    "accent": (_Role.Highlight, _Role.Accent, _Role.Link, _Role.LinkVisited),
    "on_accent": (_Role.HighlightedText, _Role.BrightText),
}
_SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}


class Theme(QObject):
    """Keeps the application's look in step with the user's choice and the system's scheme.

    The style sheet goes on `root`. On the application, it would restyle a part that is still being
    put together each time that the part was put inside another: a third of a screen's time.

    Qt restyles all that is under a sheet, seen or not. So a root that hides much of itself gives
    the `parts` that must follow a change at once, and calls `dress` before it shows any other.
    """

    # A part that is about to exchange its sheet for a newer one.
    redressing = Signal(object)

    def __init__(
        self, root: QWidget | QApplication, parts: Callable[[], Sequence[QWidget]] | None = None
    ) -> None:
        super().__init__(root)
        self._root, self._parts, self._sheet = root, parts, ""
        self._mode, self._chosen = "system", Look()
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def apply(
        self,
        mode: str = "system",
        accent: str = "brand",
        text_scale: float = 1.0,
        typeface: str = "plain",
    ) -> None:
        """Restyles the app. `mode` is "system", "light" or "dark", and `accent` is a tone."""
        self._mode, self._chosen = mode, Look(False, accent, text_scale, typeface)
        # The title bar and the system's own dialogs follow this.
        QApplication.styleHints().setColorScheme(_SCHEMES[mode])
        self._restyle()

    def dress(self, part: QWidget | QApplication) -> None:
        """Gives a part the present style sheet, unless it has it."""
        if (worn := part.styleSheet()) != self._sheet:
            if worn:
                self.redressing.emit(part)
            # Replacing one sheet with another restyles each widget once per ancestor.
            part.setStyleSheet("")
            part.setStyleSheet(self._sheet)

    def _restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self._mode == "system" else self._mode == "dark"
        look = replace(self._chosen, dark=dark)
        if not self._sheet:
            app.setStyle("Fusion")
        elif look == current_look():
            return
        set_current_look(look)
        self._root.setProperty("dark", dark)
        # A look that comes back is new to a hidden part, which may have drawn an icon meanwhile.
        self._sheet = f"{_style_sheet(look)}\n/* {next(_CHANGES)} */"
        app.setFont(font())
        app.setPalette(_palette(look))
        # A style sheet holds on to the font and colours that it finds, so these must arrive first.
        for change in (QEvent.Type.ApplicationFontChange, QEvent.Type.ApplicationPaletteChange):
            app.sendPostedEvents(None, change)
        for part in self._parts() if self._parts else [self._root]:
            self.dress(part)


def _palette(look: Look) -> QPalette:
    palette = QPalette()
    for tone, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, look.colour(tone))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, look.colour("disabled"))
    return palette


def _style_sheet(look: Look) -> str:
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    inks = [*INKS, "accent"]
    values: dict[str, object] = {tone: look.colour(tone).name() for tone in [*COLOURS, "accent"]}
    values |= {f"{tone}_wash": look.wash(tone).name() for tone in inks}
    values |= {size.name.lower(): f"{look.scaled(size)}px" for size in TypeSize}
    values |= {
        "accent_hover": blend(look.colour("accent"), look.colour("text"), 0.2).name(),
        "radius": f"{RADIUS}px",
        "card_radius": f"{CARD_RADIUS}px",
        "line_height": f"{look.scaled(22)}px",
        "tick_box": f"{look.scaled(16)}px",
        # These centre an icon in the folded sidebar.
        "nav_inset": f"{look.scaled(11) - 1}px",
        "nav_focus_inset": f"{look.scaled(11) - 2}px",
        "controls": (ICONS / "controls").as_posix(),
        "scheme": "dark" if look.dark else "light",
    }
    toned = (f'QLabel[tone="{tone}"] {{ color: {values[tone]}; }}' for tone in inks)
    faces = {'QLabel[face="campaign"], QLineEdit[role="title"]': load_typeface(look.typeface)}
    faces |= {f'QWidget[role][face="{name}"]': face for name, face in TYPEFACES.items()}
    faced = (
        f'{selector} {{ font-family: "{family}", "{font_family()}"; font-weight: {weight}; }}'
        for selector, (family, weight) in faces.items()
    )
    return "\n".join([sheet.substitute(values), *toned, *faced])
