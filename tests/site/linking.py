"""What the tests of entities, tables and questions have in common."""

from django.core.files.base import ContentFile
from django.urls import reverse

from annotate.actions import entities, tables
from annotate.models import Entity
from tests.marked import marked
from tests.site.conftest import import_documents, work


def link_up(project, *texts, **details):
    """Imports done documents, and groups their mentions."""
    documents = [marked(own, **details) if isinstance(own, str) else own for own in texts]
    import_documents(project, documents)
    entities.set_linking(project, True, by=project.memberships.first().user)
    work()


def groups(project, label="ORG"):
    found = Entity.objects.filter(label__project=project, label__name=label)
    return sorted(sorted(own.variants.values_list("spelling", flat=True)) for own in found)


def entity(project, spelling):
    return Entity.objects.get(label__project=project, variants__spelling=spelling)


def address(project, name, *ids):
    return reverse(name, args=[project.slug, *ids])


def undo(client, project):
    client.post(address(project, "revert", project.changes.last().pk))
    work()


def add_tables(project, **contents):
    files = [ContentFile(content.encode(), f"{name}.csv") for name, content in contents.items()]
    return tables.add_files(project, files, by=project.memberships.first().user)[0]
