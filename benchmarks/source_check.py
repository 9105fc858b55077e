"""The check of evidence against its source, on model-written sentences and on real essays."""

import csv
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import parser
from mlcore.evidence.checking.step import MISREADS_SOURCE
from mlcore.findings import Findings
from mlcore.hub import ModelSettings
from mlcore.pipeline.running import Pipeline
from mlcore.runtime.models import Models
from mlcore.task import Task

SENTENCES = Path(__file__).parent / "model_written/source-check.txt"
_MEANINGS = {
    "-": "altered, caught",
    "+": "faithful, marked",
    "~": "opinions and outside facts, marked",
}
_GOOD = 4  # of 6


def task_in(folder: Path) -> Task:
    prompt, article = ((folder / n).read_text("utf-8") for n in ("prompt.txt", "article.txt"))
    return Task(prompt, (article,))


def sections() -> Iterator[tuple[str, str, list[str]]]:
    """Yield each prompt's folder, what its sentences are for, and their lines."""
    for section in SENTENCES.read_text("utf-8").split("\n= ")[1:]:
        heading, *lines = section.strip().splitlines()
        folder, use = heading.split()
        yield folder, use, lines


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, default=60, help="real ones, of each prompt")
    options = arguments.parse_args()
    pipeline = Pipeline(Models(ModelSettings.from_environment()))

    def check(folder: Path, texts: list[str]) -> list[Findings]:
        return pipeline.run(task_in(folder), [*map(Findings, texts)], only=["misreading"])

    seen: Counter[tuple[str, str]] = Counter()
    marked = seen.copy()
    for folder, use, lines in sections():
        found = check(options.data / folder, [line[2:] for line in lines])
        for line, one in zip(lines, found, strict=True):
            seen[use, line[0]] += 1
            marked[use, line[0]] += any(e.mismatch for e in one.evidence)
    for use, sign in sorted(seen):
        print(f"{use:10} {_MEANINGS[sign]:35} {marked[use, sign]:3} of {seen[use, sign]}")

    print("\nGood real essays   essays flagged evidence mismatches")
    for path in sorted(options.data.glob("long/*/essays.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            # Essays of the first fold were read in choosing the rules.
            rows = [
                r for r in csv.DictReader(file) if r["fold"] != "0" and int(r["score"]) >= _GOOD
            ]
        rows = random.Random(0).sample(rows, min(options.essays, len(rows)))
        found = check(path.parent, [row["essay"] for row in rows])
        flagged = sum(flag.code == MISREADS_SOURCE for one in found for flag in one.flags)
        evidence = [e.mismatch for one in found for e in one.evidence]
        print(
            f"{path.parent.name:20} {len(found):4} {flagged:7} {len(evidence):8} {sum(evidence):10}"
        )


if __name__ == "__main__":
    main()
