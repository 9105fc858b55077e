"""Wall-clock seconds to score a class and mark its evidence. Run it on an idle machine."""

import time
from collections.abc import Callable
from statistics import median

import torch

from benchmarks.corpus import load_prompts, parser
from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings
from mlcore.flags.copies import near_copies
from mlcore.hub import ModelSettings
from mlcore.task import Criterion

_CLASS_SIZE = 30
_CLASSES = 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--prompt", default="asap-6", help="by default, the longest essays")
    options = arguments.parse_args()
    prompt = load_prompts(options.data)[options.prompt]
    task, criterion, essays = prompt.task, Criterion(prompt.scale), prompt.essays
    assessor = Assessor(ModelSettings.from_environment())
    print(f"{prompt.name}, {torch.get_num_threads()} threads")
    print(f"load and read the article: {seconds(lambda: assessor.assess(task, essays[:1])):.2f} s")

    findings: list[Findings] = []

    def grade_next_class() -> None:
        found = assessor.assess(task, essays[len(findings) : len(findings) + _CLASS_SIZE])
        assessor.suggest(task, criterion, found)
        findings.extend(found)

    times = [seconds(grade_next_class) for _ in range(_CLASSES)]
    print(f"30 new essays, warm: median {median(times):.2f} s, slowest {max(times):.2f} s")
    examples = [Example(one, score) for one, score in zip(findings, prompt.column(), strict=False)]
    adapt = seconds(lambda: assessor.suggest(task, criterion, findings[30:], examples[:30]))
    print(f"adapt to 30 scores and refresh 120 suggestions: {adapt:.2f} s")
    print(
        f"train on 150 scores: {seconds(lambda: assessor.train(task, criterion, examples)):.2f} s"
    )
    print(f"near-copies among 300 essays: {seconds(lambda: near_copies(task, essays[:300])):.2f} s")


if __name__ == "__main__":
    main()
