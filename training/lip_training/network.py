"""`xeno_pipeline.takes.speech.network` in PyTorch, with the same names for the same weights."""

from typing import Any, Self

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


class Network:
    """`learnt` is what is trained and shipped, and `fixed` is the rest. Products are taken in `precision`."""

    def __init__(self, fixed: Weights, precision: torch.dtype) -> None:
        self.precision = precision
        self.learnt: dict[str, Tensor] = {}
        self.fixed = {
            name: torch.from_numpy(values).to(precision if name.endswith(".weight") else torch.float32)
            for name, values in fixed.items()
        }

    @classmethod
    def fresh(cls, encoder: Weights | None, precision: torch.dtype) -> Self:
        """Small from random weights, or large if Whisper's encoder is given."""
        network = cls(encoder or {}, precision)
        network._start(encoder)
        return network

    def _start(self, encoder: Weights | None) -> None:
        if encoder:
            for layer in (name.removesuffix(".weight") for name in encoder if name.endswith(".weight")):
                outputs, inputs = encoder[f"{layer}.weight"].shape
                self.learnt[f"{layer}.down"] = torch.randn(_RANK, inputs) * inputs**-0.5
                self.learnt[f"{layer}.up"] = torch.zeros(outputs, _RANK)
                self.learnt[f"{layer}.shift"] = torch.zeros(outputs)
            self._add("head.0", 3 * len(encoder["scale"]), _HEAD)
        else:
            self.fixed["slopes"] = torch.tensor(_SLOPES)
            self._add("stem.0", 3 * BANDS, _STEM, 2.0)
            self._add("stem.1", 3 * _STEM, _WIDTH, 2.0)
            for number in range(_BLOCKS):
                if number in _ATTENDING:
                    self._add(f"block.{number}.ask", _WIDTH, 3 * _WIDTH)
                    self._add(f"block.{number}.answer", _WIDTH, _WIDTH, 0.2)
                self._add(f"block.{number}.widen", 3 * _WIDTH, _HIDDEN)
                self._add(f"block.{number}.narrow", _HIDDEN, _WIDTH, 0.4)
            self._add("head.0", _WIDTH, _HEAD)
        self._add("head.1", _HEAD, 2 * len(PHONES), 0.2)
        for values in self.learnt.values():
            values.requires_grad_()

    def _add(self, layer: str, inputs: int, outputs: int, gain: float = 1.0) -> None:
        self.learnt[f"{layer}.weight"] = torch.randn(outputs, inputs) * gain * inputs**-0.5
        self.learnt[f"{layer}.bias"] = torch.zeros(outputs)

    def shipped(self) -> Weights:
        own = self.learnt | {name: values for name, values in self.fixed.items() if name == "slopes"}
        return {name: values.detach().numpy() for name, values in own.items()}

    def log_odds(self, mels: Float32s) -> Float32s:
        with torch.inference_mode():
            return self(torch.from_numpy(mels)[None])[0].log_softmax(dim=1).numpy()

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
            steps = torch.arange(given.shape[1])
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
