"""Defines the commands that change who is in the fight."""

from random import Random
from typing import NamedTuple

from tablekeep_rules.documents.campaign import Cue, Side
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.profile import Profile, Source
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.sheet_changes import caught_up
from tablekeep_rules.engine.procedures import arrivals, harm, parting, turns
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import in_words


class Add(NamedTuple):
    """Adds a character under its own id, or copies of a foe with new ids and letters."""

    source: Source
    copies: int = 1
    side: Side | None = None
    hidden: bool = False
    arrives: int = 1
    initiative: int | None = None
    # Seeds the HP that are rolled for each copy. With none, each has the average.
    seed: int | None = None
    cue: Cue | None = None

    def label(self, fight: Fight) -> str:
        return f"Add {self.source.name}" + (f" ×{self.copies}" if self.copies > 1 else "")

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        if len(fight.combatants) + self.copies > MAX_COMBATANTS:
            raise TablekeepError(f"A fight holds {MAX_COMBATANTS:,} combatants at most.")
        if self.source.system != fight.rulebook.system:
            raise TablekeepError(f"{self.source.name} belongs to another game.")
        if self.source.homebrew:
            Refresh({}, fight.rulebook.carrying([self.source])).run(resolver)
        joining = self._combatants(fight)
        for combatant in joining:
            combatant.hidden, combatant.cue = self.hidden, self.cue
            combatant.arrives = 1 if self.cue else self.arrives
            combatant.initiative = self.initiative
            fight.combatants[combatant.id] = combatant
            resolver.say(f"{combatant.name} joins.")
        for each in fight if fight.rulebook.game.merging else ():
            parting.enclose_members(fight, each)
        if fight.round:
            _join_in_progress(resolver, joining)

    def _combatants(self, fight: Fight) -> list[Combatant]:
        creature = Creature.of(self.source, fight.rulebook)
        if not isinstance(self.source, Foe):
            joined = Combatant.joining(creature, self.side or "party")
            joined.earlier_awards = len(self.source.awards)
            return [] if joined.id in fight.combatants else [joined]
        return arrivals.copies_of(fight, self._own_hp(creature, fight), self.side or "foes")

    def _own_hp(self, creature: Creature, fight: Fight) -> list[Creature]:
        """Returns each copy with its own HP. A list of HP goes on from those already here."""
        foe = self.source
        if not isinstance(foe, Foe) or not foe.hp_of_each:
            return [creature] * self.copies
        here = sum(each.profile.source.id == foe.id for each in fight)
        random = None if self.seed is None else Random(self.seed).random
        copies = (foe.with_own_hp(here + place, random) for place in range(self.copies))
        return [Creature.of(each, fight.rulebook) for each in copies]


def _join_in_progress(resolver: Resolver, joining: list[Combatant]) -> None:
    """Puts newcomers in the order. Any who outrank the one acting wait for the next round."""
    fight = resolver.fight
    turns.roll_initiative(resolver, joining)
    for combatant in joining:
        del fight.combatants[combatant.id]
    for combatant in joining:
        turns.slot_in(resolver, combatant)
    arrivals.enter(resolver, joining)
    if not fight.acting:
        turns.pass_turn(resolver)


class Arrive(NamedTuple):
    """Brings in now the waves that these combatants belong to."""

    targets: tuple[str, ...]

    def waiting(self, fight: Fight) -> list[Combatant]:
        groups = {fight[each].group or each for each in self.targets}
        absent = (c for c in fight if c.cue or c.arrives > (fight.round or 1))
        return [each for each in absent if (each.group or each.id) in groups]

    def label(self, fight: Fight) -> str:
        return f"Bring in {names(fight, [each.id for each in self.waiting(fight)])}"

    def run(self, resolver: Resolver) -> None:
        arrivals.arrive(resolver, self.waiting(resolver.fight))
        if resolver.fight.round and not resolver.fight.acting:
            turns.pass_turn(resolver)


