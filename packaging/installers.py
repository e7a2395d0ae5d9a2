"""Packs the bundle in dist/ as the installers of the platform that it was built on."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from icons import DRAWING, draw_icon

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
BUNDLE = DIST / "tablekeep"
PROJECT = metadata("tablekeep")
VERSION = PROJECT["Version"]
APP_ID = "app.tablekeep.Tablekeep"
# What the bundle takes from the system. It runs on the C library that built it, or a later one.
DEBIAN_NEEDS = (
    "libstdc++6",
    "libglib2.0-0",
    "libgl1",
    "libegl1",
    "libfontconfig1",
    "libdbus-1-3",
    "libgssapi-krb5-2",
    "libx11-xcb1",
    "libxkbcommon-x11-0",
)


def kilobytes_in(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024


def add_desktop_files(share: Path) -> None:
    for source, folder, name in (
        (HERE / "linux" / f"{APP_ID}.desktop", "applications", f"{APP_ID}.desktop"),
        (HERE / "linux" / f"{APP_ID}.metainfo.xml", "metainfo", f"{APP_ID}.metainfo.xml"),
        (HERE / "linux" / "mime.xml", "mime/packages", f"{APP_ID}.xml"),
        (DRAWING, "icons/hicolor/scalable/apps", f"{APP_ID}.svg"),
    ):
        (share / folder).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, share / folder / name)
    for side in (48, 256):
        draw_icon(share / f"icons/hicolor/{side}x{side}/apps/{APP_ID}.png", side)


def debian_package(root: Path) -> None:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    shutil.copytree(BUNDLE, root / "usr/lib/tablekeep", symlinks=True)
    add_desktop_files(root / "usr/share")
    for folder in ("usr/bin", "usr/share/doc/tablekeep", "DEBIAN"):
        (root / folder).mkdir(parents=True)
    (root / "usr/bin/tablekeep").symlink_to("../lib/tablekeep/tablekeep")
    shutil.copyfile(HERE.parent / "LICENSE", root / "usr/share/doc/tablekeep/copyright")
    control = {
        "Package": "tablekeep",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The Tablekeep authors",
        "Section": "games",
        "Priority": "optional",
        "Installed-Size": kilobytes_in(root),
        "Depends": ", ".join((f"libc6 (>= {platform.libc_ver()[1]})", *DEBIAN_NEEDS)),
        "Recommends": "libcups2, fonts-dejavu-core",
        "Description": f"character sheets and encounter tracker\n {PROJECT['Summary']}.",
    }
    (root / "DEBIAN/control").write_text("".join(f"{key}: {control[key]}\n" for key in control))
    package = DIST / f"tablekeep_{VERSION}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root, package], check=True)


def portable_archive(root: Path) -> None:
    folder = shutil.copytree(BUNDLE, root / "tablekeep", symlinks=True)
    add_desktop_files(folder / "share")
    shutil.copy(HERE / "linux" / "add-to-menu", folder)
    name = DIST / f"tablekeep-{VERSION}-linux-{platform.machine()}"
    shutil.make_archive(str(name), "gztar", root)


def windows_installer(scratch: Path) -> None:
    draw_icon(scratch / "tablekeep.ico", 256)
    definitions = {
        "VERSION": VERSION,
        "BUNDLE": BUNDLE,
        "ICON": scratch / "tablekeep.ico",
        "KILOBYTES": kilobytes_in(BUNDLE),
        "OUTPUT": DIST / f"tablekeep-{VERSION}-setup.exe",
    }
    compiler = shutil.which("makensis") or "C:/Program Files (x86)/NSIS/makensis.exe"
    options = [f"-D{name}={value}" for name, value in definitions.items()]
    script = HERE / "windows" / "tablekeep.nsi"
    subprocess.run([compiler, "-V2", "-WX", *options, script], check=True)


def portable_zip(_scratch: Path) -> None:
    shutil.make_archive(str(DIST / f"tablekeep-{VERSION}-windows"), "zip", DIST, BUNDLE.name)


def disk_image(root: Path) -> None:
    shutil.copytree(DIST / "Tablekeep.app", root / "Tablekeep.app", symlinks=True)
    (root / "Applications").symlink_to("/Applications")
    image = DIST / f"tablekeep-{VERSION}-macos-{platform.machine()}.dmg"
    create = ["hdiutil", "create", "-ov", "-volname", "Tablekeep", "-srcfolder"]
    subprocess.run([*create, root, image], check=True)


if __name__ == "__main__":
    # Going by the bundle lets Linux pack one that was built under Wine.
    if (BUNDLE / "tablekeep.exe").exists():
        makers = [windows_installer, portable_zip]
    else:
        makers = [disk_image] if sys.platform == "darwin" else [debian_package, portable_archive]
    for make in makers:
        with TemporaryDirectory() as scratch:
            make(Path(scratch, "root"))
