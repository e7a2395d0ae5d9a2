"""Keeps pack content in the cache once it is validated, so that a start builds no validators.

What is kept is data alone: it can name pack models and formulas, and nothing else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, TypeVar, cast

from tablekeep_rules.cache import is_in_use, keep, recall
from tablekeep_rules.dice.formula import Formula, vouched_formula
from tablekeep_rules.packs.base import Content

T = TypeVar("T")
_HOLDERS = (dict, list)
_MOST_EARLY = 24
# The place in the cache of each entry that has been read in this run, by its fields.
_early: dict[str, int] = {}


def cached_content(name: str, text: str, read: Callable[[], T]) -> T:
    """Returns what `read` makes of the text: models, alone or in tuples and dictionaries."""
    if (data := recall(name, text.encode())) is not None:
        return cast("T", _content(data, _makers()))
    content = read()
    if is_in_use():
        keep(name, text.encode(), _data(content))
    return content


def cached_toml(name: str, text: str) -> dict[str, Any]:
    """Returns the tables of a built-in file, so that a start need not import the parser."""
    return cached_content(name, text, partial(read_toml, text))


def read_toml(text: str) -> dict[str, Any]:
    import tomli

    return tomli.loads(text)


def cached_if_early(fields: object, read: Callable[[], T]) -> T:
    """Returns what `read` makes of the fields, from the cache if they are among a run's first.

    Those are the homebrew that the first screen shows. Later ones would only fill the folder.
    """
    if is_in_use() and len(_early) < _MOST_EARLY:
        text = repr(fields)
        return cached_content(f"entry {_early.setdefault(text, len(_early))}", text, read)
    return read()


def _data(value: object) -> object:
    """Returns the value as JSON holds it. Each list begins with what it stands for."""
    match value:
        case Content():
            given, blank = value.model_fields_set, _blank(type(value))
            # A validator may work a default out from the other fields.
            derived = [
                key for key, each in blank if key not in given and getattr(value, key) != each
            ]
            fields = {key: _data(getattr(value, key)) for key in (*given, *derived)}
            return [_name(type(value)), fields, *derived]
        case Formula():
            return ["formula", value.text]
        case tuple():
            return ["tuple", *map(_data, value)]
        case list():
            return ["list", *map(_data, value)]
        case dict():
            return {key: _data(each) for key, each in value.items()}
    return value


def _content(data: Any, makers: dict[str, Callable[..., object]]) -> Any:
    """Returns what a list or a dictionary of `_data` stands for, using it up."""
    # Most parts are plain, and a call for each would slow the start.
    for key, each in data.items() if type(data) is dict else enumerate(data):
        if type(each) in _HOLDERS:
            data[key] = _content(each, makers)
    return data if type(data) is dict else makers[data[0]](*data[1:])


@cache
def _makers() -> dict[str, Callable[..., object]]:
    """Returns, by the word that a list begins with, what makes its value from the rest."""
    return {
        "formula": vouched_formula,
        "tuple": lambda *items: items,
        "list": lambda *items: list(items),
        **{_name(model): partial(_restored, model) for model in _models(Content)},
    }


def _restored(model: type[Content], fields: dict[str, Any], *derived: str) -> Content:
    made = _blank(model).model_copy(update=fields)
    made.model_fields_set.difference_update(derived)
    return made


@cache
def _blank(model: type[Content]) -> Content:
    """Returns a model with its defaults, which is much quicker to copy than to construct."""
    required: dict[str, Any] = {
        name: None for name, field in model.model_fields.items() if field.is_required()
    }
    return model.model_construct(set(), **required)


def _models(base: type[Content]) -> Iterator[type[Content]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)


def _name(model: type[Content]) -> str:
    return f"{model.__module__.rpartition('.')[2]}.{model.__name__}"
