"""Dice, checks, tables, encounters, handouts and clocks, played from a page."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from support.cast import JO, ONYX
from support.journal import click, open_page, save_picture
from support.screens import assert_usable, find, named, press, showing, texts
from tablekeep import widgets as w
from tablekeep.screens.browser.palette import Palette
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.journal.encounter_card import EncounterCard
from tablekeep.screens.journal.shown_page import Prose
from tablekeep.theme import wash
from tablekeep.widgets import Button
from tablekeep.workspace import attendance, evenings
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.journal.booklet import for_chat
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.engine.commands import AddEffect
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.checks import checks_of

WIND = "| d4 | On the wind |\n|---|---|\n| 1-2 | Gulls |\n| 3 | Boots |\n| 4 | A king |\n"


@pytest.fixture
def party(window):
    return window.workspace.party(open_sample(window.workspace, "deeds"))


def enter(qtbot, text):
    qtbot.keyClicks(QApplication.focusWidget(), text)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


def wounds(workspace):
    return [each.state.wounds for each in attendance.living_party(workspace, workspace.campaign)]


@pytest.mark.parametrize("in_a_fight", [False, True])
def test_those_who_fail_a_check_take_the_damage_until_it_is_undone(
    window, party, qtbot, in_a_fight
):
    workspace = window.workspace
    attendance.mark_absent(workspace, [each.id for each in party[2:]], True, "Away")
    text = f"DC 11 Reflex or 1d4 fire damage.\n\n![[{workspace.documents(Encounter)[0].name}]]"
    screen, before = open_page(window, text), wounds(workspace)
    if in_a_fight:
        press(screen, "Run")
        assert window.screen_id == "fight"
        window.go("journal")
    click(screen, "DC 11 Reflex")
    enter(qtbot, "=10")
    enter(qtbot, "=11")
    assert [line.verdict for line in screen.tray.panel.lines] == ["fail", "pass"]
    assert_usable(screen.tray)
    click(screen, "1d4")
    enter(qtbot, "2")
    history = workspace.rolls.history
    assert [(each.who, each.total) for each in history] == [
        ("", "2"),
        (party[1].id, "11"),
        (party[0].id, "10"),
    ]
    press(screen.tray, "Damage")
    assert wounds(workspace) == [before[0] + 2, *before[1:]]
    window.undo()
    assert wounds(workspace) == before


@pytest.mark.parametrize(
    ("system", "written"), [("dsas", "Agility 4"), ("steven-universe", "Smarts 12")]
)
def test_the_app_rolls_for_whoever_has_not(window, system, written):
    party = window.workspace.party(open_sample(window.workspace, system))
    screen = open_page(window, f"Everyone makes `{written}`.")
    click(screen, written)
    press(screen, "Roll the rest")
    assert {each.who for each in window.workspace.rolls.history} == {each.id for each in party}
    assert all(line.verdict for line in screen.tray.panel.lines)


def seat(workspace, *party):
    campaign = Campaign(system=party[0].system, party=tuple(each.id for each in party))
    workspace.save(*party, campaign)
    workspace.set_campaign(campaign.id)


def afflict(workspace, who, effect):
    stage = workspace.fights.stage_for(who)
    stage.commit(Draft(stage.fight, AddEffect((who.id,), effect)))


def test_a_poofed_gem_sits_a_check_out_and_is_in_the_recap(window, qtbot):
    workspace = window.workspace
    seat(workspace, ONYX, JO)
    afflict(workspace, ONYX, Effect("poofed", lasts="hours", left=5 * 24))
    screen = open_page(window, "Smarts check, difficulty 15")
    click(screen, "Smarts check, difficulty 15")
    press(screen, "Roll the rest")
    assert [each.who for each in workspace.rolls.history] == [JO.id]
    assert "Poofed" in [each.text() for each in showing(screen.tray, w.Chip)]
    qtbot.waitUntil(lambda: "Poofed for 5 days" in texts(screen))
    assert "Onyx is poofed for 5 days" in workspace.pages.journal.text(evenings.end(workspace))


@pytest.mark.parametrize(("call", "rolls"), [("DC 11 Will", True), ("DC 11 Strength", False)])
def test_one_who_is_stunned_makes_only_saves(window, party, call, rolls):
    afflict(window.workspace, party[0], Effect("stunned", lasts="removed"))
    screen = open_page(window, call)
    click(screen, call)
    press(screen, "Roll the rest")
    assert bool(screen.tray.panel.lines[0].verdict) == rolls


def test_resolve_is_banked_once_for_each_subject_of_an_untrained_check(window):
    workspace = window.workspace
    seat(workspace, JO)
    calls = [f"Smarts ({each}) check, difficulty 12" for each in ("Tides", "tides", "Computers")]
    screen = open_page(window, "\n\n".join(calls))
    for call, is_offered in zip(calls, (True, False, True), strict=True):
        click(screen, call)
        offered = [each.text().strip() for each in showing(screen.tray, QAbstractButton)]
        assert ("Fail on purpose for Resolve" in offered) == is_offered
        if is_offered:
            press(screen.tray, "Fail on purpose for Resolve")
    points = workspace.get(Character, JO.id).state.effects
    assert [each.label for each in points] == ["Tides", "Computers"]
    assert [(each.title, each.result) for each in workspace.rolls.history] == [
        ("Smarts (untrained) for Computers", "Failure"),
        ("Smarts (untrained) for Tides", "Failure"),
    ]


def test_one_characters_second_thought_leaves_the_others_theirs(window, party, qtbot):
    screen = open_page(window, "DC 11 Reflex")
    click(screen, "DC 11 Reflex")
    enter(qtbot, "2")
    enter(qtbot, "2")
    for line in screen.tray.panel.lines[:2]:
        luck = named(line, "Luck on Reflex")
        assert luck.isEnabled()
        luck.setValue(1)
    totals = [int(each.total) for each in reversed(window.workspace.rolls.history)]
    assert len(totals) == 2
    assert all(int(line.attempt.callout.total) in totals for line in screen.tray.panel.lines[:2])
    assert all("Reflex" in window.workspace.undo_stack.text(at) for at in (1, 2))


def test_a_table_takes_a_real_die_and_refuses_a_face_it_lacks(window, party, qtbot):
    screen = open_page(window, WIND)
    press(screen, "Roll On the wind")
    enter(qtbot, "3")
    enter(qtbot, "5")
    assert [(e.title, e.result) for e in window.workspace.rolls.history] == [
        ("On the wind", "Boots")
    ]
    assert named(screen, "Real dice", QLineEdit).property("invalid")


def test_a_table_rolls_from_the_palette_and_the_dice_screen(window, party, qtbot):
    open_page(window, WIND)
    window.run("search")
    palette = find(window, Palette)
    qtbot.keyClicks(palette.search, "on the wind")
    qtbot.keyClick(palette.search, Qt.Key.Key_Return)
    press(window.current_screen, "Roll the table")
    history = window.workspace.rolls.history
    assert [each.result in ("Gulls", "Boots", "A king") for each in history] == [True, True]


def test_an_encounter_shows_its_verdict(window, party, qtbot):
    first, second, *_ = (each.name for each in window.workspace.documents(Encounter))
    cards = showing(open_page(window, f"![[{first}]]\n\n[[{second}]]"), EncounterCard)
    assert len(cards) == 2
    qtbot.waitUntil(lambda: all("to win" in each.verdict.text() for each in cards), timeout=60_000)


def test_the_players_see_a_quotation_without_its_secrets(window, party):
    save_picture(window.workspace.pages.journal.folder / "traitor.png")
    text = (
        "> Meet [[Salt King|a stranger]]. %%He lies.%%\n> ![[traitor.png]]\n>\n"
        "> > [!secret]\n> > He is the king.\n\n> [!secret]\n> > Never this.\n> ![[traitor.png]]"
    )
    screen = open_page(window, text)
    buttons = [each for each in showing(screen, w.Button) if each.accessibleName() == "Show"]
    assert len(buttons) == 2
    max(buttons, key=lambda each: each.mapTo(screen, each.rect().topRight()).x()).click()
    view = window.build("fight").player_view
    assert view.isVisible()
    assert (view.handout.text, view.handout.picture.width()) == ("Meet a stranger.", 40)
    press(screen, "Hide")
    assert (view.handout.text, view.handout.picture) == ("", None)


def test_a_clock_ticks_in_its_file_from_beside_another_page(window, party, qtbot):
    for evening in window.workspace.pages.journal.folder.glob("Evenings/*.md"):
        evening.unlink()  # The sample has clocks of its own.
    others = {"Sea.md": "Words\n\n> [!Clock] Rising tide 3/6\n\n> [!clock] Later 0/4\n"}
    screen = open_page(window, "Nothing here.", others=others)
    qtbot.waitUntil(lambda: len(showing(screen.clocks, w.Pips)) == 1)
    qtbot.keyClick(named(screen.clocks, "Rising tide", w.Pips), Qt.Key.Key_Right)
    journal = window.workspace.pages.journal
    assert journal.text("Sea.md") == others["Sea.md"].replace("3/6", "4/6")
    window.undo()
    assert journal.text("Sea.md") == others["Sea.md"]


def test_insert_writes_the_markdown_around_what_is_selected(window, party, qtbot):
    screen = open_page(window, "He lies.\n\nOften.")
    press(screen, "Edit the page")
    menu = named(screen, "Insert").menu()

    def insert(name):
        menu.aboutToShow.emit()
        next(each for each in menu.actions() if each.text() == name).trigger()

    screen.editor.selectAll()
    insert("Secret")
    qtbot.keyClick(screen.editor, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    insert("Clock")
    qtbot.keyClicks(screen.editor, "Tide")
    written = "> [!secret]\n> He lies.\n> \n> Often.\n\n> [!clock] Tide 0/6\n"
    assert screen.editor.toPlainText() == written


def test_a_row_may_name_a_list_and_hold_a_picture(window, party):
    save_picture(window.workspace.pages.journal.folder / "map.png")
    text = (
        "| d1 | Hold |\n|---|---|\n| 1 | creak, roll on [[Smells]] |\n\n## Smells\n1. tar\n2. tar"
    )
    screen = open_page(window, f"{text}\n\n| a |\n|---|\n| ![[map.png]] |\n\nMake a reflex save.")
    shown = showing(screen.reader, Prose)
    assert [each.kind for prose in shown for each in prose.links if each.text == "Smells"] == [
        "page"
    ]
    assert any("<img" in each.text() for each in shown)
    press(screen, "Roll Hold")
    assert window.workspace.rolls.history[0].result == "creak, tar"
    open_page(window, "Make a reflex save.", "Other.md")
    assert screen.tray.isHidden()
    click(screen, "reflex save")
    assert screen.tray.panel.is_waiting


def test_a_pages_damage_can_ignore_armour(window, qtbot):
    open_sample(workspace := window.workspace, "dsas")
    screen, before = open_page(window, "A fall does 1d4 damage."), wounds(workspace)
    click(screen, "1d4")
    enter(qtbot, "1")
    for name in ("Everyone", "Ignore armour", "Damage"):
        press(screen.tray, name)
    assert wounds(workspace) == [each + 1 for each in before]


def test_a_found_line_is_framed(window, party):
    screen = open_page(window, "One\n\nTwo")
    plain = screen.reader.grab().toImage()
    screen.reveal("Page.md#=2")
    assert screen.reader.grab().toImage() != plain


@pytest.mark.parametrize("in_a_fight", [False, True])
def test_a_pages_damage_offers_reactions_and_stays_one_step(window, qtbot, in_a_fight):
    workspace = window.workspace
    who = workspace.party(open_sample(workspace, "dsas"))[0]
    workspace.save(workspace.get(Character, who.id).changed(granted=("danger-sense",)))
    text = f"A fall does 1d8 damage.\n\n![[{workspace.documents(Encounter)[0].name}]]"
    screen, before = open_page(window, text), wounds(workspace)[0]
    if in_a_fight:
        press(screen, "Run")
        window.go("journal")
    click(screen, "1d8")
    enter(qtbot, "6")
    for name in (who.name, "Ignore armour", "Damage"):
        press(screen.tray, name)
    # Danger Sense halves the damage, and a second press gives it up.
    for taken in (3, 6, 3):
        press(screen.tray, f"{who.name}: Danger Sense")
        assert wounds(workspace)[0] == before + taken
    assert_usable(screen.tray)
    screen.undo()
    assert wounds(workspace)[0] == before


def test_words_that_the_players_never_get_are_tinted(window, party):
    screen = open_page(window, "> It hums (secret: plum). It glows.\n\nA spy #secret")
    tinted = r'background-color: #\w+">([^<]*)</span>'
    found = [re.findall(tinted, each.text()) for each in showing(screen.reader, Prose)]
    assert sorted(filter(None, found)) == [[" (secret: plum)"], ["A spy #secret"]]


@pytest.mark.parametrize(
    "text",
    [
        "| open | hush (GM only) | hush, GM notes |\n|-|-|-|\n| open | hush | hush |\n| open | | |",
        "| open | open |\n|-|-|\n| open | open |\n| hush #gm | hush |",
        "open ||hush|| open **open (secret: hush** [[hush]]) open",
        "1. open\n2. hush #secret\n3. open",
        "open\n\n## hush - GM\n\nhush\n\n> hush\n\n```\nhush\n```\n\n## open",
        "```\n|| open ||\n```",
    ],
)
def test_the_tinted_words_are_just_those_that_the_players_lose(window, workspace, party, text):
    screen = open_page(window, text)
    tinted, plain = "", ""
    for prose in showing(screen.reader, Prose):
        document = QTextDocument()
        document.setHtml(prose.text())
        for found in re.finditer("open|hush", document.toPlainText()):
            cursor = QTextCursor(document)
            cursor.setPosition(found.end())
            is_tinted = cursor.charFormat().background().color().rgb() == wash("brand").rgb()
            tinted, plain = tinted + found[0] * is_tinted, plain + found[0] * (not is_tinted)
    assert (tinted, plain) == ("hush" * text.count("hush"), "open" * text.count("open"))
    copied = for_chat(read_page("Page.md", workspace.pages.targets), lambda _: True)
    assert "".join(re.findall("open|hush", copied)) == plain


def test_typed_dice_are_taken_on_tab_and_before_the_next_roll(window, party, qtbot):
    screen = open_page(window, "DC 11 Reflex or 1d4 damage.")
    click(screen, "DC 11 Reflex")
    first, second, third, *_ = screen.tray.panel.lines
    for line, typed in ((first, "=3"), (second, "99")):
        line.questions.take_keyboard()
        qtbot.keyClicks(QApplication.focusWidget(), f"{typed}\t")
    assert (first.verdict, second.verdict) == ("fail", "")
    third.questions.take_keyboard()
    qtbot.keyClicks(QApplication.focusWidget(), "=4")
    before = wounds(window.workspace)
    click(screen, "1d4")
    enter(qtbot, "2")
    press(screen.tray, "Damage")
    assert wounds(window.workspace)[:3] == [before[0] + 2, before[1], before[2] + 2]


def test_xp_is_awarded_from_a_page_or_from_beside_it(window, party):
    screen = open_page(window, "Award 1,200 XP.")
    click(screen, "1,200 XP")
    press(QApplication.activeModalWidget(), "Award")
    press(screen, "Award XP")
    press(QApplication.activeModalWidget(), "Award")
    now = window.workspace.party(window.workspace.campaign)
    assert [each.xp for each in now] == [each.xp + 1201 for each in party]


def test_a_table_of_one_row_has_nothing_to_roll(window, party):
    screen = open_page(window, "| Who | Job |\n|-|-|\n| Hob | Cook |")
    assert not showing(screen.reader, Button)


def test_a_recap_keeps_a_handouts_lines_and_opens_ready_to_edit(window, party, qtbot):
    screen = open_page(window, "> [!quote] A wet note\n> Keep it dark.")
    press(screen, "Start the evening")
    press(screen, "Show")
    qtbot.waitUntil(lambda: "Showed “A wet note / Keep it dark.”" in texts(screen))
    named(screen, "Add a line for the recap").setFocus()
    press(screen, "End and draft a recap")
    assert "> A wet note\n> Keep it dark.\n" in screen.shown.journal.text(screen.shown.path)
    assert window.focusWidget() is screen.reader


def test_a_typed_quotation_mark_takes_the_place_of_the_automatic_one(window, party, qtbot):
    screen, lines = open_page(window, ""), ("> [!secret] Truth", "> He lies.", "> > Often.")
    for line in lines:
        qtbot.keyClicks(screen.editor, line)
        qtbot.keyClick(screen.editor, Qt.Key.Key_Return)
    assert screen.editor.toPlainText() == "\n".join((*lines, "> > "))


def test_a_typed_number_takes_the_place_of_the_automatic_one(window, party, qtbot):
    screen = open_page(window, "")
    for line in ("1. A boot", "2. 1d4 gulls", "A donut"):
        qtbot.keyClicks(screen.editor, line)
        qtbot.keyClick(screen.editor, Qt.Key.Key_Return)
    assert screen.editor.toPlainText() == "1. A boot\n2. 1d4 gulls\n3. A donut\n4. "


@pytest.mark.parametrize(
    "written", ["Smarts ({}) DC 12", "Smarts ({}) check, difficulty 12", "DC 12 Smarts ({})"]
)
def test_a_check_may_name_a_sub_stat_and_those_who_lack_it_roll_the_stat(window, written):
    party = window.workspace.party(open_sample(window.workspace, "steven-universe"))
    book = window.workspace.rulebook_for(party[0])
    trained = [
        [e.name for e in checks_of(Creature.of(who, book)) if "smarts" in e.tags] for who in party
    ]
    name = next(e for own in trained for e in own if e != "Smarts (untrained)")
    screen = open_page(window, f"Make a {written.format(name)}.")
    click(screen, written.format(name))
    asked = [line.attempt.draft.open[0] for line in screen.tray.panel.lines]
    for question, own in zip(asked, trained, strict=True):
        assert (name if name in own else "Smarts (untrained)") in question.text


@pytest.mark.parametrize("more", ["", "\n\n![[{0}]]"])
def test_an_encounter_named_in_a_sentence_is_run_from_the_page(window, party, more):
    name = window.workspace.documents(Encounter)[0].name
    screen = open_page(window, ("If they shout, [[{0}]] begins." + more).format(name))
    (card,) = showing(screen, EncounterCard)
    press(card, "Run")
    assert window.screen_id == "fight"


def test_a_checks_name_takes_one_line_where_there_is_room(window):
    open_sample(window.workspace, "steven-universe")
    screen = open_page(window, "Speed 14")
    click(screen, "Speed 14")
    names = [e for e in showing(screen.tray, QLabel) if e.text() == "Speed (untrained)"]
    assert names and not any(each.wordWrap() for each in names)
