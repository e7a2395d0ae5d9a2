"""Mangled packs: the loader never raises, and whatever it lets through can be played."""

from copy import deepcopy
from random import Random

import pytest

from support import chaos
from support.games import SYSTEM_IDS, standard_rulebook
from support.packs import REAVER, mistakes_in, pack_file, rulebook_with
from support.setups import simulate
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.editing.homebrew.entry_preview import tried
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.packs.fields import fields_of
from tablekeep_rules.packs.formulas import names_in
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.packs.writing import entry_text
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.views.sheet import Sheet

SEEDS = range(150 if chaos.THOROUGH else 2)
FORMULAS = ("add", "set", "at_least", "override", "multiply", "when", "amount", "power", "dice")
FORMULAS += ("duration", "by", "limit", "most", "needs", "damage", "bonus", "own_die", "to_hit")
ODD = (0, -1, 1_000_000, -1_000_000, 0.5, "", [], {}, True, "-d6", "0d6", "1/0", "4d6kh3", "{")


def _places(value):
    if isinstance(value, dict | list):
        for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
            yield value, key, inner
            yield from _places(inner)


def mangled_pack(system, random):
    """Built-in entries with parts of others grafted on, each replacing its original."""
    rulebook = standard_rulebook(system)
    names = list(names_in(rulebook.game))
    every = [fields_of(entry) for entry in rulebook.entries.values()]
    spares = {"target": list(rulebook.game.values)}
    for holder, key, inner in _places(every):
        spares.setdefault(key, []).extend([deepcopy(inner)] * isinstance(holder, dict))
    text = ""
    for fields in random.sample(every, 60):
        kind = fields.pop("kind")
        for _ in range(random.randint(1, 3)):
            holder, key, inner = random.choice(list(_places(fields)))
            if key in ("id", "name") or random.random() < 0.1:
                fields["rules"] = [*deepcopy(random.choice(spares["rules"]))]
            elif random.random() < 0.2 or isinstance(key, int):
                holder[key] = deepcopy(random.choice(ODD)) if isinstance(key, str) else inner
            elif key in FORMULAS:
                holder[key] = (
                    f"{random.choice(names)} {random.choice('+-*')} {random.choice(names)}"
                )
            else:
                holder[key] = deepcopy(random.choice(spares[key]))
        if kind == "basics":
            # Random play needs everyone to keep an attack and a check.
            fields["id"] += "-too"
        text += entry_text(kind, fields)
    return pack_file(text, game=system)


@pytest.mark.parametrize("system", SYSTEM_IDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_passes_the_check_can_be_played(system, seed):
    random = Random(seed)
    rulebook = rulebook_with(mangled_pack(system, random))
    accepted = [entry for entry in rulebook.entries.values() if entry.pack]
    assert accepted
    for entry in random.sample(accepted, 8):
        tried(entry, random.choice(sample_of(system).party), rulebook)
    _, party, encounters = sample_of(system)
    simulate(Setup(encounters[0], tuple(party), rulebook), 1)
    fight = Fight(rulebook)
    for _ in range(60):
        try:
            fight = chaos.played(fight, chaos.any_command(fight, random), random).after
        except TablekeepError as refusal:
            assert "character" not in str(refusal), "a formula failed in play"
    for who in fight:
        sheet = Sheet(fight, who)
        assert sheet.values and sheet.pools
        _ = sheet.abilities, sheet.attacks, sheet.checks, sheet.effects, sheet.problems
        packed(who.profile.source, rulebook).to_json()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_garbled_file_is_read_without_raising_and_without_losing_a_letter(seed):
    random = Random(seed)
    scraps = (
        b'"""',
        b"'''",
        b"[[",
        b"]]",
        b"\n[[class]]\n",
        b"\n",
        b"#",
        b"\\",
        b"\xff",
        b"{",
        b"\r",
    )
    for _ in range(60):
        data = bytearray(pack_file(REAVER).data)
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(data))
            data[at : at + random.randrange(6)] = random.choice(scraps)
        file = PackFile("garbled", bytes(data))
        pack = Pack(file)
        assert (
            pack.head + "".join(entry_source.text for entry_source in pack.entry_sources)
            == pack.text
        )
        assert all(str(mistake).startswith("garbled.toml") for mistake in mistakes_in(file))
