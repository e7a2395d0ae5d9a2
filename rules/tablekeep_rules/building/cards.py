"""The builder's sections for pick steps, and for the questions that entries ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tablekeep_rules.building import edits, random_choice
from tablekeep_rules.building.offered import offered, replies
from tablekeep_rules.building.preview import Build, ChoicePreview
from tablekeep_rules.building.sections import (
    CardOption,
    Cards,
    Edit,
    FormSection,
    ListRow,
    ListSection,
    MenuField,
    Section,
    Shortcut,
    WordsField,
)
from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature.build_problems import givers, noun_of, unit_of
from tablekeep_rules.engine.creature.edits import spliced, with_item
from tablekeep_rules.engine.creature.problem import Overspent, Problem
from tablekeep_rules.engine.creature.problems import place_of, unmet
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.build_steps import CLASS, GEAR, UNLIMITED, Pick
from tablekeep_rules.packs.coins import price_of, sum_text
from tablekeep_rules.packs.entries import CharacterClass, Entry, id_of, spoken
from tablekeep_rules.views.emblems import entry_emblem
from tablekeep_rules.wording import counted, dotted, plural_of, with_article

# A question with more answers than this is a menu, and not cards.
_MOST_CARDS = 12


def option(
    build: Build,
    entry: Entry,
    take: Edit,
    drop: Edit,
    *,
    chosen: bool,
    tagline: Callable[[], str] = str,
    concerns: Callable[[Problem], bool] = lambda _: True,
) -> CardOption:
    """Returns an entry's card. A chosen one shows what it brought, and others what would change."""
    edit = drop if chosen else take

    def make_preview() -> ChoicePreview:
        other = build.changed(edit(build.character))
        after, before = (build, other) if chosen else (other, build)
        return after.preview(before, entry.name, concerns)

    granted = [choice.default for choice in entry.choices if entry.kind == CLASS and choice.among]
    granted += entry.granted
    given = [build.rulebook.entries[each] for each in granted if each in build.rulebook.entries]
    gives = tuple((each.name, each.text) for each in given)
    return CardOption(
        entry.name,
        edit,
        make_preview,
        chosen,
        tagline,
        entry.text,
        gives,
        bool(entry.pack),
        entry_emblem(build.rulebook.game.look, entry),
    )


def pick_sections(build: Build, step: Pick, level: int) -> Iterator[Section]:
    """Yields the cards of a step at a level, and the box for an answer of the player's own."""
    if step.is_question:
        if pending := build.question(step.key):
            yield question(build, pending)
        return
    cards = pick_cards(build, step, level)
    # Cards that wait on another pick, or on homebrew, are left out until there are some.
    if cards.options or not (step.optional or step.id == GEAR or is_waiting(build, step, level)):
        yield cards
    if step.typed:
        yield _own_gear(build, step) if step.id == GEAR else _own_answer(build, step, level)


def pick_cards(build: Build, step: Pick, level: int) -> Cards:
    """Returns a card for each entry that a step offers at a level."""
    scope, entries = build.scope(level), offered(build, step, level)
    if step.each_level and step.cost and level:
        earlier = build.up_to(level - 1).who
        entries.sort(key=lambda entry: bool(unmet(entry, earlier)))
    section = Cards(
        key="-".join((step.id, *step.among[: step.id == GEAR], *[str(level)] * step.each_level)),
        title=scope.fill(step.title) or _title(build, step, level),
        advice=" ".join(scope.said(step.advice)),
        options=[card for entry in entries for card in entry_cards(build, entry, step, level)],
        small=step.cards == "small" or step.id == GEAR,
        brief=step.cards == "brief",
    )
    return _with_count(section, build, step, level)


def is_waiting(build: Build, step: Pick, level: int) -> bool:
    """Returns whether a step's offers come from an earlier pick that has not been made."""
    return bool(step.offered_by) and not givers(step, build.scope(level))


