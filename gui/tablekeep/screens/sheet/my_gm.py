"""The My GM tab: what the GM has allowed this character, and the table's house rules."""

from __future__ import annotations

from functools import partial

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.screens.homebrew.house_rules import HouseRulesPanel
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.building import allowances
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import Entry, spoken

_ADVICE = "Anything named here is free: it takes no pick, points or money, and needs nothing first."
_OWN = (
    "The rules have none of this name, so it is added as words. A description can follow a colon."
)


class MyGmTab(CharacterTab):
    """Grants entries, lists waived warnings, and sets the house rules that the sheet follows."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._offered: dict[str, Entry] = {}
        self._listed: object = None
        self._new = SuggestingLine("What the GM allows", "Ability, item, or something of your own")
        self._new.entered.connect(self._grant)
        self._new.textChanged.connect(self._preview)
        self._reading, self._list = w.caption(_ADVICE, wrap=True), w.column(gap=Space.XS)
        self._rules = HouseRulesPanel(workspace)
        line = w.row((self._new, 1), w.button("Grant", self._grant, icon="plus"))
        card = w.Card(self._reading, line, self._list, title="My GM allows", margin=Space.M)
        rules = w.column(w.section("House rules"), (self._rules, 1))
        allowed = w.ScrollPage(card, margin=0)
        self.setLayout(w.row((allowed, 2), (rules, 3), gap=Space.M, margin=Space.L))

    def refresh(self) -> None:
        own, rulebook = self.character, self.rulebook
        self._rules.follow(own.id)
        if self._listed == (listed := (own.granted, own.allowed, rulebook)):
            return
        self._listed, names = listed, dict[str, Entry]()
        for each in allowances.grantable(rulebook):
            names[f"{each.name} ({spoken(each.kind)})" if each.name in names else each.name] = each
        self._offered = {name.casefold(): entry for name, entry in names.items()}
        self._new.suggest(sorted(names))
        w.clear(self._list)
        lines = [(each, rulebook.name_of(each)) for each in own.granted]
        for what, text in lines + [(each, f"Waived: {each}") for each in own.allowed]:
            undo = w.icon_button("close", f"Take back {text}", partial(self._withdraw, what))
            w.add(self._list, w.panel(w.row((w.body(text, wrap=True), 1), undo)))

    def _typed(self) -> Entry | None:
        return self._offered.get(self._new.text().strip().casefold())

    def _preview(self) -> None:
        w.withdraw_refusal(self._new)
        unlisted = _OWN if self._new.text().strip() else _ADVICE
        self._reading.setText(entry.text if (entry := self._typed()) else unlisted)

    def _grant(self) -> None:
        self._new.setFocus()
        if not (entry := self._typed()):
            self._grant_own(self._new.text())
        elif entry.kind != "item" and not entry.repeats and self.sheet.who.has(entry.id):
            w.refuse(self._new, f"{self.character.shown_name} already has {entry.name}.")
        else:
            grant = partial(allowances.with_grant, entry=entry, rulebook=self.rulebook)
            self.edit(f"Grant {entry.name}", grant)
            self._new.clear()
            self._reading.setText(f"{entry.name} is on the sheet.")

    def _grant_own(self, line: str) -> None:
        name = line.partition(":")[0].strip()
        try:
            self.edit(f"Grant {name}", partial(allowances.with_own_ability, line=line))
        except TablekeepError as error:
            w.refuse(self._new, str(error))
        else:
            self._new.clear()
            self._reading.setText(f"{name} is on the sheet.")

    def _withdraw(self, what: str) -> None:
        self._new.setFocus()
        self.edit("Take back", partial(allowances.withdrawn, what=what, rulebook=self.rulebook))
