"""Says a change to a character in words, such as "Gold 34 → 340"."""

from __future__ import annotations

from typing import Any

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import BURNED
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.exchange.changes import ABSENT, FieldChange, Fields, Item, Path
from tablekeep_rules.exchange.text import quoted
from tablekeep_rules.packs.build_steps import Roll
from tablekeep_rules.packs.entries import id_of, spoken
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import counted, cut_short, first_few, in_words

# What each field of a character, and of its state of play, is called. A field that holds
# several things with names of their own may need no word. A build step goes by its id.
FIELD_WORDS = {
    "name": "Name",
    "stats": "Base",
    "levels": "Level",
    "choices": "",
    "gear": "Gear",
    "adjustments": "Adjustment",
    "money": "",
    "awards": "XP",
    "diary": "Diary",
    "henchmen": "Henchman",
    "granted": "Allowed by the GM",
    "allowed": "Warning waived",
    "player": "Player",
    "background": "Background",
    "notes": "Notes",
    "gm_notes": "GM notes",
    "portrait": "Portrait",
    "colours": "Colour",
    "own_names": "Name for",
    "own_fight": "Fight on the sheet",
    "fused_from": "Members",
    "epitaph": "Epitaph",
    "hours_passed": "Hours passed",
    "nights": "Nights",
    "house_rules": "House rule",
    "homebrew": "Homebrew",
    "state": "",
    "wounds": "",
    "fell_from": "",
    "changes": "",
    "uses": "",
    "effects": "Effect",
    "modes": "Active",
    "habits": "Usual answer for",
}
_INNER_WORDS = {"left": "time left"}
_MOST_LETTERS = 160


def in_plain_words(
    change: FieldChange, rulebook: Rulebook, mine: Fields, was: Character, now: Character
) -> str:
    """Returns a change as a short sentence. Items are named as they are in `mine`.

    What was lost or used is told as what is left, on the sheet as it `was` and as it is `now`.
    """
    return _Wording(rulebook, mine, was, now).sentence(change)


