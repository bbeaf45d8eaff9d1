import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions.facts import judge_fact
from annotate.models import Job
from tests.formats.files import lines, pdf
from tests.site.conftest import Editor, downloaded, exported, work


@pytest.fixture
def upload(client, project):
    """Returns the address of the preview."""

    def upload(files, **more):
        own = [
            SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()
        ]
        return client.post(reverse("upload", args=[project.slug]), {"files": own, "paths": [*files], **more}).url

    return upload


def test_a_preview_adds_nothing_and_an_import_waits_for_a_worker(
    client, project, upload, django_capture_on_commit_callbacks
):
    preview = upload({"a.txt": "First note.\n\nSecond <note>.\n"})
    [[_, stored, _]] = project.uploads.get().files

    assert "1 document\n" in client.get(preview).text
    assert "Second &lt;note&gt;.</p>" in client.get(preview, {"format": "lines"}).text
    assert not project.documents.exists()
    client.post(preview, {"format": "lines"})
    assert "worker is not running. This carries on" in client.post(preview, {"format": "lines"}, follow=True).text
    with django_capture_on_commit_callbacks(execute=True):
        work()

    assert "2 added." in client.get(project.get_absolute_url()).text
    assert project.jobs.filter(kind="import").count() == 1
    assert not default_storage.exists(stored)


@pytest.mark.parametrize(
    ("name", "content", "option", "answer"),
    [
        ("a.csv", "text\nTärnby".encode("latin-1"), "encoding", "latin-1"),
        ("a.csv", "ask,reply\nWhere is Velora based now?,It is based in Tarnby now", "text_column", "reply"),
        ("a.jsonl", lines({"text": "🚲星河公司北京", "label": [[2, 4, "ORG"]]}), "offsets", "utf-16"),
        ("a.xyz", "Hello", "format", "text"),
    ],
    ids=range(4),
)
def test_the_preview_asks_what_the_file_does_not_settle(client, project, upload, name, content, option, answer):
    preview, asks = upload({name: content}), f'id="option-{option}" class="asked"'

    assert asks in client.get(preview).text
    assert asks not in client.get(preview, {option: answer}).text
    client.post(preview, {option: answer})
    work()
    assert project.documents.count() == 1


def test_bad_records_are_listed_and_the_files_can_be_read_again(client, project, upload):
    client.post(preview := upload({"a.jsonl": '{"text": "fine"}\n{"text": 1}\n', "b.txt": b"caf\xe9"}))
    work()

    page = client.get(project.get_absolute_url()).text
    assert "1 added, 2 refused." in page
    assert "a.jsonl, line 2: &quot;text&quot; must be a string" in page
    assert preview in page

    client.post(preview, {"encoding": "latin-1"})
    work()
    assert [own.text for own in exported(project)] == ["fine", "café"]


def test_nothing_readable_is_a_failure(client, project, upload):
    client.post(upload({"a.csv": "text\n"}))
    work()

    assert project.jobs.get(kind="import").state == Job.State.FAILED


def test_a_folder_comes_in_several_requests(client, project, upload):
    upload({"corpus/n1.txt": "Orsk"})
    client.post(upload({"corpus/n1.ann": "T1\tLOC 0 4\tOrsk"}, upload=project.uploads.get().pk))
    work()

    assert [(own.id, len(own.spans)) for own in exported(project)] == [("n1", 1)]


def test_pasted_text(client, project, upload):
    client.post(upload({}, text="One\r\nTwo"))
    work()

    assert [own.text for own in exported(project)] == ["One\nTwo"]


def test_a_discarded_upload_is_gone(client, project, upload):
    preview = upload({"a.txt": "One"})

    client.post(f"{preview}discard/")

    assert "discarded already" in client.post(preview, follow=True).text


def test_evidence_from_a_pdf_names_its_page_and_the_file_is_kept(client, project, owner, upload, based_in):
    content = pdf("Report", "Velora is in Tarnby.")
    client.post(upload({"report.pdf": content}))
    judge_fact(based_in, ["Velora", "Tarnby"], "seed", by=owner)
    work()
    judge_fact(based_in, ["Velora", "Tarnby"], "accepted", by=owner)
    document = project.documents.get()

    assert "page 2</small>" in client.get(based_in.get_absolute_url(), {"status": "accepted"}).text
    assert downloaded(client.get(reverse("export-facts", args=[project.slug, based_in.pk]))).endswith(b",2\r\n")
    whole = client.get(Editor(client, project, document.public_id).url, {"whole": ""}).json()["document"]
    assert downloaded(client.get(whole["original"])) == content


def test_a_web_page_is_kept_but_never_served_as_one(client, project, upload):
    client.post(upload({"a.html": "<p>Hello<script>alert(1)</script>"}))
    work()

    response = client.get(reverse("original", args=[project.slug, project.documents.get().pk]))

    assert (response["Content-Type"], response["Content-Disposition"]) == (
        "application/octet-stream",
        'attachment; filename="a.html"',
    )
    assert exported(project)[0].tags_at(0) == ["body", "p"]
