"""How much writing a task expects, going by its wording alone."""

import re
from collections.abc import Iterable
from functools import lru_cache

from mlcore.task import Task, Writing

_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_COUNT = rf"\b(?:\d{{1,2}},\d{{3}}|\d{{1,4}}|{'|'.join(_NUMBERS)})"
# A count after "in each", or of what is to be read or quoted, is not the length of the answer.
_LENGTH = re.compile(
    rf"(?P<lead>(?:[\w-]+ ){{0,2}})(?P<low>{_COUNT})(?: ?(?:[-–]|to|or|and) ?(?P<high>{_COUNT}))?"
    r"\+?[ -](?:(?:full|complete|short|body|typed|well[ -]\w+) )?"
    r"(?P<unit>word|sentence|paragraph|page)s?\b(?P<rest>(?: \w+){0,2})"
)
_NOT_A_LENGTH = re.compile(
    r"\b(?:(?:re)?read|first|last|final|opening|quot\w+|cite|underline|choose|pick|use|using"
    r"|each|every|per|from|vocabulary)\b"
)
_WORDS_IN = {"word": 1, "sentence": 15, "paragraph": 90, "page": 275}
_MOST_WORDS = {Writing.SHORT_ANSWER: 60, Writing.PARAGRAPH: 200}

# "The essay" may be what the class read, so a form counts only as the thing to be written.
_MAKE = r"(?:writ(?:e|ing)|compose|draft|create|produce|prepare|develop|construct|craft|send)"
_ASKED = rf"\b(?:{_MAKE}(?: \w+)? (?:an?|one|your)|in (?:an?|one|your)|your) (?:[\w-]+,? ){{0,3}}?"
_FORMS = {
    Writing.ESSAY: r"essay|composition|(?:research |term )?paper|editorial|op-ed|speech|dbq"
    r"|multi-? ?paragraph",
    Writing.PARAGRAPH: r"paragraph|summary|e-?mail|note|message|postcard",
    Writing.SHORT_ANSWER: r"sentence|short[ -]answer",
}
_LONG_FORM = re.compile(
    rf"\b{_MAKE} (?:an?|your) (?:[\w-]+,? ){{0,2}}?"
    r"(?:argument|article|report|story|narrative|analysis|review|proposal)\b"
    r"|\bintroduction\b[^.]{0,80}\bconclusion\b|\bthesis\b|\bbody paragraphs\b"
)
_SHORT_FORM = re.compile(rf"\b{_MAKE} a (?:short|brief) (?!answer|sentence)")
_ARGUES = re.compile(
    r"\b(?:argu(?:e|es|ing)|persuad\w+|persuasive|convinc(?:e|es|ing)|take a (?:position|stance)"
    r"|agree or disagree|to what extent|counter-?(?:argument|claim)s?)\b"
)
_BRIEF = re.compile(
    r"\bbriefly\b|\bin a few (?:words|sentences)\b"
    r"|(?:^|[.?:] )(?:name|list|identify|define|who|when did|where|which|how many)\b"
)
_DEVELOPED = re.compile(r"\b(?:explain|describe|summari[sz]e|discuss|analy[sz]e|compare|support)")
_QUOTED = re.compile(r'“[^“”]*”|"[^"]*"')


@lru_cache(64)
def writing_of(task: Task) -> Writing:
    """The kind that the teacher chose, or else the one that the wording asks for."""
    return task.writing or propose_writing(task.instructions, (r.text for r in task.requirements))


def propose_writing(instructions: str, requirements: Iterable[str] = ()) -> Writing:
    """A stated length decides, then a named form, then what the writer is asked to do."""
    text = " ".join(_QUOTED.sub(" ", ". ".join([instructions, *requirements])).lower().split())
    lengths = _lengths(text)
    if words := lengths.get("word"):
        return _of_length(words)
    named = [kind for kind, form in _FORMS.items() if re.search(rf"{_ASKED}(?:{form})\b", text)]
    if Writing.ESSAY in named:
        return Writing.ESSAY
    if lengths.keys() - {"sentence"}:
        return _of_length(max(lengths.values()))
    if Writing.PARAGRAPH in named or _SHORT_FORM.search(text):
        return Writing.PARAGRAPH
    if _LONG_FORM.search(text):
        return Writing.ESSAY
    if lengths:
        return _of_length(lengths["sentence"])
    if _ARGUES.search(text) and not re.search(r"\b(?:author|writer|speaker)\b", text):
        return Writing.ESSAY
    if named or "briefly" in text or (_BRIEF.search(text) and not _DEVELOPED.search(text)):
        return Writing.SHORT_ANSWER
    return Writing.PARAGRAPH


def _lengths(text: str) -> dict[str, float]:
    """The longest length stated in each unit, as a number of words."""
    found: dict[str, float] = {}
    for stated in _LENGTH.finditer(text):
        low, high = _number(stated["low"]), _number(stated["high"] or stated["low"])
        unit = stated["unit"]
        few_words = unit == "word" and high < 10
        around = stated["lead"] + stated["rest"]
        if not few_words and ((unit == "word" and high > 20) or not _NOT_A_LENGTH.search(around)):
            found[unit] = max(found.get(unit, 0), (low + high) / 2 * _WORDS_IN[unit])
    return found


def _number(text: str) -> int:
    return _NUMBERS.index(text) + 1 if text in _NUMBERS else int(text.replace(",", ""))


def _of_length(words: float) -> Writing:
    return next((kind for kind, most in _MOST_WORDS.items() if words <= most), Writing.ESSAY)
