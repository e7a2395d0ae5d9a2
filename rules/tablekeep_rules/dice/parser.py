"""The parser turns dice and formulas into a small tree. Nothing outside its grammar can be said."""

import re
from typing import NamedTuple, NoReturn

from tablekeep_rules.dice.die import FaceTest
from tablekeep_rules.dice.syntax import (
    COMPARISONS,
    MAX_DEPTH,
    MAX_DICE,
    MAX_LENGTH,
    MAX_NUMBER,
    MAX_SIDES,
    Call,
    FormulaError,
    Name,
    Node,
    Number,
    RollNode,
    Suffix,
    Word,
    walk,
)
from tablekeep_rules.patterns import pattern

MAX_REPEATS = 100
# This pattern finds one handful, with its rules, in a line that also has words.
DIE = r"(?:\d*d\d+|\d+df)(?:!|(?:k[hl]?|d[hl]?|r[or]?|cs|f|mi|ma|x(?=[<>=])|(?=[<>]))[<>]?=?\d+)*"

_FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII
_TYPOGRAPHY = str.maketrans('−–—‑×·÷‘’“”"', "----**/'''''")
# This is the letter in "3d6x10" and "2 x d6".
_TIMES = re.compile(r"([0-9%)!]\ *)x(?=\ *d?[0-9%(])", _FLAGS)
_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<die>d(?=\s*[0-9%(]|f(?![a-jl-z_])))
    |(?P<name>[a-z_][a-z0-9_.]*)
    |(?P<word>'[^']*')
    |(?P<symbol><=|>=|==|!=|\S)
    |(?P<end>$))""",
    _FLAGS,
)
_LOOSEST_FIRST = (("or",), ("and",), COMPARISONS, ("+", "-"), ("*", "/"))
_COMPARISON_LEVEL, _SUM_LEVEL = 2, 3

# These may follow dice. The spellings are those of Roll20, Foundry and Avrae.
_FATE = pattern("f", _FLAGS)
_KEEP = pattern(r"\ *(k[hl]?|[dp][hl])(?![a-z_])|(d)(?=[0-9])", _FLAGS)
_FACE_TEST = pattern(r"(!!?(?!=)|x|e|r[or]?|cs|d?f)([<>]=?|=|)(?=[0-9(])", _FLAGS)
_BOUND = pattern(r"(?:(mi)n?|(ma)x?)(?=[0-9])", _FLAGS)
_EXPLODE = pattern(r"!!?(?![=p])|x(?!o)", _FLAGS)
_BARE_TEST = pattern(r"([<>]=?|=)([0-9]{1,5})(?![0-9.]|\ *d[0-9%(])", _FLAGS)
_SPELLINGS = {"k": "kh", "d": "dl", "ph": "dh", "pl": "dl", "r": "rr", "df": "f"}
_SPELLINGS |= dict.fromkeys(("!", "!!", "e"), "x")
_SAME_RULE = {"kl": "kh", "dh": "kh", "dl": "kh", "ro": "rr"}

# These are read only in typed dice.
_COMMAND = pattern(r"\ *[/!.](?:(?:gm|blind|self|public)?roll|(?:gm?|b|s|p)?r)\b", _FLAGS)
_REPEATS = pattern(r"\ *(?:!rr\ +([0-9]+)\ |([0-9]+)(?:\#|\ *\#(?=\ *[0-9]*[dw][0-9%f])))", _FLAGS)
_REMARK = pattern(r"\[\[|\]\]|\[[^\[\]]*\]|\#.*", _FLAGS)
_SUM_IN_A_REMARK = pattern(r"[-+]\ *[0-9]|(?<![a-z])d[0-9]", _FLAGS)
_GERMAN_DIE = pattern(r"(?<![a-z_])w(?=[0-9%])", _FLAGS)
# A mark with ">=" counts a success, unless a bonus follows it.
_CRIT_MARKS = pattern(r"(?:cs>?[0-9]+|cf<?=?[0-9]+|cs>=[0-9]+(?=\ *[-+]|cf))+", _FLAGS)
_THOUSANDS = pattern(r"(?:,[0-9]{3})+(?![0-9])")
_CHAIN_STEPS = pattern(r"\ *([0-9]{1,2})d(?=\ *(?:$|[-+),]))", _FLAGS)
_ADVANTAGE = {"adv": "advantage", "dis": "disadvantage", "disadv": "disadvantage"}
_ADVANTAGE |= {word: word for word in _ADVANTAGE.values()}


class Parsed(NamedTuple):
    """Holds a tree, with what the parser noticed on the way."""

    tree: Node
    # It is 6 for "6#3d6".
    times: int
    # Each names a form that could mean two things, and gives both. The first was taken.
    doubts: list[FormulaError]
    # The text uses a notation from elsewhere, so a person should see how it was read.
    borrowed: bool
    text: str

    def beyond_doubt(self) -> Node:
        """Returns the tree of one roll, for a place that cannot show how the text was read."""
        if self.times > 1:
            raise FormulaError("Only one roll fits here", self.text)
        if self.doubts:
            raise self.doubts[0]
        return self.tree


def parse(text: str) -> Node:
    """Returns the tree of a pack's formula."""
    return _Parser(text, typed=False).whole().beyond_doubt()


