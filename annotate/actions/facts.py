"""Verdicts on facts and patterns."""

from collections.abc import Iterable, Sequence

from django.core.files import File

from annotate.actions import jobs
from annotate.actions.dictionaries import follow_seeds
from annotate.actions.history import Entry, record
from annotate.actions.small_files import reading_of
from annotate.actions.writing import in_turns, locked
from annotate.models import Change, FactVerdict, PatternVerdict, Project, Rank, RelationType, User
from annotate.models.facts import fact_key
from annotate.queries.naming import naming_of
from extraction.document import check_characters
from extraction.errors import InputError
from extraction.formats.records import grouped
from extraction.formats.seeds import read_seeds

Status = FactVerdict.Status
MOST_AT_ONCE, LONGEST_VALUE = 50_000, 20_000
_VERBS = {Status.SEED: "Add seeds to", Status.ACCEPTED: "Accept facts of", Status.REJECTED: "Reject facts of"}


def judge_fact(type: RelationType, values: Sequence[str], status: Status | None, *, by: User | None) -> Change:
    """Make it a seed, accept it or reject it. Without a status, the verdict is withdrawn."""
    return judge_facts(type, [values], status, by=by, is_reviewed=True)[0]


def judge_facts(
    type: RelationType,
    facts: Iterable[Sequence[str]],
    status: Status | None,
    *,
    by: User | None,
    is_reviewed: bool = False,
) -> tuple[Change, int]:
    """As one change, with how many it altered. `is_reviewed` says that the person has looked at each."""
    roles = [role.name for role in type.roles.all()]
    wanted = {fact_key(type, own): own for own in (_checked(values, roles) for values in facts)}
    if len(wanted) > MOST_AT_ONCE:
        raise InputError(f"At most {MOST_AT_ONCE:,} facts can be judged at a time.")
    change, changed = verdict_change(type, _VERBS[status] if status else "Withdraw verdicts of", by), 0

    def write(batch: list[Sequence[str]]) -> None:
        nonlocal changed
        changed += set_verdicts(entry := Entry(by), type, batch, status, is_reviewed=is_reviewed)
        record(change, entry)

    list(in_turns(type.project, wanted.values(), write))
    return change, changed


def judge_table(type: RelationType, file: File, status: Status, *, by: User) -> tuple[Change, int, list[str]]:
    """With its bad rows, which are left out."""
    with reading_of(file) as reading:
        rows, problems = read_seeds(reading, [role.name for role in type.roles.all()])
    return *judge_facts(type, rows, status, by=by), grouped(problems)


def verdict_change(type: RelationType, action: str, by: User | None) -> Change:
    return Change(project=type.project, author=by, action=f"{action} {type.name}", undo_rank=Rank.ANNOTATOR)


def _checked(values: Sequence[str], roles: Sequence[str]) -> Sequence[str]:
    values = [" ".join(check_characters(value).split()) for value in values]
    if len(values) != len(roles) or not (all if len(roles) == 2 else any)(values):  # a record's roles are optional
        raise InputError(f"A fact needs a value for each role: {', '.join(roles)}.")
    if max(map(len, values)) > LONGEST_VALUE:
        raise InputError(f"A value can have {LONGEST_VALUE:,} characters at most.")
    return values


def set_verdicts(
    entry: Entry, type: RelationType, facts: Sequence[Sequence[str]], status: Status | None, *, is_reviewed: bool
) -> int:
    """Returns how many it changed. Call this under the project's lock."""
    by, before, naming = entry.by, len(entry.steps), naming_of(type)
    wanted = {fact_key(type, naming(values)): values for values in facts}
    held = list(FactVerdict.objects.filter(type=type, key__in=wanted))
    unseeded = [own.said for own in held if own.status == Status.SEED != status]
    if status is None:
        entry.delete(held)
    else:
        seen = set(
            type.facts.filter(key__in=wanted).values_list("key", flat=True)
            if is_reviewed and status != Status.SEED
            else ()
        )
        for verdict in held:
            if verdict.status != status or (verdict.key in seen and not verdict.is_reviewed):
                entry.update(verdict, status=status, is_reviewed=verdict.key in seen, author_id=by and by.pk)
            wanted.pop(verdict.key, None)
        entry.create_all(
            [
                FactVerdict(
                    **FactVerdict.columns(type, naming(values)),
                    said=list(values),
                    said_key=fact_key(type, values),
                    status=status,
                    is_reviewed=key in seen,
                    author=by,
                )
                for key, values in wanted.items()
            ]
        )
    if changed := len(entry.steps) - before:
        follow_seeds(entry, type, facts if status == Status.SEED else (), unseeded)
        jobs.request_round(type, is_urgent=status == Status.SEED or bool(unseeded))
    return changed


def pool_verdicts(project: Project) -> None:
    """Points each at the fact that its values' entities now make. Call this under the project's lock."""
    for type in project.relation_types.all():
        naming, taken, changed = naming_of(type), set[str](), []
        rows = FactVerdict.objects.filter(type=type).order_by("-pk")
        for pk, said, held, was_outranked in rows.values_list("pk", "said", "values", "is_outranked"):
            is_outranked = (key := fact_key(type, values := naming(said))) in taken
            taken.add(key)
            if (values, is_outranked) != (held, was_outranked):
                changed.append(FactVerdict(pk=pk, is_outranked=is_outranked, **FactVerdict.columns(type, values)))
        FactVerdict.objects.bulk_update(changed, FactVerdict.DERIVED, batch_size=100)


def judge_pattern(type: RelationType, wording: str, status: PatternVerdict.Status | None, *, by: User) -> Change:
    """Approve or ban it. Without a status, the verdict is withdrawn."""
    if not wording.startswith((">", "<")) or len(check_characters(wording)) > 200:
        raise InputError("That is no pattern's wording.")
    verb = {"approved": "Approve a pattern of", "banned": "Ban a pattern of"}.get(
        status or "", "Reconsider a pattern of"
    )
    change, entry = verdict_change(type, verb, by), Entry(by)
    with locked(type.project):
        verdict = type.pattern_verdicts.filter(wording=wording).first()
        if status is None:
            entry.delete([verdict] if verdict else [])
        elif verdict is None:
            entry.create(PatternVerdict(type=type, wording=wording, status=status, author=by))
        elif verdict.status != status:
            entry.update(verdict, status=status, author_id=by.pk)
        record(change, entry)
        jobs.request_round(type, is_urgent=True)
    return change
