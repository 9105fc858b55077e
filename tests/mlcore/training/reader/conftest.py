import pytest

from tests.tiny_reader import build_tiny_reader


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return build_tiny_reader(tmp_path_factory.mktemp("tiny-electra"))
