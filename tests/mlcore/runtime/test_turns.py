from concurrent.futures import ThreadPoolExecutor, wait

from mlcore.runtime.transformer import on_all_cores
from mlcore.runtime.turns import going_first


def test_long_work_pauses_while_short_work_goes_first():
    done = []
    with ThreadPoolExecutor() as elsewhere, going_first():
        long = elsewhere.submit(on_all_cores, done.append, ["long"] * 2)
        wait([long], 0.2)
        on_all_cores(done.append, ["short"] * 2)
    assert done == ["short", "short", "long", "long"]
