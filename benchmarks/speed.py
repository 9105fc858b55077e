"""Every finding on a full-length essay, against the plain way of doing the locator's work alone.

python -m benchmarks.speed --data DIR [--essays N]

Both are timed in turns, in processor time on one core, with their models warm.
"""

import csv
import os
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # before any library starts its threads

from benchmarks import corpus
from documents.limits import MAX_ESSAY_CHARACTERS
from mlcore.assessor import Assessor
from mlcore.hub import ModelSettings
from mlcore.locating.locator import Locator
from mlcore.locating.questions import normalise
from mlcore.runtime.checkpoint import Checkpoint
from mlcore.task import Requirement, RequirementKind, Task

PROMPT = "long/car-free-cities"
ESSAY_WORDS, ARTICLE_WORDS = 430, 1500
CONTENT = tuple(
    Requirement(text, kind=RequirementKind.CONTENT)
    for text in (
        "Explain how cars harm the environment",
        "Explain why Vauban is unusual",
        "Say what Paris did about smog",
        "Explain how driving less saves money",
        "Describe the car-free day in Bogota",
        "Give a benefit to people's health",
        "Suggest what your own town could do",
    )
)
MIXED = (
    *CONTENT[:2],
    Requirement("State a thesis", kind=RequirementKind.ELEMENT),
    Requirement("Address a counterclaim", kind=RequirementKind.ELEMENT),
    Requirement("Use three details from the sources", kind=RequirementKind.EVIDENCE),
    Requirement("Cite your sources", kind=RequirementKind.CITATION),
    Requirement("Write 400-600 words", kind=RequirementKind.COUNT),
)
ADDED_SENTENCE = "That is why I think that more cities should try it."
Work = Callable[[str], object]


def plain_way() -> Work:
    """nli-deberta-v3-base in float32 through transformers, a window and a requirement at a time."""
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    checkpoint = Checkpoint("cross-encoder/nli-deberta-v3-base")
    model = checkpoint.load(AutoModelForQuestionAnswering, num_labels=2)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
    windows = {"max_length": 384, "stride": 96, "return_overflowing_tokens": True}

    @torch.inference_mode()
    def work(essay: str) -> None:
        for question in (normalise(requirement.text) for requirement in CONTENT):
            for ids in tokenizer(essay, question, truncation="only_first", **windows)["input_ids"]:
                model(torch.tensor([ids]))

    return work


def job(folder: Path, count: int) -> tuple[Task, list[str]]:
    """The task with its article cut to length, and the essays that are nearest to theirs."""
    article = (folder / "article.txt").read_text(encoding="utf-8")
    rest = article.split(maxsplit=ARTICLE_WORDS)[ARTICLE_WORDS]
    with (folder / "essays.csv").open(encoding="utf-8", newline="") as file:
        essays = [row["essay"] for row in csv.DictReader(file)]
    essays.sort(key=lambda essay: abs(len(essay.split()) - ESSAY_WORDS))
    instructions = (folder / "prompt.txt").read_text(encoding="utf-8")
    return Task(instructions, (article.removesuffix(rest),)), essays[:count]


def seconds(work: Work, essay: str) -> float:
    started = time.process_time()
    work(essay)
    return time.process_time() - started


def instructions() -> str:
    """ONNX Runtime cannot be held to fewer instructions, so a processor gives only its own row."""
    import torch

    found = torch.cpu.get_capabilities()
    int8 = [name for name in ("avx512_vnni", "avx_vnni", "dot", "i8mm") if found.get(name)]
    vectors = torch.backends.cpu.get_cpu_capability()
    return f"{vectors}, with {', '.join(int8) or 'no int8 instructions'}"


def main() -> None:
    parser = corpus.parser(__doc__)
    parser.add_argument("--essays", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    task, essays = job(options.data / PROMPT, 100)
    assessor = Assessor(ModelSettings.from_environment())

    def ours(requirements: tuple[Requirement, ...]) -> Work:
        def work(essay: str) -> None:
            assessor.models.get(Locator).forget()  # or one row would reuse another's readings
            assessor.assess(replace(task, requirements=requirements), [essay])

        return work

    def revised(essay: str) -> None:
        assessor.assess(replace(task, requirements=CONTENT), [f"{essay} {ADDED_SENTENCE}"])

    ways = {"Seven mixed requirements": ours(MIXED), "Seven content requirements": ours(CONTENT)}
    for work in ways.values():
        work(essays[-1][:300])
    largest = seconds(ours(CONTENT), "\n\n".join(essays)[:MAX_ESSAY_CHARACTERS])
    # Before the plain way's model is loaded.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )

    ways["The same, with a sentence added"] = revised
    ways["The plain way"] = plain_way()
    ways["The plain way"]("A short essay, to warm it.")
    spent = dict.fromkeys(ways, 0.0)
    for essay in essays[: options.essays]:
        for name, work in ways.items():
            spent[name] += seconds(work, essay) / options.essays
    print(instructions())
    print("| | Processor time an essay | Times the plain way's speed |\n|---|---|---|")
    for name, time_spent in spent.items():
        print(f"| {name} | {time_spent:.2f} s | {spent['The plain way'] / time_spent:.1f} |")
    print(f"The largest essay, with seven content requirements: {largest:.0f} s")
    print(f"Peak memory, loading and the largest essay included: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
