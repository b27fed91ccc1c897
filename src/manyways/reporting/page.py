"""One self-contained page about a run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from manyways.answers.metric import Tally, summarize
from manyways.reporting.charts import calibration_chart, sweep_chart, training_chart
from manyways.reporting.figures import what_ifs
from manyways.reporting.run_folder import RunResults
from manyways.reporting.scored import PromptRow, ScoredPrompt
from manyways.reporting.templating import render

_FEATURES_SHOWN = 10


@dataclass(frozen=True)
class Background:
    """What only a pipeline knows of its run."""

    history: Sequence[Mapping[str, Any]] = ()
    filters: Mapping[str, Any] = field(default_factory=dict)
    importance: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Each feature's share of the gain, for each level of the ranker."""


def render_report(
    results: RunResults, splits: Mapping[str, Sequence[ScoredPrompt]], background: Background, settings_text: str
) -> str:
    run, stages = results.summary, [stage for stage in background.history if stage.get("curve")]
    return render(
        "report.html.jinja",
        run=run,
        lang=run.settings.get("lang", ""),
        figures=run.figures,
        scores={split: _score_rows(prompts) for split, prompts in splits.items()},
        prompts=sorted(map(PromptRow.of, splits["dev"]), key=lambda row: row.f1),
        # Another system's one setting was never tried on `tune`.
        sweep=[row for row in results.sweep if row.tune_f1 is not None],
        adds_noise=any(each.get("noise") or each.get("relative_noise") for each in run.sweep),
        control=results.control,
        sweep_chart=sweep_chart(results) if len(results.sweep) > 1 else None,
        sources=_sources(run.figures),
        calibration_chart=calibration_chart(run.calibration) if run.calibration else None,
        features={
            level: Counter(shares).most_common(_FEATURES_SHOWN)
            for level, shares in background.importance.items()
            if shares
        },
        stages=stages,
        training_chart=training_chart(stages) if stages else None,
        filters=background.filters,
        settings_text=settings_text,
    )


def _score_rows(prompts: Sequence[ScoredPrompt]) -> dict[str, dict[str, float]]:
    def row(tallies: Sequence[Tally]) -> dict[str, float]:
        return summarize(tallies).as_dict() | {"set_size": fmean(each.predicted for each in tallies)}

    return {name: row(own) for name, own in ({"run": [each.tally for each in prompts]} | what_ifs(prompts)).items()}


def _sources(figures: Mapping[str, float]) -> list[tuple[str, float, float | None]]:
    """Each with its recall and with the part that no other source has. The parts of a source follow it."""
    recalls = {name.partition("/")[2]: value for name, value in figures.items() if name.startswith("source_recall/")}
    order = sorted(recalls, key=lambda name: (name != "anchor", -recalls[name.partition("/")[0]], name))
    return [(name, recalls[name], figures.get(f"source_only_recall/{name}")) for name in order]
