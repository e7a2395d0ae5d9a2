"""The action panel offers one combatant's attacks, riders, abilities and checks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from tablekeep import widgets as w
from tablekeep.play.asking import AmountBox
from tablekeep.play.draft_panel import DraftPanel
from tablekeep.play.result_card import ResultCard
from tablekeep.play.targets import TargetPicker
from tablekeep.theme import Space
from tablekeep.widgets.pool import Option, OptionButtons, WidgetPool
from tablekeep.workspace.stages import Stage
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.options import ActionOption, AttackOption
from tablekeep_rules.views.draft_summary import still_true
from tablekeep_rules.views.own_names import rule_name_of
from tablekeep_rules.views.turn import Intent, Turn, usual_intent
from tablekeep_rules.wording import capitalised, dotted

_MORE, _CHECKS, _ATTACK = "+more", "+checks", "+attack "


class ActionPanel(QWidget):
    """This panel chooses an action and asks for its dice. Call `show_for` after every change."""

    committed = Signal(object)
    # The ids of the targets in mind.
    aimed = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.turn: Turn | None = None
        self.draft_panel = DraftPanel(can_cancel=False)
        # Each combatant's last weapon and targets.
        self._weapons: dict[str, str] = {}
        self._aims: dict[str, tuple[str, ...]] = {}
        # Whom each combatant's areas last caught, by its id and the attack's key.
        self._caught: dict[tuple[str, str], tuple[str, ...]] = {}
        # Friends who are selected, for an ability that is chosen next.
        self._friends: tuple[str, ...] = ()
        # All who are selected, for an area that is chosen next.
        self._selected: tuple[str, ...] = ()
        self._riders_shown: list[str] = []
        # The turn and the one-offs that the odds on show were worked out for.
        self._odds_of: object = None
        self._choices = OptionButtons()
        self._riders = OptionButtons("chip")
        self._variables = WidgetPool(lambda: AmountBox(self._set_variable))
        self._targets, self._last = TargetPicker(), ResultCard()
        self._about, self._odds = w.caption(wrap=True), w.caption(tone="", wrap=True)
        self._warning = w.body(tone="warn", wrap=True)
        self._checks = w.Menu(self)
        self._declared = w.caption(wrap=True)
        choosing = (self._choices, self._about, self._riders, self._declared, self._variables)
        self.draft_panel.redrawn.connect(self._show_odds)
        self._aim = w.row(self._targets, (self._odds, 1))
        aiming = (self._aim, self._warning, self.draft_panel, self._last)
        self.setLayout(w.column(*choosing, *aiming, gap=Space.XS + 2))

        self._choices.picked.connect(self._choose)
        self._riders.picked.connect(self._toggle_rider)
        self._targets.chosen.connect(self.aim_at)
        self.draft_panel.committed.connect(self._follow_commit)

    def show_after(self, last: Draft | None, stage: Stage, combatant_id: str) -> None:
        """Shows a combatant's options with the latest result, and never draws the one before."""
        self.draft_panel.last = last
        self.show_for(stage, combatant_id)
        self.tell(last)

    def show_for(self, stage: Stage, combatant_id: str) -> None:
        """Shows a combatant's options, keeping what was typed if their action still stands."""
        turn, self._stage = self.turn, stage
        same = turn is not None and turn.who.id == combatant_id
        if turn and same and turn.fight is stage.fight:
            return
        if not same:
            self._friends = self._selected = ()
        if (last := self.draft_panel.last) and not still_true(last, stage.fight):
            self.draft_panel.last = None
        who = stage.fight[combatant_id]
        if turn and same and self.draft_panel.draft and turn.goes_on_in(stage.fight):
            self._show(Turn(stage.fight, who, turn.intent), keep_answers=True)
            return
        if turn and not self.draft_panel.draft:
            self._remember(turn)
        weapon = self._weapons.get(who.id, "")
        aims = self._caught.get((who.id, weapon)) or self._aims.get(who.id, ())
        self._show(Turn(stage.fight, who, usual_intent(stage.fight, who, weapon, aims)))

    def clear(self) -> None:
        self.turn = None
        self.aimed.emit([])
        self.draft_panel.clear()

    def tell(self, draft: Draft | None) -> None:
        """Shows the result of a committed draft until the next one has a result of its own."""
        self.draft_panel.show_last(draft)
        self._show_last()

    @property
    def card(self) -> ResultCard:
        """Returns the card that is on show."""
        return self.draft_panel.outcome if self.draft_panel.draft else self._last

    def _show_last(self) -> None:
        last = None if self.draft_panel.draft else self.draft_panel.last
        someone_elses = getattr(last and last.command, "actor", "") != (
            self.turn and self.turn.who.id
        )
        self._last.show_value(last, is_past=someone_elses)

    def choose_attack(self, weapon: str) -> None:
        if self.turn:
            intent = self.turn.intent
            riders = intent.riders if intent.kind == "attack" else ()
            is_area = any(each.key == weapon and each.plan.is_area for each in self.turn.attacks)
            caught = self._caught.get((self.turn.who.id, weapon), ())
            standing = tuple(c.id for c in self.turn.fight if c.id in caught and not c.down)
            targets = (self._selected or standing) if is_area else self._enemy_in_mind(self.turn)
            self._intend(Intent("attack", weapon, targets, riders))

    def choose_action(self, action: str) -> None:
        if self.turn:
            self._intend(Intent("action", action, self._friends + self._enemy_in_mind(self.turn)))

    def choose_check(
        self, check: str, company: tuple[str, ...] = (), *, together: bool = False
    ) -> None:
        self._intend(Intent("check", check, company=company, together=together))

    def offer_checks(self, company: tuple[str, ...] = ()) -> None:
        """Opens the menu of checks. Any in `company` make the chosen check too."""
        if not (turn := self.turn) or not turn.checks:
            return
        self._checks.clear()
        for check in turn.checks:
            text = w.literal(check.name) + ("" if company else f"\t{check.roll.dice}")
            action = self._checks.addAction(text, partial(self.choose_check, check.key, company))
            if (threat := turn.fight.threat) and check.name in threat.text:
                self._checks.setActiveAction(action)
            if company and check.is_shared:
                as_one = partial(self.choose_check, check.key, company, together=True)
                self._checks.addAction(f"One roll for all: {w.literal(check.name)}", as_one)
        button = self._choices.shown[-1]
        button.setChecked(turn.check is not None)
        w.drop_down(self._checks, button)

    def aim_at(self, targets: Sequence[str], *, take_keyboard: bool = True) -> None:
        """Aims at these targets, passing over any that the chosen action cannot have."""
        if self.turn and any(each.id in targets for each in self.turn.candidates):
            aimed = replace(self.turn.intent, targets=tuple(targets))
            self._intend(aimed, keep_answers=True, take_keyboard=take_keyboard)

    def follow(self, selected: Sequence[str], *, take_keyboard: bool) -> None:
        """Aims at a selection, but looking at a friend never turns an attack on them."""
        if turn := self.turn:
            foes = [each for each in selected if turn.fight[each].side != turn.who.side]
            self._friends = tuple(each for each in selected if each not in foes)
            self._selected = tuple(selected)
            anyone = turn.action or turn.is_area
            self.aim_at(selected if anyone else foes, take_keyboard=take_keyboard)

    def step_target(self, step: int) -> None:
        if self.turn and (target := self.turn.target_after(step)):
            self.aim_at([target.id])

    def step_choice(self, step: int) -> None:
        """Moves on through the attacks and then the abilities."""
        if self.turn:
            buttons = self._choices.shown[: len(self.turn.attacks) + len(self.turn.actions)]
            now = next((n for n, each in enumerate(buttons) if each.isChecked()), -(step > 0))
            if buttons:
                buttons[(now + step) % len(buttons)].click()

    def toggle_nth_rider(self, place: int) -> None:
        if place < len(self._riders.shown):
            self._riders.shown[place].click()

    def _choose(self, key: str) -> None:
        if key == _CHECKS:
            self.offer_checks(self.turn.intent.company if self.turn else ())
        elif key.startswith(_ATTACK):
            self.choose_attack(key.removeprefix(_ATTACK))
        else:
            self.choose_action(key)

    def _enemy_in_mind(self, turn: Turn) -> tuple[str, ...]:
        if turn.target and turn.target.side != turn.who.side:
            return turn.intent.targets
        return usual_intent(turn.fight, turn.who, "", self._aims.get(turn.who.id, ())).targets

    def _remember(self, turn: Turn) -> None:
        if turn.attack:
            self._weapons[turn.who.id] = turn.intent.key
        if turn.is_area:
            self._caught[turn.who.id, turn.intent.key] = turn.intent.targets
        aims = self._enemy_in_mind(turn)
        # With no action left, a turn has only the first of several targets in mind.
        if turn.intent.kind or not set(aims) <= set(self._aims.get(turn.who.id, ())):
            self._aims[turn.who.id] = aims

    def _follow_commit(self, draft: Draft) -> None:
        if self.turn and self.turn.who.id in self._stage.fight.combatants:
            self.show_after(draft, self._stage, self.turn.who.id)
        self.committed.emit(draft)

    def _intend(
        self, intent: Intent, *, keep_answers: bool = False, take_keyboard: bool = True
    ) -> None:
        if self.turn:
            self._show(Turn(self.turn.fight, self.turn.who, intent), keep_answers=keep_answers)
            if take_keyboard and self.draft_panel.draft:
                self.draft_panel.take_keyboard()

    def _toggle_rider(self, key: str) -> None:
        if not (turn := self.turn):
            return
        if key == _MORE:
            self._riders_shown += [each.key for each in turn.riders]
        self._intend(turn.intent if key == _MORE else turn.toggling(key), keep_answers=True)

    def _set_variable(self, key: str, x: int) -> None:
        if self.turn:
            self._intend(self.turn.intent.with_amount(key, x), keep_answers=True)

    def _show(self, turn: Turn, *, keep_answers: bool = False) -> None:
        self.turn, intent = turn, turn.intent
        if not keep_answers:
            self._riders_shown = []
        self.aimed.emit(list(intent.targets) if intent.kind else [])
        attacks = [_attack(each, turn) for each in turn.attacks]
        actions = [_action(each, each is turn.action) for each in turn.actions]
        checking = turn.check.name if turn.check else ""
        checks = Option(_CHECKS, "Check…", checking, bool(checking), "A check or save (K)")
        self._choices.show_options(attacks + actions + [checks] * bool(turn.checks))
        self._show_riders(turn)
        self._show_variables(turn)
        self._targets.show_value(turn)
        way = QBoxLayout.Direction
        self._aim.setDirection(way.TopToBottom if turn.most_targets > 1 else way.LeftToRight)
        about = turn.action and (turn.action.worked or _text_of(turn.action))
        w.show_text(self._about, about or "")
        w.show_text(self._warning, "\n".join(turn.obstacles))
        if command := turn.command:
            self.draft_panel.propose(self._stage, command, keep_answers=keep_answers)
        else:
            self.draft_panel.clear()
        self._show_last()
        self._show_odds()

    def _show_odds(self) -> None:
        """Shows the odds, greyed once a reaction is taken, since they allow for none."""
        draft = self.draft_panel.draft
        turn, one_offs = self.turn, draft.one_offs if draft else {}
        if turn and (turn, one_offs) != self._odds_of:
            self._odds_of, cost = (turn, one_offs), turn.cost and f"costs {turn.cost}"
            summary = dotted(turn.odds_with(one_offs), cost)
            self._odds.setText(capitalised(summary))
        reacted = draft is not None and any(offer.answer for offer in draft.offers)
        self._odds.setVisible(bool(self._odds.text()))
        self._odds.setEnabled(not reacted)

    def _show_riders(self, turn: Turn) -> None:
        """Shows the riders, each in a steady place so that a second click finds it again."""
        chosen = turn.chosen_riders
        due = [each for each in turn.riders if each.applies or each in chosen]
        due.sort(key=lambda each: each.owned.rule.use == "situation")
        self._riders_shown = [*dict.fromkeys([*self._riders_shown, *(each.key for each in due)])]
        riders = {each.key: each for each in turn.riders}
        shown = [riders[key] for key in self._riders_shown if key in riders]
        options = [_action(each, each in chosen) for each in shown]
        if others := [each.owned.name for each in turn.riders if each not in shown]:
            about = f"Not called for now: {', '.join(others)}"
            options.append(Option(_MORE, f"{len(others)} more", about=about))
        self._riders.show_options(options)
        entries = (each.owned.entry for each in chosen)
        w.show_text(self._declared, " ".join(e.text for e in entries if e.kind in e.tags))

    def _show_variables(self, turn: Turn) -> None:
        found = []
        for each in (turn.action, *turn.chosen_riders):
            if each and (variable := each.owned.rule.variable):
                x = turn.x if each is turn.action else each.owned.x
                found.append((each.key, f"{each.owned.name}: {variable}", x, 1, each.most))
        if turn.check and turn.check.takes_a_dc:
            label = f"Against {turn.threat.name}" if turn.threat else "Difficulty"
            found.append((turn.check.key, label, turn.x, 0, 999))
        for box, (key, label, value, low, high) in self._variables.paired_with(found):
            box.field.setSpecialValueText("" if low else "–")
            box.show_value(key, label, value, low, high)


def _attack(option: AttackOption, turn: Turn) -> Option:
    chosen = turn.attack
    checked = chosen is not None and chosen.key == option.key
    shown = chosen if chosen and checked else option
    about = f"{shown.roll} to hit, {shown.damage} damage" if shown.roll else ""
    about = f"{rule_name_of(option.plan.weapon, turn.who.rulebook)}\n{about}".strip()
    return Option(
        _ATTACK + option.key, option.plan.name, shown.damage, checked, about, option.obstacles
    )


def _action(option: ActionOption, checked: bool) -> Option:
    counted = option.uses_left is not None and option.owned.rule.per not in ("action", "turn")
    left = f"{option.uses_left} left" if counted else ""
    about = "\n".join(filter(None, (_text_of(option), option.worked)))
    entry = option.owned.entry
    kind = entry.kind if entry.kind in entry.tags else ""
    if kind and (level := entry.own.get("level")):
        kind = f"level {level}"
    aside = ", ".join(filter(None, (kind, option.cost, left)))
    return Option(option.key, option.owned.name, aside, checked, about, option.obstacles)


def _text_of(option: ActionOption) -> str:
    entry = option.owned.entry
    return "" if entry.kind == "basics" else entry.text
