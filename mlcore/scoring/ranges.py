"""From an estimate and its doubt to a score on the scale, with a range around it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

from mlcore.findings import Answer, Reason, Rung, Suggestion
from mlcore.task import Scale

_AIM = 0.78
_OVERSHOOT_COST = 1.4  # on a short scale, one more step takes a range far past the aim


def suggestion(
    share: float, belief: NormalDist, scale: Scale, model: Rung, examples: int = 0
) -> Suggestion:
    """`share` is the score to suggest and `belief` the teacher's, both as shares of the scale."""
    raw = scale.from_unit(min(1.0, max(0.0, share)))
    score, width = scale.snap(raw), scale.maximum - scale.minimum

    def chance(low: float, high: float) -> float:
        below = belief.cdf(scale.to_unit(low - scale.step / 2)) if low > scale.minimum else 0
        up_to = belief.cdf(scale.to_unit(high + scale.step / 2)) if high < scale.maximum else 1
        return up_to - below

    # Widen towards the likelier side for as long as that brings the chance nearer to the aim.
    span, cost = (score, score), _OVERSHOOT_COST if scale.step / width >= 0.1 else 1
    while span != (scale.minimum, scale.maximum):
        low, high = span
        options = {(scale.snap(low - scale.step), high), (low, scale.snap(high + scale.step))}
        wider = max(sorted(options - {span}), key=lambda option: chance(*option))
        if cost * (chance(*wider) - _AIM) > _AIM - chance(*span):
            break
        span = wider
    return Suggestion(float(score), round(raw, 4), float(span[0]), float(span[1]), model, examples)


def share_met(answers: Sequence[Answer], scale: Scale) -> Suggestion | None:
    """Suggest the share of requirements that are met."""
    if not answers:
        return None
    met = sum(answer.answered for answer in answers)
    share = met / len(answers)
    doubt = math.sqrt(sum(a.confidence * (1 - a.confidence) for a in answers)) / len(answers)
    made = suggestion(share, NormalDist(share, max(doubt, 1e-6)), scale, Rung.REQUIREMENTS)
    return replace(made, reasons=(Reason(f"It meets {met} of the {len(answers)} requirements."),))
