"""What a format cannot hold, counted while it is written."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import product

from extraction.document import PAIR_ROLES, Document, Relation


@dataclass
class Writing:
    """One export, while it is written."""

    has_relations: bool = True
    language: str = "en"
    losses: Counter[str] = field(default_factory=Counter)


# Each part of a document that some format lacks, with what to call its loss and how to count it.
_PARTS: dict[str, tuple[str, Callable[[Document], int]]] = {
    "fragments": ("discontinuous spans joined", lambda own: len([1 for span in own.spans if span.fragments])),
    "attributes": ("attributes of spans dropped", lambda own: sum([len(span.attributes) for span in own.spans])),
    "notes": ("notes on spans dropped", lambda own: len([1 for span in own.spans if span.note])),
    "relations": ("relations dropped", lambda own: len(own.relations)),
    "suggestions": ("suggestions dropped", lambda own: len(own.suggestions)),
    "rejections": ("rejections dropped", lambda own: len(own.rejected) + len(own.rejected_relations)),
    "meanings": ("chains, corrected values and links dropped", lambda own: sum(map(len, own.meanings))),
    "document labels": ("document labels dropped", lambda own: len(own.document_labels)),
    "comments": ("comments dropped", lambda own: len(own.comments)),
    "sheets": ("annotators' own sheets dropped", lambda own: len(own.sheets)),
    "meta": ("documents whose metadata was dropped", lambda own: bool(own.meta.keys() - {"file", "line"})),
    "layout": ("documents whose pages or HTML tags were dropped", lambda own: bool(own.page_starts or own.elements)),
    "state": (
        "documents that no longer say whether they are done",
        lambda own: own.state != ("done" if own.spans else "open"),
    ),
}


def count_losses(document: Document, losses: Counter[str], *, holds: Collection[str]) -> None:
    for part, (loss, count) in _PARTS.items():
        if part not in holds and (lost := count(document)):
            losses[loss] += lost


def as_pairs(
    document: Document, losses: Counter[str], *, has_details: bool = False
) -> Iterator[tuple[Relation, int, int]]:
    """For formats whose relations go from one span to another."""
    for relation in document.relations:
        if len(relation.args) != 2:
            losses["relations dropped, as they have more than two roles"] += 1
            continue
        pairs = list(product(*relation.args.values()))
        losses["relations split into pairs"] += len(pairs) > 1
        losses["links to relations moved to their first span"] += len(relation.inner)
        if not has_details:
            losses["relations whose role names were dropped"] += tuple(relation.args) != PAIR_ROLES
            details = relation.note or relation.attributes.keys() - {"direction"}
            losses["relations whose attributes or note were dropped"] += bool(details)
        yield from ((relation, head, tail) for head, tail in pairs)


def told(counts: Counter[str]) -> list[str]:
    return [f"{what[0].upper()}{what[1:]}: {count:,}" for what, count in counts.items() if count]
