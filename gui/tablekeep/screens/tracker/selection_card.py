"""The selection card is about whoever is selected in the order."""

from tablekeep import widgets as w
from tablekeep.play.quote_line import QuotedRolls
from tablekeep.play.typed_lines import EffectLine
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.screens.sheet.stat_block import StatBlock
from tablekeep.screens.tracker.command_runner import Perform
from tablekeep.screens.tracker.roster_menu import RosterMenu
from tablekeep.theme import Space, scaled
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.effects import name_of
from tablekeep_rules.views.emblems import emblem_of, portrait_of, tone_of
from tablekeep_rules.views.order_groups import tallied
from tablekeep_rules.views.quoted import stat_block_quotes
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.status import what_it_does


class SelectionCard(w.Card):
    """This card adds a condition to the selected, and shows their stat block and GM's note."""

    def __init__(self, running: RunningFight, perform: Perform, menu: RosterMenu) -> None:
        self._running, self._perform = running, perform
        self.ids: tuple[str, ...] = ()
        self._shown: list[Combatant] = []
        self._name, self._headline = w.heading(wrap=True), w.caption(wrap=True)
        for label in (self._name, self._headline):
            label.setMinimumWidth(scaled(60))
        self._avatar = w.Avatar(side=36)
        self.more = w.icon_button("more", "More for the selection")
        self.more.setMenu(menu)
        effect = EffectLine(lambda: running.fight.rulebook, compact=True)
        self.condition = effect.line
        self._only_a_label = w.caption(wrap=True)
        self.note = w.TextField("GM note", placeholder="Note, for the GM’s eyes only")
        self.stat_block = StatBlock(heading=False, in_a_fight=True)
        self.act = w.button("Act", icon="bolt", tip="Attack or use an ability out of turn (A)")
        self.check = w.button("Check…", icon="dice", tip="A check or save for each selected (K)")
        self._merge = w.button(f"{menu.merging.verb}…", menu.merge, icon=menu.merging.icon)
        self._menu, self._quoted = menu, QuotedRolls(wrap=True)
        self._doing = w.panel(w.row((self.act, 1), (self.check, 1), (self._merge, 1)))
        super().__init__(
            w.row(self._avatar, (w.column(self._name, self._headline, gap=0), 1), self.more),
            effect,
            self._only_a_label,
            self._doing,
            self._quoted,
            self.stat_block,
            self.note,
            margin=Space.M,
        )
        self.check.setAccessibleName("Check for the selected")
        w.focus_by_tab_only(self.more, self.act, self.check, self._merge)
        self._only_a_label.hide()
        effect.line.textEdited.connect(self._only_a_label.hide)
        effect.named.connect(self._add_effect)
        self.note.committed.connect(self._keep_note)

    def show_for(self, fight: Fight, ids: tuple[str, ...], actor: str) -> None:
        if ids != self.ids:
            self._only_a_label.hide()
        self.ids, ended = ids, self._running.fight.ended
        self.setVisible(bool(ids))
        if not ids:
            return
        who = fight[ids[-1]]
        source, several = who.profile.source, len(ids) > 1
        # Copies of one foe are shown with the stat block of the last.
        alike = all(fight[each].profile.source.id == source.id for each in ids)
        self._name.setText(f"{source.name} ×{len(ids)}" if several and alike else names(fight, ids))
        tone = tone_of(who) or ("accent" if who.side == "party" else "danger")
        portrait = b"" if several else portrait_bytes(portrait_of(who))
        emblem = "emblem:account-group" if several else emblem_of(who)
        self._avatar.show_value(self._name.text(), portrait, tone, emblem)
        self._doing.setVisible(bool(actor) and ids != (actor,))
        self.act.setVisible(len(ids) == 1)
        self._merge.setVisible(self._menu.can_merge)
        self.more.setVisible(not ended)
        for alone in (self._headline, self.stat_block):
            alone.setVisible(alike and not who.is_hazard)
        self.note.setVisible(len(ids) == 1 and not ended)
        self.note.show_value(who.note)
        everyone = [fight[each] for each in ids]
        # A hazard's rolls are for the selected, so they stay at hand while victims are picked.
        hazards = [e for e in fight if e.is_hazard and e is not who and ids != (actor,)]
        if [*everyone, *hazards] != self._shown:
            self._shown = [*everyone, *hazards]
            # The stat block stands for them all, so it has only the effects that all share.
            had = [[name_of(each, effect) for effect in each.effects] for each in everyone]
            shared = tuple(e for e in who.effects if all(name_of(who, e) in each for each in had))
            if shared != who.effects:
                who = who.clone()
                who.effects = shared
            sheet, some = Sheet(fight, who), [e for e in tallied(had) if e not in had[-1]]
            self._headline.setText(" · ".join((sheet.headline, *some)))
            self.stat_block.show_sheet(sheet)
            quotes = [quote for each in (*hazards, who) for quote in stat_block_quotes(each)]
            self._quoted.show_value(quotes, fight)

    def _add_effect(self, effect: Effect) -> None:
        """Gives the effect to the selected, who may have gone while it was being typed."""
        if self.ids:
            self._perform(commands.AddEffect(self.ids, effect))
            notice = what_it_does(effect, self._running.fight.rulebook)
            w.show_text(self._only_a_label, notice * effect.is_a_reminder)

    def _keep_note(self, note: str) -> None:
        """Saves the note. Unbroken typing stays a single step to undo."""
        running = self._running
        who = running.fight.combatants.get(self.ids[-1]) if self.ids else None
        if who is None or note == who.note or running.fight.ended:
            return
        edit, last = commands.Edit(who.id, note=note), running.history.last_draft()
        if last and last.command == commands.Edit(who.id, note=who.note):
            running.commit(Draft(last.before, edit), replacing=True)
        else:
            running.commit(Draft(running.fight, edit))
