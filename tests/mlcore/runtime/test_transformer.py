"""Our graph against transformers' own model, on a small DeBERTa-v3 with random weights."""

import hashlib

import numpy as np
import pytest
import torch
from peft import LoraConfig, inject_adapter_in_model
from transformers import AutoModel, DebertaV2Config, DebertaV2ForSequenceClassification

from mlcore.hub import ModelSettings
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.entailment import Entailment
from mlcore.runtime.graph import Graph
from mlcore.runtime.networks import on_one_core
from mlcore.runtime.transformer import Transformer, keep_positions


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.15,
        relative_attention=True,
        share_att_key=True,
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        position_buckets=16,
        max_position_embeddings=40,
    )
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("deberta")
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    return Checkpoint(str(folder))


@pytest.fixture(scope="module")
def tuned(checkpoint):
    """transformers' model with PEFT's layers in it, and the updates that it holds."""
    model = checkpoint.load(AutoModel)
    layers = [name for name, one in model.named_modules() if isinstance(one, torch.nn.Linear)]
    keep_positions(model)
    config = LoraConfig(r=4, lora_alpha=4, target_modules=layers)
    inject_adapter_in_model(config, model)
    updates = {}
    for name, parameter in model.requires_grad_(False).named_parameters():
        if ".pos_" not in name and ("lora" in name or "bias" in name or "LayerNorm" in name):
            updates[name] = parameter.add_(0.1 * torch.randn_like(parameter)).numpy()
    return model.eval(), updates


@pytest.mark.parametrize("length", [1, 9, 70])  # the last is beyond the farthest bucket
def test_states_are_those_of_transformers_with_peft(checkpoint, tuned, length):
    model, updates = tuned
    ids = torch.randint(1, 50, (length,))
    wanted = model(ids[None])[0][0].numpy()
    assert checkpoint.is_deberta_v3
    for options, tolerance in (({"int8": False}, 1e-4), ({"device": "cpu:0"}, 1e-4), ({}, 0.1)):
        transformer = Transformer(checkpoint, updates, **options)  # "cpu:0" takes a GPU's path
        error = np.linalg.norm(transformer.states(ids) - wanted) / np.linalg.norm(wanted)
        assert error < tolerance
        assert np.array_equal(transformer.embeddings(ids), model.get_input_embeddings()(ids))


def test_models_with_the_same_tokenizer_share_it():
    settings = ModelSettings()
    assert Checkpoint(settings.reader).tokenizer is Checkpoint(settings.encoder).tokenizer


def test_a_calling_program_keeps_its_threads():
    with on_one_core():
        torch.set_num_threads(3)
        with on_one_core():
            assert torch.get_num_threads() == 1
        assert torch.get_num_threads() == 3


def test_the_fingerprint_is_the_one_in_stored_adapters(checkpoint):
    parameters = sorted(checkpoint.load(AutoModel).named_parameters())
    starts = b"".join(values.detach().flatten()[:64].numpy().tobytes() for _, values in parameters)
    assert checkpoint.fingerprint == hashlib.sha256(starts).hexdigest()[:16]


def test_eight_bits_keep_a_quiet_token_sharp_beside_a_loud_one():
    random, graph = np.random.default_rng(0), Graph(int8=True)
    weight, rows = (random.normal(size=(n, 64)).astype(np.float32) for n in (32, 2))
    rows[1] *= 1000
    output = graph.linear(graph.input("rows", np.float32), weight, np.ones(32, np.float32))
    [found] = graph.session(output).run(None, {"rows": rows})
    assert np.allclose(found[0], weight @ rows[0] + 1, atol=0.4)


def test_the_entailment_head_tells_three_claims_apart():
    claims = ["Nobody was fined.", "Some drivers had to pay a fine.", "Paris has a good metro."]
    pairs = [("Almost 4,000 drivers were fined.", claim) for claim in claims]
    assert [np.argmax(one) for one in Entailment(ModelSettings()).judge(pairs)] == [0, 1, 2]
