"""One essay on its way through the pipeline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from mlcore.findings import Findings
from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.comparison import Comparison, compare
from mlcore.text.encoded import Encoded
from mlcore.text.index import TaskIndex

T = TypeVar("T")


@dataclass
class Analysis:
    """What the steps share. Each reads what earlier ones left, and records what it finds."""

    task: Task
    doc: Doc
    findings: Findings
    # Set by the encoding step, so there only for the steps that read it.
    index: TaskIndex = field(init=False)
    encoded: Encoded = field(init=False)
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.doc, self.encoded.meaning, self.index)

    def once(self, work: Callable[[Comparison], T]) -> T:
        """Return what `work` makes of the comparison, however many steps ask for it."""
        if work not in self._results:
            self._results[work] = work(self.comparison)
        result: T = self._results[work]
        return result

    def record(self, models: Mapping[str, str] | None = None, **fields: Any) -> None:
        """Replace fields of the findings, and note by role which models found them."""
        names = {**self.findings.models, **(models or {})}
        self.findings = replace(self.findings, models=names, **fields)
