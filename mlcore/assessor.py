"""The one way in to the models, for the worker and the command line alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlcore.encoding.articles import Lookup, article_lookup, packed
from mlcore.encoding.encoder import Encoder, index_of
from mlcore.evidence.points import main_points
from mlcore.findings import Example, Findings, Suggestion
from mlcore.hub import ModelSettings
from mlcore.pipeline.running import Pipeline
from mlcore.requirements.kinds import with_kinds
from mlcore.runtime.entailment import Entailment
from mlcore.runtime.models import Models
from mlcore.runtime.networks import on_one_core
from mlcore.scoring.scorer import Scorer
from mlcore.scoring.training import Training
from mlcore.task import Criterion, Passage, Requirement, Task
from mlcore.text import Doc


class Assessor:
    """Loads each model when it is first needed, and raises ModelUnavailable if it cannot."""

    def __init__(self, settings: ModelSettings, *, stored_article: Lookup | None = None) -> None:
        """`stored_article` gives back what `read_article` made under this `encoding_version`."""
        self.settings = settings
        self.models = Models(settings)
        if stored_article:
            self.models.put(article_lookup, stored_article)
        self._pipeline = Pipeline(self.models)
        self._scorer = Scorer(self.models, self._measure)

    def warm_up(self) -> None:
        """Fetch, load and run every model now, so that the first essay does not wait for them."""
        text = "The bees left the hive."
        task = Task("What happened?", (text,), (Requirement("Say who left."),))
        # Its slips load the tables of spelling and of inflections.
        self.assess(task, [f"{text} They have went away becuase it feel cold."])
        self.models.get(Entailment)

    def assess(self, task: Task, essays: Sequence[str]) -> list[Findings]:
        """Return what is found in each essay, which never depends on the others."""
        return self.update(task, [Findings(essay) for essay in essays])

    @on_one_core()
    def update(self, task: Task, findings: Sequence[Findings]) -> list[Findings]:
        """Bring findings made for this same task up to date, running only the changed steps."""
        return self._pipeline.run(with_kinds(task), findings)

    @on_one_core()
    def suggest(
        self,
        task: Task,
        criterion: Criterion,
        findings: Sequence[Findings],
        examples: Sequence[Example] = (),
        trained: bytes | None = None,
    ) -> list[Suggestion | None]:
        """Return a score for each essay, or None where there is no basis for one yet.

        Raises CannotTrain if an example's score is off the scale.
        """
        return self._scorer.suggest(with_kinds(task), criterion, findings, examples, trained)

    @on_one_core()
    def score_first(
        self, task: Task, findings: Sequence[Findings], examples: Sequence[Example], count: int
    ) -> list[int]:
        """Return the essays whose scores would teach the most, best first."""
        return self._scorer.score_first(with_kinds(task), findings, examples, count)

    @on_one_core()
    def train(
        self,
        task: Task,
        criterion: Criterion,
        examples: Sequence[Example],
        present: bytes | None = None,
        progress: Callable[[float], None] = lambda share: None,
    ) -> Training:
        """Train the prompt's own scorer, and compare it with the present one."""
        return self._scorer.train(with_kinds(task), criterion, examples, present, progress)

    @on_one_core()
    def main_points(self, task: Task) -> list[Passage]:
        if not task.has_article:
            return []
        return main_points(index_of(with_kinds(task), self.models))

    @property
    def encoding_version(self) -> str:
        """Changes with the encoder's model, weights or code."""
        return self._pipeline.versions["encoding"]

    @on_one_core()
    def read_article(self, text: str) -> bytes:
        """Return what the encoder makes of an article, for the caller to store."""
        [encoded] = self.models.get(Encoder).encode_docs([Doc(text)])
        return packed(encoded)

    def _measure(self, task: Task, findings: Findings) -> Findings:
        """Measure the features again, keeping any answers that a teacher's verdicts replaced."""
        [fresh] = self._pipeline.run(task, [Findings(findings.text)], only=["features"])
        return replace(findings, features=fresh.features)
