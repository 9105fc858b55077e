"""DeBERTa's disentangled attention, with the work that never changes done once.

The stock layer projects all 512 relative positions on every call, which for a short essay
costs more than the essay does, and then gathers from them. The results here are the same.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import build_relative_position


class DisentangledAttention(nn.Module):
    position_keys: Tensor  # (heads, distances, head width), distances falling
    position_queries: Tensor  # the same, distances rising

    def __init__(self, stock: Any, positions: Tensor) -> None:
        """`positions` embeds each distance from -longest to longest.

        They are projected before any adapter is merged, so an adapter changes only content.
        """
        super().__init__()
        self.query_proj = stock.query_proj
        self.key_proj = stock.key_proj
        self.value_proj = stock.value_proj
        self.heads = stock.num_attention_heads
        self.scale = (3 * stock.attention_head_size) ** -0.5
        keys, queries = (
            self._split(self.key_proj(positions)),
            self._split(self.query_proj(positions)),
        )
        self.register_buffer("position_keys", keys.flip(1).contiguous())
        self.register_buffer("position_queries", (queries * self.scale).contiguous())

    def forward(
        self, hidden: Tensor, mask: Tensor, *_: object, **__: object
    ) -> tuple[Tensor, None]:
        dtype, length = self.position_keys.dtype, hidden.shape[1]
        query = self._split(self.query_proj(hidden).to(dtype)) * self.scale
        key = self._split(self.key_proj(hidden).to(dtype))  # (batch, heads, tokens, head width)
        value = self._split(self.value_proj(hidden).to(dtype))
        middle = self.position_keys.shape[1] // 2
        near = slice(middle - length + 1, middle + length + 1)
        scores = query @ key.mT
        scores += _by_token(query @ self.position_keys[:, near].mT)
        scores += _by_token(key @ self.position_queries[:, near].mT).mT
        if len(hidden) > 1:  # a single window has no padding
            scores += (mask[:, :, :1] == 0) * -1e4
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2), None

    def _split(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:-1], self.heads, -1).transpose(-3, -2)


def _by_token(by_distance: Tensor) -> Tensor:
    """(..., n, 2n) to (..., n, n): out[i, j] = in[i, j - i + n - 1], as a view."""
    n = by_distance.shape[-2]
    skewed = by_distance.flatten(-2)[..., n - 1 : n - 1 + n * (2 * n - 1)]
    return skewed.view(*by_distance.shape[:-1], 2 * n - 1)[..., :n]


@torch.no_grad()
def streamline(model: Any, longest: int) -> None:
    """Swaps the attention of a DeBERTa-v3 encoder. Any other encoder is left as it is."""
    config = model.config
    if config.model_type != "deberta-v2" or not getattr(config, "share_att_key", False):
        return
    if not config.relative_attention or set(config.pos_att_type) != {"c2p", "p2c"}:
        return
    encoder = model.encoder
    table, span = encoder.get_rel_embedding(), encoder.layer[0].attention.self.pos_ebd_size
    tokens = torch.empty(longest + 1, 1)
    rising = build_relative_position(
        tokens, tokens, encoder.position_buckets, encoder.max_relative_positions
    )[0, :, 0]
    positions = table[(torch.cat([-rising[1:].flip(0), rising]) + span).clamp(0, 2 * span - 1)]
    for layer in encoder.layer:
        layer.attention.self = DisentangledAttention(layer.attention.self, positions)


def halve_attention(encoder: nn.Module) -> None:
    """Attend in bfloat16."""
    for layer in encoder.modules():
        if isinstance(layer, DisentangledAttention):
            layer.position_keys = layer.position_keys.bfloat16()
            layer.position_queries = layer.position_queries.bfloat16()
