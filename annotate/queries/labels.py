from annotate.models import DocumentLabel, Label, Rejection, StoredRelation, StoredSpan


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
