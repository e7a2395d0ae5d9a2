"""Turns a sheet into headed lists of words, which the terminal and Markdown both print."""

from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.coins import amount_text
from tablekeep_rules.packs.look import OF_VALUES, SheetBlock
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views import lines
from tablekeep_rules.views.sheet import Sheet, SheetValue
from tablekeep_rules.views.special_blocks import stat_groups

Shown = Character | Foe | Encounter
_LISTS = {
    "attacks": lines.attack_lines,
    "checks": lines.check_lines,
    "abilities": lines.ability_lines,
    "gear": lines.gear_lines,
}


class OutlineSection(NamedTuple):
    """A heading with its list of facts."""

    title: str
    # Each is a name and what is said of it.
    facts: list[tuple[str, str]]
    # Short enough to share one line.
    inline: bool = False


def sheets_in(document: Shown, rulebook: Rulebook) -> list[Sheet]:
    """Returns a character's or a foe's sheet, or one for each of an encounter's groups."""
    if isinstance(document, Encounter):
        return [
            Sheet.of(each.foe.changed(count=each.count, count_dice=each.count_dice), rulebook)
            for each in document.groups
        ]
    return [Sheet.of(document, rulebook)]


def subtitle(sheet: Sheet) -> str:
    """Returns the line under the name. A foe in a fight is one creature, and has no count."""
    count = getattr(sheet.source, "count", 1) if sheet.who.id == sheet.source.id else 1
    return " · ".join((sheet.headline, *[f"× {count}"] * (count > 1), sheet.game.short))


def figure_of(value: SheetValue, block: SheetBlock) -> str:
    return f"d{value.text}" if block.block == "dice" else value.text


def lines_in(sheet: Sheet, block: SheetBlock) -> list[lines.SheetLine]:
    """Returns the lines of a block that is a list."""
    if block.block == "entries":
        return lines.entry_lines(sheet, block)
    return _LISTS[block.block](sheet)


def outline(sheet: Sheet) -> list[OutlineSection]:
    sections = [_section(sheet, block) for block in sheet.blocks]
    if sheet.who.has("foe"):
        sections.append(OutlineSection("Items", [_fact(line) for line in lines.item_lines(sheet)]))
    sections.append(OutlineSection("Effects", [(each.name, each.ends) for each in sheet.effects]))
    sections.append(OutlineSection("Details", list(details(sheet))))
    sections.append(OutlineSection("Problems", [("", problem) for problem in sheet.problems]))
    return [section for section in sections if section.facts]


def _section(sheet: Sheet, block: SheetBlock) -> OutlineSection:
    if block.block in (*_LISTS, "entries"):
        return OutlineSection(block.title, [_fact(line) for line in lines_in(sheet, block)])
    if block.block == "pools":
        facts = [
            (pool.name, f"{pool.current}" + ("" if pool.maximum is None else f"/{pool.maximum}"))
            for pool in sheet.pools
        ]
        return OutlineSection(block.title, facts, inline=True)
    if block.block == "stat-checks":
        facts = [
            (
                f"{group.stat.spec.name} {group.stat.text}",
                ", ".join(f"{each.name} {each.figure}".strip() for each in group.lines),
            )
            for group in stat_groups(sheet, block)
        ]
        return OutlineSection(block.title, facts)
    values = sheet.values_in(block) if block.block in OF_VALUES else []
    return OutlineSection(block.title, [_number(value, block) for value in values], inline=True)


def _number(value: SheetValue, block: SheetBlock) -> tuple[str, str]:
    asides = [value.aside] * bool(value.aside) + [f"roll {value.rolls}"] * bool(value.rolls)
    asides += ["overridden"] * value.explained.overridden
    figure = figure_of(value, block)
    return value.spec.name, f"{figure} ({', '.join(asides)})" if asides else figure


def _fact(line: lines.SheetLine) -> tuple[str, str]:
    uses = [f"{line.uses.left} of {line.uses.allowed} left"] if line.uses else []
    brief = ", ".join(filter(None, (line.figure, *line.marks, *uses)))
    told = " ".join(filter(None, (line.text, line.worked)))
    name = f"{line.name} ({line.rule_name})" if line.rule_name else line.name
    return name, ". ".join(filter(None, (brief, told)))


def details(sheet: Sheet) -> Iterator[tuple[str, str]]:
    source = sheet.source
    facts = dict(sheet.details)
    if isinstance(source, Character):
        facts["Money"] = ", ".join(amount_text(n, coin) for coin, n in source.money.items() if n)
        facts["XP"] = str(source.xp or "")
        facts |= {"Player": source.player, "Background": source.background}
    else:
        # In a fight, a foe is one creature with HP of its own.
        if sheet.who.id == source.id:
            facts |= {"Number": source.count_dice, "HP of each": source.hp_of_each}
        facts["Immune to"] = ", ".join(source.immunities)
        facts["Treasure"] = source.treasure or facts.get("Treasure", "")
    facts["Notes"] = source.notes
    return ((name, text) for name, text in facts.items() if text)
