"""Many large portraits, at a hundredth of the size that would fill a computer's memory."""

import base64
import random
import tracemalloc

import pytest

from support.archives import export_archive, read_archive
from tablekeep_rules import limits
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.portraits import full_portrait
from tablekeep_rules.library import folder_index
from tablekeep_rules.library.parse_document import LimitError


def pictured(number):
    portrait = base64.b64encode(random.Random(number).randbytes(150_000)).decode()
    return Character(id=str(number), system="dsas", name=f"{number:02}", portrait=portrait)


@pytest.fixture
def gallery(library, restart, monkeypatch):
    """Sixty portraits take 12 MB."""
    monkeypatch.setattr(folder_index, "PORTRAITS_IN_MEMORY", limits.MEGABYTE // 4)
    library.save(*map(pictured, range(60)))
    return restart()


def test_neither_starting_nor_a_refused_export_holds_them_all(gallery, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 2 * limits.MEGABYTE)
    gallery.folder_index("pack"), gallery.folder_index("fight")
    tracemalloc.start()
    try:
        assert len(gallery.documents(Character)) == 60
        with pytest.raises(LimitError, match="too large: the limit is 2 MB"):
            export_archive(gallery, tmp_path / "all.zip")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5 * limits.MEGABYTE


def test_a_portrait_that_is_out_of_memory_is_never_lost(gallery, restart, tmp_path):
    last, original = gallery.documents(Character)[-1], pictured(59)
    assert len(last.portrait) < 100
    assert (last, full_portrait(last.portrait)) == (original, original.portrait)
    assert last != pictured(58).changed(id=last.id, name=last.name)
    gallery.path_of(last).unlink()
    gallery.refresh()
    assert original.portrait in gallery.trash()[0].path.read_text()
    gallery.save(last)
    assert original.portrait in gallery.path_of(last).read_text()
    export_archive(restart(), tmp_path / "all.zip")
    assert original in read_archive(tmp_path / "all.zip").items
