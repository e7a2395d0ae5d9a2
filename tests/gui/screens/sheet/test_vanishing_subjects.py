"""What the tray is asking about can be taken off the sheet while it waits."""

from support.cast import BRANN, JO
from support.screens import showing
from tablekeep.screens.sheet.roll_panel import RollPanel


def assert_dropped(player, label):
    assert showing(player.page.tray, RollPanel) == []
    assert player.result == f"“{label}” was dropped: the sheet no longer has it."


def test_a_roll_is_dropped_with_its_sub_stat(play, workspace):
    jo = play(JO)
    jo.press("Climb")
    workspace.save(jo.saved.changed(sub_stats=()))
    assert_dropped(jo, "Jo: Climb")


def test_a_reaction_is_dropped_with_its_ability(play, workspace):
    brann = play(BRANN)
    name = next(n for n, (_, e) in brann.lines().items() if e.doing and e.doing.kind == "reaction")
    brann.use(name)
    label = brann.page.tray.rolling.attempt.draft.label
    workspace.save(brann.saved.changed(levels=()))
    assert_dropped(brann, label)


def test_an_attack_goes_with_its_weapon(play, workspace):
    brann = play(BRANN)
    weapon = brann.page.sheet.attacks[0]
    brann.use(weapon.plan.name)
    workspace.save(brann.saved.changed(gear=(), kit=""))
    assert_dropped(brann, "Brann attacks the target")


def test_a_roll_outlives_a_change_to_something_else(play, workspace):
    jo = play(JO)
    jo.press("Climb")
    workspace.save(jo.saved.changed(name="Joanna"))
    assert jo.page.tray.rolling.attempt.draft.label == "Joanna: Climb"
