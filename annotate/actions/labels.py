"""Labels for spans and for documents."""

from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase

from django.db.models import QuerySet

from annotate.actions import jobs
from annotate.actions.dictionaries import hand_over_terms, terms_changed
from annotate.actions.editing import Edit, edit_many, edit_sheets
from annotate.actions.history import Entry, acting, record
from annotate.actions.relation_types import allow_labels
from annotate.actions.sheets import set_label
from annotate.actions.spans import delete_relations, delete_spans
from annotate.actions.writing import locked
from annotate.models import Change, DocumentLabel, Label, Project, Rank, RoleLabel, Sheet, User
from annotate.models.schema import COLOURS
from annotate.queries.labels import sheets_using
from annotate.queries.relations import surplus_relations
from extraction.document import check_label_count, check_name, normalised
from extraction.errors import InputError
from extraction.tagging.kinds import kind_of


def create_labels(project: Project, names: Sequence[str], *, by: User | None) -> list[Label]:
    with acting(project, "Add labels", by=by) as entry:
        made = [add_label(entry, project, _unused(project.labels.all(), name)) for name in names]
        if any(label.kind for label in made) and project.documents.exists():
            jobs.request_now(project, "refit")
        return made


def add_label(
    entry: Entry, project: Project, name: str, key: str | None = None, colour: str = "", layer: int | None = None
) -> Label:
    """Unless it can have those asked for, it gets the next colour, and the first free key among its own letters."""
    keys = list(project.labels.values_list("key", flat=True))
    check_label_count(len(keys) + 1)
    own_letters = [letter for letter in name.lower() if letter in ascii_lowercase]
    if key is None or (key and (key in keys or len(key) > 1 or not key.isalnum() or key != key.lower())):
        key = next((key for key in [*own_letters, *"1234567890", *ascii_lowercase] if key not in keys), "")
    colour = colour if colour in COLOURS else COLOURS[len(keys) % len(COLOURS)]
    kind = "" if project.labels.filter(kind=kind_of(name)).exists() else kind_of(name)
    return entry.create(Label(project=project, name=name, key=key, colour=colour, kind=kind, layer=layer))


def offer_kinds(project: Project, labels: Mapping[str, Label | None], *, by: User) -> Change:
    """For each kind that the pretrained tagger finds, the label under which it is suggested, or none."""
    kinds = {label.pk: kind for kind, label in labels.items() if label}
    if len(kinds) < sum(map(bool, labels.values())):
        raise InputError("A label can stand for only one of people, organisations and places.")
    change = Change(project=project, author=by, action="Map the pretrained tagger", undo_rank=Rank.CURATOR)
    with locked(project):
        entry = Entry(by)
        for label in project.labels.all():
            entry.update(label, kind=kinds.get(label.pk, "" if label.kind in labels else label.kind))
        record(change, entry)
        jobs.request_now(project, "refit")
    return change


def create_document_labels(project: Project, names: Sequence[str], *, by: User) -> None:
    with acting(project, "Add document labels", by=by) as entry:
        check_label_count(project.document_labels.count() + len(names))
        for name in names:
            entry.create(DocumentLabel(project=project, name=_unused(project.document_labels.all(), name)))


def update_label(label: Label, name: str, key: str, colour: str, layer: int | None = None, *, by: User) -> Change:
    others, key = label.project.labels.exclude(pk=label.pk), key.lower()
    if key and not (key.isalnum() and len(key) == 1):
        raise InputError("A label's key is one letter or digit.")
    with locked(label.project):
        if key and (holder := others.filter(key=key).first()):
            raise InputError(f"The key {key} belongs to {holder.name}.")
        if layer != label.layer:
            jobs.request_now(label.project, "refit")
        return _update(label, by, name=_unused(others, name), key=key, colour=colour, layer=layer)


def rename_document_label(label: DocumentLabel, name: str, *, by: User) -> Change:
    with locked(label.project):
        return _update(label, by, name=_unused(label.project.document_labels.exclude(pk=label.pk), name))


def _update(label: Label | DocumentLabel, by: User, **values: object) -> Change:
    change, entry = _change(label, f"Change the label {label.name}", by), Entry(by)
    entry.update(label, **values)
    record(change, entry)
    return change


