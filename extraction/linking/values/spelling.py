"""The plain form of a text that every pattern reads, and the pieces that patterns are made of."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

EDGE = r"(?!(?<=\w)\w)"  # not inside a word; under re.ASCII that holds between any two Chinese characters

_BLANK_LINE = re.compile(r"\n[ \r]*\n")
_UNUSUAL = re.compile(r"(?![0-9])\d|[\xa0\u2009\u202f‐-–−’ı،٪-٬！-～￥]")
_USUAL = dict(zip("‐‑‒–−’ı،٪٫٬", "-----'i,%.,", strict=True))


def folded(text: str) -> str:
    """In lower case, with ASCII digits, spaces and dashes, and tabs for blank lines. Every offset stays."""
    text = text.replace("İ", "i").lower()
    if not text.isascii():
        text = _UNUSUAL.sub(_usual, text)
    return _BLANK_LINE.sub(lambda found: "\t" * len(found[0]), text)


def _usual(found: re.Match[str]) -> str:
    own = found[0]
    return str(int(own)) if own.isdecimal() else _USUAL.get(own) or unicodedata.normalize("NFKC", own)


def either(names: Iterable[str]) -> str:
    """A pattern for the longest of them."""
    ordered = sorted(set(names), key=lambda name: (name[0], -len(name), name))
    branches = (  # by first letter, which spares trying most of them
        f"{re.escape(first)}(?:{'|'.join(re.escape(name[1:]) for name in own)})"
        for first, own in groupby(ordered, key=lambda name: name[0])
    )
    return "(?:" + ("|".join(branches).replace("\\ ", " ") or "(?!)") + ")"


def compiled(pattern: str, is_spaced: bool = True) -> re.Pattern[str]:
    """A space in the pattern may be a line break too, and `~` is a space or a hyphen. Write one space as `\\x20`."""
    pattern = pattern.replace("~", "(?:-| )").replace(" ?", r"[\x20\r\n]{0,2}").replace(" ", r"[\x20\r\n]{1,4}")
    return re.compile(pattern, 0 if is_spaced else re.ASCII)


def spaced(words: str) -> str:
    """What a pattern has matched, as the names in it are spelled."""
    return " ".join(words.split())


def before(pattern: re.Pattern[str], text: str, position: int, reach: int = 24) -> re.Match[str] | None:
    """The pattern has to end in `\\Z`."""
    return pattern.search(text, max(position - reach, 0), position)
