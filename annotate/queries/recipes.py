"""What a project's models are made from, apart from its sheets."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from annotate.models import Project, Term
from annotate.queries.documents import sample_of
from annotate.queries.encoders import ready_encoders
from annotate.queries.tables import tables_of
from extraction.document import Document
from extraction.tagging.examples import Entry
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.methods import METHODS
from extraction.tagging.model import Recipe
from extraction.text.pretrained import AS_TAGGER

RAW = 500_000  # characters that the HMM learns from unlabelled


def recipe_of(project: Project, *, method: str = "", with_encoders: bool = True) -> Recipe:
    """Without encoders until they have been downloaded."""
    encoders = ready_encoders(project, method) if with_encoders else ()
    offered = project.labels.exclude(kind="") if any(own.endswith(AS_TAGGER) for own in encoders) else ()
    return recipe_like(project, method or project.tagger, encoders, {str(label.pk): label.kind for label in offered})


def recipe_like(project: Project, method: str, encoders: tuple[str, ...], kinds: Mapping[str, str]) -> Recipe:
    entries, terms = _terms(project.pk, project.created_at, project.terms_revision)
    layers = {str(pk): layer - 1 for pk, layer in project.labels.values_list("pk", "layer") if layer}
    entries = entries if METHODS[method].takes_entries else []
    return Recipe(method, encoders, kinds, terms, layers=layers, entries=entries, tables=tables_of(project))


def with_raw_text(project: Project, recipe: Recipe) -> Recipe:
    if recipe.tagger != "hmm":
        return recipe
    texts = sample_of(project.sheets.shared().filter(revision=0), RAW, longest=RAW // 20).values()
    return replace(recipe, raw=[*map(Document, texts)])


@lru_cache(maxsize=2)
def _terms(project: int, created_at: datetime, revision: int) -> tuple[list[Entry], Gazetteer]:
    rows = Term.objects.filter(label__project=project, is_refused=False).order_by("pk").values_list("text", "label")
    entries = [(text, str(label)) for text, label in rows]
    return entries, Gazetteer.listed(entries)
