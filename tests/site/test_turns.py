from itertools import count

from annotate.actions import writing


def test_turns_that_are_slow_whatever_their_size_do_not_shrink_to_one_item(project, monkeypatch):
    clock, sizes = count(step=0.15), []
    monkeypatch.setattr(writing, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))

    list(writing.in_turns(project, range(2_000), lambda batch: sizes.append(len(batch))))

    assert (sum(sizes), len(sizes) < 30) == (2_000, True)
