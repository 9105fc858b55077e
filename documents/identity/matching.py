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
    school_number: str = ""


@dataclass(frozen=True)
class Match:
    """The student that a hint points at.

    `by` is "lms_id", "email", "username", "name" or "guess"; empty without a `key`.

    Without a `key`, `candidates` are the students worth offering to the teacher.
    """

    key: int | None
    candidates: tuple[int, ...] = ()
    by: str = ""

    @property
    def by_name(self) -> bool:
        return self.by in ("name", "guess")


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
        self._learnt: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        for student in self._students.values():
            entries = [
                *((f"id:{lms}", value) for lms, value in student.lms_ids.items()),
                ("email", student.email),
                ("username", student.username),
                ("number", student.school_number),
                ("mailbox", student.email.partition("@")[0]),
                ("name", name_key(student.name)),
                ("short name", _without_initials(student.name)),
                *(("spelling", spelling) for spelling in spellings(student.name)),
                *(("word", word) for word in name_words(student.name) if len(word) > 1),
            ]
            for kind, value in entries:
                if value.strip():
                    self._index[kind, value.strip().casefold()].add(student.key)

    def learn(self, matches: Iterable[tuple[int, StudentHint]]) -> None:
        """Takes in the ids that students' essays came with.

        An essay that was moved away from the student whom its LMS named does not take their id.
        """
        # Those that name a classmate go last, since the others may show them to be someone else.
        for key, hint in sorted(matches, key=lambda m: bool(self._named(m[1].name) - {m[0]})):
            named = self._named(hint.name)
            if key in named or all(self._differs(other, hint) for other in named):
                self._learnt[key, "name"].add(name_key(hint.name))
                for kind, value in hint.ids.items():
                    if (self._find(f"id:{kind}", value) | self._find(kind, value)) <= {key}:
                        self._learnt[key, kind].add(value)
                        self._index[f"learnt:{kind}", value].add(key)

    def learnt(self, key: int, kind: str) -> set[str]:
        """The ids of one kind that this student's essays came with."""
        return self._learnt.get((key, kind), set())

    def sure_id(self, key: int, lms: str) -> str:
        """The roster's, or else the one that their essays came with, if nobody else's did."""
        if given := self._students[key].lms_ids.get(lms):
            return given
        ids = self.learnt(key, lms)
        return min(ids) if len(ids) == 1 and self._find(f"learnt:{lms}", min(ids)) == {key} else ""

    def match(self, hint: StudentHint) -> Match:
        by_id = {
            "lms_id": self._find(f"id:{hint.lms}", hint.lms_id)
            or self._find(f"learnt:{hint.lms}", hint.lms_id),
            "email": self._find("email", hint.email)
            or self._find("username", hint.email)
            or self._find("learnt:email", hint.email),
            "username": self._logins(hint.username) or self._find("number", hint.username),
        }
        if found := {by: keys for by, keys in by_id.items() if keys}:
            agreed = {key for key in set.intersection(*found.values()) if self._fits(key, hint)}
            offered = agreed or self._named(hint.name).union(*found.values())
            by = next(iter(found))
        else:
            guessed = {key for guess in hint.guesses for key in self._guessed(guess)}
            # Anyone can type any heading, so a guess never outweighs a name that the LMS gave.
            named = self._named(hint.name, grouped=hint.lms == "moodle")
            by, keys = ("name", named) if hint.name else ("guess", guessed)
            agreed = {key for key in keys if not self._differs(key, hint)}
            offered = agreed or guessed | self._similar(hint)
        if len(agreed) == 1:
            return Match(min(agreed), tuple(agreed), by)
        return Match(None, tuple(sorted(offered)))

    def _fits(self, key: int, hint: StudentHint) -> bool:
        """Whether the rest of a hint agrees with an id or address that points at this student."""
        if self._has_other_lms_id(key, hint):
            return False
        if not hint.name or name_key(hint.name) in self.learnt(key, "name"):
            return True
        if named := self._named(hint.name):
            return key in named
        name = self._students[key].name
        comparable = looks_like_name(name) and looks_like_name(hint.name)
        return not comparable or not set(name_words(name)).isdisjoint(name_words(hint.name))

    def _differs(self, key: int, hint: StudentHint) -> bool:
        """Whether an id or a school address shows a namesake to be somebody else."""
        student, ids = self._students[key], hint.ids
        for kind, own in (("email", student.email), ("username", student.username)):
            learnt = self.learnt(key, kind)
            if learnt and kind in ids and ids[kind] not in {own.casefold(), *learnt}:
                return True
        mailbox, _, domain = hint.email.casefold().partition("@")
        known_mailbox, _, known_domain = student.email.casefold().partition("@")
        same_school = bool(domain) and domain == known_domain
        return (same_school and mailbox != known_mailbox) or self._has_other_lms_id(key, hint)

    def _has_other_lms_id(self, key: int, hint: StudentHint) -> bool:
        given = self._students[key].lms_ids.get(hint.lms)
        known = {given} if given else self.learnt(key, hint.lms)
        return bool(hint.lms_id and known) and hint.lms_id not in known

    def _find(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, value.strip().casefold()), set())

    def _logins(self, login: str) -> set[int]:
        return (
            self._find("username", login)
            or self._find("email", login)
            or self._find("mailbox", login)
        )

    def _named(self, name: str, *, grouped: bool = False) -> set[int]:
        words = name_words(name)
        exact = self._find("name", name_key(name)) | self._find("spelling", "".join(words))
        if exact:
            return exact
        # "Ana M. Rivera" is "Ana Rivera", but she is not "Ana K. Rivera".
        short = _without_initials(name)
        if found := self._find("short name" if short == name_key(name) else "name", short):
            return found
        # Moodle puts a group's name first: "Blue Jays-Ana Rivera".
        tails = (name[at + 1 :] for at, sign in enumerate(name[:200]) if sign == "-")
        named = (self._find("name", name_key(tail)) for tail in tails if grouped and " " in tail)
        return next(filter(None, named), set())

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
        """Drop a match on one word that is also another student's name.

        In a class with an Anna, the word "Anna" does not spell An Na.
        """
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
    """Whether a name is more than a first name.

    Chinese and Korean names, in scripts that have no capitals, are written without a space.
    """
    return " " in name_key(name) or (name.isalpha() and name.lower() == name.upper())


def _without_initials(name: str) -> str:
    words = [word for word in name_words(name) if len(word) > 1 or word.isdigit()]
    return " ".join(sorted(words)) if len(words) > 1 else ""
