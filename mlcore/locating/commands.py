"""`sourcemark locate` and `sourcemark tune-locator`."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import track

from mlcore.errors import ModelUnavailable
from mlcore.hub import ModelSettings
from mlcore.locating.squad import BadSquadFile, read_squad
from mlcore.task import Requirement


def locate_main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="sourcemark locate",
        description='Prints {"<id>": "<answer text, or empty>"} for each question in a file.',
    )
    parser.add_argument("file", type=Path, metavar="FILE.json", help="in SQuAD 2.0 form")
    path = parser.parse_args(argv).file
    try:
        records = read_squad(path, labelled=False)
        from mlcore.locating.locator import Locator  # slow, so a bad file is reported first

        locator = Locator(ModelSettings.from_environment())
    except (BadSquadFile, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Reading with {locator.name}", file=sys.stderr)
    found = {}
    for record in track(records, "Locating", console=Console(stderr=True), transient=True):
        [(answer,)] = locator.locate([Requirement(record.question)], [record.essay])
        found[record.id] = record.essay[answer.start : answer.end] if answer.answered else ""
    print(json.dumps(found, indent=2))
    return 0
