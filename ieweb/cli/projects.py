"""Commands that work on the stored projects. They need no running server."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from extraction.errors import InputError
from extraction.formats.sources import is_ieweb_archive
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import format_for, write_export
from ieweb.database import open_database


def import_files(options: Namespace, inputs: Inputs) -> None:
    if Path(options.project).is_file() and Path(options.project).suffix:
        raise InputError(f"{options.project} is a file. The project's name comes first.")
    open_database()
    from annotate.actions import importing, projects
    from annotate.archives.projects import read_archive
    from annotate.models import Project

    first = Path(options.files[0])
    if len(options.files) == 1 and first.is_file() and is_ieweb_archive(first):
        made, notes = read_archive(first, options.project)
        say("\n".join([f"{made.slug} is here, with {made.documents.count():,} documents.", *notes]))
        return
    reading = inputs.options
    if (project := Project.objects.called(options.project)) and not options.language:
        reading = replace(reading, language=project.language)
    run = importing.Import(inputs.report, inputs.notes)
    run.run(
        inputs.records(options.files, reading),
        lambda: projects.find_or_create_project(options.project, reading.language),
    )
    if not run.outcomes and not run.problem_count:
        inputs.report("No file of a known kind was found. Name the format with --format.")
    if not project and (project := Project.objects.called(options.project)):
        say(f"Made the project {project.slug}.")
    say(run.summary())


def export(options: Namespace, inputs: Inputs) -> None:
    open_database()
    from annotate.archives.projects import archive_of
    from annotate.models import Project
    from annotate.queries import exports

    if not (project := Project.objects.called(options.project)):
        known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
        raise InputError(f"No project is called {options.project}. Projects: {known}.")
    whole = {".ieweb": "archive", ".model": "model"}.get(Path(options.output or "").suffix)
    format = format_for(options.output, options.to or whole)
    if options.facts is not None:
        if options.to not in (None, "csv", "xlsx"):
            raise InputError("Facts are written as csv or xlsx.")
        if not (type := project.relation_types.filter(name=options.facts).first()):
            known = ", ".join(project.relation_types.values_list("name", flat=True)) or "none yet"
            raise InputError(f"No relation type is called {options.facts}. Relation types: {known}.")
        download = exports.fact_table(type, format := "xlsx" if format == "xlsx" else "csv")
    elif format in ("archive", "model"):
        download = archive_of(project) if format == "archive" else exports.model(project)
    else:
        download = exports.annotations(project, format, exports.Extras(options.suggestions, options.sheets))
    write_export(options.output, format, download.chunks, download.losses)
