"""Nothing that is made for the players holds the GM's notes or a hidden foe."""

import pytest
from PySide6.QtGui import QGuiApplication

from support.archives import export_archive
from support.cast import BRANN, CAPTAIN, GNOLL, character
from support.paper import opened, text_of
from support.small_games import small_rulebook
from support.tracker import Gm
from tablekeep.cli import main
from tablekeep.workspace import saving_as
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import FoeAttack
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.views.secrets import FightLog, for_players

LURKER = CAPTAIN.changed(name="Secret lurker")
CAMPAIGN = Campaign(system="dsas", name="Fens", party=(BRANN.id,), notes="Secret plot")
ENCOUNTER = Encounter(
    system="dsas",
    name="Ambush",
    campaign=CAMPAIGN.id,
    notes="Secret plan",
    groups=(Group(foe=GNOLL), Group(foe=LURKER, hidden=True)),
)


@pytest.fixture(autouse=True)
def _secrets(workspace):
    workspace.save(BRANN.changed(gm_notes="Secret spy"), CAMPAIGN, ENCOUNTER)
    workspace.set_campaign(CAMPAIGN.id)


def markdown_of(window, screen, target):
    window.go(screen, target)
    window.run("copy-markdown")
    return QGuiApplication.clipboard().text()


def test_an_encounters_markdown_has_only_the_foes_in_sight(window):
    text = markdown_of(window, "encounters", ENCOUNTER.id)
    assert "Gnoll" in text
    assert "Secret" not in text


def test_a_characters_markdown_does_not_name_the_hidden_foe_behind_an_effect(window, workspace):
    blank = SavedFight(system="dsas", campaign=CAMPAIGN.id)
    running = workspace.fights.start(blank, [commands.Add(LURKER, hidden=True)])
    (lurker,) = running.fight
    marked = PlayState(effects=(Effect(label="Stalked", source=lurker.id, mark=lurker.id),))
    workspace.delete(running.file)
    workspace.save(stalked := BRANN.changed(state=marked))
    joining = [commands.Add(LURKER, hidden=True), commands.Add(stalked)]
    workspace.fights.start(blank, joining)
    text = markdown_of(window, "characters", BRANN.id)
    assert "Stalked" in text
    assert "secret" not in text.lower()


@pytest.mark.parametrize("options", [[], ["--cards"], ["--fillable"]])
def test_a_partys_pdf_and_its_attachments(workspace, tmp_path, options):
    files = [str(workspace.library.path_of(CAMPAIGN)), "-o", str(tmp_path / "party.pdf")]
    assert main(["pdf", *files, *options]) == 0
    pdf = opened(tmp_path / "party.pdf")
    (attached,) = pdf.attachments.values()
    for text in (text_of(*pdf.pages), attached[0].decode()):
        assert "Brann" in text
        assert "Secret" not in text + repr(pdf.get_fields())


@pytest.mark.parametrize("options", [[], ["--json"], ["--markdown"]])
def test_show_prints_no_notes_of_the_gms(workspace, tmp_path, capsys, options):
    workspace.save(ENCOUNTER.changed(groups=ENCOUNTER.groups[:1]))
    export_archive(workspace.library, tmp_path / "all.zip")
    assert main(["show", str(tmp_path / "all.zip"), *options]) == 0
    text = capsys.readouterr().out
    assert "Brann" in text
    assert "Secret" not in text


SCHEMER = GNOLL.changed(notes="Secret weakness")
LATECOMER = CAPTAIN.changed(id="latecomer", name="Secret reinforcement")
STAGED = ENCOUNTER.changed(
    rewards="Secret hoard",
    groups=(Group(foe=SCHEMER, count=3), ENCOUNTER.groups[1], Group(foe=LATECOMER, arrives=2)),
)


def test_window_and_terminal_give_the_same_markdown_with_no_secret(window, workspace, capsys):
    workspace.save(STAGED)
    assert main(["show", str(workspace.library.path_of(STAGED)), "--markdown"]) == 0
    text = capsys.readouterr().out
    assert text == markdown_of(window, "encounters", STAGED.id)
    assert "# Gnoll" in text and "× 3" in text
    assert "Secret" not in text


def test_a_foes_markdown_has_no_notes(window, workspace):
    workspace.save(SCHEMER)
    text = markdown_of(window, "foes", SCHEMER.id)
    assert "Gnoll" in text
    assert "Secret" not in text


def test_an_encounter_with_no_one_in_sight_copies_nothing(window, workspace):
    workspace.save(STAGED.changed(groups=STAGED.groups[1:]))
    QGuiApplication.clipboard().setText("As it was")
    assert markdown_of(window, "encounters", STAGED.id) == "As it was"
    assert main(["show", str(workspace.library.path_of(STAGED)), "--markdown"]) == 1


def test_the_gms_own_page_stays_whole(workspace, tmp_path):
    workspace.save(STAGED)
    out = tmp_path / "page.pdf"
    assert main(["pdf", str(workspace.library.path_of(STAGED)), "-o", str(out)]) == 0
    text = text_of(*opened(out).pages)
    for secret in ("weakness", "lurker", "reinforcement", "hoard", "plan"):
        assert f"Secret {secret}" in text


