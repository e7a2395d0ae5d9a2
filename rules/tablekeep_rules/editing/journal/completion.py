"""What to offer for a link that is being typed."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.lookup.search import fold
from tablekeep_rules.pages.model import Heading, is_picture, name_of
from tablekeep_rules.pages.parsing import parse

_OFFERED = 30


class Suggestion(NamedTuple):
    """One line of the list, and what goes between the brackets if it is chosen."""

    label: str
    about: str
    link: str


def suggestions(typed: str, source: str, targets: Targets) -> list[Suggestion]:
    """Returns the names that have every typed word, and first those in which a word starts so."""
    page, mark, heading = typed.partition("#")
    wanted = fold(heading if mark else typed)
    offered = _headings(page, source, targets) if mark else _names(targets)
    found = [
        (name != wanted, f" {wanted}" not in f" {name}", at, each)
        for at, each in enumerate(offered)
        if (name := fold(each.label)) and all(word in name for word in wanted.split())
    ]
    return [each for *_, each in sorted(found)[:_OFFERED]]


def _headings(page: str, source: str, targets: Targets) -> Iterator[Suggestion]:
    path = targets.folder.names.find(page, source)
    for block in parse(targets.folder.text_if_readable(path), path).blocks:
        if isinstance(block, Heading):
            words = block.text.translate(dict.fromkeys(map(ord, "#|^[]"), " ")).split()
            yield Suggestion(block.text, "Heading", f"{page}#{' '.join(words)}")


def _names(targets: Targets) -> Iterator[Suggestion]:
    folder = targets.folder
    for path in folder.pages():
        link = folder.names.shortest(path)
        yield Suggestion(name_of(path), posixpath.dirname(path) or "Page", link)
        for alias in folder.aliases.get(path, ()):
            yield Suggestion(alias, name_of(path), f"{link}|{alias}")
    for target in targets.everything:
        yield Suggestion(target.name, target.about, targets.link_to(target))
    for path in filter(is_picture, folder.files):
        yield Suggestion(name_of(path), "Picture", folder.names.shortest(path))
