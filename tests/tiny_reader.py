"""A tiny ELECTRA with random weights: the real loading path, with no download."""

import json
import string
from pathlib import Path
from random import Random

from mlcore.locating.squad import build_squad

QUESTION, SEVENS = "Why?", "7 7 7."


def build_tiny_reader(folder, *, seed=0, answer_head=True) -> Path:
    import torch
    from transformers import BertTokenizer, ElectraConfig, ElectraForQuestionAnswering, ElectraModel

    letters = string.ascii_lowercase + string.digits
    common = ["the", "my", "to", "and", "is", "it", "what", "why", "how", "do"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation]
    tokens = dict.fromkeys([*tokens, *common, *(f"##{letter}" for letter in letters)])
    config = ElectraConfig(
        vocab_size=len(tokens),
        embedding_size=16,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        model = (ElectraForQuestionAnswering if answer_head else ElectraModel)(config)
    model.save_pretrained(folder)
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    return Path(folder)


def write_sevens(path) -> Path:
    """A SQuAD file of a toy task that a tiny reader can learn: find the sevens."""
    random, records = Random(0), []
    for n in range(120):
        sentences = [" ".join(random.sample("bcdefgh", 3)) + "." for _ in range(3)]
        if n % 2:
            sentences[random.randrange(3)] = SEVENS
        essay = "\n".join(sentences)
        span = (essay.index(SEVENS), essay.index(SEVENS) + len(SEVENS)) if n % 2 else None
        records.append((str(n), essay, QUESTION, span))
    path.write_text(json.dumps(build_squad(records)))
    return path
