from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from grading.feedback.content import Checked, EvidenceSpan, Feedback, Met, Remark
from grading.feedback.highlights import Mark, essay_marks, source_marks, to_html
from mlcore.task import Passage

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


@st.composite
def marked_texts(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12))) + "."
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(offsets, max_size=6))
    return text, [Mark(*span, f"e{n}", "evidence", '<"E">') for n, span in enumerate(spans)]


@given(marked_texts())
def test_the_rendered_text_is_the_stored_text_and_each_mark_covers_its_span(marked):
    text, marks = marked
    rendered = Rendered(to_html(text, marks))
    assert rendered.text == text
    assert rendered.under == {mark.id: text[mark.start : mark.end] for mark in marks}
    assert sorted(rendered.ids) == [mark.id for mark in marks]
    assert rendered.open == []


def test_a_repeated_sentence_is_marked_only_where_the_offsets_say():
    html = to_html("Yes. Yes. Yes.", [Mark(5, 9, "e1", "evidence", "E1")])
    assert html.startswith("Yes. <mark") and html.endswith(">Yes.</mark> Yes.")


def test_a_mark_outside_the_text_is_not_drawn():
    assert to_html("Short", [Mark(2, 9, "e1", "", ""), Mark(3, 3, "e2", "", "")]) == "Short"


def test_every_kind_of_mark_has_a_label_and_a_source_shares_its_number():
    feedback = Feedback(
        "Some words",
        evidence=(EvidenceSpan(0, 4), EvidenceSpan(5, 10, Passage(1, 2, 8))),
        requirements=(Checked(1, "a", "", Met.NO), Checked(2, "b", "", Met.UNSURE, 0, 4)),
        notes=(Remark("Good", 0, 4),),
    )
    assert [mark.label for mark in essay_marks(feedback)] == ["R2?", "E1", "E2", "Note 1"]
    assert source_marks(feedback, 0) == []
    assert source_marks(feedback, 1) == [Mark(2, 8, "s2", "evidence", "E2")]
