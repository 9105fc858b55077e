"""A rubric with no table: paragraphs such as "Score of 6: …", or a list of criteria."""

from collections import Counter

from documents.tables.rubrics.drafts import OVERALL, Draft, joined
from documents.tables.rubrics.labels import Counts, Label, is_level_name, opening_label
from documents.tables.rubrics.matrix import TOTAL, IsCriterion

_MOST_HEADING_WORDS = 8


def paragraphs(lines: list[str], is_criterion: IsCriterion) -> list[Draft]:
    """A level that has come before starts the next criterion."""
    if listed := _worth_points(lines, is_criterion):
        return listed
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


def _worth_points(lines: list[str], is_criterion: IsCriterion) -> list[Draft]:
    """A list such as "Thesis (10 points): takes a side", which has criteria and no levels."""
    drafts, others = [], []
    for line in (line.lstrip("-•* ") for line in lines):
        draft = Draft.headed(line)
        if draft.weight and draft.weight[0] is Counts.POINTS and draft.name:
            name, _, rest = draft.name.partition(": ")
            drafts.append(Draft(name, joined([rest, draft.description]), draft.weight))
        else:
            others.append(line)
    drafts = [draft for draft in drafts if not TOTAL.match(draft.name)]
    named = sum(is_criterion(d.name) and not is_level_name(d.name) for d in drafts)
    # "Clear thesis" and "Vague thesis" are two levels of one criterion.
    distinct = len({draft.name.rpartition(" ")[2] for draft in drafts}) == len(drafts)
    has_levels = sum(map(bool, map(opening_label, others))) > len(drafts)
    return drafts if named > len(drafts) / 2 and drafts[1:] and distinct and not has_levels else []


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
