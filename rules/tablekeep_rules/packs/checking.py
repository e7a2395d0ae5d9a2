"""Checks a game and its entries, so that whatever passes can be played."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from tablekeep_rules.dice.syntax import MAX_NUMBER, FormulaError
from tablekeep_rules.limits import MAX_ENTRY_RULES, MAX_NAME_LETTERS
from tablekeep_rules.packs import cycles, steps
from tablekeep_rules.packs.base import Content, Names
from tablekeep_rules.packs.build_steps import (
    BUILD_NAMES,
    BUILD_QUERIES,
    GEAR,
    SHEET_NAMES,
    Pick,
    Write,
)
from tablekeep_rules.packs.entries import BaseEntry, Choice, Entry, HouseRule, id_of
from tablekeep_rules.packs.fields import formula_mistake, parts_of
from tablekeep_rules.packs.formulas import formula_mistakes, names_in, queries
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.kinds import GENERAL_KINDS
from tablekeep_rules.packs.loading import LoadedGame, read_game
from tablekeep_rules.packs.mistakes import Mistake, Path, id_meant, likely
from tablekeep_rules.packs.procedures import Hit
from tablekeep_rules.packs.references import (
    FoundFormula,
    Reference,
    names_and_formulas,
    references_of,
)
from tablekeep_rules.packs.rules import Grant, Modifier, Usable

CHANGES = ("set", "at_least", "add", "multiply", "override")
_CALLED = {
    "values": "a value",
    "stats": "a stat",
    "kinds": "a kind of entry",
    "tags": "a kind or tag of any entry",
    "build": "a build step",
    "resources": "something to spend or restore",
}


def resources_of(game: Game) -> list[str]:
    """Returns the ids of what can be spent or restored."""
    scores = [key for key, spec in game.values.items() if spec.role == "score"]
    return [*game.pools, "hp", *scores]


class Checker:
    """Finds mistakes. `kinds` has the kind of every id, and `find` gives an unchecked entry."""

    def __init__(
        self,
        game: Game,
        entries: Iterable[Entry],
        kinds: Mapping[str, str],
        find: Callable[[str], Entry | None],
    ) -> None:
        self._game, self._kinds, self._finder = game, kinds, find
        self._names = names_in(game) | dict.fromkeys(game.gives(), "")
        self._entries = entries = list(entries)
        basics = (entry for entry in entries if entry.kind == "basics")
        self._everyones = cycles.dependencies(game, basics)
        # The other entries that the last check looked at.
        self.consulted: set[str] = set()

    def mistakes(self, entry: Entry) -> list[Mistake]:
        """Returns what is wrong with an entry."""
        self.consulted = set()
        kind = self._game.kinds.get(entry.kind)
        names = dict.fromkeys(kind.gives() if kind else (), "")
        questions = [choice.id or entry.id for choice in entry.choices]
        found = [
            *_naming(entry),
            *_shared_answers("choices", "question", questions),
            *self._own_fields(entry),
            *self._within(entry, {(): names}, scope=0),
            *cycles.value_cycles(entry, self._game, self._everyones),
            *cycles.grant_cycles(entry, self._find),
        ]
        return list(dict.fromkeys(found))

    def _find(self, entry_id: str) -> Entry | None:
        self.consulted.add(entry_id)
        return self._finder(entry_id)

    def _own_fields(self, entry: Entry) -> Iterator[Mistake]:
        for key, spec in self._game.fields_of(entry.kind).items():
            value = entry.own.get(key, "")
            if spec.needed and value in ("", ()):
                yield Mistake((key,), f"“{key}” is missing", "Fill it in.")
            elif value and spec.type in ("stat", "entry"):
                names = Names("stats") if spec.type == "stat" else Names("entries", spec.kind)
                yield from self._reference(Reference((key,), str(value), names), entry)

    def game_mistakes(self) -> list[Mistake]:
        """Returns what is wrong with the game's own parts, such as its values and its sheet."""
        game = self._game
        found = [
            *self._within(game, _names_by_field(game), scope=2),
            *_unusable_ids(game),
            *_unknown_fields(game),
            *cycles.pool_cycles(game),
        ]
        return list(dict.fromkeys(found))

    def _within(
        self, content: Content, names: dict[Path, dict[str, str]], scope: int
    ) -> Iterator[Mistake]:
        """Yields the mistakes in the content's parts, references and formulas.

        `names` are the further ones that formulas can read under each path. A name that a part
        gives holds under the first `scope` steps of its path: its entry, or its member of the game.
        """
        parts = dict(parts_of(content))
        for path, part in parts.items():
            if isinstance(part, Content) and (more := dict.fromkeys(part.gives(), "")):
                names.setdefault(path[:scope], {}).update(more)
            yield from self._part(path, part)
        if isinstance(content, BaseEntry):
            yield from _too_many_rules(parts)
        for found in names_and_formulas(content):
            if isinstance(found, Reference):
                yield from self._reference(found, content)
            else:
                own = names.get(found.path[:scope], {}) | names.get(found.path[:1], {})
                yield from self._formula(found, parts, self._names | own if own else self._names)

    def _part(self, path: Path, part: object) -> Iterator[Mistake]:
        match part:
            case int() | float() if not abs(part) <= MAX_NUMBER:
                yield Mistake(path, "This number is too large", f"Keep it within {MAX_NUMBER:,}.")
            case tuple() if path[-1] == "tags" and any(tag != tag.lower() for tag in part):
                remedy = "Write it in lower case, or no rule will notice it."
                yield Mistake(path, "A tag has a capital letter", remedy, disables=False)
            case Modifier():
                yield from self._changes(path, part)
            case Hit(under=True) if "against" not in part.model_fields_set:
                remedy = 'Add against = "to_hit", or the stat to roll under.'
                yield Mistake((*path, "under"), "There is nothing to roll under", remedy, False)
            case HouseRule() if not part.options:
                yield Mistake(("options",), "There are no options", "Give at least one.")
            case Choice() if not (part.among or part.options or part.free):
                remedy = "Give it options, or let the answer be typed."
                yield Mistake((*path, "options"), "There is nothing to choose from", remedy)
            case Grant() if path[0] == "effect":
                remedy = "Give the effect those rules itself."
                yield Mistake((*path, "entry"), "An effect cannot grant an entry", remedy)

    def _changes(self, path: Path, rule: Modifier) -> Iterator[Mistake]:
        given = [change for change in CHANGES if getattr(rule, change) is not None]
        spec = self._game.values.get(rule.target)
        if not given:
            yield Mistake((*path, "add"), "This changes nothing", "Say how much to add.")
        elif spec and spec.role == "factor" and given != ["multiply"]:
            problem = f"“{spec.name}” can only be multiplied"
            yield Mistake((*path, given[0]), problem, "Multiply by 2 to double, 0.5 to halve.")

    def _formula(
        self, found: FoundFormula, parts: dict[Path, object], names: dict[str, str]
    ) -> Iterator[Mistake]:
        path, parsed = found.path, found.formula
        if isinstance(parsed, FormulaError):
            yield formula_mistake(path, parsed)
            return
        dice = found.may_be_dice or self._changes_dice(path, parts.get(path[:-1]))
        yield from formula_mistakes(parsed, path, names, dice=dice)
        for function, words in queries(parsed):
            rule = self._find(words[0]) if function == "house" and words else None
            if isinstance(rule, HouseRule) and not rule.free:
                yield from _unknown(path, words[1:], rule.options, f"an option of {rule.name}")
        if path[-1] == "bonus" and "off_hand" in parsed.uses:
            remedy = "Add off_hand to damage in a rule of its own."
            yield Mistake(path, "A weapon’s bonus would depend on itself", remedy)

    def _changes_dice(self, path: Path, holder: object) -> bool:
        """Returns whether the formula at the path goes into a value that may be made of dice."""
        if path[0] in ("progression", "values"):
            target = str(path[1])
        elif isinstance(holder, Modifier) and path[-1] not in ("when", "multiply"):
            target = holder.target
        else:
            return False
        return target not in self._game.values or self._game.values[target].dice

    def _reference(self, found: Reference, within: Content) -> Iterator[Mistake]:
        path, wanted, names = found
        if names.among != "entries":
            what = _CALLED.get(names.among, f"one of the {names.among}")
            ids = self._ids(names.among)
            for mistake in _unknown(path, [wanted], ids, what):
                named = {"hp", *self._game.values, *self._game.pools}
                meant = id_meant(wanted, {k: self._game.name_of(k) for k in ids if k in named})
                yield mistake._replace(remedy=meant or mistake.remedy, disables=names.needed)
            return
        self.consulted.add(wanted)
        is_own = isinstance(within, BaseEntry) and wanted == within.id
        kind = getattr(within, "kind", "") if is_own else self._kinds.get(wanted)
        if kind is None or names.kind not in ("", kind):
            fitting = [key for key, each in self._kinds.items() if names.kind in ("", each)]
            near = [key for key in fitting if key[:1] == wanted[:1].lower()][:500]
            what = names.kind.replace("-", " ") or "entry"
            problem = f"There is no {what} “{wanted}”" if wanted else f"No {what} is chosen"
            meant = id_meant(wanted, {each.id: each.name for each in self._entries})
            remedy = meant or likely(wanted, near, "Choose another, or add it.")
            yield Mistake(path, problem, remedy, disables=names.needed)

    def _ids(self, among: str) -> list[str]:
        if among == "resources":
            return resources_of(self._game)
        if among in ("kinds", "tags"):
            tags = (tag for entry in self._entries for tag in entry.tags if among == "tags")
            return list(dict.fromkeys((*GENERAL_KINDS, *self._game.kinds, *tags)))
        return [getattr(each, "id", each) for each in getattr(self._game, among)]


