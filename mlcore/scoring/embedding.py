"""The product's word embedding layer, which keeps no vocabulary of its own.

It projects the encoder's frozen table, so trained weights hold no student's words, and it is told
which word pieces occur in the article and in the prompt, which carries over to a new article.
"""

from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor, nn

from mlcore.errors import ModelUnavailable
from mlcore.runtime.weights import Arrays
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.fitting import Prediction, run
from mlcore.scoring.network import Batch, CoAttentionNetwork, Document, NetworkConfig, cut
from mlcore.task import Task
from mlcore.text import Doc, sentences
from mlcore.text.index import article_sentences, prompt_text

CONFIG = NetworkConfig(embedding=48, filters=64, hidden=64, dropout=0.3)
_MARKS = 4  # in neither, the article, the prompt, both
_PREFIX = "network."


class MarkedEmbedding(nn.Module):
    def __init__(self, table: Tensor, width: int) -> None:
        super().__init__()
        self.table = table  # a plain attribute: neither trained nor saved
        self.projection = nn.Linear(table.shape[1], width, bias=False)
        self.marks = nn.Embedding(_MARKS, width)
        nn.init.normal_(self.projection.weight, std=0.3)
        nn.init.normal_(self.marks.weight, std=0.3)

    def forward(self, words: Tensor) -> Tensor:
        distinct, places = torch.unique(words, return_inverse=True)
        rows = self.projection(self.table[distinct // _MARKS]) + self.marks(distinct % _MARKS)
        return torch.index_select(rows, 0, places)


def new_network(encoder: Encoder) -> CoAttentionNetwork:
    return CoAttentionNetwork(MarkedEmbedding(encoder.table, CONFIG.embedding), CONFIG)


class Marker:
    """Turns sentences into the network's input for one task."""

    def __init__(self, task: Task, encoder: Encoder) -> None:
        self._encoder = encoder
        prompt = prompt_text(task)
        asked = [prompt[start:end] for start, end in sentences(prompt)]
        article = [task.quote(passage) for passage in article_sentences([*map(Doc, task.articles)])]
        self._in_article = {piece for row in encoder.pieces(article) for piece in row}
        self._in_prompt = {piece for row in encoder.pieces(asked) for piece in row}
        self.article = Batch.of([self.document(article or asked)])

    def document(self, texts: Sequence[str]) -> Document:
        return _whole(self._parts(texts))

    def run(self, network: nn.Module, essays: Sequence[Sequence[str]]) -> list[Prediction]:
        """With one attention weight a sentence, though the network reads a long one in parts."""
        parted = [self._parts(texts) for texts in essays]
        predictions = run(network, [_whole(essay) for essay in parted], self.article)
        merged = []
        for (score, attention), essay in zip(predictions, parted, strict=True):
            weights = iter(attention)
            merged.append(Prediction(score, [sum(islice(weights, len(parts))) for parts in essay]))
        return merged

    def _parts(self, texts: Sequence[str]) -> list[Document]:
        marked = [
            [_MARKS * p + (p in self._in_article) + 2 * (p in self._in_prompt) for p in row]
            for row in self._encoder.pieces(texts)
        ]
        return [cut([row]) for row in marked]


def _whole(parted: list[Document]) -> Document:
    return [part for parts in parted for part in parts] or cut([])


def network_arrays(network: CoAttentionNetwork) -> Arrays:
    return {_PREFIX + name: value.half().numpy() for name, value in network.state_dict().items()}


def load_network(arrays: Arrays, encoder: Encoder) -> CoAttentionNetwork:
    network = new_network(encoder)
    state = {
        name.removeprefix(_PREFIX): torch.tensor(value)
        for name, value in arrays.items()
        if name.startswith(_PREFIX)
    }
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        raise ModelUnavailable(
            "The scorer's weights are for another version or encoder."
        ) from error
    return network.eval()
