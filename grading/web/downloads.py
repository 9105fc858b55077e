"""Responses that a browser saves and never runs."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from grading.web.filenames import safe_filename


def attachment(
    data: bytes, name: str, content_type: str = "application/octet-stream"
) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, safe_filename(name)),
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(data, content_type=content_type, headers=headers)


def attachment_in_steps(
    request: HttpRequest,
    parts: Iterable[bytes],
    join: Callable[[list[bytes]], bytes],
    name: str,
    content_type: str,
) -> HttpResponseBase:
    """A file that is made of slow parts, with their progress if the page's script asks for it.

    The script gets a line of JSON for each part, then one with the file's name and size, and then
    the file. So nothing is kept on the server, and no proxy times out on a silent connection.
    """
    if "X-Progress" not in request.headers:
        return attachment(join(list(parts)), name, content_type)

    def lines_then_file() -> Iterator[bytes]:
        made, total = [], length_hint(parts)
        for part in parts:
            made.append(part)
            yield msgspec.json.encode({"done": len(made), "of": total}) + b"\n"
        data = join(made)
        about = {"name": safe_filename(name), "type": content_type, "size": len(data)}
        yield msgspec.json.encode(about) + b"\n"
        yield data

    unbuffered = {"X-Accel-Buffering": "no", "X-Progress": "lines"}
    return StreamingHttpResponse(lines_then_file(), "application/octet-stream", headers=unbuffered)
