"""The reader of the paper's section 4.3, as it is trained: an encoder and two heads."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoModelForQuestionAnswering

from mlcore.locating.windows import NO_CLAUSE, Window, WindowCutter
from mlcore.runtime.checkpoint import Checkpoint, Integers
from mlcore.runtime.transformer import keep_positions
from mlcore.runtime.weights import Arrays

_RANK = 16


class Logits(NamedTuple):
    # Log-probabilities of start and end (equation 2), summed by slot: see `slots`.
    span: Tensor  # (batch, slots, 2)
    front: Tensor  # (batch,): logit_na - logit_ans, equation 3a


def slots(window: Window) -> Integers:
    """For each token, 0 if it is outside the essay, or its clause counted from 1 in this window."""
    inside = window.clauses != NO_CLAUSE
    return np.where(inside, window.clauses - window.clauses[inside][0] + 1, 0)


class Network(nn.Module):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.cutter = WindowCutter(checkpoint)
        self.uses_segments = checkpoint.uses_segments
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)  # a head that the checkpoint lacks is the same on each load
            model = checkpoint.load(AutoModelForQuestionAnswering, num_labels=2)
        self.encoder = model.base_model
        self.span = model.qa_outputs
        # The verifier starts from whatever the span head knows of "no answer".
        self.front = copy.deepcopy(self.span)
        with torch.no_grad():
            self.front.weight.zero_()[1] = self.span.weight.mean(0) / 2
            self.front.bias.zero_()
        self.eval()  # no dropout, so a stopped run resumes exactly

    def add_adapter(self, seed: int, start: Arrays | None = None) -> None:
        """Leaves only low-rank updates and the heads to train, going on from `start` if given."""
        layers = [n for n, module in self.encoder.named_modules() if isinstance(module, nn.Linear)]
        rank = _RANK
        if start:
            downs = {n: start.get(f"encoder.{n}.lora_A.default.weight") for n in layers}
            ranks = {name: len(down) for name, down in downs.items() if down is not None}
            layers, rank = list(ranks), max(ranks.values())
        keep_positions(self.encoder)
        torch.manual_seed(seed)
        # With alpha equal to the rank, an update is plainly B @ A.
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=layers)
        inject_adapter_in_model(config, self.encoder)
        self.load_state_dict({n: torch.tensor(t) for n, t in (start or {}).items()}, strict=False)
        self.eval()

    def tuned(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def tensors(self) -> Arrays:
        return {name: p.detach().cpu().half().numpy() for name, p in self.tuned().items()}

    def forward(self, batch: Sequence[Window]) -> Logits:
        present = self._padded([np.ones_like(window.tokens) for window in batch])
        inputs = {"input_ids": self._padded([w.tokens for w in batch]), "attention_mask": present}
        if self.uses_segments:
            inputs["token_type_ids"] = self._padded([window.segments for window in batch])
        owners = [slots(window) for window in batch]
        index = self._padded(owners)[..., None].expand(-1, -1, 2)
        device = present.device.type
        with torch.autocast(device, torch.bfloat16, enabled=_bfloat16_is_fast(device)):
            hidden = self.encoder(**inputs)[0].float()  # (batch, tokens, width)
        by_token = self.span(hidden).masked_fill(present[..., None] == 0, -1e4).softmax(1)
        by_slot = by_token.new_zeros(len(batch), max(int(one.max()) for one in owners) + 1, 2)
        answered, unanswered = self.front(hidden[:, 0]).unbind(-1)
        return Logits(
            (by_slot.scatter_add(1, index, by_token) + 1e-12).log(), unanswered - answered
        )

    def _padded(self, rows: Sequence[Integers]) -> Tensor:
        # A GPU's fast products need lengths that divide by eight.
        padded = np.zeros((len(rows), -(-max(map(len, rows)) // 8) * 8), np.int64)
        for row, values in zip(padded, rows, strict=True):
            row[: len(values)] = values
        return torch.from_numpy(padded).to(self.span.weight.device)


def _bfloat16_is_fast(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
