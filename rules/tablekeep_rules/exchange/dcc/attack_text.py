"""Reads attacks such as "claw +3 melee (1d4) or spit +1 ranged (1d6 plus poison)".

attacks = attack, then any more after "or", "and", a comma or a closing bracket
attack  = a name, a bonus and a reach in any order, then details, usually in brackets
details = damage, an area, a save, half on a save, uses a day, and words for the note
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.foe import FoeAttack, Save
from tablekeep_rules.engine.creature.hit_words import HALVED
from tablekeep_rules.engine.creature.written_defences import ON_DEATH
from tablekeep_rules.exchange.dcc.save_order import with_outcome_last
from tablekeep_rules.exchange.dcc.tokens import Token, first, mark, tokenize, trimmed, written
from tablekeep_rules.wording import capitalised, counted

_CHECKS = {"fort": "fortitude", "ref": "reflex", "will": "will"}
_TIMES = {"once": 1, "twice": 2, "two": 2, "thrice": 3, "three": 3}
_ROUNDS = {"other": 2, "two": 2, "three": 3, "four": 4, "five": 5}
_FIGURES = ("bonus", "reach", "dice", "open", "save", "uses", "area", "score", "length")
_RULES = ("dice", "bonus", "number", "fraction", "save", "difficulty", "deed", "uses", "recharge")
_AMOUNTS = ("dice", "number", "score", "time")
_BEFORE_DAMAGE = {"or", "take", "takes", "suffer", "suffers", "an", "additional", "extra", ",", "+"}
_SHOOTS = re.compile(r"range|(?:long|short|cross)?bow$|sling$|blowgun$|pistol$|rifle$")
_AREAS = re.compile(r"\b(?:breath(?:es?|s)?|gaze|stare|cone|aura)\b", re.I)
_EMPTIED_BRACKETS = re.compile(r",? ?[(\[], [)\]]")
_POISONS = {"poiso", "venom", "disea"}
_STINGS = {"bite", "bites", "sting", "fangs"}
# Before a save, these words mean that not every hit calls for it.
_SOMETIMES = re.compile(
    r"\b(?:if|when|while|after|once|on|chance)\b(?! (?:an? |any |each |it |they )?(?:successful )?"
    r"(?:hit|struck|bitten|touched|contact|fail|DC|$|per |a day|every ))",
    re.I,
)
_QUALIFIED = re.compile(
    r"(?:[a-z]+ ){0,2}(?:(?:per|each|every|next|after|if|against|vs|only)\b|a round|/|in [0-9]"
    r"|to (?!all|every|each|any|the target|half|halve))",
    re.I,
)
# Begins the meaning of the words for what a failed save does.
ON_FAILING = "On a failed save: "
_TOO_COMMON = {"attac", "with", "from", "below", "damag", "targe", "range", "save", "speci", "plus"}


def attacks_in(text: str) -> list[FoeAttack]:
    """Returns the attacks that a text describes."""
    return read_attacks(tokenize(text))


def damage_in(text: str) -> tuple[str, str] | None:
    """Returns the damage that the text begins with, and the words after it."""
    tokens = [each for each in tokenize(text) if each.kind != "deed"]
    found = _damage_among(tokens)
    if not found or any(each.kind != "damage" for each in tokens[: tokens.index(found)]):
        return None
    damage = _take_damage(found, tokens, "Damage")
    return damage, written(trimmed([each for each in tokens if not each.status]))


def read_attacks(
    tokens: Sequence[Token],
    deed_die: str = "",
    special: Sequence[Token] = (),
    completed: Callable[[list[FoeAttack]], list[FoeAttack]] = list,
) -> list[FoeAttack]:
    """Returns the attacks in these tokens. The foe's Deed Die is left out of their dice.

    `completed` adds what is said of them elsewhere, before any is found to lack a number.
    """
    if written(tokens).lower() in ("none", "n/a", "nil", "no attacks", "-", "--"):
        mark(tokens, "No attacks")
        tokens = ()
    parts = list(_attack_parts(tokens))
    attacks = completed(with_specials([_attack(part, deed_die) for part in parts], special))
    for attack, part in zip(attacks, parts, strict=False):
        has_bonus = any(each.meaning == "To hit" for each in part)
        has_damage = attack.damage != "0" or first(part, "score")
        lacks = ["bonus to hit"] * (not has_bonus and not attack.is_only_saved_against)
        lacks += ["damage"] * (not has_damage and (not attack.save or _halves_nothing(attack)))
        if lacks:
            name = [each for each in part if each.meaning == "Attack"] or part[:1]
            mark(name, f"No {' or '.join(lacks)} is given, so 0 is used.", "guessed")
    return attacks


def _halves_nothing(attack: FoeAttack) -> bool:
    return bool(attack.save and attack.save.half and not attack.save.damage) and (
        attack.damage == "0"
    )


def _attack_parts(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    part: list[Token] = []
    has_figures = has_save = has_bonus = False
    for at, token in enumerate(tokens):
        ahead = tokens[at + 1 : at + 8]
        if token.kind == "join" and not token.depth:
            following = next((each for each in ahead if each.kind != "join"), None)
            begins = following is not None and (
                following.kind == "word"
                or (following.kind in ("bonus", "number") and _is_named(ahead))
                or (following.kind == "bonus" and part[-1:] != [] and part[-1].kind == "close")
            )
            # "Ball and chain" is one weapon, and "or die" belongs to the save before it.
            parts = has_figures or token.lower in ("or", ";")
            ends = begins and parts and (not has_save or _bonus_comes(ahead))
        else:
            closed = token.kind == "close" and token.depth == 1 and has_bonus
            ends = closed and _bonus_comes(ahead) and ahead[0].kind == "word"
        if not (token.kind == "join" and (ends or not part)):
            part.append(token)
            has_figures |= token.kind in _FIGURES
            has_save |= token.kind == "save" and not token.depth
            has_bonus |= token.kind == "bonus"
        if ends and part:
            yield part
            part, has_figures, has_save, has_bonus = [], False, False, False
    if part:
        yield part


def _is_named(tokens: Sequence[Token]) -> bool:
    """Says whether a word follows the first number, as in "+4 cudgel" and "2 claws"."""
    return [each.kind for each in tokens if each.kind != "join"][1:2] == ["word"]


def _bonus_comes(tokens: Sequence[Token]) -> bool:
    return next((each.kind for each in tokens if each.kind != "word"), "") == "bonus"


def _attack(tokens: list[Token], deed_die: str) -> FoeAttack:
    mark((each for each in tokens if deed_die and each.kind == "deed"), "Deed Die")
    bonus = _bonus_among(tokens)
    to_hit = plain_dice(bonus.compact if bonus else "0")
    mark([bonus] if bonus else [], "To hit")
    name = _take_name(tokens, bonus)
    reaches = [each for each in tokens if each.kind == "reach" and not each.status]
    mark(reaches, "Range")
    kinds = [each.lower == "melee" for each in reaches if each.lower != "to hit"]
    ranged = not kinds[0] if kinds else any(_SHOOTS.match(each.lower) for each in tokens)
    dice = (to_hit + -to_hit.bonus).short if to_hit.dice else ""
    attack = FoeAttack(
        name=capitalised(written(name)) or "Attack",
        to_hit=to_hit.bonus,
        to_hit_dice="" if dice == deed_die else dice,
        tags=("ranged",) * ranged,
    )
    _set_aside_an_occasional_save([each for each in tokens if each not in name])
    attack = with_details(attack, tokens, deals_its_own=bool(bonus))
    if deed_die:
        attack = attack.changed(damage=attack.damage.replace(f"+1{deed_die}", "", 1))
    note = [_note(tokens), "melee or ranged" * (len(set(kinds)) > 1)]
    for token in tokens:
        if token.kind in _RULES and not token.status:
            mark([token], "It is kept in the attack’s note, and changes no roll.", "guessed")
    return attack.changed(note=", ".join(filter(None, note)))


def _set_aside_an_occasional_save(tokens: list[Token]) -> None:
    """Leaves the save in "on a natural 20, DC 14 Fort or stunned" as words."""
    save = first(tokens, "save")
    before = tokens[: tokens.index(save)] if save else []
    said = written(each for each in before if each.kind not in ("half", "uses", "recharge"))
    # In "1d6 plus poison, DC 12 Fort for half", what is halved is given somewhere else.
    is_halved = re.search(r"[0-9] plus [a-z]+\W*$", said) and first(tokens, "half")
    is_elsewhere = is_halved and not first(tokens[len(before) :], "dice", "score")
    if save and (_SOMETIMES.search(f"{said} ") or is_elsewhere):
        save.kind = "difficulty"


def _bonus_among(tokens: list[Token]) -> Token | None:
    """Returns the bonus to hit. A sign before the name may belong to a magic weapon instead."""
    for at, token in enumerate(tokens[:-1]):
        is_reached = tokens[at + 1].kind == "reach" and tokens[at - 1].text != "/"
        if token.kind == "bonus" and is_reached and not first(tokens[:at], "dice"):
            return token
    head = list(takewhile(lambda each: each.kind not in ("dice", "save"), tokens))
    bonuses = [each for each in head if each.kind == "bonus" and not each.depth]
    if bonuses:
        is_magic = len(bonuses) > 1 and bonuses[0] is tokens[0] and tokens[1].kind == "word"
        return bonuses[is_magic]
    for token, following in pairwise(tokens):
        if token.kind in ("dice", "number") and following.kind == "reach" and not token.depth:
            return token if following.lower == "melee" and "." not in token.text else None
        if token.kind == "open":
            return following if following.kind == "bonus" else None
    return None


def _take_name(tokens: list[Token], bonus: Token | None) -> list[Token]:
    """Returns the words before the bonus, or else those after it."""
    if bonus and not bonus.depth and (at := tokens.index(bonus)):
        # All that stands before the bonus is the name, as in "magic missile +3".
        name = list(takewhile(lambda each: each.kind != "open", tokens[:at]))
        name = name[:-1] if name and name[-1].lower in ("melee", "ranged") else name
    else:
        words = [each for each in tokens if each is not bonus]
        words = words[1:] if bonus and words and words[0].kind == "reach" else words
        name = list(takewhile(lambda each: each.kind not in (*_FIGURES, "damage", "deed"), words))
    name = trimmed(name) if any(each.kind not in ("join", "bonus") for each in name) else []
    mark(name, "Attack")
    for token in name:
        if token.kind in ("number", "dice"):
            mark([token], "It is kept in the attack’s name, and changes no roll.", "guessed")
    return name


def with_details(attack: FoeAttack, tokens: list[Token], *, deals_its_own: bool) -> FoeAttack:
    """Returns the attack with the damage, area, uses and save that the tokens give.

    Where the attack deals damage of its own, dice after the save are what failing it costs.
    """
    shape, is_aimed = first(tokens, "area"), bool(deals_its_own or attack.to_hit)
    if area := bool(shape or (_AREAS.search(attack.name) and not is_aimed)):
        mark(filter(None, [shape]), "Area")
        attack = attack.changed(area=True)
        if attack.damage == "0" and not is_aimed:
            attack = attack.changed(tags=("ranged",))
    if uses := first(tokens, "uses"):
        is_daily = uses.lower.endswith("day")
        mark([uses], "Uses a day" if is_daily else "Uses a fight")
        attack = attack.changed(per="day" if is_daily else "combat")
        times = (_TIMES[word] for word in re.findall(r"[a-z]+", uses.lower) if word in _TIMES)
        attack = attack.changed(uses=next(times, None) or uses.numbers[0])
    if recharge := first(tokens, "recharge"):
        attack = _with_recharge(attack, recharge)
    save = first(tokens, "save")
    half = first(tokens, "half") if save else None
    # "Half on a success" is how a foe's own words say that the blow's damage is halved.
    loss = first(tokens, "score") if half and "success" not in half.lower else None
    if save and not half:
        tokens = with_outcome_last(tokens, save)
    before = tokens[: tokens.index(save)] if save else tokens
    after = tokens[len(before) + 1 :]
    # Dice after a DC that is only words are not dealt by every hit.
    damage = _damage_among(list(takewhile(lambda each: each.kind != "difficulty", before)))
    if save and not damage:
        damage = _damage_among(after) if half or area else _damage_after(after)
        damage = None if damage and _is_qualified(damage, tokens) else damage
    is_rider = attack.damage != "0" or (
        deals_its_own and damage not in before and not (half or area)
    )
    failing = ""
    if damage and not is_rider:
        attack = attack.changed(damage=_take_damage(damage, tokens, "Damage"))
        if save and damage in before and not half:
            damage, is_rider = _damage_after(after), True
        elif save and damage in before and deals_its_own and not (area or loss):
            # In "1d6 plus 2d6 poison, DC 12 Fort for half", it is the poison that is halved.
            damage, is_rider = _damage_among(before) or _damage_after(after), True
    if not save:
        return attack
    if is_rider and not half and after and after[0].lower == "or":
        damage = _damage_after(after) or damage
    if damage and is_rider and not _is_qualified(damage, tokens):
        failing = _take_damage(damage, tokens, "Damage on a failed save")
    mark(filter(None, (save, half)), "Save")
    for dice, kind, word in zip(after, after[1:], after[2:], strict=False):
        if dice is damage and dice.status and (kind.kind, word.kind) == ("word", "damage"):
            mark([kind, word], dice.meaning)
    check = next(name for start, name in _CHECKS.items() if start in save.lower)
    outcome = list(takewhile(lambda each: not _closes(each, save), after))
    outcome = [each for each in outcome if each.meaning != "Area"]
    leading = outcome[0].lower if outcome else ""
    effect = _note(outcome[leading == "or" :]) if leading in ("or", "to") else ""
    effect = re.sub(r"^(?:(?:or|takes?|suffers?|an|additional|extra|and)\b,? ?)+", "", effect)
    if leading in ("or", "to"):
        mark(takewhile(lambda each: each.lower in _BEFORE_DAMAGE, outcome), "Save")
        meaning = ON_FAILING + effect if effect else "Save"
        mark((each for each in outcome if not each.status), meaning)
    found = Save(check=check, needs=save.numbers[0], half=bool(half), damage=failing, effect=effect)
    if loss and not failing and (not effect or (loss in outcome and not (area and damage))):
        mark([loss], "Lost on a failed save, and halved by a success")
        # A blow's own damage is not saved against, but an area's is.
        is_halved_too = area and attack.damage != "0"
        found = found.changed(half=is_halved_too, effect=(effect or loss.text) + HALVED)
    return attack.changed(save=found)


def _with_recharge(attack: FoeAttack, token: Token) -> FoeAttack:
    """Returns the attack with the wait between its uses. A wait that is rolled is its average."""
    words = re.split(r"[ /]", token.lower)
    if is_chance := words[-1][-1] == "6":
        rounds = round(6 / (7 - token.numbers[0]))
    elif is_chance := bool(re.match(r"\d?d\d", words[-2])):
        rounds = math.ceil(plain_dice(words[-2]).middle)
    else:
        rounds = int(words[-2]) if words[-2].isdecimal() else _ROUNDS.get(words[-2], 1)
    # On a bite, "once a round" or a bare "every 2 rounds" may be how often its poison works.
    if not attack.area and (rounds == 1 or words[0] == "every"):
        return attack
    if is_chance:
        mark([token], f"It is taken as its average: once in {counted(rounds, 'round')}.", "guessed")
    else:
        mark([token], "Recharge")
    return attack.changed(recharge=rounds)


def _damage_after(tokens: Sequence[Token]) -> Token | None:
    """Returns the damage in the words that follow a save, as in "or take 2d6"."""
    lead = len(list(takewhile(lambda each: each.lower in _BEFORE_DAMAGE, tokens)))
    return _damage_among(tokens[: lead + 2])


def _is_qualified(damage: Token, tokens: list[Token]) -> bool:
    """Says whether damage is not simply dealt once, as in "1d6 damage per round"."""
    return bool(_QUALIFIED.match(written(tokens[tokens.index(damage) + 1 :][:5])))


def _closes(token: Token, inner: Token) -> bool:
    return token.kind == "close" and token.depth <= inner.depth


def _damage_among(tokens: Sequence[Token]) -> Token | None:
    """Returns the first dice, or a number that stands where damage would."""
    padded = [None, *tokens, None]
    for before, token, after in zip(padded, tokens, padded[2:], strict=False):
        if token.status:
            continue
        if token.kind == "dice":
            return token
        if token.kind == "number" and token.whole is not None:
            leads = not before or before.kind in ("open", "damage")
            alone = not after or after.kind == "close" or after.lower in (",", "plus", "and", "+")
            named = after and after.kind == "damage"
            if (leads and (alone or named)) or (named and before and before.text == ","):
                return token
    return None


def _take_damage(token: Token, tokens: Sequence[Token], meaning: str) -> str:
    at = tokens.index(token)
    beside = tokens[max(at - 1, 0) : at + 2]
    mark([token, *(each for each in beside if each.kind == "damage")], meaning)
    return str(plain_dice(token.compact))


def _note(tokens: Sequence[Token]) -> str:
    """Returns the words that no field has taken. An area's size is only kept here."""

    def is_kept(token: Token) -> bool:
        outermost = token.kind in ("open", "close") and token.depth == 1
        return not outermost and (not token.status or token.meaning == "Area")

    runs = (trimmed(list(run)) for kept, run in groupby(tokens, is_kept) if kept)
    words = ", ".join(written(run) for run in runs if any(map(_says_something, run)))
    return _EMPTIED_BRACKETS.sub("", words)


