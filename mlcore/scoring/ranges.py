"""From an estimate and its doubt to a score on the scale, with a range around it."""

from statistics import NormalDist

from mlcore.findings import Rung, Suggestion
from mlcore.task import Scale

_AIM = 0.78  # ranges grow by whole steps, and hold a little more than they aim for


def suggestion(
    share: float, belief: NormalDist, scale: Scale, model: Rung, examples: int = 0
) -> Suggestion:
    """`share` is the score to suggest and `belief` the teacher's, both as shares of the scale."""
    raw = scale.from_unit(min(1.0, max(0.0, share)))
    score = scale.snap(raw)

    def chance(low: float, high: float) -> float:
        below = belief.cdf(scale.to_unit(low - scale.step / 2)) if low > scale.minimum else 0
        up_to = belief.cdf(scale.to_unit(high + scale.step / 2)) if high < scale.maximum else 1
        return up_to - below

    # Widen towards the likelier side for as long as that brings the chance nearer to the aim.
    span = (score, score)
    while span != (scale.minimum, scale.maximum):
        low, high = span
        options = {(scale.snap(low - scale.step), high), (low, scale.snap(high + scale.step))}
        wider = max(sorted(options - {span}), key=lambda option: chance(*option))
        if chance(*wider) - _AIM > _AIM - chance(*span):
            break
        span = wider
    return Suggestion(float(score), round(raw, 4), float(span[0]), float(span[1]), model, examples)
