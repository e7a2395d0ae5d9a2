"""A funnel from the deal to the promotion, and deaths in other games."""

from collections import Counter
from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QTabWidget

from support import starters
from support.cast import BRANN, YSOLDE, adventurer, foe
from support.games import standard_rulebook
from support.paper import assert_legible, opened, text_of
from support.screens import assert_usable, find, named, press, select, texts
from support.tracker import Gm
from tablekeep.printing.context import InWindow
from tablekeep.printing.job import compose
from tablekeep.printing.options import Options
from tablekeep.printing.pdf import write_pdf
from tablekeep.screens.encounters.playing import play
from tablekeep.shell.manual import Manual
from tablekeep.shell.screen import NEW
from tablekeep_rules.building.funnel import dealt, players_in, promoted
from tablekeep_rules.building.random_choice import completed
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character, Epitaph
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.hazards import AddHazard, hazard_from
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.library import Library
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.work import finished

SHIFT = Qt.KeyboardModifier.ShiftModifier
GHOUL = foe("deeds", "Ghoul", 5, attacks=[{"name": "Claw", "damage": "9"}])
HOB, SIB, WAT, IDA = (
    adventurer(name, "", "club", level=0, player=player, agility=agility, choices={"folk": folk})
    for name, player, agility, folk in (
        ("Hob", "Ann", 5, "human"),
        ("Sib", "Bo", 11, "dwarf"),
        ("Wat", "Ann", 16, "human"),
        ("Ida", "Bo", 10, "human"),
    )
)


def setting_up(window, *party, enemy=GHOUL, hidden=False):
    """An encounter worth 10 XP, on the third day."""
    system, ids = enemy.system, tuple(each.id for each in party)
    campaign = Campaign(system=system, name="Fens", party=ids, hours_passed=50)
    groups = (Group(foe=enemy, hidden=hidden),)
    encounter = Encounter(system=system, name="Crypt", campaign=campaign.id, xp=10, groups=groups)
    window.workspace.save(*party, campaign, encounter)
    window.workspace.set_campaign(campaign.id)
    play(window.workspace, encounter)
    return Gm(window)


def do(gm, command):
    running = gm.page.running
    running.commit(Draft(running.fight, command).rolled(lambda: 0.8))


def claw(gm, victim):
    ghoul = gm.page.running.fight["foe-1"]
    do(gm, commands.Attack(ghoul.id, next(iter(ghoul.active_rules.weapons)), (victim.id,)))


def on_disk(gm, character):
    return Library(gm.workspace.library.folder).get(Character, character.id)


def party(gm):
    return [each.name for each in gm.workspace.party(gm.workspace.campaign)]


def graveyard(window):
    screen = window.go("campaign")
    find(screen, QTabWidget).setCurrentIndex(2)
    return screen


def pdf(window, path, kind):
    workspace = window.workspace
    printout = finished(compose([workspace.campaign], InWindow(workspace), Options(kind)))
    finished(write_pdf(printout, path))
    return opened(path).pages


@pytest.fixture
def gm(window):
    """The ghoul has killed Hob."""
    gm = setting_up(window, HOB, SIB, WAT, IDA)
    do(gm, commands.Begin())
    claw(gm, HOB)
    return gm


def test_sixteen_villagers_are_dealt_grouped_and_roll_four_dice(window, tmp_path):
    campaign = Campaign(system="deeds", name="Fens")
    window.workspace.save(campaign)
    window.workspace.set_campaign(campaign.id)
    screen = window.go("characters", NEW)
    named(screen, "Level").setValue(0)
    QTest.keyClicks(named(screen, "Players"), "Ann, Bo, Cy, Di")
    assert_usable(window, (1280, 720))
    QTest.keyClick(named(screen, "Players"), Qt.Key.Key_Return)
    players = ["Ann", "Bo", "Cy", "Di"]
    assert [each.player for each in window.workspace.party(window.workspace.campaign)] == [
        each for each in players for _ in range(4)
    ]
    listed = screen.roster.list
    headings = [listed.itemDelegate().heading(listed.proxy.index(n, 0)) for n in range(16)]
    assert headings[::4] == players == list(filter(None, headings))
    assert set(players) <= set(texts(window.go("campaign")))
    for player, page in zip(players, pdf(window, tmp_path / "party.pdf", "sheets"), strict=False):
        assert text_of(page).count(f"{player} PLAYER") == 4
    gm = Gm(window)
    gm.press("New fight")
    gm.enter("Rat x10 hp 2 1d3")
    assert len(gm.page.draft_panel.draft.open) == 5
    assert gm.sees("Ann ×4")


