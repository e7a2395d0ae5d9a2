"""An evening from its start to its recap, and treasure from a page, a fight or a sheet."""

import json
import shutil

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.cast import HILD, foe
from support.journal import click, open_page, words
from support.player import Player
from support.prepping import choose_from_menu, dialog_of, enter
from support.screens import assert_usable, named, press, select, showing, texts
from support.starters import STARTERS, copy_of
from tablekeep.cli import main
from tablekeep.screens.journal import commands as commands_of_pages
from tablekeep.screens.tint import tinted
from tablekeep.screens.treasure.form import HandOut
from tablekeep.workspace import attendance, evenings
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Award, Character, Gear, Henchman
from tablekeep_rules.documents.evening import Treasure
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.state import DEAD, Effect
from tablekeep_rules.editing.evenings import date_of, tonight
from tablekeep_rules.editing.journal.booklet import for_chat
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.options import attack_options
from tablekeep_rules.library.library import Library
from tablekeep_rules.views.secrets import for_players

NAMES = ("Brunna", "Osric", "Ulla", "Hadrik")
HOARD = "> [!treasure] 137 gold, [[Tidecutter]], 2 Healing Draughts\n"


@pytest.fixture
def table(window, workspace):
    party = [HILD.changed(id=name, name=name, player="", money={}, gear=()) for name in NAMES]
    campaign = Campaign(system="deeds", name="Salt", party=NAMES)
    workspace.save(campaign, *party)
    workspace.set_campaign(campaign.id)
    attendance.mark_absent(workspace, ["Hadrik"], True, "Away")
    return campaign


def form_in(window):
    (form,) = showing(window, HandOut)
    return form


def owned(workspace, name):
    own = workspace.get(Character, name)
    return own.money, [(each.name or each.id, each.count) for each in own.gear]


def record(workspace):
    campaign = workspace.campaign
    return [each.text for each in evenings.record(workspace, campaign, tonight(campaign))]


