"""A campaign's dead are listed with how they died, and can be brought back."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import Screen
from tablekeep.theme import Space
from tablekeep.widgets.pool import WidgetPool
from tablekeep.workspace.stages import Downtime
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, Epitaph, buried
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine.fight.death import bring_back, died_within_the_hour, last_chances
from tablekeep_rules.views.sheet import headline
from tablekeep_rules.wording import dotted

if TYPE_CHECKING:
    from tablekeep.play import DraftPanel


class Graveyard(w.ScrollPage):
    """This page has a card for each of the dead, in the order in which they fell."""

    def __init__(self, screen: Screen) -> None:
        self._screen, self._advice = screen, w.muted(wrap=True)
        self._print = w.button("Print the graveyard", self._open_printing, icon="print")
        self._graves = WidgetPool(lambda: _Grave(screen, self._asking), w.column())
        header = w.row((self._advice, 1), self._print)
        super().__init__(header, self._graves, gap=Space.M, margin=0)
        self.body.setContentsMargins(0, Space.M, 0, 0)

    @cached_property
    def _asking(self) -> DraftPanel:
        """The panel is slow to load, so it waits for the first grave."""
        from tablekeep.play import DraftPanel

        self.body.insertWidget(1, panel := DraftPanel())
        return panel

    def show_value(self, campaign: Campaign) -> None:
        self._campaign, dead = campaign, buried(self._screen.workspace.members(campaign))
        self._advice.setText(
            "The dead join no fight, take no rest and earn no XP."
            if dead
            else "No one has died yet. Those who do are listed here once their fight is over."
        )
        self._print.disable_because("" if dead else "No one has died yet.")
        for grave, character in self._graves.paired_with(dead):
            grave.show_value(character, campaign)

    def _open_printing(self) -> None:
        from tablekeep.printing.dialog import open_printing

        w.commit_edits(self)
        open_printing(self._screen.workspace, self.window(), [self._campaign], "graveyard")


class _Grave(w.Card):
    """This card shows one of the dead, and edits the epitaph."""

    def __init__(self, screen: Screen, asking: DraftPanel) -> None:
        self._workspace, self._asking, self._id = screen.workspace, asking, ""
        self._name, self._about = w.heading(), w.elided(tone="muted", small=True)
        self._cause, self._fight = w.TextField("Killed by"), w.TextField("In the fight")
        self._day = w.NumberField("On day", 1, low=1, high=999_999)
        self._back = w.button("Bring back", self._bring_back, kind="quiet", icon="heart")
        self._share = w.icon_button("bag", "Hand out their belongings", self._share_out)
        tip = "Opens the fight, where this is still on offer"
        self._try = w.button("", self._open_the_fight, icon="dice", tip=tip)
        self._chance, self._fight_id = w.panel(w.row(w.STRETCH, self._try)), ""
        who: QWidget = w.panel(w.column(self._name, self._about, gap=0))
        fields = ((w.labelled(self._cause), 3), (w.labelled(self._fight), 2), w.labelled(self._day))
        super().__init__(
            w.row(w.Avatar(icon="skull"), (who, 3), *fields, self._share, self._back),
            self._chance,
            margin=Space.S,
        )
        self._cause.committed.connect(partial(self._edit, "cause"))
        self._fight.committed.connect(partial(self._edit, "fight"))
        self._day.valueChanged.connect(partial(self._edit, "day"))

    def show_value(self, character: Character, campaign: Campaign) -> None:
        if character.id != self._id:
            w.commit_edits(self)
        # With no id, filling the fields in saves nothing.
        self._id, epitaph = "", character.epitaph or Epitaph()
        about = headline(character, self._workspace.rulebook_for(character))
        self._name.setText(character.shown_name)
        self._about.setText(dotted(character.player, about))
        self._back.setAccessibleName(f"Bring {character.shown_name} back")
        self._share.setAccessibleName(f"Hand out {character.shown_name}’s belongings")
        self._cause.show_value(epitaph.cause)
        self._fight.show_value(epitaph.fight)
        self._day.setValue(epitaph.day)
        self._id = character.id
        self._offer_a_last_chance(character, campaign)

    def _offer_a_last_chance(self, dead: Character, campaign: Campaign) -> None:
        """Leads to the fight that killed them, since that pays its XP to whoever lives."""
        workspace, self._fight_id = self._workspace, ""
        is_recent = died_within_the_hour(dead, campaign.hours_passed)
        if is_recent and (uses := last_chances(fight := Downtime(workspace, [dead]).fight)):
            self._try.set_text(uses[0].label(fight))
            self._fight_id = next(
                (
                    file.id
                    for file in workspace.documents(SavedFight)
                    if file.ended
                    and any(c.id == dead.id and c.state.is_dead for c in file.combatants)
                ),
                "",
            )
        self._chance.setVisible(bool(self._fight_id))

    def _open_the_fight(self) -> None:
        self._workspace.navigate.emit("fight", self._fight_id)

    def _edit(self, field: str, value: str | int) -> None:
        if own := self._workspace.get(Character, self._id):
            edited = own.changed(epitaph=(own.epitaph or Epitaph()).changed(**{field: value}))
            self._workspace.save(edited, label="Edit the epitaph", merge_key=(own.id, field))

    def _share_out(self) -> None:
        from tablekeep.screens.treasure.form import hand_out

        own, campaign = self._workspace.get(Character, self._id), self._workspace.campaign
        if own and campaign:
            hand_out(self, self._workspace, campaign, own)

    def _bring_back(self) -> None:
        w.commit_edits(self)
        if own := self._workspace.get(Character, self._id):
            stage = self._workspace.fights.holding(own.id) or Downtime(self._workspace, [own])
            self._asking.perform(stage, bring_back(stage.fight[own.id]))
