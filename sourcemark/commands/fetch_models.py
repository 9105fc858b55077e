"""`sourcemark fetch-models`: downloads the pretrained models ahead of their first use."""

import argparse
from pathlib import Path

from mlcore.hub import fetch_model
from sourcemark.install.model_cache import copy_in, copy_out, model_names


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark fetch-models", description=__doc__)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--to", type=Path, metavar="DIR", help="also copy them here, to carry to another computer")
    add("--from", type=Path, metavar="DIR", dest="source", help="install such a copy, offline")
    options = parser.parse_args(arguments)
    for name in model_names():
        if options.source:
            folder = copy_in(name, options.source)
        else:
            folder = copy_out(name, options.to) if options.to else fetch_model(name)
        print(f"{name}: {folder}")
    return 0
