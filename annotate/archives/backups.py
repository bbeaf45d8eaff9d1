"""A whole installation: accounts, projects, models, and the work that is under way."""

from collections.abc import Callable
from pathlib import Path
from typing import IO

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS, connection, transaction

from annotate.actions.inserting import last_id, skip_ids_to
from annotate.archives.bundles import new_bundle, opened_bundle
from annotate.archives.copying import rows_of, snapshot, write_rows
from annotate.models import Chunk, Heartbeat, ModelVersion, Project, StoredDocument, Upload, User

KIND = "backup"
TABLES = [table for table in apps.get_app_config("annotate").get_models() if table not in (Chunk, Heartbeat)]


def write_backup(file: IO[bytes]) -> None:
    """Of one moment. People can go on working."""
    with new_bundle(KIND, file) as bundle, transaction.atomic(bundle.database), snapshot():
        _copy(DEFAULT_DB_ALIAS, bundle.database)
        bundle.add_files(ModelVersion.objects.values_list("file", flat=True))
        bundle.add_files(ModelVersion.objects.exclude(student="").values_list("student", flat=True))
        bundle.add_files(stored for upload in Upload.objects.all() for _, stored, _ in upload.files)
        bundle.add_files(StoredDocument.objects.exclude(source="").values_list("source", flat=True))


def holds_data() -> bool:
    return Project.objects.exists() or User.objects.exists()


def restore(path: Path, before_replacing: Callable[[], None]) -> None:
    """All or nothing. Everyone has to sign in again."""
    with opened_bundle(KIND, path) as bundle:
        if holds_data():
            before_replacing()
        bundle.store_files()
        with transaction.atomic(), connection.cursor() as cursor:
            names = [table._meta.db_table for table in TABLES]
            if connection.vendor == "postgresql":
                cursor.execute(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
            for table in Session, Chunk:
                table.objects.all().delete()
            for name in names:
                cursor.execute(f"DELETE FROM {name}")
            _copy(bundle.database, DEFAULT_DB_ALIAS)


def _copy(source: str, target: str) -> None:
    for table in TABLES:
        write_rows(table, rows_of(table._base_manager.using(source)), target)
        if table._meta.auto_field:  # the history names deleted rows, whose ids must never be given out again
            skip_ids_to(table, last_id(table, source), target)
