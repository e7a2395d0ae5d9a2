"""Holds every source of the GM's own words against every way in which text reaches the players.

Each source has a word of its own that begins with "hush", so a failure names both source and way.
"""

import re

from PySide6.QtWidgets import QApplication

from support.cast import BRANN, GNOLL, YSOLDE
from support.journal import copy_everything, open_page, save_picture, tick_everything, tick_page
from support.paper import opened, text_of
from support.prepping import enter
from support.screens import find, named, press, select, showing
from support.tracker import Gm
from tablekeep import widgets as w
from tablekeep.cli import main
from tablekeep.printing.dialog import PrintDialog
from tablekeep.printing.pdf import write_pdf
from tablekeep.screens.treasure.form import HandOut
from tablekeep.workspace import evenings, saving_as
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import FoeAttack
from tablekeep_rules.documents.state import DEAD, Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.work import finished

# Each is put on the page, in a quotation, in a list and in an embedded page.
BLOCKS = (
    "> [!secret] hushtitle\n> hushbody [[Behind]]",
    ">[!SECRET]-\n>hushupper",
    "> [!Gm|wide]+\n> hushkind\nhushlazy",
    "> [!warning] DM note\n> hushwarning",
    "> [!note]\n> > [!tip]\n> > > [!Spoiler]\n> > > hushdeep",
    "> [!secret]\n> > [!quote]\n> > hushquote\n>\n> ![[Behind]]",
    "> [!secret]\n> %%hushaside%%\n> hushafter\n>\n> > [!clock] hushclock 1/4",
    "> [!clock] GM: hushdoom 1/4",
    "%%\nhushlong\n\nhushsecond\n%%",
    "**Secret:**\n\n- hushitem\n- hushother",
    "1. Rain\n2. Secret: hushroll\n3. Sun",
    "| d2 | Who | Secret |\n|-|-|-|\n| 1 | Hob | hushcolumn |\n| 2 | Pell | (GM only) hushrow |",
    "| Who | Truth (GM only) | Why (DM) | Hidden aim |\n|-|-|-|-|\n| Hob | husha | hushb | hushc |",
    "| Who | Truth #secret | (secretly) |\n|-|-|-|\n| Hob | hushd | hushe |",
    "> [!treasure] hushhoard\n> hushwhere",
    "Treasure: hushpurse",
    "A cave. **Treasure:** hushmidway\nIt drips.",
    "> [!treasure] hushlocker\n> - hushrope",
    "![[hushfight]]",
    "![[foe:hushlurker]]",
    "![[hushunwritten]]",
    "![[hushlost.png]]",
    "![[GM map.png]]",
    "![[GM notes]]",
    "![[Plot#Truth]]",
    "![[Flagged#Part]]",
    "![[Quill#Within]]",
    "![[Quill#^block]]",
    "![[Evening 2]]",
    "![[Notes]]",
    "||![[Behind]]||",
    "A door (secret: see ![[Behind]] hushpast) creaks",
    "Secret: he is ![[Behind]] hushbeyond",
    "hushspy #secret ![[Behind]]",
    "### What she knows (don't tell the players)\n\n- hushwarp\n\n### Her shop",
    "### Keep this from the party\n\nhushkept\n\n### On",
    "### What the players don’t know\n\nhushnot\n\n### On",
    "> [!note] Do not read aloud\n> hushunread",
    "Never show the players:\n\n- hushnever",
    "| Who | Aim (hide from PCs) |\n|-|-|\n| Hob | hushaim |",
)
# Each is also typed as a line for the recap.
LINES = (
    "A boat (2 gp) Secret: hushlabel",
    "SECRET: hushshout",
    "They swore (secret: hushbracket) an oath",
    "They ate %%hushcomment%% <!-- hushhtml -->",
    "hushtag #secret",
    "She sang ||hushbars|| and ||hushopen",
    "Who is [[Vane|the one-eyed man]]?",
    "They fled[^1]\n\n[^1]: GM: hushfootnote",
    "They met [[hushalias|a stranger]]",
    "They won [[hushfight]] and [[encounter:hushdeleted]]",
    "They read ![[Plot]] aloud",
    "hushmole (Don't tell the players yet!)",
    "hushheir [do not reveal until the third evening]",
    "They dined (don't let the players know that hushcook lies) well",
)
SOURCES = "\n\nThen.\n\n".join((*BLOCKS, *LINES, "## Secrets\n\nhushsection\n\n## Onward"))
TONIGHT = "Evenings/Evening 1.md"
PAGES = {
    TONIGHT: "\n\n".join(
        (
            "---\nplot: hushfront\n---\nHob waits.",
            "See [[Quill]], [[Evening 2]], [[Cellar]], [[Plot]], [[Flagged]] and [[Notes]].",
            "> [!quote]\n> Hob speaks.\n>\n" + re.sub("(?m)^", "> ", SOURCES),
            "- Hob lists.\n\n" + re.sub("(?m)^", "  ", SOURCES),
            "![[Letter]]",
            SOURCES,
        )
    ),
    "Letters/Letter.md": f"---\nfrom: hushsender\n---\n{SOURCES}",
    "People/Quill.md": "Hob.\n\n## Secrets\n\n### Within\n\nhushwithin\n\nhushblock ^block",
    "People/Flagged.md": "---\ntags: [Secret]\n---\n## Part\n\nhushflagged",
    "People/Behind.md": "hushbehind",
    "People/Vane.md": "hushunmarked",
    "People/Unlinked.md": "hushunlinked",
    "GM notes.md": "hushnamed",
    "Secrets/Plot.md": "## Truth\n\nhushfiled",
    "Evenings/Evening 2.md": "hushunplayed",
    "Evenings/Cellar.md": "hushlater",
}
CAMPAIGN = Campaign(system="dsas", name="Fens", party=(BRANN.id, YSOLDE.id), notes="hushcampaign")
SEEN = GNOLL.changed(notes="hushweakness", treasure="a pelt (secret: hushpelt)")
LURKER = GNOLL.changed(
    id="lurker",
    name="hushlurker",
    treasure="hushcrown",
    attacks=(FoeAttack(name="hushfang", damage="99"),),
)
LATECOMER = GNOLL.changed(id="late", name="hushlatecomer")
ENCOUNTER = Encounter(
    system="dsas",
    name="hushfight",
    campaign=CAMPAIGN.id,
    notes="hushplan",
    xp=3,
    rewards="9 gp, a ring (secretly hushcursed), a key %%hushlock%%\nSecret: hushcache",
    groups=(Group(foe=SEEN), Group(foe=LURKER, hidden=True), Group(foe=LATECOMER, arrives=5)),
)


