from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from grading.feedback.annotations import ANSWER, EVIDENCE, Annotation
from grading.feedback.content import Checked, Feedback, Met
from grading.feedback.highlights import Mark, essay_marks, source_marks, to_html
from mlcore.task import Passage
from tests.making import note

PIECES = [
    "It rained. ",
    "It rained. ",
    "👩‍👩‍👧",
    "😀",
    "é",
    "\n\n",
    "<b>",
    "</mark>",
    "&amp;",
    "{}",
    '"',
]


class Rendered(HTMLParser):
    """The text of some HTML, the text under each mark, and the ids that can be linked to."""

    def __init__(self, html):
        super().__init__()
        self.text, self.under, self.ids, self.open = "", {}, [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        assert tag == "mark"
        self.open.append(dict(attrs)["data-mark"])
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.text += data
        for mark in self.open:
            self.under[mark] = self.under.get(mark, "") + data


def mark(start, end, number=1, kind=EVIDENCE, **fields):
    return Mark(Annotation(kind, start, end, **fields), number)


@st.composite
def marked_texts(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12))) + "."
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(offsets, max_size=6))
    return text, [mark(*span, n, "element", code='<"E">') for n, span in enumerate(spans)]


@given(marked_texts())
def test_the_rendered_text_is_the_stored_text_and_each_mark_covers_its_span(marked):
    text, marks = marked
    rendered = Rendered(to_html(text, marks))
    assert rendered.text == text
    assert rendered.under == {mark.id: text[mark.start : mark.end] for mark in marks}
    assert sorted(rendered.ids) == [mark.id for mark in marks]
    assert rendered.open == []


def test_a_repeated_sentence_is_marked_only_where_the_offsets_say():
    html = to_html("Yes. Yes. Yes.", [mark(5, 9)])
    assert html.startswith("Yes. <mark") and html.endswith(">Yes.</mark> Yes.")


def test_a_mark_outside_the_text_is_not_drawn():
    assert to_html("Short", [mark(2, 9), mark(3, 3)]) == "Short"


def test_every_kind_of_mark_has_a_label_and_a_source_shares_its_number():
    feedback = Feedback(
        "Some words",
        annotations=(
            Annotation(EVIDENCE, 0, 4),
            Annotation(EVIDENCE, 5, 10, source=Passage(1, 2, 8)),
            Annotation(ANSWER, 0, 4, about="b"),
            note("Good", 0, 4),
        ),
        requirements=(Checked(1, "a", "", Met.NO), Checked(2, "b", "", Met.UNSURE)),
    )
    assert [mark.label for mark in essay_marks(feedback)] == ["R2?", "E1", "E2", "Note 1"]
    assert source_marks(feedback, 0) == []
    [source] = source_marks(feedback, 1)
    assert (source.start, source.end, source.label, source.twin) == (2, 8, "E2", "e2")


def test_an_answer_in_several_places_is_one_mark_that_links_to_its_main_span():
    answers = (Annotation(ANSWER, 5, 10, about="a"), Annotation(ANSWER, 0, 4, about="a"))
    feedback = Feedback("Some words", answers, (Checked(1, "a", "", Met.YES),))
    html = to_html(feedback.text, essay_marks(feedback))
    assert (Rendered(html).under, Rendered(html).ids) == ({"r1": "Somewords"}, ["r1"])
    assert html.endswith('id="r1">words</mark>')
