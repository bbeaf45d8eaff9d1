"""The kinds of tagger, and how they have done on a project."""

from contextlib import suppress
from typing import Any, NamedTuple

from annotate.models import Comparison, Label, Project
from annotate.queries.taggers import read_model
from extraction.errors import InputError
from extraction.tagging.boundaries import Boundaries
from extraction.tagging.methods import DEFAULT, METHODS, Method

STRONGEST = 8  # patterns of each edge


class Offer(NamedTuple):
    name: str
    method: Method
    result: dict[str, Any] | None  # with its `gain` over the CRF

    @property
    def is_default(self) -> bool:
        return self.name == DEFAULT


def offers(project: Project) -> tuple[list[Offer], Comparison | None]:
    comparison = Comparison.objects.filter(project=project).first()
    results = {own["method"]: own for own in comparison.results} if comparison else {}
    results = {name: own | {"gain": own["f1"] - results[DEFAULT]["f1"]} for name, own in results.items()}
    return [Offer(name, method, results.get(name)) for name, method in METHODS.items()], comparison


def recommended(project: Project) -> Offer | None:
    return next((own for own in offers(project)[0] if own.result and own.result["is_recommended"]), None)


def boundary_patterns(project: Project) -> list[tuple[Label, list[list[tuple[str, float]]]]]:
    """For each label, those of its starts and of its ends, if such a tagger serves."""
    if not (version := project.versions.serving()) or version.tagger != "boundaries":
        return []
    labels = {str(own.pk): own for own in project.labels.all()}
    with suppress(InputError):
        parts = read_model(version, to_use=False).parts
        return [
            (labels[id], [part.patterns(id, of_ends=own)[:STRONGEST] for own in (False, True)])
            for part in parts
            if isinstance(part, Boundaries)
            for id in part.scheme.labels
            if id in labels
        ]
    return []
