"""The Henchmen tab: those in a character's pay, each with a wage and morale."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from random import random
from typing import Any

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.screens.builder.session import save_new
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Recycler
from tablekeep.widgets.remarks import insisted
from tablekeep.workspace import Workspace
from tablekeep_rules.building import henchmen, purse
from tablekeep_rules.documents.character import Character, Henchman
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import sum_text
from tablekeep_rules.views.gear import wage_text


class HenchmenTab(CharacterTab):
    """Lists a character's henchmen, and says whom the character serves in turn."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._new = SuggestingLine("Henchman to hire", "A name, or one of your characters")
        self._new.entered.connect(self._hire)
        self._serves, self._about = w.Banner(tone="accent"), w.caption(wrap=True)
        self._cards, self._list = Recycler[_HenchmanCard](), w.column()
        hire = w.row((self._new, 1), w.button("Hire", self._hire, icon="plus"))
        card = w.Card(self._about, hire, title="Hire a henchman", margin=Space.M)
        self._nobody = w.EmptyState(
            "party", "No henchmen yet", "Each one that you hire has a wage and morale here."
        )
        hiring = w.ScrollPage(self._serves, card, gap=Space.M, margin=0)
        self._hired = w.ScrollPage(self._list, margin=0)
        either = (self._nobody, 3), (self._hired, 3)
        self.setLayout(w.row((hiring, 2), *either, gap=Space.M, margin=Space.L))

    def _others(self) -> list[Character]:
        own, everyone = self.character, self.workspace.documents(Character)
        return [each for each in everyone if each.system == own.system and each.id != own.id]

    def refresh(self) -> None:
        own, game, others = self.character, self.sheet.game, self._others()
        self._new.suggest([each.name for each in others])
        employers = [e.shown_name for e in others if any(h.sheet == own.id for h in e.henchmen)]
        self._serves.show_value(" ".join(f"A henchman of {name}." for name in employers))
        about = f"A henchman stays in a tight spot on a morale roll of {game.morale.needs} or more."
        self._about.setText(f"{about} {purse.balance_text(own, game) * bool(game.coins)}")
        self._nobody.setVisible(not own.henchmen)
        self._hired.setVisible(bool(own.henchmen))
        make = partial(_HenchmanCard, self.workspace)
        for card, henchman in self._cards.matched(own.henchmen, self._list, make):
            card.henchman = henchman
            card.show_sheet(self.sheet)

    def _hire(self) -> None:
        self._new.setFocus()
        if name := self._new.text().strip():
            sheets = (each.id for each in self._others() if each.name.casefold() == name.casefold())
            new = Henchman(name=name, sheet=next(sheets, ""))
            self.edit(f"Hire {name}", lambda own: henchmen.hired(own, new))
            self._new.clear()


class _HenchmanCard(CharacterTab):
    henchman: Henchman

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown = ""
        self._name, self._wage = w.TextField("Henchman"), w.TextField("Wage", placeholder="None")
        self._morale = w.NumberField("Morale", low=-99, high=99)
        self._morale.setFixedWidth(scaled(80))
        self._name.committed.connect(lambda name: self._set(name=name))
        self._wage.committed.connect(self._set_wage)
        self._morale.valueChanged.connect(lambda morale: self._set(morale=morale))
        self._pay = w.button("Pay", self._pay_wage, icon="bag")
        self._check = w.button("Check morale", self._check_morale, icon="dice")
        self._open = w.button("", self._open_sheet, icon="person", kind="quiet")
        self._result, self._wage_box = w.heading(), w.panel(w.labelled(self._wage))
        card = w.Card(
            w.row((w.labelled(self._name), 2), (self._wage_box, 1), w.labelled(self._morale)),
            w.row(
                *(self._pay, self._check, self._result, w.STRETCH, self._open),
                w.icon_button("trash", "Dismiss", self._dismiss),
            ),
            margin=Space.M,
        )
        self.setLayout(w.column(card))

    def refresh(self) -> None:
        henchman, game = self.henchman, self.sheet.game
        if self._shown != henchman.id:
            self._shown = henchman.id
            self._result.clear()
            w.withdraw_refusal(self._pay)
        wage = sum_text(henchman.wage, game) if henchman.wage else ""
        self._name.show_value(henchman.name)
        # A wage that is being typed as "5" must not become "5 gp" under the player's hands.
        saved = {"wage": henchman.wage, "wage_period": henchman.wage_period}
        if not (self._wage.hasFocus() and self._typed_wage() == saved):
            self._wage.show_value(wage_text(henchman, game))
        self._morale.show_value(henchman.morale)
        self._pay.set_text(f"Pay {wage}".strip())
        self._pay.disable_because("" if wage else "Give a wage first.")
        for part in (self._pay, self._wage_box):
            part.setVisible(bool(game.coins))
        self._check.set_text(
            f"Check morale: {henchmen.morale_dice(self.sheet.who, henchman).short}"
        )
        has_sheet = self.workspace.get(Character, henchman.sheet)
        self._open.set_text("Open the sheet" if has_sheet else "Make a sheet")

    def _set(self, **terms: object) -> None:
        key = self.henchman.id
        label = f"Change {self.henchman.name}"
        self.edit(label, lambda own: henchmen.with_terms(own, key, **terms), (key, *terms))

    def _typed_wage(self) -> dict[str, Any] | None:
        with suppress(TablekeepError):
            return henchmen.wage_terms(self._wage.text(), self.sheet.game)
        return None

    def _set_wage(self, typed: str) -> None:
        try:
            terms = henchmen.wage_terms(typed, self.sheet.game)
        except TablekeepError as error:
            w.refuse(self._wage, f"Not saved. {error}")
        else:
            w.withdraw_refusal(self._wage)
            self._set(**terms)

    def _pay_wage(self) -> None:
        if not w.all_understood(self._wage_box):
            return
        debt = purse.shortfall(self.character, self.henchman.wage, self.sheet.game)
        if insisted(self._pay, debt and f"{debt} Press again to owe it."):
            pay = partial(henchmen.paid, henchman=self.henchman, game=self.sheet.game)
            self.edit(f"Pay {self.henchman.name}", pay)

    def _check_morale(self) -> None:
        w.withdraw_refusal(self._pay)
        if w.all_understood(self):
            dice = henchmen.morale_dice(self.sheet.who, self.henchman)
            total = dice.roll(random) + dice.bonus
            stays = total >= self.sheet.game.morale.needs
            result, rolls = f"{total}, {'stays' if stays else 'flees'}", self.workspace.rolls
            title = f"{self.henchman.name}’s morale"
            rolls.add(rolls.made(self.character.id, title, result, str(total)))
            self._result.setText(result)
            w.restyle(self._result, tone="good" if stays else "danger")

    def _dismiss(self) -> None:
        w.commit_edits(self)
        leave = partial(henchmen.dismissed, henchman=self.henchman)
        self.edit(f"Dismiss {self.henchman.name}", leave)

    def _open_sheet(self) -> None:
        w.commit_edits(self)
        workspace, henchman = self.workspace, self.henchman
        if workspace.get(Character, henchman.sheet):
            workspace.navigate.emit("characters", henchman.sheet)
        elif own := workspace.get(Character, self.character.id):
            new = Character(
                system=own.system,
                name=henchman.name,
                levels=(),
                player=own.player,
                house_rules=own.house_rules,
            )
            both = [new, henchmen.with_terms(own, henchman.id, sheet=new.id)]
            if save_new(workspace, both, workspace.campaign_of(own), f"Make {new.name} a sheet"):
                workspace.navigate.emit("characters", new.id)
