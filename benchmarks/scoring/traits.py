"""Each trait's correlation with raters, and whether the traits come apart, on unseen prompts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.corpus import parser
from mlcore.hub import ModelSettings
from mlcore.scoring.general import COHESION_FROM, load_general
from mlcore.task import Trait
from mlcore.training.encoder.corpora import json_lines, read_essays
from mlcore.training.encoder.examples import TRAITS
from mlcore.training.encoder.held_out import Row, load_held_out, shares_of
from mlcore.training.prompts import FOLDS, load_prompts

# ASAP++ rated these for the source-based sets. None was trained on.
SOURCE_BASED = {
    "content": Trait.EVIDENCE,
    "language": Trait.VOCABULARY,
    "narrativity": Trait.COHESION,
}


def _shares(work: Path) -> Iterator[tuple[Row, np.ndarray]]:
    """Yield each essay with its share for each trait, before any deduction."""
    cohesion, parts = TRAITS.index(Trait.COHESION), [TRAITS.index(t) for t in COHESION_FROM]
    for fold in range(FOLDS):
        line = load_general(ModelSettings(weights=work / str(fold)))["cohesion"]
        for row in load_held_out(work / f"{fold}/held-out.npz"):
            shares = shares_of(row)
            shares[cohesion] = np.append(shares[parts], 1) @ line
            yield row, shares


def correlations(data: Path, shares: dict[tuple[str, str], np.ndarray]) -> None:
    pairs: dict[tuple[str, str], dict[str, list[tuple[float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for essay in read_essays(data):
        if essay.corpus in ("ellipse", "asap++") and (essay.prompt, essay.id) in shares:
            # ELLIPSE's prompts share a scale, and are pooled. ASAP's do not.
            pool = essay.prompt if essay.corpus == "asap++" else ""
            for trait, (label, _) in essay.labels.items():
                found = shares[essay.prompt, essay.id][TRAITS.index(trait)]
                pairs[essay.corpus, trait][pool].append((label, found))
    rated = {name: one.rows for name, one in load_prompts(data).items() if "content" in one.rows[0]}
    rated["asap-6"] = [
        {"id": r["id"], **r["traits"]}
        for r in json_lines(data / "traits/asap-6.jsonl")
        if r["traits"]
    ]
    for name, rows in rated.items():
        for row in rows:
            for column, trait in SOURCE_BASED.items():
                if (name, row["id"]) in shares:
                    found = shares[name, row["id"]][TRAITS.index(trait)]
                    pairs["asap++ 3-6", f"{trait} for {column}"][name].append(
                        (float(row[column]), found)
                    )
    for (corpus, name), pools in pairs.items():
        mean = np.mean([np.corrcoef(np.transpose(found))[0, 1] for found in pools.values()])
        print(f"{corpus:12} {name:28} {mean:.3f}")


def separation(
    rows: list[tuple[Row, np.ndarray]], shares: dict[tuple[str, str], np.ndarray]
) -> None:
    changes = defaultdict(list)
    for row, found in rows:
        if row["alteration"]:
            changes[row["alteration"]].append(found - shares[row["prompt"], row["id"]])
    print(f"\n{'change, in % of the scale':26}" + "".join(f"{trait[:9]:>10}" for trait in TRAITS))
    for name, moves in sorted(changes.items()):
        print(f"{name:21}{len(moves):5}" + "".join(f"{100 * c:+10.1f}" for c in np.mean(moves, 0)))


def main() -> None:
    options = parser(__doc__, folds=True).parse_args()
    rows = list(_shares(options.work))
    shares = {(row["prompt"], row["id"]): one for row, one in rows if not row["alteration"]}
    correlations(options.data, shares)
    separation(rows, shares)


if __name__ == "__main__":
    main()