def test_a_kind_with_no_rule_is_refused():
    with pytest.raises(TypeError, match="SavedFight"):
        for_players(SavedFight(system="dsas"))


@pytest.fixture
def stalked(window, workspace):
    """A hidden foe has struck Brann with a secret weapon, and Gnoll A of three is hidden too."""
    lurker = LURKER.changed(attacks=(FoeAttack(name="Secret fang", damage="9", note="Venom"),))
    running = workspace.fights.start(SavedFight(system="dsas"), [commands.Add(BRANN)])
    for command in (
        commands.Add(lurker, hidden=True),
        commands.Add(GNOLL, 3),
        commands.Add(LATECOMER, arrives=5),
        commands.Edit("foe-2", hidden=True),
        commands.Begin(),
        commands.Hurt(("foe-4",), 1, ignore_armor=True),
        commands.SetHp("foe-4", 5),
    ):
        running.commit(Draft(running.fight, command).rolled(lambda: 0.5))
    window.go("fight", running.id)
    gm = Gm(window)
    gm.select("Secret lurker")
    gm.keys("a")
    gm.page.actions_panel.aim_at([BRANN.id])
    gm.page.draft_panel.advance()
    assert "Secret fang" in gm.log
    return gm


def copied_log(gm):
    gm.press("Copy the log for the players")
    return QGuiApplication.clipboard().text()


def test_the_copied_log_has_no_unseen_foe_and_no_foes_hp(stalked):
    text = copied_log(stalked)
    assert f"Brann has {stalked.hp('Brann')} of 19 HP." in text
    assert "Gnoll B takes 1" in text
    for secret in ("Secret", "Venom", "Gnoll C", "of 8 HP", "to 5 HP"):
        assert secret not in text


def test_a_foe_that_left_unseen_stays_out_of_the_log_after_a_restart(stalked, window, open_window):
    stalked.select("Secret lurker")
    stalked.keys("x")
    assert "Secret lurker leaves." in stalked.log
    window.close()
    assert "Secret" not in copied_log(Gm(open_window()))


def test_the_whole_log_can_still_be_exported(stalked, monkeypatch, tmp_path):
    monkeypatch.setattr(saving_as, "file_to_save", lambda *_: tmp_path / "log.txt")
    menu = stalked.control("Export the log").menu()
    menu.aboutToShow.emit()
    for action, whole in zip(menu.actions(), (False, True), strict=True):
        action.trigger()
        assert ("Secret fang" in (tmp_path / "log.txt").read_text("utf-8")) == whole


def test_the_copied_log_does_not_count_the_unseen(stalked):
    stalked.select("Secret lurker", "Gnoll A", "Gnoll B", "Gnoll C")
    stalked.harm("Gnoll B", "3!")
    stalked.keys("h")
    assert "Hide 4 combatants" in stalked.log
    assert "combatants" not in copied_log(stalked)


def test_the_copied_log_tells_of_unseen_harm_and_has_no_title_or_foes_numbers(stalked):
    running = stalked.page.running
    running.rename("Secret lurker’s ambush")
    for command in (commands.Hurt(("foe-4",), 5), commands.AdjustPool("foe-4", "ap", -1)):
        running.commit(Draft(running.fight, command))
    assert "Gnoll C takes 5 − AC 2 = 3 damage" in stalked.log
    text = copied_log(stalked)
    assert f"Something unseen deals {19 - stalked.hp('Brann')} damage to Brann." in text
    assert "Gnoll B takes 3 damage" in text
    for secret in ("Secret", "AC", ", now", "stays at"):
        assert secret not in text


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Gnoll uses Lunge for 1 AP (3 left).", "Gnoll uses Lunge for 1 AP."),
        ("Brann uses Lunge for 1 AP (3 left).", None),
        ("Brann attacks Gnoll: 15 against AC 12, a hit.", "Brann attacks Gnoll: 15, a hit."),
        ("Brann hits Gnoll: 8 (1d8) − AC 2 = 6 damage.", "Brann hits Gnoll: 6 damage."),
        ("Gnoll hits Brann: 8 (1d8) − AC 2 = 6 damage.", "Gnoll hits Brann: 6 damage."),
    ],
)
def test_only_the_partys_armour_and_points_are_told(workspace, line, shown):
    joining = [commands.Add(BRANN), commands.Add(GNOLL), commands.Begin()]
    running = workspace.fights.start(SavedFight(system="dsas"), joining[:2])
    running.commit(Draft(running.fight, joining[2]).rolled(lambda: 0.5))
    (entry,) = for_players(FightLog(running.fight, [LogEntry(1, "Step", (line,))])).entries
    assert entry.lines == (shown or line,)


def test_the_players_log_of_a_game_without_armour_is_told_as_it_is():
    tamsin = character("my-plain", "Tamsin")
    fight = Draft(Fight(small_rulebook("plain")), commands.Add(tamsin)).after
    entries = [LogEntry(1, "Step", ("Tamsin takes 3 damage.",))]
    assert for_players(FightLog(fight, entries)).entries == entries
