"""Principal component analysis."""

import torch
from torch import Tensor
from torch.nn import functional

from nnviz.model.generator import FIXED_STATE, seeded

_RANK = 10  # the spare components make the first two accurate
_MOST_EXACT = 48  # dimensions
_FEW_POINTS = 128


def principal_components(centred: Tensor) -> tuple[Tensor, Tensor]:
    """The two directions of most variance, as [dimension, 2], and their singular values."""
    points, dimensions = centred.shape
    if dimensions <= _MOST_EXACT:
        _, sizes, rows = torch.linalg.svd(centred, full_matrices=False)
        return rows[:2].t(), sizes[:2]
    if points <= _FEW_POINTS:  # their Gram matrix is small, however many dimensions there are
        squares, mixes = (part[..., -2:].flip(-1) for part in torch.linalg.eigh(centred @ centred.t()))
        return functional.normalize(centred.t() @ mixes, dim=0, eps=1e-300), squares.clamp_min(0).sqrt()
    scale = centred.abs().max().clamp_min(1e-300)  # for float32, which is twice as fast
    with seeded(FIXED_STATE):  # it starts from random directions
        _, sizes, axes = torch.pca_lowrank((centred / scale).float(), _RANK, center=False, niter=4)
    return axes[:, :2].to(centred.dtype), sizes[:2] * scale
