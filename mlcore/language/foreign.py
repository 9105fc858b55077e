"""Words in another language."""

import re
from collections.abc import Iterator
from itertools import groupby

from mlcore.findings import LanguageMark, Slip
from mlcore.language.page import Page, Word
from mlcore.language.spelling import is_known
from mlcore.text.dictionary import FAMILIAR, Dictionary

_MESSAGE = "This doesn’t seem to be English. Try to say it in English."
_OTHER_SCRIPT = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")
_LEAST_STRANGE = 3  # words with nothing like them in English, in a sentence that is mostly such


def foreign_marks(page: Page, dictionary: Dictionary) -> Iterator[LanguageMark]:
    """One mark for each stretch, which takes in the small words that English shares with it."""
    for sentence in page.doc.sentences:
        words = page.words[page.doc.words_in(sentence)]
        unknown = {word for word in words if _is_unknown(word, page, dictionary)}
        strange = sum(not dictionary.is_near(word.lower) for word in unknown)
        english = sum(w not in unknown and w.lower not in dictionary.foreign for w in words)
        if strange >= _LEAST_STRANGE and len(unknown) >= 3 * english:
            yield _mark(words)
            continue
        sure = {word for word in unknown if _is_foreign(word, dictionary)}
        listed = {word for word in words if _is_listed(word, dictionary)}
        shared = {w for w in words if w.lower in dictionary.foreign and not w.borrowed} | unknown
        for inside, group in groupby(words, key=shared.__contains__):
            run = list(group)
            places = [place for place, word in enumerate(run) if word in sure or word in listed]
            if inside and (sure.intersection(run) or (places[1:] and unknown.intersection(run))):
                yield _mark(
                    run
                    if len(run) == len(words) and places[1:]
                    else run[places[0] : places[-1] + 1]
                )


def _is_unknown(word: Word, page: Page, dictionary: Dictionary) -> bool:
    if word.borrowed or word.lower in page.task.lower or not word.text.isalpha():
        return False
    if _OTHER_SCRIPT.search(word.text):
        return (len(word.text) > 1 and not word.text.istitle()) or word.first
    name = not word.text.islower() and not (word.first and word.lower in dictionary.foreign)
    return not (name or is_known(word.lower, dictionary))


def _is_listed(word: Word, dictionary: Dictionary) -> bool:
    """Common in another language, and at most rare in English."""
    rare = not dictionary.has(word.lower, FAMILIAR) and (word.text.islower() or word.first)
    return rare and len(word.lower) > 1 and word.lower in dictionary.foreign


def _is_foreign(word: Word, dictionary: Dictionary) -> bool:
    """On its own. A word that is nearly English is more likely a slip."""
    if not word.text.islower():
        return bool(_OTHER_SCRIPT.search(word.text))
    if not word.text.isascii():
        return not (dictionary.is_near(word.lower) and word.lower not in dictionary.foreign)
    listed = word.lower in dictionary.foreign and len(word.lower) > 3
    return listed and not dictionary.is_near(word.lower) and not dictionary.name_for(word.lower)


def _mark(words: list[Word]) -> LanguageMark:
    return LanguageMark(words[0].start, words[-1].end, Slip.OTHER_LANGUAGE, _MESSAGE)
