import threading

import pytest
import torch

from mlcore.cores import one_task_a_core


@pytest.fixture
def three_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_each_core_takes_a_task_and_computes_alone(three_cores):
    together = threading.Barrier(3, timeout=30)

    def task(_):
        together.wait()
        return threading.get_ident(), torch.get_num_threads()

    with one_task_a_core() as cores:
        seen = set(cores.map(task, range(6)))
    assert [threads for _, threads in seen] == [1, 1, 1]
    assert torch.get_num_threads() == 3


def test_a_nested_use_adds_no_threads_and_leaves_them_open():
    with one_task_a_core() as outer:
        with one_task_a_core() as inner:
            assert inner is outer
        assert outer.submit(sum, [1, 2]).result() == 3
    with one_task_a_core() as later:
        assert later.submit(sum, [3, 4]).result() == 7