def drag(items, card):
    data, how = items.mimeData([items.currentItem()]), Qt.DropAction.CopyAction
    held = (how, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(card, QDragEnterEvent(QPoint(5, 5), *held))
    QApplication.sendEvent(card, QDropEvent(QPointF(5, 5), *held))


def fought(workspace, table, *, dead=(), hidden=True):
    """Two wolves are beaten, and a lurker is never seen."""
    plan = Encounter(system="deeds", name="The Lurker", campaign=table.id, xp=3, rewards="9 gp")
    workspace.save(plan)
    blank = SavedFight(system="deeds", name=plan.name, campaign=table.id, encounter=plan.id)
    wolf = foe("deeds", "Wolf", 4).changed(treasure="3d1 gp, a pelt")
    lurker = foe("deeds", "Lurker", 4).changed(treasure="Black crown")
    joining = [commands.Add(workspace.get(Character, name)) for name in NAMES[:3]]
    joining += [commands.Add(wolf), commands.Add(wolf), commands.Add(lurker, hidden=hidden)]
    running = workspace.fights.start(blank, joining)
    fallen = (*dead, *(each.id for each in running.fight if each.side == "foes"))
    death = commands.AddEffect(fallen, Effect(DEAD, lasts="removed"))
    for command in (commands.Begin(), death, commands.End()):
        running.commit(Draft(running.fight, command).rolled(lambda: 0.5))
    return running


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_a_pages_treasure_is_handed_out_once_and_undone_as_one_change(window, workspace, table):
    screen = open_page(window, HOARD)
    before = workspace.campaign, workspace.members(table)
    named(screen, "Hand out…").setFocus()
    press(screen, "Hand out…")
    form = form_in(window)
    items = named(form, "Items")
    assert_usable(form, (960, 540))
    drag(items, named(form, "Give to Brunna"))
    QTest.keyClick(items, "2")
    QTest.keyClick(items, Qt.Key.Key_Return)
    share = {"gp": 45, "sp": 6, "cp": 6}
    assert [owned(workspace, name) for name in NAMES] == [
        (share, [("Tidecutter", 1)]),
        (share, [("Healing Draught", 1)]),
        (share, []),
        ({}, []),
    ]
    stash = Treasure(coins={"cp": 2}, items=(Gear(name="Healing Draught"),))
    assert Library(workspace.library.folder).get(Campaign, table.id).stash == stash
    assert named(screen, "Handed out")
    assert window.focusWidget() is named(screen, "More for this treasure")
    assert record(workspace) == [
        "The party found 137 gp, the Tidecutter and 2 Healing Draughts. "
        "Brunna, Osric and Ulla shared the money. "
        "Brunna took the Tidecutter. Osric took one Healing Draught."
    ]
    workspace.undo_stack.undo()
    assert (workspace.campaign, workspace.members(table)) == before
    assert named(screen, "Hand out…")


def test_treasure_stays_handed_out_as_its_page_changes_but_its_twin_is_not(
    window, workspace, table
):
    screen = open_page(window, "Treasure: 3 gp\n")
    press(screen, "Hand out…")
    form_in(window).accept()
    (workspace.pages.journal.folder / "Page.md").unlink()
    open_page(window, "# Cellar\n\nTreasure: 3 gp\n\nTreasure: 3 gp\n", "Renamed.md")
    assert named(screen, "Handed out").mapTo(window, QPoint()).y() < (
        named(screen, "Hand out…").mapTo(window, QPoint()).y()
    )
    choose_from_menu(screen, "More for this treasure", "Hand it out a second time…")
    form_in(window).accept()
    assert owned(workspace, "Ulla") == ({"gp": 2}, [])


def test_a_won_fight_offers_its_reward_and_what_the_fallen_carried(window, workspace, table):
    running = fought(workspace, table)
    screen = window.go("fight", running.id)
    press(screen, "Hand out…")
    form_in(window).accept()
    assert owned(workspace, "Osric") == ({"gp": 5}, [])
    assert workspace.campaign.stash.items == (Gear(name="Pelt", count=2),)
    assert named(screen, "Handed out")


def test_the_party_shares_out_what_one_of_its_dead_carried(window, workspace, table):
    ulla = workspace.get(Character, "Ulla")
    workspace.save(ulla.changed(money={"gp": 10}, gear=(Gear(name="Locket"), Gear(name="Map"))))
    screen = window.go("fight", fought(workspace, table, dead=["Ulla"]).id)
    press(screen, "Ulla’s belongings…")
    press(form_in(window), "Give to Osric")
    form_in(window).accept()
    assert owned(workspace, "Ulla") == ({}, [])
    assert owned(workspace, "Osric") == ({"gp": 5}, [("Locket", 1)])
    assert workspace.campaign.stash == Treasure(items=(Gear(name="Map"),))


def test_characters_give_to_each_other_and_take_from_the_stash(window, workspace, table):
    workspace.save(table.changed(stash=Treasure(coins={"gp": 3}, items=(Gear(name="Key"),))))
    ulla = Player(window, workspace.get(Character, "Ulla"))
    ulla.tab("Gear")
    ulla.press("Take from the stash…")
    form = form_in(window)
    QTest.keyClick(named(form, "Items"), "1")
    enter(form, "Coins to share", "4 gp")
    assert "There is only 3 gp." in texts(form)
    enter(form, "Coins to share", "25 sp")
    assert workspace.campaign.stash == Treasure(coins={"sp": 5})
    ulla.press("Give…")
    form = form_in(window)
    press(form, "Give to Osric")
    press(form, "Brunna shares the coins")
    enter(form, "Coins to share", "5 sp")
    assert [owned(workspace, name) for name in NAMES[:3]] == [
        ({"sp": 5}, []),
        ({}, [("Key", 1)]),
        ({"sp": 20}, []),
    ]
    assert record(workspace) == [
        "Ulla took 25 sp and the Key from the party stash.",
        "Ulla gave 5 sp to Brunna. Ulla gave the Key to Osric.",
    ]


def test_an_evening_ends_in_a_recap_that_names_nothing_hidden(window, workspace, table, qtbot):
    screen = open_page(window, HOARD)
    press(screen, "Start the evening")
    qtbot.waitUntil(lambda: "Hadrik is away" in texts(screen))
    enter(screen, "Add a line for the recap", "they crossed the *brine* pans")
    evenings.note(workspace, "The Lurker stirs.")
    workspace.rolls.add(workspace.rolls.made("", "Lurker's mood", "4", "4"))
    fought(workspace, table, dead=["Ulla"])
    told = [
        "The party won a fight against 2 Wolves after 1 round.",
        "Ulla died.",
        "Brunna and Osric earned 3 XP each.",
    ]
    whole = [
        "They crossed the *brine* pans.",
        "The Lurker stirs.",
        "Rolled Lurker's mood: 4.",
        *told,
    ]
    assert record(workspace) == whole
    qtbot.waitUntil(lambda: told[0] in texts(screen))
    assert_usable(window, (1280, 672))
    press(screen, "End and draft a recap")
    assert screen.shown.path == "Recaps/Day 1.md"
    opening, *rest = screen.shown.journal.text(screen.shown.path).strip().split("\n\n")
    assert opening.endswith("with Brunna, Osric and Ulla. Hadrik was away.*")
    assert rest == [
        "## What happened",
        r"They crossed the \*brine\* pans. The party defeated 2 Wolves in a single round. "
        "Ulla died.",
        "## Experience",
        told[2],
    ]
    assert "Lurker" not in for_players(workspace.campaign).to_json().decode()
    workspace.rolls.forget(*workspace.rolls.history)
    saved = Library(workspace.library.folder).get(Campaign, table.id)
    assert [each.text for each in evenings.record(workspace, saved, saved.evenings[0])] == whole
    assert record(workspace) == []
    press(screen, "The record of each evening")
    dialog = dialog_of(window)
    select(named(dialog, "Evening"), date_of(saved.evenings[0]))
    assert named(dialog, "Record").item(len(whole) - 1).text().endswith(whole[-1])
    dialog.accept()
    workspace.undo_stack.undo()
    assert "Recaps/Day 1.md" not in workspace.pages.journal.files
    assert not workspace.campaign.evenings[0].ended


@pytest.mark.parametrize(
    ("hidden", "killer"), [(False, "Ogre (Attack)"), (True, "Something unseen")]
)
def test_a_death_is_one_diary_line_that_undo_takes_back(workspace, hidden, killer):
    workspace.save(wat := Character(system="deeds", name="Wat", levels=()))
    ogre = commands.Add(foe("deeds", "Ogre", 20, "50"), hidden=hidden)
    running = workspace.fights.start(SavedFight(system="deeds"), [commands.Add(wat), ogre])
    who = next(each for each in running.fight if each.side == "foes")
    blow = commands.Attack(who.id, attack_options(running.fight, who, None, ())[0].key, (wat.id,))
    for command in (commands.Begin(), blow, commands.End()):
        running.commit(Draft(running.fight, command).rolled(lambda: 0.8))

    def deaths():
        lines = diary.latest_first(workspace.get(Character, wat.id).diary)
        return [each.text for each in lines if each.kind == "death"]

    assert deaths() == [f"Killed by {killer}"]
    running.undo()
    assert deaths() == []


def test_a_henchmans_sheet_is_exported_with_the_employer(workspace, tmp_path):
    wat = Character(
        system="deeds", name="Wat", gm_notes="A spy", henchmen=(Henchman(sheet=HILD.id),)
    )
    workspace.save(wat, HILD.changed(henchmen=(Henchman(sheet=wat.id), Henchman(sheet="gone"))))
    file = tmp_path / "hild.json"
    assert main(["export", HILD.name, "-o", str(file)]) == 0
    sheets = json.loads(file.read_bytes())
    assert [(each["name"], each.get("gm_notes")) for each in sheets] == [
        (HILD.name, None),
        ("Wat", None),
    ]


def test_a_foes_treasure_comes_from_a_spreadsheet_and_is_kept_from_the_players(tmp_path, capsys):
    (file := tmp_path / "rats.csv").write_text(
        'Name,HP,AC,Damage,Loot\nRat,3,1,1d4,"2d6 sp, a ring"'
    )
    for options, is_shown in (((), True), (("--markdown",), False)):
        assert main(["show", str(file), "--system", "deeds", *options]) == 0
        assert ("Treasure: 2d6 sp, a ring" in capsys.readouterr().out.replace("*", "")) == is_shown


@pytest.mark.parametrize("starter", STARTERS)
def test_a_game_that_is_only_a_pack_has_treasure(window, workspace, starter):
    workspace.save(game := copy_of(starter))
    ash = Character(system=game.id, name="Ash")
    workspace.save(ash, campaign := Campaign(system=game.id, party=(ash.id,)))
    workspace.set_campaign(campaign.id)
    coins = dict.fromkeys(workspace.games[game.id].game.coins[:1], 7)
    listed = "".join(f"> - 7 {coin}\n" for coin in coins)
    press(open_page(window, f"> [!treasure]\n> - an odd key\n{listed}"), "Hand out…")
    press(form_in(window), "Give to Ash")
    form_in(window).accept()
    assert owned(workspace, ash.id) == (coins, [("Odd key", 1)])


def test_a_recap_has_what_was_shown_and_found_and_is_named_after_its_page(window, workspace, table):
    text = "> The tide is out.\n\nTreasure: 3 gp, a lantern\n\n## Secrets\n\n> Hob lies."
    screen = open_page(window, text, "Evenings/1. Ebb.md")
    press(screen, "Start the evening")
    press(screen, "Show")
    press(screen, "Hand out…")
    form_in(window).accept()
    commands_of_pages.rename(screen, "Evenings/1. Ebb.md", "1. Low Water")
    path = evenings.end(workspace)
    assert path == "Recaps/1. Low Water (recap).md"
    assert workspace.pages.journal.text(path).strip().split("\n\n")[1:] == [
        "## What happened",
        "> The tide is out.",
        "## Treasure",
        "- 3 gp and the lantern. Brunna, Osric and Ulla shared the money.",
        "## Where we left off",
        "The party stash holds the lantern.",
    ]


def test_reworded_treasure_stays_handed_out_but_another_in_its_place_does_not(window, table):
    screen = open_page(window, "Treasure: 30 gp, a brass key\n")
    press(screen, "Hand out…")
    form_in(window).accept()
    assert named(open_page(window, "Treasure: 30 gp and a small brass key\n"), "Handed out")
    assert named(open_page(window, "Treasure: Tidecutter\n"), "Hand out…")


def test_an_encounters_card_offers_its_reward_once_it_is_won(window, workspace, table):
    fought(workspace, table)
    screen = open_page(window, "![[The Lurker]]")
    press(screen, "Hand out…")
    form_in(window).accept()
    # Three share the reward of 9 gp, and the 3 gp that each wolf carried.
    assert owned(workspace, "Osric") == ({"gp": 5}, [])
    assert named(screen, "Handed out")


def test_a_recap_adds_up_the_experience_of_its_fights(workspace, table):
    fought(workspace, table)
    fought(workspace, table)
    recap = workspace.pages.journal.text(evenings.end(workspace))
    assert "Later they defeated 2 Wolves" in recap
    assert recap.endswith("The party earned 6 XP each.\n")


def test_a_roll_from_a_page_is_on_no_ones_sheet(workspace):
    workspace.rolls.add(workspace.rolls.made("", "Hob's plan", "Poison", "4"))
    assert workspace.rolls.of("Ulla") == []


def test_a_near_spelling_is_found_and_opened_unfolded(window, table, qtbot):
    screen = open_page(window, "Bells %%ring twice%%\n\n> [!secret]- Roof\n> Green with verdigris")
    assert "ring twice" in words(screen)
    enter(screen, "Search the journal", "verdegris")
    assert "Green with verdigris" in words(screen)


def test_pages_are_written_again_after_the_library_is_lost(window, workspace, table):
    journal = open_page(window, "Salt").shown.journal
    shutil.rmtree(workspace.library.folder)
    workspace.library.start_again()
    assert (journal.folder / "Page.md").read_text("utf-8") == "Salt"


def recap_of(window, *lines):
    """Types the lines and ends the evening. Returns the recap's file and the players' story."""
    screen = open_page(window, "Salt")
    press(screen, "Start the evening")
    for line in lines:
        enter(screen, "Add a line for the recap", line)
    path = evenings.end(window.workspace)
    page = read_page(path, window.workspace.pages.targets)
    told = for_chat(page, lambda _: True).partition("**What happened**")[2]
    return window.workspace.pages.journal.text(path), " ".join(told.split())


@pytest.mark.parametrize(
    "secret",
    [
        "Secret: hush",
        "**GM**: hush",
        "hush (GM only)",
        "hush #secret",
        "> [!secret] hush",
        "%%hush",
        "(secret: hush)",
    ],
)
def test_a_secret_line_is_not_in_the_recap_and_takes_no_other_with_it(window, table, secret):
    written, told = recap_of(window, secret, "Ulla bought a boat (2 gp)", secret, "they slept")
    assert "hush" not in written.lower()
    assert told == "Ulla bought a boat (2 gp). They slept."


def test_a_line_of_the_recap_loses_only_its_secret_part(window, table):
    lines = ("they swore (secret: hush)", "a boat (2 gp) Secret: hush", "[[Hush|Hob]] ran %%hush%%")
    written, told = recap_of(window, "Treasure: 3 gp", *lines)
    assert "hush" not in written.lower()
    assert told == "They swore. A boat (2 gp). Hob ran."


def test_the_record_shows_a_typed_line_without_its_marks(window, table, qtbot):
    screen = open_page(window, "Salt")
    enter(screen, "Add a line for the recap", "Met [[Pell|the pilot]] %%he lies%%")
    qtbot.waitUntil(lambda: "Met the pilot (Comment: he lies)" in texts(screen))


@pytest.mark.parametrize("name", ["Osric", "Ulla"])
def test_a_fights_name_leaves_with_no_character(window, workspace, table, tmp_path, name):
    """Ulla dies in it, and Osric is paid for it."""
    fought(workspace, table, dead=["Ulla"], hidden=False)
    assert workspace.get(Character, "Ulla").epitaph.fight == "The Lurker"
    file, pdf = tmp_path / "own.json", tmp_path / "own.pdf"
    assert main(["export", name, "-o", str(file)]) == 0
    [kept] = workspace.library.folder.glob(f"characters/{name}*.json")
    assert main(["pdf", str(kept), "-o", str(pdf)]) == 0
    [[attached]] = PdfReader(pdf).attachments.values()
    assert b"The Lurker" not in file.read_bytes() + attached
    assert main(["import", str(file)]) == 0
    assert Library(workspace.library.folder).get(Character, "Ulla").epitaph.fight == "The Lurker"


def test_a_sheet_does_not_name_the_fight_in_an_award_that_was_saved_with_it(window, table):
    award = {"xp": 3, "reason": "The Lurker", "fight": "f"}
    own = Character.model_validate_json(json.dumps({"system": "deeds", "awards": [award]}))
    assert b"Lurker" not in own.to_json()
    player = Player(window, own)
    player.tab("Story")
    ledger = named(window, "XP ledger").model()
    assert "Experience from the fight" in ledger.index(0, 0).data()


def test_an_award_with_no_reason_is_not_taken_for_the_fights(workspace, table):
    running = fought(workspace, table)
    running.undo()
    workspace.save(workspace.get(Character, "Osric").changed(awards=(Award(xp=1),)))
    running.commit(Draft(running.fight, commands.End()).rolled(lambda: 0.5))
    assert workspace.get(Character, "Osric").xp == 1 + 3


def test_an_absence_is_named_on_an_encounter_and_ends_with_the_evening(window, workspace, table):
    workspace.save(Encounter(system="deeds", name="Ford", campaign=table.id))
    screen = open_page(window, "![[Ford]]")
    assert any("Without Hadrik" in each for each in texts(screen))
    press(screen, "Start the evening")
    assert "Hadrik was away" in workspace.pages.journal.text(evenings.end(workspace))
    assert len(attendance.present(workspace, workspace.campaign)) == 4
    workspace.undo_stack.undo()
    assert len(attendance.present(workspace, workspace.campaign)) == 3
    assert not workspace.campaign.evenings[0].ended


def test_a_healing_potion_without_dice_says_so(window, workspace, table):
    press(open_page(window, "Treasure: Healing Potion"), "Hand out…")
    form = form_in(window)
    assert any("as in “Healing Potion 2d4”" in each for each in texts(form))
    press(form, "Give to Ulla")
    form.accept()
    ulla = Player(window, workspace.get(Character, "Ulla"))
    assert "Drink Healing Potion (no healing dice)" in str(ulla.lines())


@pytest.mark.parametrize("folder", ["People", "Places", "Recaps"])
def test_a_new_page_is_not_filed_as_a_person_a_place_or_a_recap(window, table, folder):
    open_page(window, "Salt", "Acts/One.md")
    screen = open_page(window, "Salt", f"{folder}/Pell.md")
    choose_from_menu(screen, "Add", "Page")
    assert screen.shown.path == "Acts/Untitled.md"


def test_an_evening_that_is_filed_under_people_is_still_run(window, workspace, table):
    press(open_page(window, "Salt", "People/Evening 2.md"), "Start the evening")
    assert evenings.end(workspace) == "Recaps/Evening 2 (recap).md"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "> [!treasure] Captain's locker\n> - 9 gp\n> - a fig",
            ["Captain's locker", "9 gp, a fig"],
        ),
        ("> [!loot] 12. The vault\n> 9 gp, a fig", ["12. The vault", "9 gp, a fig"]),
        ("> [!treasure] 9 gp\n> - a fig", ["9 gp, a fig"]),
        ("A cave. **Treasure:** 9 gp, a fig\nIt drips.", ["A cave.", "9 gp, a fig", "It drips."]),
    ],
)
def test_the_words_around_treasure_are_not_handed_out(window, workspace, table, text, shown):
    screen = open_page(window, text)
    assert words(screen) == shown
    press(screen, "Hand out…")
    form_in(window).accept()
    assert owned(workspace, "Ulla") == ({"gp": 3}, [])
    assert [each.name for each in workspace.campaign.stash.items] == ["Fig"]


