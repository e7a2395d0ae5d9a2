"""A character's or foe's sheet. The screen, the page and `tablekeep show` all draw this."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tablekeep_rules.documents.character import Adjustment
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.problems import problems_of
from tablekeep_rules.engine.creature.profile import Carried, Feature, Source
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.checks import Check, bonuses_to, checks_of
from tablekeep_rules.engine.procedures.options import AttackOption, attack_options
from tablekeep_rules.engine.procedures.turns import initiative_of
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.build_steps import CLASS, Pick
from tablekeep_rules.packs.entries import CharacterClass, Entry, spoken
from tablekeep_rules.packs.game import Game, Merging, ValueSpec
from tablekeep_rules.packs.kinds import GENERAL_KINDS
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Note, Period, Usable
from tablekeep_rules.packs.templates import caption_of, kind_of
from tablekeep_rules.views.phases import phase_facts
from tablekeep_rules.views.status import EffectChip, Pool, chips_of, pools_of
from tablekeep_rules.wording import in_words


class SheetValue(NamedTuple):
    """One of the game's values, worked out for a creature."""

    id: str
    spec: ValueSpec
    explained: Explained
    text: str
    # A small second figure, such as a score's modifier.
    aside: str
    # The bonuses to its check, which `text` includes and `explained` does not.
    bonuses: tuple[Part, ...] = ()
    # What its check comes to, where that has bonuses which `text` cannot include, as for a score.
    rolls: str = ""

    @property
    def own_text(self) -> str:
        """Returns the number without the bonuses to its check, as an override replaces it."""
        return self.spec.shown(self.explained.value) if self.bonuses else self.text


class Uses(NamedTuple):
    """What is left of a limited ability or item. `key` is what SetUses takes."""

    key: str
    left: int
    allowed: int
    per: Period


class Ability(NamedTuple):
    """An entry that a creature has, with its cost and numbers worked out."""

    entry: Entry
    # What gave it, if it was not picked.
    origin: str
    use: str
    cost: str
    # With this creature's own dice and choices.
    worked: str
    uses: Uses | None
    # False for one of a mode that is not the active one.
    active: bool
    # What its kind puts beside its name, such as "Level 2".
    caption: str = ""
    is_mode: bool = False
    # Its key among the own names, and the rule's name for it where `entry` bears the player's.
    key: str = ""
    rule_name: str = ""


