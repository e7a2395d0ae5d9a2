"""Puts a foe's phases and summons into words, for its stat block."""

from __future__ import annotations

from tablekeep_rules.documents.foe import Foe, FoeAttack, Phase
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.foe_entries import phase_label
from tablekeep_rules.wording import counted


def phase_facts(foe: Foe, who: Creature) -> dict[str, str]:
    calls = [f"{each}, {counted(each.uses, 'time')} a fight" for each in foe.summons]
    facts = {"Summons": "; ".join(calls)} if calls else {}
    for number, phase in enumerate(foe.phases, 2):
        facts[f"Phase {phase_label(foe, number)}"] = _described(phase, who)
    game = who.rulebook.game_pack
    for each in foe.every_summons:
        minion = each.foe if isinstance(each.foe, Foe) else game.foe_called(each.foe)
        if minion:
            facts[f"{minion.shown_name} (summoned)"] = _in_brief(minion, who)
    return facts


def _in_brief(minion: Foe, summoner: Creature) -> str:
    rulebook, specs = summoner.rulebook, summoner.rulebook.game.values
    values = minion.values | ({"max_hp": minion.hp_of_each} if minion.hp_of_each else {})
    parts = (
        ", ".join(f"{specs[key].brief} {n}" for key, n in values.items() if key in specs),
        *map(_attack, minion.attacks),
        *map(rulebook.name_of, minion.abilities),
        f"immune to {', '.join(minion.immunities)}" * bool(minion.immunities),
        *(f"{label}: {text}" for label, text in minion.details.items()),
    )
    return "; ".join(filter(None, parts))


def _described(phase: Phase, who: Creature) -> str:
    specs = who.rulebook.game.values
    numbers = (f"{specs[key].brief} {n}" for key, n in phase.values.items() if key in specs)
    attacks, summons = "; ".join(map(_attack, phase.attacks)), ", ".join(map(str, phase.summons))
    sentences = (
        f"At {who.max_hp * phase.at // 100} {who.rulebook.game.name_of('hp')}",
        phase.text,
        ", ".join(numbers),
        f"Its only attacks: {attacks or 'none'}" if phase.only_these else attacks,
        summons and f"Summons {summons}",
    )
    return " ".join(each if each[-1] in ".!?”" else f"{each}." for each in sentences if each)


def _attack(attack: FoeAttack) -> str:
    to_hit = (
        f"{attack.to_hit_dice}{attack.to_hit:+}," if attack.to_hit or attack.to_hit_dice else ""
    )
    rules = attack.described and f"({attack.described})"
    return " ".join(filter(None, (attack.name, to_hit, attack.damage, rules)))
