from mlcore.evidence.points import used_points
from mlcore.task import Passage, Task
from tests.mlcore.samples import ARTICLE, INSTRUCTIONS, OFF_TOPIC, TASK


def passage(text):
    return Passage(0, ARTICLE.index(text), ARTICLE.index(text) + len(text))


def test_main_points_are_whole_sentences_in_order(real_assessor):
    points = real_assessor.main_points(TASK)
    assert len(points) == 3
    assert points == sorted(points, key=lambda point: point.start)
    assert all(TASK.quote(point).endswith(".") for point in points)


def test_each_article_gives_a_point(real_assessor):
    points = real_assessor.main_points(Task(INSTRUCTIONS, (ARTICLE, OFF_TOPIC)))
    assert {point.article for point in points} == {0, 1}


def test_a_tiny_article_has_one_point_and_no_article_none(real_assessor):
    assert real_assessor.main_points(Task("Why?", ("Bees dance.",))) == [Passage(0, 0, 11)]
    assert real_assessor.main_points(Task("Why?")) == []


def test_a_point_is_used_when_evidence_links_to_it(assess):
    points = [passage("dim the street lamps"), passage("a numbered metal ring")]
    evidence = assess("The council dimmed the street lamps for three weeks.").evidence
    assert used_points(TASK, points, [found.source for found in evidence]) == [True, False]


def test_the_same_offsets_in_another_article_are_another_point():
    task = Task("", ("Bees dance.", "Ants march."))
    assert used_points(task, [Passage(0, 0, 11)], [Passage(1, 0, 11)]) == [False]
