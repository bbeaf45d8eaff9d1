"""Storing what the bootstrapper found. People's verdicts are in other tables, and are not touched."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction

from annotate.actions.inserting import insert
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Event, Evidence, Fact, FactVerdict, JoiningPhrase, Project, RelationType, Search, Tally
from extraction.errors import InputError
from extraction.relations.facts import WORTH_REVIEWING

if TYPE_CHECKING:  # commands that only write should not wait for numba
    from extraction.relations.links import Link
    from extraction.relations.ranking import Finding

ROUND = 10  # verdicts
_RANKED = ["probability", "conflicts", "wording", "grounds"]
_EVIDENCE = "fact_id document_id rank probability start end places doubt"


def store_facts(type: RelationType, findings: Iterable["Finding"]) -> Iterator[int]:
    """Replace the type's facts, writing only those that have changed. Yields how many are written."""
    stored = {row[0]: list(row[1:]) for row in type.facts.values_list("key", "evidence_digest", *_RANKED)}
    rows = (_rows(type, finding) for finding in findings)
    changed = [
        (fact, quotes)
        for fact, quotes in rows
        if stored.pop(fact.key, None) != [getattr(fact, name) for name in ("evidence_digest", *_RANKED)]
    ]

    def delete(keys: list[str]) -> None:
        type.facts.filter(key__in=keys).delete()

    yield from in_turns(type.project, changed, partial(_write, type))
    yield from (len(changed) for _ in in_turns(type.project, stored, delete))


def update_facts(type: RelationType, probabilities: Mapping[int, float], findings: Iterable["Finding"]) -> None:
    """Probabilities by a fact's id, and a few facts in full. Call this under the project's lock."""
    by_value: dict[float, list[int]] = {}
    for id, probability in probabilities.items():
        by_value.setdefault(probability, []).append(id)
    with connection.cursor() as cursor:
        for probability, ids in by_value.items():
            cursor.execute(
                f"UPDATE {Fact._meta.db_table} SET probability = %s WHERE id IN ({', '.join(map(str, ids))})",
                [probability],
            )
    _write(type, [_rows(type, finding) for finding in findings])


def _write(type: RelationType, rows: Sequence[tuple[Fact, list[tuple[Any, ...]]]]) -> None:
    if not RelationType.objects.filter(pk=type.pk).exists():
        raise InputError("Its relation type has been deleted.")
    facts, updated = [fact for fact, _ in rows], [*_RANKED, "values", "documents", "doubt", "evidence_digest"]
    Fact.objects.bulk_create(facts, update_conflicts=True, unique_fields=["type", "key"], update_fields=updated)
    Evidence.objects.filter(fact__in=facts).delete()
    quoted = type.project.documents.filter(pk__in={own[0] for _, quotes in rows for own in quotes})
    documents = set(quoted.values_list("pk", flat=True))  # an import may have been undone
    insert(Evidence, _EVIDENCE, ((fact.pk, *own) for fact, quotes in rows for own in quotes if own[0] in documents))


def _rows(type: RelationType, finding: "Finding") -> tuple[Fact, list[tuple[Any, ...]]]:
    quotes = [
        (
            int(pair.document),
            rank,
            round(score, 2),
            *pair.quoted(),
            json.dumps([[*span[:2], int(span.label), *pair.roles[at : at + 1]] for at, span in enumerate(pair.spans)]),
            pair.doubt,
        )
        for rank, (pair, score) in enumerate(finding.evidence)
    ]
    fact = Fact(
        **Fact.columns(type, finding.values),
        probability=round(finding.probability, 3),
        documents=finding.documents,
        conflicts=finding.conflicts,
        doubt=finding.evidence[0][0].doubt,
        wording=finding.wording,
        grounds=[*map(list, finding.grounds)],
        evidence_digest=int.from_bytes(blake2b(repr(quotes).encode(), digest_size=7).digest()),
    )
    return fact, quotes


def store_search(type: RelationType, files: Mapping[str, bytes] | None = None, **columns: Any) -> None:
    """These columns and files replace the earlier ones, and the pages hear of it."""
    names = {
        column: default_storage.save(f"facts/{uuid4().hex}", ContentFile(content)) if content else ""
        for column, content in (files or {}).items()
    }
    with locked(type.project):
        if RelationType.objects.filter(pk=type.pk).exists():
            forget_files(type, list(names))
            listed = type.facts.filter(probability__gte=WORTH_REVIEWING).count()
            Search.objects.update_or_create(type=type, defaults=columns | names | {"listed": listed})
            _tally(type)
            announce(type.project, Event.Topic.FACTS)


def forget_files(type: RelationType, columns: Sequence[str] = ("shortlist", "catalogue")) -> None:
    for name in filter(None, Search.objects.filter(type=type).values_list(*columns).first() or () if columns else ()):
        transaction.on_commit(partial(default_storage.delete, name))


def _tally(type: RelationType) -> None:
    """A round's tally is rewritten until its last verdict."""
    verdicts, true = (
        type.verdicts.exclude(status=FactVerdict.Status.SEED).count(),
        type.verdicts.exclude(status="rejected"),
    )
    likely = type.facts.filter(probability__gte=0.5).exclude(key__in=type.verdicts.values("key")).count()
    type.tallies.filter(verdicts__gt=(verdicts - 1) // ROUND * ROUND).delete()
    Tally.objects.create(type=type, verdicts=verdicts, true=true.count(), likely=likely)


def store_joining_phrases(project: Project, links: Iterable["Link"]) -> None:
    with locked(project):
        labels = {str(label.pk): label for label in project.labels.all()}
        project.joining_phrases.all().delete()
        JoiningPhrase.objects.bulk_create(
            JoiningPhrase(
                project=project,
                first=labels[first],
                second=labels[second],
                wording=wording,
                pairs=pairs,
                examples=examples,
            )
            for (first, second), wording, pairs, examples in links
            if first in labels and second in labels
        )
        announce(project, Event.Topic.FACTS)
