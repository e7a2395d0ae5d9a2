"""Keeps a built-in game in the cache once it is validated, so that a start builds no validators.

What is kept is data alone: it can name pack models and formulas, and nothing else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from tablekeep_rules import cache
from tablekeep_rules.dice.formula import Formula, formula
from tablekeep_rules.packs.base import Content

T = TypeVar("T")


def cached_content(name: str, text: str, read: Callable[[], T]) -> T:
    """Returns what `read` makes of the text: models, alone or in tuples and dictionaries."""
    if (data := cache.recall(name, text.encode())) is not None:
        return cast("T", _content(data, {_name(each): each for each in _models(Content)}))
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


def _content(data: Any, models: dict[str, type[Content]]) -> Any:
    if type(data) is dict:
        # Most fields are plain, and a call for each would slow the start.
        holders = (key for key, each in data.items() if type(each) in (dict, list))
        return data | {key: _content(data[key], models) for key in holders}
    if type(data) is not list:
        return data
    what, *parts = data
    if what == "formula":
        return formula(parts[0])
    if what in models:
        return models[what].model_construct({*parts[1:]}, **_content(parts[0], models))
    items = [_content(each, models) for each in parts]
    return tuple(items) if what == "tuple" else items


def _models(base: type[Content]) -> Iterator[type[Content]]:
    for model in base.__subclasses__():
        yield model
        yield from _models(model)


def _name(model: type[Content]) -> str:
    return f"{model.__module__.rpartition('.')[2]}.{model.__name__}"