def test_xp_on_a_page_knows_that_it_was_awarded(window, workspace, table, qtbot):
    screen = open_page(window, "The crab is worth 50 XP.\n\nThe gull is worth 50 XP.")

    def awarded():
        return [block.spans[1].is_awarded for block in screen.reader.page.blocks]

    click(screen, "50 XP")
    press(QApplication.activeModalWidget(), "Award")
    qtbot.waitUntil(lambda: awarded() == [True, False])
    named(screen.reader, "The crab is worth 50 XP.").linkActivated.emit("0")
    assert named(QApplication.activeModalWidget(), "Award it again")
    QApplication.activeModalWidget().reject()
    window.run("undo")
    qtbot.waitUntil(lambda: awarded() == [False, False])
    assert workspace.get(Character, "Ulla").xp == HILD.xp


@pytest.mark.parametrize("start", ["[!quote] Read aloud\n>", "**Read aloud:**", "(Boxed text)"])
def test_a_direction_to_read_aloud_is_not_shown(window, workspace, table, start):
    press(open_page(window, f"> {start} The tide is out."), "Show")
    assert workspace.handout.text == "The tide is out."


def test_a_page_multiplies_dice_and_names_the_gm_in_capitals(window, table):
    screen = open_page(window, "2d6 x 10, 1d4+1×1,000, 3d6x10 and 1d6 x2\n\n> [!gm]\n> Fog")
    dice = [each.dice for each in screen.reader.page.blocks[0].spans if hasattr(each, "dice")]
    assert dice == ["2d6*10", "(1d4+1)*1000", "3d6*10", "1d6"]
    assert "GM" in words(screen)


