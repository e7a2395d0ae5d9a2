"""Says what using something costs, and what stands in its way. An obstacle only warns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import HP, Creature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, FoeWeapon, Period, Trigger, Weapon
from tablekeep_rules.packs.steps import Burn
from tablekeep_rules.wording import counted, in_words, so_many

if TYPE_CHECKING:
    from tablekeep_rules.engine.fight.fight import Combatant, Fight
    from tablekeep_rules.engine.resolver import Resolver

Used = OwnedRule[Action] | OwnedRule[Trigger]
# The rounds until an attack is ready are kept among the uses that a new fight gives back.
_RECHARGING = "combat:recharging:"


def price(who: Creature, owned: Used) -> dict[str, int]:
    """Returns how much of each resource one use takes."""
    amounts = {}
    for resource, cost in owned.rule.cost.items():
        n = cost.fixed
        amounts[resource] = max(cost.number(Scope(who).reading(owned)), 0) if n is None else n
    return amounts


def is_free(owned: Used) -> bool:
    """Returns whether the rule happens by itself and uses nothing up."""
    rule = owned.rule
    return rule.use == "automatic" and not rule.cost and rule.limit is None


def bill(who: Creature, used: Sequence[Used]) -> dict[str, int]:
    """Returns the joint price. One that reads its own resource takes all left, 1 at least."""
    total: dict[str, int] = {}
    all_in: dict[str, int] = {}
    for owned in used:
        for resource, n in price(who, owned).items() if owned.rule.cost else ():
            if resource in owned.rule.cost[resource].uses and n >= who.amount_of(resource):
                all_in[resource] = n
            else:
                total[resource] = total.get(resource, 0) + n
    for resource, n in all_in.items():
        total[resource] = max(n, total.get(resource, 0) + min(n, 1))
    return total


def price_text(rulebook: Rulebook, amounts: dict[str, int]) -> str:
    paid = {resource: n for resource, n in amounts.items() if n} or amounts
    return " and ".join(so_many(n, rulebook.game.name_of(resource)) for resource, n in paid.items())


def limit_on(weapon: OwnedRule[Weapon]) -> OwnedRule[Action] | None:
    """Returns the rule that counts an attack's uses, if they are limited."""
    rule = weapon.rule.limited if type(weapon.rule) is FoeWeapon else None
    return OwnedRule(rule, weapon.key, weapon.feature) if rule else None


def is_used_up(who: Creature, weapon: OwnedRule[Weapon]) -> bool:
    if not (who.uses and (limit := limit_on(weapon))):
        return False
    return not uses_left(who, limit) or rounds_to_wait(who, weapon) > 0


def rounds_to_wait(who: Creature, weapon: OwnedRule[Weapon]) -> int:
    return who.uses.get(_RECHARGING + weapon.key, 0)


def begin_recharging(who: Creature, weapon: OwnedRule[Weapon]) -> None:
    if type(weapon.rule) is FoeWeapon and weapon.rule.recharge:
        who.uses = {**who.uses, _RECHARGING + weapon.key: weapon.rule.recharge}


def recharge(who: Creature) -> None:
    """Brings each attack that is recharging a round nearer to being ready."""
    for key in [each for each in who.uses if each.startswith(_RECHARGING)]:
        left = {**who.uses, key: who.uses[key] - 1}
        who.uses = {each: n for each, n in left.items() if n or each != key}


def use_key(owned: Used) -> str:
    return f"{owned.rule.per}:{owned.key}"


def allowance(who: Creature, owned: Used) -> int | None:
    return None if owned.rule.limit is None else owned.rule.limit.number(Scope(who).reading(owned))


def allowances(who: Creature) -> dict[str, int]:
    """Returns how many uses each limited rule has when rested, by the key that counts them."""
    usable: list[Used] = [*who.active_rules.actions.values()]
    usable += [owned for triggers in who.active_rules.triggers.values() for owned in triggers]
    return {use_key(each): most for each in usable if (most := allowance(who, each))}


def is_supply(key: str) -> bool:
    """Returns whether a key counts things that are used up, which never come back."""
    return key.startswith("supply:")


def uses_left(who: Creature, owned: Used) -> int | None:
    limit = allowance(who, owned)
    return None if limit is None else max(limit - who.uses.get(use_key(owned), 0), 0)


def renew(who: Creature, *periods: Period) -> None:
    """Gives back every use that is counted by one of these periods."""
    if who.uses:
        who.uses = {key: n for key, n in who.uses.items() if key.partition(":")[0] not in periods}


def shortfalls(who: Creature, amounts: dict[str, int]) -> list[str]:
    """Returns a sentence for each amount that cannot be paid. A cost in HP must leave 1."""
    return [
        f"Needs {so_many(n + (resource == HP), who.rulebook.game.name_of(resource))}, has {left}"
        for resource, n in amounts.items()
        if n and (left := who.amount_of(resource)) < n + (resource == HP)
    ]