class Sheet:
    """All that is shown of one creature. Each part is worked out when it is first read."""

    def __init__(self, fight: Fight, who: Combatant) -> None:
        self.fight = fight
        self.who = who
        self.source = who.profile.source
        self.rulebook, self.game = who.rulebook, who.rulebook.game
        own = () if isinstance(self.source, Foe) else self.source.tones
        self.tones = own or (self.game.look.tone,)
        self.tone = self.tones[0]

    @staticmethod
    def of(source: Source, rulebook: Rulebook) -> Sheet:
        fight = downtime_fight([source], rulebook)
        return Sheet(fight, fight[source.id])

    @property
    def headline(self) -> str:
        # A foe has an id of its own only in a fight, and outside one it has no side.
        allied = self.who.side == "party" and self.who.id != self.source.id
        return headline(self.source, self.rulebook, "ally" if allied else "foe")

    @property
    def is_fusion(self) -> bool:
        return self.source.kind == "character" and bool(self.source.fused_from)

    @property
    def can_fuse(self) -> bool:
        """Whether the sheet offers to form a fusion. The GM may allow it all the same."""
        merging = self.game.merging
        return bool(merging and (not merging.needs or self.who.has(merging.needs)))

    @cached_property
    def blocks(self) -> list[SheetBlock]:
        scope = Scope(self.who)
        return [each for each in self.game.sheet if each.when is None or each.when.holds(scope)]

    @cached_property
    def values(self) -> dict[str, SheetValue]:
        """Returns the values that a sheet can show, or for a foe those of its stat block."""
        return {
            key: self._value(key, spec)
            for key, spec in self.game.values.items()
            if spec.role in ("sheet", "score") and (self.who.has("character") or spec.foe)
        }

    def values_in(self, block: SheetBlock) -> list[SheetValue]:
        """Returns those of a block's values that this creature has."""
        return [self.values[key] for key in block.shows if key in self.values]

    def _value(self, key: str, spec: ValueSpec) -> SheetValue:
        explained = self.who.explain(key)
        aside = f"{spec.aside.number(Scope(self.who)):+}" if spec.aside else ""
        text = spec.shown(explained.value)
        if key == "initiative" and not explained.dice.dice:
            # A bare bonus is read as added to a d20, so any other die has to be shown.
            roll = initiative_of(self.who).dice
            text = roll.short if any(die.sides != 20 for die in roll.dice) else text
        value = SheetValue(key, spec, explained, text, aside)
        check = next((each for each in self.checks if each.key == key), None)
        if check and (bonuses := bonuses_to(self.who, check)):
            return _as_rolled(value, check, bonuses)
        return value

    @cached_property
    def pools(self) -> list[Pool]:
        return pools_of(self.who)

    def worn_scores(self, always: Collection[str] = ()) -> list[Pool]:
        """Returns the scores that play has lowered, each out of what it was."""
        changes = self.who.changes
        return [
            Pool(key, value.spec.name, now, now - changes.get(key, 0))
            for key, value in self.values.items()
            if key in always or key in changes
            for now in [value.explained.number]
        ]

    @cached_property
    def attacks(self) -> list[AttackOption]:
        return attack_options(self.fight, self.who)

    @cached_property
    def checks(self) -> list[Check]:
        return checks_of(self.who)

    @cached_property
    def abilities(self) -> list[Ability]:
        return [self._ability(each) for each in self._ability_features()]

    def worked(self, name: str) -> str:
        """Returns what one ability does with this creature's dice, or "" if it is not listed."""
        named = (each for each in self._ability_features() if name in (each.name, each.entry.name))
        return next((self._ability(each).worked for each in named), "")

    def _ability_features(self) -> list[Feature]:
        features = self.who.profile.features
        listed = (each for each in features if each.entry.kind not in self._kinds_apart)
        # One that is taken again with nothing to choose only gains uses, which its one row counts.
        once: dict[object, Feature] = {}
        for nth, each in enumerate(listed):
            once.setdefault(nth if each.entry.choices else (each.entry.id, each.mode), each)
        return [each for each in once.values() if _is_ability(each.entry, self.game)]

    @cached_property
    def usable_items(self) -> list[Ability]:
        """Returns each item that can be used, or all of a foe's, which has no list of gear."""
        items = {each.entry.id: each for each in self._of_kind("item")}.values()
        return [each for each in items if each.use != "Passive" or self.who.has("foe")]

    @cached_property
    def listed_apart(self) -> list[Ability]:
        """Returns the entries of those kinds that have a block of their own."""
        return self._of_kind(*self._kinds_apart)

    def listed_in(self, block: SheetBlock | None) -> list[Ability]:
        """Returns the entries of one such block, or of them all, each once."""
        shown = (each for each in self.listed_apart if not block or each.entry.kind in block.shows)
        return list({each.entry.id: each for each in shown}.values())

    @cached_property
    def _kinds_apart(self) -> list[str]:
        marked = [key for key, kind in self.game.kinds.items() if kind.listed == "apart"]
        return marked + self.game.shown_by("entries")

    @property
    def all_abilities(self) -> list[Ability]:
        """Returns the abilities, then the entries that are listed apart, then the usable items."""
        return [*self.abilities, *self.listed_apart, *self.usable_items]

    @property
    def adjustments(self) -> Sequence[Adjustment]:
        """Returns the changes that a player has made by hand. A foe has none."""
        return getattr(self.source, "adjustments", ())

    @property
    def gear(self) -> list[Carried]:
        return self.who.profile.carried

    @cached_property
    def details(self) -> dict[str, str]:
        """Returns named facts with no numbers in them, such as a foe's movement."""
        name_of = self.rulebook.name_of
        found = {
            pending.choice.name: pending.answer
            if pending.choice.free
            else spoken(name_of(pending.answer))
            for pending in self.who.profile.pending_choices
            if pending.answer
            and not pending.choice.among
            and "{choice}" not in pending.entry.worked
        }
        if isinstance(self.source, Foe):
            found |= phase_facts(self.source, self.who)
        return found | getattr(self.source, "details", {})

    @cached_property
    def effects(self) -> list[EffectChip]:
        return chips_of(self.fight, self.who)

    @cached_property
    def homebrew(self) -> list[str]:
        """Returns the names of its entries from homebrew packs, each with the pack's name."""
        profile = self.who.profile
        entries = (*profile.classes, *(feature.entry for feature in profile.features))
        return list(dict.fromkeys(f"{each.name} ({each.pack})" for each in entries if each.pack))

    @cached_property
    def problems(self) -> list[str]:
        return problems_of(self.who)

    def _of_kind(self, *kinds: str) -> list[Ability]:
        features = self.who.profile.features
        return [self._ability(each) for each in features if each.entry.kind in kinds]

    def _ability(self, feature: Feature) -> Ability:
        who, entry, giver = self.who, feature.entry, feature.granted_by
        scope = Scope(who).within(feature)
        notes = [
            owned.rule.text
            for owned in who.active_rules.notes
            if owned.feature is feature and Scope(who).allows(owned)
        ]
        if feature.mode not in ("", *who.modes):
            # Its rules are not in force, but paper must say what it does once it is active.
            notes = [rule.text for rule in entry.rules if isinstance(rule, Note) and not rule.when]
        texts = (worked_line(entry, scope), *map(scope.fill, notes))
        return Ability(
            entry.model_copy(update={"name": feature.name}) if feature.own_name else entry,
            giver.name if giver and giver.entry.kind != "basics" else "",
            describe.use_text(entry),
            self._cost(feature),
            " ".join(filter(None, texts)),
            self.uses_of(entry),
            feature.mode in ("", *who.modes),
            caption_of(entry, self.game),
            feature.mode == entry.id,
            feature.name_key,
            entry.name if feature.own_name else "",
        )

    def _cost(self, feature: Feature) -> str:
        """Returns an ability's cost, with any formula worked out for this creature."""
        rule = describe.main_use(feature.entry)
        if rule is None or rule.cost_text or all(c.fixed is not None for c in rule.cost.values()):
            return describe.cost_text(feature.entry, self.game)
        x = rule.usual if isinstance(rule, Action) else 0
        owned: OwnedRule[Any] = OwnedRule(rule, feature.entry.id, feature, None, x)
        price = costs.price_text(self.rulebook, costs.price(self.who, owned))
        varies = isinstance(rule, Action) and rule.variable
        return f"{price} for {x}" if varies else price

    def is_ticked(self, ability: Ability) -> bool:
        """Returns whether the effect is on that its kind's tick stands for, as for a lost spell."""
        entry = ability.entry
        meant = (kind_of(entry, self.game).tick_means, ability.rule_name or entry.name)
        return any(effect.key == meant for effect in self.who.effects)

    def uses_of(self, entry: Entry) -> Uses | None:
        """Returns the uses of an ability with a limit, or of an item that is used up."""
        active_rules = self.who.active_rules
        usable: list[costs.Used] = [*active_rules.actions.values()]
        usable += [owned for triggers in active_rules.triggers.values() for owned in triggers]
        own = (self.uses_under(owned) for owned in usable if owned.entry.id == entry.id)
        return next(filter(None, own), None)

    def uses_under(self, owned: costs.Used | None) -> Uses | None:
        """Returns what is left of one rule's uses, if they outlast a turn."""
        if owned is None or owned.rule.per in ("action", "turn"):
            return None
        allowed, left = costs.allowance(self.who, owned), costs.uses_left(self.who, owned)
        if allowed is None or left is None:
            return None
        return Uses(costs.use_key(owned), left, allowed, owned.rule.per)


