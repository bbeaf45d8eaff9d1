"""Pretrained models know names by their capitals, which chat, transcripts and telegrams do not have."""

import re
from collections.abc import Callable

_WORD = re.compile(r"[^\W\d_]+")

Pieces = Callable[[str], list[int]]


def is_caseless(text: str) -> bool:
    return text.islower() or text.isupper()


def recased(text: str, pieces_of: Pieces) -> str:
    """A text that is all in one case gets the capitals that a tokenizer's vocabulary suggests. No offset moves."""
    if not is_caseless(text):
        return text

    def likeliest(match: re.Match[str]) -> str:
        word = match[0].lower()
        if not len(word) == len(word.capitalize()) == len(match[0]):
            return match[0]
        lower, title = pieces_of(word), pieces_of(word.capitalize())
        # Vocabularies list frequent pieces first. A word that is in pieces either way is rare, and so probably a name.
        is_name = (len(title), title) < (len(lower), lower) or (len(lower) > 1 and len(title) == len(lower))
        return word.capitalize() if match.start() == 0 or (is_name and len(word) > 1) else word

    return _WORD.sub(likeliest, text)
