"""Members, their progress and agreement, and the history of what they did."""

from typing import Any

from rest_framework import serializers

from annotate.actions import accounts, adjudicating, projects, undoing
from annotate.api.accounts import Link, link_to
from annotate.api.calls import Call, Done, PageQuery, Shape, call, done, found, page_of
from annotate.api.documents import document_id, sheet_of, user_called
from annotate.models import Rank
from annotate.queries import blind, disputes, history, progress

_ROLES = {rank.name.lower(): rank for rank in Rank}


class WithRole(Shape):
    role = serializers.ChoiceField(list(_ROLES))


class Member(WithRole):
    username = serializers.CharField()


class OpenInvitation(WithRole):
    id = serializers.IntegerField()
    expires_at = serializers.DateTimeField()


class Progress(Shape):
    username = serializers.CharField(source="user.username")
    finished = serializers.IntegerField()
    assigned = serializers.IntegerField()
    assigned_left = serializers.IntegerField()
    days = serializers.SerializerMethodField(help_text="Documents finished on each of the last days.")

    def get_days(self, person: progress.Person) -> dict[str, int]:
        return {str(day.date): day.finished for day in person.days}


class HistoryQuery(PageQuery):
    limit = serializers.IntegerField(default=50, min_value=1, max_value=history.SHOWN - 1)
    document = serializers.CharField(required=False, trim_whitespace=False, help_text="This one's, with details.")


class Change(Shape):
    id = serializers.IntegerField()
    title = serializers.CharField()
    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    may_revert = serializers.BooleanField()
    details = serializers.ListField(child=serializers.CharField())


class Message(Shape):
    message = serializers.CharField()


class Figures(Shape):
    span_f1 = serializers.FloatField(allow_null=True)
    relation_f1 = serializers.FloatField(allow_null=True)
    alpha = serializers.FloatField(allow_null=True)


class PairFigures(Figures):
    people = serializers.ListField(child=serializers.CharField())
    documents = serializers.IntegerField()


class Agreement(Figures):
    documents = serializers.IntegerField()
    pairs = PairFigures(many=True)
    labels = serializers.DictField(child=serializers.DictField(), help_text="`span_f1` and `alpha` of each.")
    relation_types = serializers.DictField(child=serializers.FloatField(allow_null=True))


class Waiting(Shape):
    document = serializers.CharField()


class Case(Shape):
    seen = serializers.CharField(help_text="To send back with the choices.")
    annotators = serializers.ListField(child=serializers.CharField())
    disputes = serializers.ListField(child=serializers.DictField(), help_text="Each has `start`, `end` and `options`.")


class Choices(Shape):
    seen = serializers.CharField()
    choices = serializers.ListField(child=serializers.IntegerField(), help_text="Each dispute's option, from 0.")


@call(Rank.VIEWER, gives=Member(many=True))
def list_members(call: Call) -> Any:
    rows = call.project.memberships.order_by("-rank", "user__username").values_list("user__username", "rank")
    return [{"username": username, "role": Rank(rank).name.lower()} for username, rank in rows]


@call(Rank.OWNER, takes=WithRole, gives=Member)
def set_member(call: Call, username: str) -> Any:
    """Adds someone who has an account, or changes their role."""
    projects.set_member(call.project, user_called(username), _ROLES[call.given["role"]], by=call.user)
    return {"username": username, **call.given}


@call(Rank.OWNER)
def remove_member(call: Call, username: str) -> None:
    projects.set_member(call.project, user_called(username), None, by=call.user)


@call(Rank.OWNER, gives=OpenInvitation(many=True))
def list_invitations(call: Call) -> Any:
    rows = call.project.invitations.valid().order_by("pk").values("id", "rank", "expires_at")
    return OpenInvitation([{**row, "role": Rank(row["rank"] or 0).name.lower()} for row in rows], many=True).data


@call(Rank.OWNER, takes=WithRole, gives=Link, status=201)
def invite(call: Call) -> Any:
    return link_to(call, accounts.invite_member(call.project, _ROLES[call.given["role"]], by=call.user))


