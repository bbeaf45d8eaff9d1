"""Labels' dictionaries, and what the pretrained tagger offers for each label."""

from typing import Any

from rest_framework import serializers

from annotate.actions import dictionaries, labels
from annotate.actions.dictionaries import Outcome
from annotate.api.calls import MOST_AT_A_TIME, Call, Done, PageQuery, Shape, call, done, named, page_of
from annotate.api.models import JobState
from annotate.models import Label, Rank
from annotate.queries import dictionaries as queries
from annotate.queries.names import called
from extraction.errors import InputError
from extraction.tagging.kinds import KINDS


class Term(Shape):
    text = serializers.CharField()


class Proposal(Term):
    example = serializers.ListField(
        child=serializers.CharField(), help_text="What comes before it, its words, and what follows."
    )


class TermQuery(PageQuery):
    search = serializers.CharField(default="", max_length=200)


class NewTerms(Shape):
    terms = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    file = serializers.FileField(required=False, help_text="A term on each line, or a table with a column `term`.")
    encoding = serializers.CharField(default="", help_text="Of the file. Default: UTF-8.")
    refused = serializers.BooleanField(default=False, help_text="The terms are not of this label: never propose them.")


class OldTerms(Shape):
    terms = serializers.ListField(child=serializers.CharField(), allow_null=True, help_text="Null removes them all.")


class Changed(Done):
    terms = serializers.IntegerField(help_text="How many it changed.")
    problems = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())


class Kinds(Shape):
    """The label under which each is suggested, or null."""

    PER, ORG, LOC = (serializers.CharField(allow_null=True) for _ in KINDS)


def _label(call: Call, name: str) -> Label:
    return named(name, call.project.labels.all())


def _changed(outcome: Outcome) -> Any:
    return done(outcome.change) | {"terms": outcome.changed, "problems": outcome.problems, "notes": outcome.notes}


@call(Rank.VIEWER, takes=TermQuery, gives=page_of(Term))
def list_terms(call: Call, name: str) -> Any:
    rows = queries.terms(_label(call, name), call.given["search"]).filter(pk__gt=call.given.get("cursor", 0))
    return call.page(rows[: MOST_AT_A_TIME + 1], lambda term: term.pk, lambda shown: Term(shown, many=True).data)


@call(Rank.CURATOR, takes=NewTerms, gives=Changed)
def add_terms(call: Call, name: str) -> Any:
    """Bad ones are reported, and the good ones kept."""
    label, given = _label(call, name), call.given
    if "file" not in given:
        return _changed(
            dictionaries.add_terms(label, given.get("terms", []), by=call.user, is_refused=given["refused"])
        )
    if given.get("terms") or given["refused"]:
        raise InputError("A file comes alone, without terms or refused.")
    return _changed(dictionaries.add_file(label, given["file"], by=call.user, encoding=given["encoding"]))


class TermTable(Shape):
    file = serializers.FileField(help_text="CSV, a spreadsheet or BibTeX.")
    encoding = serializers.CharField(default="")


@call(Rank.CURATOR, takes=TermTable, gives=Changed)
def add_table(call: Call) -> Any:
    """Each column or field goes to the label of its name."""
    return _changed(dictionaries.add_table(call.project, **call.given, by=call.user))


@call(Rank.CURATOR, takes=OldTerms, gives=Changed)
def remove_terms(call: Call, name: str) -> Any:
    return _changed(dictionaries.remove_terms(_label(call, name), call.given["terms"], by=call.user))


@call(Rank.VIEWER, gives=Proposal(many=True))
def list_proposed_terms(call: Call, name: str) -> Any:
    """The best first."""
    return Proposal(queries.proposals(_label(call, name)), many=True).data


@call(Rank.CURATOR, gives=JobState, status=202)
def propose_terms(call: Call, name: str) -> Any:
    """Looks for words that are used as the label's terms are."""
    return JobState(dictionaries.start_growing(_label(call, name))).data


def _kinds(call: Call) -> Any:
    return dict.fromkeys(KINDS) | dict(call.project.labels.exclude(kind="").reverse().values_list("kind", "name"))


@call(Rank.VIEWER, gives=Kinds)
def get_pretrained_labels(call: Call) -> Any:
    """The pretrained tagger covers English only."""
    return _kinds(call)


@call(Rank.CURATOR, takes=Kinds, gives=Kinds)
def set_pretrained_labels(call: Call) -> Any:
    held = call.project.labels.all()
    labels.offer_kinds(
        call.project, {kind: name and called(name, held) for kind, name in call.given.items()}, by=call.user
    )
    return _kinds(call)