def burns(who: Creature, owned: Used) -> list[tuple[int, tuple[str, ...]]]:
    """Returns the points burned before the roll, each with the scores that can pay them."""
    before = owned.rule.before if isinstance(owned.rule, Action) else ()
    steps = [step for step in before if isinstance(step, Burn)]
    return [(step.amount.number(Scope(who).reading(owned)), step.among) for step in steps]


def burn_text(rulebook: Rulebook, points: int, among: Sequence[str]) -> str:
    scores = in_words([rulebook.game.name_of(score) for score in among], "or")
    return f"{counted(points, 'point')}{' in all' * (points > 1 < len(among))} from {scores}"


def _burn_shortfalls(who: Creature, owned: Used) -> list[str]:
    found = []
    for points, among in burns(who, owned):
        left, price = sum(map(who.amount_of, among)), burn_text(who.rulebook, points, among)
        if points > left:
            found.append(f"Needs {price}, has {left}")
        elif points > left - len(among):
            found.append(f"Burning {price} leaves a score at 0")
    return found


def barred(who: Creature, switch: str, scope: Scope | None = None) -> list[str]:
    """Returns the names of whatever has turned a switch on."""
    if switch not in who.active_rules.modifiers:
        return []
    state = who.explain(switch) if scope is None else who.tally(switch, scope)
    return [part.label for part in state.parts] if state.number > 0 else []


def actions_of(who: Creature) -> int:
    """Returns how many actions it has in a turn, which is none if it takes no turns."""
    return who.remembered(_actions_of)


def _actions_of(who: Creature) -> int:
    if not takes_turns(who):
        return 0
    return who.rulebook.game.turns.actions.number(Scope(who)) + who.number("extra_actions")


def takes_turns(who: Creature) -> bool:
    """Returns whether the game gives this creature turns of its own."""
    test = who.profile.rulebook.game.turns.takes_turns
    return test is None or test.holds(Scope(who))


def out_of_actions(fight: Fight, who: Combatant) -> list[str]:
    spent = fight.acting == who.id and who.actions_taken >= actions_of(who)
    return ["No action left this turn"] if spent else []


def obstacles(fight: Fight, who: Combatant, owned: Used) -> list[str]:
    """Returns each reason why the combatant should not use this now."""
    if is_free(owned):
        return []
    rule, amounts = owned.rule, price(who, owned)
    found = shortfalls(who, amounts)
    if isinstance(rule, Action) and rule.before:
        found += _burn_shortfalls(who, owned)
    if rule.limit is not None and uses_left(who, owned) == 0:
        found.append("None left" if rule.per == "supply" else f"Used up this {rule.per}")
    if rule.use in ("automatic", "option", "situation"):
        return found
    found += barred(who, "cannot_act")
    if rule.use == "reaction":
        found += barred(who, "cannot_react")
    elif owned.key in who.used_this_turn and who.number("no_repeats"):
        found.append("Already used this turn")
    if (unable := barred(who, "cannot_spend")) and any(map(amounts.get, who.rulebook.game.pools)):
        found += unable
    if (kind := owned.feature.mode_kind) and kind.barred_by:
        found += barred(who, kind.barred_by)
    if rule.use == "action":
        found += out_of_actions(fight, who)
    return list(dict.fromkeys(found)) if found else found


def pay(resolver: Resolver, who: Combatant, *used: Used, aloud: bool = True) -> None:
    """Pays for all that is declared together, such as an attack's riders."""
    amounts = bill(who, used)
    for resource, n in amounts.items():
        if resource == HP:
            who.wounds += max(min(n, who.hp - 1), 0)
        elif n:
            who.adjust(resource, -n)
    for owned in used:
        rule = owned.rule
        if rule.limit is not None:
            if rule.per == "action":
                resolver.used_this_action |= {(who.id, owned.key)}
            elif rule.per != "turn" or resolver.fight.round:
                who.uses = {**who.uses, use_key(owned): who.uses.get(use_key(owned), 0) + 1}
        if isinstance(rule, Action) and resolver.fight.acting == who.id:
            who.used_this_turn += (owned.key,)
            who.actions_taken += rule.use == "action"
    if aloud and resolver.explains:
        _tell(resolver, who, used, {resource: n for resource, n in amounts.items() if n})


def _tell(resolver: Resolver, who: Combatant, used: Sequence[Used], paid: dict[str, int]) -> None:
    facts = [
        owned
        for owned in used
        if owned.rule.use in ("situation", "option") and not (paid and owned.rule.cost)
    ]
    if facts:
        resolver.say(f"{who.name}: {', '.join(owned.name for owned in facts)}.")
    if names := [owned.name for owned in used if owned not in facts]:
        line = f"{who.name} uses {in_words(names)}"
        if paid:
            left = " and ".join(str(who.amount_of(resource)) for resource in paid)
            line += f" for {price_text(resolver.rulebook, paid)} ({left} left)"
        resolver.say(f"{line}.")
