"""Works out everything that follows from a character's or foe's file, before any play."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tablekeep_rules.dice.formula import Formula, plain_dice
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature import (
    foe_entries,
    generated_entries,
    wearing,
    written_defences,
)
from tablekeep_rules.engine.creature.explained import Part
from tablekeep_rules.engine.creature.gear_names import is_weapon
from tablekeep_rules.engine.creature.written import lost_stock, written_entries
from tablekeep_rules.packs.build_steps import Pick, Write
from tablekeep_rules.packs.entries import CharacterClass, Choice, Entry
from tablekeep_rules.packs.game import PoolSpec
from tablekeep_rules.packs.kinds import Kind
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.rulebook import Rulebook

if TYPE_CHECKING:
    from tablekeep_rules.engine.creature.active_rules import ActiveRules

Source = Character | Foe


@dataclass
class Feature:
    """A feature is an entry that a creature has, with how it came by it."""

    entry: Entry
    granted_by: Feature | None = None
    choices: tuple[str, ...] = ()
    # The id of the mode that must be active for it to work.
    mode: str = ""
    # An item's count, or how often the entry was taken.
    count: int = 1
    # Tells it from another copy of the same entry.
    key: str = ""
    mode_kind: Kind | None = None
    # What the player calls it. The entry keeps its name, which rules may go by.
    own_name: str = ""

    @property
    def name(self) -> str:
        return self.own_name or self.entry.name

    @property
    def name_key(self) -> str:
        """Returns its key among a character's own names. Copies that cannot differ share one."""
        return self.key if self.entry.choices or is_weapon(self.entry) else self.entry.id

    @property
    def chosen_for(self) -> Feature | None:
        """Returns the feature whose question this one answers, if there is one."""
        giver = self.granted_by
        return giver if giver and self.entry.id in giver.choices else None

    @property
    def root(self) -> Feature:
        """Returns the pick, class or item from which this feature was granted in the end."""
        return self.granted_by.root if self.granted_by else self


class PendingChoice(NamedTuple):
    """Holds a choice that an entry calls for. `answer` is empty until it is made."""

    key: str
    choice: Choice
    entry: Entry
    answer: str
    feature: Feature


class Carried(NamedTuple):
    """Pairs a line of a character's gear with the entry that it comes to."""

    gear: Gear
    entry: Entry


