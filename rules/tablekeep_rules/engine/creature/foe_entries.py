"""Turns a stat block's attacks, saves, phases and summons into entries, rules and steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tablekeep_rules.dice.formula import formula, typed_formula
from tablekeep_rules.documents.foe import Foe, FoeAttack, Save, Summons
from tablekeep_rules.engine.creature.generated_entries import FINAL, tags, with_range
from tablekeep_rules.engine.creature.hit_words import (
    HALVED,
    NO_BRACES,
    failure_steps,
    read_attack_note,
    read_note,
    success_steps,
)
from tablekeep_rules.engine.creature.written_defences import death_throes, regeneration
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.entries import Entry, Plain, id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, CheckRule, FoeWeapon, Modifier, Rule, Trigger

# On an attack with any number of targets, and on one that only their saves can stop.
AREA, NO_ROLL = "stat-block-area", "no-roll-to-hit"
PHASE = "foe-phase"
# On a blow at someone who is immune to it.
IMMUNE = "target-is-immune"
_SAVED, _HALVED = "saved", "halved-by-a-save"


def entries_of(foe: Foe, rulebook: Rulebook) -> Iterator[Entry]:
    weapons: list[Rule] = []
    saves: list[Rule] = []
    for nth, (attack, when) in enumerate(_attacks(foe), 1):
        key, shown = "attack" if nth == 1 else f"attack/{nth}", attack.described
        written, (conditions, unread) = attack.note, read_attack_note(attack, rulebook)
        attack = attack.changed(note=unread) if conditions else attack
        check = _check_called(attack.save.check, rulebook) if attack.save else ""
        if attack.save and attack.save.needs and is_rolled_under_a_stat(check, rulebook):
            attack = attack.changed(save=attack.save.changed(needs=0))
            shown = attack.changed(note=written).described
        if attack.save and check and check != attack.save.check:
            attack = attack.changed(save=attack.save.changed(check=check))
        if attack.save and not check:
            # A save that this game lacks is left to the GM.
            note = "; ".join(filter(None, (attack.note, str(attack.save))))
            attack = attack.changed(save=None, note=note)
        elif attack.save and attack.is_only_saved_against and attack.damage == "0":
            # As the attack's own, the save's damage is rolled once for everyone.
            save = attack.save.changed(damage="")
            attack = attack.changed(damage=attack.save.damage or "0", save=save)
        failure = _failure(attack.save, rulebook) if attack.save else ()
        weapons.append(_weapon(attack, shown, when, failure))
        saves += _save_rules(attack, attack.save, key, rulebook) if attack.save else ()
        if conditions:
            saves.append(_trigger("hit", _own_blow(key), conditions, attack.name))
    yield _entry("attack", "Attack", weapons)
    if saves:
        # An effect that names no condition takes its entry's id, and a plain label has none.
        yield _entry("", "Save", saves)
    if foe.phases:
        yield _entry("foe-phases", "Phase", _phase_rules(foe, rulebook))
    if any(regrowth := regeneration(foe)):
        yield _entry("foe-regeneration", "Regeneration", [_regenerating(*regrowth)])
    if throes := death_throes(foe):
        yield _entry("foe-death-throes", "Death throes", map(_dying, throes))
    if foe.summons:
        yield _entry("foe-summons", "Summon", map(_summoning, foe.summons))


def _regenerating(amount: str, words: str) -> Rule:
    """Heals a wounded foe as its turn begins, or reminds the GM of words that need judging."""
    heal = do.Heal.model_construct(to="self", amount=typed_formula(amount)) if amount else None
    step = heal or _reminder(words)
    wounded = formula("hp > 0 and hp < max_hp and not down")
    return Trigger.model_construct(on="turn-start", when=wounded, steps=(step,))


def _dying(words: str) -> Rule:
    return Trigger.model_construct(on="dropped", steps=(_reminder(words),))


def _reminder(words: str) -> do.Tell:
    return do.Tell.model_construct(text=f"{{name}}, to rule on: {words.translate(NO_BRACES)}.")


def _entry(key: str, name: str, rules: Iterable[Rule]) -> Entry:
    return Plain.model_construct(kind="basics", id=key, name=name, rules=tuple(rules))


def phase_label(foe: Foe, number: int) -> str:
    """Returns what labels a phase's effect, which tells it from every other phase."""
    name = foe.phase_name(number).translate(NO_BRACES)[:40]
    others = (foe.phase_name(n)[:40] for n in range(2, len(foe.phases) + 2) if n != number)
    return f"{name} ({number})" if id_of(name) in ("", *map(id_of, others)) else name


