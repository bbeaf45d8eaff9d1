"""Storing what the bootstrapper found. People's verdicts are in another table, and are not touched."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any

from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Event, Evidence, Fact, RelationType, StoredPatterns
from annotate.models.facts import fact_key
from extraction.relations.patterns import Patterns
from extraction.relations.snowball import Finding

_Quotes = list[dict[str, Any]]  # the fields of each Evidence row


def store_facts(type: RelationType, findings: Sequence[Finding], patterns: Patterns | None) -> Iterator[int]:
    """Replace the type's facts, writing only those that have changed. Yields how many are written."""
    stored = {row[0]: row[1:] for row in type.facts.values_list("key", "probability", "evidence_digest")}
    changed = []
    for finding in findings:
        fact, quotes = _rows(type, finding)
        if stored.pop(fact.key, None) != (fact.probability, fact.evidence_digest):
            changed.append((fact, quotes))

    def write(batch: list[tuple[Fact, _Quotes]]) -> None:
        updated = ["values", "probability", "documents", "evidence_digest"]
        facts = [fact for fact, _ in batch]
        Fact.objects.bulk_create(facts, update_conflicts=True, unique_fields=["type", "key"], update_fields=updated)
        Evidence.objects.filter(fact__in=facts).delete()
        Evidence.objects.bulk_create(Evidence(fact=fact, **quote) for fact, quotes in batch for quote in quotes)

    def delete(keys: list[str]) -> None:
        type.facts.filter(key__in=keys).delete()

    yield from in_turns(type.project, changed, write)
    yield from (len(changed) for _ in in_turns(type.project, stored, delete))
    learned = [StoredPatterns(type=type, arrays=patterns.to_bytes())] if patterns else []
    with locked(type.project):
        StoredPatterns.objects.filter(type=type).delete()
        StoredPatterns.objects.bulk_create(learned)
        announce(type.project, Event.Topic.FACTS)


def _rows(type: RelationType, finding: Finding) -> tuple[Fact, _Quotes]:
    quotes = [
        {
            "document_id": int(pair.document),
            "rank": rank,
            "probability": round(score, 2),
            "start": pair.quoted()[0],
            "end": pair.quoted()[1],
            "places": [[span.start, span.end, int(span.label)] for span in pair.spans],
        }
        for rank, (pair, score) in enumerate(finding.evidence)
    ]
    values = [" ".join(value.split()) for value in finding.evidence[0][0].values]
    fact = Fact(
        type=type,
        key=fact_key(type, values),
        values=values,
        probability=round(finding.probability, 3),
        documents=finding.documents,
        evidence_digest=int.from_bytes(blake2b(repr(quotes).encode(), digest_size=7).digest()),
    )
    return fact, quotes
