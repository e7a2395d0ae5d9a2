"""Says what each box of a fillable sheet does to a character."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from tablekeep_rules.building import allowances, henchmen, purse
from tablekeep_rules.building import edits as building
from tablekeep_rules.building.totals import with_total
from tablekeep_rules.dice.typed_number import read_number, split_sign, within
from tablekeep_rules.documents.character import Character, Henchman
from tablekeep_rules.documents.file_names import derived_id
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands import AddEffect, AdjustPool, Command, RemoveEffect, SetHp
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.creature import HP
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.gear_names import gear_named, usual_damage
from tablekeep_rules.engine.creature.written import with_written
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.played import played
from tablekeep_rules.exchange.text import squashed
from tablekeep_rules.packs.build_steps import CLASS, GEAR, Pick, Write
from tablekeep_rules.packs.coins import added, read_sum, sum_text
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import kind_of
from tablekeep_rules.views import lines
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.status import Pool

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


def _amount(box: Box, held: int, least: int = -_MOST) -> int:
    """Reads an amount such as "12", "+3" or "12 HP". After a printed debt, a minus is a debt."""
    typed = box.typed.partition("/")[0].casefold().strip().removesuffix(box.label.casefold())
    return _number(typed, None if _is_debt(box) else held, least)


def _is_debt(box: Box) -> bool:
    return split_sign(box.printed)[0] == split_sign(box.typed)[0] == "-"


def _count(typed: str) -> int:
    return _number(typed.strip("xX× ") or "1", least=1, most=_MOST_VALUE)


def _named(typed: str, entries: Iterable[Entry]) -> Entry | None:
    wanted = squashed(typed)
    return next((e for e in entries if wanted in (squashed(e.name), squashed(e.id))), None)


class BoxReader:
    """Changes a character box by box. A box that it cannot use raises, and changes nothing."""

    def __init__(self, character: Character, boxes: Sequence[Box], rulebook: Rulebook) -> None:
        self.character, self._rulebook, self._game = character, rulebook, rulebook.game
        self._typed = {(box.topic, box.about): box.typed for box in boxes}
        self._boxes, self._money_printed = boxes, character.money
        self._carried_gear = {str(n): each.gear for n, each in enumerate(self._sheet.gear)}
        self._pools_read: set[str] = set()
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
            **dict.fromkeys(("pip", "tally", "pool"), self._pool),
            **dict.fromkeys(("carried", "details"), self._carried),
            **dict.fromkeys(("wage", "morale"), self._terms),
            **dict.fromkeys(("aside", "check"), self._worked_out),
            **dict.fromkeys(("used", "left"), self._uses),
            "hire": self._hire,
            "mode": self._mode,
            "tick": self._tick,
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
        more = _amount(box, self.character.xp, 0) - self.character.xp
        return edits.with_award(self.character, more, FROM_THE_SHEET) if more else self.character

    def _money(self, box: Box) -> Character:
        coin, held = box.about, self._money_printed.get(box.about, 0)
        sign, typed = split_sign(box.typed or "0")
        typed, odd = re.subn(r"(?<=\d)\.\d\d?\b", "", re.sub(r"\.00?\b", "", typed))
        if coins := read_sum(typed, self._game):
            more = added({}, coins, -1 if sign == "-" else 1)
            is_change = sign in ("+", "-") and not _is_debt(box)
            more = more if is_change else added(more, {coin: -held})
        else:
            more = {coin: _amount(box._replace(typed=sign + typed), held) - held}
        self.character = self.character.changed(money=added(self.character.money, more))
        if odd:
            raise TablekeepError("Only the whole number has gone into the purse.")
        return self.character

    def _terms(self, box: Box) -> Character:
        if all(each.id != box.about for each in self.character.henchmen):
            raise TablekeepError("That henchman has left.")
        if box.topic == "wage":
            terms = henchmen.wage_terms(box.typed, self._game)
        else:
            terms = {"morale": _number(box.typed or "0", None, -99, 99)}
        return henchmen.with_terms(self.character, box.about, **terms)

    def _hire(self, box: Box) -> Character:
        row, _, column = box.about.partition(":")
        if not (name := self._typed.get(("hire", f"{row}:name"), "")):
            raise TablekeepError("Its row names nobody.")
        new = Henchman(id=derived_id(f"{row} {name} {len(self.character.versions)}"), name=name)
        if all(each.id != new.id for each in self.character.henchmen):
            self.character = self.character.changed(henchmen=(*self.character.henchmen, new))
        if column == "name":
            return self.character
        return self._terms(box._replace(topic=column, about=new.id))

    def _worked_out(self, box: Box) -> Character:
        """Reads a number that follows from others. Only a value of its own can be set apart."""
        sheet, typed = self._sheet, box.typed.replace(" ", "").replace("−", "-").removeprefix("1d")
        if box.topic == "aside":
            given = [each.aside for each in sheet.values.values() if each.id == box.about]
        else:
            checks = [each for each in sheet.checks if box.about in ("", each.key)]
            given = [lines.percent_chance(each) or each.roll.dice.short for each in checks]
            given += [f"{each.roll.dice.bonus:+}" for each in checks]
        if not typed or typed.strip("d+%") in (each.strip("d+%") for each in given):
            return self.character
        if box.topic == "check" and box.about in sheet.values:
            return self._value(box._replace(typed=re.sub(r"^1?d\d+(?=[+-])", "", box.typed)))
        gives = f", which give {given[0]}" if given and box.about else ""
        raise TablekeepError(f"It follows from other numbers{gives}.")

    def _play(self, command: Command) -> Character:
        return played(self.character, command, self._rulebook)

    def _mode(self, box: Box) -> Character:
        who = self._sheet.who
        rivals = next((each for each in who.profile.modes.values() if box.about in each), [])
        if not box.typed and not any(self._typed.get(("mode", each)) for each in rivals):
            raise TablekeepError("One is always active, so tick another.")
        modes = tuple(box.about if box.typed and each in rivals else each for each in who.modes)
        return self.character.changed(state=replace(self.character.state, modes=modes))

    def _tick(self, box: Box) -> Character:
        who = self._sheet.who
        entry = next((f.entry for f in who.profile.features if f.entry.id == box.about), None)
        if not (entry and (condition := kind_of(entry, self._game).tick_means)):
            raise TablekeepError("The game does not say what a tick there does.")
        effect = Effect(condition, entry.name, "day")
        if box.typed:
            return self._play(AddEffect((who.id,), effect))
        held = next((each for each in who.effects if each.key == effect.key), None)
        return self._play(RemoveEffect(who.id, held)) if held else self.character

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
        if entry := _named(name, rulebook.among("ability")):
            return allowances.with_grant(character, entry, rulebook)
        return allowances.with_own_ability(character, name)

    def _written(self, box: Box) -> Character:
        step_id, _, stat = box.about.partition(":")
        for step in self._game.build:
            if isinstance(step, Write) and step.id == step_id:
                given: dict[str, Any] = {step.for_each: stat} if stat and step.for_each else {}
                return with_written(self.character, step_id, box.typed, self._rulebook, given)
        raise TablekeepError("The sheet has no other place for it.")

    def _carried(self, box: Box) -> Character:
        gear = self._carried_gear.get(box.about)
        if gear is None or gear not in (each.gear for each in self._sheet.gear):
            raise TablekeepError("That is no longer carried.")
        changes: dict[str, Any] = {"note": box.typed}
        if box.topic == "carried":
            had = _number(box.printed) if box.printed else gear.count
            changes = {"count": gear.count + _number(box.typed.strip("xX× ") or "0", had, 0) - had}
        self._carried_gear[box.about] = gear.changed(**changes)
        return edits.with_gear_changed(self.character, gear, self._rulebook, **changes)

    def _gear(self, box: Box) -> Character:
        row, _, column = box.about.partition(":")
        name = self._typed.get((GEAR, f"{row}:name"), "")
        if not name:
            raise TablekeepError("Its row names no gear.")
        count, note = (self._typed.get((GEAR, f"{row}:{each}"), "") for each in ("count", "note"))
        if column == "count":
            _count(count)
        if column != "name":
            return self.character
        character, number = self.character, 1
        with suppress(TablekeepError):
            number = _count(count)
        if coins := read_sum(name, self._game):
            return character.changed(money=added(character.money, coins, number))
        for line in name.splitlines():
            what, price, is_bought = purse.priced(line, self._rulebook)
            # The money boxes say what was paid, so a price is not taken a second time.
            note += f" Bought for {sum_text(price, self._game)}." * is_bought
            gear = gear_named(what, self._rulebook)
            gear = gear.changed(count=number) if number > 1 else gear
            character = edits.with_gear(character, gear, self._rulebook)
        if note and (new := [each for each in character.gear if each not in self.character.gear]):
            told = f"{new[-1].note} {note.strip()}".strip()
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
            if any((key, box.typed) == (p.id, str(p.maximum)) for p in self._sheet.pools):
                return character
            raise TablekeepError("This character has no such number.")
        if box.typed == value.text:
            return character
        typed = box.typed.removesuffix(value.spec.unit.strip()).strip()
        if value.explained.dice.dice:
            # A die's face holds only the die, and whatever is added stands beside it.
            if re.fullmatch(r"d\d+", box.printed) and re.fullmatch(r"1?d\d+", typed):
                typed += re.sub(r"^d\d+", "", value.text) * value.text.startswith("d")
        elif key in self._game.shown_by("dice"):
            typed = re.sub(r"^1?[dD](?=\d+$)", "", typed)
        elif value.spec.signed:
            typed = re.sub(r"^1?d\d+ ?(?=[+-])", "", typed)
        if typed == value.text:
            return character
        if value.bonuses and value.explained.overridden and re.fullmatch(r"[-+]?\d+", typed):
            typed = str(int(typed) - Explained.of(value.bonuses).number)
        if (
            value.explained.dice.dice
            or value.explained.overridden
            or re.match(r"\d*[^\W\d]", typed)
        ):
            return edits.with_override(character, key, typed, self._rulebook)
        # The box holds the number with the bonuses to its check, which are no part of it.
        passing = Explained.of(value.bonuses).number
        now = value.explained.number + passing
        held = now if box.printed and not (value.spec.signed or _is_debt(box)) else None
        wanted = _number(typed, held, -_MOST_VALUE, _MOST_VALUE) - passing
        return with_total(character, key, wanted, FROM_THE_SHEET, self._rulebook)

    def _pool(self, box: Box) -> Character:
        sheet, key = self._sheet, box.about
        pool = next((p for p in (*sheet.pools, *sheet.worn_scores([key])) if p.id == key), None)
        if pool is None:
            raise TablekeepError("This character has no such number.")
        if key in self._pools_read:
            return self.character
        # A number in the box is read first, and has the last word over the pips.
        wanted = _amount(box, pool.current) if box.topic == "pool" else self._after_marks(pool)
        self._pools_read.add(key)
        if wanted == pool.current:
            return self.character
        own_id, by = self.character.id, wanted - pool.current
        self.character = self._play(
            SetHp(own_id, wanted) if key == HP else AdjustPool(own_id, key, by)
        )
        who = self._sheet.who
        if (now := who.hp if key == HP else who.amount_of(key)) != wanted:
            raise TablekeepError(f"The rules make it {now}.")
        return self.character

    def _after_marks(self, pool: Pool) -> int:
        """Returns what is left after a pool's pips, or after a tally of strokes or a number."""
        marks = 0
        for box in (each for each in self._boxes if each.about == pool.id):
            if box.topic == "pip":
                marks += 1 if box.typed else -1
            elif box.topic == "tally":
                strokes = box.typed.replace(" ", "")
                marks += _number(strokes) if strokes.strip("|/Iilx×X") else len(strokes)
        return pool.current + (marks if pool.counts_up else -marks)

    def _uses(self, box: Box) -> Character:
        state = self.character.state
        if box.topic == "used":
            more = 1 if box.typed else -1
        else:
            more = _number(box.printed) - _amount(box, _number(box.printed), 0)
        if state.uses.get(box.about, 0) + more < 0:
            raise TablekeepError("That is more than it has.")
        return self.character.changed(
            state=replace(state, uses=added(state.uses, {box.about: more}))
        )
