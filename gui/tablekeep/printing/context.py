"""Finds the rules and the party of a document, in the window's library or among files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.exchange.sending import with_henchmen
from tablekeep_rules.library.exchanged import Exchanged
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.rulebook import Rulebook

if TYPE_CHECKING:
    from tablekeep.workspace import Workspace


class PrintContext(Protocol):
    """What printing needs to know about a document beyond what the document holds."""

    def rulebook_for(self, document: Document) -> Rulebook: ...

    def members_of(self, document: Campaign | Encounter) -> list[Character]: ...

    def every_character(self) -> list[Character]: ...

    def as_it_stands(self, character: Character) -> Character: ...

    def leaving(self, character: Character) -> Character: ...

    def with_henchmen(self, characters: Sequence[Character]) -> list[Character]: ...


class InWindow:
    """Answers from the window's workspace, so that a running fight's wounds are shown."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def rulebook_for(self, document: Document) -> Rulebook:
        return self._workspace.rulebook_for(document)

    def members_of(self, document: Campaign | Encounter) -> list[Character]:
        return self._workspace.members(self._workspace.campaign_of(document))

    def every_character(self) -> list[Character]:
        return self._workspace.documents(Character)

    def as_it_stands(self, character: Character) -> Character:
        return self._workspace.fights.as_it_stands(character)

    def leaving(self, character: Character) -> Character:
        return Exchanged(self._workspace.library, character.id).sent(character)

    def with_henchmen(self, characters: Sequence[Character]) -> list[Character]:
        company = with_henchmen(characters, self._workspace.library)
        return [*characters, *map(self.as_it_stands, company[len(characters) :])]


class InFiles:
    """Answers from files, and from the library for homebrew and for anyone they only name."""

    def __init__(
        self,
        documents: Sequence[Document],
        library: Library,
        rulebooks: RulebookCache | None = None,
    ) -> None:
        self._library, self._rulebooks = library, rulebooks or RulebookCache(library)
        self._characters = {each.id: each for each in documents if isinstance(each, Character)}
        self._campaigns = {each.id: each for each in documents if isinstance(each, Campaign)}

    def rulebook_for(self, document: Document) -> Rulebook:
        return self._rulebooks.for_document(document, self._campaign_of(document))

    def members_of(self, document: Campaign | Encounter) -> list[Character]:
        given = [each for each in self._characters.values() if each.system == document.system]
        campaign = self._campaign_of(document)
        if campaign is None or (given and document.kind == "encounter" and not self._campaigns):
            return given
        members = (
            self._characters.get(i) or self._library.get(Character, i) for i in campaign.party
        )
        return [member for member in members if member]

    def every_character(self) -> list[Character]:
        own = {each.id: each for each in self._library.documents(Character)}
        return list((own | self._characters).values())

    def as_it_stands(self, character: Character) -> Character:
        return character

    def leaving(self, character: Character) -> Character:
        return Exchanged(self._library, character.id).sent_if_own(character)

    def with_henchmen(self, characters: Sequence[Character]) -> list[Character]:
        return with_henchmen(characters, self._library)

    def _campaign_of(self, document: Document) -> Campaign | None:
        if isinstance(document, Campaign):
            return document
        if isinstance(document, Encounter) and (key := document.campaign):
            return self._campaigns.get(key) or self._library.get(Campaign, key)
        return next((each for each in self._campaigns.values() if document.id in each.party), None)
