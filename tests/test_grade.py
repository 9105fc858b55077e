"""`sourcemark grade`, with the real models."""

import csv
import io
import json
import re

import pytest

from accounts.errors import Refused
from grading.jobs.assessor import assessor
from sourcemark.commands import grade
from sourcemark.commands.grade.inputs import read_task
from tests import processes
from tests.dark_sky import ARTICLE_FILE, DARK_SKY, ESSAYS
from tests.sending import table

pytestmark = pytest.mark.django_db  # the shared assessor looks for stored articles

ARTICLE = ["--article", ARTICLE_FILE]
AMARA, _, _, DEV, ELIF, *_ = ESSAYS


@pytest.fixture
def run(tmp_path, capsys):
    (tmp_path / "prompt.txt").write_text(DARK_SKY.instructions)

    def run(*arguments, scale="0-4", form="jsonl", fresh=False):
        common = ["--prompt", tmp_path / "prompt.txt", "--format", form]
        common += ["--scale", scale] if scale else []
        loaded = None if fresh else assessor()  # the models are slow to load
        status = grade.main([str(argument) for argument in [*common, *arguments]], loaded)
        out = capsys.readouterr().out
        return status, [json.loads(line) for line in out.splitlines()] if form == "jsonl" else out

    return run


def test_each_input_gets_a_line_in_order_and_a_failure_stops_nothing(run, tmp_path):
    (tmp_path / "empty.txt").touch()
    status, lines = run(*ARTICLE, AMARA, tmp_path / "empty.txt", tmp_path / "gone.txt", DEV, ELIF)
    amara, empty, gone, dev, elif_ = lines
    assert status == 1
    assert (empty.keys(), empty["id"]) == ({"id", "error"}, "empty.txt")
    assert "No such file" in gone["error"]
    assert (amara["id"], amara["student"], amara["model"]) == (AMARA.name, AMARA.stem, "general")
    assert amara["score"] > dev["score"]
    assert "copied_source" in elif_["flags"]
    links = {amara["text"][e["start"] : e["end"]]: e["source"] for e in amara["evidence"]}
    assert all("£45,000" in source for words, source in links.items() if "£45,000" in words)
    assert len(links) >= 2

    assert run(*ARTICLE, AMARA, fresh=True) == (0, [amara])  # no curve


def test_a_packet_is_split_unasked_and_unseen_text_is_warned_of(run, tmp_path):
    packet, page = tmp_path / "packet.txt", tmp_path / "essay.html"
    packet.write_text(
        "Source 1: Lamps\n\n[1] The new lamps saved the council £45,000 a year.\n\n"
        "Copyright 2020 by Li Wei.\n\nSource 2: Owls\n\n[2] Owls hunt by night.\n\nWrite an essay."
    )
    page.write_text("<p>Their new lamps saved the council £45,000 a year.<p hidden>Owls hunt.")
    task = read_task(packet, [packet], None)
    assert [source.title for source in task.sources] == ["Source 1: Lamps", "Source 2: Owls"]
    _, [line] = run("--article", packet, page)
    assert line["evidence"][0]["source"] == "The new lamps saved the council £45,000 a year."
    assert "left out: “Owls hunt.”" in line["warnings"][0]


def test_a_rubric_gives_each_criterion_a_score_and_the_essay_a_total(run, tmp_path):
    rubric, scored = tmp_path / "rubric.csv", tmp_path / "scored.csv"
    rubric.write_text("Criterion,Eagle,Robin,Egg\nEvidence x2,Rich,Thin,None\nNeatness,a,b,c")
    with pytest.raises(Refused, match=r"Which level is the best.*order=best-first for “Eagle”"):
        run("--rubric", rubric, AMARA, scale=None)

    options = [*ARTICLE, "--rubric", rubric, "--rubric-answer", "order=best-first"]
    _, [line] = run(*options, AMARA, scale=None)
    evidence, neatness = line["criteria"]
    assert (evidence["trait"], neatness["trait"], neatness["score"]) == ("evidence", None, None)
    assert (
        evidence["descriptor"] == ["Egg: None", "Robin: Thin", "Eagle: Rich"][evidence["score"] - 1]
    )
    assert (line["score"], line["out_of"]) == (None, 9)

    scored.write_text("essay,Neatness\nLamps waste light.,1\nStars are fine.,2\nOwls hunt.,3")
    _, [line] = run(*options, "--scored", scored, AMARA, scale=None)
    assert line["score"] == 2 * evidence["score"] + line["criteria"][1]["score"]


