"""A text's best few segmentations, as exclusive alternatives."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from scipy.special import logit

from extraction.document import Reason, Span
from extraction.kernels import Floats, Ints, kernel
from extraction.tagging.chain import Chain
from extraction.tagging.examples import path_of
from extraction.tagging.lanes import pad
from extraction.tagging.opinion import Opinion
from extraction.tagging.scheme import Found, Scheme, runs_of
from extraction.text.tokens import Batch

ROUNDS, LONGEST_STEP = 8, 3.0  # of moving the suggestions' log odds towards their calibrated ones
FLATTEST = 0.2  # a calibration that has no faith in the lattice must not reverse its order

Alternative = tuple[float, tuple[Span, ...]]


def alternatives_of(opinion: Opinion, batch: Batch, most: int) -> list[list[Alternative]]:
    """For each text, its suggestions and then the likeliest others. Layers are taken to be independent."""
    first, *others = (_in_one_layer(own, batch, most) for own in opinion.by_layer().values())
    for layer in others:
        first = [_combined(*pair, most) for pair in zip(first, layer, strict=True)]
    return first


def tempered(opinion: Opinion, batch: Batch, suggestions: Sequence[Sequence[Span]]) -> Chain:
    """A flatter chain, in which the suggestions have about their calibrated probabilities, names and terms too."""
    scheme, known, slope = opinion.scheme, len(opinion.transitions), max(opinion.calibration[1], np.float32(FLATTEST))
    scores = pad(opinion.scores[:, :known] * slope, len(batch), scheme.width, -np.inf)
    transitions = pad(opinion.transitions * slope, scheme.tags, scheme.tags, 0) + scheme.legal_steps()
    path = path_of(suggestions, batch, scheme)
    (firsts, ends), inside = runs_of(path), np.flatnonzero(path)
    lengths, wanted = ends - firsts, _log_odds(np.array([span.probability for own in suggestions for span in own]))
    is_unthinkable = np.repeat(_chances(Chain(scores, transitions, batch.first_tokens), path) < 1e-4, lengths)
    lifted = inside[is_unthinkable]
    scores[lifted, path[lifted]] = scores[lifted].max(axis=1)
    goes_on = ~np.isin(ends, batch.first_tokens)
    for _ in range(ROUNDS):
        gaps = wanted - _log_odds(_chances(Chain(scores, transitions, batch.first_tokens), path))
        steps = gaps.clip(-LONGEST_STEP, LONGEST_STEP) / (lengths + 0.5)
        scores[inside, path[inside]] += np.repeat(steps, lengths)
        scores[ends[goes_on], path[firsts[goes_on]] + 1] -= steps[goes_on]
    return Chain(scores, transitions, batch.first_tokens)


def best_paths(chain: Chain, most: int) -> tuple[Ints, np.ndarray]:
    """(most, tokens), and their scores (most, sequences), which are -inf where a sequence has no further path."""
    paths, totals = np.zeros((most, len(chain.scores)), np.int32), np.empty((most, len(chain.bounds) - 1))
    _best_paths(chain.scores, chain.transitions, chain.tags, chain.bounds, paths, totals)
    return paths, totals


def _in_one_layer(opinion: Opinion, batch: Batch, most: int) -> list[list[Alternative]]:
    suggestions = opinion.decode(batch)[0].by_text()
    chain, suggested = tempered(opinion, batch, suggestions), path_of(suggestions, batch, opinion.scheme)
    paths, totals = best_paths(chain, most)
    ranked = [_spans(chain, path, opinion.scheme, batch) for path in paths]
    found = []
    for text, (first, end) in enumerate(pairwise(batch.first_tokens.tolist())):
        scores, tags = chain.scores[first:end], suggested[first:end]
        steps = chain.transitions[np.append(0, tags)[:-1], tags]
        own = scores[np.arange(end - first), tags].sum(dtype=float) + steps.sum(dtype=float)
        differs = (paths[:, first:end] != tags).any(axis=1) & np.isfinite(totals[:, text])
        ranks = np.flatnonzero(differs)[: most - 1]
        kept = np.append(own, totals[ranks, text])
        whole = max(Chain(scores, chain.transitions).log_partition(), np.logaddexp.reduce(kept) + 1e-9)
        spans = [suggestions[text], *(ranked[rank][text] for rank in ranks)]
        found.append(list(zip(np.exp(kept - whole).tolist(), spans, strict=True)))
    return found


def _combined(ones: list[Alternative], others: list[Alternative], most: int) -> list[Alternative]:
    first, *rest = ((one[0] * other[0], one[1] + other[1]) for one, other in product(ones, others))
    kept = [first, *sorted(rest, key=lambda own: -own[0])][:most]
    return [(chance, tuple(sorted(spans, key=lambda span: (span.start, -span.end)))) for chance, spans in kept]


def _spans(chain: Chain, path: Ints, scheme: Scheme, batch: Batch) -> list[tuple[Span, ...]]:
    firsts, ends = runs_of(path)
    reasons = np.array([Reason.LEARNED], object).repeat(len(firsts))
    return Found.of(scheme, batch, path, firsts, ends, _chances(chain, path), reasons).by_text()


def _chances(chain: Chain, path: Ints) -> Floats:
    firsts, ends = runs_of(path)
    return chain.run_probabilities(path, firsts, ends, path[firsts] + 1)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(chances.clip(1e-4, 1 - 1e-4))


@kernel
def _best_paths(scores: Floats, transitions: Floats, tags: int, bounds: Ints, paths: Ints, totals: np.ndarray) -> None:
    """A beam that knows the best score from each tag to the end loses none of the best paths."""
    most = len(paths)
    onward, parents = np.zeros((len(scores), tags)), np.zeros(paths.shape, np.int32)
    chosen, promises, grown = np.zeros(paths.shape, np.int32), np.empty(most), np.empty(most)
    for sequence in range(len(bounds) - 1):
        first, end = bounds[sequence], bounds[sequence + 1]
        for token in range(end - 2, first - 1, -1):
            for tag in range(tags):
                best = -np.inf
                for after in range(tags):
                    best = max(best, onward[token + 1, after] + transitions[tag, after] + scores[token + 1, after])
                onward[token, tag] = best
        for rank in range(most):
            totals[rank, sequence] = -np.inf if rank else 0
        for token in range(first, end):
            promises.fill(-np.inf)
            grown.fill(-np.inf)
            for rank in range(most):
                previous = chosen[rank, token - 1] if token > first else 0
                for tag in range(tags):
                    total = totals[rank, sequence] + transitions[previous, tag] + scores[token, tag]
                    place = most
                    while place and total + onward[token, tag] > promises[place - 1]:
                        place -= 1
                    for later in range(most - 1, place, -1):
                        promises[later], grown[later] = promises[later - 1], grown[later - 1]
                        chosen[later, token] = chosen[later - 1, token]
                        parents[later, token] = parents[later - 1, token]
                    if place < most:
                        promises[place], grown[place] = total + onward[token, tag], total
                        chosen[place, token], parents[place, token] = tag, rank
            for rank in range(most):
                totals[rank, sequence] = grown[rank]
        for rank in range(most):
            at = rank
            for token in range(end - 1, first - 1, -1) if totals[rank, sequence] > -np.inf else range(0, 0, -1):
                paths[rank, token], at = chosen[at, token], parents[at, token]
