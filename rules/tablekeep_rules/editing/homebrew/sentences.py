"""Words each rule and step as a sentence with blanks, which is how the editor shows it.

A blank is written {field:sort}. The sort is one of amount, condition, requirement, text, word,
words, list, number, fraction, column, cost and change, or the name of a list of options in the
phrasebook; with a + after it, several of those options.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from tablekeep_rules.packs import entries, rules, steps
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.fields import Fields, plain
from tablekeep_rules.packs.kinds import FieldSpec


class Clause(NamedTuple):
    """One part of a sentence, whose words may hold blanks for fields."""

    words: str
    # For a clause that can be left out: what it is called, and the fields that adding it sets.
    offer: str = ""
    start: Mapping[str, object] = {}
    # A field, and the values of it for which the clause makes sense.
    only: tuple[str, ...] = ()


class Nested(NamedTuple):
    """A list of further sentences. One with an `offer` shows only while the field is there."""

    field: str
    title: str
    offer: str = ""


class Sentence(NamedTuple):
    """The clauses in which the editor shows one kind of rule or step."""

    model: type[Content]
    clauses: tuple[Clause, ...]
    nested: tuple[Nested, ...] = ()
    # The fields that the game declares for the kind. Their blanks are of the sort "own".
    own: Mapping[str, FieldSpec] = {}

    def value(self, fields: Fields, field: str) -> object:
        """Returns what is written, or else the default."""
        if field in self.own:
            return fields.get(field, self.own[field].blank)
        spec = self.model.model_fields[field]
        return fields.get(field, None if spec.is_required() else plain(spec.default))

    def fitting(self, fields: Fields) -> Iterator[Clause]:
        for clause in self.clauses:
            suits = not clause.only or self.value(fields, clause.only[0]) in clause.only[1:]
            if suits or is_written(clause, fields):
                yield clause


def is_written(clause: Clause, fields: Fields) -> bool:
    return any(
        field in fields and fields[field] is not _unsaid(clause, field) for field in clause.start
    )


def _unsaid(clause: Clause, field: str) -> bool | None:
    """Returns a field's value while its clause is left out: False for a switch, or else None."""
    return None if f"{{{field}:" in clause.words else False


def _says(model: type[Content], *parts: str | Clause | Nested) -> Sentence:
    clauses = [Clause(p) if isinstance(p, str) else p for p in parts if not isinstance(p, Nested)]
    return Sentence(model, tuple(clauses), tuple(p for p in parts if isinstance(p, Nested)))


_IF = Clause("only if {when:condition}", "Only if…", {"when": "in_combat"})
_NAMED = Clause("under the name {label:text}", "A name of its own", {"label": ""})
_TAGGED = Clause("tagged {tags:words}", "Tags", {"tags": []})
_RIDES = ("use", "rider", "situation")
_PAID = (
    Clause("for {cost:cost}", "A cost", {"cost": {}}),
    Clause("simulated if {assumed:condition}", "Simulated if…", {"assumed": "in_combat"}),
    Clause("priced as {cost_text:text}", "The cost in your own words", {"cost_text": ""}),
    Clause(
        "limited to {limit:amount} {per:periods}", "Limited uses", {"limit": 1, "per": "combat"}
    ),
)

