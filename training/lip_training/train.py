"""The training loop. Each step's lessons follow from its number, so a run that is resumed goes on as it would have."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim import Optimizer

from lip_training.lessons import Course, Lesson
from lip_training.muon import Muon
from lip_training.network import Network
from xeno_pipeline.takes.speech.weights import write_weights

_WARM_UP = 60  # steps
_SAVE_EVERY = 100  # steps


@dataclass(frozen=True)
class Schedule:
    """Each step learns from `batches` lessons. The rate rises to `rate`, and falls to zero in the last `cooling` steps.

    Until it falls, the rate does not depend on `steps`. So a run with no cooling can be resumed as a longer one.
    """

    steps: int
    cooling: int
    batches: int
    rate: float

    def rate_at(self, step: int) -> float:
        return self.rate * min(step / _WARM_UP, 1, (self.steps + 1 - step) / (self.cooling + 1))


def train(network: Network, course: Course, schedule: Schedule, out: Path, say: Callable[[str], None]) -> None:
    """The weights go to `out`, and a checkpoint beside it."""
    learnt, steps = network.learnt, schedule.steps
    optimisers = _optimisers(network, schedule.rate)
    out.parent.mkdir(parents=True, exist_ok=True)
    checkpoint, done, losses = out.with_suffix(".checkpoint"), 0, []
    if checkpoint.exists():
        done, saved, states = torch.load(checkpoint, map_location="cpu")
        for name, values in learnt.items():
            values.data.copy_(saved[name])
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
        say(f"resuming after step {done}")
    with _workers(schedule.batches) as pool:
        for step in range(done + 1, steps + 1):
            numbers = range((step - 1) * schedule.batches, step * schedule.batches)
            for loss, gradients in pool.map(lambda number: _learn(network, course(number)), numbers):
                losses.append(loss)
                for values, gradient in zip(learnt.values(), gradients, strict=True):
                    values.grad = gradient if values.grad is None else values.grad + gradient
            torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
            list(pool.map(partial(_update, rate=schedule.rate_at(step)), optimisers))
            if step % _SAVE_EVERY == 0 or step == steps:
                torch.save((step, learnt, [each.state_dict() for each in optimisers]), out.with_suffix(".part"))
                out.with_suffix(".part").replace(checkpoint)
                write_weights(out, network.shipped())
                say(f"step {step} of {steps}: loss {np.mean(losses):.3f}, {time.process_time() / 60:.1f} core-minutes")
                losses = []


@contextmanager
def _workers(batches: int) -> Iterator[Executor]:
    """The cores learn from a step's lessons side by side, since one lesson is too small for them to share well."""
    cores = torch.get_num_threads()
    torch.set_num_threads(max(1, cores // batches))
    try:
        with ThreadPoolExecutor(min(cores, batches)) as pool:
            yield pool
    finally:
        torch.set_num_threads(cores)


def _optimisers(network: Network, rate: float) -> list[Optimizer]:
    """One for each matrix, so that the cores can share them, and one for all the rest."""
    matrices = {name: values for name, values in network.learnt.items() if values.ndim == 2 and name != "head.1.weight"}
    others = [values for name, values in network.learnt.items() if name not in matrices]
    muons = [Muon([matrix], rate, network.precision) for matrix in matrices.values()]
    return [torch.optim.AdamW(others, rate, weight_decay=0), *muons]


def _learn(network: Network, lesson: Lesson) -> tuple[float, Sequence[Tensor]]:
    """The loss, and its gradient for each of the learnt weights."""
    mels, odds = (torch.from_numpy(each).to(network.device).float() for each in (lesson.mels, lesson.odds))
    loss = functional.cross_entropy(network(mels).flatten(0, 1), odds.flatten(0, 1))
    return loss.item(), torch.autograd.grad(loss, list(network.learnt.values()))


def _update(optimiser: Optimizer, rate: float) -> None:
    optimiser.param_groups[0]["lr"] = rate
    optimiser.step()
    optimiser.zero_grad()
