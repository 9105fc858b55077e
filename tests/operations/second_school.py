"""A colleague's two sections, with something in every table and column that 0.2.0 added.

Unlike the sample school's, its essays are read by the real models. All its text is model-written.
"""

from dataclasses import replace
from unittest import mock

import msgspec
from django.utils import timezone
from PIL import Image

from accounts.models import Classroom
from assignments.files import store_file
from assignments.pictures import PictureSpec
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec, create_prompt, edit_prompt
from assignments.rubrics.criteria import CriterionSpec
from assignments.rubrics.saved import save_rubric
from assignments.rubrics.shipped import Rubric
from documents.pictures import Picture
from grading.feedback.annotations import CRITERION, NOTE, STEP, Annotation, Pin
from grading.feedback.content import Edits, Met
from grading.intake.uploads import accept_upload
from grading.jobs.assessor import assessor
from grading.models import Reply, Tick
from grading.review.services import release, save_edits
from grading.review.state import released_feedback
from grading.setup.assigning import assign, change_settings
from grading.submissions.pages import store_pages
from grading.submissions.services import Work, hand_in
from lti import registration
from lti.claims import Claims, Context
from lti.models import Grade, Platform
from mlcore.findings import Example
from mlcore.scoring import FEATURES_VERSION
from mlcore.task import Basis, RequirementKind, Trait, Writing
from tests import making
from tests.mlcore import samples
from tests.sending import blank_picture

LMS = "https://lms.example"
RUBRIC = Rubric(
    "Explaining",
    (
        CriterionSpec("Details", 0, 4, weight=2, trait=Trait.EVIDENCE, description="From the text"),
        CriterionSpec("Neatness", 1, 3, basis=Basis.OTHER, levels=((1, "Untidy"), (3, "Tidy"))),
    ),
)
SPEC = PromptSpec(
    title="Puffins (draft)",
    instructions=samples.INSTRUCTIONS,
    articles=(ArticleSpec(samples.ARTICLE, "The Night Shift"),),
    requirements=(
        RequirementSpec("Say what the children do", kind=RequirementKind.CONTENT),
        RequirementSpec("Be creative", kind=RequirementKind.TEACHER),
    ),
    criteria=RUBRIC.criteria,
    writing=Writing.PARAGRAPH,
)
DEV = f"{samples.FAIR} It is kind becuase the birds are lost."


def build():
    """Returns the first section's assignment, and the saved rubric."""
    teacher = making.make_user("colleague")
    first = making.make_class(teacher, ["Dev Patel", "Elif Demir"], "7A")
    second = making.make_class(teacher, ["Finn Walsh"], "7C")
    Classroom.objects.filter(pk=first.pk).update(level="simple")
    dev, elif_ = first.students.all()
    first.students.filter(pk=elif_.pk).update(language_marks=False)

    pictured = replace(SPEC, pictures=(PictureSpec("A puffin", data=blank_picture()),))
    prompt = create_prompt(owner=teacher, spec=pictured)
    edit_prompt(prompt=prompt, spec=replace(pictured, title="Puffins"), by=teacher)
    assignment = assign(
        classroom=first, prompt=prompt, by=teacher, language_marks="hints", also_for=[second]
    )
    change_settings(assignment=assignment, by=teacher, title="", due_at=None, student_drafts=3)
    assignment.moodle_numbers.create(student=dev, number="7731")
    _connect_to_an_lms(assignment, dev)

    typed = hand_in(assignment=assignment, student=dev, work=Work(DEV), by_student=True)
    scanned = hand_in(assignment=assignment, student=elif_, work=Work(samples.WEAK))
    scanned.revisions.update(warnings=["Some hidden text was left out."])
    making.run_jobs("drafts", "grading")
    _mark_and_reply(typed)
    _pin_a_note(scanned)
    _train_a_scorer(assignment)
    with mock.patch("grading.intake.unread_files.PART_BYTES", 50):  # so that it has several
        accept_upload(assignment=assignment, by=teacher, files=[("late.txt", DEV.encode())])
    return assignment, save_rubric(owner=teacher, rubric=RUBRIC, shared=True)


def _connect_to_an_lms(assignment, student):
    urls = {name: f"{LMS}/{name}" for name in ("login_url", "token_url", "keys_url")}
    platform = Platform.objects.create(
        name="Moodle", issuer=LMS, client_id="7", deployments=["1"], family="moodle", **urls
    )
    course = platform.courses.create(context_id="12", classroom=assignment.classroom)
    course.activities.create(assignment=assignment, link_id="3", column_url=f"{LMS}/columns/3")
    course.newcomers.create(subject="55", name="Elif Demir")
    making.student_user(student).identities.create(issuer=LMS, subject="54")
    claims = Claims(sub="1", deployment="1", message="", roles=[], context=Context("12"))
    platform.launches.create(
        stored_claims=msgspec.to_builtins(claims), framed=False, expires_at=timezone.now()
    )
    registration.invite()


def _mark_and_reply(submission):
    version, teacher = submission.assignment.version, submission.assignment.teacher
    edits = Edits(
        comment="Clear, Dev.",
        annotations=(
            Annotation(CRITERION, text="Add the council.", about=version.rubric[0].key),
            Annotation(STEP, text="Name the island.", about="1"),
            making.note("Which two?", 0, 40),
        ),
    ).judged(version.requirement_list[1].key, Met.YES)
    save_edits(submission=submission, by=teacher, edits=edits)
    making.confirm(submission, 3)
    given = released_feedback(release(submission=submission, by=teacher))
    assert Grade.objects.update(state="sent", delivered="83.33 out of 100") == 1
    own = {"submission": submission, "student": submission.student}
    [step] = [step for step in given.steps if step.text == "Name the island."]
    Tick.objects.create(key=step.key, **own)
    Reply.objects.create(key=given.notes[0].key, note="Which two?", text="Boxes and lamps.", **own)


def _pin_a_note(submission):
    picture = Picture.of(Image.new("RGB", (30, 40), "white"))
    original = store_file(name="scan.jpg", data=picture.data)
    read = {"text": submission.text}
    store_pages([picture], original=original, name="scan.jpg", read=read, submission=submission)
    pinned = Annotation(NOTE, text="Say how.", pin=Pin(submission.pages.get().pk, 250, 750))
    edits = Edits(annotations=(pinned,))
    save_edits(submission=submission, by=submission.assignment.teacher, edits=edits)


def _train_a_scorer(assignment):
    """Its hundred essays are not stored, to keep the database small."""
    version = assignment.version
    found = assessor().assess(samples.TASK, samples.class_essays(100))
    examples = [Example(one, 3 if samples.COUNCIL in one.text else 1) for one in found]
    training = assessor().train(samples.TASK, version.rubric[0].for_scoring, examples)
    version.prompt.scorers.create(
        teacher=assignment.teacher,
        criterion_key=version.rubric[0].key,
        weights=store_file(name="scorer.safetensors", data=training.weights),
        features_version=FEATURES_VERSION,
        examples=len(examples),
        qwk=training.qwk,
        active=True,
    )
