"""Which rules apply to a document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekeep_rules.content.rulebook import Rulebook, standard_rulebook
from tablekeep_rules.document import Document

if TYPE_CHECKING:
    from tablekeep_rules.files.library import Library
    from tablekeep_rules.prep.campaign import Campaign


class Rulebooks:
    def __init__(self, library: Library | None = None) -> None:
        self.library = library
        self._made: dict[object, Rulebook] = {}

    def for_document(self, document: Document, campaign: Campaign | None = None) -> Rulebook:
        """A campaign's house rules come before those that the document carries."""
        house_rules = getattr(campaign or document, "house_rules", {})
        key = (document.system, *sorted(house_rules.items()))
        if key not in self._made:
            self._made[key] = standard_rulebook(document.system).under(house_rules)
        return self._made[key]
