"""All that a model thinks of some texts, from which its suggestions are decoded, with or without a person's say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from extraction.document import Document, Reason, Span
from extraction.kernels import Floats, Ints, kernel
from extraction.nesting import in_layer
from extraction.overlaps import clear_of
from extraction.tagging.calibration import evidence_of, probabilities
from extraction.tagging.chain import Chain
from extraction.tagging.examples import path_of
from extraction.tagging.masks import rejections
from extraction.tagging.scheme import OUTSIDE, Found, Scheme, runs_of
from extraction.text.tokens import Batch

WORTH_ADDING, WORTH_REPLACING = 0.35, 0.6  # for a new suggestion: anywhere, and where one has been turned down
_REASONS = np.array([Reason.LEARNED, Reason.GENERAL, *[Reason.NAME] * 2, *[Reason.TERM] * 4], object)  # by Signs


@dataclass(frozen=True, eq=False)
class Opinion:
    scheme: Scheme  # the tagger's labels, then any that only names and terms have
    scores: Floats  # (tokens, width)
    transitions: Floats  # (previous tag, next tag), for the tagger's labels
    general: Ints  # (tokens,) the pretrained tagger's likeliest tags; none if there is no such tagger
    matches: Ints  # (names and terms, 5): first token, end, beginning tag, Sign, and whether it is contested
    calibration: Floats
    layers: Ints  # of each label

    def decode(self, batch: Batch) -> tuple[Found, Floats]:
        """The suggestions, and the evidence from which each has its probability."""
        if self.layers.any():
            parts, rows = zip(*(own.decode(batch) for own in self.by_layer().values()), strict=True)
            found, order = Found.merged(parts)
            return found, np.vstack(rows)[order]
        tags = len(self.transitions)
        chain = Chain(self.scores, self.transitions + self.scheme.legal_steps()[:tags, :tags], batch.first_tokens)
        path = chain.best_path()
        signs = _overlay(path, self.matches)
        firsts, ends = runs_of(path)
        own_path = np.where(path < tags, path, OUTSIDE) if tags < self.scheme.tags else path
        chances = chain.run_probabilities(own_path, firsts, ends, np.minimum(own_path[firsts] + 1, tags - 1))
        signs = signs[firsts]
        if len(self.general):
            differences = np.append(0, np.cumsum((self.general + 1) >> 1 != (path + 1) >> 1))
            signs |= differences[ends] == differences[firsts]
        evidence = evidence_of(np.where(own_path[firsts] == OUTSIDE, 0, chances), signs)
        chances = probabilities(self.calibration, evidence)
        return Found.of(self.scheme, batch, path, firsts, ends, chances, _REASONS[signs]), evidence

    def emptiness(self) -> Floats:
        """For each token, roughly the chance that it is in no span. Taggers overlook much, so this is set low."""
        margins = self.scores[:, OUTSIDE] - self.scores[:, 1 : len(self.transitions)].max(axis=1, initial=-np.inf)
        return expit(self.calibration[1] * np.minimum(margins, 20) * 0.65 - 1)

    def corrected(self, document: Document, suggestions: Sequence[Span]) -> list[Span]:
        """The suggestions that stand after a person's corrections, and those that follow from them."""
        layers = dict(zip(self.scheme.labels, self.layers.tolist(), strict=True))
        found = [
            span for layer, own in self.by_layer().items() for span in own._around(in_layer(document, layers, layer))
        ]
        before = {span.place: span for span in suggestions}
        elsewhere = {span.place for span in clear_of(document.rejected, found)}
        return [
            before.get(span.place) or span._replace(reason=Reason.CORRECTION)
            for span in found
            if span.place in before
            or (span.probability or 0) >= (WORTH_ADDING if span.place in elsewhere else WORTH_REPLACING)
        ]

    def by_layer(self) -> dict[int, "Opinion"]:
        """Each with the other layers' tags ruled out."""
        parts = {}
        for layer in set(self.layers.tolist()) | {0}:
            is_own = np.resize(np.append(True, (self.layers == layer).repeat(2)), self.scheme.width)
            scores = np.where(is_own[: self.scores.shape[1]], self.scores, np.float32(-np.inf))
            matches = self.matches[is_own[self.matches[:, 2]]]
            parts[layer] = replace(self, scores=scores, matches=matches, layers=np.zeros_like(self.layers))
        return parts

    def _around(self, document: Document) -> list[Span]:
        """For one text, decoded again with the sheet's spans fixed and its rejections ruled out."""
        batch = Batch.of([document.text])
        tags, labels = len(self.transitions), self.scheme.labels
        scheme = self.scheme.including(span.label for span in document.spans)
        path = path_of([document.spans], batch, scheme)
        allowed = np.ones(self.scores.shape, np.bool_)
        numbers, label_sets = rejections([document], batch)
        for number, rejected in enumerate(label_sets):
            for tag in (2 * labels.index(label) + 1 for label in rejected.intersection(labels)):
                allowed[numbers == number, tag : tag + 2] = False
        allowed[runs_of(path)[1][runs_of(path)[1] < len(path)], 2::2] = False  # a person's span goes no further
        marked = np.flatnonzero(path)
        allowed[marked] = False
        allowed[marked, np.where(path < tags, path, OUTSIDE)[marked]] = True
        touched = np.append(0, np.cumsum((path > OUTSIDE) | (numbers > 0)))
        matches = self.matches[touched[self.matches[:, 1]] == touched[self.matches[:, 0]]]
        corrected = replace(self, scores=np.where(allowed, self.scores, np.float32(-np.inf)), matches=matches)
        return clear_of(document.spans, corrected.decode(batch)[0].by_text()[0])


@kernel
def _overlay(path: Ints, matches: Ints) -> Ints:
    """A match replaces the spans within it, but cuts into none. Returns Signs, at the spans' first tokens.

    Later matches prevail. A contested one leaves the label to the tagger, where that has the same edges.
    """
    signs = np.zeros(len(path), np.int32)
    for match in range(len(matches)):
        first, end, tag, sign = matches[match, 0], matches[match, 1], matches[match, 2], matches[match, 3]
        after = path[end] if end < len(path) else OUTSIDE
        if (path[first] == OUTSIDE or path[first] & 1) and (after == OUTSIDE or after & 1):
            has_edges = path[first] != OUTSIDE
            for token in range(first + 1, end):
                has_edges &= path[token] == path[first] + 1
            is_same = has_edges and path[first] == tag
            if has_edges and not is_same and matches[match, 4]:
                continue
            for token in range(first + 1, end):
                path[token] = tag + 1
            path[first], signs[first] = tag, sign | (signs[first] if is_same else 0)
    return signs
