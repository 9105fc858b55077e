"""Counts which classes of word follow which, for the check of word order."""

import argparse
from pathlib import Path

from safetensors.numpy import save

from mlcore.flags.word_order import WEIGHTS_FILE, learn
from mlcore.hub import SHIPPED_WEIGHTS
from mlcore.training.encoder.corpora import stories
from mlcore.training.prompts import load_prompts

_ESSAYS_A_PROMPT = 900


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    options = parser.parse_args()
    prompts = load_prompts(options.data).values()
    essays = [essay for prompt in prompts for essay in prompt.essays[:_ESSAYS_A_PROMPT]]
    pairs = learn([*essays, *stories(options.data)])
    (options.out / WEIGHTS_FILE).write_bytes(save({"pairs": pairs}))


if __name__ == "__main__":
    main()
