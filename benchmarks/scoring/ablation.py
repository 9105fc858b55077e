"""What the network adds on an unseen prompt, and what the wrong article does to its score."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchmarks.corpus import parser
from benchmarks.scoring.trials import beyond_length
from mlcore.flags.checks import LEAST_RELEVANCE
from mlcore.metrics import qwk
from mlcore.scoring.general import COLUMNS, FROM_NETWORK, contributions
from mlcore.scoring.measures import FAULT_MEASURES, MEASURES, PART_MEASURES
from mlcore.task import Writing
from mlcore.training.scoring.blend import Group, fit_blends
from mlcore.training.scoring.unseen import held_out_rows, load_unseen

_COUNTS = [name for name in MEASURES if name not in (*FAULT_MEASURES, *PART_MEASURES)]
KEPT = {
    "length alone": ["words"],
    "network alone": list(FROM_NETWORK),
    "counts alone": _COUNTS,
    "counts and network": [*_COUNTS, *FROM_NETWORK],
    "all but network": [name for name in COLUMNS if name not in FROM_NETWORK],
    "all": list(COLUMNS),
}


def main() -> None:
    options = parser(__doc__, folds=True).parse_args()
    unseen = load_unseen(options.data, options.work)
    groups = {name: Group.of(one) for name, one in unseen.items()}
    long = [name for name, group in groups.items() if group.is_essay]
    for title, names in KEPT.items():
        narrowed = {name: replace(one, weighed=names) for name, one in groups.items()}
        rows = []
        for name in long:
            others = [one for other, one in narrowed.items() if other != name]
            blend = {
                k.partition(".")[2]: v
                for k, v in fit_blends(others).items()
                if k.startswith(Writing.ESSAY)
            }
            group = narrowed[name]
            line = contributions(group.table, blend).sum(1)
            shares = np.interp(line + blend["level"], blend["knots"], blend["curve"])
            rated, given = (
                [group.scale.from_unit(s) for s in one] for one in (group.shares, shares)
            )
            texts = [one.findings.text for one in unseen[name].profiles if one.spans]
            rows.append(
                [qwk(rated, given, group.scale) or 0, beyond_length(texts, group.shares, shares)]
            )
        print("{:18} QWK {:.3f}, beyond length {:.3f}".format(title, *np.mean(rows, 0)))

    pairs = defaultdict(list)
    for row in held_out_rows(options.work):
        if row["corpus"] == "long" and not row["alteration"]:
            judged = [1 + 5 * row[f"{side}content"][0] for side in ("", "wrong_")]
            astray = [expit(row[f"{s}relevance"][0]) < LEAST_RELEVANCE for s in ("", "wrong_")]
            pairs[row["prompt"]].append(judged + astray)
    print("with its own article and a wrong one: the judge's score, and how many are irrelevant")
    for name, found in pairs.items():
        print("{:22} {:.2f} {:.2f} {:6.1%} {:6.1%}".format(name, *np.mean(found, 0)))


if __name__ == "__main__":
    main()
