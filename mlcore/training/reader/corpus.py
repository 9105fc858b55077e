"""The labelled essays that tuning learns from, in one form whatever their source."""

import csv
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from mlcore.errors import CannotTrain
from mlcore.locating.clauses import clauses, covering
from mlcore.locating.squad import read_squad

logger = logging.getLogger(__name__)

MODEL_WRITTEN = Path(__file__).parent / "model_written"
_REQUIREMENT = re.compile(r"^R(\d+):\s*(.+)$", re.MULTILINE)
_TAG = re.compile(r"<(/?)(\d+)>")


class Source(StrEnum):
    MODEL_WRITTEN = "model-written"
    SED = "SED"
    FAIRYTALES = "FairytaleQA"
    SCHOOL = "school"


@dataclass(frozen=True)
class Case:
    """One requirement and one essay."""

    source: Source
    task: str
    essay: str  # shared by every case made from the same essay
    phrasings: tuple[str, ...]  # ways to type the requirement
    clauses: tuple[str, ...]
    answer: range  # of clauses; empty when unanswered

    def without_answer(self) -> "Case":
        kept = self.clauses[: self.answer.start] + self.clauses[self.answer.stop :]
        return replace(self, clauses=kept, answer=range(0))


def _case(
    source: Source, task: str, phrasings: list[str], essay: str, span: tuple[int, int] | None
) -> Case:
    pieces = clauses(essay)
    answer = covering(pieces, span) if span else range(0)
    texts = tuple(essay[start:end] for start, end in pieces)
    return Case(source, task, essay, tuple(phrasings), texts, answer)


def school_cases(path: Path) -> list[Case]:
    return [
        _case(Source.SCHOOL, record.question, [record.question], record.essay, record.span)
        for record in read_squad(path)
    ]


def sed_cases(path: Path) -> Iterator[Case]:
    """SED's unanswered essays were cut mid-word. These lose whole sentences, so bear no scar."""
    for record in read_squad(path):
        if record.span:
            case = _case(Source.SED, record.question, [record.question], record.essay, record.span)
            if case.answer:
                yield from (case, case.without_answer())


def fairytale_cases(folder: Path) -> Iterator[Case]:
    """The training questions whose answer occurs once, word for word, in their section."""
    sections = {
        (row["story"], row["section"]): row["text"] for row in _rows(folder / "train_sections.csv")
    }
    for row in _rows(folder / "train_questions.csv"):
        text = sections.get((row["story"], row["cor_section"]), "")
        answer = row["answer1"].strip(" .")
        if len(answer.split()) > 2 and text.count(answer) == 1 and len(text.split()) < 150:
            span = (text.index(answer), text.index(answer) + len(answer))
            case = _case(Source.FAIRYTALES, row["story"], [row["question"]], text, span)
            yield from (case, case.without_answer())


def _rows(path: Path) -> list[dict[str, str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    except OSError as error:
        raise CannotTrain(f"{path} could not be read: {error.strerror}.") from error


def model_written_cases(folder: Path = MODEL_WRITTEN) -> Iterator[Case]:
    """Reads the tagged format that docs/locator.md describes."""
    for path in sorted(folder.glob("*.txt")):
        text = re.sub(r"(?m)^#.*\n?", "", path.read_text(encoding="utf-8"))
        for task in re.split(r"(?m)^===", text)[1:]:
            header, *essays = re.split(r"(?m)^---[ \t]*$", task)
            name = f"{path.stem}/{header.split()[0]}"
            requirements = dict(_REQUIREMENT.findall(header))
            for tagged in filter(str.strip, essays):
                essay, spans = _untag(tagged.strip())
                if unknown := {n for n, span in spans.items() if not span or n not in requirements}:
                    logger.warning("Skipped an essay of %s: bad tags %s", name, sorted(unknown))
                    continue
                for number, line in requirements.items():
                    phrasings = [phrasing.strip() for phrasing in line.split("||")]
                    yield _case(Source.MODEL_WRITTEN, name, phrasings, essay, spans.get(number))


def _untag(tagged: str) -> tuple[str, dict[str, tuple[int, int] | None]]:
    """The bare essay and each tag's span: None if the tag is not both opened and closed."""
    marks: dict[str, list[int]] = {}
    removed = 0
    for tag in _TAG.finditer(tagged):
        marks.setdefault(tag[2], []).append(tag.start() - removed)
        removed += len(tag[0])
    spans = {n: None if len(at) % 2 else (at[0], at[-1]) for n, at in marks.items()}
    return _TAG.sub("", tagged), spans
