"""Pairs of spans in one sentence that could be a relation, with the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy import sparse

from extraction.document import Document, normalised
from extraction.relations.contexts import context_counts, weighted
from extraction.relations.facts import Identity, Pair, Role
from extraction.text.sentences import by_sentence

# A pair is at most this many spans apart, or a long list would give a number of pairs that grows with its square.
REACH = 30


@dataclass
class Candidates:
    """Grows batch by batch, and keeps no text."""

    roles: Sequence[Role]
    is_symmetric: bool = False
    language: str = "en"
    pairs: list[Pair] = field(default_factory=list)
    facts: dict[Identity, int] = field(default_factory=dict)
    _counts: list[sparse.csr_array] = field(default_factory=list)

    def add(self, documents: Sequence[Document]) -> None:
        """Each document needs an id. People's spans and suggestions count alike."""
        found = [self._pairs_in(document) for document in documents]
        self.pairs += [pair for pairs in found for pair in pairs]
        if any(found):
            with_pairs = [(document, pairs) for document, pairs in zip(documents, found, strict=True) if pairs]
            self._counts.append(context_counts(with_pairs, has_order=not self.is_symmetric))

    def contexts(self) -> sparse.csr_array:
        """A unit vector per pair."""
        return weighted(sparse.vstack(self._counts, format="csr"))

    def _pairs_in(self, document: Document) -> list[Pair]:
        first_labels, second_labels = (role.labels for role in self.roles)
        fillers = [
            span
            for span in document.spans + document.suggestions
            if span.label in first_labels or span.label in second_labels
        ]
        pairs = []
        for start, end, spans in by_sentence(document.text, fillers, self.language) if len(fillers) > 1 else ():
            values = [document.text[span.start : span.end] for span in spans]
            names = [normalised(value) for value in values]
            for i, first in enumerate(spans):
                if first.label not in first_labels:
                    continue
                for j in range(max(i - REACH, 0), min(i + REACH + 1, len(spans))):
                    second = spans[j]
                    if second.label not in second_labels or names[i] == names[j] or first.overlaps(second):
                        continue
                    identity = names[i], names[j]
                    if self.is_symmetric:
                        if j < i and second.label in first_labels and first.label in second_labels:
                            continue  # already found the other way round
                        identity = min(identity), max(identity)
                    fact = self.facts.setdefault(identity, len(self.facts))
                    pairs.append(Pair(str(document.id), (first, second), (values[i], values[j]), (start, end), fact))
        return pairs
