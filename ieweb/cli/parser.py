from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib.metadata import version

from extraction.formats.catalogue import READABLE, WRITABLE, format_called
from extraction.formats.records import OFFSET_UNITS
from extraction.relations.facts import DEFAULT, METHODS
from extraction.tagging import methods

MOST_PROCESSES = 256
COMMANDS = {
    "serve": ("serving", "serve"),
    "worker": ("serving", "work"),
    "import": ("projects", "import_files"),
    "export": ("projects", "export"),
    "backup": ("installation", "backup"),
    "restore": ("installation", "restore"),
    "token": ("installation", "token"),
    "convert": ("files", "convert"),
    "score": ("files", "score"),
    "train": ("taggers", "train"),
    "fetch": ("taggers", "fetch"),
    "tag": ("taggers", "tag"),
    "bootstrap": ("bootstrapping", "bootstrap"),
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="ieweb",
        description="Turn documents into facts that you can trust.",
        epilog="Django's own commands, such as changepassword, work too.",
    )
    parser.add_argument("--version", action="version", version=version("ieweb"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, *, has_output: bool = False) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        if has_output:
            command.add_argument("-o", "--output", metavar="PATH", help="default: standard output")
        return command

    serve = add("serve", "migrate, then run the web server and both workers")
    serve.add_argument("--demo", action="store_true", help="add a demo project")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--web", type=_count(1), default=1, metavar="N", help="web processes; default: %(default)s")
    serve.add_argument("--bulk", type=_count(0), default=1, metavar="N", help="bulk workers; default: %(default)s")
    serve.add_argument("--no-workers", action="store_true", help="run the web server alone")

    worker = add("worker", "join an installation that shares PostgreSQL, Redis and its files with this host")
    worker.add_argument("--queue", choices=["bulk", "interactive"], default="bulk", help="default: %(default)s")
    worker.add_argument("--count", type=_count(1), default=1, metavar="N", help="processes; default: %(default)s")

    import_files = add("import", "add documents and their annotations to a project, creating it if need be")
    import_files.add_argument("project", metavar="PROJECT")
    _add_files(import_files)

    export = add("export", "write a project's annotations, or its facts", has_output=True)
    export.add_argument("project", metavar="PROJECT")
    _add_to(export, [*WRITABLE, "model", "archive"])
    export.add_argument("--facts", metavar="RELATION", help="write this relation type's facts, as csv or xlsx")
    export.add_argument("--suggestions", action="store_true", help="add models' suggestions, marked as such")
    export.add_argument("--sheets", action="store_true", help="add annotators' own sheets")

    backup = add("backup", "write all accounts, projects and files; the server can keep running", has_output=True)
    backup.add_argument("path", metavar="PATH", nargs="?", help="the same as -o")

    restore = add("restore", "put a backup in place")
    restore.add_argument("backup", metavar="BACKUP")
    restore.add_argument("--replace", action="store_true", help="replace the data that is here, after backing it up")

    token = add("token", "print a new API token, creating the user if need be")
    token.add_argument("user", metavar="USER")
    token.add_argument("--admin", action="store_true", help="let the user into every project")

    convert = add("convert", "turn files into another format", has_output=True)
    _add_files(convert)
    _add_to(convert, WRITABLE)

    train = add("train", "train a tagger on labelled files")
    _add_files(train)
    train.add_argument("-o", "--output", metavar="MODEL", required=True)
    train.add_argument("--model", choices=methods.METHODS, default=methods.DEFAULT, help="default: %(default)s")
    terms = "a table or BibTeX file whose columns, named as the labels, become dictionaries"
    train.add_argument("--terms", metavar="FILE", action="append", default=[], help=terms)
    table = "a reference table, workbook or BibTeX file; columns named as the labels guide the tagger"
    train.add_argument("--table", metavar="FILE", action="append", default=[], help=table)
    encoders = "english, multilingual, a name on Hugging Face, a folder, or none; default: by the language"
    train.add_argument("--encoder", metavar="E", help=encoders)

    fetch = add("fetch", "download encoders ahead of time, as for a machine that stays offline")
    fetch.add_argument("folder", metavar="FOLDER", nargs="?", help="for IEWEB_MODELS to name; default: the cache")
    fetch.add_argument("--encoder", metavar="E", action="append", help="default: english and multilingual")

    tag = add("tag", "put a model's spans in place of the files' own", has_output=True)
    tag.add_argument("model", metavar="MODEL")
    _add_files(tag)

    score = add("score", "precision, recall, F1 and fallout by label", has_output=True)
    score.add_argument("gold", metavar="GOLD")
    score.add_argument("predicted", metavar="PREDICTED")
    _add_reading(score)
    score.add_argument("--beta", type=_beta, help="add F-beta, in which recall counts this many times as much")
    score.add_argument("--to", choices=["jsonl", "table"], default="jsonl", help="default: %(default)s")

    _add_bootstrap_options(add("bootstrap", "rank the facts that the files' spans could state", has_output=True))
    return parser


def _beta(text: str) -> float:
    if not 0 <= (beta := float(text)) <= 100:
        raise ArgumentTypeError("it must be between 0 and 100")
    return beta


def _count(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not least <= int(text) <= MOST_PROCESSES:
            raise ArgumentTypeError(f"must be from {least} to {MOST_PROCESSES}")
        return int(text)

    return count


def _add_files(command: ArgumentParser) -> None:
    command.add_argument("files", metavar="FILE", nargs="+", help="a file, folder, zip or gzip; - for standard input")
    _add_reading(command)


def _add_reading(command: ArgumentParser) -> None:
    formats = f"one of {', '.join(READABLE)}; default: told from each file"
    command.add_argument("--format", metavar="F", type=format_called, choices=READABLE, help=formats)
    command.add_argument("--encoding", metavar="NAME", help="such as windows-1252; default: utf-8")
    command.add_argument("--text-column", metavar="NAME", help="the column or key that holds the text")
    command.add_argument("--offsets", choices=OFFSET_UNITS, help="what another tool's offsets count")
    command.add_argument(
        "--language", metavar="CODE", help="of scanned pages and sentences; default: the project's, or en"
    )


def _add_to(command: ArgumentParser, formats: list[str]) -> None:
    help = f"one of {', '.join(formats)}; default: told by the output's name, or jsonl"
    command.add_argument("--to", metavar="F", type=format_called, choices=formats, help=help)


def _add_bootstrap_options(command: ArgumentParser) -> None:
    _add_files(command)
    command.add_argument("--roles", required=True, help="each role with its label, such as org:ORG,place:LOC")
    command.add_argument("--seeds", metavar="CSV", required=True, help="true facts, with a column per role")
    command.add_argument("--rejected", metavar="CSV", help="false facts, with a column per role")
    command.add_argument("--method", choices=METHODS, default=DEFAULT, help="default: %(default)s")
    command.add_argument("--encoder", metavar="E", help="for the ranker, as for train; none uses words alone")
    command.add_argument(
        "--range", metavar="ROLE:LEAST:MOST", action="append", help="numbers that a role's values hold"
    )
    command.add_argument("--rivals", metavar="CSV", help="facts of a relation that excludes this one")
    command.add_argument("--key", metavar="ROLE", help="a role whose values have one fact each")
    command.add_argument("--symmetric", action="store_true", help="the order of the two values does not matter")
