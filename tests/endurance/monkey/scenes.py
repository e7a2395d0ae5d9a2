"""Where the monkey is put down every so often, so that each part of the window gets its share.

Every screen in the sidebar is a scene by itself. A page that lies several clicks deep needs a
function in `SCENES`, and a line in `_PAGES` if its steps are to be counted apart.
"""

from functools import partial

from PySide6.QtWidgets import QApplication, QMenu

from tablekeep.screens.builder.page import BuilderPage
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.encounters.playing import encounters_in, play
from tablekeep.screens.homebrew.editor import EntryEditor
from tablekeep.screens.homebrew.game_editor import GameEditor
from tablekeep.screens.sheet.page import CharacterPage
from tablekeep.screens.tracker.page import FightPage
from tablekeep.shell.screen import NEW
from tablekeep.shell.screens import SCREENS
from tablekeep.widgets.tree import shown_inside
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import DEAD, Effect
from tablekeep_rules.editing.journal.rolls import CheckSpan, DiceSpan, check_names
from tablekeep_rules.editing.new_game import new_game, starters
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of

from . import moves
from .words import AMPERSAND, PASTES

_PAGES = {
    BuilderPage: "builder",
    CharacterPage: "sheet",
    FightPage: "under way",
    EntryEditor: "editor",
    GameEditor: "game editor",
}
_PAGE = f"""> Read {AMPERSAND} aloud, then see [[Notes]] and [[Nowhere]].

> [!treasure] 2d6 gold, {AMPERSAND}, 3 torches

> [!secret]- {AMPERSAND}
> - [ ] Roll 1d6

| d2 | Who |
|---|---|
| 1 | [[Notes\\|Someone]] |
| 2 | No one |

![[Notes]]

> [!clock] {AMPERSAND} 1/4
"""


def furnish(workspace):
    """Each game's sample, with a name on everything that shows up any mistake in escaping."""
    for system in BUILT_IN.ids:
        campaign = open_sample(workspace, system)
        encounters = [
            each.changed(groups=tuple(g.changed(foe=_marked(g.foe)) for g in each.groups))
            for each in encounters_in(workspace, campaign)
        ]
        workspace.save(*map(_marked, (campaign, *workspace.party(campaign), *encounters)))
    workspace.undo_stack.clear()


def _marked(document):
    return document.changed(name=f"{document.name} {AMPERSAND}")


def _screen(screen_id, window, random):
    window.go(screen_id)


def _sheet(window, random):
    everyone = window.workspace.documents(Character)
    return window.go("characters", random.choice(everyone).id if everyone else "")


def _new_character(window, random):
    window.go("characters", NEW)


def _level_up(window, random):
    _sheet(window, random).level_up()


def _fight(window, random):
    workspace = window.workspace
    campaign = workspace.campaign
    if going := [each for each in workspace.fights.unfinished() if each.campaign == campaign.id]:
        window.go("fight", going[0].id)
    elif planned := [each for each in encounters_in(workspace, campaign) if each.groups]:
        play(workspace, random.choice(planned))
    for page in shown_inside(window, FightPage):
        if not page.running.fight.round and random.random() < 0.8:
            start = Draft(page.running.fight, commands.Begin()).rolled(random.random)
            if start.complete:
                page.running.commit(start)


def _a_death(window, random):
    """Someone dies in a fight, which sometimes ends there."""
    _fight(window, random)
    for page in shown_inside(window, FightPage):
        running = page.running
        party = [each.id for each in running.fight if each.has("character")]
        if party and running.fight.round:
            steps = [commands.AddEffect((random.choice(party),), Effect(DEAD, lasts="removed"))]
            for command in steps + [commands.End()] * (random.random() < 0.5):
                if (draft := Draft(running.fight, command).rolled(random.random)).complete:
                    running.commit(draft)


def _homebrew_entry(window, random):
    system = window.workspace.campaign.system
    window.go("homebrew", f"{system}/{random.choice(list(BUILT_IN[system].entries))}")


def _playtest(window, random):
    window.go("homebrew", "playtest")


def _journal(window, random):
    pages = window.workspace.pages
    if "Evenings/The mill.md" not in pages.journal.files:
        pages.add("The mill", _PAGE, "Evenings")
    window.go("journal", random.choice(pages.journal.pages()))
    check = random.choice(["", *check_names(pages.targets).values()])
    rolls = CheckSpan(f"DC 10 {check}", check=check, needs=10), DiceSpan("3d6", dice="3d6")
    pages.roll_asked.emit(random.choice(rolls))


def _new_game(window, random):
    window.go("homebrew", f"game/{NEW}")


def _own_game(window, random):
    workspace, starter = window.workspace, random.choice(starters())
    if (game_id := f"my-{starter.id}") not in workspace.games:
        workspace.save(new_game(game_id, starter, workspace.games, f"Mine {AMPERSAND}"))
    screen = window.go("homebrew", f"game/{game_id}")
    screen.games.opened.emit(screen.games.games.current)
    tabs = screen.game_editor.tabs
    tabs.setCurrentIndex(random.randrange(tabs.count()))


def _own_window(window, random):
    _sheet(window, random).open_in_window()


def _paste(window, random):
    window.run("paste")


def _print(window, random):
    _sheet(window, random)
    window.run("print")


SCENES = {
    **{entry.id: partial(_screen, entry.id) for entry in SCREENS},
    "a sheet": _sheet,
    "a new character": _new_character,
    "a level": _level_up,
    "a fight": _fight,
    "a death": _a_death,
    "a homebrew entry": _homebrew_entry,
    "a playtest": _playtest,
    "a sheet’s own window": _own_window,
    "a page": _journal,
    "a new game": _new_game,
    "a game of one’s own": _own_game,
    "importing": _paste,
    "printing": _print,
}
# Play happens here, so these come round more often.
_AGAIN = ("a sheet", "a fight", "a fight", "campaign")


def tour(random):
    """Yields every scene before it repeats one."""
    names = [*SCENES, *_AGAIN]
    while True:
        yield from random.sample(names, len(names))


def begin(name, window, random):
    moves.close_all_but(window)
    system = random.choice(BUILT_IN.ids)
    campaign = open_sample(window.workspace, system)
    if not window.workspace.party(campaign):
        window.workspace.save(campaign, *sample_of(system)[1])
    QApplication.clipboard().setText(random.choice(PASTES))
    SCENES[name](window, random)


def place(window, front):
    """The name that a step is counted under."""
    if isinstance(front, QMenu) or (front is not window and not front.windowTitle()):
        return "menus and pop-ups"
    if front is not window:
        return type(front).__name__
    page = next(shown_inside(window.current_screen, tuple(_PAGES)), None)
    return f"{window.screen_id}: {_PAGES[type(page)]}" if page else window.screen_id
