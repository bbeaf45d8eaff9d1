"""How two names of one document are related."""

from functools import lru_cache

from extraction.linking.coreference import words
from extraction.linking.names import Name, likeness

# From the most telling. Where an entity has several names, the first of these that holds for any one counts.
RELATIONS = (
    "same",
    "acronym",
    "initials",
    "adjective",
    "middle",
    "spelling",
    "last",
    "first",
    "within",
    "letters",
    "overlap",
    "unlike",
)
_ADJECTIVE_ENDINGS = "ian", "an", "n", "ese", "ish", "i", "ic"


@lru_cache(maxsize=16_384)
def relation_of(a: Name, b: Name) -> tuple[str, str]:
    """One of RELATIONS, and what speaks against their naming one thing, if anything does."""
    alike = likeness(a, b)
    holds = (
        alike.same_core or alike.reordered,
        alike.acronym,
        alike.initials_agree,
        is_adjective_of(a, b) or is_adjective_of(b, a),
        alike.subset and a.core[0] == b.core[0] and a.core[-1] == b.core[-1],
        alike.spelling >= 0.85 and not alike.subset,
        alike.surname,
        alike.first_words,
        alike.subset,
        _abbreviates(a, b) or _abbreviates(b, a),
        alike.shared >= 0.3,
        True,
    )
    conflicts = {
        "titles": alike.titles_conflict,
        "numbers": alike.numbers_conflict,
        "given names": alike.given_names_conflict and alike.spelling < 0.85,
    }
    return RELATIONS[holds.index(True)], next((conflict for conflict, found in conflicts.items() if found), "")


def is_adjective_of(adjective: Name, noun: Name) -> bool:
    """As "Chinese" is of "China"."""
    word, place = " ".join(adjective.core), " ".join(noun.core)
    stems = (word.removesuffix(ending) for ending in _ADJECTIVE_ENDINGS if word.endswith(ending) and word != place)
    return place in words.PLACE_ADJECTIVES.get(word, ()) or any(
        len(stem) > 3 and place.startswith(stem) and len(place) - len(stem) <= 3 and not _outgrows(place, word)
        for stem in stems
    )


def _outgrows(place: str, word: str) -> bool:
    """ "Japanese" is no place that "Japan" could be the adjective of."""
    return place.removeprefix(word) in _ADJECTIVE_ENDINGS


def _abbreviates(short: Name, long: Name) -> bool:
    """A loose acronym, such as "UNCTAD" or "Nasdaq": its letters come in order, or are the initials in any order."""
    letters, rest = "".join(short.core), iter("".join(long.words))
    if not (short.is_capitals and 1 < len(letters) < 10 and len(long.core) > 1 and not long.is_capitals):
        return False
    is_in_order = letters[0] == long.core[0][0] and all(letter in rest for letter in letters)
    return sorted(letters) == sorted(long.initials) or (is_in_order and len(set(letters) & set(long.initials)) > 1)
