"""Builds prompts, classes and assessed essays for tests that are not about the models."""

from django.test import override_settings

from accounts.enrolments import person_of
from accounts.models import Classroom, Role, User
from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec, create_prompt
from assignments.rubrics.criteria import CriterionSpec
from grading.feedback.annotations import NOTE, Annotation
from grading.jobs.kinds import KINDS
from grading.models import Assessment, Lane
from grading.queue import claiming, runner
from grading.review.services import confirm_scores
from grading.setup.assigning import assign
from grading.submissions.services import Work, hand_in
from lti import sending
from mlcore.findings import Answer, Element, Evidence, Features, Findings, Part, Use
from mlcore.scoring import FEATURES_VERSION
from mlcore.task import Passage
from mlcore.text import sentences
from mlcore.text.cutting import paragraphs

PASSWORD = "a long pass phrase"
ARTICLE = (
    "Beavers returned to the valley in 2015. Their dams slowed the river and cut floods by a "
    "third. Farmers lost two fields to the new ponds.\n\nFrogs and dragonflies now breed there."
)
ESSAY = (
    "I think the beavers should stay. The dams made floods a third smaller, which protects homes. "
    "That matters to everyone."
)
LONG_ESSAY = "\n\n".join([" ".join([ESSAY] * 5)] * 6)  # 600 words
SPEC = PromptSpec(
    title="Beavers",
    instructions="Should the beavers stay? Use details from the article.",
    articles=(ArticleSpec(ARTICLE, "The beavers are back"),),
    requirements=(RequirementSpec("State your opinion"), RequirementSpec("Give a counterargument")),
    criteria=(CriterionSpec("Use of evidence", 0, 4, levels=((1, "Vague"), (3, "Specific"))),),
)


def make_user(username, role=Role.TEACHER):
    return User.objects.create_user(username, password=PASSWORD, name=username.title(), role=role)


def make_class(teacher, names=("Ana Rivera", "Ben O'Neil", "Chloé Zhang"), name="8B English"):
    classroom = Classroom.objects.create(name=name)
    classroom.teachers.add(teacher)
    for student in names:
        classroom.students.create(name=student)
    return classroom


def make_assignment(classroom, spec=SPEC, **options):
    teacher = classroom.teachers.first()
    prompt = create_prompt(owner=teacher, spec=spec)
    return assign(classroom=classroom, prompt=prompt, by=teacher, **options)


def student_user(student):
    """The user that this student signs in as."""
    return person_of(student)


def make_assessed(assignment, student, text=ESSAY, suggested=3, by_student=False, **found):
    """A submission whose first sentence meets the first requirement and whose last but one is
    evidence. Keyword arguments replace fields of its `Findings`."""
    submission = hand_in(
        assignment=assignment, student=student, work=Work(text), by_student=by_student
    )
    claiming.cancel("assess", [submission.pk])
    task, spans = assignment.version.task, sentences(text)
    answers = [Answer(True, 0.95, *spans[0])] + [Answer(False, 0.05)] * len(task.requirements)
    evidence = [
        Evidence(*span, Passage(0, *sentences(article)[:2][-1]), Use.PARAPHRASE, 0.95)
        for article in task.articles[:1]
        for span in spans[-2:-1]
    ]
    defaults = {
        "answers": tuple(answers[: len(task.requirements)]),
        "evidence": tuple(evidence),
        "features": Features(FEATURES_VERSION),
    }
    assessment = Assessment.objects.create(
        revision=submission.revision,
        version=assignment.version,
        current_for=submission,
        **Assessment.fields_of(Findings(text, **{**defaults, **found})),
    )
    for criterion in assignment.version.rubric:
        if suggested is not None and not criterion.teacher_only:
            low = max(criterion.minimum, suggested - criterion.step)
            scores = {"score": suggested, "raw_score": suggested, "low": low, "high": suggested}
            assessment.suggestions.create(criterion=criterion, model="general", **scores)
    return submission


def make_long(assignment, student, text=LONG_ESSAY, **found):
    """An essay of several paragraphs with its parts marked. The last answers requirement 2."""
    parts, spans = paragraphs(text), sentences(text)
    kinds = [Part.POSITION, *[Part.CLAIM] * (len(parts) - 2), Part.CONCLUSION]
    marked = {
        "elements": tuple(Element(k, *span, 0.9) for k, span in zip(kinds, parts, strict=True)),
        "answers": (Answer(True, 0.95, *spans[0]), Answer(True, 0.9, *parts[-1])),
        "evidence": tuple(
            Evidence(*span, Passage(0, *sentences(ARTICLE)[1]), Use.PARAPHRASE, 0.95)
            for span in spans[1::5]
        ),
    }
    return make_assessed(assignment, student, text, **marked | found)


def confirm(submission, score=3, **options):
    """Gives every criterion the same score."""
    assignment = submission.assignment
    scores = {criterion.key: score for criterion in assignment.version.rubric}
    return confirm_scores(submission=submission, by=assignment.teacher, scores=scores, **options)


def note(text, start=None, end=None):
    return Annotation(NOTE, start, end, text)


def run_jobs(*lanes):
    """Does the waiting work in this process. The grading lane loads the real models."""
    # The thread that renews leases could not see into the test's transaction.
    with override_settings(LEASE_SECONDS=600):
        while any(runner.run_next(KINDS | sending.KINDS, [lane]) for lane in lanes or Lane):
            pass
