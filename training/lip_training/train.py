"""The training loop. Each step's examples follow from its number, so a run that is resumed goes on as it would have."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from lip_training.augment import Examples
from lip_training.muon import Muon
from lip_training.network import Network
from xeno_pipeline.takes.speech.weights import write_weights

_LENGTHS = (64, 96, 128, 160, 192, 240, 320, 384, 480)  # frames in an example; each divides FRAMES
FRAMES = 1920
_WARM_UP, _COOLING = 60, 0.6  # steps, and the last share of them
_SAVE_EVERY = 100  # steps


def train(
    network: Network,
    examples: Examples,
    out: Path,
    *,
    steps: int,
    batches: int,
    rate: float,
    say: Callable[[str], None],
) -> None:
    """A step learns from `batches` times 19.2 s of sound. The weights go to `out`, and a checkpoint beside it."""
    learnt = network.learnt
    matrices = {name: values for name, values in learnt.items() if values.ndim == 2 and name != "head.1.weight"}
    optimisers = [
        Muon(matrices.values(), rate, network.precision),
        torch.optim.AdamW([learnt[name] for name in learnt if name not in matrices], rate, weight_decay=0),
    ]
    checkpoint, done, losses = out.with_suffix(".checkpoint"), 0, []
    if checkpoint.exists():
        done, saved, states = torch.load(checkpoint)
        for name, values in learnt.items():
            values.data.copy_(saved[name])
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
        say(f"resuming after step {done}")
    for step in range(done + 1, steps + 1):
        chance = np.random.default_rng(step)
        for frames in chance.choice(_LENGTHS, batches, replace=False).tolist():
            mels, odds = map(torch.from_numpy, examples.batch(chance, FRAMES // frames, frames))
            loss = functional.cross_entropy(network(mels).flatten(0, 1), odds.flatten(0, 1))
            torch.autograd.backward(loss)
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / _WARM_UP, 1, (steps + 1 - step) / (_COOLING * steps))
            optimiser.step()
            optimiser.zero_grad()
        if step % _SAVE_EVERY == 0 or step == steps:
            torch.save((step, learnt, [each.state_dict() for each in optimisers]), out.with_suffix(".part"))
            out.with_suffix(".part").replace(checkpoint)
            write_weights(out, network.shipped())
            say(f"step {step} of {steps}: loss {np.mean(losses):.3f}, {time.process_time() / 60:.1f} core-minutes")
            losses = []
