"""The settings of the steps that join several packages."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from manyways.baseline.settings import Fairseq
from manyways.corpus.settings import ParallelSettings
from manyways.formats.settings import Reading
from manyways.models.settings import Shape
from manyways.search.settings import Generation
from manyways.selection.settings import SelectionSettings
from manyways.settings import Settings
from manyways.text.languages import LanguageCode
from manyways.training.settings import Pretraining, Stage

_Part = Annotated[float, Field(gt=0, le=0.5)]


class Languages(Settings):
    lang: LanguageCode
    """The language of the answers."""
    source_lang: LanguageCode = "en"
    """The language of the prompts."""


class Splitting(Reading):
    tune_share: _Part = 0.1
    """Share of the training prompts that is cut off as `tune`. The seed does not change which."""
    dev_share: _Part = 0.1
    """Share of the training prompts that is cut off as `dev`, when the data has no dev set."""
    max_prompts: Annotated[int, Field(ge=3)] | None = None
    """Use at most this many prompts of each file, for quick runs."""
    train_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Share of the remaining training prompts to use, for learning curves."""


class SplitSettings(Splitting, Languages):
    needs_anchors: bool = False
    """With no anchors file, take each set's first answer for its anchor."""
    parallel: ParallelSettings | None = None
    """How to read the parallel text, when sets are grouped from it."""


class Anchoring(Settings):
    source: Literal["file", "model", "amazon"] = "file"
    """Where prompts without an anchor get one: nowhere, from `anchor_model`, or from Amazon Translate (paid)."""
    amazon_region: str | None = None
    """The AWS region of Amazon Translate. By default that of your AWS settings, or us-east-1."""
    amazon_lang: str | None = None
    """Amazon's code for the answers' language, such as pt-PT or zh-TW, if it is not `lang`."""
    amazon_source_lang: str | None = None
    """Amazon's code for the prompts' language, if it is not `source_lang`."""


class AnchorSettings(Anchoring, Languages):
    pass


class Tokenizing(Settings):
    size: Annotated[int, Field(ge=300)] = 8000
    """Pieces in each vocabulary, at most."""
    joint: bool = False
    """One vocabulary for both languages, which a model needs to read anchors or to copy."""
    use_corpora: bool = True
    """Learn the pieces from the parallel and monolingual text too, not just from answers and anchors."""
    max_sentences: PositiveInt = 5_000_000
    """The most sentences to read from each corpus."""


class TokenizerSettings(Tokenizing, Languages):
    pass


class PretrainSettings(Pretraining, Languages):
    shape: Shape
    """The network to build."""


class FinetuneSettings(Stage, Languages):
    name: str = "finetune"
    """What the model's history calls this stage."""
    shape: Shape | None = None
    """The network to build, when no model is given."""


class FairseqSettings(Fairseq, Languages):
    pass


class RankSettings(SelectionSettings, Languages):
    tune_learned: Annotated[float, Field(ge=0, le=1)] = 1.0
    """Share of the `tune` sets to learn from too. A run gives its `train_share`, which keeps a learning curve true."""


class GenerateSettings(Generation):
    name: str = "default"
    """What the sweep's table calls this setting."""


class ReportSettings(Settings):
    title: str = "manyways"
    """The report's heading."""
    model_written_sets: bool = False
    """A model wrote the answer sets, which the report then says."""
    recipe: dict[str, Any] | None = None
    """Every setting of the run, to keep in its folder."""
    data: str | None = None
    """Where the run's data is, to note in its folder."""
