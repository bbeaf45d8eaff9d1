"""snowball-extractor, the peer, in a process of its own."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fact_tasks import Task
from benchmarks.peers import installed
from extraction.document import Document
from extraction.overlaps import longest_first

# With its default of four sentences to a pattern, ten seeds give none, and it stops early.
_RUN = """
import os, time, nltk
for name in () if os.environ.get("NLTK_DATA") else ("punkt", "stopwords", "wordnet", "maxent_treebank_pos_tagger"):
    nltk.download(name, quiet=True)
from snowball.bootstrapping import Snowball
start = time.perf_counter()
for seeds in "forward", "backward":
    peer = Snowball(None, seeds, None, "sentences", 0.6, 0.7, 2)
    peer.config.min_pattern_support = 1
    peer.generate_tuples("sentences")
    try:
        peer.init_bootstrap(None)
    except SystemExit:
        pass
    os.remove("processed_tuples.pkl")
print(time.perf_counter() - start)
"""


def seconds(task: Task, seeds: Sequence[tuple[str, str]]) -> float:
    """It reads one order of the arguments at a time, so it runs twice. Starting it is not counted."""
    python = installed("snowball-extractor", "1.0.5", "nltk==3.8.1") / "bin" / "python"
    labels = [min(role.labels) for role in task.roles]
    with TemporaryDirectory() as name:
        (Path(name) / "sentences").write_text("\n".join(map(_tagged, task.documents)), encoding="utf-8")
        for file, step in ("forward", 1), ("backward", -1):
            lines = ["e1:{}\ne2:{}".format(*labels[::step]), *(";".join(seed[::step]) for seed in seeds)]
            (Path(name) / file).write_text("\n".join(lines), encoding="utf-8")
        done = subprocess.run([python, "-c", _RUN], cwd=name, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"snowball-extractor failed:\n{done.stderr[-2_000:]}")
    return float(done.stdout.split()[-1])


def _tagged(document: Document) -> str:
    text = document.text
    for start, end, label, *_ in reversed(longest_first(document.spans)):
        text = f"{text[:start]}<{label}>{text[start:end]}</{label}>{text[end:]}"
    return text
