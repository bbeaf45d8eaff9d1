from django.db.models import Count, Q, QuerySet

from annotate.models import Job, Label, Project, ProposedTerm, Term
from extraction.document import normalised


def with_term_counts(project: Project) -> QuerySet[Label]:
    return project.labels.annotate(term_count=Count("terms", filter=Q(terms__is_refused=False))).order_by("pk")


def terms(label: Label, search: str = "") -> QuerySet[Term]:
    return label.terms.filter(is_refused=False, key__contains=normalised(search)).order_by("pk")


def proposals(label: Label) -> QuerySet[ProposedTerm]:
    """Those on which no one has had their say."""
    return label.proposed_terms.exclude(key__in=label.terms.values("key"))


def growing(label: Label) -> Job | None:
    return label.project.jobs.filter(kind="grow", subject=label.pk).order_by("pk").last()
