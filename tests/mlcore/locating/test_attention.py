import copy

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from mlcore.locating.attention import DisentangledAttention, streamline


@pytest.mark.parametrize("length", [2, 9, 40])
def test_streamlined_attention_equals_the_stock_layer(length):
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        initializer_range=0.5,
        relative_attention=True,
        position_buckets=16,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
    )
    stock = DebertaV2Model(config).eval()
    ours = copy.deepcopy(stock)
    streamline(ours, longest=40)
    assert isinstance(ours.encoder.layer[0].attention.self, DisentangledAttention)
    tokens = torch.randint(1, 50, (2, length))
    present = torch.arange(length) < torch.tensor([[length], [length // 2]])
    found, wanted = (model(tokens, present.long())[0][present] for model in (ours, stock))
    assert torch.allclose(found, wanted, atol=1e-4)