def markers(text):
    return sorted(set(re.findall(r"hush\w*", text.lower())))


def all_in(path):
    """Returns a PDF's words, bookmarks, fields and attachments, and a marker for any picture."""
    pdf = opened(path)
    pictures = " hushpicture" * any(page.images for page in pdf.pages)
    attached = [data.decode() for files in pdf.attachments.values() for data in files]
    unseen = f"{pdf.metadata} {pdf.outline} {pdf.get_fields()} {attached}"
    return f"{text_of(*pdf.pages)} {unseen}{pictures}"


def copied(window, screen, target):
    window.go(screen, target)
    window.run("copy-markdown")
    return QApplication.clipboard().text()


def on_their_screen(window):
    view = window.build("fight").player_view
    picture = " hushpicture" * bool(view.handout.picture)
    return f"{view.title} {view.accessibleDescription()}{picture}"


def from_the_fight(window, workspace):
    """The lurker fells Brann unseen, the party wins, and the spoils are handed out."""
    blank = SavedFight(
        system="dsas", name=ENCOUNTER.name, campaign=CAMPAIGN.id, encounter=ENCOUNTER.id
    )
    joining = [commands.Add(each) for each in workspace.party(CAMPAIGN)]
    joining += [commands.Add(g.foe, hidden=g.hidden, arrives=g.arrives) for g in ENCOUNTER.groups]
    running = workspace.fights.start(blank, joining)

    def commit(command):
        running.commit(Draft(running.fight, command).rolled(lambda: 0.5))

    commit(commands.Begin())
    for who in list(running.fight):
        commit(commands.Edit(who.id, note="hushscribble"))
    screen, gm = window.go("fight", running.id), Gm(window)
    gm.select(LURKER.name)
    gm.keys("va")
    gm.page.actions_panel.aim_at([BRANN.id])
    gm.page.draft_panel.advance()
    assert "hushfang" in gm.log and running.fight[BRANN.id].down
    yield "players' screen in a fight", "Gnoll", on_their_screen(window)
    gm.press("Copy the log for the players")
    yield "log", "Ysolde", QApplication.clipboard().text()
    fallen = (BRANN.id, *(each.id for each in running.fight if each.side == "foes"))
    commit(commands.AddEffect(fallen, Effect(DEAD, lasts="removed")))
    commit(commands.End())
    yield "players' screen after it", "Brann", on_their_screen(window)
    press(screen, "Hand out…")
    (form,) = showing(window, HandOut)
    press(form, "Give to Ysolde")
    form.accept()
    yield "encounter's Markdown", "Gnoll", copied(window, "encounters", ENCOUNTER.id)


