"""The Gear tab: what is carried, and the purse."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.screens.sheet.gear_table import ABOUT, COUNT, ITEM, GearModel
from tablekeep.screens.sheet.money import MoneyCard
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.widgets.remarks import insisted
from tablekeep.workspace import Workspace
from tablekeep_rules.building import purse
from tablekeep_rules.dice.typed_number import read_dice
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.gear_names import is_weapon
from tablekeep_rules.engine.creature.written_gear import written_gear
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import sum_text
from tablekeep_rules.views.gear import (
    MOST_CARRIED,
    Holding,
    doubts_about,
    holdings,
    line_as_read,
    names_to_offer,
    places_in,
)
from tablekeep_rules.views.lines import Doing

_EXAMPLES = (
    "Enter adds what you found: 3 torches, Spear +1, Healing potion 2d4. "
    "To pay, name a price: Rope for 2."
)
_RANGES = (("", "As it is"), ("melee", "Melee"), ("ranged", "Ranged"), ("magic", "Magic"))
_HANDS = (("", "As it is"), ("one-handed", "One hand"), ("two-handed", "Two hands"))


class GearTab(CharacterTab):
    """Lists a character's gear, beside its money and a form for the chosen item."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editing: Holding | None = None
        self._who = ""
        self._model = GearModel(self)
        self._model.equip_requested.connect(self._equip)
        self._model.count_requested.connect(self._count)
        self._table = self._build_table()
        self._new = SuggestingLine("Item to add", "Add an item from the rules, or make one up")
        self._new.entered.connect(self._add)
        self._reading = w.caption(wrap=True)
        self._new.textChanged.connect(self._preview)
        self._editor = self._build_editor()
        self._buy = w.button(
            "", partial(self._add, free=False), icon="bag", tip="Or begin with buy"
        )
        waive = partial(self._add, free=True)
        self._free = w.button("Add", waive, icon="plus", tip="It was found, given, or is free.")
        self._money = MoneyCard(workspace)
        give = w.button(
            "Give…", partial(self._hand_over, gives=True), tip="To another, or the stash"
        )
        take = w.button("Take from the stash…", partial(self._hand_over, gives=False))
        self._sharing = w.panel(w.row((give, 1), (take, 2)))
        side = w.ScrollPage(self._money, self._sharing, self._editor, gap=Space.M, margin=0)
        side.setFixedWidth(scaled(310))
        # The suggestions open below the line, and would cover a reading there.
        carried = w.column(
            self._reading, w.row((self._new, 1), self._free, self._buy), (self._table, 1)
        )
        self._preview("")
        self.setLayout(w.row((carried, 1), side, gap=Space.M, margin=Space.L))

    def _build_table(self) -> QTableView:
        table = QTableView()
        table.setAccessibleName("Gear")
        table.setModel(self._model)
        table.setItemDelegateForColumn(COUNT, w.NumberCell("Count", table, high=MOST_CARRIED))
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(scaled(36))
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.resizeSection(ITEM, scaled(200))
        header.resizeSection(COUNT, scaled(70))
        header.setSectionResizeMode(ABOUT, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().currentRowChanged.connect(self._pick)
        w.on_delete_key(table, self._remove)
        return table

    def _build_editor(self) -> w.Card:
        self._name, self._note = w.TextField("Item name"), w.TextField("Note")
        self._left = w.NumberField("Count", high=MOST_CARRIED)
        self._damage = w.TextField("Damage", placeholder="As it is")
        self._bonus = w.NumberField("Weapon bonus", low=-99, high=99)
        self._armor = w.NumberField("Armour", low=-99, high=99)
        self._range = w.DropDown("Attacks as", _RANGES)
        self._hands = w.DropDown("Held in", _HANDS)
        self._hands.chosen.connect(self._set_hands)
        self._hands_box = w.panel(w.labelled(self._hands))
        self._place = w.DropDown[str]("Worn on")
        self._place.chosen.connect(partial(self._set, "place"))
        self._name.committed.connect(self._rename)
        self._note.committed.connect(partial(self._set, "note"))
        self._left.valueChanged.connect(lambda left: self._count(self._editing, left))
        self._damage.committed.connect(self._set_damage)
        self._bonus.valueChanged.connect(partial(self._set, "bonus"))
        self._armor.valueChanged.connect(partial(self._set, "armor"))
        self._range.chosen.connect(self._set_range)
        self._armor_box = w.panel(w.labelled(self._armor))
        card = w.Card(
            w.row((w.labelled(self._name, "Name"), 2), (w.labelled(self._left), 1)),
            w.row((w.labelled(self._damage), 1), (w.labelled(self._range), 1)),
            w.row((w.labelled(self._bonus), 1), (self._armor_box, 1)),
            w.row((w.labelled(self._place), 1), (self._hands_box, 1)),
            w.labelled(self._note),
            title="This item",
            margin=Space.M,
        )
        self._use = w.button("", self._use_one, kind="chip")
        card.header.addWidget(self._use)
        card.header.addWidget(w.icon_button("trash", "Remove item", self._remove))
        return card

    def refresh(self) -> None:
        if self._who != self.character.id:
            self._who = self.character.id
            self._new.clear()
        earlier = [each.gear for each in self._model.holdings]
        names = [each.entry.name for each in self._model.holdings]
        row, column = self._table.currentIndex().row(), self._table.currentIndex().column()
        chosen = earlier[row] if row >= 0 else None
        self._editing = None
        self._model.show_holdings(holdings(self.sheet))
        widest = min(self._table.sizeHintForColumn(ITEM) + Space.M, scaled(300))
        self._table.setColumnWidth(ITEM, max(widest, scaled(200)))
        self._new.suggest(names_to_offer(self.sheet))
        now = [each.gear for each in self._model.holdings]
        fresh = [nth for nth, gear in enumerate(now) if gear not in earlier]
        # The selection stays with its item, unless another has just been added.
        if chosen and names == [each.entry.name for each in self._model.holdings]:
            # Wearing one thing can take off another, so several may change while no row moves.
            row = now.index(chosen) if chosen in now and chosen != now[row] else row
        elif len(fresh) == 1 and (len(now) > len(earlier) or chosen not in now):
            row = fresh[0]
        elif chosen not in now[row : row + 1]:
            row = now.index(chosen) if chosen in now else 0
        self._table.setCurrentIndex(self._model.index(row, max(column, ITEM)))
        self._show_item()
        self._money.show_sheet(self.sheet)
        self._preview(self._new.text())
        self._armor_box.setVisible(bool(self.sheet.game.armor))
        self._sharing.setVisible(bool(self.workspace.campaign_of(self.character)))

    def _hand_over(self, *, gives: bool) -> None:
        from tablekeep.screens.treasure.form import hand_out

        w.commit_edits(self)
        own = self.character
        if campaign := self.workspace.campaign_of(own):
            chosen = self._editing.gear if gives and self._editing else None
            hand_out(self, self.workspace, campaign, own if gives else campaign, own.id, chosen)

    def _pick(self) -> None:
        if self._editing:
            w.commit_edits(self._editor)
        self._show_item()

    def _show_item(self) -> None:
        index = self._table.currentIndex()
        holding = self._editing = self._model.holdings[index.row()] if index.isValid() else None
        self._editor.setVisible(holding is not None)
        if holding:
            gear = holding.gear
            self._name.show_value(holding.entry.name)
            action = self.sheet.who.active_rules.actions.get(holding.entry.id)
            self._use.setVisible(bool(action and action.rule.per == "supply"))
            self._use.set_text("Drink" if "potion" in holding.entry.tags else "Use")
            self._use.disable_because("" if holding.left else "None is left.")
            self._left.show_value(holding.left)
            self._damage.show_value(gear.damage or "")
            w.withdraw_refusal(self._damage)
            self._bonus.show_value(gear.bonus)
            self._armor.show_value(gear.armor)
            self._range.show_value(next((tag for tag, _ in _RANGES if tag in gear.tags), ""))
            self._hands.show_value(next((tag for tag, _ in _HANDS if tag in gear.tags), ""))
            self._hands_box.setVisible(is_weapon(holding.entry))
            self._note.show_value(gear.note)
            self._place.set_options(places_in(self.rulebook, holding).items())
            self._place.show_value(gear.place)

    def _use_one(self) -> None:
        w.commit_edits(self._editor)
        if self._editing:
            self.asked.emit(Doing("action", self._editing.entry.id))

    def _preview(self, line: str) -> None:
        reading, cost, debt, game = _EXAMPLES, "", "", self.sheet.game if line.strip() else None
        w.withdraw_refusal(self._new)
        try:
            if game:
                name, price, is_bought = purse.priced(line, self.rulebook)
                reading = line_as_read(name, self.rulebook)
                if price:
                    cost = sum_text(price, game)
                    debt = purse.shortfall(self.character, price, game)
                    reading += " Enter buys it." if is_bought else " Enter adds it as found."
                    reading += f" You cannot afford it. {debt}" * bool(debt)
        except TablekeepError as error:
            reading = str(error)
        self._reading.setText(reading)
        w.restyle(self._reading, tone="warn" if debt else "muted")
        self._free.set_text("Add as found" if cost else "Add")
        self._free.setAccessibleName("Add as found" if cost else "Add item")
        self._buy.set_text(f"Buy for {cost}")
        self._buy.setVisible(bool(cost))

    def _add(self, *, free: bool | None = None) -> None:
        """Adds the typed gear. Unless a button has said, the line says whether it is paid for."""
        self._new.setFocus()
        if not (line := self._new.text().strip()):
            return
        try:
            name, price, is_bought = purse.priced(line, self.rulebook)
            doubts = doubts_about(name, self.sheet)
        except TablekeepError as error:
            w.refuse(self._new, str(error))
            return
        free = not is_bought if free is None else free
        short = "" if free else purse.shortfall(self.character, price, self.sheet.game)
        doubt = " ".join(filter(None, (*doubts, short)))
        if insisted(self._new, doubt and f"{doubt} Press again to go ahead."):
            get = partial(purse.acquired, line=line, rulebook=self.rulebook, free=free)
            self.edit(f"Add {name}", get)
            self._new.clear()
            if written_gear(name, self.rulebook):
                self._reading.setText(line_as_read(name, self.rulebook))

    def _change(self, label: str, gear: Gear, merges: object = None, **changes: Any) -> None:
        change = partial(edits.with_gear_changed, gear=gear, rulebook=self.rulebook, **changes)
        self.edit(label, change, merges and (merges, self._table.currentIndex().row()))

    def _equip(self, holding: Holding, equipped: bool) -> None:
        label = f"{'Equip' if equipped else 'Stow'} {holding.entry.name}"
        self._change(label, holding.gear, equipped=equipped)

    def _count(self, holding: Holding | None, left: int) -> None:
        if holding and left != holding.left:
            count = holding.count_leaving(left)
            self._change(f"Count {holding.entry.name}", holding.gear, count=count)

    def _remove(self) -> None:
        w.commit_edits(self._editor)
        if holding := self._editing:
            self._change(f"Remove {holding.entry.name}", holding.gear, count=0)
            self._reading.setText(f"{holding.entry.name} is removed. Undo brings it back.")

    def _set(self, field: str, value: object) -> None:
        if holding := self._editing:
            self._change(f"Change {holding.entry.name}", holding.gear, field, **{field: value})

    def _rename(self, name: str) -> None:
        if name.strip():
            self._set("name", name)
        else:
            w.refuse(self._name, "An item needs a name.")

    def _set_damage(self, typed: str) -> None:
        """Saves an item's damage, or marks it if the dice are only half typed."""
        try:
            read_dice(typed.strip() or "0")
        except TablekeepError as error:
            w.refuse(self._damage, f"Not saved. {error}")
        else:
            w.withdraw_refusal(self._damage)
            self._set("damage", typed.strip() or None)

    def _set_hands(self, hands: str) -> None:
        if self._editing:
            self._set("tags", edits.with_hands(self._editing.gear, hands))

    def _set_range(self, attack_range: str) -> None:
        if self._editing:
            self._set("tags", edits.with_range(self._editing.gear, attack_range))
