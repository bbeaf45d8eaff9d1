"""The `ieweb` command. Each subcommand imports only what it needs, so those on files start without Django."""

import os
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from extraction.errors import InputError
from ieweb.cli.inputs import Inputs
from ieweb.cli.parser import COMMANDS, build_parser
from ieweb.runtime import tune_process


def main() -> None:
    tune_process()
    os.environ["DJANGO_SETTINGS_MODULE"] = "ieweb.settings"
    try:
        sys.exit(_run(sys.argv[1:]))
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except InputError as error:
        sys.exit(f"ieweb: {error}")
    except OSError as error:
        sys.exit(f"ieweb: {error.filename}: {error.strerror}" if error.filename else f"ieweb: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(arguments: list[str]) -> int:
    if arguments and arguments[0] not in COMMANDS and arguments[0][:1] != "-" and arguments[0] != "help":
        from django.core.management import execute_from_command_line

        execute_from_command_line(["ieweb", *arguments])
        return 0
    options = build_parser().parse_args(["--help"] if arguments in ([], ["help"]) else arguments)
    _check_output(options)
    module, function = COMMANDS[options.command]
    with Inputs(options) as inputs:
        getattr(import_module(f"ieweb.cli.{module}"), function)(options, inputs)
    return inputs.exit_code


def _check_output(options: Namespace) -> None:
    given = vars(options)
    inputs = [*given.get("files", []), *(given.get(name) for name in ("gold", "predicted", "seeds", "rejected"))]
    if given.get("output") and Path(options.output).is_file():
        for path in filter(None, [*inputs, options.command == "tag" and options.model]):
            if Path(path).is_file() and Path(path).samefile(options.output):
                raise InputError(f"{options.output} is also an input, and would be lost. Write to another file.")
