"""Makes all that the players' screen shows of a fight, out of what they may know."""

from __future__ import annotations

from collections import Counter
from itertools import groupby, islice
from typing import NamedTuple

from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.commands import Attack, NextTurn
from tablekeep_rules.engine.commands.acting import declared
from tablekeep_rules.engine.creature.creature import OUT_OF_PLAY
from tablekeep_rules.engine.creature.foe_entries import PHASE, phase_trait
from tablekeep_rules.engine.fight.draft import Draft, JoinedDraft
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.history import History
from tablekeep_rules.engine.procedures.counts import COUNTED
from tablekeep_rules.engine.procedures.effects import name_of, tagged, tags_of
from tablekeep_rules.packs.look import GameLook
from tablekeep_rules.views.emblems import effect_emblem, emblem_for, emblem_of, portrait_of, tone_of
from tablekeep_rules.views.group_turn import summed_up
from tablekeep_rules.views.order import HP_KNOWN, columns_of, row_chips
from tablekeep_rules.views.result import Result, RolledDie
from tablekeep_rules.views.secrets import FightLog, for_players, hp_is_known
from tablekeep_rules.views.status import Pool, pools_of
from tablekeep_rules.wording import first_few, in_words

# How many actions are looked through for a roll that the players saw.
_MOST_ACTIONS_BACK = 40


class PublicRow(NamedTuple):
    """A combatant as the players see it."""

    id: str
    name: str
    # What copies of one foe have in common: the name without its letter.
    kind: str
    in_party: bool
    emblem: str
    portrait: str
    hp: Pool | None
    # Its HP in figures, or else how hurt it looks, and the tone of those words.
    health: str
    health_tone: str
    points: str
    # The emblem and name of each.
    effects: tuple[tuple[str, str], ...]
    acting: bool
    down: bool
    player: str
    # A character's own colour.
    tone: str = ""


class PlayerHeading(NamedTuple):
    """This goes over one player's characters."""

    name: str
    standing: str


class PublicRoll(NamedTuple):
    """A result as the players see it. A foe's dice stay behind the GM's screen."""

    dice: list[RolledDie]
    headline: str
    tone: str
    caption: str


class PublicFight(NamedTuple):
    """The round, the turn order and the last roll as the players see them."""

    look: GameLook = GameLook()
    round: int = 0
    rows: tuple[PublicRow, ...] = ()
    roll: PublicRoll | None = None

    @property
    def acting(self) -> PublicRow | None:
        return next((row for row in self.rows if row.acting), None)

    @property
    def next_up(self) -> PublicRow | None:
        at = self.rows.index(self.acting) if self.acting else 0
        waiting = (*self.rows[at + 1 :], *self.rows[:at]) if self.acting else ()
        return next((row for row in waiting if not row.down), None)

    def folded_rows(self) -> list[PublicRow]:
        """Returns the rows, with one for all the copies of a foe that are untouched, or down."""
        alike: dict[object, list[PublicRow]] = {}
        for row in self.rows:
            plain = row.health_tone == "muted" and not (row.effects or row.hp or row.acting)
            alike.setdefault((row.kind, row.health) if plain else row.id, []).append(row)
        return [
            first._replace(name=f"{first.kind} ×{len(others) + 1}") if others else first
            for first, *others in alike.values()
        ]

    def grouped_rows(self) -> list[PublicRow | PlayerHeading]:
        """Returns the folded rows, with a heading where a player's characters follow each other."""
        found: list[PublicRow | PlayerHeading] = []
        for player, neighbours in groupby(self.folded_rows(), lambda row: row.player):
            rows = list(neighbours)
            if player and rows[1:]:
                standing = sum(not row.down for row in rows)
                found += [PlayerHeading(player, f"{standing} of {len(rows)}"), *rows]
            else:
                found += [row._replace(player="") for row in rows]
        return found


