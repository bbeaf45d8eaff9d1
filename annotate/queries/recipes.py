"""What a project's models are made from, apart from its sheets."""

from datetime import datetime
from functools import lru_cache

from annotate.models import Project, Term
from annotate.queries.encoders import ready_encoders
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.model import Recipe
from extraction.text.pretrained import AS_TAGGER


def recipe_of(project: Project, *, with_encoders: bool = True) -> Recipe:
    """Without encoders until they have been downloaded."""
    encoders = ready_encoders(project) if with_encoders else ()
    offered = project.labels.exclude(kind="") if any(own.endswith(AS_TAGGER) for own in encoders) else ()
    return Recipe(project.tagger, encoders, {str(label.pk): label.kind for label in offered}, terms_of(project))


def terms_of(project: Project) -> Gazetteer:
    return _terms(project.pk, project.created_at, project.terms_revision)


@lru_cache(maxsize=2)
def _terms(project: int, created_at: datetime, revision: int) -> Gazetteer:
    rows = Term.objects.filter(label__project=project, is_refused=False).order_by("pk").values_list("text", "label")
    return Gazetteer.listed((text, str(label)) for text, label in rows)
