"""A rubric written as paragraphs: "Score of 6: …", under a heading for each criterion, if any."""

from collections import Counter

from documents.tables.rubrics.drafts import OVERALL, Draft, joined
from documents.tables.rubrics.labels import Label, opening_label
from documents.tables.rubrics.matrix import IsCriterion

_MOST_HEADING_WORDS = 8


def paragraphs(lines: list[str], is_criterion: IsCriterion) -> list[Draft]:
    """A level that has come before starts the next criterion."""
    openings = [opening_label(line.lstrip("-•* ")) for line in lines]
    # A numbered heading looks like a level too, but there are fewer of them.
    styles = Counter(opening[0] for opening in openings if opening)
    style = max(sorted(styles), key=lambda one: styles[one], default=None)
    groups: list[tuple[list[str], list[tuple[Label, list[str]]]]] = []
    latest: list[str] = []
    for line, opening in zip(lines, openings, strict=True):
        if not opening or opening[0] != style:
            latest.append(line)
            continue
        _, named, text = opening
        if not groups or _identity(named) in (_identity(one) for one, _ in groups[-1][1]):
            groups.append((_take_heading(latest, keep=int(bool(groups))), []))
        latest = [text]
        groups[-1][1].append((named, latest))
    groups = [(heading, levels) for heading, levels in groups if _are_levels(levels)]
    drafts = []
    for number, (heading, levels) in enumerate(groups, 1):
        draft = Draft.headed("\n".join(heading) or f"Criterion {number}")
        if len(groups) == 1 and ("rubric" in draft.name.lower() or not is_criterion(draft.name)):
            draft = Draft(OVERALL)
        draft.levels = [(named, joined(text)) for named, text in levels]
        drafts.append(draft)
    return drafts


def _are_levels(levels: list[tuple[Label, list[str]]]) -> bool:
    return len(levels) > 1 and any(any(text) for _, text in levels)


def _identity(named: Label) -> float | str:
    return named.name.casefold() if named.low is None else named.low


def _take_heading(lines: list[str], keep: int) -> list[str]:
    """Remove a heading, and any line under it, from the end of the lines."""
    for start in range(len(lines) - 1, max(keep, len(lines) - 2) - 1, -1):
        name = Draft.headed(lines[start]).name
        if len(name.split()) <= _MOST_HEADING_WORDS and not name.endswith((".", "?")):
            heading, lines[start:] = lines[start:], []
            return heading
    return []
