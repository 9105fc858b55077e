"""Each demographic group's standardised mean difference from the raters, on unseen prompts."""

from collections import defaultdict

import numpy as np

from benchmarks.corpus import parser
from benchmarks.scoring.trials import Trial, fold_assessor
from mlcore.training.scoring.unseen import load_unseen

COLUMNS = (
    *("gender", "race_ethnicity", "ell_status"),
    *("economically_disadvantaged", "student_disability_status"),
)
_FEWEST = 15


def main() -> None:
    options = parser(__doc__, folds=True).parse_args()
    differences, scores = defaultdict(list), []
    for unseen in load_unseen(options.data, options.work).values():
        rows = unseen.prompt.rows
        known = [at for at, row in enumerate(rows) if row.get("gender")]
        trial = Trial(fold_assessor(options.work, unseen.fold), unseen, unseen.prompt.task)
        for at, made in zip(
            known, trial.suggest([], [unseen.findings[at] for at in known]), strict=True
        ):
            scores.append(trial.scores[at])
            for group in ["everyone", *(f"{c}: {rows[at][c]}" for c in COLUMNS if rows[at][c])]:
                differences[group].append(made.score - trial.scores[at])
    # One standard deviation for all, so that a small group's own cannot inflate its figure.
    spread = np.std(scores, ddof=1)
    for group, found in sorted(differences.items()):
        if len(found) >= _FEWEST:
            mean = np.mean(found) / spread
            margin = 1.96 * np.std(found, ddof=1) / np.sqrt(len(found)) / spread
            print(f"{group:64} {len(found):4} {mean:+.2f} ± {margin:.2f}")


if __name__ == "__main__":
    main()
