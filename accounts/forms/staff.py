from typing import Any

from django import forms
from django.contrib.auth import password_validation

from accounts.models import User
from accounts.staff import find_staff, staff


class DetailsForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.CharField(max_length=200)

    class Meta:
        model = User
        fields = ["name", "username", "email"]
        labels = {"email": "Email (optional)"}
        help_texts = {"username": "For signing in. It cannot have spaces."}

    def clean_username(self) -> str:
        return self._unclaimed(self.cleaned_data["username"])

    def clean_email(self) -> str:
        return self._unclaimed(self.cleaned_data["email"])

    def _unclaimed(self, login: str) -> str:
        """Refuses a username or email that signs another teacher in."""
        if find_staff(login) not in (None, self.instance):
            raise forms.ValidationError("Another account already uses this.")
        return login


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label="New password",
        strip=False,
        help_text="At least 8 characters. A few unrelated words make a good one.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label="New password again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, self.user)
        return password

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords are not the same.")
        return again

    def save(self) -> None:
        self.user.set_password(self.cleaned_data["password"])
        self.user.save()


class ChangePasswordForm(NewPasswordForm):
    present = forms.CharField(
        label="Present password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["present"]


class TokenForm(forms.Form):
    purpose = forms.CharField(label="What is it for?", max_length=100)


class ColleagueForm(forms.Form):
    colleague = forms.ModelChoiceField(staff().filter(is_active=True), empty_label="Choose…")
