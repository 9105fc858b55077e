"""An essay's suggested scores, as `grade` prints them."""

from collections.abc import Sequence
from typing import Any

from assignments.rubrics.criteria import CriterionSpec, level_reached
from assignments.rubrics.totals import total, worth
from grading.feedback.advice.situation import Scored
from grading.feedback.content import Feedback
from mlcore.findings import Rung, Suggestion

Suggestions = Sequence[Suggestion | None]


def whole(rubric: Sequence[CriterionSpec], suggestions: Suggestions) -> Suggestion | None:
    """The only criterion's suggestion, or the total of several once each has one."""
    found = [one for one in suggestions if one]
    if len(rubric) == 1 or len(found) < len(rubric):
        return suggestions[0] if len(rubric) == 1 else None
    score, raw_score, low, high = (
        round(total(rubric, [getattr(one, name) for one in found]).points, 2)
        for name in ("score", "raw_score", "low", "high")
    )
    weakest = min((one.model for one in found), key=list(Rung).index)
    return Suggestion(score, raw_score, low, high, weakest)


def as_scored(rubric: Sequence[CriterionSpec], suggestions: Suggestions) -> list[Scored]:
    """The suggestions as the scores that advice follows. A criterion's name serves as its key."""
    return [
        Scored.of(spec.name, spec.name, spec.for_scoring, spec.levels, suggestion.score)
        for spec, suggestion in zip(rubric, suggestions, strict=True)
        if suggestion
    ]


def described(
    rubric: Sequence[CriterionSpec], suggestions: Suggestions, feedback: Feedback
) -> dict[str, Any]:
    return {
        **_numbers(whole(rubric, suggestions)),
        "out_of": _number(round(sum(worth(rubric)), 2) if rubric[1:] else rubric[0].maximum),
        "criteria": [
            {**_criterion(spec, suggestion), "comment": feedback.comment_on(spec.name) or None}
            for spec, suggestion in zip(rubric, suggestions, strict=True)
        ],
    }


def _criterion(criterion: CriterionSpec, suggestion: Suggestion | None) -> dict[str, Any]:
    reasons = suggestion.reasons if suggestion else ()
    waiting = [] if suggestion else ["Nothing can be suggested for this until essays are scored."]
    return {
        "name": criterion.name,
        "trait": criterion.for_scoring.judged,
        **_numbers(suggestion),
        "descriptor": suggestion and level_reached(criterion.levels, suggestion.score),
        "reasons": [reason.text for reason in reasons] + waiting,
        "reason_spans": [None if r.start is None else [r.start, r.end] for r in reasons],
    }


def _numbers(suggestion: Suggestion | None) -> dict[str, Any]:
    return {
        "score": suggestion and _number(suggestion.score),
        "raw_score": suggestion and round(suggestion.raw_score, 4),
        "low": suggestion and _number(suggestion.low),
        "high": suggestion and _number(suggestion.high),
        "model": suggestion and suggestion.model,
    }


def _number(value: float) -> float:
    return int(value) if float(value).is_integer() else value
