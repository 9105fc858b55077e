"""The ways that a level, its points and a criterion's weight are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from documents.errors import Unreadable

_NUMBER = r"\d{1,4}(?:[.,]\d{1,2})?"
_UNIT = r"(?:points?|pts?|marks?|%)"
_KEYWORD = r"(?:score(?: point| of)?|level|band|rating|grade|points?|marks?)"
_BAND = rf"{_NUMBER}(?: ?%? ?(?:[-–—]|to|or|/) ?>? ?{_NUMBER})?"
_POINTS = re.compile(
    rf"(?:\b{_KEYWORD}:? ?)?(?P<under>(?:below|under|less than|<) ?)?(?<![\w.])(?P<band>{_BAND})"
    rf"(?![\d]) ?(?P<unit>{_UNIT}(?![a-z])\.?)?(?P<down> ?(?:or|and) (?:less|below|fewer|under))?",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type
_TRIM = " \n:=.,;|-–—"
_MOST_NAME_WORDS = 6
# Lowest first, and the first match counts: "does not meet" is not "meets".
_RANKS = [
    re.compile(rf"\b(?:{words})", re.IGNORECASE)
    for words in (
        r"no\b|not\b|none|missing|absent|far below|well below|fail|unaccept|unsatisf|incomplete|f$",
        r"below|begin|novice|poor|inadequate|insufficient|weak|minimal|limited|emerg|low\b|needs"
        r"|ineffective|d$",
        r"approach|develop(?:ing)\b|partial|nearly|almost|basic|fair|apprentice|towards?\b|bronze"
        r"|progressing|average|medium|mid\b|c$",
        r"exceed|exemplary|excel|advanced|outstanding|distin|master|expert|exceptional|superior"
        r"|above|very good|highly|high\b|extending|greater depth|gold|a$",
        r"meet|met\b|proficient|good|satisf|competent|adequate|accomplished|secure|expected|strong"
        r"|skilled|capable|effective|achiev|acceptable|pass|merit|silver|at standard|b$",
    )
]
_RANK_OF = (0, 1, 2, 4, 3)


@dataclass(frozen=True)
class Label:
    """A level's name and its points, which run from `low` to `high` in a band."""

    name: str = ""
    low: float | None = None
    high: float | None = None


def label(cell: str) -> Label:
    """Read a heading such as "4", "Excellent (4 pts)" or "Level 3: 11–15 marks"."""
    if _DATE.fullmatch(cell):
        raise Unreadable(
            f"“{cell}” is a date. A spreadsheet may have made it from a band such as 9-10. "
            "Format the cell as text, type the band again and save the file."
        )
    text = " ".join(
        re.sub(r"(?<=\d)[_ ](?=\d)", "-", cell.translate(_NARROW)).replace("_", " ").split()
    )
    found = list(_POINTS.finditer(text))
    if not found:
        return Label(text)
    points = max(found, key=lambda m: (bool(m["unit"]), len(_numbers(m["band"])), m.start()))
    rest = re.sub(r"[(\[]\s*[)\]]|\+$", "", f"{text[: points.start()]} {text[points.end() :]}")
    rest = re.sub(r"^\((.*)\)$", r"\1", " ".join(rest.split()).strip(_TRIM))
    low, high = min(_numbers(points["band"])), max(_numbers(points["band"]))
    if points["under"] or points["down"]:
        low, high = 0, max(high - bool(points["under"]), 0)
    return Label(rest, low + (">" in points["band"]), high)


def is_points(cell: str) -> bool:
    """Whether a cell is a level's points and no more than a name."""
    found = label(cell)
    return found.low is not None and (not found.name or is_level_name(found.name))


def is_level_name(text: str) -> bool:
    return len(text.split()) <= _MOST_NAME_WORDS - 2 and _rank(text) is not None


_NAME = rf"(?:[^\W\d][\w'’/-]* ?){{1,{_MOST_NAME_WORDS - 2}}}+"
_SEPARATOR = r"(?: ?[:=–—] ?|\. |\) ?| ?- | ?\n|$)"
_OPENINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_KEYWORD}:? ?{_BAND}(?: ?\({_BAND} ?{_UNIT}?\))?|{_BAND} ?{_UNIT}\.?)"
        rf"(?: ?\({_NAME}\))?(?:{_SEPARATOR}| )",
        rf"(?:{_NAME})?[(\[]{_BAND} ?{_UNIT}?[)\]](?:{_SEPARATOR}| )",
        rf"{_BAND} ?\({_NAME}\)(?:{_SEPARATOR}| )",
        rf"{_BAND}(?: ?[:=–—] ?| ?- ?(?=[^\W\d])| ?\n|$)",
        rf"{_BAND}[.)] ",
        rf"{_BAND} (?=(?-i:[A-Z]))",
    )
]
_CLOSING = re.compile(
    rf"(?:[(\[]{_BAND} ?{_UNIT}?[)\]]|\n{_BAND} ?{_UNIT}?|(?<=[.:–-]) {_BAND} ?{_UNIT})\.?$",
    re.IGNORECASE,
)


