import json
import random
from collections import Counter
from dataclasses import replace
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.actions import projects
from annotate.actions.importing import Import
from annotate.actions.labels import create_labels
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.jobs.worker import Worker
from annotate.models import Job, Project, Rank, RelationType, User
from annotate.models.jobs import QUEUES
from annotate.queries import exports
from annotate.queries.sheets import state_counts
from extraction.document import Document
from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing
from extraction.formats.reading import Reader
from extraction.formats.records import Options
from extraction.formats.sources import unpacked
from tests.formats.files import on_disk

TEXT = "Velora is in Tarnby, and Norvik is in Orsk."
VELORA, TARNBY, NORVIK, ORSK = (0, 6), (13, 19), (25, 31), (38, 42)


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def import_files(project, files, **options):
    """From each file's name and content. The result has the `problems` too."""
    problems = []
    run = Import(problems.append)
    with on_disk(files) as given, unpacked(given, run.notes) as (sources, _):
        run.run(Reader(sources, Options(**options), run.notes), lambda: project)
    run.problems = sorted(problems)
    return run


def import_documents(project, documents):
    content = documents if isinstance(documents, str) else "".join(native_writer.write(documents, Writing()))
    return import_files(project, {"file.jsonl": content})


def exported(project, **options):
    """Without the label settings."""
    return [replace(document, schema=None) for document in exports.documents(project, **options)]


def downloaded(response):
    assert response.status_code == 200, response.content

    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    return async_to_sync(read)()


def work(*queues, may_crash=False):
    """Runs every job, with no rests between them."""
    queues = queues or QUEUES
    while Job.objects.unfinished().filter(queue__in=queues).update(due_at=timezone.now()):
        for queue in queues:
            Worker(queue).drain()
    assert may_crash or not Job.objects.filter(message__startswith="Unexpected").exists()


class Editor:
    """Speaks to the server as the editor's script does."""

    def __init__(self, client, project, public_id):
        self.client, self.sheet = client, project.sheets.shared().get(document__public_id=public_id)
        self.page, self.url, self.edits = (
            reverse(name, args=[project.slug, self.sheet.document_id]) for name in ("editor", "sheet", "edit")
        )

    def post(self, kind, **edit):
        body = json.dumps({"id": uuid4().hex, "kind": kind, **edit})
        return self.client.post(self.edits, body, content_type="application/json")

    def edit(self, kind, **edit):
        response = self.post(kind, **edit)
        assert response.status_code == 200, response.content
        self.message = response.json()["message"]
        return self.state()

    def state(self):
        """With each span as its place, and each suggestion as its place and probability."""
        state = self.client.get(self.url).json()
        return state | {
            "marks": state["spans"],
            "spans": [mark["place"] for mark in state["spans"]],
            "suggestions": [[*mark["place"], mark["probability"]] for mark in state["suggestions"]],
        }


def link(type, *places):
    """A relation as the editor sends it, from a place for each role. None leaves a role out."""
    return {
        "type": type.pk,
        "args": [[role.pk, place] for role, place in zip(type.roles.all(), places, strict=False) if place],
    }


@pytest.fixture(autouse=True)
def same_lots():
    random.seed(0)


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def client(owner):
    return signed_in(owner)


@pytest.fixture
def project(owner):
    project = projects.create_project("News", by=owner)
    create_labels(project, ["ORG", "LOC", "PER"], by=owner)
    yield project
    for own in Project.objects.all():  # whatever the test did, the counts that pages show are still true
        assert +Counter(state_counts(own) | {"all": 0}) == Counter(own.sheets.shared().values_list("state", flat=True))


@pytest.fixture
def member(project, owner):
    def member(rank):
        user = User.objects.create_user(f"member-{rank}")
        if rank:
            projects.set_member(project, user, Rank(rank), by=owner)
        return user

    return member


@pytest.fixture
def org(project):
    return project.labels.get(name="ORG").pk


@pytest.fixture
def loc(project):
    return project.labels.get(name="LOC").pk


@pytest.fixture
def based_in(project, owner):
    roles = [RoleSpec(name, [project.labels.get(name=label)]) for name, label in [("org", "ORG"), ("place", "LOC")]]
    return save_relation_type(RelationType(project=project), "based_in", roles, by=owner)


@pytest.fixture
def editor(client, project):
    import_documents(project, [Document(TEXT, "n1")])
    return Editor(client, project, "n1")


@pytest.fixture
def taught(project, demo):
    """The project with 60 done documents and 60 open ones, and all jobs run."""
    done = [Document(each.text, each.id, spans=each.spans, state="done") for each in demo[:60]]
    import_documents(project, done + [Document(each.text, each.id) for each in demo[60:120]])
    work()
    return project
