"""Writes real essays, each with the feedback that its student would read, for a judge to label.

The scores are the suggested ones, and no teacher has corrected anything.
`benchmarks.feedback_labels` counts the judge's labels.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from django.conf import settings

from assignments.rubrics.criteria import level_reached
from assignments.rubrics.shipped import RUBRICS
from benchmarks.corpus import parser
from benchmarks.feedback_labels import HEADING, INSTRUCTIONS
from documents.cleaning import clean_text
from grading.feedback.composing import Composer
from grading.feedback.content import Edits, Level
from grading.feedback.kinds import Audience
from grading.feedback.plain_text import feedback_text
from mlcore.hub import ModelSettings
from mlcore.requirements.naming import Packet
from mlcore.sources import cite
from mlcore.task import Passage, Requirement, Task, Trait
from mlcore.text.cutting import paragraphs
from sourcemark.commands.grade.inputs import read_task
from sourcemark.commands.grade.scores import Suggestions, as_scored

RUBRIC = [one for one in RUBRICS["argument"].criteria if one.trait is not Trait.REASONING]
_REQUIREMENTS = """State a clear thesis.
Use at least three details from {sources}.
Cite your sources.
Explain how your evidence supports your claim.
Address a counterclaim.
End with a conclusion.
Write 400-600 words."""

Row = dict[str, str]


def task_in(folder: Path) -> Task:
    task = read_task(folder / "prompt.txt", [folder / "article.txt"], None)
    sources = "at least two sources" if len(Packet(task)) > 1 else "the article"
    asked = _REQUIREMENTS.format(sources=sources).splitlines()
    return replace(task, requirements=tuple(map(Requirement, asked)))


def drawn(folder: Path, count: int, fold: int, seed: int) -> list[Row]:
    """Return essays of one fold at random, taking one of each score in turn."""
    with (folder / "essays.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if int(row["fold"]) == fold]
    random.Random(f"{seed} {folder.name}").shuffle(rows)
    by_score = defaultdict(list)
    for row in rows:
        by_score[row["score"]].append(row)
    turns = filter(None, chain.from_iterable(zip_longest(*by_score.values())))
    return sorted(islice(turns, count), key=lambda row: row["score"])


def as_read(composer: Composer, suggestions: Suggestions) -> str:
    """Return the feedback as it would be released with the suggestions accepted."""
    feedback = composer.feedback(Edits(), Audience.RELEASED, as_scored(RUBRIC, suggestions))
    levels = (
        Level(c.name, c.name, one.score, c.minimum, c.maximum, level_reached(c.levels, one.score))
        for c, one in zip(RUBRIC, suggestions, strict=True)
        if one
    )
    return feedback_text(replace(feedback, levels=tuple(levels)))


def _reading(task: Task) -> Iterator[str]:
    """Yield the articles' lines, each with the words by which feedback would cite it."""
    for number, article in enumerate(task.articles):
        for start, end in paragraphs(article):
            yield f"[{cite(task, Passage(number, start, end))}] {article[start:end]}"


def _sections(folders: Sequence[Path], essays: int, fold: int, seed: int) -> Iterator[str]:
    from mlcore.assessor import Assessor  # slow, so not before the arguments have been checked

    assessor = Assessor(ModelSettings.from_environment())
    yield INSTRUCTIONS
    for place, folder in enumerate(folders):
        count = len(range(place, essays, len(folders)))
        task, rows = task_in(folder), drawn(folder, count, fold, seed)
        asked = "\n".join(f"- {one.text}" for one in task.requirements)
        yield from (f"# {folder.name}", task.instructions, asked, "## The reading", *_reading(task))
        findings = assessor.assess(task, [clean_text(row["essay"]) for row in rows])
        suggested = (assessor.suggest(task, one.for_scoring, findings) for one in RUBRIC)
        points = assessor.main_points(task)
        for row, found, *suggestions in zip(rows, findings, *suggested, strict=True):
            yield f"{HEADING}{row['id']}, scored {row['score']} of 6 by its raters"
            feedback = as_read(Composer(task, found.text, found, points), suggestions)
            yield from (found.text, f"### Feedback on {row['id']}", feedback)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, default=40, help="in all")
    # The wording was chosen by reading essays of fold 0.
    arguments.add_argument("--fold", type=int, default=4, choices=range(5), help="to draw from")
    arguments.add_argument("--seed", type=int, default=0, help="chooses the essays")
    arguments.add_argument("--out", type=Path, required=True, help="the file to write")
    options = arguments.parse_args()
    settings.configure(USE_I18N=False)
    folders = sorted(path.parent for path in options.data.glob("long/*/essays.csv"))
    if not folders:
        arguments.error(f"There are no essays in {options.data / 'long'}.")
    sections = _sections(folders, options.essays, options.fold, options.seed)
    options.out.write_text("\n\n".join(sections) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
