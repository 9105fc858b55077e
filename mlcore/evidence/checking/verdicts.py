"""Decides which sentences disagree with the article, by their words and an entailment model.

The model alone calls many an unrelated pair a contradiction. So it is asked only about a report
that is close to its source and differs from it, and the looser the link the more else must agree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlcore.evidence.checking.figures import wrong_figure
from mlcore.evidence.checking.quotations import misquoted
from mlcore.evidence.checking.reports import Report, report_in
from mlcore.evidence.checking.words import denial_differs, opposite, other_name
from mlcore.evidence.particulars import names, particulars
from mlcore.runtime.entailment import Judgement
from mlcore.text import words
from mlcore.text.comparison import Comparison
from mlcore.text.terms import is_content, plain, plain_words

_MOST_CHANGED = 2
_VAGUE = frozenset({"many", "lot", "lots", "thing", "things", "stuff", "etc"})

Judge = Callable[[Sequence[tuple[str, str]]], list[Judgement]]


@dataclass(frozen=True)
class Suspicion:
    reason: str
    source: int  # the article's sentence
    contradiction: float = 0.0  # the least probability of it that confirms the suspicion
    entailment: float = 1.0  # a probability of it above this clears the report


def mismatches(essay: Comparison, judge: Judge) -> dict[int, tuple[int, str]]:
    """Return, by the number of each sentence that disagrees, its source and the reason."""
    if not essay.index.passages:
        return {}
    reports = {n: report for n in range(len(essay.sentences)) if (report := report_in(essay, n))}
    suspects = {n: found for n, report in reports.items() if (found := _suspicion(report))}
    if not suspects:
        return {}
    texts = essay.index.texts
    first = judge([(texts[found.source], reports[n].text) for n, found in suspects.items()])
    confirmed = {
        n: found
        for (n, found), judged in zip(suspects.items(), first, strict=True)
        if judged.contradiction >= found.contradiction and judged.entailment <= found.entailment
    }
    # The report may be true to another of the article's sentences.
    others = [
        (n, c) for n, one in confirmed.items() for c in reports[n].candidates if c != one.source
    ]
    second = judge([(texts[candidate], reports[n].text) for n, candidate in others])
    cleared = {n for (n, _), judged in zip(others, second, strict=True) if judged.entailment > 0.8}
    return {n: (one.source, one.reason) for n, one in confirmed.items() if n not in cleared}


def _suspicion(report: Report) -> Suspicion | None:
    source, shared, closeness = report.candidates[0], len(report.shared), report.closeness
    foreign, share = misquoted(report)
    if foreign:
        added = ", ".join(f"“{word}”" for word in list(dict.fromkeys(foreign))[:3])
        reason = f"The quotation has words that the article does not: {added}."
        return Suspicion(reason, source, 0 if share >= 0.3 else 0.5, entailment=0.5)
    if report.supposed or shared < 2:
        return None
    # With little in common, a rough number such as "a hundred" may be from somewhere else.
    factual = report.attributed or particulars(report.text)
    if (factual or closeness >= 0.35) and (figure := wrong_figure(report)):
        return Suspicion(figure[1], figure[0], 0 if shared >= 4 and closeness >= 0.6 else 0.7)
    close = shared >= 3 and closeness >= 0.55
    if not close and closeness < (0.4 if report.attributed else 0.5):
        return None
    if (pair := opposite(report)) and (close or is_content(pair[0].lower())):
        return Suspicion(f"The article has “{pair[1]}”, not “{pair[0]}”.", source, 0.9)
    if close and (name := other_name(report)):
        return Suspicion(f"The article does not say this of “{name}”.", source, 0.9)
    if not close and not report.attributed:
        return None
    # In the writer's own words, and credited to nobody, a general statement is their own view.
    retold = (shared > 3 and closeness >= 0.65) or closeness == 1
    if not (retold or factual):
        return None
    # A long name makes any remark on the thing look like a retelling.
    named = {report.index.term(plain(name)) for name in names(report.source)}
    if not report.attributed and report.shared <= named:
        return None
    if denial_differs(report):
        return Suspicion("The article says the opposite.", source, 0.9)
    # A fact is changed by a word or two. More than that is a free retelling.
    changed = [
        w for w in report.foreign(plain_words(report.text), report.source) if w not in _VAGUE
    ]
    if not changed or len(changed) > _MOST_CHANGED + report.attributed:
        return None
    written = next((word for word in words(report.text) if plain(word) == changed[-1]), changed[-1])
    return Suspicion(f"The article has something else here, not “{written}”.", source, 0.97)
