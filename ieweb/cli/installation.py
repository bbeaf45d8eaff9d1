"""Commands that work on the installation as a whole."""

import sys
from argparse import Namespace
from datetime import datetime

from extraction.errors import InputError
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import output
from ieweb.database import open_database
from ieweb.home import prepare_home

_PRIVATE = 0o600  # a backup holds password hashes


def token(options: Namespace, inputs: Inputs) -> None:
    open_database()
    from annotate.actions import accounts

    print(accounts.issue_token(options.user, make_admin=options.admin))


def backup(options: Namespace, inputs: Inputs) -> None:
    path = options.output or options.path
    if path is None and sys.stdout.isatty():
        raise InputError("Name a file for the backup, such as: ieweb backup -o backup.zip")
    open_database()
    from annotate.archives import backups

    if not backups.holds_data():  # or a mistyped IEWEB_HOME would put an empty backup in place of a good one
        raise InputError("There is nothing to back up here. Check IEWEB_HOME and DATABASE_URL.")
    with output(path, _PRIVATE) as file:
        backups.write_backup(file)


def restore(options: Namespace, inputs: Inputs) -> None:
    source = inputs.source(options.backup)
    open_database()
    from annotate.archives import backups

    def keep_what_is_here() -> None:
        if not options.replace:
            raise InputError("This installation holds data. To put the backup in its place, add --replace.")
        path = prepare_home() / f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
        with output(str(path), _PRIVATE) as file:
            backups.write_backup(file)
        say(f"What was here is backed up in {path}.")

    backups.restore(source.path, keep_what_is_here)
    say("The backup is restored.")
