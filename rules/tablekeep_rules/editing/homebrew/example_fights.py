"""Small real fights that show an entry at work. The event of each trigger is made to happen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Adjustment, Character
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.answers import Answers, Offer
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import Explained, Part
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import checks, effects, harm
from tablekeep_rules.engine.procedures.options import rider_options
from tablekeep_rules.engine.procedures.plan import weapons_of
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.entries import Entry, RollTable
from tablekeep_rules.packs.formulas import queries
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action, Trigger

_ROUNDS_WATCHED = 3
_MOST_LINES = 12
_MOST_TRIGGERS = 4
_DUMMY_HP = 50
# What the dummy's 2d6+4 comes to, and how much of it must get past armour.
_BLOW, _FELT = 12, 4
_WEAPONS = {"melee": "a club", "ranged": "a sling", "magic": "magic"}
_OF_AN_ATTACK = ("targeted", "incoming", "hit", "resolved", "damaged", "would-drop", "dropped")


class _EventScene(NamedTuple):
    """One way for an event to come about. A trigger's condition may hold in only some of them."""

    attack_range: str = "melee"
    misses: bool = False
    # The share of their HP that the owner and the one it happens to have lost.
    hurt: float = 0.25
    # For the dummies, their attacks, and whichever check or condition is wanted.
    tags: tuple[str, ...] = ()


