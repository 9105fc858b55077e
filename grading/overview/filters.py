"""Sorting and filtering the class table. The choices live in the address, so they can be linked."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from assignments.models import PromptVersion
from grading.feedback.labels import FLAGS
from grading.models import Job
from grading.overview.rows import Row
from grading.review.status import Status

ANY, NEAR_COPY, ANCHORS = "any", "near-copy", "anchors"

_STATUSES: dict[str, tuple[str, Callable[[Row], object]]] = {
    "to-review": (Status.TO_REVIEW.label, lambda row: row.marking and row.marking.to_review),
    "first": ("Best to score first", lambda row: row.score_first),
    "unopened": ("Unopened", lambda row: row.unopened),
    "waiting": (Status.WAITING.label, lambda row: row.grading not in ("", Job.State.FAILED)),
    "failed": (Status.FAILED.label, lambda row: row.grading == Job.State.FAILED),
    "unconfirmed": ("Not confirmed", lambda row: row.unconfirmed),
    "confirmed": ("Confirmed, to release", lambda row: row.marking and row.marking.to_release),
    "released": (Status.RELEASED.label, lambda row: row.status[0] == Status.RELEASED),
    "late": ("Late", lambda row: row.marking and row.marking.submission.late),
    "missing": ("Missing", lambda row: row.status[0] == "missing"),
    "excused": ("Excused", lambda row: row.excused),
    "newer-draft": ("Has a newer draft", lambda row: row.newer_draft),
    "redrafted": ("Has a newer draft to see", lambda row: any(d.to_see for d in row.others)),
    ANCHORS: ("Anchor essays", lambda row: row.student_id is None),
}
_STATUS_ORDER = ["failed", "to-review", "waiting", "confirmed", "released", "missing", "excused"]


class TableFilter(forms.Form):
    """The class table's filters. One that is not valid is reported, and the others still apply."""

    status = forms.ChoiceField(choices=[("", "All"), *((k, v[0]) for k, v in _STATUSES.items())])
    flag = forms.ChoiceField(
        choices={"": "All", ANY: "Any flag", **FLAGS, NEAR_COPY: "Like a classmate’s"}
    )
    unmet = forms.ChoiceField(label="Unmet requirement")
    criterion = forms.ChoiceField(label="Score for")
    score_from = forms.FloatField()
    score_to = forms.FloatField()
    words_from = forms.IntegerField(min_value=0)
    words_to = forms.IntegerField(min_value=0)
    students = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", widget=forms.HiddenInput)
    sort = forms.ChoiceField(widget=forms.HiddenInput)

    def __init__(self, query: QueryDict, version: PromptVersion) -> None:
        super().__init__(query, label_suffix="")
        self._orders: dict[str, Callable[[Row], Any]] = {
            "name": lambda row: row.order,
            "status": lambda row: _STATUS_ORDER.index(row.status[0]),
            "words": lambda row: row.words,
            "unmet": lambda row: row.marking and len(row.unmet),
            "flags": lambda row: row.marking and len(row.flags) + row.marking.near_copy,
            **{f"score{c.position}": _score(c.position) for c in version.rubric},
        }
        requirements = [(r.key, f"R{r.position + 1} {r}") for r in version.requirement_list]
        self._offer("unmet", [("", "All"), (ANY, "Any requirement"), *requirements])
        self._offer("criterion", [(str(c.position), c.name) for c in version.rubric])
        self._offer("sort", [(sign + name, name) for name in self._orders for sign in ("", "-")])
        for field in self.fields.values():
            field.required = False
        self.is_valid()
        self.order: str = self.cleaned_data.get("sort") or "name"

    @property
    def narrows(self) -> bool:
        chosen = (v for k, v in self.cleaned_data.items() if k not in ("sort", "criterion"))
        return any(value not in ("", None) for value in chosen)

    def apply(self, rows: Iterable[Row]) -> list[Row]:
        """Filters and sorts rows. Those with nothing to sort by come last, either way."""
        tests = self._tests()
        kept = [row for row in rows if all(test(row) for test in tests)]
        kept.sort(key=self._orders["name"])
        key = self._orders[self.order.lstrip("-")]
        known = [row for row in kept if key(row) is not None]
        known.sort(key=key, reverse=self.order.startswith("-"))
        return known + [row for row in kept if key(row) is None]

    def _tests(self) -> list[Callable[[Row], object]]:
        chosen = self.cleaned_data.get
        score = _score(int(chosen("criterion") or 0))
        tests: list[Callable[[Row], object]] = [
            lambda row: _within(score(row), chosen("score_from"), chosen("score_to")),
            lambda row: _within(row.words, chosen("words_from"), chosen("words_to")),
        ]
        if status := chosen("status"):
            tests.append(_STATUSES[status][1])
        if (flag := chosen("flag")) == NEAR_COPY:
            tests.append(lambda row: row.marking and row.marking.near_copy)
        elif flag == ANY:
            tests.append(lambda row: row.flags or (row.marking and row.marking.near_copy))
        elif flag:
            tests.append(lambda row: flag in row.flags)
        if unmet := chosen("unmet"):
            tests.append(lambda row: any(unmet in (ANY, line.key) for line in row.unmet))
        if students := chosen("students"):
            ids = set(map(int, students.split(",")))
            tests.append(lambda row: row.student_id in ids)
        return tests

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]


def _score(position: int) -> Callable[[Row], float | None]:
    return lambda row: row.standings[position].value if row.standings else None


def _within(value: float | None, low: float | None, high: float | None) -> bool:
    if value is None:
        return low is None and high is None
    return (low is None or low <= value) and (high is None or value <= high)
