"""Training from end to end, with the real models."""

import random
from dataclasses import replace

from grading.calibration.anchors import add_anchor
from grading.jobs.assessor import assessor
from grading.review.state import marking_of
from grading.scorers import training
from grading.scorers.learners import Learner
from grading.submissions.services import Work, hand_in
from mlcore.scoring import MIN_TRAINING_EXAMPLES
from tests.making import ESSAY, SPEC, make_assignment, run_jobs


def test_a_hundred_anchors_train_a_real_scorer(classroom, teacher, students, monkeypatch):
    real = assessor().train  # on essays this slight, either scorer may win
    monkeypatch.setattr(assessor(), "train", lambda *given: replace(real(*given), better=True))
    assignment = make_assignment(classroom, replace(SPEC, requirements=()))
    learner, chance = Learner.of(assignment, assignment.version.rubric[0].key), random.Random(0)
    for number in range(MIN_TRAINING_EXAMPLES):
        score = chance.randrange(5)
        text = f"The beavers built {'big ' * score}dams in {1900 + number}."
        add_anchor(
            assignment=assignment, by=teacher, text=text, scores={learner.criterion_key: score}
        )
    essay = hand_in(assignment=assignment, student=students[0], work=Work(ESSAY))
    run_jobs()

    scorer = learner.scorers().get()
    assert (scorer.examples, scorer.message) == (MIN_TRAINING_EXAMPLES, "")
    assert 10 <= scorer.held_out <= 40
    assert scorer.learnt_from.count() == MIN_TRAINING_EXAMPLES
    assert marking_of(essay).suggestions[learner.criterion_key].model == "trained"

    training.roll_back(learner=learner)
    run_jobs()
    assert marking_of(essay).suggestions[learner.criterion_key].model == "adapted"
