import pytest

from mlcore.analysis import Analysis
from mlcore.findings import Findings
from mlcore.requirements.kinds import with_kinds
from mlcore.requirements.step import decide
from mlcore.task import Requirement, Task
from mlcore.text import Doc


@pytest.fixture(scope="session")
def check():
    """Decide one requirement, of the kind that its wording suggests, on the findings given."""

    def check(requirement, essay, articles=(), instructions="", kind=None, **found):
        task = with_kinds(Task(instructions, articles, (Requirement(requirement, kind=kind),)))
        findings = Findings(essay, **found)
        return decide(task.requirements[0], Analysis(task, Doc(essay), findings))

    return check