def opening_label(text: str) -> tuple[int, Label, str] | None:
    """Split "Score 4: Clear and full". The number says which way of writing it this is."""
    for style, opening in enumerate(_OPENINGS):
        if found := opening.match(text):
            return style, label(found[0].strip(_TRIM)), text[found.end() :].strip()
    name, separator, rest = re.split(r"(: ?| [–—-] |$)", text, maxsplit=1)
    if is_level_name(name) and (separator or not name.endswith(".")):
        return len(_OPENINGS), label(name), rest.strip()
    return None


def own_points(cell: str) -> tuple[Label, str] | None:
    """Split a descriptor that starts or ends with its points."""
    # Not by the last two styles: "2-3 Errors" counts errors, and a name alone has no points.
    if (opening := opening_label(cell)) and opening[0] < len(_OPENINGS) - 1:
        return opening[1:]
    if closing := _CLOSING.search(cell):
        return label(closing[0].strip(_TRIM)), cell[: closing.start()].strip()
    return None


def best_first(names: Sequence[str]) -> bool | None:
    """Which way named levels run. None unless familiar names settle it."""
    ranks = [rank for name in names if is_level_name(name) and (rank := _rank(name)) is not None]
    if len(ranks) < 2 or ranks[0] == ranks[-1]:
        return None
    return ranks[0] > ranks[-1]


def _rank(name: str) -> int | None:
    lettered = len(name) == 1
    for rank, words in zip(_RANK_OF, _RANKS, strict=True):
        if (found := words.search(name)) and (lettered or len(found[0]) > 1):
            return rank
    return None


def _numbers(text: str) -> list[float]:
    return [float(number.replace(",", ".")) for number in re.findall(_NUMBER, text)]


class Counts(Enum):
    """What the number beside a criterion means."""

    TIMES = auto()
    POINTS = auto()
    PERCENT = auto()


Weight = tuple[Counts, float]

_WEIGHTS = {
    Counts.PERCENT: rf"(?:weight(?:ing)?:? ?|worth )?({_NUMBER}) ?%(?: of (?:the )?\w+)?",
    Counts.TIMES: rf"(?:weight(?:ing|ed)?:? ?[x×]?|(?<![a-z])[x×*]) ?({_NUMBER})|({_NUMBER}) ?[x×]",
    Counts.POINTS: rf"(?:_*+ ?/|out of|max\.?:?) ?({_NUMBER})(?: ?{_UNIT})?"
    rf"|(?:worth |0 ?[-–] ?)?({_NUMBER}) ?(?:points?|pts?\.?|marks?)(?: possible)?",
}
_SUM_TO_FILL_IN = re.compile(  # "__ x 2 = __"
    rf"(?:score)?[_.… ]*+([x×*] ?{_NUMBER})[_ ]*+(?:=[_.… ]*+(?:/ ?{_NUMBER})? ?{_UNIT}?)?",
    re.IGNORECASE,
)
_BLANK = re.compile(r"[\W_]*|n/?a|n\.a\.|none|not applicable|tb[acd]", re.IGNORECASE)


def is_blank(cell: str) -> bool:
    """Whether a cell only says that it has nothing in it, as "-" and "N/A" do."""
    return bool(_BLANK.fullmatch(cell))


def without_weight(text: str) -> tuple[str, Weight | None]:
    """Take "(30%)", "×2" or "/10" off the end of a line."""
    text = text.translate(_NARROW)
    for counts, pattern in _WEIGHTS.items():
        whole = rf"[(\[]?(?<![\d.,])(?:{pattern})[)\]]?(?=:|$)"
        if found := re.search(whole, text, re.IGNORECASE | re.MULTILINE):
            [number] = _numbers(next(filter(None, found.groups())))
            rest = text[: found.start()].rstrip(" -–—:,") + text[found.end() :]
            return rest.strip(), (counts, number)
    return text, None


def weight_in(cell: str, heading: str) -> Weight | None:
    """Read a cell of a column that may hold weights."""
    sum_to_fill_in = _SUM_TO_FILL_IN.fullmatch(cell)
    rest, weight = without_weight(sum_to_fill_in[1] if sum_to_fill_in else cell)
    if weight and not rest:
        return weight
    if re.fullmatch(r"\d{1,4}(?:[.,]\d+)?|[.,]\d+", rest):
        kinds = {
            "%|percent": Counts.PERCENT,
            "weight|multipl|factor": Counts.TIMES,
            "point|pts|marks|max|out of|worth|possible|total|value": Counts.POINTS,
        }
        counts = next((kinds[words] for words in kinds if re.search(words, heading.lower())), None)
        return counts and (counts, float(rest.replace(",", ".")))
    return None
