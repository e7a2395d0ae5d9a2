"""Puts headings over the turn order: copies of a foe, a player's characters and the fallen."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tablekeep_rules.views.order import OrderRow

FALLEN = "fallen"
_MOST_COPIES_UNFOLDED = 5


class OrderGroup(NamedTuple):
    """A heading, with the rows that are listed under it."""

    id: str
    name: str
    members: tuple[OrderRow, ...]
    # How many belong to it, counting those who are listed with the fallen.
    size: int

    @property
    def starts_folded(self) -> bool:
        mob = not self.members[0].in_party and self.size > _MOST_COPIES_UNFOLDED
        return mob or self.id == FALLEN

    @property
    def standing(self) -> list[OrderRow]:
        return [each for each in self.members if not each.gone]

    @property
    def ids(self) -> list[str]:
        """Returns whom the heading selects, which is those still in the fight if there are any."""
        return [each.id for each in self.standing or self.members]

    @property
    def acting(self) -> bool:
        return any(each.acting for each in self.members)

    @property
    def hidden(self) -> bool:
        return any(each.hidden for each in self.members)

    @property
    def initiative(self) -> int | None:
        """Returns the initiative that all its members share, if they do."""
        first, *others = {each.initiative for each in self.members}
        return None if others or self.id == FALLEN else first

    def summary(self, *, folded: bool) -> str:
        """Says how many stand and, while their rows are folded away, how they are doing."""
        if self.id == FALLEN:
            return ", ".join(f"{each.name} {each.out.lower()}".strip() for each in self.members)
        standing = self.standing
        facts = [f"{sum(not each.down for each in standing)} of {self.size}"]
        if folded and standing:
            hp = " ".join((standing[0].hp.name, *(str(each.hp.current) for each in standing)))
            facts += tallied([[chip.name for chip in each.chips] for each in standing])
            facts += [standing[0].away or hp]
        return " · ".join(facts)


def tallied(effects: Sequence[Sequence[str]]) -> list[str]:
    """Names the effects of several creatures, with a count for those that not all have."""
    counts = Counter(name for each in effects for name in dict.fromkeys(each))
    return [name if n == len(effects) else f"{n} {name.lower()}" for name, n in counts.items()]


OrderLine = OrderRow | OrderGroup


def lines_of(rows: Sequence[OrderRow], fallen: Collection[str]) -> Iterator[OrderLine]:
    """Lists the rows under their headings. Only neighbours share one, so the order stays true."""
    runs = Counter[str]()
    for (key, _), neighbours in groupby(rows, lambda row: (row.group or row.id, row.in_party)):
        run = list(neighbours)
        listed = tuple(each for each in run if each.id not in fallen)
        if listed and len(run) > 1:
            runs[key] += 1
            yield OrderGroup(f"group {key} {runs[key]}", run[0].group_name, listed, len(run))
        yield from listed
    if gone := tuple(each for each in rows if each.id in fallen):
        name = "Out of the fight" if any(each.out for each in gone) else "Fallen"
        yield OrderGroup(FALLEN, name, gone, len(gone))
        yield from gone
