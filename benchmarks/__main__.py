import json
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from ieweb.runtime import tune_process

tune_process()

parser = ArgumentParser(prog="python -m benchmarks", description="Run one benchmark.")
parser.add_argument(
    "name",
    choices=[
        "crf",
        "editor",
        "effort",
        "facts",
        "files",
        "learning",
        "linking",
        "loop",
        "models",
        "records",
        "retrieval",
        "scale",
        "wrappers",
    ],
)
parser.add_argument("--data", type=Path, required=True, help="the folder that holds the corpora")
parser.add_argument("--quick", action="store_true", help="a smaller run, of under two minutes")
parser.add_argument("--json", action="store_true", help="end with one line of JSON")
options = parser.parse_args()

figures = import_module(f"benchmarks.{options.name}").run(options.data, options.quick)
figures = {name: round(value, 3) for name, value in figures.items()}
print(json.dumps(figures) if options.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))