def questions(build: Build, step_id: str, level: int | None = None) -> Iterator[Section]:
    """Yields the questions that follow from the answers to a step, or to it at one level."""
    placed = {step.id for step in build.rulebook.game.build}
    for pending in build.who.profile.pending_choices:
        place = place_of(pending.feature, build.who)
        here = place == (step_id, [] if level is None else [level])
        if here and f"choices.{pending.key}" not in placed:
            yield question(build, pending)


def question(build: Build, pending: PendingChoice) -> Section:
    """Returns an entry's question as cards, a menu or a box to type in."""
    choice, entry = pending.choice, pending.entry
    put = partial(edits.with_answer, key=pending.key)
    key = f"ask-{pending.key}"
    follows = not pending.answer and choice.needed.holds(Scope(build.who))
    plain = entry.kind == "basics" or entry.name.lower() in choice.name.lower()
    title = choice.name if plain else f"{entry.name}: {choice.name}"
    if choice.free:
        hint = "Dice, such as 2d6" if choice.free == "dice" else "In your own words"
        field = WordsField(choice.name, pending.answer, put, hint, choice.options)
        return FormSection(key=key, title=title, follows=follows, fields=[field])
    answers = replies(pending, build.rulebook)
    if len(answers) > _MOST_CARDS:
        named = [(e.id, f"{e.name} (homebrew)" if e.pack else e.name) for e in answers]
        any_one = Shortcut(
            "Choose for me",
            lambda who, dice: random_choice.answer(build.changed(who), pending, dice).character,
        )
        return FormSection(
            key=key,
            title=title,
            follows=follows,
            advice="".join(each.text for each in answers if each.id == pending.answer),
            shortcuts=(any_one,),
            fields=[MenuField(choice.name, pending.answer, put, (("", "Not chosen"), *named))],
        )
    # A default stands in on the sheet, but counts as chosen only if nothing else is asked for.
    current = pending.answer or choice.default * choice.optional
    options = []
    for each in answers:
        take = partial(put, answer=each.id)
        card = option(build, each, take, partial(put, answer=""), chosen=each.id == current)
        options.append(replace(card, edit=take))
    small, brief = not choice.among, choice.optional
    return Cards(key=key, title=title, follows=follows, options=options, small=small, brief=brief)


def entry_cards(build: Build, entry: Entry, step: Pick, level: int) -> Iterator[CardOption]:
    """Yields an entry's card, and a second one if it is taken and can be bought again."""
    rulebook, picks = build.rulebook, step.picked(build.character, level)
    add = partial(edits.with_chosen, entry=entry, step=step, level=level, rulebook=rulebook)
    remove = partial(edits.without_chosen, step=step, level=level, rulebook=rulebook)
    is_single = step.count is None and step.id != GEAR
    replaces = step.count and step.count.fixed == 1 and picks and not step.cost
    times = picks.count(entry.id) + (bool(step.typed) and entry.name in picks)
    if step.id == GEAR:
        plain = filter(edits.is_plain, build.character.gear)
        times = any(gear.id == entry.id and gear.count > 0 for gear in plain)

    def take(character: Character) -> Character:
        return add(remove(character, picks[-1]) if replaces else character)

    def concerns(problem: Problem) -> bool:
        # Dropping a single pick, such as a class, also drops the faults of all that builds on it.
        if times:
            return not is_single or step.as_gear or problem.step == step.id
        return _is_no_lack_of_points(problem)

    tagline = partial(_tagline, build, entry, step, level)
    drop = partial(remove, entry_id=entry.id)
    card = option(build, entry, take, drop, chosen=bool(times), tagline=tagline, concerns=concerns)
    if times and is_single and not (step.optional and not step.as_gear):
        # One of them is always wanted, so a second click must not undo the first.
        card = replace(card, edit=take)
    yield replace(card, name=f"{entry.name} ×{times}") if times > 1 else card
    if times and entry.repeats and not (is_single or replaces or step.id == GEAR):
        again = option(build, entry, add, add, chosen=False, concerns=_is_no_lack_of_points)
        yield replace(again, name=f"{entry.name} again", make_tagline=tagline)


def _is_no_lack_of_points(problem: Problem) -> bool:
    """Returns False for overspending, which is said once over the cards and not on each."""
    return not isinstance(problem, Overspent)


