"""Finds the dice and the saves in a quoted text, and whom they are likeliest to be for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tablekeep_rules.documents.foe import HIT_DICE, Foe
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.creature.hit_words import (
    HALVED,
    effect_steps,
    read_attack_note,
    success_steps,
)
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.written_defences import ON_DEATH
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures.checks import Check, checks_of
from tablekeep_rules.packs.entries import RollTable, id_of
from tablekeep_rules.patterns import pattern
from tablekeep_rules.views.clauses import abilities_in, clauses_in, failure_in
from tablekeep_rules.views.roll_patterns import DICE, HARM, any_of, dice_if_readable, save_pattern

_MOST = 8
_HEALING = pattern(r"\b(?:heal|regain|restore|recover|regenerate)\w* (?:[a-z]+ ){0,3}$", re.I)
_HALVES = pattern(
    r"\b(?:sav(?:e|es|ing throw)|DC ?[0-9]+)\b.{0,40}?\b(?:halves?|(?:for|to take) half)\b"
    r"(?! (?:the |its |their )?(?:speed|mov|duration|time|[a-z]+ loss))"
    r"|\bhal(?:f|ved)(?: damage| as much| that)? (?:on|with|by) a "
    r"(?:[a-z0-9]+ ){0,4}(?:save|saving|success)"
    r"|\b(?:DC ?[0-9]+ [a-z]+|[a-z]+ DC ?[0-9]+)(?: save)?,? \(?half\b(?! (?:speed|mov))",
    re.I,
)
_AVERTS = r"(?:negates|avoids|to (?:avoid|negate)|for (?:none|no damage))"
# Nothing but the damage may stand before the save, or it could be that which is avoided.
_NEGATES = pattern(
    rf"\b(?:damage|dmg)\b(?:(?! and | plus | or ).)*? {_AVERTS}"
    r"(?: it| (?:the |this |all )?damage)?\)* ?$",
    re.I,
)
_NEGATES_DAMAGE = pattern(rf" {_AVERTS} (?:the |this |all )?damage\)* ?$", re.I)
_TAKES = pattern(
    r"(?:(?:takes?|suffers?) )?(?:an? )?(?:additional |extra |further |another )?"
    r"(?P<harm>[-+*/()0-9d ]+(?:points? of )?(?:[a-z]+ )?(?:damage|dmg))(?:,? and (?P<more>.+))?",
    re.I,
)
# After these words, damage is not what the target takes now.
_NOT_DEALT = pattern(
    r"\b(?:absorb|block|prevent|ignore|reduce|soak)\w* (?:[a-z]+ ){0,4}$"
    r"|\b(?:caster|wizard|cleric) (?:also |then )?(?:takes|suffers) $"
    r"|\b(?:weapons?|attacks) (?:[a-z]+ ){1,2}(?:(?:an )?(?:extra|additional) |\+)$",
    re.I,
)
_SCALED = pattern(r"(?: [a-z]+){0,3} (?:per|for each|for every) (?!round|turn|target|hit\b)", re.I)
_GENERAL_DC = pattern(r"(?<=[(;]) ?save DC (?P<dc>[0-9]{1,3})(?:, (?P<usual>.*?))?\)(?=:)")
# What may follow dice that are damage without saying so: at most a type, and then a phrase's end.
_BARE_HARM = pattern(
    r"(?: (?!(?:round|turn|minute|hour|day|week|yard|square|point|time)s?\b|f[eo]+t\b|ft\b)"
    r"(?P<type>[a-z-]+))??(?= ?(?:$|[,(]|DC ?[0-9]))",
    re.I,
)
_POINTS = pattern(r" ?(?:hp|hit points?|points? of damage|damage|[,)]|and\b|$)", re.I)


def aimed(quote: Remark, draft: Draft) -> Remark:
    """Returns the quote, about the victim if it is the row that a critical hit rolled."""
    strike = None
    for each in draft.remarks:
        if each is quote and strike and quote.number is not None:
            return quote._replace(who=strike.who)
        if each.kind == "strike" or (each.kind == "quote" and each.number is not None):
            strike = each if each.verdict == "critical" else None
    return quote


def missing_row(quote: Remark, fight: Fight) -> RollTable | None:
    """Returns the table that a quote was rolled on, if it lacks that row."""
    table = fight.rulebook.entries.get(quote.entry)
    if isinstance(table, RollTable) and quote.number is not None:
        return None if table.row_for(quote.number) else table
    return None


def stat_block_quotes(who: Combatant) -> list[Remark]:
    """Returns a foe's notes and written lines, which are about no one in particular."""
    if not isinstance(foe := who.profile.source, Foe):
        return []
    unread = (read_attack_note(each, who.rulebook)[1] for each in foe.attacks)
    details = (text for label, text in foe.details.items() if label != HIT_DICE)
    texts = (*unread, *details, foe.notes, who.note)
    return [Remark("quote", "", who.id, text) for text in texts if text]


