# Builds dist/tablekeep, and on macOS also dist/Tablekeep.app:
#     python packaging/bootstrap.py bundle

import runpy
import sys
from fnmatch import fnmatch
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
# The copy of the rules that compiling.py has made.
RULES = ROOT / "build" / "compiled"
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"

# Qt's hooks bring every plug-in. These are the ones that the app can use.
QT_PLUGINS = (
    "platforms/*qxcb*",
    "platforms/*qwayland*",
    "platforms/*qwindows*",
    "platforms/*qcocoa*",
    "platforms/*qoffscreen*",
    "platformthemes/*xdgdesktopportal*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "wayland-*/*",
    "styles/*",
    "printsupport/*",
    "iconengines/*",
    *(f"imageformats/*q{name}.*" for name in ("svg", "jpeg", "gif", "webp", "ico", "macheif")),
)
FACES = ("Regular", "It", "Semibold", "Bold", "Black", "BlackIt")
UNUSED = ("*/translations/*", "*opengl32sw.dll", "*.dist-info/RECORD")
# Every Linux desktop has these, and a bundled copy would clash with its drivers and fonts.
FROM_THE_SYSTEM = (
    "libstdc++.*",
    "libgcc_s.*",
    "libfontconfig.*",
    "libfreetype.*",
    "libglib-2.0.*",
    "libgthread-2.0.*",
    "libdbus-1.*",
    "libX11.*",
    "libX11-xcb.*",
    "libxkbcommon.*",
    "libxkbcommon-x11.*",
    "libwayland-*",
    "libgssapi_krb5.*",
    "libcups.*",
)


def is_the_systems(name):
    return any(fnmatch(name, pattern) for pattern in FROM_THE_SYSTEM)


def is_wanted(name):
    path = Path(name).as_posix()
    _, is_plugin, plugin = path.partition("/plugins/")
    if is_plugin:
        return any(fnmatch(plugin, pattern) for pattern in QT_PLUGINS)
    return not (is_the_systems(path) or any(fnmatch(path, pattern) for pattern in UNUSED))


def linked_to(sources):
    return {Path(name).name for source in sources for name, _ in get_imports(source)}


def still_needed(kept, everything):
    """Drops what only a plug-in that is left out, or a library of the system's, was linked to."""
    loaded = [entry for entry in kept if entry[2] == "EXTENSION" or "/plugins/" in entry[0]]
    of_python = linked_to(source for name, source, _ in loaded if "lib-dynload" in name)
    of_system = linked_to(source for name, source, _ in everything if is_the_systems(name))
    needed = of_python | (linked_to(source for _, source, _ in loaded) - of_system)
    return [
        entry
        for entry in kept
        if entry in loaded or Path(entry[0]).name in needed or entry[0].startswith("libpython")
    ]


analysis = Analysis(
    [str(ROOT / "gui" / "tablekeep" / "__main__.py")],
    pathex=[str(folder) for folder in (ROOT / "gui", RULES, ROOT / "resources")],
    hiddenimports=[
        # Tomli's compiled part, whose name changes with each release.
        *(path.name.partition(".")[0] for path in files("tomli") if "__mypyc" in path.name),
        *(path.name.partition(".")[0] for path in RULES.glob("*__mypyc.*")),
    ],
    datas=[
        *collect_data_files("tablekeep"),
        *collect_data_files("tablekeep_resources"),
        *collect_data_files(
            "font_source_sans_pro",
            includes=[f"**/*-{face}.ttf" for face in FACES],
        ),
        *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"]),
        *(
            file
            for face in ("cinzel", "alfa_slab_one", "fredoka")
            for file in collect_data_files(f"fontpkg_{face}", includes=["files/*.ttf"])
        ),
        *copy_metadata("tablekeep"),
        (str(ROOT / "docs"), "tablekeep_resources/docs"),
    ],
    runtime_hooks=[str(HERE / "qt_if_needed.py")],
    excludes=[
        *(f"PySide6.Qt{name}" for name in ("Qml", "Quick", "OpenGL", "Test", "Sql", "DBus")),
        *("tkinter", "unittest", "readline", "ssl", "setuptools", "PIL", "numpy"),
        *("mypy", "hypothesis", "pytest", "rich", "pygments"),
    ],
)
binaries = [entry for entry in analysis.binaries if is_wanted(entry[0])]
datas = [entry for entry in analysis.datas if is_wanted(entry[0])]
(qt_hook,) = [entry for entry in analysis.scripts if entry[0] == "pyi_rth_pyside6"]
scripts = [entry for entry in analysis.scripts if entry != qt_hook]
datas.append(("pyi_rth_pyside6.py", qt_hook[1], "DATA"))
if sys.platform == "linux":
    binaries = still_needed(binaries, analysis.binaries)
    kept = {Path(name).name for name, _, _ in binaries}
    datas = [entry for entry in datas if entry[2] != "SYMLINK" or Path(entry[1]).name in kept]

licences = Path(workpath) / "licences"
runpy.run_path(str(HERE / "notices.py"))["write_licences"](
    [source for _, source, _ in (*analysis.pure, *analysis.scripts, *binaries, *datas) if source],
    [source for _, source, kind in binaries if kind == "BINARY"],
    licences,
)
datas += [
    (f"tablekeep_resources/licences/{file.name}", str(file), "DATA") for file in licences.iterdir()
]

icon = None
if WINDOWS or MACOS:
    icon = str(Path(workpath) / ("tablekeep.ico" if WINDOWS else "tablekeep.icns"))
    runpy.run_path(str(HERE / "icons.py"))["draw_icon"](Path(icon), 256 if WINDOWS else 512)

archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("tablekeep", console=not (WINDOWS or MACOS))]
if WINDOWS:
    # There, a program has either a window or a console.
    programs.append(program("tablekeep-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="tablekeep")

if MACOS:
    document = "app.tablekeep.document"
    BUNDLE(
        folder,
        name="Tablekeep.app",
        icon=icon,
        bundle_identifier="app.tablekeep.Tablekeep",
        version=version("tablekeep"),
        info_plist={
            "NSHighResolutionCapable": True,
            # The oldest that the pinned Qt runs on.
            "LSMinimumSystemVersion": "14.4",
            "LSApplicationCategoryType": "public.app-category.role-playing-games",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Tablekeep document",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [document],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": document,
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["tablekeep"]},
                }
            ],
        },
    )
