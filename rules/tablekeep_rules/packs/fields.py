"""Converts between an entry and the plain fields that a file holds."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, Union, get_args

from pydantic import Discriminator, Tag, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.cached_content import cached_if_early
from tablekeep_rules.packs.entries import MODELS, BaseEntry, Entry, Plain, id_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.kinds import GENERAL_KINDS
from tablekeep_rules.packs.mistakes import Mistake, Path, likely
from tablekeep_rules.packs.templates import kind_names
from tablekeep_rules.wording import capitalised

Fields = dict[str, Any]

_SLIPS = (
    "value_error",
    "missing",
    "extra_forbidden",
    "greater_than_equal",
    "less_than_equal",
    "float_parsing",
    "too_short",
)
_SHAPES = {
    "tuple_type": 'a list in square brackets, such as ["melee"]',
    "dict_type": "a table in braces, such as { hp = 1 }",
    "string_type": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "model": "a table in braces",
}


def fields_of(content: Content) -> Fields:
    """Returns the content as one would write it: its kind, and all that is not a default."""
    fields = {
        name: plain(value)
        for name, value in content
        if name in ("kind", "do") or value != type(content).model_fields[name].default
    }
    own = fields.pop("own", {}) if isinstance(content, BaseEntry) else {}
    return fields | {key: value for key, value in own.items() if value not in ("", [])}


def plain(value: object) -> Any:
    match value:
        case Content():
            return fields_of(value)
        case Formula():
            return as_written(value.text)
        case tuple():
            return [plain(each) for each in value]
        case dict():
            return {key: plain(each) for key, each in value.items()}
    return value


def as_written(text: str) -> int | str:
    """Returns a formula as a file holds it. One that is just a number needs no quotes."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else text


