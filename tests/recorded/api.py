"""Turns sheets, builder steps and fights into lines. No other file here imports the project."""

import json
from collections import Counter
from random import Random

from recorded.recordings import FOLDER
from support.games import built_in_foes, standard_rulebook
from tablekeep_rules.building import Guide, blank_character
from tablekeep_rules.dice.typed import FinalTotal
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.fight.alone import stand_in
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.fight import STAND_IN, Fight
from tablekeep_rules.engine.odds import forecast
from tablekeep_rules.engine.procedures.options import attack_options
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.status import chips_of, pools_of


def character(game, name):
    if name == "blank":
        return blank_character(standard_rulebook(game))
    path = FOLDER / "characters" / game / f"{name}.json"
    return Character.model_validate_json(path.read_bytes())


def foes(game):
    return built_in_foes(game)


def _rulebook(source):
    return standard_rulebook(source.system).under(getattr(source, "house_rules", {}))


def _row(*cells):
    return " | ".join(str(cell) for cell in cells if cell)


def _sum(explained):
    parts = ", ".join(f"{label} {value}".strip() for label, value in explained.parts)
    return f"{explained.value}{f' [{parts}]' * bool(parts)}{' overridden' * explained.overridden}"


def _pools(who):
    return ", ".join(
        f"{pool.id} {pool.current}{'' if pool.maximum is None else f'/{pool.maximum}'}"
        for pool in pools_of(who)
    )


def sheet_lines(source):
    sheet = Sheet.of(source, _rulebook(source))
    yield f"== {source.name}: {sheet.headline}"
    yield f"pools {_pools(sheet.who)}"
    for key, value in sheet.values.items():
        shown = value.text != str(value.explained.value) and f"shown {value.text}"
        yield _row(f"value {key} {_sum(value.explained)}", shown, value.aside)
    for attack in sheet.attacks:
        plan = attack.plan
        yield _row(f"attack {plan.name}", attack.roll, attack.damage, *attack.obstacles)
        yield f"  damage {_sum(plan.damage)} | to hit {_sum(plan.to_hit)}"
    for check in sheet.checks:
        needs = check.needs is not None and f"needs {check.needs}"
        yield _row(f"check {check.name} {_sum(check.roll)}", needs, check.under and "roll under")
    for each in (*sheet.abilities, *sheet.listed_apart, *sheet.usable_items):
        uses = each.uses and f"{each.uses.left}/{each.uses.allowed} per {each.uses.per}"
        idle = not each.active and "inactive"
        name = f"ability {each.entry.name}"
        yield _row(name, each.origin, each.use, each.cost, each.worked, uses, idle)
    yield from (f"detail {name}: {text}" for name, text in sheet.details.items())
    yield from (f"problem {problem}" for problem in sheet.problems)


def builder_lines(source):
    guide = Guide(source, _rulebook(source))
    for step in guide.pages.values():
        yield _row(f"== {step.id}", step.title, step.summary, guide.state(step.id), step.reminder)
        for each in guide.problems_in(step.id):
            yield f"problem ({each.kind}, levels {list(each.levels)}) {each}"
        levels = (
            range(guide.rulebook.game.levels.lowest, source.level + 1)
            if step.id == "levels"
            else ()
        )
        for level in levels or [1]:
            if levels:
                yield f"-- level {level}"
            for section in guide.sections(step.id, level):
                yield _row(f"section {section.title}", section.status)
                yield from (f"  {line}" for line in _section_lines(section))


def _section_lines(section):
    def held(*names):
        return [each for name in names for each in getattr(section, name, ())]

    for option in held("options", "suggestions"):
        yield f"[{'x' if option.chosen else ' '}] {option.name}" + " | illegal" * bool(
            option.preview.objections
        )
    yield from (f"{stat.name} {stat.total}, {stat.spent} spent" for stat in held("stats"))
    yield from (f"{roll.name} {roll.dice}: {roll.value}" for roll in held("rolls"))
    yield from (f"{field.name}: {field.value}" for field in held("fields"))
    for line in held("lines"):
        yield _row(*(f"{field.name}: {field.value}" for field in line.fields), line.note)
    yield from (_row(f"level {each.id}", each.summary, each.state) for each in held("tabs"))