class _Obliging(Answers):
    """Takes the entry's own offers. It rolls well, and as badly as it can for the unlucky."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(lambda: 0.6)
        self._entry = entry
        self.unlucky: Combatant | None = None
        # How far the unlucky one's next die is from its worst, as a share of its sides.
        self.low = 0.0

    def roll(self, who: Combatant, label: str, dice: Dice) -> int:
        under = checks.is_rolled_under(who, label)
        if who is self.unlucky and label != self._entry.name and "damage" not in label.lower():
            self.unlucky = None
            return dice.roll(lambda: 0.999 - self.low if under else self.low)
        return dice.roll(lambda: 0.15) if under else dice.roll(self.random)

    def offer(self, offer: Offer) -> bool:
        return offer.trigger.entry.id == self._entry.id

    def pick(
        self, who: Combatant, text: str, among: Sequence[Combatant], several: bool
    ) -> list[Combatant]:
        return [among[0]]


class _Practice(Resolver):
    """A fight, just begun, of the character and an ally against a dummy."""

    answers: _Obliging

    def __init__(
        self, entry: Entry, character: Character, rulebook: Rulebook, scene: _EventScene
    ) -> None:
        super().__init__(Fight(rulebook), _Obliging(entry))
        self.entry, self.scene = entry, scene
        self.fired: list[Trigger] = []
        self._said_by_entry: list[str] = []
        who, soak = Creature.of(character, rulebook), rulebook.game.soak
        # The blow has to get past armour, and yet leave its victim standing to answer it.
        spare = who.max_hp - int(who.max_hp * scene.hurt) - 1
        if spare < 1:
            sturdier = Adjustment(target="max_hp", add=_FELT)
            character, spare = character.changed(adjustments=(*character.adjustments, sturdier)), 1
        armor = who.number(soak) if soak else 0
        blow = min(max(_BLOW, armor + _FELT), armor + spare)
        self._damage = f"2d6+{4 + blow - _BLOW}" if blow >= _BLOW else str(blow)
        # A roll under is settled by its die, once the armour that comes off it is made good.
        self._to_hit = -20 if scene.misses else 20
        if program_of(rulebook).rolled_under:
            key = rulebook.game.armor
            self._to_hit = who.number(key) if key and not (soak or scene.misses) else 0
        commands.Add(character, initiative=3).run(self)
        commands.Add(self._dummy("Dummy"), initiative=2).run(self)
        commands.Add(self._dummy("Ally"), side="party", initiative=1).run(self)
        self.me, self.foe, self.ally = self.fight
        # Healing has nothing to show on the unhurt.
        self.me.wounds = int(self.me.max_hp * scene.hurt)
        self._began_on = self.me.hp
        self._afford(entry)
        commands.Begin().run(self)
        self.lines = self._said_by_entry.copy()

    def _afford(self, entry: Entry) -> None:
        """Lends the character what the entry costs, since it is the entry that is on trial."""
        usable = (rule for rule in entry.rules if isinstance(rule, Action | Trigger))
        for key, cost in (each for rule in usable for each in rule.cost.items()):
            pool = self.rulebook.game.pools.get(key)
            if pool and (lacking := cost.number(describe.Roughly()) - self.me.amount_of(key)) > 0:
                self.me.changes = self.me.changes | {key: self.me.changes.get(key, 0) + lacking}
                self._said_by_entry.append(f"{self.me.name} is lent the {pool.name} to try it.")

    def _dummy(self, name: str) -> Foe:
        scene = self.scene
        attack = FoeAttack(
            name=_WEAPONS[scene.attack_range],
            damage=self._damage,
            to_hit=self._to_hit,
            tags=(scene.attack_range, *scene.tags),
        )
        fields = {"values": {"max_hp": _DUMMY_HP}, "attacks": (attack,), "tags": scene.tags}
        return Foe.model_validate({"name": name, "system": self.rulebook.system, **fields})

    def fire(self, owner: Combatant, owned: OwnedRule[Trigger], event: Event) -> None:
        if owned.rule.on == "combat-start" and owned.entry.id != self.entry.id:
            # What another ability sets up, such as a guard, could take the event away.
            return
        count, said = self.triggers_fired, len(self.lines)
        super().fire(owner, owned, event)
        if owned.entry.id == self.entry.id and self.triggers_fired > count:
            self.fired.append(owned.rule)
            if not any(owned.name in line for line in self.lines[said:]):
                self.lines.insert(said, f"{owner.name}’s {owned.name} takes effect.")
            self._said_by_entry += self.lines[said:]

    def told(self) -> list[str]:
        """Returns the log, after the HP that the character began on if that is needed to follow."""
        me, lines = self.me, self.lines[:_MOST_LINES]
        full = f" of {me.max_hp} {self.rulebook.game.name_of('hp')}."
        moved = any(line.startswith(f"{me.name} has ") and line.endswith(full) for line in lines)
        begins = f"{me.name} begins hurt, on {self._began_on}{full}"
        return [begins, *lines] if moved and self._began_on < me.max_hp else lines

    def use(self) -> None:
        """Rolls on a table or takes the entry's first action, and follows what comes of it."""
        me, entry = self.me, self.entry
        if isinstance(entry, RollTable) and entry.rows:
            die = Dice.of(1, max(row.at for row in entry.rows))
            self.roll_aloud(me, "Roll", Explained.of([Part(entry.name, die)]), entry.id)
        own = [owned for owned in me.active_rules.actions.values() if owned.entry.id == entry.id]
        if own and entry.kind != "condition":
            self._act(own[0])
        self._watch()

    def _act(self, owned: OwnedRule[Action]) -> None:
        me, foe = self.me, self.foe
        if not owned.rule.rides:
            commands.Use(me.id, owned.key, x=owned.rule.usual).run(self)
            return
        for weapon in weapons_of(me):
            options = rider_options(self.fight, me, weapon.key, foe)
            if any(option.key == owned.key and option.applies for option in options):
                self.answers.unlucky = foe
                rider = commands.Rider(owned.key, owned.rule.usual)
                commands.Attack(me.id, weapon.key, (foe.id,), (rider,)).run(self)
                return
        self.say(f"{me.name} has no attack that it applies to. Try another character.")

    def provoke(self, rule: Trigger) -> None:
        """Makes the event that the trigger waits for happen, to whom it waits for."""
        me = self.me
        subject = {"mine": self.foe, "enemy": self.foe, "ally": self.ally}.get(rule.whose, me)
        subject.wounds = int(subject.max_hp * self.scene.hurt)
        own = Effect(self.entry.id, "", "turns", 2, source=me.id)
        if rule in self.entry.effect and not effects.live(me, own):
            effects.apply(self, me, own)
        match rule.on:
            case "turn-start" | "turn-end":
                self._watch(whole=True)
            case "combat-end":
                commands.End().run(self)
            case "hour" | "day" | "rest":
                commands.End().run(self)
                self.lines.clear()
                commands.PassTime(hours=int(rule.on == "hour")).run(self)
            case "healing" | "revived":
                self._heal(subject, from_zero=rule.on == "revived")
            case "checking":
                self._check(subject)
            case "mishap":
                self._attack(subject, me if subject is self.foe else self.foe, fumbles=True)
            case "effect-gained" | "effect-lost":
                self._afflict(subject)
            case "expired" | "removed":
                effects.remove(self, me, own, rule.on)
            case event if event in _OF_AN_ATTACK:
                if event in ("would-drop", "dropped"):
                    subject.wounds = subject.max_hp - 1
                    self._began_on = me.hp
                self._attack(me if subject is self.foe else self.foe, subject)
                self._watch()

    def _attack(self, attacker: Combatant, target: Combatant, *, fumbles: bool = False) -> None:
        wanted = {self.scene.attack_range, *self.scene.tags}
        weapons = sorted(weapons_of(attacker), key=lambda owned: -len(wanted & {*owned.rule.tags}))
        self.answers.unlucky = attacker if fumbles or self.scene.misses else target
        # A miss is shown on a 2, since a 1 may be a fumble.
        self.answers.low = 0.0 if fumbles else 0.06
        for weapon in weapons[:1]:
            commands.Attack(attacker.id, weapon.key, (target.id,)).run(self)
        self.answers.unlucky = None

    def _heal(self, who: Combatant, *, from_zero: bool) -> None:
        who.wounds = who.max_hp if from_zero else who.wounds
        self._began_on = self.me.hp
        event = Event(who, self.me, frozenset(self.scene.tags))
        self.emit("healing", event)
        if not event.negated:
            event.amount = _FELT
            harm.heal(self, event, f"{_FELT} from a bandage")

    def _check(self, who: Combatant) -> None:
        fitting = sorted(checks.checks_of(who), key=lambda c: {*c.tags}.isdisjoint(self.scene.tags))
        for check in fitting[:1]:
            commands.RollCheck(who.id, check.key).run(self)

    def _afflict(self, who: Combatant) -> None:
        named = (each for each in self.rulebook.among(*self.scene.tags) if each.effect)
        effect = next((Effect(each.id, "", "turns", 1) for each in named), None)
        effect = effect or Effect("", "A jinx", "turns", 1)
        effects.apply(self, who, effect)
        effects.remove(self, who, effect)

    def _watch(self, *, whole: bool = False) -> None:
        """Passes turns while an effect lasts, and drops the lines that only announce a turn."""
        fight = self.fight
        while fight.round <= _ROUNDS_WATCHED and (whole or any(each.effects for each in fight)):
            commands.NextTurn().run(self)
        passing = {f"{each.name}’s turn." for each in fight}
        passing |= {f"Round {number}." for number in range(fight.round + 1)}
        self.lines = [line for line in self.lines if line not in passing]


