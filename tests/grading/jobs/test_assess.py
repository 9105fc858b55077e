from grading.models import Assessment
from grading.submissions.regrading import regrade_outdated
from grading.submissions.services import Work, hand_in
from tests.making import ESSAY, run_jobs


def test_an_upgrade_runs_again_only_the_steps_that_changed(assignment, students):
    submission = hand_in(assignment=assignment, student=students[0], work=Work(ESSAY))
    run_jobs()
    assert regrade_outdated() == 0
    old = Assessment.objects.get()
    marker = [{"code": "kept", "reason": "No step would find this."}]
    versions = old.versions | {"requirements": "older"}
    Assessment.objects.update(
        flags=marker, answers=[old.answers[0] | {"note": "stale"}] * 2, versions=versions
    )

    assert regrade_outdated() == 1
    run_jobs()

    new = Assessment.objects.get(current_for=submission)
    assert (new.flags, new.answers, new.versions) == (marker, old.answers, old.versions)
    assert new.pk != old.pk
