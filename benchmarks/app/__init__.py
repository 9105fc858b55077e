"""Benchmarks of the running app. Importing this starts Django on a throwaway installation.

That is SQLite and the folder queue, or PostgreSQL and Redis under `.ci/with-services`.
"""

import atexit
import os
import shutil
import tempfile

from sourcemark.cli import start_django

_folder = tempfile.mkdtemp(prefix="sourcemark-benchmark-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(
    SOURCEMARK_DATA_DIR=_folder,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL=os.environ.get("TEST_REDIS_URL", ""),
    SOURCEMARK_URL="",
    SOURCEMARK_S3_BUCKET="",
)
start_django()
