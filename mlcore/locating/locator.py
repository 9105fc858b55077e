"""The way in: requirements and essays to answers."""

from collections.abc import Sequence
from typing import NamedTuple

from mlcore.findings import Answer
from mlcore.hub import ADAPTER_FILE, ModelSettings
from mlcore.locating.adapter import Adapter
from mlcore.locating.copying import own_clauses
from mlcore.locating.passages import passages
from mlcore.locating.queries import question_of
from mlcore.locating.reading import Reader
from mlcore.locating.response import respond
from mlcore.locating.verification import Floats, Reading, RearVerifier
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.runtime.transformer import on_all_cores
from mlcore.task import Requirement, Task
from mlcore.text import Doc, Span, words


class Asked(NamedTuple):
    requirement: Requirement
    essay: Doc
    task: Task = Task("")
    likeness: Floats | None = None  # of each sentence to the requirement: see `passages`


class Locator:
    def __init__(
        self, settings: ModelSettings, adapter: Adapter | None = None, *, int8: bool = True
    ) -> None:
        """Raises `ModelUnavailable` if the reader, the adapter or the device cannot be had."""
        device = settings.torch_device()
        adapter = adapter or Adapter.load(settings.weights_file(ADAPTER_FILE))
        checkpoint = Checkpoint(settings.reader)
        fits = adapter.fingerprint == checkpoint.fingerprint
        self._reader = Reader(checkpoint, adapter if fits else None, device, int8=int8)
        self.verifier = adapter.verifier if fits else RearVerifier()
        state = (
            f"adapter {adapter.version}" if fits else "untuned: the adapter is for another model"
        )
        self.name = f"{settings.reader} ({state})"

    def answer(self, asked: Sequence[Asked]) -> list[Answer]:
        """Answer each by itself, so that none depends on the others."""
        return [respond(*found, self.verifier) for found in on_all_cores(self.read, asked)]

    def read(self, asked: Asked) -> tuple[list[Reading], list[Span]]:
        """The readings of an essay, and the clauses that they refer to."""
        requirement, essay, task, likeness = asked
        own = own_clauses(essay, requirement, task) if words(question_of(requirement)) else []
        if likeness is not None:
            likeness = likeness[[essay.sentences_in((0, one.end)).stop - 1 for one in own]]
        clauses = [essay[one] for one in own]
        return self.read_clauses(requirement, task.instructions, clauses, likeness), own

    def read_clauses(
        self,
        requirement: Requirement,
        instructions: str,
        clauses: Sequence[str],
        likeness: Floats | None = None,
    ) -> list[Reading]:
        """Read passage after passage, until one surely answers or none is left."""
        readings: list[Reading] = []
        chosen = passages(question_of(requirement), clauses, likeness)
        context = instructions if len(chosen) == 1 else ""  # a long essay shows its own subject
        for passage in chosen:
            readings += self._reader.read(requirement, context, clauses, passage)
            if any(self.verifier.confidence(one) >= self.verifier.sure_yes for one in readings):
                break
        return readings

    def forget(self) -> None:
        """Drop the readings that are kept for revised drafts."""
        self._reader.forget()
