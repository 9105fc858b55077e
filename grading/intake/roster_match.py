"""A class's students as an upload may name them, and the LMS ids learnt on the way."""

from accounts.models import Student
from assignments.models import Assignment, Submission
from documents.identity.hints import StudentHint
from documents.identity.matching import Candidate, Match, Matcher


class Roll:
    def __init__(self, assignment: Assignment, *, leavers: bool = False) -> None:
        """`leavers` adds those who handed this in and are now in another class."""
        self._assignment = assignment
        students = assignment.classroom.students.all()
        if leavers:
            students |= Student.objects.filter(pk__in=assignment.submissions.values("student"))
        self.students = {student.pk: student for student in students}
        moodle = moodle_ids(assignment)
        # Shared with the matcher, so that an id learnt from one file tells namesakes apart.
        self._ids = {
            key: {"canvas": student.canvas_id, "moodle": moodle.get(key, "")}
            for key, student in self.students.items()
        }
        self._learnt: dict[tuple[str, str], int] = {}
        self._matcher = Matcher(
            Candidate(key, s.name, s.email, s.username, self._ids[key])
            for key, s in self.students.items()
        )
        self._school_numbers = Matcher(
            Candidate(key, username=s.sis_id) for key, s in self.students.items() if s.sis_id
        )

    def match(self, hint: StudentHint) -> Match:
        if key := self._learnt.get((hint.lms, hint.lms_id)):
            return Match(key, (key,), "lms_id")
        found = self._matcher.match(hint)
        if found.by in ("lms_id", "email", "username"):
            return found
        by_number = self._school_numbers.match(StudentHint(username=hint.username))
        return by_number if by_number.key else found

    def student(self, hint: StudentHint) -> Student | None:
        """Read afresh, since a roster can change while a long upload is read."""
        key = self.match(hint).key
        return self._assignment.classroom.students.filter(pk=key).first() if key else None

    def remember(self, hint: StudentHint, submission: Submission) -> None:
        """Notes the id that a settled file came with, unless its student or the id is taken."""
        key, lms = submission.student_id, hint.lms
        if not key or not hint.lms_id or lms not in ("canvas", "moodle"):
            return
        ids = self._ids.setdefault(key, {})
        if ids.get(lms) or any(other.get(lms) == hint.lms_id for other in self._ids.values()):
            return
        ids[lms], self._learnt[lms, hint.lms_id] = hint.lms_id, key
        if lms == "canvas":
            Student.objects.filter(pk=key).update(canvas_id=hint.lms_id)
        else:
            Submission.objects.filter(pk=submission.pk).update(moodle_id=hint.lms_id)


def moodle_ids(assignment: Assignment) -> dict[int, str]:
    """Participant numbers by student. Moodle gives new ones for each assignment."""
    known = assignment.submissions.exclude(moodle_id="").filter(student__isnull=False)
    return dict(known.values_list("student", "moodle_id"))


def told_apart(student: Student) -> str:
    """A name to choose from a list that may hold a namesake."""
    detail = student.email or student.username or student.sis_id or student.canvas_id
    return f"{student.name} ({detail})" if detail and detail not in student.name else student.name
