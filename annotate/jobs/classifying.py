"""Learns the labels of whole documents."""

from collections.abc import Iterator

import numpy as np
from django.db.models import Exists, OuterRef, Q

from annotate.actions.writing import locked
from annotate.models import DocumentLabel, LabelClassifier, Project, Sheet, SheetLabel
from annotate.queries.documents import among, sample_of
from extraction.retrieval.classifier import LONGEST, Classifier, features

FEWEST, CHARACTERS = 3, 5_000_000  # documents with a label and without it; of those that it learns from


def learn_labels(project: Project) -> Iterator[float]:
    """A document that is done, or has another label, shows what a label is not."""
    if not (labels := list(project.document_labels.all())):
        return
    is_judged = Q(state=Sheet.State.DONE) | Exists(SheetLabel.objects.filter(sheet=OuterRef("pk")))
    texts = sample_of(project.sheets.worked_on().filter(is_judged), CHARACTERS, longest=LONGEST)
    rows = features(list(texts.values()))
    for label in labels:
        uses = label.uses.filter(sheet__annotator=None, sheet__document__in=among(texts))
        has_label = np.isin(list(texts), list(uses.values_list("sheet__document", flat=True)))
        learned = FEWEST <= has_label.sum() <= len(texts) - FEWEST and Classifier.trained(rows, has_label.astype(float))
        with locked(project):
            LabelClassifier.objects.filter(label=label).delete()
            if learned and DocumentLabel.objects.filter(pk=label.pk).exists():
                LabelClassifier.objects.create(label=label, arrays=learned.to_bytes())
        yield 0
