"""Layers. Spans of one layer exclude each other, and those of different layers nest."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.document import Document

MOST_LAYERS, SAMPLED = 4, 5_000  # spans
FEWEST_NESTED, NESTED_SHARE = 2, 0.05  # of a label's spans, inside another's, before the two get a layer each

Layers = Mapping[str, int]  # by label, from 0. One that is missing is in the first.


def layers_in(documents: Sequence[Document], chosen: Layers) -> dict[str, int]:
    """Those not in the first. A label that is not `chosen` goes to the first layer with none that it nests with."""
    counts, sizes, nested = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for document in documents[:: sum(len(own.spans) for own in documents) // SAMPLED + 1]:
        spans = sorted(document.spans, key=lambda span: (span.start, -span.end))
        starts = [span.start for span in spans]
        for number, outer in enumerate(spans, 1):
            counts[outer.label] += 1
            sizes[outer.label] += outer.end - outer.start
            for inner in spans[number : min(bisect_left(starts, outer.end), number + 50)]:
                nested[outer.label, inner.label] += inner.end <= outer.end
    apart = {pair for pair, count in nested.items() if count >= max(FEWEST_NESTED, NESTED_SHARE * counts[pair[1]])}
    holding, layers = Counter(outer for outer, inner in apart if outer != inner), dict(chosen)
    for label in sorted(counts.keys() - layers.keys(), key=lambda own: (-holding[own], -sizes[own] / counts[own], own)):
        taken = {layer for other, layer in layers.items() if (label, other) in apart or (other, label) in apart}
        layers[label] = min(set(range(MOST_LAYERS)) - taken, default=0)
    return {label: layer for label, layer in layers.items() if layer}


def in_layer(document: Document, layers: Layers, layer: int) -> Document:
    spans, rejected = (
        tuple(span for span in own if layers.get(span.label, 0) == layer) for own in (document.spans, document.rejected)
    )
    return replace(document, spans=spans, rejected=rejected, relations=())
