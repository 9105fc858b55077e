"""`sourcemark locate`."""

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
from mlcore.text import Doc

_BATCH = 32  # enough to keep every core busy between steps of the progress bar


def locate_main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="sourcemark locate",
        description='Prints {"<id>": "<answer text, or empty>"} for each question in a file.',
    )
    parser.add_argument("file", type=Path, metavar="FILE.json", help="in SQuAD 2.0 form")
    path = parser.parse_args(argv).file
    try:
        records = read_squad(path, labelled=False)
        from mlcore.locating.locator import Asked, Locator  # slow, so a bad file is reported first

        locator = Locator(ModelSettings.from_environment())
    except (BadSquadFile, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Reading with {locator.name}", file=sys.stderr)
    found = {}
    batches = [records[first : first + _BATCH] for first in range(0, len(records), _BATCH)]
    for batch in track(batches, "Locating", console=Console(stderr=True), transient=True):
        answers = locator.answer(
            [Asked(Requirement(one.question), Doc(one.essay)) for one in batch]
        )
        for record, answer in zip(batch, answers, strict=True):
            found[record.id] = record.essay[answer.start : answer.end] if answer.answered else ""
    print(json.dumps(found, indent=2))
    return 0
