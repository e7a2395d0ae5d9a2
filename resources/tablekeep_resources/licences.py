"""Finds the licences of Tablekeep and of what it is made from."""

import re
from importlib.metadata import Distribution, distribution, requires

from tablekeep_resources import ROOT

# Only a bundle has this folder, which packaging/notices.py fills.
BUNDLED = ROOT / "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licences() -> dict[str, str]:
    """Returns each licence by the name of what it covers. Outside a bundle, pip supplied them."""
    if BUNDLED.is_dir():
        return {path.stem: path.read_text("utf-8") for path in BUNDLED.glob("*.txt")}
    needed = (
        re.split(r"[^\w.-]", each)[0] for each in requires("tablekeep") or () if ";" not in each
    )
    return {
        package.name: licence_of(package) or _named_licence(package)
        for package in map(distribution, ("tablekeep", *needed))
    }


def licence_of(package: Distribution) -> str:
    """Returns the text of all the licence files that a package came with."""
    return "\n\n".join(
        dict.fromkeys(
            file.read_text("utf-8")
            for file in package.files or ()
            if _LICENCE_FILE.match(file.name) and file.suffix not in (".py", ".pyc")
        )
    )


def _named_licence(package: Distribution) -> str:
    fields = package.metadata.json
    return str(fields.get("license_expression") or fields.get("license", ""))
