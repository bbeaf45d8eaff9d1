"""What can only be known once whole files have been read: which names they use, and how they mostly spell them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from extraction.document import Document, RejectedRelation, Relation, Span, normalised


class Spellings:
    """Names that differ only in letter case or Unicode form are one name."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._chosen: dict[str, str] = {}
        self._answers: dict[str, str] = {}

    def prefer(self, names: Iterable[str]) -> None:
        """These win, unless a spelling has been chosen already."""
        for name in names:
            self._chosen.setdefault(normalised(name), name)

    def distinct(self) -> int:
        return len(set(map(normalised, self.counts)))

    def __getitem__(self, name: str) -> str:
        if name not in self._answers:
            if normalised(name) not in self._chosen:
                self.prefer([*(common for common, _ in self.counts.most_common()), name])
            self._answers[name] = self._chosen[normalised(name)]
        return self._answers[name]


@dataclass
class Inventory:
    labels: Spellings = field(default_factory=Spellings)
    types: Spellings = field(default_factory=Spellings)
    roles: dict[str, Spellings] = field(default_factory=dict)  # by normalised relation type
    document_labels: Spellings = field(default_factory=Spellings)
    fillers: dict[tuple[str, str, str], None] = field(default_factory=dict)  # relation type, role, label
    annotators: dict[str, None] = field(default_factory=dict)
    schemas: list[Mapping[str, Any]] = field(default_factory=list)
    # By collection: what people marked there.
    _marked_labels: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _marked_types: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def roles_of(self, type: str) -> Spellings:
        return self.roles.setdefault(normalised(type), Spellings())

    def add(self, document: Document, collection: str) -> None:
        labels = [span.label for span in document.spans]
        self._marked_labels[collection].update(labels)
        labels += [span.label for span in document.suggestions + document.rejected]
        labels += [place[2] for _, places in document.rejected_relations for place in places]
        self.labels.counts.update(labels + sorted(document.complete_labels or ()))
        if document.document_labels:
            self.document_labels.counts.update(sorted(document.document_labels))
        for type, args, *_ in document.relations:
            self._marked_types[collection].add(type)
            self.types.counts[type] += 1
            self.roles_of(type).counts.update(args.keys())
            self.fillers |= {(type, role, document.spans[i].label): None for role in args for i in args[role]}
        if document.annotator:
            self.annotators[document.annotator] = None
        if document.schema:
            self.schemas.append(document.schema)
        for sheet in document.sheets:
            self.add(sheet, collection)

    def settle(self, document: Document, collection: str) -> Document:
        """The document with one spelling for each name, and with what it is complete for spelled out."""
        labels, types = document.complete_labels, document.complete_relations
        labels_meant = self._marked_labels[collection] if labels is None else labels
        types_meant = self._marked_types[collection] if types is None else types
        is_done = document.state == "done"
        return replace(
            document,
            spans=self._respelled(document.spans),
            suggestions=self._respelled(document.suggestions),
            rejected=self._respelled(document.rejected),
            relations=tuple(map(self._relation, document.relations)),
            rejected_relations=tuple(
                RejectedRelation(
                    self.types[type], tuple((start, end, self.labels[label]) for start, end, label in places)
                )
                for type, places in document.rejected_relations
            ),
            document_labels=frozenset(self.document_labels[label] for label in document.document_labels),
            complete_labels=frozenset(map(self.labels.__getitem__, labels_meant)) if is_done else None,
            complete_relations=frozenset(map(self.types.__getitem__, types_meant)) if is_done else None,
            sheets=tuple(self.settle(sheet, collection) for sheet in document.sheets),
        )

    def _relation(self, relation: Relation) -> Relation:
        roles = self.roles_of(relation.label)
        args, inner = ({roles[role]: own for role, own in part.items()} for part in (relation.args, relation.inner))
        return Relation(self.types[relation.label], args, relation.attributes, relation.note, inner)  # type: ignore[arg-type]

    def _respelled(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        if not spans or all(self.labels[label] == label for label in {span.label for span in spans}):
            return spans
        return tuple(span._replace(label=self.labels[span.label]) for span in spans)
