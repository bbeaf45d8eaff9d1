"""The command that grows facts from seeds."""

from argparse import Namespace
from collections import Counter
from dataclasses import replace

from extraction.batches import in_batches
from extraction.document import Document, check_name, page_at
from extraction.errors import InputError
from extraction.formats import facts, spreadsheets, tables
from extraction.formats.records import Options, Reading
from extraction.formats.writing import as_bytes
from extraction.relations import snowball
from extraction.relations.candidates import Candidates
from extraction.relations.facts import Identity, Role, identity_of
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import format_for, write_export


def bootstrap(options: Namespace, inputs: Inputs) -> None:
    roles = _parse_roles(options.roles, options.key)
    names = [role.name for role in roles]
    seeds, rejected = (
        _read_facts(path, names, options.symmetric, inputs) for path in (options.seeds, options.rejected)
    )
    if not seeds:
        raise InputError(f"{options.seeds} holds no seeds.")
    if both := seeds.keys() & rejected.keys():
        raise InputError(f"{' / '.join(seeds[min(both)])} is both a seed and rejected.")
    inputs.inventory.labels.prefer(label for role in roles for label in role.labels)
    documents = inputs.documents(options.files)
    candidates = _find_candidates(documents, roles, options)
    for identity, values in seeds.items():
        if identity not in candidates.facts:
            say(f"No sentence has both spans of the seed {' / '.join(values)}.")
    *_, last = snowball.bootstrap(candidates, snowball.Knowledge(seeds, rejected))

    rows = []
    for finding in last.ranked():
        identity, probability, evidence = finding
        best = evidence[0][0]
        document, status = documents[int(best.document)], "unreviewed"
        if identity in seeds or identity in rejected:
            probability, status = (1.0, "seed") if identity in seeds else (0.0, "rejected")
        quote = document.text[slice(*best.quoted())].strip()
        where = (
            quote,
            document.id or document.source,
            page_at(document.page_starts, min(span.start for span in best.spans)),
        )
        rows.append(facts.FactRow(best.values, probability, status, finding.documents, *where))
    rows.sort(key=lambda row: (row.status == "rejected", -row.probability))
    format, losses = "xlsx" if format_for(options.output, None) == "xlsx" else "csv", Counter[str]()
    write_export(
        options.output, format, as_bytes(spreadsheets.WRITERS[format](facts.table_of(names, rows), losses)), losses
    )
    if not last.patterns:
        inputs.report("No seed was found, so the facts are not ranked.")


def _parse_roles(text: str, key: str | None) -> list[Role]:
    parts = [part.partition(":") for part in text.split(",")]
    if len(parts) != 2 or not all(label.strip() for _, _, label in parts):
        raise InputError("--roles takes two roles, each with its label, such as org:ORG,place:LOC.")
    roles = [
        Role(check_name(name, "a role"), frozenset(map(str.strip, labels.split("|"))), name.strip() == key)
        for name, _, labels in parts
    ]
    facts.check_role_names([role.name for role in roles])
    if key and not any(role.is_key for role in roles):
        raise InputError(f"--key must be {roles[0].name} or {roles[1].name}.")
    return roles


def _read_facts(path: str | None, roles: list[str], symmetric: bool, inputs: Inputs) -> dict[Identity, tuple[str, ...]]:
    if path is None:
        return {}
    rows, problems = tables.read_columns(Reading(inputs.source(path), Options(encoding=inputs.options.encoding)), roles)
    inputs.report(*problems)
    return {identity_of(row, symmetric): row for row in rows}


def _find_candidates(documents: list[Document], roles: list[Role], options: Namespace) -> Candidates:
    used = {span.label for document in documents for span in document.spans + document.suggestions}
    for role in roles:
        if role.labels.isdisjoint(used):
            have = f"The files have {', '.join(sorted(used))}." if used else "Add spans first, with `ieweb tag`."
            raise InputError(f"No span has the label {' or '.join(sorted(role.labels))}. {have}")
    candidates = Candidates(roles, options.symmetric, options.language or "en")
    numbered = (replace(document, id=str(number)) for number, document in enumerate(documents))
    for batch in in_batches(numbered, lambda document: len(document.text), 500_000):
        candidates.add(batch)
    return candidates
