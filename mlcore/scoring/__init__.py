"""Suggested scores: the co-attention network and the ladder of scorers built on it."""

FEATURES_VERSION = 2  # raise it when a feature or the shipped scorer changes
MIN_TRAINING_EXAMPLES = 100
MIN_EXAMPLES_WITHOUT_BASIS = 3  # scored essays before a criterion such as language is suggested
MOST_EXAMPLES = 2000  # the latest that suggestions adapt to; the fit is cubic in their number
FITS_KEPT = 4  # a rubric's worth: each batch of a class would otherwise make the same ones again
