"""Pairs of spans in one sentence that could be a relation, with the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from scipy import sparse

from extraction.document import Document, normalised
from extraction.relations.contexts import Rarities, context_counts, weighted
from extraction.relations.facts import Identity, Occurrence, Pair, Role, identity_of
from extraction.text.sentences import by_sentence

# A pair is at most this many spans apart, or a long list would give a number of pairs that grows with its square.
REACH = 30


@dataclass
class Candidates:
    """Grows batch by batch, and keeps no text."""

    roles: Sequence[Role]
    is_symmetric: bool = False
    language: str = "en"
    stated_as: str | None = None  # the documents' relations with this label are pairs too, however far apart
    stated: set[Occurrence] = field(default_factory=set)
    pairs: list[Pair] = field(default_factory=list)
    facts: dict[Identity, int] = field(default_factory=dict)
    _counts: list[sparse.csr_array] = field(default_factory=list)

    def add(self, documents: Sequence[Document]) -> None:
        """Each document needs an id. People's spans and suggestions count alike."""
        found = [self._with_stated(document, self._pairs_in(document)) for document in documents]
        self.pairs += [pair for pairs in found for pair in pairs]
        if any(found):
            with_pairs = [(document, pairs) for document, pairs in zip(documents, found, strict=True) if pairs]
            self._counts.append(context_counts(with_pairs, has_order=not self.is_symmetric))

    def contexts(self, rarities: Rarities | None = None) -> tuple[sparse.csr_array, Rarities]:
        """A unit vector per pair, and the terms that its columns stand for."""
        return weighted(sparse.vstack(self._counts, format="csr"), rarities)

    def _with_stated(self, document: Document, pairs: list[Pair]) -> list[Pair]:
        linked = [
            (document.spans[i], document.spans[j])
            for label, args, *_ in document.relations
            if label == self.stated_as
            for i, j in product(*(args.get(role.name, ()) for role in self.roles))
        ]
        found = {(pair.spans[0].place, pair.spans[1].place) for pair in pairs} if linked else set()
        for first, second in linked:
            places = first.place, second.place
            self.stated.add((str(document.id), *places))
            if places not in found and not (self.is_symmetric and places[::-1] in found):
                values = document.text[first.start : first.end], document.text[second.start : second.end]
                fact = self.facts.setdefault(identity_of(values, self.is_symmetric), len(self.facts))
                reach = min(first.start, second.start), max(first.end, second.end)
                pairs.append(Pair(str(document.id), (first, second), values, reach, fact))
        return pairs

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
