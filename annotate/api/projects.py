"""Projects and their settings."""

from typing import Any

from django.db import transaction
from rest_framework import serializers

from annotate.actions import labels, projects
from annotate.api.calls import Call, PageQuery, Shape, call, page_of
from annotate.forms.projects import LANGUAGES
from annotate.models import Project, Rank
from annotate.models.projects import TAGGERS
from annotate.queries.sheets import state_counts
from extraction.document import MAX_NAME_LENGTH


class NewProject(Shape):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    description = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    guidelines = serializers.CharField(required=False, allow_blank=True, max_length=200_000, help_text="Markdown.")
    language = serializers.ChoiceField(list(LANGUAGES), required=False)
    labels = serializers.ListField(child=serializers.CharField(), required=False, write_only=True)


class Settings(NewProject):
    labels = None  # type: ignore[assignment]
    tagger = serializers.ChoiceField(list(TAGGERS))
    uses_encoder = serializers.BooleanField()
    order = serializers.ChoiceField(Project.Order.values, help_text="Of the queue.")
    suggesting = serializers.ChoiceField(Project.Suggesting.values)
    blind_percent = serializers.IntegerField(min_value=0, max_value=100)
    blind_annotators = serializers.IntegerField(min_value=2, max_value=20)


class ProjectState(Settings):
    slug = serializers.CharField()
    role = serializers.SerializerMethodField()
    documents = serializers.SerializerMethodField(help_text="How many there are in each state.")

    def get_role(self, project: Project) -> str:
        return Rank(project.rank).name.lower()

    def get_documents(self, project: Project) -> dict[str, int]:
        return state_counts(project)


@call(takes=PageQuery, gives=page_of(ProjectState))
def list_projects(call: Call) -> Any:
    rows = Project.objects.visible_to(call.user).filter(pk__gt=call.given.get("cursor", 0)).order_by("pk")
    return call.page(rows, lambda project: project.pk, lambda shown: ProjectState(shown, many=True).data)


@call(takes=NewProject, gives=ProjectState, status=201)
def create_project(call: Call) -> Any:
    """You become its owner."""
    with transaction.atomic():
        names = call.given.pop("labels", [])
        project = projects.create_project(by=call.user, **call.given)
        labels.create_labels(project, names, by=call.user)
    project.rank = Rank.OWNER
    return ProjectState(project).data


@call(Rank.VIEWER, gives=ProjectState)
def get_project(call: Call) -> Any:
    return ProjectState(call.project).data


@call(Rank.OWNER, takes=Settings, gives=ProjectState)
def change_project(call: Call) -> Any:
    projects.update_project(call.project, by=call.user, **call.given)
    return ProjectState(call.project).data
