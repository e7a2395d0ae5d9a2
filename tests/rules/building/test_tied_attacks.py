"""A sub-stat stays with its own Special Attack as other copies come and go."""

from support.cast import ONYX
from support.games import standard_rulebook
from tablekeep_rules.building.edits import with_chosen, without_chosen

FIRST, SECOND = "from-special-attack", "from-special-attack-2"


def ties(character):
    return [each["only"] for each in character.written("sub_stats")]


def test_ties_follow_their_attacks():
    rulebook = standard_rulebook("steven-universe")
    entry = rulebook.entries["special-attack"]
    step = next(each for each in rulebook.game.build if getattr(each, "title", "") == "Gem powers")
    onyx = ONYX.changed(
        levels=(*ONYX.levels, *[ONYX.levels[0].with_answer("picks", (entry.id,))] * 2)
    )
    aims = [{"stat": "skill", "name": tag, "use": "attack", "only": tag} for tag in (FIRST, SECOND)]
    onyx = onyx.with_answer("sub_stats", aims)
    dropped = without_chosen(onyx, entry.id, step, 3, rulebook)
    assert ties(dropped) == ["from-a-dropped-special-attack", FIRST]
    assert ties(with_chosen(dropped, entry, step, 3, rulebook))[1] == SECOND
