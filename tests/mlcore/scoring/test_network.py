import torch

from mlcore.scoring.marks import MARKS
from mlcore.scoring.network import Attender, CoAttention, EssayBatch, Judge, TaskBatch
from mlcore.text.encoded import ELEMENTS, SENTENCE_WIDTH, WIDTH


def test_co_attention_follows_the_papers_equations():
    torch.manual_seed(0)
    layer, essay, article = CoAttention(4), torch.randn(3, 4), torch.randn(2, 4)
    similarity = torch.stack(
        [torch.cat([layer.similarity(torch.cat([e, a, e * a])) for a in article]) for e in essay]
    )
    from_article = similarity.softmax(1) @ article
    from_essay = similarity.amax(1).softmax(0) @ essay
    expected = torch.cat([essay, from_article, essay * from_article, essay * from_essay], 1)

    aware, _ = layer(essay[None], article[None], torch.ones(1, 3, dtype=torch.bool))
    torch.testing.assert_close(aware[0], expected)


def test_padding_changes_nothing():
    torch.manual_seed(0)
    attender, judge = Attender().eval(), Judge().eval()
    widths = SENTENCE_WIDTH, WIDTH, len(MARKS), len(ELEMENTS)
    essay = [torch.randn(1, 5, width) for width in widths]
    task = [torch.randn(1, 6, width) for width in (SENTENCE_WIDTH, WIDTH)]

    def scores(sentences, task_sentences):
        mask, place = torch.arange(sentences)[None] < 3, torch.arange(task_sentences)[None]
        attended = attender(
            EssayBatch(*(part[:, :sentences] for part in essay), mask),
            TaskBatch(*(p[:, :task_sentences] for p in task), place < 1, (place > 0) & (place < 4)),
        )
        return judge(attended.aware, torch.tensor([3]), torch.tensor([True])), attended.relevance

    torch.testing.assert_close(scores(3, 4), scores(5, 6))