def test_with_no_article_the_score_is_the_share_of_requirements_met(run, tmp_path):
    requirements = tmp_path / "requirements.txt"
    requirements.write_bytes(
        "1. Where do you live?\r\n\r\n- What is your dog’s name?".encode("utf-16")
    )
    (tmp_path / "a.txt").write_text("I live in Lisbon with my parents. The weather is warm here.")
    _, [line] = run("--requirements", requirements, tmp_path / "a.txt", scale="0-10")
    lives, dog = line["requirements"]
    assert (line["model"], line["score"]) == ("requirements", 5)
    assert (lives["requirement"], lives["answered"]) == ("Where do you live?", True)
    assert "Lisbon" in line["text"][lives["start"] : lives["end"]]
    assert (dog["answered"], dog["start"]) == (False, None)


def test_a_harsh_teachers_scores_lower_the_suggestion(run, tmp_path):
    rows = [[essay.read_text(encoding="utf-8"), str(n % 2)] for n, essay in enumerate(ESSAYS[1:])]
    (tmp_path / "scored.csv").write_bytes(table(["essay", "score"], *rows))
    _, [before] = run(*ARTICLE, AMARA)
    _, [after] = run(*ARTICLE, "--scored", tmp_path / "scored.csv", AMARA)
    assert after["model"] == "adapted"
    assert after["raw_score"] < before["raw_score"] - 0.5


@pytest.mark.parametrize(
    "score, message", [("7", "7 is not on the scale 0–4"), ("", "has no scored essays")]
)
def test_useless_scores_are_refused_by_name(run, tmp_path, score, message):
    (tmp_path / "s.csv").write_bytes(
        table(["essay", "score"], ["Lamps are good for birds.", score])
    )
    with pytest.raises(Refused, match=message):
        run(*ARTICLE, "--scored", tmp_path / "s.csv", AMARA)


def test_a_name_stays_text_in_csv_and_in_the_table(run, tmp_path):
    essay = AMARA.read_text(encoding="utf-8")
    (tmp_path / "c.csv").write_bytes(table(["id", "essay"], ["=1+1", essay], ["[bold]x[/]", essay]))
    _, text = run(*ARTICLE, tmp_path / "c.csv", form="csv")
    assert [row["id"] for row in csv.DictReader(io.StringIO(text))] == ["'=1+1", "[bold]x[/]"]
    assert "[bold]x[/]" in run(*ARTICLE, tmp_path / "c.csv", form="table")[1]


def test_a_missing_model_is_an_error_and_nothing_is_stored(tmp_path):
    arguments = ["grade", *ARTICLE, "--prompt", AMARA, "--scale", "0-4", DEV]
    settings = {"SOURCEMARK_ENCODER": tmp_path / "none", "SOURCEMARK_DATA_DIR": tmp_path / "data"}
    out, errors = processes.sourcemark(*arguments, status=1, **settings)
    assert (out, list(tmp_path.iterdir())) == (b"", [])
    assert "There is no model in the folder" in errors


def test_the_python_example_in_the_docs_runs(capsys):
    guide = (processes.ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("general ")


def test_requirements_are_printed_with_their_kinds_and_places(run, tmp_path):
    asked = tmp_path / "requirements.txt"
    asked.write_text("Use two details from the article.\nWrite 900 words.\nBe creative.")
    _, [line] = run(*ARTICLE, "--requirements", asked, AMARA)
    details, count, left = line["requirements"]
    assert (details["kind"], details["answered"]) == ("evidence", True)
    assert {"start": details["start"], "end": details["end"]} in details["spans"][:-1]
    assert (count["kind"], count["answered"], count["check_this"]) == ("count", False, False)
    assert (count["start"], count["spans"]) == (None, [])
    assert (left["kind"], left["answered"], left["check_this"]) == ("teacher", False, True)
    assert not any(one["mismatch"] for one in line["evidence"])
