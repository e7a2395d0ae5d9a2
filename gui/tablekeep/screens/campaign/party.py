"""The party heads a campaign's page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.campaign.awarding import ask_for_xp
from tablekeep.screens.encounters.pickers import pick_characters
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.shell.screen import NEW, Screen
from tablekeep.theme import Space, scaled
from tablekeep.workspace import attendance
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, by_player
from tablekeep_rules.engine.creature.creature import AT_ZERO
from tablekeep_rules.engine.procedures.effects import tagged
from tablekeep_rules.views.emblems import emblem_of
from tablekeep_rules.views.lines import has_earned_a_level, xp_standing
from tablekeep_rules.views.sheet import Sheet

_MOST_CHIPS = 4


class PartyPanel(QWidget):
    """This shows a card for each member, and gives awards to the whole party at once."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._workspace = screen, screen.workspace
        self._shown: object = None
        self._groups = w.column()
        self._awards = (
            w.button("Award XP", lambda: ask_for_xp(screen), kind="quiet", icon="star"),
            w.button("Award a level", self._award_level, kind="quiet", icon="up"),
        )
        adding = w.button("Add to party", self._pick, kind="quiet", icon="plus")
        self._more = w.with_menu(w.icon_button("more", "More for the party"), self._menu)
        header = w.row(
            w.section("Party"), w.STRETCH, *self._awards, adding, self._more, gap=Space.XS
        )
        self.setLayout(w.column(header, self._groups))

    def show_value(self, campaign: Campaign) -> None:
        self._campaign = campaign
        party, fights = self._workspace.party(campaign), self._workspace.fights
        wholes = attendance.with_fusions(self._workspace, party)
        self._inside = {c.id: e.shown_name for e, own in wholes for c in own if c.id != e.id}
        # Typing its name saves the campaign often, and changes none of this.
        shown = (party, self._workspace.rulebook_for(campaign), fights.unfinished(), self._inside)
        if shown == self._shown:
            return
        self._shown = shown
        for button in self._awards:
            button.disable_because("" if party else "Add someone to the party first.")
        self._awards[1].setVisible(self._workspace.games[self._campaign.system].game.has_levels)
        self._more.setVisible(bool(party))
        self._awards[1].set_text("Promote the survivors" if self._novices() else "Award a level")
        w.clear(self._groups)
        hands = [own for own in by_player(party) if own[0].player]
        grouped = any(len(own) > 1 for own in hands)
        hands += filter(None, [[each for each in party if not each.player]])
        for hand in hands if grouped else [party]:
            if grouped:
                w.add(self._groups, w.heading(hand[0].player or "No player", tone="muted"))
            self._cards = w.FlowLayout(
                *map(self._card, hand), gap=Space.M, cell_width=scaled(168), columns=4
            )
            w.add(self._groups, w.panel(self._cards))
        if not party:
            bring_in = partial(self._screen.run_command, "import")
            self._invite("plus", "New character", "Step by step, or at random.", self._make)
            self._invite("import", "Import characters", "From your players’ files.", bring_in)

    def _card(self, member: Character) -> w.OptionCard:
        running = self._workspace.fights.holding(member.id)
        if running:
            sheet = Sheet(running.fight, running.fight[member.id])
        else:
            sheet = Sheet.of(member, self._workspace.rulebook_for(self._campaign))
        name = member.shown_name
        face = w.Avatar(
            name,
            portrait_bytes(member.portrait),
            tone=sheet.tone,
            icon=emblem_of(sheet.who),
            side=28,
        )
        about = w.elided(sheet.headline, tone="muted", small=True)
        card = w.OptionCard(name, w.row(face, (w.heading(name), 1), gap=6), about, gap=Space.S)
        for pool in sheet.pools:
            if pool.maximum:
                tone = "" if pool is sheet.pools[0] else "accent"
                bar = w.PoolBar(f"{name}: {pool.name}", pool.current, pool.maximum, tone=tone)
                w.add(card.body, w.row(w.caption(pool.name), bar))
        chips = [w.Chip(f"{member.xp:,} XP")]
        if has_earned_a_level(member, sheet.game):
            chips.append(w.Chip(xp_standing(member, sheet.game), "good"))
        if running:
            chips.append(w.Chip("In a fight", "warn", tip=running.file.name))
        if fusion := self._inside.get(member.id):
            chips.append(w.Chip(f"Part of {fusion[:16]}", "accent", tip=fusion))
        if problems := sheet.problems:
            more = f" There is more to settle on {name}’s sheet." * (len(problems) > 1)
            unsettled = w.caption(problems[0] + more, tone="warn", wrap=True)
            unsettled.setToolTip(w.tooltip("\n".join(problems)))
            w.add(card.body, unsettled)
        grave = tagged(sheet.who, AT_ZERO)
        for each in sorted(sheet.effects, key=lambda e: e.effect not in grave)[:_MOST_CHIPS]:
            tone = "danger" if each.effect in grave else "warn"
            chips.append(w.Chip(each.name, tone, tip=each.ends))
        w.add(card.body, w.STRETCH, w.FlowLayout(*chips, gap=Space.XS))
        card.clicked.connect(partial(self._workspace.navigate.emit, "characters", member.id))
        return card

    def _invite(self, icon: str, title: str, advice: str, act: Callable[[], object]) -> None:
        words = w.column(w.heading(title), w.caption(advice, wrap=True), gap=0)
        card = w.OptionCard(title, w.row(w.Avatar(icon=icon), (words, 1)))
        card.clicked.connect(act)
        self._cards.addWidget(card)

    def _make(self) -> None:
        self._workspace.navigate.emit("characters", NEW)

    def _pick(self) -> None:
        campaign = self._campaign
        offered = [
            each
            for each in self._workspace.documents(Character)
            if each.system == campaign.system and each.id not in campaign.party
        ]
        if not offered:
            self._make()
            return
        picker = pick_characters(self._screen, "Who joins the party?", "Add", offered, self._add)
        new = w.button("New character", picker.reject, kind="quiet", icon="plus")
        new.clicked.connect(self._make)
        picker.footer.insertWidget(0, new)

    def _add(self, joining: list[Character]) -> None:
        party = (*self._campaign.party, *(each.id for each in joining))
        self._workspace.save(self._campaign.changed(party=party), label="Add to the party")

    def _menu(self) -> w.MenuItems:
        yield from attendance.comings_and_goings(self._workspace, self._campaign)
        for member in self._workspace.party(self._campaign):
            yield f"Take {member.shown_name} out of the party", partial(self._drop, member)

    def _drop(self, member: Character) -> None:
        party = tuple(each for each in self._campaign.party if each != member.id)
        self._workspace.save(self._campaign.changed(party=party), label="Remove from the party")
        self._screen.undo_offered.emit(f"{member.name} has left the party.")

    def _novices(self) -> list[Character]:
        return [each for each in self._workspace.party(self._campaign) if not each.level]

    def _award_level(self) -> None:
        from tablekeep.screens.campaign.promotion import ask_to_promote
        from tablekeep_rules.building import with_level_added

        if novices := self._novices():
            ask_to_promote(self, self._workspace, novices)
            return
        rulebook = self._workspace.rulebook_for(self._campaign)
        risen = [with_level_added(each, rulebook) for each in self._workspace.party(self._campaign)]
        if self._workspace.save(*risen, label="Award a level"):
            self._screen.undo_offered.emit("Everyone gains a level. Open a sheet for its choices.")
