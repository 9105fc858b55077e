"""The `sourcemark` command. Each subcommand is imported only when it is run."""

import os
import sys
from importlib import import_module
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from accounts.errors import Refused
from mlcore.errors import ModelUnavailable
from sourcemark import __version__


class Command(NamedTuple):
    function: str  # takes the arguments, returns the exit status
    summary: str
    django: bool = True


_OURS = "sourcemark.commands."
COMMANDS = {
    "demo": Command(_OURS + "demo:main", "Try the app with a sample class.", django=False),
    "serve": Command(_OURS + "serve:main", "Run the app and its workers."),
    "grade": Command(_OURS + "grade:main", "Grade essays without a server.", django=False),
    "locate": Command(
        "mlcore.locating.command:locate_main", "Answer a SQuAD 2.0 file.", django=False
    ),
    "tune-locator": Command(
        "mlcore.training.reader.command:tune_main",
        "Tune the locator on labelled essays.",
        django=False,
    ),
    "fetch-models": Command(_OURS + "fetch_models:main", "Download the models.", django=False),
    "reset-link": Command(_OURS + "reset_link:main", "Print a link that resets a password."),
    "migrate": Command(_OURS + "migrate:main", "Create or upgrade the database."),
    "doctor": Command(_OURS + "doctor:main", "Check the installation."),
    "setup-link": Command(_OURS + "setup_link:main", "Print the link that creates the admin."),
    "backup": Command(_OURS + "backup:main", "Write everything to one file."),
    "restore": Command(_OURS + "restore:main", "Load a backup."),
    "web": Command(_OURS + "web:main", "Run only the web server."),
    "worker": Command(_OURS + "worker:main", "Run only a worker."),
    "scheduler": Command(_OURS + "scheduler:main", "Run only the sweeper and the housekeeping."),
    "test": Command(_OURS + "test:main", "Run every test (in a checkout).", django=False),
}


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "sourcemark.settings"
    django.setup()


def usage() -> str:
    lines = [f"  {name:<14}{command.summary}" for name, command in COMMANDS.items()]
    return "\n".join(["usage: sourcemark COMMAND [--help] ...", "", *lines])


def main() -> int:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help", "help", "--version"):
        print(__version__ if name == "--version" else usage())
        return 0
    if name not in COMMANDS:
        print(f"There is no command “{name}”.\n\n{usage()}", file=sys.stderr)
        return 2
    command = COMMANDS[name]
    module, function = command.function.split(":")
    try:
        if command.django:
            start_django()
        return int(getattr(import_module(module), function)(arguments))
    except (Refused, ModelUnavailable, ImproperlyConfigured) as error:
        print(f"sourcemark {name}: {error}", file=sys.stderr)
        return 1
    except OperationalError as error:
        print(f"sourcemark {name}: The database cannot be used: {error}".strip(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
