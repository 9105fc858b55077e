"""SQuAD 2.0 files: what `locate` reads, `tune-locator` learns from and corrections export to."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mlcore.text import Span


class BadSquadFile(Exception):
    """The message names the file, the place in it and the fault."""


class Record(NamedTuple):
    id: str
    essay: str
    question: str
    span: tuple[int, int] | None = None  # None when the essay does not answer


def build_squad(records: Iterable[tuple[str, str, str, tuple[int, int] | None]]) -> dict[str, Any]:
    """A SQuAD 2.0 document from (id, essay, question, span or None), one paragraph an essay."""
    by_essay: dict[str, list[dict[str, Any]]] = {}
    for id_, essay, question, span in records:
        answers = [{"text": essay[span[0] : span[1]], "answer_start": span[0]}] if span else []
        by_essay.setdefault(essay, []).append(
            {"id": str(id_), "question": question, "answers": answers, "is_impossible": not span}
        )
    data = [
        {"title": f"essay-{number}", "paragraphs": [{"context": essay, "qas": questions}]}
        for number, (essay, questions) in enumerate(by_essay.items(), 1)
    ]
    return {"version": "v2.0", "data": data}


def read_squad(path: Path, *, labelled: bool = True) -> list[Record]:
    """Every question in the file. Unless `labelled`, its answers are not looked at."""
    try:
        document = json.loads(path.read_bytes(), strict=False)  # detects UTF-8, -16 and -32
        records = list(_records(document, labelled))
    except OSError as error:
        raise BadSquadFile(f"{path} could not be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadSquadFile(f"{path} is not Unicode text. Save it as UTF-8.") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadSquadFile(f"{path} is not valid JSON: {error}.") from error
    except ValueError as error:
        raise BadSquadFile(f"{path} is not in SQuAD 2.0 form: {error}.") from error
    return records


def _records(document: object, labelled: bool) -> Iterator[Record]:
    seen = set()
    for a, article in enumerate(_field(document, "data", list, "the file")):
        for p, paragraph in enumerate(_field(article, "paragraphs", list, f"data[{a}]")):
            place = f"data[{a}].paragraphs[{p}]"
            essay = _field(paragraph, "context", str, place)
            for q, entry in enumerate(_field(paragraph, "qas", list, place)):
                id_ = str(_field(entry, "id", (str, int), f"{place}.qas[{q}]"))
                if id_ in seen:
                    raise ValueError(f"the id {id_} is used twice")
                seen.add(id_)
                question = _field(entry, "question", str, f"question {id_}")
                span = _span(entry, essay, f"question {id_}") if labelled else None
                yield Record(id_, essay, question, span)


def _span(entry: dict[str, Any], essay: str, place: str) -> Span | None:
    if entry.get("is_impossible") is True or not _field(entry, "answers", list, place):
        return None
    text = _field(entry["answers"][0], "text", str, f"the answer to {place}")
    start = _field(entry["answers"][0], "answer_start", int, f"the answer to {place}")
    if start < 0 or not essay.startswith(text, start):
        start = essay.find(text)  # some tools count bytes or UTF-16 units
    if start < 0:
        raise ValueError(f"the answer to {place} is not in its context")
    return Span(start, start + len(text)) if text.strip() else None


def _field(holder: object, key: str, kind: type | tuple[type, ...], place: str) -> Any:
    if not isinstance(holder, dict) or key not in holder:
        raise ValueError(f"{place} has no “{key}”")
    if not isinstance(holder[key], kind):
        wanted = "a list" if kind is list else "a whole number" if kind is int else "text"
        raise ValueError(f"“{key}” in {place} must be {wanted}")
    return holder[key]
