"""A small school with something in nearly every table, made without the models."""

from django.contrib.admin.models import CHANGE, LogEntry

from accounts.codes import issue_code
from accounts.models import Role
from accounts.tokens import create_token
from assignments.files import store_file
from grading.feedback.content import Edits
from grading.models import CopyNotice, SavedComment
from grading.queue import claiming
from grading.review.services import release, save_edits
from grading.students.accommodations import set_excused, set_waivers
from grading.submissions.services import Work, correct_text, hand_in
from mlcore.hub import ModelSettings
from mlcore.pipeline.versions import step_versions
from mlcore.scoring import FEATURES_VERSION
from sourcemark.privacy.retention import set_retention
from tests import making

WEIGHTS = bytes(range(256)) * 4
ANA = f"{making.ESSAY} My cat Zéphyr 🐈 agrees."


def build():
    """Returns the assignment, Ana's sign-in code and the teacher's API token."""
    admin, teacher = making.make_user("head", Role.ADMIN), making.make_user("teacher")
    assignment = making.make_assignment(making.make_class(teacher), student_drafts=2)
    ana, ben, chloe = assignment.classroom.students.all()
    current = step_versions(ModelSettings())  # or a restore would queue them to be read again
    code = issue_code(student=ana)

    released = making.make_assessed(assignment, ana, ANA, versions=current)
    released.filename = "Ana Rivera.txt"
    released.original = store_file(name=released.filename, data=ANA.encode())
    released.save()
    upload = assignment.uploads.create(by=teacher)
    upload.items.create(name=released.filename, outcome="added", submission=released)
    upload.items.create(name="Ana Rivera.pdf", outcome="failed", message="Damaged.", student=ana)
    save_edits(submission=released, by=teacher, edits=Edits(comment="Well argued, Ana."))
    making.confirm(released, 4)
    release(submission=released, by=teacher)
    assignment.working_drafts.create(student=ana, text="Zéphyr has second thoughts.")
    set_waivers(
        assignment=assignment, student=ana, keys=[assignment.version.requirement_list[1].key]
    )
    LogEntry.objects.log_actions(admin.pk, [ana], CHANGE)

    confirmed = making.make_assessed(assignment, ben, versions=current)
    making.confirm(confirmed, 2)
    CopyNotice.objects.create(submission=confirmed, other=released, share=0.8)
    waiting = hand_in(assignment=assignment, student=chloe, work=Work("Bevers are good."))
    correct_text(submission=waiting, by=teacher, text="Beavers are good.")
    set_excused(assignment=assignment, student=chloe, excused=True)
    claiming.cancel("refresh", [assignment.pk])

    scorer = assignment.version.prompt.scorers.create(
        teacher=teacher,
        criterion_key=assignment.version.rubric[0].key,
        weights=store_file(name="scorer.safetensors", data=WEIGHTS),
        features_version=FEATURES_VERSION,
        qwk=0.75,
        active=True,
    )
    scorer.learnt_from.set([released, confirmed])
    SavedComment.objects.create(teacher=teacher, text="Quote the article.")
    set_retention(months=240)
    return assignment, code, create_token(user=teacher, name="Gradebook")
