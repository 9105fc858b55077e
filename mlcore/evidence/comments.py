"""Finds the writer's own comment on a piece of evidence."""

from itertools import dropwhile, islice

from mlcore.text import Span
from mlcore.text.comparison import ComparedSentence, Comparison
from mlcore.text.terms import content_stems

_REASONING = """because causing conveys creates demonstrates explains illustrates implies indicates
making meaning means proves proving reveals show showed showing shows since suggests symbolizes
tells therefore thus why"""
# These draw a consequence or pass a judgement, where a sentence is not itself a fact retold.
_JUDGING = """this these which so if would could should will can might may must i we us our you your
important good great bad better worse help helps benefit benefits clearly obviously supports"""
_REASONS = frozenset(_REASONING.split())
_JUDGES = _REASONS.union(_JUDGING.split())
_ANALYSES = frozenset({"audience", "reader", "readers", "prove", "convey", "convince"})
_SUPPOSES = frozenset({"because", "if", "would", "should", "i", "means", "shows", "proves"})
_OWN_WORDS = 5
_RETOLD = 2.5  # a sentence with this overlap with the article is another piece of evidence
_SENTENCES_AFTER = 2
_LONGEST_QUOTATION = 6  # sentences
_OWN_TERMS = 6  # that a sentence adds to the article's, if it does more than retell it


def opens_as_comment(sentence: ComparedSentence) -> bool:
    """As in "This shows that…", which repeats a detail's words in order to discuss it."""
    return any(
        word in ("this", "that", "these") and _REASONS.intersection(sentence.words[at : at + 4])
        for at, word in enumerate(sentence.words[:3])
    )


def comment_on(essay: Comparison, number: int) -> Span | None:
    """Return the sentence that explains another: one soon after it in its paragraph, or itself."""
    sentence = essay.sentences[number]
    following = essay.sentences[number + 1 : number + 1 + _LONGEST_QUOTATION]
    # A quotation of several sentences has one comment, after the last.
    for later in islice(dropwhile(_only_quotes, following), _SENTENCES_AFTER):
        if "\n" in essay.doc.text[sentence.span.end : later.span.start]:
            break
        comments = opens_as_comment(later) or _uses(later, _ANALYSES)
        if comments or (not _retells(later, essay) and _uses(later, _JUDGES)):
            return later.span
    return sentence.span if _reasons_within(sentence, essay) or _uses(sentence, _ANALYSES) else None


def _only_quotes(sentence: ComparedSentence) -> bool:
    return any(sentence.quoted[:1]) and sentence.quoted.count(False) < _OWN_WORDS


def _retells(sentence: ComparedSentence, essay: Comparison) -> bool:
    """Whether it is another piece of evidence. A comment, too, may repeat a detail's words."""
    if not sentence.link or sentence.link.overlap < _RETOLD:
        return False
    theirs = essay.index.sentence_words[sentence.link.sentence]
    adds = len(sentence.terms - content_stems(theirs)) >= _OWN_TERMS
    return any(sentence.quoted) or not (adds and _uses(sentence, _SUPPOSES.difference(theirs)))


def _reasons_within(sentence: ComparedSentence, essay: Comparison) -> bool:
    """A "because" that the source sentence also has is the article's reasoning."""
    theirs = essay.index.sentence_words[sentence.link.sentence] if sentence.link else []
    return _uses(sentence, _REASONS.difference(theirs, ("explains", "tells", "since")))


def _uses(sentence: ComparedSentence, cues: frozenset[str]) -> bool:
    marks = zip(sentence.words, sentence.from_article, sentence.quoted, strict=True)
    own = [word for word, taken, quoted in marks if not taken and not quoted]
    return len(own) >= _OWN_WORDS and not cues.isdisjoint(own)
