"""A campaign's or character's house rules. A change first shows whose numbers it moves."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QStackedLayout, QWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import NEW
from tablekeep.theme import Space
from tablekeep.widgets.layouts import discard
from tablekeep.workspace import Workspace
from tablekeep_rules.building.changes import under_other_rules
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.homebrew.campaign_packs import with_house_rule
from tablekeep_rules.packs.entries import HouseRule
from tablekeep_rules.packs.rulebook import Rulebook

_TYPED = "\0typed"
_WANTED = {"number": "a whole number, such as 4", "dice": "dice, such as 2d8"}


class HouseRulesPanel(w.LivePage):
    """Shows the open campaign's house rules, or else those of a character. It scrolls by itself."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._followed = workspace, ""
        self._cards: dict[str, _RuleCard] = {}
        self._shown: object = None
        self._list = w.column()
        self._intro = w.muted(wrap=True)
        self._whose = w.DropDown[str]("Whose house rules")
        self._whose.chosen.connect(lambda _: self.refresh())
        self._pages = QStackedLayout(self)
        parts = (self._whose, self._intro, self._list)
        self._pages.addWidget(w.ScrollPage(*parts, gap=Space.M, margin=0))
        start = w.button("New campaign", self._new_campaign, kind="primary", icon="plus")
        advice = "Make a character or a campaign. Each can have house rules of its own."
        self._pages.addWidget(w.EmptyState("flag", "No one plays yet", advice, start))
        workspace.kind_changed.connect(self._notice)
        workspace.campaign_changed.connect(self.fall_behind)
        workspace.packs_changed.connect(self.fall_behind)

    def follow(self, character_id: str) -> None:
        """Keeps to the rules that one character plays under."""
        self._followed = character_id
        self.fall_behind()

    def drop_hidden_cards(self, screen: QWidget) -> None:
        """Discards the cards unless they are part of what the screen shows."""
        if not self.isVisibleTo(screen):
            for card in self._cards.values():
                discard(card)
            self._cards, self._shown, self.stale = {}, None, True

    def _new_campaign(self) -> None:
        self._workspace.navigate.emit("campaign", NEW)

    def _notice(self, kind: str) -> None:
        if kind == "character" and not self._followed:
            self.fall_behind()

    def _owner(self) -> Campaign | Character | None:
        workspace = self._workspace
        is_asked = not (self._followed or workspace.campaign)
        self._whose.setVisible(is_asked)
        if is_asked:
            names = [(each.id, each.shown_name) for each in workspace.documents(Character)]
            self._whose.set_options(names, self._whose.value)
        character = workspace.get(
            Character, (self._whose.value or "") if is_asked else self._followed
        )
        return (workspace.campaign_of(character) or character) if character else workspace.campaign

    def refresh(self) -> None:
        owner = self._owner()
        self._pages.setCurrentIndex(owner is None)
        if owner is None:
            return
        rulebook = self._workspace.rulebook_for(owner)
        table = owner.name if isinstance(owner, Campaign) else f"{owner.shown_name}’s table"
        self._intro.setText(
            f"Where the rules leave a question open, this is how {table} answers it."
            if rulebook.house_rules
            else "This game offers no house rules."
        )
        if self._shown != (owner.id, rulebook.house_rules):
            self._shown = (owner.id, rulebook.house_rules)
            w.clear(self._list)
            self._cards = {
                key: _RuleCard(self._workspace, rule) for key, rule in rulebook.house_rules.items()
            }
            for card in self._cards.values():
                self._list.addWidget(card)
        for card in self._cards.values():
            card.show_value(owner, rulebook)


class _RuleCard(w.Card):
    """Shows one house rule and its setting."""

    def __init__(self, workspace: Workspace, rule: HouseRule) -> None:
        super().__init__(margin=Space.M)
        self._workspace, self._rule = workspace, rule
        self._in_force = ""
        options = [*rule.options.items(), *([(_TYPED, "Something else…")] if rule.free else [])]
        self._choice = w.DropDown(rule.name, options)
        self._typed = w.TextField(f"Your own {rule.name}", placeholder=_WANTED.get(rule.free, ""))
        self._changed = w.Chip("Changed", "accent")
        self._preview = w.column(gap=Space.XS)
        whose = "Tablekeep’s own choice" if rule.invented else "a reading of the author’s text"
        question = w.column(
            w.row(w.heading(rule.name), self._changed, w.STRETCH),
            w.body(rule.text, wrap=True),
            w.caption(f"Default: {rule.options[rule.default]} ({whose}).", wrap=True),
            gap=2,
        )
        w.add(
            self.body,
            w.row((question, 1), (w.column(self._choice, self._typed, w.STRETCH), 1), gap=Space.L),
            self._preview,
        )
        self._choice.chosen.connect(self._propose)
        self._typed.committed.connect(self._propose)

    def show_value(self, owner: Campaign | Character, rulebook: Rulebook) -> None:
        self._owner, self._rulebook = owner, rulebook
        if self._in_force != (setting := rulebook.house[self._rule.id]):
            self._in_force = setting
            self._withdraw()
        elif self._preview.count():
            self._propose()

    def _withdraw(self) -> None:
        listed = self._in_force in self._rule.options
        self._choice.show_value(self._in_force if listed else _TYPED)
        self._typed.show_value("" if listed else self._in_force)
        self._typed.setVisible(not listed)
        self._changed.setVisible(self._in_force != self._rule.default)
        w.clear(self._preview)

    def _propose(self) -> None:
        rule, typing = self._rule, self._choice.value == _TYPED
        setting = self._typed.text().strip() if typing else str(self._choice.value)
        self._typed.setVisible(typing)
        w.clear(self._preview)
        if not setting:
            self._typed.setFocus()
        if setting in ("", self._in_force):
            return
        proposed = self._rulebook.under({**self._rulebook.house, rule.id: setting})
        if proposed.house[rule.id] != setting:
            w.add(self._preview, w.caption(f"Type {_WANTED[rule.free]}.", tone="danger"))
            return
        apply = w.button("Apply", partial(self._apply, setting), kind="primary")
        buttons = w.row(apply, w.button("Keep as it is", self._withdraw), w.STRETCH)
        w.add(
            self._preview, w.divider(), Space.XS, *self._consequences(proposed), Space.XS, buttons
        )

    def _consequences(self, proposed: Rulebook) -> list[QWidget]:
        owner = self._owner
        party = self._workspace.party(owner) if isinstance(owner, Campaign) else [owner]
        lines: list[QWidget] = [
            w.body(f"{character.shown_name} — {' · '.join(changes)}", wrap=True)
            for character in party
            if (changes := under_other_rules(character, self._rulebook, proposed))
        ]
        nothing = "No number on a sheet changes. It counts from the next roll on."
        return lines or [w.muted(nothing, wrap=True)]

    def _apply(self, setting: str) -> None:
        self._choice.setFocus()
        changed = with_house_rule(self._owner, self._rule, setting)
        self._workspace.save(changed, label=f"Change {self._rule.name}")
