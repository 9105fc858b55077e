"""The way in: requirements and essays to answers."""

from collections.abc import Sequence
from typing import NamedTuple

from mlcore.findings import Answer
from mlcore.hub import ADAPTER_FILE, ModelSettings
from mlcore.locating.adapter import Adapter
from mlcore.locating.copying import own_clauses
from mlcore.locating.queries import question_of
from mlcore.locating.reading import Reader
from mlcore.locating.response import respond
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.task import Requirement, Task
from mlcore.text import Doc, Span, words


class Asked(NamedTuple):
    requirement: Requirement
    essay: Doc
    task: Task = Task("")


class Locator:
    def __init__(self, settings: ModelSettings, *, int8: bool = True) -> None:
        """Raises `ModelUnavailable` if the reader, the adapter or the device cannot be had."""
        device = settings.torch_device()
        adapter = Adapter.load(settings.weights_file(ADAPTER_FILE))
        checkpoint = Checkpoint(settings.reader)
        fits = adapter.fingerprint == checkpoint.fingerprint
        self.reader = Reader(checkpoint, adapter if fits else None, device, int8=int8)
        self.verifier = adapter.verifier if fits else RearVerifier()
        state = (
            f"adapter {adapter.version}" if fits else "untuned: the adapter is for another model"
        )
        self.name = f"{settings.reader} ({state})"

    def answer(self, asked: Sequence[Asked]) -> list[Answer]:
        """Answer each by itself, so that none depends on the others."""
        return [respond(*found, self.verifier) for found in self.read(asked)]

    def read(self, asked: Sequence[Asked]) -> list[tuple[list[Reading], list[Span]]]:
        """For each, a reading of each window, and the clauses that the readings refer to."""
        windows, kept = [], []
        for requirement, essay, task in asked:
            own = own_clauses(essay, requirement, task) if words(question_of(requirement)) else []
            clauses = [essay[clause] for clause in own]
            windows.append(self.reader.windows(requirement, task.instructions, clauses))
            kept.append(own)
        return list(zip(self.reader.read_all(windows), kept, strict=True))
