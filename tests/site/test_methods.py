from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions import labels
from annotate.jobs import suggesting
from extraction.document import Document
from extraction.tagging.methods import METHODS
from tests.algorithms.test_methods import authors
from tests.site.conftest import Editor, exported, import_documents, work


def test_methods_are_compared_and_one_is_chosen(project, client, demo):
    url = reverse("methods", args=[project.slug])
    client.post(url)
    work()
    assert "needs spans" in client.get(url).text

    import_documents(project, [replace(own, relations=()) for own in demo[:12]])
    client.post(url)
    client.post(reverse("use-method", args=[project.slug]), {"tagger": "boundaries"})
    work()
    page = client.get(url)

    assert [0 < own.result["f1"] <= 1 for own in page.context["offers"]] == [True] * len(METHODS)
    assert [label.name for label, _ in page.context["patterns"]] == ["ORG", "LOC", "PER"]


def test_the_hmm_learns_from_a_table_and_from_open_documents(taught, client):
    table = SimpleUploadedFile("firms.csv", b"Org;Loc;Size\nZenta;Qoria;4\n")

    assert "Added 2 terms" in client.post(reverse("add-table", args=[taught.slug]), {"file": table}, follow=True).text
    client.post(reverse("use-method", args=[taught.slug]), {"tagger": "hmm"})
    work()

    tagger = suggesting.serving(taught)[1].tagger
    assert (len(tagger.listed.keys), len(tagger.guessed.keys) > 100) == (2, True)


def test_nested_spans_are_suggested_and_accepted(project, client, owner):
    [asked] = authors(1, 9)
    import_documents(project, [*authors(12, 0), Document(asked.text, "new")])
    work()
    editor = Editor(client, project, "new")
    outer, inner = [own[:3] for own in editor.state()["suggestions"]]

    assert [own[:3] for own in editor.edit("add", place=outer)["suggestions"]] == [inner]
    editor.edit("finish", places=[inner])
    assert exported(project)[-1].spans == asked.spans

    for label in project.labels.all():
        labels.update_label(label, label.name, label.key, label.colour, 1, by=owner)
    work()
    assert editor.state()["layers"] == {}
