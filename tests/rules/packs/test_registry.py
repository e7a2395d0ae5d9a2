import pickle

from support.archives import export_archive, read_archive
from support.own_game import LANTERN, MOTH, ODA, TOUGHER, UNREADABLE
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.merging import keeping_both
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.registry import Games

OIL = PackFile("oil", b'name = "Oil"\ngame = "lantern"\n\n[[ability]]\nname = "Trim the Wick"\n')
WATCH = Campaign(system="lantern", id="watch", party=("oda",), packs=("oil",))
SWARM = Encounter(system="lantern", id="swarm", campaign="watch", groups=(Group(foe=MOTH),))


def test_listing_games_loads_none(monkeypatch):
    monkeypatch.setattr("tablekeep_rules.packs.game_pack.GamePack._loaded", None)
    games = Games([LANTERN])
    assert [game.short for game in games] == ["dSAS", "Mighty Deeds", "Steven Universe", "Lantern"]
    assert len({game.look.tone for game in games if game.is_built_in}) == 3
    assert games.named("lantern watch") == "lantern"


def test_a_file_cannot_take_the_place_of_a_built_in_game():
    assert Games([GameFile("dsas", LANTERN.data)])["dsas"].name == "dSAS"


def test_a_missing_or_unreadable_game_says_why():
    assert "“lantern” is not in your library" in Games()["lantern"].obstacle
    assert "line 9" in Games([UNREADABLE])["lantern"].obstacle
    assert "is empty" in Games([GameFile("lantern", b"")])["lantern"].obstacle
    assert not Games([LANTERN])["lantern"].obstacle


def test_a_rulebook_lasts_until_its_game_changes_and_takes_its_homebrew():
    library = Library()
    library.save(LANTERN, OIL)
    rulebooks = RulebookCache(library)
    first = rulebooks.for_document(ODA)
    assert first is rulebooks.for_document(ODA)
    assert first.name_of("trim-the-wick") == "Trim the Wick"
    library.save(TOUGHER)
    assert rulebooks.for_document(ODA).entries["keeper"] != first.entries["keeper"]


def test_a_worker_process_is_sent_the_game():
    sent = pickle.dumps(Games([LANTERN]).rulebook("lantern"))
    assert pickle.loads(sent).game_pack.file == LANTERN


def test_the_older_of_two_files_is_a_copy_and_no_second_game(library_folder):
    (library_folder / "games").mkdir(parents=True)
    (library_folder / "games" / "lantern.toml").write_bytes(LANTERN.to_toml(saved_at=1))
    (library_folder / "games" / "lantern (conflict).toml").write_bytes(TOUGHER.to_toml(saved_at=2))
    library = Library()
    games = RulebookCache(library).games
    assert [game.file for game in games if game.file] == [TOUGHER]
    library.delete(TOUGHER)
    assert Library().documents(GameFile) == [LANTERN]


def test_a_campaign_s_archive_has_its_game_and_arrives_whole_beside_another_version(tmp_path):
    theirs, mine = Library(tmp_path / "theirs"), Library(tmp_path / "mine")
    theirs.save(LANTERN, OIL, ODA, WATCH, SWARM, GameFile("unrelated", LANTERN.data))
    mine.save(TOUGHER)
    export_archive(theirs, tmp_path / "watch.zip", WATCH)
    archive = read_archive(tmp_path / "watch.zip")
    assert [each for each in archive.items if each.kind == "game"] == [LANTERN]

    mine.save(*keeping_both(archive, mine).items)
    assert mine.get(GameFile, "lantern") == TOUGHER
    assert b"add = 7" in mine.get(GameFile, "lantern-restored").data
    swarm, pack = mine.get(Encounter, "swarm"), Pack(mine.get(PackFile, "oil"))
    moved = (mine.find("character", "oda"), swarm, swarm.groups[0].foe, pack)
    assert {each.system for each in moved} == {"lantern-restored"}
