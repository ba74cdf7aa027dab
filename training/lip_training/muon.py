"""Muon, which makes each matrix's update orthogonal, and so needs fewer steps than Adam.

`torch.optim.Muon` calls `addmm` in bfloat16 with a scale, which is a hundred times slower on an Arm processor.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.9, 0.05
_MOST_ROWS = 192  # a larger matrix is taken in parts, at half the cost
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):
    """Its updates are as large as AdamW's at the same rate."""

    def __init__(self, matrices: Iterable[Tensor], rate: float, precision: torch.dtype) -> None:
        super().__init__(matrices, {"lr": rate})
        self._precision = precision

    def step(self, closure: Any = None) -> Any:
        rate = self.param_groups[0]["lr"]
        for matrix in self.param_groups[0]["params"]:
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix)).lerp_(matrix.grad, 1 - _MOMENTUM)
            update = matrix.grad.lerp(mean, _MOMENTUM).to(self._precision)
            update = (
                torch.cat([_orthogonal(part) for part in update.split(_MOST_ROWS)])
                if min(update.shape) > _MOST_ROWS
                else _orthogonal(update)
            )
            matrix.data.mul_(1 - rate * _DECAY).sub_(update.float(), alpha=0.2 * rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly, and with entries of about 1."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T.contiguous()).T
    a, b, c = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        square = matrix @ matrix.T
        polynomial = b * square + c * (square @ square)
        polynomial.diagonal().add_(a)
        matrix = polynomial @ matrix
    return matrix * math.sqrt(matrix.shape[1])
