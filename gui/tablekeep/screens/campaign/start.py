"""A campaign is started from nothing or from a sample."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent

from tablekeep import widgets as w
from tablekeep.screens.campaign.samples import SampleOffer
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice, by_likelihood
from tablekeep_rules.documents.campaign import Campaign


class CampaignStart(w.ScrollPage):
    """This page creates a campaign, or opens a sample or one that the library already has."""

    # A campaign has been opened, or the GM has gone back to the one that was.
    finished = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._back = w.button("Cancel", lambda: self.finished.emit())
        self._name = w.TextField("Campaign name", placeholder="What the table will call it")
        self._game, self._likeliest = GameChoice(workspace), ""
        self._about = w.caption(wrap=True)
        create = w.button("Create campaign", self._create, kind="primary", icon="plus")
        fields = w.row(
            (w.labelled(self._name), 1), w.labelled(self._game), w.column(w.STRETCH, create)
        )
        self._own = w.FlowLayout(gap=Space.M, cell_width=scaled(220))
        self._existing = w.panel(w.column(w.section("Or go on with"), self._own))
        samples = SampleOffer(workspace)
        super().__init__(
            w.PageHeader("New campaign", "A party, its house rules and its encounters", self._back),
            w.Card(fields, self._about),
            self._existing,
            w.column(w.section("Or try a sample"), samples),
            margin=Space.L,
        )
        self.setFocusProxy(self._name)
        self._describe_game()
        self._game.chosen.connect(self._describe_game)
        samples.opened.connect(self.finished)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.focusWidget() in (self._name, self._game):
            self._create()
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        is_open = self._workspace.campaign is not None
        campaigns = [] if is_open else self._workspace.documents(Campaign)
        if (likeliest := by_likelihood(self._workspace)[0]) != self._likeliest:
            self._likeliest = likeliest
            self._game.show_value(likeliest)
        self._describe_game()
        self._back.setVisible(is_open)
        self._existing.setVisible(bool(campaigns))
        w.clear(self._own)
        for campaign in campaigns:
            game = self._workspace.games[campaign.system]
            about = f"{game.short}, day {campaign.day}"
            words = w.column(w.heading(campaign.name), w.caption(about), gap=0)
            emblem = w.Avatar(icon=game.look.icon, tone=game.look.tone)
            card = w.OptionCard(f"Open {campaign.name}", w.row(emblem, (words, 1)))
            card.clicked.connect(partial(self._open, campaign.id))
            self._own.addWidget(card)

    def _describe_game(self) -> None:
        self._about.setText(self._workspace.games[str(self._game.value)].about)

    def _create(self) -> None:
        name = self._name.text().strip() or "New campaign"
        campaign = Campaign.model_validate({"system": self._game.value, "name": name})
        if self._workspace.save(campaign, label=f"Create {name}"):
            self._name.clear()
            self._open(campaign.id)

    def _open(self, campaign_id: str) -> None:
        self._workspace.set_campaign(campaign_id)
        self.finished.emit()