@call(Rank.OWNER)
def withdraw_invitation(call: Call, id: int) -> None:
    accounts.withdraw_invitation(found(call.project.invitations.filter(pk=id).first(), "invitation"))


@call(Rank.VIEWER, gives=Progress(many=True))
def get_progress(call: Call) -> Any:
    return Progress(progress.progress(call.project), many=True).data


@call(Rank.VIEWER, takes=HistoryQuery, gives=page_of(Change))
def list_changes(call: Call) -> Any:
    """The latest first."""
    project, before = call.project, call.given.get("cursor")
    if "document" in call.given:
        lines = history.of_sheet(sheet_of(call, call.given["document"]), before)
    else:
        lines = [history.Line(change, []) for change, _, _ in history.of_project(project, call.user, before)]

    def shown(line: history.Line) -> dict[str, Any]:
        change, may_revert = line.change, history.may_revert(project, line.change, call.user)
        who = {"id": change.pk, "title": change.title, "author": change.author, "created_at": change.created_at}
        return who | {"may_revert": may_revert, "details": line.details}

    return call.page(lines, lambda line: line.change.pk, lambda own: Change([*map(shown, own)], many=True).data)


@call(Rank.ANNOTATOR, gives=Message)
def revert_change(call: Call, id: int) -> Any:
    """Undoes it or, if it is an undo, redoes what that took back."""
    change = found(call.project.changes.filter(pk=id).first(), "change")
    return {"message": undoing.revert(call.project, change, by=call.user)}


@call(Rank.CURATOR, gives=Agreement)
def get_agreement(call: Call) -> Any:
    project, agreement = call.project, blind.agreement(call.project)

    def figures(pair: Any) -> dict[str, Any]:
        measures = {"span_f1": agreement.span_f1, "relation_f1": agreement.relation_f1, "alpha": agreement.alpha}
        return {name: measure(None, pair) for name, measure in measures.items()}

    return figures(None) | {
        "documents": agreement.total,
        "pairs": [
            figures(pair) | {"people": pair, "documents": count} for pair, count in sorted(agreement.documents.items())
        ],
        "labels": {
            label.name: {"span_f1": agreement.span_f1(str(label.pk)), "alpha": agreement.alpha(str(label.pk))}
            for label in project.labels.all()
        },
        "relation_types": {type.name: agreement.relation_f1(str(type.pk)) for type in project.relation_types.all()},
    }


@call(Rank.CURATOR, gives=Done)
def merge_agreed(call: Call) -> Any:
    """Every finished blind document on which the annotators do not differ."""
    return done(*adjudicating.merge_agreed(call.project, by=call.user))


@call(Rank.CURATOR, takes=PageQuery, gives=page_of(Waiting))
def list_adjudications(call: Call) -> Any:
    """The documents that wait for a curator."""
    ready = blind.ready(call.project, call.user).filter(document__gt=call.given.get("cursor", 0))
    rows = ready.values_list("document", "document__public_id")[: call.given["limit"] + 1]
    return call.page(rows, lambda row: row[0], lambda shown: [{"document": id} for _, id in shown])


@call(Rank.CURATOR, gives=Case)
def get_disputes(call: Call, id: str) -> Any:
    _, comparison, seen = blind.case_of(call.project, document_id(call.project, id), call.user)
    cards = disputes.describe(call.project, comparison)["cards"]
    listed = [
        {"start": start, "end": end, "options": [{"annotators": who, "items": items} for who, items in card["options"]]}
        for (start, end, _), card in zip(comparison.disputes, cards, strict=True)
    ]
    return {"seen": seen, "annotators": list(comparison.sheets), "disputes": listed}


@call(Rank.CURATOR, takes=Choices, gives=Done)
def adjudicate(call: Call, id: str) -> Any:
    document, choices = document_id(call.project, id), dict(enumerate(call.given["choices"]))
    return done(adjudicating.adjudicate(call.project, document, choices, call.given["seen"], by=call.user))