def parts_of(value: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    """Yields everything inside a value, with the path to it."""
    yield path, value
    if isinstance(value, Content):
        for name in type(value).model_fields:
            if inner := getattr(value, name):
                yield from parts_of(inner, (*path, name))
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from parts_of(inner, (*path, key))
    elif isinstance(value, tuple | list):
        for index, inner in enumerate(value):
            yield from parts_of(inner, (*path, index))


@cache
def _adapter() -> TypeAdapter[Entry]:
    """Returns one adapter for all the models, which is much quicker to build than one for each."""
    tagged = tuple(Annotated[model, Tag(f"[{model.__name__}]")] for model in get_args(Entry))
    by_kind = Discriminator(lambda fields: f"[{MODELS.get(fields['kind'], Plain).__name__}]")
    any_entry: Any = Annotated[Union[tagged], by_kind]  # noqa: UP007
    return TypeAdapter(any_entry)


def read_entry(kind: str, fields: Fields, game: Game | None = None) -> Entry:
    """Returns the entry with these fields, or raises. Its id follows from its name if left out."""
    declared = game.kinds.get(kind) if game else None
    made = {"id": id_of(str(fields.get("name", "")))} | fields | {"kind": kind, "own": {}}
    if declared and declared.fields:
        made = {key: value for key, value in made.items() if key not in declared.fields}
        made["own"] = declared.blanks | declared.read(fields)
    if fields.get("pack"):
        return cached_if_early(made, lambda: _adapter().validate_python(made))
    return _adapter().validate_python(made)


def read_fields(kind: str, fields: Fields, game: Game) -> Entry | list[Mistake]:
    """Returns the entry with these fields, or what is wrong with its shape."""
    if fields.get("pack") and kind in game.tolerated:
        ignored = {*game.tolerated[kind]} - {*game.fields_of(kind)}
        fields = {key: value for key, value in fields.items() if key not in ignored}
    elif kind not in GENERAL_KINDS and kind not in game.kinds:
        remedy = likely(kind, kind_names(game))
        return [Mistake((), f"“{kind}” is not a kind of entry", remedy)]
    try:
        return read_entry(kind, fields, game)
    except ValidationError as error:
        found = [explained(each, fields, game.fields_of(kind)) for each in error.errors()]
    return [_as_a_rule(mistake, fields, game) for mistake in found]


def _as_a_rule(mistake: Mistake, fields: Fields, game: Game) -> Mistake:
    """Shows the rule to write, where an entry has a value such as damage as if it were a field."""
    if len(mistake.path) != 1 or not mistake.problem.endswith("is not a field here"):
        return mistake
    word = str(mistake.path[0])
    given = json.dumps(fields[word], ensure_ascii=False, default=str)
    for key, spec in game.values.items():
        if id_of(word) in (id_of(key), id_of(spec.name)):
            rule = f'kind = "modifier", target = "{key}", add = {given:.80}'
            if key == "damage":
                rule = f'kind = "attack", damage = {given:.80}, tags = ["melee"]'
            return mistake._replace(remedy=f"Write rules = [{{ {rule} }}]")
    return mistake


def fits_a_form(kind: str, fields: Fields, game: Game) -> bool:
    """Returns whether all has the right shape, though a field may be wrong, unknown or missing."""
    try:
        read_entry(kind, fields, game)
    except ValidationError as error:
        return all(each["type"] in _SLIPS for each in error.errors())
    return kind in kind_names(game)


def has_step(value: object, step: str | int) -> bool:
    """Returns whether the value is a table with this key, or a list with this position."""
    if isinstance(value, list | tuple):
        return step in range(len(value))
    return isinstance(value, dict) and step in value


def explained(error: ErrorDetails, written: Any, own: Iterable[str] = ()) -> Mistake:
    """Returns one of pydantic's errors about what was written, in plain words."""
    context, cause = error.get("ctx", {}), error["type"]
    path: Path = ()
    tag = False
    # Pydantic adds the names of the types that it tried, which are nowhere in what was written.
    for nth, step in enumerate(error["loc"], 1):
        is_last = nth == len(error["loc"])
        tags = (written.get("kind"), written.get("do")) if isinstance(written, dict) else ()
        # A step such as { do = "tag", tag = … } has its type's name as a key too.
        tag = step in tags and not tag
        if has_step(written, step) and not tag:
            path, written = (*path, step), written[step]
        elif is_last and cause == "missing":
            path += (step,)
    if cause.startswith("union_tag"):
        path += (context["discriminator"].strip("'"),)
    if cause in ("missing", "union_tag_not_found"):
        return Mistake(path, f"“{path[-1]}” is missing", "Fill it in.")
    if cause == "extra_forbidden":
        others = _field_names(Content).union(own) - {path[-1]}
        remedy = likely(path[-1], sorted(others), "Remove it, or make it a comment with #.")
        return Mistake(path, f"“{path[-1]}” is not a field here", remedy)
    if cause in ("literal_error", "union_tag_invalid"):
        word = context.get("tag", error["input"])
        known = re.findall("'([^']+)'", context.get("expected") or context["expected_tags"])
        return Mistake(path, f"“{word!s:.80}” is not one of the choices", likely(word, known))
    if cause == "too_short":
        return Mistake(path, "This is empty", "Put at least one thing in it.")
    if isinstance(fault := context.get("error"), FormulaError):
        return formula_mistake(path, fault)
    if shape := next((shape for key, shape in _SHAPES.items() if cause.startswith(key)), ""):
        return Mistake(path, "This is the wrong sort of value", f"Write {shape}.")
    said = error["msg"].removeprefix("Value error, ").replace("Input", "This")
    problem, _, remedy = said.partition(". ")
    if problem.endswith("."):
        problem, remedy = "This cannot be used", problem
    return Mistake(path, capitalised(problem), remedy or "Change it to fit.")


def formula_mistake(path: Path, error: FormulaError) -> Mistake:
    if not error.text.strip():
        return Mistake(path, "This is empty", "Type a number, dice or a formula.")
    remedy = f"Look at character {error.position + 1} of “{error.text:.80}”."
    return Mistake(path, error.problem, remedy)


def _field_names(model: type[Content]) -> set[str]:
    return set(model.model_fields).union(*map(_field_names, model.__subclasses__()))
