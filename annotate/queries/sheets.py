"""Which sheet a person is shown."""

from django.db.models import Exists, OuterRef, Q

from annotate.models import Project, Sheet, User
from annotate.models.documents import SheetQuerySet


def sheets_shown(project: Project, user: User) -> SheetQuerySet:
    """One for each document: their own where it is blind and they have one, and otherwise the shared one.

    No one is ever shown another annotator's own sheet, and a blind document's shared sheet is empty.
    """
    siblings = Sheet.objects.filter(document=OuterRef("document"))
    own = Q(Exists(siblings.filter(is_blind=True)), annotator=user)
    shared = Q(Q(is_blind=False) | ~Exists(siblings.filter(annotator=user)), annotator=None)
    return project.sheets.filter(own | shared)


def sheet_shown(project: Project, document_id: int, user: User) -> Sheet:
    """The same for one document, in the few steps that saving a span can afford."""
    found = Sheet.objects.filter(Q(annotator=None) | Q(annotator=user), document=document_id)
    sheets = {sheet.annotator_id: sheet for sheet in found if sheet.project_id == project.pk}
    if not sheets:
        raise Sheet.DoesNotExist
    sheet = sheets.get(user.pk, sheets[None]) if sheets[None].is_blind else sheets[None]
    sheet.project = project
    return sheet


def state_counts(project: Project) -> dict[str, int]:
    counts = dict(Project.objects.values(*Sheet.State.values).get(pk=project.pk))
    return {"all": sum(counts.values())} | counts


def previous_document(project: Project, document_id: int) -> int | None:
    earlier = project.sheets.shared().filter(document__lt=document_id).order_by("document_id")
    return earlier.values_list("document", flat=True).last()
