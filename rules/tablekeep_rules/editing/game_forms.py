"""Reads and changes a game's stats and basic rules, for the forms of the game editor.

An id never changes and a removed stat stays declared, so formulas and characters' files hold.
The other `game_` modules change the rest of a game through `GameForms`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from tablekeep_rules.dice.formula import formula, plain_dice
from tablekeep_rules.dice.syntax import FormulaError, Name
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_NAME_LETTERS
from tablekeep_rules.packs.build_steps import BUILD_NAMES, SHEET_NAMES
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.fields import Fields, as_written
from tablekeep_rules.packs.formulas import names_in
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.look import OF_VALUES
from tablekeep_rules.packs.writing import GameText

# Each way to get stats, and what it asks for.
METHODS = {
    "typed": ("Typed in freely", ""),
    "points": ("Bought with points", "Points to spend"),
    "dice": ("Rolled", "Dice for each stat"),
    "assign": ("Assigned from a list", "Numbers to assign"),
}
_RANGES = {"": "", "tag('melee')": "Melee", "tag('ranged')": "Ranged", "not tag('melee')": "Ranged"}
_DICE_OR_POINTS = ("cost", "start", "most", "assign", "shown", "dice", "wanted", "label")


class RuleField(NamedTuple):
    """One field of a basic rule: a formula, or the stat that is added to a number."""

    label: str
    rule: Fields
    field: str

    @property
    def value(self) -> str:
        return str(self.rule[self.field])

    @property
    def is_stat(self) -> bool:
        return self.field not in ("set", "foe")


class UsualStats(NamedTuple):
    """What each way of getting stats starts from, and the stat of a usual foe."""

    wanted: str
    dice: str
    assign: list[int]
    points: int
    foe: int


def text_of(file: GameFile) -> str:
    """Returns a game's text as it is edited."""
    return file.data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def edited(pack: GamePack, change: Callable[[GameForms], object]) -> GameFile:
    """Returns the game's file after a change. One that would bring a mistake is refused."""
    forms = GameForms(pack)
    if forms.obstacle:
        raise TablekeepError(forms.obstacle)
    change(forms)
    file = GameFile(pack.id, forms.text().encode(errors="replace"))
    known = {(each.entry, each.problem) for each in pack.mistakes}
    after = GamePack(pack.id, file)
    removed = {*pack.game.stats, *pack.game.pools} - {*after.game.stats, *after.game.pools}
    for each in after.mistakes:
        if each.disables and (each.entry, each.problem) not in known:
            user = f"“{each.entry}”" if each.entry else f"the part “{each.field}”"
            in_use = f"It is still used by {user}. Change that first, on the Text tab."
            raise TablekeepError(in_use if removed else each.advice)
    return file


