"""Borrows torch's global generator, which also belongs to the calling program and to every other thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

_lock = threading.RLock()


def state_of(seed: int) -> Tensor:
    return torch.Generator().manual_seed(seed).get_state()


FIXED_STATE = state_of(0)


@contextmanager
def seeded(state: Tensor) -> Iterator[None]:
    with _lock, torch.random.fork_rng(devices=[]):
        torch.set_rng_state(state)
        yield
