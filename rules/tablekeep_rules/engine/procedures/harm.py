"""Deals damage, heals, and settles what happens at the last hit point."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Final, NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature import written_defences
from tablekeep_rules.engine.creature.creature import AT_ZERO, Creature
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.creature.foe_entries import AREA, IMMUNE
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.tally import factors, product
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import counts, effects, parting

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

IGNORES_ARMOR: Final = "ignores-armor"
# The tag of damage that cannot kill, and the condition that counts it.
SUBDUAL: Final = "subdual"
_UNSEEN: Final = "Something unseen"
_KNOCKED_OUT: Final = Effect("knocked-out", lasts="hours", left=1)


def is_immune(victim: Combatant, event: Event) -> bool:
    if not victim.profile.immunities:
        return False
    immunities = victim.immunities
    return event.damage_type in immunities or not immunities.isdisjoint(event.tags)


def _kinds_of(event: Event) -> frozenset[str]:
    is_aimed = event.plan is not None and AREA not in event.tags
    return event.tags | {event.damage_type, written_defences.NON_AREA if is_aimed else ""}


def _scales(event: Event) -> tuple[tuple[str, float], ...]:
    """Returns the blow's multipliers. Two weaknesses count as one, and so do two resistances."""
    written = event.subject.profile.harm_scales
    if not written:
        return event.scales
    kinds = _kinds_of(event)
    met = {by: kind for kind, by in written.items() if kind in kinds}
    return (*event.scales, *[(f"from {kind}", by) for by, kind in met.items()])


def gets_through(event: Event, amount: int) -> int:
    """Returns what is left of an amount after immunity, halvings and armour."""
    victim = event.subject
    if is_immune(victim, event):
        return 0
    scales = _scales(event)
    scale = product(scales) if scales else 1.0
    armor, rulebook = victim.remembered(_armor, event.tags), victim.profile.rulebook
    if scale == 0:
        return 0
    if scale == 1:
        left = amount - armor.amount
    elif armor.comes_first:
        left = rulebook.whole((amount - armor.amount) * scale)
    else:
        left = rulebook.whole(amount * scale) - armor.amount
    return max(max(left, 0), min(armor.least, amount))


def scaled_damage(who: Creature, amount: int, by: float, tags: frozenset[str]) -> int:
    """Returns damage that is multiplied before it is dealt, down to the game's least."""
    least = who.remembered(_armor, tags).least if by else 0
    return max(who.rulebook.whole(amount * by), min(least, amount))


def softening(event: Event) -> Hashable:
    """Returns all that `gets_through` reads, which is equal for blows that fare alike."""
    victim = event.subject
    return is_immune(victim, event), _scales(event), victim.remembered(_armor, event.tags)


class _Armor(NamedTuple):
    """Holds what comes off damage with some tags, and the house rules that had a say in it."""

    amount: int
    comes_first: bool
    least: int
    order_credits: tuple[str, ...]
    credits: tuple[str, ...]


def _armor(who: Creature, tags: frozenset[str]) -> _Armor:
    game, ordering, scope = who.rulebook.game, Scope(who, tags), Scope(who, tags)
    rules = game.damage
    comes_first = rules.armor_first is not None and rules.armor_first.holds(ordering)
    least = int(rules.least.number(scope)) if rules.least else 0
    amount = who.number(game.soak) if game.soak else 0
    amount = rules.armor.number(scope) if rules.armor else amount
    amount *= IGNORES_ARMOR not in tags
    return _Armor(amount, comes_first, least, ordering.consulted, scope.consulted)


def _armor_working(event: Event) -> str:
    rulebook, armor = event.subject.rulebook, event.subject.remembered(_armor, event.tags)
    spec = rulebook.game.values.get(rulebook.game.soak)
    scales = "".join(map(_times, _scales(event)))
    less = f" − {spec.brief if spec else 'armour'} {armor.amount}" if armor.amount else ""
    if scales and armor.comes_first:
        return rulebook.credit(less + scales, *armor.order_credits, *armor.credits)
    return rulebook.credit(scales + less, *armor.credits)


