"""Which tags a sheet leaves possible for each token, as log priors."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from extraction.document import Document
from extraction.kernels import Floats, Ints
from extraction.tagging.scheme import OUTSIDE, Scheme
from extraction.text.tokens import Batch

UNMARKED = -3.0  # at most: the log odds of a span that nobody marked, near a person's other marks


def rejections(documents: Sequence[Document], batch: Batch) -> tuple[Ints, list[frozenset[str]]]:
    """For each token, the number of the set of labels that people have rejected on it. Set 0 is empty."""
    rows = [(text, span.start, span.end) for text, each in enumerate(documents) for span in each.rejected]
    labels = (span.label for each in documents for span in each.rejected)
    by_token: dict[int, set[str]] = defaultdict(set)
    for label, first, stop in zip(labels, *batch.tokens_under(*np.array(rows, np.int32).reshape(-1, 3).T), strict=True):
        for token in range(first, stop):
            by_token[token].add(label)
    numbers, sets = np.zeros(len(batch), np.int32), {frozenset[str](): 0}
    for token, own in by_token.items():
        numbers[token] = sets.setdefault(frozenset(own), len(sets))
    return numbers, list(sets)


def masks_of(
    documents: Sequence[Document],
    batch: Batch,
    scheme: Scheme,
    path: Ints,
    rejected: Ints,
    rejected_labels: list[frozenset[str]],
) -> tuple[Floats, Ints]:
    doubts = cache(lambda: _Doubts.of(documents, scheme))  # only partial sheets need them
    priors: dict[tuple[float, ...], int] = {}
    prior_numbers = np.array([priors.setdefault(_log_odds(each, scheme, doubts), len(priors)) for each in documents])
    is_complete = np.array([max(prior) == -np.inf for prior in priors])

    token_priors = prior_numbers[batch.text_of_tokens()]
    uncertain = np.flatnonzero((path == OUTSIDE) & ~is_complete[token_priors])
    cases, case_numbers = np.unique(
        token_priors[uncertain] * len(rejected_labels) + rejected[uncertain], return_inverse=True
    )

    listed = list(priors)
    masks = np.full((scheme.tags + len(cases), scheme.width), -np.inf, np.float32)
    masks[range(scheme.tags), range(scheme.tags)] = 0
    for mask, case in zip(masks[scheme.tags :], cases.tolist(), strict=True):
        prior_number, set_number = divmod(case, len(rejected_labels))
        is_rejected = [label in rejected_labels[set_number] for label in scheme.labels]
        odds = np.where(is_rejected, -np.inf, listed[prior_number])
        mask[OUTSIDE], mask[1 : scheme.tags : 2], mask[2 : scheme.tags : 2] = 0, odds, odds / 2
    mask_numbers = path.copy()
    mask_numbers[uncertain] = scheme.tags + case_numbers
    return masks, mask_numbers


class _Doubts(NamedTuple):
    """For each label, the log odds of a span that a sheet does not have."""

    unmarked: tuple[float, ...]  # where someone is marking that label
    not_looked_for: tuple[float, ...]  # on a sheet that was done before the label existed

    @classmethod
    def of(cls, documents: Sequence[Document], scheme: Scheme) -> "_Doubts":
        """Gaps are evidence only as far as better evidence is lacking.

        With too much doubt, accepting one suggestion drives out its neighbours, and old sheets outvote a new label.
        With none, a label that has one example takes over every word that no sheet denies it.
        """
        counts = Counter((span.label, each.is_complete_for(span.label)) for each in documents for span in each.spans)
        done, partial = (np.array([counts[label, is_done] for label in scheme.labels]) for is_done in (True, False))
        unmarked = UNMARKED * (partial + 0.01) / (partial + 0.01 + 5 * done) / (1 + done)
        return cls(tuple(unmarked.tolist()), tuple((UNMARKED / np.maximum(done + partial, 1) ** 2).tolist()))


def _log_odds(document: Document, scheme: Scheme, doubts: Callable[[], _Doubts]) -> tuple[float, ...]:
    complete = document.complete_labels
    if document.state != "done":
        return doubts().unmarked
    if complete is None or complete.issuperset(scheme.labels):
        return (-np.inf,) * len(scheme.labels)
    used = {span.label for span in document.spans}
    return tuple(
        -np.inf if label in complete else unmarked if label in used else not_looked_for
        for label, unmarked, not_looked_for in zip(scheme.labels, *doubts(), strict=True)
    )