def delete_label(label: Label, *, by: User) -> Change:
    """With its spans, and their relations."""

    def clear(edit: Edit) -> None:
        delete_spans(edit, list(edit.sheet.spans.filter(label=label)))
        edit.delete(edit.sheet.rejections.filter(label=label))

    return _retire(label, _change(label, f"Delete the label {label.name}", by), lambda: sheets_using(label), clear)


def delete_document_label(label: DocumentLabel, *, by: User) -> Change:
    change = _change(label, f"Delete the label {label.name}", by)
    return _retire(label, change, lambda: sheets_using(label), lambda edit: set_label(edit, label, is_on=False))


def merge_label(label: Label, into: Label, *, by: User) -> Change:
    """Its spans keep their relations. A done sheet stays complete for the result only if it was for both."""
    if label == into:
        raise InputError("Choose another label to merge it into.")

    def affected() -> list[int]:
        done = label.project.sheets.filter(state=Sheet.State.DONE).values_list("pk", "complete_labels")
        return sorted(
            {*sheets_using(label), *(pk for pk, complete in done if into.pk in complete and label.pk not in complete)}
        )

    change = _change(label, f"Merge {label.name} into {into.name}", by)
    return _retire(label, change, affected, lambda edit: _merge_on_sheet(edit, label, into), heir=into)


def _merge_on_sheet(edit: Edit, label: Label, into: Label) -> None:
    sheet = edit.sheet
    twins = {(span.start, span.end, span.twin): span for span in sheet.spans.filter(label=into)}
    spans = {(span.start, span.end, span.twin): span for span in sheet.spans.filter(label=label)}
    objections = sheet.rejections.filter(label__in=[label, into])
    edit.delete(row for row in objections if row.label_id == label.pk or (row.start, row.end, 0) in spans)
    for offsets, span in spans.items():
        if twin := twins.get(offsets):
            for argument in span.arguments.all():
                edit.update(argument, span_id=twin.pk)
            note, attributes = (
                "\n".join(filter(None, [twin.note, span.note])),
                (span.attributes or {}) | (twin.attributes or {}),
            )
            edit.update(twin, note=note, attributes=attributes or None)
            edit.delete([span])
        else:
            edit.update(span, label_id=into.pk)
    if twins.keys() & spans.keys():
        delete_relations(edit, sheet.relations.filter(pk__in=surplus_relations(sheet)))
    for rejection in sheet.relation_rejections.all():
        edit.update(
            rejection,
            places=[[*place[:2], into.pk if place[2] == label.pk else place[2]] for place in rejection.places],
        )
    if label.pk not in sheet.complete_labels:
        edit.update(sheet, complete_labels=[pk for pk in sheet.complete_labels if pk != into.pk])


def _retire(
    label: Label | DocumentLabel,
    change: Change,
    affected: Callable[[], list[int]],
    clear: Callable[[Edit], None],
    heir: Label | None = None,
) -> Change:
    """Clears the sheets and terms in turns. The label goes last, with any use of it that was made meanwhile."""
    project, entry = label.project, Entry(change.author)
    edit_many(change, affected(), clear)
    if isinstance(label, Label):
        hand_over_terms(change, label, heir)
    with locked(project):
        edit_sheets(change, project.sheets.filter(pk__in=affected()), clear)
        for place in list(RoleLabel.objects.filter(label=label)) if isinstance(label, Label) else ():
            allow_labels(entry, place.role, [heir] if heir else [])
            entry.delete([place])
        if isinstance(label, Label):
            hand_over_terms(change, label, heir)
            for row in *label.rules.all(), *label.name_verdicts.all(), *label.cards.all():
                entry.update(row, label_id=heir.pk) if heir else entry.delete([row])
            for column in label.columns.all():
                entry.update(column, label_id=heir and heir.pk)
                terms_changed(project)
        if heir and isinstance(label, Label):
            entry.update(heir, merged_ids=[*heir.merged_ids, *label.merged_ids, label.pk], kind=heir.kind or label.kind)
        entry.delete([label])
        record(change, entry)
        jobs.request_now(project, "refit")
    return change


def _change(label: Label | DocumentLabel, action: str, by: User) -> Change:
    return Change(project=label.project, author=by, action=action, undo_rank=Rank.CURATOR)


def _unused(others: QuerySet[Label] | QuerySet[DocumentLabel], name: str) -> str:
    name = check_name(name, "a label")
    for other in others.values_list("name", flat=True):
        if normalised(other) == normalised(name):
            raise InputError(f"There is a label called {other} already.")
    return name
