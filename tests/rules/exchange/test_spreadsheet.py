import csv
import io

import pytest

from support.cast import CAPTAIN, CORRUPTED_GEM, foe
from support.import_samples import SAMPLES, read_files, unpack
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.writing import as_csv
from tablekeep_rules.packs.bestiary import bestiary
from tablekeep_rules.packs.registry import BUILT_IN

CLEAN = (SAMPLES / "foes.csv").read_text("utf-8")
PLAIN = "Name,HP,AC,Damage\nImp,6,1,1d4\n"


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        path = tmp_path / "foes.dat"
        path.write_bytes(data)
        return path

    return saved


def test_the_columns_say_which_game():
    imp, ox = read_files([SAMPLES / "foes.csv"])
    assert (imp.system, imp.count, imp.values) == ("dsas", 3, {"max_hp": 6, "ac": 1, "agility": 5})
    assert (ox.rank, ox.tags, ox.attacks[0].damage) == ("boss", ("plate", "beast"), "2d6+3")
    (gem,) = unpack(Pasted("Name\tHealth\tDR\tSkill\nRuby\t12\t1\t3")).items
    assert (gem.system, gem.values) == ("steven-universe", {"max_hp": 12, "dr": 1, "skill": 3})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_as_spreadsheets_save_it(saved, separator, encoding):
    rows = [
        ["Marsh foes, by Åsa"],
        [],
        ["TAGS", "Armor Class", "hit points", "Name", "AGI", "Damage", "Qty", "Rank", ""],
        ["", "1,00", "6", " Marsh Imp", "5.0", "1D4 + 1", "3", "", ""],
        ["", "", "", "", "", "", "", "", ""],
        ["plate, beast", "4", "30", "Señor Öx", "2", "2d6+3", "1", "Boss", ""],
    ]
    text = "\r\n".join(separator.join(row) for row in rows)
    read, clean = read_files([saved(text.encode(encoding))]), read_files([SAMPLES / "foes.csv"])
    assert [each.changed(id="") for each in read] == [each.changed(id="") for each in clean]


def test_a_doubtful_game_is_asked_for_or_taken_from_the_other_files(saved):
    path = saved(PLAIN.encode())
    with pytest.raises(TablekeepError, match=r"dSAS or Mighty Deeds.*--system"):
        read_files([path])
    assert read_files([path], "deeds")[0].system == "deeds"
    assert read_files([path, SAMPLES / "tam.json"])[0].system == "dsas"
    assert read_files([path, SAMPLES / "peasant.txt"])[0].system == "deeds"


def test_the_columns_of_a_stat_block():
    (orc,) = unpack(Pasted("Name;HD;AC;Atk;MV;Ref\nOrc;2d8;13;axe +2 melee (1d6);25';-1")).items
    assert (orc.system, orc.level, orc.attacks[0].to_hit) == ("deeds", 2, 2)
    assert [orc.values[key] for key in ("max_hp", "speed", "reflex")] == [9, 25, -1]


def test_what_is_not_used_is_kept_or_mentioned():
    parsed_file = unpack(Pasted("Name,HP,AC,Damage,Lair\nCaves\nImp,6,1,1d4,a ring\n"), "dsas")
    assert parsed_file.items[0].notes == "Lair: a ring"
    assert "row 2 is no foe" in parsed_file.remarks[0]
    assert "“Lair” are kept in the notes" in parsed_file.remarks[1]


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("30", "lots", "row 3, column HP: “lots” is not a whole number"),
        ("30", "8.5", "row 3, column HP: “8.5” is not a whole number"),
        ("30", "", "row 3, column HP: it is empty"),
        ("30", "0", "row 3, column HP: “0” is below 1"),
        ("1d4+1", "1d", "row 2, column Damage: “1d” is not damage"),
        ("boss", "chief", "row 3, column Rank"),
        ('"plate, beast"', "plate, beast", "row 3: it has more cells than the header"),
        ('beast"', "beast", "row 3 opens a quotation mark"),
        ("HP", "Vim", "row 1: there is no HP column"),
        ("Marsh Imp,3", "Marsh Imp,3000", "column Count: .* limit of 1,000"),
    ],
)
def test_a_bad_cell_is_named(good, bad, cause):
    with pytest.raises(TablekeepError, match=cause):
        unpack(Pasted(CLEAN.replace(good, bad))).check_all_read()


def test_too_many_rows():
    with pytest.raises(TablekeepError, match="too many rows: the limit is 10,000"):
        unpack(Pasted(PLAIN + "Imp,6,1,1d4\n" * 10_000))


ODD = foe(
    "dsas",
    "=1+1",
    5,
    attacks=[
        {"name": "@bite or claw", "damage": "d6-1", "to_hit": -2, "note": "-1; =A1"},
        {"name": "+1 sword", "damage": "3", "tags": ["magic", "fire"]},
    ],
    notes='\'=two\nlines, "quoted"',
    details={"Lair": "none"},
    choices={"academic-study": "fire"},
    abilities=["heal"],
    immunities=["fire"],
    homebrew=[{"kind": "ability", "name": "Mud"}],
    reach=10,
)


def test_the_bestiary_reads_back_whole(saved):
    monsters = read_files([SAMPLES / "monsters.txt"])
    foes = [ODD, CAPTAIN, CORRUPTED_GEM, *monsters, *bestiary([], *BUILT_IN)]
    assert read_files([saved(as_csv(foes, BUILT_IN))]) == foes


def test_no_exported_cell_is_a_formula():
    _, row = csv.reader(io.StringIO(as_csv([ODD], BUILT_IN).decode("utf-8-sig")))
    assert row[0] == "'=1+1"
    assert [cell for cell in row if cell.startswith(("=", "+", "-", "@"))] == ["-2"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Araña,Dragón,Bandido,Lobo,Capitán,Ogro"),
        ("cp1251", "Жанна,Леший,Водяной,Кикимора,Упырь,Разбойник"),
        ("cp1253", "Μινώταυρος,Κύκλωπας,Άρπυια,Λύκος,Σκελετός,Μέδουσα"),
        ("cp949", "도깨비,구미호,해골 병사,늑대,산적,이무기"),
        ("cp950", "小玉,哥布林,骷髏兵,山賊,狼人,殭屍"),
    ],
)
def test_as_windows_saves_it_in_other_countries(saved, encoding, names):
    text = "Name;HP;AC;Damage\r\n" + "".join(f"{name};8;2;1d6+2\r\n" for name in names.split(","))
    parsed_file = unpack(saved(text.encode(encoding)), "dsas")
    assert ",".join(each.name for each in parsed_file.items) == names
    assert f"is read as {encoding}" in parsed_file.remarks[-1]


def test_a_short_sheet_with_emoji_is_read_as_unicode(saved):
    text = "Name,AC,HP,HD,Attack 1 damage,Attack 2 damage\nSuni 👩‍💻 ✅,13,14,3,1d6+1,1d4\n"
    (suni,) = unpack(saved(text.encode()), "deeds").items
    assert suni.name == "Suni 👩‍💻 ✅"
