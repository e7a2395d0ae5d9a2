"""Words a sheet for play on the screen, where a roll is known by its bonus."""

import re
from typing import NamedTuple

from tablekeep_rules.engine.commands.group import can_act
from tablekeep_rules.engine.creature.creature import AT_ZERO, Creature
from tablekeep_rules.engine.fight.death import last_chances
from tablekeep_rules.engine.procedures import costs, effects
from tablekeep_rules.engine.procedures.checks import best_checks
from tablekeep_rules.engine.procedures.options import attacks_lacking
from tablekeep_rules.packs.procedures import RollBest
from tablekeep_rules.views import lines
from tablekeep_rules.views.lines import SheetLine
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.status import EffectChip
from tablekeep_rules.wording import dotted

_UNTIL = "until-"


def as_bonus(roll: str) -> str:
    """Returns "+12" for "d20+12". A roll of any other die is given whole."""
    bonus = re.fullmatch(r"d20([-+].+)?", roll)
    return (bonus[1] or "+0").replace("-", "−") if bonus else roll


def untrained_stat(who: Creature, step: RollBest, tags: frozenset[str] = frozenset()) -> str:
    """Returns the stat that a step falls back on, if the creature has no check that fits it."""
    usual = best_checks(who, step, tags)[:1]
    fallen_back = [each for each in usual if not each.tags.issuperset(step.among)]
    return next((s for each in fallen_back for s in who.rulebook.game.stats if s in each.tags), "")


def attack_cards(sheet: Sheet) -> list[SheetLine]:
    """Returns the attacks, each with the one figure that is rolled first."""
    cards = []
    for attack, line in zip(sheet.attacks, lines.attack_lines(sheet), strict=True):
        plan = attack.plan
        own = (step for step in plan.steps if isinstance(step, RollBest) and step.to == "self")
        untrained = any(untrained_stat(sheet.who, step, plan.tags) for step in own)
        beneath = (
            line.rule_name,
            attack.roll and f"{attack.damage} damage",
            "untrained" * untrained,
        )
        cards.append(
            line._replace(
                figure=as_bonus(attack.roll) or attack.damage,
                rule_name=dotted(*beneath),
                in_force=can_act(sheet.who),
            )
        )
    return cards


def usable_cards(sheet: Sheet) -> list[SheetLine]:
    """Returns all that can be used, with a word on any that has no attack to work with."""
    lacking = {e.entry.id: attacks_lacking(sheet.who, e.entry) for e in sheet.abilities}
    return [
        line._replace(
            worked=" ".join((*lacking.get(line.key, ()), line.worked)).strip(),
            in_force=line.in_force and not (line.uses and not line.uses.left),
        )
        for line in lines.usable_lines(sheet) + lines.other_action_lines(sheet)
    ]


class Plight(NamedTuple):
    """The conditions that hold someone at 0 HP, what stops them acting, and what they may try."""

    conditions: list[EffectChip]
    advice: str
    # Each action's key, by its name.
    chances: dict[str, str]
    # The conditions that a friend's help would bring: each one's id, by its name.
    remedies: dict[str, str]


def plight_of(sheet: Sheet) -> Plight:
    who = sheet.who
    at_zero = effects.tagged(who, AT_ZERO)
    chips = [each for each in sheet.effects if each.effect in at_zero]
    said = [
        f"{each.name}{f' {each.ends}' * (each.effect.lasts != 'removed')}. {each.about}"
        for each in chips
    ]
    if not chips and (reasons := costs.barred(who, "cannot_act")):
        said.append(f"{who.name} cannot act: {dotted(*dict.fromkeys(reasons))}.")
    chances = {}
    for use in last_chances(sheet.fight) if chips else ():
        if use.actor == who.id:
            owned = who.active_rules.actions[use.action]
            chances[owned.name] = owned.key
            said.append(owned.entry.text)
    tags = sorted(tag for each in at_zero for tag in effects.tags_of(who, each))
    awaited = (
        who.rulebook.entries.get(e.removeprefix(_UNTIL)) for e in tags if e.startswith(_UNTIL)
    )
    remedies = {each.name: each.id for each in awaited if each and not who.has(each.id)}
    return Plight(chips, " ".join(said), chances, remedies)
