"""Tablekeep's own files, after another program has packed them again."""

import struct
import unicodedata
import zipfile
import zlib

import pytest

from support.cast import BRANN
from support.import_samples import unpack
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.limits import MEGABYTE


def pdf_with_object_streams(attached):
    """As qpdf saves a large one: every dictionary but a stream's own is compressed."""
    hidden = [
        b"<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[(Brann.json) 3 0 R]>>>>>>\n",
        b"<</Type/Pages/Kids[]/Count 0>>\n",
        b"<</Type/Filespec/F(Brann.json)/EF<</F 4 0 R>>>>\n",
    ]
    index = b"".join(b"%d %d " % (n + 1, len(b"".join(hidden[:n]))) for n in range(3))
    packed = zlib.compress(index + b"".join(hidden))
    streams = [
        (b"", attached),
        (b"", bytes(MEGABYTE)),
        (b"/Type/ObjStm/N 3/First %d/Filter/FlateDecode" % len(index), packed),
    ]
    data, places = b"%PDF-1.5\n", [(0, 0, 255), (2, 6, 0), (2, 6, 1), (2, 6, 2)]

    def stream(number, fields, content):
        form = b"%d 0 obj\n<<%s/Length %d>>\nstream\n%s\nendstream\nendobj\n"
        return form % (number, fields, len(content), content)

    for number, (fields, content) in enumerate(streams, 4):
        places.append((1, len(data), 0))
        data += stream(number, fields, content)
    table = b"".join(struct.pack(">BIB", *place) for place in (*places, (1, len(data), 0)))
    ending = stream(7, b"/Type/XRef/Size 8/W[1 4 1]/Root 1 0 R", table)
    return data + ending + b"startxref\n%d\n%%%%EOF\n" % len(data)


def test_a_large_pdf_that_was_saved_again_still_holds_its_character(tmp_path):
    path = tmp_path / "party.pdf"
    path.write_bytes(pdf_with_object_streams(BRANN.to_json()))
    assert b"EmbeddedFile" not in path.read_bytes()
    assert unpack(path).items == [BRANN]


@pytest.mark.parametrize(
    ("made_on", "name", "encoding"),
    [(3, unicodedata.normalize("NFD", "GM’s Höhle"), "utf-8"), (0, "Höhle", "cp437")],
    ids=["Finder", "Explorer"],
)
def test_a_library_zipped_by_a_file_manager_keeps_its_packs(tmp_path, made_on, name, encoding):
    """Neither marks its names as UTF-8, so the name is put in after zipfile has written it."""
    campaign = Campaign(system="dsas", packs=(unicodedata.normalize("NFC", name).lower(),))
    written, path = name.encode(encoding), tmp_path / "library.zip"
    stand_in = "x" * len(written)
    with zipfile.ZipFile(path, "w") as zipped:
        zipped.writestr("library/campaigns/Fens.json", campaign.to_json())
        for member in (
            f"library/packs/{stand_in}.toml",
            f"__MACOSX/library/packs/._{stand_in}.toml",
        ):
            entry = zipfile.ZipInfo(member)
            entry.create_system = made_on
            zipped.writestr(entry, 'game = "dsas"')
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), written))
    assert [each.id for each in unpack(path).items] == [campaign.id, *campaign.packs]
