"""Tells the packages above `grading` of a release, inside its transaction.

`released` is sent with `submissions`, all of one assignment. `withdrawn` is sent with one
`submission`, and a receiver may return a sentence for the teacher.
"""

from django.dispatch import Signal

released = Signal()
withdrawn = Signal()
