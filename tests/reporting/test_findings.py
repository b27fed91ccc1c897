import csv

import pytest

from manyways.reporting.run_folder import DataUsed, RunResults, RunSummary, SettingScores
from manyways.reporting.studies.findings import try_claims
from manyways.reporting.studies.paper import Paper
from manyways.reporting.studies.report import study_files

CLAIM = "=<b>It helps</b>"
PAPER = Paper(
    title="A paper",
    tables=[{"title": "Both", "arms": ["new", "old"], "figures": ["recall"]}],
    rows={
        "new": {"arm": "new", "setting": "wide", "published": {"recall": 0.75}},
        "old": {"arm": "old", "setting": "wide", "published": {"recall": 0.5}},
        "control": {"arm": "new", "setting": "wide", "control": True},
    },
    claims={
        CLAIM: {"figure": "recall", "higher": "new", "lower": "old"},
        "It beats its control": {"figure": "recall", "higher": "new", "lower": "control"},
    },
)


def runs(*recalls, control=None):
    def rows(recall):
        return [SettingScores(**dict.fromkeys(SettingScores.model_fields, 0) | {"setting": "wide", "recall": recall})]

    summary = RunSummary(
        chosen="wide",
        weighted_macro_f1_interval={},
        sweep=[],
        model_written_sets=True,
        inputs={"dev": DataUsed(count=9)},
        settings={"source_lang": "en", "lang": "ja", "size": "tiny"},
    )
    return {
        seed: RunResults(summary, {}, rows(recall), rows(control) if control else [])
        for seed, recall in enumerate(recalls)
        if recall is not None
    }


@pytest.mark.parametrize(
    ("new", "old", "verdict"),
    [
        ((0.21, 0.52, 0.81), (0.1, 0.4, 0.7), "holds"),  # only when paired
        ((0.1, 0.4, 0.7), (0.21, 0.52, 0.81), "does not hold"),
        ((0.2, 0.3), (0.2, 0.3), "does not hold"),
        ((0.2, 0.3, 0.4), (0.1, 0.1, 0.1), "cannot be told"),  # within two standard errors, but not within Student's
        ((0.9, None), (0.1, 0.1), "cannot be told"),
        ((0, 0), (0, 0), "cannot be told"),
    ],
)
def test_a_claim_holds_only_if_its_whole_interval_is_above_zero(new, old, verdict):
    (finding,) = try_claims(PAPER, {"new": runs(*new), "old": runs(*old)})
    assert finding.verdict == verdict


def test_the_files_give_our_intervals_beside_the_published_figures():
    files = study_files(PAPER, {"new": runs(0.2, 0.3, 0.4, control=0.25), "old": runs(0.1, 0.1, 0.1)})
    first, second = csv.DictReader(files["findings.csv"].splitlines())
    figures = [float(first[name]) for name in ("difference", "low", "high", "seeds", "published")]
    assert figures == pytest.approx([0.2, 0.2 - 0.24841, 0.2 + 0.24841, 3, 0.25], abs=1e-4)
    assert (float(second["difference"]), second["published"]) == (pytest.approx(0.05), "")
    page = files["report.html"]
    assert all(text in page for text in ("30.00", "24.84", "75.00", "+25.00", "model-written"))
    assert "<b>" not in page and not first["claim"].startswith("=")


def test_a_claim_whose_runs_are_missing_is_named_as_not_tried():
    page = study_files(PAPER, {"new": runs(0.2, control=0.25)})["report.html"]
    assert "Not tried, for lack of a run: =&lt;b&gt;It helps" in page
