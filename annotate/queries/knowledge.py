"""What people have said about a relation type, in the bootstrapper's terms."""

from math import inf

from django.db.models import Q, QuerySet

from annotate.models import FactVerdict, Job, Label, RelationType
from extraction.document import Place
from extraction.relations.facts import Identity, Knowledge, Role, identity_of


def of_two_roles(job: Job) -> RelationType | None:
    type = job.project.relation_types.filter(pk=int(job.subject)).first()
    return type if type and type.roles.count() == 2 else None


def finder_of(type: RelationType) -> str:
    """The kind of job that finds its facts."""
    return "bootstrap" if type.roles.count() == 2 else "fill"


def roles_of(type: RelationType) -> list[Role]:
    return [
        Role(
            str(role.pk),
            frozenset(str(label.pk) for label in role.labels.all()),
            role.is_key,
            (-inf if role.least is None else role.least, inf if role.most is None else role.most),
        )
        for role in type.roles.prefetch_related("labels")
    ]


def phrase_label(type: RelationType) -> str | None:
    found = Label.objects.filter(roles__relation_type=type, is_phrase=True).values_list("pk", flat=True).first()
    return None if found is None else str(found)


def rivals_of(type: RelationType) -> QuerySet[RelationType]:
    return type.project.relation_types.filter(
        Q(rivalries__other=type) | Q(pk__in=type.rivalries.values("other"))
    ).distinct()


def has_examples(type: RelationType) -> bool:
    return type.verdicts.exists() or type.relations.exists() or type.pattern_verdicts.exists()


def verdicts_on(type: RelationType) -> Knowledge:
    """Without the relations that people have drawn, which come with their documents."""
    true, false, reviewed = set[Identity](), set[Identity](), set[Identity]()
    for values, status, is_reviewed in type.verdicts.values_list("values", "status", "is_reviewed"):
        (false if status == FactVerdict.Status.REJECTED else true).add(
            identity := identity_of(values, type.is_symmetric)
        )
        reviewed.update([identity] * is_reviewed)
    rejections = type.rejections.filter(sheet__annotator=None).values_list("sheet__document", "places")
    not_stated = {(str(document), _place(places[0]), _place(places[1])) for document, places in rejections}
    of_rivals = FactVerdict.standing.filter(type__in=rivals_of(type)).exclude(status=FactVerdict.Status.REJECTED)
    wordings = list(type.pattern_verdicts.values_list("wording", "status"))
    return Knowledge(
        true,
        false,
        not_stated,
        reviewed,
        {identity_of(values, type.is_symmetric) for values in of_rivals.values_list("values", flat=True)},
        *({wording for wording, own in wordings if own == status} for status in ("approved", "banned")),
    )


def _place(packed: list[int]) -> Place:
    return packed[0], packed[1], str(packed[2])