def rolls_in(quote: Remark, fight: Fight) -> list[RollQuoted]:
    """Returns a command for each roll that the text names and that has not been made for it."""
    if quote.is_done or not (me := fight.combatants.get(quote.source)):
        return []
    who = fight.combatants.get(quote.who)
    # A foe's death throes are for those around it.
    who = None if who is me and me.down and ON_DEATH.search(quote.text) else who
    # A stat block calls for checks, such as Strength, that only its victims have.
    victim = who or next((e for e in fight if not isinstance(e.profile.source, Foe)), me)
    rolls: list[RollQuoted] = []
    for paragraph in _worked_out(quote.text, me).split("\n"):
        for ability in abilities_in(_with_its_dc(paragraph, victim), _save_pattern(victim)):
            rolls += _rolls_of(ability, quote, fight, victim)
    found: dict[str, RollQuoted] = {}
    for each in rolls:
        # What heals in a stat block, or in a blow at an enemy, heals its owner.
        own = each.kind == "healing" and (who is None or who.side != me.side)
        targets = (me.id,) if own else (who.id,) if who else ()
        is_shared = any(e.name == each.name and e.failure != each.failure for e in rolls)
        name = f"{each.name} or {each.failure[:30]}" if is_shared and each.failure else each.name
        found.setdefault(name, each._replace(name=name, targets=targets))
    return list(found.values())[:_MOST]


def _rolls_of(ability: str, quote: Remark, fight: Fight, victim: Combatant) -> list[RollQuoted]:
    """Returns one ability's rolls. A save is joined to damage only where the words tie them."""
    me = fight[quote.source]
    rolls: list[RollQuoted] = []
    for clause in clauses_in(ability, _save_pattern(victim)):
        earlier, saves = len(rolls), list(_saves_in(clause, quote, victim))
        if saves and (joined := _save_or_take(saves[0], quote, fight)):
            rest = clause.replace(saves[0].failure, "")
            rolls += (*_dice_in(rest, quote, me, False), joined)
            continue
        # A failed save rolls its own dice, such as those for how long it blinds.
        played = (e.failure for e in saves if effect_steps(e.failure, fight.rulebook))
        halves = _HALVES.search(clause)
        is_harmful = bool(saves) and (me.is_hazard or bool(halves))
        rolls += (*_dice_in(clause.replace(next(played, ""), ""), quote, me, is_harmful), *saves)
        if halves and (loss := _save_or_loss(clause, rolls[earlier:], fight)):
            rolls[earlier:] = loss
        elif halves:
            later = _dice_in(clause[halves.end() :], quote, me, False)
            _join_save_to_damage(rolls, earlier, list(later))
        elif me.is_hazard or (saves and _NEGATES.search(clause)):
            rolls[earlier:] = _save_or_damage(rolls[earlier:])
        elif saves and len(rolls) == 2 and earlier and _NEGATES_DAMAGE.search(clause):
            rolls = _save_or_damage(rolls)
    return rolls


def _save_or_take(save: RollQuoted, quote: Remark, fight: Fight) -> RollQuoted | None:
    """Makes one roll of "Will save or take 2d6 damage and be stunned", if all of it is plain."""
    taken = _TAKES.fullmatch(save.failure)
    if not taken or (taken["more"] and not effect_steps(taken["more"], fight.rulebook)):
        return None
    harm = next(_dice_in(taken["harm"], quote, fight[quote.source], False), None)
    if not harm or harm.kind != "damage":
        return None
    [joined] = _save_or_damage([harm, save._replace(failure="")])
    return joined._replace(failure=taken["more"] or "")


