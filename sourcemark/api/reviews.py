from dataclasses import replace
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.errors import Refused
from assignments.access import get_assignment, get_submission
from grading.feedback.advice.steps import MAX_STEPS
from grading.feedback.annotations import (
    ANSWER,
    CRITERION,
    EVIDENCE,
    LANGUAGE,
    NOTE,
    STEP,
    STRENGTH,
    Annotation,
)
from grading.feedback.content import Edits, Met
from grading.feedback.kinds import Audience
from grading.models import Release
from grading.review import services as reviews
from grading.review import unread_writes
from grading.review.state import Marking, marking_of, markings, released_feedback
from sourcemark.api.base import Endpoint, Fields, Number
from sourcemark.api.spans import (
    AdviceSerializer,
    AnnotationSerializer,
    CheckedSerializer,
    EvidenceSerializer,
    LanguageMarkSerializer,
    NoteSerializer,
    TotalSerializer,
    VerdictSerializer,
    annotation_from,
    checklist_fields,
    evidence_fields,
)


class SeenSerializer(Fields):
    version = serializers.IntegerField(
        required=False,
        help_text="The review's, as you read it. Needed to replace a colleague's change.",
    )


class ReviewSerializer(SeenSerializer):
    confirmed = serializers.BooleanField(read_only=True)
    scores = serializers.DictField(child=Number(), required=False, help_text="By criterion key.")
    comment = serializers.CharField(required=False, allow_blank=True)
    criterion_comments = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Your own, by criterion key. The others are drafted from the scores.",
    )
    notes = NoteSerializer(many=True, required=False)
    verdicts = serializers.DictField(
        child=VerdictSerializer(), required=False, help_text="By requirement key."
    )
    # Not `many=True`, which would allow nulls inside the list too.
    evidence = serializers.ListField(child=EvidenceSerializer(), required=False, allow_null=True)
    strength = AdviceSerializer(required=False, allow_null=True)
    steps = serializers.ListField(child=AdviceSerializer(), required=False, allow_null=True)
    language = serializers.ListField(
        child=LanguageMarkSerializer(),
        required=False,
        allow_null=True,
        help_text="The marks to keep, in place of the assessment's.",
    )
    all_language = serializers.BooleanField(
        required=False, help_text="Whether the student sees every mark, and not only a few."
    )


class LevelSerializer(Fields):
    key = serializers.CharField()
    name = serializers.CharField()
    score = serializers.FloatField()
    minimum = serializers.FloatField()
    maximum = serializers.FloatField()
    description = serializers.CharField()
    comment = serializers.CharField()


class ReleaseSerializer(Fields):
    released_at = serializers.DateTimeField()
    text = serializers.CharField()
    levels = LevelSerializer(many=True)
    total = TotalSerializer(allow_null=True, help_text="With several criteria.")
    evidence = EvidenceSerializer(many=True)
    requirements = CheckedSerializer(many=True)
    comment = serializers.CharField()
    notes = NoteSerializer(many=True)
    strength = AdviceSerializer(allow_null=True)
    steps = AdviceSerializer(many=True)
    language = LanguageMarkSerializer(many=True)
    annotations = AnnotationSerializer(many=True, help_text="Of every kind.")


class ReleasedSerializer(Fields):
    released = serializers.IntegerField()


def _review(marking: Marking) -> Any:
    edits, shown = marking.edits, marking.feedback(Audience.TEACHER)
    first = {answer.about: answer for answer in reversed(edits.of(ANSWER))}
    review = {
        "version": marking.version,
        "confirmed": marking.confirmed,
        "scores": {key: score.value for key, score in marking.scores.items()},
        "comment": edits.comment,
        "criterion_comments": {one.about: one.text for one in edits.of(CRITERION)},
        "notes": shown.notes,
        "language": edits.of(LANGUAGE) if LANGUAGE in edits.replaces else None,
        "all_language": edits.all_language,
        "verdicts": {
            key: vars(first.get(key, Annotation(ANSWER))) | {"met": met}
            for key, met in edits.verdicts.items()
        },
        "evidence": evidence_fields(shown.evidence) if EVIDENCE in edits.replaces else None,
        "strength": shown.strength or Annotation(STRENGTH) if STRENGTH in edits.replaces else None,
        "steps": shown.steps if STEP in edits.replaces or edits.of(STEP) else None,
    }
    return ReviewSerializer(review).data