def test_a_secret_in_a_reward_is_tinted(window, workspace, table, qtbot):
    fought(workspace, table)
    (plan,) = workspace.documents(Encounter)
    workspace.save(plan.changed(rewards="a <gem> (secret: a bomb)"))
    screen = open_page(window, "![[The Lurker]]")
    qtbot.waitUntil(lambda: any("a bomb" in each for each in texts(screen)))
    shown = named(screen, "a <gem> (secret: a bomb), 6d1 gp, pelt ×2").text()
    assert shown == "a &lt;gem&gt;" + tinted(" (secret: a bomb)") + ", 6d1 gp, pelt ×2"


def test_a_recap_tells_a_further_award_as_such(window, workspace, table):
    fought(workspace, table)
    screen = window.go("campaign")
    press(screen, "Award XP")
    named(dialog_of(screen), "Reason").setText("The tithe")
    press(dialog_of(screen), "Award")
    recap = workspace.pages.journal.text(evenings.end(workspace))
    assert "The party earned 3 XP each. The party also earned 1 XP each (The tithe)." in recap


def test_a_line_for_the_recap_is_kept_on_tab(window, workspace, table):
    line = named(open_page(window, HOARD), "Add a line for the recap")
    line.setFocus()
    QTest.keyClicks(line, "they crossed the pans")
    QTest.keyClick(line, Qt.Key.Key_Tab)
    record = evenings.record(workspace, workspace.campaign, tonight(workspace.campaign))
    assert [each.text for each in record] == ["They crossed the pans."]
    assert not line.text()
