"""Agreement with raters on each rung, with the prompt and its article left out of the weights."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpus import ASAP, FOLDS, Prompt, sharing_article
from benchmarks.remembering import RememberingEncoder, parser
from benchmarks.scoring_weights import Builder
from mlcore.assessor import Assessor
from mlcore.findings import Example, Findings
from mlcore.metrics import qwk
from mlcore.scoring.general import Scores
from mlcore.task import Basis, Criterion
from mlcore.text import words

DRAWS = 10
CLASS_SIZE = 30
CRITERIA = {
    "content": Basis.CONTENT,
    "prompt_adherence": Basis.CONTENT,
    "language": Basis.OTHER,
    "narrativity": Basis.OTHER,
}


@dataclass(frozen=True)
class Result:
    qwk: float
    length_alone: float
    coverage: float  # the share of ranges that hold the rater's score


def log_lengths(prompt: Prompt) -> Scores:
    return np.log1p([len(words(essay)) for essay in prompt.essays])


def length_line(lengths: Scores, shares: Scores) -> np.poly1d:
    """The line through the means with the scores' own spread, which is the best one for QWK."""
    slope = shares.std() / lengths.std()
    return np.poly1d([slope, shares.mean() - slope * lengths.mean()])


@dataclass(frozen=True)
class Trial:
    """One column of scores on a prompt that the assessor has never seen."""

    assessor: Assessor
    prompt: Prompt
    findings: list[Findings]
    lengths: Scores
    scores: Scores
    criterion: Criterion

    def examples(self, known: Sequence[int]) -> list[Example]:
        return [Example(self.findings[i], float(self.scores[i])) for i in known]

    def test(
        self,
        known: Sequence[int],
        tested: Sequence[int],
        trained: bytes | None = None,
        line: np.poly1d | None = None,
    ) -> Result:
        scale, truth = self.criterion.scale, self.scores[list(tested)].tolist()
        essays = [self.findings[i] for i in tested]
        found = self.assessor.suggest(
            self.prompt.task, self.criterion, essays, self.examples(known), trained
        )
        made = [suggestion for suggestion in found if suggestion]
        if line is None:
            shares = np.array([scale.to_unit(self.scores[i]) for i in known])
            line = length_line(self.lengths[list(known)], shares)
        by_length = [scale.from_unit(share) for share in line(self.lengths[list(tested)])]
        return Result(
            qwk(truth, [suggestion.score for suggestion in made], scale) or 0.0,
            qwk(truth, by_length, scale) or 0.0,
            fmean(s.low <= score <= s.high for s, score in zip(made, truth, strict=True)),
        )

    def draws(self, count: int, *, chosen: bool = False) -> Iterator[Result]:
        """Random scored essays, or those that the product asks for out of a random class."""
        everyone = range(len(self.findings))
        for seed in range(DRAWS):
            known = random.Random(seed).sample(everyone, CLASS_SIZE if chosen else count)
            if chosen:
                essays = [self.findings[i] for i in known]
                first = self.assessor.score_first(self.prompt.task, essays, [], count)
                known = [known[index] for index in first]
            yield self.test(known, sorted(set(everyone) - set(known)))

    def folds(self, count: int) -> Iterator[tuple[str, Result]]:
        """Training gets the four other folds, and holds out a quarter of them itself."""
        for run in range(count):
            train, select, test = self.prompt.split(run)
            started = time.process_time()
            known = train + select
            training = self.assessor.train(self.prompt.task, self.criterion, self.examples(known))
            print(f"  {time.process_time() - started:.0f} CPU s, took over: {training.better}")
            adapted, trained = self.test(known, test), self.test(known, test, training.weights)
            yield "folds, adapted", adapted
            yield "folds, trained", trained
            yield "folds, as chosen", trained if training.better else adapted


def rows(
    assessor: Assessor, prompt: Prompt, line: np.poly1d, folds: int
) -> Iterator[tuple[str, Result]]:
    findings = assessor.assess(prompt.task, prompt.essays)
    whole = Trial(
        assessor, prompt, findings, log_lengths(prompt), prompt.column(), Criterion(prompt.scale)
    )
    trials = {"": whole} | {
        f"{name}, ": replace(
            whole, scores=prompt.column(name), criterion=Criterion(prompt.scale, basis)
        )
        for name, basis in CRITERIA.items()
        if name in prompt.rows[0]
    }
    for name, trial in trials.items():
        if trial.criterion.basis is Basis.CONTENT:
            yield f"{name}no scores", trial.test([], range(len(findings)), line=line)
        for count in (10, 30):
            yield from ((f"{name}{count} scores", result) for result in trial.draws(count))
    yield from (("10 chosen of 30", result) for result in whole.draws(10, chosen=True))
    if prompt.name in ASAP:
        yield from whole.folds(folds)


def _cell(results: Sequence[Result]) -> str:
    return (
        f"QWK {fmean(r.qwk for r in results):.3f}"
        f"  length alone {fmean(r.length_alone for r in results):.3f}"
        f"  coverage {fmean(r.coverage for r in results):.3f}"
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--prompts", nargs="+", help="only these; by default, all")
    arguments.add_argument(
        "--folds", type=int, choices=range(FOLDS + 1), default=FOLDS, help="of ASAP's, to train on"
    )
    arguments.add_argument("--weights", type=Path, help="a folder to keep and reuse weights in")
    options = arguments.parse_args()
    builder = Builder(options.data, RememberingEncoder(options.cache))
    prompts = builder.prompts
    table: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as scratch:
        for name in options.prompts or prompts:
            unseen = sharing_article(prompts, name)
            seen = [prompt for prompt in prompts.values() if prompt.name not in unseen]
            line = length_line(
                np.concatenate([log_lengths(prompt) for prompt in seen]),
                np.array([p.scale.to_unit(score) for p in seen for score in p.column()]),
            )
            assessor = builder.stranger_to(name, options.weights or Path(scratch))
            for row, result in rows(assessor, prompts[name], line, options.folds):
                table[row][name].append(result)
            for row in (row for row in table if name in table[row]):
                print(f"{name:21} {row:28} {_cell(table[row][name])}")

    for title, names in {"ASAP": ASAP, "all": tuple(prompts)}.items():
        for row, by_prompt in table.items():
            present = [name for name in names if name in by_prompt]
            results = [result for name in present for result in by_prompt[name]]
            if results:
                print(f"{f'{title}, mean of {len(present)}':21} {row:28} {_cell(results)}")


if __name__ == "__main__":
    main()
