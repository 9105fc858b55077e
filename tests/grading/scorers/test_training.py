"""Training's bookkeeping, on a stand-in for the network."""

import pytest
from django.urls import reverse

from accounts.staff import set_admin
from assignments.files import read_file
from assignments.models import StoredFile
from grading.jobs.assessor import assessor
from grading.models import Job, Lane, Score, TrainedScorer
from grading.queue import claiming
from grading.scorers import training
from grading.scorers.learners import Learner
from grading.setup.assigning import delete_assignment
from grading.students.accommodations import set_machine_scores
from grading.submissions.services import delete_submission
from mlcore.scoring.training import Training
from tests.making import confirm, make_assessed, run_jobs

pytestmark = pytest.mark.services


@pytest.fixture
def learner(assignment):
    return Learner.of(assignment, assignment.version.rubric[0].key)


@pytest.fixture
def essays(assignment, students, monkeypatch):
    """Three scored essays, which is made to be enough."""
    monkeypatch.setattr(training, "MIN_TRAINING_EXAMPLES", 3)
    made = [make_assessed(assignment, student) for student in students]
    for score, essay in enumerate(made):
        confirm(essay, score)
    return made


@pytest.fixture
def trainer(monkeypatch):
    """Its weights are the scores that it was taught."""

    class Trainer:
        better, meanwhile = True, []

        def train(self, task, criterion, examples, present, progress):
            progress(0.5)
            while self.meanwhile:
                self.meanwhile.pop()()
            weights = bytes(int(example.score) for example in examples)
            return Training(weights, 0.8, 0.7 if self.better else 0.9, 1, self.better)

    made = Trainer()
    monkeypatch.setattr("grading.jobs.train.assessor", lambda: made)
    return made


@pytest.fixture
def press(owner_client, assignment):
    def post(**button):
        data = {"criterion": assignment.version.rubric[0].key, **button}
        url = reverse("scorer-choose", args=[assignment.pk])
        return owner_client.post(url, data, follow=True).text

    return post


@pytest.fixture
def tab(owner_client, assignment):
    return lambda: owner_client.get(reverse("scorer", args=[assignment.pk])).text


@pytest.fixture
def train(press, tab):
    def run():
        press()
        run_jobs(Lane.TRAINING)
        return tab()

    return run


@pytest.fixture
def present(essays, trainer, train, learner):
    train()
    return learner.active_scorer()


def test_a_run_shows_progress_and_takes_over(essays, trainer, press, tab, learner):
    assert "Train now" in tab()
    assert "Waiting for a worker" in press()
    assert "already being trained" in press()
    Job.objects.filter(kind="refresh").delete()
    seen = []
    trainer.meanwhile.append(lambda: seen.append(tab()))
    run_jobs(Lane.TRAINING)
    assert "50% done" in seen[0]
    assert "QWK 0.800 against 0.700" in tab()
    assert set(learner.active_scorer().learnt_from.all()) == set(essays)
    assert Job.objects.get().kind == "refresh"


def test_a_run_that_is_no_better_stores_no_weights(present, trainer, train, learner):
    trainer.better = False
    assert "did not take over" in train()
    assert (learner.active_scorer(), StoredFile.objects.count()) == (present, 1)


def test_rolling_back_steps_through_earlier_scorers(present, train, press, learner):
    train()
    newer = learner.active_scorer()
    for expected in (present, None):
        press(**{"roll-back": ""})
        assert learner.active_scorer() == expected
    assert "No trained scorer is in use" in press(**{"roll-back": ""})
    press(use=newer.pk)
    assert learner.active_scorer() == newer != present


def test_too_few_or_alike_scores_are_refused(present, press, learner):
    Score.objects.update(value=2)
    assert "Every essay has the same score, 2" in press()
    Score.objects.filter(pk=Score.objects.first().pk).update(how=Score.How.BULK)
    assert "needs 3 scored essays, and has 2. The present scorer stays" in press()
    assert list(learner.scorers()) == [present]


def test_a_score_off_the_scale_ends_the_run(present, train, learner, monkeypatch):
    monkeypatch.setattr("grading.jobs.train.assessor", assessor)
    Score.objects.filter(value=2).update(value=9)
    assert "The score 9 is not on the scale 0–4" in train()
    assert learner.active_scorer() == present


def test_a_run_that_dies_leaves_the_present_scorer(present, press, tab, train, learner):
    press()
    for _ in range(claiming.MAX_ATTEMPTS):
        [job] = claiming.claim([Lane.TRAINING], {})
        claiming.retry_or_fail(claiming.held(job), claiming.STOPPED)
    assert claiming.STOPPED in tab()
    assert learner.active_scorer() == present
    assert claiming.STOPPED in train()  # still in the history
    assert learner.active_scorer() != present


LEAVING = {
    "opted out": lambda essay: set_machine_scores(student=essay.student, on=False),
    "deleted": lambda essay: delete_submission(submission=essay),
    "erased": lambda essay: essay.student.delete(),
}


@pytest.mark.parametrize("leave", LEAVING.values(), ids=LEAVING)
def test_a_student_who_leaves_during_a_run_is_not_in_it(essays, trainer, train, learner, leave):
    trainer.meanwhile.append(lambda: leave(essays[1]))
    train()
    assert [read_file(file) for file in StoredFile.objects.all()] == [bytes([0, 2])]
    assert set(learner.active_scorer().learnt_from.all()) == {essays[0], essays[2]}


def test_forgetting_deletes_only_scorers_that_learnt_from_the_essay(present, essays, assignment):
    training.forget(submissions=[make_assessed(assignment, None)])
    assert TrainedScorer.objects.exists()
    Job.objects.all().delete()
    training.forget(submissions=essays[:1])
    assert not TrainedScorer.objects.exists()
    assert not StoredFile.objects.exists()
    assert Job.objects.get().kind == "refresh"


def test_deleting_the_assignment_deletes_its_scorers(present, assignment):
    delete_assignment(assignment=assignment)
    assert not TrainedScorer.objects.exists()
    assert not StoredFile.objects.exists()


def test_training_starts_by_itself_only_with_enough_new_scores(present, assignment, learner):
    training.roll_back(learner=learner)
    training.train_if_due(assignment)
    assert learner.scorers().count() == 1
    confirm(make_assessed(assignment, None))
    training.train_if_due(assignment)
    assert learner.scorers().first().examples == 4


def test_only_an_admin_changes_a_pooled_scorer(assignment, essays, trainer, press, tab, teacher):
    training.set_pooled(prompt=assignment.version.prompt, pooled=True)
    training.train_if_due(assignment)
    run_jobs(Lane.TRAINING)
    assert "Roll back" not in tab()
    assert "only an admin can change it" in press(**{"roll-back": ""})
    assert TrainedScorer.objects.get().active
    set_admin(user=teacher, admin=True)
    assert "Rolled back" in press(**{"roll-back": ""})


def test_a_scorer_for_an_earlier_encoding_is_trained_again(present, trainer, tab, learner):
    TrainedScorer.objects.update(features_version=present.features_version - 1)
    assert learner.active_scorer() is None
    assert "trained afresh from your scores" in tab()
    training.train_if_due(learner.assignments().get())
    run_jobs(Lane.TRAINING)
    assert set(learner.active_scorer().learnt_from.all()) == set(present.learnt_from.all())
    assert "trained afresh" not in tab()
