"""How two names of one document are related."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from extraction.linking.coreference import words
from extraction.linking.names import Name, likeness

# From the most telling. Where an entity has several names, the first of these that holds for any one counts.
RELATIONS = (
    *("same", "acronym", "initials", "official", "middle", "spelling"),
    *("last", "first", "within", "letters", "overlap", "unlike"),
)


@lru_cache(maxsize=16_384)
def relation_of(a: Name, b: Name) -> tuple[str, str]:
    """One of RELATIONS, and what speaks against their naming one thing, if anything does."""
    alike, extra = likeness(a, b), set(a.core).symmetric_difference(b.core)
    is_respelled = len(extra) == 2 and len(a.core) == len(b.core) and _are_one_word(*extra)
    holds = (
        alike.same_core or alike.reordered,
        alike.acronym,
        alike.initials_agree,
        alike.surname and "of" in extra and extra <= words.POLITIES,
        alike.subset and a.core[0] == b.core[0] and a.core[-1] == b.core[-1],
        is_respelled,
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
        "full names": alike.subset and min(a, b, key=lambda name: len(name.core)).is_company,
        "given names": alike.given_names_conflict and not is_respelled,
    }
    return RELATIONS[holds.index(True)], next((conflict for conflict, found in conflicts.items() if found), "")


def _are_one_word(a: str, b: str) -> bool:
    """But for a slip or another way of spelling it. A new ending makes another word, as in "Indian"."""
    is_inside = a[0] == b[0] and a[-1] == b[-1] and (a + b).isalpha()
    return is_inside and OSA.distance(a, b) <= min(len(a), len(b)) // 5


def _abbreviates(short: Name, long: Name) -> bool:
    """A loose acronym, such as "UNCTAD" or "Nasdaq": its letters come in order, or are the initials in any order."""
    letters, rest = "".join(short.core), iter("".join(long.words))
    if not (short.is_capitals and 1 < len(letters) < 10 and len(long.core) > 1 and not long.is_capitals):
        return False
    is_in_order = letters[0] == long.core[0][0] and all(letter in rest for letter in letters)
    covered = sum(initial in letters for initial in long.initials)
    return sorted(letters) == sorted(long.initials) or (is_in_order and covered > max(len(long.initials) / 2, 1))
