"""`sourcemark test`: runs the checkout's tests. Arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path

from accounts.errors import Refused

CHECKOUT = Path(__file__).resolve().parents[2]
# Only two, since each may load the models.
SIDE_BY_SIDE = ["--numprocesses=2", "--dist=worksteal"]


def main(arguments: list[str]) -> int:
    if not (CHECKOUT / "tests" / "conftest.py").exists():
        raise Refused("The tests are not installed. Clone the repository and use ./run test.")
    return subprocess.call(
        [sys.executable, "-m", "pytest", *(arguments or SIDE_BY_SIDE)],
        cwd=CHECKOUT,
        env={"OMP_NUM_THREADS": "1", **os.environ},
    )
