"""`xeno_pipeline.takes.speech.network` in PyTorch, with the same names for the same weights."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from xeno_pipeline.takes.speech.mels import BANDS
from xeno_pipeline.takes.speech.network import HEAD_WIDTH, Weights, blocks
from xeno_pipeline.takes.speech.odds import Float32s
from xeno_pipeline.takes.words.phones import PHONES

_WIDTH, _STEM, _HIDDEN, _BLOCKS, _ATTENDING = 192, 128, 384, 6, (1, 3, 4)  # of the small model
_SLOPES = (0.25, 0.06, 0.01)
_RANK, _HEAD = 32, 192  # of the large model's adapter


def fresh_weights(encoder: Weights | None) -> dict[str, Float32s]:
    """Random weights: those of the small model, or an adapter for Whisper's encoder if that is given."""
    chance = np.random.default_rng(0)
    weights: dict[str, Float32s] = {}

    def matrix(inputs: int, outputs: int, gain: float = 1.0) -> Float32s:
        return np.asarray(chance.normal(0, gain * inputs**-0.5, (outputs, inputs)), np.float32)

    def add(layer: str, inputs: int, outputs: int, gain: float = 1.0) -> None:
        weights[f"{layer}.weight"] = matrix(inputs, outputs, gain)
        weights[f"{layer}.bias"] = np.zeros(outputs, np.float32)

    if encoder:
        for layer in (name.removesuffix(".weight") for name in encoder if name.endswith(".weight")):
            outputs, inputs = encoder[f"{layer}.weight"].shape
            weights[f"{layer}.down"] = matrix(inputs, _RANK)
            weights[f"{layer}.up"] = np.zeros((outputs, _RANK), np.float32)
            weights[f"{layer}.shift"] = np.zeros(outputs, np.float32)
        add("head.0", 3 * len(encoder["scale"]), _HEAD)
    else:
        weights["slopes"] = np.array(_SLOPES, np.float32)
        add("stem.0", 3 * BANDS, _STEM, 2.0)
        add("stem.1", 3 * _STEM, _WIDTH, 2.0)
        for number in range(_BLOCKS):
            if number in _ATTENDING:
                add(f"block.{number}.ask", _WIDTH, 3 * _WIDTH)
                add(f"block.{number}.answer", _WIDTH, _WIDTH, 0.2)
            add(f"block.{number}.widen", 3 * _WIDTH, _HIDDEN)
            add(f"block.{number}.narrow", _HIDDEN, _WIDTH, 0.4)
        add("head.0", _WIDTH, _HEAD)
    add("head.1", _HEAD, 2 * len(PHONES), 0.2)
    return weights


class Network:
    """`own` is what is trained and shipped, and `fixed` is what it is built on. Products are taken in `precision`."""

    def __init__(self, fixed: Weights, own: Weights, precision: torch.dtype, device: str = "cpu") -> None:
        self.precision, self.device = precision, device
        self.fixed = {
            name: torch.from_numpy(values).to(device, precision if name.endswith(".weight") else torch.float32)
            for name, values in fixed.items()
        }
        self.learnt = {name: torch.tensor(values, device=device, requires_grad=True) for name, values in own.items()}
        if "slopes" in own:  # shipped, but not trained
            self.fixed["slopes"] = self.learnt.pop("slopes").detach()

    def shipped(self) -> Weights:
        own = self.learnt | {name: values for name, values in self.fixed.items() if name == "slopes"}
        return {name: values.detach().cpu().numpy() for name, values in own.items()}

    def log_odds(self, mels: Float32s) -> Float32s:
        """Of one example shaped (frame, band), or of a batch of them."""
        with torch.inference_mode():
            scores = self(torch.from_numpy(mels).to(self.device).reshape(-1, *mels.shape[-2:]))
            return scores.log_softmax(dim=2).reshape(*mels.shape[:-1], -1).cpu().numpy()

    def __call__(self, mels: Tensor) -> Tensor:
        """From (example, frame, band) to scores shaped (example, frame, phone)."""
        weights = self.fixed | self.learnt
        stream = functional.silu(self._layer("stem.1", functional.silu(self._layer("stem.0", mels)), 2)).float()
        if "position" in weights:
            stream = stream + weights["position"][: stream.shape[1]]
        for block in blocks(weights):
            if f"{block}.ask.weight" in weights:
                stream = stream + self._layer(f"{block}.answer", self._attend(block, _normal(stream))).float()
            hidden = functional.silu(self._layer(f"{block}.widen", _normal(stream)))
            stream = stream + self._layer(f"{block}.narrow", hidden).float()
        hidden = functional.silu(self._layer("head.0", _normal(stream) * weights.get("scale", 1.0)))
        return self._layer("head.1", hidden).float().reshape(len(mels), -1, len(PHONES))[:, : mels.shape[1]]

    def _layer(self, name: str, given: Tensor, stride: int = 1) -> Tensor:
        weights, given = self.fixed | self.learnt, given.to(self.precision)
        matrix, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        if matrix.shape[1] != given.shape[2]:
            wide = functional.pad(given, (0, 0, 1, 1))
            given = torch.cat((wide[:, :-2:stride], wide[:, 1:-1:stride], wide[:, 2::stride]), dim=2)
        if f"{name}.up" not in weights:
            return functional.linear(given, matrix.to(self.precision), bias.to(self.precision))
        changes = (weights[f"{name}.up"], weights[f"{name}.down"], bias + weights[f"{name}.shift"])
        inputs = (given.flatten(0, 1), matrix, *(each.to(self.precision) for each in changes))
        result: Tensor = _Adapted.apply(*inputs)  # type: ignore[no-untyped-call]
        return result.reshape(*given.shape[:2], -1)

    def _attend(self, block: str, given: Tensor) -> Tensor:
        """Written out, since PyTorch's own attention is hundreds of times slower in bfloat16 on an Arm processor."""
        asked = self._layer(f"{block}.ask", given).reshape(*given.shape[:2], 3, -1, HEAD_WIDTH)
        queries, keys, values = asked.permute(2, 0, 3, 1, 4).contiguous()
        scores = (queries * HEAD_WIDTH**-0.5) @ keys.mT
        if "slopes" in self.fixed:
            steps = torch.arange(given.shape[1], device=self.device)
            distance = self.fixed["slopes"][:, None, None] * (steps - steps[:, None]).abs()
            scores = scores - distance.to(self.precision)
        mixed: Tensor = scores.softmax(dim=-1) @ values
        return mixed.transpose(1, 2).flatten(2)


def _normal(given: Tensor) -> Tensor:
    return functional.layer_norm(given, given.shape[-1:])


class _Adapted(torch.autograd.Function):
    """A fixed layer with a change of low rank, at two thirds of the cost of training the whole layer."""

    @staticmethod
    def forward(context: Any, given: Tensor, matrix: Tensor, up: Tensor, down: Tensor, bias: Tensor) -> Tensor:
        merged = matrix + up @ down
        context.save_for_backward(given, merged, up, down)
        return functional.linear(given, merged, bias)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        (given, merged, up, down), (slope,) = context.saved_tensors, slopes
        return slope @ merged, None, ((given @ down.T).T @ slope).T, (slope @ up).T @ given, slope.sum(dim=0)
