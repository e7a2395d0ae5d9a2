"""Every field of a fillable sheet is read back into its own place."""

import re
from random import Random

import pytest
from pypdf import PdfWriter

from support.cast import BRANN, ONYX, VEX, character
from support.import_samples import unpack
from support.paper import colours_on, composed
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.character import Character, Gear, Henchman
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.exchange.filled_forms import FilledForm, filled_in
from tablekeep_rules.exchange.form_boxes import Box
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.library.library import Library
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.sheet import Sheet

GAMES = ("dsas", "deeds", "steven-universe")
# These take one of a few answers, or depend on another field.
APART = ("choice", "aside", "check", "mode")
WORDS = {"wage": "2 a day", "morale": "+3", "to_hit": "+9", "damage": "3d6", "count": "x4"}


def fields_of(own, **options):
    blanks = [each for page in composed(own, **options).pages for each in page.every_blank()]
    return {each.key: each for each in reversed(blanks)}


def box(field, typed):
    topic, _, about = field.key.partition(":")
    printed = "ticked" * field.value if isinstance(field.value, bool) else field.value
    return Box(topic, about, field.label, printed, typed)


def typed_into(own, typed):
    fields = fields_of(own)
    boxes = [box(fields[key], text) for key, text in typed.items()]
    return filled_in(own, FilledForm(own.system, own.id, boxes), BUILT_IN.rulebook(own.system))


def another(field, own):
    """Returns something else for a field to hold, in the notation in which it was printed."""
    topic, last = field.key.split(":")[0], field.key.split(":")[-1]
    if isinstance(field.value, bool):
        return "" if field.value else "ticked"
    if topic in WORDS or last in WORDS:
        return WORDS.get(topic) or WORDS[last]
    if re.search(r"\d", field.value):
        step = -1 if topic in ("pool", "left") and field.value != "0" else 1
        return re.sub(r"\d+(?=\D*$)", lambda n: str(int(n[0]) + step), field.value)
    if topic == "value":
        names = BUILT_IN[own.system].game.values[last].names
        return next(each for each in names if each != field.value)
    return "2" if topic in ("pool", "money", "xp", "tally") else "Zither"


@pytest.mark.parametrize("level", [1, 6])
@pytest.mark.parametrize("system", GAMES)
def test_every_field_changes_its_own_part_and_reads_as_it_was_typed(qapp, system, level):
    rulebook = BUILT_IN.rulebook(system)
    own = random_character(rulebook, level, Random(level))
    extra = {"gear": (*own.gear, Gear(name="Rope")), "henchmen": (Henchman(name="Pip"),)}
    own = own.changed(money={rulebook.game.coins[0]: -170}, **extra)
    for key, field in fields_of(own).items():
        topic, *rest = key.split(":")
        if topic in APART or (topic in ("gear", "attack", "hire") and int(rest[0]) > 9):
            continue
        boxes = [box(field, typed := another(field, own))]
        if topic in ("gear", "attack", "hire") and rest[1] != "name":
            boxes.append(Box(topic, f"{rest[0]}:name", "", "", "Zither"))
        after, doubts = filled_in(own, FilledForm(system, own.id, boxes), rulebook)
        assert (key, doubts, after != own) == (key, [], True)
        assert (after.notes != own.notes) == (topic == "notes"), key
        if field.value and topic in ("value", "pool", "money", "left", "carried", "xp", "morale"):
            again = [e.value for e in fields_of(after).values() if e.label == field.label]
            assert typed in again, key


@pytest.mark.parametrize("four_up", [False, True])
@pytest.mark.parametrize("system", GAMES)
def test_a_blank_sheet_has_no_field_without_a_place(qapp, system, four_up):
    rulebook, own = BUILT_IN.rulebook(system), character(system, "")
    fields = fields_of(own, kind="blank", four_up=four_up)
    for field in fields.values():
        _, doubts = filled_in(own, FilledForm(system, own.id, [box(field, "1")]), rulebook)
        assert "no other place" not in "".join(doubts), field.key
    assert ("choice:deity" in fields) == (system == "deeds")


