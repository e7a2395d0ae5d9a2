import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from support.cast import JO, ONYX, PIP, foe
from support.journal import click, open_page
from support.player import Player
from support.screens import assert_usable, named, press, showing, texts
from support.tracker import Gm
from tablekeep.printing.context import InWindow
from tablekeep.printing.job import characters_in
from tablekeep.screens.simulator.forecast import setup_for
from tablekeep.widgets import Chip
from tablekeep.workspace import evenings
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character, Gear, Level
from tablekeep_rules.documents.diary import latest_first
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator

GIFTED = ONYX.changed(
    levels=(
        *ONYX.levels[:-1],
        ONYX.levels[-1].with_answer("picks", (*ONYX.levels[-1].picked("picks"), "fusion")),
    )
)


def fusions(window):
    return [each for each in window.workspace.documents(Character) if each.fused_from]


def fuse(player, partner, name):
    player.press("Fuse")
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == partner)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    assert_usable(player.screen)
    player.fill("Name", name)
    QApplication.processEvents()


def shown(player):
    player.window.go("characters", player.id)
    QApplication.processEvents()
    return texts(player.page)


@pytest.fixture
def onyx(window):
    window.workspace.save(PIP)
    return Player(window, GIFTED)


def test_a_player_fuses_from_the_sheet_and_the_same_two_come_back_as_the_same(window, onyx):
    fuse(onyx, "With Pip", "Jet")
    assert (onyx.page.sheet.who.name, onyx.pools["hp"]) == ("Jet", 20 + 28)
    assert_usable(onyx.screen)
    assert "Part of Jet, with Pip." in shown(onyx)
    onyx.press("Unfuse")
    assert "Part of Jet, with Pip." not in shown(onyx)
    fuse(onyx, "With Pip", "")
    assert [(each.name, each.state.is_apart) for each in fusions(window)] == [("Jet", False)]
    for _ in range(3):
        window.workspace.undo_stack.undo()
    assert not fusions(window)


def test_the_party_is_printed_with_its_fusion_while_that_stands(window, onyx):
    campaign = Campaign(system=ONYX.system, party=(ONYX.id, PIP.id))
    window.workspace.save(campaign)

    def printed():
        return {each.name for each in characters_in([campaign], InWindow(window.workspace))}

    fuse(onyx, "With Pip", "Jet")
    assert printed() == {"Onyx", "Pip", "Jet"}
    shown(onyx)
    onyx.press("Unfuse")
    assert printed() == {"Onyx", "Pip"}


def test_a_friends_file_is_enough(window, onyx, tmp_path, monkeypatch):
    (path := tmp_path / "jo.tablekeep").write_bytes(JO.to_json())
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    fuse(onyx, "With a friend’s file…", "Jet")
    assert onyx.page.sheet.headline == "Fusion of Onyx and Jo"
    assert window.workspace.get(Character, JO.id) is None


def test_at_0_hp_on_its_sheet_the_member_who_poofs_does_so_on_their_own(window, onyx):
    fuse(onyx, "With Pip", "Jet")
    stage = window.workspace.fights.stage_for(jet := fusions(window)[0])
    draft = Draft(stage.fight, commands.SetHp(jet.id, 0))
    stage.commit(draft.answering({draft.open[0].key: ONYX.id}).rolled(lambda: 0.5))
    assert [each.entry for each in onyx.saved.state.effects] == ["poofed"]
    assert fusions(window)[0].state.is_apart


def test_a_fusion_follows_its_members_campaign_and_joins_their_fight(window, onyx):
    rules = {"fusion-stats": "best"}
    campaign = Campaign(system=ONYX.system, party=(ONYX.id, PIP.id), house_rules=rules)
    window.workspace.save(campaign)
    fuse(onyx, "With Pip", "Jet")
    assert onyx.pools["hp"] == 28
    window.go("campaign", campaign.id)
    assert [e.text() for e in showing(window.current_screen, Chip)].count("Part of Jet") == 2
    gm = Gm.setting_up(window, [GIFTED, PIP], "Beast hp 40 1d8")
    assert gm.rows["Pip"].away == "Part of Jet"


