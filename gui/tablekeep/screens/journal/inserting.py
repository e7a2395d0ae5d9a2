"""The editor's Insert menu, which writes the Markdown and selects the words to type over."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tablekeep import widgets as w
from tablekeep.screens.journal.commands import add_pictures
from tablekeep_rules.editing.journal.rolls import check_names

if TYPE_CHECKING:
    from tablekeep.screens.journal.screen import JournalScreen

# What comes before the words to type over, those words, and what follows them.
_BLOCKS = {
    "Heading": ("## ", "Heading", ""),
    "Words to read aloud": ("> ", "Words to read aloud", ""),
    "Secret": ("> [!secret]\n> ", "For your eyes only", ""),
    "Table to roll": ("| d6 | ", "Name", " |\n|---|---|\n| 1-3 |  |\n| 4-5 |  |\n| 6 |  |"),
    "Numbered list": ("1. ", "First", ""),
    "Clock": ("> [!clock] ", "Name", " 0/6"),
    "Treasure": ("> [!treasure] ", "2d6 gold, a brass key", ""),
    "Task": ("- [ ] ", "To do", ""),
}


def insertions(screen: JournalScreen) -> w.MenuItems:
    editor, targets = screen.editor, screen.workspace.pages.targets
    if not targets:
        return
    yield "Link", editor.start_link
    yield "Dice", partial(editor.insert_sample, "", "1d6", "")
    for name in list(check_names(targets).values())[:1]:
        yield "Check", partial(editor.insert_sample, "DC 10 ", name, "")
    yield None
    for name, parts in _BLOCKS.items():
        yield name, partial(editor.insert_sample, *parts, is_block=True)
    yield "Picture…", partial(add_pictures, screen)
    yield None
    for each in targets.everything:
        if each.kind == "encounter":
            embed = f"![[{targets.link_to(each)}]]"
            yield f"Encounter: {each.name}", partial(editor.insert_sample, embed, is_block=True)
