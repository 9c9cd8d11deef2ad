import torch

from nnviz.data.streams import Stream, stream


class StepChance:
    """Random numbers that depend only on the seed and the step. Dropout and samplers, never both on, share them."""

    def __init__(self, seed: int) -> None:
        self._first_seed = int(stream(seed, Stream.EACH_STEP).integers(2**32))
        self._generator = torch.Generator()

    def at(self, step: int) -> torch.Generator:
        return self._generator.manual_seed(self._first_seed + step)
