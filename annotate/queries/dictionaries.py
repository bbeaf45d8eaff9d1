from django.db.models import Count, Q, QuerySet

from annotate.models import Job, Label, Project, ProposedTerm, StoredSpan, Term
from annotate.queries.encoders import features
from extraction.document import normalised
from extraction.tagging.kinds import FEW_SPANS


def with_term_counts(project: Project) -> QuerySet[Label]:
    return project.labels.annotate(term_count=Count("terms", filter=Q(terms__is_refused=False))).order_by("pk")


def unknown_labels(project: Project) -> list[Label]:
    """Those that have few spans, and that neither the pretrained tagger nor the rule for noun phrases fills."""
    labels = project.labels.filter(is_phrase=False)
    labels = labels.filter(kind="") if features(project).has_general else labels
    spans = StoredSpan.objects.filter(sheet__annotator=None)
    return [label for label in labels if not spans.filter(label=label)[FEW_SPANS - 1 : FEW_SPANS].exists()]


def terms(label: Label, search: str = "") -> QuerySet[Term]:
    return label.terms.filter(is_refused=False, key__contains=normalised(search)).order_by("pk")


def proposals(label: Label) -> QuerySet[ProposedTerm]:
    """Those on which no one has had their say."""
    return label.proposed_terms.exclude(key__in=label.terms.values("key"))


def growing(label: Label) -> Job | None:
    return label.project.jobs.filter(kind="grow", subject=label.pk).order_by("pk").last()
