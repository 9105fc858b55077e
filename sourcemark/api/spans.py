"""The parts that assessments, reviews and releases share. Offsets count code points."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from rest_framework import serializers

from grading.feedback.annotations import EVIDENCE, Annotation, Tag, evidence_tags
from grading.feedback.content import Feedback, Met
from grading.feedback.kinds import KINDS
from mlcore.findings import Slip, Use
from mlcore.task import RequirementKind
from sourcemark.api.base import Fields

REQUIREMENT_KINDS = [kind.value for kind in RequirementKind]


class TotalSerializer(Fields):
    points = serializers.FloatField()
    possible = serializers.FloatField()


class SpanSerializer(Fields):
    start = serializers.IntegerField(required=False, allow_null=True)
    end = serializers.IntegerField(required=False, allow_null=True)


class PassageSerializer(Fields):
    article = serializers.IntegerField(help_text="Counted from 0.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class EvidenceSerializer(Fields):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    source = PassageSerializer(required=False, allow_null=True)  # type: ignore[assignment]
    use = serializers.ChoiceField([use.value for use in Use], required=False)
    specific = serializers.BooleanField(required=False)
    explained = serializers.BooleanField(required=False)
    mismatch = serializers.BooleanField(required=False, help_text="It disagrees with its source.")
    text = serializers.CharField(required=False, allow_blank=True, help_text="What disagrees.")


class RemarkSerializer(SpanSerializer):
    text = serializers.CharField(allow_blank=True)


class PinSerializer(Fields):
    page = serializers.IntegerField(help_text="The id of a page of an essay on paper.")
    x = serializers.IntegerField(help_text="In thousandths of its width.")
    y = serializers.IntegerField(help_text="In thousandths of its height, from the top.")


class NoteSerializer(RemarkSerializer):
    pin = PinSerializer(required=False, help_text="Only on a note that is pinned to a picture.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        fields = super().to_representation(instance)
        return {name: value for name, value in fields.items() if value or name != "pin"}


class AdviceSerializer(RemarkSerializer):
    code = serializers.SlugField(
        required=False, allow_blank=True, help_text="What it praises or asks for."
    )
    about = serializers.SlugField(
        required=False, allow_blank=True, help_text="The key of the requirement that it concerns."
    )


class LanguageMarkSerializer(Fields):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    kind = serializers.ChoiceField([slip.value for slip in Slip], source="code")
    message = serializers.CharField(source="text")
    correction = serializers.CharField(
        source="quote",
        required=False,
        allow_blank=True,
        allow_null=True,
        trim_whitespace=False,
        help_text="What replaces the span, where that is sure.",
    )

    def validate_correction(self, correction: str | None) -> str:
        return correction or ""

    def to_representation(self, instance: Annotation) -> dict[str, Any]:
        return super().to_representation(instance) | {"correction": instance.quote or None}


class VerdictSerializer(SpanSerializer):
    met = serializers.ChoiceField([met.value for met in Met])


class CheckedSerializer(VerdictSerializer):
    key = serializers.CharField()
    text = serializers.CharField()
    confidence = serializers.FloatField(allow_null=True, help_text="Null for a teacher's verdict.")
    spans = SpanSerializer(many=True, help_text="Everywhere that it is answered.")
    kind = serializers.ChoiceField(REQUIREMENT_KINDS)
    note = serializers.CharField(help_text="What was counted, or what is lacking.")


class AnnotationSerializer(AdviceSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    source = PassageSerializer(allow_null=True)  # type: ignore[assignment]
    quote = serializers.CharField(help_text="The source's words, or a correction.")
    cited = serializers.CharField(help_text="Such as “Source 2, paragraph 14”.")
    tags = serializers.ListField(child=serializers.ChoiceField([tag.value for tag in Tag]))


def evidence_fields(evidence: Iterable[Annotation]) -> list[dict[str, Any]]:
    """What `EvidenceSerializer` shows."""
    return [
        vars(one)
        | {
            "use": one.code,
            "specific": Tag.VAGUE not in one.tags,
            "explained": Tag.UNEXPLAINED not in one.tags,
            "mismatch": Tag.MISMATCH in one.tags,
        }
        for one in evidence
    ]


def checklist_fields(feedback: Feedback) -> list[dict[str, Any]]:
    """What `CheckedSerializer` shows."""
    return [
        vars(line) | {"start": start, "end": end, "spans": feedback.answers(line.key)}
        for line in feedback.requirements
        for start, end in [feedback.main_span(line.key)]
    ]


def annotation_from(kind: str, sent: Mapping[str, Any]) -> Annotation:
    """An annotation from what the serializer of its kind accepted."""
    fields = {**sent, "kind": kind}
    if kind == EVIDENCE:
        specific, explained = (sent.get(name, True) for name in ("specific", "explained"))
        fields["code"] = sent.get("use", Use.PARAPHRASE.value)
        fields["tags"] = evidence_tags(
            specific=specific, explained=explained, mismatch=sent.get("mismatch", False)
        )
    return msgspec.convert(fields, Annotation)
