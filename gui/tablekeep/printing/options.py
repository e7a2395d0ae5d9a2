"""Holds the choices about a printout. No Qt is imported until the locale is needed."""

from typing import Literal, NamedTuple

from tablekeep.shell.preferences import PAPER, Preferences

Kind = Literal["sheets", "cards", "blank", "reference", "graveyard", "booklet", "report"]


class Paper(NamedTuple):
    """A paper's size in points, like every length on a page."""

    width: float
    height: float


PAPERS = {"a4": Paper(595, 842), "letter": Paper(612, 792)}
_LETTER_COUNTRIES = "US CA MX PH PR CL CO VE CR GT PA DO SV NI BZ"


class Options(NamedTuple):
    """What to print, and how."""

    kind: Kind = "sheets"
    paper: str = "a4"
    colour: bool = True
    fillable: bool = False
    # Applies to blank sheets, and to level 0 characters when there are several.
    four_up: bool = True
    # Applies to a booklet.
    for_players: bool = False


def usual_paper() -> str:
    """Returns the paper that is set in Preferences, or else the region's."""
    from PySide6.QtCore import QLocale

    country = QLocale.territoryToCode(QLocale().territory())
    return Preferences()[PAPER] or ("letter" if country in _LETTER_COUNTRIES.split() else "a4")
