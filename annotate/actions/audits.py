"""Random samples of the unreviewed facts."""

import random

from annotate.actions.writing import locked
from annotate.models import Audit, RelationType
from annotate.queries import facts
from extraction.errors import InputError
from extraction.scoring.audit import count_at

SAMPLE, MORE = 30, 20
PERCENTS = (95, 90, 80, 70, 0)


def start_audit(type: RelationType, percent: int) -> Audit:
    """Of the most facts that are expected to be so precise. It replaces the last audit."""
    with locked(type.project):
        found = list(facts.with_status(type, facts.UNREVIEWED).values_list("values", "probability"))
        if not (found := found[: count_at(percent / 100, [probability for _, probability in found])]):
            raise InputError("No unreviewed facts are that sure yet. Give more verdicts, or ask for less.")
        random.shuffle(found)
        type.audits.all().delete()
        return type.audits.create(percent=percent, facts=found, size=min(SAMPLE, len(found)))


def extend_audit(audit: Audit) -> None:
    audit.size = min(audit.size + MORE, len(audit.facts))
    audit.save(update_fields=["size"])
