"""The three formats that results are printed in."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from documents.identity.matching import display_name
from documents.items import Essay, Failure
from grading.exports.cells import Cell, to_csv
from grading.feedback.annotations import Annotation
from grading.feedback.content import Feedback
from grading.feedback.kinds import KINDS
from mlcore.findings import Answer, Findings, Suggestion
from mlcore.task import Task


@dataclass(frozen=True)
class Graded:
    essay: Essay
    findings: Findings
    suggestion: Suggestion | None
    feedback: Feedback


Results = Iterable[Graded | Failure]


def write_jsonl(task: Task, results: Results) -> None:
    for result in results:
        print(json.dumps(_record(task, result)))


def write_csv(task: Task, results: Results) -> None:
    plain = ["id", "student", "score", "raw_score", "low", "high", "model"]
    requirements = [requirement.text for requirement in task.requirements]
    rows: list[list[Cell]] = [[*plain, "flags", "evidence", *requirements, "error"]]
    for result in results:
        if isinstance(result, Failure):
            rows.append([result.id, *[""] * (len(rows[0]) - 2), result.message])
            continue
        record = _record(task, result)
        found: list[Cell] = [" ".join(record["flags"]), len(record["evidence"])]
        rows.append([*map(record.get, plain), *found, *map(_met, result.findings.answers), ""])
    sys.stdout.write(to_csv(rows).decode("utf-8-sig"))


def write_table(task: Task, results: Results) -> None:
    numbered = [f"R{n}" for n in range(1, len(task.requirements) + 1)]
    headers = ["Essay", "Student", "Score", "Likely", "Model", "Evidence", *numbered, "Notes"]
    table = Table(*(Column(header, overflow="fold") for header in headers), box=None)
    for result in results:
        if isinstance(result, Failure):
            cells = [result.id, *[""] * (len(headers) - 2), result.message]
        else:
            found, s = result.findings, result.suggestion
            cells = [result.essay.id, display_name(result.essay.hint)]
            cells += [f"{s.score:g}", f"{s.low:g}–{s.high:g}", s.model] if s else ["", "", "none"]
            cells += [str(len(found.evidence)), *map(_met, found.answers)]
            cells.append(" ".join(flag.reason for flag in found.flags))
        table.add_row(*map(Text, cells))  # Text: brackets in a name are not markup
    console = Console(width=None if sys.stdout.isatty() else 200)
    console.print(table)
    for label, requirement in zip(numbered, task.requirements, strict=True):
        console.print(Text(f"{label}: {requirement.text}"))


WRITERS: dict[str, Callable[[Task, Results], None]] = {
    "table": write_table,
    "csv": write_csv,
    "jsonl": write_jsonl,
}


def _met(answer: Answer) -> str:
    return "check" if answer.unsure else "yes" if answer.answered else "no"


def _number(value: float) -> float:
    return int(value) if float(value).is_integer() else value


def _printed(annotation: Annotation) -> dict[str, Any]:
    fields = KINDS[annotation.kind].printed(annotation)
    return {"start": annotation.start, "end": annotation.end, **fields}


def _record(task: Task, result: Graded | Failure) -> dict[str, Any]:
    if isinstance(result, Failure):
        return {"id": result.id, "error": result.message}
    essay, found, suggestion = result.essay, result.findings, result.suggestion
    return {
        "id": essay.id,
        "student": display_name(essay.hint) or None,
        "text": found.text,
        "ocr": essay.ocr,
        "score": suggestion and _number(suggestion.score),
        "raw_score": suggestion and round(suggestion.raw_score, 4),
        "low": suggestion and _number(suggestion.low),
        "high": suggestion and _number(suggestion.high),
        "model": suggestion and suggestion.model,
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
                "answered": answer.answered,
                "start": answer.start if answer.answered else None,
                "end": answer.end if answer.answered else None,
                "confidence": round(answer.confidence, 4),
                "check_this": answer.unsure,
            }
            for requirement, answer in zip(task.requirements, found.answers, strict=True)
        ],
        "attention": found.attention,
        "models": dict(found.models),
    }
