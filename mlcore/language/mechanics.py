"""Rules for capitals and punctuation that are seldom wrong."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from mlcore.findings import LanguageMark, Slip
from mlcore.language.page import Page, Word

_PROSE_LINE = 8  # words; a shorter line may be a title, a greeting or an item of a list
_SENTENCE_END = re.compile(r"[.!?] +|[.!?]\n+")
_ABBREVIATION = re.compile(r"\w|etc|ect|vs|mrs?|ms|dr|st|approx|no|pp?g?|para?|ft|inc|al|[\d\W]+")
_OPENER = re.compile(
    r"(?:However(?! (?:much|many|hard|long|you|good|bad)\b)|Moreover|Furthermore|Nevertheless"
    r"|Additionally|Consequently|Firstly|Secondly|Thirdly|Lastly|Unfortunately|For example"
    r"|For instance|In conclusion|In addition(?! to\b)|In my opinion|On the other hand|To sum up"
    r"|To conclude|As a result(?! of\b)|First of all|All in all)(?= (?!of\b|to\b|with\b)\w)"
)


def capital_marks(page: Page) -> Iterator[LanguageMark]:
    for before, word in zip([None, *page.words], page.words, strict=False):
        if word.borrowed or not word.text.islower() or not word.text[0].isalpha():
            continue
        after = page.doc.text[word.end : word.end + 2]
        capital = word.text[0].upper() + word.text[1:]
        if re.fullmatch(r"i(?:'\w+)?", word.text) and not re.match(r"\.\w|[)-]", after):
            yield word.mark(Slip.CAPITALS, "This word always takes a capital letter.", capital)
        elif _starts_sentence(before, word):
            yield word.mark(Slip.CAPITALS, "A sentence starts with a capital letter.", capital)


def _starts_sentence(before: Word | None, word: Word) -> bool:
    if before is None:
        return not word.gap and word.line_length > 2
    return bool(_SENTENCE_END.fullmatch(word.gap)) and not _ABBREVIATION.fullmatch(before.lower)


def punctuation_marks(page: Page) -> Iterator[LanguageMark]:
    yield from _missing_commas(page)
    yield from _missing_stops(page)
    # Spacing is a habit, so saying it once is enough.
    spacing = {mark.message: mark for mark in reversed(list(_spacing(page)))}
    yield from spacing.values()


def _missing_commas(page: Page) -> Iterator[LanguageMark]:
    for sentence in page.doc.sentences:
        if opener := _OPENER.match(page.doc.text, *sentence):
            word = page.words[page.doc.words_in((opener.end(), sentence.end)).start]
            if not word.borrowed:
                message = "Put a comma after the opening words of this sentence."
                typed = page.doc[word.start, word.end]
                yield LanguageMark(opener.end(), word.end, Slip.PUNCTUATION, message, f", {typed}")


def _missing_stops(page: Page) -> Iterator[LanguageMark]:
    """At the end of a paragraph. A line that the next one carries on from has not ended."""
    first_break = page.doc.text.find("\n")
    for word, after in zip_longest(page.words, page.words[1:]):
        gap = after.gap if after else page.doc.text[word.end :]
        ends = not gap.strip() and (not after or (gap == "\n\n" and after.text[0].isupper()))
        title = after and word.start < first_break and word.line_length < 16
        if ends and word.line_length >= _PROSE_LINE and not (word.borrowed or title):
            yield word.mark(Slip.PUNCTUATION, "This sentence needs a mark at its end.")


def _spacing(page: Page) -> Iterator[LanguageMark]:
    for before, word in pairwise(page.words):
        if word.borrowed or before.borrowed or not (before.text + word.text).isalpha():
            continue
        stuck = word.gap in (",", ";") or (word.gap in ".!?" and word.text.istitle())
        if re.fullmatch(r" [,.;!?] ?", word.gap):
            message, fixed = "Leave no space before this mark.", word.gap[1:].rstrip() + " "
        elif stuck and len(before.text) > 2:
            message, fixed = "Leave a space after this mark.", f"{word.gap} "
        else:
            continue
        yield LanguageMark(before.end, word.start, Slip.PUNCTUATION, message, fixed)
