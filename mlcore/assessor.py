"""The one way in to the models, for the worker and the command line alike."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from mlcore.cores import one_task_a_core
from mlcore.errors import CannotTrain, ModelUnavailable
from mlcore.evidence import aligner, points
from mlcore.evidence.reading import Reading, read
from mlcore.evidence.source import Source
from mlcore.findings import Example, Findings, Suggestion
from mlcore.flags import word_order
from mlcore.flags.checks import flags
from mlcore.flags.padding import Role, roles
from mlcore.hub import ModelSettings
from mlcore.metrics import qwk
from mlcore.scoring import (
    FEATURES_VERSION,
    FITS_KEPT,
    MIN_EXAMPLES_WITHOUT_BASIS,
    MOST_EXAMPLES,
    general,
)
from mlcore.scoring.adaptation import Adapter
from mlcore.scoring.embedding import Marker, load_network
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.fitting import Prediction
from mlcore.scoring.ladder import Ladder, TrainedScorer, share_met
from mlcore.scoring.network import CoAttentionNetwork
from mlcore.scoring.profile import Profile, counted_sentences, features_of
from mlcore.scoring.stored import unpack
from mlcore.scoring.training import Training, check_scores, fine_tune, split
from mlcore.task import Basis, Criterion, Passage, Requirement, Scale, Task
from mlcore.text import words

if TYPE_CHECKING:
    from mlcore.locating.locator import Locator

_TASKS_KEPT = 16


class Assessor:
    """Loads each model when it is first needed, and raises ModelUnavailable if it cannot."""

    def __init__(self, settings: ModelSettings, encoder: Encoder | None = None) -> None:
        """Assessors with different weights may share one `encoder`."""
        self.settings = settings
        if encoder:
            self._encoder = encoder
        self._source = lru_cache(_TASKS_KEPT)(lambda task: Source(task, self._encoder))
        self._marker = lru_cache(_TASKS_KEPT)(lambda task: Marker(task, self._encoder))
        self._fits: deque[tuple[object, Adapter]] = deque(maxlen=FITS_KEPT)

    def warm_up(self) -> None:
        """Fetch, load and run every model now, so that the first essay does not wait for them."""
        text = "The bees left the hive."
        self.assess(Task("What happened?", (text,), (Requirement("Say who left."),)), [text])

    def assess(self, task: Task, essays: Sequence[str]) -> list[Findings]:
        """What is found in each essay, which never depends on the others."""
        if not task.requirements or not essays:
            return self._read(task, essays)
        # Loaded first: two threads cannot load pretrained models at once.
        _, locator = self._checked_encoder, self._locator
        with one_task_a_core() as cores:
            found = cores.submit(self._read, task, essays)
            located = locator.locate(task.requirements, essays)
            return [
                replace(one, answers=answers, models={**one.models, "locator": locator.name})
                for one, answers in zip(found.result(), located, strict=True)
            ]

    def suggest(
        self,
        task: Task,
        criterion: Criterion,
        findings: Sequence[Findings],
        examples: Sequence[Example] = (),
        trained: bytes | None = None,
    ) -> list[Suggestion | None]:
        """A score for each essay from the highest rung within reach, or None for no basis yet.

        Raises CannotTrain if an example's score is off the scale.
        """
        scale = criterion.scale
        if criterion.basis is Basis.REQUIREMENTS or not findings:
            return [share_met(one.answers, scale) for one in findings]
        check_scores(examples, scale)
        if not trained:
            if criterion.basis is Basis.OTHER and len(examples) < MIN_EXAMPLES_WITHOUT_BASIS:
                return [None] * len(findings)
            if not examples and not _has_article(task):
                return [share_met(one.answers, scale) for one in findings]

        ladder, essays = self._ladder(task, scale), self._profiles(task, findings)
        scorer = self._trained(task, trained) if trained else None
        if examples:
            return [*ladder.adapted(essays, self._adapter(task, scale, examples), scorer)]
        return [*(ladder.trained_alone(essays, scorer) if scorer else ladder.general(essays))]

    def score_first(
        self, task: Task, findings: Sequence[Findings], examples: Sequence[Example], count: int
    ) -> list[int]:
        """The essays whose scores would teach the most, best first. Flagged ones teach little."""
        if not findings:
            return []
        plain = [index for index, one in enumerate(findings) if not one.flags]
        flagged = [index for index, one in enumerate(findings) if one.flags]
        known = self._profiles(task, [example.findings for example in examples])
        ladder = self._ladder(task, Scale(0, 4))  # the choice is the same on any scale
        chosen = ladder.score_first(self._profiles(task, findings), known, plain, count)
        return [*chosen, *flagged][: max(count, 0)]

    def train(
        self,
        task: Task,
        criterion: Criterion,
        examples: Sequence[Example],
        present: bytes | None = None,
        progress: Callable[[float], None] = lambda share: None,
    ) -> Training:
        """Train the prompt's own network, and compare it with the present scorer."""
        scale = criterion.scale
        if criterion.basis is Basis.REQUIREMENTS:
            raise CannotTrain(
                "This criterion is the share of requirements met: it needs no scorer."
            )
        taught, held_out = split(examples, scale)
        weights = fine_tune(
            load_network(self._general.arrays, self._checked_encoder),
            self._marker(task),
            self._profiles(task, [example.findings for example in taught]),
            [scale.to_unit(example.score) for example in taught],
            lambda share: progress(0.9 * share),
        )

        def agreement(scorer: bytes | None) -> float:
            found = self.suggest(task, criterion, [e.findings for e in held_out], taught, scorer)
            return qwk([e.score for e in held_out], [s.score for s in found if s], scale) or 0.0

        new, old = agreement(weights), agreement(present)
        progress(1.0)
        return Training(weights, new, old, len(held_out), better=new > old)

    def main_points(self, task: Task) -> list[Passage]:
        return points.main_points(self._source(task)) if _has_article(task) else []

    def _read(self, task: Task, essays: Sequence[str]) -> list[Findings]:
        if not essays:
            return []
        readings = read(list(essays), self._source(task), self._checked_encoder)
        parts = [roles(reading) for reading in readings]
        texts = [
            [reading.sentences[index].text for index in counted_sentences(own)]
            for reading, own in zip(readings, parts, strict=True)
        ]
        predictions = self._marker(task).run(self._network, texts)
        return [self._findings(*facts) for facts in zip(readings, parts, predictions, strict=True)]

    def _findings(self, reading: Reading, parts: list[Role], prediction: Prediction) -> Findings:
        counted = counted_sentences(parts)
        attention = dict(zip(counted, prediction.attention, strict=True))
        return Findings(
            text=reading.text,
            evidence=self._aligner.align(reading),
            flags=flags(reading, parts, self._word_order),
            features=features_of(reading, counted, prediction.score),
            attention=tuple(round(attention.get(i, 0.0), 4) for i in range(len(parts))),
            models={
                "encoder": self._encoder.name,
                "scorer": self._general.name,
                "evidence": self._aligner.name,
                "flags": self._word_order.name,
            },
        )

    def _profiles(self, task: Task, findings: Sequence[Findings]) -> list[Profile]:
        """Findings stored by another version are read again."""
        return [
            Profile.of(
                one
                if one.features.version == FEATURES_VERSION
                else replace(one, features=self._read(task, [one.text])[0].features)
            )
            for one in findings
        ]

    def _ladder(self, task: Task, scale: Scale) -> Ladder:
        return Ladder(self._general, scale, has_article=_has_article(task))

    def _adapter(self, task: Task, scale: Scale, examples: Sequence[Example]) -> Adapter:
        examples = list(examples[-MOST_EXAMPLES:])
        wanted = (task, scale, examples)  # compared, since findings cannot be hashed
        for inputs, adapter in tuple(self._fits):
            if inputs == wanted:
                return adapter
        known = self._profiles(task, [example.findings for example in examples])
        adapter = self._ladder(task, scale).fit(known, [example.score for example in examples])
        self._fits.append((wanted, adapter))
        return adapter

    def _trained(self, task: Task, weights: bytes) -> TrainedScorer:
        network = load_network(unpack(weights, [], "The trained scorer"), self._checked_encoder)
        marker = self._marker(task)
        return lambda essays: np.array(
            [found.score for found in marker.run(network, [essay.sentences for essay in essays])]
        )

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.settings)

    @cached_property
    def _checked_encoder(self) -> Encoder:
        if not np.allclose(self._encoder.fingerprint, self._general.arrays["encoder"], atol=0.005):
            raise ModelUnavailable(
                f"The scorer's weights were not trained with the encoder {self._encoder.name}. "
                "Use the default encoder, or build weights for this one."
            )
        return self._encoder

    @cached_property
    def _general(self) -> general.GeneralScorer:
        return general.GeneralScorer(self.settings.weights_file(general.WEIGHTS_FILE))

    @cached_property
    def _network(self) -> CoAttentionNetwork:
        return load_network(self._general.arrays, self._checked_encoder)

    @cached_property
    def _aligner(self) -> aligner.Aligner:
        return aligner.Aligner(self.settings.weights_file(aligner.WEIGHTS_FILE))

    @cached_property
    def _word_order(self) -> word_order.WordOrder:
        return word_order.WordOrder(self.settings.weights_file(word_order.WEIGHTS_FILE))

    @cached_property
    def _locator(self) -> "Locator":
        from mlcore.locating.locator import Locator

        return Locator(self.settings)


def _has_article(task: Task) -> bool:
    return any(words(article) for article in task.articles)
