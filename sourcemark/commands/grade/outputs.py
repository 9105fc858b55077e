"""The three formats that results are printed in."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.totals import worth
from documents.identity.matching import display_name
from documents.items import Essay, Failure
from grading.exports.cells import Cell, to_csv
from grading.feedback.annotations import Annotation
from grading.feedback.content import Feedback
from grading.feedback.kinds import KINDS
from mlcore.findings import Answer, Findings, Suggestion
from mlcore.task import RequirementKind, Task
from sourcemark.commands.grade.scores import described, whole


@dataclass(frozen=True)
class Graded:
    essay: Essay
    findings: Findings
    suggestions: Sequence[Suggestion | None]  # in the rubric's order
    feedback: Feedback


Results = Iterable[Graded | Failure]
Rubric = Sequence[CriterionSpec]


def write_jsonl(task: Task, rubric: Rubric, results: Results) -> None:
    for result in results:
        print(json.dumps(_record(task, rubric, result)))


def write_csv(task: Task, rubric: Rubric, results: Results) -> None:
    plain = ["id", "student", "score", "raw_score", "low", "high", "model"]
    requirements = [requirement.text for requirement in task.requirements]
    rows: list[list[Cell]] = [
        [*plain, *_names(rubric), "flags", "evidence", *requirements, "error", "warnings"]
    ]
    for result in results:
        if isinstance(result, Failure):
            rows.append([result.id, *[""] * (len(rows[0]) - 3), result.message, ""])
            continue
        record = _record(task, rubric, result)
        found: list[Cell] = [" ".join(record["flags"]), _sound(result.findings)]
        scores = [*map(record.get, plain), *_scores(rubric, result)]
        warnings = " ".join(result.essay.warnings)
        rows.append([*scores, *found, *map(_met, result.findings.answers), "", warnings])
    sys.stdout.write(to_csv(rows).decode("utf-8-sig"))


def write_table(task: Task, rubric: Rubric, results: Results) -> None:
    numbered = [f"R{n}" for n in range(1, len(task.requirements) + 1)]
    headers = ["Essay", "Student", "Score", "Likely", "Model", *_names(rubric)]
    headers += ["Evidence", *numbered, "Notes"]
    table = Table(*(Column(header, overflow="fold") for header in headers), box=None)
    for result in results:
        if isinstance(result, Failure):
            cells = [result.id, *[""] * (len(headers) - 2), result.message]
        else:
            found, s = result.findings, whole(rubric, result.suggestions)
            cells = [result.essay.id, display_name(result.essay.hint)]
            cells += [f"{s.score:g}", f"{s.low:g}–{s.high:g}", s.model] if s else ["", "", "none"]
            cells += ["" if score is None else f"{score:g}" for score in _scores(rubric, result)]
            cells += [str(_sound(found)), *map(_met, found.answers)]
            cells.append(" ".join([*(flag.reason for flag in found.flags), *result.essay.warnings]))
        table.add_row(*map(Text, cells))  # Text: brackets in a name are not markup
    console = Console(width=None if sys.stdout.isatty() else 200)
    console.print(table)
    for label, requirement in zip(numbered, task.requirements, strict=True):
        console.print(Text(f"{label}: {requirement.text}"))


WRITERS: dict[str, Callable[[Task, Rubric, Results], None]] = {
    "table": write_table,
    "csv": write_csv,
    "jsonl": write_jsonl,
}


def _sound(findings: Findings) -> int:
    return sum(not one.mismatch for one in findings.evidence)


def _met(answer: Answer) -> str:
    if answer.kind is RequirementKind.TEACHER:
        return "teacher"
    return "check" if answer.unsure else "yes" if answer.answered else "no"


def _names(rubric: Rubric) -> list[str]:
    """The names of the columns that a rubric of several criteria adds."""
    return ["Out of", *(criterion.name for criterion in rubric)] if len(rubric) > 1 else []


def _scores(rubric: Rubric, result: Graded) -> list[float | None]:
    scores = (one.score if one else None for one in result.suggestions)
    return [round(sum(worth(rubric)), 2), *scores] if len(rubric) > 1 else []


def _spans(answer: Answer) -> list[tuple[int, int]]:
    """Return where a requirement is answered, wholly or in part."""
    return sorted(answer.places) if answer.answered or answer.partly else []


def _printed(annotation: Annotation) -> dict[str, Any]:
    fields = KINDS[annotation.kind].printed(annotation)
    return {"start": annotation.start, "end": annotation.end, **fields}


def _record(task: Task, rubric: Rubric, result: Graded | Failure) -> dict[str, Any]:
    if isinstance(result, Failure):
        return {"id": result.id, "error": result.message}
    essay, found = result.essay, result.findings
    return {
        "id": essay.id,
        "student": display_name(essay.hint) or None,
        "text": found.text,
        "ocr": essay.ocr,
        "warnings": list(essay.warnings),
        **described(rubric, result.suggestions, result.feedback),
        "flags": [flag.code for flag in found.flags],
        "flag_reasons": [flag.reason for flag in found.flags],
        **{
            kind.printed_as: [_printed(one) for one in result.feedback.of(key)]
            for key, kind in KINDS.items()
            if kind.printed_as
        },
        "strength": result.feedback.strength and _printed(result.feedback.strength),
        "requirements": [
            {
                "requirement": requirement.text,
                "kind": answer.kind,
                "answered": answer.answered,
                "start": answer.start if answer.answered else None,
                "end": answer.end if answer.answered else None,
                "confidence": round(answer.confidence, 4),
                "check_this": answer.unsure or answer.kind is RequirementKind.TEACHER,
                "spans": [{"start": start, "end": end} for start, end in _spans(answer)],
                "note": answer.note,
            }
            for requirement, answer in zip(task.requirements, found.answers, strict=True)
        ],
        "attention": found.attention,
        "models": dict(found.models),
    }
