import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.packets import Packet, PacketSource, split_packet
from tests.documents.building import ESSAY, OTHER, seeded

TASK = "Write an essay that argues for a ferry or a bridge.\n\nUse both sources."
CREDIT = (
    "Excerpt from “Night Ferries” by\n\nJoy Okafor, from the\n\nPier Times.\n\n© 2020 Pier Times."
)


def test_sources_are_named_and_keep_their_numbers_and_the_rest_is_set_aside():
    packet = split_packet(
        f"Crossings\n\nSource 1: Night\n\nFerries\n\nby Joy Okafor\n\n[1] {ESSAY}\n\n{CREDIT}\n\n"
        f"Source 2: Bridges\n\n[2] {OTHER}\n\nCopyright 2019 by Li Wei.\n\n4417\n\n{TASK}"
    )
    assert packet.sources == (
        PacketSource("Source 1: Night Ferries", f"by Joy Okafor\n\n[1] {ESSAY}"),
        PacketSource("Source 2: Bridges", f"[2] {OTHER}"),
    )
    assert packet.task == TASK
    credit = CREDIT.replace("\n\n", "\n")
    assert packet.set_aside == f"Crossings\n{credit}\nCopyright 2019 by Li Wei.\n4417"


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        (
            "Passage A\n\nFerries\n",
            "Passage B\n\nBridges\n",
            ["Passage A: Ferries", "Passage B: Bridges"],
        ),
        ("## TEXT 1 – Ferries", "## TEXT 2 – Bridges", ["TEXT 1: Ferries", "TEXT 2: Bridges"]),
        ("Document I (Okafor)", "Document II", ["Document I: (Okafor)", "Document II"]),
        ("Ferries\nBy Joy Okafor", "Bridges\nBy Li Wei", ["Ferries", "Bridges"]),
    ],
)
def test_other_headings_with_the_task_first(first, second, titles):
    packet = split_packet(f"{TASK}\n\n{first}\n{ESSAY}\n\n{second}\n{OTHER}")
    assert [source.title for source in packet.sources] == titles
    assert [source.text.split("\n")[-1] for source in packet.sources] == [ESSAY, OTHER]
    assert packet.task == TASK


def test_a_list_of_contents_starts_no_source_and_typed_numbers_are_kept():
    body = f"Source 1: A\n\n1. {ESSAY}\n\n2. {OTHER}\n\nSource 2: B\n\n3 {ESSAY}\n\n4 {OTHER}"
    packet = split_packet(f"Source 1: A\nSource 2: B\n\nRead both.\n\n{body}")
    assert packet.sources[1:] == (PacketSource("Source 2: B", f"[3] {ESSAY}\n\n[4] {OTHER}"),)


@pytest.mark.parametrize(
    "text",
    [
        f"Ferries\n\n{ESSAY}\n\nSource 2 says otherwise.\n\nSource 3 agrees.\n\n{OTHER}",
        f"{ESSAY}\n\nWrite a letter to the council if you agree.",
        f"Copyright law is old.\n\n{OTHER}",
    ],
)
def test_one_article_stays_whole(text):
    assert split_packet(text) == Packet((PacketSource("", text),))


def test_one_article_loses_only_its_credit():
    packet = split_packet(f"{ESSAY}\n\n“Ferries” by Joy Okafor, copyright © 1999.")
    assert packet.sources == (PacketSource("", ESSAY),)


LINES = ["", "Source 1", "Source 2: B", "by Li Wei", "Title", "© 2020", "7", "Write an essay."]


@seeded
@given(st.lists(st.sampled_from([*LINES, ESSAY]), max_size=10), st.sampled_from(["\n", "\n\n"]))
def test_every_sentence_ends_up_somewhere(lines, between):
    packet = split_packet(between.join(lines))
    kept = [*(source.text for source in packet.sources), packet.task, packet.set_aside]
    assert "\n".join(kept).count(ESSAY) >= lines.count(ESSAY)
