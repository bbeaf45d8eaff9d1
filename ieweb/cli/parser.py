import os
from argparse import ArgumentParser
from importlib.metadata import version

from extraction.formats import READERS, WRITERS

COMMANDS = {
    "serve": ("serving", "serve"),
    "import": ("projects", "import_files"),
    "export": ("projects", "export"),
    "token": ("projects", "token"),
    "convert": ("files", "convert"),
    "score": ("files", "score"),
    "train": ("taggers", "train"),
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

    import_files = add("import", "add documents and their annotations to a project, creating it if need be")
    import_files.add_argument("project", metavar="PROJECT")
    _add_files(import_files)

    export = add("export", "write a project's annotations, or its facts", has_output=True)
    export.add_argument("project", metavar="PROJECT")
    what = export.add_mutually_exclusive_group()
    what.add_argument("--to", choices=WRITERS, help="default: told by the output's name, or jsonl")
    what.add_argument("--facts", metavar="RELATION", help="write this relation type's facts as CSV")

    token = add("token", "print a new API token, creating the user if need be")
    token.add_argument("user", metavar="USER")
    token.add_argument("--admin", action="store_true", help="let the user into every project")

    convert = add("convert", "turn files into another format", has_output=True)
    _add_files(convert)
    convert.add_argument("--to", choices=WRITERS, help="default: told by the output's name, or jsonl")

    train = add("train", "train a tagger on labelled files")
    _add_files(train)
    train.add_argument("-o", "--output", metavar="MODEL", required=True)
    train.add_argument("--model", choices=["crf", "hmm"], default="crf", help="default: %(default)s")
    train.add_argument("--encoder", default=os.environ.get("IEWEB_ENCODER"), help="none: word features alone")

    tag = add("tag", "put a model's spans in place of the files' own", has_output=True)
    tag.add_argument("model", metavar="MODEL")
    _add_files(tag)

    score = add("score", "precision, recall and F1 by label", has_output=True)
    score.add_argument("gold", metavar="GOLD")
    score.add_argument("predicted", metavar="PREDICTED")
    score.add_argument("--format", choices=READERS, help="of GOLD; default: told by its name")
    score.add_argument("--to", choices=["jsonl", "table"], default="jsonl", help="default: %(default)s")

    _add_bootstrap_options(add("bootstrap", "rank the facts that the files' spans could state", has_output=True))
    return parser


def _add_files(command: ArgumentParser) -> None:
    command.add_argument("files", metavar="FILE", nargs="+", help="- for standard input")
    command.add_argument("--format", choices=READERS, help="default: told by each file's name")


def _add_bootstrap_options(command: ArgumentParser) -> None:
    _add_files(command)
    command.add_argument("--roles", required=True, help="each role with its label, such as org:ORG,place:LOC")
    command.add_argument("--seeds", metavar="CSV", required=True, help="true facts, with a column per role")
    command.add_argument("--rejected", metavar="CSV", help="false facts, with a column per role")
    command.add_argument("--method", choices=["snowball"], default="snowball")
    command.add_argument("--key", metavar="ROLE", help="a role whose values have one fact each")
    command.add_argument("--symmetric", action="store_true", help="the order of the two values does not matter")
    command.add_argument("--language", default="en", help="for finding sentences; default: %(default)s")
