"""The way in: requirements and essays to answers."""

from collections.abc import Sequence
from functools import cache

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

Pair = tuple[Requirement, str]  # and an essay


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
        answers = iter(self.answer([(each, essay) for essay in essays for each in requirements]))
        return [tuple(next(answers) for _ in requirements) for _ in essays]

    def answer(self, pairs: Sequence[Pair]) -> list[Answer]:
        return [respond(*found, self.verifier) for found in self.read(pairs)]

    def read(self, pairs: Sequence[Pair]) -> list[tuple[list[Reading], list[Span]]]:
        """For each pair, a reading of each window, and the clauses that the readings refer to."""
        asked, kept, clauses_of = [], [], cache(clauses)
        for requirement, essay in pairs:
            question = requirement.question.strip() or normalise(requirement.text)
            own = [
                clause
                for clause in (clauses_of(essay) if words(question) else [])
                if not is_echo(essay[clause.start : clause.end], requirement.text, question)
            ]
            asked.append((question, [essay[start:end] for start, end in own]))
            kept.append(own)
        return list(zip(read(self.reader, asked), kept, strict=True))