def test_the_gm_fuses_in_the_tracker(window):
    gm = Gm.setting_up(window, [ONYX, PIP, JO], "Beast hp 40 1d8")
    gm.start_in_order("Onyx", "Pip", "Jo", "Beast")
    gm.enter("")
    gm.select("Onyx", "Pip")
    gm.press("Fuse…")
    assert_usable(gm.screen)
    assert named(gm.screen, "HP").value() == 20 + 28
    gm.enter("Jet")
    assert (gm.acting, gm.rows["Pip"].away) == ("Jet", "Part of Jet")
    gm.select("Jet")
    gm.menu("Unfuse")
    assert list(gm.rows) == ["Onyx", "Pip", "Jo", "Beast"]
    assert fusions(window)[0].state.is_apart
    running = window.workspace.fights.holding(ONYX.id)
    running.undo()
    running.undo()
    assert not fusions(window)
    running.redo()
    assert not window.workspace.fights.as_it_stands(fusions(window)[0]).state.is_apart
    running.commit(Draft(running.fight, commands.End()))
    assert [(each.name, each.state.is_apart) for each in fusions(window)] == [("Jet", False)]


def test_the_journal_plays_a_fusion_in_its_members_place_and_the_recap_tells_of_it(window):
    workspace, told = window.workspace, []
    campaign = Campaign(system=ONYX.system, party=(ONYX.id, PIP.id, JO.id))
    workspace.save(campaign, ONYX, PIP, JO)
    workspace.set_campaign(campaign.id)
    gm = Gm.setting_up(window, [ONYX, PIP, JO], "Beast hp 40 1d8")
    gm.start_in_order("Onyx", "Pip", "Jo", "Beast")
    gm.enter("")
    gm.select("Onyx")
    gm.menu("Fuse with", "Pip")
    gm.enter("Jet")
    running = workspace.fights.holding(ONYX.id)
    for command in (commands.SetHp(fusions(window)[0].id, 37), commands.End()):
        running.commit(Draft(running.fight, command))
    screen = open_page(window, "Speed 14")
    click(screen, "Speed 14")
    QApplication.processEvents()
    assert {line.who.name for line in screen.tray.panel.lines} == {"Jet", "Jo"}
    assert "37/48" in texts(screen) and "Onyx" not in texts(screen)
    recap = workspace.pages.journal.text(evenings.end(workspace))
    assert "Onyx and Pip became Jet." in recap
    assert "Onyx and Pip are still Jet, with 37 of 48 HP." in recap
    workspace.told.connect(told.append)
    window.go("characters", ONYX.id)
    press(window.current_screen, "Unfuse")
    assert told == ["Jet’s 11 damage does not pass to Onyx and Pip."]


def test_fusing_and_parting_carry_on_ones_own_fight(window, onyx):
    onyx.page.tray.real_dice.setChecked(False)
    for button in ("Start a fight", "Start my turn"):
        onyx.press(button)
    onyx.use("Strength Boost")
    fuse(onyx, "With Pip", "Jet")
    assert (onyx.line("Strength Boost").uses.left, onyx.figure("Strength").figure.text) == (0, "19")
    for button in ("End my turn", "Start my turn", "Unfuse"):
        onyx.press(button)
    shown(onyx)
    assert (onyx.saved.own_fight.round, onyx.saved.own_fight.turn) == (2, "now")
    assert (onyx.line("Strength Boost").uses.left, onyx.figure("Strength").figure.text) == (0, "5")
    assert "Stepped out of Jet" in [each.text for each in latest_first(onyx.saved.diary)]


@pytest.mark.parametrize("from_the_fusion", [True, False])
def test_a_fusion_and_its_members_rest_together(window, onyx, from_the_fusion):
    window.workspace.save(JO.changed(state=PlayState(uses={"day:adrenaline": 1}, wounds=3)))
    fuse(onyx, "With Jo", "Jet")
    assert onyx.line("Adrenaline").uses.left == 0
    if not from_the_fusion:
        shown(onyx)
    onyx.press("Rest")
    onyx.press("Apply")
    rested = (fusions(window)[0], window.workspace.get(Character, JO.id))
    assert [(each.state.uses, each.state.wounds) for each in rested] == [({}, 0)] * 2