def roll_with_save(draft: Draft, who: str, check: str, needs: int) -> RollQuoted | None:
    """Returns the roll in a result's texts that makes this save and applies what comes of it."""
    quotes = (each for each in draft.remarks if each.kind == "quote" and each.who == who)
    rolls = (each for quote in quotes for each in rolls_in(quote, draft.after))
    return next((each for each in rolls if (each.check, each.needs) == (check, needs)), None)


def _with_its_dc(text: str, who: Combatant) -> str:
    """Moves the DC in "(save DC 12, Will)" to each later save that has none of its own.

    A save that the text leaves unnamed is the one named in those brackets.
    """
    if not (given := _GENERAL_DC.search(text)):
        return text
    name = rf"\b(?-i:(?=[A-Z]))(?:{any_of(_checks_by_word(who))})\b"
    usual = f"{found[0]} " if (found := re.search(name, given["usual"] or "", re.I)) else ""
    kind = r"(?:save|saving throw)\b"
    against = r"(?: (?:vs\.?|versus|against) (?:[a-z’']+ ){0,3}?(?:check|DC)(?: DC| result)?)?"
    saves = (
        rf"(?P<whole>{save_pattern(any_of(_checks_by_word(who)))})"
        rf"|(?:(?P<name>{name})(?: {kind}| check|(?= for half| halves| negates| or ))"
        rf"|\b(?<!\bno ){kind}(?! DC)){against}"
    )

    def with_dc(save: re.Match[str]) -> str:
        if save["whole"]:
            return save[0]
        named = f"{save['name']} " if save["name"] else usual
        return f"{named}save DC {given['dc']}"

    rest = text[given.end() :]
    if (moved := re.sub(saves, with_dc, rest, flags=re.I)) != rest:
        return text[: given.start()] + moved
    if re.search(rf"\bno {kind}", rest, re.I):
        return text[: given.start()] + rest
    return f"{text[: given.start()]}{usual}save DC {given['dc']}){rest}"


def _join_save_to_damage(rolls: list[RollQuoted], earlier: int, later: list[RollQuoted]) -> None:
    """Makes one roll of the latest damage and the save that halves it.

    The first `earlier` rolls come from clauses before the one that speaks of halving, and the
    `later` ones follow those words. Where it could mean two amounts, nothing is joined.
    """
    harms = [n for n, each in enumerate(rolls) if each.kind == "damage"]
    harms = [n for n in harms if n < earlier or rolls[n] not in later] or harms
    if not harms or sum(n >= earlier for n in harms) > 1:
        return
    if (harm := rolls[at := harms[-1]]).halves or harm.avoids:
        return
    saves = [each for each in rolls[min(at, earlier) :] if each.kind == "save"]
    rolls[at] = harm._replace(name=f"{harm.name}, a save halves", halves=True)
    for save in saves[-1:]:
        name = f"{harm.name}, {save.name} halves"
        # Words that only state the damage again need not be told.
        failure = "" if HARM.search(save.failure) else save.failure
        rolls[at] = rolls[at]._replace(
            name=name, check=save.check, needs=save.needs, failure=failure
        )
        rolls.remove(save)


def _save_or_loss(clause: str, rolls: list[RollQuoted], fight: Fight) -> list[RollQuoted]:
    """Makes one roll of the loss of a score and the save that halves it, if that is all."""
    if [each.kind for each in rolls] == ["roll", "save"]:
        for dice in DICE.finditer(clause):
            loss = " ".join((dice[0], *re.findall(r"[^\W\d]+", clause[dice.end() :])[:1]))
            if success_steps(loss + HALVED, fight.rulebook):
                name = f"{loss}, {rolls[1].name} halves"
                return [rolls[1]._replace(name=name, failure=loss + HALVED)]
    return []


