"""QXtract (Agichtein and Gravano, 2003): three learners turn useful and useless documents into keyword queries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from extraction.kernels import Flags
from extraction.retrieval.postings import Postings, in_all, in_any
from extraction.text.tokens import LOWER, Batch

TERMS, RULES, LONGEST_RULE = 30, 15, 3

_Learned = Iterator[tuple[list[int], float]]  # columns, and a weight


class Keywords(NamedTuple):
    words: tuple[str, ...]  # a document needs them all
    keys: tuple[int, ...]
    weight: float


def learned(texts: Sequence[str], is_useful: Flags) -> list[Keywords]:
    """The rules first. Each learner's weights sum to 1."""
    batch = Batch.of(texts)
    keys, tokens, columns = np.unique(batch.attributes[:, LOWER], return_index=True, return_inverse=True)
    has = sparse.csr_array((np.ones(len(columns)), (batch.text_of_tokens(), columns)), (len(texts), len(keys))).sign()
    text = "\n".join(texts)
    words = {
        own: text[batch.starts[tokens[own]] : batch.ends[tokens[own]]].lower()
        for own in np.flatnonzero(is_useful @ has > 1)
    }
    kept = [column for column, word in words.items() if word.isalnum()]
    queries = []
    for learner in (_rules, _linear, _okapi) if kept else ():
        found = [
            ([kept[own] for own in terms], weight) for terms, weight in learner(has[:, kept], is_useful) if weight > 0
        ]
        total = sum(weight for _, weight in found)
        queries += [
            Keywords(tuple(words[own] for own in terms), tuple(keys[terms].tolist()), weight / total)
            for terms, weight in found
        ]
    return queries


def retrieved(queries: Sequence[Keywords], postings: Mapping[int, Postings]) -> Postings:
    """A document scores the weights of the queries that it answers."""
    answers = ((in_all([postings[key] for key in own.keys]).documents, own.weight) for own in queries)
    return in_any([Postings(ids, np.full(len(ids), weight, np.float32)) for ids, weight in answers])


def _okapi(has: sparse.csr_array, is_useful: Flags) -> _Learned:
    """Robertson and Spärck Jones's weights, for the terms with the highest selection values."""
    useful, useless = is_useful @ has, ~is_useful @ has
    weights = np.log(
        (useful + 0.5) / (is_useful.sum() - useful + 0.5) * ((~is_useful).sum() - useless + 0.5) / (useless + 0.5)
    )
    values = weights * (useful / is_useful.sum() - useless / max((~is_useful).sum(), 1)).clip(0)
    return (([own], weights[own]) for own in np.argsort(-values)[:TERMS].tolist())


def _linear(has: sparse.csr_array, is_useful: Flags) -> _Learned:
    weights = lsqr(has, is_useful - is_useful.mean(), 10, iter_lim=20)[0]
    return (([own], weights[own]) for own in np.argsort(-weights)[:TERMS].tolist())


def _rules(has: sparse.csr_array, is_useful: Flags) -> _Learned:
    """Each grows by FOIL's gain, on the useful documents that the earlier ones have left, and weighs its precision."""
    left, columns = is_useful.copy(), has.tocsc()
    for _ in range(RULES):
        covered, terms = left | ~is_useful, list[int]()
        while len(terms) < LONGEST_RULE and (covered & left).any():
            right, every = (covered & left) @ has, covered @ has
            gains = right * np.log((right + 0.5) / (every + 2) * covered.sum() / (covered & left).sum())
            if gains.max() < 2:
                break
            terms.append(int(gains.argmax()))
            covered &= columns[:, [terms[-1]]].toarray().ravel() > 0
        if not terms:
            return
        yield terms, (covered & left).sum() / (covered.sum() + 2)
        left &= ~covered
