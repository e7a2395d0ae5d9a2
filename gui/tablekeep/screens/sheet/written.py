"""A tab for the entries that a player writes into one of the game's templates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tablekeep import widgets as w
from tablekeep.play.typed_lines import SuggestingLine
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.widgets.paste_dialog import WriteUpDialog
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.creature.written import Written
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.write_up import list_field
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.kinds import FieldSpec
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import caption_of, kind_names, plural_of_kind
from tablekeep_rules.views.own_names import weapon_tags
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import ordinal

_MOST_LINES = 12
_FIELDS_ACROSS = 4


class WrittenTab(CharacterTab):
    """Lists what is written under one build step, beside a form with the kind's fields."""

    def __init__(self, workspace: Workspace, step_id: str, rulebook: Rulebook) -> None:
        super().__init__(workspace)
        game = rulebook.game
        self._step, self._kind_id = step_id, written.write_steps(game)[step_id]
        self._kind, self._index = game.kinds[self._kind_id], -1
        # Each shows one field, given what the player wrote and what is in force.
        self._showers: list[Callable[[Written, Written], None]] = []
        title, plural = kind_names(game)[self._kind_id], plural_of_kind(self._kind_id, game)
        self._noun = noun = title.lower()
        model = w.ObjectListModel(self._describe, key=lambda numbered: numbered[0], parent=self)
        self._list = w.CardList(plural, model, empty=f"No {plural.lower()} yet")
        self._list.current_changed.connect(self._pick)
        self._new = SuggestingLine(f"{title} to add", f"Name the {noun} to add")
        self._new.entered.connect(partial(self._add, ""))
        self._name = w.TextField(f"{title} name")
        self._name.committed.connect(self._rename)
        self._editor = w.Card(title=f"This {noun}", margin=Space.M)
        self._editor.header.addWidget(w.icon_button("trash", f"Remove {noun}", self._remove))
        self._add_fields(rulebook)
        adding = w.FlowLayout(
            w.button(f"Add {noun}", partial(self._add, ""), icon=self._kind.icon),
            *(
                w.button(f"Add {each.name.lower()}", partial(self._add, key), icon=each.icon)
                for key, each in self._kind.variants.items()
            ),
        )
        if list_field(self._kind):
            adding.addWidget(w.button("Paste from a book…", self._paste))
        book = w.panel(w.column(self._new, adding, (self._list, 1)))
        book.setFixedWidth(scaled(260))
        editor = w.ScrollPage(self._editor, margin=0)
        self.setLayout(w.row(book, (editor, 1), gap=Space.M, margin=Space.L))

    def _add_fields(self, rulebook: Rulebook) -> None:
        body, fields = self._editor.body, self._kind.fields
        short = [
            w.labelled(self._control(key, spec, rulebook), spec.name or spoken(key))
            for key, spec in fields.items()
            if spec.type != "list" and not spec.long and key not in self._kind.variants
        ]
        w.add(body, w.row((w.labelled(self._name, "Name"), 1), *short[:1]))
        for start in range(1, len(short), _FIELDS_ACROSS):
            w.add(body, w.row(*short[start : start + _FIELDS_ACROSS], w.STRETCH))
        totals = {spec.totals for spec in fields.values()}
        for key, spec in fields.items():
            if spec.type == "list" and key not in totals:
                heading = w.row((w.caption(spec.help or spec.name or spoken(key), wrap=True), 1))
                if spec.totals:
                    column = w.caption(fields[spec.totals].name or spoken(spec.totals))
                    column.setMinimumWidth(scaled(64))
                    w.add(heading, column)
                w.add(body, heading)
                for nth in range(min(spec.most, _MOST_LINES)):
                    label = w.muted(ordinal(nth + 1))
                    label.setFixedWidth(scaled(32))
                    line = w.row(label, (self._line(key, spec, nth), 1))
                    if spec.totals:
                        total = self._line(spec.totals, fields[spec.totals], nth)
                        total.setFixedWidth(scaled(64))
                        total.setToolTip(w.tooltip(fields[spec.totals].help))
                        w.add(line, total)
                    w.add(body, line)
            elif spec.long:
                w.add(body, w.labelled(self._control(key, spec, rulebook)))

    def _control(self, key: str, spec: FieldSpec, rulebook: Rulebook) -> Any:
        name, put = spec.name or spoken(key), partial(self._put, key)
        menus: dict[str, Mapping[Any, str]] = {
            "choice": spec.options,
            "flag": {False: "No", True: "Yes"},
            "stat": {each: rulebook.game.name_of(each) for each in rulebook.game.stats},
            "entry": {"": "None"} | {each.id: each.name for each in rulebook.among(spec.kind)},
        }
        control: Any
        if spec.type == "attack":
            control = w.DropDown(name)
            control.chosen.connect(lambda tag: put(tag or None))
            self._showers.append(lambda _, now: control.set_options(self._attacks(key, now[key])))
        elif options := menus.get(spec.type):
            control = w.DropDown(name, options.items())
            control.chosen.connect(put)
        elif spec.type == "number":
            control = w.NumberField(name, low=max(spec.least, -9999), high=min(spec.most, 9999))
            control.valueChanged.connect(put)
        elif spec.long:
            control = w.TextArea(name)
            control.setFixedHeight(scaled(64))
            control.committed.connect(lambda text: put(text or None))
        else:
            control = w.TextField(name)
            control.committed.connect(partial(self._put_typed, key, control))
        typed = isinstance(control, w.TextField | w.TextArea)
        control.setToolTip(w.tooltip(spec.help))
        self._showers.append(
            lambda _, now: control.show_value(str(now[key]) if typed else now[key])
        )
        return control

    def _attacks(self, key: str, current: str) -> list[tuple[str, str]]:
        """Returns what an "attack" field can be: any, a preset's sort, or one weapon."""
        steps = (each for each in self.rulebook.game.build if each.kind == "write")
        sorts = [str(each.fields.get(key, "")) for step in steps for each in step.presets]
        named = {tag: spoken(tag) or "Any attack" for tag in ("", *sorts, current)}
        return list((named | weapon_tags(self.sheet.who)).items())

    def _line(self, key: str, spec: FieldSpec, nth: int) -> w.TextField:
        noun = (spec.name or spoken(key)).lower().removesuffix("s")
        field = w.TextField(f"{ordinal(nth + 1)} {noun}")

        def show(own: Written, now: Written) -> None:
            field.setPlaceholderText("".join(now[key][nth : nth + 1]))
            field.show_value("".join(own.get(key, ())[nth : nth + 1]))

        def put(text: str) -> None:
            place = (self._step, self._index, key, nth)
            label = f"Write a {self._noun}’s {noun}"
            self.edit(label, lambda who: written.with_written_line(who, *place, text), place)

        self._showers.append(show)
        field.committed.connect(put)
        return field

    def _describe(self, numbered: tuple[int, Written]) -> w.Row:
        entry = written.written_entry(numbered[1], self._kind_id, self.rulebook)
        variant = self._kind.variants.get(self._kind.variant_of(entry.own))
        noun = variant.name.lower() if variant else self._noun
        caption = f"{caption_of(entry, self.rulebook.game)} {noun}".strip()
        uses = Sheet.of(self.character, self.rulebook).uses_of(entry) if variant else None
        if uses and uses.left < uses.allowed:
            caption += f", {uses.left} of {uses.allowed} left" if uses.left else ", spent"
        return w.Row(str(numbered[1].get("name", "")), caption, icon=(variant or self._kind).icon)

    def refresh(self) -> None:
        stock = written.suggestions(self._kind_id, self.rulebook)
        self._new.suggest(sorted(each.name for each in stock))
        self._list.source.set_items(enumerate(self.character.written(self._step)))
        if self._list.current is None:
            self._list.select_first()
        self._show_current()

    def _pick(self) -> None:
        w.commit_edits(self._editor)
        self._show_current()

    def _show_current(self) -> None:
        current = self._list.current
        self._index = current[0] if current else -1
        self._editor.setVisible(current is not None)
        if current:
            own, _ = self._kind.read_leniently(current[1])
            now = written.filled_in(current[1], self._kind_id, self.rulebook)
            self._name.show_value(now["name"])
            for show in self._showers:
                show(own, now)

    def _add(self, variant: str) -> None:
        self._new.setFocus()
        name, flags = self._new.text().strip(), {variant: True} if variant else {}
        self.edit(
            f"Add {name}",
            lambda who: written.with_written(who, self._step, name, self.rulebook, flags),
        )
        self._new.clear()
        self._list.select(len(self.character.written(self._step)) - 1)

    def _paste(self) -> None:
        w.commit_edits(self._editor)
        w.open_once(WriteUpDialog(self, self._kind, self._take, several=True))

    def _take(self, *entries: Written) -> None:
        """Fills in the entry of each name, or adds it. No name means the one on show."""
        if not all(each.get("name") for each in entries) and (self._index < 0 or entries[1:]):
            raise TablekeepError(f"The {self._noun} needs a name.")
        places: list[int] = []

        def paste(who: Character) -> Character:
            for each in entries:
                who, place = written.with_pasted(who, self._step, each, self._index, self.rulebook)
                places.append(place)
            return who

        self.edit("Paste from a book" if entries[1:] else f"Paste a {self._noun}", paste)
        self._list.select(places[0] if places else self._index)

    def _remove(self) -> None:
        w.commit_edits(self._editor)
        self.edit(
            f"Remove {self._name.text()}",
            lambda who: written.without_written(who, self._step, self._index, self.rulebook),
        )

    def _rename(self, name: str) -> None:
        if not name.strip():
            w.refuse(self._name, f"The {self._noun} needs a name.")
            return
        place = (self._step, self._index)
        self.edit(
            f"Rename a {self._noun}",
            lambda who: written.with_written_renamed(who, *place, name, self.rulebook),
            place,
        )

    def _put_typed(self, key: str, field: w.TextField, text: str) -> None:
        read, wrong = self._kind.read_leniently({key: text} if text.strip() else {})
        if wrong:
            wanted = "dice, such as 2d6" if self._kind.fields[key].type == "dice" else "a number"
            w.refuse(field, f"This takes {wanted}.")
        else:
            self._put(key, read.get(key))

    def _put(self, key: str, value: object) -> None:
        place = (self._step, self._index)
        self.edit(
            f"Change a {self._noun}’s {spoken(key).lower()}",
            lambda who: written.with_written_changed(who, *place, {key: value}),
            (*place, key),
        )
