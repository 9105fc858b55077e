"""The product's settings, in a data folder that goes when the tests end."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="sourcemark-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["SOURCEMARK_DATA_DIR"] = _folder
# Tests reach a server only by these names, so a shell set up for a real school is safe.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
os.environ.pop("SOURCEMARK_URL", None)

from sourcemark.settings import *  # noqa: E402, F403
from sourcemark.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that a live server's threads and real workers can share it.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
SSO = None
WHITENOISE_AUTOREFRESH = True  # or every test client would list the static files anew
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
