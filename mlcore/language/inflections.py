"""A word's other forms. Each function gives None unless the word can only be the wrong one."""

from functools import lru_cache

from lemminflect import getAllInflections, getAllLemmas

from mlcore.text.terms import FUNCTION_WORDS

_MODALS = frozenset(["can", "could", "may", "might", "must", "shall", "should", "will", "would"])
# Words that the tables know as verbs, but that mostly stand before the real one.
_ADVERBS = frozenset(["even", "still", "further", "well", "better", "like", "last", "back", "long"])
_NO_NUMBER = """
    hundred thousand million billion percent dozen means series species news sports crossroads
    headquarters people peoples police today tomorrow yesterday total overall mathematics physics
    economics politics spacecraft aircraft fish sheep deer food staff
"""
_NOT_COUNTED = FUNCTION_WORDS.union(_NO_NUMBER.split()) - {"thing", "things"}


def third_person(word: str) -> str | None:
    """Return "goes" for "go"."""
    forms = _forms(word) if _lemmas(word).get("VERB") == (word,) else {}
    if (
        word in _MODALS | _ADVERBS | {"be"}
        or word in forms.get("VBD", ())
        or can_be(word, "ADJ", "ADV")
    ):
        return None
    return next(iter(forms.get("VBZ", ())), None)


def plain_verb(word: str) -> str | None:
    """Return "go" for "goes" or "went"."""
    lemmas = _lemmas(word).get("VERB", ())
    if word in _MODALS or word in lemmas or len(lemmas) != 1 or word.endswith("ing"):
        return None
    return None if lemmas[0] == "be" or can_be(word, "ADJ", "ADV") else lemmas[0]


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


def is_bare_verb(word: str) -> bool:
    """Whether it is like "explain": only a verb, and neither its past nor its participle."""
    if _lemmas(word) != {"VERB": (word,)} or word in _MODALS | _ADVERBS:
        return False
    forms = _forms(word)
    return word not in (*forms.get("VBD", ()), *forms.get("VBN", ()))


def without_s(word: str) -> str | None:
    """Return "explain" for "explains"."""
    return plain_verb(word) if word.endswith("s") and list(_lemmas(word)) == ["VERB"] else None


def without_ing(word: str) -> str | None:
    """Return "go" for "going"."""
    lemmas = _lemmas(word).get("VERB", (word,))
    return None if word in lemmas else lemmas[0]


def gerund(word: str) -> str | None:
    """Return "explaining" for "explain"."""
    return next(iter(_forms(word).get("VBG", ())), None) if is_bare_verb(word) else None


def plural(word: str) -> str | None:
    """Return "reasons" for "reason"."""
    if word in _NOT_COUNTED or _lemmas(word).get("NOUN") != (word,) or can_be(word, "ADJ", "ADV"):
        return None
    first = _forms(word, "NOUN").get("NNS", (word,))[0]
    return None if first == word or word.endswith("ing") else first


def plural_unless_verb(word: str) -> str | None:
    """Return None for "live", which is right in "many live in cities"."""
    return None if can_be(word, "VERB") else plural(word)


def singular(word: str) -> str | None:
    """Return "reason" for "reasons"."""
    lemma = _lemmas(word).get("NOUN", (word,))[0]
    return None if lemma == word or word in _NOT_COUNTED else lemma


def is_countable(word: str) -> bool:
    """Whether it is a singular noun that cannot stand without an article."""
    return bool(plural(word)) and word not in _forms(word, "NOUN")["NNS"]


def is_adjective(word: str) -> bool:
    return word not in FUNCTION_WORDS and _lemmas(word).get("ADJ") == (word,)


def is_compared(word: str) -> bool:
    """Whether it is like "easier" or "easiest"."""
    return word not in _lemmas(word).get("ADJ", (word,))


def can_be(word: str, *parts: str) -> bool:
    return any(part in _lemmas(word) for part in parts)


@lru_cache(20_000)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    return dict(getAllLemmas(word)) if word.islower() else {}


@lru_cache(20_000)
def _forms(lemma: str, part: str = "VERB") -> dict[str, tuple[str, ...]]:
    return dict(getAllInflections(lemma, part))
