"""Language marks against REALEC's annotators, word by word.

The encoder was trained on the lines whose index is not a multiple of 4. Of the rest, half chose
the thresholds (`--split select`) and the other half are reported.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from mlcore.assessor import Assessor
from mlcore.findings import LanguageMark, Slip
from mlcore.hub import ModelSettings
from mlcore.language.page import Page
from mlcore.language.spelling import spelling_marks
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.dictionary import Dictionary, english

SPLITS = {"select": 0, "report": 4}  # a line's index, modulo 8
_TASK = Task("Write an essay.")
_SENTENCES_AN_ESSAY = 10
_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]]+|n't|'(?:s|m|re|ve|ll|d)?", re.IGNORECASE)


@dataclass(frozen=True)
class Sample:
    """Sentences joined as one text, with the span of each token and whether it is an error."""

    text: str
    tokens: list[tuple[int, int, bool]]

    def under(self, mark: LanguageMark) -> list[tuple[int, int, bool]]:
        return [token for token in self.tokens if token[0] < mark.end and mark.start < token[1]]


def samples(data: Path, split: str) -> Iterator[Sample]:
    lines = (data / "language" / "realec.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines[SPLITS[split] :: 8]]
    rows = [row for row in rows if not _is_doubled(row["text"].split(" "))]
    for first in range(0, len(rows), _SENTENCES_AN_ESSAY):
        text, tokens = "", []
        for row in rows[first : first + _SENTENCES_AN_ESSAY]:
            clings, quoting = True, False
            text += "\n" if text else ""
            for index, token in enumerate(row["text"].split(" ")):
                closes = token == '"' and quoting
                if not (clings or closes or token == "-" or _CLINGS_LEFT.fullmatch(token)):
                    text += " "
                tokens.append((len(text), len(text) + len(token), index in row["error_tokens"]))
                text += token
                quoting ^= token == '"'
                clings = token in ("(", "[", "$", "-") or (token == '"' and quoting)
        yield Sample(text, tokens)


def _is_doubled(tokens: list[str]) -> bool:
    """About 1 line in 100 of this copy has every token twice."""
    return sum(one == other for one, other in pairwise(tokens)) >= 0.3 * len(tokens)


def report(texts: Sequence[Sample], marks: Sequence[Sequence[LanguageMark]]) -> None:
    marked: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for sample, found in zip(texts, marks, strict=True):
        for (*_, wrong), kind in {
            t: mark.kind for mark in found for t in sample.under(mark)
        }.items():
            marked.update([kind, "all"])
            right.update([kind, "all"] * wrong)
    errors = sum(wrong for sample in texts for *_, wrong in sample.tokens)
    print(f"{errors} errors in {sum(len(sample.tokens) for sample in texts)} tokens")
    for name, count in marked.most_common():
        precision, recall = right[name] / count, right[name] / errors
        print(f"{name:15} {count:4} marked, precision {precision:.2f}, recall {recall:.2f}")


def report_corrections(data: Path, dictionary: Dictionary) -> None:
    """A spelling correction is right if one of JFLEG's four rewrites of the sentence has it."""
    lines = (data / "language" / "jfleg.jsonl").read_text(encoding="utf-8").splitlines()
    marked, right = 0, []
    for row in map(json.loads, lines):
        rewrites = f" {' '.join(row['references']).lower()} "
        for mark in spelling_marks(Page.of(Doc(row["text"]), _TASK), dictionary):
            marked += mark.kind is Slip.SPELLING
            if mark.kind is Slip.SPELLING and mark.correction:
                right.append(f" {mark.correction.lower()} " in rewrites)
    print(f"JFLEG: {len(right)} of {marked} misspellings corrected, {sum(right)} as in a rewrite")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=list(SPLITS), default="report")
    options = parser.parse_args()
    texts = list(samples(options.data, options.split))
    assessor = Assessor(ModelSettings.from_environment())
    findings = assessor.assess(_TASK, [sample.text for sample in texts])
    report(texts, [found.language for found in findings])
    report_corrections(options.data, english())


if __name__ == "__main__":
    main()