def test_a_funnel_is_dealt_and_its_fight_begun_in_few_inputs(window):
    campaign = Campaign(system="deeds", name="Fens")
    groups = (Group(foe=GHOUL, count=10),)
    crypt = Encounter(system="deeds", name="Crypt", campaign=campaign.id, groups=groups)
    window.workspace.save(campaign, crypt)
    window.workspace.set_campaign(campaign.id)
    gm = Gm(window)
    window.go("characters")
    gm.key(Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    for _ in range(2):
        gm.key(Qt.Key.Key_Backtab, SHIFT)
    gm.enter(0, "Ann,Bo,Cy,Di")
    window.go("fight")
    gm.press("Crypt")
    gm.keys("r")
    gm.enter("")
    fight = gm.page.running.fight
    assert (fight.round, len(fight.combatants)) == (1, 26)


def test_what_is_typed_for_the_players_is_understood_or_refused():
    assert players_in(" Player 1, Max x1;Bo×3,", 2, 9) == [*["Player 1"] * 2, "Max", *["Bo"] * 3]
    for typed in ("Andy x2, Bo x1 and Di", "Andy x2 Bo x1 & Di", "Andy, Bo x1, and Di"):
        assert players_in(typed, 2, 9) == ["Andy", "Andy", "Bo", "Di", "Di"]
    assert players_in("", 2, 9) == ["", ""]
    with pytest.raises(TablekeepError, match="10 characters"):
        players_in("Ann x10", 4, 9)


def test_villagers_have_a_trade_of_their_folk_an_oddment_and_their_folks_senses(workspace):
    rulebook = workspace.rulebooks.for_game("deeds", None)
    trades = {each.name: each for each in rulebook.among("occupation")}
    oddments = {each.name for each in rulebook.among("oddment")}
    senses = {"dwarf": "Dwarven Sight", "elf": "Elven Senses", "halfling": "Halfling Sight"}
    assert len(trades) == 100
    villagers = dealt(rulebook, 0, [""] * 50, Random(1), ())
    assert len(Counter(each.choices["folk"] for each in villagers)) == 4
    for each in villagers:
        folk, sheet = each.choices["folk"], Sheet.of(each, rulebook)
        assert trades[each.choices["occupation"]].tags == (f"{folk}-trade",) * (folk != "human")
        assert sum(gear.name in oddments for gear in each.gear) == 1
        had = {ability.entry.name for ability in sheet.abilities} & {*senses.values()}
        assert had == {senses.get(folk)} - {None}
        assert not sheet.problems


def test_a_player_rolls_with_their_best_bonus_and_a_tie_does_not_part_their_characters(window):
    fight = setting_up(window, HOB, SIB, WAT, IDA).page.running.fight
    draft = Draft(fight, commands.Begin())
    assert [each.who for each in draft.open] == [WAT.id, SIB.id, "foe-1"]
    # Agility 16 gives +2, so both players have 12.
    draft = draft.answering({q.key: n for q, n in zip(draft.open, (10, 12, 1), strict=True)})
    assert [each.name for each in draft.after] == ["Wat", "Hob", "Sib", "Ida", "Ghoul"]


def test_the_dead_get_an_epitaph_and_no_xp_and_stay_out_of_what_follows(gm):
    gm.end()
    assert on_disk(gm, HOB).epitaph == Epitaph(cause="Ghoul (Claw)", fight="Crypt", day=3, hour=2)
    assert (on_disk(gm, HOB).xp, on_disk(gm, WAT).xp) == (0, 10)
    assert gm.sees("No change for")
    assert not any("Hob" in text for text in texts(gm.screen) if "No change" in text)
    workspace, encounter = gm.workspace, gm.workspace.documents(Encounter)[0]
    setup = Setup.from_documents([encounter], workspace, lambda *_: gm.page.running.fight.rulebook)
    assert {each.name for each in setup.party} == {"Sib", "Wat", "Ida"}
    play(workspace, encounter)
    gm.screen.window().filling.finish()
    assert {each.name for each in gm.page.running.fight} == {"Sib", "Wat", "Ida", "Ghoul"}


def test_undo_takes_a_death_off_the_sheet(gm):
    gm.end()
    gm.undo()
    assert on_disk(gm, HOB) == HOB


def test_a_hidden_killer_and_its_fight_are_not_named(window):
    gm = setting_up(window, HOB, SIB, hidden=True)
    do(gm, commands.Begin())
    claw(gm, HOB)
    gm.end()
    assert on_disk(gm, HOB).epitaph == Epitaph(cause="Something unseen", day=3, hour=2)


def test_one_who_bleeds_out_later_keeps_the_cause(window):
    hero = adventurer("Ada", "wizard", "club", level=1)
    gm = setting_up(window, hero, SIB)
    do(gm, commands.Begin())
    claw(gm, hero)
    gm.end()
    assert "Ada" in party(gm)
    gm.press("Apply")
    assert party(gm) == ["Sib"]
    assert on_disk(gm, hero).epitaph.cause == "Ghoul (Claw)"


def test_a_replacement_joins_its_player_in_mid_fight_and_undo_removes_it(gm):
    running = gm.page.running
    gm.key(Qt.Key.Key_F, SHIFT)
    new = list(running.fight)[2]
    assert (new.player, new.profile.level) == ("Ann", 0)
    assert new.initiative == running.fight[WAT.id].initiative
    assert set(party(gm)) == {"Hob", "Wat", "Sib", "Ida", new.name}
    gm.undo()
    assert on_disk(gm, new) is None
    assert len(gm.workspace.campaign.party) == 4
    running.redo()
    assert on_disk(gm, new).player == "Ann"


def test_each_body_gets_one_luck_check_and_one_who_lives_is_paid(gm):
    claw(gm, SIB)
    gm.end()
    assert gm.focused.accessibleName() == "All 2: Recover the body"
    gm.press("Hob: Recover the body")
    gm.enter(12)
    assert "Hob: Recover the body" not in gm.buttons
    gm.press("Sib: Recover the body")
    gm.enter(11, 1)
    assert party(gm) == ["Sib", "Ida", "Wat"]
    assert (on_disk(gm, SIB).xp, on_disk(gm, SIB).epitaph, on_disk(gm, HOB).xp) == (10, None, 0)


def test_the_graveyard_is_edited_printed_and_emptied(gm, tmp_path):
    gm.end()
    screen = graveyard(gm.window)
    assert_usable(gm.window)
    QTest.keyClicks(cause := named(screen, "Killed by"), "A <b>hungry ")
    QTest.keyClick(cause, Qt.Key.Key_Return)
    [page] = pdf(gm.window, tmp_path / "graves.pdf", "graveyard")
    assert_legible(page)
    for words in ("Hob", "Played by Ann", "<b>hungry", "Day 3, Crypt"):
        assert words in text_of(page)
    press(screen, "Bring Hob back")
    hob = on_disk(gm, HOB)
    assert (hob.state.effects, hob.state.wounds, hob.epitaph) == ((), 2, None)
    gm.workspace.undo_stack.undo()
    assert "Hob" not in party(gm)


def test_survivors_are_promoted_together(gm):
    gm.end()
    gm.press("Promote the survivors")
    dialog = next(
        e for e in QApplication.topLevelWidgets() if isinstance(e, QDialog) and e.isVisible()
    )
    assert_usable(dialog, (1280, 672))
    select(named(dialog, "Wat becomes", QComboBox), "Thief")
    select(named(dialog, "Ida becomes", QComboBox), "Not yet")
    select(named(dialog, "Wat’s alignment", QComboBox), "Chaotic")
    die = named(dialog, "Wat rolls")
    assert 1 <= die.value() <= 6
    die.show_value(5)
    press(dialog, "Promote")
    levels = [on_disk(gm, each).levels for each in (HOB, SIB, WAT, IDA)]
    assert [[each.class_id for each in own] for own in levels] == [[], ["dwarf"], ["thief"], []]
    assert levels[2][0].number("hp_roll") == 5
    assert on_disk(gm, WAT).gear == WAT.gear
    assert on_disk(gm, WAT).choices["alignment"] == "chaotic"


@pytest.mark.parametrize("game", ["dsas", *starters.STARTERS])
def test_any_game_has_deaths_replacements_and_a_graveyard(window, game):
    heroes = (BRANN, YSOLDE)
    if game != "dsas":
        window.workspace.save(starters.copy_of(game))
        heroes = dealt(window.workspace.rulebooks.for_game("mine", None), 1, "AB", Random(1), ())
    gm, dead = setting_up(window, *heroes, enemy=foe(heroes[0].system, "Ogre", 5)), heroes[0]
    gm.press("Start the fight") if game != "dsas" else do(gm, commands.Begin())
    gm.condition(dead.name, "dead")
    gm.end()
    gm.press(f"Replacement for {dead.player or dead.name}")
    assert len(party(gm)) == 2
    assert dead.name not in party(gm)
    press(graveyard(window), f"Bring {dead.name} back")
    assert dead.name in party(gm)


def test_bodies_can_be_recovered_for_an_hour_only(gm):
    gm.end()
    assert "Hob: Recover the body" in gm.buttons
    gm.page.runner.perform(commands.PassTime(hours=1))
    assert "Hob: Recover the body" not in gm.buttons


def typed_fight(window):
    """A fight with no encounter, in which Hob is acting."""
    gm = Gm.setting_up(window, (HOB, SIB), "beastmen x2 hp 3 ac 12 1d6")
    draft = Draft(gm.page.running.fight, commands.Begin())
    dice = {each.key: 20 if each.who == HOB.id else 1 for each in draft.open}
    gm.page.running.commit(draft.answering(dice))
    return gm


def test_typing_in_a_menu_picks_there_and_never_reaches_the_fight(gm):
    before = gm.page.running.fight
    gm.select("Wat")
    gm.keys("k")
    menu = QApplication.activePopupWidget()
    QTest.keyClicks(menu, "reflexn")
    assert (gm.page.running.fight, gm.page.runner.group) == (before, None)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert gm.page.actions_panel.turn.check.name == "Reflex"


def test_promotion_gives_the_levels_xp_and_finishing_gives_no_gear(workspace):
    rulebook = workspace.rulebooks.for_game("deeds", None)
    for villager in dealt(rulebook, 0, [""] * 4, Random(1), ()):
        wizard = completed(promoted(villager, "wizard", rulebook, Random(1)), rulebook, Random(1))
        assert (wizard.xp, wizard.gear, wizard.money) == (10, villager.gear, villager.money)


def test_a_fight_without_an_encounter_takes_its_xp_on_the_end_card(window):
    gm = typed_fight(window)
    gm.condition("Sib", "dead")
    gm.end()
    for amount in (4, 10):
        gm.fill("XP for each survivor", amount)
        gm.enter("")
        assert (on_disk(gm, HOB).xp, on_disk(gm, SIB).xp) == (amount, 0)
    assert "Promote the survivors" in gm.buttons
    gm.screen.undo()
    assert on_disk(gm, HOB).xp == 4
    gm.press("Sib: Recover the body")
    gm.enter(11, 1)
    assert on_disk(gm, SIB).xp == 4


@pytest.mark.parametrize(("trap", "fight"), [("Spiked pit", "Crypt"), ("Crypt gas", "")])
def test_an_unsprung_trap_keeps_a_fight_off_the_headstone_only_by_its_name(gm, trap, fight):
    do(gm, AddHazard(trap, hidden=True))
    gm.end()
    assert on_disk(gm, HOB).epitaph.fight == fight


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("trap: Pit DC 12 Reflex 1d6 hidden", ("Pit", 0, 0, "DC 12 Reflex 1d6 damage", True)),
        ("trap: Pit hidden Reflex 12 init 3; deep", ("Pit", 3, 0, "Reflex 12; deep", True)),
        ("hazard: Gas DC 9 or stunned 2 rounds", ("Gas", 0, 0, "DC 9 or stunned 2 rounds", False)),
        ("clock: Fire 2d6 fire damage 3 rounds", ("Fire", 0, 3, "2d6 fire damage", False)),
    ],
)
def test_a_hazards_save_and_dice_are_its_note(line, read):
    assert hazard_from(line, ["Reflex"]) == read


