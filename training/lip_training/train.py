"""The training loop. Each step's lessons follow from its number, so a run that is resumed goes on as it would have."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from lip_training.lessons import Course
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
    learnt, steps, rate = network.learnt, schedule.steps, schedule.rate
    matrices = {name: values for name, values in learnt.items() if values.ndim == 2 and name != "head.1.weight"}
    optimisers = [
        Muon(matrices.values(), rate, network.precision),
        torch.optim.AdamW([learnt[name] for name in learnt if name not in matrices], rate, weight_decay=0),
    ]
    out.parent.mkdir(parents=True, exist_ok=True)
    checkpoint, done, losses = out.with_suffix(".checkpoint"), 0, []
    if checkpoint.exists():
        done, saved, states = torch.load(checkpoint, map_location="cpu")
        for name, values in learnt.items():
            values.data.copy_(saved[name])
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
        say(f"resuming after step {done}")
    for step in range(done + 1, steps + 1):
        for number in range((step - 1) * schedule.batches, step * schedule.batches):
            lesson = course(number)
            mels, odds = (torch.from_numpy(each).to(network.device).float() for each in (lesson.mels, lesson.odds))
            loss = functional.cross_entropy(network(mels).flatten(0, 1), odds.flatten(0, 1))
            torch.autograd.backward(loss)
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.rate_at(step)
            optimiser.step()
            optimiser.zero_grad()
        if step % _SAVE_EVERY == 0 or step == steps:
            torch.save((step, learnt, [each.state_dict() for each in optimisers]), out.with_suffix(".part"))
            out.with_suffix(".part").replace(checkpoint)
            write_weights(out, network.shipped())
            say(f"step {step} of {steps}: loss {np.mean(losses):.3f}, {time.process_time() / 60:.1f} core-minutes")
            losses = []
