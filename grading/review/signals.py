"""Tells the packages above `grading` of a release, inside its transaction.

Each is sent with `submission`. A receiver of `withdrawn` may return a sentence for the teacher.
"""

from django.dispatch import Signal

released = Signal()
withdrawn = Signal()