def _says_something(token: Token) -> bool:
    return token.kind not in ("join", "mark") and token.lower != "plus"


def with_specials(attacks: list[FoeAttack], tokens: Sequence[Token]) -> list[FoeAttack]:
    """Returns the attacks with the rules that a foe's special abilities describe.

    An ability joins the attacks that name it, and a breath that none names becomes an attack.
    """
    attacks = list(attacks)
    for part in _special_parts(tokens):
        name = trimmed(list(takewhile(lambda each: each.kind == "word", part)))
        if not name or not first(part, "save", "uses", "area") or len(name) > 4:
            continue
        if ON_DEATH.search(written(part)):
            continue
        _set_aside_an_occasional_save(part)
        stems = stems_of(written(name))
        open_to = [at for at, attack in enumerate(attacks) if not attack.save]
        named = [at for at in open_to if stems <= stems_of(attacks[at].name) and stems]
        named = named or [at for at in open_to if stems & stems_of(attacks[at].note)]
        named = named or [
            at for at in open_to if stems & stems_of(attacks[at].name) and attacks[at].damage == "0"
        ]
        has_save = bool(first(part, "save"))
        if named:
            mark(name, "Attack")
        elif has_save and stems & _POISONS and open_to:
            stings = (at for at in open_to if stems_of(attacks[at].name) & (_STINGS | stems))
            named = [next(stings, open_to[0])]
            mark(name, f"It is taken to come with {attacks[named[0]].name}.", "guessed")
        elif has_save and (first(part, "area", "uses", "half") or _AREAS.search(written(name))):
            named = [len(attacks)]
            # It has no bonus, so its save takes the place of a roll to hit.
            attacks.append(FoeAttack(name=capitalised(written(name)), tags=("ranged",), area=True))
            mark(name, "It is taken for an attack.", "guessed")
        for at in named:
            for token in part[len(name) :]:
                token.status = None
            attack = with_details(attacks[at], part, deals_its_own=False)
            sizes = [each.text for each in part if each.meaning == "Area" and each.numbers]
            attacks[at] = attack.changed(note=", ".join(filter(None, (attack.note, *sizes))))
            if _halves_nothing(attack):
                mark(name, "No damage is given, so 0 is used.", "guessed")
        left = (each for each in part if named and each.kind in _AMOUNTS and not each.status)
        mark(left, "It stays words under Special, and changes no roll.", "guessed")
    unused = (each for each in tokens if each.kind in ("save", "difficulty") and not each.status)
    mark(unused, "It is not tied to an attack, and stays words under Special.", "guessed")
    return attacks


def _special_parts(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    part: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_next = token.lower == "and" and bool(part) and part[-1].kind == "close"
        if (
            (token.text in ",;" or is_next)
            and not token.depth
            and following
            and following.kind == "word"
        ):
            yield part
            part = []
        else:
            part.append(token)
    yield part


def stems_of(text: str) -> set[str]:
    """Returns the starts of the words, so that "breathe fire" finds "breath weapon"."""
    return {word[:5] for word in re.findall(r"[^\W\d]{3,}", text.lower())} - _TOO_COMMON - {"the"}
