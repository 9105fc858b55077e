from typing import Any

import msgspec
from django import forms
from django.core.files.uploadedfile import UploadedFile

from accounts.classes import MAX_ROSTER
from accounts.models import Classroom, Student
from documents.errors import Unreadable
from documents.formats.detect import Kind, identify
from documents.limits import MEGABYTE, megabytes
from documents.tables.rosters import RosterEntry, parse_pasted_roster, read_roster

MAX_ROSTER_BYTES = 2 * MEGABYTE  # small, because it is read in the request


class _Shown(msgspec.Struct):
    """The students whom the page showed. A browser does not send the file a second time."""

    names: list[RosterEntry] = []
    file: list[RosterEntry] = []


class RosterForm(forms.Form):
    """A list of students, which is valid only once the teacher has seen how it was understood."""

    template_name = "classes/roster_form.html"
    confirmation = "Yes, add these students"
    preview: list[RosterEntry] | None = None
    shown = ""

    names = forms.CharField(
        label="Students’ names",
        required=False,
        help_text="One on each line, with an email if you like. Spreadsheet columns work too.",
        widget=forms.Textarea({"rows": 7}),
    )
    file = forms.FileField(
        label="Or a class list file",
        required=False,
        help_text="CSV or Excel, a Canvas gradebook export, or OneRoster’s users.csv.",
    )

    def clean_names(self) -> list[RosterEntry]:
        text = self.cleaned_data["names"]
        try:
            entries = parse_pasted_roster(text) if text else []
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from error
        if text and not entries:
            raise forms.ValidationError("No names were found. Put one student on each line.")
        return entries

    def clean_file(self) -> list[RosterEntry]:
        file = self.cleaned_data["file"]
        try:
            return _read(file) if file else self._shown_before().file
        except Unreadable as error:
            raise forms.ValidationError(f"{file.name}: {error}") from error

    def clean(self) -> dict[str, Any]:
        if "names" in self.cleaned_data and "file" in self.cleaned_data and self.roster:
            if len(self.roster) > MAX_ROSTER:
                raise forms.ValidationError(f"A class list can have {MAX_ROSTER:,} students.")
            understood = _Shown(self.cleaned_data["names"], self.cleaned_data["file"])
            if self.errors or understood != self._shown_before():
                self.preview, self.shown = self.roster, msgspec.json.encode(understood).decode()
        return self.cleaned_data

    def is_valid(self) -> bool:
        return super().is_valid() and not self.preview

    def _shown_before(self) -> _Shown:
        try:
            return msgspec.json.decode(self.data.get("shown", ""), type=_Shown)
        except msgspec.DecodeError:
            return _Shown()

    @property
    def roster(self) -> list[RosterEntry]:
        return [*self.cleaned_data["names"], *self.cleaned_data["file"]]


class NewClassForm(RosterForm):
    name = forms.CharField(label="Class name", max_length=200)
    field_order = ["name"]
    confirmation = "Yes, create the class"


class ClassNameForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Classroom
        fields = ["name"]
        labels = {"name": "Class name"}


class StudentForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Student
        fields = ["name", "email", "username", "canvas_id", "sis_id", "section"]
        labels = {"canvas_id": "Canvas ID", "sis_id": "School (SIS) ID"}

    def save(self, commit: bool = True) -> Student:
        """Writes these fields only, so that it cannot undo a code reset made meanwhile."""
        student: Student = self.instance
        student.save(update_fields=self.Meta.fields if student.pk else None)
        return student


def _read(file: UploadedFile) -> list[RosterEntry]:
    name, data = file.name or "", file.read(MAX_ROSTER_BYTES + 1)
    if len(data) > MAX_ROSTER_BYTES:
        raise Unreadable(f"A class list can be up to {megabytes(MAX_ROSTER_BYTES)}.")
    if identify(name, data) not in (Kind.TEXT, Kind.XLSX, Kind.ZIP):
        raise Unreadable("This is not a table. Copy the names from it and paste them above.")
    return read_roster(name, data)
