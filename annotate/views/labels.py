from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotate.actions import labels
from annotate.forms.projects import LabelForm, NewLabelsForm
from annotate.models import DocumentLabel, Label, Project, Rank
from annotate.queries.labels import usage
from annotate.views.access import project_view, user_of
from annotate.views.pages import back, cleaned, number_in, page, reporting, tell, telling_errors


@project_view(post=Rank.CURATOR)
def add(request: HttpRequest, project: Project) -> HttpResponse:
    with reporting(request, "The labels are added."):
        given = cleaned(NewLabelsForm(request.POST))
        create = labels.create_document_labels if given["for_documents"] else labels.create_labels
        create(project, given["names"], by=user_of(request))
    return back(request, reverse("settings", args=[project.slug]))


@project_view(post=Rank.CURATOR)
def change(request: HttpRequest, project: Project, label_id: int, for_documents: bool = False) -> HttpResponse:
    label, by = _label(project, label_id, for_documents), user_of(request)
    with telling_errors(request):
        if isinstance(label, Label):
            done = labels.update_label(label, **cleaned(LabelForm(request.POST)), by=by)
        else:
            done = labels.rename_document_label(label, request.POST.get("name", ""), by=by)
        tell(request, f"{label.name} is saved.", done)
    return redirect("settings", project.slug)


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def retire(request: HttpRequest, project: Project, label_id: int, for_documents: bool = False) -> HttpResponse:
    """Shows what a label has, then merges it into another or deletes it."""
    label, by = _label(project, label_id, for_documents), user_of(request)
    used = usage(label)
    if request.method != "POST":
        others = () if for_documents else project.labels.exclude(pk=label_id)
        return page(
            request, project, "settings/retire_label.html", lambda: {"label": label, "usage": used, "others": others}
        )
    counted = ", ".join(f"{count:,} {name if count != 1 else name[:-1]}" for name, count in used.items())
    with telling_errors(request):
        if isinstance(label, DocumentLabel):
            tell(request, f"{label.name} is deleted ({counted}).", labels.delete_document_label(label, by=by))
        elif "into" in request.POST:
            into = get_object_or_404(project.labels, pk=number_in(request.POST, "into"))
            tell(
                request, f"{label.name} is merged into {into.name} ({counted}).", labels.merge_label(label, into, by=by)
            )
        else:
            tell(request, f"{label.name} is deleted ({counted}).", labels.delete_label(label, by=by))
    return redirect("settings", project.slug)


def _label(project: Project, label_id: int, for_documents: bool) -> Label | DocumentLabel:
    if for_documents:
        return get_object_or_404(project.document_labels, pk=label_id)
    return get_object_or_404(project.labels, pk=label_id)
