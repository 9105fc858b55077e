from mlcore.analysis import Analysis
from mlcore.findings import Findings
from mlcore.task import Task
from mlcore.text import Doc


def test_work_that_two_steps_ask_for_is_done_once_an_essay():
    seen = []
    for text in ("One.", "Two."):
        essay = Analysis(Task("Write."), Doc(text), Findings(text))
        essay.comparison = text
        essay.once(seen.append)
        essay.once(seen.append)
    assert seen == ["One.", "Two."]
