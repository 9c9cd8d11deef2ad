"""The order in which rows are trained on, and the random numbers that go with each step."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple

import torch
from torch import Tensor

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Array
from nnviz.model.interface import Noise
from nnviz.training.problem import Problem
from nnviz.training.state import State

# Gathering and slicing many batches at once is far cheaper than one by one; this many values stay in cache.
_VALUES_AT_ONCE = 100_000
_ALIGNMENT = 64  # bytes, as torch allocates
_Batch = tuple[Tensor, Tensor, int, int]


@lru_cache(maxsize=4)
def epoch_order(seed: int, epoch: int, rows: int) -> Tensor:
    return torch.from_numpy(stream(seed, Stream.BATCHES, epoch).permutation(rows))


def batches(problem: Problem, epoch: int, rows_seen: int, most: int = 256) -> Iterator[_Batch]:
    """Yields (inputs, targets, epoch, rows seen) for ever. The two counters are those after the batch is used."""
    count = max(1, min(most, _VALUES_AT_ONCE // (problem.batch_size * problem.rows("train").x.shape[1] or 1)))
    cut = _cut(problem, epoch, rows_seen, count)
    # Shuffling several short epochs in a row is cheaper. A drag discards its trainers quickly, so start with few.
    for ahead in chain([1 + count // 32, 1 + count // 4], repeat(count)):
        yield from list(islice(cut, ahead))


def _cut(problem: Problem, epoch: int, rows_seen: int, count: int) -> Iterator[_Batch]:
    x, target = problem.rows("train")
    rows, size = len(x), problem.batch_size
    while True:
        if size == rows and not rows_seen:
            epoch += 1
            yield x, target, epoch, 0
            continue
        order = epoch_order(problem.settings.seed, epoch, rows)[rows_seen : rows_seen + size * count]
        for pair in zip(_gather(x, order, size), _gather(target, order, size), strict=True):
            rows_seen += size
            if rows_seen >= rows:
                epoch, rows_seen = epoch + 1, 0
            yield pair[0], pair[1], epoch, rows_seen


def _gather(values: Tensor, order: Tensor, size: int) -> list[Tensor]:
    """The rows in that order, cut into batches that each start at an aligned address.

    Matrix products round differently at other addresses, so a batch's result would otherwise depend on how many
    batches were gathered before it, and so on where training was last restarted.
    """
    rows, width = values.index_select(0, order), values.shape[1]
    whole, rest = divmod(len(rows), size)
    stride = size * width + -size * width % (_ALIGNMENT // values.element_size())
    if stride == size * width:
        return list(torch.split(rows, size))
    padded = torch.empty_strided((whole, size, width), (stride, width, 1), dtype=values.dtype)
    full = padded.copy_(rows[: whole * size].view(whole, size, width)).unbind()
    return [*full, rows[-rest:].clone()] if rest else list(full)


class NextBatch(NamedTuple):
    rows: Array  # indices into the training rows
    x: Tensor
    target: Tensor
    noise: Noise


def next_batch(problem: Problem, state: State) -> NextBatch:
    """What the next step trains on."""
    x, target, _, _ = next(batches(problem, state.epoch, state.rows_seen, most=1))
    count = problem.row_count("train")
    order = torch.arange(count) if len(x) == count else epoch_order(problem.settings.seed, state.epoch, count)
    noise = noise_at(state.step, len(x)) if (noise_at := problem.noise()) else ()
    return NextBatch(order[state.rows_seen :][: len(x)].numpy().copy(), x, target, noise)
