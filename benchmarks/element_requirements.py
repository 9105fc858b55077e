"""Requirements for the parts of an argument, on real essays that PERSUADE's annotators marked.

Name only prompts that the weights in use were not trained on.
"""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from benchmarks.corpus import parser
from mlcore.findings import Answer, Findings
from mlcore.hub import ModelSettings
from mlcore.pipeline.running import Pipeline
from mlcore.requirements.kinds import with_kinds
from mlcore.runtime.models import Models
from mlcore.task import Requirement, Task
from mlcore.text import Span

# Each requirement, and the annotators' name for what meets it.
_ASKED = {
    "State a thesis.": "Position",
    "Address a counterclaim.": "Counterclaim",
    "Include a rebuttal.": "Rebuttal",
    "End with a conclusion.": "Concluding Statement",
}
_CUTS = (0.5, 0.6, 0.7, 0.8, 0.9)

Result = tuple[Answer, list[Span]]


def marked(essay: dict[str, Any], *names: str) -> list[Span]:
    return [Span(one["start"], one["end"]) for one in essay["spans"] if one["type"] in names]


def overlaps(span: tuple[int, int], others: Sequence[Span]) -> bool:
    return any(span[0] < other.end and other.start < span[1] for other in others)


def report(name: str, results: Sequence[Result]) -> None:
    verdicts = [answer.answered == bool(true) for answer, true in results]
    placed = [
        right and (not true or overlaps(answer.places[0], true))
        for right, (answer, true) in zip(verdicts, results, strict=True)
    ]
    doubtful = fmean(answer.unsure for answer, _ in results)
    print(
        f"{name:26} {len(results):6} {fmean(verdicts):7.3f} {fmean(placed):9.3f} {doubtful:10.3f}"
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("prompts", nargs="+", metavar="PROMPT")
    arguments.add_argument("--essays", type=int, default=150, help="of each prompt")
    options = arguments.parse_args()
    pipeline = Pipeline(Models(ModelSettings.from_environment()))
    task = with_kinds(Task("", (), tuple(map(Requirement, _ASKED))))

    def answers(text: str) -> tuple[Answer, ...]:
        return pipeline.run(task, [Findings(text)], only=["requirements"])[0].answers

    results: dict[str, list[Result]] = defaultdict(list)
    for prompt in options.prompts:
        lines = (options.data / f"arguments/{prompt}.jsonl").read_text("utf-8").splitlines()
        chosen = random.Random(0).sample(lines, min(options.essays, len(lines)))
        for essay in map(json.loads, chosen):
            for (text, name), answer in zip(_ASKED.items(), answers(essay["text"]), strict=True):
                results[text].append((answer, marked(essay, name)))

    print("requirement                essays verdict and place check this")
    for name, own in results.items():
        report(name, own)
    report("All, on whole essays", [one for text in _ASKED for one in results[text]])

    print("\nThe verdict, were less confidence than this not enough:", *_CUTS, sep="   ")
    for name, own in results.items():
        right = (fmean((a.confidence >= cut) == bool(true) for a, true in own) for cut in _CUTS)
        print(f"{name:55}", *(f"{share:.3f}" for share in right))


if __name__ == "__main__":
    main()
