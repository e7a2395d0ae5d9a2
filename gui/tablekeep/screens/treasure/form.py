"""The one form that hands out a find, the party's stash or a character's belongings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.treasure.takers import ItemList, Taker
from tablekeep.theme import Space, scaled
from tablekeep.widgets.tree import descendants
from tablekeep.workspace import Workspace, attendance
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.evening import Treasure
from tablekeep_rules.editing import treasure
from tablekeep_rules.editing.treasure import STASH, Division, Holder
from tablekeep_rules.editing.treasure_text import (
    Find,
    item_text,
    left_out,
    listed,
    on_one_line,
    read_treasure,
    sums_among,
)
from tablekeep_rules.engine.creature import potions
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import sum_and_reason, sum_text
from tablekeep_rules.wording import first_few

_HOW = "Drag an item to someone, or choose it and press their number."


def hand_out(
    parent: QWidget,
    workspace: Workspace,
    campaign: Campaign,
    source: Holder | Sequence[Find],
    taker: str = "",
    chosen: Gear | None = None,
) -> None:
    """Opens the form beside the window, in place of any that is open. `taker` has first pick."""
    for earlier in list(descendants(parent.window(), HandOut)):
        earlier.reject()
    if obstacle := workspace.games[campaign.system].obstacle:
        workspace.told.emit(obstacle)
        return
    form = HandOut(parent.window(), workspace, campaign, source, taker)
    form.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if chosen:
        form.choose(chosen)
    form.show()


class HandOut(w.Dialog):
    """Divides a pile, and saves nothing until all of it is settled."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        campaign: Campaign,
        source: Holder | Sequence[Find],
        taker: str,
    ) -> None:
        self._workspace, self._campaign, self._seed = workspace, campaign, new_id()
        self._giver = giver = source if isinstance(source, Campaign | Character) else None
        self._finds = () if isinstance(source, Campaign | Character) else source
        is_body = isinstance(giver, Character) and giver.state.is_dead
        self._division = Division(
            Treasure(), workspace.rulebook_for(campaign), not giver or is_body
        )
        title, self._action = "Treasure", "Hand out"
        if isinstance(giver, Character):
            title = f"{giver.shown_name}’s belongings"
            self._action = "Hand out" if is_body else "Give"
        elif giver:
            title, self._action = "Party stash", "Take"
        super().__init__(parent, title, action=self._action)
        self._typed, self._items = QLineEdit(), ItemList()
        self._count = w.NumberField("How many at a time", 1, low=1, high=MAX_NUMBER)
        self._reading, self._rest = w.caption(wrap=True), w.body(wrap=True)
        self._takers = self._make_takers(taker)
        self._lay_out()
        self._typed.textChanged.connect(self._refresh)
        self._items.currentRowChanged.connect(self._suggest_count)
        self._items.numbered.connect(self._give_by_number)
        workspace.kind_changed.connect(self._refresh)
        self._refresh()
        if giver and (is_body or not (taker or isinstance(giver, Character))):
            coins = self._division.pile.coins
            self._typed.setText(sum_text(coins, self._division.rulebook.game) if coins else "")
        (self._items if self._division.pile.items else self._typed).setFocus()

    def choose(self, gear: Gear) -> None:
        sorts = [each.changed(count=1) for each in self._division.pile.items]
        if (sort := gear.changed(count=1, equipped=True)) in sorts:
            self._items.setCurrentRow(sorts.index(sort))

    def _make_takers(self, first: str) -> dict[str, Taker]:
        giver, takers = self._giver, dict[str, Taker]()
        party = attendance.living_party(self._workspace, self._campaign)
        party = [each for each in party if not (giver and each.id == giver.id)]
        is_gift = isinstance(giver, Character) and not self._division.clears
        for each in sorted(party, key=lambda each: (each.id != first, each.state.is_absent)):
            away = each.state.is_absent
            shares = each.id == first if first or is_gift else not away
            takers[each.id] = Taker(each.shown_name, len(takers) + 1, shares=shares, is_away=away)
        if is_gift:
            takers[STASH] = Taker("Party stash", 0, shares=False)
        for key, card in takers.items():
            card.clicked.connect(partial(self._give, key))
            card.shares.toggled.connect(self._refresh)
            card.items.picked.connect(partial(self._put_back, key))
        return takers

    def _lay_out(self) -> None:
        coin = "".join(self._division.rulebook.game.coins[:1])
        self._typed.setMaxLength(MAX_NUMBER)
        self._typed.setAccessibleName("Coins to share" if self._giver else "What was found")
        example = f"12 {coin}" if self._giver else f"2d6 {coin}, " * bool(coin) + "a key, 3 torches"
        self._typed.setPlaceholderText(example)
        self._typed.setText(on_one_line(each.text for each in self._finds))
        self._typed.setCursorPosition(0)
        self._how = w.caption(_HOW, wrap=True)
        self._counting = w.panel(w.row((w.caption("How many at a time"), 1), self._count))
        self._pile = w.panel(w.column((self._items, 1), self._counting, self._how))
        people = w.ScrollPage(*self._takers.values(), gap=Space.XS, margin=0)
        w.add(
            self.body,
            w.column(w.labelled(self._typed), self._reading, gap=Space.XS),
            (w.row((self._pile, 2), (people, 3), gap=Space.M), 1),
            self._rest,
        )
        self.resize(scaled(720), scaled(520))

    def _standing(self, holder: Holder) -> Holder:
        """Returns the stash's campaign or a character as it is now, since play goes on behind."""
        now = self._workspace.get(Campaign, holder.id) or self._workspace.get(Character, holder.id)
        if now is None:
            raise TablekeepError(f"{holder.shown_name} has been deleted.")
        return self._workspace.fights.as_it_stands(now) if isinstance(now, Character) else now

    def _read(self) -> str:
        """Brings the division up to date, and returns what to say under the typed line."""
        division, typed = self._division, self._typed.text()
        rulebook, game = division.rulebook, division.rulebook.game
        party = {each.id for each in attendance.living_party(self._workspace, self._campaign)} | {
            STASH
        }
        for key in self._takers.keys() - party:
            self._takers.pop(key).hide()
        division.given = {to: count for to, count in division.given.items() if to[0] in party}
        division.sharers = [key for key, card in self._takers.items() if card.shares.isChecked()]
        if not self._giver:
            pile, rolls = read_treasure(typed, rulebook, self._seed, len(division.sharers))
            division.use(pile)
            division.coins, division.typed = pile.coins, typed
            said = [f"{', '.join(first_few(rolls, 6))}. Type over dice that you roll."] * bool(
                rolls
            )
            for name in list(sums_among(pile.items, rulebook))[:1]:
                said.append(f"“{name}” is taken as an item. For money, put a comma around the sum.")
            if rest_of_it := [f"“{each:.80}”" for each in left_out(typed, rulebook)]:
                said.append(f"Nobody gets {', '.join(first_few(rest_of_it, 4))}.")
            for each in (each for each in pile.items if not each.id):
                if advice := potions.advice_on(each.name, game):
                    said.append(f"{each.name}: {advice}")
                    break
            return " ".join([f"{sum_text(pile.coins, game)} to split."] * bool(pile.coins) + said)
        division.use(treasure.held_by(self._standing(self._giver), rulebook))
        division.coins, rest = {}, ""
        if typed.strip() and game.coins:
            division.coins, rest = sum_and_reason(typed, game)
        if rest or (typed.strip() and not game.coins):
            raise TablekeepError("Type only coins here, and choose items below.")
        if division.coins and not (division.sharers or division.clears):
            raise TablekeepError("Tick whoever gets the coins.")
        return f"There is {sum_text(division.pile.coins, game)}." * bool(game.coins)

    def _refresh(self) -> None:
        division, rulebook = self._division, self._division.rulebook
        try:
            reading, portions, fault = self._read(), division.portions, ""
        except TablekeepError as error:
            reading, portions, fault = "", {}, str(error)
        self._reading.setText(fault or reading)
        w.restyle(self._reading, tone="danger" if fault else "muted")
        self.confirm.disable_because(fault or ("" if portions else "Nothing changes hands yet."))
        left = [division.left_of(place) for place in range(len(division.pile.items))]
        self._items.show_items([(item_text(each, rulebook), each.count > 0) for each in left])
        self._pile.setVisible(bool(left))
        for key, card in self._takers.items():
            coins = portions.get(key, Treasure()).coins
            items = {
                place: item_text(left[place].changed(count=count), rulebook)
                for (taker, place), count in division.given.items()
                if taker == key
            }
            card.show_value(sum_text(coins, rulebook.game) if coins else "", items)
            card.shares.setVisible(bool(division.pile.coins))
        rest = listed(portions.get(STASH, Treasure()), rulebook) if division.clears else []
        w.show_text(self._rest, f"To the party stash: {', '.join(first_few(rest, 8))}" * bool(rest))

    def _suggest_count(self, place: int) -> None:
        """Offers a few potions one at a time, and a quiver of arrows whole."""
        items = self._division.pile.items
        count = items[place].count if 0 <= place < len(items) else 1
        self._count.show_value(count if count > max(len(self._takers), 5) else 1)
        self._counting.setVisible(count > 1)

    def _give_by_number(self, number: int) -> None:
        keys = dict(enumerate((key for key in self._takers if key != STASH), 1)) | {0: STASH}
        if keys.get(number) in self._takers:
            self._give(keys[number])

    def _give(self, taker: str) -> None:
        if self._items.currentRow() >= 0 and w.all_understood(self._counting):
            self._division.give(self._items.currentRow(), taker, self._count.value())
            self._refresh()

    def _put_back(self, taker: str, place: str) -> None:
        del self._division.given[taker, int(place)]
        self._refresh()
        self._items.setCurrentRow(int(place))
        self._items.setFocus()

    def accept(self) -> None:
        self._refresh()
        if not self.confirm.isEnabled():
            return
        try:
            changed = self._changed()
        except TablekeepError as error:
            w.refuse(self._typed, str(error))
            return
        label = "Hand out treasure" if self._division.clears else f"{self._action} things"
        if self._workspace.save(*changed, label=label):
            self._workspace.kind_changed.disconnect(self._refresh)
            self.done(w.Dialog.DialogCode.Accepted)

    def _changed(self) -> list[Holder]:
        workspace, campaign = self._workspace, self._standing(self._campaign)
        assert isinstance(campaign, Campaign)
        giver = self._giver and self._standing(self._giver)
        party = {each.id: each for each in attendance.living_party(workspace, campaign)}
        keys = [each.key for each in self._finds if each.key]
        changed = treasure.handed_out(self._division, campaign, party, giver, keys)
        # A running fight keeps a character's state of play, which must stay out of the file.
        return [
            each.changed(state=own.state) if (own := workspace.get(Character, each.id)) else each
            for each in changed
        ]
