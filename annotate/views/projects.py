from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotate.actions import labels, projects
from annotate.forms.projects import NewProjectForm
from annotate.models import Project
from annotate.queries.sheets import state_counts
from annotate.views.access import user_of
from annotate.views.pages import errors_in


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), NewProjectForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_in(form), transaction.atomic():
            project = projects.create_project(
                form.cleaned_data["name"], language=form.cleaned_data["language"], by=user
            )
            labels.create_labels(project, form.cleaned_data["labels"], by=user)
            return redirect(project)
    listed = [
        (project, state_counts(project)) for project in Project.objects.visible_to(user).prefetch_related("labels")
    ]
    return render(request, "projects.html", {"projects": listed, "form": form}, status=422 if form.errors else 200)
