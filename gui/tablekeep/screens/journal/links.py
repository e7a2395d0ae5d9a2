"""Links, and the things that a page embeds."""

import posixpath
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.shown_page import (
    Passage,
    Prose,
    ShownPage,
    follow,
    html_of,
    in_tone,
    widget_of,
)
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.theme import Space
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.bestiary import stat_line
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.pages.model import Embed, Link, Paragraph, WebLink, is_picture, name_of

# The screen that shows each kind of thing, and its icon.
PLACES = {
    "page": ("journal", "note"),
    "character": ("characters", "person"),
    "foe": ("foes", "skull"),
    "encounter": ("encounters", "map"),
    "entry": ("abilities", "book"),
}


@html_of.register
def _link_html(link: Link) -> str:
    if link.kind:
        return in_tone(link, "accent", "font-weight: 600")
    return in_tone(link, "muted", "text-decoration: underline")


@html_of.register
def _web_link_html(link: WebLink) -> str:
    return in_tone(link, "accent", "text-decoration: underline")


@follow.register
def _open_in_browser(link: WebLink, page: ShownPage) -> None:
    open_in_desktop(QUrl(link.url))


@follow.register
def _open(link: Link, page: ShownPage) -> None:
    """Opens what a link names. A page that does not exist yet is made, as in Obsidian."""
    workspace = page.workspace
    if link.kind == "picture":
        open_in_desktop(page.journal.folder / link.id)
    elif link.kind:
        heading = f"#{link.heading}" if link.heading and link.kind == "page" else ""
        workspace.navigate.emit(PLACES[link.kind][0], link.id + heading)
    elif is_picture(link.target) or ":" in link.target:
        workspace.told.emit(f"There is no “{link.target}” in this campaign.")
    else:
        folder = posixpath.dirname(link.target).strip("./")
        if path := workspace.pages.add(name_of(link.target), folder=folder):
            workspace.navigate.emit("journal", f"{path}#=0")


@widget_of.register
def _paragraph(paragraph: Paragraph, page: ShownPage) -> QWidget:
    match paragraph.spans:
        case [Link(kind="encounter")]:
            return _embed(Embed(spans=paragraph.spans), page)
    words = Passage(page, paragraph.spans)
    # An encounter that a sentence names can be run from there, unless the page shows it anyway.
    links = (e for e in paragraph.spans if isinstance(e, Link) and e.kind == "encounter")
    named = {e.id: e for e in links if f"![[{e.target}]]" not in page.journal.text(page.path)}
    cards = [_embed(Embed(spans=(each,)), page) for each in named.values()]
    return w.panel(w.column(words, *cards)) if cards else words


@widget_of.register
def _embed(embed: Embed, page: ShownPage) -> QWidget:
    link, targets = embed.link, page.workspace.pages.targets
    name = Prose(page, (link,))
    if link.kind == "page":
        inner = replace(page, path=link.id, is_secret=page.is_secret or embed.gm_only)
        chips = [w.Chip("GM only", "brand")] if inner.is_secret != page.is_secret else []
        title = w.row((name, 1), *chips)
        return w.Card(title, *(inner.column(each.blocks) for each in embed.blocks), margin=Space.M)
    if not (targets and (thing := targets.thing(link))):
        return name
    if link.kind == "encounter":
        from tablekeep.screens.journal.encounter_card import EncounterCard

        return EncounterCard(link, page)
    about = thing.text if isinstance(thing, Entry) else link.kind.capitalize()
    if isinstance(thing, Foe):
        about = stat_line(thing, page.workspace.games)
    words = w.column(name, w.muted(about, wrap=True), gap=0)
    go = w.button("Open", partial(follow, link, page))
    go.setAccessibleName(f"Open {link.text}")
    return w.Card(w.row(w.Avatar(icon=PLACES[link.kind][1]), (words, 1), go), margin=Space.M)