def from_a_character(window, workspace, own, out):
    yield f"{own.name}'s Markdown", own.name, copied(window, "characters", own.id)
    window.run("export-file")
    yield f"{own.name}'s file, diary and ledgers", "a fight against Gnoll", out.read_text("utf-8")
    pdf, file = out.with_name("sheet.pdf"), str(workspace.library.path_of(own))
    for options in (["--fillable"], ["--cards"]):
        assert main(["pdf", file, *options, "-o", str(pdf)]) == 0
        yield f"{own.name}'s PDF {options}", own.name, all_in(pdf)


def from_a_page(qtbot, window, path, out, *booklets):
    screen = window.go("journal", path)
    yield f"{path} for chat", "Hob", copy_everything(screen)
    press(screen, "Print the page")
    dialog = find(window, PrintDialog)
    named(dialog, "For the players").setChecked(True)
    for pages in booklets:
        select(named(dialog, "Pages"), pages)
        if pages != "The whole evening":
            tick_page(dialog, path)
        qtbot.waitUntil(lambda: dialog.printout is not None, timeout=30_000)
        tick_everything(dialog)
        qtbot.waitUntil(lambda: dialog.printout is not None, timeout=30_000)
        finished(write_pdf(dialog.printout, out))
        yield f"{path} printed as {pages}", "Hob", all_in(out)
    dialog.reject()
    file = str(window.workspace.pages.journal.folder / path)
    assert main(["pdf", file, "--for-players", "--unmarked", "-o", str(out)]) == 0
    yield f"{path} from the terminal", "Hob", all_in(out)


def ways_out(qtbot, window, workspace, out):
    """Plays an evening. Yields each way's name, some words that it must have, and all its text."""
    screen = window.go("journal", TONIGHT)
    press(screen, "Start the evening")
    for line in (*LINES, "> [!SECRET] hushtyped"):
        enter(screen, "Add a line for the recap", line.partition("\n")[0])
    shown = []
    for button in showing(screen, w.Button):
        if button.accessibleName() == "Show":
            button.click()
            shown.append(on_their_screen(window))
            button.click()
    yield "handouts", "Hob speaks", " ".join(shown)
    yield from from_the_fight(window, workspace)
    for own in workspace.documents(Character):
        yield from from_a_character(window, workspace, own, out)
    recap = evenings.end(workspace)
    yield "recap's file", "a stranger", workspace.pages.journal.text(recap)
    yield from from_a_page(qtbot, window, recap, out, "The whole evening", "The journal")
    yield from from_a_page(qtbot, window, TONIGHT, out, "The whole evening", "All of Evenings")


def test_no_source_reaches_the_players_by_any_way(qtbot, window, workspace, tmp_path, monkeypatch):
    out = tmp_path / "out.pdf"
    monkeypatch.setattr(saving_as, "file_to_save", lambda *_: out)
    party = (each.changed(gm_notes="hushspy") for each in (BRANN, YSOLDE))
    workspace.save(CAMPAIGN, ENCOUNTER, LURKER, *party)
    workspace.set_campaign(CAMPAIGN.id)
    save_picture(workspace.pages.journal.folder / "GM map.png")
    open_page(window, PAGES[TONIGHT], TONIGHT, PAGES)
    leaks = []
    for way, public, text in ways_out(qtbot, window, workspace, out):
        assert public in text, way
        leaks += [f"{way}: {' '.join(found)}"] if (found := markers(text)) else []
    assert not leaks, "\n".join(leaks)

    # The GM's own print shows that the sources were there to be leaked.
    pages = [str(each) for each in workspace.pages.journal.folder.rglob("*.md")]
    assert main(["pdf", *pages, "-o", str(out)]) == 0
    whole, planted = all_in(out), markers(" ".join(PAGES.values()))
    assert whole.index("hushlocker") < whole.index("hushrope")
    # Nobody's print has the name behind a link's words, or that of a missing picture.
    assert [each for each in planted if each not in whole] == ["hushalias", "hushlost"]
