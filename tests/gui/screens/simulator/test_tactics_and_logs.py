from support.cast import BRANN, CAPTAIN, GNOLL
from support.screens import named, press, texts
from support.setups import setup_of
from tablekeep import widgets as w
from tablekeep.screens.simulator.logs import Logs
from tablekeep.screens.simulator.verdict import VerdictCard
from tablekeep_rules.simulation.policy.tactics import Tactic
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.workers import Workers


def played_by(*tactics):
    run = Run(setup_of([BRANN], GNOLL), 20)
    run.follow((tactics,))
    Workers(0).finish(run)
    return run


def test_the_verdict_names_the_tactics_that_were_found_if_any(qtbot):
    qtbot.addWidget(card := VerdictCard())
    card.show()
    card.show_value(played_by(Tactic("focus", "toughest")), running=False)
    said = "The party goes for the toughest foe first, which did best in practice fights."
    assert said in texts(card)
    card.show_value(played_by(), running=False)
    assert not card.tactics.isVisible()


def test_a_log_opens_in_a_window_and_goes_when_the_question_changes(qtbot):
    qtbot.addWidget(logs := Logs())
    logs.show()
    logs.show_setup(setup_of([BRANN], GNOLL))
    qtbot.waitUntil(lambda: "Gnoll" in logs.text.toPlainText(), timeout=20_000)
    press(logs, "Read in a window…")
    dialog = next(each for each in logs.children() if isinstance(each, w.Dialog))
    assert named(dialog, "Log of the fight").toPlainText() == logs.text.toPlainText()
    dialog.close()
    logs.show_setup(setup_of([BRANN], CAPTAIN))
    assert not logs.text.toPlainText() and "wins" not in logs.summary.text()
    logs.worker.close()