def public_fight(whole: Fight, history: History) -> PublicFight:
    fight = for_players(whole)
    if whole.acting and whole[whole.acting].hidden:
        # The turn on show must not move when a hidden one fells whoever has it.
        earlier = for_players(_as_the_turn_began(whole, history))
        if earlier.acting in fight.combatants:
            fight.round, fight.acting = earlier.round, earlier.acting
    rows = tuple(_row(fight, who) for who in fight if not who.part_of)
    roll = (_announcement(history, fight) or _last_roll(history)) if fight.round else None
    return PublicFight(fight.rulebook.game.look, fight.round, rows, roll)


def _as_the_turn_began(fight: Fight, history: History) -> Fight:
    for step in reversed(history.steps):
        if (step.before.round, step.before.acting) != (fight.round, fight.acting):
            break
        fight = step.before
    return fight


def _row(fight: Fight, who: Combatant) -> PublicRow:
    look, in_party = fight.rulebook.game.look, who.side == "party"
    hp = pools_of(who)[0]
    known, kind = hp_is_known(who) and not who.is_out, who.profile.source.name
    # A foe under another name may be in disguise, which its emblem would see through.
    disguised = not (in_party or who.name.startswith(kind))
    figures = f"{hp.current}/{hp.maximum}".replace("-", "−")
    health, tone = (figures, "text") if known else _looks(who)
    effects = (
        (effect_emblem(fight.rulebook, chip.effect), chip.name)
        for chip in row_chips(fight, who)
        if not chip.effect.paused and chip.effect.key != HP_KNOWN.key and chip.name != health
        if known or who.is_hazard or COUNTED not in tags_of(who, chip.effect)
    )
    return PublicRow(
        who.id,
        who.name,
        who.name if disguised else kind,
        in_party,
        emblem_for(look, otherwise="foe") if disguised else emblem_of(who),
        portrait_of(who),
        hp if known else None,
        health,
        tone,
        _points(who) if in_party else "",
        tuple(effects) if in_party or who.is_hazard or not who.down else (),
        who.id == fight.acting,
        who.down and not who.is_hazard,
        who.player if in_party else "",
        tone_of(who) if in_party else "",
    )


def _points(who: Combatant) -> str:
    """Returns what is left of the pools and scores that the game's turn order tracks."""
    game, most = who.rulebook.game, {pool.id: pool.maximum for pool in pools_of(who)}
    return " · ".join(
        f"{title} {who.amount_of(key)}" + f"/{most.get(key)}" * bool(most.get(key))
        for key, title, is_spent in columns_of(game)
        if is_spent and (key in most or key not in game.pools)
    )


def _looks(who: Combatant) -> tuple[str, str]:
    if who.is_out:
        return name_of(who, tagged(who, OUT_OF_PLAY)[0]), "muted"
    if who.down:
        return "Down", "muted"
    if who.hp >= who.max_hp:
        return "Unhurt", "muted"
    return ("Hurt", "warn") if who.hp * 2 > who.max_hp else ("Badly hurt", "danger")


def _announcement(history: History, seen: Fight) -> PublicRoll | None:
    """Returns the GM's words for a phase that has just begun. Passing the turn leaves them up."""
    for action in islice(history.actions(), 2):
        before, step = action[0].before, action[-1]
        for who in seen:
            was, now = before.combatants.get(who.id), step.after.combatants.get(who.id)
            if was and now and isinstance(foe := now.profile.source, Foe):
                begun = [
                    phase.text
                    for number, phase in enumerate(foe.phases, 2)
                    if now.has(trait := phase_trait(foe, number)) and not was.has(trait)
                ]
                if begun and not step.after.is_unseen(now):
                    words = " ".join(begun).strip() or "A new phase"
                    return PublicRoll([], words, "danger", who.name)
        if not isinstance(step.command, NextTurn):
            break
    return None


