"""A handout is a picture or text that the GM puts on the players' screen."""

from typing import NamedTuple

from PySide6.QtGui import QImage

from tablekeep.widgets.picture_reader import PictureReader

_LARGEST_SIDE = 3840


class Handout(NamedTuple):
    """With neither text nor a picture, the players see the fight."""

    text: str = ""
    picture: QImage | None = None
    # The picture's own file, which is quicker to keep than the picture.
    picture_file: bytes = b""
    # Where the picture is in the journal, if it comes from there.
    path: str = ""


def picture_in(file: bytes) -> QImage | None:
    picture = PictureReader(file).read_within(_LARGEST_SIDE)
    return None if picture.isNull() else picture
