"""The dialog that tunes a boss shows its top first, and loses nothing by that."""

from PySide6.QtWidgets import QLineEdit

from support.games import standard_rulebook
from support.prepping import enter
from support.screens import named, showing
from tablekeep.screens.foes.editor import FoeDialog
from tablekeep_rules.packs.samples import sample_of


def test_its_phases_follow_and_can_be_edited(window, qtbot):
    groups = (group for each in sample_of("dsas").encounters for group in each.groups)
    boss = next(group.foe for group in groups if group.foe.phases)
    dialog = FoeDialog(window, boss, standard_rulebook("dsas"), "Tune")
    assert dialog.foe == boss
    dialog.open()
    qtbot.waitUntil(
        lambda: any(e.accessibleName() == "Name of phase 2" for e in showing(dialog, QLineEdit))
    )
    assert named(dialog, "Name of phase 2").text() == boss.phases[0].name
    enter(dialog, "Name of phase 2", "Molten")
    assert dialog.foe.phases == (boss.phases[0].changed(name="Molten"), *boss.phases[1:])
    dialog.reject()
