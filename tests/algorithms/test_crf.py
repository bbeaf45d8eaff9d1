import sys
from dataclasses import replace

import numpy as np
from numba.core.dispatcher import Dispatcher

from extraction.document import Span
from extraction.tagging.dictionary import Dictionary
from extraction.tagging.examples import Examples
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch
from tests.algorithms.taught import tag, train, update
from tests.marked import marked, quoted


def test_a_rejection_lowers_the_span(demo):
    text = "Kelderby Week, based in Tarnby, opens today."
    [[before, *_]] = tag(train(demo[:40]), [text])
    objection = marked(text, state="open", rejected=(Span(*before.place),))

    [after] = tag(train([*demo[:40], objection]), [text])

    assert before.place not in [span.place for span in after]


def test_every_rejection_on_a_word_counts():
    sheet = marked("Velora [grew|X]", state="open", rejected=(Span(0, 6, "LOC"), Span(0, 6, "ORG")))

    examples = Examples.of([sheet], Scheme(("LOC", "ORG", "X")))

    assert (examples.masks[examples.mask_numbers[0], :7] > -np.inf).tolist() == [1, 0, 0, 0, 0, 1, 1]


def test_accepting_one_suggestion_does_not_drive_out_its_neighbours(demo):
    first, kept, offered = train(demo[:6]), 0, 0
    for document in demo[100:160]:
        right = {span.place for span in next(tag(first, [document.text]))} & {span.place for span in document.spans}
        if len(right) > 1:
            partial = replace(document, state="open", spans=(Span(*min(right)),))
            after = {span.place for span in next(tag(train([*demo[:6], partial]), [document.text]))}
            kept, offered = kept + len(right & after) - 1, offered + len(right) - 1

    assert kept > 0.85 * offered > 10


def test_uses_the_lines_heading():
    notes = [
        marked(f"Host: it is then [{a}|HOST] we think\nGuest: it is then {b} we think")
        for a, b in ["ab", "cd", "ef", "gh"]
    ]
    text = "Guest: it is then x we think\nHost: it is then y we think"

    assert quoted(text, next(tag(train(notes), [text]))) == [("y", "HOST")]


def dictionary_of(*documents, start=None):
    examples = Examples.of(documents, Scheme(("LOC", "ORG")))
    return (start or Dictionary.empty()).including(examples), examples.batch


def test_the_dictionary_finds_the_longest_name_in_any_case_within_a_text():
    dictionary, _ = dictionary_of(marked("[Orsk|LOC] and [Orsk Bank Ltd|ORG]"))

    assert dictionary.match(Batch.of(["ORSK bank ltd or Orsk Bank", "Ltd"])).tolist() == [3, 4, 4, 0, 1, 0, 0]


def test_in_training_a_name_counts_only_if_another_text_has_it():
    dictionary, batch = dictionary_of(marked("[Orsk|LOC] [Velora|ORG]"), marked("to [Orsk|LOC]"))

    assert dictionary.match(batch, held_out=True).tolist() == [1, 0, 0, 1]


def test_a_removed_span_leaves_the_dictionary():
    document = marked("[Orsk|LOC] [Velora|ORG]")

    dictionary, batch = dictionary_of(replace(document, spans=document.spans[:1]), start=dictionary_of(document)[0])

    assert dictionary.match(batch).tolist() == [1, 0]


def test_no_kernel_is_compiled_twice(demo):
    """A second signature would make a user wait for the compiler in the middle of their work."""
    list(tag(update(train(demo[:9]), demo[9:10]), ["", "Velora"]))
    list(tag(train(demo[:1], "hmm"), ["V"]))
    modules = [module for name, module in sys.modules.items() if name.startswith("extraction.")]
    kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}

    counts = {kernel.__name__: len(kernel.signatures) for kernel in kernels if kernel.stats.cache_path}

    assert counts["descend"] == 1
    assert [name for name, count in counts.items() if count > 1] == []