RULES = {
    "modifier": _says(rules.Modifier, "{target:values} {add:change}", _IF, _NAMED),
    "grant": _says(rules.Grant, "Also gives {entry:grantable}"),
    "tag": _says(rules.Tagging, "The owner’s attacks count as {tag:word}", _IF, _NAMED),
    "attack": _says(
        rules.Weapon,
        "An attack that is {tags:words}",
        Clause("dealing {damage:amount}", "Its own damage dice", {"damage": "d6"}),
        Clause("with {bonus:amount} added to damage", "A bonus to damage", {"bonus": 1}),
        Clause("with {to_hit:amount} added to hit", "A bonus to hit", {"to_hit": 1}),
        Clause("as an extra, rolling {own_die:amount}", "An extra attack", {"own_die": "d14"}),
        Clause("noting {note:text} on a hit", "A note for the log", {"note": ""}),
        _IF,
        _NAMED,
    ),
    "check": _says(
        rules.CheckRule,
        "A check called {label:text} that rolls {dice:amount}",
        Clause("and needs {needs:amount}", "A number to reach", {"needs": 10}),
        Clause("saved as {id:text}", "An id of its own", {"id": ""}),
        Clause("listed with the {beside:word} checks", "A place in the list", {"beside": ""}),
        Clause("or under", "Passes by rolling under", {"under": True}),
        _TAGGED,
        _IF,
        Nested("adds", "Adding", "Named parts of its total"),
        Nested("together", "After one roll for a group, for each member", "One roll for a group"),
    ),
    "warning": _says(rules.Caution, "Warn {about:moments} that {text:text}", _IF, _NAMED),
    "note": _says(rules.Note, "Remind the player: {text:text}", _IF, _NAMED),
    "action": _says(
        rules.Action,
        "{use:uses}",
        Clause("aimed at {targets:targets}", only=("use", "action", "free", "reaction", "option")),
        *_PAID,
        _IF,
        Clause("or else say {needs:text}", "Why it cannot be used", {"needs": ""}),
        Clause(
            "asking for {variable:text} as x, usually {usual:number}",
            "A number set at each use",
            {"variable": "Strength of it", "usual": 1},
        ),
        Clause("with x at most {most:amount}", "A most for that number", {"most": 3}),
        Clause("on every roll", "Counts for every roll", {"every_roll": True}, _RIDES),
        _TAGGED,
        _NAMED,
        Nested("before", "Before the roll", "Steps before the roll"),
        Nested("modifiers", "For this attack", "Changes to the attack’s numbers"),
        Nested("steps", "Then"),
    ),
    "trigger": _says(
        rules.Trigger,
        "When {whose:whose} {on:events} {use:answers}",
        Clause("aimed at {targets:targets}", "Aimed at someone else", {"targets": "enemy"}),
        *_PAID,
        _IF,
        Clause("by the effect’s caster", "The effect’s caster acts and pays", {"by_source": True}),
        Clause("at priority {order:number} (low first)", "Priority among others", {"order": -10}),
        _NAMED,
        Nested("steps", "Then"),
    ),
}

STEPS = {
    "damage": _says(steps.Damage, "Deal {amount:amount} damage to {to:who}", _TAGGED, _IF),
    "heal": _says(steps.Heal, "Heal {to:who} by {amount:amount}", _IF),
    "set-hp": _says(steps.AssignHp, "Set the HP of {to:who} to {amount:amount}", _IF),
    "adjust": _says(steps.Adjust, "Give {amount:amount} {resource:resources} to {to:who}", _IF),
    "burn": _says(steps.Burn, "Pay {amount:amount} split over {among:resources+}", _IF),
    "apply": _says(
        steps.Apply,
        "Put {effect:effects} on {to:who}",
        Clause("for {duration:amount}", only=("lasts", "turns", "rounds", "hours")),
        "{lasts:spans}",
        Clause("with a power of {power:amount}", "A power for the effect to use", {"power": 1}),
        Clause("adding to any it has", "Stacks with itself", {"stacks": True}),
        Clause("labelled {label:text}", "A label", {"label": ""}),
        _IF,
    ),
    "remove": _says(
        steps.Remove,
        "End {which:removals} on {to:who}",
        Clause("among those tagged {tagged:word}", only=("which", "one", "all")),
        _IF,
    ),
    "attack": _says(
        steps.Strike,
        "Make a free attack on {to:who}",
        Clause("with the best {using:word} attack", "Which kind of attack", {"using": "melee"}),
        _IF,
    ),
    "invoke": _says(steps.Invoke, "Land the riders tagged {tagged:word} on {to:who}", _IF),
    "summon": _says(steps.Summon, "Summon {count:amount} of the foe {foe:text}", _IF),
    "pay": _says(
        steps.Pay,
        "Pay {amount:amount} from the purse",
        Clause("in {coin:word}", "Which coin", {"coin": "coins"}),
        _IF,
    ),
    "rewind": _says(steps.Rewind, "Take the fight back by {rounds:amount} rounds", _IF),
    "negate": _says(steps.Alter, "Stop it from happening", _IF),
    "succeed": _says(steps.Alter, "Pass the check without a roll", _IF),
    "retype": _says(steps.Alter, "Make the answer the type of the damage", _IF),
    "switch": _says(steps.Alter, "Make the answer the active one of its kind", _IF),
    "redirect": _says(steps.Divert, "Turn the attack on {to:who}", _IF),
    "absorb": _says(steps.Divert, "Move the damage to {to:who}", _IF),
    "scale": _says(steps.Scale, "Multiply the damage by {by:amount}", _IF),
    "tag": _says(steps.Mark, "Count this attack as {tag:word}", _IF),
    "roll": _says(
        steps.MakeRoll,
        "Roll {dice:amount}",
        Clause("on {table:tables}", "Look it up on a table", {"table": ""}),
        Clause("once for all the targets", "One roll for everyone", {"once": True}),
        _NAMED,
        _IF,
    ),
    "check": _says(
        steps.MakeCheck,
        "Have {to:who} make a {check:checks} check",
        Clause("needing {needs:amount}", "A number to reach", {"needs": 10}),
        Clause("preferring {prefer:word}", "A check to prefer", {"prefer": ""}),
        _IF,
    ),
    "confirm": _says(
        steps.Confirm,
        "Go on if the GM agrees that {text:text}",
        Clause("suggesting yes if {default:condition}", "When to suggest yes", {"default": 0}),
        _IF,
    ),
    "choose": _says(
        steps.Choose,
        "Ask {text:text} among {options:list}",
        Clause("suggesting {default:text}", "A usual answer", {"default": ""}),
        _IF,
    ),
    "note": _says(steps.Tell, "Write {text:text} in the log", _IF),
}

