from multiprocessing import active_children
from multiprocessing.connection import wait

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from support.cast import BRANN, YSOLDE, foe
from support.screens import assert_usable, press, texts
from tablekeep.screens.simulator.panel import SimulatorPanel
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.state import ABSENT, Effect, PlayState

CAMPAIGN = Campaign(system="dsas", party=(BRANN.id,))
RAT = foe("dsas", "<b>Rat</b>", 1, "1d4")
# Brann drops one a turn, and each deals him 2 after armour.
WASP = foe("dsas", "Wasp", 1, "2", attacks=[{"damage": "2", "tags": ["ignores-armor"]}], agility=1)
PATIENCE = 30_000


def against(*foes):
    return Encounter(system="dsas", campaign=CAMPAIGN.id, groups=tuple(Group(foe=f) for f in foes))


@pytest.fixture
def panel(workspace):
    workspace.save(BRANN, YSOLDE, CAMPAIGN)
    panel = SimulatorPanel(workspace)
    panel.assumptions.fights.show_value(500)
    panel.resize(380, 620)
    panel.show()
    others = set(active_children())
    yield panel
    panel.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert all(wait([each.sentinel], 10) for each in set(active_children()) - others)


@pytest.fixture
def settle(qtbot, panel):
    def settle():
        QApplication.processEvents()
        qtbot.waitUntil(lambda: not panel.busy, timeout=PATIENCE)

    return settle


def test_it_says_what_is_missing(panel, workspace):
    panel.show_encounter(against())
    assert any("Add some foes" in text for text in texts(panel))
    workspace.save(CAMPAIGN.changed(party=()))
    panel.show_encounter(against(RAT))
    assert "The campaign needs a party first." in texts(panel)
    assert not panel.busy


def test_the_verdict_and_every_page(panel, settle, qtbot, qtmodeltester):
    panel.show_encounter(against(RAT))
    settle()
    shown = texts(panel)
    assert {"Trivial", "100%", "Likely 99–100%, from 500 fights", "Brann"} <= set(shown)
    assert "<b>Rat</b> cannot hurt Brann." in shown
    assert [bar.label for bar in panel.charts.rounds.chart.bars] == ["1"]
    assert list(panel.charts.left) == ["hp", "ap"]
    for page in range(panel.tabs.count()):
        panel.tabs.setCurrentIndex(page)
        assert_usable(panel, within=(380, 620))
    assert any("picks at random" in text for text in texts(panel))
    qtmodeltester.check(model := panel.odds.model)
    assert model.index(3, 1).data() == "Cannot hurt"
    panel.tabs.setCurrentIndex(2)
    log = panel.logs.text
    qtbot.waitUntil(lambda: "Brann hits <b>Rat</b>" in log.toPlainText(), timeout=PATIENCE)
    assert "The party wins after 1 round." in texts(panel)


def test_it_follows_the_party_and_the_rules_but_not_the_notes(panel, settle, workspace):
    encounter = against(WASP.changed(values={"max_hp": 1, "agility": 9}))
    panel.show_encounter(encounter)
    settle()
    results = panel.results
    panel.show_encounter(encounter.changed(notes="Buzzing."))
    settle()
    assert panel.results is results and results.party_wins == 1
    workspace.save(CAMPAIGN.changed(house_rules={"initiative": "agility"}))
    workspace.save(BRANN.changed(state=PlayState(wounds=18)))
    settle()
    assert "Hopeless" in texts(panel)
    panel.rested.choose(True)
    settle()
    assert "Trivial" in texts(panel)


def test_it_finds_the_fair_count_and_offers_it(panel, settle, qtbot, workspace):
    workspace.save(CAMPAIGN.changed(house_rules={"initiative": "agility"}))
    panel.show_encounter(against(WASP))
    settle()
    press(panel, "Find the count")
    settle()
    # Four deal 6 + 4 + 2 of his 19 HP, and five deal 20.
    said = "Wasp ×4 is trivial: the party wins 100%. With one more, the party wins about 0%."
    assert said in " ".join(texts(panel))
    with qtbot.waitSignal(panel.count_suggested) as suggestion:
        press(panel, "Use 4 anyway")
    assert suggestion.args == [0, 4]


def test_it_shows_progress_and_can_be_stopped(panel, qtbot):
    panel.assumptions.fights.show_value(50_000)
    panel.show_encounter(against(foe("dsas", "Wall", 9, "0", ac=40)))
    qtbot.waitUntil(lambda: panel.results is not None, timeout=PATIENCE)
    press(panel, "Stop")
    shown = " ".join(texts(panel))
    assert "of 50,000 fights" in shown and "100% are undecided after 50 rounds" in shown
    press(panel, "Play")
    assert panel.busy
    panel.hide()
    qtbot.waitUntil(lambda: not panel.busy)


def test_the_verdict_says_who_is_away(panel, workspace, settle):
    away = YSOLDE.changed(state=PlayState(effects=(Effect(ABSENT, lasts="removed"),)))
    workspace.save(away, CAMPAIGN.changed(party=(BRANN.id, away.id)))
    panel.show_encounter(against(RAT))
    settle()
    assert panel.verdict.meaning.text().startswith("Without Ysolde: ")


def test_a_surprised_party_loses_its_first_round(panel, settle):
    panel.show_encounter(against(RAT))
    settle()
    panel.surprise.choose("party")
    settle()
    assert panel.results.rounds == {2: 500}


def test_one_encounters_verdict_is_not_shown_for_another(panel, settle, qtbot, monkeypatch):
    panel.show_encounter(against(RAT))
    settle()
    # Otherwise the new verdict can arrive between two looks.
    monkeypatch.setattr("tablekeep_rules.simulation.workers.Workers.collect", lambda _: [])
    panel.show_encounter(against(WASP).changed(id="wasps"))
    qtbot.waitUntil(lambda: panel.verdict.word.text() == "Playing…", timeout=PATIENCE)
    assert panel.verdict.meaning.text() == ""


def test_a_finished_verdict_is_there_on_coming_back(panel, settle):
    panel.show_encounter(rats := against(RAT))
    settle()
    finished = panel.results
    panel.show_encounter(against(WASP))
    settle()
    panel.show_encounter(rats)
    settle()
    assert panel.results is finished
