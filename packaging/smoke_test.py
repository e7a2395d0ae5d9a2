"""Tries a copy of the built bundle, outside the checkout and with no Python on the path."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pypdf import PdfReader

ROOT = Path(__file__).resolve().parent.parent
BUNDLE = ROOT / "dist" / "tablekeep"
PROGRAM = "tablekeep-cli.exe" if sys.platform == "win32" else "tablekeep"
SCREENS = 9
MIRA = {
    "kind": "character",
    "system": "dsas",
    "name": "Mira",
    "race": "worgen",
    "stats": {"strength": 6, "agility": 4, "spirit": 1},
    "kit": "aggressors-kit",
    "levels": [{"class": "savage", "picks": ["last-stand"]}],
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return shutil.copytree(BUNDLE, tmp_path_factory.mktemp("app") / "copy", symlinks=True) / PROGRAM


@pytest.fixture
def bare(tmp_path):
    """How to start a process in a folder that holds a character and some foes."""
    (tmp_path / "mira.tablekeep").write_text(json.dumps(MIRA))
    (tmp_path / "rats.csv").write_text("Name,Count,HP,AC,Damage\nRat,3,4,0,1d8\n")
    kept = {key: os.environ[key] for key in ("SYSTEMROOT", "TEMP") if key in os.environ}
    own = {"PATH": "", "HOME": str(tmp_path), "TABLEKEEP_LIBRARY": str(tmp_path / "library")}
    return {"cwd": tmp_path, "env": kept | own}


def test_it_is_at_most_180_megabytes():
    assert sum(path.lstat().st_size for path in BUNDLE.rglob("*")) <= 180_000_000


def test_it_has_the_licences_of_what_it_holds_and_no_others():
    (folder,) = BUNDLE.rglob("tablekeep_resources/licences")
    texts = {path.stem: path.read_text("utf-8") for path in folder.iterdir()}
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["Qt and PySide6"]
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in texts["Python"]
    assert "SIL OPEN FONT LICENSE" in texts["font-source-sans-pro"]
    assert "It contains calamine" in texts["python-calamine"]
    assert {"Material Design Icons", "pypdf", "pyinstaller", "Tablekeep"} <= set(texts)
    assert ("ICU" in texts) == any(BUNDLE.rglob("*icuuc*"))
    assert ("OpenSSL" in texts) == any(BUNDLE.rglob("libcrypto*"))
    assert not {"pytest", "ruff"} & set(texts)


def test_its_rules_are_compiled():
    # The release workflow runs on GitHub, and a release must not go out uncompiled.
    if "GITHUB_ACTIONS" not in os.environ and not any(
        (ROOT / "build" / "compiled").glob("*__mypyc.*")
    ):
        pytest.skip("This machine has no C compiler")
    assert any(BUNDLE.rglob("tablekeep_rules__mypyc.*"))
    assert any(BUNDLE.rglob("tablekeep_rules/engine/resolver.*"))


def test_a_seed_gives_the_same_result_as_in_the_source(program, bare):
    arguments = ["simulate", "mira.tablekeep", "rats.csv", "--fights", "500", "--json"]
    bundled, source = (
        json.loads(subprocess.check_output([*start, *arguments], timeout=120, **bare))
        for start in ([program], [sys.executable, "-m", "tablekeep"])
    )
    assert bundled == source


def test_it_prints_a_sheet_that_it_can_read_back(program, bare):
    subprocess.run([program, "pdf", "mira.tablekeep", "-o", "mira.pdf", "--fillable"], **bare)
    assert "Last Stand" in PdfReader(bare["cwd"] / "mira.pdf").pages[0].extract_text()
    shown = subprocess.check_output([program, "show", "mira.pdf", "--json"], **bare)
    assert json.loads(shown)[0]["values"]["max_hp"]["value"] == 9 + 7 // 2


def test_it_simulates_on_its_worker_processes(program, bare):
    command = [program, "simulate", "mira.tablekeep", "rats.csv", "--fights", "20000", "--json"]
    result = json.loads(subprocess.check_output(command, timeout=120, **bare))
    assert result["fights"] == 20_000
    assert 0 < result["party_wins"] < 1


def test_it_forgives_a_typo(program, bare):
    assert b"Intercept" in subprocess.check_output([program, "lookup", "intercpet"], **bare)


@pytest.fixture
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is for Linux")
def test_the_window_opens_every_screen_and_quits(program, bare, display):
    def xdotool(*arguments):
        environment = os.environ | {"DISPLAY": display}
        subprocess.run(["xdotool", *arguments], env=environment, check=True, timeout=60)

    bare["env"]["DISPLAY"] = display
    with subprocess.Popen([program], **bare) as app:
        try:
            xdotool(
                "search", "--sync", "--onlyvisible", "--name", "Tablekeep", "windowfocus", "--sync"
            )
            for keys in (*(f"ctrl+{n}" for n in range(1, SCREENS + 1)), "ctrl+q"):
                time.sleep(0.5)
                xdotool("key", keys)
            assert app.wait(30) == 0
        finally:
            app.kill()
    assert not list(bare["cwd"].rglob("errors.log"))
    assert any("homebrew" in each.read_text() for each in bare["cwd"].rglob("preferences*"))
