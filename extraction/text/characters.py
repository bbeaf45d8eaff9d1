"""What kind of character each code point is, as tables that compiled code can read."""

import unicodedata

import numpy as np

from extraction.kernels import Ints

UNSEEN, SPACE, NEWLINE, UPPER, LOWER, DIGIT, UNSPACED, MARK, SYMBOL = range(9)

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_KIND_OF_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "L": LOWER, "N": DIGIT, "M": MARK, "Cf": MARK, "Cc": SPACE, "Z": SPACE}

# Filled as characters turn up: classifying all of Unicode would add a second to every start.
KINDS = np.zeros(0x110000, np.uint8)
LOWER_CASE = np.zeros(0x110000, np.int32)


def code_points(text: str) -> Ints:
    """The text as numbers, all of which then have an entry in KINDS and LOWER_CASE."""
    points = np.frombuffer(text.encode("utf-32-le"), np.int32)
    for point in np.flatnonzero(np.bincount(points[KINDS.take(points) == UNSEEN])).tolist():
        LOWER_CASE[point] = ord(chr(point).lower()[0])
        KINDS[point] = _kind(chr(point))
    return points


def _kind(character: str) -> int:
    if character in "\n\v\f\x85\u2028\u2029":
        return NEWLINE
    if character == "\u200b":
        return SPACE
    if "\U0001f3fb" <= character <= "\U0001f3ff":  # an emoji's skin tone
        return MARK
    category = unicodedata.category(character)
    kind = _KIND_OF_CATEGORY.get(category) or _KIND_OF_CATEGORY.get(category[0], SYMBOL)
    return UNSPACED if kind == LOWER and unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS) else kind
