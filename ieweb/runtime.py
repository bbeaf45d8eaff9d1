import gc
import os


def tune_process() -> None:
    """Call this before numpy is imported."""
    # Several processes share the cores, and idle BLAS threads only slow each one's start.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Spans come by the hundred thousand and form no cycles. By default, looking for some takes a third of the time.
    gc.set_threshold(100_000)
