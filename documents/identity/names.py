"""People's names: comparing them, and telling them from titles."""

import re
import unicodedata

# Letters that Unicode does not decompose into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
    | dict.fromkeys("'’‘ʼʻ`´", "")
)
EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_PARTICLES = re.compile(r"al|bint?|d[aeiou]|d[ao]s|de[lnr]|della|el|l[ae]|l[ao]s|ter|v[ao]n|y")
_PROSE_SPACES = 6
_ENDING = re.compile(r"(?<=...)(?:ation|ies|ing|e[ds]|[esy])$")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’ʼ.-][^\W\d_]+)*\.?")
SCHOOL_WORD = re.compile(
    r"essays?|drafts?|final|copy|assignments?|homework|hw|task|paper|response|answers?|summary"
    r"|report|review|letter|email|article|prompt|writing|work|working|submitted|submissions?"
    r"|document|docs?|docx|pdf|txt|files?|folder|untitled|scan|scanned|img|image|photo|screenshot"
    r"|version|revised|revision|rough|edited|late|student|students|name|class|period|grade|unit"
    r"|lesson|week|chapter|english|history|science|ela|school|exam|test|quiz|analysis|argument"
    r"|argumentative|persuasive|introduction|conclusion|paragraph|question|classroom|downloads?"
    r"|google|drive|onedrive|participant|sample|new|the|of|and|for|by|in|on|at|with|from|about"
    r"|is|are|why|how|what|dear|hi|hello|thank|thanks|this|our|your|mr|mrs|ms|miss|dr|sir|madam",
    re.IGNORECASE,
)


def name_words(name: str) -> list[str]:
    """The words of a name without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN_LETTERS))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W\d_]+|\d+", plain.casefold().translate(_PLAIN_LETTERS))


def name_order(name: str) -> str:
    """A key that sorts Émile among the E's, de Souza among the D's, and Student 9 before 10."""
    # Some databases ignore spaces when they sort, but all put "0" before any letter.
    return "0".join(word.zfill(9) if word.isdigit() else word for word in name_words(name))


def spellings(name: str) -> set[str]:
    """A name run together from each of its words onward: "anarivera" and "riveraana"."""
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def same_name(one: str, other: str) -> bool:
    return not spellings(one).isdisjoint(spellings(other))


def looks_like_name(text: str) -> bool:
    """Whether it is two to five capitalised words, none of them a title's word."""
    words = text.replace(",", " ", 1).split()
    main = [word for word in words if not _PARTICLES.fullmatch(word)]
    return (
        2 <= len(main) <= 5
        and all(_NAME_WORD.fullmatch(word) and not word.islower() for word in main)
        and not any(SCHOOL_WORD.fullmatch(word.rstrip(".")) for word in main)
        and not re.search(r"['’]s\b|\w{3}\.$", text)
    )


def given_name_first(name: str) -> str:
    """Turn "Rivera, Ana" into "Ana Rivera"."""
    parts = [part.strip() for part in name.split(",")]
    suffixes = [part for part in parts[1:] if re.fullmatch(r"[JS]r\.?|II|III|IV", part)]
    main = [part for part in parts if part and part not in suffixes]
    return " ".join([*reversed(main), *suffixes]) if len(main) <= 2 else name


class Subject:
    """What an essay is about, which tells its title from its writer's name."""

    def __init__(self, text: str) -> None:
        prose = " ".join(line for line in text.split("\n") if line.count(" ") >= _PROSE_SPACES)
        self._stems = {_ENDING.sub("", word) for word in name_words(prose)}

    def share(self, phrase: str) -> float:
        """How much of a phrase the essay's sentences use, from 0 to 1."""
        words = name_words(phrase)
        return sum(_ENDING.sub("", word) in self._stems for word in words) / max(len(words), 1)
