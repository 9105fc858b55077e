from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Retention(models.Model):
    """How long students' work is kept. There is one row, or none for ever."""

    months = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(240)]
    )

    def __str__(self) -> str:
        return f"{self.months} months"
