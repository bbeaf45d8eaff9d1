from collections.abc import Sequence

from annotate.actions import jobs
from annotate.actions.history import acting
from annotate.actions.writing import announce
from annotate.models import Event, FactVerdict, RelationType, User
from annotate.models.facts import fact_key
from extraction.errors import InputError


def judge_fact(
    type: RelationType, values: Sequence[str], status: FactVerdict.Status | None, *, by: User | None
) -> None:
    """Make it a seed, accept it or reject it. Without a status, the verdict is withdrawn."""
    values = [" ".join(value.split()) for value in values]
    if len(values) != type.roles.count() or not all(values):
        raise InputError(f"A fact needs a value for each role: {', '.join(role.name for role in type.roles.all())}.")
    with acting(type.project, f"Judge a fact of {type.name}", by=by) as entry:
        key = fact_key(type, values)
        verdict = type.verdicts.filter(key=key).first()
        if status is None:
            entry.delete([verdict] if verdict else [])
        elif verdict is None:
            entry.create(FactVerdict(type=type, key=key, values=values, status=status, author=by))
        elif verdict.status != status:
            entry.update(verdict, status=status, author_id=by and by.pk)
        if entry.steps:
            jobs.request_bootstrap(type.project, type)
            announce(type.project, Event.Topic.FACTS)
