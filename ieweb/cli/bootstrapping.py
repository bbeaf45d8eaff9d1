"""The command that grows facts from seeds."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from extraction.batches import in_batches
from extraction.document import Document, check_name, page_at
from extraction.errors import InputError
from extraction.formats import facts, spreadsheets
from extraction.formats.records import Options, Reading
from extraction.formats.seeds import read_seeds
from extraction.formats.writing import as_bytes
from extraction.relations import ranking, states
from extraction.relations.candidates import Candidates
from extraction.relations.facts import DEFAULT, Identity, Knowledge, Role, identity_of
from extraction.relations.outlook import outlook
from extraction.relations.pool import Pool
from extraction.relations.ranking import Ranking
from extraction.rules.language import NOUN_PHRASE
from extraction.text import pretrained
from extraction.text.noun_phrases import with_noun_phrases
from ieweb.cli.encoders import chosen_encoders, shown
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import format_for, write_export


def bootstrap(options: Namespace, inputs: Inputs) -> None:
    pretrained.models_of(options.encoder)  # a wrong name is refused before the files are read
    roles = _with_bounds(_parse_roles(options.roles, options.key), options.range or [])
    names = [role.name for role in roles]
    seeds, rejected, rivals = (
        _read_facts(path, names, options.symmetric, inputs)
        for path in (options.seeds, options.rejected, options.rivals)
    )
    if not seeds:
        raise InputError(f"{options.seeds} holds no seeds.")
    if both := seeds.keys() & rejected.keys():
        raise InputError(f"{' / '.join(seeds[min(both)])} is both a seed and rejected.")
    inputs.inventory.labels.prefer(label for role in roles for label in role.labels)
    documents = inputs.documents(options.files)
    pool = _find_candidates(documents, roles, options)
    for identity, values in seeds.items():
        if not pool or identity not in pool.facts:
            say(f"No sentence has both spans of the seed {' / '.join(values)}.")
    found = None
    if pool:
        is_worth_reading = options.method == DEFAULT and pool.among(seeds).any()
        if is_worth_reading and (encoders := states.usable(chosen_encoders(options, documents))):
            pool = shown(
                states.with_states(pool, encoders, lambda ids: [replace(documents[id], id=str(id)) for id in ids])
            )
        found = ranking.rank(pool, Knowledge(seeds, rejected, of_rivals=rivals), options.method)
        for advice in outlook(pool, found.said).advice if found.last else ():
            say(advice)
    rows = sorted(
        _rows(found, documents) if found else (), key=lambda row: (row.status == "rejected", -row.probability)
    )
    format, losses = "xlsx" if format_for(options.output, None) == "xlsx" else "csv", Counter[str]()
    write_export(
        options.output, format, as_bytes(spreadsheets.WRITERS[format](facts.table_of(names, rows), losses)), losses
    )
    if not (found and found.last):
        inputs.report("No seed was found, so the facts are not ranked.")


def _rows(found: Ranking, documents: list[Document]) -> Iterator[facts.FactRow]:
    for fact, finding in zip(found.order, found.findings(found.order, 1), strict=True):
        [(best, _)], probability, status = finding.evidence, finding.probability, "unreviewed"
        if found.said.is_true[fact] or found.said.is_false[fact]:
            probability, status = (1.0, "seed") if found.said.is_true[fact] else (0.0, "rejected")
        document = documents[int(best.document)]
        values = [document.text[span.start : span.end] for span in best.spans]
        quote, page = (
            document.text[slice(*best.quoted())].strip(),
            page_at(document.page_starts, min(span.start for span in best.spans)),
        )
        yield facts.FactRow(values, probability, status, finding.documents, quote, document.id or document.source, page)


def _with_bounds(roles: list[Role], ranges: list[str]) -> list[Role]:
    named = {role.name: role for role in roles}
    for text in ranges:
        try:
            name, least, most = text.rsplit(":", 2)
            named[name] = named[name]._replace(bounds=(float(least or -inf), float(most or inf)))
        except (KeyError, ValueError):
            raise InputError(f"--range takes a role and two numbers, such as {roles[1].name}:1900:2030.") from None
    return list(named.values())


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
    rows, problems = read_seeds(Reading(inputs.source(path), Options(encoding=inputs.options.encoding)), roles)
    inputs.report(*problems)
    return {identity_of(row, symmetric): row for row in rows}


def _find_candidates(documents: list[Document], roles: list[Role], options: Namespace) -> Pool | None:
    used = {span.label for document in documents for span in document.spans + document.suggestions}
    takes_phrases = NOUN_PHRASE not in used and any(NOUN_PHRASE in role.labels for role in roles)
    for role in roles:
        if role.labels.isdisjoint({*used, NOUN_PHRASE}):
            have = f"The files have {', '.join(sorted(used))}." if used else "Add spans first, with `ieweb tag`."
            raise InputError(f"No span has the label {' or '.join(sorted(role.labels))}. {have}")
    candidates = Candidates(roles, options.symmetric, options.language or "en")
    numbered = (replace(document, id=str(number)) for number, document in enumerate(documents))
    for batch in in_batches(numbered, lambda document: len(document.text), 500_000):
        candidates.add([with_noun_phrases(own, NOUN_PHRASE) for own in batch] if takes_phrases else batch)
    return candidates.pool()
