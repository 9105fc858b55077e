"""Lets a caller store what the encoder made of an article, so that it is read only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from safetensors.numpy import save

from mlcore.hub import ModelSettings
from mlcore.runtime.weights import unpack
from mlcore.text import Doc
from mlcore.text.encoded import DocEncoder, Encoded

# Given a text, returns what `packed` made of it under the present encoder, if that was stored.
Lookup = Callable[[str], bytes | None]

_FIELDS = [field.name for field in fields(Encoded)]


def article_lookup(settings: ModelSettings) -> Lookup:
    """The key in `Models` for the caller's lookup. Without one, nothing is stored."""
    return _nothing


def _nothing(text: str) -> None:
    return None


def packed(encoded: Encoded) -> bytes:
    """At full precision, so that a result does not depend on whether its article was stored."""
    data: bytes = save({name: np.ascontiguousarray(getattr(encoded, name)) for name in _FIELDS})
    return data


@dataclass(frozen=True)
class StoredFirst:
    """An encoder that reads only the texts that are not stored."""

    encoder: DocEncoder
    lookup: Lookup

    def encode_docs(self, docs: Sequence[Doc]) -> list[Encoded]:
        stored = [self.lookup(doc.text) for doc in docs]
        unread = [doc for doc, data in zip(docs, stored, strict=True) if not data]
        fresh = iter(self.encoder.encode_docs(unread))
        return [
            Encoded(**unpack(data, _FIELDS, "An article's index")) if data else next(fresh)
            for data in stored
        ]