def checked_game(text: str, file_name: str = "") -> LoadedGame:
    """Returns a game without what its mistakes disable. Causes are listed before consequences."""
    loaded = read_game(text, file_name)
    entries = dict(loaded.entries)
    kinds = {key: source.kind for key, source in loaded.sources.items()}
    kinds |= {key: entry.kind for key, entry in entries.items()}
    checker = Checker(loaded.game, entries.values(), kinds, entries.get)
    loaded.report(found := checker.game_mistakes())
    # Leaving a part out may spoil others, which then go too, with no further message.
    while loaded.disable(found):
        checker = Checker(loaded.game, entries.values(), kinds, entries.get)
        found = checker.game_mistakes()
    for key, entry in entries.items():
        found = checker.mistakes(entry)
        if source := loaded.sources.get(key):
            loaded.mistakes += [source.placed(mistake, file_name) for mistake in found]
        if any(mistake.disables for mistake in found):
            del loaded.entries[key]
    if not loaded.mistakes:
        loaded.mistakes += _never_offered(loaded, entries)
    return loaded


def _never_offered(loaded: LoadedGame, entries: Mapping[str, Entry]) -> Iterator[Mistake]:
    """Yields a loose end for each kind of entry that nobody has a way to come by."""
    game = loaded.game
    reached = {word for step in game.build if isinstance(step, Pick) for word in step.among}
    reached |= {step.template for step in game.build if isinstance(step, Write)}
    reached |= {spec.kind for kind in game.kinds.values() for spec in kind.fields.values()}
    reached |= {each.id for each in names_and_formulas(game) if isinstance(each, Reference)}
    reached |= {str(part) for _, part in parts_of(loaded.foes) if isinstance(part, str)}
    for entry in entries.values():
        reached |= {word for choice in entry.choices for word in choice.among}
        reached |= {each.id for each in references_of(entry) if each.id != entry.id}
        reached |= {entry.id} if entry.offered_by else set()
    for kind in dict.fromkeys(("class", *game.kinds)):
        own = [each for key, each in entries.items() if each.kind == kind and key in loaded.sources]
        words = {kind, *(word for each in own for word in (each.id, *each.tags))}
        words |= {*game.kinds[kind].tags} if kind in game.kinds else set()
        if own and (kind == "class" or kind not in GENERAL_KINDS) and reached.isdisjoint(words):
            step = f'id = "{"calling" if kind == "class" else kind}", kind = "pick"'
            remedy = f'Add a [[build]] with the three lines {step} and among = ["{kind}"].'
            mistake = Mistake((), f"No page of the builder offers a {kind}", remedy, False)
            yield loaded.sources[own[0].id].placed(mistake, loaded.file_name)


