"""The controls that fill one field of a sentence. Each writes straight into the entry's fields."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QWidget

from tablekeep import widgets as w
from tablekeep.screens.homebrew.typed import Blank, FormulaField
from tablekeep.theme import scaled
from tablekeep_rules.editing.homebrew.blank_options import CHANGES, Compound, Options, Phrasebook
from tablekeep_rules.editing.homebrew.rows import column_from
from tablekeep_rules.editing.homebrew.templates import suit_to_target
from tablekeep_rules.engine.creature.wearing import NOWHERE
from tablekeep_rules.packs.entries import id_of, spoken
from tablekeep_rules.packs.fields import Fields, as_written
from tablekeep_rules.packs.kinds import FieldSpec

_OTHER = "\0other"
# What a screen reader calls a blank, where the field's own name would not do.
_NAMES = {
    "when": "Condition",
    "test": "Requirement",
    "to": "To whom",
    "on": "Event",
    "whose": "Who it happens to",
    "use": "How it is used",
    "options": "Answers",
    "per": "Period",
    "by": "Factor",
    "add": "Amount",
    "target": "Number to change",
    "worked": "Sheet line",
}
_EXAMPLES = {
    "entries": "answer: entry, another: entry",
    "worked": "e.g. Deals {2 * level} damage.",
    "needs": "e.g. Needs a bow",
    "proficient": "everything",
}


class InlineDropDown(w.DropDown[object]):
    """A drop-down that is as wide as its chosen option, so that the sentence reads on."""

    def __init__(self, name: str, options: Options, value: object) -> None:
        super().__init__(name, options.items(), value)
        self.currentIndexChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        # Qt's own hint measures every option. The size policy that would stop it starts a precise
        # timer for each drop-down, and Windows has only a few of those.
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        words = self.fontMetrics().size(0, self.currentText()) + QSize(0, 2)
        box = self.style().sizeFromContents(QStyle.ContentsType.CT_ComboBox, option, words, self)
        return QSize(words.width() + scaled(48), box.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(48), self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Opens the list and chooses nothing yet, since each choice rewrites the sentence."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) or event.text().isalnum():
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + scaled(32))
        super().showPopup()


class BoundField(NamedTuple):
    """A field, and how to say that it has changed. `reword` also lays the sentence out again."""

    fields: Fields
    field: str
    value: object
    phrasebook: Phrasebook
    edited: Callable[[], None]
    reword: Callable[[], None]
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or _NAMES.get(self.field, spoken(self.field))

    @property
    def listed(self) -> list[object]:
        return list(self.value) if isinstance(self.value, list) else []

    def put(self, value: object) -> None:
        self.fields[self.field] = value
        self.edited()

    def restate(self, value: object) -> None:
        self.fields[self.field] = value
        self.reword()


def blanks_for(sort: str, bound: BoundField, options: Options | None = None) -> list[QWidget]:
    match sort:
        case "amount":
            return [_amount(bound.name, bound.value, bound.phrasebook, bound.put)]
        case "condition":
            return _condition(bound, bound.phrasebook.conditions)
        case "requirement":
            return _requirement(bound)
        case "cost":
            return _cost(bound)
        case "values":
            pick = _one(
                bound._replace(reword=partial(_retarget, bound)), bound.phrasebook.options(sort)
            )
            return [pick]
        case "places":
            places: Options = {"": "the place that its name suggests, if it is armour"}
            places |= {key: f"the {key} place" for key in bound.phrasebook.game.places}
            return [_one(bound, places | {NOWHERE: "no place, so it adds to anything"})]
        case "change":
            return _changes(bound)
        case "number":
            value = int(bound.value) if isinstance(bound.value, int | float) else 0
            low = -999 if bound.field == "order" else 0
            number = w.NumberField(bound.name, value, low=low)
            number.valueChanged.connect(lambda amount: bound.put(amount))
            return [number]
        case "text" | "word" | "words" | "list" | "fraction" | "column" | "pairs":
            return [_typed(sort, bound)]
    options = options or bound.phrasebook.options(sort.removesuffix("+"))
    return _several(bound, options) if sort.endswith("+") else [_one(bound, options)]


def own_blanks(spec: FieldSpec, bound: BoundField) -> list[QWidget]:
    """Returns the controls for a field that the game declares."""
    bound = bound._replace(label=spec.name)
    match spec.type:
        case "number":
            value = bound.value if isinstance(bound.value, int) else 0
            low, high = max(spec.least, -9999), min(spec.most, 9999)
            number = w.NumberField(bound.name, value, low=low, high=high)
            number.valueChanged.connect(lambda amount: bound.put(amount))
            return [number]
        case "flag":
            return [_one(bound, {False: "no", True: "yes"})]
        case "choice":
            return [_one(bound, dict(spec.options.items()))]
        case "stat":
            return [_one(bound, bound.phrasebook.options("stats"))]
        case "entry":
            return [_one(bound, bound.phrasebook.entries_of(spec.kind or "ability"))]
    return [_typed("fraction" if spec.type == "decimal" else "text", bound)]


def _one(bound: BoundField, options: Options) -> InlineDropDown:
    if bound.value not in options:
        options = {bound.value: bound.phrasebook.label(bound.value or "")} | options
    pick = InlineDropDown(bound.name, options, bound.value)
    pick.chosen.connect(lambda key: bound.restate(key))
    return pick


def _retarget(bound: BoundField) -> None:
    suit_to_target(bound.fields, bound.phrasebook.game)
    bound.reword()


def _several(bound: BoundField, options: Options) -> list[QWidget]:
    chosen = bound.listed
    found: list[QWidget] = []
    for each in chosen:
        label = options.get(each) or bound.phrasebook.label(each)
        drop = partial(bound.restate, [other for other in chosen if other != each])
        found.append(chip := w.button(label, drop, kind="chip", icon="close", tip="Remove"))
        chip.setAccessibleName(f"Remove {label}")
    rest: Options = {key: label for key, label in options.items() if key not in chosen}
    more = InlineDropDown(bound.name, {_OTHER: "add…", **rest}, _OTHER)
    more.chosen.connect(lambda key: bound.restate([*chosen, key]))
    return [*found, more]


def _typed(sort: str, bound: BoundField) -> Blank:
    tagged, several = sort in ("word", "words"), sort in ("words", "list", "column")
    text = ", ".join(map(str, bound.listed)) if several else _formula_text(bound.value or "")
    if sort == "pairs" and isinstance(bound.value, dict):
        text = ", ".join(f"{key}: {value}" for key, value in bound.value.items())
    suggest = (lambda: dict.fromkeys(bound.phrasebook.tags, "")) if tagged else None
    least = {"text": 130, "fraction": 56}.get(sort, 110)
    blank = Blank(bound.name, text, suggest, least=least, several=several)
    blank.setPlaceholderText(_EXAMPLES.get(bound.field, "one, another" if several else ""))
    blank.committed.connect(lambda typed: bound.put(_read(sort, typed)))
    return blank


def _read(sort: str, typed: str) -> object:
    listed = [each.strip() for each in typed.split(",") if each.strip()]
    match sort:
        case "word":
            return id_of(typed)
        case "words":
            return [id_of(each) for each in listed]
        case "list":
            return listed
        case "pairs":
            pairs = (each.partition(":") for each in listed)
            return {key.strip(): id_of(value) for key, _, value in pairs}
        case "column":
            return column_from(typed)
        case "fraction":
            try:
                return float(Fraction(typed.replace(",", ".") or 0))
            except (ValueError, ArithmeticError):
                return typed
    return typed


def _formula_text(value: object) -> str:
    whole = isinstance(value, bool | float) and float(value).is_integer()
    return "" if value is None else f"{value:.0f}" if whole else str(value)


def _amount(
    name: str, value: object, book: Phrasebook, put: Callable[[object], None], dice: bool = True
) -> FormulaField:
    field = FormulaField(name, _formula_text(value), book, partial(book.amounts, dice=dice))
    field.committed.connect(lambda typed: put(as_written(typed.strip())))
    return field


def _requirement(bound: BoundField) -> list[QWidget]:
    """Returns a requirement's controls. A listed one also fills in what the player reads."""
    common = bound.phrasebook.requirements

    def reword() -> None:
        if compound := Compound.read(str(bound.fields[bound.field]), common):
            bound.fields["text"] = compound.written(common)
        bound.reword()

    return _condition(bound._replace(reword=reword), common)


