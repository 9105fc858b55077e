from mlcore.sources import cite, sources_of, with_sources
from mlcore.task import Passage, Task

FERRY = "Night Ferries\n\nBY JOY OKAFOR\n\nNurses cross.\n\nThe Cost\n\nIt is cheap."
BRIDGE = "by Li Wei and Ben O’Neil\n\n[13] A bridge lasts.\n\n[14] It costs less. Cars use it."


def passage(task, article, words):
    start = task.articles[article].index(words)
    return Passage(article, start, start + len(words))


def test_a_packets_own_numbers_and_labels_are_cited_and_kept_from_the_models():
    task = with_sources(Task("", (FERRY, BRIDGE)), ["", "Source B: Bridges"])
    assert cite(task, passage(task, 1, "Cars use it.")) == "Source B, paragraph 14"
    assert cite(task, passage(task, 0, "It is cheap.")) == "Source 1, paragraph 2"
    assert "14" not in task.articles[1]
    assert task.articles[1].index("Cars") == BRIDGE.index("Cars")


def test_titles_and_authors():
    sources = sources_of(Task("", (FERRY, BRIDGE, "Tides by Ana Rivera\n\nWater moves by Day.")))
    assert [(source.title, source.author) for source in sources] == [
        ("Night Ferries", "Joy Okafor"),
        ("", "Li Wei and Ben O’Neil"),
        ("Tides", "Ana Rivera"),
    ]


def test_the_only_article_needs_no_name():
    task = Task("", (FERRY,))
    assert cite(task, passage(task, 0, "Nurses")) == "paragraph 1"
