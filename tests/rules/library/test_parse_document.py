import json
import random
from pathlib import Path

import pytest

from support.games import game_of, standard_rulebook
from tablekeep_rules import limits
from tablekeep_rules.documents.kinds import FOLDERS, PackFile
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.engine.fight.saving import resumed
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library import migrations, parse_document
from tablekeep_rules.library.fight_log import from_lines
from tablekeep_rules.library.parse_document import (
    DamagedError,
    LimitError,
    NotADocumentError,
    TooNewError,
    read_document,
    read_file,
)
from tablekeep_rules.packs.pack import Pack

STORED = sorted((Path(__file__).parent / "version_1").glob("*.json"))


def stored(kind):
    return read_document(read_file(STORED[0].with_stem(kind)), kind)


def character(**fields):
    return json.dumps({"kind": "character", "system": "dsas"} | fields).encode()


def test_files_saved_at_version_1_still_say_what_they_said():
    hero, foe = stored("character"), stored("foe")
    assert (hero.name, hero.level, hero.xp, hero.state.wounds) == ("Łucja", 2, 30, 3)
    assert hero.state.effects[0].label == "Soaked"
    assert (foe.values["ac"], foe.attacks[0].damage) == (13, "1d6+1")
    assert (stored("campaign").party, stored("campaign").day) == ((hero.id,), 3)
    assert [(each.foe.name, each.count) for each in stored("encounter").groups] == [("Bandit", 3)]


def test_a_fight_and_a_pack_saved_at_version_1_still_play():
    hero, file, folder = stored("character"), stored("fight"), STORED[0].parent
    fight = resumed(file, standard_rulebook("dsas"), {hero.id: hero}.get)
    assert (fight.round, fight[hero.id].state.wounds) == (1, 5)
    assert [(each.name, each.hp) for each in fight if each.hidden] == [("Eel", 6)]
    # The blow at the eel was undone, and the one at Łucja took its place.
    _, (_, blow) = from_lines((folder / "fight.jsonl").read_bytes(), file.log_length)
    assert "Łucja" in LogEntry.read(blow).lines[0]
    pack = Pack(PackFile.named("river-folk", (folder / "river-folk.toml").read_bytes()))
    assert (pack.system, pack.mistakes, stored("campaign").packs) == ("dsas", [], (pack.id,))
    assert [each.fields()["rules"][0]["add"] for each in pack.entry_sources] == [1]
    assert {path.stem for path in STORED} | {PackFile.kind, "game"} == set(FOLDERS)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_saving_and_loading_changes_nothing(path):
    document = stored(path.stem)
    steps = {step.id for step in game_of(document.system).build}
    assert {*document.model_extra} <= steps
    assert read_document(document.to_json(), path.name) == document


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_as_notepad_saves_it(encoding):
    text = STORED[0].with_stem("character").read_text("utf-8").replace("\n", "\r\n")
    assert read_document(text.encode(encoding), "x.txt") == stored("character")


@pytest.mark.parametrize("version", [1, 1.0, "1"])
def test_a_version_as_people_type_it(version):
    assert read_document(character(version=version), "rex.json").version == 1


def test_defaults_are_left_out_and_unknown_fields_are_kept():
    data = character(id="a", notes="", pet="小玉", levels=[{"class": "sentry", "mood": [1]}])
    saved = read_document(data, "rex.json").to_json()
    assert "小玉".encode() in saved
    assert json.loads(saved) == {
        "kind": "character",
        "version": 1,
        "id": "a",
        "system": "dsas",
        "levels": [{"class": "sentry", "mood": [1]}],
        "pet": "小玉",
    }


