"""Moves coins and items between a find, the party's stash and its characters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tablekeep_rules.building import purse
from tablekeep_rules.documents.amounts import recorded
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.diary import latest_first, new_line
from tablekeep_rules.documents.evening import Treasure
from tablekeep_rules.editing.evenings import GIFT, LOOT
from tablekeep_rules.editing.treasure_text import Find, added_up, in_a_sentence, item_text, piled
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.packs.coins import Coins, added, shares, sum_text, with_change_made
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.gear import holdings
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import in_words

# Stands for the party's stash, where a character's id could be.
STASH = ""
Holder = Campaign | Character


def reward_of(encounter: Encounter) -> Find:
    return Find(f"encounter:{encounter.copy_of or encounter.id}", encounter.rewards)


def on_the_fallen(fight: Fight, fight_id: str) -> Find:
    """Returns what the foes who fell were carrying.

    One that was never seen is not found, and one that fled or gave in keeps what it has.
    """
    seen = (c for c in fight if c.side == "foes" and not fight.is_unseen(c))
    fallen = (c for c in seen if c.down and not (c.is_out and c.hp > 0))
    carried = [getattr(each.profile.source, "treasure", "").strip() for each in fallen]
    return Find(f"bodies:{fight_id}", added_up(carried))


def held_by(holder: Holder, rulebook: Rulebook) -> Treasure:
    """Returns the stash, or what a character has left. Debts are no part of it."""
    if isinstance(holder, Campaign):
        return holder.stash
    own = purse.with_gear_money_moved(holder, rulebook.game)
    carried = holdings(Sheet.of(own, rulebook.carrying([own])))
    coins = {coin: count for coin, count in own.money.items() if count > 0}
    pile = piled(coins, (each.gear.changed(count=each.left) for each in carried))
    return pile.changed(homebrew=own.homebrew)


@dataclass
class Division:
    """Says who is to get what of a pile, while the table makes up its mind."""

    pile: Treasure
    rulebook: Rulebook
    # Whether what no one takes goes to the stash. Otherwise it stays where it is.
    clears: bool
    # The coins to split, and the ids of those who share them.
    coins: Coins = field(default_factory=dict)
    sharers: Sequence[str] = ()
    # How many of an item each is given, by the taker's id and the item's place in the pile.
    given: dict[tuple[str, int], int] = field(default_factory=dict)
    # A find as the GM worded it.
    typed: str = ""

    def left_of(self, place: int) -> Gear:
        gone = sum(count for (_, item), count in self.given.items() if item == place)
        return self.pile.items[place].changed(count=self.pile.items[place].count - gone)

    def give(self, place: int, taker: str, count: int) -> None:
        if (count := min(count, self.left_of(place).count)) > 0:
            self.given[taker, place] = self.given.get((taker, place), 0) + count

    def use(self, pile: Treasure) -> None:
        """Changes the pile, and keeps what was given of the items that are still in it."""
        earlier, given = self.pile.items, self.given
        self.pile, self.given = pile, {}
        sorts = [each.changed(count=1) for each in pile.items]
        for (taker, place), count in given.items():
            if (sort := earlier[place].changed(count=1)) in sorts:
                self.give(sorts.index(sort), taker, count)

    @property
    def portions(self) -> dict[str, Treasure]:
        """Returns what each taker gets, and raises `TablekeepError` if the pile lacks it."""
        game, items = self.rulebook.game, self.pile.items
        left = with_change_made(added(self.pile.coins, self.coins, -1), game)
        if any(count < 0 for count in left.values()):
            raise TablekeepError(f"There is only {sum_text(self.pile.coins, game)}.")
        share, odd = (
            shares(self.coins, len(self.sharers), game) if self.sharers else ({}, self.coins)
        )
        found = {}
        for taker in dict.fromkeys((*self.sharers, *(each for each, _ in self.given), STASH)):
            coins = share if taker in self.sharers else {}
            own = [items[at].changed(count=n) for (to, at), n in self.given.items() if to == taker]
            if taker == STASH and self.clears:
                coins = added(added(coins, left), odd)
                own += map(self.left_of, range(len(items)))
            found[taker] = piled(coins, own)
        return {taker: portion for taker, portion in found.items() if not portion.is_empty}


def handed_out(
    division: Division,
    campaign: Campaign,
    party: Mapping[str, Character],
    giver: Holder | None,
    keys: Iterable[str] = (),
) -> list[Holder]:
    """Returns all that changes as a pile leaves its giver or, with none, the place it was found."""
    rulebook, portions, changed = division.rulebook, division.portions, list[Holder]()
    names = {key: each.shown_name for key, each in party.items()} | {STASH: "the party stash"}
    source = "the treasure" if giver is None else names.get(giver.id, names[STASH])
    if isinstance(giver, Character):
        for taker, portion in portions.items():
            giver = _without(giver, portion, names[taker], rulebook)
        changed.append(giver)
    elif giver:
        gone = _together(portions.values())
        coins = with_change_made(added(campaign.stash.coins, gone.coins, -1), rulebook.game)
        left = piled(coins, (*campaign.stash.items, *_negative(gone.items)))
        campaign = campaign.changed(stash=_with_rules(left, campaign.stash.homebrew, rulebook))
    for taker, portion in portions.items():
        if taker == STASH:
            known = (*campaign.stash.homebrew, *division.pile.homebrew)
            stash = _with_rules(_together((campaign.stash, portion)), known, rulebook)
            campaign = campaign.changed(stash=stash)
        else:
            portion = _with_rules(portion, division.pile.homebrew, rulebook)
            changed.append(_with(party[taker], portion, source, rulebook))
    earlier = (each.text for each in latest_first(campaign.diary) if each.kind == LOOT)
    told = _told(division, names, giver, " ".join((division.typed, *earlier)))
    line = new_line(LOOT if division.clears else GIFT, " ".join(told))
    noted = tuple(dict.fromkeys((*campaign.handed_out, *keys)))
    return [*changed, campaign.changed(handed_out=noted).noting(line)]


def _together(piles: Iterable[Treasure]) -> Treasure:
    coins, items = dict[str, int](), list[Gear]()
    for each in piles:
        coins, items = added(coins, each.coins), [*items, *each.items]
    return piled(coins, items)


def _negative(items: Iterable[Gear]) -> Iterator[Gear]:
    return (each.changed(count=-each.count) for each in items)


def _with_rules(pile: Treasure, known: Sequence[dict[str, object]], rulebook: Rulebook) -> Treasure:
    """Returns the pile with whichever of these entries its items need and the table lacks."""
    if not known:
        return pile
    bearer = Character(system=rulebook.system, levels=(), gear=pile.items, homebrew=tuple(known))
    needed = packed(bearer, rulebook).homebrew
    return pile.changed(homebrew=tuple(e for e in needed if e.get("id") not in rulebook.entries))


def _with(taker: Character, portion: Treasure, source: str, rulebook: Rulebook) -> Character:
    own = [each.get("id") for each in taker.homebrew]
    new = (each for each in portion.homebrew if each.get("id") not in own)
    taker = taker.changed(homebrew=(*taker.homebrew, *new))
    rulebook = rulebook.carrying([taker])
    if portion.coins:
        taker = purse.gained(taker, portion.coins, f"from {source}", rulebook.game)
    for gear in portion.items:
        line = new_line("gear", f"Got {item_text(gear, rulebook)} from {source}")
        taker = recorded(taker, edits.with_gear(taker, gear, rulebook, exactly=True), line)
    return taker


def _without(giver: Character, gone: Treasure, taker: str, rulebook: Rulebook) -> Character:
    rulebook = rulebook.carrying([giver])
    if gone.coins:
        giver = purse.spent(giver, gone.coins, f"as a gift to {taker}", rulebook.game)
    for gear in gone.items:
        before, due, sort = giver, gear.count, gear.changed(count=1)
        # What is stowed goes before what is in use.
        for each in sorted(holdings(Sheet.of(giver, rulebook)), key=lambda e: e.gear.equipped):
            if each.gear.changed(count=1, equipped=True) == sort and (n := min(due, each.left)):
                count, due = each.count_leaving(each.left - n), due - n
                giver = edits.with_gear_changed(giver, each.gear, rulebook, count=count)
        line = new_line("gear", f"Gave {item_text(gear, rulebook)} to {taker}")
        giver = recorded(before, giver, line)
    return giver


def _told(
    division: Division, names: Mapping[str, str], giver: Holder | None, usage: str
) -> Iterator[str]:
    """Yields the sentences for the evening's record."""
    rulebook, portions = division.rulebook, division.portions
    if giver is None:
        yield f"The party found {in_a_sentence(division.pile, rulebook, usage)}."
    elif division.clears:
        yield f"The party shared out what {giver.shown_name} had carried."
    else:
        alike: dict[str, list[str]] = {}
        for taker, portion in portions.items():
            alike.setdefault(in_a_sentence(portion, rulebook, usage), []).append(names[taker])
        for things, takers in alike.items():
            things += " each" * bool(takers[1:])
            if isinstance(giver, Character):
                yield f"{giver.shown_name} gave {things} to {in_words(takers)}."
            else:
                yield f"{in_words(takers)} took {things} from the party stash."
        return
    paid = [names[taker] for taker, portion in portions.items() if portion.coins and taker != STASH]
    if paid and len(paid) < len(names.keys() - {STASH}):
        yield f"{in_words(paid)} {'shared' if paid[1:] else 'took'} the money."
    for taker, portion in portions.items():
        if portion.items and taker != STASH:
            items = in_a_sentence(portion.changed(coins={}), rulebook, usage, division.pile.items)
            yield f"{names[taker]} took {items}."
