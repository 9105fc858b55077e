"""Fits the general scorer to the folds that `mlcore.training.encoder` trained.

It completes WORK/all, whose files are those that are shipped, and each fold's folder, whose
blend is fitted without that fold's prompts.
"""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import LinearRegression

from mlcore.runtime.weights import Arrays
from mlcore.scoring.general import COHESION_FROM, WEIGHTS_FILE
from mlcore.task import Trait
from mlcore.text.encoded import LANGUAGE_QUALITIES
from mlcore.training.encoder.corpora import Labels, read_essays
from mlcore.training.encoder.examples import TRAITS
from mlcore.training.encoder.held_out import Row, shares_of
from mlcore.training.prompts import FOLDS
from mlcore.training.scoring.blend import Group, fit_blends
from mlcore.training.scoring.unseen import held_out_rows, load_unseen


def _fit_language(rated: dict[str, Labels], rows: list[Row]) -> Arrays:
    """Fit cohesion's line, and find the language traits' error, on ELLIPSE's essays."""
    shares = np.array([shares_of(row) for row in rows])
    truth = np.array([[rated[row["id"]][trait][0] for trait in LANGUAGE_QUALITIES] for row in rows])
    found = shares[:, [TRAITS.index(trait) for trait in LANGUAGE_QUALITIES]]
    line = LinearRegression(positive=True).fit(
        shares[:, [TRAITS.index(trait) for trait in COHESION_FROM]],
        truth[:, LANGUAGE_QUALITIES.index(Trait.COHESION)],
    )
    return {
        "cohesion": np.append(line.coef_, line.intercept_),
        "language_error": np.array([np.sqrt(np.mean(np.square(found - truth)))]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--work", type=Path, required=True, help="the folder of trained folds")
    options = parser.parse_args()
    groups = [(one.fold, Group.of(one)) for one in load_unseen(options.data, options.work).values()]
    ellipse = [essay for essay in read_essays(options.data) if essay.corpus == "ellipse"]
    rated, folds = {e.id: e.labels for e in ellipse}, {e.id: str(e.fold) for e in ellipse}
    rows = [row for row in held_out_rows(options.work) if row["corpus"] == "ellipse"]
    for name in ["all", *map(str, range(FOLDS))]:
        blends = fit_blends([group for fold, group in groups if str(fold) != name])
        language = _fit_language(rated, [row for row in rows if folds[row["id"]] != name])
        (options.work / name / WEIGHTS_FILE).write_bytes(save(blends | language))


if __name__ == "__main__":
    main()
