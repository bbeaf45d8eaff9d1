"""Calls the API, and checks each answer against the schema that it serves."""

import re

import pytest
from django.test import Client
from django.urls import resolve
from jsonschema import validate

from tests.site.conftest import downloaded
from tests.site.test_api import api_of

NEWS = "/api/projects/news/"


def as_json_schema(value):
    """OpenAPI 3.0 says `nullable`."""
    if isinstance(value, list):
        return [*map(as_json_schema, value)]
    if not isinstance(value, dict):
        return value
    plain = {key: as_json_schema(own) for key, own in value.items()}
    return {"anyOf": [plain, {"type": "null"}]} if plain.pop("nullable", False) else plain


@pytest.fixture(scope="module")
def schema():
    return as_json_schema(Client().get("/api/schema/?format=json").json())


@pytest.fixture
def caller(schema):
    def caller(user):
        client = api_of(user)

        def call(verb, address, body=None, status=None, as_form=False):
            url = address if address.startswith(("/", "http")) else NEWS + address
            as_json = {} if verb == "get" or as_form else {"content_type": "application/json"}
            response = getattr(client, verb)(url, body, **as_json)
            assert response.status_code == status if status else response.status_code < 300, response.content
            if response.streaming or response.status_code == 204:
                return response.streaming and downloaded(response)
            path = "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", resolve(response.request["PATH_INFO"]).route)
            if described := schema["paths"][path][verb]["responses"][str(response.status_code)].get("content"):
                validate(
                    response.json(), described["application/json"]["schema"] | {"components": schema["components"]}
                )
            return response.json()

        return call

    return caller


@pytest.fixture
def call(caller, owner, project):
    return caller(owner)


def every(call, address, **query):
    page = call("get", address, query)
    return page["results"] + (every(call, page["next"]) if page["next"] else [])
