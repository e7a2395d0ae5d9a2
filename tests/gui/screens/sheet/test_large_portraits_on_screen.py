import random
from base64 import b64encode

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from tablekeep.screens.sheet import roster
from tablekeep.screens.sheet.portraits import SIDE, portrait_bytes
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.portraits import put_away


def test_a_large_portrait_that_is_out_of_memory_is_shown_scaled_down(qapp):
    noise, buffer = random.Random(1).randbytes(600 * 600 * 3), QBuffer()
    QImageWriter(buffer, b"png").write(QImage(noise, 600, 600, QImage.Format.Format_RGB888))
    key = put_away(b64encode(buffer.data().data()).decode())
    assert QImage.fromData(portrait_bytes(key)).width() == SIDE


def test_the_list_reads_only_the_portraits_in_view(window, qtbot, monkeypatch):
    asked = set()
    monkeypatch.setattr(roster, "portrait_bytes", lambda portrait: asked.add(portrait) or b"")
    cast = [Character(system="dsas", name=f"Rex {n}", portrait=f"{n:04}") for n in range(60)]
    window.workspace.save(*cast)
    window.go("characters", cast[0].id)
    window.grab()
    window.focus_search()
    qtbot.keyClicks(window.search_field(), "Rex")
    window.grab()
    assert 0 < len(asked) < 30
