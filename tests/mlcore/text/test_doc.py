import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text import Doc, words


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee came.", "She left."],
        ["It rained.", "We went home."],
        ["It says “cars . . . are banned” there.", "I agree."],
        ["We waited... and waited.", "Then it came."],
        ["We waited . . .", "Then it came."],
        ["He wrote “no cars. . . .”", "That is all."],
        ["They fly at night.¹", "The town counted 58² of them."],
        ['He said "no cars."(Source 1, line 4)', "This shows a lot."],
        ["Fines rose. (Source 2)", "So did tempers."],
        ["We left. .", "It rained."],
        ["Why? ! ?", "Nobody knows."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    doc = Doc(" ".join(expected))
    assert [doc[span] for span in doc.sentences] == expected


def test_a_line_of_dots_is_no_sentence():
    doc = Doc("It ended.Then came more\n. . .\n\n  The end ")
    assert [doc[span] for span in doc.sentences] == ["It ended.", "Then came more", "The end"]


def test_text_with_no_stops_is_cut_where_its_sentences_begin():
    sentence = "They walk along the harbour wall at night with torches " + "and boxes " * 5
    doc = Doc(sentence * 8)
    assert [doc[span] for span in doc.sentences] == [sentence.strip()] * 8


TOKENS = ["we", "ran,", "and", "far.", "🎉", "\n", "...", ". . .", "“", "It", "isn't"] + ["on"] * 40


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), min_size=90))
def test_every_word_is_in_one_part_of_each_size(tokens):
    doc = Doc(" ".join(tokens))
    for parts in (doc.paragraphs, doc.sentences, doc.clauses):
        assert [doc[w] for part in parts for w in doc.words[doc.words_in(part)]] == words(doc.text)
    assert all(len(words(doc[span])) <= 64 for span in doc.sentences)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He said "go home" twice', "go home"),
        ("The birds' nests aren't the children's", ""),
        ("She wrote ‘it isn’t far’ there", "it isnt far"),
        ('A stray" mark, then "a quotation" here', "a quotation"),
    ],
)
def test_which_words_are_quoted(text, quoted):
    marks = zip(Doc(text).plain, Doc(text).quoted, strict=True)
    assert " ".join(word for word, inside in marks if inside) == quoted