def test_a_spell_is_lost_and_regained(qapp):
    (key,) = (each for each in fields_of(VEX) if each.startswith("tick:"))
    lost, _ = typed_into(VEX, {key: "ticked"})
    assert [each.key for each in lost.state.effects] == [("spell-lost", "Ember Lash")]
    assert fields_of(lost)[key].value is True
    assert typed_into(lost, {key: ""})[0].state.effects == ()


def test_a_tick_makes_another_school_the_active_one(qapp):
    rulebook = BUILT_IN.rulebook("dsas")
    built = (random_character(rulebook, 10, Random(seed)) for seed in range(40))
    sheets = (Sheet.of(each, rulebook) for each in built)
    sheet = next(each for each in sheets if len(each.who.profile.modes.get("school", ())) > 1)
    first, second, *_ = sheet.who.profile.modes["school"]
    after, doubts = typed_into(sheet.source, {f"mode:{first}": "", f"mode:{second}": "ticked"})
    assert (after.state.modes, doubts) == ((second,), [])


def test_a_modifier_that_agrees_with_its_score_is_not_remarked_on(qapp):
    assert typed_into(VEX, {"value:strength": "18", "aside:strength": "+3"})[1] == []
    assert (
        "which give +3" in typed_into(VEX, {"value:strength": "18", "aside:strength": "+5"})[1][0]
    )


def test_a_gem_poofs_at_0_hp_and_re_forms_when_healed(qapp):
    poofed, _ = typed_into(ONYX, {"pool:hp": "0"})
    assert Sheet.of(poofed, BUILT_IN.rulebook(ONYX.system)).who.down
    healed, _ = typed_into(poofed, {"pool:hp": "5 HP"})
    who = Sheet.of(healed, BUILT_IN.rulebook(ONYX.system)).who
    assert (who.hp, who.down, healed.state.effects) == (5, False, ())


@pytest.mark.parametrize(
    ("own", "coin", "typed", "money"),
    [
        (BRANN, "copper", "7 cp", {"copper": 7}),
        (BRANN.changed(money={"gold": 5}), "gold", "+3 gp, 5 sp", {"gold": 8, "silver": 5}),
        (BRANN.changed(money={"gold": 5}), "silver", "-3", {"gold": 4, "silver": 7}),
        (ONYX, "dollars", "$12.00", {"dollars": 12}),
    ],
)
def test_money_is_read_as_people_write_it(qapp, own, coin, typed, money):
    after, doubts = typed_into(own, {f"money:{coin}": typed})
    assert (after.money, doubts) == (money, [])


def test_a_pdf_carries_henchmen_and_each_character_has_its_own_remarks(printed, pdf_file):
    pip = BRANN.changed(id="pip", name="Pip")
    Library().save(pip)
    master = BRANN.changed(henchmen=(Henchman(name="Pip", sheet="pip"),))
    writer = PdfWriter(clone_from=printed(master, VEX, fillable=True))
    writer.update_page_form_field_values(None, {f"dsas|{BRANN.id}|money:gold": "lots"})
    writer.write(pdf_file)
    file = unpack(pdf_file)
    assert {each.name for each in file.items if isinstance(each, Character)} == {
        "Brann",
        "Vex",
        "Pip",
    }
    plan = ImportPlan([file], Library())
    assert (len(plan.remarks_on(BRANN.id)), plan.remarks_on(VEX.id)) == (1, [])


def test_a_character_of_two_colours_is_printed_in_both(printed):
    def colours(*own):
        return colours_on(printed(ONYX.changed(colours=own), colour=True).pages[0])

    red, blue = "#aa0000", "#0000aa"
    assert colours(red, blue) & (colours(blue) - colours(red))


def test_a_save_that_is_typed_while_groggy_reads_as_typed():
    groggy = VEX.changed(state=PlayState(effects=(Effect("groggy"),)))
    read, _ = typed_into(groggy, {"value:will": "+1"})
    assert Sheet.of(read, BUILT_IN.rulebook("deeds")).values["will"].text == "+1"
