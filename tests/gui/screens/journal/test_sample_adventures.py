import pytest

from support.games import SYSTEM_IDS
from tablekeep.screens.campaign.samples import open_sample
from tablekeep_rules.editing.journal.clocks import Clock
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.editing.journal.rolls import CheckSpan, check_called
from tablekeep_rules.editing.journal.tables import Rollable
from tablekeep_rules.editing.journal.treasure import TreasureBlock
from tablekeep_rules.editing.treasure_text import read_treasure
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.pages.model import Link, Picture
from tablekeep_rules.views.roll_patterns import dice_if_readable


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_link_check_table_and_treasure_works(window, workspace, system):
    party = workspace.party(open_sample(workspace, system))
    targets, kinds = workspace.pages.targets, set()
    assert len(targets.folder.pages("Evenings")) == 3
    for path in targets.folder.pages():
        assert window.go("journal", path).shown.path == path
        blocks = list(read_page(path, targets).walk())
        spans = [span for block in blocks for span in block.spans]
        kinds |= {type(block) for block in blocks}
        for link in (each for each in spans if isinstance(each, Link)):
            assert link.kind, link
            assert not link.heading or read_page(link.id, targets).section(link.heading)
        checks = [each for each in spans if isinstance(each, CheckSpan)]
        assert checks or not path.startswith("Evenings")
        for check in checks:
            creatures = (Creature.of(each, targets.rulebook) for each in party)
            assert check.needs and all(check_called(check.check, c) for c in creatures), check
        for block in blocks:
            if isinstance(block, Rollable):
                dice = dice_if_readable(block.dice)
                reached = {block.row_for(n) for n in range(dice.lowest, dice.highest + 1)}
                assert reached == set(range(len(block.rows))), block.name
            if isinstance(block, TreasureBlock):
                assert read_treasure(block.text, targets.rulebook)[0].coins
    assert kinds >= {Clock, Picture, Rollable, TreasureBlock}


def test_one_undo_takes_a_sample_away_with_its_pages(workspace):
    journal = workspace.library.journal(open_sample(workspace, "dsas"))
    workspace.undo_stack.undo()
    assert not journal.pages() and not workspace.campaign
