from dataclasses import dataclass, replace
from typing import TypeVar

from django.db.models import Model, QuerySet

from annotate.models import Project, Role
from extraction.document import Document, RejectedRelation, Relation, Span, normalised
from extraction.errors import InputError

Row = TypeVar("Row", bound=Model)


class NoSuchName(InputError):
    pass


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
        return replace(
            document,
            spans=self._spans(document.spans),
            suggestions=self._spans(document.suggestions),
            rejected=self._spans(document.rejected),
            relations=tuple(map(self._relation, document.relations)),
            rejected_relations=tuple(
                RejectedRelation(self.types[type], tuple((start, end, self.labels[id]) for start, end, id in places))
                for type, places in document.rejected_relations
                if all(id in self.labels for _, _, id in places)
            ),
            document_labels=_known(self.document_labels, document.document_labels),
            complete_labels=_known(self.labels, document.complete_labels),
            complete_relations=_known(self.types, document.complete_relations),
        )

    def _relation(self, relation: Relation) -> Relation:
        return relation._replace(
            label=self.types[relation.label],
            args={self.roles[role]: fillers for role, fillers in relation.args.items()},
            inner={self.roles[role]: others for role, others in relation.inner.items()},
        )

    def _spans(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        labels = self.labels
        return tuple(
            [
                Span(start, end, labels[id], p, pieces, more, note, why)
                for start, end, id, p, pieces, more, note, why in spans
            ]
        )


def called(name: str, rows: QuerySet[Row]) -> Row:
    """In any letter case."""
    names = {row.name: row for row in rows}  # type: ignore[attr-defined]
    if found := next((row for own, row in names.items() if normalised(own) == normalised(name)), None):
        return found
    kind = rows.model._meta.verbose_name
    raise NoSuchName(f"There is no {kind} called {name}. There are: {', '.join(names) or 'none yet'}.")


def _known(names: dict[str, str], ids: frozenset[str] | None) -> frozenset[str]:
    return frozenset(names[id] for id in ids or () if id in names)
