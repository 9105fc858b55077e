"""Suggests scores from stored findings, and trains a prompt's own scorer."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from mlcore.errors import CannotTrain
from mlcore.findings import Example, Findings, Suggestion
from mlcore.metrics import qwk
from mlcore.runtime.models import Models
from mlcore.runtime.weights import unpack
from mlcore.scoring import FEATURES_VERSION, FITS_KEPT, MIN_EXAMPLES_WITHOUT_BASIS, MOST_EXAMPLES
from mlcore.scoring.adaptation import Adapter
from mlcore.scoring.embedding import load_network
from mlcore.scoring.encoder import Encoder
from mlcore.scoring.general import GeneralScorer
from mlcore.scoring.ladder import Ladder, TrainedScorer, share_met
from mlcore.scoring.profile import Profile
from mlcore.scoring.step import checked_encoder, task_marker
from mlcore.scoring.training import Training, check_scores, fine_tune, split
from mlcore.task import Basis, Criterion, Scale, Task


class Scorer:
    def __init__(self, models: Models, measure: Callable[[Task, Findings], Findings]) -> None:
        """`measure` gives findings with their features measured afresh."""
        self._models, self._measure = models, measure
        self._fits: deque[tuple[object, Adapter]] = deque(maxlen=FITS_KEPT)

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
            return [share_met(one.decided, scale) for one in findings]
        check_scores(examples, scale)
        if not trained:
            if criterion.basis is Basis.OTHER and len(examples) < MIN_EXAMPLES_WITHOUT_BASIS:
                return [None] * len(findings)
            if not examples and not task.has_article:
                return [share_met(one.decided, scale) for one in findings]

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
            load_network(self._models.get(GeneralScorer).arrays, checked_encoder(self._models)),
            task_marker(task, self._models.get(Encoder)),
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

    def _profiles(self, task: Task, findings: Sequence[Findings]) -> list[Profile]:
        """Features stored in another format are measured again."""
        return [
            Profile.of(
                one if one.features.version == FEATURES_VERSION else self._measure(task, one)
            )
            for one in findings
        ]

    def _ladder(self, task: Task, scale: Scale) -> Ladder:
        return Ladder(self._models.get(GeneralScorer), scale, has_article=task.has_article)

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
        network = load_network(
            unpack(weights, [], "The trained scorer"), checked_encoder(self._models)
        )
        marker = task_marker(task, self._models.get(Encoder))
        return lambda essays: np.array(
            [found.score for found in marker.run(network, [essay.sentences for essay in essays])]
        )
