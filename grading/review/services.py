"""A teacher's decisions: edits, scores, release. Each leaves a line in the history."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from accounts.errors import Refused
from accounts.models import User
from accounts.versions import Version, check_version
from assignments.locks import lock_submission
from assignments.models import Submission
from grading.feedback.checklist import answers_to_score
from grading.feedback.content import Edits, Met, to_json
from grading.models import Event, Release, Review, Score, Suggestion
from grading.review import authors, signals
from grading.review.batches import in_locked_batches
from grading.review.state import Marking, marking_of
from grading.review.validation import checked_edits
from grading.scorers.learners import request_refresh, request_refresh_of_all
from mlcore.findings import Rung


def locked_marking(submission: Submission, version: Version | None = None) -> Marking:
    """Locks a submission until the transaction ends, and reads it afresh.

    `version` is the review's as the caller last saw it, 0 if there was none.
    """
    marking = marking_of(lock_submission(submission.pk))
    who = marking.review.updated_by if marking.review else None
    check_version(
        version, marking.version, f"{who or 'Someone'} changed this review after you opened it."
    )
    return marking


@transaction.atomic
def save_edits(
    *, submission: Submission, by: User, edits: Edits, version: Version | None = None
) -> None:
    """Replaces a review's edits."""
    store_edits(locked_marking(submission, version), by, edits)


def store_edits(marking: Marking, by: User, edits: Edits) -> None:
    """`save_edits` for a `locked_marking`, which it keeps up to date."""
    edits = checked_edits(edits, marking.submission.text, marking.assignment.version, marking.pages)
    before = marking.edits
    if edits.verdicts and not before.verdicts:
        review = _review(marking)
        suggested = {key: suggestion.score for key, suggestion in marking.suggestions.items()}
        review.before_verdicts = suggested | review.before_verdicts
    if edits != before:
        _save(marking, by, edits)
    if edits.verdicts != before.verdicts and marking.assessment and not marking.confirmed:
        request_refresh(marking.assignment)
        recount(marking)


@transaction.atomic
def confirm_scores(
    *,
    submission: Submission,
    by: User,
    scores: Mapping[str, float],
    how: Score.How = Score.How.TEACHER,
    version: Version | None = None,
    seen: Mapping[str, float] | None = None,
) -> None:
    """Records scores by criterion key. `seen` is what the page suggested, which may be old."""
    store_scores(locked_marking(submission, version), by, scores, how, seen)


def store_scores(
    marking: Marking,
    by: User,
    scores: Mapping[str, float],
    how: Score.How = Score.How.TEACHER,
    seen: Mapping[str, float] | None = None,
) -> None:
    """`confirm_scores` for a `locked_marking`, which it keeps up to date."""
    rubric = {criterion.key: criterion for criterion in marking.assignment.version.rubric}
    changed = []
    for key, value in scores.items():
        if key not in rubric:
            raise Refused("That criterion is not in this assignment’s rubric.")
        criterion, score = rubric[key], marking.scores.get(key)
        if not criterion.scale.holds(value):
            raise Refused(
                f"{criterion.name}: {value:g} is not on the scale {criterion.scale}, "
                f"which goes in steps of {criterion.step:g}."
            )
        if score and (score.value, score.how) == (value, how):
            continue
        was = f", was {score.value:g}" if score else ""
        if score is None:
            score = marking.scores[key] = Score(review=_review(marking), criterion_key=key)
            if how != Score.How.IMPORTED and (suggestion := marking.suggestions.get(key)):
                first = {**(seen or {}), **score.review.before_verdicts}
                shown = first.get(key, suggestion.score)
                score.suggested = shown if criterion.scale.holds(shown) else suggestion.score
                score.suggested_by = suggestion.model
        score.value, score.how = value, how
        changed.append(authors.score_part(key))
        score.save()
        record(marking.submission, by, f"{criterion.name}: {value:g} {how.label}{was}")
    pending = {k: v for k, v in marking.edits.pending_scores.items() if k not in scores}
    if changed or pending != marking.edits.pending_scores:
        complete = rubric.keys() <= marking.scores.keys()
        _review(marking).confirmed_at = timezone.now() if complete else None
        _save(marking, by, replace(marking.edits, pending_scores=pending), changed)
    if changed and how != Score.How.BULK:
        request_refresh_of_all(marking.assignment)


def needs_a_look(marking: Marking) -> str:
    """Why this essay must not be accepted in bulk, or nothing if it may be."""
    rubric = [c for c in marking.assignment.version.rubric if c.key not in marking.scores]
    suggestions = [(c, marking.suggestions.get(c.key)) for c in rubric]
    if marking.flags:
        return "flagged"
    if marking.near_copy:
        return "much like a classmate’s essay"
    if any(suggestion is None for _, suggestion in suggestions):
        return "no suggested score"
    if marking.submission.revision and marking.submission.revision.ocr:
        return "read from a picture"
    if marking.submission.revision and marking.submission.revision.warnings:
        return "text to check against the file"
    if any(line.met == Met.UNSURE for line in marking.requirements):
        return "a requirement to check"
    if marking.edits.pending_scores:
        return "a score is chosen and not confirmed"
    # Two neighbouring levels of a short scale are as sure as a suggestion gets.
    if any(s and s.high - s.low > max(c.step, (c.maximum - c.minimum) / 2) for c, s in suggestions):
        return "an uncertain score"
    return ""


