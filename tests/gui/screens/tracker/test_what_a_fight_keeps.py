"""A fight keeps a later version's fields, and a made-up potion can be given to a friend."""

import json

from support.cast import HILD, NIX
from support.tracker import Gm
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.state import PlayState


def test_unknown_fields_in_a_state_of_play_outlast_a_fight(window):
    cursed = {"label": "Cursed", "lasts": "removed", "by": ["the hag"]}
    state = {"mood": {"grim": 2}, "effects": [cursed]}
    hild = Character.model_validate_json(json.dumps(json.loads(HILD.to_json()) | {"state": state}))
    assert json.loads(hild.to_json())["state"] == state
    assert hild.state.effects[0].timed(1, fresh=False).unknown_fields == {"by": ["the hag"]}
    gm = Gm.setting_up(window, [hild], "Rat hp 3 ac 10 1d3")
    gm.start_in_order("Hild", "Rat")
    gm.press("Start the fight")
    gm.harm("Hild", "2")
    gm.end()
    saved = json.loads(window.workspace.get(Character, HILD.id).to_json())["state"]
    assert (saved["wounds"], saved["mood"], saved["effects"]) == (2, {"grim": 2}, [cursed])


def test_a_made_up_potion_heals_a_friend(window):
    hild = HILD.changed(gear=(*HILD.gear, Gear(name="Potion of healing 3 hp")))
    gm = Gm.setting_up(window, [hild, NIX.changed(state=PlayState(wounds=4))], "Rat hp 3 ac 10 1d3")
    gm.start_in_order("Hild", "Nix", "Rat")
    gm.press("Start the fight")
    gm.press("Drink Potion of healing 3 hp")
    gm.choose("Target", "Nix")
    gm.press("Accept")
    assert gm.page.running.fight[NIX.id].wounds == 1
