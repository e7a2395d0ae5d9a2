"""Writes the licence of everything that a bundle holds, going by the files that are in it.

A Python package brings its own. The folder notices/ has those that come with no package.
"""

import json
import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

from tablekeep_resources.licences import licence_of

NOTICES = Path(__file__).resolve().parent / "notices"
QT, QT_PARTS, PYTHON_PARTS = "Qt and PySide6", "Qt, third-party parts", "Python, third-party parts"
# The names of the files that each notice covers, in lower case and without "lib" in front.
COVERS = {
    PYTHON_PARTS: "python python3* ffi* expat* mpdec* z.* zlib* z-ng*",
    "OpenSSL": "crypto[.-]* ssl[.-]*",
    "ICU": "icu*",
    "bzip2": "bz2* _bz2*",
    "XZ Utils": "lzma* _lzma*",
    "Zstandard": "zstd* _zstd*",
    "ncurses": "ncurses* tinfo* panel*",
    "libuuid": "uuid*",
    "XCB": "xcb[.-]* xau.* xdmcp.*",
    "Material Design Icons": "materialdesignicons*",
    "Microsoft runtime": "vcruntime* msvcp* concrt* ucrtbase* api-ms-win-*",
}


def write_licences(sources: Iterable[str], libraries: Iterable[str], folder: Path) -> None:
    """Fills the folder for a bundle of these files, and stops at a library that nothing covers."""
    unowned = {Path(source).resolve() for source in sources}
    texts = {"Python": python_licence(), "Tablekeep": read(NOTICES.parents[1] / "LICENSE")}
    for path in unowned:
        if (name := notice_for(path)) and (path.suffix != ".py"):
            texts[name] = read(NOTICES / f"{name}.txt")
    for package in distributions():
        owned = unowned & {Path(str(file.locate())).resolve() for file in package.files or ()}
        if owned and package.name != "tablekeep":
            texts |= licences_for(package)
        unowned -= owned
    for library in unowned & {Path(each).resolve() for each in libraries}:
        if not notice_for(library):
            sys.exit(f"No licence is known for {library}. Add it in packaging/notices.py.")
    texts[PYTHON_PARTS] = read(NOTICES / f"{PYTHON_PARTS}.txt")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")


def notice_for(path: Path) -> str | None:
    name = path.name.lower().removeprefix("lib")
    for notice, patterns in COVERS.items():
        if any(fnmatch(name, pattern) for pattern in patterns.split()):
            return notice
    return None


def python_licence() -> str:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    files = [file for folder in folders for file in folder.glob("LICENSE*.txt")]
    return f"Python {platform.python_version()}\n\n{read(files[0])}"


def licences_for(package: Distribution) -> dict[str, str]:
    if package.name.lower().startswith(("pyside6", "shiboken6")):
        # Their wheels have no licence files.
        terms = f"Qt and PySide6 {version('shiboken6')}\n\n{read(NOTICES / f'{QT}.txt')}"
        return {QT: terms, QT_PARTS: read(NOTICES / f"{QT_PARTS}.txt")}
    if not (text := licence_of(package)):
        sys.exit(f"{package.name} has no licence file. Add its licence in packaging/notices.py.")
    parts = f"{package.name} {package.version}", text, *rust_crates(package)
    return {package.name: "\n\n".join(parts)}


def rust_crates(package: Distribution) -> Iterator[str]:
    """Credits the crates that the package's bill of materials lists, and gives their terms."""
    bills = [file for file in package.files or () if file.name.endswith(".cyclonedx.json")]
    known, used = {path.stem for path in (NOTICES / "terms").iterdir()}, set()
    for bill in bills:
        for crate in json.loads(bill.read_text("utf-8"))["components"]:
            terms = " AND ".join(each["expression"] for each in crate["licenses"])
            for choices in terms.split(" AND "):
                if not (chosen := known.intersection(re.findall(r"[\w.-]+", choices))):
                    sys.exit(f"{crate['name']} needs {choices} in packaging/notices/terms.")
                used |= chosen
            yield f"It contains {crate['name']}, by {crate.get('author', 'its authors')}: {terms}"
    for name in sorted(used):
        yield f"{name}\n\n{read(NOTICES / 'terms' / f'{name}.txt')}"


def read(path: Path) -> str:
    return path.read_text("utf-8")