def _names_by_field(game: Game) -> dict[Path, dict[str, str]]:
    """Returns the names that formulas can read only under certain fields of the game."""
    building = _building_names(game)
    names: dict[Path, dict[str, str]] = {
        (field,): building for field in ("build", "budgets", "levels", "names")
    }
    # A procedure that a rider runs can read the fields of the rider's entry.
    riding = [kind for key, kind in game.kinds.items() if key in game.attack.after_rider]
    names["procedures",] = {name: "" for kind in riding for name in kind.gives()}
    return names


def _building_names(game: Game) -> dict[str, str]:
    """Returns the names and tests that only the formulas of building can read."""
    names = BUILD_NAMES | SHEET_NAMES | {f"{key}()": about for key, about in BUILD_QUERIES.items()}
    names |= {f"answer.{step.key}": "The answer to that step" for step in game.build}
    names |= {f"reached.{key}": "That stat on reaching this level" for key in game.stats}
    names["class.hit_die"] = "The sides of the class's hit die"
    for key, kind in game.kinds.items():
        owners = ("own", "class") if key == "class" else ("own",)
        names |= {f"{owner}.{field}": kind.name for owner in owners for field in kind.fields}
    return names


def _unusable_ids(game: Game) -> Iterator[Mistake]:
    for field in ("values", "pools"):
        for key in getattr(game, field):
            if not re.fullmatch("[a-z][a-z0-9_]*", key):
                remedy = f"Call it {id_of(key).replace('-', '_').lstrip('0123456789_') or 'grit'}."
                problem = "Formulas can only read an id of lower-case letters, digits and _"
                yield Mistake((field, key), problem, remedy, disables=False)
    for key in game.pools.keys() & {*game.values, "hp"}:
        yield Mistake(("pools", key), f"“{key}” is already the id of a value", "Rename the pool.")
    # Several steps may add to the one list of gear.
    yield from _shared_answers("build", "step", [step.id for step in game.build], but=GEAR)