def _as_rolled(value: SheetValue, check: Check, bonuses: list[Part]) -> SheetValue:
    """Returns the value with the bonuses to its check, so that it can be used with a real die."""
    spec, total = value.spec, Explained.of([Part("", value.explained.value), *bonuses])
    is_the_goal = check.under and check.needs == total.value
    if spec.role != "score" and (is_the_goal or (spec.signed and not check.under)):
        return value._replace(text=spec.shown(total.value), bonuses=tuple(bonuses))
    roll = check.roll.dice.short
    if check.under and check.needs is not None and not check.roll.dice.dice[1:]:
        return value._replace(rolls=f"≤{check.needs}")
    is_a_bonus = roll == "d20" or roll.startswith(("d20+", "d20-"))
    return value._replace(rolls=(roll.removeprefix("d20") or "+0") if is_a_bonus else roll)


def _is_ability(entry: Entry, game: Game) -> bool:
    """Returns whether to list an entry. Homebrew that gives abilities may be one itself."""
    kind = kind_of(entry, game)
    if (
        entry.pack
        and not kind.exclusive
        and (kind.gives_abilities or entry.kind in ("class", "basics"))
    ):
        return any(isinstance(rule, Usable | Note) for rule in entry.rules)
    if isinstance(entry, CharacterClass):
        # A class that no level is taken in, or whose levels bring nothing, is an ability itself.
        brings = entry.granted or entry.offers or entry.progression
        return not (brings and any(step.id == CLASS for step in game.build))
    if entry.kind in GENERAL_KINDS:
        return entry.kind == "ability"
    return kind.listed == "abilities"


def headline(source: Source, rulebook: Rulebook, stat_block: str = "foe") -> str:
    """Says what a creature is. It works out no numbers, so a long list can show it."""
    if rulebook.game_pack.obstacle:
        return f"Needs the game {rulebook.game_pack.name}"
    if source.kind == "foe":
        rank = stat_block if source.rank == "normal" else f"{source.rank} {stat_block}"
        return ", ".join((rank.capitalize(), *source.tags))
    if source.fused_from:
        members = in_words([each.shown_name for each in source.fused_from])
        return f"{(rulebook.game.merging or Merging()).result} of {members}"
    class_ids = [level.class_id for level in source.levels if level.class_id]
    classes = {rulebook.name_of(each): class_ids.count(each) for each in class_ids}
    callings = [f"{name} {n}" if len(classes) > 1 else name for name, n in classes.items()]
    game = rulebook.game
    calling = " / ".join(callings) or source.choices.get(game.look.instead_of_class, "")
    picks = [key for step in headline_steps(game) for key in source.picked(step.id)[:1]]
    future = source.choices.get(game.look.future_class, "")
    picks += [future] if rulebook.class_named(future) and future not in class_ids else []
    level = f"Level {source.level}" if game.has_levels else ""
    return " ".join(filter(None, (level, *map(rulebook.name_of, picks), calling))) or "Character"


def headline_steps(game: Game) -> list[Pick]:
    """Returns the build steps that say what a character is: those that pick one entry, once."""
    picks = (step for step in game.build if isinstance(step, Pick) and step.grants)
    return [step for step in picks if step.count is None and not step.each_level]
