"""Every name and test that a formula can use, besides its game's own values and pools.

"target.x" is any of them for the target, "natural.x" a score as it was first rolled, and "lost.x"
the points of it that have been spent or lost in play.
"""

import re

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
WORDS = ("name", "target", "choice", "choice.last", "choice.text", "event")


NAME_MEANINGS = {
    "level": "Character level, or a foe's level",
    "xp": "XP earned",
    "hp": "Current HP",
    "count": "How often this was taken, or how many are carried",
    "x": "The number set when this was used",
    "power": "The number or dice stored when this effect was applied",
    "chosen_dice": "The dice typed for this entry's last choice",
    "matches_choice": "The attack has the tag chosen for this entry",
    "own_attack": "The attack is the one that this entry gives",
    "declared": "This entry is a rider of the attack under way",
    "one_handed_weapons": "How many one-handed melee weapons are at hand",
    "off_hand": "The bonus of the best other one-handed weapon",
    "weapon_dice": "How many damage dice the attack has by itself",
    "weapon_dropped": "The attack needs the weapon that this effect took",
    "armed": "Holds a weapon that could be dropped",
    "marked": "The target is the one that this effect was aimed at",
    "on_record": "An effect is labelled with this check's name",
    "roll": "The total of the last roll step",
    "passed": "The last check step passed",
    "amount": "The damage before armour",
    "dealt": "The damage that got through",
    "hit": "The attack landed",
    "negated": "The attack was cancelled",
    "healing": "The dice of the healing that is about to be rolled",
    "reached": "How many targets this trigger has reached so far",
    "levels_reached": "The levels of those targets together, each counting 1 at least",
    "proficient": "A class is trained in the weapon, or it needs no training",
    "weapon_damage": "The damage of its first attack",
    "in_party": "It is on the party's side",
    "in_combat": "A fight is on",
    "own_turn": "It is no one else's turn",
    "actions_taken": "Actions taken this turn",
    "round": "The round",
    "side_size": "How many are on this side",
    "side_down": "How many on this side are down",
}

QUERY_MEANINGS = {
    "tag": "The attack or event has any of these tags",
    "has": "Has any of these abilities, items, conditions or tags",
    "target_has": "The target has any of these",
    "chose": "One of these was chosen",
    "own": "A field of this entry is one of these, as in own('use', 'attack')",
    "weapon": "The weapon itself has any of these tags",
    "own_tag": "This entry has any of these tags",
    "effects": "How many effects have any of these tags",
    "levels": "Levels in these classes",
    "mod": "A score's modifier, with its id in the quotes",
    "house": "A house rule is set so, as in house('rounding', 'up')",
    "cell": "A table's number or dice, as in cell('monster-crits', 'level', 'giant')",
    "lookup": "A table's cell in the row for a number, as in lookup('crits', roll + 1, 'giant')",
    "setting": "A house rule's number or dice",
}
