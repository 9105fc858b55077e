"""The training loop. A stopped run resumes to the very same weights."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mlcore.errors import CannotTrain
from mlcore.training.reader.network import Network
from mlcore.training.reader.targets import Target

logger = logging.getLogger(__name__)

SAVE_EVERY = 50  # steps
_WARM_UP = 0.04  # of the run
_SORTED_TOGETHER = 16  # batches


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    seed: int = 0
    batch: int = 8


def train(
    reader: Network, epochs: Sequence[Sequence[Target]], recipe: Recipe, resume: Path | None = None
) -> None:
    """Trains the reader's unfrozen parameters, saving its progress in `resume` if given."""
    random, parameters = Random(recipe.seed), reader.tuned()
    steps = [batch for targets in epochs for batch in _batches(targets, recipe.batch, random)]
    optimiser = torch.optim.AdamW(parameters.values(), weight_decay=0.01, fused=True)
    run = _identity(parameters, steps, recipe) if resume else b""
    done = _resume(resume, run, parameters, optimiser) if resume and resume.exists() else 0
    losses = []
    for number, batch in enumerate(steps[done:], done + 1):
        progress = (number - 0.5) / len(steps)
        rate = recipe.learning_rate * min(progress / _WARM_UP, 1, 1.5 * (1 - progress))
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        loss = _loss(reader, batch)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        losses.append(loss.detach())
        if number % SAVE_EVERY == 0 or number == len(steps):
            if resume:
                _save(resume, run, parameters, optimiser)
            logger.info("%.0f%%: loss %.3f", 100 * progress, torch.stack(losses).mean())
            losses.clear()


def _batches(targets: Sequence[Target], size: int, random: Random) -> list[list[Target]]:
    """Shuffled batches, each of like lengths so that little is padding."""
    shuffled, batches = random.sample(targets, len(targets)), []
    for first in range(0, len(shuffled), size * _SORTED_TOGETHER):
        part = shuffled[first : first + size * _SORTED_TOGETHER]
        part.sort(key=lambda target: len(target.window.tokens))
        batches += [part[at : at + size] for at in range(0, len(part), size)]
    return random.sample(batches, len(batches))


def _loss(reader: Network, targets: Sequence[Target]) -> Tensor:
    """Cross-entropy by clause, so any token of the right clause is a right start or end."""
    wanted = np.zeros((len(targets), max(len(target.span) for target in targets), 2), np.float32)
    for row, target in zip(wanted, targets, strict=True):
        row[: len(target.span)] = target.span
    device = reader.span.weight.device
    spans = torch.from_numpy(wanted).to(device)
    unanswered = torch.tensor([target.unanswered for target in targets], device=device)
    logits = reader([target.window for target in targets])
    span: Tensor = -(spans * logits.span).sum(1).mean()
    return span + nn.functional.binary_cross_entropy_with_logits(logits.front, unanswered)


def _identity(
    parameters: dict[str, nn.Parameter], steps: list[list[Target]], recipe: Recipe
) -> bytes:
    """A hash of where a run starts and of all that it learns from."""
    digest = hashlib.sha256(repr(recipe).encode())
    for parameter in parameters.values():
        digest.update(parameter.detach().cpu().numpy().tobytes())
    for target in (target for batch in steps for target in batch):
        digest.update(target.window.tokens.tobytes() + target.span.tobytes())
    return digest.digest()


def _save(
    path: Path, run: bytes, parameters: dict[str, nn.Parameter], optimiser: torch.optim.Optimizer
) -> None:
    tensors = {"run": torch.tensor(list(run))}
    for name, parameter in parameters.items():
        tensors[name] = parameter.detach()
        tensors |= {f"{key}/{name}": value for key, value in optimiser.state[parameter].items()}
    save_file(tensors, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _resume(
    path: Path, run: bytes, parameters: dict[str, nn.Parameter], optimiser: torch.optim.Optimizer
) -> int:
    """How many steps the checkpoint has taken."""
    tensors = load_file(path)
    if bytes(tensors["run"].tolist()) != run:
        raise CannotTrain(
            f"{path} is from a run with other data or settings. Delete it, or use another --out."
        )
    for name, parameter in parameters.items():
        parameter.data.copy_(tensors[name])
        if f"step/{name}" in tensors:
            optimiser.state[parameter] = {
                "step": tensors[f"step/{name}"].to(parameter.device, copy=True),
                "exp_avg": tensors[f"exp_avg/{name}"].to(parameter.device, copy=True),
                "exp_avg_sq": tensors[f"exp_avg_sq/{name}"].to(parameter.device, copy=True),
            }
    done = int(tensors["step/front.weight"])
    logger.info("Resuming after step %d", done)
    return done
