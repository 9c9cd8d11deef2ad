"""Principal component analysis."""

import torch
from torch import Tensor

from nnviz.model.generator import FIXED_STATE, seeded

_RANK = 10  # the spare components make the first two accurate
_MOST_EXACT = 48


def principal_components(centred: Tensor) -> tuple[Tensor, Tensor]:
    """The two directions of most variance, as [dimension, 2], and their singular values."""
    if min(centred.shape) <= _MOST_EXACT:
        _, sizes, rows = torch.linalg.svd(centred, full_matrices=False)
        return rows[:2].t(), sizes[:2]
    with seeded(FIXED_STATE):  # it starts from random directions
        _, sizes, axes = torch.pca_lowrank(centred, _RANK, center=False, niter=8)
    return axes[:, :2], sizes[:2]
