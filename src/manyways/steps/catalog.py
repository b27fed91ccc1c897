"""Every step, with its settings and inputs. The components, the graph and `manyways step` are built from this."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from manyways.corpus.settings import (
    PairDealSettings,
    PairFilterSettings,
    PairShardSettings,
    TextDealSettings,
    TextFilterSettings,
    TextShardSettings,
)
from manyways.settings import Settings
from manyways.steps.settings import (
    AnchorSettings,
    FairseqSettings,
    FinetuneSettings,
    GenerateSettings,
    Languages,
    PretrainSettings,
    RankSettings,
    ReportSettings,
    SplitSettings,
    TokenizerSettings,
)
from manyways.suggestions.settings import SuggestSettings
from manyways.training.settings import Packing

Work = Literal["light", "corpus", "embedding", "training", "generation"]
"""Kinds of machine. The last three use a GPU, and `embedding` is `corpus` with one."""


@dataclass(frozen=True)
class Input:
    kind: Literal["dataset", "model", "location", "pretrained"]
    """Another step's output; or the user's own file, folder or `s3://` URI; or that or a hub name."""
    optional: bool = False
    many: bool = False
    reads: tuple[str, ...] = ("*",)
    """The step is shown, and keyed on, only these entries of the folder. So training cannot see dev's answers.

    `{name}` stands for the step's setting of that name.
    """
    unless: str | None = None
    """Leave this input out when that one is there."""

    @property
    def is_artifact(self) -> bool:
        return self.kind in ("dataset", "model")


@dataclass(frozen=True)
class Step:
    name: str
    function: str
    """Where it is under `manyways.steps`, as `module:function`. It is imported only when the step runs."""
    summary: str
    settings: type[Settings]
    inputs: Mapping[str, Input]
    output: Literal["dataset", "model"] = "dataset"
    work: Work = "light"
    """What kind of machine it usually needs. A planned task has its own `work`, which follows its settings."""
    image: Literal["manyways", "fairseq"] = "manyways"
    keeps_scratch: bool = False
    """Its scratch folder is a cache, shared by all of its runs."""

    @property
    def module(self) -> str:
        return "manyways.steps." + self.function.partition(":")[0]

    def load(self) -> Callable[..., None]:
        function: Callable[..., None] = getattr(importlib.import_module(self.module), self.function.partition(":")[2])
        return function


_DATASET = Input("dataset")
_OPTIONAL_DATASET = Input("dataset", optional=True)
_MODEL = Input("model")
_OPTIONAL_MODEL = Input("model", optional=True)
_LOCATION = Input("location", optional=True)
_MANY = Input("dataset", many=True)
_KEPT = Input("dataset", optional=True, reads=("kept.*",))
_FILTER_REPORT = Input("dataset", optional=True, reads=("report.json",))
_TRAIN_SETS = Input("dataset", reads=("train.*", "anchors.txt", "*.prompts.txt"))
_TUNE_SETS = Input("dataset", reads=(*_TRAIN_SETS.reads, "tune.gold.txt"))
_SCORED_SETS = Input("dataset", reads=("tune.*", "dev.*", "test.*", "anchors.txt"))
_RANKED_SETS = Input("dataset", reads=(*_TRAIN_SETS.reads, "tune.*"))
_RANKED_SUGGESTIONS = Input("dataset", optional=True, reads=("train.*", "tune.*"))
_OWN_PART = Input("dataset", optional=True, reads=("about.json", "part-{shard}.*"))
_PAIR_INPUTS = {
    "corpus": _LOCATION,
    "held_out": Input("dataset", optional=True, reads=("*.prompts.txt",)),
    "encoder": _OPTIONAL_MODEL,
}

_STEPS = (
    Step(
        "split",
        "data.split:run",
        "Read the answer sets and anchors, and cut the tune split.",
        SplitSettings,
        dict.fromkeys(("train", "dev", "test", "anchors"), _LOCATION)
        | {"parallel": Input("location", optional=True, unless="train")},
    ),
    Step(
        "anchors",
        "data.anchors:run",
        "Translate the prompts that have no anchor.",
        AnchorSettings,
        {"sets": _DATASET, "model": _OPTIONAL_MODEL},
        work="generation",
        keeps_scratch=True,
    ),
    Step(
        "suggest",
        "data.suggest:run",
        "Gather other models' suggestions for each split's prompts.",
        SuggestSettings,
        {"sets": _TRAIN_SETS, "given": _LOCATION},
        keeps_scratch=True,
    ),
    Step(
        "fetch",
        "learning.fetch:run",
        "Bring in a pretrained model as it is.",
        Settings,
        {"source": Input("pretrained")},
        "model",
    ),
    Step(
        "import-model",
        "learning.import_model:run",
        "Turn a fairseq or Hugging Face model into a model folder.",
        Languages,
        {"source": Input("pretrained")},
        "model",
    ),
    Step(
        "filter-pairs",
        "data.filtering:filter_pairs",
        "Filter parallel text.",
        PairFilterSettings,
        _PAIR_INPUTS,
        work="corpus",
    ),
    Step(
        "filter-pairs-deal",
        "data.filtering:filter_pairs_deal",
        "Read parallel text once, and deal it into shards.",
        PairDealSettings,
        {"corpus": _LOCATION},
        work="corpus",
    ),
    Step(
        "filter-pairs-shard",
        "data.filtering:filter_pairs_shard",
        "Score one shard of parallel text.",
        PairShardSettings,
        _PAIR_INPUTS | {"dealt": _OWN_PART},
        work="corpus",
    ),
    Step(
        "filter-pairs-merge",
        "data.filtering:filter_pairs_merge",
        "Merge shards of parallel text.",
        PairFilterSettings,
        {"shards": _MANY},
        work="corpus",
    ),
    Step(
        "filter-text",
        "data.filtering:filter_text",
        "Filter monolingual text.",
        TextFilterSettings,
        {"corpus": _LOCATION},
        work="corpus",
    ),
    Step(
        "filter-text-deal",
        "data.filtering:filter_text_deal",
        "Read monolingual text once, and deal it into shards.",
        TextDealSettings,
        {"corpus": _LOCATION},
        work="corpus",
    ),
    Step(
        "filter-text-shard",
        "data.filtering:filter_text_shard",
        "Judge one shard of text.",
        TextShardSettings,
        {"corpus": _LOCATION, "dealt": _OWN_PART},
        work="corpus",
    ),
    Step(
        "filter-text-merge",
        "data.filtering:filter_text_merge",
        "Merge shards of text.",
        TextFilterSettings,
        {"shards": _MANY},
        work="corpus",
    ),
    Step(
        "tokenizer",
        "data.tokenizer:run",
        "Learn the vocabularies and the use of capitals.",
        TokenizerSettings,
        {"sets": _TRAIN_SETS, "pairs": _KEPT, "text": _KEPT},
        work="corpus",
    ),
    Step(
        "token-shards",
        "data.token_shards:run",
        "Tokenise the text to pretrain on, into shuffled shards.",
        Packing,
        {"tokenizer": _DATASET, "text": _KEPT, "pairs": _KEPT},
        work="corpus",
    ),
    Step(
        "pretrain",
        "learning.pretrain:run",
        "Pretrain BART on target-language text.",
        PretrainSettings,
        {"tokenizer": _DATASET, "shards": _OPTIONAL_DATASET, "text": _KEPT, "pairs": _KEPT},
        "model",
        "training",
    ),
    Step(
        "finetune",
        "learning.finetune:run",
        "Run one stage of fine-tuning.",
        FinetuneSettings,
        {"tokenizer": _DATASET, "sets": _TUNE_SETS, "model": _OPTIONAL_MODEL, "pairs": _KEPT},
        "model",
        "training",
    ),
    Step(
        "fairseq-train",
        "learning.fairseq_train:run",
        "Train the baseline with fairseq's commands.",
        FairseqSettings,
        {"tokenizer": _DATASET, "sets": _TUNE_SETS, "pairs": _KEPT},
        "model",
        "training",
        "fairseq",
    ),
    Step(
        "rank",
        "learning.rank:run",
        "Learn rewrites and the ranker, and add them to the model.",
        RankSettings,
        {"model": _MODEL, "sets": _RANKED_SETS, "pairs": _KEPT, "suggestions": _RANKED_SUGGESTIONS},
        "model",
        "generation",
    ),
    Step(
        "generate",
        "results.generate:run",
        "Answer the held-out prompts with one setting.",
        GenerateSettings,
        {"model": _MODEL, "sets": _SCORED_SETS, "similarity_model": _OPTIONAL_MODEL, "suggestions": _OPTIONAL_DATASET},
        work="generation",
    ),
    Step(
        "fairseq-generate",
        "results.fairseq_generate:run",
        "Answer the held-out prompts with fairseq's commands.",
        GenerateSettings,
        {"model": _MODEL, "sets": _SCORED_SETS},
        work="generation",
        image="fairseq",
    ),
    Step(
        "select",
        "results.select:run",
        "Make the best setting on tune the model's default.",
        Settings,
        {
            "model": _MODEL,
            "candidates": Input("dataset", many=True, reads=("summary.json",)),
            "similarity_model": _OPTIONAL_MODEL,
            "anchor_model": _OPTIONAL_MODEL,
        },
        "model",
    ),
    Step(
        "score",
        "results.score:run",
        "Score the chosen setting, and tabulate the sweep.",
        Settings,
        {"sets": _SCORED_SETS, "candidates": _MANY, "control": _OPTIONAL_DATASET},
    ),
    Step(
        "report",
        "results.report:run",
        "Gather the run folder and write its report.",
        ReportSettings,
        {
            "model": _MODEL,
            "scores": _DATASET,
            "sets": Input("dataset", reads=(*_SCORED_SETS.reads, "train.gold.txt")),
            "pairs": _FILTER_REPORT,
            "text": _FILTER_REPORT,
            "suggestions": _OPTIONAL_DATASET,
        },
    ),
)

STEPS = {step.name: step for step in _STEPS}
