"""The way in: requirements and essays to answers."""

from collections.abc import Sequence

from mlcore.findings import Answer
from mlcore.hub import ModelSettings
from mlcore.locating.adapter import ADAPTER_FILE, Adapter
from mlcore.locating.clauses import clauses
from mlcore.locating.network import Reader
from mlcore.locating.quantisation import place
from mlcore.locating.questions import is_echo, normalise
from mlcore.locating.reading import read
from mlcore.locating.response import respond
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.task import Requirement
from mlcore.text import Span, words


class Locator:
    def __init__(self, settings: ModelSettings, *, int8: bool = True) -> None:
        """Raises `ModelUnavailable` if the reader, the adapter or the device cannot be had."""
        device = settings.torch_device()
        adapter = Adapter.load(settings.weights_file(ADAPTER_FILE))
        self.reader = Reader(settings.reader)
        if adapter.fits(self.reader):
            adapter.merge_into(self.reader)
            self.verifier, state = adapter.verifier, f"adapter {adapter.version}"
        elif self.reader.knows_spans:
            self.verifier, state = RearVerifier(), "untuned: the adapter is for another model"
        else:  # its answers would be guesses, so every one is "check this"
            self.verifier = RearVerifier(sure_no=-1, sure_yes=2)
            state = "untuned, and only guessing: run tune-locator"
        self.name = f"{settings.reader} ({state})"
        place(self.reader, device, int8=int8)

    def locate(
        self, requirements: Sequence[Requirement], essays: Sequence[str]
    ) -> list[tuple[Answer, ...]]:
        """For each essay, an answer to each requirement. Every pair is read by itself."""
        return [
            tuple(respond(*self.read(each, essay), self.verifier) for each in requirements)
            for essay in essays
        ]

    def read(self, requirement: Requirement, essay: str) -> tuple[list[Reading], list[Span]]:
        """A reading of each window, and the clauses that the readings refer to."""
        question = requirement.question.strip() or normalise(requirement.text)
        if not words(question):
            return [], []
        kept = [
            clause
            for clause in clauses(essay)
            if not is_echo(essay[clause.start : clause.end], requirement.text, question)
        ]
        return read(self.reader, question, [essay[start:end] for start, end in kept]), kept
