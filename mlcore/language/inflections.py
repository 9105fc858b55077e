"""A verb's other forms. Each function gives None unless the word can only be the wrong one."""

from functools import lru_cache

from lemminflect import getAllInflections, getAllLemmas

_MODALS = frozenset(["can", "could", "may", "might", "must", "shall", "should", "will", "would"])
# Words that the tables know as verbs, but that mostly stand before the real one.
_ADVERBS = frozenset(["even", "still", "further", "well", "better", "like", "last", "back", "long"])


def third_person(word: str) -> str | None:
    """Return "goes" for "go"."""
    forms = _forms(word) if _lemmas(word).get("VERB") == (word,) else {}
    if (
        word in _MODALS | _ADVERBS | {"be"}
        or word in forms.get("VBD", ())
        or _is_also(word, "ADJ", "ADV")
    ):
        return None
    return next(iter(forms.get("VBZ", ())), None)


def plain_verb(word: str) -> str | None:
    """Return "go" for "goes" or "went"."""
    lemmas = _lemmas(word).get("VERB", ())
    if word in _MODALS or word in lemmas or len(lemmas) != 1 or word.endswith("ing"):
        return None
    return None if lemmas[0] == "be" or _is_also(word, "ADJ", "ADV") else lemmas[0]


def participle(word: str) -> str | None:
    """Return "gone" for "went"."""
    lemmas = _lemmas(word)
    if list(lemmas) != ["VERB"] or word in lemmas["VERB"] or word in ("got", "was", "were", "had"):
        return None
    forms = _forms(lemmas["VERB"][0])
    participles = forms.get("VBN", (word,))
    return participles[0] if word in forms.get("VBD", ()) and word not in participles else None


def irregular_past(word: str) -> str | None:
    """Return "went" for "goed"."""
    if _lemmas(word):
        return None
    for verb in (word[:-1], word[:-2], word[:-3] if word[-3:-2] == word[-4:-3] else ""):
        pasts = _forms(verb).get("VBD", ()) if len(verb) > 1 and verb != "be" else ()
        if pasts:
            return None if any(past.endswith("ed") for past in pasts) else pasts[0]
    return None


def _is_also(word: str, *parts: str) -> bool:
    return any(part in _lemmas(word) for part in parts)


@lru_cache(20_000)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    return dict(getAllLemmas(word))


def _forms(verb: str) -> dict[str, tuple[str, ...]]:
    return dict(getAllInflections(verb, "VERB"))
