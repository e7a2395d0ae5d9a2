"""Numbers and lists as a sentence has them."""

import re
from collections.abc import Sequence

NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_GROUP = re.compile(r"(.+) ×([\d,]+)")
_QUALIFIER = re.compile(r"(?<=.)(?= of |,| \()")
_IRREGULAR = (("(?<=l)fs$|(?<=ie)(?<!chie)fs$", "ves"), ("(?<![Hh]u)(?<![Ss]ha)mans$", "men"))

_SINGULAR = (
    (r"(?<=\w\w)(?<!ook|own)ies$", "y"),
    (r"(?:(?<=ss|ch|sh)|(?<=x))es$", ""),
    (r"(?<=\w\w[^siu])s$", ""),
)


def counted(number: int, unit: str, plural: str = "") -> str:
    return f"{number:,} {unit if number == 1 else plural or f'{unit}s'}"


def so_many(amount: object, name: str) -> str:
    """Returns "2 Crumbs" or "1 Crumb". A name that is not plainly a plural stays as it is."""
    is_one = str(amount) == "1" and re.search("[b-df-hj-rtvw]s$|[dgklmnprt]es$", name)
    return f"{amount} {name[:-1] if is_one else name}"


def singular_of(name: str) -> str:
    """Turns "pieces of eight" into "piece of eight". A short form such as "gs" stays."""
    noun, *rest = _QUALIFIER.split(name, maxsplit=1)
    for plural, ending in _SINGULAR:
        if re.search(plural, noun):
            return re.sub(plural, ending, noun) + "".join(rest)
    return name


def plural_of(noun: str) -> str:
    """Returns the regular English plural of a noun."""
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def as_counted(things: str) -> str:
    """Turns "Priest of Salt ×3" into "3 Priests of Salt"."""
    group = _GROUP.fullmatch(things)
    return f"{group[2]} {plural_name(group[1])}" if group else things


def plural_name(name: str) -> str:
    """Turns "Priest of Salt" into "Priests of Salt", and "Rat-man" into "Rat-men"."""
    noun, *rest = _QUALIFIER.split(name, maxsplit=1)
    plural = noun if re.search("[^su]s$", noun) else plural_of(noun)
    for regular, ending in _IRREGULAR:
        plural = re.sub(regular, ending, plural)
    return plural + "".join(rest)


def with_article(noun: str) -> str:
    """Returns a noun after "a" or "an"."""
    return f"{'an' if noun.startswith(tuple('aeiouAEIOU')) else 'a'} {noun}"


def ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def in_words(parts: Sequence[str], joined_by: str = "and") -> str:
    """Returns a list such as "Brann, Ysolde and Pip"."""
    return f" {joined_by} ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def dotted(*parts: str) -> str:
    """Joins the parts that are not empty, as in "Warrior · Level 3"."""
    return " · ".join(filter(None, parts))


def capitalised(text: str) -> str:
    """Returns the text with a capital at its start. Unlike `str.capitalize`, it keeps the rest."""
    return text[:1].upper() + text[1:]


def cut_short(text: str, most: int) -> str:
    """Returns no more than so many letters, with an ellipsis if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"


def first_few(parts: Sequence[str], most: int, rest: str = "{:,} more") -> list[str]:
    """Returns the first parts, and then `rest` with the number of those that are left out."""
    return [*parts[:most], rest.format(len(parts) - most)] if len(parts) > most else list(parts)


def in_digits(text: str) -> str:
    """Turns a number that opens the text into digits: "two rounds" or "a dozen torches"."""
    numbers = {word: n for n, word in enumerate(NUMBER_WORDS, 1)}
    numbers |= {"eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}
    numbers |= {"half a dozen": 6, "a dozen": 12, "a couple of": 2, "a": 1, "an": 1}
    word = next((each for each in numbers if text.lower().startswith(f"{each} ")), "")
    return f"{numbers[word]}{text[len(word) :]}" if word else text
