from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import models

from annotate.actions import accounts, projects, undoing
from annotate.actions.facts import judge_fact
from annotate.actions.labels import merge_label
from annotate.archives import backups, bundles, renumbering
from annotate.archives.projects import TABLES, archive_of, read_archive
from annotate.models import Project, Rank, User
from annotate.queries import exports, history
from extraction.document import Document, Span
from extraction.errors import InputError
from tests.site.conftest import (
    NORVIK,
    ORSK,
    TARNBY,
    VELORA,
    Editor,
    downloaded,
    import_documents,
    import_files,
    link,
    signed_in,
    work,
)


@pytest.fixture
def busy(project, owner, editor, org, loc, based_in):
    """With some of everything, and rows that only the history remembers."""
    import_files(project, {"a.html": "<p>Norvik is in Orsk."})
    import_documents(project, [Document("Ada", "n2", suggestions=(Span(0, 3, "PER", 0.5),))])
    editor.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))
    editor.edit("rejectLink", **link(based_in, [*NORVIK, org], [*TARNBY, loc]))
    editor.edit("finish", labels=[org, loc], places=[[*ORSK, loc]])
    editor.edit("remove", place=[*ORSK, loc])
    judge_fact(based_in, ["Norvik", "Tarnby"], "rejected", by=owner)
    merge_label(project.labels.get(name="PER"), project.labels.get(pk=org), by=owner)
    work()
    return project


@pytest.fixture
def archive(busy, tmp_path):
    (path := tmp_path / "news.ieweb").write_bytes(b"".join(archive_of(busy).chunks))
    return path


def everything(project, owner):
    project = Project.objects.visible_to(owner).get(pk=project.pk)
    return (
        list(exports.documents(project, exports.Extras(sheets=True))),
        b"".join(exports.fact_table(project.relation_types.get(), "csv").chunks),
        list(project.relation_types.get().verdicts.values_list("values", "status", "author__username")),
        [(own.title, own.author, own.created_at, may) for own, may, _ in history.of_project(project, owner, None)],
    )


def test_a_copy_is_the_same_and_its_history_still_works(busy, owner, archive):
    copy, _ = read_archive(archive, "Copy")
    assert everything(copy, owner) == everything(busy, owner)

    for project in Project.objects.visible_to(owner):
        undoing.revert(project, project.changes.last(), by=owner)
        Editor(signed_in(owner), project, "n1").edit("undo")

    assert everything(copy, owner)[0] == everything(busy, owner)[0]
    assert Span(*ORSK, "LOC") in everything(copy, owner)[0][0].spans
    assert Editor(signed_in(owner), copy, "n2").state()["suggestions"] == [[0, 3, copy.labels.get(name="PER").pk, 0.5]]
    work()
    assert copy.versions.exists()


def test_an_archive_has_no_password_and_nothing_of_other_projects(busy, owner, tmp_path):
    User.objects.filter(pk=owner.pk).update(password="hash-of-a-password")
    import_files(projects.create_project("Other", by=User.objects.create_user("stranger")), {"a.html": "Confidential"})
    (path := tmp_path / "a.zip").write_bytes(b"".join(archive_of(busy).chunks))

    with ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))

    assert b"<p>Norvik is in Orsk." in content
    assert not any(secret in content for secret in (b"hash-of-a-password", b"stranger", b"Confidential"))


def test_an_account_that_is_in_use_gets_no_access_by_its_name_alone(owner, archive):
    accounts.issue_token(owner.username)

    copy, [note] = read_archive(archive, "Copy")

    assert not copy.memberships.exists()
    assert "has an account here already" in note


def test_a_failure_leaves_no_half_project(archive, monkeypatch):
    monkeypatch.setattr("annotate.archives.projects.jobs.request", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        read_archive(archive, "Copy")

    assert Project.objects.count() == 1


def test_what_cannot_be_opened_is_named(archive, monkeypatch):
    with pytest.raises(InputError, match="called News already"):
        read_archive(archive, "News")
    with pytest.raises(InputError, match="Open it with ieweb import"):
        backups.restore(archive, lambda: None)
    monkeypatch.setattr(bundles, "FORMAT", 0)
    with pytest.raises(InputError, match="newer version"):
        read_archive(archive, "Copy")
    archive.write_bytes(archive.read_bytes()[:-50])
    with pytest.raises(InputError, match="damaged"):
        read_archive(archive, "Copy")


def test_every_table_and_json_column_is_accounted_for():
    """A new one must be put in the archive, or be added here on purpose."""
    rebuilt_or_local = """ApiToken Claim Event FactClaim Heartbeat Invitation Job JoiningPhrase ModelVersion Opening
        ProposedTerm Search Upload Bucket Chunk LabelClassifier RuleScore Run Segment StoredVisit
        Comparison Site WrappedPage Alias DoubtfulPair Entity Gathered StoredMention StoredResolver Variant"""
    without_ids = {
        "attributes",
        "comments",
        "elements",
        "facts",
        "fragments",
        "grounds",
        "meta",
        "page_starts",
        "values",
        *["cells", "mentions", "said", "spellings"],
    }

    others = set(apps.get_app_config("annotate").get_models()) - {*TABLES, Project, User}

    assert {table.__name__ for table in others} == set(rebuilt_or_local.split())
    for table in TABLES:
        columns = {field.name for field in table._meta.fields if isinstance(field, models.JSONField)}
        assert columns - without_ids <= dict(renumbering._changes(table)).keys()


def test_a_backup_brings_back_everything_as_it_was(busy, owner, member, tmp_path, editor, org):
    token, before = accounts.issue_token(owner.username), everything(busy, owner)
    with (path := tmp_path / "backup.zip").open("wb") as file:
        backups.write_backup(file)
    editor.edit("add", place=[*NORVIK, org])
    member(Rank.VIEWER)
    default_storage.delete(original := busy.documents.exclude(source="").get().source.name)

    backups.restore(path, lambda: None)

    assert everything(busy, owner) == before
    assert (User.objects.count(), default_storage.exists(original)) == (1, True)
    assert editor.client.get("/").status_code == 302
    assert downloaded(editor.client.get("/api/projects/news/model/file/", headers={"Authorization": f"Token {token}"}))
