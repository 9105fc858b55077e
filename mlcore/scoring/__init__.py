"""Suggested scores: the co-attention network and the ladder of scorers built on it."""

from mlcore.task import Trait

FEATURES_VERSION = 4  # of the stored format, and of the encoder: a trained scorer fits only one
MIN_TRAINING_EXAMPLES = 100
MIN_EXAMPLES_WITHOUT_BASIS = 3  # scored essays before a criterion with no trait is suggested
MOST_EXAMPLES = 2000  # the latest that suggestions adapt to; the fit is cubic in their number

# The network's outputs, in the order of its weights.
CONTENT_TRAITS = (Trait.OVERALL, Trait.CLAIM, Trait.EVIDENCE, Trait.REASONING, Trait.ORGANISATION)
AWARE_WIDTH, SUMMARY_WIDTH = 128, 64
