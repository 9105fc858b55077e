"""The labelled essays that tuning learns from, in one form whatever their source."""

import csv
import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from mlcore.errors import CannotTrain
from mlcore.locating.squad import read_squad
from mlcore.text import Doc, Span

logger = logging.getLogger(__name__)

MODEL_WRITTEN = Path(__file__).parent / "model_written"
PUPILS_TASKS = Path(__file__).parent / "pupils"
_TAG = re.compile(r"<(/?)(\d+)>")


class Origin(StrEnum):
    MODEL_WRITTEN = "model-written"
    PUPILS = "pupils' essays"
    SED = "SED"
    FAIRYTALES = "FairytaleQA"
    SCHOOL = "school"


@dataclass(frozen=True)
class Case:
    """One requirement and one essay."""

    source: Origin
    task: str
    essay: str  # shared by every case made from the same essay
    phrasings: tuple[str, ...]  # ways to type the requirement
    clauses: tuple[str, ...]
    answer: range  # of clauses; empty when unanswered
    instructions: str = ""
    stimulus: str = ""  # text that the task hands the writer, such as a letter to answer

    def without_answer(self) -> "Case":
        kept = self.clauses[: self.answer.start] + self.clauses[self.answer.stop :]
        return replace(self, clauses=kept, answer=range(0))


@dataclass(frozen=True)
class WrittenTask:
    """A task in the format that docs/locator.md describes."""

    name: str
    header: str
    essays: list[str]

    def field(self, key: str) -> str:
        return " ".join(re.findall(rf"(?m)^{key}: (.+)$", self.header))

    @property
    def requirements(self) -> dict[str, list[str]]:
        """Each requirement's phrasings, by its number."""
        lines = re.findall(r"(?m)^R(\d+):\s*(.+)$", self.header)
        return {number: [one.strip() for one in line.split("||")] for number, line in lines}


def written_tasks(path: Path) -> Iterator[WrittenTask]:
    text = re.sub(r"(?m)^#.*\n?", "", path.read_text(encoding="utf-8"))
    for task in re.split(r"(?m)^===", text)[1:]:
        header, *essays = re.split(r"(?m)^---[ \t]*$", task)
        yield WrittenTask(header.split()[0], header, [e.strip() for e in essays if e.strip()])


def covering(pieces: list[Span], span: tuple[int, int]) -> range:
    """Which pieces a labelled span means. A few characters of a neighbour do not count."""
    overlaps = [min(end, span[1]) - max(start, span[0]) for start, end in pieces]
    meant = [
        i
        for i, (overlap, (start, end)) in enumerate(zip(overlaps, pieces, strict=True))
        if overlap > 0 and (overlap >= 0.4 * (end - start) or overlap == max(overlaps))
    ]
    return range(meant[0], meant[-1] + 1) if meant else range(0)


def _case(
    source: Origin, task: str, phrasings: list[str], essay: str, span: tuple[int, int] | None
) -> Case:
    pieces = Doc(essay).clauses
    answer = covering(pieces, span) if span else range(0)
    texts = tuple(essay[start:end] for start, end in pieces)
    return Case(source, task, essay, tuple(phrasings), texts, answer)


def school_cases(path: Path) -> list[Case]:
    return [
        _case(Origin.SCHOOL, record.question, [record.question], record.essay, record.span)
        for record in read_squad(path)
    ]


def sed_cases(path: Path) -> Iterator[Case]:
    """SED's unanswered essays were cut mid-word. These lose whole sentences, so bear no scar."""
    for record in read_squad(path):
        if record.span:
            case = _case(Origin.SED, record.question, [record.question], record.essay, record.span)
            if case.answer:
                yield from (case, case.without_answer())


def fairytales(folder: Path) -> Iterator[tuple[dict[str, str], str]]:
    """Each training question that is about one section, and that section."""
    sections = {
        (row["story"], row["section"]): row["text"] for row in rows(folder / "train_sections.csv")
    }
    for row in rows(folder / "train_questions.csv"):
        if text := sections.get((row["story"], row["cor_section"])):
            yield row, text


def fairytale_cases(folder: Path) -> Iterator[Case]:
    """The questions whose answer occurs once, word for word, in their section."""
    for row, text in fairytales(folder):
        answer = row["answer1"].strip(" .")
        if len(answer.split()) > 2 and text.count(answer) == 1 and len(text.split()) < 150:
            span = (text.index(answer), text.index(answer) + len(answer))
            case = _case(Origin.FAIRYTALES, row["story"], [row["question"]], text, span)
            yield from (case, case.without_answer())


def pupils_essays(path: Path) -> dict[str, str]:
    """The essays of a public corpus, by id."""
    return {row["id"]: row.get("essay") or row["text"] for row in rows(path)}


def pupils_cases(data: Path, labels: Path) -> Iterator[Case]:
    """Real essays from the data folder, most of them source-based."""
    for task in written_tasks(labels):
        if not (data / task.name).exists():
            continue
        essays = pupils_essays(data / task.name)
        for id_, line in re.findall(r"(?m)^@ (\S+)(.*)$", task.header):
            marks = dict(mark.split(":") for mark in line.split())
            for number, phrasings in task.requirements.items():
                if marks.get(number) != "?":
                    start, _, end = marks.get(number, "").partition("-")
                    span = (int(start), int(end)) if end else None
                    case = _case(Origin.PUPILS, task.name, phrasings, essays[id_], span)
                    yield replace(case, instructions=task.field("T"))


def rows(path: Path) -> list[dict[str, str]]:
    """The records of a CSV or JSON Lines file."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))
    except OSError as error:
        raise CannotTrain(f"{path} could not be read: {error.strerror}.") from error


def model_written_cases(folder: Path = MODEL_WRITTEN) -> Iterator[Case]:
    for path in sorted(folder.glob("*.txt")):
        yield from written_cases(path)


def written_cases(path: Path) -> Iterator[Case]:
    for task in written_tasks(path):
        name, requirements = f"{path.stem}/{task.name}", task.requirements
        for essay, spans in map(_untag, task.essays):
            if unknown := {n for n, span in spans.items() if not span or n not in requirements}:
                logger.warning("Skipped an essay of %s: bad tags %s", name, sorted(unknown))
                continue
            for number, phrasings in requirements.items():
                case = _case(Origin.MODEL_WRITTEN, name, phrasings, essay, spans.get(number))
                yield replace(case, instructions=task.field("T"), stimulus=task.field("S"))


def _untag(tagged: str) -> tuple[str, dict[str, tuple[int, int] | None]]:
    """The bare essay and each tag's span: None if the tag is not both opened and closed."""
    marks: dict[str, list[int]] = {}
    removed = 0
    for tag in _TAG.finditer(tagged):
        marks.setdefault(tag[2], []).append(tag.start() - removed)
        removed += len(tag[0])
    spans = {n: None if len(at) % 2 else (at[0], at[-1]) for n, at in marks.items()}
    return _TAG.sub("", tagged), spans
