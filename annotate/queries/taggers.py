"""A project's models, used on text that is not in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.core.files.storage import default_storage

from annotate.models import Project, StoredPatterns
from annotate.models.facts import fact_key
from annotate.queries import facts, knowledge
from extraction.document import Document
from extraction.errors import InputError
from extraction.relations import snowball
from extraction.relations.candidates import Candidates
from extraction.relations.patterns import Patterns
from extraction.tagging import model_file
from extraction.tagging.scheme import Scheme
from extraction.tagging.tagger import Tagger, tag


@lru_cache(maxsize=2)
def read_tagger(name: str) -> Tagger:
    with default_storage.open(name) as file:
        return model_file.load(file)


def latest_tagger(project: Project) -> Tagger:
    """Its labels are ids."""
    try:
        if version := project.versions.last():
            return read_tagger(str(version.file.name))
    except FileNotFoundError:
        raise InputError("The project's model is being trained again. Try again shortly.") from None
    raise InputError("The project has no model yet. Label a few documents, and let the workers train one.")


def named_tagger(project: Project) -> Tagger:
    """With the labels' names, as it is used outside the project."""
    tagger: Any = latest_tagger(project)
    names = {str(pk): name for pk, name in project.labels.values_list("pk", "name")}
    if not names.keys() >= set(tagger.scheme.labels):
        raise InputError("A label has been deleted, and the model is being trained again. Try again shortly.")
    return replace(tagger, scheme=Scheme(tuple(names[id] for id in tagger.scheme.labels)))


def tagged(project: Project, texts: Sequence[str]) -> list[Document]:
    """Labels are ids, and a document's id is its position."""
    labels = set(map(str, project.labels.values_list("pk", flat=True)))
    found = zip(texts, tag(latest_tagger(project), texts), strict=True)
    return [
        Document(text, str(number), suggestions=tuple(span for span in spans if span.label in labels))
        for number, (text, spans) in enumerate(found)
    ]


def facts_in(project: Project, documents: Sequence[Document]) -> list[dict[str, Any]]:
    """In tagged documents, for each relation type that has patterns; best first, with people's verdicts."""
    found: list[dict[str, Any]] = []
    for stored in StoredPatterns.objects.filter(type__project=project).select_related("type"):
        type, roles = stored.type, knowledge.roles_of(stored.type)
        if len(roles) != 2:
            continue
        candidates = Candidates(roles, type.is_symmetric, project.language)
        candidates.add(documents)
        findings = snowball.apply(Patterns.from_bytes(bytes(stored.arrays)), candidates, knowledge.verdicts_on(type))
        names, verdicts = [role.name for role in type.roles.all()], dict(type.verdicts.values_list("key", "status"))
        for identity, probability, evidence in findings:
            if probability >= snowball.WORTH_REVIEWING:
                quotes = [
                    {
                        "text": int(pair.document),
                        "quote": documents[int(pair.document)].text[slice(*pair.quoted())].strip(),
                        "offsets": {name: span[:2] for name, span in zip(names, pair.spans, strict=True)},
                    }
                    for pair, _ in evidence
                ]
                values = dict(zip(names, evidence[0][0].values, strict=True))
                status = verdicts.get(fact_key(type, identity), facts.UNREVIEWED)
                fact = {"relation": type.name, "values": values, "probability": round(probability, 3), "status": status}
                found.append(fact | {"evidence": quotes})
    return sorted(found, key=lambda fact: -fact["probability"])