def story_of(entry: Entry, character: Character, rulebook: Rulebook) -> list[str]:
    """Returns a log of the entry being used, and of each trigger that this did not set off."""
    first = _Practice(entry, character, rulebook, _EventScene())
    first.use()
    story, fired = first.told(), first.fired
    idle = []
    triggers = [rule for rule in (*entry.rules, *entry.effect) if isinstance(rule, Trigger)]
    for rule in triggers[:_MOST_TRIGGERS]:
        if rule in fired:
            continue
        for scene in _scenes(rule):
            practice = _Practice(entry, character, rulebook, scene)
            practice.provoke(rule)
            if rule in practice.fired:
                story += practice.told()
                fired += practice.fired
                break
        else:
            event = f"{describe.WHOSE[rule.whose]} {describe.EVENTS[rule.on]}"
            idle.append(
                f"Nothing came of “when {event}” for {character.shown_name}. "
                "Check its condition and its cost, or try another character."
            )
    return story + list(dict.fromkeys(idle))


def _scenes(rule: Trigger) -> Iterator[_EventScene]:
    """Yields scenes that vary only what a trigger's condition reads, the plainest first."""
    asked = list(queries(rule.when)) if rule.when else []
    words = (w for test, words in asked if test in ("tag", "target_has") for w in words)
    tags = tuple(dict.fromkeys(word for word in words if word not in _WEAPONS))
    uses = rule.when.uses if rule.when else frozenset()
    for own_tags, hurt, misses, attack_range in product(
        dict.fromkeys(((), *((tag,) for tag in tags[:3]), tags)),
        (0.25, 0.6, 0.0) if uses & {"hp", "target.hp"} else (0.25,),
        (False, True) if uses & {"hit", "dealt"} else (False,),
        _WEAPONS if "tag" in uses else ("melee",),
    ):
        yield _EventScene(attack_range, misses, hurt, own_tags)
