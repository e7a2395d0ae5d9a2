"""Homebrew's numbers, tags and pips are printed, and beside the right thing."""

import pytest

from support.cast import BRANN, foe
from support.paper import printed, text_of
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.character import Gear, Level

pytestmark = pytest.mark.usefixtures("qapp")


def brewed(kind, name, amount, **limits):
    rule = {"kind": "action", "steps": [{"do": "damage", "amount": amount}], **limits}
    return {"kind": kind, "id": name.lower(), "name": name, "pack": "Mine", "rules": [rule]}


HOMEBREW = (
    brewed("item", "Acid", "2d6+6", limit="count", per="supply"),
    brewed("ability", "Zap", "3d4+5"),
)
CARRIER = BRANN.changed(
    gear=(Gear(id="acid"),),
    levels=(*BRANN.levels, Level(class_id="sentry", picks=["zap"])),
    homebrew=HOMEBREW,
)
OGRE = foe("dsas", "Ogre", 20, abilities=["acid", "zap"], homebrew=HOMEBREW)


def test_the_homebrew_tag_and_the_pip_are_on_the_potion(tmp_path):
    gear = text_of(*printed(tmp_path / "out.pdf", CARRIER).pages).partition("GEAR")[2]
    potion, _, rest = gear.partition("Bronze Hatchet")
    assert "Acid HOMEBREW" in potion and "1 left" in potion
    assert "Wooden Shield" in rest and "1 left" not in rest
    assert "Shield HOMEBREW" not in rest


@pytest.mark.parametrize(
    ("document", "kind"),
    [
        (CARRIER, "sheets"),
        (CARRIER, "cards"),
        (OGRE, "sheets"),
        (OGRE, "cards"),
        (Encounter(system="dsas", name="Den", groups=(Group(foe=OGRE),)), "sheets"),
    ],
)
def test_the_numbers_are_on_every_kind_of_page(tmp_path, document, kind):
    text = text_of(*printed(tmp_path / "out.pdf", document, kind=kind).pages)
    assert "Deals 2d6+6 damage." in text and "Deals 3d4+5 damage." in text
