"""The demo project: model-written, model-labelled texts about invented firms, people and towns."""

from dataclasses import replace
from pathlib import Path

from django.db import transaction

from annotate.actions import facts, labels, projects
from annotate.actions.importing import Import
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.models import FactVerdict, Project, RelationType
from extraction.document import Document
from extraction.formats.intake import read_all
from extraction.formats.reading import Found

DESCRIPTION = (
    "300 short texts about invented firms, people and towns, written by a language model. The first 13 come "
    "model-labelled. Correct a few more under Label, and watch five seeds grow into a table under Facts."
)
GUIDELINES = """\
- **ORG** is a firm, institute or union, with any *Ltd* or *Group*.
- **PER** is a person's name, without a title.
- **LOC** is a town. In *Tarnby-based*, mark only *Tarnby*.
"""
LABELLED = 13
SEEDS = [
    ("Velora", "Tarnby"),
    ("Norvik Shipping", "Port Alden"),
    ("Quillon Labs", "Orsk Vale"),
    ("Dravik Steel", "Kestrel Bay"),
    ("Halden Foods", "Marrowgate"),
]


def demo_documents() -> list[Document]:
    """With all of their labels."""
    return read_all([Path(__file__).with_name("documents.jsonl")])[0]


@transaction.atomic
def create_demo() -> None:
    if Project.objects.filter(slug="demo").exists():
        return
    project = projects.create_project("Demo", by=None, description=DESCRIPTION, guidelines=GUIDELINES)
    org, person, place = labels.create_labels(project, ["ORG", "PER", "LOC"], by=None)
    firm, town, worker = (
        RoleSpec("org", [org]),
        RoleSpec("place", [place]),
        RoleSpec("person", [person]),
    )
    based_in = save_relation_type(
        RelationType(project=project), "based_in", [firm._replace(is_key=True), town], by=None
    )
    save_relation_type(RelationType(project=project), "works_for", [worker, firm], by=None)
    for seed in SEEDS:
        facts.judge_fact(based_in, seed, FactVerdict.Status.SEED, by=None)

    documents = [
        replace(document, relations=(), complete_relations=frozenset())
        if number < LABELLED
        else Document(document.text, document.id)
        for number, document in enumerate(demo_documents())
    ]
    Import(print).run((Found("demo", line, "jsonl", own) for line, own in enumerate(documents, 1)), lambda: project)
