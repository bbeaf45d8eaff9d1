import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from extraction.errors import InputError


def open_database() -> None:
    """Set Django up, and bring the tables up to date."""
    django.setup()
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise InputError(f"Cannot open the database: {error}. Check DATABASE_URL.") from None
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, skip_checks=True)
