"""Lists a fight's turn order as the GM sees it."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.creature import AT_ZERO, OUT_OF_PLAY
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import effects
from tablekeep_rules.packs.game import Game
from tablekeep_rules.views.emblems import emblem_of, portrait_of, tone_of
from tablekeep_rules.views.secrets import aliases
from tablekeep_rules.views.status import EffectChip, Pool, chips_of, pools_of
from tablekeep_rules.wording import dotted

HP_KNOWN = Effect("hp-known")
_DEAD = "dead"
# On an effect that only keeps a tally, and would crowd a row.
_NO_CHIP = "no-chip"
_UNTIMED = ("combat", "removed")


class OrderChip(NamedTuple):
    """An effect as it is shown on a combatant's row."""

    effect: Effect
    name: str
    text: str
    tip: str
    # A state of being, such as dying, can be ended but not set aside.
    is_status: bool
    # It comes of being at 0 HP.
    is_grave: bool


class OrderColumn(NamedTuple):
    """A number that the order shows for everyone who has it."""

    id: str
    title: str
    # A pool or a score can be changed there, but armour cannot.
    is_spent: bool


def columns_of(game: Game) -> tuple[OrderColumn, ...]:
    def title(key: str) -> str:
        return (game.values[key].brief if key in game.values else game.name_of(key)).upper()

    spent = [OrderColumn(key, title(key), True) for key in game.tracked or [*game.pools][:2]]
    return (*spent, OrderColumn(game.armor, title(game.armor), False)) if game.armor else (*spent,)


class OrderRow(NamedTuple):
    """A combatant as the GM's turn order shows it."""

    id: str
    name: str
    initiative: int | None
    in_party: bool
    hp: Pool
    pools: tuple[Pool, ...]
    # By the id of their column.
    numbers: dict[str, int]
    chips: tuple[OrderChip, ...]
    acting: bool
    down: bool
    hidden: bool
    # Why it is not in play: it has yet to arrive, or has merged with others.
    away: str
    note: str
    # What the player view calls it, where that differs.
    alias: str
    emblem: str
    portrait: str
    # What it has in common with those who share its heading, and that heading's words.
    group: str
    group_name: str
    # It is out of the fight for good, unlike a character who is only dying.
    gone: bool
    # The condition by which it left the fight unharmed, such as "Fled".
    out: str
    # The damage to each score that has no column, such as "STR −2".
    losses: tuple[str, ...]
    # A character's own colour.
    tone: str = ""

    @property
    def aside(self) -> str:
        """Returns the small words after the name, which also hold any pool that has no column."""
        counts = (f"{p.name} {p.current}" for p in self.pools if p.id not in self.numbers)
        words = (*self.losses, *counts)
        letter = self.alias.removeprefix(self.name.rpartition(" ")[0]).strip() or "Unlettered"
        return self.away or (self.alias and f"{letter} to the players") or ", ".join(words)


class Order:
    """Makes the turn order's rows, and reuses those of combatants who have not changed."""

    def __init__(self) -> None:
        self._known: dict[Combatant, OrderRow] = {}
        self._round = 0

    def rows(self, fight: Fight) -> list[OrderRow]:
        same_round = fight.round == self._round
        known, self._known, self._round = self._known, {}, fight.round
        renamed = aliases(fight)
        for who in fight:
            row, alias = known.get(who), renamed.get(who.id, "")
            fresh = row and row.acting == (who.id == fight.acting) and not row.away
            lasting = same_round or not who.effects
            kept = fresh and lasting and row and row.alias == alias
            self._known[who] = row if row and kept else row_of(fight, who, alias)
        return list(self._known.values())


def row_of(fight: Fight, who: Combatant, alias: str = "") -> OrderRow:
    hp, *pools = pools_of(who)
    away = "" if fight.is_present(who) else f"Arrives in round {who.arrives}"
    if who.cue:
        sources = (each.profile.source for each in fight)
        away = f"Arrives {who.cue.described(each for each in sources if each.kind == 'foe')}"
    source, game = who.profile.source, who.rulebook.game
    player = source.player.strip() if source.kind == "character" else ""
    has = {pool.id for pool in pools} | {game.armor}
    has |= {
        key
        for key in game.tracked
        if key in game.values and (source.kind == "character" or game.values[key].foe)
    }
    hazard, columns = who.is_hazard, [each.id for each in columns_of(game)]
    if hazard:
        hp, pools, has = hp._replace(maximum=None), [], set()
    left = effects.tagged(who, OUT_OF_PLAY) if who.is_out and not hazard else []
    lost = ((key, n) for key, n in who.changes.items() if key in game.values and key not in columns)
    dead = any(effect.entry == _DEAD for effect in who.effects)
    # A narrow row shows only its first chip, so being dead, dying or gone comes first.
    chips = [_chip(who, chip) for chip in row_chips(fight, who)]
    chips.sort(key=lambda e: (e.effect.entry != _DEAD, not e.is_grave, e.effect not in left))
    return OrderRow(
        who.id,
        who.name,
        who.initiative,
        who.side == "party",
        hp,
        tuple(pools),
        {key: who.amount_of(key) for key in columns if key in has},
        tuple(chips),
        who.id == fight.acting,
        who.down and not hazard,
        who.hidden,
        f"Part of {fight[who.part_of].name}" if who.part_of else away,
        who.note,
        alias,
        "emblem:timer-sand" if hazard else who.remembered(emblem_of),
        portrait_of(who),
        player.casefold() or who.group,
        player or source.name,
        dead or bool(left) or (who.down and who.side != "party" and not hazard),
        effects.name_of(who, left[0]) if left and who.hp > 0 else "",
        tuple(f"{game.values[key].brief} −{-n}" for key, n in lost if n < 0),
        tone_of(who),
    )


def row_chips(fight: Fight, who: Combatant) -> list[EffectChip]:
    """Returns the chips that a row shows, the most pressing first."""
    shown = (c for c in chips_of(fight, who) if _NO_CHIP not in effects.tags_of(who, c.effect))
    return sorted(shown, key=lambda chip: _how_idle(who, chip))


def _how_idle(who: Combatant, chip: EffectChip) -> tuple[bool, ...]:
    """Ranks a fall first, then what leaves someone helpless, and mere records last."""
    entry, tags = who.rulebook.entries.get(chip.effect.entry), effects.tags_of(who, chip.effect)
    # A label does nothing unless the GM sees it, so it ranks with the conditions.
    is_record = bool(entry and entry.kind != "condition")
    return AT_ZERO not in tags, "helpless" not in tags, effects.STATUS in tags, is_record


def _chip(who: Combatant, chip: EffectChip) -> OrderChip:
    effect = chip.effect
    ends = "set aside" if effect.paused else "" if effect.lasts in _UNTIMED else chip.ends
    tags = effects.tags_of(who, effect)
    is_status = effects.STATUS in tags
    tip = f"{chip.name}, {chip.ends}. {chip.about}".strip()
    text = dotted(chip.name, ends)
    return OrderChip(effect, chip.name, text, tip, is_status, AT_ZERO in tags)
