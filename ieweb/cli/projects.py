"""Commands that work on the stored projects. They need no running server."""

from argparse import Namespace

from extraction.errors import InputError
from ieweb.cli.streams import Inputs, opened, say, with_formats, write_documents, write_text
from ieweb.database import open_database


def import_files(options: Namespace) -> int:
    inputs, files = Inputs(), with_formats(options.files, options.format)
    open_database()
    from annotate.actions import importing, projects

    for path, format in files:
        with opened(path) as file:
            upload = importing.Import(file, path, format)
            upload.run(lambda: projects.find_or_create_project(options.project))
        inputs.report(upload.problems)
        say(f"{path}: {upload.summary()}")
    return inputs.exit_code


def export(options: Namespace) -> int:
    open_database()
    from annotate.models import Project
    from annotate.queries import exports

    if not (project := Project.objects.called(options.project)):
        known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
        raise InputError(f"No project is called {options.project}. Projects: {known}.")
    if options.facts is None:
        write_documents(options.output, exports.documents(project), options.to)
    elif relation_type := project.relation_types.filter(name=options.facts).first():
        write_text(options.output, exports.facts_csv(relation_type))
    else:
        known = ", ".join(project.relation_types.values_list("name", flat=True)) or "none yet"
        raise InputError(f"No relation type is called {options.facts}. Relation types: {known}.")
    return 0


def token(options: Namespace) -> int:
    open_database()
    from annotate.actions import accounts

    print(accounts.issue_token(options.user, make_admin=options.admin))
    return 0
