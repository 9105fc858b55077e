"""Runs a trained scorer without the shipped weights, which later releases will replace."""

from types import SimpleNamespace

import numpy as np


def shares_of_made_up_essays(weights):
    from mlcore.scoring import AWARE_WIDTH
    from mlcore.scoring.training import load_trained

    def essay(sentences):
        aware = np.arange(sentences * AWARE_WIDTH).reshape(sentences, -1) * 37 % 101 - 50
        return SimpleNamespace(arrays={"aware": aware.astype(np.int8)}, spans=[(0, 1)] * sentences)

    return load_trained(weights, is_essay=False)([essay(2), essay(5), essay(9)]).tolist()
