"""`sourcemark grade`: scores essays and prints the results, with no server and nothing stored."""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from assignments.rubrics.criteria import CriterionSpec
from documents.items import Essay, Failure
from grading.feedback.advice.wording import Voice
from grading.feedback.composing import Composer
from grading.feedback.content import Edits
from grading.feedback.kinds import Audience
from grading.feedback.language import Showing
from mlcore.errors import CannotTrain
from mlcore.findings import Example
from mlcore.hub import ModelSettings
from mlcore.scoring import MIN_TRAINING_EXAMPLES
from mlcore.task import Criterion, Scale, Task, Writing
from sourcemark.commands.grade.inputs import read_essays, read_task, tell
from sourcemark.commands.grade.outputs import WRITERS, Graded
from sourcemark.commands.grade.rubric import Scored, read_rubric, read_scores
from sourcemark.commands.grade.scores import as_scored
from sourcemark.processes.loading import hidden_from_gc

if TYPE_CHECKING:
    from mlcore.assessor import Assessor

BATCH = 8


def main(arguments: list[str], assessor: "Assessor | None" = None) -> int:
    """Runs the command. `assessor` is for a caller whose models are loaded already."""
    options = _parser().parse_args(arguments)
    task = read_task(options.prompt, options.article, options.requirements)
    task = replace(task, writing=options.writing)
    if options.rubric:
        rubric = read_rubric(options.rubric, options.rubric_answer)
    else:
        scale = options.scale
        rubric = (CriterionSpec("Overall", scale.minimum, scale.maximum, scale.step),)
    scored = read_scores(options.scored, rubric, options.essay_column)
    items = list(read_essays(options.inputs, options.essay_column))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # whatever the console's code page
    results = _grade(assessor or _new_assessor(), task, rubric, scored, items, options.level)
    WRITERS[options.format](task, rubric, results)
    return int(not items or any(isinstance(item, Failure) for item in items))


def _parser() -> argparse.ArgumentParser:
    def scale(text: str) -> Scale:
        try:
            return Scale.parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    parser = argparse.ArgumentParser(prog="sourcemark grade", description=__doc__)
    add = parser.add_argument
    add("--article", type=Path, action="append", default=[], metavar="FILE", help="may be repeated")
    add("--prompt", type=Path, required=True, metavar="FILE", help="the instructions")
    add("--requirements", type=Path, metavar="FILE", help="one task requirement a line")
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("--scale", type=scale, help="such as 0-4, or 1-5:0.5 for half points")
    either("--rubric", type=Path, metavar="FILE", help="Word, Excel, CSV, PDF or text")
    add("--rubric-answer", action="append", default=[], metavar="ID=CHOICE", help="if it asks")
    add("--writing", type=Writing, choices=list(Writing), help="if the prompt leaves it unclear")
    add("--level", type=Voice, choices=list(Voice), default=Voice.STANDARD, help="of the wording")
    add("--scored", type=Path, metavar="CSV", help="a table of essays with the teacher's score")
    add("--essay-column", metavar="HEADER", help="for a table where that is unclear")
    add("--format", choices=list(WRITERS), default="table")
    add("inputs", type=Path, nargs="+", metavar="INPUT", help="documents, tables, zips or folders")
    return parser


def _new_assessor() -> "Assessor":
    with hidden_from_gc():  # slow, so not before the arguments have been checked
        from mlcore.assessor import Assessor

    return Assessor(ModelSettings.from_environment())


def _grade(
    assessor: "Assessor",
    task: Task,
    rubric: Sequence[CriterionSpec],
    scored: Sequence[Scored],
    items: Sequence[Essay | Failure],
    voice: Voice,
) -> Iterator[Graded | Failure]:
    texts = list(dict.fromkeys(text for scores in scored for text, _ in scores))
    if texts:
        tell(f"Reading {len(texts)} scored essays.")
    known = dict(zip(texts, assessor.assess(task, texts), strict=True))

    essays = [item for item in items if isinstance(item, Essay)]
    findings = []
    for start in range(0, len(essays), BATCH):
        findings += assessor.assess(task, [essay.text for essay in essays[start : start + BATCH]])
        tell(f"Read {len(findings)} of {len(essays)} essays.", passing=len(findings) < len(essays))
    suggestions = []
    for spec, scores in zip(rubric, scored, strict=True):
        examples = [Example(known[text], score) for text, score in scores]
        trained = _train(assessor, task, spec.for_scoring, examples)
        suggestions.append(assessor.suggest(task, spec.for_scoring, findings, examples, trained))
    points = assessor.main_points(task)
    showings = (Showing.OFF if essay.ocr else Showing.CORRECTIONS for essay in essays)
    composers = (
        Composer(task, found.text, found, points, language=showing, voice=voice)
        for found, showing in zip(findings, showings, strict=True)
    )
    by_essay = list(zip(*suggestions, strict=True))
    feedback = (
        composer.feedback(Edits(), Audience.TEACHER, as_scored(rubric, suggested))
        for composer, suggested in zip(composers, by_essay, strict=True)
    )
    graded = map(Graded, essays, findings, by_essay, feedback)
    return (next(graded) if isinstance(item, Essay) else item for item in items)


def _train(
    assessor: "Assessor", task: Task, criterion: Criterion, examples: Sequence[Example]
) -> bytes | None:
    """The prompt's own scorer, if there are enough scores to train one and it does better."""
    if len(examples) < MIN_TRAINING_EXAMPLES:
        return None
    try:
        training = assessor.train(
            task, criterion, examples, None, lambda s: tell(f"Training: {s:.0%}", passing=True)
        )
    except CannotTrain as error:
        tell(f"No scorer was trained. {error}")
        return None
    tell(
        f"On {training.held_out} held-out essays a trained scorer reached QWK {training.qwk:.3f} "
        f"and the adapted one {training.present_qwk:.3f}. The better is used."
    )
    return training.weights if training.better else None
