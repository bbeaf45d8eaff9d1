from collections.abc import Iterable, Mapping

from annotate.models import DocumentLabel, Label, ModelVersion, Rejection, StoredRelation, StoredSpan
from extraction.document import Span
from extraction.nesting import Layers


def heirs(project_id: int) -> dict[str, str]:
    """The label that each id stands for. Models and suggestions can be older than a merge."""
    rows = Label.objects.filter(project=project_id).values_list("pk", "merged_ids")
    return {str(id): str(pk) for pk, merged_ids in rows for id in (pk, *merged_ids)}


def layers_of(project_id: int) -> Layers:
    """As the serving model has them."""
    versions = ModelVersion.objects.filter(project=project_id).order_by("is_pinned", "pk")
    return versions.values_list("layers", flat=True).last() or {}


def with_current_labels(spans: Iterable[Span], labels: Mapping[str, str]) -> list[Span]:
    """`labels` is from `heirs`."""
    return [
        span if labels[span.label] == span.label else span._replace(label=labels[span.label])
        for span in spans
        if span.label in labels
    ]


def sheets_using(label: Label | DocumentLabel) -> list[int]:
    if isinstance(label, DocumentLabel):
        return sorted(label.uses.values_list("sheet", flat=True))
    spans, rejections = (
        table.objects.filter(label=label).values_list("sheet", flat=True) for table in (StoredSpan, Rejection)
    )
    return sorted(spans.union(rejections))


def usage(label: Label | DocumentLabel) -> dict[str, int]:
    """What would go with it."""
    if isinstance(label, DocumentLabel):
        return {"documents": label.uses.values("sheet__document").distinct().count()}
    spans = StoredSpan.objects.filter(label=label)
    return {
        "spans": spans.count(),
        "relations": StoredRelation.objects.filter(arguments__span__label=label).distinct().count(),
        "documents": spans.values("sheet__document").distinct().count(),
    }
