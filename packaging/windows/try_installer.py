"""Installs, upgrades over and uninstalls the setup program in dist/, on Windows or under Wine.

It takes the place of any Tablekeep that this user has installed, so it is for a machine to spare.
"""

import os
import shutil
import subprocess
import time
import winreg
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
USUAL_FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "Tablekeep")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Tablekeep.lnk")
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\app.tablekeep.Tablekeep"
EXTENSION = r"Software\Classes\.tablekeep"
USER = winreg.HKEY_CURRENT_USER


def install(options=""):
    (setup,) = (ROOT / "dist").glob("*-setup.exe")
    # NSIS takes the folder without quotes, whatever is in its name.
    return subprocess.run(f'"{setup}" /S {options}'.strip(), timeout=300).returncode


def registered(key, name=""):
    try:
        with winreg.OpenKey(USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def uninstall():
    """The uninstaller hands over to a copy of itself, so its end is seen in the registry."""
    subprocess.run(registered(ENTRY, "QuietUninstallString"), check=True)
    deadline = time.monotonic() + 120
    while registered(ENTRY, "DisplayName"):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def is_just_the_program(folder):
    return files_in(folder) == files_in(ROOT / "dist" / "tablekeep") | {Path("uninstall.exe")}


@pytest.fixture(autouse=True)
def _leave_nothing_installed():
    yield
    if registered(ENTRY, "DisplayName"):
        uninstall()


def test_it_installs_upgrades_and_uninstalls():
    assert install() == 0
    assert is_just_the_program(USUAL_FOLDER)
    assert SHORTCUT.exists()
    command = registered(rf"Software\Classes\{registered(EXTENSION)}\shell\open\command")
    assert command == f'"{USUAL_FOLDER / "tablekeep.exe"}" "%1"'

    stale = USUAL_FOLDER / "_internal" / "stale.dll"
    stale.touch()
    blocked = [USUAL_FOLDER / "tablekeep-cli.exe", "lookup", "--json"]
    # It cannot finish until all that it prints is read.
    with subprocess.Popen(blocked, stdout=subprocess.PIPE) as running:
        assert running.stdout.read(1)
        assert install() == 2
        assert stale.exists()
        running.communicate()
    assert running.returncode == 0
    assert install() == 0
    assert is_just_the_program(USUAL_FOLDER)

    uninstall()
    assert not USUAL_FOLDER.exists()
    assert not SHORTCUT.exists()
    assert registered(EXTENSION) is None


def test_it_takes_over_from_inno_setup_and_spares_a_library_beside_the_program(tmp_path):
    folder = shutil.copytree(ROOT / "dist" / "tablekeep", tmp_path / "GM’s Höhle")
    for name in ("unins000.exe", "unins000.dat", "_internal/stale.dll"):
        (folder / name).touch()
    with winreg.CreateKey(USER, f"{ENTRY}_is1") as key:
        winreg.SetValueEx(key, "Inno Setup: App Path", 0, winreg.REG_SZ, str(folder))
        winreg.SetValueEx(key, "UninstallString", 0, winreg.REG_SZ, f'"{folder}\\unins000.exe"')
    assert install() == 0
    assert is_just_the_program(folder)
    assert registered(f"{ENTRY}_is1", "UninstallString") is None

    (folder / "library").mkdir()
    (folder / "library" / "Mira.json").touch()
    moved = tmp_path / "moved here"
    assert install(f"/D={moved}") == 0
    assert files_in(folder) == {Path("library/Mira.json")}
    assert is_just_the_program(moved)

    (folder / "library").rename(moved / "library")
    uninstall()
    assert files_in(moved) == {Path("library/Mira.json")}
