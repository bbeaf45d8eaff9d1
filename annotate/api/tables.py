"""Reference tables."""

from typing import Any

from rest_framework import serializers

from annotate.actions import tables as actions
from annotate.api.calls import FILE, Call, Done, Shape, call, done, named
from annotate.models import Rank
from annotate.queries import tables
from annotate.queries.names import called
from annotate.views.downloads import send


class TableFiles(Shape):
    files = serializers.ListField(child=serializers.FileField(), min_length=1, max_length=100)
    encoding = serializers.CharField(default="")


class TablesAdded(Done):
    notes = serializers.ListField(child=serializers.CharField())


class Column(Shape):
    name = serializers.CharField(required=False)
    label: Any = serializers.CharField(allow_null=True, default=None, help_text="Whose spans it holds.")
    refers_to = serializers.CharField(allow_blank=True, default="", help_text="The table whose ids it holds.")


class Columns(Shape):
    main = serializers.IntegerField(help_text="The position of the column that names a row.")
    columns = Column(many=True)


class ReferenceTable(Columns):
    name = serializers.CharField()
    rows = serializers.IntegerField()


class Format(Shape):
    to = serializers.ChoiceField(["csv", "xlsx"], default="csv")


@call(Rank.VIEWER, gives=ReferenceTable(many=True))
def list_tables(call: Call) -> Any:
    return [
        {
            "name": table.name,
            "rows": table.rows.count(),
            "main": table.main,
            "columns": [
                {"name": name, "label": label, "refers_to": other}
                for name, label, other in table.columns.values_list("name", "label__name", "refers_to")
            ],
        }
        for table in call.project.tables.all()
    ]


@call(Rank.CURATOR, takes=TableFiles, gives=TablesAdded, status=201)
def add_tables(call: Call) -> Any:
    """A file with a table's name updates its rows, by id. It turns the grouping of mentions on."""
    change, notes = actions.add_files(call.project, call.given["files"], by=call.user, encoding=call.given["encoding"])
    return done(change) | {"notes": notes}


@call(Rank.VIEWER, takes=Format, gives=FILE)
def download_table(call: Call, name: str) -> Any:
    return send(tables.download(named(name, call.project.tables.all()), call.given["to"]))


@call(Rank.CURATOR, takes=Columns, gives=Done)
def describe_columns(call: Call, name: str) -> Any:
    table, labels = named(name, call.project.tables.all()), call.project.labels.all()
    meanings = [called(own["label"], labels) if own["label"] else own["refers_to"] for own in call.given["columns"]]
    return done(actions.describe_columns(table, call.given["main"], meanings, by=call.user))


@call(Rank.CURATOR, gives=Done)
def delete_table(call: Call, name: str) -> Any:
    return done(actions.delete_table(named(name, call.project.tables.all()), by=call.user))
