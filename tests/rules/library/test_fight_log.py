from support.archives import export_archive, read_archive
from support.disk import killed_after, refusing_disk, restore_archive
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.library.fight_log import log_path
from tablekeep_rules.library.library import Library


def play(library, whole_log, new="", **fields):
    """The fight's name spells out its log, a letter an entry."""
    fight = SavedFight(id="0123456789ab", system="dsas", name=whole_log, log_length=len(whole_log))
    library.save(fight.changed(**fields), logs={fight.id: list(new)})


def state_and_log(library):
    (fight,) = library.documents(SavedFight)
    return fight.name, "".join(library.read_log(fight))


def test_undo_shortens_the_log_and_a_new_action_replaces_its_end(library, restart):
    for whole_log, new in [("a", "a"), ("abc", "bc"), ("a", ""), ("abc", "bc"), ("a", "")]:
        play(library, whole_log, new)
        assert state_and_log(restart()) == (whole_log, whole_log)
    play(library, "aж", "ж")
    assert state_and_log(restart()) == ("aж", "aж")


def test_an_action_only_adds_to_the_log_file(library):
    play(library, "a", "a")
    path = library.folder / log_path("0123456789ab")
    file_number = path.stat().st_ino
    play(library, "ab", "b")
    entries = [line for line in path.read_bytes().splitlines() if b"fight" not in line]
    assert (path.stat().st_ino, entries) == (file_number, [b'[0, "a"]', b'[1, "b"]'])


def test_a_line_cut_off_by_a_crash_spoils_nothing(library, restart):
    play(library, "a", "a")
    with (library.folder / log_path("0123456789ab")).open("ab") as file:
        file.write(b'[1, "x"]\n[2, "\xd0')
    library = restart()
    assert state_and_log(library) == ("a", "a")
    play(library, "ab", "b")
    assert state_and_log(restart()) == ("ab", "ab")


def test_a_crash_at_any_point_leaves_a_log_that_matches_its_fight(tmp_path):
    # An action, an undo, another action, and then a late reaction that rewrites it.
    moves = [("abc", "c"), ("a", ""), ("ax", "x"), ("ayz", "yz")]
    reached = set()
    for steps in range(20):
        library, finished = Library(tmp_path / str(steps)), ["ab"]
        play(library, "ab", "ab")
        with killed_after(steps):
            for whole_log, new in moves:
                finished.append(whole_log)
                play(library, whole_log, new)
        state, log = state_and_log(Library(library.folder))
        assert state == log
        assert state in finished[-2:]
        reached.add(state)
    assert reached == {"ab", "abc", "a", "ax", "ayz"}


def test_a_fight_goes_on_while_the_disk_is_full(library, restart):
    play(library, "ab", "ab")
    with refusing_disk():
        for whole_log, new in [("abc", "c"), ("a", ""), ("ax", "x"), ("axy", "y")]:
            play(library, whole_log, new)
    assert state_and_log(library) == ("axy", "axy")
    assert state_and_log(restart()) == ("ab", "ab")
    library.flush()
    assert state_and_log(restart()) == ("axy", "axy")


def test_a_restored_fight_has_its_log_and_its_own_campaign_and_party(library, rex, tmp_path):
    road = Campaign(system="dsas", party=(rex.id,))
    library.save(road)
    play(library, "ab", "ab", campaign=road.id, acting=rex.id)
    export_archive(library, tmp_path / "road.zip", road)
    play(library, "abc", "c", campaign=road.id)
    restore_archive(read_archive(tmp_path / "road.zip"), library)
    copy, ours = library.documents(SavedFight)
    assert (library.read_log(copy), library.read_log(ours)) == (list("ab"), list("abc"))
    assert library.get(Campaign, copy.campaign).party == (copy.acting,) != (rex.id,)
