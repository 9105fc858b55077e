"""The general scorer: what to expect of an essay before any teacher has scored one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.hub import ModelSettings
from mlcore.runtime.weights import Arrays, read_weights
from mlcore.scoring.measures import GROUPS, MEASURES
from mlcore.scoring.profile import Profile
from mlcore.task import LANGUAGE_TRAITS, Trait, Writing
from mlcore.text.encoded import LANGUAGE_QUALITIES

WEIGHTS_FILE = "general.safetensors"
FROM_NETWORK = tuple(map(str, (Trait.EVIDENCE, Trait.REASONING, Trait.OVERALL)))
COLUMNS = (*MEASURES, *map(str, LANGUAGE_QUALITIES), *FROM_NETWORK)
# Cohesion lies partly between sentences, where a head that reads one at a time cannot see it.
COHESION_FROM = (Trait.COHESION, Trait.VOCABULARY, Trait.SENTENCE_STRUCTURE, Trait.ORGANISATION)
PARTS = ("centre", "spread", "rough", "weights", "shifts", "level", "knots", "curve", "errors")
_FARTHEST_HEIGHT = 0.3
_EASED_WITHIN = 0.07
_NETWORK_ALONE = 1.3  # the errors are the blend's, and the network's own scores are less sure
_USUAL_DISTANCE = 2.0  # in standard deviations; few essays that it learnt from are farther out

Scores = NDArray[np.float64]


def load_general(settings: ModelSettings) -> Arrays:
    required = [
        "language_error",
        "cohesion",
        *(f"{kind}.{part}" for kind in Writing for part in PARTS),
    ]
    return read_weights(settings.weights_file(WEIGHTS_FILE), required)[0]


def columns(essays: Sequence[Profile]) -> Scores:
    rows = [[essay.values[name] for name in COLUMNS] for essay in essays]
    return np.array(rows).reshape(-1, len(COLUMNS))


def heights(standardised: Scores, rough: Scores) -> Scores:
    """Return a column of how far above a middling essay a plain line puts each."""
    found: Scores = (standardised @ rough[:, None]).clip(-_FARTHEST_HEIGHT, _FARTHEST_HEIGHT)
    return found


def contributions(table: Scores, blend: Arrays) -> Scores:
    """Return what each column adds. What parts strong essays is not what parts weak ones."""
    standardised = (table - blend["centre"]) / blend["spread"]
    weights = blend["weights"] + heights(standardised, blend["rough"]) * blend["shifts"]
    found: Scores = standardised * weights
    return found


def _eased(shares: Scores) -> Scores:
    """Ease into both ends of the scale, so that essays beyond them keep their order."""
    inside = shares.clip(_EASED_WITHIN, 1 - _EASED_WITHIN)
    beyond = shares - inside
    eased: Scores = inside + _EASED_WITHIN * beyond / (_EASED_WITHIN + np.abs(beyond))
    return eased


class GeneralScorer:
    """Scores one trait of one kind of writing, in shares of any scale.

    The overall score is a weighted sum of the network's and the measures. Any other trait is the
    network's alone, so that a fault in one does not lower the rest.
    """

    def __init__(self, arrays: Arrays, writing: Writing, trait: Trait, has_article: bool) -> None:
        self.trait, self.has_article = trait, has_article
        self.is_essay = writing is Writing.ESSAY
        self.is_blend = trait is Trait.OVERALL and has_article
        self._own = {part: arrays[f"{writing}.{part}"] for part in PARTS}
        self._cohesion = arrays["cohesion"]
        self._language_error = float(arrays["language_error"][0])

    def standardised(self, essays: Sequence[Profile]) -> Scores:
        scores: Scores = (columns(essays) - self._own["centre"]) / self._own["spread"]
        return scores

    def expected(self, essays: Sequence[Profile]) -> Scores:
        """Return the mean share that raters would give. It may pass 0 and 1."""
        if self.trait is Trait.COHESION:
            rows = [[*(essay.values[trait] for trait in COHESION_FROM), 1] for essay in essays]
            return np.array(np.reshape(rows, (-1, len(self._cohesion))) @ self._cohesion)
        if not self.is_blend:
            return np.array([essay.values[self.trait] for essay in essays])
        scores: Scores = contributions(columns(essays), self._own).sum(1) + self._own["level"]
        return scores

    def suggested(self, expected: Scores) -> Scores:
        """Expected scores huddle in the middle of the scale, where raters use all of it."""
        if self.trait in LANGUAGE_TRAITS:
            return _eased(0.5 + 1.25 * (expected - 0.5))
        return _eased(np.interp(expected, self._own["knots"], self._own["curve"]))

    def doubts(self, essays: Sequence[Profile]) -> Scores:
        """Return the standard deviation of a rater's share, wider for an unusual essay."""
        if self.trait in LANGUAGE_TRAITS:
            few_words = np.array([essay.values["words"] < 1.5 for essay in essays])
            return np.asarray(self._language_error * (1 + 0.5 * few_words))
        distance = np.sqrt(np.square(self.standardised(essays)).mean(1))
        errors = np.interp(self.expected(essays), self._own["knots"], self._own["errors"])
        doubts: Scores = errors * np.maximum(1, distance / _USUAL_DISTANCE)
        return doubts if self.is_blend else _NETWORK_ALONE * doubts

    def pulls(self, essay: Profile) -> dict[str, float]:
        """Return how far each group of measures moves the blend from a middling essay's."""
        moved = dict(zip(COLUMNS, contributions(columns([essay]), self._own)[0], strict=True))
        groups = GROUPS | {"language": tuple(map(str, LANGUAGE_QUALITIES))}
        return {group: float(sum(moved[name] for name in names)) for group, names in groups.items()}
