import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from extraction.errors import InputError


def open_database(*, may_migrate: bool = True) -> None:
    """Set Django up, and bring the tables up to date."""
    django.setup()
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise InputError(f"Cannot open the database: {error}. Check DATABASE_URL.") from None
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if not may_migrate:
            raise InputError(
                "The database is new, or of an older version. Check DATABASE_URL, and start ieweb serve first."
            )
        call_command("migrate", verbosity=0, skip_checks=True)
