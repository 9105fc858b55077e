"""The reader of section 4.3: an encoder, span prediction and the external front verifier."""

import copy
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils import logging as transformers_logging

from mlcore.errors import ModelUnavailable
from mlcore.hub import fetch_model
from mlcore.locating.attention import streamline
from mlcore.locating.windows import LONGEST_WINDOW, NO_CLAUSE, Window, windows


class Logits(NamedTuple):
    span: Tensor  # (batch, tokens, 2): log-probabilities of start and end, equation 2
    front: Tensor  # (batch,): logit_na - logit_ans, equation 3a


class Reader(nn.Module):
    def __init__(self, name: str) -> None:
        """`name` is a Hugging Face encoder or a folder that holds one."""
        super().__init__()
        folder = fetch_model(name)
        transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        transformers_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            config = AutoConfig.from_pretrained(folder)
            # An entailment model expects the premise, here the essay, before the claim about it.
            self.essay_first = "entailment" in map(str.lower, config.id2label.values())
            config.num_labels = 2  # start and end
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(0)  # a head that the checkpoint lacks is the same on each load
                model, report = AutoModelForQuestionAnswering.from_pretrained(
                    folder, config=config, dtype=torch.float32, output_loading_info=True
                )
            self.tokenizer = AutoTokenizer.from_pretrained(folder)
            self.encoder = model.base_model
            self.span = model.qa_outputs
        except Exception as error:  # damaged files raise errors that share no base
            reason = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"The model {name} could not be loaded as a reader: {reason}"
            ) from error
        self.knows_spans = not any("qa_outputs" in key for key in report["missing_keys"])
        self.uses_segments = getattr(model.config, "type_vocab_size", 0) > 1
        # RoBERTa's first two positions are reserved.
        positions = getattr(model.config, "max_position_embeddings", 512) - 2
        self.window_length = min(LONGEST_WINDOW, positions)
        self.fingerprint = _fingerprint(self.encoder)
        streamline(self.encoder, self.window_length)
        # The verifier starts from whatever the span head knows of "no answer".
        self.front = copy.deepcopy(self.span)
        with torch.no_grad():
            self.front.weight.zero_()[1] = self.span.weight.mean(0) / 2
            self.front.bias.zero_()
        self.requires_grad_(False).eval()

    def windows(self, question: str, clauses: Sequence[str]) -> list[Window]:
        return windows(self.tokenizer, question, clauses, self.window_length, self.essay_first)

    def forward(self, batch: Sequence[Window]) -> Logits:
        tokens = self.pad([window.tokens for window in batch], self.tokenizer.pad_token_id or 0)
        present = self.pad([[1] * len(window.tokens) for window in batch], 0)
        inputs = {"input_ids": tokens, "attention_mask": present}
        if self.uses_segments:
            inputs["token_type_ids"] = self.pad([window.segments for window in batch], 0)
        hidden = self.encoder(**inputs)[0].float()  # (batch, tokens, width)
        with torch.autocast(hidden.device.type, enabled=False):
            span = self.span(hidden).masked_fill(present[..., None] == 0, -1e4)
            answered, unanswered = self.front(hidden[:, 0]).unbind(-1)
        return Logits(span.log_softmax(1), unanswered - answered)

    def pad(self, rows: Sequence[list[int]], value: int = NO_CLAUSE) -> Tensor:
        padded = pad_sequence([torch.tensor(row) for row in rows], True, value)
        return padded.to(self.span.weight.device)


def _fingerprint(encoder: nn.Module) -> str:
    """Tells backbones apart by their weights, whatever their names or folders."""
    digest = hashlib.sha256()
    for _, parameter in sorted(encoder.named_parameters()):
        digest.update(parameter.detach().flatten()[:64].numpy().tobytes())
    return digest.hexdigest()[:16]
