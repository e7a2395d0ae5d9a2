"""Lists the short facts that stand under a character's name, each on a line to write on."""

from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.views.sheet import Sheet, headline_steps


class Fact(NamedTuple):
    """A fact with the key of its form field. An empty value leaves the line for a pencil."""

    key: str
    label: str
    value: str = ""


def facts_of(sheet: Sheet) -> list[Fact]:
    """Returns the player, the XP and the character's answers, with any that are still owed."""
    source, answered = sheet.source, sheet.details
    assert isinstance(source, Character)
    asked = {
        each.choice.name: each.key
        for each in sheet.who.profile.pending_choices
        if not (each.choice.among or "{choice}" in each.entry.worked)
        and (each.choice.name in answered or not (each.choice.optional and source.level))
    }
    return [
        Fact("player", "Player", source.player),
        *[Fact("xp", "XP", str(source.xp or ""))] * bool(source.xp or "xp" not in sheet.game.pools),
        *(Fact(f"choice:{key}", label, answered.get(label, "")) for label, key in asked.items()),
    ]


def blank_facts(sheet: Sheet) -> list[Fact]:
    """Returns what the game asks of every character, and what any race or class has typed."""
    rulebook, facts = sheet.rulebook, [Fact("player", "Player")]
    typed: dict[str, str] = {}
    for step in headline_steps(sheet.game):
        offered = rulebook.among(*step.among)
        facts += [Fact(f"pick:{step.id}", spoken(step.id))] * bool(offered)
        typed |= {
            choice.name: choice.id or entry.id
            for entry in offered
            for choice in entry.choices
            if choice.free == "text"
        }
    # What a class starts with may ask in its turn, as a cleric's calling asks for a deity.
    usual = (choice.default for entry in rulebook.among("class") for choice in entry.choices)
    typed |= {
        choice.name: choice.id or entry.id
        for entry in filter(None, map(rulebook.entries.get, usual))
        for choice in entry.choices
        if choice.free == "text" and "{choice}" not in entry.worked
    }
    facts += [Fact("class", "Class")] * bool(rulebook.among("class"))
    facts += [Fact("level", "Level")] * sheet.game.has_levels + [Fact("xp", "XP")]
    typed |= {each.choice.name: each.key for each in sheet.who.profile.pending_choices}
    return facts + [Fact(f"choice:{key}", label) for label, key in typed.items()]
