"""Real libraries between which a character's file travels."""

from support.cast import BRANN
from support.import_samples import unpack
from tablekeep_rules.documents.character import Character
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.exchange.sending import exported
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.rulebook_cache import RulebookCache


class Table:
    """One person's library, with at most one character in it, who has Brann's id."""

    def __init__(self, folder, character=None):
        self.library = Library(folder)
        self.rules = RulebookCache(self.library).for_member
        if character:
            self.library.save(character)

    @property
    def own(self):
        return self.library.get(Character, BRANN.id)

    def change(self, **changes):
        self.library.save(self.own.changed(**changes))

    def export(self):
        return exported(self.own, self.library, self.rules(self.own)).to_json().decode()

    def compare(self, text):
        plan = ImportPlan([unpack(Pasted(text))], self.library)
        return plan.merge_of(("character", BRANN.id), self.rules)

    def take(self, text):
        if merge := self.compare(text):
            self.library.save(*merge.to_save(merge.usually_left_out))
            merge.remember()
        else:
            plan = ImportPlan([unpack(Pasted(text))], self.library)
            self.library.save(*(items := plan.to_save("skip").items))
            plan.remember(items)
        return merge
