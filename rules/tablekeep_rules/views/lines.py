"""Gives a sheet's lists one shape, for the screen, the terminal and a chat."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.active_rules import ATTACK
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.procedures import costs
from tablekeep_rules.engine.procedures.checks import Check
from tablekeep_rules.engine.procedures.options import AttackOption, action_options
from tablekeep_rules.engine.procedures.reactions import is_counted, reactions_of
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.rules import FoeWeapon
from tablekeep_rules.packs.templates import details_of, kind_of, lines_of
from tablekeep_rules.views.gear import holdings
from tablekeep_rules.views.own_names import rule_name_of
from tablekeep_rules.views.sheet import Ability, Sheet, Uses

HOMEBREW = "Homebrew"
_TELLING_TAGS = ("melee", "ranged", "magic", "two-handed")


class Doing(NamedTuple):
    """What a click on a line sets out to do. `key` names it as the engine does."""

    kind: Literal["attack", "rider", "action", "reaction", "check"]
    key: str


class SheetLine(NamedTuple):
    """One attack, check, ability or item in a list."""

    key: str
    name: str
    # Dice or a cost.
    figure: str = ""
    marks: tuple[str, ...] = ()
    # With this creature's own numbers.
    worked: str = ""
    text: str = ""
    explanation: str = ""
    uses: Uses | None = None
    in_force: bool = True
    doing: Doing | None = None
    # The rule's name for it, where `name` is the player's.
    rule_name: str = ""
    # What `with_own_name` takes, for a line that can be renamed.
    name_key: str = ""


def part_rows(explained: Explained) -> list[tuple[str, str]]:
    """Returns the label and amount of each part of a number, signed after the first."""
    rows: list[tuple[str, str]] = []
    for label, value in explained.parts:
        amount = value.short if isinstance(value, Dice) else str(value)
        signed = f"+{amount}" if rows and not amount.startswith("-") else amount
        rows.append((label or "Dice", signed.replace("-", "−")))
    return rows


def explanation(explained: Explained) -> str:
    lines = [f"{amount}  {label}" for label, amount in part_rows(explained)]
    return "\n".join(lines) or "Nothing adds to it."


def in_brief(sentences: Sequence[str], most: int) -> str:
    more = len(sentences) - most
    rest = [f"There {'is' if more == 1 else 'are'} {more} more to see to."] * (more > 0)
    return " ".join([*sentences[:most], *rest])


def attack_lines(sheet: Sheet) -> list[SheetLine]:
    return [_attack(sheet, each) for each in sheet.attacks]


def _attack(sheet: Sheet, attack: AttackOption) -> SheetLine:
    plan, rule = attack.plan, attack.plan.weapon.rule
    why = f"Damage\n{explanation(plan.damage)}"
    if attack.roll:
        bonuses = f"\n{explanation(plan.to_hit)}" if plan.to_hit.parts else ""
        why = f"To hit: {attack.roll}{bonuses}\n\n{why}"
    by_hand = {
        "Modified" if each.override is None else "Overridden"
        for each in sheet.adjustments
        if each.target in ("damage", "to_hit") and each.attack in ("", attack.key)
    }
    own = sheet.source.attacks if isinstance(sheet.source, Foe) else ()
    typed = (tag for each in own if each.name == rule.label for tag in each.tags)
    telling = dict.fromkeys((*_TELLING_TAGS, *sheet.game.shown_by("attacks"), *typed))
    marks = sorted(by_hand)[-1:] + [spoken(tag) for tag in telling if tag in plan.tags]
    marks += [f"{plan.strikes} strikes"] * (plan.strikes > 1)
    marks += [f"{plan.targets} targets"] * (plan.targets > 1 and not plan.is_area)
    scale = math.prod(by for _, by in plan.scales)
    marks += [f"Damage ×{scale:g}"] * (scale != 1)
    why += "".join(f"\n×{by:g}  {name}" for name, by in plan.scales)
    return SheetLine(
        attack.key,
        plan.name,
        f"{attack.roll} to hit · {attack.damage}" if attack.roll else attack.damage,
        (*marks, *[HOMEBREW] * bool(plan.weapon.entry.pack)),
        text=rule.described if isinstance(rule, FoeWeapon) else rule.note,
        uses=sheet.uses_under(costs.limit_on(plan.weapon)),
        explanation=why,
        doing=Doing("attack", attack.key),
        rule_name=rule_name_of(plan.weapon, sheet.rulebook),
        name_key=ATTACK + attack.key,
    )


def percent_chance(check: Check) -> str:
    """Returns "45%" for a d100 that must roll 45 or under, and nothing for any other check."""
    percentile = check.under and check.roll.dice.short == "d100" and check.needs is not None
    return f"{check.needs}%" if percentile else ""


def check_line(check: Check) -> SheetLine:
    chance, goal = percent_chance(check), f"{check.needs} or {'under' if check.under else 'more'}"
    return SheetLine(
        check.key,
        check.name,
        chance or check.roll.dice.short,
        () if chance or check.needs is None else (goal,),
        explanation=explanation(check.roll),
        doing=Doing("check", check.key),
    )


def check_lines(sheet: Sheet) -> list[SheetLine]:
    """Returns the checks, without those that a value on the sheet already stands for."""
    return [check_line(check) for check in sheet.checks if check.key not in sheet.values]


def ability_lines(sheet: Sheet) -> list[SheetLine]:
    """Returns the abilities, with those that can be used first."""
    lines = _numbered(_ability(sheet, ability) for ability in sheet.abilities)
    return sorted(lines, key=lambda line: (not line.in_force, line.doing is None))


def item_lines(sheet: Sheet) -> list[SheetLine]:
    return [_ability(sheet, item) for item in sheet.usable_items]


def passive_lines(sheet: Sheet) -> list[SheetLine]:
    """Returns the abilities that ask nothing of the player."""
    return [
        line._replace(marks=line.marks[1:]) for line in ability_lines(sheet) if _is_passive(line)
    ]


def usable_lines(sheet: Sheet) -> list[SheetLine]:
    return [line for line in ability_lines(sheet) if not _is_passive(line)]


def _is_passive(line: SheetLine) -> bool:
    return line.marks[0] == "Passive" and not (line.uses or line.doing)


def entry_lines(sheet: Sheet, block: SheetBlock | None = None) -> list[SheetLine]:
    """Returns the lines of an "entries" block, or of them all."""
    lines = []
    for each in sheet.listed_in(block):
        entry, line = each.entry, _ability(sheet, each)
        tick = kind_of(entry, sheet.game).tick.capitalize() if sheet.is_ticked(each) else ""
        use = "" if each.caption or each.use == "Passive" else each.use
        details = (f"{name}: {text}" for name, text in details_of(entry, sheet.game))
        numbered = (f"{nth}. {text}" for nth, text in enumerate(lines_of(entry), 1) if text)
        lines.append(
            line._replace(
                figure=each.caption or each.cost,
                marks=tuple(filter(None, (tick, use, *line.marks[1:]))),
                explanation="\n".join((*details, *numbered)),
                in_force=each.active and not tick,
            )
        )
    return lines


def other_action_lines(sheet: Sheet) -> list[SheetLine]:
    """Returns the actions and reactions that no ability's line offers, such as an item's."""
    listed = {each.entry.id for each in sheet.abilities if each.use != "Passive"}
    actions = [
        SheetLine(
            f"do {option.key}",
            option.owned.name,
            option.cost,
            (describe.USES[option.owned.rule.use],),
            worked=option.worked,
            text=option.owned.entry.text * (option.owned.name == option.owned.feature.name),
            explanation=option.owned.entry.text,
            uses=sheet.uses_of(option.owned.entry) if option.owned.entry.kind == "item" else None,
            doing=Doing("action", option.key),
        )
        for option in action_options(sheet.fight, sheet.who)
        if option.applies and option.key not in listed
    ]
    reactions = [
        SheetLine(
            f"react {key}",
            owned.name,
            costs.price_text(sheet.rulebook, costs.price(sheet.who, owned)),
            (describe.USES[owned.rule.use],),
            worked=worked_line(owned.entry, Scope(sheet.who).reading(owned))
            * bool(owned.entry.pack),
            explanation=owned.entry.text,
            doing=Doing("reaction", key),
        )
        for key, owned in reactions_of(sheet.who).items()
        if is_counted(owned) and (owned.rule.label or owned.entry.id not in listed)
    ]
    return actions + reactions


def gear_lines(sheet: Sheet) -> list[SheetLine]:
    return _numbered(
        SheetLine(
            entry.id,
            entry.name,
            "" if left == 1 else f"× {left}",
            ("Stowed",) * (not gear.equipped) + (HOMEBREW,) * bool(entry.pack),
            text=about,
            in_force=counts,
        )
        for gear, entry, left, about, counts in holdings(sheet)
    )


def award_lines(character: Character) -> list[SheetLine]:
    """Returns the awards of XP, latest first, each keyed by its place in the ledger."""
    awards = reversed(list(enumerate(character.awards)))
    return [SheetLine(str(n), each.shown_reason or "Award", f"{each.xp:+}") for n, each in awards]


def has_earned_a_level(character: Character, game: Game) -> bool:
    needed = game.xp_for_level[character.level + 1 :]
    return bool(needed) and character.xp >= needed[0]


def xp_standing(character: Character, game: Game) -> str:
    level = character.level + 1
    if level >= len(game.xp_for_level):
        return ""
    short = game.xp_for_level[level] - character.xp
    return f"{short} more for level {level}" if short > 0 else f"Enough for level {level}"


def _ability(sheet: Sheet, ability: Ability) -> SheetLine:
    entry = ability.entry
    owned = sheet.who.active_rules.actions.get(entry.id)
    # A passive ability's small action of another name has a line of its own.
    owned = owned if ability.use != "Passive" or (owned and owned.rule.rides) else None
    doing = Doing("rider" if owned.rule.rides else "action", owned.key) if owned else None
    for key, reaction in sorted(
        reactions_of(sheet.who).items(), key=lambda e: not is_counted(e[1])
    ):
        if doing is None and reaction.entry.id == entry.id and not reaction.rule.label:
            doing = Doing("reaction", key)
    return SheetLine(
        entry.id,
        entry.name,
        ability.cost,
        (ability.use if ability.active else "Not active", *[HOMEBREW] * bool(entry.pack)),
        ability.worked,
        entry.text,
        f"From {ability.origin}." if ability.origin else "",
        ability.uses,
        ability.active,
        doing,
        ability.rule_name,
        ability.key,
    )


def _numbered(lines: Iterable[SheetLine]) -> list[SheetLine]:
    """Gives a second copy of an entry a key of its own."""
    found: dict[str, SheetLine] = {}
    for line in lines:
        key = f"{line.key} {len(found)}" if line.key in found else line.key
        found[key] = line._replace(key=key)
    return list(found.values())
