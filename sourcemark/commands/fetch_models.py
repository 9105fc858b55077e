"""`sourcemark fetch-models`: downloads the pretrained models ahead of their first use."""

import argparse

from mlcore.hub import ModelSettings, fetch_model


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sourcemark fetch-models", description=__doc__)
    parser.parse_args(arguments)
    settings = ModelSettings.from_environment()
    for name in (settings.encoder, settings.reader):
        print(f"{name}: {fetch_model(name)}")
    return 0