def _unknown_fields(game: Game) -> Iterator[Mistake]:
    """Yields a mistake for each field that a write step names and its template does not have."""
    for index, step in enumerate(game.build):
        if isinstance(step, Write):
            known = ["name", "text", *game.fields_of(step.template)]
            named = {
                "for_each": filter(None, [step.for_each]),
                "fields": step.fields,
                "excerpts": step.excerpts.values(),
                "presets": [key for preset in step.presets for key in preset.fields],
            }
            for field, keys in named.items():
                yield from _unknown(("build", index, field), keys, known, "a field of that kind")


def _unknown(
    path: Path, words: Iterable[str], known: Iterable[str], what: str
) -> Iterator[Mistake]:
    for word in words:
        if word not in known:
            yield Mistake(path, f"“{word}” is not {what} in this game", likely(word, known))


def _naming(entry: Entry) -> Iterator[Mistake]:
    if not entry.name.strip():
        yield Mistake(("name",), "The entry has no name", "Give it one.")
    elif max(len(entry.name), len(entry.id)) > MAX_NAME_LETTERS:
        remedy = f"Keep it within {MAX_NAME_LETTERS} characters."
        yield Mistake(("name",), "The name is too long", remedy)
    elif not entry.id or entry.id != id_of(entry.id):
        remedy = f'Write id = "{id_of(entry.id) or "my-entry"}".'
        yield Mistake(("id",), "An id is lower-case words joined by hyphens", remedy)


def _shared_answers(field: str, what: str, ids: list[str], but: str = "") -> Iterator[Mistake]:
    for index, key in enumerate(ids):
        if key in ids[:index] and key != but:
            problem = f"This {what} would share its answer with an earlier one"
            yield Mistake((field, index, "id"), problem, "Give it an id of its own.")


def _too_many_rules(parts: dict[Path, object]) -> Iterator[Mistake]:
    rules = sum(isinstance(part, steps.BaseStep | Modifier | Usable) for part in parts.values())
    if rules > MAX_ENTRY_RULES:
        yield Mistake((), f"This has over {MAX_ENTRY_RULES} rules and steps", "Split it in two.")
