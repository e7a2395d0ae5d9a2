"""The smallest dSAS fight: Ada against an ogre that can roll any damage from 1 to 30."""

from support.cast import foe, hero
from support.skirmish import Skirmish

_ATTACKS = [
    {"name": "Club", "damage": "1d30"},
    {"name": "Rock", "damage": "1d30", "tags": ["ranged"]},
    {"name": "Hex", "damage": "1d30", "tags": ["magic"]},
]


def ogre(name="Ogre", hp=100, **fields):
    return foe("dsas", name, hp, attacks=_ATTACKS, **fields)


def ada(class_id, *picks, race="gnome", stats=(6, 1, 4), level=4, **fields):
    """A gnome's race changes no stat, and Agility 1 gives no AC."""
    return hero("Ada", race, class_id, stats, *picks, level=level, **fields)


def caster(school, *picks, class_id="spellcaster", stats=(2, 1, 6), choices=(), **fields):
    study = "academic-study" if class_id == "spellcaster" else "academic-studies"
    return ada(class_id, *picks, stats=stats, choices={study: school, **dict(choices)}, **fields)


class Duel(Skirmish):
    def __init__(self, first, *others, **options):
        super().__init__(first, *(others or [ogre()]), **options)

    def wounds(self, *names):
        found = tuple(self[name].wounds for name in names)
        return found[0] if len(names) == 1 else found

    def spent(self, name="Ada"):
        return -self[name].changes.get("ap", 0)

    def dice(self, *riders, actor="Ada", target="Ogre", weapon=None):
        return self.option(actor, target, *riders, weapon=weapon).damage

    def turns(self, count):
        for _ in range(count):
            self.next_turn()
