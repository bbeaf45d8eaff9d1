from dataclasses import dataclass, replace

from annotate.models import Project, Role
from extraction.document import Document, Relation, Span


@dataclass(frozen=True)
class Names:
    """Spells out the ids in a loaded document. Read them after the document, so that none is missing."""

    labels: dict[str, str]
    types: dict[str, str]
    roles: dict[str, str]
    document_labels: dict[str, str]

    @classmethod
    def of(cls, project: Project) -> "Names":
        tables = (
            project.labels.all(),
            project.relation_types.all(),
            Role.objects.filter(relation_type__project=project),
            project.document_labels.all(),
        )
        return cls(*({str(pk): name for pk, name in table.values_list("pk", "name")} for table in tables))

    def spell(self, document: Document) -> Document:
        relations = (
            Relation(self.types[label], {self.roles[role]: fillers for role, fillers in args.items()})
            for label, args in document.relations
        )
        return replace(
            document,
            spans=self._spans(document.spans),
            suggestions=self._spans(document.suggestions),
            rejected=self._spans(document.rejected),
            relations=tuple(relations),
            document_labels=_known(self.document_labels, document.document_labels),
            complete_labels=_known(self.labels, document.complete_labels),
            complete_relations=_known(self.types, document.complete_relations),
        )

    def _spans(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(Span(span.start, span.end, self.labels[span.label], *span[3:]) for span in spans)


def _known(names: dict[str, str], ids: frozenset[str] | None) -> frozenset[str]:
    return frozenset(names[id] for id in ids or () if id in names)
