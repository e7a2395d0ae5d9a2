"""The Material Design Icons, read from QtAwesome's files because importing it is slow."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Tells an emblem's name from that of a line icon.
EMBLEM = "emblem:"


def package_folder(package: str) -> Path:
    """Returns the folder of an installed package, without importing it."""
    spec = find_spec(package)
    if not (spec and spec.submodule_search_locations):
        raise ModuleNotFoundError(f"{package} is not installed.", name=package)
    return Path(next(iter(spec.submodule_search_locations)))


@cache
def emblem_file(suffix: str) -> Path:
    return max((package_folder("qtawesome") / "fonts").glob(f"materialdesignicons6-*{suffix}"))


def emblem_letter(name: str) -> str:
    """Returns the letter that draws an emblem, without parsing the codes of thousands of others."""
    codes, key = _codes_text(), f'"{name}":'
    if (at := codes.find(key)) < 0:
        raise KeyError(name)
    start = codes.index('"', at + len(key)) + 1
    return chr(int(codes[start : codes.index('"', start)], 16))


@cache
def _codes_text() -> str:
    return emblem_file(".json").read_text(encoding="utf-8")


@cache
def emblem_codes() -> dict[str, str]:
    """Returns each emblem's place in the font, in hexadecimal, by its name."""
    return dict(json.loads(_codes_text()))
