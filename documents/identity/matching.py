"""Which student a hint points at. Where it could be two, the teacher decides."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from documents.identity.hints import StudentHint
from documents.identity.names import (
    given_name_first,
    looks_like_name,
    name_words,
    same_name,
    spellings,
)

_LONGEST_NAME = 6
_SHORTEST_LOGIN = 3


@dataclass(frozen=True)
class Candidate:
    """A student. `lms_ids` maps "canvas" or "moodle" to their id there, for this assignment."""

    key: int
    name: str = ""
    email: str = ""
    username: str = ""
    lms_ids: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Match:
    """`by` is "lms_id", "email", "username", "name" or "guess"; empty without a `key`.

    Without a `key`, `candidates` are the students worth offering to the teacher.
    """

    key: int | None
    candidates: tuple[int, ...] = ()
    by: str = ""


def name_key(name: str) -> str:
    """Equal for names that differ only in order, case, accents or punctuation."""
    return " ".join(sorted(name_words(name)))


def display_name(hint: StudentHint) -> str:
    """The best name for a new student, or "" when the hint holds none."""
    guesses = [guess for guess in hint.guesses if looks_like_name(guess)]
    if hint.name and " " not in hint.name:
        # Canvas runs names together, but the essay's heading may spell this one out.
        guesses = [guess for guess in guesses if same_name(guess, hint.name)]
    elif hint.name:
        guesses = []
    return given_name_first(guesses[0] if guesses else hint.name)


class Matcher:
    """Matches hints to one class, in a time that does not grow with the class."""

    def __init__(self, candidates: Iterable[Candidate]) -> None:
        self._students = {student.key: student for student in candidates}
        self._index: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for student in self._students.values():
            entries = [
                *((f"id:{lms}", value) for lms, value in student.lms_ids.items()),
                ("email", student.email),
                ("username", student.username),
                ("mailbox", student.email.partition("@")[0]),
                ("name", name_key(student.name)),
                ("short name", _without_initials(student.name)),
                *(("spelling", spelling) for spelling in spellings(student.name)),
                *(("word", word) for word in name_words(student.name) if len(word) > 1),
            ]
            for kind, value in entries:
                if value.strip():
                    self._index[kind, value.strip().casefold()].add(student.key)

    def match(self, hint: StudentHint) -> Match:
        guessed = {key for guess in hint.guesses for key in self._guessed(guess)}
        evidence = [
            ("lms_id", self._find(f"id:{hint.lms}", hint.lms_id)),
            ("email", self._find("email", hint.email) or self._find("username", hint.email)),
            ("username", self._logins(hint.username)),
            ("name", self._named(hint.name)),
        ]
        # Anyone can type any heading, so a guess never outweighs a name that the LMS gave.
        if not hint.name:
            evidence.append(("guess", guessed))
        possible: set[int] = set()
        for by, keys in evidence:
            if by in ("name", "guess"):
                keys = {key for key in keys if not _differs(self._students[key], hint)}
            if possible and by == "guess":
                break
            possible = possible & keys or possible or keys
            if len(possible) == 1:
                return Match(min(possible), tuple(possible), by)
        return Match(None, tuple(sorted(possible or guessed | self._similar(hint))))

    def _find(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, value.strip().casefold()), set())

    def _logins(self, login: str) -> set[int]:
        return (
            self._find("username", login)
            or self._find("email", login)
            or self._find("mailbox", login)
        )

    def _named(self, name: str) -> set[int]:
        words = name_words(name)
        exact = self._find("name", name_key(name)) | self._find("spelling", "".join(words))
        if exact:
            return exact
        # "Ana M. Rivera" is "Ana Rivera", but she is not "Ana K. Rivera".
        short = _without_initials(name)
        return self._find("short name" if short == name_key(name) else "name", short)

    def _guessed(self, guess: str) -> set[int]:
        """The students whose whole name, email or login stands anywhere in a guess."""
        if "@" in guess:
            return self._find("email", guess)
        words = name_words(guess)
        # A folder called "7" is no login, and a login that is just a first name proves nothing.
        plain = len(guess) < _SHORTEST_LOGIN or self._find("word", name_key(guess))
        logins = set() if plain else self._logins(guess)
        if whole := self._unless_first_name(words, self._named(guess)) or logins:
            return whole
        found: set[int] = set()
        reached = 0
        for start in range(len(words)):
            # Longest first: "Ana Maria Rivera" says nothing of a Maria Rivera.
            for end in range(min(start + _LONGEST_NAME, len(words)), max(start, reached), -1):
                keys = self._find("spelling", "".join(words[start:end]))
                keys = self._unless_first_name(words[start:end], keys)
                if keys := {key for key in keys if _is_full_name(self._students[key].name)}:
                    found, reached = found | keys, end
                    break
        return found

    def _unless_first_name(self, words: list[str], keys: set[int]) -> set[int]:
        """In a class with an Anna, the word "Anna" does not spell An Na."""
        return set() if len(words) == 1 and self._find("word", words[0]) - keys else keys

    def _similar(self, hint: StudentHint) -> set[int]:
        """The students who share the most words with the hint."""
        words = set(name_words(" ".join([hint.name, *hint.guesses])))
        for joined in name_words(f"{hint.name} {hint.username}"[:100]):
            ends = combinations(range(len(joined) + 1), 2)
            words |= {joined[start:end] for start, end in ends if end - start > 2}
        shared = Counter(key for word in words for key in self._find("word", word))
        most = max(shared.values(), default=0)
        return self._named(hint.name) or {key for key in shared if shared[key] == most}


def _is_full_name(name: str) -> bool:
    """Chinese and Korean names, in scripts that have no capitals, are written without a space."""
    return " " in name_key(name) or (name.isalpha() and name.lower() == name.upper())


def _without_initials(name: str) -> str:
    words = [word for word in name_words(name) if len(word) > 1 or word.isdigit()]
    return " ".join(sorted(words)) if len(words) > 1 else ""


def _differs(student: Candidate, hint: StudentHint) -> bool:
    """Whether an id or a school address shows a namesake to be somebody else."""
    known_id = student.lms_ids.get(hint.lms)
    if hint.lms_id and known_id and known_id != hint.lms_id:
        return True
    mailbox, _, domain = hint.email.casefold().partition("@")
    known_mailbox, _, known_domain = student.email.casefold().partition("@")
    return bool(domain) and domain == known_domain and mailbox != known_mailbox
