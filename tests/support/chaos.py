"""Random play: any command that the window could send, with any answer that it could give."""

import os

from support import cast
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.fusing import fusion_of, overlap
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.engine.procedures.options import action_options, attack_options, rider_options

# The endurance tests are quick unless this is set.
THOROUGH = bool(os.environ.get("TABLEKEEP_THOROUGH"))
_CASTS = {
    "dsas": (cast.BRANN, cast.YSOLDE, cast.ZIK, cast.CAPTAIN, cast.GNOLL),
    "deeds": (cast.HILD, cast.ODO, cast.VEX, cast.NIX, cast.GHOUL, cast.HOUND),
    "steven-universe": (cast.ONYX, cast.JO, cast.PIP, cast.CORRUPTED_GEM),
}


def anyone(rulebook, random):
    """A character or foe with far more abilities and gear than the rules allow."""

    def some(kinds, count):
        ids = [entry.id for entry in rulebook.among(*kinds)]
        return tuple(random.sample(ids, min(count, len(ids))))

    source = random.choice(_CASTS[rulebook.system])
    if not isinstance(source, Character):
        ap = {"max_ap": 9} if "max_ap" in rulebook.game.values else {}
        return source.changed(abilities=some(["ability", "school"], 4), values=source.values | ap)
    first = source.levels[0].with_answer("picks", some(["ability", "school"], 10))
    return Character.model_validate(
        source.model_dump()
        | {
            "id": f"pc-{random.getrandbits(32)}",
            "race": next(iter(some(["race"], 1)), ""),
            "levels": [first, *source.levels[1:]],
            "gear": some(["item"], 4),
            "spells": [*source.written("spells"), {"name": "Fog", "scroll": True}]
            * bool(source.answer("spells")),
        }
    )


def any_command(fight, random):
    everyone = list(fight)
    if len(everyone) < 4 or (len(everyone) < 9 and random.random() < 0.04):
        source = anyone(fight.rulebook, random)
        return commands.Add(source, random.choice((1, 2)), arrives=random.choice((1, 1, 3)))
    if not fight.round and random.random() < 0.3:
        return commands.Begin()
    who, other = random.sample(everyone, 2)
    who = fight[fight.acting] if fight.acting and random.random() < 0.7 else who
    acts = [_attack] * 8 + [_use] * 5 + [lambda *_: commands.NextTurn()] * 6 + [_by_hand] * 5
    return random.choice(acts)(fight, who, other, random) or commands.NextTurn()


def _riders(fight, who, on, target, random):
    chosen = []
    for _ in range(random.randrange(4)):
        options = rider_options(fight, who, on, target, chosen)
        if unused := [each for each in options if each.key not in dict(chosen)]:
            chosen.append(commands.Rider(random.choice(unused).key, random.randint(1, 3)))
    return tuple(chosen)


def _attack(fight, who, target, random):
    weapon = random.choice(attack_options(fight, who, target)).key
    targets = {target.id: None, **dict.fromkeys(random.sample(list(fight.combatants), 1))}
    riders = _riders(fight, who, weapon, target, random)
    return commands.Attack(who.id, weapon, tuple(targets)[: random.choice((1, 1, 2))], riders)


def _use(fight, who, target, random):
    if not (options := action_options(fight, who, target)):
        return None
    action = random.choice(options).key
    riders = _riders(fight, who, action, target, random)
    targets = random.choice(((), (target.id,)))
    return commands.Use(who.id, action, targets, random.randint(1, 4), riders)


def _by_hand(fight, who, other, random):
    condition = random.choice(fight.rulebook.among("condition")).id
    lasts = random.choice(("turns", "rounds", "turn-start", "combat", "day"))
    effect = random.choice(who.effects) if who.effects else Effect(label="None")
    pool = next(iter(fight.rulebook.game.pools), "strength")
    pair = (who.profile.source, other.profile.source)
    free = who is not other and not (who.part_of or other.part_of or overlap(*pair))
    fusion = free and fusion_of(pair, fight.rulebook).changed(id=f"fusion-{random.random()}")
    return random.choice(
        (
            commands.Hurt((who.id, other.id), random.randrange(15), random.random() < 0.5),
            commands.Restore((who.id,), random.randrange(30)),
            commands.SetHp(who.id, random.randint(-12, 30)),
            commands.AdjustPool(who.id, pool, random.randint(-3, 9)),
            commands.AddEffect((who.id,), Effect(condition, lasts=lasts, left=2)),
            commands.RemoveEffect(who.id, effect),
            commands.PauseEffect(who.id, effect, random.random() < 0.5),
            commands.RollCheck(who.id, random.choice(checks_of(who)).key, random.choice((None, 9))),
            commands.Move(who.id, random.randrange(len(fight.combatants))),
            commands.Edit(who.id, hidden=True, initiative=random.randrange(20)),
            commands.Leave((who.id,)),
            commands.Delay(),
            commands.Merge((who.id, other.id), fusion) if free else commands.End(),
            commands.Split(who.part_of) if who.part_of else commands.End(),
            commands.PassTime(random.randrange(3), random.randrange(2), random.random() < 0.5),
        )
    )


def played(fight, command, random):
    """The command with every question answered, some of them twice over."""
    draft = Draft(fight, command)
    for _ in range(3):
        draft = _completed(draft, random)
        if optional := [each for each in draft.questions if not each.needed]:
            question = random.choice(optional)
            draft = draft.answering({question.key: _answer(question, random)})
    return _completed(draft, random)


def _completed(draft, random):
    while not (draft := draft.rolled(random.random)).complete:
        draft = draft.answering({draft.open[0].key: _answer(draft.open[0], random)})
    return draft


def _answer(question, random):
    match question.kind:
        case "offer" | "confirm":
            return random.random() < 0.8
        case "number":
            return random.randint(0, question.most or 9)
        case "choice":
            return random.choice(list(question.options))
    return (random.choice(list(question.options)),)
