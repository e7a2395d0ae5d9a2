"""Each command refuses with one line that names the file, and prints nothing else."""

import json

import pytest

from support.import_samples import SAMPLES
from tablekeep.cli import main
from tablekeep_rules import limits

TAM = str(SAMPLES / "tam.json")
CROWD = [{"foe": {"system": "dsas"}, "count": limits.MAX_COMBATANTS}] * 2


@pytest.fixture
def refusal(capsys, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)

    def refusal(*arguments):
        assert main(arguments) == 1
        printed = capsys.readouterr()
        assert (printed.out, printed.err.count("\n")) == ("", 1)
        return printed.err

    return refusal


@pytest.mark.parametrize("command", ["show", "import", "simulate", "pdf -o out.pdf"])
def test_what_is_no_file_of_ours(refusal, tmp_path, command):
    (tmp_path / "folder").mkdir()
    (tmp_path / "blank").touch()
    (tmp_path / "noise").write_bytes(bytes(range(256)))
    for name in ("folder", "blank", "noise", "missing"):
        assert refusal(*command.split(), TAM, name).startswith(f"tablekeep: {name} ")


def test_a_comment_above_a_character(refusal, tmp_path):
    (tmp_path / "tam").write_text('// Mine\n{"kind": "character", "system": "dsas"}')
    assert "the comment at line 1" in refusal("show", "tam")


@pytest.mark.parametrize("output", [".", "missing/out.pdf"])
def test_an_output_that_cannot_be_written(refusal, output):
    assert "not be written" in refusal("pdf", TAM, "-o", output)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ('game = "dsas"\n' + "a." * 20_000 + "b = 1", "64 layers"),
        ('game = "dsas"\n' + "#\n" * 100_000, "100,000 letters"),
        ("Name,HP\n" + "," * 4_000_001, "4,000,000"),
        (json.dumps({"kind": "encounter", "system": "dsas", "groups": CROWD}), "1,000"),
        (json.dumps({"kind": "foe", "system": "dsas", "attacks": [{}] * 501}), "500"),
    ],
    ids=["pack key", "pack header", "cells", "encounter", "attacks"],
)
def test_past_a_limit(refusal, tmp_path, text, limit):
    (tmp_path / "huge").write_text(text)
    message = refusal("import", "huge")
    assert message.startswith("tablekeep: huge ")
    assert message.endswith(f"the limit is {limit}.\n")