def parse_typed(text: str) -> Parsed:
    """Parses dice as a person types them, with chat commands, labels and the like."""
    return _Parser(text, typed=True).whole()


class _Token(NamedTuple):
    kind: str
    text: str
    position: int
    end: int


def _literal(node: Node) -> int | None:
    return int(node.value) if isinstance(node, Number) else None


class _Parser:
    """Parses one text. `plain` is that text in one spelling, with every character in its place."""

    def __init__(self, text: str, *, typed: bool) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"This is longer than {MAX_LENGTH} characters", text, MAX_LENGTH)
        self.text, self.typed = text, typed
        self.doubts: list[FormulaError] = []
        self.depth = self.open_calls = 0
        self.times, self.is_command = 1, False
        plain = re.sub(r"\s", " ", text.translate(_TYPOGRAPHY))
        bare = _GERMAN_DIE.sub("d", self.without_remarks(plain)) if typed else plain
        self.borrowed = bare != plain
        self.plain = _TIMES.sub(r"\1*", bare).rstrip()
        self.move_to(0)

    # Reading the text

    def move_to(self, position: int) -> None:
        found = _TOKEN.match(self.plain, position)
        assert found and found.lastgroup
        kind = found.lastgroup
        self.at, self.next = position, _Token(kind, found[kind].lower(), *found.span(kind))

    def pop(self) -> _Token:
        token = self.next
        self.move_to(token.end)
        return token

    def take(self, text: str) -> bool:
        return self.next.text == text and bool(self.pop())

    def match(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := wanted.match(self.plain, self.at):
            self.move_to(found.end())
        return found

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise FormulaError(problem, self.text, self.next.position if position is None else position)

    def doubt(self, start: int, taken: str, other: str) -> None:
        problem = f"“{self.text[start : self.at].strip()}” can mean {taken} or {other}"
        self.doubts.append(FormulaError(problem, self.text, start))

    def without_remarks(self, plain: str) -> str:
        """Returns the text with spaces in the place of "/r", "6#", labels and a comment."""
        start = 0
        if command := _COMMAND.match(plain):
            start, self.is_command = command.end(), True
        if repeats := _REPEATS.match(plain, start):
            start, self.times = repeats.end(), int(repeats[1] or repeats[2])
        return _REMARK.sub(
            lambda found: self.ignored(found[0], found.start()), plain[start:].rjust(len(plain))
        )

    def ignored(self, remark: str, position: int) -> str:
        if _SUM_IN_A_REMARK.search(remark):
            problem = f"“{remark}” is only a remark; to count its numbers, add them to the dice"
            self.doubts.append(FormulaError(problem, self.text, position))
        return " " * len(remark)

    # Arithmetic

    def whole(self) -> Parsed:
        self.check_size(Number(self.times, 0), 1, MAX_REPEATS, "The number of rolls")
        node = self.operation()
        if self.is_command and self.next.kind == "name" and self.next.position > self.at:
            self.ignored(self.plain[self.next.position :], self.next.position)
        elif self.next.text.lower() in ("under", "below"):
            self.fail(f"“{self.next.text}” is no part of dice; give only the dice here")
        elif self.next.kind != "end":
            self.fail(f"“{self.next.text}” does not belong here; is a + or − missing?")
        return Parsed(node, self.times, self.doubts, self.borrowed, self.text)

    def nested(self, level: int = 0) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"This is nested more than {MAX_DEPTH} deep")
        node = self.operation(level)
        self.depth -= 1
        return node

    def operation(self, level: int = 0) -> Node:
        position = self.next.position
        if level == len(_LOOSEST_FIRST):
            if self.take("-"):
                return Call("neg", (self.nested(level),), position)
            self.take("+")
            return self.roll()
        if level == _COMPARISON_LEVEL and self.take("not"):
            return Call("not", (self.nested(level),), position)
        node, typed_sum = self.operation(level + 1), self.typed and level == _SUM_LEVEL
        while self.next.text in _LOOSEST_FIRST[level] or (
            typed_sum and self.next.text in _ADVANTAGE
        ):
            operator = self.pop()
            if operator.text in _ADVANTAGE:
                node = self.changed(_ADVANTAGE[operator.text], operator, node)
            elif typed_sum and (steps := self.match(_CHAIN_STEPS)):
                count = Number(int(operator.text + steps[1]), operator.position)
                node = self.changed("step", operator, node, count)
            else:
                node = self.applied(operator, node, self.operation(level + 1))
        return node

    def changed(self, function: str, operator: _Token, dice: Node, *others: Node) -> Call:
        """Returns the call that "d20 adv" or "d20+1d" stands for."""
        if not any(isinstance(node, RollNode) for node in walk(dice)):
            self.fail("Dice should come before this, as in d20 adv or d20+1d", operator.position)
        self.borrowed = True
        return Call(function, (dice, *others), operator.position)

    def applied(self, operator: _Token, left: Node, right: Node) -> Node:
        at = operator.position
        if self.text[at] in "xX":
            self.doubt_times(left, right)
        if operator.text != "/":
            return Call(operator.text, (left, right), at)
        match left, right:
            case Call("neg", (RollNode() as dice,), start), _:
                # Dice are divided before they are taken away, as they are in "1d8-1d7/2".
                return Call("neg", (self.applied(operator, dice, right),), start)
            case Number(top, start), RollNode(Number(bottom), Number(sides)):
                if right.position == at + 1 and top < bottom:
                    part = f"part of a die, {top}d{sides}/{bottom}"
                    self.doubt(start, f"a division, {top}/({bottom}d{sides}),", part)
        division = Call("/", (left, right), at)
        return Call("ceil", (division,), at) if self.take("↑") else division

    def doubt_times(self, left: Node, right: Node) -> None:
        """Notes the other meaning of an x that was read as multiplying, where it has one."""
        match left, right:
            case Number(times, start), RollNode():
                dice = self.text[right.position : self.at]
                several = f"{times} rolls ({times}#{dice})"
                self.doubt(start, f"one roll multiplied ({times}*{dice})", several)
            case RollNode(), Number(by) if by <= (_literal(left.sides) or 0):
                self.doubt(left.position, f"multiplying (*{by})", f"exploding (x={by})")

    def number(self) -> Number:
        token = self.pop()
        digits = token.text
        # Between a function's brackets, 1,100 is two numbers.
        if self.typed and len(digits) <= 3 and "." not in digits:
            one_number = not self.open_calls or self.plain.startswith(",0", self.at)
            if one_number and (thousands := self.match(_THOUSANDS)):
                digits += thousands[0].replace(",", "")
                self.borrowed = True
        value = float(digits) if "." in digits else int(digits)
        if value > MAX_NUMBER:
            self.fail(f"A number can be {MAX_NUMBER:,} at most", token.position)
        return Number(value, token.position)

    def atom(self) -> Node:
        token = self.next
        if token.kind == "number":
            return self.number()
        if token.kind == "word":
            return Word(self.pop().text[1:-1], token.position)
        if token.kind == "name":
            self.pop()
            if not self.take("("):
                return Name(token.text, token.position)
            self.open_calls += 1
            arguments = [self.nested()]
            while self.take(","):
                arguments.append(self.nested())
            self.open_calls -= 1
            return self.closed(Call(token.text, tuple(arguments), token.position))
        if self.take("("):
            return self.closed(self.nested())
        found = f"found “{token.text}”" if token.text else "it ends here"
        return self.fail(f"A number or dice such as 2d6 should come next, but {found}")

    def closed(self, node: Node) -> Node:
        if not self.take(")"):
            self.fail("A closing bracket is missing")
        return node

    # Dice

    def roll(self) -> Node:
        position = self.next.position
        number = Number(1, position) if self.next.kind == "die" else self.atom()
        if self.next.text == "d" and self.next.kind == "name":
            self.fail("The die's size should follow the d, as in 2d6")
        if self.next.kind != "die":
            return number
        self.pop()
        fate = bool(self.match(_FATE))
        sides = Number(3 if fate else 100, position) if fate or self.take("%") else self.atom()
        self.check_size(number, 0, MAX_DICE, "The number of dice")
        self.check_size(sides, 1, MAX_SIDES, "A die's size")
        roll = RollNode(number, sides, fate, (), position)
        rules: set[str] = set()
        while suffix := self.keep(roll) or (None if fate else self.bound() or self.face_rule(roll)):
            if (rule := _SAME_RULE.get(suffix.word, suffix.word)) in rules:
                self.fail("Give each rule once, as in 4d6ro<=2kh3", suffix.value.position)
            rules.add(rule)
            roll = roll._replace(suffixes=(*roll.suffixes, suffix))
        if "f" in rules and "cs" not in rules:
            self.fail("Failures are taken off successes, as in 5d10cs>=8f1", position)
        if "cs" in rules and "!!" in self.plain[position : self.at]:
            self.fail("Successes are counted on each die by itself; write ! and not !!", position)
        return roll

    def check_size(self, node: Node, least: int, most: int, what: str) -> None:
        if isinstance(node, Number) and not (least <= node.value <= most and node.value % 1 == 0):
            self.fail(f"{what} must be a whole number from {least} to {most:,}", node.position)

    def keep(self, roll: RollNode) -> Suffix | None:
        position = self.next.position
        if not (found := self.match(_KEEP)):
            return None
        spelt = (found[1] or found[2]).lower()
        word, rolled = _SPELLINGS.get(spelt, spelt), _literal(roll.number)
        self.borrowed |= spelt in ("d", "ph", "pl")
        is_given = self.next.kind == "number" or self.next.text == "("
        count = self.atom() if is_given else Number(1, position)
        most = MAX_DICE if rolled is None else max(rolled, 1)
        if word.startswith("k"):
            self.check_size(count, 1, most, "The number of dice kept")
        elif most == 1:
            self.fail("Dice can be dropped only from two or more, as in 4d6dl1", position)
        else:
            self.check_size(count, 0, most - 1, "The number of dice dropped")
        return Suffix(word, "", count)

    def bound(self) -> Suffix | None:
        """Reads the "mi2" that makes each face count as 2 at least, or the "ma5" for 5 at most."""
        if not (found := self.match(_BOUND)):
            return None
        face = self.number()
        self.check_size(face, 1, MAX_SIDES, "A face")
        return Suffix((found[1] or found[2]).lower(), "", face)

    def skip_crit_marks(self, roll: RollNode) -> None:
        """Passes over the "cs>19" with which Roll20 only colours a roll of one die."""
        kept = [each.value for each in roll.suffixes if each.word in ("kh", "kl")]
        start = self.at
        if self.typed and _literal([roll.number, *kept][-1]) == 1 and self.match(_CRIT_MARKS):
            self.doubt(start, "marking a critical, which is left out,", "counting a success (cs>=)")

    def face_rule(self, roll: RollNode) -> Suffix | None:
        self.skip_crit_marks(roll)
        start, sides = self.at, _literal(roll.sides)
        if found := self.match(_FACE_TEST):
            spelt, sign = found[1].lower(), found[2]
            suffix = Suffix(_SPELLINGS.get(spelt, spelt), sign or "=", self.atom())
        elif self.match(_EXPLODE):
            spelt, sign, suffix = "!", "", Suffix("x", "", Number(0, start))
        elif found := self.bare_test(roll):
            self.move_to(found.start(2))
            spelt, sign, suffix = "", found[1], Suffix("cs", found[1], self.number())
        else:
            return None
        self.check_size(suffix.value, 0, MAX_SIDES, "A face")
        face, rolls_again = _literal(suffix.value), suffix.word in ("x", "rr")
        faces = FaceTest.of(suffix.sign, face).among(sides) if sides and face is not None else ()
        if rolls_again and len(faces) == sides:
            self.fail("Every face would be rolled again, without end", start)
        after_sign = found.end(2) if found and spelt else start + len(sign)
        test = sign + self.text[after_sign : self.at]
        if spelt == "r":
            self.doubt(start, f"rerolling as often as needed (rr{test})", f"once (ro{test})")
        elif spelt.startswith("!") and sign:
            counting = f"exploding on the highest and counting successes (!cs{test})"
            self.doubt(start, f"exploding on those faces (x{test})", counting)
        elif spelt == "cs" and _literal(roll.number) == 1 and sign in ("", ">"):
            self.doubt(start, "counting a success (cs>=)", "marking a critical, which is left out")
        elif not spelt and sides is None:
            self.doubt(start, f"counting successes (cs{test})", "comparing the total (with spaces)")
        if sign in ("<", ">") and spelt != "cs" and face is not None:
            including = f"including it, as Roll20 does ({sign}={face})"
            self.doubt(start, f"leaving {face} out ({FaceTest.of(sign, face)})", including)
        return suffix

    def bare_test(self, roll: RollNode) -> re.Match[str] | None:
        """Finds the ">=8" of "10d10>=8", unless only a comparison of the total makes sense."""
        found, sides = _BARE_TEST.match(self.plain, self.at), _literal(roll.sides)
        if not found or _literal(roll.number) == 1:
            return None
        if any(suffix.word in ("kh", "kl", "dh", "dl", "cs") for suffix in roll.suffixes):
            return None
        if sides and len(FaceTest.of(found[1], int(found[2])).among(sides)) in (0, sides):
            return None
        return found
