import pytest

from support.cast import BRANN, foe
from support.prepping import enter
from support.screens import assert_usable, named, press, texts
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group, Hazard
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.simulation.workers import Workers

PATIENCE = 20_000
CAMPAIGN = Campaign(
    id="pass", system="dsas", party=(BRANN.id,), house_rules={"initiative": "agility"}
)
# It stings first, for 7 of Brann's 19 HP, and he then kills it.
WASP = foe("dsas", "Wasp", 1, attacks=[{"damage": "7", "tags": ["ignores-armor"]}], agility=9)


@pytest.fixture
def screen(window, workspace):
    nests = (
        Encounter(id=name, system="dsas", name=name, campaign="pass", groups=(Group(foe=WASP),))
        for name in "ABC"
    )
    workspace.save(BRANN, CAMPAIGN, *nests)
    workspace.set_campaign("pass")
    return window.go("encounters")


def test_suggestions_close_once_the_evening_is_typed_out(screen, qtbot):
    screen.reveal("A")
    enter(screen, "Evening", "Friday")
    screen.reveal("B")
    field = named(screen, "Evening")
    field.setFocus()
    qtbot.keyClicks(field, "Frida")
    qtbot.wait(10)
    assert field.completer().popup().isVisible()
    qtbot.keyClicks(field, "y")
    qtbot.waitUntil(field.completer().popup().isHidden)


def test_the_gm_groups_orders_and_rests_an_evening(screen, window, workspace, qtbot):
    def shows(text):
        qtbot.waitUntil(lambda: text in texts(screen), timeout=PATIENCE)

    for name in "ABC":
        screen.reveal(name)
        enter(screen, "Evening", "Friday")
    press(screen, "Move earlier")
    shows("2 of 3")
    assert [each.name for each in screen.list.source.items] == ["A", "C", "B"]
    shows("Trivial")
    named(screen, "What to simulate").choose(True)
    shows("Hopeless")
    assert_usable(window, within=(960, 540))
    named(screen, "Rest afterwards").choose("night")
    qtbot.waitUntil(lambda: not screen.simulator.busy, timeout=PATIENCE)
    assert screen.simulator.results.party_wins == 1
    for _ in range(2):
        workspace.undo_stack.undo()
    shows("3 of 3")


def test_the_gm_alone_sees_the_chance_from_here(screen, window, qtbot, monkeypatch):
    monkeypatch.setattr("tablekeep.screens.tracker.win_chance.PAUSE_MS", 0)
    press(screen, "Run")
    tracker = window.go("fight")
    page, players = tracker.page, tracker.show_player_view()
    chance = page.header.win_chance.button
    page.perform(commands.Begin())
    qtbot.waitUntil(lambda: chance.text().strip() == "100% to win", timeout=PATIENCE)
    assert_usable(window, within=(960, 540))
    assert "to win" not in " ".join(texts(players))
    # Three more sting for 21 before he can kill a second.
    page.perform(commands.Add(WASP, 3))
    assert chance.text().strip() == "… to win"
    qtbot.waitUntil(lambda: chance.text().strip() == "0% to win", timeout=PATIENCE)
    press(page, "Chance to win")
    fight_id = page.running.id
    tracker.show_list()
    tracker.reveal(fight_id)
    assert not tracker.page.header.win_chance.button.text().strip()


def test_an_action_does_not_begin_the_search_for_tactics_again(screen, window, qtbot, monkeypatch):
    monkeypatch.setattr("tablekeep.screens.tracker.win_chance.PAUSE_MS", 0)
    begun, begin = [], Workers.begin
    press(screen, "Run")
    page = window.go("fight").page
    chance = page.header.win_chance.button

    def sting_as_it_begins(workers, run):
        begin(workers, run)
        begun.append(run.awaits_pilot)
        if len(begun) == 1:
            page.perform(commands.Hurt((BRANN.id,), 15, ignore_armor=True))

    monkeypatch.setattr(Workers, "begin", sting_as_it_begins)
    qtbot.waitUntil(lambda: "%" in chance.text(), timeout=PATIENCE)
    assert (chance.text().strip(), begun) == ("0% to win", [True, False])


def test_surprise_counts_before_the_fight_starts(screen, window, qtbot, monkeypatch):
    # With 10 HP he outlasts one sting, and not the two that come if he loses a round.
    window.workspace.save(BRANN.changed(state=PlayState(wounds=9)))
    monkeypatch.setattr("tablekeep.screens.tracker.win_chance.PAUSE_MS", 0)
    press(screen, "Run")
    page = window.go("fight").page
    chance = page.header.win_chance.button
    qtbot.waitUntil(lambda: chance.text().strip() == "100% to win", timeout=PATIENCE)
    press(page, "The party")
    assert chance.text().strip() == "… to win"
    qtbot.waitUntil(lambda: chance.text().strip() == "0% to win", timeout=PATIENCE)


def test_an_evening_keeps_the_order_typed_and_plays_past_a_trap(screen, workspace, qtbot):
    trap = workspace.get(Encounter, "A").changed(groups=(), hazards=(Hazard(name="Pit"),))
    workspace.save(trap)
    for name in "CAB":
        screen.reveal(name)
        enter(screen, "Evening", "Friday")
    qtbot.waitUntil(lambda: [each.name for each in screen.list.source.items] == ["C", "A", "B"])
    qtbot.waitUntil(lambda: screen.simulator.whole.isVisible(), timeout=PATIENCE)
    named(screen, "What to simulate").choose(True)
    qtbot.waitUntil(lambda: "Pit" in screen.simulator.left_out.text(), timeout=PATIENCE)
    qtbot.waitUntil(lambda: not screen.simulator.busy, timeout=PATIENCE)
    assert screen.simulator.results.won[1] == screen.simulator.results.won[0] > 0


def test_a_refused_trap_gets_a_pointer_and_stays_in_its_own_encounter(screen, workspace):
    told = []
    workspace.told.connect(told.append)
    screen.reveal("A")
    named(screen, "Add a foe").picked.emit("Spiked pit trap, DC 12 Reflex or 1d6")
    assert "“hazard:”" in told[-1] and named(screen, "Add a foe").text()
    screen.reveal("B")
    assert not named(screen, "Add a foe").text()
