"""Keeps a built-in game in the cache once it is validated, so that a start builds no validators.

What is kept is data alone: it can name pack models and formulas, and nothing else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from tablekeep_rules import cache
from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.packs.base import Content

T = TypeVar("T")
_HOLDERS = (dict, list)


def cached_content(name: str, text: str, read: Callable[[], T]) -> T:
    """Returns what `read` makes of the text: models, alone or in tuples and dictionaries."""
    if (data := cache.recall(name, text.encode())) is not None:
        return cast("T", _content(data, _makers()))
    content = read()
    if cache.is_in_use():
        cache.keep(name, text.encode(), _data(content))
    return content


def _data(value: object) -> object:
    """Returns the value as JSON holds it. Each list begins with what it stands for."""
    match value:
        case Content():
            fields = {name: _data(getattr(value, name)) for name in type(value).model_fields}
            return [_name(type(value)), fields, *value.model_fields_set]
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


def _makers() -> dict[str, Callable[..., object]]:
    """Returns, by the word that a list begins with, what makes its value from the rest."""
    return {
        "formula": lru_cache(maxsize=None)(partial(Formula, is_checked=True)),
        "tuple": lambda *items: items,
        "list": lambda *items: list(items),
        **{_name(model): partial(_restored, model) for model in _models(Content)},
    }


def _restored(model: type[Content], fields: dict[str, Any], *given: str) -> Content:
    return model.model_construct({*given}, **fields)


def _models(base: type[Content]) -> Iterator[type[Content]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)


def _name(model: type[Content]) -> str:
    return f"{model.__module__.rpartition('.')[2]}.{model.__name__}"
