"""The pipeline's step that records what the scorers need of each essay."""

from collections.abc import Sequence

import numpy as np
import torch

from mlcore.analysis import Analysis
from mlcore.flags.padding import Role
from mlcore.flags.topic import Topic
from mlcore.hub import ModelSettings
from mlcore.runtime.models import Models
from mlcore.runtime.networks import load_network, part_of
from mlcore.runtime.weights import read_weights
from mlcore.scoring.marks import sentence_marks
from mlcore.scoring.network import Attender, EssayBatch, Judge, TaskBatch
from mlcore.scoring.profile import AWARE_STEPS, NetworkOutput, SentenceRows, features_of
from mlcore.task import Writing
from mlcore.text.encoded import SENTENCE_WIDTH, WIDTH, Vectors, unit
from mlcore.text.index import TaskIndex
from mlcore.writing import writing_of

WEIGHTS_FILE = "network.safetensors"
_MOST_LEFT_OUT = 40  # runs of the judge an essay; a longer one is left out a stretch at a time


def measure_features(essays: Sequence[Analysis], models: Models) -> None:
    network, topic = models.get(Network), models.get(Topic)
    task = _task_batch(essays[0].index)
    is_essay = writing_of(essays[0].task) is Writing.ESSAY
    for essay in essays:
        roles = essay.once(topic.sort).roles
        counted = np.array([role is Role.COUNTED for role in roles], bool)
        attention = np.zeros(len(counted))
        output = NetworkOutput.of_nothing()
        if counted.any():
            output, attention[counted] = network.read(essay, counted, task, is_essay)
        essay.record(
            {"scorer": network.name},
            features=features_of(
                essay.comparison, counted, SentenceRows.of(essay.encoded, counted), output
            ),
            attention=tuple(attention.round(4).tolist()),
        )


class Network:
    """The shipped co-attention network."""

    def __init__(self, settings: ModelSettings) -> None:
        self.arrays, self.name = read_weights(settings.weights_file(WEIGHTS_FILE), [])
        self._attender = load_network(Attender(), part_of(self.arrays, "attender"), WEIGHTS_FILE)
        self._judge = self.new_judge()

    def new_judge(self) -> Judge:
        return load_network(Judge(), part_of(self.arrays, "judge"), WEIGHTS_FILE)

    @torch.inference_mode()
    def read(
        self, essay: Analysis, counted: np.ndarray, task: TaskBatch, is_essay: bool
    ) -> tuple[NetworkOutput, Vectors]:
        """Return the output for the counted sentences, and the attention paid to each."""
        encoded, marks = essay.encoded, sentence_marks(essay.comparison)
        parts = (encoded.sentences, encoded.meaning, marks, encoded.elements, counted)
        attended = self._attender(
            EssayBatch(*(torch.from_numpy(part[counted])[None] for part in parts)), task
        )
        aware = np.rint(AWARE_STEPS * attended.aware[0].numpy()).astype(np.int8)
        lengths = np.array([len(sentence.words) for sentence in essay.comparison.sentences])
        meaning = unit(np.sqrt(lengths[counted], dtype=np.float32) @ encoded.meaning[counted])
        relevance = float(attended.relevance.sigmoid())
        output = self.judge(aware, meaning, relevance, is_essay)
        return output, attended.attention[0].numpy()

    @torch.inference_mode()
    def judge(
        self,
        aware: np.ndarray,
        meaning: Vectors,
        relevance: float,
        is_essay: bool,
    ) -> NetworkOutput:
        """Judge the essay whole, and again without each sentence to find what that one adds."""
        sentences = torch.from_numpy(aware) / AWARE_STEPS
        count = len(sentences)
        stretch = torch.arange(count) * min(count, _MOST_LEFT_OUT) // count
        without = [sentences[stretch != one] for one in torch.unique(stretch)] if count > 1 else []
        summaries = self._judge.summarise_each([sentences, *without], is_essay)
        shares = self._judge.output(summaries).sigmoid()
        effects = shares[0] - shares[1 + stretch if without else stretch]
        return NetworkOutput(
            content=shares[0].numpy(),
            relevance=relevance,
            summary=summaries[0].numpy(),
            meaning=meaning,
            aware=aware,
            effects=effects.numpy(),
        )


def _task_batch(index: TaskIndex) -> TaskBatch:
    """An empty prompt is one blank sentence, since attention needs something to rest on."""
    prompt, *articles = index.encoded
    asked = max(1, len(prompt.meaning))

    def joined(name: str, width: int) -> torch.Tensor:
        own = getattr(prompt, name) if len(prompt.meaning) else np.zeros((1, width), np.float32)
        return torch.from_numpy(np.vstack([own, *(getattr(one, name) for one in articles)]))[None]

    sentences, meaning = joined("sentences", SENTENCE_WIDTH), joined("meaning", WIDTH)
    in_prompt = torch.arange(sentences.shape[1])[None] < asked
    return TaskBatch(sentences, meaning, in_prompt, ~in_prompt)
