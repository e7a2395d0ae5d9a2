"""Says what each box of a fillable sheet does to a character."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tablekeep_rules.building import edits as building
from tablekeep_rules.building.totals import with_total
from tablekeep_rules.dice.typed_number import read_number, within
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.gear_names import gear_named, usual_damage
from tablekeep_rules.engine.creature.written import with_written
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.text import squashed
from tablekeep_rules.packs.build_steps import CLASS, GEAR, Pick, Write
from tablekeep_rules.packs.coins import added, read_sum
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet

FROM_THE_SHEET = "Written on the sheet"
_MOST, _MOST_VALUE = 999_999, 9_999


class Box(NamedTuple):
    """One field that was typed in or ticked."""

    topic: str
    # The rest of its key, such as a coin or a value's id.
    about: str
    label: str
    printed: str
    typed: str


def _no_dice() -> float:
    raise TablekeepError("It takes a number, and not dice.")


def _number(typed: str, held: int | None = None, least: int = -_MOST, most: int = _MOST) -> int:
    return within(read_number(typed, _no_dice, held=held), least, most).value


def _named(typed: str, entries: Iterable[Entry]) -> Entry | None:
    wanted = squashed(typed)
    return next((e for e in entries if wanted in (squashed(e.name), squashed(e.id))), None)


class Filler:
    """Changes a character box by box. A box that it cannot use raises, and changes nothing."""

    def __init__(self, character: Character, boxes: Sequence[Box], rulebook: Rulebook) -> None:
        self.character, self._rulebook, self._game = character, rulebook, rulebook.game
        self._typed = {(box.topic, box.about): box.typed for box in boxes}
        self._as_printed = self._sheet
        self._taken = Counter[str]()

    @property
    def _sheet(self) -> Sheet:
        return Sheet.of(self.character, self._rulebook)

    def note(self, line: str) -> None:
        self.character = self.character.changed(notes=f"{self.character.notes}\n{line}".strip())

    def take(self, box: Box) -> None:
        readers: dict[str, Callable[[Box], Character]] = {
            **dict.fromkeys(("name", "player", "background", "notes"), self._text),
            **dict.fromkeys(("pick", CLASS), self._pick),
            **dict.fromkeys(("has", "ability"), self._ability),
            **dict.fromkeys(("pip", "pool"), self._pool),
            **dict.fromkeys(("used", "left"), self._uses),
            "carried": self._carried,
            "level": self._level,
            "choice": self._choice,
            "write": self._written,
            GEAR: self._gear,
            "value": self._value,
            "attack": self._attack,
            "xp": self._xp,
            "money": self._money,
        }
        if box.topic not in readers:
            raise TablekeepError("The sheet has no other place for it.")
        self.character = readers[box.topic](box)

    def _text(self, box: Box) -> Character:
        held = getattr(self.character, box.topic)
        if box.topic in ("name", "player"):
            text = " ".join(box.typed.split())
        elif box.printed and box.printed in held:
            text = held.replace(box.printed, box.typed, 1)
        else:
            text = f"{held}\n{box.typed}"
        return self.character.changed(**{box.topic: text.strip()})

    def _level(self, box: Box) -> Character:
        level = _number(box.typed, self.character.level, self._game.levels.lowest)
        return building.at_level(self.character, level, self._rulebook)

    def _xp(self, box: Box) -> Character:
        more = _number(box.typed, self.character.xp, 0) - self.character.xp
        return edits.with_award(self.character, more, FROM_THE_SHEET) if more else self.character

    def _money(self, box: Box) -> Character:
        amount = box.typed.casefold().removesuffix(box.about.casefold()) or "0"
        held = self.character.money.get(box.about, 0)
        money = added(self.character.money, {box.about: _number(amount, held) - held})
        return self.character.changed(money=money)

    def _pick(self, box: Box) -> Character:
        if picked := self._picked(box.about or CLASS, box.typed):
            return picked
        raise TablekeepError(f"{self._game.short} has none of that name.")

    def _picked(self, step_id: str, name: str) -> Character | None:
        """Answers a step as the builder would, with any gear that the answer brings."""
        steps = (each for each in self._game.build if isinstance(each, Pick) and each.id == step_id)
        for step in steps:
            if entry := _named(name, self._rulebook.among(*step.among)):
                return building.with_chosen(self.character, entry, step, 1, self._rulebook)
        return None

    def _choice(self, box: Box) -> Character:
        pending = self._sheet.who.profile.pending_choices
        choice = next((each.choice for each in pending if each.key == box.about), None)
        if choice is None:
            raise TablekeepError("Nothing on this character asks for it.")
        entry = _named(box.typed, self._rulebook.among(*choice.among)) if choice.among else None
        listed = (each for each in choice.options if squashed(each) == squashed(box.typed))
        answer = entry.id if entry else next(listed, box.typed if choice.free else "")
        if box.typed and not answer:
            raise TablekeepError("It is none of the choices.")
        picked = self._picked(f"choices.{box.about}", box.typed)
        return picked or building.with_answer(self.character, answer, key=box.about)

    def _ability(self, box: Box) -> Character:
        character, rulebook, name = self.character, self._rulebook, box.about or box.typed
        if not box.typed:
            raise TablekeepError("Take it away in the builder.")
        owned = _named(name, (each.entry for each in self._sheet.who.profile.features))
        self._taken[squashed(name)] += 1
        if owned and not (owned.repeats and self._taken[squashed(name)] > 1):
            return character
        for step in self._game.build:
            among = step.among if isinstance(step, Pick) else ()
            kinds = (step.template,) if isinstance(step, Write) else among or ("ability",)
            entry = _named(name, rulebook.among(*kinds))
            takes_several = isinstance(step, Pick) and step.grants and step.count is not None
            if (
                entry
                and isinstance(step, Pick | Write)
                and (takes_several or isinstance(step, Write))
            ):
                return building.with_chosen(character, entry, step, character.level, rulebook)
        raise TablekeepError(f"{self._game.short} has no ability of that name.")

    def _written(self, box: Box) -> Character:
        step_id, _, stat = box.about.partition(":")
        for step in self._game.build:
            if isinstance(step, Write) and step.id == step_id:
                given: dict[str, Any] = {step.for_each: stat} if stat and step.for_each else {}
                return with_written(self.character, step_id, box.typed, self._rulebook, given)
        raise TablekeepError("The sheet has no other place for it.")

    def _carried(self, box: Box) -> Character:
        carried = {str(n): each.gear for n, each in enumerate(self._as_printed.gear)}
        gear = carried.get(box.about)
        if gear is None or gear not in (each.gear for each in self._sheet.gear):
            raise TablekeepError("That is no longer carried.")
        had = _number(box.printed) if box.printed else gear.count
        count = gear.count + _number(box.typed or "0", had, 0) - had
        return edits.with_gear_changed(self.character, gear, self._rulebook, count=count)

    def _gear(self, box: Box) -> Character:
        row, _, column = box.about.partition(":")
        name = self._typed.get((GEAR, f"{row}:name"), "")
        if not name:
            raise TablekeepError("Its row names no gear.")
        count, note = (self._typed.get((GEAR, f"{row}:{each}"), "") for each in ("count", "note"))
        if column == "count":
            _number(count, least=1)
        if column != "name":
            return self.character
        character = self.character
        if coins := read_sum(name, self._game):
            return character.changed(money=added(character.money, coins))
        for line in name.splitlines():
            counted = f"{count} x {line}" if count.isdecimal() and int(count) > 1 else line
            character = edits.with_item(character, counted, self._rulebook)
        if note and (new := [each for each in character.gear if each not in self.character.gear]):
            told = f"{new[-1].note} {note}".strip()
            return edits.with_gear_changed(character, new[-1], self._rulebook, note=told)
        return character

    def _attack(self, box: Box) -> Character:
        row, _, column = box.about.partition(":")
        if not (name := self._typed.get(("attack", f"{row}:name"), "")):
            raise TablekeepError("Its row names no attack.")
        character, rulebook = self.character, self._rulebook
        attack = next(
            (a for a in self._sheet.attacks if squashed(a.plan.name) == squashed(name)), None
        )
        if column == "name" and not attack:
            gear = gear_named(name, rulebook)
            own = gear.changed(tags=gear.tags or ("melee",), damage=usual_damage(rulebook))
            return character.changed(
                gear=(*character.gear, gear if gear.id or gear.damage else own)
            )
        if column == "name":
            return character
        if not attack:
            raise TablekeepError(f"{name} gives no attack.")
        shown = attack.damage if column == "damage" else attack.roll
        if box.typed.replace(" ", "") == shown.replace(" ", ""):
            return character
        if column != "damage" and not attack.roll:
            raise TablekeepError("It has no roll to hit.")
        if column != "damage" and _number(box.typed) == attack.plan.to_hit.number:
            return character
        return edits.with_override(character, column, box.typed, rulebook, attack.key)

    def _value(self, box: Box) -> Character:
        character, key = self.character, box.about
        if (value := self._sheet.values.get(key)) is None:
            raise TablekeepError("This character has no such number.")
        if box.typed == value.text:
            return character
        typed = box.typed.removesuffix(value.spec.unit.strip()).strip()
        if (
            value.explained.dice.dice
            or value.explained.overridden
            or re.match(r"\d*[^\W\d]", typed)
        ):
            return edits.with_override(character, key, typed, self._rulebook)
        now = value.explained.number
        held = now if box.printed and not value.spec.signed else None
        wanted = _number(typed, held, -_MOST_VALUE, _MOST_VALUE)
        return with_total(character, key, wanted, FROM_THE_SHEET, self._rulebook)

    def _pool(self, box: Box) -> Character:
        sheet, key, state = self._sheet, box.about, self.character.state
        pool = next((p for p in (*sheet.pools, *sheet.worn_scores([key])) if p.id == key), None)
        if pool is None:
            raise TablekeepError("This character has no such number.")
        if box.topic == "pip":
            more = (1 if box.typed else -1) * (1 if pool.counts_up else -1)
            # A number in the box has the last word.
            more *= ("pool", key) not in self._typed
        else:
            more = _number(box.typed.partition("/")[0], pool.current) - pool.current
        if key != HP:
            state = replace(state, changes=added(state.changes, {key: more}))
        elif more > state.wounds:
            raise TablekeepError(f"That is more than the most, {pool.maximum}.")
        else:
            state = replace(state, wounds=state.wounds - more)
        return self.character.changed(state=state)

    def _uses(self, box: Box) -> Character:
        state = self.character.state
        if box.topic == "used":
            more = 1 if box.typed else -1
        else:
            more = _number(box.printed) - _number(box.typed, _number(box.printed), 0)
        if state.uses.get(box.about, 0) + more < 0:
            raise TablekeepError("That is more than it has.")
        return self.character.changed(
            state=replace(state, uses=added(state.uses, {box.about: more}))
        )
