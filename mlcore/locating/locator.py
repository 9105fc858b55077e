"""The way in: requirements and essays to answers."""

from collections.abc import Sequence

from mlcore.findings import Answer
from mlcore.hub import ModelSettings
from mlcore.locating.clauses import clauses
from mlcore.locating.network import Reader
from mlcore.locating.quantisation import int8_is_fast, quantise
from mlcore.locating.questions import normalise
from mlcore.locating.reading import read
from mlcore.locating.response import UNANSWERED, respond
from mlcore.locating.verification import RearVerifier
from mlcore.task import Requirement
from mlcore.text import Span, words


class Locator:
    def __init__(self, settings: ModelSettings) -> None:
        device = settings.torch_device()
        self.reader = Reader(settings.reader)
        self.verifier = RearVerifier()
        self.name = f"{settings.reader} (untuned)"
        if device == "cpu" and int8_is_fast():
            quantise(self.reader.encoder)
        self.reader.to(device)

    def locate(
        self, requirements: Sequence[Requirement], essays: Sequence[str]
    ) -> list[tuple[Answer, ...]]:
        """For each essay, an answer to each requirement. Every pair is read by itself."""
        return [
            tuple(self._answer(requirement, essay, pieces) for requirement in requirements)
            for essay, pieces in zip(essays, map(clauses, essays), strict=True)
        ]

    def _answer(self, requirement: Requirement, essay: str, pieces: list[Span]) -> Answer:
        question = requirement.question.strip() or normalise(requirement.text)
        if not words(question):
            return UNANSWERED
        readings = read(self.reader, question, [essay[start:end] for start, end in pieces])
        return respond(readings, pieces, self.verifier)
