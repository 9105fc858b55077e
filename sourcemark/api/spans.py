"""The parts that assessments, reviews and releases share. Offsets count code points."""

from rest_framework import serializers

from grading.feedback.content import Met
from mlcore.findings import Use
from sourcemark.api.base import Fields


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


class RemarkSerializer(SpanSerializer):
    text = serializers.CharField(allow_blank=True)


class VerdictSerializer(SpanSerializer):
    met = serializers.ChoiceField([met.value for met in Met])


class CheckedSerializer(VerdictSerializer):
    key = serializers.CharField()
    text = serializers.CharField()
    confidence = serializers.FloatField(allow_null=True, help_text="Null for a teacher's verdict.")
