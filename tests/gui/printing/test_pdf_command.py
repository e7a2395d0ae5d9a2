import os
import subprocess
import sys

import pytest

from support.cast import BRANN, GNOLL, HILD, ONYX, hero
from support.import_samples import read_files
from support.paper import opened, text_of
from tablekeep.cli import main
from tablekeep.shell.preferences import PAPER, Preferences
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.library.library import Library

PACK = b"""
name = "Hill Lore"
game = "dsas"

[[ability]]
name = "Goat Step"
text = "You never slip."
"""


@pytest.fixture
def saved(tmp_path):
    def saved(*documents):
        paths = [tmp_path / f"{n}.json" for n in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_bytes(document.to_json())
        return paths

    return saved


@pytest.fixture
def pdf(qapp, pdf_file):
    return lambda *arguments: main(["pdf", *map(str, arguments), "-o", str(pdf_file)])


@pytest.mark.parametrize("flags", [[], ["--fillable"], ["--cards"]])
def test_a_party_comes_back_from_its_pdf_without_the_gms_notes(pdf, pdf_file, saved, flags):
    brann = BRANN.changed(name="Łucja/小玉", state=PlayState(wounds=4), notes="Owes Zik.")
    party = [brann, HILD, ONYX, HILD.changed(id="twin")]
    assert pdf(*saved(brann.changed(gm_notes="A traitor."), *party[1:]), *flags) == 0
    assert read_files([pdf_file]) == party
    assert "traitor" not in text_of(*opened(pdf_file).pages)


def test_homebrew_from_the_library_is_marked_and_travels(pdf, pdf_file, saved):
    Library().save(PackFile.named("hill-lore", PACK))
    assert pdf(*saved(hero("Ibex", "human", "sentry", (6, 3, 2), "goat-step"))) == 0
    assert "Goat Step HOMEBREW" in text_of(*opened(pdf_file).pages)
    (ibex,) = read_files([pdf_file])
    assert [entry["text"] for entry in ibex.homebrew] == ["You never slip."]


def test_fields_start_at_the_state_of_play(pdf, pdf_file, saved):
    state = PlayState(wounds=7, changes={"ap": -2}, uses={"combat:stoneskin": 1})
    assert pdf(*saved(BRANN.changed(state=state), BRANN.changed(id="twin")), "--fillable") == 0
    values = {name: field.value for name, field in opened(pdf_file).get_fields().items()}
    keys = ("pool:hp", "pool:ap", "used:combat:stoneskin", "pip:hp #7", "pip:hp #8")
    assert [values[f"dsas|brann|{key}"] for key in keys] == ["12", "3", "/Yes", "/Yes", "/Off"]
    assert [values[f"dsas|twin|{key}"] for key in keys] == ["19", "5", "/Off", "/Off", "/Off"]


def test_the_paper_follows_preferences_unless_given(pdf, pdf_file, library_folder):
    library_folder.mkdir()
    Preferences()[PAPER] = "letter"
    for flags, size in (([], (612, 792)), (["--paper", "A4"], (595, 842))):
        assert pdf("--blank", "deeds", *flags) == 0
        assert tuple(opened(pdf_file).pages[0].mediabox.upper_right) == size


def test_a_spreadsheet_prints_as_stat_blocks(pdf, pdf_file, tmp_path):
    (sheet := tmp_path / "foes.csv").write_text("Name,HP,AC,Damage\nGnoll,8,2,1d6+2\n")
    assert pdf(sheet, "--system", "dsas") == 0
    assert "1d6+2" in text_of(*opened(pdf_file).pages)


def test_a_failed_export_says_why_and_leaves_nothing(pdf, pdf_file, saved, tmp_path, capsys):
    files = saved(BRANN)
    pdf_file.mkdir()
    assert pdf(*files) == 1
    assert "out.pdf” cannot be written" in capsys.readouterr().err
    assert {each for each in tmp_path.iterdir() if each.is_file()} == set(files)


def test_the_pdf_never_replaces_a_file_that_is_no_pdf(qapp, saved, capsys):
    first, second = saved(GNOLL, BRANN)
    # As when the name after -o is forgotten.
    assert main(["pdf", "-o", str(first), str(second)]) == 1
    assert "0.json" in capsys.readouterr().err
    assert first.read_bytes() == GNOLL.to_json()


@pytest.mark.parametrize("arguments", [[], ["brann.json", "--blank", "dsas"]])
def test_it_wants_either_files_or_a_game(pdf, arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        pdf(*arguments)
    assert "give either" in capsys.readouterr().err


def test_it_needs_no_display_and_loads_no_window(pdf_file, saved):
    script = (
        "import sys; from tablekeep.cli import main; main(sys.argv[1:]);"
        "print([m for m in ('PySide6.QtWidgets', 'tablekeep.shell.window') if m in sys.modules])"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    command = [sys.executable, "-c", script, "pdf", *saved(BRANN), "-o", pdf_file]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr) == ("[]", "")
    assert "Brann" in text_of(*opened(pdf_file).pages)
