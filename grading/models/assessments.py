from collections.abc import Collection
from typing import Any

import msgspec
from django.db import models

from assignments.models import Criterion, PromptVersion, Revision, Submission
from mlcore.findings import Findings, Rung
from mlcore.findings import Suggestion as Suggested

_COLUMNS = ("evidence", "answers", "flags", "features", "attention", "versions")


class Assessment(models.Model):
    """What the models found in one revision, under one prompt version. Never edited."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="assessments")
    version = models.ForeignKey(PromptVersion, models.CASCADE, related_name="+")
    # Unique, so a submission cannot have two current assessments. Cleared when superseded.
    current_for = models.OneToOneField(
        Submission, models.CASCADE, null=True, blank=True, related_name="assessment"
    )
    # The fields of `Findings`, apart so that a class table need not load the large ones.
    evidence = models.JSONField()
    answers = models.JSONField()
    flags = models.JSONField()
    features = models.JSONField()
    attention = models.JSONField()
    model_names = models.JSONField()
    versions = models.JSONField(default=dict)
    others = models.JSONField(default=dict)  # the rest, so a new kind of finding needs no column
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Assessment {self.pk}"

    @staticmethod
    def fields_of(findings: Findings) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(findings))
        del fields["text"]
        columns = {name: fields.pop(name) for name in _COLUMNS}
        return {**columns, "model_names": fields.pop("models"), "others": fields}

    def findings(self, text: str, *, without: Collection[str] = ()) -> Findings:
        """The stored findings, less any columns in `without`, which need not be loaded."""
        stored = self.others | {n: getattr(self, n) for n in _COLUMNS if n not in without}
        return msgspec.convert({**stored, "text": text, "models": self.model_names}, Findings)


class Suggestion(models.Model):
    """A criterion's suggested score. It is refreshed until a teacher has given one."""

    MODELS = {
        Rung.REQUIREMENTS.value: "Share of requirements met",
        Rung.GENERAL.value: "General scorer (provisional)",
        Rung.ADAPTED.value: "Adapted to your scores",
        Rung.TRAINED.value: "Trained on your scores",
    }

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="suggestions")
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="+")
    score = models.FloatField()
    raw_score = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    model = models.CharField(max_length=20, choices=MODELS)
    examples = models.PositiveIntegerField(default=0)
    reasons = models.JSONField(default=list, blank=True)  # of `mlcore.findings.Reason`
    score_first = models.BooleanField(default=False)  # the scorer would learn most from this one
    inputs = models.CharField(max_length=32, blank=True)  # a digest of what it was worked out from

    class Meta:
        constraints = [models.UniqueConstraint("assessment", "criterion", name="one_suggestion")]

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"

    @property
    def descriptor(self) -> str:
        """The rubric's own words for the suggested level."""
        return self.criterion.level(self.score)

    @staticmethod
    def fields_of(suggestion: Suggested) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.to_builtins(suggestion)
        return fields


class CopyNotice(models.Model):
    """Two classmates' essays are much alike. Not a flag: an assessment concerns one essay."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="copy_notices")
    other = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    share = models.FloatField()

    def __str__(self) -> str:
        return f"Copy notice {self.pk}"
