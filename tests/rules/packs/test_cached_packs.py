"""What comes from the cache is exactly what reading the text would give."""

from dataclasses import astuple
from unittest.mock import patch

import pytest

from tablekeep_rules import cache
from tablekeep_rules.dice.formula import FormulaScope, formula
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.cached_content import cached_content
from tablekeep_rules.packs.catalogue import Catalogue, definitions_of
from tablekeep_rules.packs.fields import fields_of, parts_of, read_entry
from tablekeep_rules.packs.game_pack import GamePack, built_in_ids
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.registry import BUILT_IN


@pytest.fixture(autouse=True)
def cached(tmp_path):
    with cache.kept_in(tmp_path / "cache"):
        yield


def described(game):
    content = (game.game, game.entries, game.look)
    given = [each.model_fields_set for _, each in parts_of(content) if isinstance(each, Content)]
    return repr(content), given


@pytest.mark.parametrize("game_id", built_in_ids())
def test_a_built_in_game_comes_back_the_same_without_being_parsed(game_id):
    read = described(GamePack(game_id))
    with (
        patch("tomli.loads", side_effect=AssertionError),
        patch("tablekeep_rules.packs.game_pack.read_game", side_effect=AssertionError),
    ):
        assert described(GamePack(game_id)) == read


def test_a_cached_formula_works_like_one_that_was_just_read():
    for _ in ("to fill the cache", "to use it"):
        kept = cached_content("sums", "", lambda: (formula("2 + 3"), formula("max(level, 1)")))
    assert kept[0] is not formula("2 + 3")
    assert (kept[0].evaluate(FormulaScope()), kept[1].uses) == (5, {"max", "level"})


def test_nothing_is_recalled_for_another_text_or_another_program():
    cache.keep("name", b"text", [1])
    assert (cache.recall("name", b"text"), cache.recall("name", b"test")) == ([1], None)
    with patch("tablekeep_rules.cache._program", return_value=b"upgraded"):
        assert cache.recall("name", b"text") is None


def test_a_cache_never_makes_the_folder_above_it(tmp_path):
    with cache.kept_in(tmp_path / "unplugged" / "cache"):
        cache.keep("name", b"", 1)
    assert not (tmp_path / "unplugged").exists()


def long_pack(last="Last"):
    knacks = (f'[[ability]]\nname = "Knäck {n}"\ntext = "{"Words. " * 20}"\n' for n in range(200))
    odd = '[[ability]]\nname = "Slip\n[[ability]]\nname = "Knäck 1"\ntext = """\n[[item]]\n"""\n'
    end = f'[[ability]]\nname = "{last}"\ntags = ["rare"]\noffered_by = ["sentry"]\n'
    return PackFile("long", "".join(('game = "dsas"\n', *knacks, odd, end)).encode())


def test_a_long_pack_comes_back_the_same_without_being_split():
    first = Pack(long_pack())
    with patch("tablekeep_rules.packs.source.split", side_effect=AssertionError):
        again = Pack(long_pack())

    def rows(pack):
        return [(*row[:-2], *map(list, row[-2:])) for row in map(astuple, pack.entry_sources)]

    assert rows(again) == rows(first)
    game = BUILT_IN["dsas"]
    entries = Catalogue(game.game, game.entries, definitions_of([again]))
    assert [each.name for each in entries.candidates(["rare"])] == ["Last"]
    assert entries.offered_to("sentry") == ["last"]


@pytest.mark.parametrize("game_id", built_in_ids())
def test_homebrew_comes_back_the_same_without_being_validated(game_id):
    game = BUILT_IN[game_id]
    for entry in list(game.entries.values())[::7]:
        fields = fields_of(entry) | {"pack": "Mine"}
        with patch.dict("tablekeep_rules.packs.cached_content._early", clear=True):
            first = read_entry(entry.kind, fields, game.game)
            with patch("tablekeep_rules.packs.fields._adapter", side_effect=AssertionError):
                again = read_entry(entry.kind, fields, game.game)
        assert (repr(again), again.model_fields_set) == (repr(first), first.model_fields_set)


def test_edited_homebrew_is_read_anew_at_the_next_start():
    for name in ("Knack", "Knock"):
        with patch.dict("tablekeep_rules.packs.cached_content._early", clear=True):
            assert read_entry("ability", {"id": "k", "name": name, "pack": "Mine"}).name == name


def test_an_edit_of_the_same_length_is_noticed():
    Pack(long_pack())
    assert Pack(long_pack("Lost")).entry_sources[-1].name == "Lost"