class _Wording:
    def __init__(self, rulebook: Rulebook, mine: Fields, was: Character, now: Character) -> None:
        self._rulebook, self._mine, self._sheets = rulebook, mine, (was, now)

    def sentence(self, change: FieldChange) -> str:
        side, path, before, after, _ = change
        subject, record = self._subject(path), before if after is ABSENT else after
        match path:
            case ("awards", Item()):
                verbs = ("You gave", "You took") if side == "mine" else ("Earned", "Spent")
                verb = "Struck out" if after is ABSENT else verbs[record["xp"] < 0]
                return f"{verb} {abs(record['xp']):,} XP: {record['reason']}".removesuffix(": ")
            case ("money",):
                coins = dict.fromkeys((*self._rulebook.game.coins, *before, *after))
                each = (
                    FieldChange(side, (*path, c), before.get(c, 0), after.get(c, 0)) for c in coins
                )
                moved = [self.sentence(coin) for coin in each if coin.before != coin.after]
                return ", ".join(moved) or "The purse is as it was"
            case ("diary",):
                return _diary_words({} if before is ABSENT else before, after)
            case ("notes" | "background" | "gm_notes",):
                return f"{subject}: {_prose_words('' if before is ABSENT else before, after)}"
            case ("own_fight",):
                return (
                    f"{subject}: round {after['round']}" if after["round"] else f"{subject} ended"
                )
            case ("fused_from",):
                return f"{subject}: {self._shown([each.get('name') for each in after])}"
            case ("portrait",):
                return "New portrait" if after else "Portrait removed"
            case ("state", "changes", str(key)) if key in self._rulebook.game.pools:
                moves = zip(self._creatures, (before, after), strict=True)
                held = (who.pool_after(key, 0 if by is ABSENT else by) for who, by in moves)
                return f"{subject} {' → '.join(map(self._shown, held))}"
            case ("state", "changes", _) if before is not ABSENT and max(before, after) <= 0:
                return f"{subject} spent {-before} → {-after}"
            case ("state", "wounds"):
                both = zip(self._sheets, self._creatures, strict=True)
                most = [sheet.state.fell_from or who.max_hp for sheet, who in both]
                return f"{self._rulebook.game.name_of('hp')} {self._left(most, change)}"
            case ("state", "uses", str(key)) if any(most := self._allowances(key)):
                return f"{subject}: {self._left(most, change)} left"
            case ("state", "uses", _):
                subject += ": used"
            case ("levels", Item()):
                what = "removed" if after is ABSENT else "gained"
                return f"{subject} {what}: {self._shown(record)}"
            case (*_, Item()):
                what = "removed" if after is ABSENT else "added"
                return f"{self._subject(path[:-1])}: {what} {self._shown(record)}"
        if before is ABSENT:
            return f"{subject}: {self._shown(after)}"
        return f"{subject} {self._shown(before)} → {self._shown(after)}"

    @property
    def _creatures(self) -> list[Creature]:
        return [Creature.of(each, self._rulebook) for each in self._sheets]

    def _allowances(self, key: str) -> list[int]:
        return [costs.allowances(who).get(key, 0) for who in self._creatures]

    def _left(self, most: list[int], spent: FieldChange) -> str:
        pairs = zip(most, (spent.before, spent.after), strict=True)
        return " → ".join(self._shown(full - used) for full, used in pairs if used is not ABSENT)

    def _subject(self, path: Path) -> str:
        words: list[str] = []
        for depth, step in enumerate(path):
            if isinstance(step, Item):
                words.append(f"{self._item_name(path[0], step)}:" if step.name else str(step.nth))
            elif depth == 0 or path[:depth] == ("state",):
                words.append(FIELD_WORDS.get(str(step), self._name(str(step))))
            elif path[0] == "money":
                words.append(str(step).upper() if len(str(step)) < 3 else spoken(str(step)))
            elif step != "stats":
                is_field = any(isinstance(each, Item) for each in path[:depth])
                words.append(self._name(str(step), lower=is_field))
        return " ".join(filter(None, words))

    def _item_name(self, field: object, item: Item) -> str:
        records = (each for each in self._mine.get(str(field), ()) if isinstance(each, dict))
        own = next((each.get("name") for each in records if each.get("id") == item.name), "")
        return own or self._name(item.name.strip())

    def _name(self, key: str, *, lower: bool = False) -> str:
        """Returns the name of a value, a pool or an entry, given its id or a key that holds it."""
        game, key = self._rulebook.game, key.rpartition(":")[2].partition("/")[0]
        if key.startswith(BURNED):
            return f"Burned {self._name(key.removeprefix(BURNED))}"
        if known := game.pools.get(key) or game.values.get(key):
            return known.name
        for step in game.build:
            if isinstance(step, Roll) and step.adds_to and key in (step.id, f"base_{step.id}"):
                name = f"{game.values[step.adds_to].brief} roll"
                return name if key == step.id else f"Starting {name}"
        if not lower and (entry := self._rulebook.entries.get(key)):
            return entry.name
        for gear in self._mine.get("gear", ()) if key.startswith("own-") else ():
            if isinstance(gear, dict) and key == f"own-{id_of(gear.get('name', ''))}":
                return str(gear["name"])
        return _INNER_WORDS.get(key) or (spoken(key).lower() if lower else spoken(key))

    def _shown(self, value: Any) -> str:
        match value:
            case _ if value is ABSENT or value in (None, "", [], {}):
                return "none"
            case bool():
                return "yes" if value else "no"
            case int():
                return f"{value:,}".replace("-", "−")
            case str():
                game = self._rulebook.game
                is_id = value in self._rulebook.entries or value in game.values
                return self._name(value) if is_id else _shortened(value)
            case list():
                return in_words(first_few([self._shown(each) for each in value], 6))
            case dict():
                return self._record(value)
        return str(value)

    def _record(self, record: Fields) -> str:
        """Returns a record's name, then whichever of its other fields say something."""
        titles = ("name", "label", "id", "entry", "class", "target")
        title = next((key for key in titles if record.get(key)), "")
        unsaid = (title, "id", "equipped", "source", "mark", "fresh", "lasts", "left", "sheet")
        details = [
            self._detail(key, value)
            for key, value in record.items()
            if value and key not in unsaid and (key, value) not in (("count", 1), ("power", "0"))
        ]
        more = _shortened(", ".join(details))
        if not title:
            return more or "nothing chosen yet"
        return self._shown(record[title]) + f" ({more})" * bool(more)

    def _detail(self, key: str, value: Any) -> str:
        if key == "attack":
            return f"with {self._name(str(value).removeprefix('own-'))}"
        if isinstance(value, str | list | dict):
            return self._shown(value)
        if key in ("add", "bonus") and isinstance(value, int):
            return f"{value:+}"
        label = "×" if key == "count" else f"{self._name(key, lower=True)} "
        return label + self._shown(value)


def _shortened(text: str) -> str:
    return cut_short(" ".join(text.split()), _MOST_LETTERS)


def _prose_words(before: str, after: str) -> str:
    if after.startswith(before):
        return f"added “{_shortened(after.removeprefix(before))}”"
    old, new = before.splitlines(), after.splitlines()
    added = " ".join(line for line in new if line not in old)
    removed = " ".join(line for line in old if line not in new)
    said = {"added": _shortened(added), "removed": _shortened(removed)}
    return in_words([f"{verb} “{text}”" for verb, text in said.items() if text]) or "rearranged"


def _diary_words(before: diary.Diary, after: diary.Diary) -> str:
    old, new = ({line.id: line for line in diary.latest_first(each)} for each in (before, after))
    added = [quoted(line.text) for key, line in new.items() if key not in old]
    said = [f"{counted(len(added), 'new line')} ({', '.join(first_few(added, 2))})"] * bool(added)
    if struck := len(old.keys() - new.keys()):
        said.append(f"{counted(struck, 'line')} struck out")
    return f"Diary: {in_words(said) or 'reworded'}"
