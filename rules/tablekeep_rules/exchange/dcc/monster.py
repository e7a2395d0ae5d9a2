"""The grammar of each field of a DCC stat block, and the foe that follows from them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain, groupby, pairwise

from tablekeep_rules import limits
from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.foe import HIT_DICE, Foe, FoeAttack
from tablekeep_rules.engine.creature.hit_words import effect_steps
from tablekeep_rules.engine.creature.written_defences import how_it_is_played
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc.attack_text import ON_FAILING, read_attacks, with_specials
from tablekeep_rules.exchange.dcc.labels import takes_stat_blocks
from tablekeep_rules.exchange.dcc.monster_crits import immunities_in, kind_of_monster
from tablekeep_rules.exchange.dcc.prose_saves import with_prose_saves
from tablekeep_rules.exchange.dcc.tokens import Token, first, mark, tokenize, written
from tablekeep_rules.exchange.foe_builder import LONGEST_FIELD, FoeBuilder, average_hp, whole
from tablekeep_rules.exchange.text import DICE, plain, quoted
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.rulebook import standard_of

SAVES = {"fort": "fortitude", "ref": "reflex", "wil": "will"}
_TABLE = re.compile(r"I{1,3}|IV|V|M|U|G|DN|DR", re.I)
_ALIGNMENTS = {"l": "lawful", "n": "neutral", "c": "chaotic"}
_ON_FOOT = {"walk", "walking", "land", "run", "ground", "on", "foot"}
_USUAL_HIT_DIE = "d8"
_IN_WORDS = ("special", "varies", "variable", "see")
# The fields whose grammar also reads a spreadsheet's cell.
_CELLS = ("hit_dice", "saves", "movement", "alignment", "special")


class MonsterBuilder(FoeBuilder):
    """Each grammar marks the tokens that it takes, and raises if it can take none."""

    def __init__(self, game: GamePack) -> None:
        super().__init__(game)
        self._pack = game
        self._hit_dice: tuple[str, int] | None = None
        self._attack_tokens: list[Token] = []
        self._special: list[Token] = []
        # The paragraphs after the block that may give its attacks their saves.
        self.description: list[list[Token]] = []

    @property
    def has_hp(self) -> bool:
        return super().has_hp or bool(self._hit_dice)

    def fill(self, field: str, text: str) -> None:
        is_crit = field == "crit_die" and not re.fullmatch(rf"{DICE}|\d+", text, re.I)
        is_list = field == "max_hp" and re.match(r"\d+(?:, | and |/)\d", text)
        if (field in _CELLS or is_crit or is_list) and len(text) <= LONGEST_FIELD:
            self.read(field, tokens := tokenize(plain(text)))
            self.cell_tokens += tokens
            if field == "special":
                self.details["Special"] = text
        else:
            super().fill(field, text)

    def read(self, field: str, tokens: list[Token]) -> None:
        """Reads the tokens of one field."""
        if not tokens:
            raise TablekeepError("nothing follows it")
        grammars = {
            "attack": self._attack_tokens.extend,
            "damage": self._attack_tokens.extend,
            "special": self._read_special,
            "hit_dice": self._read_hit_dice,
            "max_hp": self._read_hp,
            "movement": self._read_movement,
            "saves": self._read_saves,
            "crit_die": self._read_crit,
            "alignment": self._read_alignment,
        }
        if field in grammars:
            grammars[field](tokens)
        else:
            self._read_number(field, tokens)

    def _keep_rest(self, title: str, tokens: list[Token], *, asides_matter: bool = False) -> None:
        """Keeps a field that says more than was taken from it, and marks what may change it."""
        rest = [each for each in tokens if not each.status and re.search(r"\w", each.text)]
        if rest:
            self.details[title] = written(tokens)
        if doubtful := [each for each in rest if asides_matter or not each.depth]:
            stretch = tokens[tokens.index(doubtful[0]) : tokens.index(doubtful[-1]) + 1]
            meaning = f"It is shown under {title}, and changes no number."
            mark((each for each in stretch if not each.status), meaning, "guessed")

    def _read_number(self, value: str, tokens: list[Token]) -> None:
        spec, token = self.game.values[value], tokens[0]
        is_dice = value == "action_dice"
        if is_dice and token.lower in _IN_WORDS:
            self.values[value], self.details[spec.name] = "1d20", written(tokens)
            mark(tokens, f"{spec.name} in words, and a d20 for each attack")
            return
        if token.kind != "dice" if is_dice else token.whole is None:
            raise TablekeepError(f"it is not {'dice' if is_dice else 'a whole number'}")
        taken = [token]
        for join, more in zip(tokens[1::2], tokens[2::2], strict=False):
            if not (is_dice and join.lower in (",", "and", "&") and more.kind == "dice"):
                break
            taken += [join, more]
        self.work_out(value, "+".join(each.compact for each in taken[::2]))
        mark(taken, spec.name)
        self._keep_rest(spec.name, tokens)

    def _read_hit_dice(self, tokens: list[Token]) -> None:
        token = tokens[0]
        if token.text == "1/2":
            # Among attacks, a lone "1/2" is half damage.
            token.kind = "fraction"
        if token.kind not in ("dice", "fraction") and (token.kind != "number" or not token.whole):
            raise TablekeepError(f"{quoted(written(tokens))} is not Hit Dice such as 2d8+2")
        share = int(token.text[2]) if token.kind == "fraction" else 1
        number, d, die = token.compact[3 * (share > 1) :].partition("d")
        level = 0 if share > 1 else whole(number or "1", 0, limits.MAX_LEVELS)
        dice = f"{level or 1}{d + die or _USUAL_HIT_DIE}"
        taken = tokens[: 1 + (not d and [each.kind for each in tokens[1:2]] == ["bonus"])]
        dice += "".join(each.text for each in taken[1:])
        self._hit_dice = str(plain_dice(dice)), share
        self.fields.setdefault("level", level)
        self.details[HIT_DICE] = written(taken)
        if d or share > 1:
            mark(taken, "Hit Dice" if d else f"Hit Dice: a part of a {_USUAL_HIT_DIE}")
        else:
            mark(taken, f"No die is given, so it is a {_USUAL_HIT_DIE}.", "guessed")
        rest = tokens[len(taken) :]
        words = [each for each in rest if each.kind not in ("open", "close", "join", "mark")]
        if any(each.kind == "damage" for each in words[:2]) and first(words[:2], "number"):
            self._take_hp(rest[rest.index(words[0]) :])
        elif [each.kind for each in rest] == ["open", "number", "close"]:
            self._take_hp(words)
            mark(words, "It is taken for the HP.", "guessed")
        self._keep_rest(HIT_DICE, tokens, asides_matter=True)

    def _read_hp(self, tokens: list[Token]) -> None:
        if tokens[0].kind == "dice":
            self.work_out("max_hp", tokens[0].compact)
            mark(tokens[:1], "HP, rolled for each")
        else:
            self._take_hp(tokens)
        mark((each for each in tokens if each.lower == "each"), "HP")
        if not self._hit_dice and tokens[0].kind != "dice" and (dice := first(tokens, "dice")):
            self._read_hit_dice([dice])
        self._keep_rest("HP", tokens, asides_matter=True)

    def _take_hp(self, tokens: list[Token]) -> None:
        """Takes one number, or a list with a number for each copy."""
        listed = []
        for token in tokens:
            if token.kind == "number" and token.whole:
                listed.append(token)
            elif token.kind == "damage" or token.lower == "each":
                mark([token], "HP")
            elif token.lower not in (",", "and", "&", ":", "/") or token.lower == "/" * self._alone:
                break
        if not listed:
            raise TablekeepError("it is not a whole number above 0")
        each_hp = [whole(each.compact, 1, MAX_NUMBER) for each in listed]
        self.values["max_hp"] = each_hp[0]
        mark(listed, "HP")
        mark((each for each in listed if "," in each.text), "It is one number.", "guessed")
        if len(listed) > 1:
            self.fields["hp_each"] = each_hp
            stretch = tokens[tokens.index(listed[0]) : tokens.index(listed[-1]) + 1]
            mark(stretch, "HP of each")
            if (count := self.fields.setdefault("count", len(listed))) != len(listed):
                mark(stretch, f"There are {count}, who take these in turn.", "guessed")

    @property
    def _alone(self) -> bool:
        """Says whether there is one of it, so that "9/14" means two forms and not two copies."""
        return bool(self.fields.get("count", 1) == 1)

    def _read_movement(self, tokens: list[Token]) -> None:
        """Takes the first speed on foot, or else the first of any kind."""
        outside = [each for each in tokens if not each.depth]
        ways = [list(run) for _, run in groupby(outside, lambda each: each.kind == "join")]
        ways = [way for way in ways if first(way, "length", "number", "area")]
        on_foot = (w for w in ways if all(t.kind != "word" or t.lower in _ON_FOOT for t in w))
        way = next(on_foot, ways[0] if ways else [])
        if speed := first(way, "length", "number", "area"):
            self.values.setdefault("speed", whole(str(speed.numbers[0]), 0, MAX_NUMBER))
            mark([speed], "Speed")
            in_metres = any(re.fullmatch(r"m|met(er|re)s?", each.lower) for each in way)
            is_garbled = any(each.kind == "word" and not each.after_space for each in way[1:])
            others = len(speed.numbers) > 1 or first(way, "bonus", "dice", "number", "length")
            if in_metres or is_garbled or others:
                mark(way, f"Its speed is taken as {speed.numbers[0]} feet.", "guessed")
        elif tokens[0].lower in ("none", "immobile", "n", "nil", "stationary", "-"):
            self.values.setdefault("speed", 0)
            mark(tokens, "Speed")
        else:
            mark(tokens, "It gives no speed, so the usual one is used.", "guessed")
        if len(tokens) > 1 or not speed or speed.status != "understood":
            self.details["Movement"] = written(tokens)

    def _read_saves(self, tokens: list[Token]) -> None:
        """Takes each save's name with the number after it, or before it if a number leads."""
        outside = [each for each in tokens if each.depth == tokens[0].depth]
        solid = [each for each in outside if re.search(r"\w", each.text)]
        solid = solid[::-1] if solid and solid[0].whole is not None else solid
        for name, number in pairwise(solid):
            save = next((SAVES[each] for each in SAVES if _abbreviates(name.lower, each)), "")
            if save and number.whole is not None and save not in self.values:
                self.work_out(save, number.compact)
                mark([name, number], self.game.values[save].name)
        if not any(each.status for each in tokens):
            text = quoted(written(tokens))
            raise TablekeepError(f"{text} is not saves such as Fort +2, Ref +1, Will +0")
        self._keep_rest("Saves", tokens)

    def _read_crit(self, tokens: list[Token]) -> None:
        table = next((each for each in tokens if _TABLE.fullmatch(each.text)), None)
        die, lowest = first(tokens, "dice"), first(tokens, "number")
        if lowest and len(lowest.text) != 2:
            lowest = None
        if not (table or die or lowest):
            raise TablekeepError(f"{quoted(written(tokens))} is not a crit such as M/d10")
        if table:
            self.work_out("crit_table", table.text)
            mark([table], "Crit table")
        if die:
            self.work_out("crit_die", die.compact)
            mark([die], "Crit die")
        if lowest:
            faces = [lowest, *filter(None, [first(tokens, "bonus")])]
            self._take_threat(faces, giant=bool(table and table.lower == "g"))
        self._keep_rest("Crit", tokens)

    def _take_threat(self, tokens: Sequence[Token], *, giant: bool) -> None:
        """Holds a range as on a d20, since a larger die moves any but a giant's to its top."""
        faces = [number for each in tokens for number in each.numbers]
        top = faces[1] if len(faces) > 1 else self._action_die
        stays = giant and faces[0] == 20
        self.values["threat"] = faces[0] - (0 if stays else max(top - 20, 0))
        mark(tokens, "Crit range")

    @property
    def _action_die(self) -> int:
        return plain_dice(str(self.values.get("action_dice", "d20"))).thrown[0].sides

    def _read_special(self, tokens: list[Token]) -> None:
        if written(tokens).lower() in ("none", "n/a", "-"):
            mark(tokens, "Special")
        else:
            self._special = tokens
            self.details["Special"] = written(tokens)

    def _read_alignment(self, tokens: list[Token]) -> None:
        name = _ALIGNMENTS.get(tokens[0].lower[0], "")
        if len(tokens) == 1 and tokens[0].lower in (name, name[:1], "law", "chaos"):
            # The tag is what the rules read, so the fact is kept there alone.
            self.tags.append(name)
            mark(tokens, "Alignment")
        else:
            self.details["Alignment"] = written(tokens)

    def _take_deed_die(self) -> None:
        """Takes dice that stand beside "deed die", or in the bonus of an attack that adds one."""
        special = [each for each in self._special if each.kind not in ("open", "mark")]
        pairs = pairwise(special)
        beside = [b if a.kind == "deed" else a for a, b in pairs if "deed" in (a.kind, b.kind)]
        adds_one = first([*self._attack_tokens, *special], "deed")
        bonuses = [each for each in self._attack_tokens if adds_one and each.kind == "bonus"]
        for token in (*beside, *bonuses):
            if token.kind in ("dice", "bonus") and (dice := plain_dice(token.compact)).dice:
                die = dice if token in beside else dice + -dice.bonus
                self.values.setdefault("deed_die", die.short)
                mark([token], "Deed Die")
                return

    def attacks(self) -> list[FoeAttack]:
        deed_die = str(self.values.get("deed_die", ""))
        with_saves = partial(reduce, with_prose_saves, self.description)
        tokens = chain(self._attack_tokens, self._special, *self.description)
        own_hp = [each for each in tokens if each.kind == "own_hp"]
        for token in own_hp:
            hp = int(self.values["max_hp"]) // (1 + ("half" in token.lower))
            token.kind, token.text = "dice", str(hp)
        if self._attack_tokens:
            attacks = read_attacks(self._attack_tokens, deed_die, self._special, with_saves)
        else:
            attacks = with_specials(super().attacks(), self._special)
        for token in (each for each in own_hp if each.meaning.startswith("Damage")):
            mark([token], f"It is {token.text}, from the HP that the foe starts with.", "guessed")
        self._doubt_what_is_not_played()
        return attacks

    def _doubt_what_is_not_played(self) -> None:
        """Marks the words for a failed save that a fight will only show."""
        tokens = chain(self._attack_tokens, self._special)
        for meaning, run in groupby(tokens, lambda each: each.meaning):
            words = meaning.removeprefix(ON_FAILING)
            if words not in ("", meaning) and not effect_steps(words, standard_of(self._pack)):
                mark(run, "It is shown on a failed save, for you to play.", "guessed")

    def _mark_played_traits(self, foe: Foe) -> None:
        """Marks the special traits that a fight reads from their words."""
        for _, run in groupby(self._special, lambda each: each.text in ",;." and not each.depth):
            trait = list(run)
            if meaning := how_it_is_played(foe, written(trait)):
                mark((each for each in trait if not each.status), meaning)

    def foe(self) -> Foe:
        self._take_deed_die()
        if self._hit_dice and "max_hp" not in self.values:
            dice, share = self._hit_dice
            self.values["max_hp"] = average_hp(plain_dice(dice), 1 / share)
            self.fields["hp_dice"] = dice if share == 1 else ""
        foe = super().foe()
        name = " ".join((foe.name, *(f"({tag})" for tag in foe.tags)))
        weapons = [attack.name for attack in foe.attacks]
        kind = self._hit_dice and kind_of_monster(name, foe.details.get("Special", ""), weapons)
        if "threat" not in foe.values and (threat := first(self._special, "threat")):
            table = self.game.values["crit_table"].names[int(self.values.get("crit_table", 0))]
            self._take_threat([threat], giant=table == "G" or kind == "giant")
            foe = foe.changed(values=foe.values | {"threat": self.values["threat"]})
        if not self._more and (spared := immunities_in(foe.details.get("Special", ""))):
            foe = foe.changed(immunities=tuple(dict.fromkeys((*foe.immunities, *spared))))
        self._mark_played_traits(foe)
        return foe.changed(tags=tuple(dict.fromkeys((*foe.tags, kind)))) if kind else foe


def _abbreviates(word: str, save: str) -> bool:
    return word.startswith(save) or word == save[0]


def form_for(game: GamePack) -> FoeBuilder:
    """Returns an empty foe of that game, to be filled in."""
    return MonsterBuilder(game) if takes_stat_blocks(game.game) else FoeBuilder(game)
