"""A project's models, used on text that is not in it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from django.core.files.storage import default_storage

from annotate.models import ModelVersion, Project, RelationType, Search
from annotate.models.facts import fact_key
from annotate.queries import facts, knowledge
from annotate.queries.labels import heirs, with_current_labels
from annotate.queries.naming import naming_of
from extraction.document import Document
from extraction.errors import InputError
from extraction.relations import ranking
from extraction.relations.candidates import Candidates
from extraction.relations.facts import WORTH_REVIEWING
from extraction.relations.patterns import Patterns
from extraction.relations.ranking import Finding
from extraction.tagging import model_file
from extraction.tagging.crf import Crf
from extraction.tagging.model import Model
from extraction.text.noun_phrases import with_noun_phrases
from extraction.text.pretrained import are_fetched


@lru_cache(maxsize=4)
def _read(name: str) -> Model:
    with default_storage.open(name) as file:
        return model_file.load(file, Model)


def read_model(version: ModelVersion, *, to_use: bool = True) -> Model:
    """Its labels are ids. To be used here, it needs the very encoders that it was trained with."""
    try:
        model = replace(_read(str(version.file.name)), calibration=np.array(version.calibration, np.float32))
    except FileNotFoundError:
        raise InputError("The model's file is gone, and one is being trained again. Try again shortly.") from None
    if to_use and not are_fetched(model.tagger.encoders):
        raise InputError("The model's encoder is not on this machine. The Models tab says how its download is going.")
    for part in model.parts if to_use else ():
        if isinstance(part, Crf):
            part.embedder.check()
    return model


def read_student(teacher: ModelVersion) -> Model | None:
    with suppress(FileNotFoundError):
        return _read(teacher.student.name) if teacher.student.name else None
    return None


def _serving(project: Project) -> ModelVersion:
    if version := project.versions.serving():
        return version
    raise InputError("The project has no model yet. Label a few documents, and let the workers train one.")


def named_model(project: Project, number: int | None = None) -> Model:
    """One version or the one that serves, with the labels' names, as it is used outside the project."""
    if not (version := _serving(project) if number is None else project.versions.filter(number=number).first()):
        raise InputError(f"Version {number} is no longer kept.")
    model, names = (
        read_model(version, to_use=False),
        {str(pk): name for pk, name in project.labels.values_list("pk", "name")},
    )
    if not names.keys() >= set(model.scheme.labels) and number is None and not version.is_pinned:
        raise InputError("A label has been deleted, and the model is being trained again. Try again shortly.")
    for id, heir in heirs(project.pk).items():  # two of a model's labels cannot have one name
        if id not in names and id in model.scheme.labels and heir not in model.scheme.labels:
            names[id] = names.pop(heir, f"deleted label {id}")
    return model.renamed({id: names.get(id, f"deleted label {id}") for id in model.scheme.labels})


def tagged(project: Project, texts: Sequence[str]) -> list[Document]:
    """Labels are ids, and a document's id is its position."""
    labels = heirs(project.pk)
    found = zip(texts, read_model(_serving(project)).tag_all(texts), strict=True)
    return [
        Document(text, str(number), suggestions=tuple(with_current_labels(spans, labels)))
        for number, (text, spans) in enumerate(found)
    ]


def facts_in(project: Project, documents: Sequence[Document]) -> list[dict[str, Any]]:
    """In tagged documents, for each relation type that has patterns; best first, with people's verdicts."""
    found: list[dict[str, Any]] = []
    for search in Search.objects.filter(type__project=project, arrays__isnull=False).select_related("type"):
        type, learned = search.type, Patterns.from_bytes(bytes(search.arrays or b""))
        candidates, label = (
            Candidates(knowledge.roles_of(type), type.is_symmetric, project.language, naming=naming_of(type)),
            knowledge.phrase_label(type),
        )
        candidates.add([with_noun_phrases(own, label) for own in documents] if label else documents)
        if (pool := candidates.pool([learned.rarities] * 2)) and learned.spelling < len(pool.contexts):
            ranked = ranking.apply(learned, pool, knowledge.verdicts_on(type))
            listed = ranked.order[ranked.probabilities[ranked.order] >= WORTH_REVIEWING]
            found += _described(type, ranked.findings(listed), documents)
    return sorted(found, key=lambda fact: -fact["probability"])


def _described(
    type: RelationType, findings: Iterable[Finding], documents: Sequence[Document]
) -> Iterator[dict[str, Any]]:
    names, verdicts = [role.name for role in type.roles.all()], dict(type.verdicts.values_list("key", "status"))
    for finding in findings:
        quotes = [
            {
                "text": int(pair.document),
                "quote": documents[int(pair.document)].text[slice(*pair.quoted())].strip(),
                "offsets": {name: span[:2] for name, span in zip(names, pair.spans, strict=True)},
            }
            for pair, _ in finding.evidence
        ]
        yield {
            "relation": type.name,
            "values": dict(zip(names, finding.values, strict=True)),
            "probability": round(finding.probability, 3),
            "status": verdicts.get(fact_key(type, finding.values), facts.UNREVIEWED),
            "evidence": quotes,
        }
