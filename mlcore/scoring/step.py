"""The pipeline's step that measures what the scorers need of each essay."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mlcore.analysis import Analysis
from mlcore.errors import ModelUnavailable
from mlcore.flags.padding import roles
from mlcore.runtime.models import Models
from mlcore.scoring.embedding import Marker, load_network
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.general import GeneralScorer
from mlcore.scoring.network import CoAttentionNetwork
from mlcore.scoring.profile import counted_sentences, features_of
from mlcore.text.index import TASKS_KEPT

task_marker = lru_cache(TASKS_KEPT)(Marker)


def measure_features(essays: Sequence[Analysis], models: Models) -> None:
    general, encoder = models.get(GeneralScorer), checked_encoder(models)
    counted = [counted_sentences(roles(essay.comparison)) for essay in essays]
    texts = [
        [essay.comparison.sentences[index].text for index in own]
        for essay, own in zip(essays, counted, strict=True)
    ]
    network = _network(general, encoder)
    predictions = task_marker(essays[0].task, encoder).run(network, texts)
    for essay, own, prediction in zip(essays, counted, predictions, strict=True):
        weights = dict(zip(own, prediction.attention, strict=True))
        essay.record(
            {"scorer": general.name},
            features=features_of(essay.comparison, own, prediction.score),
            attention=tuple(round(weights.get(i, 0.0), 4) for i in range(len(essay.doc.sentences))),
        )


@lru_cache(1)
def _network(general: GeneralScorer, encoder: Encoder) -> CoAttentionNetwork:
    return load_network(general.arrays, encoder)


def checked_encoder(models: Models) -> Encoder:
    """Return the encoder, if it is the one that the general scorer was trained with."""
    encoder = models.get(Encoder)
    if not np.allclose(
        encoder.fingerprint, models.get(GeneralScorer).arrays["encoder"], atol=0.005
    ):
        raise ModelUnavailable(
            f"The scorer's weights were not trained with the encoder {encoder.name}. "
            "Use the default encoder, or build weights for this one."
        )
    return encoder
