"""Finds what a sentence reports of the article, leaving out what its writer thinks of that."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process

from mlcore.evidence.particulars import without_citations
from mlcore.text import Span
from mlcore.text.comparison import MEANING_WEIGHT, Comparison
from mlcore.text.index import TaskIndex
from mlcore.text.reporting import NAMES_THE_TEXT, REPORTS
from mlcore.text.terms import content_stems, is_content, plain_words

_CANDIDATES = 3
_SPELLING = 75
_LEAD_IN = re.compile(
    rf"^(?:.{{0,120}}?(?<!most )(?<!United )(?<!some )(?<!other )(?<!more )(?<!many )"
    rf"\b(?:{REPORTS})\b(?: us)?(?: that| how| about)?[,:]?"
    r"|.{0,30}?\bacc?ording to [^,]{1,60},|(?:in|from) (?:the \w+|·+)[^,]{0,50},)\s*",
    re.IGNORECASE,
)
# From here on the writer speaks: an opinion, a supposition, a life of their own or a comment.
_OWN_VOICE = re.compile(
    r"\b(?:I|my|me|in conclusion|should\w*|what if|maybe|perhaps|imagine|unless|personally"
    r"|which (?:is|means|shows|would|could|can|will|makes|proves)|this (?:shows|means|proves))\b",
    re.IGNORECASE,
)
_BLANK = re.compile(r"\[?_[_\W]*")
_QUOTE_MARK = re.compile('["“”¨]')
_INSERTED = re.compile(r"\[[^\]]*\]|\([^)]*\)")
_SUPPOSING = re.compile(r"\b(?:if|would\w*|could\w*|might|may|will|won['’]?t|going to)\b", re.I)
_DISPUTING = re.compile(
    r"\b(?:wrong|disagree\w*|untrue|not true|false|doubt\w*|mistaken|fails? to|some (?:people|may)"
    r"|(?:n['’]?t|not|never) (?:really )?(?:sa[yi]|state|tell|told|mention|explain|give|support"
    r"|show|provide|think|believe|mean|know))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Report:
    """The words of one sentence that claim to follow the article, and where they may come from."""

    text: str
    attributed: bool  # whether the sentence says that the article, or someone in it, said so
    supposed: bool  # whether it speaks of what would or might be, where the article does not
    candidates: tuple[int, ...]  # the article's likeliest sentences, best first
    similarity: float  # to the best
    quoted: tuple[str, ...]  # its words that stand in quotation marks
    index: TaskIndex

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.index.term(w) for w in plain_words(self.text) if is_content(w))

    @property
    def source(self) -> str:
        return self.index.texts[self.candidates[0]]

    @cached_property
    def shared(self) -> frozenset[str]:
        """Its terms that are also in the likeliest sentence."""
        return self.terms & content_stems(self.index.sentence_words[self.candidates[0]])

    @property
    def closeness(self) -> float:
        return len(self.shared) / max(1, len(self.terms))

    def foreign(self, words: Iterable[str], nearby: str) -> list[str]:
        """Return the content words that a passage lacks, however either has spelt them."""
        theirs = plain_words(nearby)
        stems, joined = content_stems(theirs) | self.index.given_stems, "".join(theirs)
        return [
            word
            for word in words
            if is_content(word)
            and self.index.term(word) not in stems
            and not (len(word) > 7 and word in joined)
            and not process.extractOne(word, theirs, scorer=fuzz.ratio, score_cutoff=_SPELLING)
        ]

    def around(self, sentence: int, reach: int = 1) -> str:
        """Return one of the article's sentences with its neighbours."""
        return " ".join(self.index.texts[max(0, sentence - reach) : sentence + reach + 1])


def report_in(essay: Comparison, number: int) -> Report | None:
    """Return what a sentence reports, or None if it asks, disputes or only gives an opinion."""
    sentence, index = essay.sentences[number], essay.index
    text = without_citations(sentence.text)
    own = _outside_quotations(essay, sentence.span, text)
    disputed = _DISPUTING.search(own)
    voice = _OWN_VOICE.search(own)
    end = voice.start() if voice else len(text)
    if "?" in own or (disputed and disputed.start() < end):
        return None
    lead = _LEAD_IN.match(own[:end])
    start = lead.end() if lead else 0
    reported = text[start:end].replace("·", "").strip(" ,;")
    reported = re.sub(r",? (?:and|but|so|because|however|although)$", "", reported)
    if len(plain_words(reported)) < 4:
        return None
    overlap = index.overlap(sentence.terms)
    ranked = np.argsort(-overlap - MEANING_WEIGHT * essay.similarity[number], kind="stable")
    attributed = bool(NAMES_THE_TEXT.search(own) or "·" in own or lead)
    supposes = _SUPPOSING.search(own[:end]) and not _SUPPOSING.search(index.texts[ranked[0]])
    quoted = [text[a:b] for a, b in (blank.span() for blank in _BLANK.finditer(own, start, end))]
    # With a mark too many, the writer's own words may seem to be the quoted ones.
    stray = len(_QUOTE_MARK.findall(text)) in (3, 5)
    return Report(
        text=reported,
        attributed=attributed,
        supposed=bool(supposes and not attributed),
        similarity=float(essay.similarity[number, ranked[0]]),
        quoted=() if stray else tuple(plain_words(_INSERTED.sub("", " ".join(quoted)))),
        candidates=tuple(ranked[:_CANDIDATES].tolist()),
        index=index,
    )


def _outside_quotations(essay: Comparison, span: Span, text: str) -> str:
    """Blank the quoted words, in which "I" and "if" are not the writer's. Offsets stay."""
    letters, words = list(text), essay.doc.words_in(span)
    sentence_marks = zip(essay.doc.words[words], essay.doc.quoted[words], strict=True)
    for (start, end), quoted in sentence_marks:
        if quoted:
            letters[start - span.start : end - span.start] = "_" * (end - start)
    return "".join(letters)