def _save_or_damage(rolls: list[RollQuoted]) -> list[RollQuoted]:
    """Makes one roll of a hazard's damage and the save that avoids it, if that is all it has."""
    if [each.kind for each in rolls] != ["damage", "save"]:
        return rolls
    harm, save = rolls
    if save.failure and not (HARM.search(save.failure) or DICE.match(save.failure)):
        return rolls
    name = f"{save.name} or {harm.name}"
    return [harm._replace(name=name, check=save.check, needs=save.needs, avoids=True)]


def _worked_out(text: str, me: Combatant) -> str:
    """Returns the text with the game's abbreviations as numbers, and its sums in plain signs."""
    text = text.replace("−", "-")
    for word, meaning in me.rulebook.game.abbreviations.items():
        if word in text:
            word, number = re.escape(word), meaning.number(Scope(me))
            each = rf"\b([0-9]{{0,3}})(d[0-9]+)((?: [a-z]+){{0,4}}?)(?: per |/){word}\b"
            text = re.sub(each, rf"(0\1*{number})\2\3", text).replace("(0*", "(1*")
            text = re.sub(rf"\b{word}(?=d[0-9]|\b)", str(number), text)
    return re.sub(r"(?<=[0-9]) ?[x×] ?(?=[0-9])", "*", text)


def _dice_in(clause: str, quote: Remark, me: Combatant, is_harmful: bool) -> Iterator[RollQuoted]:
    """Yields a clause's dice. In one that `is_harmful`, they need not be called damage."""
    game = me.rulebook.game
    scores = {id_of(name) for key in game.stats for name in (key, game.values[key].brief)}
    for found in DICE.finditer(clause):
        before, after = clause[: found.start()], clause[found.end() :]
        # Dice in brackets after a number are the working of a roll that has been made.
        if (
            not (dice := dice_if_readable(found[0]))
            or not dice.dice
            or re.search(r"[0-9] \($", before)
        ):
            continue
        harm = HARM.match(after)
        if is_harmful and not harm and (bare := _BARE_HARM.match(after)):
            kind = bare["type"] or ""
            # Dice may count something else, as in "1d4 rats" and "blind for 1d4".
            if not (kind.endswith("s") or before.endswith("for ")) and not HARM.search(clause):
                harm = HARM.match(f" {kind} damage" if kind else " damage")
        words = frozenset(harm[1].lower().split() if harm else ())
        if _HEALING.search(before) and _POINTS.match(after):
            yield RollQuoted(quote, f"Heal {dice}", "healing", dice=dice)
        elif harm and not (words & scores or _NOT_DEALT.search(before) or _SCALED.match(after)):
            yield RollQuoted(quote, f"{dice} {harm[1]}damage", "damage", dice=dice, tags=words)
        else:
            yield RollQuoted(quote, f"Roll {dice}", "roll", dice=dice)


def _checks_by_word(who: Combatant) -> dict[str, Check]:
    """Returns the checks that take a DC, by their names and abbreviations in lower case."""
    values, checks = who.rulebook.game.values, {}
    for check in checks_of(who):
        spec = values.get(id_of(check.name))
        for word in (check.name, spec.brief if spec else check.name) * (check.needs is None):
            checks[word.lower()] = check
    return checks


def _save_pattern(who: Combatant) -> re.Pattern[str]:
    return re.compile(save_pattern(any_of(_checks_by_word(who))), re.I)


def _saves_in(clause: str, quote: Remark, who: Combatant) -> Iterator[RollQuoted]:
    checks = _checks_by_word(who)
    for found in _save_pattern(who).finditer(clause):
        number = dice_if_readable(found["dc"] or found["number"])
        word = (found["after"] or found["before"] or "").lower()
        before, after = clause[: found.start()], clause[found.end() :]
        # "DC 15 Climb check" is no save.
        is_other = re.match(r"(?: [a-z]+){1,2} check", after, re.I) or re.search(
            r"check\W*$", before
        )
        has_saves = any("save" in each.tags for each in checks.values())
        if number and (word or (has_saves and not is_other)):
            name, key = (checks[word].name, checks[word].key) if word else ("Save", "save")
            save = RollQuoted(quote, f"{name} DC {number}", "save", check=key, needs=number.bonus)
            yield save._replace(failure=failure_in(after))