def _edited(edits: Edits, sent: dict[str, Any]) -> Edits:
    """The edits with each field that was sent put in its place."""
    edits = replace(edits, comment=sent.get("comment", edits.comment))
    edits = replace(edits, all_language=sent.get("all_language", edits.all_language))
    if "criterion_comments" in sent:
        said = sent["criterion_comments"].items()
        edits = edits.with_own(CRITERION, (Annotation(CRITERION, text=t, about=k) for k, t in said))
    if "notes" in sent:
        edits = edits.with_own(NOTE, (annotation_from(NOTE, note) for note in sent["notes"]))
    if "verdicts" in sent:
        edits = replace(edits.restored(ANSWER), verdicts={})
        for key, one in sent["verdicts"].items():
            edits = edits.judged(key, Met(one["met"]), [(one.get("start"), one.get("end"))])
    if sent.get("strength"):
        sent["strength"] = [sent["strength"]]
    if steps := sent.get("steps"):
        sent["steps"] = _with_topics([step for step in steps if step["text"]])
    kinds = {"evidence": EVIDENCE, "language": LANGUAGE, "strength": STRENGTH, "steps": STEP}
    for name, kind in kinds.items():
        if sent.get(name) is not None:
            edits = edits.with_only(kind, (annotation_from(kind, one) for one in sent[name]))
        elif name in sent:
            edits = edits.restored(kind)
    return edits


def _with_topics(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Numbers the steps that would share a topic, which makes one replace the other."""
    if len(steps) > MAX_STEPS:
        raise Refused(f"Give at most {MAX_STEPS} next steps.")
    topics = [(step.get("code", ""), step.get("about", "")) for step in steps]
    return [
        step if topics.count(topic) == 1 else {**step, "about": str(n)}
        for n, (step, topic) in enumerate(zip(steps, topics, strict=True), 1)
    ]


def _release(release: Release) -> Any:
    given = released_feedback(release)
    parts = {
        "released_at": release.released_at,
        "levels": [vars(one) | {"comment": given.comment_on(one.key)} for one in given.levels],
        "evidence": evidence_fields(given.evidence),
        "language": given.of(LANGUAGE),
        "requirements": checklist_fields(given),
        "notes": given.notes,
        "strength": given.strength,
        "steps": given.steps,
    }
    return ReleaseSerializer(vars(given) | parts).data


class OneReview(Endpoint):
    @extend_schema(responses=ReviewSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """The teacher's scores and edits. A null leaves the machine's version in place."""
        return Response(_review(marking_of(get_submission(self.teacher, submission_id))))

    @extend_schema(request=ReviewSerializer, responses=ReviewSerializer)
    def patch(self, request: Request, submission_id: int) -> Response:
        """Confirms the scores that are sent, and replaces each other field that is sent."""
        submission = get_submission(self.teacher, submission_id)
        body = self.read(ReviewSerializer)
        with transaction.atomic():
            marking = reviews.locked_marking(submission, body.get("version"))
            # A field that comes back as it was read is no edit, and must not freeze the steps.
            present = _review(marking)
            changed = {name: value for name, value in body.items() if value != present[name]}
            edits, scores = _edited(marking.edits, changed), body.get("scores", {})
            unread_writes.write_review(
                marking, self.teacher, edits, scores, versioned="version" in body
            )
        return Response(_review(marking_of(submission)))


class OneRelease(Endpoint):
    @extend_schema(responses=ReleaseSerializer)
    def get(self, request: Request, submission_id: int) -> Response:
        """What the student sees."""
        release = marking_of(get_submission(self.teacher, submission_id)).release
        if release is None:
            raise exceptions.NotFound("This submission has not been released.")
        return Response(_release(release))

    @extend_schema(request=SeenSerializer, responses=ReleaseSerializer)
    def post(self, request: Request, submission_id: int) -> Response:
        """Releases the confirmed review as it now stands."""
        submission = get_submission(self.teacher, submission_id)
        version = self.read(SeenSerializer).get("version")
        release = unread_writes.release(submission=submission, by=self.teacher, version=version)
        return Response(_release(release))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, submission_id: int) -> Response:
        """Takes the release back."""
        reviews.withdraw(submission=get_submission(self.teacher, submission_id), by=self.teacher)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ReleaseAll(Endpoint):
    @extend_schema(request=None, responses=ReleasedSerializer)
    def post(self, request: Request, assignment_id: int) -> Response:
        """Releases each confirmed review that is new, unless a colleague took it back."""
        candidates = markings(get_assignment(self.teacher, assignment_id))
        return Response(
            {"released": unread_writes.release_all(candidates=candidates, by=self.teacher)}
        )
