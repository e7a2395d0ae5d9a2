"""A built-in game's sample campaign can be added to the library and opened."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.samples import cover_of, has_sample, journal_of, sample_of


def open_sample(workspace: Workspace, system: str) -> Campaign:
    """Adds the sample unless its campaign is there already, and overwrites nothing."""
    campaign, party, encounters = sample_of(system)
    if workspace.get(Campaign, campaign.id) is None:
        parts = (campaign, *party, *encounters)
        missing = [each for each in parts if workspace.get(type(each), each.id) is None]
        journal, label = workspace.library.journal(campaign), f"Add {campaign.name}"
        pages = {path: data for path, data in journal_of(system).items() if not journal.read(path)}
        with workspace.one_undo_step(label):
            workspace.save(*missing, label=label)
            workspace.pages.change(journal, label, partial(journal.putting, pages))
    workspace.set_campaign(campaign.id)
    return campaign


class SampleOffer(QWidget):
    """This shows a card for each sample. `opened` carries the id of the campaign it opened."""

    opened = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        cards = ((self._card(game), 1) for game in workspace.games if has_sample(game.id))
        self.setLayout(w.row(*cards, gap=Space.L))

    def _card(self, game: GamePack) -> w.OptionCard:
        tone, cover = game.look.tone, cover_of(game.id)
        name, chip = w.number(cover.name), w.Chip(game.short, tone)
        w.set_typeface(name, game.look.typeface).setWordWrap(True)
        faces = [w.Avatar(name, tone=tone, side=30) for name in cover.party]
        card = w.OptionCard(
            cover.name,
            w.row(w.Avatar(icon=game.look.icon, tone=tone, side=48), w.STRETCH, chip),
            Space.S,
            name,
            w.muted(cover.pitch, wrap=True),
            w.STRETCH,
            Space.S,
            w.row(*faces, w.STRETCH, gap=Space.XS),
            w.caption("Four heroes, three evenings"),
            Space.S,
            w.row(w.body("Open this sample", tone=tone), w.STRETCH, w.Icon("right", tone)),
            margin=Space.L,
        )
        card.clicked.connect(partial(self._open, game.id))
        return card

    def _open(self, system: str) -> None:
        self.opened.emit(open_sample(self._workspace, system).id)
