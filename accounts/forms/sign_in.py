from django import forms

from accounts import codes


class PasswordForm(forms.Form):
    username = forms.CharField(
        label="Username or email",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Your code",
        help_text="It is on the slip from your teacher. Capitals and dashes don’t matter.",
        widget=forms.TextInput(
            {
                "class": "code",
                "autocomplete": "off",  # the next child at this computer must not be offered it
                "autocapitalize": "characters",
                "spellcheck": "false",
            }
        ),
    )

    def clean_code(self) -> str:
        code = codes.normalised(self.cleaned_data["code"])
        if len(code) != codes.LENGTH:
            raise forms.ValidationError(
                f"A code has {codes.LENGTH} letters and numbers. You typed {len(code)}."
            )
        return code
