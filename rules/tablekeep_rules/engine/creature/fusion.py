"""Gives a fusion's profile the abilities and numbers of its members."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature import generated_entries
from tablekeep_rules.engine.creature.active_rules import ATTACK
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.profile import Feature, Profile
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Weapon

# Options of the house rule that `Merging.stats` names. Under any other, the members' are summed.
BEST, TYPED = "best", "typed"


def combined_values(game: Game) -> tuple[str, ...]:
    """Returns the values that a fusion takes from its members. The rest follow from the rules."""
    return (*game.stats, "max_hp")


def stats_rule(rulebook: Rulebook) -> str:
    """Returns the id of the house rule that says how those values start, or ""."""
    return rulebook.game.merging.stats if rulebook.game.merging else ""


def inherit(profile: Profile, fusion: Character) -> None:
    """Adds the members to a profile that holds the fusion's own gear and written entries."""
    rulebook = profile.rulebook
    members = [Creature.in_state(Profile(each, rulebook)) for each in fusion.fused_from]
    profile.unbuilt.clear()
    for value in rulebook.game.values:
        bases = [list(each.base(value)) for each in members]
        profile.base[value] = max(bases, key=lambda parts: Explained.of(parts).number)
    for member in sorted(members, key=lambda each: each.profile.level):
        if isinstance(member.profile.source, Character):
            profile.tabled |= member.profile.tabled
    for value in combined_values(rulebook.game):
        profile.base[value] = _starting_parts(value, fusion, members, rulebook)
        profile.tabled.pop(value, None)
    for member in members:
        _take_features(profile, member.profile)
    copies = Counter(each.entry.id for each in profile.features)
    for feature in profile.features:
        if feature.entry.repeats:
            feature.count = max(feature.count, copies[feature.entry.id])
    _drop_what_is_counted(profile, members)


def _starting_parts(
    value: str, fusion: Character, members: Sequence[Creature], rulebook: Rulebook
) -> list[Part]:
    if value in fusion.stats:
        return [Part("Typed", fusion.stats[value])]
    rule = stats_rule(rulebook)
    if rulebook.house.get(rule) == BEST:
        best = max(members, key=lambda each: each.number(value))
        return [Part(rulebook.credit(best.name, rule), best.explain(value).value)]
    return [Part(each.name, each.explain(value).value) for each in members]


def _take_features(profile: Profile, member: Profile) -> None:
    """Takes over all but the gear and written entries, which the fusion's own file holds."""
    source = member.source
    left_out = {entry.id for entry in profile.rulebook.basics} | {"adjustments"}
    left_out |= {each.entry.id for each in member.carried}
    left_out |= {entry.id for written in member.written.values() for entry in written}
    earlier, taken = list(profile.features), dict[str, Feature]()
    for feature in member.features:
        if feature.root.entry.id not in left_out:
            taken[feature.key] = _take(profile, feature, earlier, taken)
    for key, name in member.own_names.items():
        if key.startswith(ATTACK):
            moved = ATTACK + _moved(key.removeprefix(ATTACK), taken)
            profile.own_names = {moved: name} | profile.own_names
    _take_choices(profile, member, taken)
    profile.traits |= member.traits - {source.kind}
    profile.immunities |= member.immunities
    profile.missing += member.missing
    profile.class_levels |= member.class_levels
    profile.classes += [each for each in member.classes if each not in profile.classes]
    for kind, modes in member.modes.items():
        profile.modes[kind] = list(dict.fromkeys((*profile.modes.get(kind, ()), *modes)))
    if isinstance(source, Character):
        kept = [
            each.changed(attack=_moved(each.attack, taken))
            for each in source.adjustments
            if each.target not in combined_values(profile.rulebook.game)
        ]
        entry = generated_entries.adjustments(source.changed(adjustments=kept), profile.rulebook)
        profile.features.append(Feature(entry, key=f"{entry.id}-{len(profile.features)}"))


def _take(
    profile: Profile, feature: Feature, earlier: list[Feature], taken: dict[str, Feature]
) -> Feature:
    """Adds one feature. What an earlier member has too counts once, except for its attacks."""
    entry = feature.entry
    giver = taken.get(feature.granted_by.key) if feature.granted_by else None
    twins = [each for each in earlier if each.entry.id == entry.id]
    if twins and not entry.repeats:
        for twin in twins:
            same_giver = entry.kind != "item" or twin.granted_by is giver
            if same_giver and (twin.choices, twin.name) == (feature.choices, feature.name):
                return twin
        attacks = tuple(rule for rule in entry.rules if isinstance(rule, Weapon))
        entry = entry.model_copy(update={"rules": attacks})
    copy = sum(each.entry.id == entry.id for each in profile.features) + 1
    key = f"{entry.id}-{copy}" if copy > 1 else entry.id
    own = replace(feature, entry=entry, granted_by=giver, key=key)
    own.own_name = profile.own_names.get(own.name_key, feature.own_name)
    profile.features.append(own)
    return own


def _moved(attack_key: str, taken: dict[str, Feature]) -> str:
    """Returns the key that a member's attack has in the fusion."""
    stem, slash, nth = attack_key.partition("/")
    return taken[stem].key + slash + nth if stem in taken else attack_key


def _take_choices(profile: Profile, member: Profile, taken: dict[str, Feature]) -> None:
    """Lists the member's answers. Free answers to one question are shown side by side."""
    listed = profile.pending_choices
    for pending in member.pending_choices:
        if not (pending.answer and pending.feature.key in taken):
            continue
        same = [nth for nth, each in enumerate(listed) if each.key == pending.key]
        if not same:
            listed.append(pending._replace(feature=taken[pending.feature.key]))
        elif pending.choice.free == "text" and listed[same[0]].answer != pending.answer:
            first = listed[same[0]]
            listed[same[0]] = first._replace(answer=f"{first.answer}, {pending.answer}")


def _drop_what_is_counted(profile: Profile, members: Sequence[Creature]) -> None:
    """Removes the modifiers that are already part of the members' own numbers."""
    theirs = {each.entry.id for member in members for each in member.profile.features}
    theirs = (theirs | {entry.id for entry in profile.rulebook.basics}) - {"adjustments"}
    rested = Creature.in_state(profile)
    counted = [
        owned
        for value in combined_values(profile.rulebook.game)
        for owned in rested.active_rules.modifiers.get(value, ())
        if owned.entry.id in theirs and Scope(rested).allows(owned)
    ]
    for owned in counted:
        entry = owned.feature.entry
        rules = tuple(rule for rule in entry.rules if rule is not owned.rule)
        owned.feature.entry = entry.model_copy(update={"rules": rules})
    profile.active_rule_sets.clear()
