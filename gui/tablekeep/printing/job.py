"""Decides which pages a set of documents makes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tablekeep.printing import sheets
from tablekeep.printing.context import PrintContext
from tablekeep.printing.drawing import Drawing
from tablekeep.printing.options import Options
from tablekeep.printing.text_layout import letters_without_a_font
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import (
    Character,
    buried,
    by_player,
    formed,
    fusions_around,
    living,
)
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import safe_stem
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.problems import is_unfinished
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.embedding import packed, with_games
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.secrets import for_players
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import first_few, in_words
from tablekeep_rules.work import Work, as_part

_Made = list[Drawing] | Work[list[Drawing]]
Part = Callable[[], _Made]
_NAMED_LETTERS = 20


class Printout(NamedTuple):
    """The finished pages, with the files to attach and any warning for the user."""

    title: str
    options: Options
    pages: list[Drawing]
    # Gives the files by name. The characters in them then count as having left the library.
    attachments: Callable[[], dict[str, bytes]]
    warning: str
    # The names of the journal's pages that came in through a link.
    linked: tuple[str, ...] = ()


def characters_in(documents: Sequence[Document], context: PrintContext) -> list[Character]:
    """Returns the characters that the documents are or list in a party, each once."""
    found: list[Character] = []
    for document in documents:
        if isinstance(document, Character):
            found.append(document)
        elif isinstance(document, Campaign):
            named = {each.id for each in (*documents, *found)}
            party = living(context.members_of(document))
            if context.rulebook_for(document).game.merging:
                party = _with_fusions(party, context)
            found += [each for each in party if each.id not in named]
    return [context.as_it_stands(character) for own in by_player(found) for character in own]


def _with_fusions(party: list[Character], context: PrintContext) -> list[Character]:
    """Returns the party, and each standing fusion that one of them is inside."""
    ids = {each.id for each in party}
    fusions = (context.as_it_stands(each) for each in context.every_character() if each.fused_from)
    return party + [each for each in fusions_around(party, formed(fusions)) if each.id not in ids]


def novices_among(characters: Sequence[Character], context: PrintContext) -> list[Character]:
    """Returns those who are at level 0, in a game that has levels."""
    return [c for c in characters if not c.level and context.rulebook_for(c).game.has_levels]


def compose(
    documents: Sequence[Document], context: PrintContext, options: Options
) -> Work[Printout]:
    """Lays out the pages. For a blank sheet or a reference, documents only name the rules."""
    for document in documents:
        if obstacle := context.rulebook_for(document).game_pack.obstacle:
            raise TablekeepError(obstacle)
    job = _PrintJob(documents, context, options)
    parts, pages = list(job.parts()), list[Drawing]()
    for n, part in enumerate(parts, 1):
        made = part()
        pages += made if isinstance(made, list) else (yield from as_part(made, n - 1, len(parts)))
        yield n / len(parts)
    if not pages:
        lack = "no abilities to put on cards" if options.kind == "cards" else "nothing to print"
        raise TablekeepError(f"{job.subject()} has {lack}.")
    warning = " ".join(filter(None, (font_warning(pages), job.unfinished_warning())))
    return Printout(job.title(), options, pages, job.attachments, warning)


class _PrintJob:
    def __init__(
        self, documents: Sequence[Document], context: PrintContext, options: Options
    ) -> None:
        self.documents, self.context, self.options = documents, context, options
        personal = options.kind in ("sheets", "cards")
        characters = characters_in(documents, context) if personal else []
        self.characters = [for_players(each) for each in characters]
        self.foes = [each for each in documents if isinstance(each, Foe) and personal]

    def unfinished_warning(self) -> str:
        printed = (Sheet.of(each, self.context.rulebook_for(each)) for each in self.characters)
        names = in_words(first_few([e.who.name for e in printed if is_unfinished(e.who)], 6))
        return names and f"There is still something to choose or roll for {names}."

    def parts(self) -> Iterator[Part]:
        """Yields steps that each make some pages. Only the kinds asked for are imported."""
        options = self.options
        match options.kind:
            case "sheets":
                yield from self._sheets()
            case "cards":
                from tablekeep.printing.cards import Deck

                deck = Deck(options)
                encounters = (each for each in self.documents if isinstance(each, Encounter))
                met = [group.foe for each in encounters for group in for_players(each).groups]
                yield from self._for_each([*self.characters, *self.foes, *met], deck.add)
                yield deck.last_page
            case "blank":
                from tablekeep.printing.four_up import blank_four_up

                draw = blank_four_up if options.four_up else sheets.blank_pages
                for rulebook in self._rulebooks(self.documents):
                    yield partial(draw, rulebook, options)
            case "reference":
                yield from self._references(self.documents)
            case "graveyard":
                from tablekeep.printing.graveyard import graveyard_pages

                for each in self.documents:
                    if isinstance(each, Campaign) and (
                        dead := buried(self.context.members_of(each))
                    ):
                        rulebook = self.context.rulebook_for(each)
                        yield partial(graveyard_pages, each.shown_name, dead, rulebook, options)

    def _sheets(self) -> Iterator[Part]:
        options, context = self.options, self.context
        novices = novices_among(self.characters, context)
        four_up = novices if options.four_up and len(novices) > 1 else []
        in_full = [each for each in self.characters if each not in four_up]
        yield from self._for_each(in_full, partial(sheets.pages_in_steps, options=options))
        if four_up:
            from tablekeep.printing.four_up import FourUpPages

            quarters = FourUpPages(options)
            for own in by_player(four_up):
                # A player with several characters gets pages that need no cutting up.
                apart = [quarters.last_page] * (len(own) > 1)
                yield from (*apart, *self._for_each(own, quarters.add), *apart)
            yield quarters.last_page
        for document in self.documents:
            if isinstance(document, Encounter):
                yield partial(self._gm_pages, document, living(context.members_of(document)))
        for system in dict.fromkeys(foe.system for foe in self.foes):
            from tablekeep.printing.gm_page import Bestiary

            foes = [foe for foe in self.foes if foe.system == system]
            bestiary = Bestiary(context.rulebook_for(foes[0]), options)
            yield from self._for_each(foes, bestiary.add)
            yield bestiary.pages
        yield from self._references([each for each in self.documents if isinstance(each, Campaign)])

    def _gm_pages(self, encounter: Encounter, party: list[Character]) -> list[Drawing]:
        from tablekeep.printing.gm_page import encounter_pages

        # The foes are printed unhurt, so a running fight's wounds are left off the party too.
        members = [self._sheet(each) for own in by_player(party) for each in own]
        rulebook = self.context.rulebook_for(encounter)
        return encounter_pages(encounter, members, rulebook, self.options)

    def _references(self, documents: Sequence[Document]) -> Iterator[Part]:
        for rulebook, table in self._rulebooks(documents).items():
            from tablekeep.printing.reference import reference_pages

            yield partial(reference_pages, rulebook, table, self.options)

    def _rulebooks(self, documents: Sequence[Document]) -> dict[Rulebook, str]:
        """Returns the documents' rulebooks, each with its campaign's name if it has one."""
        found: dict[Rulebook, str] = {}
        for document in documents:
            rulebook = self.context.rulebook_for(document)
            table = document.name if isinstance(document, Campaign) else ""
            found[rulebook] = found.get(rulebook) or table
        return found

    def _sheet(self, source: Character | Foe) -> Sheet:
        return Sheet.of(source, self.context.rulebook_for(source))

    def _for_each(
        self, sources: Sequence[Character | Foe], draw: Callable[[Sheet], _Made]
    ) -> list[Part]:
        return [partial(lambda source: draw(self._sheet(source)), each) for each in sources]

    def subject(self) -> str:
        names = [each.shown_name for each in self.documents]
        if self.options.kind in ("blank", "reference"):
            names = list(dict.fromkeys(each.game.name for each in self._rulebooks(self.documents)))
        return in_words(first_few(names, 3))

    def title(self) -> str:
        kinds = {"cards": "ability cards", "blank": "blank sheet", "reference": "rules reference"}
        kinds["graveyard"] = "graveyard"
        return " – ".join(filter(None, (self.subject(), kinds.get(self.options.kind))))

    def attachments(self) -> dict[str, bytes]:
        files = {}
        company = self.context.with_henchmen(self.characters)
        sources: list[Character | Foe] = [for_players(each) for each in company]
        sources += self.foes if self.options.kind == "sheets" else []
        rulebooks = [self.context.rulebook_for(source) for source in sources]
        leaving = [
            self.context.leaving(each) if isinstance(each, Character) else each
            for each in map(packed, sources, rulebooks)
        ]
        whole = with_games(leaving, (each.game_pack for each in rulebooks))
        for n, source in enumerate(whole, 1):
            # Viewers list attachments by name, so the number keeps a party in order.
            number = f"{n:0{len(str(len(sources)))}} " if len(sources) > 1 else ""
            name = f"{number}{safe_stem(source.name or source.kind)}.json"
            files[name] = source.to_json()
        return files


def font_warning(pages: Sequence[Drawing]) -> str:
    texts = (text for page in pages for text in page.every_text())
    if not (letters := letters_without_a_font(texts)):
        return ""
    named = in_words(first_few([f"{each} (U+{ord(each):04X})" for each in letters], _NAMED_LETTERS))
    return f"No installed font has {named}. Install one that does, and print again."
