"""Choosing among spans that overlap."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from extraction.document import Document, Place, Span
from extraction.nesting import Layers


def clear_of(taken: Iterable[Span], spans: Iterable[Span], layers: Layers | None = None) -> list[Span]:
    """The spans that overlap none of those taken in their own layer."""
    if layers:
        taken, spans, clear = list(taken), list(spans), set[Place]()
        for layer in {0, *layers.values()}:
            theirs, own = ([span for span in part if layers.get(span.label, 0) == layer] for part in (taken, spans))
            clear.update(span.place for span in clear_of(theirs, own))
        return [span for span in spans if span.place in clear]
    offsets = sorted(span[:2] for span in taken)
    starts, reaches = [start for start, _ in offsets], [0, *accumulate((end for _, end in offsets), max)]
    return [span for span in spans if reaches[bisect_left(starts, span.end)] <= span.start]


def longest_first(spans: Sequence[Span]) -> list[Span]:
    """In reading order, without those that a longer one overlaps."""
    kept, taken = [], bytearray(max((span.end for span in spans), default=0))
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if not taken[span.start] and not taken[span.end - 1]:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


def is_corrected(document: Document, suggestions: Sequence[Span], layers: Layers | None = None) -> bool:
    """Whether a person has contradicted any. Accepting one leaves the best path as it is."""
    marked, rejected = ({span.place for span in spans} for spans in (document.spans, document.rejected))
    unaccepted = [span for span in suggestions if span.place not in marked]
    return len(clear_of(document.spans, unaccepted, layers)) < len(unaccepted) or any(
        own.place in rejected for own in unaccepted
    )


def left_open(document: Document, suggestions: Iterable[Span], layers: Layers | None = None) -> list[Span]:
    rejected = {span.place for span in document.rejected}
    unjudged = (span for span in suggestions if span.place not in rejected and not document.is_complete_for(span.label))
    return clear_of(document.spans + document.suggestions, unjudged, layers)