def _tagline(build: Build, entry: Entry, step: Pick, level: int) -> str:
    game = build.rulebook.game
    parts = [build.scope(level, entry).fill(step.tagline)] if step.tagline else []
    if isinstance(entry, CharacterClass):
        keys = [game.values[stat].name for stat in entry.key_stats[:2] if stat in game.values]
        parts.insert(0, ", ".join(keys))
    elif step.id == GEAR:
        # A small card cuts its text short, so the price goes first.
        price = sum_text(coins, game) if (coins := price_of(entry, game)) else ""
        parts += [price, entry.text.removesuffix(f" {price}.")]
    elif entry.kind == "ability" and not entry.choices:
        parts += [describe.use_text(entry), describe.cost_text(entry, game)]
    return dotted(*parts)


def _title(build: Build, step: Pick, level: int) -> str:
    scope = build.scope(level)
    noun = " ".join((*(each.name for each in givers(step, scope)), noun_of(step)))
    count = scope.count(step)
    if step.id == GEAR or step.cost or count < 1:
        return plural_of(noun).capitalize()
    if step.count is None:
        return f"Choose {with_article(noun)}"
    return f"Choose one {noun}" if count == 1 else f"Choose {count} {plural_of(noun)}"


def _with_count(section: Cards, build: Build, step: Pick, level: int) -> Cards:
    """Returns the section with how many more may be picked, and at what cost."""
    scope, noun = build.scope(level), noun_of(step)
    count = scope.count(step) if step.when.holds(scope) else 0
    taken = len(step.picked(build.character, level))
    if not step.cost:
        if count <= 1 or step.id == GEAR:
            return section
        return replace(section, status=f"{taken} of {count}", left=count - taken)
    free = max(count - taken, 0) if count != UNLIMITED else 0
    status = counted(free, f"free {noun}", f"free {plural_of(noun)}") if free else ""
    (budget, price), *_ = step.cost.items()
    left, advice = scope.budget_left(budget), [section.advice]
    prices = {price.number(build.scope(level, entry)) for entry in offered(build, step, level)}
    if len(prices) == 1:
        cost, here = counted(min(prices), unit_of(budget)), " at this level" * step.each_level
        some = "One is" if count == 1 else f"{count} are"
        further = f"{some} free{here}, and each further one costs {cost}."
        advice.append(further if count > 0 else f"None is free{here}: each costs {cost}.")
    if not any(each.kind == "points" and budget in each.cost for each in scope.game.build):
        status, free = status or points_status(left), free or left
    elif not free and left < min(prices, default=0):
        advice.append("To afford another, take points off a stat.")
    return replace(section, advice=" ".join(filter(None, advice)), status=status, left=free)


def points_status(left: int) -> str:
    """Returns how a budget stands, in a few words."""
    points = counted(abs(left), "point")
    return "All spent" if left == 0 else f"{points} left" if left > 0 else f"{points} too many"


def _own_answer(build: Build, step: Pick, level: int) -> Section:
    typed = "".join(step.picked(build.character, level)[:1])
    hint = "One from your rulebook, or of your own"
    field = WordsField(
        spoken(step.key), typed, lambda who, it: step.with_answer(who, level, it), hint
    )
    return FormSection(key=f"own-{step.key}", title=step.typed, fields=[field])


def _own_gear(build: Build, step: Pick) -> Section:
    def row(index: int) -> ListRow:
        gear = build.character.gear[index]

        def rename(who: Character, name: str) -> Character:
            renamed = [who.gear[index].changed(name=name)] if id_of(name) else []
            return who.changed(gear=spliced(who.gear, index, *renamed))

        note = f"× {gear.count}" if gear.count != 1 else ""
        return ListRow([WordsField("Item", gear.name, rename)], note, partial(rename, name=""))

    rows = [row(index) for index, gear in enumerate(build.character.gear) if not gear.id]
    add = partial(with_item, rulebook=build.rulebook)
    return ListSection(key="own-gear", title=step.typed, noun="thing", lines=rows, add=add)
