"""Packs the bundle in dist/ as this platform's installers."""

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
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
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


def windows_installer(_scratch: Path) -> None:
    compiler = shutil.which("iscc") or "C:/Program Files (x86)/Inno Setup 6/ISCC.exe"
    script = HERE / "windows" / "tablekeep.iss"
    subprocess.run([compiler, f"/DVersion={VERSION}", script], check=True)


def disk_image(root: Path) -> None:
    shutil.copytree(DIST / "Tablekeep.app", root / "Tablekeep.app", symlinks=True)
    (root / "Applications").symlink_to("/Applications")
    image = DIST / f"tablekeep-{VERSION}-macos-{platform.machine()}.dmg"
    create = ["hdiutil", "create", "-ov", "-volname", "Tablekeep", "-srcfolder"]
    subprocess.run([*create, root, image], check=True)


if __name__ == "__main__":
    makers = {"win32": [windows_installer], "darwin": [disk_image]}
    for make in makers.get(sys.platform, [debian_package, portable_archive]):
        with TemporaryDirectory() as scratch:
            make(Path(scratch, "root"))
