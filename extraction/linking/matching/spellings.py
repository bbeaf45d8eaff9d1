"""The evidence that a spelling stands for a fuller one, or for a row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from scipy import sparse

from extraction.document import normalised
from extraction.kernels import Floats
from extraction.linking.matching import blocking, vectors
from extraction.linking.matching.evidence import Evidence
from extraction.linking.matching.items import Item
from extraction.linking.matching.kinship import MOST_CHARACTERS, Kinship, Spelling, kinship
from extraction.linking.names import LONGEST, Name, acronyms
from extraction.relations.pool import Numbers, Positions

_KINDS = ("PER", "ORG", "LOC", "")
# The log odds of a pair that has no rival, for each of those kinds.
_ODDS = {
    Kinship.SAME: (5, 5, 5, 5),
    Kinship.RESTYLED: (1, 1, 1, 1),
    Kinship.RETITLED: (2, -1, -2, -1),
    Kinship.SMALL_WORDS: (1, 2, 1, 3),
    Kinship.ABBREVIATED: (2, 2.5, 2, 2.5),
    Kinship.CLIPPED: (-0.5, -1, -2, -1),
    Kinship.INITIALS: (2.5, 0.5, -0.5, 2),
    Kinship.TYPO_IN_LONG: (2, 2, 1, 3),
    Kinship.TYPO: (-0.5, -0.5, -1.5, -0.5),
    Kinship.REORDERED: (2, -0.5, -1, -0.5),
    Kinship.ACRONYM: (-2, -0.5, -0.5, -0.5),
    Kinship.SURNAME: (-0.5, -2, -3, -2),
    Kinship.FIRST_WORDS: (-1.5, -1, -2, -2),
    Kinship.PART: (-1, -2.5, -3, -2.5),
    Kinship.CROSSED: (-0.5, -2, -2, -0.5),
    Kinship.CLASH: (-4.5, -4.5, -4.5, -4.5),
    Kinship.NONE: (-4.5, -4.5, -4.5, -4.5),
}
# Then the weight and the firmness of each further sign.
_FURTHER, _FIRMNESS = np.array(
    [
        (2, 0.5),  # how alike their letters are, where their kinship says little
        (-3, 0.5),  # only one has a number, or "Jr"
        (2, 0.3),  # how alike their contexts are
        (0, 0.5),  # the share of their words that both have, less a half
        (0, 2),  # a constant
    ]
).T
_MOST_CONTEXT = 200  # words
_HOPELESS = -4.25


@dataclass(frozen=True, eq=False)
class Spellings:
    items: Sequence[Item]
    ranks: Positions  # rows first, then from the fullest name to the shortest
    leaders: Positions  # for each item, the most frequent of those that differ from it only in case and punctuation
    contexts: sparse.csr_array
    evidence: Evidence  # of leaders, each with one of a lower rank

    @staticmethod
    def of(items: Sequence[Item], kind: str) -> "Spellings":
        spellings = [Spelling.of(item.name) for item in items]
        by_count = sorted(range(len(items)), key=lambda own: -items[own].count)
        leaders, first = np.arange(len(items)), dict[tuple, int]()
        for own in by_count:
            if not items[own].table:
                name, marks = spellings[own][:2]
                is_whole = name.words and len(items[own].name) <= MOST_CHARACTERS
                leaders[own] = first.setdefault(
                    (name.words, marks) if is_whole else (normalised(items[own].name),), own
                )
        order = sorted(by_count, key=lambda own: (not items[own].table, *_brevity(spellings[own].name)))
        ranks = np.argsort(np.array(order, np.int64))
        hosts = np.array([own for own in by_count if leaders[own] == own], np.int64)
        contexts = vectors.weighted(map(_context, items))
        found = blocking.nearest(
            vectors.marked(() if items[own].table else _sought(spellings[own].name) for own in hosts),
            vectors.marked(_offered(spellings[own].name) for own in hosts),
            most=6,
            keys=10,
            block=30,
            ranks=ranks[hosts],
        )
        pairs, prior = hosts[found], prior_of(kind)
        signs = signs_of(spellings, pairs, contexts)
        is_kept = signs @ prior > _HOPELESS
        firmness = np.append(np.full(len(Kinship), 0.5), _FIRMNESS)
        return Spellings(items, ranks, leaders, contexts, Evidence(pairs[is_kept], signs[is_kept], prior, firmness))

    def signs(self, pairs: Positions) -> Floats:
        """Of pairs that blocking did not find."""
        spellings = {own: Spelling.of(self.items[own].name) for own in np.unique(pairs).tolist()}
        return signs_of(spellings, pairs, self.contexts)


def prior_of(kind: str) -> Numbers:
    column = _KINDS.index(kind if kind in _KINDS else "")
    return np.append([_ODDS[own][column] for own in Kinship], _FURTHER)


def signs_of(
    spellings: Sequence[Spelling] | dict[int, Spelling], pairs: Positions, contexts: sparse.csr_array | None = None
) -> Floats:
    def described(a: Spelling, b: Spelling) -> tuple[float, ...]:
        kin, like = kinship(a, b)
        letters = max(0, like.spelling - 0.6) / 0.4 if kin >= Kinship.CLASH else 0
        is_numbered = Kinship.SURNAME <= kin < Kinship.CLASH or kin == Kinship.INITIALS
        return kin, letters, is_numbered and a.numbers != b.numbers, 0, like.shared - 0.5, 1

    found = np.fromiter(
        (described(spellings[a], spellings[b]) for a, b in pairs), (np.float32, 1 + len(_FURTHER)), len(pairs)
    )
    if contexts is not None:
        found[:, 3] = vectors.cosines(contexts, pairs)
    return np.hstack([found[:, :1] == np.arange(len(Kinship)), found[:, 1:]], dtype=np.float32)


def _brevity(name: Name) -> tuple[int, int]:
    return -sum(map(len, name.core)), -sum(map(len, name.words))


def _context(item: Item) -> list[str]:
    """A row's other cells are what its mentions would have near them."""
    cells = (cell for cell in item.fields.values() if cell != item.name)
    words = chain(item.context, chain.from_iterable(Spelling.of(cell).name.words for cell in cells))
    return [word.casefold() for word in islice(words, _MOST_CONTEXT)]


def _sought(name: Name) -> Iterator[str]:
    core = name.core[:LONGEST]
    yield from blocking.keys_of(core)
    # These count three times over: a name must find its equal among many that only contain it.
    yield from (f"{copy}={''.join(core)}" for copy in range(3 if core else 0))
    if len(core) > 1:
        yield from (f"{core[0][0]}.{core[-1]}", " ".join(sorted(core)))
    if len(name.initials) > 2:
        yield f".{name.initials}"


def _offered(name: Name) -> Iterator[str]:
    yield from _sought(name)
    yield from (f"{copy}={letters}" for letters in acronyms(name) for copy in range(2))
