"""What can only be known once a whole file has been read: which names it uses, and how it mostly spells them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from extraction.document import Document, Relation, Span, normalised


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

    def __getitem__(self, name: str) -> str:
        if name not in self._answers:
            self.prefer([*(common for common, _ in self.counts.most_common()), name])
            self._answers[name] = self._chosen[normalised(name)]
        return self._answers[name]


@dataclass
class Inventory:
    labels: Spellings = field(default_factory=Spellings)
    types: Spellings = field(default_factory=Spellings)
    roles: dict[str, Spellings] = field(default_factory=dict)  # by normalised relation type
    document_labels: Spellings = field(default_factory=Spellings)
    _marked_labels: set[str] = field(default_factory=set)
    _marked_types: set[str] = field(default_factory=set)

    def for_next_file(self) -> "Inventory":
        return Inventory(self.labels, self.types, self.roles, self.document_labels)

    def roles_of(self, type: str) -> Spellings:
        return self.roles.setdefault(normalised(type), Spellings())

    def add(self, document: Document) -> None:
        self.labels.counts.update([span.label for span in document.spans + document.suggestions + document.rejected])
        self.labels.counts.update(sorted(document.complete_labels or ()))
        self.document_labels.counts.update(sorted(document.document_labels))
        self._marked_labels.update([span.label for span in document.spans])
        for relation in document.relations:
            self._marked_types.add(relation.label)
            self.types.counts[relation.label] += 1
            self.roles_of(relation.label).counts.update(relation.args.keys())

    def settle(self, document: Document) -> Document:
        """The document with one spelling for each name, and with what it is complete for spelled out."""
        labels = self._marked_labels if document.complete_labels is None else document.complete_labels
        types = self._marked_types if document.complete_relations is None else document.complete_relations
        is_done = document.state == "done"
        relations = (
            Relation(self.types[type], {self.roles_of(type)[role]: fillers for role, fillers in args.items()})
            for type, args in document.relations
        )
        return replace(
            document,
            spans=self._respelled(document.spans),
            suggestions=self._respelled(document.suggestions),
            rejected=self._respelled(document.rejected),
            relations=tuple(relations),
            document_labels=frozenset(self.document_labels[label] for label in document.document_labels),
            complete_labels=frozenset(self.labels[label] for label in labels) if is_done else None,
            complete_relations=frozenset(self.types[type] for type in types) if is_done else None,
        )

    def _respelled(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        if all(self.labels[label] == label for label in {span.label for span in spans}):
            return spans
        return tuple(span._replace(label=self.labels[span.label]) for span in spans)