def test_a_traps_note_has_buttons(gm):
    gm.keys("f")
    gm.enter("trap: Spiked pit DC 12 Reflex 1d6 hidden")
    gm.select("Spiked pit")
    assert "Reflex DC 12 or 1d6 damage" in gm.buttons


def test_a_foe_typed_in_one_fight_is_recalled_in_the_next(window):
    gm = typed_fight(window)
    gm.end()
    gm.screen.show_list()
    gm.press("New fight")
    gm.enter("3 beastmen")
    assert [c.max_hp for c in gm.page.running.fight if c.side == "foes"] == [3, 3, 3]


def test_the_search_finds_dealing_and_the_manuals_page(window):
    window.run("search")
    box = QApplication.activePopupWidget().search
    QTest.keyClicks(box, "funnel")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert find(window, Manual).reader.toPlainText().startswith("Funnels and deaths")
    find(window, Manual).close()
    window.run("search")
    box = QApplication.activePopupWidget().search
    QTest.keyClicks(box, "deal funnel")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert named(window, "Players").isVisible()


@pytest.mark.parametrize("height", [672, 720])
def test_accept_and_three_lines_of_the_log_are_in_sight(window, height):
    window.resize(1280, height)
    gm = typed_fight(window)
    gm.enter(1)
    gm.keys("r")
    QTest.qWait(150)
    accept, log = gm.buttons["Accept"], gm.page.log.view
    assert accept.visibleRegion().boundingRect() == accept.rect()
    assert log.viewport().height() >= 3 * log.fontMetrics().lineSpacing()


