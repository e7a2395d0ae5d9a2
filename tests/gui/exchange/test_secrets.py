"""Nothing that is made for the players holds the GM's notes or a hidden foe."""

import pytest
from PySide6.QtGui import QGuiApplication

from support.cast import BRANN, CAPTAIN, GNOLL
from support.paper import opened, text_of
from tablekeep.cli import main
from tablekeep_rules.character.state import Effect, PlayState
from tablekeep_rules.combat import commands
from tablekeep_rules.combat.saved import SavedFight
from tablekeep_rules.files.archive import export_archive
from tablekeep_rules.prep.campaign import Campaign, Encounter, Group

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
    joining = [commands.Add(LURKER, hidden=True), commands.Add(BRANN.changed(state=marked))]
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