REFUSALS = [
    (b" \n", DamagedError, "it is empty"),
    (b'{\n"kind": "charac', DamagedError, "cut off at line 2"),
    (b'{"kind": "foe" "name": 1}', DamagedError, "line 1, column 16"),
    (b"\x89PNG\r\n\x1a\n\xff", DamagedError, "not UTF-8"),
    (character(pet="\ud800"), DamagedError, "not UTF-8"),
    (b"9" * 5000, DamagedError, "digits"),
    (b'{"kind": "foe",\n}', DamagedError, "comma"),
    (b"[1]", NotADocumentError, 'no "kind"'),
    (character(kind="spaceship"), NotADocumentError, "spaceship"),
    (character(version=2, kind="spaceship"), TooNewError, "newer Tablekeep"),
    (character(version="one"), DamagedError, "version"),
    (character(system=5), DamagedError, "system should be text"),
    (character(levels=[{}, {"class": 5}]), DamagedError, "levels › 2 › class should be text"),
    (character(gear=[{"damage": "1d"}]), DamagedError, "in gear › 1 › damage"),
    (character(levels=[{}] * 201), LimitError, "too many levels: the limit is 200"),
    (character(kind="foe", count=1001), LimitError, "count: the limit is 1,000"),
    (character(portrait="A" * 6_000_000), LimitError, "portrait .* 4 MB"),
    (character(gear=[0] * 10_001), LimitError, "10,000 entries"),
    (character(gear=[0] * 500_000), LimitError, "too many values"),
    (character(gear=[[0] * 100] * 600), LimitError, "values: the limit is 50,000"),
    (b"[" * 65 + b"]" * 65, LimitError, "nested too deeply: the limit is 64"),
    (b"[" * 100_000, LimitError, "nested too deeply"),
]


@pytest.mark.parametrize(("data", "error", "cause"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_a_refusal_names_the_file_and_the_cause(data, error, cause):
    with pytest.raises(error, match=cause) as refusal:
        read_document(data, "rex.json")
    assert "rex.json" in str(refusal.value)


def test_a_huge_or_missing_file_is_refused(tmp_path):
    with pytest.raises(TablekeepError, match=r"big\.json cannot be read"):
        read_file(tmp_path / "big.json")
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(LimitError, match=r"big\.json is too large: the limit is 16 MB"):
        read_file(tmp_path / "big.json")


def test_an_old_file_goes_through_each_later_migration(monkeypatch):
    for module in (migrations, parse_document):
        monkeypatch.setattr(module, "FORMAT_VERSION", 3)
    steps = {n: lambda old, n=n: old | {"notes": f"{old['notes']}{n}"} for n in (1, 2)}
    monkeypatch.setattr(migrations, "STEPS", steps)
    upgraded = read_document(character(version=1, notes=""), "rex.json")
    assert (upgraded.version, upgraded.notes) == (3, "12")


ODD_VALUES = [None, True, -1, 10**30, 1e400, 0.5, "", "\0", "9d", "../x", [], [[]], {}, {"": {}}]
ODD_KEYS = ["self", "changed", "level", "model_config", "__class__", "class_id", "", "id"]


def with_odd_value(value, chance):
    if isinstance(value, dict) and value and chance.random() < 0.9:
        key = chance.choice([*value, chance.choice(ODD_KEYS)])
        return value | {key: with_odd_value(value.get(key), chance)}
    if isinstance(value, list) and value and chance.random() < 0.8:
        return [with_odd_value(value[0], chance), *value[1:]]
    return chance.choice([*ODD_VALUES, *FOLDERS])


def mangled(data, chance):
    if chance.random() < 0.7:
        return json.dumps(with_odd_value(json.loads(data), chance)).encode()
    start = chance.randrange(len(data))
    return (
        data[:start] + chance.randbytes(chance.randrange(3)) + data[start + chance.randrange(9) :]
    )


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_mangled_file_is_refused_plainly_or_can_be_saved_again(path):
    chance, opened = random.Random(8), 0
    for _ in range(1500):
        try:
            document = read_document(mangled(path.read_bytes(), chance), "odd.json")
        except TablekeepError as error:
            assert "odd.json" in str(error)
            continue
        opened += 1
        assert read_document(document.to_json(), "odd.json").to_json() == document.to_json()
    assert opened > 50
