import zipfile

import pytest

from support.games import standard_rulebook
from support.import_samples import read_files, unpack
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.parsed_file import ReadingOptions
from tablekeep_rules.packs.pack import Pack

FOES = [["Name", "HP", "Damage", "HD"], ["Żmija", 7, "1d6", 2], ["Ox", 20, 3, 4]]


def ods(path, sheets, repeat=1):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("20"):
            return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(row.format(repeat, "".join(map(cell, cells))) for cells in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    spaces = 'xmlns:office="o" xmlns:table="t" xmlns:text="x"'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:body {spaces}>{tables}</office:body>")
    return path


def xlsx(path, cells):
    sheet = "".join(
        f'<row><c r="{place}" t="inlineStr"><is><t>{text}</t></is></c></row>'
        for place, text in cells.items()
    )
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = '<sheets><sheet name="Foes" sheetId="1" r:id="a"/></sheets>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link.format(f"{kinds}/officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}">{listed}</workbook>')
        book.writestr(
            "xl/_rels/workbook.xml.rels", link.format(f"{kinds}/worksheet", "worksheets/a.xml")
        )
        book.writestr(
            "xl/worksheets/a.xml", f"<worksheet><sheetData>{sheet}</sheetData></worksheet>"
        )
    return path


def test_every_sheet_is_read_or_named(tmp_path):
    sky = [["d6", "Sky"], ["2024-01-03", "Sun"], ["4-6", "Rain"]]
    read = unpack(
        ods(tmp_path / "a.ods", {"Foes": FOES, "To do": [["Snacks"]], "Sky": sky}), "deeds"
    )
    snake, ox, pack = read.items
    assert (snake.name, snake.values["max_hp"], ox.attacks[0].damage) == ("Żmija", 7, "3")
    assert [row["at"] for row in Pack(pack).entry_sources[0].written["rows"]] == [1, 4]
    assert "sheet To do" in read.remarks[0]
    assert "so it is a d8" in read.doubts[0]
    assert "made a date" in read.doubts[-1]


def test_a_bad_row_is_named_and_the_rest_arrive_except_on_the_command_line(tmp_path):
    path = ods(tmp_path / "a.ods", {"Foes": [*FOES, ["Imp", 3, "2024-01-04", 1]]})
    read = unpack(path)
    assert [foe.name for foe in read.items] == ["Żmija", "Ox"]
    with pytest.raises(TablekeepError, match="row 4, column Damage: a spreadsheet made the date"):
        read_files([path])


def test_excel_rows_keep_their_numbers(tmp_path):
    cells = {"B3": "Name", "C3": "HP", "B4": "Ox", "C4": "9", "B6": "Imp", "C6": "lots"}
    read = unpack(xlsx(tmp_path / "a.xlsx", cells), "dsas")
    assert (read.items[0].name, read.refused[0].place) == ("Ox", "row 6, column HP")


@pytest.mark.parametrize(
    ("write", "problem"),
    [
        (lambda path: xlsx(path, {"A1": "Name", "XFD1048576": "x"}), "too many cells"),
        (lambda path: ods(path, {"Foes": FOES}, repeat=900_000), "too many cells"),
        (lambda path: xlsx(path, {"A1": "x" * 34_000_000}), "once unpacked, is too large"),
        (lambda path: xlsx(path, {"A1": "<"}), "is damaged"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600)), "is damaged"),
        (lambda path: path.write_bytes(rb"{\rtf1 Name,HP}"), r"rich text \(RTF\)"),
    ],
)
def test_what_cannot_be_opened_is_refused_with_the_reason(tmp_path, write, problem):
    write(tmp_path / "file")
    with pytest.raises(TablekeepError, match=problem):
        unpack(tmp_path / "file")


def test_columns_match_however_they_are_spelt():
    labels = "name,maxHP,initiativeBonus,Will save,Attack 1 damage,attack_2_name,2nd damage"
    read = unpack(Pasted(f"{labels},Damage bonus\nOx,9,2,3,1d6,Kick,1d4,5"), "deeds")
    (ox,) = read.items
    assert [ox.values[each] for each in ("max_hp", "initiative", "will")] == [9, 2, 3]
    assert [(each.name, each.damage) for each in ox.attacks][1] == ("Kick", "1d4")
    assert (ox.attacks[0].damage, ox.notes) == ("1d6", "Damage bonus: 5")


@pytest.mark.parametrize("system", ["dsas", "deeds"])
def test_every_meaning_on_offer_can_be_given_to_a_column(system):
    text = Pasted("Name,HP,Odd\nOx,9,")
    for meaning in set(unpack(text, system).meanings) - {
        "Name",
        standard_rulebook(system).game.values["max_hp"].name,
    }:
        assert (
            unpack(text, system, reading=ReadingOptions(columns={"Odd": meaning})).columns["Odd"]
            == meaning
        )
