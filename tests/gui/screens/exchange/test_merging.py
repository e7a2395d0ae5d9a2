import json
import shutil

import pytest
from PySide6.QtWidgets import QCheckBox, QFileDialog

from support.cast import BRANN
from support.screens import assert_usable, named, press, showing, texts
from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep.screens.exchange.merging import MergeDialog
from tablekeep_rules.documents.character import Award, Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft

START = BRANN.changed(money={"gold": 34})


@pytest.fixture
def leave(window, workspace, tmp_path, monkeypatch):
    """Returns a function that exports Brann and edits the file by hand."""
    path = tmp_path / "Brann.tablekeep"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    workspace.save(START)

    def export(**changes):
        window.go("characters", START.id)
        window.run("export-file")
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), "utf-8")
        return path

    return export


def screen(window):
    (dialog,) = showing(window, MergeDialog)
    return dialog


def test_changes_are_ticked_merged_and_undone(window, workspace, leave):
    path = leave(money={"gold": 340}, notes="<b>Rich</b>", name="Brand")
    here = START.changed(awards=(Award(xp=50),), name="Bran", money={"gold": 44})
    workspace.replace(here, label="Play")
    window.open_files([path])
    dialog = screen(window)
    assert_usable(dialog, within=(960, 540))
    assert "Changed on both sides. With both, Gold 34 → 350." in texts(dialog)
    for words in ("You gave 50 XP", "Gold 34 → 340", "Gold 34 → 44", "Name Brann → Bran"):
        assert named(dialog, words, QCheckBox).isChecked()
    named(dialog, "Notes: added “<b>Rich</b>”", QCheckBox).click()
    named(dialog, "Name Brann → Brand", QCheckBox).click()
    press(dialog, "Merge")
    own = workspace.get(Character, START.id)
    assert (own.name, own.money, own.xp, own.notes) == ("Brand", {"gold": 350}, 50, "")
    window.run("undo")
    assert workspace.get(Character, START.id) == here
    window.open_files([path])
    assert "Gold 34 → 340" in texts(screen(window))


def test_a_running_fight_takes_the_merged_state(window, workspace, leave):
    running = workspace.fights.start(SavedFight(system="dsas"), [commands.Add(START)])
    running.commit(Draft(running.fight, commands.Hurt((START.id,), 5, ignore_armor=True)))
    assert running.fight[START.id].wounds
    window.open_files([leave(state={}, money={"gold": 1})])
    press(screen(window), "Merge")
    assert running.fight[START.id].wounds == 0
    assert running.fight[START.id].profile.source.money == {"gold": 1}
    window.run("undo")
    assert running.fight[START.id].wounds


def test_newcomers_are_imported_before_the_rest_is_merged(window, workspace, leave, tmp_path):
    newcomer = tmp_path / "Tam.json"
    newcomer.write_bytes(START.changed(id="tam", name="Tam").to_json())
    window.open_files([leave(money={"gold": 340}), newcomer])
    press(showing(window, ImportDialog)[0], "Import")
    press(screen(window), "Merge")
    assert [each.money["gold"] for each in workspace.documents(Character)] == [340, 34]


def test_a_conflict_copy_is_merged_on_the_same_screen(window, workspace):
    workspace.save(START)
    path = workspace.library.path_of(START)
    other = shutil.copy(path, path.with_name("Brann (conflicted copy).json"))
    other.write_text(other.read_text("utf-8").replace('"gold": 34', '"gold": 340'), "utf-8")
    workspace.replace(START.changed(awards=(Award(xp=50),)), label="Play")
    workspace.refresh()
    press(window, "Merge…")
    assert {"Gold 34 → 340", "You gave 50 XP"} <= set(texts(screen(window)))
    press(screen(window), "Merge")
    (own,) = workspace.documents(Character)
    assert (own.name, own.money, own.xp) == ("Brann", {"gold": 340}, 50)
    assert (workspace.notices, other.exists()) == ((), False)
