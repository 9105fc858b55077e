"""Suggests scores from stored findings, and trains a prompt's own scorer."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mlcore.errors import CannotTrain
from mlcore.findings import Example, Findings, Rung, Suggestion
from mlcore.metrics import qwk
from mlcore.runtime.models import Models
from mlcore.scoring import FEATURES_VERSION, MIN_EXAMPLES_WITHOUT_BASIS, MOST_EXAMPLES
from mlcore.scoring.adaptation import Correction
from mlcore.scoring.general import GeneralScorer, load_general
from mlcore.scoring.ladder import Ladder
from mlcore.scoring.profile import Profile
from mlcore.scoring.ranges import share_met
from mlcore.scoring.rungs import first_rung
from mlcore.scoring.step import Network
from mlcore.scoring.training import Training, check_scores, fine_tune, load_trained, split
from mlcore.task import Basis, Criterion, Scale, Task, Trait, Writing
from mlcore.writing import writing_of

# Fits are kept, or each batch of a class would make the same ones again. A fit grows as the square
# of its examples: this is 40 criteria of 800 scores, or 6 of the most that are used.
_BYTES_KEPT = 250_000_000
_FITS_KEPT = 160


class Scorer:
    def __init__(self, models: Models, measure: Callable[[Task, Findings], Findings]) -> None:
        """`measure` gives findings with their features measured afresh."""
        self._models, self._measure = models, measure
        self._fits: dict[tuple[Criterion, Task, frozenset[object]], Correction] = {}
        self._lock = threading.Lock()

    def suggest(
        self,
        task: Task,
        criterion: Criterion,
        findings: Sequence[Findings],
        examples: Sequence[Example] = (),
        trained: bytes | None = None,
    ) -> list[Suggestion | None]:
        """Return a score for each essay from the highest rung within reach, or None for no basis.

        Raises CannotTrain if an example's score is off the scale.
        """
        scale = criterion.scale
        if criterion.basis is Basis.REQUIREMENTS or not findings:
            return [share_met(one.decided, scale) for one in findings]
        check_scores(examples, scale)
        first = first_rung(criterion, task.has_article, has_requirements=True)
        if not trained and first is None and len(examples) < MIN_EXAMPLES_WITHOUT_BASIS:
            return [None] * len(findings)
        if not trained and not examples and first is Rung.REQUIREMENTS:
            # Waivers and verdicts can leave one essay of a class with no requirement to count.
            return [
                share_met(one.decided, scale)
                or self._ladder(task, criterion).general(self._profiles(task, [one]))[0]
                for one in findings
            ]

        ladder, essays = self._ladder(task, criterion), self._profiles(task, findings)
        scorer = load_trained(trained, _is_essay(task)) if trained else None
        if examples:
            return [*ladder.adapted(essays, self._correction(task, criterion, examples), scorer)]
        return [*(ladder.trained_alone(essays, scorer) if scorer else ladder.general(essays))]

    def score_first(
        self, task: Task, findings: Sequence[Findings], examples: Sequence[Example], count: int
    ) -> list[int]:
        """Return the essays whose scores would teach the most. Flagged ones teach little."""
        if not findings:
            return []
        plain = [index for index, one in enumerate(findings) if not one.flags]
        flagged = [index for index, one in enumerate(findings) if one.flags]
        known = self._profiles(task, [example.findings for example in examples])
        ladder = self._ladder(task, Criterion(Scale(0, 4)))  # the choice is the same on any scale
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
            self._models.get(Network).new_judge(),
            self._profiles(task, [example.findings for example in taught]),
            [scale.to_unit(example.score) for example in taught],
            _is_essay(task),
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
            Profile(one if one.features.version == FEATURES_VERSION else self._measure(task, one))
            for one in findings
        ]

    def _ladder(self, task: Task, criterion: Criterion) -> Ladder:
        trait = criterion.judged
        whole = trait in (Trait.OVERALL, Trait.TASK_COMPLETION)
        general = GeneralScorer(
            self._models.get(load_general),
            writing_of(task),
            Trait.OVERALL if whole or trait is None else trait,
            task.has_article,
        )
        from_met = first_rung(criterion, task.has_article, True) is Rung.REQUIREMENTS
        return Ladder(general, criterion.scale, counts_requirements=whole, from_met=from_met)

    def _correction(
        self, task: Task, criterion: Criterion, examples: Sequence[Example]
    ) -> Correction:
        examples = examples[-MOST_EXAMPLES:]
        known, scores = (
            self._profiles(task, [e.findings for e in examples]),
            [e.score for e in examples],
        )
        marks = [(one.identity, score) for one, score in zip(known, scores, strict=True)]
        key = (criterion, task, frozenset(Counter(marks).items()))
        if (correction := self._fits.get(key)) is None:
            correction = self._ladder(task, criterion).fit(known, scores)
            with self._lock:
                # A fit to only some of these scores has been overtaken.
                fits = {
                    k: v for k, v in self._fits.items() if k[:2] != key[:2] or not k[2] < key[2]
                }
                fits[key] = correction
                while len(fits) > _FITS_KEPT or _bytes_in(fits.values()) > _BYTES_KEPT:
                    del fits[next(iter(fits))]
                self._fits = fits
        return correction


def _bytes_in(fits: Iterable[Correction]) -> int:
    return sum({part: size for fit in fits for part, size in fit.memory().items()}.values())


def _is_essay(task: Task) -> bool:
    return writing_of(task) is Writing.ESSAY
