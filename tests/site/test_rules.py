from dataclasses import replace

import pytest
from django.urls import reverse

from annotate.models import Rule
from extraction.document import Document
from extraction.rules.whisk import is_held_out
from tests.adverts import adverts
from tests.site.conftest import Editor, downloaded, exported, import_documents, work
from tests.site.test_undo import undo_from_message


@pytest.fixture
def post(client, project):
    import_documents(project, [*adverts(12), Document("Orsk - 2 br $450 or 3 br $700 call 123", "new")])

    def post(rule=None, **form):
        url = reverse("change-rule", args=[project.slug, rule.pk]) if rule else reverse("rules", args=[project.slug])
        return client.post(url, form, follow=True)

    return post


def records(editor):
    return [
        [place[0] for _, place in own["args"]] for own in editor.state()["suggestedRelations"] if own.get("isRecord")
    ]


def test_learned_rules_suggest_records_that_are_reviewed_and_exported(post, client, project):
    post(learn="")
    work()
    editor, rule = Editor(client, project, "new"), Rule.objects.get(type__name="flat")
    first, second = [own for own in editor.state()["suggestedRelations"] if own.get("isRecord")]

    assert records(editor) == [[7, 13], [20, 26]]
    held_out = sum(len(own.relations) for own in adverts(12) if is_held_out(own))
    assert (
        f"<strong>100%</strong> right <small>of {held_out} held out"
        in client.get(reverse("rules", args=[project.slug])).text
    )

    editor.edit("rejectLink", **first)
    table = downloaded(client.get(reverse("export-records", args=[project.slug]), {"type": rule.type_id})).decode()
    editor.edit("finish", places=[own[:3] for own in editor.state()["suggestions"]], links=[first, second])

    assert [row.split(",")[:2] for row in table.splitlines() if ",new," in row] == [["3", "700"]]
    assert [own.args for own in exported(project)[-1].relations] == [{"rooms": (2,), "rent": (3,)}]


def test_a_rule_that_is_rewritten_or_turned_off_outlasts_learning(post, client, project):
    post(learn="")
    work()
    editor, (typed, rent) = (
        Editor(client, project, "new"),
        (Rule.objects.get(type__name="flat"), Rule.objects.get(label__name="RENT")),
    )

    post(typed, turn="off")
    post(rent, pattern="{rent: <NUMBER>} call")
    post(learn="")
    work()

    assert records(editor) == []
    assert Rule.objects.filter(type__name="flat").get().is_enabled is False
    assert (Rule.objects.get(pk=rent.pk).score.right, Rule.objects.filter(label__name="RENT").count()) == (12, 2)
    undo_from_message(client, post(typed, delete=""))
    post(typed, turn="on")
    assert records(editor) == [[7, 13], [20, 26]]


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ("br", "what gets which label"),
        ("{rooms=ROOMS: a} {RENT: b}", "each field names its role"),
        ("{rooms=RENT: a} {rent=ROOMS: b}", "No relation type has"),
        ("{RENT: <b>", "A slot takes one of"),
    ],
)
def test_a_bad_rule_is_refused_and_stays_in_its_box(post, pattern, problem):
    text = post(pattern=pattern).text

    assert (problem in text, f"{pattern[:6]}" in text, Rule.objects.count()) == (True, True, 0)


def test_a_record_of_three_roles_can_be_rejected_and_the_rejection_travels(client, project, owner):
    [advert] = adverts(1)
    three = advert.relations[0]._replace(label="offer", args={"rooms": (0,), "rent": (1,), "town": (2,)})
    import_documents(
        project,
        [
            replace(
                advert, spans=(*advert.spans, advert.spans[0]._replace(start=0, end=2, label="LOC")), relations=(three,)
            ),
            Document("Orsk 2 br $450", "new"),
        ],
    )
    pattern = "{Town=LOC: <WORD>} {rooms=ROOMS: <NUMBER>} br $ {rent=RENT: <NUMBER>}"
    client.post(reverse("rules", args=[project.slug]), {"pattern": pattern})
    editor = Editor(client, project, "new")

    [record] = editor.state()["suggestedRelations"]
    editor.edit("rejectLink", **record)
    import_documents(project, [replace(exported(project)[-1], id="copy")])

    assert records(editor) == records(Editor(client, project, "copy")) == []
    assert len(exported(project)[-1].rejected_relations[0].places) == 3
