"""Counts a judge's labels on the file that `benchmarks.feedback` wrote."""

import argparse
import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

HEADING = "## Essay "
QUESTIONS = {
    "true": "Nothing that it says of the essay or the reading is false. It neither praises what is "
    "not there nor asks for what is.",
    "useful": "The student could act on the steps, and the essay would be better for it.",
    "first": "No problem is clearly more pressing than the one in the first step.",
    "sendable": "A busy teacher would send it without changing a word.",
}
_COLUMNS = ("id", *QUESTIONS, "why")
_ASKED = "\n".join(f"- {name}: {meaning}" for name, meaning in QUESTIONS.items())
INSTRUCTIONS = f"""# For the judge

Below are writing tasks, each with its reading and some pupils' essays. Under each essay is the
feedback that its writer would get. Read the essay as its teacher would. Then judge the feedback's
strength, its next steps and its comments on the criteria together. The scores, the rubric's words
for them, the checklist and the marks on language are there as background, and are not judged.

{_ASKED}

Write a CSV file with the header {",".join(_COLUMNS)} and a row for each essay. Answer each question
yes or no. Under `why`, quote what was wrong, if anything was."""


def counted(essays: Sequence[str], labels: Sequence[dict[str, str]]) -> Counter[str]:
    """Return how many essays got a yes to each question. Raises ValueError for a bad label."""
    extra = Counter((row.get("id") or "").strip() for row in labels)
    extra.subtract(essays)
    if odd := sorted(name for name, count in extra.items() if count):
        raise ValueError(f"Each essay needs exactly one row. Check these ids: {', '.join(odd)}.")
    yes: Counter[str] = Counter()
    for row in labels:
        for question in QUESTIONS:
            answer = (row.get(question) or "").strip().lower()
            if answer not in ("yes", "no"):
                raise ValueError(f"Essay {row['id']} needs yes or no under “{question}”.")
            yes[question] += answer == "yes"
    return yes


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("essays", type=Path, help="the file that the judge read")
    arguments.add_argument("labels", type=Path, help="the judge's CSV file")
    options = arguments.parse_args()
    try:
        essays = re.findall(rf"(?m)^{HEADING}(\S+),", options.essays.read_text("utf-8"))
        if not essays:
            raise ValueError(f"There are no essays in {options.essays}.")
        with options.labels.open(encoding="utf-8-sig", newline="") as file:
            yes = counted(essays, list(csv.DictReader(file)))
    except (OSError, ValueError) as error:
        arguments.error(str(error))
    for question in QUESTIONS:
        print(f"{question:9} {yes[question]:3} of {len(essays)}  {yes[question] / len(essays):.0%}")


if __name__ == "__main__":
    main()
