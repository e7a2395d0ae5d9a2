"""The form in which a fusion is named, and its stats are looked over."""

from collections.abc import Callable, Iterable
from functools import partial

from tablekeep import widgets as w
from tablekeep.screens.tracker.forms import FormCard
from tablekeep.theme import Space, scaled
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.creature import AT_ZERO, Creature
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.fusion import TYPED, combined_values, stats_rule
from tablekeep_rules.engine.procedures import effects
from tablekeep_rules.packs.game import Merging
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import headline
from tablekeep_rules.wording import in_words

_FIELD_WIDTH = 84


class FusionForm(FormCard):
    """This form starts filled in, so Enter is enough. A number that is typed over stays so."""

    def __init__(
        self,
        fusion: Character,
        rulebook: Rulebook,
        action: str,
        keep: Callable[[Character], None],
        warning: str = "",
    ) -> None:
        self._fusion = fusion
        rulebook, game = rulebook.carrying([fusion]), rulebook.game
        untyped = Creature.of(fusion.changed(stats={}), rulebook)
        self._by_rule = {key: _base(untyped, key) for key in combined_values(game)}
        self._is_typed = rulebook.house.get(stats_rule(rulebook)) == TYPED
        self._name = w.TextField("Name", fusion.name)
        self._numbers = {
            key: w.NumberField(game.values[key].brief, fusion.stats.get(key, n), high=MAX_NUMBER)
            for key, n in self._by_rule.items()
        }
        fields = [w.panel(w.column(w.labelled(each))) for each in self._numbers.values()]
        done = partial(self._submit, lambda: keep(self._filled_in()))
        fallen = w.Banner()
        super().__init__(
            w.heading(headline(fusion, rulebook), wrap=True),
            fallen,
            w.labelled(self._name),
            w.FlowLayout(*fields, cell_width=scaled(_FIELD_WIDTH)),
            w.caption(_advice(untyped, fusion), wrap=True),
            self._buttons(action, done),
            margin=Space.M,
        )
        fallen.show_value(warning)
        w.restyle(self, selected=True)
        self._name.selectAll()
        self.setFocusProxy(self._name)
        for field in (self._name, *(each.lineEdit() for each in self._numbers.values())):
            field.returnPressed.connect(done)

    def _filled_in(self) -> Character:
        typed = {
            key: field.value()
            for key, field in self._numbers.items()
            if self._is_typed or field.value() != self._by_rule[key]
        }
        return self._fusion.changed(
            name=self._name.text().strip() or self._fusion.name, stats=typed
        )


def _base(who: Creature, value: str) -> int:
    return Explained.of(who.base(value)).number


def about_the_fallen(members: Iterable[Creature]) -> str:
    """Warns of any member who is in no state to take part."""
    return " ".join(
        f"{who.name} is {effects.name_of(who, effect)}, so the GM must allow it."
        for who in members
        for effect in effects.tagged(who, AT_ZERO)[:1]
    )


def _advice(who: Creature, fusion: Character) -> str:
    """Says where the numbers come from, and whether the members lack the ability to fuse."""
    rulebook, said = who.rulebook, "The numbers are the sums of its members’."
    if rule := rulebook.house_rules.get(stats_rule(rulebook)):
        invented = "The game’s author wrote no rule for this. " * rule.invented
        said = f"{invented}House rule “{rule.name}”: {rulebook.answer_to(rule)}."
    if fusion.stats:
        names = in_words(
            [rulebook.game.name_of(k) for k in fusion.stats if k in rulebook.game.values]
        )
        said += f" Typed earlier: {names}."
    needs = (rulebook.game.merging or Merging()).needs
    if needs and not who.has(needs):
        said += f" None of them has {rulebook.name_of(needs)}, so the GM must allow it."
    return said
