"""Each label's terms."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.files import File

from annotate.actions import jobs
from annotate.actions.history import Entry, record
from annotate.actions.small_files import reading_of
from annotate.actions.writing import in_turns, locked, next_revision
from annotate.models import Change, FactVerdict, Job, Label, Project, ProposedTerm, Rank, RelationType, Term, User
from annotate.models.dictionaries import MAX_TERM_LENGTH, MOST_TERMS
from annotate.queries.dictionaries import unknown_labels
from extraction.document import check_characters, normalised
from extraction.errors import InputError
from extraction.formats.losses import told
from extraction.formats.records import Problem, grouped
from extraction.formats.terms import Listed, read_columns_of_terms, read_terms

ENOUGH_TO_GROW = 3  # terms


class Outcome(NamedTuple):
    change: Change
    changed: int
    problems: list[str]
    notes: list[str]


def add_terms(label: Label, terms: Iterable[str], *, by: User, is_refused: bool = False) -> Outcome:
    """With `is_refused`, it says that they are not of this label, and are not to be proposed again."""
    listed = (Listed(line, term) for line, term in enumerate(terms, 1) if term.strip())
    return _add(label, listed, "Terms", by, is_refused)


def add_file(label: Label, file: File, *, by: User, encoding: str = "") -> Outcome:
    """A row that names another label goes to that one. Bad rows are reported, and the good ones kept."""
    with reading_of(file, encoding) as reading:
        outcome = _add(label, read_terms(reading, label.name), str(file.name), by, False)
        return outcome._replace(notes=told(reading.notes))


def add_table(project: Project, file: File, *, by: User, encoding: str = "") -> Outcome:
    """Each column of a table, or field of a BibTeX file, goes to the label of its name."""
    if not (labels := list(project.labels.all())):
        raise InputError("Add a label first.")
    with reading_of(file, encoding) as reading:
        listed = read_columns_of_terms(reading, [own.name for own in labels])
        return _add(labels[0], listed, str(file.name), by, False)._replace(notes=told(reading.notes))


def _add(label: Label, listed: Iterable[Listed | Problem], source: str, by: User, is_refused: bool) -> Outcome:
    project, wanted, problems = label.project, dict[tuple[int, str], str](), list[Problem]()
    labels = {normalised(own.name): own.pk for own in project.labels.all()} | {"": label.pk}
    for row in listed:
        if isinstance(row, Problem):
            problems.append(row)
        elif fault := _fault(row, labels):
            problems.append(Problem(source, row.line, fault))
        else:
            wanted.setdefault((labels[normalised(row.label)], normalised(row.term)), " ".join(row.term.split()))
        if max(len(wanted), len(problems)) > MOST_TERMS:
            break
    held = set(Term.objects.filter(label__project=project).values_list("label", "key"))
    if len(held.union(wanted)) > MOST_TERMS or len(problems) > MOST_TERMS:
        raise InputError(f"A project's dictionaries can have {MOST_TERMS:,} terms at most.")
    if not wanted:
        raise InputError(" ".join(["No term was found.", *grouped(problems)[:3]]))
    target = label.name if all(own == label.pk for own, _ in wanted) else "the dictionaries"
    action = f"{'Refuse terms for' if is_refused else 'Add terms to'} {target}"
    change, changed = Change(project=project, author=by, action=action, undo_rank=Rank.CURATOR), 0

    def write(batch: list[tuple[int, str]]) -> None:
        nonlocal changed
        rows = Term.objects.filter(label__in={own for own, _ in batch}, key__in=[key for _, key in batch])
        entry, known = Entry(by), {(term.label_id, term.key): term for term in rows}
        for term in (known[place] for place in batch if place in known):
            entry.update(term, is_refused=is_refused)
        new = (place for place in batch if place not in known)
        entry.create_all(
            [Term(label_id=own, key=key, text=wanted[own, key], is_refused=is_refused) for own, key in new]
        )
        record(change, entry)
        changed += len(entry.steps)

    try:
        list(in_turns(project, wanted, write))
    finally:
        terms_changed(project)
    return Outcome(change, changed, grouped(problems)[:100], [])


def _fault(row: Listed, labels: dict[str, int]) -> str | None:
    from extraction.tagging.dictionary import is_too_long  # commands that only write should not wait for numba

    if normalised(row.label) not in labels:
        return f"the project has no label called {row.label[:100]}"
    if len(row.term.strip()) > MAX_TERM_LENGTH or is_too_long(row.term):
        return "it is too long for a term; put each on a line of its own"
    return None if any(map(str.isalnum, check_characters(row.term))) else "a term needs a letter or a digit"


def remove_terms(label: Label, terms: Iterable[str] | None, *, by: User) -> Outcome:
    """Without terms, all of them. Those that were refused stay so."""
    project, keys = label.project, None if terms is None else set(map(normalised, terms))
    change = Change(project=project, author=by, action=f"Remove terms from {label.name}", undo_rank=Rank.CURATOR)

    def write(batch: list[int]) -> None:
        (entry := Entry(by)).delete(label.terms.filter(pk__in=batch))
        record(change, entry)

    listed = label.terms.filter(is_refused=False).values_list("pk", "key")
    ids = [pk for pk, key in listed if keys is None or key in keys]
    try:
        list(in_turns(project, ids, write))
    finally:
        terms_changed(project)
    return Outcome(change, len(ids), [], [])


def follow_seeds(
    entry: Entry, type: RelationType, added: Sequence[Sequence[str]], removed: Sequence[Sequence[str]]
) -> None:
    """Seeds' values become terms of a label that no tagger knows yet. Call this under the project's lock."""
    before, unknown = len(entry.steps), set(unknown_labels(type.project)) if added else set()
    for position, role in enumerate(type.roles.all() if added or removed else ()):
        if not (label := role.labels.first()):
            continue
        if removed:
            seeds = FactVerdict.objects.filter(type=type, status="seed").values_list("said", flat=True)
            gone = {normalised(own[position]) for own in removed} - {normalised(own[position]) for own in seeds}
            entry.delete(label.terms.filter(is_from_seed=True, key__in=gone))
        if label in unknown:
            wanted = {
                normalised(own[position]): own[position]
                for own in added
                if not _fault(Listed(0, own[position]), {"": 0})
            }
            held = set(label.terms.filter(key__in=wanted).values_list("key", flat=True))
            entry.create_all(
                [Term(label=label, text=wanted[key], key=key, is_from_seed=True) for key in wanted if key not in held]
            )
            if label.terms.count() >= ENOUGH_TO_GROW:
                start_growing(label)
    if len(entry.steps) > before:
        terms_changed(type.project)


def hand_over_terms(change: Change, label: Label, heir: Label | None) -> None:
    """Of a label that is merged or deleted."""

    def write(batch: list[int]) -> None:
        entry, terms = Entry(change.author), list(label.terms.filter(pk__in=batch))
        entry.delete(terms)
        if heir:
            taken = set(heir.terms.filter(key__in=[own.key for own in terms]).values_list("key", flat=True))
            kept = (own for own in terms if own.key not in taken)
            entry.create_all([Term(label=heir, text=own.text, key=own.key, is_refused=own.is_refused) for own in kept])
        record(change, entry)

    if list(in_turns(label.project, list(label.terms.order_by("pk").values_list("pk", flat=True)), write)):
        terms_changed(label.project)


def terms_changed(project: Project) -> None:
    with locked(project):
        Project.objects.filter(pk=project.pk).update(terms_revision=next_revision(project))
        jobs.request(project, "retrain")


def start_growing(label: Label) -> Job:
    return jobs.request_now(label.project, "grow", label.pk, name=f"for {label.name}")


def store_proposals(label: Label, proposals: Iterable[tuple[str, tuple[str, str, str]]]) -> None:
    with locked(label.project):
        label.proposed_terms.all().delete()
        ProposedTerm.objects.bulk_create(
            ProposedTerm(label=label, text=term, key=normalised(term), example=example)
            for term, example in proposals
            if len(term) <= MAX_TERM_LENGTH
        )
