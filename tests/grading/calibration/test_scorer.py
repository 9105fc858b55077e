import pytest
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from assignments.models import Submission
from grading.calibration.agreement import Agreement
from grading.feedback.content import Edits, Met
from grading.models import Score
from grading.review.services import confirm_scores, save_edits
from grading.setup.assigning import assign
from mlcore.locating.squad import read_squad
from mlcore.task import Scale
from tests.making import ESSAY, confirm, make_assessed, make_class

pytestmark = pytest.mark.services


@pytest.fixture
def url(assignment):
    return reverse("scorer", args=[assignment.pk])


def test_agreement_counts_only_this_teachers_own_scores_of_suggestions(
    owner_client, url, assignment, outsider
):
    assert "Confirm or change some suggested scores" in owner_client.get(url).text

    def essay(**options):
        return make_assessed(
            assignment, assignment.classroom.students.create(name="Kim"), **options
        )

    for suggested, given in ((3, 3), (2, 2), (None, 2)):
        confirm(essay(suggested=suggested), given)
    for how in (Score.How.BULK, Score.How.IMPORTED):
        confirm(essay(), how=how)
    key, moved = assignment.version.rubric[0].key, essay(suggested=4)
    verdicts = {assignment.version.requirement_list[0].key: Met.NO}
    save_edits(submission=moved, by=assignment.teacher, edits=Edits(verdicts=verdicts))
    confirm(moved, 1, seen={key: 1})  # the verdict brought the suggestion down to 1
    confirm(make_assessed(assignment, moved.student))  # a draft that does not count
    confirm_scores(submission=essay(), by=outsider, scores={key: 3})
    theirs = assign(classroom=make_class(outsider), prompt=assignment.version.prompt, by=outsider)
    confirm(make_assessed(theirs, theirs.classroom.students.first()))

    page = owner_client.get(url).text
    assert "You agreed on 2 of 3</strong> suggestions, in 1 class" in page
    assert "1 higher than your scores" in page
    assert "too few essays to tell" in page
    assert "QWK is below 0.70" in page


def test_the_figures_and_warnings():
    teacher = [0, 1, 2, 3, 4] * 6
    suggested = [1, 3, 1, *teacher[3:]]
    good = Agreement(Scale(0, 4), teacher, suggested)
    assert good.qwk == pytest.approx(cohen_kappa_score(teacher, suggested, weights="quadratic"))
    assert (good.agreed, good.adjacent, good.warnings) == (27, 29 / 30, [])
    assert [band.count for band in good.bands] == [1, 1, 27, 1, 0]
    [low] = Agreement(Scale(0, 4), teacher, teacher[::-1]).warnings
    assert "Agreement is low" in low
    [alike] = Agreement(Scale(0, 4), [2] * 30, [2] * 30).warnings
    assert "Every score is the same" in alike


def test_a_near_miss_on_a_long_scale_is_a_tenth_of_it():
    bands = Agreement(Scale(0, 100), [50, 50, 50], [60, 61, 49]).bands
    assert {band.label for band in bands if band.count} == {
        "More than 10 higher",
        "Up to 10 higher",
        "Up to 10 lower",
    }


def test_an_anchor_is_pasted_with_its_score(owner_client, url, assignment):
    key = assignment.version.rubric[0].key
    page = owner_client.post(url, {"text": "<b>Last year’s</b>", key: 7}).text
    assert "7 is not on the scale 0–4" in page
    assert "&lt;b&gt;Last year’s" in page
    assert not Submission.objects.exists()

    page = owner_client.post(url, {"text": "<b>Last year’s</b>", key: 0}, follow=True).text
    assert "&lt;b&gt;Last year’s" in page
    assert (Submission.objects.get().student, Score.objects.get().value) == (None, 0)
    assert (
        "already an anchor" in owner_client.post(url, {"text": "<b>Last year’s</b>", key: 1}).text
    )


def test_corrections_download_as_squad(owner_client, url, assignment, students, outsider, tmp_path):
    opinion, counter = (requirement.key for requirement in assignment.version.requirement_list)
    theirs = assign(classroom=make_class(outsider), prompt=assignment.version.prompt, by=outsider)
    students[1].machine_scores = False
    students[1].save()
    plain = Edits("Note").judged(opinion, Met.YES, [(0, 32)]).judged(counter, Met.NO)
    for where, student, edits in (
        (assignment, students[0], plain),
        (assignment, students[1], plain),
        (theirs, theirs.classroom.students.first(), plain),
        (
            assignment,
            students[2],
            Edits().judged(opinion, Met.YES).judged(counter, Met.PARTLY, [(0, 5)]),
        ),
        (assignment, students[2], Edits("Note")),
    ):
        essay = make_assessed(where, student)
        save_edits(submission=essay, by=where.teacher, edits=edits)

    assert "corrected requirements in 2 essays" in owner_client.get(url).text
    file = tmp_path / "corrections.json"
    file.write_bytes(owner_client.get(reverse("scorer-corrections", args=[assignment.pk])).content)
    assert [record[1:] for record in read_squad(file)] == [
        (ESSAY, "State your opinion", (0, 32)),
        (ESSAY, "Give a counterargument", None),
    ]
