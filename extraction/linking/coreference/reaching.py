"""Lets relations reach a name through the other mentions of its chain."""

from collections.abc import Iterable

from extraction.document import Document, Span
from extraction.linking.coreference.resolver import Chain


def stand_ins(document: Document, chains: Iterable[Chain]) -> list[tuple[Span, Span]]:
    """Each mention that is not its chain's name, as a span with the name's label, and then the name. In reading order.

    A mention that a person has rejected as a span of that label stands in for nothing.
    """
    rejected = {span.place for span in document.rejected}
    pairs = [
        (Span(start, end, name.label, probability), name)
        for mentions, name in chains
        if name
        for start, end, probability in mentions
        if (start, end) != name[:2] and (start, end, name.label) not in rejected
    ]
    return sorted(pairs, key=lambda pair: pair[0].place)
