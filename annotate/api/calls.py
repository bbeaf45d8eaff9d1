"""What every call has in common: the role that it needs, checked input, pages, and its place in the schema."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException, NotFound
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from annotate.models import Change, Project, Rank, User
from annotate.queries.names import NoSuchName, Row, called
from annotate.views.access import project_for, user_of

MAX_BODY_BYTES = 50_000_000  # of JSON; files go in as uploads
MOST_AT_A_TIME = 1_000
FILE = OpenApiResponse(OpenApiTypes.BINARY, "The file, as a stream.")

Item = TypeVar("Item")

_REFUSALS = {
    400: OpenApiResponse(description="The body says what is wrong. Nothing has changed."),
    401: OpenApiResponse(description="The token is missing or not valid."),
    403: OpenApiResponse(description="Your role does not allow it."),
    404: OpenApiResponse(description="There is no such thing in a project of yours."),
}


class TooLarge(APIException):
    status_code = 413
    default_detail = f"A JSON body can be {MAX_BODY_BYTES // 10**6} MB at most. Send a file to imports/ instead."


class AlwaysJson(DefaultContentNegotiation):
    """In these calls `format` is a file's, and a client may accept only the file that it asks for."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Shape(serializers.Serializer):
    """A key that it does not know is refused, so that nothing seems to be stored that is not."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError({key: ["This call does not take that."] for key in unknown[:20]})
        return super().to_internal_value(data)


class PageQuery(Shape):
    cursor = serializers.IntegerField(required=False, min_value=0, max_value=2**62, help_text="As `next` gives it.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=MOST_AT_A_TIME)


class Done(Shape):
    change = serializers.IntegerField(allow_null=True, help_text="Its id in the history, for undoing it.")
    documents = serializers.IntegerField(required=False, help_text="How many it changed.")


def done(change: Change, documents: int | None = None) -> dict[str, Any]:
    return {"change": change.pk} | ({} if documents is None else {"documents": documents})


def page_of(item: type[Shape]) -> type[Shape]:
    fields = {"next": serializers.URLField(allow_null=True), "results": item(many=True)}
    return type(f"{item.__name__}Page", (Shape,), fields)


@dataclass
class Call:
    request: Request
    user: User
    given: Any  # the body or, in a GET, the query
    project: Project

    def page(self, items: Iterable[Item], cursor: Callable[[Item], object], show: Callable[[list[Item]], Any]) -> Any:
        """`items` start after the cursor that was given."""
        limit, url = self.given["limit"], self.request.build_absolute_uri()
        taken = list(islice(items, limit + 1))
        following = replace_query_param(url, "cursor", str(cursor(taken[limit - 1]))) if len(taken) > limit else None
        return {"next": following, "results": show(taken[:limit])}


def found(item: Item | None, what: str) -> Item:
    if item is None:
        raise NotFound(f"There is no such {what}.")
    return item


def named(name: str, rows: QuerySet[Row]) -> Row:
    """For a name in the address."""
    try:
        return called(name, rows)
    except NoSuchName as error:
        raise NotFound(str(error)) from None


def call(rank: Rank | None = None, *, takes: Any = None, gives: Any = None, status: int = 200) -> Any:
    """Turns a function of a Call into a method of a view. With a rank, its address has a project."""

    def decorate(function: Callable[..., Any]) -> Callable[[str], Any]:
        def method_for(verb: str) -> Any:
            def method(view: APIView, request: Request, **parts: Any) -> HttpResponseBase:
                project: Any = project_for(request, parts.pop("project"), rank) if rank else None
                answer = function(Call(request, user_of(request), _checked(request, takes), project), **parts)
                return answer if isinstance(answer, HttpResponseBase) else Response(answer, status if gives else 204)

            needs = f"Needs the role {rank.label.lower()}." if rank and rank > Rank.VIEWER else ""
            return extend_schema(
                operation_id=function.__name__,
                summary=function.__name__.replace("_", " ").capitalize(),
                description=f"{function.__doc__ or ''} {needs}".strip(),
                tags=[function.__module__.rpartition(".")[2]],
                parameters=[takes] if takes and verb == "get" else [],
                request=None if verb == "get" else takes,
                responses={status if gives else 204: gives, **_REFUSALS},
            )(method)

        return method_for

    return decorate


def _checked(request: Request, shape: Any) -> Any:
    if shape is None:
        return None
    is_json = not request.content_type.startswith("multipart/")
    if is_json and int(request.headers.get("Content-Length") or 0) > MAX_BODY_BYTES:
        raise TooLarge
    data = request.query_params if request.method in ("GET", "HEAD") else request.data
    checker = shape(data=data, partial=request.method == "PATCH")
    checker.is_valid(raise_exception=True)
    return checker.validated_data


def route(address: str, name: str, *, has_files: bool = False, **calls: Any) -> URLPattern:
    parsers = [MultiPartParser] if has_files else [JSONParser, FormParser, MultiPartParser]
    methods = {verb: method_for(verb) for verb, method_for in calls.items()}
    view: Any = type(
        "Calls", (APIView,), {"parser_classes": parsers, "content_negotiation_class": AlwaysJson, **methods}
    )
    return path(address, view.as_view(), name=f"api-{name}")
