"""Commands that train and run a tagger."""

from argparse import Namespace
from itertools import tee
from pathlib import Path

from extraction.document import Document
from extraction.errors import InputError, NotEnoughLabels
from extraction.formats.losses import Writing
from extraction.formats.records import Reading
from extraction.formats.reference import read_tables
from extraction.formats.terms import read_columns_of_terms
from extraction.linking.tables.table import Table, with_guesses
from extraction.scoring import held_out
from extraction.tagging import model_file, reading
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.kinds import kinds_of
from extraction.tagging.methods import METHODS, encoders_for
from extraction.tagging.model import Model, Recipe
from extraction.text import fetching, pretrained, vectors
from ieweb.cli.encoders import chosen_encoders, shown
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import output, write_documents


def train(options: Namespace, inputs: Inputs) -> None:
    pretrained.models_of(options.encoder)  # a wrong name is refused before the files are read
    documents = inputs.documents(options.files)
    if not (labels := sorted({span.label for document in documents for span in document.spans})):
        raise NotEnoughLabels
    tables = _tables(options.table, labels, inputs)
    encoders = chosen_encoders(options, documents) if options.encoder or METHODS[options.model].takes_encoders else ()
    encoders = encoders_for(options.model, encoders)
    shown(vectors.read(encoders, reading.to_learn(documents) if encoders else []))
    readings = (Reading(inputs.source(name), inputs.options, inputs.notes) for name in options.terms)
    entries = list(dict.fromkeys(own[1:] for file in readings for own in read_columns_of_terms(file, labels)))
    recipe = Recipe(
        options.model, encoders, kinds_of(labels), Gazetteer.listed(entries), entries=entries, tables=tables
    )
    model = held_out.train(documents, recipe)
    with output(options.output) as file:
        file.write(model_file.to_bytes(model))
    say(f"Trained on {len(documents):,} documents, with the labels {', '.join(model.scheme.labels)}.")


def _tables(names: list[str], labels: list[str], inputs: Inputs) -> list[Table]:
    read = [own for name in names for own in read_tables(Reading(inputs.source(name), inputs.options, inputs.notes))]
    if len({own.name for own in read}) < len(read):
        raise InputError("Two tables have the same name; rename a file or a sheet.")
    tables = [with_guesses(own, labels, read) for own in read]
    if tables and not any(label for own in tables for label in own.labels):
        raise InputError(f"No table has a column with a label's name. The labels are {', '.join(labels)}.")
    for table in tables:
        meanings = zip(table.columns, table.labels, table.references, strict=True)
        used = [f"{column} as {label or f'ids in {other}'}" for column, label, other in meanings if label or other]
        say(f"The table {table.name} has {len(table.rows):,} rows, and gives {', '.join(used) or 'nothing'}.")
    return tables


def fetch(options: Namespace, inputs: Inputs) -> None:
    folder = Path(options.folder) if options.folder else pretrained.store()
    for encoder in options.encoder or pretrained.BUNDLES:
        fetching.fetch(pretrained.models_of(encoder), folder)
        say(f"The encoder {encoder} is in {folder}.")


def tag(options: Namespace, inputs: Inputs) -> None:
    with inputs.source(options.model).path.open("rb") as file:
        try:
            model = model_file.load(file, Model)
        except InputError as error:
            raise InputError(f"{options.model}: {error}") from None
    documents, copies = tee(found.document for found in inputs.stream(options.files))
    found = zip(documents, model.tag_all(copy.text for copy in copies), strict=True)
    tagged = (
        Document(own.text, own.id, own.meta, suggestions=spans, page_starts=own.page_starts, elements=own.elements)
        for own, spans in found
    )
    write_documents(options.output, tagged, "jsonl", Writing())
