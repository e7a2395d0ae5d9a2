"""Finds the formulas in any content and the things that it names, by the marks in its schema."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, get_args, get_origin

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.packs.base import HOLDS_FORMULAS, MAY_BE_DICE, Content, Names
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.formulas import embedded, queries
from tablekeep_rules.packs.mistakes import Path
from tablekeep_rules.packs.rules import Grant

# The kind of entry that each test names in its quotes.
_ASKED_OF = {"levels": "class", "house": "house-rule", "setting": "house-rule"}


class Reference(NamedTuple):
    """A word in some content that must be the id of something."""

    path: Path
    id: str
    names: Names = Names("entries")

    @property
    def needed(self) -> bool:
        return self.names.needed


class FoundFormula(NamedTuple):
    """A formula in some content, or the error in one that is written inside a text."""

    path: Path
    formula: Formula | FormulaError
    may_be_dice: bool


def names_and_formulas(content: Content) -> Iterator[Reference | FoundFormula]:
    """Yields every reference and formula in the content, however deep."""
    for found in _marked(content, (), (), ()):
        yield found
        if isinstance(found, FoundFormula) and isinstance(found.formula, Formula):
            for function, words in queries(found.formula):
                if kind := _ASKED_OF.get(function):
                    named = words if kind == "class" else words[:1]
                    yield from (Reference(found.path, w, Names("entries", kind)) for w in named)


def references_of(entry: Entry) -> Iterator[Reference]:
    """Yields the other entries that an entry names."""
    for found in names_and_formulas(entry):
        if isinstance(found, Reference) and found.names.among == "entries":
            yield found


def grants_of(entry: Entry) -> Iterator[Reference]:
    """Yields the entries that whoever has this entry has too."""
    for index, rule in enumerate(entry.rules):
        if isinstance(rule, Grant):
            yield Reference(("rules", index, "entry"), rule.entry)
    for index, choice in enumerate(entry.choices):
        if choice.among and choice.default and choice.grants:
            yield Reference(("choices", index, "default"), choice.default)


def _marked(
    value: object, path: Path, marks: tuple[object, ...], key_marks: tuple[object, ...]
) -> Iterator[Reference | FoundFormula]:
    match value:
        case Content():
            more = value.marks()
            for name, (default, marks, key_marks) in _schema(type(value)).items():
                if (inner := getattr(value, name)) is not default and (inner or inner != default):
                    marks += (more[name],) if name in more else ()
                    yield from _marked(inner, (*path, name), marks, key_marks)
        case dict():
            for key, inner in value.items():
                yield from _marked(key, (*path, key), key_marks, ())
                yield from _marked(inner, (*path, key), marks, ())
        case tuple():
            for index, inner in enumerate(value):
                yield from _marked(inner, (*path, index), marks, key_marks)
        case Formula():
            yield FoundFormula(path, value, MAY_BE_DICE in marks)
        case str() if "{" in value and HOLDS_FORMULAS in marks:
            yield from (FoundFormula(path, inner, True) for inner in embedded(value))
        # A name with a blank in it is known only once that is filled in.
        case str() if "{" not in value:
            yield from (Reference(path, value, mark) for mark in marks if isinstance(mark, Names))


@cache
def _schema(
    model: type[Content],
) -> dict[str, tuple[object, tuple[object, ...], tuple[object, ...]]]:
    """Returns each field's default, the marks on its values, and the marks on its keys."""
    return {
        name: (
            field.default,
            (*field.metadata, *_marks_in(field.annotation, of_keys=False)),
            (*_marks_in(field.annotation, of_keys=True),),
        )
        for name, field in model.model_fields.items()
    }


def _marks_in(annotation: object, *, of_keys: bool) -> Iterator[object]:
    inner = get_args(annotation)
    if get_origin(annotation) is dict:
        yield from _marks_in(inner[0 if of_keys else 1], of_keys=False)
        return
    if not of_keys:
        yield from getattr(annotation, "__metadata__", ())
    for each in inner:
        yield from _marks_in(each, of_keys=of_keys)
