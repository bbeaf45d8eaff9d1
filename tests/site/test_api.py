from uuid import uuid4

import pytest
from django.test import Client
from jsonschema import validate

from annotate.actions import accounts
from annotate.models import Change, Rank, StoredSpan
from extraction.document import Document
from tests.site.conftest import TEXT, import_documents, work

DOCUMENT = "/api/projects/news/documents/n1/"
SPAN = {"start": 0, "end": 6, "label": "ORG"}


def api_of(user):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Token {accounts.issue_token(user.username)}"})


def post(api, body, url=DOCUMENT):
    return api.post(f"{url}spans/", body, content_type="application/json")


@pytest.fixture
def api(owner, editor):
    return api_of(owner)


def test_adds_a_span_and_reads_it_back(api):
    response = post(api, SPAN)

    assert (response.status_code, response.json()) == (201, SPAN)
    assert api.get(DOCUMENT).json() == {
        "id": "n1", "text": TEXT, "meta": {}, "spans": [SPAN], "relations": [], "done": False, "suggestions": [],
    }  # fmt: skip


def test_reading_asks_for_suggestions_and_changes_no_work(api, taught):
    import_documents(taught, [Document("Velora, based in Tarnby.", "2024/ü 1")])
    url, changes = "/api/projects/news/documents/2024/%C3%BC%201/", Change.objects.count()
    assert api.get(url).json()["suggestions"] == []

    work("interactive")

    document = api.get(url).json()
    assert document["suggestions"][0] == SPAN | {"probability": pytest.approx(0.9, abs=0.1), "reason": "name"}
    assert (document["spans"], Change.objects.count()) == ([], changes)
    schema = Client().get("/api/schema/?format=json").json()
    validate(document, {"$ref": "#/components/schemas/NativeDocument", "components": schema["components"]})


def test_repeating_a_call_is_harmless(api):
    once = SPAN | {"edit_id": str(uuid4())}

    assert [post(api, body).status_code for body in (once, once, SPAN, once | {"end": 5})] == [201, 201, 201, 400]
    assert StoredSpan.objects.count() == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (SPAN | {"end": 999}, "does not fit"),
        (SPAN | {"start": 6}, "does not fit"),
        (SPAN | {"start": 1.5}, "integer"),
        (SPAN | {"label": "FIRM"}, "There are: ORG, LOC, PER"),
        (SPAN | {"probability": 0.4}, "does not take"),
        ({}, "required"),
        ([], "dictionary"),
        ("{", "parse error"),
    ],
)
def test_a_bad_call_changes_nothing_and_says_why(api, body, cause):
    response = post(api, body)

    assert (response.status_code, StoredSpan.objects.count()) == (400, 0)
    assert cause in response.text


def test_checks_the_token_and_the_membership(client, api, member):
    callers = [
        Client(),
        client,
        Client(headers={"Authorization": "Token guess"}),
        api_of(member(None)),
        api_of(member(Rank.VIEWER)),
    ]

    statuses = [(caller.get(DOCUMENT).status_code, post(caller, SPAN).status_code) for caller in callers]

    assert statuses == [(401, 401), (401, 401), (401, 401), (404, 404), (200, 403)]
    assert api.get(DOCUMENT.replace("n1", "none")).status_code == 404
