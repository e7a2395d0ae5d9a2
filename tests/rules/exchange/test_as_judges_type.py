import io
import struct
import zipfile

import pytest

from support.games import standard_rulebook
from support.import_samples import unpack
from tablekeep_rules.engine.creature.gear_names import gear_named
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.workbook import sheets_of

BLOCK = "{}: Init +1; Atk {}; AC 12; HD {}; hp 31; MV 30'; Act {}; SP {}; "
BLOCK += "SV Fort +1, Ref +1, Will +1; AL C."


def block(name="Newt", attack="bite +2 melee (1d4)", hd="5d8", act="1d20", special="none"):
    return BLOCK.format(name, attack, hd, act, special)


@pytest.mark.parametrize(
    ("line", "damage", "bonus", "count"),
    [
        ("Mace +1 (1d6+1)", "1d6", 1, 1),
        ("Mace +1 (1d6+3)", "1d6+2", 1, 1),
        ("Mace -1 (1d6-1)", "1d6", -1, 1),
        ("Mace +1 (1d6)", "1d6", 1, 1),
        ("Candles (12)", None, 0, 12),
        ("Candles, 12", None, 0, 12),
        ("Silk rope (50)", None, 0, 1),
    ],
)
def test_a_plus_counts_once_and_a_number_may_follow_the_name(line, damage, bonus, count):
    gear = gear_named(line, standard_rulebook("deeds"))
    assert (gear.damage, gear.bonus, gear.count) == (damage, bonus, count)


@pytest.mark.parametrize(
    ("fields", "damage", "uses"),
    [
        ({"special": "breath (acid, 3/day, DC 14 Ref save for half, damage equal to hp)"}, "31", 3),
        ({"special": "breath (DC 14 Ref half, damage equals half its hit points)"}, "15", 0),
        ({"special": "steam breath 1/day (4d6, DC 14 Reflex for half)"}, "4d6", 1),
        ({"special": "stony gaze (DC 14 Will save or be petrified)"}, "0", 0),
        ({"special": "thunderclap (2/day, 2d8, DC 14 Fort save for half)"}, "2d8", 2),
        ({"attack": "bite +2 melee (1d4) or breath (3d4, Ref DC 14 half)"}, "3d4", 0),
    ],
)
def test_a_breath_or_gaze_is_saved_against_and_not_rolled_to_hit(fields, damage, uses):
    bite, attack = unpack(Pasted(block(**fields))).items[0].attacks
    assert attack.is_only_saved_against
    assert (attack.damage, attack.uses, attack.save.needs) == (damage, uses, 14)
    assert (attack.tags, bite.area) == (("ranged",), False)


def test_a_missing_bonus_is_pointed_out_and_an_aimed_breath_stays_aimed():
    assert "No bonus to hit" in unpack(Pasted(block(attack="touch (DC 9 Will or flee)"))).doubts[0]
    assert not unpack(Pasted(block(attack="breath +3 ranged (1d6)"))).items[0].attacks[0].area


def test_half_a_hit_die_and_special_actions_are_understood():
    read = unpack(Pasted(block(hd="1/2", act="special")))
    assert (read.doubts, read.items[0].level) == ([], 0)
    assert "special" in read.items[0].details.values()


@pytest.mark.parametrize("heading", ["Area 2-1 – The Well:", "Room 7:", "7. The Well\n"])
def test_a_room_goes_with_the_block_below_it(heading):
    text = f"{block()}\nIt sleeps.\n{heading} A bucket hangs here.\n{block('Toad')}"
    newt, toad = unpack(Pasted(text)).items
    assert (newt.notes, "bucket" in toad.notes) == ("It sleeps.", True)


def test_an_error_in_a_cell_is_named_and_an_empty_hp_is_pointed_out():
    rows = "Name,HP,HD,Align\nOx,#REF!,2d8,N\nElk,,2d8,L"
    read = unpack(Pasted(rows), "deeds")
    assert "#REF!" in read.refused[0].problem
    assert "HP cell is empty" in read.doubts[0]
    assert "lawful" in read.items[0].tags


def test_a_workbook_keeps_its_errors():
    parts = {
        "_rels/.rels": '<Relationships><Relationship Id="w" Target="xl/workbook.xml" Type="http://'
        'schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>'
        "</Relationships>",
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="Foes" r:id="a"/></sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Type="http://schemas.'
        'openxmlformats.org/officeDocument/2006/relationships/worksheet" '
        'Target="worksheets/a.xml"/></Relationships>',
        "xl/worksheets/a.xml": '<worksheet><sheetData><row r="1"><c r="A1" t="e"><v>#DIV/0!</v></c>'
        "</row></sheetData></worksheet>",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        for name, xml in parts.items():
            book.writestr(name, xml)
    assert sheets_of(data.getvalue(), "a.xlsx") == {"Foes": "#DIV/0!\n"}


@pytest.mark.parametrize("cell", ["n/a", "?", "-", ""])
def test_a_number_that_a_row_does_not_give_is_shown_as_a_guess(cell):
    read = unpack(Pasted(f"Name,HP,AC,Init,Damage\nOx,9,{cell},,1d6\nElk,7,12,,1d4"), "deeds")
    [doubt] = read.doubts
    assert len(read.items) == 2
    assert "AC" in doubt
    assert "default" in doubt


def test_a_breath_in_a_special_column_arrives_as_rules():
    rows = "Name,HP,Damage,Special\nNewt,9,1d6,steam breath 1/day (4d6; DC 14 Reflex for half)"
    bite, breath = unpack(Pasted(rows), "deeds").items[0].attacks
    assert (bite.damage, breath.damage, breath.uses, breath.area) == ("1d6", "4d6", 1, True)
    assert (breath.save.check, breath.save.needs, breath.save.half) == ("reflex", 14, True)


def test_an_ods_file_keeps_its_errors():
    cell = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            '<a xmlns:office="o" xmlns:table="t" xmlns:text="x" xmlns:calcext="c">'
            f'<table:table table:name="Foes"><table:table-row><table:table-cell {cell}>'
            "<text:p>#REF!</text:p></table:table-cell></table:table-row></table:table></a>",
        )
    assert sheets_of(data.getvalue(), "a.ods") == {"Foes": "#REF!\n"}


def test_an_xls_file_keeps_its_errors():
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    # The sheet begins at byte 40, and its one cell holds error 0x17.
    stream = start(5) + record(0x85, struct.pack("<IHBB", 40, 0, 4, 0) + b"Foes") + record(10)
    stream += start(16) + record(0x205, struct.pack("<6xBB", 0x17, 1)) + record(10)

    def entry(name, kind, child, first, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, first, size)
        return struct.pack("<64sHBxiii36xiQ", *fields)

    # A compound file: its header, its table of sectors, its directory and the stream.
    data = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    data += struct.pack("<118i", 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0, *[-1] * 108)
    data += struct.pack("<128i", -3, -2, *range(3, 10), -2, *[-1] * 118)
    entries = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    data += entries.ljust(512, b"\0") + stream.ljust(4096, b"\0")
    assert sheets_of(data, "a.xls") == {"Foes": "#REF!\n"}


def test_a_guess_in_a_special_column_is_pointed_out():
    rows = "Name,HP,Damage,Special\nNewt,9,1d6,breath (DC 14 Reflex for half; damage equal to hp)"
    doubts = " ".join(unpack(Pasted(rows), "deeds").doubts)
    assert "It is 9, from the HP that the foe starts with" in doubts
