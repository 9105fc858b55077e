import pytest
import torch
from torch import nn

from benchmarks.paper.network import (
    SENTENCE_WORDS,
    Batch,
    CoAttentionNetwork,
    NetworkConfig,
    SelfAttentionNetwork,
    SentenceReader,
    cut,
)

CONFIG = NetworkConfig(embedding=6, filters=8, hidden=5)
ARTICLE = Batch.of([[[1, 2, 3], [4, 5]]])
ESSAYS = [[[3]], [[1, 2, 3, 4, 5, 6], [7], [8, 9]], [[2] * 50, [4, 4]]]


def built(architecture):
    torch.manual_seed(0)
    network = architecture(nn.Embedding(10, CONFIG.embedding), CONFIG).eval()
    for parameter in network.parameters():
        nn.init.normal_(parameter, std=0.5)  # biases too: with zeros, padding could go unseen
    return network


@pytest.mark.parametrize("architecture", [CoAttentionNetwork, SelfAttentionNetwork])
def test_an_essay_scores_the_same_alone_and_in_a_batch(architecture):
    network = built(architecture)
    together = network(Batch.of(ESSAYS), ARTICLE)
    for index, essay in enumerate(ESSAYS):
        alone = network(Batch.of([essay]), ARTICLE)
        torch.testing.assert_close(alone.score[0], together.score[index])
        torch.testing.assert_close(alone.attention[0], together.attention[index, : len(essay)])


def test_the_score_depends_on_the_article_and_on_every_layer():
    network = built(CoAttentionNetwork)
    scores = network(Batch.of(ESSAYS), ARTICLE).score
    assert not torch.allclose(scores, network(Batch.of(ESSAYS), Batch.of([[[9]]])).score)
    scores.sum().backward()
    assert all(parameter.grad is not None for parameter in network.parameters())


def test_the_packed_reader_equals_one_that_pads_each_sentence():
    reader = built(CoAttentionNetwork).essay_reader
    assert isinstance(reader, SentenceReader)
    sentences = [torch.randn(length, CONFIG.embedding) for length in (7, 1, 3)]
    pooled = []
    for words in sentences:
        local = reader.convolution(nn.functional.pad(words.T, (2, 2))).T.tanh()
        blanks = reader.convolution.bias.tanh().expand(SENTENCE_WORDS - len(words), -1)
        window = torch.cat([local, blanks])
        pooled.append(reader.weigh(reader.attend(window).tanh())[:, 0].softmax(0) @ window)

    packed = reader(torch.cat(sentences), Batch.of([[[0] * len(words) for words in sentences]]))
    torch.testing.assert_close(packed[0], reader.lstm(torch.stack(pooled))[0])


def test_a_long_sentence_loses_no_words():
    assert [len(part) for part in cut([[1] * 120, [], [2]])] == [50, 50, 20, 1]
