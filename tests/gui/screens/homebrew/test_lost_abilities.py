"""An ability that a character has goes on working, or else the sheet says why it does not."""

import pytest

from support.screens import press, texts
from tablekeep_resources import STARTERS
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.engine.creature.written import with_written, with_written_renamed
from tablekeep_rules.views.sheet import Sheet

HEAD = 'name = "Mouse tricks"\ngame = "mice"\n'
FUR = """
[[ability]]
id = "fur"
name = "Thick Fur"
rules = [{ kind = "modifier", target = "armor", add = 3 }]
"""
LARDER = Campaign(id="larder", system="mice", name="The Larder")


def tricks(text):
    return PackFile.named("tricks", (HEAD + text).encode())


def sheet(workspace):
    pip = workspace.get(Character, "pip")
    return Sheet.of(pip, workspace.rulebook_for(pip))


def armour(workspace):
    return sheet(workspace).who.number("armor")


@pytest.fixture(autouse=True)
def pip(workspace):
    workspace.save(GameFile.named("mice", (STARTERS / "plain.toml").read_bytes()), tricks(FUR))
    bare = Character(id="pip", system="mice", name="Pip")
    workspace.save(
        pip := with_written(bare, "abilities", "Thick Fur", workspace.rulebook_for(bare))
    )
    workspace.save(LARDER)
    assert armour(workspace) == 13
    return pip


def test_joining_a_party_switches_the_pack_on_in_the_same_step(window, workspace):
    workspace.save(LARDER.changed(party=("pip",)), label="Add to the party")
    assert (armour(workspace), workspace.get(Campaign, "larder").packs) == (13, ("tricks",))
    workspace.undo_stack.undo()
    assert workspace.get(Campaign, "larder").packs == ()


@pytest.mark.parametrize("answer", [{"name": "Thick Fur"}, {"name": "Pelt", "id": "fur"}])
def test_a_pack_that_changes_everyone_is_offered_on_the_sheet(window, workspace, pip, answer):
    workspace.save(
        tricks(FUR + '[[item]]\nname = "Sword"\n'), pip.with_answer("abilities", [answer])
    )
    workspace.save(LARDER.changed(party=("pip",)))
    screen = window.go("characters", "pip")
    said = "Thick Fur does nothing while Mouse tricks is switched off."
    assert armour(workspace) == 10
    assert any(said in each for each in texts(screen))
    press(screen, "Switch it on")
    assert armour(workspace) == 13
    assert not any(said in each for each in texts(screen))


@pytest.mark.parametrize("text", ["", FUR.replace("armor", "armr")], ids=["deleted", "mistaken"])
def test_an_entry_that_goes_out_of_play_is_noticed(workspace, text):
    workspace.save(tricks(text))
    assert any(each.endswith("The choice is kept.") for each in sheet(workspace).problems)


def test_it_works_under_a_new_name_from_its_author_or_its_player(workspace, pip):
    workspace.save(tricks(FUR.replace("Thick Fur", "Winter Coat")))
    assert armour(workspace) == 13
    workspace.save(with_written_renamed(pip, "abilities", 0, "Fluff", workspace.rulebook_for(pip)))
    assert armour(workspace) == 13
