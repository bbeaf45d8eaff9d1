"""Suggestions for the labels of whole documents."""

from datetime import datetime
from functools import lru_cache

from annotate.models import LabelClassifier, Project
from extraction.retrieval.classifier import Classifier, features

WORTH_SUGGESTING = 0.5


def suggested_labels(project: Project, text: str) -> dict[int, float]:
    """Probabilities, by a document label's id."""
    if not (
        stored := list(LabelClassifier.objects.filter(label__project=project).values_list("label", "pk", "made_at"))
    ):
        return {}
    row = features([text])
    chances = ((label, float(own.chances(row)[0])) for label, *key in stored if (own := _read(*key)))
    return {label: round(chance, 3) for label, chance in chances if chance >= WORTH_SUGGESTING}


@lru_cache(maxsize=200)
def _read(pk: int, made_at: datetime) -> Classifier | None:
    arrays = LabelClassifier.objects.filter(pk=pk).values_list("arrays", flat=True).first()
    return Classifier.from_bytes(bytes(arrays)) if arrays else None
