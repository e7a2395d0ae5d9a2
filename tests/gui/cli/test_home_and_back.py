"""Export, and import --merge, of files and of PDFs that have been typed in."""

import json

import pytest
from pypdf import PdfWriter

from support.cast import BRANN
from tablekeep.cli import main
from tablekeep_rules.documents.character import Award, Character
from tablekeep_rules.library.library import Library
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.sheet import Sheet

START = BRANN.changed(money={"gold": 34}, gm_notes="Cursed.")


def own():
    (character,) = Library().documents(Character)
    return character


def run(*arguments):
    return main(list(map(str, arguments)))


def type_into(path, typed, *, attachments=True):
    """Fills fields in by their keys. A row's number is given as *."""
    writer = PdfWriter(clone_from=path)
    by_key = {name.split("|")[2]: name for name in writer.get_fields() if "|" in name}

    def field(key):
        head, _, tail = key.partition("*")
        rows = (
            name for each, name in by_key.items() if each.startswith(head) and each.endswith(tail)
        )
        return next(rows) if "*" in key else by_key[key]

    writer.update_page_form_field_values(None, {field(key): text for key, text in typed.items()})
    if not attachments:
        del writer.root_object["/Names"]
    writer.write(path)


@pytest.fixture
def away(tmp_path):
    """Exports Brann, gives him 50 XP, and returns a function that edits the file by hand."""
    path = tmp_path / "brann.json"
    Library().save(START)
    assert run("export", "brann", "-o", path) == 0
    Library().save(START.changed(awards=(Award(xp=50),), player="Ana"))

    def edit(**changes):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), "utf-8")
        return path

    return edit


def test_both_sides_changes_are_kept_and_counted_once(away, capsys):
    path = away(money={"gold": 340})
    assert "Cursed" not in path.read_text("utf-8")
    assert run("import", path, "--merge") == run("import", path, "--merge") == 0
    assert (own().money, own().xp, own().gm_notes) == ({"gold": 340}, 50, "Cursed.")
    said = capsys.readouterr().out
    assert said.count("From the file: Gold 34 → 340") == said.count("You gave 50 XP") == 1
    assert "nothing new" in said


def test_a_clash_changes_nothing_and_is_named(away, capsys):
    before = own()
    assert run("import", away(money={"gold": 340}, player="Bo"), "--merge") == 1
    assert own() == before
    assert "here Player none → Ana, in the file Player none → Bo" in capsys.readouterr().err


def test_export_names_what_it_cannot_tell(tmp_path, capsys):
    Library().save(START, START.changed(id="second"))
    out = tmp_path / "out.json"
    assert (run("export", "Zed", "-o", out), run("export", "Brann", "-o", out)) == (1, 1)
    missing, several = capsys.readouterr().err.splitlines()
    assert ("“Zed”" in missing, "second" in several, out.exists()) == (True, True, False)
    assert run("export", "second", "-o", out) == 0


@pytest.mark.parametrize("attachments", [True, False])
def test_what_is_typed_into_a_pdf_is_merged(qapp, away, tmp_path, capsys, attachments):
    path = tmp_path / "brann.pdf"
    assert run("pdf", Library().path_of(START), "--fillable", "-o", path) == 0
    Library().save(own().changed(player="Bo"))
    typed = {"pool:hp": "12", "money:gold": "1,340", "money:silver": "lots", "gear:*:name": "Lamp"}
    type_into(path, typed | {"notes": "Met Zoë."}, attachments=attachments)
    assert run("import", path, "--merge") == run("import", path, "--merge") == 0
    merged = own()
    assert (merged.state.wounds, merged.money, merged.player) == (19 - 12, {"gold": 1340}, "Bo")
    assert [each.name for each in merged.gear].count("Lamp") == 1
    assert merged.notes.lower().splitlines() == ["silver: lots", "met zoë."]
    assert "“lots”, is kept in Brann’s notes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("system", "typed", "headline", "values"),
    [
        (
            "dsas",
            {"pick:race": "human", "class": "Spellcaster", "level": "2", "ability": "Heal"},
            "Level 2 Human Spellcaster",
            {"strength": 3, "agility": 4, "spirit": 7, "max_hp": 14},
        ),
        (
            "deeds",
            {"class": "warrior", "level": "1", "choice:alignment": "Lawful", "xp": "12"},
            "Level 1 Warrior",
            {"strength": 14, "luck": 9, "ac": 13, "max_hp": 11},
        ),
        (
            "steven-universe",
            {"pick:race": "Gem", "level": "1", "choice:*location": "Forehead"},
            "Level 1 Gem",
            {"skill": 2, "strength": 3},
        ),
    ],
)
def test_a_blank_sheet_becomes_a_character(qapp, tmp_path, system, typed, headline, values):
    path = tmp_path / "blank.pdf"
    assert run("pdf", "--blank", system, "--fillable", "-o", path) == 0
    assert run("import", path) == 1
    numbers = {f"value:{key}": str(number) for key, number in values.items()}
    weapon = {"attack:*:name": "Frying pan", "attack:*:damage": "1d6+1"}
    type_into(path, {"name": "Mira", **typed, **numbers, **weapon})
    assert run("import", path) == 0
    sheet = Sheet.of(own(), BUILT_IN.rulebook(system))
    assert (own().name, sheet.headline, own().notes) == ("Mira", headline, "")
    assert {key: sheet.values[key].explained.number for key in values} == values
    damage = {each.plan.name: each.damage for each in sheet.attacks}
    assert damage["Frying pan"].removesuffix("+deed") == "1d6+1"
    assert not [each for each in own().adjustments if each.target in sheet.game.stats]
    chosen = {text.lower() for key, text in typed.items() if key.startswith("choice")}
    assert chosen <= {answer.lower() for answer in own().choices.values()}


def test_typed_hp_becomes_the_rolls_that_were_open(qapp, tmp_path):
    path = tmp_path / "blank.pdf"
    run("pdf", "--blank", "deeds", "--fillable", "-o", path)
    scores = {f"value:{stat}": "10" for stat in BUILT_IN["deeds"].game.stats}
    type_into(path, {"class": "Warrior", "level": "2", "value:max_hp": "25", **scores})
    assert run("import", path) == 0
    rolls = [own().number("base_hp_roll"), *(level.number("hp_roll") for level in own().levels)]
    assert (sum(rolls), own().adjustments) == (25, ())
    assert all(roll <= sides for roll, sides in zip(rolls, (4, 12, 12), strict=True))


def test_a_game_of_ones_own_goes_home_and_back(qapp, tmp_path, capsys):
    path = tmp_path / "sheet.pdf"
    run("new-game", "my-embers", "--from", "embers")
    run("pdf", "--blank", "my-embers", "--fillable", "-o", path)
    type_into(path, {"name": "Mira"})
    assert run("import", path) == run("export", "Mira", "-o", tmp_path / "mira.json") == 0
    run("pdf", tmp_path / "mira.json", "--fillable", "-o", path)
    Library().save(own().changed(player="Ana"))
    type_into(path, {"gear:*:name": "Lamp", "gear:*:count": "2"})
    assert run("import", path, "--merge") == 0
    assert (own().player, [(each.name, each.count) for each in own().gear]) == (
        "Ana",
        [("Lamp", 2)],
    )
    assert "not known" not in capsys.readouterr().out
