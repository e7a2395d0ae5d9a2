"""Works out what can be printed from the documents or the page that is open."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tablekeep.printing.context import InWindow
from tablekeep.printing.job import novices_among
from tablekeep.printing.options import Kind
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character, buried, living
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe

if TYPE_CHECKING:
    from tablekeep_rules.editing.journal.booklet import Booklet

_PAGES_OF = {
    "character": "Character sheet",
    "foe": "Stat blocks",
    "encounter": "GM’s page",
    "campaign": "The whole party",
}


class PageChoice(NamedTuple):
    """A kind of page that can be printed, with the documents to make it from."""

    kind: Kind
    documents: tuple[Document, ...] = ()
    booklet: Booklet | None = None


def offers(workspace: Workspace, selected: Sequence[Document]) -> list[tuple[PageChoice, str]]:
    """Returns what can be printed, with labels. A fight stands for its encounter."""
    planned = (
        workspace.get(Encounter, getattr(each, "encounter", "")) or each for each in selected
    )
    documents = tuple(each for each in planned if each.kind in _PAGES_OF)
    found = []
    if documents:
        found.append((PageChoice("sheets", documents), _PAGES_OF[documents[0].kind]))
    if any(map(_has_cards, documents)):
        found.append((PageChoice("cards", documents), "Ability cards"))
    campaign = (documents and workspace.campaign_of(documents[0])) or workspace.campaign
    if campaign and campaign not in documents and workspace.party(campaign):
        found.append((PageChoice("sheets", (campaign,)), _PAGES_OF["campaign"]))
        found.append((PageChoice("cards", (campaign,)), "The whole party’s cards"))
    if campaign and buried(workspace.members(campaign)):
        found.append((PageChoice("graveyard", (campaign,)), "The graveyard"))
    batch = tuple(novices_among(living(workspace.documents(Character)), InWindow(workspace)))
    if len(batch) > 1 and any(each in batch for each in documents):
        found.append((PageChoice("sheets", batch), "Every level 0 character"))
    return [
        *found,
        (PageChoice("blank"), "Blank sheet"),
        (PageChoice("reference"), "Rules reference"),
    ]


def booklet_offers(workspace: Workspace, page: str) -> list[tuple[PageChoice, str]]:
    if not (page and (targets := workspace.pages.targets)):
        return []
    from tablekeep_rules.editing.journal.booklet import booklets_around

    return [(PageChoice("booklet", (), b), label) for b, label in booklets_around(page, targets)]


def _has_cards(document: Document) -> bool:
    if isinstance(document, Encounter):
        return any(group.foe.abilities for group in document.groups)
    return not isinstance(document, Foe) or bool(document.abilities)
