"""Makes every form safe to send twice: the second sending gets the first one's answer."""

import threading
from collections.abc import Callable
from typing import cast
from weakref import WeakValueDictionary

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage, Message
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts.versions import version_of

Handler = Callable[[HttpRequest], HttpResponse]

REMEMBERED_SECONDS = 300

_running: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_adding = threading.Lock()


def answer_once(get_response: Handler) -> Handler:
    """Remembers each session's last form that was acted on, and where it led.

    A form's CSRF token differs each time it is drawn, so the same entries on a fresh page are a new
    request. A reply that is no redirect is not remembered: it is a refusal or a download.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        posted = request.method == "POST" and request.user.is_authenticated
        if not posted or "csrfmiddlewaretoken" not in request.POST:
            return get_response(request)
        session = request.session.session_key
        files = [(name, f.name, f.size) for name, sent in request.FILES.lists() for f in sent]
        form = version_of(session, request.get_full_path(), list(request.POST.lists()), files)
        with _adding:
            turn = _running.setdefault(form, threading.Semaphore())
        with turn:  # the second sending waits here for the first
            key = f"last-form-{session}"
            last, location, news = cache.get(key, ("", "", []))
            if last == form:
                for message in (one for one in news if one not in _waiting(request)):
                    messages.add_message(request, message.level, message.message)
                return HttpResponseRedirect(location)
            response = get_response(request)
            if isinstance(response, HttpResponseRedirect):
                cache.set(key, (form, response.url, _waiting(request)), REMEMBERED_SECONDS)
            return response

    return middleware


def _waiting(request: HttpRequest) -> list[Message]:
    """The messages that the next page will show."""
    storage = cast(BaseStorage, messages.get_messages(request))
    waiting = list(storage)
    storage.used = False
    return waiting
