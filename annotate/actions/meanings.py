"""A person's say on chains, values, and the entity that a mention is of."""

from collections.abc import Sequence

from annotate.actions import jobs
from annotate.actions.dictionaries import terms_changed
from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.actions.tables import add_row
from annotate.models import Identification, ReferenceTable, StoredChain, StoredValue, Variant
from extraction.document import check_offsets
from extraction.errors import InputError
from extraction.linking.referents import LONGEST_NAME, Referent, tidied
from extraction.linking.values.value import checked

Stretch = tuple[int, int]


@sheet_action("Join mentions")
def join_mentions(edit: Edit, mentions: Sequence[Stretch]) -> None:
    """Chains that have any of them become one."""
    _check(edit, *mentions)
    if len(wanted := set(mentions)) < 2:
        raise InputError("A chain needs two mentions.")
    held = [own for own in edit.sheet.chains.all() if not wanted.isdisjoint(map(tuple, own.mentions))]
    joined = [*map(list, sorted(wanted.union(tuple(mention) for own in held for mention in own.mentions)))]
    if [own.mentions for own in held] != [joined]:
        edit.delete(held)
        edit.create(StoredChain(sheet=edit.sheet, mentions=joined))


@sheet_action("Take a mention out of its chain")
def isolate_mention(edit: Edit, mention: Stretch) -> None:
    _check(edit, mention)
    if held := next((own for own in edit.sheet.chains.all() if list(mention) in own.mentions), None):
        if not (rest := [own for own in held.mentions if own != list(mention)]):
            return
        edit.update(held, mentions=rest) if len(rest) > 1 else edit.delete([held])
    edit.create(StoredChain(sheet=edit.sheet, mentions=[list(mention)]))


@sheet_action("Correct a value")
def correct_value(edit: Edit, stretch: Stretch, kind: str, typed: str) -> None:
    """With nothing typed, it says that the words are no value."""
    _check(edit, stretch)
    value, unit = checked(kind, typed) if typed.strip() else ("", "")
    start, end = stretch
    edit.delete(edit.sheet.corrected_values.filter(start__lt=end, end__gt=start))
    edit.create(
        StoredValue(sheet=edit.sheet, start=start, end=end, kind=value and kind, value=value, unit=unit, author=edit.by)
    )


@sheet_action("Link a mention")
def identify(edit: Edit, mark: Mark, variant: Variant | None) -> None:
    """Without a variant, it stands for its own words, and for no row or fuller name."""
    _check(edit, mark[:2])
    if variant and variant.label_id != mark.label.pk:
        raise InputError(f"{variant.spelling} is no {mark.label.name}.")
    own = Referent.of_name(edit.sheet.document.text[mark.start : mark.end])
    _link(edit, mark, Referent(variant.key, variant.spelling) if variant else own)


@sheet_action("Make a mention a new row")
def make_row(edit: Edit, mark: Mark, table: ReferenceTable) -> None:
    """Another column is filled where the mention's line has just one marked span of its label."""
    _check(edit, mark[:2])
    text, columns = edit.sheet.document.text, list(table.columns.all())
    if columns[table.main].label_id != mark.label.pk:
        raise InputError(f"The rows of {table.name} are no {mark.label.name}.")
    first, last = text.rfind("\n", 0, mark.start) + 1, (text + "\n").index("\n", mark.end)
    beside = list(edit.sheet.spans.filter(start__gte=first, end__lte=last))
    found = ([text[own.start : own.end] for own in beside if own.label_id == column.label_id] for column in columns)
    cells = [
        tidied(own[0]) if len(own) == 1 and not it.refers_to else "" for own, it in zip(found, columns, strict=True)
    ]
    cells[table.main] = tidied(text[mark.start : mark.end])
    row = add_row(edit, table, cells)
    _link(edit, mark, Referent.of_row(table.name, row.public_id, cells[table.main]))
    terms_changed(table.project)
    jobs.request_link(table.project, [mark.label])


def _link(edit: Edit, mark: Mark, referent: Referent) -> None:
    if not referent.key or mark.end - mark.start > LONGEST_NAME:
        raise InputError(f"A name needs a letter or a digit, and has {LONGEST_NAME} characters at most.")
    place = {"start": mark.start, "end": mark.end}
    edit.delete(edit.sheet.identifications.filter(**place))
    edit.create(Identification(sheet=edit.sheet, key=referent.key, spelling=referent.spelling, author=edit.by, **place))


def _check(edit: Edit, *stretches: Stretch) -> None:
    if edit.sheet.is_private:
        raise InputError("Chains, values and links wait until a blind document is merged.")
    for start, end in stretches:
        check_offsets(start, end, edit.sheet.document.text)
