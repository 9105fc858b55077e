from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone


class Retention(models.Model):
    """How long students' work is kept. There is one row, or none for ever."""

    months = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(240)]
    )
    checked_at = models.DateTimeField(default=timezone.now)  # the clock at the last hourly check
    jumped_from = models.DateTimeField(null=True, blank=True)  # until an admin accepts the jump
    approved_at = models.DateTimeField(null=True, blank=True)  # an admin saw what was due then

    def __str__(self) -> str:
        return f"{self.months} months"
