"""A name reads as it was typed, though menus and buttons need it escaped."""

from support.cast import BRANN, HILD
from support.screens import named, showing
from tablekeep_rules.documents.campaign import Campaign


def test_an_ampersand_is_escaped_for_the_menu_and_not_for_the_undone_message(window):
    window.workspace.save(BRANN, Campaign(system=BRANN.system, name="Q&R"))
    showing(window.go("characters", BRANN.id))
    menu = named(window.current_screen, "More").menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "Add to the party of Q&&R").trigger()
    window.run("undo")
    assert window.toast.message.text() == "Undone: Add to the party of Q&R"


def test_undo_and_redo_name_a_character_who_is_not_on_show(window):
    window.workspace.save(BRANN, HILD)
    window.workspace.save(BRANN.changed(player="Sam"), label="Name the player")
    showing(window.go("characters", HILD.id))
    window.run("undo")
    assert window.toast.message.text() == "Undone: Name the player (Brann)"
    window.run("redo")
    assert window.toast.message.text() == "Redone: Name the player (Brann)"