class _SeededAnswers(Answers):
    """Each answer has a seed of its own, so one more question changes no other answer.

    Only a ruling and a spending of Luck depend on how the question is worded.
    """

    def __init__(self, seed, typed_totals):
        super().__init__(Random(seed).random)
        self.seed, self.typed_totals = seed, typed_totals
        self.rolled, self.lines = Counter(), []

    def _chance(self, *about):
        return Random(" ".join(map(str, (self.seed, *about)))).random()

    def _face(self, who, sides):
        """The lowest and highest faces come up often, to reach fumbles and critical hits."""
        self.rolled[who.name, sides] += 1
        chance = self._chance(who.name, sides, self.rolled[who.name, sides])
        return max(1, min(int((chance * 1.3 - 0.12) * sides) + 1, sides))

    def roll(self, who, label, dice):
        faces = [[self._face(who, die.sides) for _ in range(die.number)] for die in dice.dice]
        shown = sum(die.total(own) for die, own in zip(dice.dice, faces, strict=True))
        self.lines.append(f"roll {who.name}, {label}, {dice}: {'=' * self.typed_totals}{shown}")
        return FinalTotal(shown).without_bonus(dice) if self.typed_totals else shown

    def offer(self, offer):
        taken = self._chance("offer", offer.who.name, offer.trigger.entry.id) < 0.6
        self.lines.append(
            f"{'takes' if taken else 'declines'} {offer.who.name}, {offer.trigger.name}"
        )
        return taken

    def confirm(self, who, text, default):
        overruled = self._chance("ruling", who.name, text) < (0.06 if default else 0.2)
        if overruled:
            self.lines.append(f"ruling {who.name}, {text}: {not default}")
        return default != overruled

    def amend(self, who, label, number, most=None):
        chance = self._chance("points", who.name, label)
        if most is None or chance > 0.14:
            return number
        points = min(1 + (chance < 0.07), most)
        self.lines.append(f"spends {who.name}, {label}: {points}")
        return points

    def choose(self, who, text, options, default):
        chosen = min(options, key=lambda key: self._chance("choice", who.name, options[key]))
        self.lines.append(f"choice {text}: {options[chosen]}, of {len(options)}")
        return chosen

    def pick(self, who, text, among, several):
        return sorted(among, key=lambda each: self._chance("pick", each.name))[: 1 + several]


class Replay:
    """A fight that is set up and played from plain data, in which combatants go by name."""

    def __init__(self, game, setup):
        rulebook = standard_rulebook(game).under(setup["house"])
        party = [character(game, name) for name in setup["party"]]
        self.seed, self.count = setup["seed"], 0
        if not setup["foes"]:
            self.fight = downtime_fight(party, rulebook)
            self.fight.combatants[STAND_IN] = stand_in(rulebook, STAND_IN)
            return
        self.fight = Fight(rulebook)
        joining = [(each, 1) for each in party]
        # The orders were written for foes with one phase.
        joining += [(foes(game)[key].changed(phases=()), n) for key, n in setup["foes"].items()]
        for source, copies in joining:
            commands.Add(source, copies).run(Resolver(self.fight, _SeededAnswers(self.seed, False)))

    def states(self):
        return [f"state {_row(who.name, _pools(who), *self._marks(who))}" for who in self.fight]

    def _marks(self, who):
        yield from (f"{key} {change:+}" for key, change in sorted(who.changes.items()))
        yield from (f"{chip.name} ({chip.ends})" for chip in chips_of(self.fight, who))
        yield "".join(who.modes)

    def play(self, order):
        """The lines for one command. They give the state only of those whom it changed."""
        lines, before = [f"> {json.dumps(order, ensure_ascii=False)}"], self.states()
        command = self._command(order)
        if order["do"] == "attack" and not order.get("riders"):
            lines.append(self._forecast(command))
        answers = _SeededAnswers(f"{self.seed} {self.count}", order.get("totals", False))
        resolver = Resolver(self.fight.clone(), answers)
        command.run(resolver)
        self.fight, self.count = resolver.fight, self.count + 1
        lines += [*answers.lines, *(f"log {line}" for line in resolver.lines)]
        if order["do"] == "begin":
            lines.append(f"order {', '.join(f'{c.name} {c.initiative}' for c in self.fight)}")
        return lines + [state for state in self.states() if state not in before]

    def _command(self, order):
        ids = {each.name: each.id for each in self.fight}
        who, targets = ids.get(order.get("who")), tuple(ids[name] for name in order.get("at", ()))
        riders = tuple(commands.Rider(*each) for each in order.get("riders", {}).items())
        return {
            "begin": commands.Begin,
            "next": commands.NextTurn,
            "end": commands.End,
            "attack": lambda: commands.Attack(who, order["with"], targets, riders),
            "use": lambda: commands.Use(who, order["with"], targets, order.get("x", 1), riders),
            "check": lambda: commands.RollCheck(who, order["with"], order.get("needs")),
            "hurt": lambda: commands.Hurt(targets, order["amount"], False),
            "heal": lambda: commands.Restore(targets, order["amount"]),
            "effect": lambda: commands.AddEffect(
                targets, Effect(order["with"], lasts="turns", left=2)
            ),
        }[order["do"]]()

    def _forecast(self, attack):
        who, target = self.fight[attack.actor], self.fight[attack.targets[0]]
        plans = {each.key: each.plan for each in attack_options(self.fight, who, target)}
        odds = forecast(self.fight, who, plans[attack.weapon], target)
        return (
            f"forecast {self.fight[odds.victim].name}: hit {odds.to_hit}, {odds.least} to "
            f"{odds.most}, mean {odds.mean}, hurt {odds.to_hurt}, drop {odds.to_drop}"
        )
