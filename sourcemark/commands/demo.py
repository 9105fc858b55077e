"""`sourcemark demo`: the app with a sample class, in a data folder of its own."""

import os

from sourcemark.cli import start_django
from sourcemark.commands.web import address_parser
from sourcemark.install.data_folder import data_folder

# A school's settings must not lead the samples into its real database.
_NOT_FOR_THE_DEMO = ("DATABASE_URL", "REDIS_URL", "SOURCEMARK_URL", "SOURCEMARK_S3_BUCKET")


def main(arguments: list[str]) -> int:
    options = address_parser("demo", __doc__).parse_args(arguments)
    os.environ["SOURCEMARK_DATA_DIR"] = str(data_folder() / "demo")
    for name in _NOT_FOR_THE_DEMO:
        os.environ.pop(name, None)
    start_django()
    from sourcemark.commands.serve import serve
    from sourcemark.samples.demo import prepare

    return serve(options.host, options.port, prepare)
