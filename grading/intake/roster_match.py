"""A class's students as an upload may name them, and the ids that follow from their essays.

No id that came with a file is stored on its student. It is read from the upload item each time,
so it goes when the essay is deleted and follows when the essay is moved.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import msgspec
from django.db.models import Q

from accounts.models import Student
from assignments.models import Assignment
from documents.identity.hints import StudentHint
from documents.identity.matching import Candidate, Match, Matcher, name_key
from grading.models import UploadItem


class Roll:
    """Matches hints to the students of an assignment, and knows their LMS ids."""

    def __init__(self, assignment: Assignment, *, leavers: bool = False) -> None:
        """Reads the class. `leavers` adds those who handed this in and are now in another class."""
        self._assignment = assignment
        students = assignment.classroom.students.all()
        self.students = {student.pk: student for student in students}
        if leavers:
            writers = Student.objects.filter(pk__in=assignment.submissions.values("student"))
            self.students |= {student.pk: student for student in writers}
        numbers = list(assignment.moodle_numbers.all())
        self._from_worksheet = {n.student_id: n.number for n in numbers if n.from_worksheet}
        self.typed_numbers = {n.student_id: n.number for n in numbers if not n.from_worksheet}
        self.reread()

    def reread(self) -> None:
        """Rebuilds the matcher from the roster and the matches that are stored now."""
        self._matcher = Matcher(
            Candidate(key, s.name, s.email, s.username, self._given_ids(s), s.sis_id)
            for key, s in self.students.items()
        )
        self._matcher.learn(self._standing_matches())
        self.__dict__.pop("_waiting", None)

    def match(self, hint: StudentHint) -> Match:
        """Matches a hint, but not by name while a file with that name and another id waits."""
        found = self._matcher.match(hint)
        if found.key and found.by_name and any(map(hint.contradicts, self._waiting[found.key])):
            return Match(None, found.candidates)
        return found

    def student(self, hint: StudentHint) -> Student | None:
        """The matched student, read again since a roster can change during a long upload."""
        key = self.match(hint).key
        return self._assignment.classroom.students.filter(pk=key).first() if key else None

    def remember(self, hint: StudentHint, student_id: int | None) -> None:
        """Learns the ids from a match that was made after the roll was read."""
        if student_id in self.students:
            self._matcher.learn([(student_id, hint)])

    def canvas_id(self, key: int) -> str:
        return self._matcher.sure_id(key, "canvas")

    def moodle_number(self, key: int) -> str:
        """The number that the teacher typed, or else the essay's, or else the last worksheet's."""
        if self.came_with(key, "moodle") or key in self.typed_numbers:
            return self._matcher.sure_id(key, "moodle")
        number = self._from_worksheet.get(key, "")
        taken = self._matcher.match(StudentHint(lms="moodle", lms_id=number)).candidates
        return "" if taken else number

    def came_with(self, key: int, kind: str) -> list[str]:
        """The ids of one kind, such as "canvas" or "email", that a student's essays came with."""
        return sorted(self._matcher.learnt(key, kind))

    @cached_property
    def names(self) -> dict[int, str]:
        """Each student's name, with something after it that no namesake has."""
        namesakes = defaultdict(list)
        for key, student in sorted(self.students.items()):
            namesakes[name_key(student.name)].append(key)
        names = {key: student.name for key, student in self.students.items()}
        for keys in (keys for keys in namesakes.values() if len(keys) > 1):
            uses = Counter(detail for key in keys for detail in set(self._details(key)))
            for place, key in enumerate(keys, 1):
                own = (detail for detail in self._details(key) if detail and uses[detail] == 1)
                names[key] += f" ({next(own, f'no. {place}')})"
        return names

    def _details(self, key: int) -> list[str]:
        student = self.students[key]
        given = [student.email, student.username, student.sis_id, student.section]
        learnt = [*self.came_with(key, "email"), *self.came_with(key, "username")]
        return [*given, *learnt, self.canvas_id(key), self.moodle_number(key)]

    def _given_ids(self, student: Student) -> dict[str, str]:
        return {"canvas": student.canvas_id, "moodle": self.typed_numbers.get(student.pk, "")}

    def _standing_matches(self) -> Iterable[tuple[int, StudentHint]]:
        here = self._assignment.pk
        items = UploadItem.objects.filter(
            Q(submission__assignment=here)
            | Q(stored_hint__lms="canvas")
            | ~Q(stored_hint__email=""),
            submission__student__in=list(self.students),
        )
        columns = ("submission__student", "submission__assignment", "stored_hint")
        for key, assignment, stored in items.values_list(*columns):
            if assignment != here:  # Moodle's numbers, and a table's own, hold for one assignment
                number = stored.get("lms_id", "") if stored.get("lms") == "canvas" else ""
                stored |= {"username": "", "lms_id": number}
            yield key, msgspec.convert(stored, StudentHint)

    @cached_property
    def _waiting(self) -> dict[int | None, list[StudentHint]]:
        """The hints of the essays that await the teacher, by the student whom each could be."""
        items = UploadItem.objects.filter(
            upload__assignment=self._assignment, outcome=UploadItem.Outcome.UNMATCHED
        )
        waiting = defaultdict(list)
        for item in items.only("stored_hint"):
            if item.hint.ids:
                waiting[self._matcher.match(item.hint).key].append(item.hint)
        return waiting


def told_apart(assignment: Assignment, students: Iterable[Student]) -> dict[int, str]:
    """`Roll.names` for all of an assignment's students, with no query unless two are namesakes."""
    names = {student.pk: student.name for student in students}
    if len(set(map(name_key, names.values()))) == len(names):
        return names
    return names | Roll(assignment, leavers=True).names