def test_accept_is_in_sight_under_sixteen_offers_of_a_free_attack(window):
    window.resize(1280, 672)
    rulebook = window.workspace.rulebooks.for_game("deeds", None)
    gm = setting_up(window, *dealt(rulebook, 0, "ABCD" * 4, Random(1), ()))
    do(gm, commands.Begin())
    gm.condition("Ghoul", "withdrawing")
    for _ in range(2):
        QTest.qWait(150)
        accept = gm.buttons["Accept"]
        assert accept.visibleRegion().boundingRect() == accept.rect()
        assert not gm.page.gm_panel.result_card.visibleRegion().isEmpty()
        next(each for name, each in gm.buttons.items() if "Free attack" in name).click()
        gm.keys("r")


@pytest.mark.parametrize(("scars", "burned", "hp"), [(0, 0, 3), (1, 0, 2), (0, 4, 3)])
def test_a_new_level_counts_the_stamina_that_was_lost_for_good(scars, burned, hp):
    """Stamina 16 gives +2 and 15 gives +1. Earlier levels keep their HP, and a scar its cost."""
    rules = standard_rulebook("deeds")
    state = PlayState(changes={"stamina": -burned}, effects=(Effect("scarred"),) * scars)
    novice = adventurer("Ida", "", "club", level=0, stamina=16).changed(state=state)
    risen = promoted(novice, "thief", rules, Random(1), rolled=1)
    stored = Character.model_validate_json(risen.model_dump_json(by_alias=True))
    later = stored.changed(state=PlayState(effects=(Effect("scarred", power=5),)))
    before = Creature.of(novice, rules).max_hp
    assert [Creature.of(each, rules).max_hp - before for each in (risen, later)] == [hp, hp]
