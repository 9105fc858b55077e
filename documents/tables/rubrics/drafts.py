"""From criteria as a file words them to scales and weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from documents.errors import Unreadable
from documents.tables.rubrics.labels import Counts, Label, Weight, best_first, without_weight
from documents.tables.rubrics.parts import Criterion, Doubts

OVERALL = "Overall"
_LONGEST_NAME = 80


@dataclass
class Draft:
    name: str
    description: str = ""
    weight: Weight | None = None
    levels: list[tuple[Label, str]] = field(default_factory=list)

    @classmethod
    def headed(cls, heading: str) -> "Draft":
        """From a heading such as "1. Claim (30%): what the essay argues"."""
        text, weight = without_weight(re.sub(r"^(?:\d{1,2}|[A-Z])[.)] +", "", heading))
        first, *others = re.split(r"\n+(?![a-z&/])(?<![&/,]\n)(?<! and\n)(?<! of\n)", text)
        name = " ".join(first.split()).rstrip(":")
        if (parts := re.split(r": | [–—-] ", name, maxsplit=1))[1:] and len(parts[1].split()) > 3:
            name, others = parts[0], [parts[1], *others]
        if len(name) > _LONGEST_NAME:
            name, others = name[:_LONGEST_NAME].rsplit(" ", 1)[0], [name, *others]
        return cls(name, joined(others), weight)


def joined(lines: Sequence[str]) -> str:
    """Lines as one text, without the breaks that only wrapped a sentence."""
    text = re.sub(r"\n+", "\n", "\n".join(line for line in lines if line))
    return re.sub(r"(?<![.:])\n(?=[a-z(])|(?<=,)\n(?![-•*])", " ", text)


def finished(drafts: Sequence[Draft], doubts: Doubts) -> tuple[Criterion, ...]:
    scales = [_scale(draft, doubts) for draft in drafts]
    weights = _weights(drafts, [(low, high) for low, high, _, _ in scales], doubts)
    return tuple(
        Criterion(draft.name, low, high, step, weight, levels, draft.description)
        for draft, (low, high, step, levels), weight in zip(drafts, scales, weights, strict=True)
    )


def _scale(
    draft: Draft, doubts: Doubts
) -> tuple[float, float, float, tuple[tuple[float, str], ...]]:
    """The lowest and highest score, the step, and each level at the score where it starts."""
    texts: dict[float, list[str]] = {}
    ends: set[float] = set()
    banded = False
    for (low, high), (named, text) in zip(_points(draft, doubts), draft.levels, strict=True):
        ends |= {low, high}
        banded |= low < high
        texts.setdefault(low, []).append(": ".join(filter(None, [named.name, text])))
    if not draft.levels and draft.weight and draft.weight[0] is Counts.POINTS:
        ends = {draft.weight[1]}
    if len(ends) == 1:
        ends, banded = {0, *ends}, True
    if len(ends) < 2 or max(ends) <= 0:
        raise Unreadable(f"“{draft.name}” has no levels or points. Add them, or remove it.")
    levels = {}
    for score, found in sorted(texts.items()):
        if len(distinct := [text for text in dict.fromkeys(found) if text]) > 1:
            doubts.notes.append(f"{draft.name} describes {score:g} twice. Both are kept.")
        if distinct:
            levels[score] = "\n".join(distinct)
    hundredths = [round(100 * (end - min(ends))) for end in ends]
    step = math.gcd(*hundredths, *[100] * banded) / 100
    return min(ends), max(ends), step, tuple(levels.items())


def _points(draft: Draft, doubts: Doubts) -> list[tuple[float, float]]:
    labels = [named for named, _ in draft.levels]
    given = [(one.low, one.high) for one in labels if one.low is not None and one.high is not None]
    if len(given) == len(labels):
        return given
    if given:
        bare = next(one.name for one in labels if one.low is None)
        raise Unreadable(
            f"{draft.name}: the level “{bare}” has no points, but others do. Add them."
        )
    names = [one.name for one in labels]
    downwards = best_first(names)
    if downwards is None:
        first, last = (
            named.name or text[:60] for named, text in (draft.levels[0], draft.levels[-1])
        )
        choices = {"best-first": first, "best-last": last}
        downwards = doubts.ask("order", "Which level is the best?", choices) == "best-first"
    doubts.notes.append(f"The levels have no points, so they count from 1 to {len(names)}.")
    scores = range(len(names), 0, -1) if downwards else range(1, len(names) + 1)
    return [(float(score), float(score)) for score in scores]


def _weights(
    drafts: Sequence[Draft], scales: Sequence[tuple[float, float]], doubts: Doubts
) -> list[float]:
    """Weights that give the file's own total, under the rules in docs/rubrics.md."""
    stated = [draft.weight for draft in drafts if draft.weight]
    if len(drafts) == 1 or not stated:
        return [1.0] * len(drafts)
    added = sum(number for _, number in stated)
    if any(counts is Counts.PERCENT for counts, _ in stated):
        return _percentages(drafts, added, doubts)
    if len(stated) == len(drafts) and {counts for counts, _ in stated} == {Counts.TIMES}:
        for whole in (1, 100):
            if math.isclose(added, whole, rel_tol=0.011):
                return [round(number * 100 / whole, 6) for _, number in stated]
    if bare := [draft.name for draft in drafts if not draft.weight]:
        doubts.notes.append(f"With no weight given, {' and '.join(bare)} counted once.")
    tops = [high for _, high in scales]
    worths = [
        top if not (w := draft.weight) else w[1] * (top if w[0] is Counts.TIMES else 1)
        for draft, top in zip(drafts, tops, strict=True)
    ]
    if worths == tops or len(set(scales)) == 1:
        return [worth / top for worth, top in zip(worths, tops, strict=True)]
    return worths


def _percentages(drafts: Sequence[Draft], added: float, doubts: Doubts) -> list[float]:
    bare = [draft.name for draft in drafts if not draft.weight]
    if bare:
        doubts.notes.append(f"With no weight given, {' and '.join(bare)} shared what was left.")
    each = max(100 - added, 0) / len(bare) if bare else 0
    weights = [draft.weight[1] if draft.weight else each for draft in drafts]
    if not any(weights) or abs(sum(weights) - 100) <= 1:
        return weights
    doubts.notes.append(f"The weights add up to {sum(weights):g}%, and were scaled to 100%.")
    return [round(100 * weight / sum(weights), 2) for weight in weights]