class Profile:
    """Holds the entries, gear and open questions that a file comes to under one rulebook."""

    def __init__(self, source: Source, rulebook: Rulebook) -> None:
        self.source: Source = source
        self.rulebook = rulebook
        self.level: int = source.level
        self.own_names: dict[str, str] = source.own_names if isinstance(source, Character) else {}
        self.class_levels: Counter[str] = Counter()
        self.classes: list[CharacterClass] = []
        self.base: dict[str, list[Part]] = {}
        # The values whose base comes from build steps, until `Creature.base` has worked it out.
        self.unbuilt: set[str] = set()
        # The entries that the player wrote, by the id of their step.
        self.written: dict[str, list[Entry]] = {}
        # By a feature's key, the id of the build step that brought it and the level, if any.
        self.built_by: dict[str, tuple[str, list[int]]] = {}
        # A value's starting formula where a class table or a foe's default supplies one.
        self.tabled: dict[str, tuple[str, Formula]] = {}
        self.features: list[Feature] = []
        self.carried: list[Carried] = []
        # By its index in `carried`, what is equipped but does not count, and what counts instead.
        self.displaced: dict[int, Entry] = {}
        self.pending_choices: list[PendingChoice] = []
        # The ids of the modes that it knows, by their kind.
        self.modes: dict[str, list[str]] = {}
        # Ids that no entry answers to. The choices stay in the file and return with the entry.
        self.missing: list[str] = []
        # Values that rules have made depend on themselves.
        self.circular: set[str] = set()
        # Whether they have chained more values together than can be worked out.
        self.has_long_chain = False
        self.traits: set[str] = {source.kind}
        self.immunities: frozenset[str] = frozenset()
        # What weaknesses and resistances multiply each kind of damage by.
        self.harm_scales: dict[str, float] = {}
        self.active_rule_sets: dict[object, ActiveRules] = {}
        # The profiles of those whom it has summoned, by the name in the step.
        self.summoned: dict[str, Profile] = {}
        self._copies: Counter[str] = Counter()
        for entry in rulebook.basics:
            if source.kind in entry.tags:
                self._take(entry)
        if isinstance(source, Character):
            self._build_character(source)
        else:
            self._build_foe(source)
        for feature in self.features:
            if (copies := self._copies[feature.entry.id]) > 1 and is_weapon(feature.entry):
                # A sword and a sword +1 are one of each, and not a pair of either.
                copies = sum(each.entry == feature.entry for each in self.features)
            feature.count = max(feature.count, copies)
        if isinstance(source, Character) and source.fused_from:
            # That module builds the members as creatures, and so imports this one.
            from tablekeep_rules.engine.creature.fusion import inherit

            inherit(self, source)

    def _build_character(self, character: Character) -> None:
        self.class_levels.update(level.class_id for level in character.levels if level.class_id)
        game = self.rulebook.game
        picking = [step for step in game.build if isinstance(step, Pick)]
        for step in picking:
            for pick in step.picked(character, 0) if step.grants and not step.each_level else ():
                self._take_answer(self._find(pick), step.id, [])
        for class_id, level in self.class_levels.items():
            if not (chosen := self.rulebook.class_named(class_id)):
                self.missing.append(class_id)
                continue
            # Only the first class gives its innate rules.
            if class_id == character.levels[0].class_id:
                self._take(chosen)
            self.classes.append(chosen)
            for value, column in chosen.progression.items():
                if column:
                    row = column[min(level, len(column)) - 1]
                    self.tabled.setdefault(value, (f"{chosen.name} {level}", row))
        each_level = [step for step in picking if step.grants and step.each_level]
        for level in range(game.levels.lowest, self.level + 1):
            for step in each_level:
                for pick in step.picked(character, level):
                    self._take_answer(self._find(pick), step.id, [level])
        for entry_id in character.granted:
            self._take_id(entry_id)
        bundles = [
            bundle for step in picking if step.as_gear for bundle in step.picked(character, 0)
        ]
        self._carry(character, bundles)
        for each in game.build:
            self.unbuilt.update(each.targets(game.stats), [gain.target for gain in each.gains])
            if isinstance(each, Write):
                written = written_entries(character, each.id, each.template, self.rulebook)
                self.written[each.id] = written
                for answer in character.written(each.id):
                    if lost := lost_stock(answer, each.template, self.rulebook):
                        self.missing.append(lost)
                for entry in written:
                    self._take_answer(entry, each.id, [])
        self._take(generated_entries.adjustments(character, self.rulebook))

    def _take_answer(self, entry: Entry | None, step_id: str, levels: list[int]) -> None:
        before = len(self.features)
        if entry:
            self._take(entry)
        if len(self.features) > before:
            self.built_by[self.features[before].key] = (step_id, levels)

    def _carry(self, character: Character, bundles: list[str]) -> None:
        """Takes up the gear. A listed item replaces a bundle's item that has the same id."""
        listed = {gear.id for gear in character.gear}
        bundled = [
            Gear.model_construct(id=item)
            for bundle in filter(None, map(self._find, bundles))
            for item in bundle.granted
            if item not in listed
        ]
        for gear in (*bundled, *character.gear):
            entry = generated_entries.item(gear, self._find(gear.id), self.rulebook)
            if gear.count > 0:
                self.carried.append(Carried(gear, entry))
        worn = {nth: entry for nth, (gear, entry) in enumerate(self.carried) if gear.equipped}
        displaced = wearing.displaced(worn, self.rulebook.game, self.level)
        for nth, entry in worn.items():
            gear = self.carried[nth].gear
            if nth not in displaced:
                self._take(entry, count=gear.count)
            elif nth < len(bundled):
                # Nobody chose to wear a bundle's item, so it gives way without remark.
                self.carried[nth] = Carried(gear.changed(equipped=False), entry)
            else:
                self.displaced[nth] = displaced[nth]

    def _build_foe(self, foe: Foe) -> None:
        self.traits.update(generated_entries.tags((*foe.tags, foe.rank)))
        if foe.rank == "boss":
            self.traits.add("elite")
        scales = written_defences.scales_of(foe)
        spared = [kind for kind, by in scales.items() if not by]
        self.immunities = frozenset(generated_entries.tags((*foe.immunities, *spared)))
        self.harm_scales = {kind: by for kind, by in scales.items() if by}
        for value, spec in self.rulebook.game.values.items():
            if spec.foe is not None and value not in foe.values:
                self.tabled[value] = ("Usual for a foe", spec.foe)
        for value, typed in foe.values.items():
            self.base[value] = [Part("Stat block", plain_dice(str(typed)).amount)]
        for entry in foe_entries.entries_of(foe, self.rulebook):
            self._take(entry)
        for ability in foe.abilities:
            self._take_id(ability)

    def _find(self, entry_id: str) -> Entry | None:
        entry = self.rulebook.entries.get(entry_id)
        if entry_id and entry is None:
            self.missing.append(entry_id)
        return entry

    def _take_id(self, entry_id: str, granted_by: Feature | None = None) -> None:
        if entry := self._find(entry_id):
            self._take(entry, granted_by)

    def packs_lacked(self) -> list[Pack]:
        """Returns the packs that are switched off, though it has entries of theirs."""
        found = [self.rulebook.switched_off(each) for each in self.missing]
        return list(dict.fromkeys([pack for pack in found if pack]))

    def held_of(self, pool: PoolSpec) -> int | None:
        """Returns how much of a pool's gear is listed, or None if the sheet has no line of it."""
        counts = [gear.count for gear, entry in self.carried if pool.counts(entry.name, gear.count)]
        listed = self.source.gear if isinstance(self.source, Character) else ()
        was_emptied = any(gear.count == 0 and pool.counts(gear.name, 0) for gear in listed)
        return sum(counts) if counts or was_emptied else None

    def _take(self, entry: Entry, granted_by: Feature | None = None, count: int = 1) -> None:
        again = entry.kind == "item" or (entry.repeats and granted_by is None)
        if (self._copies[entry.id] and not again) or _descends_from(granted_by, entry):
            return
        self._copies[entry.id] += 1
        copy = self._copies[entry.id]
        suffix = f"-{copy}" if copy > 1 else ""
        entry = self.rulebook.with_kind(entry)
        feature = Feature(entry, granted_by, count=count, key=entry.id + suffix)
        feature.own_name = self.own_names.get(feature.name_key, "") if self.own_names else ""
        kind = self.rulebook.game.kinds.get(entry.kind)
        if kind and kind.exclusive:
            self.modes.setdefault(entry.kind, []).append(entry.id)
            feature.mode, feature.mode_kind = entry.id, kind
        elif granted_by:
            feature.mode, feature.mode_kind = granted_by.mode, granted_by.mode_kind
        self.features.append(feature)
        for choice in entry.choices:
            self._ask(feature, choice, (choice.id or entry.id) + suffix)
        for granted in entry.granted:
            self._take_id(granted, feature)

    def _ask(self, feature: Feature, choice: Choice, key: str) -> None:
        answer = self.source.choices.get(key, "")
        self.pending_choices.append(PendingChoice(key, choice, feature.entry, answer, feature))
        answer = answer or choice.default
        feature.choices += (answer,)
        if choice.free == "effect":
            feature.entry = foe_entries.with_hit_effect(feature.entry, answer, self.rulebook)
        elif choice.among and choice.grants:
            self._take_id(answer, feature)
        elif choice.options and not choice.free:
            self.traits.add(answer)
            self._take_id(choice.entries.get(answer, ""), feature)


def _descends_from(feature: Feature | None, entry: Entry) -> bool:
    return bool(
        feature and (feature.entry.id == entry.id or _descends_from(feature.granted_by, entry))
    )
