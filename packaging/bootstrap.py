"""Runs Tablekeep from a checkout, first setting up whatever is missing in .venv.

python packaging/bootstrap.py app [ARGUMENT...]    open the window, or run a subcommand
python packaging/bootstrap.py test [ARGUMENT...]   run the tests; the arguments go to pytest
python packaging/bootstrap.py test-compiled [...]  the same, with the rules compiled as in a bundle
python packaging/bootstrap.py bundle               build dist/tablekeep and try it
python packaging/bootstrap.py installers           the same, then pack it for this platform
python packaging/bootstrap.py tools                only install, with the development tools
python packaging/bootstrap.py system               only install the Linux packages, as root
"""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"

COMPILE = ("-P", "packaging/compiling.py")
BUILD = ("-P", "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "packaging/tablekeep.spec")
TRY = ("-P", "-m", "pytest", "packaging/smoke_test.py")
PACK = ("packaging/installers.py",)

# PyInstaller needs objdump.
TEST_PROGRAMS = {
    "pdftoppm": "poppler-utils",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
    "xdotool": "xdotool",
    "objdump": "binutils",
}
FONT = {":lang=en": "fonts-dejavu-core"}
TEST_FONTS = {":lang=ru": "fonts-dejavu-core", ":lang=zh-cn": "fonts-wqy-microhei"}


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Tablekeep needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    job, *rest = arguments or [""]
    if job not in ("app", "test", "test-compiled", "bundle", "installers", "tools", "system"):
        sys.exit(__doc__)
    developing = job != "app"
    if sys.platform == "linux":
        provide_system_packages(developing)
    if job != "system":
        install_project(developing)
    if job == "app":
        return hand_over("-m", "tablekeep", *rest)
    if job in ("test-compiled", "bundle", "installers") and not succeeds(str(PYTHON), *COMPILE):
        return 1
    if job == "test-compiled":
        os.environ["PYTHONPATH"] = str(ROOT / "build" / "compiled")
    if job in ("test", "test-compiled"):
        os.chdir(ROOT)
        return hand_over("-m", "pytest", "--numprocesses=auto", *rest)
    steps = {"bundle": [BUILD, TRY], "installers": [BUILD, TRY, PACK]}.get(job, [])
    return 0 if all(succeeds(str(PYTHON), *step) for step in steps) else 1


def provide_system_packages(developing: bool) -> None:
    missing = missing_system_packages(developing)
    if not missing:
        return
    if os.geteuid() == 0 and shutil.which("apt-get"):
        say(f"Installing {' '.join(missing)}…")
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        # One unreachable source fails the update, though the others may have all that is needed.
        succeeds("apt-get", "update", "-qq")
        if succeeds("apt-get", "install", "-qq", "--no-install-recommends", *missing):
            return
    say(f"Some system packages are missing: sudo apt-get install {' '.join(missing)}")


def missing_system_packages(developing: bool) -> list[str]:
    qt = runpy.run_path(str(ROOT / "gui" / "tablekeep" / "cli" / "qt_libraries.py"))
    missing = qt["missing_packages"](qt["FOR_DRAWING"] | qt["FOR_X11"])
    programs = {"fc-list": "fontconfig"} | (TEST_PROGRAMS if developing else {})
    missing += [package for program, package in programs.items() if not shutil.which(program)]
    fonts = FONT | (TEST_FONTS if developing else {})
    missing += [package for pattern, package in fonts.items() if not has_font(pattern)]
    if not PYTHON.exists() and not find_spec("ensurepip"):
        missing.append("python3-venv")
    return list(dict.fromkeys(missing))


def has_font(pattern: str) -> bool:
    return bool(shutil.which("fc-list")) and succeeds("fc-list", "--quiet", pattern)


def install_project(developing: bool) -> None:
    """The stamp records what was installed, so that a second run does not wait for pip."""
    wanted = b"".join(
        [bytes(ROOT), (ROOT / "pyproject.toml").read_bytes(), CONSTRAINTS.read_bytes()]
    )
    stamp = hashlib.sha256(wanted).hexdigest() + (" with tools" if developing else "")
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text().startswith(stamp):
        return
    say(f"Setting up {VENV}; this takes a minute the first time…")
    usable = PYTHON.exists() and succeeds(str(PYTHON), "-c", "import pip")
    if not (usable or succeeds(sys.executable, "-m", "venv", "--clear", str(VENV))):
        sys.exit(f"Python could not make {VENV}; the reason is above.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    project = ".[dev]" if developing else "."
    if not succeeds(*pip, "--constraint", str(CONSTRAINTS), "--editable", project):
        sys.exit("The dependencies could not be installed; the reason is above.")
    STAMP.write_text(stamp)


def succeeds(*command: str) -> bool:
    """Standard output is kept clear for the app, whose JSON a script may be reading."""
    finished = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    return finished.returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def hand_over(*arguments: str) -> int:
    # -P keeps a folder in the working directory from hiding a module of the same name.
    command = [str(PYTHON), "-P", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
