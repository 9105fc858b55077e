"""The locator against the plain way, on 30 essays of asap-6 with 3 requirements, models warm.

python -m benchmarks.locator_speed --data DIR [--threads N]
"""

import resource
import sys
import time
from collections.abc import Callable

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from benchmarks import corpus
from mlcore.hub import ModelSettings, fetch_model
from mlcore.locating.locator import Locator
from mlcore.locating.questions import normalise
from mlcore.task import Requirement

REQUIREMENTS = [
    Requirement("Describe an obstacle that the builders faced"),
    Requirement("Explain why dirigibles were unsafe over a city"),
    Requirement("Say what the law did not allow"),
]
Work = Callable[[str], object]


def plain_way() -> Work:
    """roberta-base-squad2 in float32, one requirement and essay at a time, with no padding."""
    folder = fetch_model("deepset/roberta-base-squad2")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForQuestionAnswering.from_pretrained(folder, dtype=torch.float32).eval()
    questions = [normalise(requirement.text) for requirement in REQUIREMENTS]

    @torch.inference_mode()
    def work(essay: str) -> None:
        for question in questions:
            model(**tokenizer(question, essay, truncation="only_second", return_tensors="pt"))

    return work


def timed(name: str, work: Work, essays: list[str]) -> float:
    work(essays[0])
    wall, processor = time.perf_counter(), time.process_time()
    for essay in essays:
        work(essay)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name}: {wall:.1f} s ({processor:.1f} s of processor time)")
    return wall


def main() -> None:
    parser = corpus.parser(__doc__)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    essays = corpus.load_prompts(options.data)["asap-6"].essays[:30]

    locator = Locator(ModelSettings.from_environment())
    ours = timed(locator.name, lambda essay: locator.locate(REQUIREMENTS, [essay]), essays)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print(f"Peak memory, loading included: {peak:.2f} GB")
    print(f"{timed('The plain way', plain_way(), essays) / ours:.1f} times faster")


if __name__ == "__main__":
    main()
