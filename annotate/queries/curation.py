"""What a person is asked about, and what came of it."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from annotate.models import Audit, Fact, FactVerdict, RelationType, Search, User
from annotate.models.facts import fact_key
from annotate.queries import facts
from annotate.queries.naming import naming_of
from extraction.scoring.audit import Precision, precision_of

CLAIM = timedelta(minutes=2)


def questions(type: RelationType, user: User, count: int, passed: list[str] | None = None) -> list[Fact]:
    """Those that teach most, then the likeliest; not those that a colleague has on screen, or that were `passed`."""
    taken = type.claims.filter(at__gt=timezone.now() - CLAIM).exclude(user=user).values("key")
    waiting = facts.with_status(type, facts.UNREVIEWED).exclude(key__in=taken).exclude(key__in=passed or ())
    keys = Search.objects.filter(type=type).values_list("questions", flat=True).first() or []
    chosen = sorted(waiting.filter(key__in=keys), key=lambda fact: keys.index(fact.key))[:count]
    return [*chosen, *waiting.exclude(key__in=keys)[: count - len(chosen)]]


def patterns(type: RelationType) -> list[dict[str, Any]]:
    """The last round's, each with any verdict, and then those that have a verdict alone."""
    verdicts = dict(type.pattern_verdicts.order_by("-pk").values_list("wording", "status"))
    found = Search.objects.filter(type=type).values_list("patterns", flat=True).first() or []
    listed = [own | {"status": verdicts.pop(own["wording"], facts.UNREVIEWED)} for own in found]
    return listed + [{"wording": wording, "status": status} for wording, status in verdicts.items()]


class Progress(NamedTuple):
    audit: Audit
    judged: int
    right: int
    waiting: list[str] | None  # the values of the next fact to judge

    @property
    def precision(self) -> Precision | None:
        """Only once the sample is complete: stopping when it looks good would flatter it."""
        return None if self.waiting else precision_of(self.right, self.judged, len(self.audit.facts))

    @property
    def is_met(self) -> bool:
        return bool(self.precision and 100 * self.precision.least >= self.audit.percent)

    @property
    def is_missed(self) -> bool:
        return bool(self.precision and 100 * self.precision.most < self.audit.percent)


def audit_progress(type: RelationType) -> Progress | None:
    """The sample is judged in its order, so that no hard fact is left out."""
    if not (audit := type.audits.last()):
        return None
    naming = naming_of(type)
    sample = {fact_key(type, naming(values)): values for values, _ in audit.facts[: audit.size]}
    statuses = dict(
        type.verdicts.filter(key__in=sample)
        .filter(Q(is_reviewed=True) | Q(status="seed") | ~Q(key__in=type.facts.values("key")))
        .values_list("key", "status")
    )
    right = sum(status != FactVerdict.Status.REJECTED for status in statuses.values())
    return Progress(
        audit, len(statuses), right, next((values for key, values in sample.items() if key not in statuses), None)
    )