def phase_trait(foe: Foe, number: int) -> str:
    return id_of(f"{PHASE} {phase_label(foe, number)}")


def _attacks(foe: Foe) -> Iterator[tuple[FoeAttack, str]]:
    """Yields every attack, with the test for the phases in which it can be used."""
    numbered = list(enumerate(foe.phases, 2))
    for number, attacks in [(1, foe.attacks), *((n, each.attacks) for n, each in numbered)]:
        for attack in attacks:
            tests = [f"has('{phase_trait(foe, number)}')"] if number > 1 else []
            tests += [
                f"not has('{phase_trait(foe, later)}')"
                for later, phase in numbered[number - 1 :]
                if phase.only_these
                or any(id_of(a.name) == id_of(attack.name) for a in phase.attacks)
            ][:6]
            yield attack, " and ".join(tests)


def _weapon(attack: FoeAttack, described: str, when: str, failure: tuple[do.Step, ...]) -> Rule:
    to_hit = f"{attack.to_hit_dice}{attack.to_hit:+}" if attack.to_hit_dice else str(attack.to_hit)
    marks = (AREA,) * attack.area + (NO_ROLL,) * attack.is_only_saved_against
    limit, per = formula(str(attack.uses or 1)), attack.per if attack.uses else "turn"
    return FoeWeapon.model_construct(
        label=attack.name,
        when=formula(when) if when else None,
        damage=typed_formula(attack.damage),
        to_hit=typed_formula(to_hit),
        tags=with_range((FINAL, "weapon", *tags(attack.tags), *marks)),
        note=attack.note,
        described=described,
        limited=Action.model_construct(use="option", limit=limit, per=per)
        if attack.uses or attack.recharge
        else None,
        recharge=attack.recharge,
        catches=attack.catches * attack.area,
        failure=failure,
    )


def _check_called(name: str, rulebook: Rulebook) -> str:
    """Returns the id or tag of a check, which a renamed one no longer shares with its label."""
    if _checks(rulebook, name):
        return name
    return next((id_of(rule.id) for rule in _checks(rulebook) if id_of(rule.label) == name), "")


def _checks(rulebook: Rulebook, key: str | None = None) -> list[CheckRule]:
    """Returns the game's basic checks, or only those that have this id or tag."""
    rules = [r for entry in rulebook.basics for r in entry.rules if isinstance(r, CheckRule)]
    return [r for r in rules if key in (None, id_of(r.id or r.label), *r.tags)]


def is_rolled_under_a_stat(check: str, rulebook: Rulebook) -> bool:
    """Returns whether a check has its own number to roll under, and so no use for a DC."""
    named = _checks(rulebook, _check_called(check, rulebook))
    return bool(named) and all(rule.under and rule.needs is not None for rule in named)


