"""Files on their way from a browser or a script to an import."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.writing import locked
from annotate.models import Job, Project, Upload, User
from annotate.models.jobs import JobQuerySet
from extraction.errors import InputError
from extraction.formats.records import Options

MOST_FILES = 50_000
KEPT_FOR = timedelta(days=1)


def add_files(project: Project, files: Sequence[tuple[str, File]], *, by: User, to: Upload | None = None) -> Upload:
    """Each with its path in the folder that it came from. Many files come in several requests, `to` one upload."""
    if not files:
        raise InputError("Choose at least one file, or paste some text.")
    held = to or Upload()
    if len(held.files) + len(files) > MOST_FILES:
        raise InputError(f"An upload can have {MOST_FILES:,} files at most. Put them in a zip file.")
    if held.size + sum(file.size for _, file in files) > settings.MAX_REQUEST_BYTES:
        raise InputError(f"An upload can be {settings.MAX_REQUEST_BYTES // 10**6:,} MB at most. Use ieweb import.")
    stored = [[_plain(name), default_storage.save(f"uploads/{uuid4().hex}", file), file.size] for name, file in files]
    with locked(project):
        for old in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
            discard(old)
        upload = project.uploads.get(pk=to.pk) if to else Upload(project=project, author=by)
        upload.files += stored
        upload.save()
    return upload


def _plain(name: str) -> str:
    path = PurePosixPath(name.encode(errors="replace").decode().replace("\0", "").strip("/"))
    return str(path)[-500:] if path.name else "file"


def start_import(upload: Upload, options: Options, *, by: User) -> Job:
    """A second click joins the first."""
    project, arguments = upload.project, {"name": upload.title, "upload": upload.pk, "options": asdict(options)}
    with locked(project):
        if not (job := _imports_of(upload).first()):
            jobs.request(project, "import", key := uuid4().hex, by=by, **arguments)
            job = project.jobs.get(kind="import", subject=key)
    return job


def discard(upload: Upload) -> None:
    """One that a job is reading stays."""
    with transaction.atomic():
        if not _imports_of(upload).exists():
            for _, stored, _ in upload.files:
                transaction.on_commit(partial(default_storage.delete, stored))
            upload.delete()


def _imports_of(upload: Upload) -> JobQuerySet:
    return Job.objects.unfinished().filter(project=upload.project_id, kind="import", arguments__upload=upload.pk)
