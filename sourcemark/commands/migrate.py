"""`sourcemark migrate`: creates or upgrades the database."""

import argparse

from django.core.management import call_command


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(prog="sourcemark migrate", description=__doc__).parse_args(arguments)
    migrate()
    return 0