def accept_in_bulk(*, candidates: Iterable[Marking], by: User) -> int:
    """Accepts the suggestions for those that need no look, and says how many they were."""
    seen = {m.offer: m for m in candidates if not m.confirmed and not needs_a_look(m)}

    def accept(locked: list[Marking]) -> list[Marking]:
        unchanged = [m for m in locked if m.offer in seen]  # a colleague's decision stands
        for marking in unchanged:
            suggested = seen[marking.offer].suggestions
            scores = {k: s.score for k, s in suggested.items() if k not in marking.scores}
            store_scores(marking, by, scores, Score.How.BULK)
        return unchanged

    return len(in_locked_batches((m.submission for m in seen.values()), accept))


@transaction.atomic
def release(*, submission: Submission, by: User, version: Version | None = None) -> Release:
    """Gives the student a snapshot of the feedback, in place of any earlier one."""
    marking = locked_marking(submission, version)
    if submission.student_id is None:
        raise Refused("An anchor essay has no student to release it to.")
    if not marking.confirmed:
        raise Refused("Confirm a score for every criterion before you release.")
    [released] = _release([marking], by)
    return released


def release_all(*, candidates: Iterable[Marking], by: User) -> int:
    """Releases those that are settled, new to their student and unchanged since they were read.

    Returns how many were released.
    """

    def due(essays: Iterable[Marking]) -> list[Marking]:
        return [marking for marking in essays if marking.to_release and not marking.held_back]

    def release_unchanged(locked: list[Marking]) -> list[Release]:
        return _release([marking for marking in due(locked) if marking.offer in seen], by)

    seen = {marking.offer: marking.submission for marking in due(candidates)}
    return len(in_locked_batches(seen.values(), release_unchanged, text=True))


def _release(locked: list[Marking], by: User) -> list[Release]:
    releases, events = [], []
    for marking in locked:
        submission, feedback = marking.submission, marking.feedback()
        # Made before the findings, it is out of date from the start, and so is offered again.
        outdated = marking.being_graded
        releases.append(
            Release(submission=submission, snapshot=to_json(feedback), outdated=outdated)
        )
        scores = ", ".join(f"{level.name} {level.score:g}" for level in feedback.levels)
        events.append(Event(submission=submission, by=by, description=f"Released: {scores}"))
        if marking.review and marking.review.authors.pop(authors.TAKEN_BACK, None):
            marking.review.save(update_fields=["authors"])
    Release.objects.bulk_create(
        releases,
        update_conflicts=True,
        unique_fields=["submission"],
        update_fields=["snapshot", "outdated", "released_at"],
    )
    Event.objects.bulk_create(events)
    if locked:
        signals.released.send(Release, submissions=[marking.submission for marking in locked])
    return releases


@transaction.atomic
def withdraw(*, submission: Submission, by: User, version: Version | None = None) -> list[str]:
    """Takes a release back, and returns a sentence on each copy of it that stays elsewhere.

    The review stays, as a new version that older pages cannot release.
    """
    return store_withdrawal(locked_marking(submission, version), by)


def store_withdrawal(marking: Marking, by: User) -> list[str]:
    """`withdraw` for a `locked_marking`."""
    submission = marking.submission
    if not marking.release:
        return []
    marking.release.delete()
    _save(marking, by, marking.edits, [authors.TAKEN_BACK])
    record(submission, by, "Release taken back")
    return [said for _, said in signals.withdrawn.send(Release, submission=submission) if said]


def record(submission: Submission, by: User | None, description: str) -> None:
    """Adds a line to a submission's history."""
    submission.events.create(by=by, description=description)


def recount(marking: Marking) -> None:
    """Updates the suggestions that are a share of requirements, which needs no worker."""
    from mlcore.scoring.ranges import share_met  # slow to import, and most commands do without

    version = marking.assignment.version
    keys = [requirement.key for requirement in version.requirement_list]
    answers = answers_to_score(keys, marking.answers, marking.edits.verdicts, marking.waived)
    for criterion in version.rubric:
        old = marking.suggestions.get(criterion.key)
        if old and old.model == Rung.REQUIREMENTS and (new := share_met(answers, criterion.scale)):
            Suggestion.objects.filter(pk=old.pk).update(**Suggestion.fields_of(new))


def save_review(review: Review, by: User | None) -> None:
    """Saves a changed review as its next version, which outdates any release of it."""
    review.version += 1
    review.updated_by = by
    review.save()
    Release.objects.filter(submission=review.submission_id).update(outdated=True)


def _save(marking: Marking, by: User, edits: Edits, other_parts: Iterable[str] = ()) -> None:
    review = _review(marking)
    changed = {*authors.changed_parts(marking.edits, edits), *other_parts}
    authors.credit(review, changed, by, marking.edits)
    marking.edits, review.edits = edits, to_json(edits)
    save_review(review, by)


def _review(marking: Marking) -> Review:
    if marking.review is None:
        submission = marking.submission
        marking.review = Review.objects.create(submission=submission, revision=submission.revision)
    return marking.review