def hurt(
    resolver: Resolver, event: Event, working: str = "", sum_text: str = "", cause: str = ""
) -> None:
    """Deals `event.amount`, which `sum_text` spells out. `working` starts the log's sentence."""
    if event.plan and is_immune(event.target, event):
        event.tags |= {IMMUNE}
    resolver.emit("incoming", event)
    if event.negated:
        resolver.quote(f"{working}: it comes to nothing.", event.target)
        return
    victim = event.subject
    due = gets_through(event, event.amount)
    event.dealt = max(resolver.answers.amend(victim, "damage", due), 0)
    if resolver.explains:
        resolver.say(_sentence(event, working, due))
        source = event.source.id if event.source else ""
        less = _armor_working(event)
        text = f"{event.amount}{less} = {due}" if less else ""
        remark = Remark(
            "damage", victim.id, source, text, event.dealt, sum_text=sum_text, cause=cause
        )
        resolver.remarks.append(remark)
        if is_immune(victim, event):
            resolver.remarks.append(Remark("quote", victim.id, source, f"{victim.name} is immune."))
        elif victim.is_stand_in and IGNORES_ARMOR in event.tags and victim.rulebook.game.soak:
            # The GM takes armour off every other number that a player calls out.
            told = f"This ignores {victim.name}’s armour."
            resolver.remarks.append(Remark("quote", victim.id, source, told, is_done=True))
        elif event.dealt == due:
            for words in _left_to_the_gm(victim, event):
                reminder = f"{victim.name}: “{words}” is not counted. Overrule if it applies."
                resolver.remarks.append(Remark("quote", victim.id, source, reminder, is_done=True))
    resolver.lose_hp(event)
    event.subject = event.target


def _left_to_the_gm(victim: Combatant, event: Event) -> list[str]:
    """Returns what a stat block says about this kind of damage in words that were not applied."""
    foe, kinds = victim.profile.source, _kinds_of(event)
    if foe.kind != "foe":
        return []
    applied = kinds.intersection(victim.profile.harm_scales)
    # A blow does not always say what sort of weapon dealt it, nor other damage how wide it is.
    if event.plan is None:
        kinds |= {written_defences.NON_AREA}
    elif not event.damage_type:
        kinds |= written_defences.WEAPON_WORDS
    counted = written_defences.mentions(foe, applied)
    return [each for each in written_defences.mentions(foe, kinds - applied) if each not in counted]


def _sentence(event: Event, working: str, due: int) -> str:
    victim = event.subject
    if is_immune(victim, event):
        working += f", but {victim.name} is immune"
    else:
        working += _armor_working(event)
    working += "" if working.endswith((f"takes {due}", f": {due}")) else f" = {due}"
    working += "" if due == event.dealt else f", ruled {event.dealt}"
    return f"{working} damage{'' if victim is event.target else f' to {victim.name}'}."


def _plus(part: Part) -> str:
    return f", {Explained(part.value).number:+} {part.label}".replace(", -", ", −")


def _times(scale: tuple[str, float]) -> str:
    name, by = scale
    return f", ×{'½' if by == 0.5 else f'{by:g}'} {name}"


def lose_hp(resolver: Resolver, event: Event) -> None:
    """Takes the damage that got through from temporary HP first, and then from HP."""
    who, due = event.subject, event.dealt
    if who.has(counts.SHIELDS_HP):
        for shield in effects.tagged(who, counts.SHIELDS_HP):
            held = counts.count_of(who, shield.entry)
            if not shield.paused and (taken := min(held, due)):
                counts.set_count(who, shield.entry, held - taken)
                name = who.rulebook.name_of(shield.entry)
                resolver.quote(f"{who.name} loses {taken} {name}.", who)
                due -= taken
    if SUBDUAL in event.tags:
        due = min(due, max(who.hp, 0))
        counts.set_count(who, SUBDUAL, counts.count_of(who, SUBDUAL) + due)
    elif due and who.has(_KNOCKED_OUT.entry):
        # A real wound to someone who lies senseless is the blow that drops them.
        effects.remove(resolver, who, _KNOCKED_OUT)
        who.wounds = who.max_hp - 1
    set_hp(resolver, who, who.hp - due, event)


