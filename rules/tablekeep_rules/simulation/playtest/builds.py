"""Makes random legal characters that differ in one choice and, as far as can be, in no other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from tablekeep_rules.building import blank_character, edits
from tablekeep_rules.building.offered import offered, replies, suggested
from tablekeep_rules.building.preview import Build
from tablekeep_rules.building.random_choice import completed, with_questions_answered
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.packs.build_steps import CLASS, Pick, Write
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook

# What is ranked: a build step or, by its id, a kind of mode that entries ask for.
Topic = Pick | Write | str


class Opening(NamedTuple):
    """Holds one open choice of one character, and a way to make it with each option."""

    options: list[Entry]
    # Gives None where that option would be illegal.
    taking: Callable[[Entry], Character | None]
    # The character with nothing in that place, where it is one pick among several.
    unfilled: Character | None = None
    # The id of what was in that place, and the same character's other places, to be read once.
    held: str = ""
    others: Iterable[Opening] = ()
    # The ids of all that the character has picked in that step.
    picked: tuple[str, ...] = ()


def topics_of(rulebook: Rulebook) -> list[Topic]:
    """Returns the choices that the builder offers, other than numbers and gear."""
    game = rulebook.game
    picks = [s for s in game.build if isinstance(s, Pick) and (s.grants or s.id == CLASS)]
    return [
        *(step for step in picks if step.offered_by or rulebook.among(*step.among)),
        *(step for step in game.build if isinstance(step, Write) and not step.for_each),
        *(key for key, kind in game.kinds.items() if kind.exclusive),
    ]


def defines_the_build(topic: Topic) -> bool:
    """Returns whether other choices follow from this one, as they do from a class or a race."""
    return isinstance(topic, Pick) and topic.count is None and not topic.offered_by


def stock_id(feature: Feature, rulebook: Rulebook) -> str:
    """Returns a feature's id in the rulebook. One that was written on a sheet goes by its name."""
    return feature.entry.id if feature.entry.id in rulebook.entries else id_of(feature.entry.name)


class Builder:
    """Builds characters of one level. The classes take turns, so that each is met as often."""

    def __init__(self, rulebook: Rulebook, level: int) -> None:
        self._rulebook = rulebook
        steps = (step for step in rulebook.game.build if isinstance(step, Pick))
        self._class_step = next((step for step in steps if step.id == CLASS), None)
        self._blank = blank_character(rulebook, level)
        has_class = self._class_step and self._blank.level
        self.classes = rulebook.among(CLASS) if has_class else []

    def class_for(self, turn: int) -> str:
        """Returns the id of the class whose turn it is, or "" in a game that has none."""
        return self.classes[turn % len(self.classes)].id if self.classes else ""

    def character(self, turn: int, seed: str) -> Character:
        """Returns a character of the class whose turn it is, or of any if that would be illegal."""
        made = self._completed(self._begun(turn), seed)
        return made or completed(self._blank, self._rulebook, Random(seed))

    def opening(self, topic: Topic, turn: int, seed: str, wanted: str = "") -> Opening | None:
        """Returns a character's choice on that topic, or None if it has no such choice."""
        if isinstance(topic, Pick) and defines_the_build(topic):
            if topic.id == CLASS and not self.classes:
                return None
            start = self._blank if topic.id == CLASS else self._begun(turn)
            options = self._rulebook.among(*topic.among)
            return Opening(options, lambda e: self._completed(self._with(start, e, topic), seed))
        whole = Build(self.character(turn, seed), self._rulebook)
        if isinstance(topic, str):
            return _asked(whole, topic, seed)
        places = _vacated(whole, topic, seed, wanted)
        return first._replace(others=places) if (first := next(places, None)) else None

    def _begun(self, turn: int) -> Character:
        if not (self.classes and self._class_step):
            return self._blank
        return self._with(self._blank, self.classes[turn % len(self.classes)], self._class_step)

    def _with(self, character: Character, entry: Entry, step: Pick) -> Character:
        level = 1 if step.each_level else character.level
        return edits.with_chosen(character, entry, step, level, self._rulebook)

    def _completed(self, begun: Character, seed: str) -> Character | None:
        made = completed(begun, self._rulebook, Random(seed))
        problems = Build(made, self._rulebook).problems
        return None if any(each.kind == "illegal" for each in problems) else made


def _asked(whole: Build, kind: str, seed: str) -> Opening | None:
    """Returns the first of the character's questions that is answered with that kind of entry."""
    for pending in whole.who.profile.pending_choices:
        if options := [each for each in replies(pending, whole.rulebook) if each.kind == kind]:
            answering = partial(_answering, whole.character, pending.key)
            return Opening(options, partial(_legal, whole, answering, seed))
    return None


def _answering(character: Character, key: str, entry: Entry) -> Character:
    return edits.with_answer(character, entry.id, key=key)


def _vacated(whole: Build, step: Pick | Write, seed: str, wanted: str) -> Iterator[Opening]:
    """Yields the place of each pick that nothing else depends on, that of `wanted` first."""
    character, rulebook = whole.character, whole.rulebook
    places: list[tuple[str, int, Character]] = []
    if isinstance(step, Write):
        written = character.written(step.id)
        for nth, each in enumerate(written):
            rest = character.with_answer(step.id, written[:nth] + written[nth + 1 :])
            places.append((id_of(str(each.get("name", ""))), character.level, rest))
    else:
        for level in whole.scope().levels(step):
            for pick in step.picked(character, level):
                rest = edits.without_chosen(character, pick, step, level, rulebook)
                places.append((pick, level, rest))
    Random(seed).shuffle(places)
    # The latest pick comes first, since the most is open to it.
    places.sort(key=lambda place: (place[0] != wanted, -place[1]))
    picked = tuple(held for held, _, _ in places if held in rulebook.entries)
    for held, level, rest in places:
        if not (open_ := whole.changed(rest)).new_problems(whole, "illegal"):
            options = (
                suggested(open_, step, "")
                if isinstance(step, Write)
                else offered(open_, step, level)
            )
            put = partial(edits.with_chosen, rest, step=step, level=level, rulebook=rulebook)
            yield Opening(
                options, partial(_legal, whole, put, seed, held=held), rest, held, (), picked
            )


def _legal(
    whole: Build, taking: Callable[[Entry], Character], seed: str, entry: Entry, held: str = ""
) -> Character | None:
    if entry.id == held:
        return whole.character
    made = with_questions_answered(whole.changed(taking(entry)), Random(seed))
    return made.character if made.is_sound(whole) else None
