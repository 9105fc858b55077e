"""Trains low-rank updates and both heads. A stopped run resumes to the very same weights."""

import hashlib
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mlcore.errors import CannotTrain
from mlcore.locating.attention import halve_attention
from mlcore.locating.network import Reader
from mlcore.locating.windows import NO_CLAUSE, Window
from mlcore.training.reader.corpus import Case
from mlcore.training.reader.mix import Lesson, lessons

logger = logging.getLogger(__name__)

RANK = 16
BATCH = 8
SAVE_EVERY = 50  # steps
_COOLING = 0.7  # each epoch's highest learning rate, as a share of the one before
_FROZEN_SHARE = 1 / 3  # of the layers, from the bottom: they need no backward pass


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    seed: int = 0


class Target(NamedTuple):
    window: Window
    first: int  # the answer's first and last clause in the window, or NO_CLAUSE
    last: int


class Step(NamedTuple):
    epoch: int
    progress: float  # through the epoch
    learning_rate: float
    batch: list[Target]


def train(
    reader: Reader,
    cases: Sequence[Case],
    recipe: Recipe,
    checkpoint: Path,
    start: dict[str, Tensor] | None = None,
) -> dict[str, Tensor]:
    """An adapter's tensors, tuned on from `start` if given. `reader` is of no use afterwards."""
    inputs = (reader.fingerprint, recipe.learning_rate, recipe.seed, not start, cases)
    run = hashlib.sha256(repr(inputs).encode()).digest()
    parameters = _add_adapter(reader, recipe.seed)
    reader.load_state_dict(start or {}, strict=False)
    optimiser = torch.optim.AdamW(parameters.values(), weight_decay=0.01)
    done = _resume(checkpoint, run, parameters, optimiser) if checkpoint.exists() else 0
    device = reader.span.weight.device.type
    halved = _bfloat16_is_fast(device)
    if halved and device == "cpu":
        reader.encoder.set_attn_implementation("eager")  # the fused kernel is slow in bfloat16
    if halved:
        for layer in reader.encoder.modules():
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                layer.bfloat16()  # once, instead of at each step
        halve_attention(reader.encoder)
    losses = []
    for number, step in islice(enumerate(_steps(reader, cases, recipe), 1), done, None):
        batch = step.batch
        optimiser.param_groups[0]["lr"] = step.learning_rate
        optimiser.zero_grad()
        for part in (batch[i : i + 4] for i in range(0, len(batch), 4)):  # these fit the cache
            with torch.autocast(device, torch.bfloat16, enabled=halved):
                loss = _loss(reader, part)
            (loss * len(part) / BATCH).backward()  # type: ignore[no-untyped-call]
            losses.append(loss.item())
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        if number % SAVE_EVERY == 0 or step.progress == 1:
            _save(checkpoint, run, parameters, optimiser)
            mean = sum(losses) / len(losses)
            logger.info("Epoch %d, %.0f%%: loss %.3f", step.epoch, 100 * step.progress, mean)
            losses.clear()
    return {name: parameter.detach().cpu().half() for name, parameter in parameters.items()}


def _steps(reader: Reader, cases: Sequence[Case], recipe: Recipe) -> Iterator[Step]:
    """Each epoch warms up and cools down by itself, so a run can be resumed with fewer or more."""
    random = Random(recipe.seed)
    for epoch in range(recipe.epochs):
        targets = [_target(reader, lesson, random) for lesson in lessons(cases, random)]
        random.shuffle(targets)
        # Fours of like length waste no padding; a batch of several fours still mixes sources.
        targets.sort(key=lambda target: len(target.window.tokens))
        spare = len(targets) % 4
        fours = [targets[i : i + 4] for i in range(spare, len(targets), 4)]
        random.shuffle(fours)
        targets = [target for four in fours for target in four] + targets[:spare]
        for at in range(0, len(targets), BATCH):
            progress = min(1, (at + BATCH) / len(targets))
            share = min(progress / 0.04, 1, 2 * (1 - at / len(targets))) * _COOLING**epoch
            yield Step(epoch + 1, progress, recipe.learning_rate * share, targets[at : at + BATCH])


def _target(reader: Reader, lesson: Lesson, random: Random) -> Target:
    windows = reader.windows(lesson.question, lesson.clauses)
    if not lesson.answer:
        return Target(random.choice(windows), NO_CLAUSE, NO_CLAUSE)
    window = max(windows, key=lambda w: sum(clause in lesson.answer for clause in w.clauses))
    seen = [clause for clause in window.clauses if clause in lesson.answer] or [NO_CLAUSE]
    return Target(window, seen[0], seen[-1])


def _loss(reader: Reader, targets: Sequence[Target]) -> Tensor:
    """Any token of the right clause is a right start or end.

    A SQuAD checkpoint points at a few words inside the sentence, and need not unlearn that.
    """
    logits = reader([target.window for target in targets])
    owners = reader.pad([target.window.clauses for target in targets])  # (batch, tokens)
    wanted = reader.pad([[target.first, target.last] for target in targets])  # (batch, 2)
    unanswered = wanted[:, 0] == NO_CLAUSE
    right = (owners[:, :, None] == wanted[:, None, :]) & ~unanswered[:, None, None]
    right[unanswered, 0] = True
    span: Tensor = -logits.span.masked_fill(~right, -1e4).logsumexp(1).mean()
    smoothed = unanswered.float() * 0.94 + 0.03  # some labels are wrong
    return span + nn.functional.binary_cross_entropy_with_logits(logits.front, smoothed)


def _add_adapter(reader: Reader, seed: int) -> dict[str, nn.Parameter]:
    depths = {
        name: int(depth[1]) if (depth := re.search(r"\.(\d+)\.", name)) else 0
        for name, module in reader.encoder.named_modules()
        if isinstance(module, nn.Linear)
    }
    lowest = int((max(depths.values()) + 1) * _FROZEN_SHARE)
    layers = [name for name, depth in depths.items() if depth >= lowest]
    torch.manual_seed(seed)
    # With alpha equal to the rank, an update is plainly B @ A.
    config = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=layers)
    inject_adapter_in_model(config, reader.encoder)
    reader.span.requires_grad_()
    reader.front.requires_grad_()
    return {name: p for name, p in reader.eval().named_parameters() if p.requires_grad}


def _bfloat16_is_fast(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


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
                "step": tensors[f"step/{name}"].clone(),
                "exp_avg": tensors[f"exp_avg/{name}"].to(parameter.device, copy=True),
                "exp_avg_sq": tensors[f"exp_avg_sq/{name}"].to(parameter.device, copy=True),
            }
    done = int(tensors["step/front.weight"])
    logger.info("Resuming after step %d", done)
    return done
