"""Fits the classifier of requirements: `python -m mlcore.training.requirements.fitting`.

Each word also brings its vector from a pretrained model, so that a word which no example has
counts as its neighbours do. The vectors are then folded into one weight a word and a label,
and the classifier needs no pretrained model.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from mlcore.hub import SHIPPED_WEIGHTS, fetch_model
from mlcore.requirements.classifier import ASPECTS, LABELS, WEIGHTS_FILE, features, key_of
from mlcore.runtime.weights import Arrays
from mlcore.training.requirements.examples import (
    Labelled,
    framed,
    letter_examples,
    written_examples,
)

_PRETRAINED = "cross-encoder/nli-deberta-v3-xsmall"
_COMMON_WORDS = 9000
_VECTOR_LENGTHS = {"word": 3.0, "opening": 2.1}  # by group of features


def fit(examples: Sequence[Labelled]) -> Arrays:
    folder = fetch_model(_PRETRAINED)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with safe_open(folder / "model.safetensors", "np") as file:
        table = file.get_tensor("deberta.embeddings.word_embeddings.weight")
    common = {f"{group}:{word}": 0 for group in _VECTOR_LENGTHS for word in _common(tokenizer)}
    vectoriser = DictVectorizer(dtype=np.float32)
    seen = vectoriser.fit_transform([common, *(features(one.text) for one in examples)])[1:]
    names = vectoriser.feature_names_
    vectors = _vectors(names, tokenizer, table - table.mean(0))
    inputs = sparse.hstack([seen, seen @ vectors], format="csr")
    importance = np.array([one.weight for one in examples])

    model = LogisticRegression(C=10, max_iter=300)
    model.fit(inputs, [LABELS.index(one.kind) for one in examples], importance)
    slopes, biases = [model.coef_], [model.intercept_]
    for kind, aspects in ASPECTS.items():
        rows = [row for row, one in enumerate(examples) if one.kind is kind]
        for aspect in aspects:
            model = LogisticRegression(C=10, max_iter=300, class_weight="balanced")
            model.fit(inputs[rows], [aspect in examples[r].aspects for r in rows], importance[rows])
            slopes.append(model.coef_)
            biases.append(model.intercept_)

    slope = np.vstack(slopes).T
    weights = slope[: len(names)] + vectors @ slope[len(names) :]
    keys = np.array([key_of(name) for name in names], np.uint32)
    order = keys.argsort()
    bias = np.concatenate(biases)
    return {"keys": keys[order], "weights": weights[order].astype(np.float16), "bias": bias}


def _common(tokenizer: Tokenizer) -> list[str]:
    """Return the commonest whole words: the vocabulary is numbered by frequency."""
    pieces = map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))
    words = [piece[1:] for piece in pieces if piece and piece.startswith("▁")]
    return [word for word in words if word.isalpha() and word.islower()][:_COMMON_WORDS]


def _vectors(
    names: Sequence[str], tokenizer: Tokenizer, table: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Return a row for each feature, with its word's vector in the columns of its group."""
    groups = list(_VECTOR_LENGTHS)
    vectors = np.zeros((len(names), len(groups), table.shape[1]), np.float32)
    for row, name in enumerate(names):
        group, _, word = name.partition(":")
        if group in groups:
            total = table[tokenizer.encode(word, add_special_tokens=False).ids].sum(0)
            vectors[row, groups.index(group)] = _VECTOR_LENGTHS[group] * normalize([total])[0]
    return vectors.reshape(len(names), -1)


if __name__ == "__main__":
    written = written_examples()
    save_file(fit([*written, *framed(written), *letter_examples()]), SHIPPED_WEIGHTS / WEIGHTS_FILE)