def _save_rules(attack: FoeAttack, save: Save, key: str, rulebook: Rulebook) -> list[Rule]:
    """Returns triggers that roll the save as the blow comes in, and act on it once it has hit."""
    saved, halve = formula(f"tag('{_SAVED}')"), formula("1 / 2")
    needs = formula(str(save.needs)) if save.needs else None
    before: list[do.Step] = [
        do.MakeCheck.model_construct(check=save.check, needs=needs),
        do.Mark.model_construct(tag=_SAVED, when=formula("passed")),
    ]
    failed = formula(f"not {saved}")
    after = [each.model_copy(update={"when": failed}) for each in _failure(save, rulebook)]
    halves_only_this = save.half and not save.damage and attack.damage == "0"
    effect = save.effect.removesuffix(HALVED) + HALVED if halves_only_this else save.effect
    left = success_steps(effect, rulebook)
    after += [each.model_copy(update={"when": saved}) for each in left]
    mine = _own_blow(key)
    answers = [("incoming", mine, before), ("hit", mine, after)]
    if save.half and save.damage:
        halved = f"{_HALVED}-{key}"
        after.append(_extra_damage(save, halved).model_copy(update={"when": saved}))
        answers.append(("incoming", f"tag('{halved}')", [do.Scale.model_construct(by=halve)]))
    elif save.half:
        before.append(do.Scale.model_construct(by=halve, when=saved))
    elif attack.is_only_saved_against and not save.damage and left:
        before.append(do.Scale.model_construct(by=formula("0"), when=saved))
    elif attack.is_only_saved_against and not save.damage:
        before.append(do.Alter.model_construct(do="negate", when=saved))
    return [
        _trigger(on, when, steps, attack.name if on == "hit" else "for the save")
        for on, when, steps in answers
        if steps
    ]


def _own_blow(key: str) -> str:
    return f"tag('only-{key}') and not tag('share', '{IMMUNE}')"


def _trigger(on: str, when: str, steps: Iterable[do.Step], label: str) -> Rule:
    return Trigger.model_construct(
        on=on, whose="mine", when=formula(when), steps=tuple(steps), order=-100, label=label
    )


def with_hit_effect(entry: Entry, words: str, rulebook: Rulebook) -> Entry:
    """Returns an entry whose attacks do what the words say on a hit, as a foe's note does."""
    rules = [
        rule.model_copy(update={"note": words}) if words and rule.kind == "attack" else rule
        for rule in entry.rules
    ]
    if steps := read_note(words, rulebook)[0]:
        rules.append(_trigger("hit", f"own_attack and not tag('share', '{IMMUNE}')", steps, ""))
    return entry.model_copy(update={"rules": tuple(rules)})


def _extra_damage(save: Save, *marks: str) -> do.Damage:
    """Returns a save's own damage. Armour has already been taken off the blow that it follows."""
    amount = typed_formula(save.damage)
    return do.Damage.model_construct(amount=amount, tags=("ignores-armor", *marks))


def _failure(save: Save, rulebook: Rulebook) -> tuple[do.Step, ...]:
    steps: list[do.Step] = [_extra_damage(save)] if save.damage else []
    return (*steps, *failure_steps(save.effect, rulebook))


def _phase_rules(foe: Foe, rulebook: Rulebook) -> Iterator[Rule]:
    for number, phase in enumerate(foe.phases, 2):
        label, begun = phase_label(foe, number), f"has('{phase_trait(foe, number)}')"
        told = f"{{name}} enters phase {label}. {phase.text.translate(NO_BRACES)}".strip()
        yield Trigger.model_construct(
            on="damaged",
            when=formula(f"hp > 0 and hp * 100 <= max_hp * {phase.at} and not {begun}"),
            order=-phase.at,
            steps=(
                do.Tell.model_construct(text=told),
                do.Apply.model_construct(to="self", effect=PHASE, label=label, lasts="combat"),
                *map(_summon, phase.summons),
            ),
        )
        for value, typed in phase.values.items():
            if value in rulebook.game.values and value != "max_hp":
                yield Modifier.model_construct(
                    target=value,
                    set=typed_formula(str(typed)),
                    when=formula(begun),
                    label=f"Phase {label}",
                )


def _summon(summons: Summons) -> do.Summon:
    foe = summons.foe if isinstance(summons.foe, str) else summons.foe.id
    return do.Summon.model_construct(foe=foe, count=typed_formula(summons.count))


def _summoning(summons: Summons) -> Action:
    limit, steps = formula(str(summons.uses)), (_summon(summons),)
    return Action.model_construct(label=f"Summon {summons}", limit=limit, steps=steps)
