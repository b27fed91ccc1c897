"""A study's one command, from its arms to its findings."""

import csv

import pytest
from mlflow import MlflowClient


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_study_leaves_its_findings_in_the_terminal_its_folder_and_mlflow(tmp_path, manyways, sample):
    home, out = tmp_path / "home", tmp_path / "out"
    options = ("--data", sample, "--lang=ja", "--size=tiny", "--vary=arm=full,no-freezing", "--vary=seed=1,2")
    options += ("--set=split.max_prompts=null", "--set=stages.paraphrasing.steps=300")  # so that it scores at all
    done = manyways("run", "park-2020", *options, "--out", out, MANYWAYS_HOME=str(home))
    assert done.stderr.count("] pretrain") == 2, "the arms of a seed share it"

    findings = {row["claim"]: row for row in rows(out / "findings.csv")}
    precisions = [
        {row["setting"]: float(row["precision"]) for row in rows(out / f"full_seed={seed}/sweep.csv")}
        for seed in (1, 2)
    ]
    gain = sum(each["beam=50"] - each["beam=500"] for each in precisions) / 2
    assert 0 < gain == pytest.approx(float(findings["A wider beam lowers precision"]["difference"]), abs=1e-6)
    assert f"{gain:+.4f}" in done.stdout and "Freezing helps" in findings
    page = (out / "report.html").read_text()
    assert "58.17" in page and "Not tried, for lack of a run: Pretraining helps" in page

    client = MlflowClient(f"sqlite:///{home}/mlflow.db")
    first, *_ = client.search_runs(["1"], "tags.recipe = 'bart-transfer'")
    client.download_artifacts(first.info.run_id, "grid", str(tmp_path))
    assert (tmp_path / "grid/report.html").read_text() == page
