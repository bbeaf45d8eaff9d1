"""The evidence that a spelling stands for a fuller one, or for a row."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import log

import numpy as np
import regex
from scipy import sparse

from extraction.document import normalised
from extraction.kernels import Floats
from extraction.linking.matching import blocking, vectors
from extraction.linking.matching.evidence import Evidence
from extraction.linking.matching.items import Item
from extraction.linking.matching.kinship import Kinship, Spelling, kinship
from extraction.linking.names import LONGEST, Name, acronyms
from extraction.relations.pool import Positions

_KINDS = ("PER", "ORG", "LOC", "")
# The log odds of a pair that has no rival, for each of those kinds.
_ODDS = {
    Kinship.SAME: (5, 5, 5, 5),
    Kinship.RESTYLED: (1.5, 1.5, 1.5, 1.5),
    Kinship.RETITLED: (2, -1, -2, -1),
    Kinship.SMALL_WORDS: (1, 2, 1, 3),
    Kinship.ABBREVIATED: (2, 2.5, 2, 2.5),
    Kinship.CLIPPED: (-0.5, -1, -2, -1),
    Kinship.INITIALS: (2.5, 0.5, -0.5, 2),
    Kinship.BARE_INITIALS: (2, -1, -2, -1.5),
    Kinship.TYPO: (-0.5, 2, -0.5, 2.5),
    Kinship.LETTER: (-1, -1, -2, -1.5),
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
        (2.5, 2),  # how alike their letters are, where their kinship says little
        (-2, 1),  # only one has a number or "Jr", or their numbers clash
        (-1, 2),  # how often the rarer is used, where it would be a typo
        (3, 2),  # how far it falls short of half of the other's words, where it is a choice of them
        (0, 10),  # a constant
        (2, 0.5),  # how alike their contexts are
    ]
).T
_NUMBERING = len(Kinship) + 1  # the column of the second of those
_LESSER_CONTEXT = 0.2  # for doubtful pairs, as two firms in one sentence share their context too
_MOST_CONTEXT = 200  # words
_WORD = regex.compile(r"\w+")
_HOPELESS = -4.25
_PARTS = Kinship.SURNAME, Kinship.FIRST_WORDS, Kinship.PART


@dataclass(frozen=True, eq=False)
class Spellings:
    items: Sequence[Item]
    ranks: Positions  # rows first, then from the fullest name to the shortest
    leaders: Positions  # for each item, the most frequent of those that differ from it only in case and punctuation
    contexts: sparse.csr_array
    evidence: Evidence  # of leaders, each with one of a lower rank

    @staticmethod
    def of(items: Sequence[Item], kind: str) -> "Spellings":
        # Rows alone need none of this: they are matched by their cells.
        named = items if any(not item.table for item in items) else ()
        spellings = [Spelling.of(item.name) for item in named]
        by_count = sorted(range(len(named)), key=lambda own: -items[own].count)
        leaders, first = np.arange(len(items)), dict[Hashable, int]()
        for own in by_count:
            if not items[own].table:
                leaders[own] = first.setdefault(_twinship(items[own].name, spellings[own]), own)
        ranks = np.arange(len(items))
        ranks[sorted(by_count, key=lambda own: _precedence(items[own], spellings[own]))] = range(len(named))
        hosts = np.array([own for own in by_count if leaders[own] == own], np.int64)
        sought = vectors.marked((() if items[own].table else _sought(spellings[own].name) for own in hosts), len(hosts))
        offered = vectors.marked((_offered(spellings[own].name) for own in hosts), len(hosts))
        pairs = hosts[blocking.nearest(sought, offered, most=6, keys=10, block=30, ranks=ranks[hosts])]
        contexts = vectors.weighted(vectors.marked(map(_context, named)))
        signs, prior = signs_of(items, pairs, contexts, spellings), prior_of(kind)
        signs[signs[:, :-1] @ prior[:-1] < 0, -1] *= _LESSER_CONTEXT
        is_kept = signs @ prior > _HOPELESS
        evidence = Evidence(pairs[is_kept], signs[is_kept], prior, np.append(np.ones(len(Kinship)), _FIRMNESS))
        return Spellings(items, ranks, leaders, contexts, evidence)


def are_unlike(signs: Floats) -> np.ndarray:
    """Whether a number or a word tells each pair apart."""
    return signs[:, [Kinship.CLASH, Kinship.NONE, _NUMBERING]].sum(axis=1) > 0


def prior_of(kind: str) -> Floats:
    column = _KINDS.index(kind if kind in _KINDS else "")
    return np.append([_ODDS[own][column] for own in Kinship], _FURTHER).astype(np.float32)


def signs_of(
    items: Sequence[Item], pairs: Positions, contexts: sparse.csr_array | None = None, spelled: Sequence[Spelling] = ()
) -> Floats:
    """(pairs, signs). `spelled` saves taking the items' names apart again."""
    spelling = spelled.__getitem__ if spelled else lru_cache(50_000)(lambda own: Spelling.of(items[own].name))

    def described(a: int, b: int) -> tuple[float, ...]:
        ours, theirs = spelling(a), spelling(b)
        kin, like = kinship(ours, theirs)
        letters = max(0, 2 * like.spelling - 1) if kin >= Kinship.CLASH else 0
        is_numbered = kin != Kinship.ACRONYM and ours.numbers != theirs.numbers
        numbering = is_numbered * (0.5 if kin >= Kinship.CLASH else 1)
        use = log(max(1, min(items[a].count, items[b].count))) if kin in (Kinship.TYPO, Kinship.LETTER) else 0
        return kin, letters, numbering, use, min(like.shared - 0.5, 0) if kin in _PARTS else 0, 1

    found = np.fromiter(map(described, *pairs.T), np.dtype((np.float32, len(_FURTHER))), len(pairs))
    alike = np.zeros(len(pairs)) if contexts is None else vectors.cosines(contexts, pairs)
    return np.hstack([found[:, :1] == np.arange(len(Kinship)), found[:, 1:], alike[:, None]], dtype=np.float32)


def _twinship(text: str, spelling: Spelling) -> Hashable:
    return (spelling.name.words, spelling.signs) if spelling.name.words else normalised(text)


def _precedence(item: Item, spelling: Spelling) -> tuple[int, ...]:
    name = spelling.name
    return not item.table, -sum(map(len, name.core)), not spelling.legal_form, -sum(map(len, name.words))


def _context(item: Item) -> list[str]:
    """A row's other cells are what its mentions would have near them."""
    cells = (cell for cell in item.fields.values() if cell != item.name)
    words = chain(item.context, (word[0] for cell in cells for word in _WORD.finditer(cell)))
    return [word.casefold() for word in islice(words, _MOST_CONTEXT)]


def _sought(name: Name) -> Iterator[str]:
    core = name.core[:LONGEST]
    yield from blocking.keys_of(core)
    # These count three times over: a name must find its equal among many that only contain it.
    yield from (f"{copy}={''.join(core)}" for copy in range(3 if core else 0))
    if len(core) > 1:
        yield from (f"{name.initials[:1]}.{core[-1]}", " ".join(sorted(core)))
    if len(name.initials) > 2:
        yield f".{name.initials}"


def _offered(name: Name) -> Iterator[str]:
    yield from _sought(name)
    yield from (f"{copy}={letters}" for letters in acronyms(name) for copy in range(2))
