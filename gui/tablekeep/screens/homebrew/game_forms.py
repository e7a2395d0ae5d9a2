"""The forms of the game editor, one to a tab. Each is built afresh when its tab is opened."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Protocol

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.typed import Blank
from tablekeep.theme import Space, colour, icon, scaled
from tablekeep.theme.tokens import TYPEFACES
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing import game_sheet
from tablekeep_rules.editing.game_entries import SimpleEntry, add_entry, simple_entries
from tablekeep_rules.editing.game_forms import METHODS, GameForms
from tablekeep_rules.editing.game_pools import (
    RETURNS,
    add_pool,
    is_counted_up,
    remove_pool,
    rename_pool,
    resize_pool,
    return_of,
    set_return,
)
from tablekeep_rules.editing.game_rolls import set_style, style_of
from tablekeep_rules.editing.game_sheet import BLOCKS
from tablekeep_rules.packs.look import OF_VALUES

Change = Callable[[GameForms], object]
_COLOURS = {
    "": "Violet",
    "#155eb0": "Blue",
    "#0f766e": "Teal",
    "#3f7d20": "Green",
    "#a16207": "Gold",
    "#c2410c": "Rust",
    "#b91c1c": "Red",
    "#be185d": "Pink",
    "#475569": "Slate",
}
_ICONS = ("dice", "book", "sword", "shield", "gem", "star", "bolt", "skull", "flask", "moon", "map")
_DICE = ("d20", "2d6", "3d6", "d12", "d10", "d6", "4dF")
_ROLLS = {"high": "High, adding a stat", "under": "At or under a stat"}
_ARMOR = {"beaten": "Makes you harder to hit", "soaks": "Soaks damage"}
_REACHES = {"melee": "Melee", "ranged": "Ranged"}


class ApplyChange(Protocol):
    """Saves a change, or has `control` say why not. With `redraws`, the form is built again.

    A foe that the change `replaces` leaves the library in the same step.
    """

    def __call__(
        self, control: QWidget, change: Change, *, redraws: bool = True, replaces: Foe | None = None
    ) -> None: ...


class Forms:
    """Makes the parts of each form, from the game as it is now."""

    def __init__(self, forms: GameForms, apply: ApplyChange) -> None:
        self._forms, self._game, self._apply = forms, forms.game, apply
        self._stats = {key: self._game.values[key].name for key in self._game.stats}

    def basics(self) -> Iterator[w.Part]:
        game, accent = self._game, self._game.look.accent
        yield w.labelled(self._typed("Name of the game", game.name, GameForms.rename))
        about = self._typed("In one line", game.about, lambda f, text: f.header.update(about=text))
        yield w.labelled(about)
        colours = _COLOURS | {accent: _COLOURS.get(accent, accent)}
        swatches = self._chosen("Colour", colours, accent, GameForms.set_colour)
        for nth, each in enumerate(colours):
            swatch = QPixmap(Space.L, Space.L)
            swatch.fill(each or colour("brand"))
            swatches.setItemIcon(nth, swatch)
        icons = {each: each.capitalize() for each in (*_ICONS, game.look.icon)}
        picture = self._chosen(
            "Icon", icons, game.look.icon, lambda f, name: f.table("look").update(icon=name)
        )
        for nth, each in enumerate(icons):
            picture.setItemIcon(nth, icon(each))
        faces = {key: family for key, (family, _) in TYPEFACES.items()}
        titles = self._chosen(
            "Titles in",
            faces,
            game.look.typeface,
            lambda f, key: f.table("look").update(typeface=key),
        )
        yield _grid([swatches, picture, titles])
        words = {"max_hp": "Hit points are called", game.armor: "Armour is called"}
        yield _grid(self._name_of(key, label) for key, label in words.items() if key)

    def stats(self) -> Iterator[w.Part]:
        yield _advice("A stat keeps its id when you rename it, so rules and characters follow.")
        rows, count = w.column(gap=Space.XS), len(self._stats)
        for nth, (key, name) in enumerate(self._stats.items()):
            remove = partial(GameForms.remove_stat, key=key)
            arrows = self._arrows(name, nth, count, GameForms.move_stat, remove)
            field = self._name_of(key, f"Stat {nth + 1}")
            w.add(rows, w.row((field, 3), (w.elided(key, tone="muted", small=True), 1), *arrows))
        yield rows
        yield self._adder("New stat", "Add stat", GameForms.add_stat)
        if method := self._forms.method():
            kind, detail = method
            ways = {key: words for key, (words, _) in METHODS.items()}
            fields: list[QWidget] = [self._chosen("Stats are", ways, kind, GameForms.set_method)]
            if asks := METHODS[kind][1]:
                fields.append(self._typed(asks, detail, lambda f, text: f.set_method(kind, text)))
            if kind == "points":
                fields.append(self._limit("Highest that can be bought", "stats"))
            yield w.divider()
            yield _grid(fields)

    def _limit(self, name: str, step: str) -> QWidget:
        field = self._typed(
            name, self._forms.limit(step), lambda forms, text: forms.set_limit(step, text)
        )
        field.setPlaceholderText("No limit")
        return field

    def most_abilities(self) -> Iterator[w.Part]:
        if self._forms.build_step("abilities"):
            yield _grid([self._limit("Most that a character can take", "abilities")])

    def pools(self) -> Iterator[w.Part]:
        yield _advice(
            "A pool is spent in play, like mana, or counts up from nothing, like stress. "
            "To spend one, give an ability a cost on the Abilities tab."
        )
        yield from (self._pool(key, nth) for nth, key in enumerate(self._game.pools, 1))
        yield self._adder("New pool", "Add pool", add_pool)

    def _pool(self, key: str, nth: int) -> QWidget:
        pool, called = self._game.pools[key], f"pool {nth}"
        name = self._typed(f"Name of {called}", pool.name, lambda f, to: rename_pool(f, key, to))
        size = self._typed(
            f"Size of {called}",
            pool.maximum.text if pool.maximum else "",
            lambda f, text: resize_pool(f, key, text, counts_up=is_counted_up(f, key)),
            {"3": "", "10": ""} | self._stats,
        )
        up = w.check_box("Counts up", checked=is_counted_up(self._forms, key))
        up.setAccessibleName(f"Pool {nth} counts up")
        up.toggled.connect(
            lambda on: self._apply(up, lambda f: resize_pool(f, key, size.text(), counts_up=on))
        )
        fields = w.row((w.labelled(name, "Name"), 1), w.labelled(size, "Size"))
        if (event := return_of(self._forms, key)) is not None:
            reset = f"Reset {called}"
            returns = self._chosen(reset, RETURNS, event, lambda f, on: set_return(f, key, on))
            w.add(fields, w.labelled(returns, "Resets"))
        remove = self._button("trash", f"Remove {pool.name}", lambda f: remove_pool(f, key))
        foot = w.row(up, w.STRETCH, w.elided(key, tone="muted", small=True), remove)
        return w.Card(fields, foot, margin=Space.M)

    def rolls(self) -> Iterator[w.Part]:
        stats, fields = {"0": "No stat"} | self._stats, list[QWidget]()
        if style := style_of(self._forms):
            roll, armor = list(_ROLLS)[style.under], list(_ARMOR)[style.soaks]
            fields += [
                self._chosen("Roll", _ROLLS, roll, lambda f, to: set_style(f, under=to == "under")),
                self._chosen(
                    "Armour", _ARMOR, armor, lambda f, to: set_style(f, soaks=to == "soaks")
                ),
            ]
        for nth, setting in enumerate(self._forms.settings()):
            label, value = setting.label, setting.value
            change = partial(_set_setting, nth)
            if setting.is_stat:
                fields.append(self._chosen(label, stats, value, change))
            else:
                dice = setting.field == "set" and self._game.values[setting.rule["target"]].dice
                fields.append(self._typed(label, value, change, dict.fromkeys(_DICE * dice, "")))
        yield _grid(fields)
        for nth, entry in enumerate(self._forms.listed("basics")):
            if "text" in entry:
                yield self._printed_rule(nth, str(entry.get("name")), str(entry["text"]))
        yield _advice("How an attack is rolled is under [attack], on the Text tab.")

    def _printed_rule(self, nth: int, name: str, text: str) -> w.Part:
        field = w.TextArea(f"Printed rule: {name}", text)
        field.setFixedHeight(scaled(64))
        field.committed.connect(
            lambda typed: self._apply(
                field, lambda forms: forms.listed("basics")[nth].update(text=typed), redraws=False
            )
        )
        return w.labelled(field)

    def entries(self, kind: str, noun: str) -> Iterator[w.Part]:
        yield self._adder(f"New {noun}", f"Add {noun}", partial(add_entry, kind=kind))
        # The newest comes first, so that it is in sight under the box that made it.
        for nth, key in reversed([*enumerate(simple_entries(self._forms, kind), 1)]):
            yield self._entry(kind, key, f"{noun} {nth}")
        yield _advice(f"A {noun} can do much more, under [[{kind}]] on the Text tab.")

    def _entry(self, kind: str, key: str, called: str) -> QWidget:
        def by(change: Callable[[SimpleEntry, str], None]) -> Callable[[GameForms, str], None]:
            return lambda forms, value: change(SimpleEntry(forms, kind, key), value)

        entry = SimpleEntry(self._forms, kind, key)
        name, text = (str(entry.fields.get(each, "")) for each in ("name", "text"))
        fields: dict[str, QWidget] = {}
        if kind == "item":
            damage = str(entry.attack.get("damage", ""))
            fields["Damage"] = self._typed(
                f"Damage of {called}", damage, by(SimpleEntry.set_damage)
            )
            reach = by(SimpleEntry.set_reach)
            fields["Reach"] = self._chosen(f"Reach of {called}", _REACHES, entry.reach, reach)
        target, values = str(entry.bonus.get("target", "")), self._game.values.items()
        targets = {"": "Nothing"} | {
            each: spec.name
            for each, spec in values
            if spec.role in ("sheet", "score") or each in ("to_hit", "damage", target)
        }
        bonus_to = by(SimpleEntry.set_bonus_to)
        fields["Adds to"] = self._chosen(f"What {called} adds to", targets, target, bonus_to)
        if entry.bonus:
            amount = str(entry.bonus["add"])
            fields["Bonus"] = self._typed(f"Bonus of {called}", amount, by(SimpleEntry.set_bonus))
        words = self._typed(f"Words of {called}", text, by(SimpleEntry.set_text))
        words.setPlaceholderText("What the sheet says about it")
        remove = self._button(
            "trash", f"Remove {name}", lambda f: SimpleEntry(f, kind, key).remove()
        )
        return w.Card(
            w.row((self._typed(f"Name of {called}", name, by(SimpleEntry.rename)), 1), remove),
            words,
            w.row(*((w.labelled(field, label), 1) for label, field in fields.items())),
            margin=Space.M,
        )

    def sheet(self) -> Iterator[w.Part]:
        yield _advice("A narrow sheet shows the blocks in this order. A wide one makes columns.")
        rows, blocks = w.column(gap=Space.XS), self._game.sheet
        for nth, block in enumerate(blocks):
            name, what = f"block {nth + 1}", w.row()
            if block.block in OF_VALUES:
                styles = {key: BLOCKS[key] for key in OF_VALUES}
                style = partial(_set_block, nth, "block")
                shown = ", ".join(self._game.values[key].name for key in block.shows)
                shows = w.button("Shows", tip=shown)
                shows.setAccessibleName(f"What {name} shows")
                w.with_menu(shows, partial(self._showable, shows, nth))
                w.add(
                    what, (self._chosen(f"Style of {name}", styles, block.block, style), 1), shows
                )
            else:
                w.add(what, w.elided(block.title or BLOCKS[block.block]))
            remove = partial(game_sheet.remove_block, nth=nth)
            arrows = self._arrows(name, nth, len(blocks), game_sheet.move_block, remove)
            w.add(rows, w.Card(w.row((what, 1), *arrows), margin=Space.S))
        yield rows
        add = w.button("Add a block", icon="plus")
        items = [
            (BLOCKS[kind], partial(self._apply, add, partial(game_sheet.add_block, kind=kind)))
            for kind in game_sheet.blocks_on_offer(self._forms)
        ]
        yield w.row(w.with_menu(add, lambda: items), w.STRETCH)

    def _showable(self, button: QWidget, nth: int) -> w.MenuItems:
        shows = self._game.sheet[nth].shows
        for key, spec in self._game.values.items():
            if spec.role in ("sheet", "score") and shows != (key,):
                ids = [each for each in shows if each != key] if key in shows else [*shows, key]
                change = partial(_set_block, nth, "shows", value=ids)
                verb = "Hide" if key in shows else "Show"
                yield f"{verb} {spec.name}", partial(self._apply, button, change)

    def _name_of(self, key: str, label: str) -> QLineEdit:
        name = self._game.values[key].name
        return self._typed(label, name, lambda forms, text: forms.rename_value(key, text))

    def _typed(
        self,
        name: str,
        text: str,
        change: Callable[[GameForms, str], object],
        offers: Mapping[str, str] | None = None,
    ) -> QLineEdit:
        field = Blank(name, text, lambda: offers) if offers else w.TextField(name, text)
        field.committed.connect(
            lambda typed: self._apply(field, lambda forms: change(forms, typed), redraws=False)
        )
        return field

    def _chosen(
        self,
        name: str,
        options: Mapping[str, str],
        value: str,
        change: Callable[[GameForms, str], object],
    ) -> w.DropDown[str]:
        field = w.DropDown(name, options.items(), value)
        field.chosen.connect(lambda key: self._apply(field, lambda forms: change(forms, key)))
        return field

    def _button(self, picture: str, name: str, change: Change) -> w.Button:
        button = w.icon_button(picture, name)
        button.clicked.connect(lambda: self._apply(button, change))
        return button

    def _arrows(
        self,
        name: str,
        nth: int,
        count: int,
        move: Callable[[GameForms, int, int], object],
        remove: Change,
    ) -> list[w.Button]:
        """Returns the buttons that move and remove one row of a list, which keeps at least one."""
        up = self._button("up", f"Move {name} up", lambda f: move(f, nth, nth - 1))
        down = self._button("down", f"Move {name} down", lambda f: move(f, nth, nth + 1))
        trash = self._button("trash", f"Remove {name}", remove)
        # The keyboard follows a row that moves, so that it can be moved again.
        for button, way, to in ((up, "up", nth - 1), (down, "down", nth + 1)):
            button.setObjectName(f"{way} {nth}")
            button.setProperty("next_focus", f"{way} {to}")
            button.setEnabled(0 <= to < count)
        trash.setEnabled(count > 1)
        return [up, down, trash]

    def _adder(self, name: str, action: str, add: Callable[[GameForms, str], object]) -> w.Part:
        field = w.TextField(name, placeholder=f"Name of a {name.lower()}")

        def submit() -> None:
            self._apply(field, lambda forms: add(forms, field.text()))

        field.returnPressed.connect(submit)
        return w.row((field, 1), w.button(action, submit, icon="plus"))


def _set_setting(nth: int, forms: GameForms, value: str) -> None:
    forms.set_setting(nth, value)


def _set_block(nth: int, field: str, forms: GameForms, value: object) -> None:
    game_sheet.set_block(forms, nth, field, value)


def _advice(text: str) -> QWidget:
    return w.muted(text, wrap=True)


def _grid(fields: Iterable[QWidget]) -> w.Part:
    cells = (w.panel(w.labelled(field)) for field in fields)
    return w.FlowLayout(*cells, gap=Space.M, cell_width=scaled(190), columns=2)


TABS: dict[str, Callable[[Forms], Iterator[w.Part]]] = {
    "Basics": Forms.basics,
    "Stats": Forms.stats,
    "Pools": Forms.pools,
    "Rolls": Forms.rolls,
    "Gear": lambda forms: forms.entries("item", "piece of gear"),
    "Callings": lambda forms: forms.entries("class", "calling"),
    "Abilities": Forms.most_abilities,
    "Foes": lambda forms: iter(()),
    "Sheet": Forms.sheet,
}