ADDEND = _says(rules.Addend, "{add:amount} for {label:text}")
REQUIREMENT = _says(
    entries.Requirement, "Needs {test:requirement} which a player reads as {text:text}"
)
CHOICE = _says(
    entries.Choice,
    "Ask for {name:text}",
    Clause("among {options:list}", "Answers that you list", {"options": []}),
    Clause("among entries tagged {among:words}", "Entries of a kind or tag", {"among": []}),
    Clause("which give {entries:pairs}", "An entry for each answer", {"entries": {}}),
    Clause("which {grants:granting}", "Whether the entry chosen is gained", {"grants": True}),
    Clause("or any {free:typed}", "A typed answer", {"free": "text"}),
    Clause("usually {default:text}", "A usual answer", {"default": ""}),
    Clause("with an answer needed if {needed:condition}", "May be left open", {"needed": 0}),
    Clause("saved as {id:text}", "An id of its own", {"id": ""}),
)

# The lines about an entry as a whole. Each shows where the game's own entries of that kind use it.
FACTS = {
    "ability": ("Comes after {after:abilities+}",),
    "class": (
        "Its hit die has {hit_die:number} sides",
        "Relies on {key_stats:stats+}",
        "Is trained in {proficient:words}",
    ),
    "item": ("Takes up {place:places}",),
    "table": ("Its columns are {columns:list}",),
}
DETAILS = (
    "On the sheet it also says {worked:text}",
    "It is tagged {tags:words}",
)
REPEATS = "It can be taken {repeats:repeats}"


def sentence_for(list_name: str, fields: Fields) -> Sentence:
    """Returns the sentence for one member of an entry's or a rule's list."""
    match list_name:
        case "requires":
            return REQUIREMENT
        case "adds":
            return ADDEND
        case "choices":
            return CHOICE
        case "steps" | "before" | "together":
            return STEPS[steps.general_name(fields["do"])]
    return RULES[fields.get("kind", "modifier")]


def facts_about(kind: str, fields: Container[str], own: Mapping[str, FieldSpec]) -> list[str]:
    """Returns the lines whose first blank is one of these fields, and one for each declared."""
    usual = [line for line in FACTS.get(kind, ()) if line.split("{")[1].split(":")[0] in fields]
    return usual + [
        f"{(spec.name or entries.spoken(key)).replace('{', '(')}: {{{key}:own}}"
        for key, spec in own.items()
        if spec.type != "list"
    ]


def uses_own_effect(fields: Fields) -> bool:
    own = fields.get("rules", ())
    every_step = [
        step
        for rule in own
        for key in ("before", "steps", "together")
        for step in rule.get(key, ())
    ]
    applied = any(step["do"] == "apply" and not step.get("effect") for step in every_step)
    return applied or "effect" in fields


def line_about(kind: str, words: str, own: Mapping[str, FieldSpec]) -> Sentence:
    """Returns a sentence about an entry as a whole."""
    return _says(entries.MODELS.get(kind, entries.Plain), words)._replace(own=own)
