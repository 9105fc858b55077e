"""Word vectors to start the paper's embedding layer from."""

from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from mlcore.hub import fetch_model

Vectors = dict[str, list[float]]


def from_glove(path: Path, wanted: Sequence[str]) -> Vectors:
    """A word and its numbers on each line. A word2vec-style line of counts may come first."""
    known, vectors = set(wanted), {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                word, _, rest = line.partition(" ")
                # A few GloVe entries have spaces in them, such as "at name@domain.com".
                if word in known and len(numbers := rest.split()) > 1 and _is_number(numbers[0]):
                    vectors[word] = [float(number) for number in numbers]
    except (OSError, ValueError) as error:
        raise SystemExit(f"{path} could not be read as GloVe vectors: {error}") from error
    if len({len(vector) for vector in vectors.values()}) != 1:
        raise SystemExit(f"{path} has no vectors for these words, or vectors of several lengths.")
    return vectors


def _is_number(text: str) -> bool:
    return text.lstrip("-+").replace(".", "", 1)[:1].isdigit()


def from_encoder(name: str, wanted: Sequence[str], width: int) -> Vectors:
    """The mean of each word's pieces, on its principal components and at GloVe's size."""
    folder = fetch_model(name)
    rows = AutoTokenizer.from_pretrained(folder)(list(wanted), add_special_tokens=False).input_ids
    pieces = {word: row for word, row in zip(wanted, rows, strict=True) if row}
    weight = AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach().float()
    weight = torch.nn.functional.normalize(weight - weight.mean(0), dim=1)
    table = torch.stack([weight[row].mean(0) for row in pieces.values()])
    table -= table.mean(0)
    reduced = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    return dict(zip(pieces, (0.7 * reduced / reduced.std()).tolist(), strict=True))
