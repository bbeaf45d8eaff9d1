"""People's merges, splits and descriptions of entities. Each is a verdict on names, which the grouping then obeys."""

from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Q

from annotate.actions import jobs
from annotate.actions.history import Entry, acting, record
from annotate.actions.writing import announce, locked
from annotate.models import Card, Change, Entity, Event, Label, NameVerdict, Project, Rank, User, Variant
from extraction.document import check_characters, check_name
from extraction.errors import InputError
from extraction.linking.referents import LONGEST_NAME, Referent, row_of

MOST_ATTRIBUTES, LONGEST_ATTRIBUTE = 100, 2_000

Pair = tuple[Variant | Referent, Variant | Referent, bool]


def set_linking(project: Project, is_on: bool, *, by: User) -> None:
    with acting(project, "Group mentions into entities" if is_on else "Stop grouping mentions", by=by) as entry:
        entry.update(project, is_linking=is_on)
        jobs.request_link(project)
        jobs.request_now(project, "gather")


def set_listing(label: Label, lists_people: bool, *, by: User) -> None:
    with acting(label.project, f"Change the label {label.name}", by=by) as entry:
        entry.update(label, lists_people=lists_people)
        jobs.request_now(label.project, "gather")


def judge_pair(
    label: Label, first: Variant | Referent, second: Variant | Referent, is_same: bool, *, by: User
) -> Change:
    action = f"{'Merge' if is_same else 'Keep apart'} {first.spelling[:100]} and {second.spelling[:100]}"
    with locked(label.project):
        if first.key == second.key:
            raise InputError("Those are one name.")
        if is_same:
            held = label.variants.filter(key__in=[first.key, second.key]).values("entity")
            _check_rows([first.key, second.key, *label.variants.filter(entity__in=held).values_list("key", flat=True)])
        return _judged(label, action, [(first, second, is_same)], by)


def merge(entities: Sequence[Entity], *, by: User) -> Change:
    """Earlier splits between them give way."""
    if len(entities) < 2 or len({own.label_id for own in entities}) > 1:
        raise InputError("Choose two or more entities of one label.")
    label = entities[0].label
    with locked(label.project):
        variants = list(Variant.objects.filter(entity__in=entities).order_by("pk"))
        _check_rows(keys := [own.key for own in variants])
        apart = label.name_verdicts.filter(is_same=False, first__in=keys, second__in=keys)
        parted, chiefs = {key for own in apart for key in (own.first, own.second)}, {own.pk for own in entities}
        chief, *others = [own for own in variants if own.pk in chiefs or own.key in parted] or variants
        action = f"Merge {' and '.join(own.name for own in entities)}"
        return _judged(label, action, [(chief, own, True) for own in others], by)


def split(variant: Variant, *, by: User) -> Change:
    """It becomes an entity of its own. The others stay together, even those that were joined through it."""
    label = variant.label
    with locked(label.project):
        members = Variant.objects.filter(entity=variant.entity_id or 0).order_by("-chance", "pk")
        if not (others := list(members.exclude(pk=variant.pk))):
            raise InputError(f"{variant.spelling} is an entity of its own already.")
        said = label.name_verdicts.filter(Q(first=variant.key) | Q(second=variant.key), is_same=True)
        is_hub = variant.pk == variant.entity_id or said.exists()
        pairs: list[Pair] = [(others[0], own, True) for own in others[1:] if is_hub]
        pairs += [(variant, own, False) for own in others]
        return _judged(label, f"Split off {variant.spelling}", pairs, by)


def add_variant(entity: Entity, spelling: str, *, by: User) -> Change:
    return judge_pair(entity.label, Variant.objects.get(pk=entity.pk), named(spelling), True, by=by)


def named(spelling: str) -> Referent:
    if not (name := Referent.of_name(check_characters(spelling))).key or len(name.spelling) > LONGEST_NAME:
        raise InputError(f"A name needs a letter or a digit, and has {LONGEST_NAME} characters at most.")
    return name


def describe(
    entity: Entity,
    name: str | None = None,
    identifier: str | None = None,
    attributes: Mapping[str, str] | None = None,
    *,
    by: User,
) -> Change:
    """Only what is given changes. A blank name or identifier is left to the variants, and a blank attribute goes."""
    label, entry = entity.label, Entry(by)
    given = {check_name(key, "an attribute"): check_characters(own) for key, own in (attributes or {}).items()}
    with locked(label.project):
        cards, chief = (
            list(label.cards.filter(key__in=entity.variants.values("key"))),
            Variant.objects.get(pk=entity.pk),
        )
        card = Card(label=label, key=chief.key, spelling=chief.spelling)
        for own in cards:
            card.name, card.identifier = own.name or card.name, own.identifier or card.identifier
            card.attributes |= own.attributes
        card.name = card.name if name is None else " ".join(name.split())
        card.identifier = card.identifier if identifier is None else check_characters(identifier).strip()
        card.attributes = {key: own for key, own in (card.attributes | given).items() if own}
        _check_card(card, entity)
        entry.delete(cards)
        entry.create(card)
        return _recorded(label, f"Describe {entity.name}", entry)


def _check_card(card: Card, entity: Entity) -> None:
    if len(card.attributes) > MOST_ATTRIBUTES:
        raise InputError(f"An entity can have {MOST_ATTRIBUTES} attributes at most.")
    if max(map(len, [card.identifier, *card.attributes.values()])) > LONGEST_ATTRIBUTE:
        raise InputError(f"An identifier or an attribute can have {LONGEST_ATTRIBUTE:,} characters at most.")
    others = card.label.entities.exclude(pk=entity.pk)
    if card.name and others.filter(Q(variants__key=named(card.name).key) | Q(name__iexact=card.name)).exists():
        raise InputError(f"Another entity goes by {card.name}. Merge the two, or choose another name.")


def _check_rows(keys: Iterable[str]) -> None:
    tables = [table for table, _ in filter(None, map(row_of, set(keys)))]
    if len(set(tables)) < len(tables):
        raise InputError("Two rows of one table cannot be one entity, as each has an id of its own.")


def _judged(label: Label, action: str, pairs: Iterable[Pair], by: User) -> Change:
    entry = Entry(by)
    for one, other, is_same in pairs:
        names = {"first": one.key, "second": other.key, "spellings": [one.spelling, other.spelling]}
        entry.create(NameVerdict(label=label, is_same=is_same, author=by, **names))
    return _recorded(label, action, entry)


def _recorded(label: Label, action: str, entry: Entry) -> Change:
    record(
        change := Change(project=label.project, author=entry.by, action=action[:255], undo_rank=Rank.ANNOTATOR), entry
    )
    jobs.request_link(label.project, [label])
    announce(label.project, Event.Topic.FACTS)
    return change
