from typing import Any

from django import forms

from accounts.errors import Refused
from accounts.versions import version_of
from lti.models import Platform
from lti.outgoing import origin

_CHANGED = (
    "Not saved: this registration has changed since you opened it. Check what is saved now, "
    "then save again."
)


def _callable_url(url: str) -> None:
    try:
        origin(url)
    except Refused as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


class Lines(forms.CharField):
    """A list, typed with one item on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(filter(None, map(str.strip, super().clean(value).splitlines())))


class PlatformForm(forms.ModelForm):  # type: ignore[type-arg]
    version = forms.CharField(required=False, widget=forms.HiddenInput)
    deployments = Lines(label="Deployment IDs", help_text="One on each line.")
    other_urls = Lines(
        label="Other addresses",
        help_text="Any further server that holds its rosters and grades, one on each line. "
        "For Canvas, your school’s own address.",
    )

    class Meta:
        model = Platform
        fields = [
            *("name", "issuer", "client_id", "deployments"),
            *("login_url", "token_url", "keys_url", "other_urls", "audience"),
        ]
        labels = {
            "issuer": "Issuer (platform ID)",
            "client_id": "Client ID",
            "login_url": "Authentication request URL",
            "token_url": "Access token URL",
            "keys_url": "Public keyset URL",
            "audience": "Token audience (optional)",
        }
        help_texts = {
            "name": "What teachers call it, such as Canvas or Moodle.",
            "audience": "Only if the LMS asks for one other than its access token URL.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = {name: getattr(self.instance, name) for name in self.Meta.fields}
        self.initial["version"] = version_of(self._stored)
        for name in ("login_url", "token_url", "keys_url"):
            self.fields[name].validators.append(_callable_url)

    def clean(self) -> None:
        """Shows a colleague's change beside what was typed. Saving again then replaces it."""
        super().clean()
        if not self.instance.pk or self.cleaned_data.get("version") == self.initial["version"]:
            return
        for name, stored in self._stored.items():
            if self.cleaned_data.get(name) != stored:
                shown = ", ".join(stored) if isinstance(stored, list) else stored
                self.add_error(name, f"What is saved now: {shown or 'nothing'}")
        if self.errors:
            self.add_error(None, _CHANGED)
            self.data = {**dict(self.data.items()), "version": self.initial["version"]}

    def clean_other_urls(self) -> list[str]:
        urls: list[str] = self.cleaned_data["other_urls"]
        for url in urls:
            _callable_url(url)
        return urls