def _condition(bound: BoundField, common: dict[str, str]) -> list[QWidget]:
    """Returns a condition's controls: plain words where there are any, or else a formula."""
    text = _formula_text(bound.value)
    compound = Compound.read(text, common)
    parts, joiner = compound or Compound((_OTHER,))
    formula = FormulaField(f"{bound.name} formula", text, bound.phrasebook)
    formula.committed.connect(lambda typed: bound.put(as_written(typed.strip())))
    found: list[QWidget] = []

    def choose(place: int, condition: str) -> None:
        if condition == _OTHER:
            for each in found[: place * 2] + found[place * 2 + 1 :]:
                each.hide()
            formula.show()
            formula.setFocus()
        else:
            kept = filter(None, (*parts[:place], condition, *parts[place + 1 :]))
            bound.restate(as_written(Compound(tuple(kept), joiner).written()))

    def join(more: tuple[str, ...], chosen: str) -> None:
        bound.restate(Compound(parts + more, chosen).written())

    options: Options = {**dict(common.items()), _OTHER: "this formula holds:"}
    options |= {"": "not this one"} if len(parts) > 1 else {}
    for place, part in enumerate(parts):
        if place:
            found.append(between := InlineDropDown("Joined by", {"and": "and", "or": "or"}, joiner))
            between.chosen.connect(partial(join, ()))
        found.append(pick := InlineDropDown(bound.name, options, part))
        pick.chosen.connect(partial(choose, place))
    if compound:
        formula.hide()
        unused = tuple(each for each in common if each not in parts)[:1]
        name = f"Add a {bound.name.lower()} to this one"
        found.append(w.icon_button("plus", name, partial(join, unused, joiner)))
    return [*found, formula]


