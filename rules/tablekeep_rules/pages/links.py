"""Finds the file that a link names, as Obsidian does, and rewrites links after a move."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import quote, unquote

from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.pages.model import is_page, name_of
from tablekeep_rules.pages.obsidian import CODE

# The part of a link that names a file. Parsing every page to find these would take minutes.
_TARGET = re.compile(
    rf"{CODE}|\[\[(?P<wiki>[^\[\]|#\\\n]+)(?=[|#\\\]])"
    r"|\]\((?:<(?P<bracketed>[^<>#\n]+)|(?P<address>[^()<\s#]+))",
    re.M,
)


def key_of(target: str) -> str:
    """Returns what a file and every link to it have in common."""
    return folded(name_of(target))


class FileNames:
    """Looks files up by any ending of their paths, in any letter case."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._paths[key_of(path)].append(path)

    def find(self, target: str, source: str = "") -> str:
        """Returns the path that a link on the page `source` names, or ""."""
        if not target:
            return source
        named = self._paths.get(key_of(target), [])
        if len(named) < 2 and "/" not in target:
            return "".join(named)
        here, paths = posixpath.dirname(source), {_bare(each): each for each in named}
        beside = _bare(posixpath.normpath(posixpath.join(here, target)))
        if target.startswith(("./", "../")):
            return paths.get(beside, "")
        wanted = _bare(target.lstrip("/"))
        if found := paths.get(wanted) or paths.get(beside):
            return found
        endings = [path for bare, path in paths.items() if bare.endswith(f"/{wanted}")]
        return min(endings, key=lambda p: (not p.startswith(f"{here}/"), len(p), p), default="")

    def shortest(self, path: str) -> str:
        """Returns what to write in a link to this file: its name, unless another shares that."""
        if len(self._paths.get(key_of(path), ())) < 2:
            return name_of(path)
        return path[:-3] if is_page(path) else path


def targets_in(text: str) -> set[str]:
    return set(filter(None, map(_target_of, _TARGET.finditer(text))))


def with_targets(text: str, renamed: Callable[[str], str | None]) -> str:
    """Rewrites the links for which `renamed` gives a new target. Aliases and headings stay."""

    def rewritten(found: re.Match[str]) -> str:
        if not (old := _target_of(found)) or not (new := renamed(old)):
            return found[0]
        new += ".md" * is_page(old)
        if found["wiki"]:
            return f"[[{new}"
        return f"](<{new}" if found["bracketed"] else f"]({quote(new)}"

    return _TARGET.sub(rewritten, text)


def _target_of(found: re.Match[str]) -> str:
    return (found["wiki"] or unquote(found["bracketed"] or found["address"] or "")).strip()


def _bare(path: str) -> str:
    return folded(path[:-3] if is_page(path) else path)
