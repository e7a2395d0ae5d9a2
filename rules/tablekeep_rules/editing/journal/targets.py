"""What a link can name: a page or a picture, or else a character, foe, encounter, item or rule."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import folded
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.lookup.listing import contents_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.library.library import Library
from tablekeep_rules.packs.bestiary import bestiary
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.pages.folder import NAMES, PageFolder
from tablekeep_rules.pages.model import Link, is_page


class Target(NamedTuple):
    """Something other than a file that a link can name."""

    # "character", "foe", "encounter" or "entry".
    kind: str
    id: str
    name: str
    # What sort of thing it is, in a word or two.
    about: str
    thing: Document | Entry


class Targets:
    """Looks links up. Make another once the library has changed.

    Where two things share a name, the first kind above wins, and [[foe:Quill]] names the other.
    """

    def __init__(
        self,
        folder: PageFolder,
        library: Library,
        campaign: Campaign | None = None,
        rulebook: Rulebook | None = None,
    ) -> None:
        self.folder, self.library = folder, library
        self.campaign, self.rulebook = campaign, rulebook

    def looked_up(self, link: Link, source: str) -> Link:
        """Returns a link on the page `source` with the kind and id of what it names."""
        if path := self.folder.names.find(link.target, source):
            return replace(link, kind="page" if is_page(path) else "picture", id=path)
        wanted = folded(link.target)
        for path, aliases in self.folder.aliases.items():
            if wanted in map(folded, aliases):
                return replace(link, kind="page", id=path)
        found = self.named(link.target)
        return replace(link, kind=found.kind, id=found.id) if found else link

    def named(self, name: str) -> Target | None:
        return self._by_name.get(folded(name))

    def thing(self, link: Link) -> Document | Entry | None:
        found = self.named(link.target) if link.kind not in ("page", "picture") else None
        return found.thing if found else None

    def link_to(self, target: Target) -> str:
        """Returns what to write between a link's brackets."""
        is_taken = self.folder.names.find(target.name) or self.named(target.name) != target
        return f"{target.kind}:{target.name}" if is_taken else target.name

    @cached_property
    def everything(self) -> list[Target]:
        return [each for each in self._listed() if each.name]

    def _listed(self) -> Iterator[Target]:
        campaign, rulebook, library = self.campaign, self.rulebook, self.library
        if not (campaign and rulebook):
            return
        characters = (c for c in library.documents(Character) if c.system == campaign.system)
        for each in (
            *sorted(characters, key=lambda each: each.id not in campaign.party),
            *bestiary(library.documents(Foe), rulebook.game_pack),
            *(each for each in library.documents(Encounter) if each.campaign == campaign.id),
        ):
            yield Target(each.kind, each.id, each.name, each.kind.capitalize(), each)
        for listing in contents_of(rulebook).listings.values():
            yield Target("entry", listing.id, listing.entry.name, listing.kind, listing.entry)

    @cached_property
    def _by_name(self) -> dict[str, Target]:
        by_id = {f"{each.kind}:{each.id}": each for each in self.everything}
        found = {name: by_id[key] for name, key in self._remembered().items() if key in by_id}
        for each in reversed(self.everything):
            found[folded(each.name)] = found[folded(f"{each.kind}:{each.name}")] = each
        return found

    def _remembered(self) -> dict[str, str]:
        lines = self.folder.text_if_readable(NAMES).splitlines()
        return {name: key for name, _, key in (line.partition("\t") for line in lines)}

    def remember_names(self) -> None:
        """Notes what the pages' links name now, so that they still do once that is renamed."""
        journal, known = self.folder, self._remembered()
        linked = {key for targets in journal.targets.values() for key in targets}
        others = (name for name in linked if not journal.names.find(name))
        names = known | {n: f"{it.kind}:{it.id}" for n in others if (it := self.named(n))}
        if names != known and isinstance(journal, Journal):
            text = "".join(f"{name}\t{key}\n" for name, key in sorted(names.items()))
            with suppress(TablekeepError):
                journal.apply(journal.putting({NAMES: text.encode()}))
