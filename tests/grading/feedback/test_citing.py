from grading.feedback.annotations import EVIDENCE, Annotation
from grading.feedback.composing import Composer
from grading.feedback.content import Edits
from grading.feedback.kinds import Audience
from grading.feedback.plain_text import feedback_text
from mlcore.sources import with_sources
from mlcore.task import Passage, Task


def test_evidence_is_cited_by_source_and_paragraph():
    task = with_sources(Task("Write.", ("[13] Owls hunt.", "[14] Dams help.")))
    used = Annotation(EVIDENCE, 0, 4, text="Good.", source=Passage(1, 5, 15))
    feedback = Composer(task, "Dams do.", None).feedback(
        Edits(annotations=(used,)), Audience.STUDENT
    )
    assert "“Dams help.” (Source 2, paragraph 14)" in feedback_text(feedback)