class Leave(NamedTuple):
    """Takes combatants out of the fight."""

    targets: tuple[str, ...]

    def label(self, fight: Fight) -> str:
        return f"Remove {names(fight, self.targets)}"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        for target in self.targets:
            resolver.say(f"{fight.combatants.pop(target).name} leaves.")
        for member in fight:
            if member.part_of in self.targets:
                member.part_of = ""
        if fight.acting in self.targets:
            turns.pass_turn(resolver)


class Edit(NamedTuple):
    """Changes whichever of a combatant's details are given."""

    target: str
    name: str | None = None
    hidden: bool | None = None
    side: Side | None = None
    note: str | None = None
    initiative: int | None = None

    def label(self, fight: Fight) -> str:
        verb = "Edit" if self.hidden is None else "Hide" if self.hidden else "Reveal"
        return f"{verb} {fight[self.target].name}"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.target]
        for field, value in self._asdict().items():
            if field != "target" and value is not None:
                setattr(who, field, value)
        if not resolver.fight.is_unseen(who):
            harm.name_as_killer(resolver, who)
        if self.initiative is not None and resolver.fight.round:
            turns.slot_in(resolver, who)


class Refresh(NamedTuple):
    """Takes up edited sheets or stat blocks, by combatant id, or new rules."""

    sources: dict[str, Source]
    rulebook: Rulebook | None = None

    def label(self, fight: Fight) -> str:
        return f"Change {names(fight, self.sources) or 'the rules'}"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        sources = [self.sources.get(who.id, who.profile.source) for who in fight]
        resolver.rulebook = fight.rulebook = (self.rulebook or fight.rulebook).carrying(sources)
        for who, source in zip(fight, sources, strict=True):
            if source is not who.profile.source or who.rulebook is not fight.rulebook:
                sheet_was = getattr(who.profile.source, "state", None)
                profile = Profile(source, fight.rulebook)
                renewed = caught_up(profile, who.state, sheet_was, who.max_hp)
                who.become(renewed)
                who.name = who.name if isinstance(source, Foe) else renewed.name


class Merge(NamedTuple):
    """Brings in a fusion, unhurt, in the first member's place. Its members wait inside it."""

    members: tuple[str, ...]
    fusion: Character

    def label(self, fight: Fight) -> str:
        return f"{parting.words_of(fight).verb} {names(fight, self.members)}"

    def run(self, resolver: Resolver) -> None:
        fight = resolver.fight
        if self.fusion.homebrew:
            Refresh({}, fight.rulebook.carrying([self.fusion])).run(resolver)
        members = [fight[each] for each in self.members]
        first = fight[fight.acting] if fight.acting in self.members else members[0]
        rested = Creature.in_state(Profile(self.fusion, fight.rulebook))
        fusion = Combatant.joining(rested, first.side)
        fusion.initiative, fusion.hidden = first.initiative, any(c.hidden for c in members)
        fusion.began, fusion.finished = first.began, first.finished
        parting.take_over(fusion, members)
        others = [key for key in fight.combatants if key != fusion.id]
        turns.place(fight, fusion, others.index(first.id))
        for member in members:
            member.part_of = fusion.id
        if fight.acting in self.members:
            fight.acting = fusion.id
        verb = parting.words_of(fight).verb.lower()
        whom = in_words([each.shown_name for each in self.fusion.fused_from])
        resolver.say(f"{whom} {verb} into {fusion.name}.")


class Split(NamedTuple):
    """Lets the members of a fusion step out of it, and removes it."""

    target: str

    def label(self, fight: Fight) -> str:
        return f"{parting.words_of(fight).undo} {fight[self.target].name}"

    def run(self, resolver: Resolver) -> None:
        fusion = resolver.fight[self.target]
        parting.step_out(resolver, fusion)
        if fusion.wounds:
            resolver.say(f"{fusion.name}’s wounds do not pass to its members.")
        Leave((self.target,)).run(resolver)
