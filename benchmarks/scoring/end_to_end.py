"""Agreement on a sample of essays read here, flags and all, by models that never saw their prompt.

The other benchmarks of scoring start from what the training run recorded. The first few essays are
also scored against the next prompt's article.
"""

import random
from dataclasses import replace
from statistics import fmean

import numpy as np

from benchmarks.corpus import parser
from benchmarks.scoring.trials import Trial, compare, fold_assessor
from mlcore.training.prompts import load_prompts
from mlcore.training.scoring.unseen import load_unseen

_MISPLACED = 15
_LINE = "{:22} QWK {:.3f} (recorded {:.3f}), bias {:+.2f} ({:+.2f}), wrong article {:+.2f}"


def main() -> None:
    arguments = parser(__doc__, folds=True)
    arguments.add_argument("--essays", type=int, default=100, help="of each prompt")
    arguments.add_argument("--group", choices=["long", "prompts"], default="long")
    options = arguments.parse_args()
    unseen, rows = load_unseen(options.data, options.work), []
    names = list(load_prompts(options.data, options.group))
    for name, other in zip(names, [*names[1:], names[0]], strict=True):
        prompt = unseen[name].prompt
        trial = Trial(fold_assessor(options.work, unseen[name].fold), unseen[name], prompt.task)
        chosen = random.Random(0).sample(
            range(len(prompt.rows)), min(options.essays, len(prompt.rows))
        )
        texts = [prompt.essays[at] for at in chosen]
        made = trial.suggest([], trial.assessor.assess(prompt.task, texts))
        here = compare(texts, trial.scores[chosen], made, prompt.scale)
        recorded = trial.test([], chosen)
        task = replace(prompt.task, articles=unseen[other].prompt.task.articles)
        misplaced = trial.assessor.assess(task, texts[:_MISPLACED])
        wrong = replace(trial, task=task).suggest([], misplaced)
        change = fmean(b.raw_score - a.raw_score for a, b in zip(made, wrong, strict=False))
        rows.append([here.qwk, recorded.qwk, here.bias, recorded.bias, change])
        print(_LINE.format(name, *rows[-1]))
    print(_LINE.format("mean", *np.mean(rows, 0)))


if __name__ == "__main__":
    main()
