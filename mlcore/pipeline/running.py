"""Runs the steps that each essay's findings lack or have from another version."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pkgutil import resolve_name

from mlcore.analysis import Analysis
from mlcore.findings import Findings
from mlcore.pipeline.steps import STEPS
from mlcore.pipeline.versions import step_versions
from mlcore.runtime.models import Models
from mlcore.task import Task
from mlcore.text import Doc


class Pipeline:
    def __init__(self, models: Models) -> None:
        self._models = models

    @cached_property
    def versions(self) -> dict[str, str]:
        return step_versions(self._models.settings)

    def run(
        self, task: Task, findings: Sequence[Findings], only: Collection[str] | None = None
    ) -> list[Findings]:
        """Bring findings up to date. `only` limits that to some steps and what they read."""
        essays = [Analysis(task, Doc(one.text), one) for one in findings]
        owed = [self._owed(one, only) for one in findings]
        for step in STEPS:
            batch = [essay for essay, names in zip(essays, owed, strict=True) if step.name in names]
            if batch:
                resolve_name(step.function)(batch, self._models)
            for essay in batch:
                version = {step.name: self.versions[step.name]}
                essay.record(versions={**essay.findings.versions, **version})
        return [essay.findings for essay in essays]

    def _owed(self, findings: Findings, only: Collection[str] | None) -> set[str]:
        """Return the outdated steps, and the unstored ones that they read."""
        wanted = {step.name for step in STEPS if step.stored} if only is None else set(only)
        owed = set()
        for step in reversed(STEPS):
            current = step.stored and findings.versions.get(step.name) == self.versions[step.name]
            if step.name in wanted and not current:
                owed.add(step.name)
                wanted.update(step.reads)
        return owed
