import pytest

from support.import_samples import SAMPLES, unpack
from support.starters import copy_of
from tablekeep_rules.packs.registry import BUILT_IN


@pytest.fixture(scope="module")
def games():
    return BUILT_IN.including([copy_of("deeds")])


@pytest.mark.parametrize("name", ["levelled.txt", "peasant.txt", "peasants.json", "monsters.txt"])
def test_a_file_arrives_in_the_copy_only_when_that_is_chosen(games, name):
    usual, chosen = (unpack(SAMPLES / name, system, games=games) for system in (None, "mine"))
    assert (usual.assumed_system, chosen.assumed_system) == ("deeds", "mine")
    for original, copy in zip(usual.items, chosen.items, strict=True):
        assert (original.system, copy.system) == ("deeds", "mine")
        assert copy.changed(id=original.id, system="deeds") == original