class GameForms(GameText):
    """One change to a game of the user's own. `game` is the game as it was before."""

    def __init__(self, pack: GamePack) -> None:
        super().__init__(text_of(pack.file) if pack.file else "")
        self.pack, self.game = pack, pack.game
        stopped = pack.obstacle or any(each.disables and not each.entry for each in pack.mistakes)
        self.obstacle = "The forms return once the mistake in the text is mended." * bool(stopped)

    def rename(self, name: str) -> None:
        self.header.update(name=checked_name(name), short=checked_name(name))

    def set_colour(self, colour: str) -> None:
        self.table("look").pop("dark_accent", None)
        self.table("look")["accent"] = colour

    def rename_value(self, key: str, name: str) -> None:
        """Renames a stat, HP or armour, and the labels of the basic rules that add it."""
        old, spec = self.game.values[key], self.value(key)
        spec["name"] = name = checked_name(name)
        spec.pop("short", None)
        if key == "max_hp" and name.lower() != "hit points":
            spec["short"] = name
        if key in ("max_hp", self.game.armor):
            said = re.compile(rf"\b{re.escape(old.name)}\b", re.I)
            for basics in (each for each in self.listed("basics") if "text" in each):
                basics["text"] = said.sub(lambda _: name, str(basics["text"]))
        for rule in self._rules():
            if rule.get("label") == old.name and _mentions(rule, key):
                if rule.get("kind") == "check":
                    rule.setdefault("id", id_of(old.name))
                rule["label"] = name

    def add_stat(self, name: str) -> None:
        """Adds a stat like the last one, with its check. A removed one returns by its name."""
        name, game = checked_name(name), self.game
        named = [key for key, spec in game.values.items() if spec.name.lower() == name.lower()]
        if {*named} & {*game.stats}:
            raise TablekeepError(f"There is already a stat called {name}.")
        removed = (key for key in named if key in self.table("values", key))
        key = next((k for k in removed if game.values[k].role == "switch"), self.free_id(name))
        model = game.stats[-1] if game.stats else key
        spec = _renamed(self.value(model), model, key) if game.stats else {"foe": 0}
        spec.pop("short", None)
        self.table("values", key)[key] = spec | {"name": name}
        for rules, check in self.checks(model):
            rules.append(_renamed(check, model, key) | {"label": name})
        self._set_stats([*game.stats, key])

    def move_stat(self, nth: int, other: int) -> None:
        stats = list(self.game.stats)
        stats[nth], stats[other] = stats[other], stats[nth]
        self._set_stats(stats)

    def remove_stat(self, key: str) -> None:
        """Takes a stat off the sheet and out of the builder. Formulas then read it as nothing."""
        for nth, setting in enumerate(self.settings()):
            if setting.is_stat and setting.value == key:
                self.set_setting(nth, "0")
        for rules, check in self.checks(key):
            rules.remove(check)
        self.value(key)["role"] = "switch"
        self.value(key).pop("foe", None)
        self._set_stats([each for each in self.game.stats if each != key])

    def method(self) -> tuple[str, str] | None:
        """Returns how stats are got and with what, unless the game has a way of its own."""
        if (step := self.stats_step()) is None:
            return None
        if step["kind"] == "roll":
            return "dice", str(step["dice"])
        if step.get("assign"):
            return "assign", ", ".join(map(str, step["assign"]))
        budget = next(iter(step.get("cost", ())), "")
        return ("points", self.game.budgets[budget].text) if budget else ("typed", "")

    def set_method(self, method: str, detail: str | None = None) -> None:
        """Changes how stats are got. With no `detail`, the method starts from a usual one."""
        step, count = self.stats_step(), len(self.game.stats)
        assert step is not None
        usual = self.usual_stats()
        if detail is None:
            for field in (*_DICE_OR_POINTS, "advice", "shortcut", "objections"):
                step.pop(field, None)
            step["kind"] = "roll" if method == "dice" else "points"
        if method == "typed":
            step["wanted"] = usual.wanted
        elif method == "dice":
            step["dice"] = usual.dice if detail is None else detail
        elif method == "assign":
            typed = (detail or "").replace("−", "-").replace(",", " ").split()
            if detail is not None and (len(typed) < count or not all(map(_is_whole, typed))):
                raise TablekeepError(f"Give {count} whole numbers, with commas between them.")
            step["assign"] = [int(each) for each in typed] or usual.assign
        else:
            budget = next(iter(step.setdefault("cost", {"stat_points": 1})))
            self.table("budgets", budget)[budget] = as_written(detail or str(usual.points))

    def _die_rolled_under(self) -> str:
        """Returns the dice that are rolled under a stat, or "" if stats are added."""
        checks = (check for stat in self.game.stats for _, check in self.checks(stat))
        die = next((str(each.get("dice")) for each in checks if each.get("under")), "")
        named = (each for each in self._rules() if each.get("target") == die and "set" in each)
        return next((str(each["set"]) for each in named), die)

    def usual_stats(self) -> UsualStats:
        """A stat to add is small. One to roll under lies from 40% to 70% of the way up the dice."""
        count = len(self.game.stats)
        if not (die := self._die_rolled_under()):
            return UsualStats("d4 - 1", "d4", list(range(count))[::-1], 2 * count, 0)
        try:
            dice = plain_dice(die)
        except TablekeepError:
            dice = plain_dice(die := "d20")
        totals, step = dice.highest - dice.lowest + 1, 0.3 / max(count - 1, 1)
        numbers = [dice.lowest - 1 + round(totals * (0.7 - nth * step)) for nth in range(count)]
        return UsualStats(die, die, numbers, sum(numbers), (dice.lowest + dice.highest) // 2)

    @contextmanager
    def stats_following(self) -> Iterator[None]:
        """Surrounds a change to the rolls. Stats that were left as usual go on suiting them."""
        was = self.usual_stats()
        yield
        if (now := self.usual_stats()) == was:
            return
        step = self.stats_step() or {}
        places = [(step, field, field) for field in ("wanted", "dice", "assign")]
        places += [(self.table("budgets", key), key, "points") for key in step.get("cost", ())]
        places += [(self.value(stat), "foe", "foe") for stat in self.game.stats]
        for table, key, field in places:
            if table.get(key) == getattr(was, field):
                table[key] = getattr(now, field)

    def build_step(self, step_id: str) -> Fields:
        return next((each for each in self.listed("build") if each.get("id") == step_id), {})

    def limit(self, step_id: str) -> str:
        """Returns the most that a build step gives, of a stat or of entries, or "" for no limit."""
        step = self.build_step(step_id)
        return str(step.get(_limiting(step), ""))

    def set_limit(self, step_id: str, typed: str) -> None:
        step = self.build_step(step_id)
        if not typed.strip():
            step.pop(_limiting(step), None)
        elif typed.strip().isdecimal():
            step[_limiting(step)] = int(typed)
        else:
            raise TablekeepError("Type a whole number, or nothing for no limit.")

    def settings(self) -> list[RuleField]:
        """Returns the plain numbers, dice and added stats of the game's basic rules."""
        found, stats = [], (*self.game.stats, 0)
        for rule in self._rules():
            spec = self.game.values.get(str(rule.get("target")))
            reach = _RANGES.get(str(rule.get("when", "")))
            if spec and reach is not None:
                name = f"{reach} {spec.name.lower()}" if reach else spec.name
                if "set" in rule:
                    found.append(RuleField(name if spec.dice else f"{name}: start at", rule, "set"))
                elif rule.get("add") in stats:
                    is_goal = rule["target"] == "to_hit" and self._die_rolled_under()
                    verb = "at or under" if is_goal else "add"
                    found.append(RuleField(f"{name}: {verb}", rule, "add"))
        if (roll := self.game.turns.initiative) and roll.text in map(str, stats):
            found.append(RuleField("Turns go by", self.table("turns", "initiative"), "initiative"))
        for key in (self.game.armor, *self.game.stats):
            if key and self.game.values[key].foe and "foe" in self.value(key):
                found.append(
                    RuleField(f"Usual foe’s {self.game.name_of(key)}", self.value(key), "foe")
                )
        return found

    def set_setting(self, nth: int, value: str) -> None:
        _, rule, field = self.settings()[nth]
        usual = self._usual_armor()
        if field == "set" and re.search(r"\b(under|below)\b", value.lower()):
            raise TablekeepError("Type only the dice, and choose to roll at or under a stat.")
        if field == "set" and rule["target"] == self.game.armor:
            # Foes that had the same armour as everyone else go on doing so.
            armor = self.value(self.game.armor)
            if armor.get("foe") == rule[field] and _is_whole(value):
                armor["foe"] = int(value)
        with self.stats_following():
            rule[field] = as_written(value)
        if field == "add":
            rule["label"] = spec.name if (spec := self.game.values.get(value)) else ""
        if usual is not None and (now := self._usual_armor()) is not None:
            # The game's own foes stay as far from the usual one as they were.
            for values in (foe.get("values", {}) for foe in self.listed("foe")):
                if isinstance(values.get(self.game.armor), int):
                    values[self.game.armor] += now - usual

    def _usual_armor(self) -> int | None:
        usual = self.value(self.game.armor).get("foe") if self.game.armor else None
        return usual if isinstance(usual, int) else None

    def _set_stats(self, stats: list[str]) -> None:
        """Sets the stats. Lists that held them all follow, and other lists lose removed ones."""
        before, self.header["stats"] = {*self.game.stats}, stats
        lists = [each.get("shows", []) for each in self.listed("sheet")]
        for ids in (*lists, *(each.get("among", []) for each in self.listed("build"))):
            if before and before <= {*ids}:
                at = min(map(ids.index, before))
                ids[at:] = [*stats, *(each for each in ids[at:] if each not in before)]
            else:
                ids[:] = [each for each in ids if each in stats or each not in before]
        for nth, block in reversed(list(enumerate(self.listed("sheet")))):
            if block["block"] in OF_VALUES and block.get("shows") == []:
                self.remove("sheet", nth)
        if numbers := (self.stats_step() or {}).get("assign"):
            lowest = min(numbers) if self._die_rolled_under() else 0
            numbers += [lowest] * (len(stats) - len(numbers))

    def stats_step(self) -> Fields | None:
        steps = (each for each in self.listed("build") if not each.get("each_level"))
        numbers = (each for each in steps if each["kind"] in ("points", "roll"))
        return next((each for each in numbers if each["id"] == "stats"), None)

    def value(self, key: str) -> Fields:
        spec: Fields = self.table("values", key).setdefault(key, {})
        return spec

    def placed_rules(self) -> Iterator[tuple[list[Fields], Fields]]:
        """Yields each basic rule with the list that it is in. An entry may hold any mistake."""
        for entry in self.listed("basics"):
            yield from ((entry["rules"], rule) for rule in tables_in(entry.get("rules")))

    def _rules(self) -> list[Fields]:
        return [rule for _, rule in self.placed_rules()]

    def checks(self, stat: str) -> list[tuple[list[Fields], Fields]]:
        names = (stat, spec.name) if (spec := self.game.values.get(stat)) else ()
        checks = (each for each in self.placed_rules() if each[1].get("kind") == "check")
        named = (each for each in checks if each[1].get("label") in names)
        return [(rules, rule) for rules, rule in named if _mentions(rule, stat)]

    def free_id(self, name: str) -> str:
        """Returns an id that a formula reads as a name, and that means nothing else there."""
        stem = re.sub("[^a-z0-9]+", "_", id_of(name)).strip("_") or "number"
        taken = names_in(self.game).keys() | {*self.game.gives(), *BUILD_NAMES, *SHEET_NAMES}
        for key in (stem, f"my_{stem}", *(f"my_{stem}_{n}" for n in range(2, len(taken)))):
            with suppress(FormulaError):
                if key not in taken and isinstance(formula(key).tree, Name):
                    return key
        raise TablekeepError("Choose another name.")


def checked_name(typed: str) -> str:
    if not 0 < len(name := typed.strip()) <= MAX_NAME_LETTERS:
        raise TablekeepError(f"Give it a name, of up to {MAX_NAME_LETTERS} characters.")
    return name


def _limiting(step: Fields) -> str:
    return "most" if step.get("kind") == "points" else "count"


def _is_whole(word: str) -> bool:
    return bool(re.fullmatch("[+-]?[0-9]{1,6}", word))


def tables_in(value: object) -> list[Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _mentions(rule: Fields, key: str) -> bool:
    return bool(_renamed(rule, key, "") != rule)


def _renamed(value: Any, old: str, new: str) -> Any:
    """Returns a copy in which every mention of one id is another."""
    if isinstance(value, dict):
        return {key: _renamed(each, old, new) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, old, new) for each in value]
    return re.sub(rf"\b{re.escape(old)}\b", new, value) if isinstance(value, str) else value
