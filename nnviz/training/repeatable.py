from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def repeatable() -> Iterator[None]:
    """Inference mode on one torch thread, for all arithmetic on a run.

    Both settings apply only to the calling thread. A second torch thread would reorder sums and change the rounding.
    """
    if torch.get_num_threads() != 1:
        torch.set_num_threads(1)
    with torch.inference_mode():
        yield