def set_hp(resolver: Resolver, who: Combatant, hp: int, cause: Event | None = None) -> None:
    before, most = who.hp, who.max_hp
    hp = max(min(hp, most), min(who.number("lowest_hp"), before))
    if hp == before or who.is_hazard:
        return
    event = Event(who, cause.source, cause.tags) if cause else Event(who)
    subdued = SUBDUAL in event.tags
    if hp <= 0 < before and not subdued:
        if floor := who.explain("stays_standing").parts:
            resolver.quote(f"{floor[0].label} keeps {who.name} standing.", who)
            hp = 1
        else:
            resolver.emit("would-drop", event)
            hp, event.negated = (1 if event.negated else hp), False
    who.wounds = most - hp
    if hp > before and who.has(SUBDUAL):
        counts.set_count(who, SUBDUAL, counts.count_of(who, SUBDUAL) - (hp - before))
    if resolver.explains and not who.is_stand_in:
        resolver.say(f"{who.name} has {hp} of {most} {who.rulebook.game.name_of('hp')}.")
        if hp > 0 or before > 0:
            blame(resolver, who, cause if hp <= 0 else None)
    if hp <= 0 < before and who.rulebook.game.merging and parting.is_fusion(resolver.fight, who):
        for member in parting.come_apart(resolver, who):
            set_hp(resolver, member, 0, cause)
    elif hp <= 0 < before and subdued:
        effects.apply(resolver, who, _KNOCKED_OUT)
    elif hp <= 0 < before:
        resolver.emit("dropped", event)
        # A game need not say what 0 HP means.
        if who.hp <= 0 and not who.down and not effects.tagged(who, AT_ZERO):
            effects.apply(resolver, who, Effect("defeated", lasts="removed"))
    if hp < before:
        event.dealt = before - hp
        resolver.emit("damaged", event)
    # The GM may have put the condition on someone who still had HP.
    elif hp > 0 and (before <= 0 or (who.down and not who.is_out)):
        resolver.emit("revived", event)
        for effect in effects.tagged(who, AT_ZERO):
            effects.remove(resolver, who, effect)


def blame(resolver: Resolver, who: Combatant, blow: Event | None) -> None:
    """Records what felled someone. One who is hidden stays unnamed until they are revealed."""
    who.felled_by, who.unseen_killer = _killer(blow) if blow else "", None
    if blow and blow.source and resolver.fight.is_unseen(blow.source):
        who.felled_by, who.unseen_killer = _UNSEEN, (blow.source.id, who.felled_by)


def name_as_killer(resolver: Resolver, revealed: Combatant) -> None:
    """Puts down to someone who is now in sight all whom they felled while hidden."""
    for who in resolver.fight:
        if (killer := who.unseen_killer) and killer[0] == revealed.id and who.felled_by == _UNSEEN:
            who.felled_by, who.unseen_killer = killer[1], None


def _killer(blow: Event) -> str:
    """Names who dealt a blow, and with what."""
    if blow.source is None:
        return blow.damage_type.capitalize()
    if blow.source.is_stand_in and blow.plan:
        return blow.plan.name
    # A copy's letter could betray a hidden one, and means nothing after the fight.
    name = blow.source.profile.source.shown_name
    return f"{name} ({blow.plan.name})" if blow.plan else name


def heal(resolver: Resolver, event: Event, working: str) -> None:
    """Restores `event.amount`, which armour never reduces."""
    who = event.target
    if refusal := who.explain("cannot_heal").parts:
        resolver.quote(f"{who.name} cannot be healed: {refusal[0].label}.", who)
        return
    giver = None if event.final else event.source
    bonuses = [
        part
        for owner, value in ((giver, "healing_given"), (who, "healing_received"))
        if owner and value in owner.active_rules.modifiers
        for part in owner.tally(value, Scope(owner, event.tags)).parts
    ]
    scales = factors(who.active_rules.modifiers.get("healing_scale", ()), Scope(who, event.tags))
    amount = event.amount + Explained.of(bonuses).number if bonuses else event.amount
    due = max(resolver.rulebook.whole(amount * product(scales)), 0)
    healed = max(resolver.answers.amend(who, "healing", due), 0)
    if resolver.explains:
        changes = [*map(_plus, bonuses), *map(_times, scales)]
        working += f"{''.join(changes)} = {due}" if changes else ""
        resolver.say(f"{who.name} heals {working}{'' if healed == due else f', ruled {healed}'}.")
    set_hp(resolver, who, who.hp + healed)
