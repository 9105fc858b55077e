"""What essays say, and how alike they are in it. No criterion changes that, so they share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from mlcore.scoring.general import Scores
from mlcore.scoring.profile import Profile
from mlcore.text.terms import plain_words

_GRAMS = HashingVectorizer(
    analyzer="char_wb",
    ngram_range=(3, 5),
    n_features=2**18,
    alternate_sign=False,
    norm=None,
    dtype=np.float32,
)


@dataclass(frozen=True, eq=False)
class Contents:
    """Essays, a row each."""

    summaries: Scores
    meanings: Scores
    wordings: sparse.csr_matrix

    @property
    def nbytes(self) -> int:
        arrays = (self.summaries, self.meanings, self.wordings.data, self.wordings.indices)
        return sum(array.nbytes for array in arrays)


_in_use: WeakValueDictionary[tuple[int, ...], Contents] = WeakValueDictionary()


def contents_of(essays: Sequence[Profile]) -> Contents:
    """Return the same object for the same essays, for as long as anything holds it."""
    key = tuple(hash((one.findings.text, one.findings.features.vector)) for one in essays)
    if (contents := _in_use.get(key)) is None:
        contents = _in_use[key] = Contents(
            summaries=np.array([essay.arrays["summary"] for essay in essays], np.float64),
            meanings=np.array([essay.arrays["meaning"] for essay in essays], np.float64),
            wordings=sparse.vstack([_wording(essay.sentences) for essay in essays], format="csr"),
        )
    return contents


@lru_cache(maxsize=2)  # each criterion compares its examples with each other, then with the essays
def likeness(a: Contents, b: Contents) -> dict[str, Scores]:
    """Return a kernel for each part of the contents, with a row for each essay of `a`."""
    return {
        "summary": rbf_kernel(a.summaries, b.summaries, gamma=0.02),
        "meaning": rbf_kernel(a.meanings, b.meanings, gamma=1.0),
        "wording": (a.wordings @ b.wordings.T).toarray(),
    }


@lru_cache(maxsize=4096)
def _wording(sentences: tuple[str, ...]) -> sparse.csr_matrix:
    """Which runs of letters occur: a bag of words that forgives spelling."""
    return normalize(_GRAMS.transform([" ".join(plain_words(" ".join(sentences)))]).sign())
