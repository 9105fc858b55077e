"""The argument's parts against PERSUADE's annotators: F1 over letters, on unseen prompts."""

from collections import defaultdict

import numpy as np

from benchmarks.corpus import parser
from mlcore.elements.step import elements_of
from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder.corpora import read_essays
from mlcore.training.scoring.unseen import held_out_rows


def main() -> None:
    options = parser(__doc__, folds=True).parse_args()
    essays = {(essay.prompt, essay.id): essay for essay in read_essays(options.data)}
    tables: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(ELEMENTS), len(ELEMENTS))))
    for row in held_out_rows(options.work):
        essay = essays[row["prompt"], row["id"]]
        if essay.elements and not row["alteration"]:
            marked, found = np.zeros((2, len(essay.text)), int)
            for label, start, end in essay.elements:
                marked[start:end] = label
            for element in elements_of(Doc(essay.text), row["elements"] / 255):
                found[element.start : element.end] = ELEMENTS.index(element.kind)
            letters = np.array([letter.isalpha() for letter in essay.text])
            np.add.at(tables[essay.prompt], (marked[letters], found[letters]), 1)
    print(f"{'':38}" + "".join(f"{name[:8]:>9}" for name in (*ELEMENTS[1:], "macro")))
    for name, table in [*sorted(tables.items()), ("all", np.sum(list(tables.values()), 0))]:
        f1 = (2 * table.diagonal() / (table.sum(0) + table.sum(1)).clip(1))[1:]
        print(f"{name:38}" + "".join(f"{value:9.3f}" for value in (*f1, f1.mean())))


if __name__ == "__main__":
    main()
