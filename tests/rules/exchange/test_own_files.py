import json

import pytest

from support.cast import BRANN, GNOLL, JO, ODO, VEX
from support.import_samples import (
    SAMPLES,
    fuzz,
    pdf_with,
    read_files,
    sound_inputs,
    unpack,
    zip_with,
)
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.writing import as_json

TAM = SAMPLES / "tam.json"


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "misnamed.csv"
        path.write_bytes(data)
        return unpack(path).items

    return read


def test_saved_documents_come_back_exactly(read):
    devout = ODO.changed(choices={"deity": "Shield", "occupation": "Thief"})
    documents = [BRANN, JO, devout, VEX, GNOLL]
    assert read(as_json(documents)) == documents


def test_letter_case_and_names_give_the_same_character(read):
    typed = {
        "Kind": "Character", "SYSTEM": "dSAS", "Name": "Tam", "Race": "Human",
        "Stats": {"STR": 2, "Agility": "3", "spirit": 6},
        "Kit": "Apprentice’s Kit",
        "Levels": [{"Class": "Spellcaster", "HP roll": None, "Picks": "Heal"}],
        "Choices": {"Academic Study": "Fire"},
    }  # fmt: skip
    assert read(json.dumps(typed).encode("utf-16")) == read_files([TAM])


def test_json_copied_from_a_chat():
    assert unpack(Pasted(f"```json\n{TAM.read_text('utf-8')}```\n")).items == read_files([TAM])


def test_a_misspelt_field_is_mentioned():
    parsed_file = unpack(Pasted(TAM.read_text("utf-8").replace('"kit"', '"kitt"')))
    assert "kept but not used: “kitt”" in parsed_file.remarks[0]


def test_a_file_given_twice_is_two_creatures():
    first, second = read_files([TAM, TAM])
    assert first.id != second.id


def test_a_pdf_an_archive_and_a_pack_are_known_by_content(read):
    assert read(pdf_with(Brann=BRANN.to_json(), Jo=JO.to_json())) == [BRANN, JO]
    assert read(zip_with({"foes/Gnoll.json": GNOLL.to_json()})) == [GNOLL]
    pack = (SAMPLES / "marsh.toml").read_bytes()
    assert [(each.kind, each.data) for each in read(pack)] == [("pack", pack)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"a": 1}', "not a Tablekeep file"),
        (b"[1, 2]", "holds no character"),
        (b'{"kind": "foe", "version": 9}', "newer Tablekeep"),
        (b'[{"kind": "foe", "system": "dsas"}, {"kind": "foe"}]', "Entry 2 of misnamed.csv"),
        (b"[" * 500, "nested too deeply|damaged"),
        (b'[[ability]]\nname = "Mud"', "names no game"),
        (pdf_with(), "no Tablekeep character attached"),
        (pdf_with()[:200], "not a whole PDF"),
        (zip_with({"[Content_Types].xml": b""}), "Copy what it holds"),
        (bytes(range(256)) * 9, "holds no character or foe"),
    ],
    ids=range(11),
)
def test_refusals_name_the_file_and_the_cause(read, data, cause):
    with pytest.raises(TablekeepError, match=cause) as refusal:
        read(data)
    assert "misnamed.csv" in str(refusal.value)


@pytest.mark.parametrize("name", sound_inputs())
def test_mangled_input_is_read_or_refused(name, tmp_path):
    result = fuzz(name, sound_inputs()[name], 60, 0, tmp_path)
    assert result.read + result.refused == 60
