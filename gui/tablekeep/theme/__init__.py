"""The look of the whole app: colours, spacing, type and icons, each defined once."""

from importlib import import_module
from typing import TYPE_CHECKING

from tablekeep.theme.look import Look, colour, current_look, font, font_family, scaled, wash
from tablekeep.theme.tokens import CARD_RADIUS, RADIUS, Space, TypeSize

if TYPE_CHECKING:
    from tablekeep.theme.icons import app_icon, icon, paint_icon
    from tablekeep.theme.style import Theme
else:
    # These load Qt's widgets, which a PDF from the command line does without.
    _LATE = {"app_icon": "icons", "icon": "icons", "paint_icon": "icons", "Theme": "style"}

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)


__all__ = [
    "CARD_RADIUS",
    "RADIUS",
    "Look",
    "Space",
    "Theme",
    "TypeSize",
    "app_icon",
    "colour",
    "current_look",
    "font",
    "font_family",
    "icon",
    "paint_icon",
    "scaled",
    "wash",
]
