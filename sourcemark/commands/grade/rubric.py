"""The rubric that `grade` scores on, and the teacher's scores for its criteria."""

from collections.abc import Sequence
from pathlib import Path

from accounts.errors import Refused
from assignments.rubrics import importing
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.judging import CHOICES, choice_of
from documents.errors import Unreadable
from documents.tables.columns import Column, meaning
from documents.tables.table import read_tables
from sourcemark.commands.grade.inputs import read_bytes, read_scored, tell

Scored = list[tuple[str, float]]
_SHOWN_CHARACTERS = 100


def read_rubric(path: Path, answers: Sequence[str]) -> tuple[CriterionSpec, ...]:
    """Reads a rubric, and prints what was understood. `answers` are written as ID=CHOICE."""
    given = dict(answer.partition("=")[::2] for answer in answers)
    try:
        preview = importing.preview(importing.file_contents(path.name, read_bytes(path)), given)
    except (Refused, Unreadable) as error:
        raise Refused(f"{path}: {error}") from error
    for question in preview.reading.unanswered:
        choices = (
            f"{question.id}={value} for “{label}”" for value, label in question.choices.items()
        )
        raise Refused(f"{path}: {question.text} Add --rubric-answer {', or '.join(choices)}.")
    for c in preview.criteria:
        tell(f"{c.name}, {c.scale}, weight {c.weight:g}. {CHOICES[choice_of(c.basis, c.trait)]}.")
    for note in preview.reading.notes:
        tell(note)
    for text in preview.reading.left_out:
        tell(f"Left out of the rubric: {' '.join(text.split())[:_SHOWN_CHARACTERS]}")
    return preview.criteria


def read_scores(
    path: Path | None, rubric: Sequence[CriterionSpec], essay_column: str | None
) -> list[Scored]:
    """Reads each criterion's scored essays. With several, each takes the column of its name."""
    if path is None or len(rubric) == 1:
        return [read_scored(path, criterion.scale, essay_column) for criterion in rubric]
    try:
        table = read_tables(path.name, read_bytes(path))[0]
    except Unreadable as error:
        raise Refused(f"{path}: {error}") from error
    columns = {
        name.casefold(): cells for name, *cells in zip(table.header, *table.rows, strict=True)
    }
    essay_column = essay_column or next((h for h in table.header if meaning(h) is Column.ESSAY), "")
    essays = columns.get(essay_column.casefold())
    if essays is None or not any(criterion.name.casefold() in columns for criterion in rubric):
        raise Refused(f"{path} needs an essay column, and columns named after the criteria.")
    return [
        [
            (essay, _score(cell, criterion, f"{path}, row {number}"))
            for number, essay, cell in zip(
                table.numbers, essays, columns.get(criterion.name.casefold(), ()), strict=False
            )
            if essay and cell
        ]
        for criterion in rubric
    ]


def _score(cell: str, criterion: CriterionSpec, place: str) -> float:
    try:
        if criterion.scale.holds(score := float(cell.replace(",", "."))):
            return score
    except ValueError:
        pass
    raise Refused(f"{place}: “{cell}” is not on the scale {criterion.scale} of {criterion.name}.")