def _cost(bound: BoundField) -> list[QWidget]:
    cost: Fields = bound.fields[bound.field]
    resources = bound.phrasebook.options("resources")
    unused = [str(each) for each in resources if each not in cost]

    def price(resource: str, amount: object) -> None:
        cost[resource] = amount
        bound.edited()

    def exchange(old: str, new: str) -> None:
        kept = {new if key == old else key: amount for key, amount in cost.items()}
        bound.restate(
            cost | {unused[0]: 1} if new == _OTHER else {k: n for k, n in kept.items() if k}
        )

    found: list[QWidget] = []
    for resource, amount in cost.items():
        options: Options = {resource: resources.get(resource, resource)}
        options |= {each: resources[each] for each in unused}
        options |= {_OTHER: "and a further cost…"} if unused else {}
        options |= {"": "not this cost"} if len(cost) > 1 else {}
        pick = InlineDropDown("Paid in", options, resource)
        pick.chosen.connect(partial(exchange, resource))
        field = _amount("Cost", amount, bound.phrasebook, partial(price, resource), dice=False)
        found += [*([w.body("and")] if found else []), field, pick]
    return found


def _changes(bound: BoundField) -> list[QWidget]:
    """Returns a modifier's controls. Another kind of change moves the amount to its field."""
    fields = bound.fields
    present = [change for change in CHANGES if change in fields] or ["add"]

    def exchange(old: str, new: str) -> None:
        fields[new] = fields.pop(old, 1)
        bound.reword()

    found: list[QWidget] = []
    for change in present:
        options: Options = {k: v for k, v in CHANGES.items() if k == change or k not in present}
        pick = InlineDropDown("Kind of change", options, change)
        pick.chosen.connect(partial(exchange, change))
        put = bound._replace(field=change).put
        found += [pick, _amount(bound.name, fields.get(change), bound.phrasebook, put)]
    spec = bound.phrasebook.game.values.get(fields.get("target", ""))
    return found + ([w.muted("(1 turns it on)")] if spec and spec.role == "switch" else [])
