"""Says what a playtest is to find out."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.catalogue import Catalogue, Definition
from tablekeep_rules.packs.entries import HouseRule
from tablekeep_rules.packs.rulebook import Rulebook

USUAL_PARTIES = 8
_HIGH_LEVEL = 5


class PlaytestPlan(NamedTuple):
    """Holds the rules and options of one playtest. The same plan always gives the same report."""

    rulebook: Rulebook
    level: int = 1
    seed: int = 1
    # In about how many parties each option is played.
    parties: int = USUAL_PARTIES
    # The id of the one entry that matters, if it is not the whole game.
    about: str = ""
    # To measure a change and rank nothing: the rules without it, and what it is called.
    before: Rulebook | None = None
    change: str = ""

    @property
    def is_slow(self) -> bool:
        """Returns whether characters have so much to weigh that fewer fights must do."""
        return self.level >= _HIGH_LEVEL

    @property
    def fights(self) -> int:
        """Returns how many fights a party plays with each option."""
        return 4 if self.is_slow else 6

    def checked(self) -> PlaytestPlan:
        """Returns the plan, or raises if it cannot be played."""
        pack, levels = self.rulebook.game_pack, self.rulebook.game.levels
        if mistake := pack.obstacle or next((each for each in pack.mistakes if each.disables), ""):
            raise TablekeepError(f"The result would be wrong until the game is mended. {mistake}")
        if not self.rulebook.game.has_levels:
            return self._replace(level=levels.lowest)
        if not levels.lowest <= self.level <= levels.highest:
            span = f"from {levels.lowest} to {levels.highest}"
            raise TablekeepError(f"{pack.name} has no level {self.level}. They go {span}.")
        return self

    def with_house_rule(self, rule: HouseRule, setting: str) -> PlaytestPlan:
        """Returns the plan that measures what this setting would change."""
        before = self.rulebook
        after = before.under({**before.house, rule.id: setting})
        if after.house[rule.id] != setting:
            settings = ", ".join((*rule.options, *filter(None, [rule.free])))
            raise TablekeepError(f"{rule.name} has no setting “{setting}”. It takes {settings}.")
        change = f"{rule.name} set to “{after.answer_to(rule)}”"
        return self._replace(rulebook=after, before=before, change=change)

    def with_homebrew(self, definition: Definition) -> PlaytestPlan:
        """Returns the plan that measures what an entry changes, whether or not it is in play."""
        table, entries = self.rulebook, self.rulebook.entries
        defined = entries.definitions if isinstance(entries, Catalogue) else {}
        others = [each for key in defined if key != definition.id for each in defined[key]]
        # The rest of its pack comes too, since it may grant or apply those entries.
        if pack := definition.pack:
            taken = {definition.id, *defined, *table.game_pack.entries}
            others += [Definition.in_pack(pack, e) for e in pack.entry_sources if e.id not in taken]
        without, together = (
            Catalogue(table.game, table.game_pack.entries, each)
            for each in (others, [*others, definition])
        )
        if mistake := next((e for e in together.mistakes(definition) if e.disables), None):
            raise TablekeepError(f"Mend {definition.name} first. {mistake}")
        before, after = (Rulebook(table.game_pack, e, table.house) for e in (without, together))
        change = f"The homebrew {definition.name}"
        return self._replace(rulebook=after, before=before, about=definition.id, change=change)
