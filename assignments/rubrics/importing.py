"""A rubric from a file or a pasted table, for the teacher to check before anything is saved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from accounts.errors import Refused
from assignments.rubrics.criteria import CriterionSpec, checked_rubric
from assignments.rubrics.judging import with_proposal
from documents.errors import Unreadable
from documents.sandbox.isolation import read_rubric_with_time_limit
from documents.tables.rubrics.contents import cleaned, typed_contents
from documents.tables.rubrics.parts import Contents, Rubric
from documents.tables.rubrics.understanding import understand
from mlcore.task import Basis
from mlcore.traits import propose_trait


@dataclass(frozen=True)
class Preview:
    criteria: tuple[CriterionSpec, ...]
    reading: Rubric  # with its questions, what was assumed and what was left out


def file_contents(name: str, data: bytes) -> Contents:
    with _refusing():
        return read_rubric_with_time_limit(name, data)


def pasted_contents(text: str) -> Contents:
    with _refusing():
        return typed_contents(text)


def preview(contents: Contents, answers: Mapping[str, str]) -> Preview:
    """`answers` are to the questions of an earlier preview, by id."""
    with _refusing():
        reading = understand(cleaned(contents), answers, lambda name: bool(propose_trait(name)))
    # A rubric's only criterion is the overall score, unless its wording says otherwise.
    otherwise = Basis.CONTENT if len(reading.criteria) == 1 else Basis.OTHER
    criteria = (with_proposal(CriterionSpec(**vars(c)), otherwise) for c in reading.criteria)
    return Preview(checked_rubric(tuple(criteria)), reading)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Refused(str(error)) from error
