"""Files in and out."""

from typing import Any

from rest_framework import serializers

from annotate.actions import uploads
from annotate.api.calls import FILE, Call, Shape, call, found
from annotate.api.documents import NativeDocument, with_suggestions_apart
from annotate.api.models import JobState
from annotate.archives.projects import archive_of
from annotate.models import Rank, Upload
from annotate.queries import previews
from annotate.views.downloads import export_of, send
from extraction.formats.catalogue import READABLE, WRITABLE
from extraction.formats.records import OFFSET_UNITS, Options


class Reading(Shape):
    """What is left out is told from each file."""

    format = serializers.ChoiceField(READABLE, required=False)
    encoding = serializers.CharField(required=False, max_length=40)
    text_column = serializers.CharField(required=False, max_length=500)
    offsets = serializers.ChoiceField(list(OFFSET_UNITS), required=False)


class Files(Shape):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class FilesToImport(Files, Reading):
    pass


class Uploaded(Shape):
    id = serializers.IntegerField()


class Preview(Shape):
    documents = NativeDocument(many=True)
    formats = serializers.ListField(child=serializers.CharField())
    columns = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(child=serializers.CharField())
    questions = serializers.ListField(child=serializers.CharField(), help_text="The options that would settle them.")
    notes = serializers.ListField(child=serializers.CharField())


class ExportQuery(Shape):
    to = serializers.ChoiceField(WRITABLE, default="jsonl")
    suggestions = serializers.BooleanField(required=False, help_text="Add them, marked as such.")
    sheets = serializers.BooleanField(required=False, help_text="Add annotators' own. Needs the role curator.")


class Losses(Shape):
    losses = serializers.DictField(child=serializers.IntegerField())


def _stored(call: Call) -> Upload:
    return uploads.add_files(call.project, [(file.name, file) for file in call.given["files"]], by=call.user)


def _upload(call: Call, id: int) -> Upload:
    return found(call.project.uploads.filter(pk=id).first(), "upload")


def _options(call: Call) -> Options:
    return Options(**{key: own for key, own in call.given.items() if key != "files"}, language=call.project.language)


@call(Rank.CURATOR, takes=FilesToImport, gives=JobState, status=202)
def import_files(call: Call) -> Any:
    """Uploads them and starts the job, whose end has the counts and the bad records."""
    options = _options(call)
    return JobState(uploads.start_import(_stored(call), options, by=call.user)).data


@call(Rank.CURATOR, takes=Files, gives=Uploaded, status=201)
def upload_files(call: Call) -> Any:
    """To be previewed first. They are kept for a day."""
    return {"id": _stored(call).pk}


@call(Rank.CURATOR, takes=Reading, gives=Preview)
def preview_upload(call: Call, id: int) -> Any:
    preview = previews.preview(_upload(call, id), _options(call))
    return {
        "documents": [with_suggestions_apart(each.document) for each in preview.documents],
        "formats": list(preview.formats),
        "columns": preview.columns,
        "problems": preview.told_problems,
        "questions": sorted(preview.questions),
        "notes": preview.told_notes,
    }


@call(Rank.CURATOR, takes=Reading, gives=JobState, status=202)
def import_upload(call: Call, id: int) -> Any:
    return JobState(uploads.start_import(_upload(call, id), _options(call), by=call.user)).data


@call(Rank.CURATOR)
def discard_upload(call: Call, id: int) -> None:
    uploads.discard(_upload(call, id))


@call(Rank.VIEWER, takes=ExportQuery, gives=FILE)
def export_annotations(call: Call) -> Any:
    return send(export_of(call.project, call.user, **call.given))


@call(Rank.VIEWER, takes=ExportQuery, gives=Losses)
def count_losses(call: Call) -> Any:
    """What that export leaves out or changes, and how often."""
    return {"losses": export_of(call.project, call.user, **call.given).trial()}


@call(Rank.OWNER, gives=FILE)
def export_archive(call: Call) -> Any:
    """The whole project, for `ieweb import`."""
    return send(archive_of(call.project))