def test_a_friends_file_brings_only_the_potions_that_are_left(onyx, tmp_path, monkeypatch):
    drunk = PlayState(uses={"supply:own-healing-potion-1d6": 2})
    jo = JO.changed(gear=(Gear(name="Healing potion 1d6", count=3),), state=drunk)
    (path := tmp_path / "jo.tablekeep").write_bytes(jo.to_json())
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    fuse(onyx, "With a friend’s file…", "Jet")
    assert onyx.line("Drink Healing potion 1d6").uses.left == 1


def test_what_a_friends_file_has_spent_stays_spent_and_is_charged_to_no_one_else(
    window, onyx, tmp_path, monkeypatch
):
    spent = PlayState(uses={"combat:strength-boost": 1})
    twin = ONYX.changed(id="twin", name="Twin", state=spent)
    friends = {"Adrenaline": JO.changed(state=PlayState(uses={"day:adrenaline": 1}))}
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    for power, friend in (friends | {"Strength Boost": twin}).items():
        (path := tmp_path / "friend.tablekeep").write_bytes(friend.to_json())
        shown(onyx)
        fuse(onyx, "With a friend’s file…", "Jet")
        uses = onyx.line(power).uses
        assert uses.left == uses.allowed - 1
        onyx.press("Unfuse")
        assert onyx.saved.state.uses == {}
    onyx.press("Fuse again")
    assert onyx.line("Strength Boost").uses.left == uses.allowed


def test_each_members_banner_names_the_other(window, onyx):
    fuse(onyx, "With Pip", "Jet")
    assert "Part of Jet, with Pip." in shown(onyx)
    window.go("characters", PIP.id)
    assert "Part of Jet, with Onyx." in texts(window.current_screen)


def with_more_skill(character):
    return character.changed(levels=(*character.levels, Level().with_answer("stats", {"skill": 2})))


def test_a_standing_fusion_follows_its_members_and_keeps_its_wounds(window, onyx):
    workspace = window.workspace

    def creature(character):
        return Creature.of(character, workspace.rulebook_for(character))

    fuse(onyx, "With Pip", "Jet")
    workspace.save(was := fusions(window)[0].changed(state=PlayState(wounds=5)))
    grown = with_more_skill(onyx.saved).changed(gear=(*ONYX.gear, Gear(name="Whistle")))
    workspace.save(grown, label="Level up")
    jet = fusions(window)[0]
    assert creature(jet).number("skill") == creature(was).number("skill") + 2
    assert creature(jet).hp == creature(grown).max_hp + 28 - 5
    assert (jet.level, jet.gear) == (max(grown.level, PIP.level), (*was.gear, Gear(name="Whistle")))
    workspace.save(grown.changed(gear=ONYX.gear), label="Give it away")
    assert fusions(window)[0].gear == was.gear
    workspace.undo_stack.undo()
    workspace.undo_stack.undo()
    assert fusions(window) == [was]


def test_a_fusion_that_was_formed_in_a_fight_follows_its_members_there(window):
    gm = Gm.setting_up(window, [ONYX, PIP], "Beast hp 40 1d8")
    gm.start_in_order("Onyx", "Pip", "Beast")
    gm.enter("")
    gm.select("Onyx")
    gm.menu("Fuse with", "Pip")
    gm.enter("Jet")
    running, jet = window.workspace.fights.holding(ONYX.id), fusions(window)[0].id
    skill = running.fight[jet].number("skill")
    window.workspace.save(with_more_skill(ONYX))
    assert running.fight[jet].number("skill") == skill + 2


def test_the_simulator_plays_a_standing_fusion_in_its_members_place(window, onyx):
    window.workspace.save(campaign := Campaign(system=ONYX.system, party=(ONYX.id, PIP.id)))
    fuse(onyx, "With Pip", "Jet")
    groups = (Group(foe=foe(ONYX.system, "Moth", 30, "1")),)
    encounter = Encounter(system=ONYX.system, campaign=campaign.id, groups=groups)
    workspace = window.workspace
    from_files = Setup.from_documents(
        [encounter], workspace, lambda *_: workspace.rulebook_for(ONYX)
    )
    for setup in (setup_for(workspace, encounter), from_files):
        replay = Simulator(setup._replace(tactics=())).replay(1)
        log = " ".join(replay.lines)
        assert replay.outcome == "win"
        assert [name for name in ("Jet", "Onyx", "Pip") if f"{name} attacks" in log] == ["Jet"]