def _last_roll(history: History) -> PublicRoll | None:
    """Returns the latest result in which no one had a part who was unseen then, or is now.

    It is shown until the end of the next turn that the players can see.
    """
    now, turns = history.fight, set[tuple[int, str]]()
    for action in islice(history.actions(), _MOST_ACTIONS_BACK):
        for fight in (action[-1].after, action[0].before):
            if (who := fight.combatants.get(fight.acting)) and not fight.is_unseen(who):
                turns.add((fight.round, who.id))
        if len(turns) > 2:
            break
        if not any(key.startswith("roll|") for step in action for key in step.answers):
            continue
        draft = history.draft_of(action)
        result = summed_up(draft)
        involved = {getattr(step.command, "actor", "") for step in action}
        involved |= {each for step in action for each in getattr(step.command, "targets", ())}
        involved |= {each.who for each in draft.questions} | {each.id for each in result.touched}
        secret = any(
            fight.is_unseen(who)
            for fight in (draft.before, now)
            for who in fight
            if who.id in involved
        )
        if result.moment and result.moment.condition == PHASE and not secret:
            return None
        # The players see HP drop, and an older result would seem to be the cause.
        hurt = (each.id for each in result.touched if each.after < each.before)
        if secret and any(not draft.after.is_unseen(draft.after[each]) for each in hurt):
            return _harm_to_the_party(draft, result, now)
        if result.headline and not secret:
            if isinstance(draft, JoinedDraft):
                return PublicRoll([], result.headline, result.tone, _group_caption(draft, result))
            told = for_players(FightLog(now, [action[0].entry])).entries
            party = {who.id for who in draft.before if who.side == "party"}
            dice = [die for die in result.dice if die.who in party]
            caption = _caption(told[0].label, draft, result) if told else ""
            return PublicRoll(dice, result.headline, result.tone, caption)
    return None


def _caption(label: str, draft: Draft, result: Result) -> str:
    """Adds what a character declared with an attack, and the damage if a moment crowds it out."""
    command = draft.command
    if isinstance(command, Attack) and (who := draft.before[command.actor]).side == "party":
        riders = [each.name for each in declared(who, command.riders) if each.rule.use == "rider"]
        label += f" with {in_words(riders)}" if riders else ""
    blows = (each for each in draft.remarks if each.kind == "damage")
    dealt = sum(each.number or 0 for each in blows if each.who in getattr(command, "targets", ()))
    is_unsaid = dealt and not label.startswith(f"{dealt} ")
    return f"{label}: {dealt} damage" if result.moment and is_unsaid else label


def _harm_to_the_party(draft: Draft, result: Result, now: Fight) -> PublicRoll | None:
    """Tells what the party's rows already show of a result, and nothing of what caused it."""
    party = {who.id for who in for_players(now) if who.side == "party"}
    hurt = [each for each in result.touched if each.id in party and each.after < each.before]
    fallen = sum(draft.after[each.id].down and each.before > 0 for each in hurt)
    lost = [f"{each.name} loses {each.before - each.after}" for each in hurt]
    harm = f"{len(hurt)} are hurt" if hurt[1:] else "".join(f"{e.name} is hurt" for e in hurt)
    headline = f"{fallen} down" if fallen else harm
    caption = ", ".join(first_few(lost, 4, "{} more"))
    return PublicRoll([], headline, "danger", caption) if hurt else None


def _group_caption(draft: JoinedDraft, result: Result) -> str:
    """Names the group, its moments and who dealt or took each blow, as the players know them."""
    seen = for_players(draft.after).combatants
    first = seen.get(getattr(draft.parts[0].command, "actor", ""))
    # A foe under another name may be in disguise.
    is_known = first and (first.player or first.name.startswith(first.profile.source.name))
    summary = result.summary if is_known else result.summary.removeprefix(result.title).strip(" ·")
    by_the_party, dealt = bool(first and first.side == "party"), Counter[str]()
    for part in draft.parts:
        for blow in (each for each in part.remarks if each.kind == "damage" and each.who in seen):
            actor = getattr(part.command, "actor", "")
            if actor in seen and seen[actor].side != seen[blow.who].side:
                dealt[seen[actor if by_the_party else blow.who].name] += blow.number or 0
    verb = "deals" if by_the_party else "takes"
    hit = ", ".join(first_few([f"{name} {verb} {n}" for name, n in dealt.items()], 4, "{} more"))
    return "\n".join(filter(None, (summary, hit)))
